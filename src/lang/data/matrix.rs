//! A table of two indices, with labels before its rows and above its columns.

use std::collections::BTreeSet;

use super::Reader;
use super::cells::labels;
use super::numbers::{Convention, is_number};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::text::counted;
use crate::lang::syntax::{Datum, Entry, Id, Item, List, Location, Role};

/// The position of the first row that is more than a title.
pub fn first_row(sheet: &Sheet) -> Option<usize> {
    let width = sheet.rows.iter().map(Row::width).max()?;
    sheet.rows.iter().position(|row| row.cells.len() >= 2 || row.width() == width)
}

impl Reader<'_> {
    pub(super) fn read_matrix(&mut self, sheet: &Sheet, id: Id) -> Result<()> {
        let name = self.name(id).to_owned();
        let Some(header) = first_row(sheet).filter(|header| header + 1 < sheet.rows.len()) else {
            return Err(self.error(
                Location::Unknown,
                &format!("`{name}` needs a matrix with a row and a column of labels"),
            ));
        };
        self.check_flaws(&sheet.rows[header..], |_| true)?;
        let head = &sheet.rows[header];
        let rows = &sheet.rows[header + 1..];
        let side = rows.iter().filter_map(|row| row.filled_columns().next()).min().unwrap_or(0);
        // R leaves the corner cell out altogether.
        let shift =
            usize::from(head.item(side).is_some() && rows.iter().all(|row| row.width() == head.width() + 1));
        if shift == 0 && head.datum(side).is_some_and(is_number) {
            let error =
                self.error(head.at(side), "the matrix starts with a number, so it seems to have no labels");
            return Err(error.advise(
                "put the elements' names above the columns and before the rows, and leave the corner empty",
            ));
        }
        let filled = head
            .filled_columns()
            .map(|column| column + shift)
            .chain(rows.iter().flat_map(Row::filled_columns));
        let columns: BTreeSet<usize> = filled.filter(|&column| column > side).collect();
        self.limits.check(Limit::Entries, rows.len().saturating_mul(columns.len()))?;
        self.check_not_total(columns.last().and_then(|last| head.item(last - shift)))?;
        self.check_not_total(rows[rows.len() - 1].item(side))?;

        self.warn_of_odd_labels(id, head, rows, (shift == 0).then_some(side));

        let label = |row: &Row, column: usize| {
            row.item(column).ok_or_else(|| self.error(row.at(column), "a label of the matrix is missing"))
        };
        let convention = Convention::of_cells(sheet, rows, |column| column > side);
        let mut entries = Vec::new();
        let mut empty_cells = 0;
        let mut first_empty = None;
        for row in rows {
            for &column in &columns {
                let key = vec![label(row, side)?, label(head, column - shift)?];
                let entry_name = || format!("{name}[{}]", labels(&key).join(","));
                let item = row.item(column).unwrap_or_else(|| {
                    empty_cells += 1;
                    first_empty.get_or_insert_with(|| (row.at(column), entry_name()));
                    Item { datum: Datum::Number(0.0), at: row.at(column) }
                });
                let value = Some(self.value(id, item, convention, &entry_name)?);
                entries.push(Entry { key, value });
            }
        }
        if let Some((at, first)) = first_empty.filter(|_| self.role(id) == Role::Parameter) {
            let empty_cells = counted(empty_cells, "empty cell");
            self.warn(at, &format!("the matrix has {empty_cells}, read as 0; the first is `{first}`"));
        }
        self.supply(id, List::Keyed(entries))
    }

    /// Labels that fill a set are never found wrong later, so here is the only chance to doubt them.
    fn warn_of_odd_labels(&mut self, id: Id, head: &Row, rows: &[Row], corner: Option<usize>) {
        let [down, across] = [0, 1].map(|place| self.symbols.axes[id][place].set);
        let is_open = |set: Option<Id>| {
            set.is_some_and(|set| {
                self.script.declarations[set].definition.is_none() && self.supplied[set].is_none()
            })
        };
        let firsts = || rows.iter().filter_map(|row| row.cells.first()).map(|cell| &cell.datum);
        let tops = || head.cells.iter().filter(|cell| Some(cell.column) != corner).map(|cell| &cell.datum);
        let top_labels: BTreeSet<_> = tops().map(Datum::label).collect();
        let has_odd_corner =
            corner.is_some_and(|corner| head.datum(corner).is_some() && self.column(head, corner).is_none());
        let doubt = if down == across
            && is_open(down)
            && !firsts().any(|label| top_labels.contains(&label.label()))
        {
            "but no label of a row is also that of a column, though both are elements of one set"
        } else if (is_open(down) || is_open(across))
            && has_odd_corner
            && firsts().all(is_number)
            && !tops().any(is_number)
        {
            "so the numbers in the first column are taken as labels, and the first row's names as elements"
        } else {
            return;
        };
        self.warn(head.at(corner.unwrap_or(0)), &format!("`{}` is read as a matrix, {doubt}", self.name(id)));
    }
}
