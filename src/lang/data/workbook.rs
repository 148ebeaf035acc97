//! An Excel or OpenDocument workbook in, its [`Sheet`]s out.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets, Xlsx, open_workbook_auto_from_rs};

use super::dates;
use super::sheet::{Cell, Flaw, Row, Sheet, text_cell};
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::lang::syntax::Datum;

type Bytes<'a> = Cursor<&'a [u8]>;

/// By the first bytes of a zip archive, and of Microsoft's older container.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

/// The sheets that are not empty, with their names.
pub fn read(bytes: &[u8], limits: &Limits) -> Result<Vec<(String, Sheet)>> {
    let mut book = open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::invalid("cannot read the workbook: it is damaged, encrypted, or no xlsx, xls or ods file")
    })?;
    let worksheets = book.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<_> =
        worksheets.map(|sheet| (sheet.name.clone(), sheet.visible != SheetVisible::Visible)).collect();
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
        sheets.extend(collector.take_sheet(is_hidden).map(|sheet| (name, sheet)));
    }
    if !collector.has_results {
        let cells = sheets.iter_mut().flat_map(|(_, sheet)| &mut sheet.rows).flat_map(|row| &mut row.cells);
        for cell in cells.filter(|cell| cell.flaw == Some(Flaw::PerhapsUncalculated)) {
            cell.flaw = Some(Flaw::Uncalculated);
        }
    }
    Ok(sheets)
}

/// A library that writes formulas saves 0 as their result, and asks the spreadsheet to calculate them on loading.
fn awaits_calculation(bytes: &[u8]) -> Option<bool> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).ok()?;
    let mut settings = String::new();
    archive.by_name("xl/workbook.xml").ok()?.take(1 << 24).read_to_string(&mut settings).ok()?;
    let signs = [r#"fullCalcOnLoad="1""#, r#"fullCalcOnLoad="true""#, r#"calcOnSave="0""#];
    Some(signs.iter().any(|sign| settings.contains(sign)))
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot read the workbook: {error}"))
}

struct Collector<'a> {
    limits: &'a Limits,
    rows: BTreeMap<usize, Vec<Cell>>,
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
                self.put(
                    position.0,
                    Cell {
                        column: position.1 as usize,
                        datum: Datum::Text("=".into()),
                        flaw: Some(Flaw::NoResult),
                    },
                )?;
            }
        }
        Ok(())
    }

    fn add(&mut self, (row, column): (u32, u32), value: &Data, is_formula: bool) -> Result<()> {
        let column = column as usize;
        let cell = match (datum(value), is_formula) {
            (None, true) if *value == Data::Empty => {
                Cell { column, datum: Datum::Text("=".into()), flaw: Some(Flaw::Uncalculated) }
            }
            (None, _) => return Ok(()),
            (Some(datum), true) if self.awaits_calculation && is_zero(value) => {
                Cell { column, datum, flaw: Some(Flaw::PerhapsUncalculated) }
            }
            (Some(datum), _) if matches!(value, Data::Error(_)) => {
                Cell { column, datum, flaw: Some(Flaw::ErrorValue) }
            }
            (Some(datum), _) => {
                self.has_results |= is_formula;
                Cell::new(column, datum)
            }
        };
        self.put(row, cell)
    }

    fn put(&mut self, row: u32, cell: Cell) -> Result<()> {
        self.rows.entry(row as usize + 1).or_default().push(cell);
        self.cells += 1;
        self.limits.check(Limit::Entries, self.cells)
    }

    fn take_sheet(&mut self, is_hidden: bool) -> Option<Sheet> {
        let in_order = |(number, mut cells): (usize, Vec<Cell>)| {
            cells.sort_by_key(|cell| cell.column);
            Row { number, cells }
        };
        let rows: Vec<Row> = std::mem::take(&mut self.rows).into_iter().map(in_order).collect();
        (!rows.is_empty()).then_some(Sheet { rows, comma_separated: false, is_hidden })
    }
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
        Data::DurationIso(span) => text(&dates::of_iso_duration(span).unwrap_or_else(|| span.clone())),
        Data::Error(error) => text(&error.to_string()),
    }
}
