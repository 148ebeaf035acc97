//! Columns of keys and values under a header.
//!
//! ```text
//! shop  item  price  open
//! A     nut   3      1
//! A     bolt  5      1
//! ```
//!
//! The columns that are named after sets, `shop` and `item`, are keys. Each other one fills a table
//! by the keys that it needs: `price[A,nut] = 3`, `price[A,bolt] = 5` and `open[A] = 1`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reader;
use super::cells::labels;
use super::header::{Column, Header, has_position, unknown_positions};
use super::numbers::Convention;
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::remedy::Remedy;
use crate::lang::syntax::{Entry, Id, Item, List, Location, Role};

/// What all the tables of one sheet are read from.
struct KeyedRows<'a> {
    head: &'a Row,
    rows: &'a [Row],
    keys: &'a [Column],
    convention: Convention,
}

impl Reader<'_> {
    pub(super) fn read_columns(
        &mut self,
        sheet: &Sheet,
        header: Header,
        target: Option<Id>,
    ) -> Result<()> {
        let head = &sheet.rows[header.row];
        let rows = &sheet.rows[header.row + 1..];
        let columns = header.columns;
        self.check_layout(head, &columns, rows)?;

        let unknown = unknown_positions(head, &columns);
        // The target needs no column of its own: a relation is just the keys, and a parameter takes
        // the one column that is left.
        let unnamed = target.filter(|&id| columns.iter().all(|column| column.id != id));
        let relation = unnamed.filter(|&id| self.role(id) == Role::Relation);
        let (keys, mut values): (Vec<Column>, Vec<Column>) =
            columns.into_iter().partition(|column| self.role(column.id) == Role::Set);
        if let Some(id) = unnamed
            && relation.is_none()
        {
            values.push(self.column_left_for(id, head, &unknown)?);
        } else {
            self.warn_of_unused_columns(head, &unknown);
        }
        self.check_flaws(rows, |at| has_position(&keys, at) || has_position(&values, at))?;

        if values.is_empty() && relation.is_none() {
            return self.read_elements(&keys, rows);
        }
        self.check_keys(&keys, rows)?;
        let numeric: Vec<Column> =
            values.iter().filter(|column| !self.holds_text(column.id)).cloned().collect();
        let convention = Convention::of_cells(sheet, rows, |at| has_position(&numeric, at));
        let keyed = KeyedRows { head, rows, keys: &keys, convention };
        for column in &values {
            let list = self.read_table(column.id, Some(column.position), &keyed)?;
            self.supply(column.id, list)?;
        }
        if let Some(id) = relation {
            let list = self.read_table(id, None, &keyed)?;
            self.supply(id, list)?;
        }
        Ok(())
    }

    fn check_layout(&self, head: &Row, columns: &[Column], rows: &[Row]) -> Result<()> {
        for (count, column) in columns.iter().enumerate() {
            if columns[..count].iter().any(|earlier| earlier.name == column.name) {
                let message = format!("two columns are named `{}`", column.name);
                return Err(self.error(head.at(column.position), &message));
            }
        }
        if let Some(row) = rows.iter().find(|row| row.width() > head.width()) {
            let advice = "a decimal comma in a file that is separated by commas needs quotes";
            let error = self.error(row.at(row.width() - 1), "this cell has no header");
            return Err(error.advise(advice));
        }
        if rows.is_empty() {
            return Err(self.error(head.at(0), "there are no rows under the header"));
        }
        Ok(())
    }

    fn column_left_for(&self, id: Id, head: &Row, unknown: &[usize]) -> Result<Column> {
        let name = self.name(id).to_owned();
        match *unknown {
            [position] => Ok(Column { position, name, id }),
            _ => Err(self.error(head.at(0), &format!("no column is named `{name}`"))),
        }
    }

    fn warn_of_unused_columns(&mut self, head: &Row, positions: &[usize]) {
        for &position in positions {
            if let Some(heading) = head.datum(position) {
                self.warn_unused(head.at(position), "column", &heading.label());
            }
        }
    }

    /// Every row has all its keys, and no two rows have the same.
    fn check_keys(&self, keys: &[Column], rows: &[Row]) -> Result<()> {
        let Some(first) = keys.first() else { return Ok(()) };
        let mut seen = FxHashMap::default();
        for row in rows {
            let labels = labels(&self.key(row, keys)?);
            if let Some(earlier) = seen.insert(labels.clone(), row.number) {
                let message = format!("the key `{}` is already in row {earlier}", labels.join(","));
                return Err(self.error(row.at(first.position), &message));
            }
        }
        self.check_not_total(rows.last().and_then(|last| last.item(first.position)))
    }

    fn key(&self, row: &Row, keys: &[Column]) -> Result<Vec<Item>> {
        keys.iter().map(|key| self.filled_cell(row, key.position, &key.name)).collect()
    }

    /// A sheet without values lists the elements of sets.
    fn read_elements(&mut self, keys: &[Column], rows: &[Row]) -> Result<()> {
        for key in keys {
            if keys.len() > 1
                && let Some(earlier) = &self.supplied[key.id]
                && earlier.file == self.file
            {
                return Err(self
                    .error(Location::Unknown, "no column is named after a parameter or a relation")
                    .with_remedy(Remedy::NameTheRelation));
            }
            let elements = rows.iter().filter_map(|row| row.item(key.position)).collect();
            self.supply(key.id, List::Dense(elements))?;
        }
        Ok(())
    }

    /// A table with fewer indices than the sheet has keys is repeated down its column, or written
    /// once. A relation has no column of values.
    fn read_table(&self, id: Id, value_column: Option<usize>, keyed: &KeyedRows) -> Result<List> {
        let own_keys =
            self.key_columns(id, keyed.keys, keyed.head.at(value_column.unwrap_or(0)))?;
        let mut entries: Vec<Entry> = Vec::new();
        let mut seen: FxHashMap<Vec<Arc<str>>, usize> = FxHashMap::default();
        for row in keyed.rows {
            let key = self.key(row, &own_keys)?;
            let mut value = None;
            if let Some(column) = value_column {
                match row.item(column) {
                    Some(item) => value = Some(self.value(id, &key, item, keyed.convention)?),
                    None if key.is_empty() && !entries.is_empty() => continue,
                    None => {
                        let error = self.empty_cell(row.at(column), &self.entry_name(id, &key));
                        return Err(error.advise("write 0 if that is meant"));
                    }
                }
            }
            let labels = labels(&key);
            let entry = Entry { key, value };
            if let Some(&earlier) = seen.get(&labels) {
                self.check_same_value(id, &entries[earlier], &entry)?;
            } else {
                seen.insert(labels, entries.len());
                entries.push(entry);
            }
        }
        Ok(List::Keyed(entries))
    }

    /// The key column for each index of a table. Its name matters only if its set has several.
    fn key_columns(&self, id: Id, keys: &[Column], at: Location) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        for axis in &self.symbols.axes[id] {
            let same_set: Vec<_> = keys.iter().filter(|key| Some(key.id) == axis.set).collect();
            let found = same_set.iter().find(|key| key.name == axis.index || same_set.len() == 1);
            let Some(&column) = found else {
                let name = self.name(id);
                let message = format!("`{name}` needs a key column named `{}`", axis.index);
                let error = self.error(at, &message);
                let may_be_a_matrix = keys.is_empty() && self.arity(id) == 2;
                return Err(if may_be_a_matrix {
                    error.with_remedy(Remedy::NameTheMatrix)
                } else {
                    error
                });
            };
            columns.push(column.clone());
        }
        Ok(columns)
    }

    fn check_same_value(&self, id: Id, earlier: &Entry, later: &Entry) -> Result<()> {
        if let Some(first) = &earlier.value
            && let Some(second) = &later.value
            && first.datum != second.datum
        {
            let name = self.entry_name(id, &later.key);
            return Err(self.error(second.at, &format!("`{name}` already has another value")));
        }
        Ok(())
    }
}
