//! Tells which of three layouts a sheet has: columns under a header, a matrix, or names beside values.

use rustc_hash::FxHashSet;

use super::Reader;
use super::matrix::first_row;
use super::numbers::is_number;
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text::{joined, some_of};
use crate::lang::syntax::{Datum, Id, Location, Role, Type};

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

impl Reader<'_> {
    pub(super) fn read_sheet(&mut self, sheet: &Sheet, target: Option<Id>) -> Result<()> {
        let header = self.header(sheet);
        let named = header.iter().flat_map(|(_, columns)| columns);
        let named_keys = named.filter(|column| self.role(column.id) == Role::Set).count();
        if let Some(first) = self.first_setting(sheet).filter(|_| named_keys == 0 && target.is_none()) {
            return self.read_settings(sheet, first);
        }
        if let Some(id) = target.filter(|&id| self.symbols.axes[id].len() == 2 && named_keys < 2)
            && !self.is_list_of_pairs(sheet, id)
        {
            return self.read_matrix(sheet, id);
        }
        let own_header = || {
            Some((first_row(sheet)?, Vec::new()))
                .filter(|_| target.is_some_and(|id| !self.symbols.axes[id].is_empty()))
        };
        let Some((row, mut columns)) = header.or_else(own_header) else {
            let mut names: Vec<_> = self.symbols.data_names().map(|entry| entry.0).collect();
            names.sort_unstable();
            let hint =
                format!("name the columns after {}; read a matrix with --data NAME=FILE", some_of(names, 8));
            return Err(self
                .error(Location::Unknown, "no row names a set or a parameter of the model")
                .with_hint(hint));
        };
        self.warn_of_settings_in_title(&sheet.rows[..row]);
        self.adopt_keys(sheet, row, &mut columns, target)?;
        self.read_columns(sheet, row, columns, target)
    }

    /// The first of the rows that name the most sets and tables, and its columns that do.
    pub(super) fn header(&self, sheet: &Sheet) -> Option<(usize, Vec<Column>)> {
        let rows = sheet.rows.iter().take(TITLE_ROWS).map(|row| self.named_columns(row)).enumerate();
        rows.rev().max_by_key(|(_, columns)| columns.len()).filter(|(_, columns)| !columns.is_empty())
    }

    pub(super) fn named_columns(&self, row: &Row) -> Vec<Column> {
        row.filled_columns().filter_map(|position| self.column(row, position)).collect()
    }

    pub(super) fn column(&self, row: &Row, position: usize) -> Option<Column> {
        let (name, id) = self.named(&row.datum(position)?.label())?;
        Some(Column { position, name: name.to_owned(), id })
    }

    /// `from,to,km` above `1,2,5` could be a matrix with the columns `to` and `km`. It is one unless a sign says no.
    fn is_list_of_pairs(&self, sheet: &Sheet, id: Id) -> bool {
        let Some(header) = first_row(sheet) else { return false };
        let head = &sheet.rows[header];
        let rows = &sheet.rows[header + 1..];
        let [first, second, ..] = head.filled_columns().collect::<Vec<_>>()[..] else { return false };
        if rows.iter().any(|row| row.filled_columns().next() != Some(first) || row.width() > head.width()) {
            return false;
        }
        if ends_of_arcs(head).is_some() {
            return true;
        }
        let holds = |column: usize, test: fn(&Datum) -> bool| {
            rows.iter().all(|row| row.datum(column).is_some_and(test))
        };
        let has_names_inside = self.script.declarations[id].value_type != Type::Text
            && holds(second, |datum| !is_number(datum))
            && (head.cells.len() == 2
                || head.filled_columns().skip(2).any(|column| holds(column, is_number)));
        let labels: FxHashSet<_> = rows.iter().filter_map(|row| Some(row.datum(first)?.label())).collect();
        let has_headings =
            head.cells.iter().all(|cell| !is_number(&cell.datum) && !labels.contains(&cell.datum.label()));
        let repeats_a_label = labels.len() < rows.len() && head.cells.len() <= 3;
        // A matrix over one set has the same labels on both sides.
        let axes = &self.symbols.axes[id];
        let is_whole = |datum: &Datum| datum.as_integer().is_some();
        let has_numbered_nodes =
            axes[0].set == axes[1].set && holds(first, is_whole) && holds(second, is_whole);
        has_names_inside || (has_headings && (repeats_a_label || has_numbered_nodes))
    }

    /// Gives each index of a table that no column is named after the next column that the model does not know.
    fn adopt_keys(
        &mut self,
        sheet: &Sheet,
        header: usize,
        columns: &mut Vec<Column>,
        target: Option<Id>,
    ) -> Result<()> {
        let head = &sheet.rows[header];
        let tables = columns.iter().map(|column| column.id).chain(target);
        let Some(table) = tables.max_by_key(|&id| self.symbols.axes[id].len()) else { return Ok(()) };
        let mut keys = self.keys_without_a_column(table, columns);
        let is_unknown = |position: &usize| columns.iter().all(|column| column.position != *position);
        let unknown: Vec<usize> = head.filled_columns().filter(is_unknown).collect();
        let lacks_values =
            self.role(table) != Role::Relation && columns.iter().all(|column| column.id != table);

        let ends = ends_of_arcs(head).filter(|ends| keys.len() == 2 && ends.iter().all(is_unknown));
        let fits_in_order =
            target.is_some() && !keys.is_empty() && unknown.len() == keys.len() + usize::from(lacks_values);
        if ends.is_none() && !fits_in_order {
            return Ok(());
        }
        if head.cells.last().is_some_and(|cell| is_number(&cell.datum)) {
            let names = joined(self.symbols.axes[table].iter().map(|axis| &axis.index), ",");
            let error = self.error(
                head.at(head.width() - 1),
                "the first row holds a number, so the list seems to have no header",
            );
            return Err(error.with_hint(format!("put a row such as `{names},{}` above it", self.name(table))));
        }
        for (key, position) in keys.iter_mut().zip(ends.map_or(unknown, Vec::from)) {
            key.position = position;
        }
        if ends.is_none() {
            let told =
                |key: &Column| Some(format!("`{}` as `{}`", head.datum(key.position)?.label(), key.name));
            let message = format!(
                "this row is taken as the header, and its {}",
                joined(keys.iter().filter_map(told), " and ")
            );
            self.warn(head.at(keys[0].position), &message);
        }
        columns.extend(keys);
        Ok(())
    }

    /// They have no position yet.
    fn keys_without_a_column(&self, table: Id, columns: &[Column]) -> Vec<Column> {
        let axes = &self.symbols.axes[table];
        let has_column = |key: &Column| {
            let shares_its_set = axes.iter().filter(|axis| axis.set == Some(key.id)).count() > 1;
            columns.iter().any(|column| column.id == key.id && (column.name == key.name || !shares_its_set))
        };
        let keys = axes
            .iter()
            .filter_map(|axis| Some(Column { position: 0, name: axis.index.clone(), id: axis.set? }));
        keys.filter(|key| !has_column(key)).collect()
    }
}

/// The columns of a pair of headings such as `From` and `To`, or `from_city` and `to_city`.
fn ends_of_arcs(head: &Row) -> Option<[usize; 2]> {
    let headings: Vec<_> =
        head.cells.iter().map(|cell| (cell.column, cell.datum.label().to_lowercase())).collect();
    let pair = |[from, to]: &[&str; 2]| {
        headings.iter().find_map(|(tail, heading)| {
            let rest =
                heading.strip_prefix(from).filter(|rest| rest.is_empty() || rest.starts_with([' ', '_']))?;
            let (head, _) = headings.iter().find(|(_, other)| other.strip_prefix(to) == Some(rest))?;
            Some([*tail, *head])
        })
    };
    ENDS.iter().find_map(pair)
}
