//! A sheet of settings: the names of parameters without indices, and beside each its value.
//!
//! ```text
//! name    unit  value
//! budget  EUR   100
//! trucks        3
//! ```
//!
//! The values stand under the heading `value` if there is one, and else right after the names.

use super::Reader;
use super::header::{Column, has_position};
use super::numbers::{Convention, is_number};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::lang::syntax::{Id, List, Role};

/// Where the first name stands.
#[derive(Clone, Copy)]
pub struct FirstSetting {
    /// Its position in [`Sheet::rows`].
    row: usize,
    column: usize,
}

impl Reader<'_> {
    /// The cells of a row that name such a parameter.
    fn scalars_in(&self, row: &Row) -> Vec<Column> {
        let mut named = self.named_columns(row);
        named
            .retain(|column| self.role(column.id) == Role::Parameter && self.arity(column.id) == 0);
        named
    }

    /// The first name, if the sheet is of this kind.
    pub(super) fn first_setting(&self, sheet: &Sheet) -> Option<FirstSetting> {
        let first = sheet.rows.iter().enumerate().find_map(|(index, row)| {
            let column = self.scalars_in(row).first()?.position;
            Some(FirstSetting { row: index, column })
        })?;
        let row = &sheet.rows[first.row];
        let below = &sheet.rows[first.row + 1..];
        let heads_a_column = self.column(row, first.column + 1).is_some()
            || below.first().is_some_and(|next| next.datum(first.column).is_some_and(is_number));
        let is_listed =
            below.is_empty() || below.iter().any(|row| !self.scalars_in(row).is_empty());
        let has_value = row
            .cells
            .iter()
            .any(|cell| cell.column > first.column && (is_listed || is_number(&cell.datum)));
        (has_value && !heads_a_column).then_some(first)
    }

    pub(super) fn read_settings(&mut self, sheet: &Sheet, first: FirstSetting) -> Result<()> {
        let headed = column_headed_value(sheet, first);
        let value_column = headed.unwrap_or(first.column + 1);
        let offset = value_column - first.column;
        let convention =
            Convention::of_cells(sheet, &sheet.rows[first.row..], |column| column == value_column);
        for (index, row) in sheet.rows.iter().enumerate() {
            let scalars = self.scalars_in(row);
            // Above the first name, a row without a number is a title or a header.
            let is_setting =
                row.datum(value_column).is_some_and(|value| index > first.row || is_number(value));
            if is_setting
                && !has_position(&scalars, first.column)
                && let Some(name) = row.datum(first.column)
            {
                self.warn_unused(row.at(first.column), "name", &name.label());
            }
            for scalar in scalars {
                let column = scalar.position + offset;
                self.read_setting(row, column, scalar.id, convention, headed.is_some())?;
            }
        }
        Ok(())
    }

    fn read_setting(
        &mut self,
        row: &Row,
        column: usize,
        id: Id,
        convention: Convention,
        is_headed: bool,
    ) -> Result<()> {
        self.check_flaws(std::slice::from_ref(row), |other| other == column)?;
        let name = self.name(id);
        let item = self.filled_cell(row, column, name)?;
        let item = self.value(id, &[], item, convention)?;
        // Under a heading further numbers are harmless, except the decimals that a comma cut off.
        if let Some(second) = self.next_number(row, column)
            && (!is_headed || (second == column + 1 && convention.is_comma_separated()))
        {
            let message = format!("`{name}` has a second value");
            let advice = "keep one value for each name; \
                a decimal comma in a file that is separated by commas needs quotes";
            return Err(self.error(row.at(second), &message).advise(advice));
        }
        self.supply(id, List::Dense(vec![item]))
    }

    /// The column of the next number to the right, unless a name from the model comes first.
    fn next_number(&self, row: &Row, column: usize) -> Option<usize> {
        let further = row.cells.iter().filter(|cell| cell.column > column);
        let mut unnamed = further.take_while(|cell| self.column(row, cell.column).is_none());
        unnamed.find(|cell| is_number(&cell.datum)).map(|cell| cell.column)
    }

    /// The rows above a header are passed over, which must not happen to a setting without a word.
    pub(super) fn warn_of_settings_in_title(&mut self, rows: &[Row]) {
        for row in rows {
            for scalar in self.scalars_in(row) {
                if row.width() > scalar.position + 1 {
                    let message = format!(
                        "`{}` stands above the header, and is not read; give it a sheet of its own",
                        self.name(scalar.id)
                    );
                    self.warn(row.at(scalar.position), &message);
                }
            }
        }
    }
}

fn column_headed_value(sheet: &Sheet, first: FirstSetting) -> Option<usize> {
    let above = sheet.rows[..first.row].iter().flat_map(|row| &row.cells);
    let mut to_the_right = above.filter(|cell| cell.column > first.column);
    let heading = to_the_right.find(|cell| cell.datum.label().eq_ignore_ascii_case("value"))?;
    Some(heading.column)
}
