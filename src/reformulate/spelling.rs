//! Columns and rows of a [`Mip`] in, text as a person would write them out.

use std::fmt::Write;

use super::{Mip, Row};
use crate::base::text::number;
use crate::model::Model;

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
