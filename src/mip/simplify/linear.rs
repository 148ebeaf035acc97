//! Linear expressions over numbered variables, which are the columns of a MIP in the end.

use super::Fault;
use crate::base::tolerance::{Measured, SOLVER_ROUNDING, is_whole, sum};
use crate::model::{Expr, Relation, Terms, Var, merge_terms};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Linear {
    pub terms: Terms<u32>,
    pub constant: f64,
}

impl Linear {
    pub fn constant(constant: f64) -> Self {
        Self { terms: Terms::new(), constant }
    }

    pub fn column(column: u32) -> Self {
        Self::sum([(column, 1.0)])
    }

    pub fn sum(terms: impl IntoIterator<Item = (u32, f64)>) -> Self {
        Self { terms: terms.into_iter().collect(), constant: 0.0 }
    }

    /// Adds `factor` times `other`, and leaves repeated columns for [`Linear::merged`].
    pub fn add(&mut self, factor: f64, other: &Linear) {
        self.terms.extend(other.terms.iter().map(|&(column, a)| (column, a * factor)));
        self.constant = sum(self.constant, other.constant * factor);
    }

    pub fn plus(mut self, factor: f64, other: &Linear) -> Self {
        self.add(factor, other);
        self.merged()
    }

    pub fn shifted(mut self, by: f64) -> Self {
        self.constant = sum(self.constant, by);
        self
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        for (_, a) in &mut self.terms {
            *a *= factor;
        }
        self.constant *= factor;
        self
    }

    /// 1 minus this: the negation of a 0/1 value.
    pub fn complement(&self) -> Self {
        self.clone().scaled(-1.0).shifted(1.0)
    }

    pub fn merged(mut self) -> Self {
        merge_terms(&mut self.terms, |column| column);
        self
    }

    /// Changes the number of each variable. The change must keep their order.
    pub fn renumber(&mut self, number: &impl Fn(u32) -> u32) {
        for (variable, _) in &mut self.terms {
            *variable = number(*variable);
        }
    }

    pub fn check_finite(&self) -> Result<(), Fault> {
        let is_finite =
            self.constant.is_finite() && self.terms.iter().all(|term| term.1.is_finite());
        if is_finite { Ok(()) } else { Err(Fault::NotFinite) }
    }

    /// Like [`Linear::plus`], for a long elimination: what is left of two coefficients that cancel
    /// is dropped.
    pub fn plus_cancelling(self, factor: f64, other: &Linear) -> Self {
        let mut total = self.plus(factor, other);
        total.terms.retain(|&mut (column, left)| {
            let added = other
                .terms
                .iter()
                .find(|term| term.0 == column)
                .map_or(0.0, |term| factor * term.1);
            is_whole(left) || left.abs() > SOLVER_ROUNDING * added.abs()
        });
        total
    }

    /// The same expression over a model's variables.
    pub fn to_expr(&self, var: impl Fn(u32) -> Var) -> Expr {
        Expr::linear(self.terms.iter().map(|&(column, a)| (var(column), a))) + self.constant
    }

    pub fn value(&self, values: &[f64]) -> f64 {
        self.measure(|column| Measured::number(values[column as usize])).value()
    }

    pub fn measure(&self, value_of: impl Fn(u32) -> Measured) -> Measured {
        let mut total = Measured::number(self.constant);
        for &(column, a) in &self.terms {
            total.add(a, value_of(column));
        }
        total
    }
}

/// How a linear expression compares to zero, without strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowSense {
    Le,
    Ge,
    Eq,
}

impl RowSense {
    pub fn of(relation: Relation) -> Option<Self> {
        match relation {
            Relation::Le => Some(RowSense::Le),
            Relation::Ge => Some(RowSense::Ge),
            Relation::Eq => Some(RowSense::Eq),
            Relation::Lt | Relation::Gt | Relation::Ne => None,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            RowSense::Le => "<=",
            RowSense::Ge => ">=",
            RowSense::Eq => "=",
        }
    }

    pub fn relation(self) -> Relation {
        match self {
            RowSense::Le => Relation::Le,
            RowSense::Ge => Relation::Ge,
            RowSense::Eq => Relation::Eq,
        }
    }

    /// The factors that turn the row into one or two rows of the form `... <= 0`.
    pub fn signs(self) -> &'static [f64] {
        match self {
            RowSense::Le => &[1.0],
            RowSense::Ge => &[-1.0],
            RowSense::Eq => &[1.0, -1.0],
        }
    }
}
