//! An Excel or OpenDocument workbook in, its [`Sheet`]s out.
//!
//! A workbook stores each formula with its last result, and only the result is read. Where that is
//! missing or cannot be trusted, the cell is marked with a [`Flaw`]. Merged cells all get the value
//! that they show.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{
    Data, Dimensions, Reader, SheetType, SheetVisible, Sheets, Xlsx, open_workbook_auto_from_rs,
};

use super::dates;
use super::sheet::{Cell, Flaw, Kind, Sheet, unquoted};
use super::workbook_xml::{self, Extras};
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::base::whole::may_be_rounded;
use crate::input::lang::numbers::is_number;

type Bytes<'a> = Cursor<&'a [u8]>;
/// A row and a column, from 0.
type Position = (u32, u32);
type Content = (Box<str>, Kind);

/// By the first bytes of a zip archive, and of Microsoft's older container.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The sheets that are not empty, with their names.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Vec<(String, Sheet)>> {
    let extras = workbook_xml::read(bytes, limits)?;
    let mut book = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::invalid(
            "cannot read the workbook: it is damaged, encrypted, or no xlsx, xls or ods file",
        )
    })?;
    let worksheets =
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> = worksheets
        .map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible))
        .collect();
    let mut grid = Grid { limits, extras: &extras, cells: BTreeMap::new(), count: 0 };
    let mut sheets = Vec::new();
    for (name, is_hidden) in names {
        let merged = match &mut book {
            Sheets::Xlsx(book) => {
                grid.stream(book, &name)?;
                book.merge_cells_by_sheet_name(&name).map_err(unreadable)?
            }
            Sheets::Xls(xls) => {
                let merged = xls.merge_cells_by_sheet_name(&name).map_err(unreadable)?;
                grid.load(&mut book, &name).map(|()| merged)?
            }
            other => {
                grid.load(other, &name)?;
                extras.merged.get(&name).cloned().unwrap_or_default()
            }
        };
        grid.spread(&merged)?;
        let mut sheet = grid.take_sheet()?;
        sheet.is_hidden = is_hidden;
        sheets.extend((sheet.len() > 0).then_some((name, sheet)));
    }
    Ok(sheets)
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot read the workbook: {error}"))
}

/// Gathers the cells of one sheet after another.
struct Grid<'a> {
    limits: &'a Limits,
    extras: &'a Extras,
    cells: BTreeMap<Position, Content>,
    /// How many cells all the sheets have had so far.
    count: usize,
}

impl Grid<'_> {
    /// Cell by cell, because a sheet may claim to be far larger than what it holds.
    fn stream(&mut self, book: &mut Xlsx<Bytes>, name: &str) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
        let mut arrays: Vec<&Dimensions> = Vec::new();
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            let (row, column) = cell.pos;
            arrays.retain(|array| row <= array.end.0);
            if cell.formula.is_some() {
                arrays.extend(
                    self.extras.array_formulas.iter().find(|array| array.start == cell.pos),
                );
            }
            let is_formula =
                cell.formula.is_some() || arrays.iter().any(|it| it.contains(row, column));
            let value = Data::from(cell.value);
            let lacks_a_result =
                value == Data::Empty || (self.extras.awaits_calculation && is_zero(&value));
            if is_formula && lacks_a_result {
                self.put(cell.pos, flawed(Flaw::Uncalculated))?;
                // A library may leave the further cells of an array formula out altogether.
                if let Some(array) = arrays.last().filter(|array| array.start == cell.pos) {
                    self.fill(array, &flawed(Flaw::Uncalculated))?;
                }
            } else if let Some(content) = content(&value) {
                self.put(cell.pos, content)?;
            }
        }
        Ok(())
    }

    fn load(&mut self, book: &mut Sheets<Bytes>, name: &str) -> Result<()> {
        for failed in self.extras.failed.get(name).into_iter().flatten() {
            self.fill(failed, &("#ERROR!".into(), Kind::Flawed(Flaw::ErrorValue)))?;
        }
        let values = book.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            let position = (top + row as u32, left + column as u32);
            // A cell that has failed may hold a 0 as well.
            let has_failed = self.cells.contains_key(&position) && !matches!(value, Data::Error(_));
            if let Some(content) = content(value).filter(|_| !has_failed) {
                self.put(position, content)?;
            }
        }
        let formulas = book.worksheet_formula(name).unwrap_or_default();
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, _) in formulas.used_cells() {
            let position = (top + row as u32, left + column as u32);
            if !self.cells.contains_key(&position) {
                self.put(position, flawed(Flaw::NoResult))?;
            }
        }
        Ok(())
    }

    fn put(&mut self, position: Position, content: Content) -> Result<()> {
        self.cells.insert(position, content);
        self.count += 1;
        self.limits.check(Limit::Entries, self.count)
    }

    fn fill(&mut self, area: &Dimensions, content: &Content) -> Result<()> {
        let length = |first: u32, last: u32| u64::from(last.saturating_sub(first)) + 1;
        let size =
            length(area.start.0, area.end.0).saturating_mul(length(area.start.1, area.end.1));
        self.limits.check(Limit::Entries, size)?;
        for row in area.start.0..=area.end.0 {
            for column in area.start.1..=area.end.1 {
                self.put((row, column), content.clone())?;
            }
        }
        Ok(())
    }

    /// Copies each merged cell over its area. A row or a column that holds nothing else is only
    /// there for looks, and stays empty. So does the rest of a title.
    fn spread(&mut self, merged: &[Dimensions]) -> Result<()> {
        if merged.is_empty() {
            return Ok(());
        }
        let rows: BTreeSet<u32> = self.cells.keys().map(|position| position.0).collect();
        let columns: BTreeSet<u32> = self.cells.keys().map(|position| position.1).collect();
        for Dimensions { start, end } in
            merged.iter().filter(|it| it.start <= it.end && it.start.1 <= it.end.1)
        {
            let Some(content) = self.cells.get(start).cloned() else { continue };
            let is_alone = self.cells.range((start.0, 0)..=(start.0, u32::MAX)).nth(1).is_none();
            if is_alone && start.1 < end.1 && !is_number(&content.0) {
                continue;
            }
            for &row in rows.range(start.0..=end.0) {
                for &column in columns.range(start.1..=end.1) {
                    self.put((row, column), content.clone())?;
                }
            }
        }
        Ok(())
    }

    fn take_sheet(&mut self) -> Result<Sheet> {
        let cells: Vec<(Position, Content)> = std::mem::take(&mut self.cells).into_iter().collect();
        let mut sheet = Sheet::default();
        for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
            let cells = row.iter().map(|((_, column), (text, kind))| Cell {
                column: *column as usize,
                text,
                kind: *kind,
            });
            sheet.push_row(row[0].0.0 as usize + 1, cells)?;
        }
        Ok(sheet)
    }
}

/// Stands in for a formula that has no result to show.
fn flawed(flaw: Flaw) -> Content {
    ("=".into(), Kind::Flawed(flaw))
}

fn is_zero(value: &Data) -> bool {
    match value {
        Data::DateTime(moment) => moment.as_f64() == 0.0,
        other => matches!(other, Data::Int(0) | Data::Float(0.0)),
    }
}

/// A date or a time is a name, never the number behind it.
fn content(value: &Data) -> Option<Content> {
    let (text, kind) = match value {
        Data::Empty => return None,
        Data::Int(value) => (value.to_string(), Kind::Number),
        Data::Float(value) if may_be_rounded(*value) => {
            (value.to_string(), Kind::Flawed(Flaw::Rounded))
        }
        Data::Float(value) => (value.to_string(), Kind::Number),
        Data::Bool(value) => (u8::from(*value).to_string(), Kind::Truth),
        Data::String(value) => (unquoted(&Source::new("", value).text).to_owned(), Kind::Text),
        Data::DateTime(moment) => (dates::of_serial(moment), Kind::Text),
        Data::DateTimeIso(moment) => (dates::of_iso(moment), Kind::Text),
        Data::DurationIso(span) => {
            (dates::of_iso_duration(span).unwrap_or_else(|| span.clone()), Kind::Text)
        }
        Data::Error(error) => (error.to_string(), Kind::Flawed(Flaw::ErrorValue)),
    };
    (!text.is_empty()).then(|| (text.into(), kind))
}
