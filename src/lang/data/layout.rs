//! Tells which of three layouts a sheet has: columns under a header, a matrix, or names beside values.

use rustc_hash::FxHashSet;

use super::Reader;
use super::matrix::first_row;
use super::numbers::is_number;
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text::{joined, some_of};
use crate::lang::syntax::{Id, Location, Role, Type};

/// The header is looked for among this many rows; those above it are a title.
const TITLE_ROWS: usize = 50;
/// What people call the two ends of an arc.
const TAILS: [&str; 6] = ["from", "source", "origin", "tail", "start", "src"];
const HEADS: [&str; 8] = ["to", "target", "destination", "head", "end", "dest", "dst", "sink"];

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
        if let Some(position) = self.column_of_scalars(sheet).filter(|_| named_keys == 0 && target.is_none())
        {
            return self.read_scalars(sheet, position);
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

    /// `from,to,km` above `1,2,5` could be a matrix with the columns `to` and `km`. Any of these signs says no.
    fn is_list_of_pairs(&self, sheet: &Sheet, id: Id) -> bool {
        let Some(header) = first_row(sheet) else { return false };
        let head = &sheet.rows[header];
        let rows = &sheet.rows[header + 1..];
        let [first, second, ..] = head.filled_columns().collect::<Vec<_>>()[..] else { return false };
        if rows.iter().any(|row| row.filled_columns().next() != Some(first) || row.width() > head.width()) {
            return false;
        }
        let names_the_table =
            self.named_columns(head).iter().any(|column| column.id == id && column.position > second);
        let names_both_ends =
            end_named(head, first).zip(end_named(head, second)).is_some_and(|(a, b)| a != b);
        let has_names_inside = self.script.declarations[id].value_type != Type::Text
            && rows.iter().all(|row| row.datum(second).is_some_and(|datum| !is_number(datum)))
            && (head.cells.len() == 2
                || rows.iter().all(|row| row.cells.last().is_some_and(|cell| is_number(&cell.datum))));
        let tails: FxHashSet<_> = rows.iter().filter_map(|row| Some(row.datum(first)?.label())).collect();
        let axes = &self.symbols.axes[id];
        // A matrix over one set has the same labels on both sides.
        let has_no_label =
            head.cells.iter().all(|cell| !is_number(&cell.datum) && !tails.contains(&cell.datum.label()));
        let is_narrow = head.cells.len() <= 3 && has_no_label;
        let is_no_matrix = tails.len() < rows.len()
            || (axes[0].set == axes[1].set
                && rows
                    .iter()
                    .all(|row| row.datum(second).is_some_and(|datum| datum.as_integer().is_some()))
                && tails.iter().all(|tail| tail.parse::<i64>().is_ok()));
        names_the_table || names_both_ends || has_names_inside || (is_narrow && is_no_matrix)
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
        let axes = &self.symbols.axes[table];
        let is_named = |set: Id, index: &str| {
            let shares_its_set = axes.iter().filter(|axis| axis.set == Some(set)).count() > 1;
            columns.iter().any(|column| column.id == set && (column.name == index || !shares_its_set))
        };
        let missing: Vec<_> = axes
            .iter()
            .filter_map(|axis| Some((axis.set?, &axis.index)))
            .filter(|(set, index)| !is_named(*set, index))
            .collect();
        let mut unknown: Vec<usize> = head
            .filled_columns()
            .filter(|&position| columns.iter().all(|column| column.position != position))
            .collect();
        let ends = [End::Tail, End::Head]
            .map(|end| unknown.iter().copied().find(|&position| end_named(head, position) == Some(end)));
        let has_values =
            self.role(table) == Role::Relation || columns.iter().any(|column| column.id == table);
        let is_certain = if let ([Some(tail), Some(head)], 2) = (ends, missing.len()) {
            unknown = vec![tail, head];
            true
        } else if missing.is_empty()
            || target.is_none()
            || unknown.len() != missing.len() + usize::from(!has_values)
        {
            return Ok(());
        } else {
            false
        };
        if head.cells.last().is_some_and(|cell| is_number(&cell.datum)) {
            let names = joined(axes.iter().map(|axis| &axis.index), ",");
            let error = self.error(
                head.at(head.width() - 1),
                "the first row holds a number, so the list seems to have no header",
            );
            return Err(error.with_hint(format!("put a row such as `{names},{}` above it", self.name(table))));
        }
        let adopted: Vec<_> = missing
            .iter()
            .zip(unknown)
            .map(|(&(id, index), position)| Column { position, name: index.clone(), id })
            .collect();
        if !is_certain {
            let told = |column: &Column| {
                format!(
                    "`{}` as `{}`",
                    head.datum(column.position).map_or("".into(), |datum| datum.label()),
                    column.name
                )
            };
            let message = format!(
                "this row is taken as the header, and its {}",
                joined(adopted.iter().map(told), " and ")
            );
            self.warn(head.at(adopted[0].position), &message);
        }
        columns.extend(adopted);
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Tail,
    Head,
}

/// By the first word of a header such as `From` or `to_city`.
fn end_named(head: &Row, position: usize) -> Option<End> {
    let label = head.datum(position)?.label().to_lowercase();
    let word = label.split([' ', '_']).next()?;
    (TAILS.contains(&word).then_some(End::Tail)).or(HEADS.contains(&word).then_some(End::Head))
}
