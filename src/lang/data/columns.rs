//! Gives a sheet its meaning: columns of keys and values under a header, or a matrix with labels.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reader;
use super::numbers::{Convention, Reading};
use super::sheet::{Row, Sheet};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::text::{abridged, counted, joined, some_of};
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Datum, Entry, Id, Item, List, Location, Role, Type};

/// The header is looked for among this many rows; those above it are a title.
const TITLE_ROWS: usize = 50;

#[derive(Clone)]
pub struct Column {
    position: usize,
    name: String,
    id: Id,
}

impl Reader<'_> {
    pub(super) fn read_sheet(&mut self, sheet: &Sheet, target: Option<Id>) -> Result<()> {
        let header = self.header(sheet);
        let named_keys = header.as_ref().map_or(0, |(_, columns)| {
            columns.iter().filter(|column| self.role(column.id) == Role::Set).count()
        });
        match (target, header) {
            (Some(id), _) if self.symbols.axes[id].len() == 2 && named_keys < 2 => {
                self.read_matrix(sheet, id)
            }
            (_, Some((row, columns))) => self.read_columns(sheet, row, columns, target),
            (_, None) => {
                let mut names: Vec<_> = self.symbols.data_names().map(|entry| entry.0).collect();
                names.sort_unstable();
                let hint = format!(
                    "name the columns after {}; read a matrix with --data NAME=FILE",
                    some_of(names, 8)
                );
                Err(self
                    .error(Location::Unknown, "no row names a set or a parameter of the model")
                    .with_hint(hint))
            }
        }
    }

    /// The first of the rows that name the most sets and tables, and its columns that do.
    pub(super) fn header(&self, sheet: &Sheet) -> Option<(usize, Vec<Column>)> {
        let columns = |row: &Row| {
            row.filled_columns().filter_map(|position| self.column(row, position)).collect::<Vec<_>>()
        };
        let rows = sheet.rows.iter().take(TITLE_ROWS).map(columns).enumerate();
        rows.rev().max_by_key(|(_, columns)| columns.len()).filter(|(_, columns)| !columns.is_empty())
    }

    fn column(&self, row: &Row, position: usize) -> Option<Column> {
        let label = row.item(position)?.datum.label();
        let folded = label.to_lowercase().replace(' ', "_");
        let alike: Vec<_> =
            self.symbols.data_names().filter(|(name, _)| name.to_lowercase() == folded).collect();
        let &(name, id) = alike.iter().find(|(name, _)| alike.len() == 1 || **name == *label)?;
        Some(Column { position, name: name.to_owned(), id })
    }

    fn read_columns(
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
        let numeric =
            values.iter().filter(|column| self.script.declarations[column.id].value_type != Type::Text);
        let convention = convention(sheet, rows, &numeric.map(|column| column.position).collect::<Vec<_>>());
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
        match rows.iter().find(|row| row.cells.len() > head.cells.len()) {
            Some(row) => Err(self
                .error(row.at(row.cells.len() - 1), "this cell has no header")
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

    /// A spreadsheet's last row or column of sums would silently become an element.
    fn check_not_total(&self, last: Option<Item>) -> Result<()> {
        let is_total = |item: &Item| {
            ["total", "totals", "sum", "grand total"]
                .contains(&item.datum.label().to_lowercase().trim_end_matches(':'))
        };
        match last.filter(is_total) {
            Some(item) => Err(self
                .error(
                    item.at,
                    &format!("`{}` looks like a sum of the others, not an element", item.datum.label()),
                )
                .advise("delete it, or move it from the end if it is an element")),
            None => Ok(()),
        }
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

    fn read_matrix(&mut self, sheet: &Sheet, id: Id) -> Result<()> {
        let name = self.script.declarations[id].name.text.clone();
        let width = sheet.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let labelled = |row: &Row| row.filled_columns().count() >= 2 || row.cells.len() == width;
        let Some(header) =
            sheet.rows.iter().position(labelled).filter(|header| header + 1 < sheet.rows.len())
        else {
            return Err(self.error(
                Location::Unknown,
                &format!("`{name}` needs a matrix with a row and a column of labels"),
            ));
        };
        let (head, rows) = (&sheet.rows[header], &sheet.rows[header + 1..]);
        let side = rows.iter().filter_map(|row| row.filled_columns().next()).min().unwrap_or(0);
        // R leaves the corner cell out altogether.
        let shift = usize::from(
            head.item(side).is_some() && rows.iter().all(|row| row.cells.len() == head.cells.len() + 1),
        );
        let is_number = |item: Item| {
            matches!(Convention::default().read(&item.datum.label()), Reading::Number(_) | Reading::Ambiguous)
        };
        if shift == 0 && head.item(side).is_some_and(is_number) {
            let error =
                self.error(head.at(side), "the matrix starts with a number, so it seems to have no labels");
            return Err(error.advise(
                "put the elements' names above the columns and before the rows, and leave the corner empty",
            ));
        }
        let columns: Vec<usize> = (side + 1..width)
            .filter(|&column| {
                head.item(column - shift).is_some() || rows.iter().any(|row| row.item(column).is_some())
            })
            .collect();
        let label = |row: &Row, column: usize| {
            row.item(column).ok_or_else(|| self.error(row.at(column), "a label of the matrix is missing"))
        };
        self.limits.check(Limit::Entries, rows.len().saturating_mul(columns.len()))?;
        self.check_not_total(head.item(width - 1))?;
        self.check_not_total(rows[rows.len() - 1].item(side))?;
        let convention = convention(sheet, rows, &columns);
        let (mut entries, mut empty) = (Vec::new(), Vec::new());
        for row in rows {
            for &column in &columns {
                let key = vec![label(row, side)?, label(head, column - shift)?];
                let entry_name = || format!("{name}[{}]", labels(&key).join(","));
                let item = row.item(column).unwrap_or_else(|| {
                    empty.push((row.at(column), entry_name()));
                    Item { datum: Datum::Number(0.0), at: row.at(column) }
                });
                let value = Some(self.value(id, item, convention, &entry_name)?);
                entries.push(Entry { key, value });
            }
        }
        if let Some((at, first)) = empty.first().filter(|_| self.role(id) == Role::Parameter) {
            self.warn(
                *at,
                &format!(
                    "the matrix has {}, read as 0; the first is `{first}`",
                    counted(empty.len(), "empty cell")
                ),
            );
        }
        self.supply(id, List::Keyed(entries))
    }

    fn value(
        &self,
        id: Id,
        item: Item,
        convention: Convention,
        entry_name: &dyn Fn() -> String,
    ) -> Result<Item> {
        let Datum::Text(text) = &item.datum else { return Ok(item) };
        let fault = |what: &str| {
            self.error(item.at, &format!("`{}` {what}, for `{}`", abridged(text, 60), entry_name()))
        };
        match convention.read(text) {
            _ if self.script.declarations[id].value_type == Type::Text => Ok(item),
            Reading::Number(value) => Ok(Item { datum: Datum::Number(value), at: item.at }),
            Reading::Text => Err(fault("is not a number")),
            Reading::Ambiguous => Err(fault("is ambiguous").with_hint(format!(
                "write {} if the mark separates thousands, or {text}0 if it is a decimal mark",
                text.replace(['.', ','], "")
            ))),
        }
    }
}

fn labels(key: &[Item]) -> Vec<Arc<str>> {
    key.iter().map(|item| item.datum.label()).collect()
}

fn convention(sheet: &Sheet, rows: &[Row], columns: &[usize]) -> Convention {
    let cells =
        rows.iter().flat_map(|row| columns.iter().filter_map(|&column| row.cells.get(column)?.as_ref()));
    Convention::of(
        cells.filter_map(|cell| if let Datum::Text(text) = cell { Some(&**text) } else { None }),
        sheet.comma_separated,
    )
}
