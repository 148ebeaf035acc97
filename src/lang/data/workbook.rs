//! An Excel or OpenDocument workbook in, its [`Sheet`]s out.
//!
//! A workbook stores each formula with its last result, and only the result is read. Where that is
//! missing or cannot be trusted, the cell is marked with a [`Flaw`].

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xlsx, open_workbook_auto_from_rs};

use super::dates;
use super::sheet::{Cell, Flaw, Row, Sheet, text_cell};
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::lang::syntax::Datum;

/// No more than this is unpacked of a workbook's settings.
const SETTINGS_BYTES: u64 = 1 << 24;

type Bytes<'a> = Cursor<&'a [u8]>;

/// By the first bytes of a zip archive, and of Microsoft's older container.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The sheets that are not empty, with their names.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Vec<(String, Sheet)>> {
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
    let mut collector = Collector {
        limits,
        rows: BTreeMap::new(),
        cells: 0,
        awaits_calculation: awaits_calculation(bytes).unwrap_or(false),
        has_results: false,
    };
    let mut sheets = Vec::new();
    for (name, is_hidden) in names {
        match &mut book {
            Sheets::Xlsx(book) => collector.stream(book, &name)?,
            other => collector.load(other, &name)?,
        }
        if let Some(sheet) = collector.take_sheet(is_hidden) {
            sheets.push((name, sheet));
        }
    }
    if !collector.has_results {
        for (_, sheet) in &mut sheets {
            confirm_uncalculated(sheet);
        }
    }
    Ok(sheets)
}

/// For a workbook in which no formula has a result other than 0.
fn confirm_uncalculated(sheet: &mut Sheet) {
    for cell in sheet.rows.iter_mut().flat_map(|row| &mut row.cells) {
        if cell.flaw == Some(Flaw::PerhapsUncalculated) {
            cell.flaw = Some(Flaw::Uncalculated);
        }
    }
}

/// A library that writes formulas saves 0 as their result, and asks the spreadsheet to calculate
/// them on loading.
fn awaits_calculation(bytes: &[u8]) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut settings = String::new();
    let file = archive.by_name("xl/workbook.xml").ok()?;
    file.take(SETTINGS_BYTES).read_to_string(&mut settings).ok()?;
    let signs = [r#"fullCalcOnLoad="1""#, r#"fullCalcOnLoad="true""#, r#"calcOnSave="0""#];
    Some(signs.iter().any(|sign| settings.contains(sign)))
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot read the workbook: {error}"))
}

/// Gathers the cells of one sheet after another.
struct Collector<'a> {
    limits: &'a Limits,
    /// The cells of the present sheet, by the number of their row.
    rows: BTreeMap<usize, Vec<Cell>>,
    /// How many all the sheets have had so far.
    cells: usize,
    awaits_calculation: bool,
    /// Some formula has a result other than 0.
    has_results: bool,
}

impl Collector<'_> {
    /// Cell by cell, because a sheet may claim to be far larger than what it holds.
    fn stream(&mut self, book: &mut Xlsx<Bytes>, name: &str) -> Result<()> {
        let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
        while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
            self.add(cell.pos, &cell.value.into(), cell.formula.is_some())?;
        }
        Ok(())
    }

    fn load(&mut self, book: &mut Sheets<Bytes>, name: &str) -> Result<()> {
        let values = book.worksheet_range(name).map_err(unreadable)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.used_cells() {
            self.add((top + row as u32, left + column as u32), value, false)?;
        }
        let formulas = book.worksheet_formula(name).unwrap_or_default();
        let (top, left) = formulas.start().unwrap_or_default();
        for (row, column, _) in formulas.used_cells() {
            let position = (top + row as u32, left + column as u32);
            if values.get_value(position).and_then(datum).is_none() {
                self.put(position.0, bare_formula(position.1 as usize, Flaw::NoResult))?;
            }
        }
        Ok(())
    }

    fn add(&mut self, (row, column): (u32, u32), value: &Data, is_formula: bool) -> Result<()> {
        let column = column as usize;
        let Some(datum) = datum(value) else {
            if is_formula && *value == Data::Empty {
                return self.put(row, bare_formula(column, Flaw::Uncalculated));
            }
            return Ok(());
        };
        let cell = if is_formula && self.awaits_calculation && is_zero(value) {
            Cell { column, datum, flaw: Some(Flaw::PerhapsUncalculated) }
        } else if matches!(value, Data::Error(_)) {
            Cell { column, datum, flaw: Some(Flaw::ErrorValue) }
        } else {
            self.has_results |= is_formula;
            Cell::new(column, datum)
        };
        self.put(row, cell)
    }

    fn put(&mut self, row: u32, cell: Cell) -> Result<()> {
        self.rows.entry(row as usize + 1).or_default().push(cell);
        self.cells += 1;
        self.limits.check(Limit::Entries, self.cells)
    }

    fn take_sheet(&mut self, is_hidden: bool) -> Option<Sheet> {
        let mut rows = Vec::with_capacity(self.rows.len());
        for (number, mut cells) in std::mem::take(&mut self.rows) {
            cells.sort_by_key(|cell| cell.column);
            rows.push(Row { number, cells });
        }
        (!rows.is_empty()).then_some(Sheet { rows, comma_separated: false, is_hidden })
    }
}

/// Stands in for a formula that has no result to show.
fn bare_formula(column: usize, flaw: Flaw) -> Cell {
    Cell { column, datum: Datum::Text("=".into()), flaw: Some(flaw) }
}

fn is_zero(value: &Data) -> bool {
    match value {
        Data::DateTime(moment) => moment.as_f64() == 0.0,
        other => matches!(other, Data::Int(0) | Data::Float(0.0)),
    }
}

/// A date or a time is a name, never the number behind it.
fn datum(value: &Data) -> Option<Datum> {
    let text = |text: &str| text_cell(&Source::new("", text).text);
    match value {
        Data::Empty => None,
        Data::Int(value) => Some(Datum::Number(*value as f64)),
        Data::Float(value) => Some(Datum::Number(*value)),
        Data::Bool(value) => Some(Datum::Number((*value).into())),
        Data::String(value) => text(value),
        Data::DateTime(moment) => text(&dates::of_serial(moment)),
        Data::DateTimeIso(moment) => text(&dates::of_iso(moment)),
        Data::DurationIso(span) => {
            text(&dates::of_iso_duration(span).unwrap_or_else(|| span.clone()))
        }
        Data::Error(error) => text(&error.to_string()),
    }
}
