//! A sheet and its layout in, a list for each of its blocks out. This is where a cell must be
//! sound, and a number where a number belongs.

use std::sync::Arc;

use super::layout::{Block, KeySource, Layout};
use super::names::Names;
use super::row_numbers::Numbered;
use super::sheet::{Cell, Flaw, Kind, Row, Sheet};
use super::{Supplied, cell_error_at};
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::text::joined;
use crate::base::whole::too_many_digits;
use crate::input::lang::ground::check_type;
use crate::input::lang::list::{Datum, Item, Keyed, Keys, List};
use crate::input::lang::numbers::Convention;
use crate::input::lang::syntax::{Id, Role, Type};

const RECALCULATE: &str = "open the workbook in a spreadsheet program, recalculate it and save it";

/// What each block gives to its table.
pub fn read(
    sheet: &Sheet,
    layout: &Layout,
    names: &Names,
    limits: &Limits,
) -> Result<Vec<(Id, Supplied)>> {
    let reader = BlockReader { sheet, names, convention: convention(sheet, layout, names) };
    let mut lists = Vec::new();
    let mut last: Option<(&Block, Arc<Keys>)> = None;
    for block in &layout.blocks {
        let count = block.rows.range.len().saturating_mul(block.columns.len().max(1));
        limits.check(Limit::Entries, count)?;
        let keys = match last {
            Some((other, keys)) if has_the_same_keys(block, other) => keys,
            _ => Arc::new(reader.keys(block, count)?),
        };
        last = Some((block, Arc::clone(&keys)));
        let values = reader.values(block, &keys, count)?;
        let list = List::Keyed(Keyed { keys, values, may_repeat: block.may_repeat });
        let mut supplied = Supplied::new(list, "");
        reader.note_row_numbers(block, &mut supplied);
        lists.push((block.table, supplied));
    }
    Ok(lists)
}

fn has_the_same_keys(block: &Block, other: &Block) -> bool {
    let is_in_the_row = |key: &KeySource| !matches!(key, KeySource::Heading { .. });
    block.keys == other.keys && block.rows == other.rows && block.keys.iter().all(is_in_the_row)
}

/// The decimal mark is told by all the values of a sheet together.
fn convention(sheet: &Sheet, layout: &Layout, names: &Names) -> Convention {
    let of_numbers = layout.blocks.iter().filter(|block| !names.holds_text(block.table));
    let cells = of_numbers
        .flat_map(|block| places(sheet, block))
        .filter_map(|(row, column)| row.cell(column?));
    let texts = cells.filter(|cell| cell.kind == Kind::Text).map(|cell| cell.text);
    Convention::of(texts, sheet.comma_separated)
}

/// The row and the column of each entry. A member of a set or a relation has no column.
fn places<'a>(
    sheet: &'a Sheet,
    block: &'a Block,
) -> impl Iterator<Item = (Row<'a>, Option<usize>)> {
    let columns =
        block.columns.iter().copied().map(Some).chain(block.columns.is_empty().then_some(None));
    block.rows.of(sheet).flat_map(move |row| columns.clone().map(move |column| (row, column)))
}

struct BlockReader<'a> {
    sheet: &'a Sheet,
    names: &'a Names<'a>,
    convention: Convention,
}

impl BlockReader<'_> {
    fn keys(&self, block: &Block, count: usize) -> Result<Keys> {
        let mut keys = Keys::new(block.keys.len(), count);
        let mut key = Vec::new();
        for (row, column) in places(self.sheet, block) {
            for source in &block.keys {
                key.push(match *source {
                    KeySource::Column(column) => label(row, column)?,
                    KeySource::Heading { row, shift } => {
                        label(self.sheet.row(row), column.unwrap_or(0).saturating_sub(shift))?
                    }
                    KeySource::RowNumber => {
                        Item::of(Datum::Number(self.row_number(row).unwrap_or(0) as f64))
                    }
                });
            }
            let is_a_matrix = block.columns.len() > 1 || key.is_empty();
            let at = if is_a_matrix { row.at(column.unwrap_or(0)) } else { key[0].at };
            keys.push(key.drain(..), at);
        }
        Ok(keys)
    }

    fn values(&self, block: &Block, keys: &Keys, count: usize) -> Result<Vec<Datum>> {
        let mut values = Vec::with_capacity(count);
        for (row, column) in places(self.sheet, block) {
            let Some(column) = column else {
                values.push(Datum::Listed);
                continue;
            };
            let value =
                row.cell(column).map_or(Ok(Datum::Missing), |cell| self.value(cell, block.table));
            values.push(value.map_err(|error| {
                let labels = joined(keys.key(values.len()).map(|item| item.datum.label()), ",");
                let name = self.names.name(block.table);
                let entry =
                    if labels.is_empty() { name.to_owned() } else { format!("{name}[{labels}]") };
                let message = format!("{error}, for `{entry}`");
                cell_error_at(
                    row.at(column),
                    Error::invalid(message).with_hint(error.advice().map(str::to_owned)),
                )
            })?);
        }
        Ok(values)
    }

    fn value(&self, cell: Cell, table: Id) -> Result<Datum> {
        check_is_sound(cell)?;
        let value_type = self.names.declaration(table).value_type;
        let holds_flags = value_type == Type::Binary || self.names.role(table) == Role::Relation;
        let number = match cell.kind {
            _ if value_type == Type::Text => return Ok(Datum::Text(cell.text.into())),
            _ if holds_flags && let Some(flag) = cell.as_flag() => Some(f64::from(flag)),
            Kind::Text => self.convention.value(cell.text)?,
            _ => Convention::PLAIN.value(cell.text)?,
        };
        let Some(number) = number else { return Ok(Datum::Missing) };
        check_type(value_type, number).map(Datum::Number).map_err(Error::invalid)
    }

    fn row_number(&self, row: Row) -> Option<i64> {
        let frame = self.sheet.frame.as_ref()?;
        frame.row_numbers.as_ref()?.get(row.index.checked_sub(frame.heading_names.len())?).copied()
    }

    fn note_row_numbers(&self, block: &Block, supplied: &mut Supplied) {
        let Some(frame) = &self.sheet.frame else { return };
        for (place, key) in block.keys.iter().enumerate() {
            match key {
                KeySource::RowNumber => supplied
                    .numbered
                    .push(Numbered { place, is_a_column: !frame.has_numbered_columns }),
                KeySource::Heading { .. } if frame.has_numbered_columns => {
                    supplied.numbered.push(Numbered { place, is_a_column: false });
                }
                _ => {}
            }
        }
        if block.columns.len() <= 1 {
            supplied.row_numbers =
                block.rows.of(self.sheet).map(|row| self.row_number(row)).collect();
        }
    }
}

fn label(row: Row, column: usize) -> Result<Item> {
    let at = row.at(column);
    let Some(cell) = row.cell(column) else { return Ok(Item { datum: Datum::Missing, at }) };
    check_is_sound(cell).map_err(|error| cell_error_at(at, error))?;
    Ok(Item { datum: Datum::of_label(cell.text), at })
}

fn check_is_sound(cell: Cell) -> Result<()> {
    let Kind::Flawed(flaw) = cell.kind else { return Ok(()) };
    let formula =
        |what: &str| Error::invalid(format!("the cell holds a formula {what}")).advise(RECALCULATE);
    Err(match flaw {
        Flaw::ErrorValue => Error::invalid(format!("the cell holds the error {}", cell.text)),
        Flaw::Uncalculated => formula("that was never calculated"),
        Flaw::NoResult => {
            formula("without a result: it is empty, has failed, or was never calculated")
        }
        Flaw::Rounded => {
            Error::invalid(too_many_digits(cell.text)).advise("if it is a name, store it as text")
        }
    })
}
