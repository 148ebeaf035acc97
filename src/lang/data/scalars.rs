//! A sheet of settings: the names of parameters without indices, and beside each its value.

use super::Reader;
use super::numbers::{Convention, is_number};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::lang::syntax::{Id, List, Role};

impl Reader<'_> {
    /// The cells of a row that name such a parameter.
    fn scalars_in(&self, row: &Row) -> Vec<(usize, Id)> {
        let is_scalar = |id: Id| self.role(id) == Role::Parameter && self.symbols.axes[id].is_empty();
        let named = self.named_columns(row).into_iter().map(|column| (column.position, column.id));
        named.filter(|&(_, id)| is_scalar(id)).collect()
    }

    /// The row and the column of the first name, if the sheet is of this kind.
    pub(super) fn first_setting(&self, sheet: &Sheet) -> Option<(usize, usize)> {
        let mut rows = sheet.rows.iter().enumerate();
        let (first, position) =
            rows.find_map(|(index, row)| Some((index, self.scalars_in(row).first()?.0)))?;
        let row = &sheet.rows[first];
        let below = &sheet.rows[first + 1..];
        let heads_a_column = self.column(row, position + 1).is_some()
            || below.first().is_some_and(|next| next.datum(position).is_some_and(is_number));
        let is_listed = below.is_empty() || below.iter().any(|row| !self.scalars_in(row).is_empty());
        let has_value =
            row.cells.iter().any(|cell| cell.column > position && (is_listed || is_number(&cell.datum)));
        (has_value && !heads_a_column).then_some((first, position))
    }

    pub(super) fn read_settings(&mut self, sheet: &Sheet, (first, position): (usize, usize)) -> Result<()> {
        let mut above = sheet.rows[..first].iter().flat_map(|row| &row.cells);
        let headed =
            above.find(|cell| cell.column > position && cell.datum.label().eq_ignore_ascii_case("value"));
        let offset = headed.map_or(1, |cell| cell.column - position);
        let convention =
            Convention::of_cells(sheet, &sheet.rows[first..], |column| column == position + offset);
        for (index, row) in sheet.rows.iter().enumerate() {
            let scalars = self.scalars_in(row);
            // Above the first name, a row without a number is a title or a header.
            let is_setting =
                row.datum(position + offset).is_some_and(|value| index > first || is_number(value));
            if let Some(name) = row
                .datum(position)
                .filter(|_| is_setting && scalars.iter().all(|scalar| scalar.0 != position))
            {
                self.warn_unused(row.at(position), "name", &name.label());
            }
            for (column, id) in scalars {
                self.read_setting(row, column + offset, id, convention, headed.is_some())?;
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
        let name = self.name(id).to_owned();
        self.check_flaws(std::slice::from_ref(row), |other| other == column)?;
        let item = row
            .item(column)
            .ok_or_else(|| self.error(row.at(column), &format!("the cell for `{name}` is empty")))?;
        let item = self.value(id, item, convention, &|| name.clone())?;
        let further = row.cells.iter().filter(|cell| cell.column > column);
        let mut others = further.take_while(|cell| self.column(row, cell.column).is_none());
        if let Some(second) = others.find(|cell| is_number(&cell.datum)) {
            let at = row.at(second.column);
            if !is_headed || (second.column == column + 1 && convention.is_comma_separated()) {
                let hint = "keep one value for each name; a decimal comma in a file that is separated by commas needs quotes";
                return Err(self.error(at, &format!("`{name}` has a second value")).advise(hint));
            }
        }
        self.supply(id, List::Dense(vec![item]))
    }

    /// The rows above a header are passed over, which must not happen to a setting without a word.
    pub(super) fn warn_of_settings_in_title(&mut self, rows: &[Row]) {
        for row in rows {
            for (column, id) in
                self.scalars_in(row).into_iter().filter(|(column, _)| row.width() > column + 1)
            {
                let message = format!(
                    "`{}` stands above the header, and is not read; give it a sheet of its own",
                    self.name(id)
                );
                self.warn(row.at(column), &message);
            }
        }
    }
}
