//! Finds a sheet's header, and what each of its columns stands for.
//!
//! Most headings are names from the model. For `km{i,j}`, the header `from, to, km` has only one
//! such name, so the other two columns are adopted as the keys `i` and `j`.

use super::Reader;
use super::numbers::is_number;
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::lang::syntax::{Id, Role};

/// The header is looked for among this many rows; those above it are a title.
const TITLE_ROWS: usize = 50;
/// What people call the two ends of an arc.
const ENDS: [[&str; 2]; 10] = [
    ["from", "to"],
    ["source", "target"],
    ["source", "destination"],
    ["source", "sink"],
    ["origin", "destination"],
    ["origin", "dest"],
    ["tail", "head"],
    ["start", "end"],
    ["src", "dst"],
    ["src", "dest"],
];

/// A column that stands for one of the model's sets or tables, under one of its names.
#[derive(Clone)]
pub struct Column {
    pub position: usize,
    pub name: String,
    pub id: Id,
}

pub struct Header {
    /// Its position in [`Sheet::rows`].
    pub row: usize,
    pub columns: Vec<Column>,
}

impl Reader<'_> {
    /// The first of the rows that name the most sets and tables, and its columns that do.
    pub(super) fn header(&self, sheet: &Sheet) -> Option<Header> {
        let rows = sheet.rows.iter().take(TITLE_ROWS).enumerate();
        let headers =
            rows.map(|(index, row)| Header { row: index, columns: self.named_columns(row) });
        // Of equals, `max_by_key` takes the last.
        let best = headers.rev().max_by_key(|header| header.columns.len());
        best.filter(|header| !header.columns.is_empty())
    }

    pub(super) fn named_columns(&self, row: &Row) -> Vec<Column> {
        row.filled_columns().filter_map(|position| self.column(row, position)).collect()
    }

    pub(super) fn column(&self, row: &Row, position: usize) -> Option<Column> {
        let (name, id) = self.named(&row.datum(position)?.label())?;
        Some(Column { position, name: name.to_owned(), id })
    }

    /// Gives each index of a table that no column is named after the next column that the model
    /// does not know.
    pub(super) fn adopt_keys(
        &mut self,
        head: &Row,
        columns: &mut Vec<Column>,
        target: Option<Id>,
    ) -> Result<()> {
        let tables = columns.iter().map(|column| column.id).chain(target);
        let Some(table) = tables.max_by_key(|&id| self.arity(id)) else { return Ok(()) };
        let mut keys = self.keys_without_a_column(table, columns);
        let unknown = unknown_positions(head, columns);
        let lacks_values =
            self.role(table) != Role::Relation && columns.iter().all(|column| column.id != table);

        let ends = ends_of_arcs(head)
            .filter(|ends| keys.len() == 2 && ends.iter().all(|end| unknown.contains(end)));
        let fits_in_order = target.is_some()
            && !keys.is_empty()
            && unknown.len() == keys.len() + usize::from(lacks_values);
        let positions = match ends {
            Some(ends) => ends.to_vec(),
            None if fits_in_order => unknown,
            None => return Ok(()),
        };
        self.check_is_header(head, table)?;
        for (key, position) in keys.iter_mut().zip(positions) {
            key.position = position;
        }
        if ends.is_none() {
            self.warn_of_guessed_keys(head, &keys);
        }
        columns.extend(keys);
        Ok(())
    }

    /// They have no position yet.
    fn keys_without_a_column(&self, table: Id, columns: &[Column]) -> Vec<Column> {
        let axes = &self.symbols.axes[table];
        let mut keys = Vec::new();
        for axis in axes {
            let Some(set) = axis.set else { continue };
            let shares_its_set = axes.iter().filter(|other| other.set == Some(set)).count() > 1;
            let has_column = columns
                .iter()
                .any(|column| column.id == set && (column.name == axis.index || !shares_its_set));
            if !has_column {
                keys.push(Column { position: 0, name: axis.index.clone(), id: set });
            }
        }
        keys
    }

    fn check_is_header(&self, head: &Row, table: Id) -> Result<()> {
        if head.cells.last().is_some_and(|cell| is_number(&cell.datum)) {
            let message = "the first row holds a number, so the list seems to have no header";
            let indices = joined(self.symbols.axes[table].iter().map(|axis| &axis.index), ",");
            let hint = format!("put a row such as `{indices},{}` above it", self.name(table));
            return Err(self.error(head.at(head.width() - 1), message).with_hint(hint));
        }
        Ok(())
    }

    fn warn_of_guessed_keys(&mut self, head: &Row, keys: &[Column]) {
        let guesses = keys.iter().filter_map(|key| {
            let heading = head.datum(key.position)?.label();
            Some(format!("`{heading}` as `{}`", key.name))
        });
        let guesses = joined(guesses, " and ");
        let message = format!("this row is taken as the header, and its {guesses}");
        self.warn(head.at(keys[0].position), &message);
    }
}

pub fn has_position(columns: &[Column], position: usize) -> bool {
    columns.iter().any(|column| column.position == position)
}

/// The positions of the headings that stand for nothing in the model.
pub fn unknown_positions(head: &Row, known: &[Column]) -> Vec<usize> {
    head.filled_columns().filter(|&position| !has_position(known, position)).collect()
}

/// The columns of a pair of headings such as `From` and `To`, or `from_city` and `to_city`.
pub fn ends_of_arcs(head: &Row) -> Option<[usize; 2]> {
    let headings: Vec<(usize, String)> =
        head.cells.iter().map(|cell| (cell.column, cell.datum.label().to_lowercase())).collect();
    ENDS.iter().find_map(|[from, to]| pair_of_headings(&headings, from, to))
}

/// Two headings that start with these words, and go on alike.
fn pair_of_headings(headings: &[(usize, String)], from: &str, to: &str) -> Option<[usize; 2]> {
    for (tail, heading) in headings {
        if let Some(rest) = heading.strip_prefix(from)
            && (rest.is_empty() || rest.starts_with([' ', '_']))
            && let Some((head, _)) =
                headings.iter().find(|(_, other)| other.strip_prefix(to) == Some(rest))
        {
            return Some([*tail, *head]);
        }
    }
    None
}
