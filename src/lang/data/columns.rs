//! Columns of keys and values under a header.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reader;
use super::cells::labels;
use super::layout::Column;
use super::numbers::Convention;
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::text::joined;
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Entry, Id, Item, List, Location, Role, Type};

impl Reader<'_> {
    pub(super) fn read_columns(
        &mut self,
        sheet: &Sheet,
        header: usize,
        columns: Vec<Column>,
        target: Option<Id>,
    ) -> Result<()> {
        let (head, rows) = (&sheet.rows[header], &sheet.rows[header + 1..]);
        self.check_layout(head, &columns, rows)?;
        let mut unused: Vec<usize> = head
            .filled_columns()
            .filter(|position| columns.iter().all(|column| column.position != *position))
            .collect();
        let (keys, mut values): (Vec<_>, Vec<_>) =
            columns.into_iter().partition(|column| self.role(column.id) == Role::Set);
        let unnamed = target.filter(|id| keys.iter().chain(&values).all(|column| column.id != *id));
        if let Some(id) = unnamed.filter(|&id| self.role(id) != Role::Relation) {
            let name = self.script.declarations[id].name.text.clone();
            let [position] = unused[..] else {
                return Err(self.error(head.at(0), &format!("no column is named `{name}`")));
            };
            values.push(Column { position, name, id });
            unused.clear();
        }
        for position in unused {
            self.warn_unused(
                head.at(position),
                "column",
                &head.item(position).map_or("".into(), |item| item.datum.label()),
            );
        }
        let has =
            |columns: &[Column], position: usize| columns.iter().any(|column| column.position == position);
        self.check_flaws(rows, |position| has(&keys, position) || has(&values, position))?;
        let is_numeric = |column: &&Column| self.script.declarations[column.id].value_type != Type::Text;
        let numeric: Vec<Column> = values.iter().filter(is_numeric).cloned().collect();
        let convention = Convention::of_cells(sheet, rows, |position| has(&numeric, position));
        let relation = unnamed.filter(|&id| self.role(id) == Role::Relation);
        if values.is_empty() && relation.is_none() {
            return keys.iter().try_for_each(|key| self.read_elements(key, rows, keys.len() == 1));
        }
        self.check_keys(&keys, rows)?;
        for (id, value) in
            values.iter().map(|column| (column.id, Some(column))).chain(relation.map(|id| (id, None)))
        {
            let list = self.read_table(id, value, &keys, (head, rows), convention)?;
            self.supply(id, list)?;
        }
        Ok(())
    }

    fn check_layout(&self, head: &Row, columns: &[Column], rows: &[Row]) -> Result<()> {
        for (count, column) in columns.iter().enumerate() {
            if columns[..count].iter().any(|earlier| earlier.name == column.name) {
                return Err(
                    self.error(head.at(column.position), &format!("two columns are named `{}`", column.name))
                );
            }
        }
        match rows.iter().find(|row| row.width() > head.width()) {
            Some(row) => Err(self
                .error(row.at(row.width() - 1), "this cell has no header")
                .advise("a decimal comma in a file that is separated by commas needs quotes")),
            None if rows.is_empty() => Err(self.error(head.at(0), "there are no rows under the header")),
            None => Ok(()),
        }
    }

    /// Every row has all its keys, and no two rows have the same.
    fn check_keys(&self, keys: &[Column], rows: &[Row]) -> Result<()> {
        let Some(first) = keys.first() else { return Ok(()) };
        let mut seen = FxHashMap::default();
        for row in rows {
            let labels = labels(&self.key(row, keys)?);
            if let Some(earlier) = seen.insert(labels.clone(), row.number) {
                return Err(self.error(
                    row.at(first.position),
                    &format!("the key `{}` is already in row {earlier}", labels.join(",")),
                ));
            }
        }
        rows.last().map_or(Ok(()), |last| self.check_not_total(last.item(first.position)))
    }

    fn key(&self, row: &Row, keys: &[Column]) -> Result<Vec<Item>> {
        let item = |key: &Column| {
            row.item(key.position).ok_or_else(|| {
                self.error(row.at(key.position), &format!("the cell for `{}` is empty", key.name))
            })
        };
        keys.iter().map(item).collect()
    }

    /// A sheet without values lists the elements of sets.
    fn read_elements(&mut self, key: &Column, rows: &[Row], alone: bool) -> Result<()> {
        if !alone && self.supplied[key.id].as_ref().is_some_and(|earlier| earlier.file == self.file) {
            let hint = "read the pairs into a relation with --data NAME=FILE";
            return Err(self
                .error(Location::Unknown, "no column is named after a parameter or a relation")
                .advise(hint));
        }
        self.supply(key.id, List::Dense(rows.iter().filter_map(|row| row.item(key.position)).collect()))
    }

    fn read_table(
        &self,
        id: Id,
        value: Option<&Column>,
        keys: &[Column],
        (head, rows): (&Row, &[Row]),
        convention: Convention,
    ) -> Result<List> {
        let name = &self.script.declarations[id].name.text;
        let key_column = |axis: &Axis| {
            let same_set: Vec<_> = keys.iter().filter(|key| Some(key.id) == axis.set).collect();
            let found = same_set.iter().find(|key| key.name == axis.index || same_set.len() == 1);
            let missing = || {
                self.error(
                    head.at(value.map_or(0, |column| column.position)),
                    &format!("`{name}` needs a key column named `{}`", axis.index),
                )
            };
            found.map(|&key| key.clone()).ok_or_else(missing)
        };
        let own_keys = self.symbols.axes[id].iter().map(key_column).collect::<Result<Vec<_>>>()?;
        // A table with fewer indices than the sheet has keys is repeated down its column, or written once.
        let (mut entries, mut seen) = (Vec::<Entry>::new(), FxHashMap::<Vec<Arc<str>>, usize>::default());
        for row in rows {
            let key = self.key(row, &own_keys)?;
            let labels = labels(&key);
            let entry_name =
                || if labels.is_empty() { name.clone() } else { format!("{name}[{}]", joined(&labels, ",")) };
            let value = match value.map(|column| (row.item(column.position), row.at(column.position))) {
                None => None,
                Some((Some(item), _)) => Some(self.value(id, item, convention, &entry_name)?),
                Some((None, _)) if key.is_empty() && !entries.is_empty() => continue,
                Some((None, at)) => {
                    return Err(self
                        .error(at, &format!("the cell for `{}` is empty", entry_name()))
                        .advise("write 0 if that is meant"));
                }
            };
            match (seen.get(&labels).map(|&earlier| &entries[earlier].value), &value) {
                (Some(Some(earlier)), Some(item)) if earlier.datum != item.datum => {
                    return Err(self.error(item.at, &format!("`{}` already has another value", entry_name())));
                }
                (Some(_), _) => {}
                (None, _) => {
                    seen.insert(labels, entries.len());
                    entries.push(Entry { key, value });
                }
            }
        }
        Ok(List::Keyed(entries))
    }
}
