//! A sheet of settings: in each row the name of a parameter without indices, and beside it the value.

use super::Reader;
use super::numbers::{Convention, is_number};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::lang::syntax::{Id, List, Role};

impl Reader<'_> {
    fn scalar_at(&self, row: &Row, position: usize) -> Option<Id> {
        let id = self.column(row, position)?.id;
        (self.role(id) == Role::Parameter && self.symbols.axes[id].is_empty()).then_some(id)
    }

    /// The column that holds the names, if the sheet is of this kind.
    pub(super) fn column_of_scalars(&self, sheet: &Sheet) -> Option<usize> {
        let named =
            |row: &Row| row.filled_columns().find(|&position| self.scalar_at(row, position).is_some());
        let (first, position) =
            sheet.rows.iter().enumerate().find_map(|(index, row)| Some((index, named(row)?)))?;
        let row = &sheet.rows[first];
        // Else the name may head a column, with its value under it.
        let mut below = sheet.rows[first + 1..].iter();
        let is_listed =
            first + 1 == sheet.rows.len() || below.any(|row| self.scalar_at(row, position).is_some());
        let has_value =
            row.datum(position + 1).is_some_and(is_number) || (is_listed && row.width() > position + 1);
        (has_value && self.column(row, position + 1).is_none()).then_some(position)
    }

    pub(super) fn read_scalars(&mut self, sheet: &Sheet, position: usize) -> Result<()> {
        let convention = Convention::of_cells(sheet, &sheet.rows, |column| column == position + 1);
        for row in &sheet.rows {
            let Some(id) = self.scalar_at(row, position) else {
                // A title, a header or a remark has no number beside it.
                if let Some(name) =
                    row.datum(position).filter(|_| row.datum(position + 1).is_some_and(is_number))
                {
                    self.warn_unused(row.at(position), "name", &name.label());
                }
                continue;
            };
            let name = self.name(id).to_owned();
            self.check_flaws(std::slice::from_ref(row), |column| column == position + 1)?;
            if row.datum(position + 2).is_some_and(is_number) {
                let error = self.error(row.at(position + 2), &format!("`{name}` has a second value"));
                return Err(
                    error.advise("a decimal comma in a file that is separated by commas needs quotes")
                );
            }
            let empty = || self.error(row.at(position + 1), &format!("the cell for `{name}` is empty"));
            let item = row.item(position + 1).ok_or_else(empty)?;
            let item = self.value(id, item, convention, &|| name.clone())?;
            self.supply(id, List::Dense(vec![item]))?;
        }
        Ok(())
    }
}
