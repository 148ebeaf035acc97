//! What both readers collect, and its conversion to a [`Model`].
//!
//! Indicators, special ordered sets and semi-continuous columns come out as ordinary formulas, so
//! that no later step needs to know of them.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::{Source, Span};
use crate::base::whole::{EXACT_UP_TO, is_rounded, too_many_digits};
use crate::mip::Linear;
use crate::model::{Domain, Expr, Formula, Model, Objective, Relation, Sense, Var};

/// In these formats a number of this size stands for infinity.
const INFINITE: f64 = 1e20;

#[derive(Default)]
pub struct ParsedMip<'a> {
    pub columns: IndexMap<&'a str, Column, FxBuildHasher>,
    pub rows: Vec<Row>,
    pub sets: Vec<OrderedSet>,
    pub objective_name: Option<&'a str>,
    pub objective: Linear,
    pub sense: Sense,
    pub warnings: Vec<Error>,
}

pub struct Column {
    pub domain: Domain,
    /// It may also be 0, outside its bounds.
    pub semicontinuous: bool,
    /// It is 0 or 1, and within its bounds as well.
    pub binary: bool,
    /// It is a member of a special ordered set.
    pub is_in_a_set: bool,
    /// The COLUMNS of an MPS file have it.
    pub is_declared: bool,
    pub span: Span,
}

pub struct Row {
    pub name: String,
    pub span: Span,
    pub left: Linear,
    /// One comparison, or two for a range.
    pub sides: Vec<(Relation, f64)>,
    /// The row holds only where this binary column has this value.
    pub indicator: Option<(u32, bool)>,
}

/// A special ordered set: at most one of its members is not zero, or at most two that are
/// neighbours.
pub struct OrderedSet {
    pub name: String,
    pub span: Span,
    pub allows_neighbours: bool,
    /// Columns, and the weights that order them.
    pub members: Vec<(u32, f64)>,
}

impl Column {
    pub fn make_free(&mut self) {
        self.domain = Domain { integer: self.domain.integer, ..Domain::FREE };
    }

    /// The bounds of its variable, which take in 0 if it is semi-continuous.
    fn variable_domain(&self) -> Domain {
        let Domain { lower, upper, integer } = self.domain;
        if self.semicontinuous {
            Domain { lower: lower.min(0.0), upper: upper.max(0.0), integer }
        } else {
            self.domain
        }
    }

    /// Rules out the gap between 0 and the bounds.
    fn zero_or_within_bounds(&self, var: Var) -> Formula {
        let Domain { lower, upper, .. } = self.domain;
        let within = if lower > 0.0 {
            var.ge(lower)
        } else if upper < 0.0 {
            var.le(upper)
        } else {
            Formula::constant(true)
        };
        var.equals(0) | within
    }
}

impl Row {
    fn formula(&self, model: &Model) -> Formula {
        let sides = self.sides.iter().map(|&(relation, right)| self.side(model, relation, right));
        let holds = Formula::all(sides);
        match self.indicator {
            Some((column, value)) => {
                Formula::from(model.var(column as usize)).signed(value).implies(holds)
            }
            None => holds,
        }
    }

    fn side(&self, model: &Model, relation: Relation, right: f64) -> Formula {
        if right.is_finite() {
            Formula::compare(expr(model, &self.left), relation, right.into())
        } else {
            Formula::constant(relation.holds(-right))
        }
    }
}

impl OrderedSet {
    /// `kind` is `S1` or `S2`.
    pub fn new(kind: &str, name: String, span: Span) -> Option<Self> {
        let allows_neighbours = match kind {
            "S1" | "s1" => false,
            "S2" | "s2" => true,
            _ => return None,
        };
        Some(Self { name, span, allows_neighbours, members: Vec::new() })
    }

    fn formula(&mut self, model: &Model, options: &Options) -> Result<Formula> {
        self.members.sort_by(|a, b| a.1.total_cmp(&b.1));
        let zeros: Vec<Formula> =
            self.members.iter().map(|&(column, _)| model.var(column as usize).equals(0)).collect();
        if !self.allows_neighbours {
            return Ok(Formula::at_most(1, zeros.into_iter().map(|zero| !zero)));
        }
        options.settings.limits.check(Limit::Nonzeros, zeros.len().saturating_pow(2))?;
        // For some pair of neighbours, all the others are zero.
        let only_pair =
            |first: usize| Formula::all(zeros[..first].iter().chain(zeros.iter().skip(first + 2)));
        Ok(Formula::any((0..zeros.len().max(2) - 1).map(only_pair)))
    }
}

/// Also takes Fortran's exponent, as in `1D3`.
pub fn number(source: &Source, text: &str) -> Result<f64> {
    let parsed = text.parse::<f64>().or_else(|_| text.replace(['d', 'D'], "e").parse::<f64>());
    let value = match parsed {
        Ok(value) if !value.is_nan() => value,
        _ => return Err(source.error(source.span_of(text), format!("`{text}` is not a number"))),
    };
    if value.abs() >= INFINITE {
        return Ok(value * f64::INFINITY);
    }
    if is_rounded(text, value) {
        return Err(source.error(source.span_of(text), too_many_digits(text)).advise(EXACT_UP_TO));
    }
    Ok(value)
}

impl<'a> ParsedMip<'a> {
    pub fn has_column(&self, name: &str) -> bool {
        self.columns.contains_key(name)
    }

    /// The column of this name, which is added if it is new.
    pub fn column(&mut self, source: &Source, name: &'a str) -> u32 {
        let entry = self.columns.entry(name);
        let index = entry.index();
        entry.or_insert(Column {
            domain: Domain::continuous(0.0, f64::INFINITY),
            semicontinuous: false,
            binary: false,
            is_in_a_set: false,
            is_declared: false,
            span: source.span_of(name),
        });
        index as u32
    }

    pub fn into_model(mut self, options: &Options) -> Result<Model> {
        options.settings.limits.check(Limit::Variables, self.columns.len().max(self.rows.len()))?;
        for column in self.columns.values_mut().filter(|column| column.binary) {
            column.domain =
                Domain::integer(column.domain.lower.max(0.0), column.domain.upper.min(1.0));
        }
        let mut model = Model::new();
        for (index, (name, column)) in self.columns.iter().enumerate() {
            model.variable_names.begin((*name).to_owned(), index, None, Some(column.span));
            model.domains.push(column.variable_domain());
        }
        for row in self.rows {
            let formula = row.formula(&model);
            add_constraint(&mut model, row.name, row.span, formula);
        }
        for mut set in self.sets {
            let formula = set.formula(&model, options)?;
            add_constraint(&mut model, set.name, set.span, formula);
        }
        for (index, (name, column)) in self.columns.iter().enumerate() {
            if column.semicontinuous {
                let formula = column.zero_or_within_bounds(model.var(index));
                model.require(format!("{name}_semicontinuous"), formula);
            }
        }
        model.objective = Some(Objective {
            name: self.objective_name.unwrap_or("obj").to_owned(),
            sense: self.sense,
            expr: expr(&model, &self.objective).merged(),
            span: None,
        });
        Ok(model)
    }
}

fn expr(model: &Model, linear: &Linear) -> Expr {
    linear.to_expr(|column| model.var(column as usize))
}

fn add_constraint(model: &mut Model, name: String, span: Span, formula: Formula) {
    model.constraint_names.begin(name, model.constraints.len(), None, Some(span));
    model.constraints.push(formula);
}
