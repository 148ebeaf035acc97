//! A mixed-integer program whose rows and helper columns know where they came from.

use std::fmt::Write;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Linear, Trace};
use crate::base::text::number;
use crate::base::tolerance::Measured;
use crate::model::{Domain, Model, Part, Relation, Sense};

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
pub enum RowSense {
    Le,
    Ge,
    Eq,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub part: Part,
    pub rule: Rule,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    Linear,
    Strict,
    Clause,
    Selector,
    BigM,
    HullBound,
    Hull,
    Max,
    If,
    AllDifferent,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
    pub nonzeros: usize,
}

impl Origin {
    /// Of a row that is added for a solver's or a search's sake.
    pub const EXTRA: Self = Self { part: Part::Objective, rule: Rule::Linear };
}

impl RowSense {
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
        let entries = index.checked_sub(1).map_or(0, |previous| heads[previous].end as usize)..end as usize;
        Row { columns: &columns[entries.clone()], coefficients: &coefficients[entries], sense, rhs, origin }
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows.heads.len()).map(|index| self.row(index))
    }

    pub fn size(&self) -> Size {
        Size { rows: self.rows.heads.len(), columns: self.columns.len(), nonzeros: self.rows.columns.len() }
    }

    pub fn has_integers(&self) -> bool {
        self.columns.iter().any(|column| column.integer)
    }

    /// The value of an expression at a point, with its tolerance.
    pub fn measure(&self, linear: &Linear, values: &[f64]) -> Measured {
        linear.measure(|column| match self.columns[column as usize].integer {
            true => Measured::number(values[column as usize]),
            false => Measured::continuous(values[column as usize]),
        })
    }

    /// The step between the values that an expression takes at solutions, if it has one.
    pub fn step_of_terms(&self, linear: &Linear) -> Option<f64> {
        self.trace.step_of_terms(&self.columns, linear)
    }

    /// The LP relaxation.
    pub fn relaxed(&self) -> Mip {
        let mut relaxed = self.clone();
        relaxed.columns.iter_mut().for_each(|column| column.integer = false);
        relaxed
    }

    /// The same columns and objective, for rows to be added to.
    pub fn without_rows(&self) -> Mip {
        Mip { rows: Arc::default(), trace: Arc::default(), ..self.clone() }
    }

    /// The LP that is left when the integer columns take these values.
    pub fn with_integers_fixed(&self, values: &[f64]) -> Mip {
        let mut fixed = self.relaxed();
        for (index, _) in self.columns.iter().enumerate().filter(|(_, column)| column.integer) {
            fixed.columns[index].fix(values[index].round());
        }
        fixed
    }

    /// The MIP in which the marked columns are 0, and stand in no row. Rows keep their numbers.
    pub fn with_zeros(&self, is_zero: &[bool]) -> Mip {
        let mut reduced = Mip { rows: Arc::default(), ..self.clone() };
        for (column, _) in reduced.columns.iter_mut().zip(is_zero).filter(|(_, is_zero)| **is_zero) {
            column.fix(0.0);
        }
        for row in self.rows() {
            let rest = Linear::sum(row.terms().filter(|term| !is_zero[term.0 as usize]));
            reduced.add_row(&rest.shifted(-row.rhs), row.sense, row.origin);
        }
        reduced
    }

    pub fn without_objective(&self) -> Mip {
        Mip { objective: Linear::default(), ..self.clone() }
    }

    /// A helper is `_y` and its number if it is binary, else `_t`; no name in the language starts so.
    pub fn write_column_name(&self, model: &Model, column: usize, out: &mut String) {
        match column.checked_sub(model.domains.len()) {
            None => model.variable_names.write(column, out),
            Some(helper) => {
                _ = write!(out, "_{}{}", if self.columns[column].integer { 'y' } else { 't' }, helper + 1)
            }
        }
    }

    pub fn column_name(&self, model: &Model, column: usize) -> String {
        let mut name = String::new();
        self.write_column_name(model, column, &mut name);
        name
    }

    /// Terms as a person writes them, such as `2 x - y`, cut short after `most`.
    pub fn spell(&self, model: &Model, terms: impl Iterator<Item = (u32, f64)>, most: usize) -> String {
        let (mut text, mut terms) = (String::new(), terms.enumerate());
        for (position, (column, a)) in terms.by_ref().take(most) {
            text += [["", "-"], [" + ", " - "]][position.min(1)][usize::from(a < 0.0)];
            if a.abs() != 1.0 {
                text += &(number(a.abs()) + " ");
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
        format!("{} {} {}", self.spell(model, row.terms(), most), row.sense.symbol(), number(row.rhs))
    }
}
