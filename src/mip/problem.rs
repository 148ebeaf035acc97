//! A mixed-integer program whose rows and helper columns know where they came from.

use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Linear;
use super::reformulate::Trace;
use super::simplify::{Purpose, RowSense};
use crate::base::text::number;
use crate::base::tolerance::Measured;
use crate::model::decompose::Construct;
use crate::model::{Domain, Model, Part, Sense};

/// The first columns are the model's variables, and helpers follow. A clone shares the rows.
#[derive(Clone, Debug, Default)]
pub struct Mip {
    pub columns: Vec<Domain>,
    pub sense: Sense,
    pub objective: Linear,
    rows: Arc<Rows>,
    pub trace: Arc<Trace>,
}

#[derive(Clone, Debug, Default)]
struct Rows {
    heads: Vec<Head>,
    columns: Vec<u32>,
    coefficients: Vec<f64>,
}

#[derive(Clone, Copy, Debug)]
struct Head {
    end: u32,
    sense: RowSense,
    rhs: f64,
    origin: Origin,
}

#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub columns: &'a [u32],
    pub coefficients: &'a [f64],
    pub sense: RowSense,
    pub rhs: f64,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub part: Part,
    pub rule: Rule,
}

/// The rewrite that made a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// The comparison is linear as it is written.
    Linear,
    /// A strict comparison, moved to the next value that its left side can take, or by epsilon.
    Strict,
    /// At least one of some 0/1 values is 1.
    Clause,
    /// One branch of a disjunction is chosen.
    Selector,
    /// A comparison is loosened by M unless its branch is chosen.
    BigM,
    /// A variable is held by the bound of the chosen branch.
    HullBound,
    /// A variable has a copy for each branch, which is zero unless that is chosen.
    Hull,
    /// A helper is at least each piece of a maximum.
    Max,
    /// A helper follows the branch of an `if` or a product that its condition picks.
    If,
    /// An integer has a binary for each of its values, for an `alldiff`.
    AllDifferent,
    /// An integer has a binary for each of its values, for one of the following.
    Values,
    /// A table is subscripted by variables.
    Lookup,
    /// A value is one of some numbers.
    Membership,
    /// A whole quotient or a remainder is tied to what is divided.
    Division,
    /// A factor of a product is written in binary digits.
    Product,
    /// A piecewise linear function is tied to its argument.
    Piecewise,
    /// The running tasks fit a resource.
    Cumulative,
    /// The successors form one round trip.
    Circuit,
    /// A subscript stays inside its table, or an argument between the ends of its curve.
    Requirement,
}

/// How large a model is, once it has been turned into rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Size {
    /// Linear equations and inequalities.
    pub rows: usize,
    /// The model's variables, and the helpers.
    pub columns: usize,
    /// Coefficients in the rows.
    pub nonzeros: usize,
}

impl Origin {
    /// Of a row that is added for a solver's or a search's sake.
    pub const EXTRA: Self = Self { part: Part::Objective, rule: Rule::Linear };
}

impl From<Purpose> for Rule {
    fn from(purpose: Purpose) -> Self {
        match purpose {
            Purpose::Written => Rule::Linear,
            Purpose::Strict => Rule::Strict,
            Purpose::Max => Rule::Max,
            Purpose::AllDifferent => Rule::AllDifferent,
            Purpose::Values => Rule::Values,
        }
    }
}

impl From<Construct> for Rule {
    fn from(construct: Construct) -> Self {
        match construct {
            Construct::Lookup => Rule::Lookup,
            Construct::Membership => Rule::Membership,
            Construct::Division => Rule::Division,
            Construct::Product => Rule::Product,
            Construct::Piecewise => Rule::Piecewise,
            Construct::Cumulative => Rule::Cumulative,
            Construct::Circuit => Rule::Circuit,
            Construct::Requirement => Rule::Requirement,
        }
    }
}

impl<'a> Row<'a> {
    pub fn terms(&self) -> impl Iterator<Item = (u32, f64)> + Clone + use<'a> {
        self.columns.iter().copied().zip(self.coefficients.iter().copied())
    }

    /// The left side minus the right.
    pub fn difference(&self) -> Linear {
        Linear::sum(self.terms()).shifted(-self.rhs)
    }
}

impl Mip {
    /// Adds the row `difference (sense) 0`, whose terms must be merged.
    pub fn add_row(&mut self, difference: &Linear, sense: RowSense, origin: Origin) {
        let rows = Arc::make_mut(&mut self.rows);
        rows.columns.extend(difference.terms.iter().map(|term| term.0));
        rows.coefficients.extend(difference.terms.iter().map(|term| term.1));
        rows.heads.push(Head {
            end: rows.columns.len() as u32,
            sense,
            rhs: 0.0 - difference.constant,
            origin,
        });
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let Rows { heads, columns, coefficients } = &*self.rows;
        let Head { end, sense, rhs, origin } = heads[index];
        let start = index.checked_sub(1).map_or(0, |previous| heads[previous].end);
        let entries = start as usize..end as usize;
        Row {
            columns: &columns[entries.clone()],
            coefficients: &coefficients[entries],
            sense,
            rhs,
            origin,
        }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows.heads.len()).map(|index| self.row(index))
    }

    pub fn size(&self) -> Size {
        Size {
            rows: self.rows.heads.len(),
            columns: self.columns.len(),
            nonzeros: self.rows.columns.len(),
        }
    }

    pub fn has_integers(&self) -> bool {
        self.columns.iter().any(|column| column.integer)
    }

    /// The value of an expression at a point, with its tolerance.
    pub fn measure(&self, linear: &Linear, values: &[f64]) -> Measured {
        linear.measure(|column| {
            let value = values[column as usize];
            if self.columns[column as usize].integer {
                Measured::number(value)
            } else {
                Measured::continuous(value)
            }
        })
    }

    /// The step between the values that an expression takes at solutions, if it has one.
    pub fn step_of_terms(&self, linear: &Linear) -> Option<f64> {
        self.trace.steps.of_terms(&self.columns, linear)
    }

    /// The LP relaxation.
    pub fn relaxed(&self) -> Mip {
        let mut relaxed = self.clone();
        for column in &mut relaxed.columns {
            column.integer = false;
        }
        relaxed
    }

    /// The same columns and objective, for rows to be added to.
    pub fn without_rows(&self) -> Mip {
        Mip { rows: Arc::default(), trace: Arc::default(), ..self.clone() }
    }

    /// The LP that is left when the integer columns take these values.
    pub fn with_integers_fixed(&self, values: &[f64]) -> Mip {
        let mut fixed = self.relaxed();
        for (index, column) in self.columns.iter().enumerate() {
            if column.integer {
                fixed.columns[index].fix(values[index].round());
            }
        }
        fixed
    }

    /// The MIP in which the marked columns are 0, and stand in no row. Rows keep their numbers.
    pub fn with_zeros(&self, is_zero: &[bool]) -> Mip {
        let mut reduced = Mip { rows: Arc::default(), ..self.clone() };
        for (column, &is_zero) in reduced.columns.iter_mut().zip(is_zero) {
            if is_zero {
                column.fix(0.0);
            }
        }
        for row in self.rows() {
            let rest = Linear::sum(row.terms().filter(|term| !is_zero[term.0 as usize]));
            reduced.add_row(&rest.shifted(-row.rhs), row.sense, row.origin);
        }
        reduced
    }

    /// The relaxation in which the marked columns are 0, and the rows that had them say nothing.
    /// Rows keep their numbers.
    pub fn without_rows_of(&self, is_marked: &[bool]) -> Mip {
        let mut relaxed = Mip { rows: Arc::default(), ..self.with_zeros(is_marked) };
        for row in self.rows() {
            let is_dropped = row.columns.iter().any(|&column| is_marked[column as usize]);
            let difference = if is_dropped { Linear::default() } else { row.difference() };
            relaxed.add_row(&difference, row.sense, row.origin);
        }
        relaxed
    }

    pub fn without_objective(&self) -> Mip {
        Mip { objective: Linear::default(), ..self.clone() }
    }
}

impl Mip {
    /// A helper is `_y` and its number if it is binary, `_n` for another integer, else `_t`; no
    /// name in the language starts so.
    pub fn write_column_name(&self, model: &Model, column: usize, out: &mut String) {
        let Some(helper) = column.checked_sub(model.domains.len()) else {
            return model.variable_names.write(column, out);
        };
        let letter = match self.columns[column] {
            domain if domain.is_zero_one() => 'y',
            domain if domain.integer => 'n',
            _ => 't',
        };
        _ = write!(out, "_{letter}{}", helper + 1);
    }

    pub fn column_name(&self, model: &Model, column: usize) -> String {
        let mut name = String::new();
        self.write_column_name(model, column, &mut name);
        name
    }

    /// Terms such as `2 x - y`, cut short after `most`.
    pub fn spell(
        &self,
        model: &Model,
        mut terms: impl Iterator<Item = (u32, f64)>,
        most: usize,
    ) -> String {
        let mut text = String::new();
        for (position, (column, a)) in terms.by_ref().take(most).enumerate() {
            text += match (position == 0, a < 0.0) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            if a.abs() != 1.0 {
                text += &number(a.abs());
                text.push(' ');
            }
            self.write_column_name(model, column as usize, &mut text);
        }
        match terms.count() {
            0 if text.is_empty() => "0".to_owned(),
            0 => text,
            rest => format!("{text} ... ({rest} more)"),
        }
    }

    pub fn spell_row(&self, model: &Model, row: Row, most: usize) -> String {
        let terms = self.spell(model, row.terms(), most);
        format!("{terms} {} {}", row.sense.symbol(), number(row.rhs))
    }
}
