//! Settings: the name of a parameter without indices, and beside it its value. They may fill a
//! sheet, or stand above or below a table.
//!
//! ```text
//! name    unit  value
//! budget  EUR   100
//! trucks        3
//! ```
//!
//! The values stand under the heading `value` if there is one, and else right after the names.

use super::{Block, Layout, Rows, Unused, View};
use crate::base::error::{Error, Result};
use crate::input::lang::data::cell_error_at;
use crate::input::lang::data::sheet::{Cell, Row};
use crate::input::lang::syntax::Id;

const VALUE: &str = "value";

/// A merged cell counts once, in its last column.
fn distinct_cells(row: Row<'_>) -> impl Iterator<Item = Cell<'_>> {
    row.cells().filter(move |cell| row.text(cell.column + 1) != cell.text)
}

impl<'a> View<'a> {
    fn scalars_in(self, row: Row<'a>) -> impl Iterator<Item = (Cell<'a>, Id)> {
        let named =
            distinct_cells(row).filter_map(move |it| Some((it, self.names.named(it.text)?.1)));
        named.filter(move |&(_, id)| self.names.is_scalar(id))
    }

    /// Whether the row starts with a parameter's name, and its value follows.
    pub(super) fn is_a_setting(self, row: Row<'a>) -> bool {
        let mut cells = distinct_cells(row);
        let (Some(name), Some(value)) = (cells.next(), cells.next()) else { return false };
        let is_its_value = |id: Id| {
            value.is_a_value()
                || (self.names.holds_text(id) && self.names.named(value.text).is_none())
        };
        self.sheet.frame.is_none()
            && self
                .names
                .named(name.text)
                .is_some_and(|(_, id)| self.names.is_scalar(id) && is_its_value(id))
    }

    /// The row and the column of the first parameter's name.
    fn first_name(self) -> Option<(Row<'a>, usize)> {
        let mut rows = self.sheet.rows(0..self.sheet.len().min(super::TITLE_ROWS));
        rows.find_map(|row| Some((row, self.scalars_in(row).next()?.0.column)))
    }

    /// Whether the sheet has nothing but settings.
    pub(super) fn is_of_settings(self) -> bool {
        let Some((row, column)) = self.first_name() else { return false };
        let is_indexed = |(cell, id): (Cell, Id)| {
            !self.names.is_scalar(id) && !cell.text.eq_ignore_ascii_case(VALUE)
        };
        if self.named_header().is_some_and(|head| self.named_in(head).any(is_indexed)) {
            return false;
        }
        let mut below = self.sheet.rows(row.index + 1..self.sheet.len());
        let heads_a_column = self.names.named(row.text(column + 1)).is_some()
            || below.clone().next().and_then(|next| next.cell(column)).is_some_and(Cell::is_number);
        let is_listed = row.index + 1 == self.sheet.len()
            || below.any(|row| self.scalars_in(row).next().is_some());
        !heads_a_column
            && row.cells().any(|cell| cell.column > column && (is_listed || cell.is_a_value()))
    }

    pub(super) fn settings(self) -> Result<Layout> {
        let mut layout = Layout::default();
        let Some((first, name_column)) = self.first_name() else { return Ok(layout) };
        let mut above = self.sheet.rows(0..first.index).flat_map(Row::cells);
        let headed =
            above.find(|cell| cell.column > name_column && cell.text.eq_ignore_ascii_case(VALUE));
        let offset = headed.map(|cell| cell.column - name_column);
        for row in self.sheet.rows(0..self.sheet.len()) {
            self.read_settings_in(row, offset, &mut layout)?;
            // Above the first name, a row without a number is a title or a header.
            let value = row.cell(name_column + offset.unwrap_or(1));
            if value.is_some_and(|value| row.index > first.index || value.is_number()) {
                self.note_if_unknown(row, name_column, &mut layout);
            }
        }
        Ok(layout)
    }

    /// Takes the settings above a table, and those that an empty row sets off below it. Returns the
    /// rows that are left for the table.
    pub(super) fn settings_around(self, head: Row<'a>, layout: &mut Layout) -> Result<Rows> {
        let mut body = head.index + 1..self.sheet.len();
        if self.sheet.frame.is_some() {
            return Ok(Rows::all(body));
        }
        let last_part =
            self.sheet.rows(body.clone()).find(|&row| row.is_set_off() && self.is_a_setting(row));
        body.end = last_part.map_or(body.end, |row| row.index);
        for row in self.sheet.rows(0..head.index).chain(self.sheet.rows(body.end..self.sheet.len()))
        {
            let is_below = row.index > head.index;
            if self.is_a_setting(row) {
                self.read_settings_in(row, None, layout)?;
            } else if is_below && row.cells().len() > 2 {
                let message = "this row stands among the settings below the table, but is none";
                return Err(cell_error_at(row.at(0), Error::invalid(message)));
            } else if let Some(name) = self.setting_in_a_title(row) {
                let message = format!("`{}` looks like a setting, but is not read", name.text);
                let advice = "start a row with the name, and put its value in the next cell";
                return Err(cell_error_at(
                    row.at(name.column),
                    Error::invalid(message).advise(advice),
                ));
            } else if let Some(first) =
                row.cells().next().filter(|_| row.cells().skip(1).any(Cell::is_number))
            {
                self.note_if_unknown(row, first.column, layout);
            }
        }
        Ok(Rows::all(body))
    }

    /// A parameter's name with more beside it or a number below it, or a cell such as `room: 15`.
    fn setting_in_a_title(self, row: Row<'a>) -> Option<Cell<'a>> {
        let next = (row.index + 1 < self.sheet.len()).then(|| self.sheet.row(row.index + 1));
        let is_scalar =
            |text: &str| self.names.named(text).is_some_and(|it| self.names.is_scalar(it.1));
        row.cells().find(|cell| match cell.text.split_once([':', '=']) {
            Some((name, value)) if !value.is_empty() => is_scalar(name.trim()),
            _ => {
                let is_above_a_number =
                    next.and_then(|it| it.cell(cell.column)).is_some_and(Cell::is_number);
                is_scalar(cell.text) && (row.width() > cell.column + 1 || is_above_a_number)
            }
        })
    }

    /// `offset` is how far the column `value` stands from the names, if there is one.
    fn read_settings_in(
        self,
        row: Row<'a>,
        offset: Option<usize>,
        layout: &mut Layout,
    ) -> Result<()> {
        for (name, table) in self.scalars_in(row) {
            let column = name.column + offset.unwrap_or(1);
            let further =
                row.cells().filter(|it| it.column > column && it.text != row.text(column));
            let mut unnamed = further.take_while(|cell| self.names.named(cell.text).is_none());
            // Under a heading further numbers are harmless, except the decimals that a comma cut
            // off.
            if let Some(second) = unnamed.find(|cell| cell.is_number())
                && (offset.is_none() || (second.column == column + 1 && self.sheet.comma_separated))
            {
                let error = Error::invalid(format!("`{}` has a second value", name.text)).advise(
                    "keep one value for each name; a decimal comma in a file that is separated by \
                     commas needs quotes",
                );
                return Err(cell_error_at(row.at(second.column), error));
            }
            layout.blocks.push(Block::of_one_cell(table, row, column));
        }
        Ok(())
    }

    fn note_if_unknown(self, row: Row, column: usize, layout: &mut Layout) {
        let name = row.text(column);
        if !name.is_empty()
            && !self.names.named(name).is_some_and(|(_, id)| self.names.is_scalar(id))
        {
            layout.unused.push(Unused { at: row.at(column), ..Unused::named(name) });
        }
    }
}
