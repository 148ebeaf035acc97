//! Delimited text and xlsx as rows of cells, before any meaning is given to them.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx};

use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::lang::syntax::{Datum, Item, Location};

pub struct Sheet {
    /// Rows that are not empty.
    pub rows: Vec<Row>,
    /// Commas separate the cells, so a point is surely a decimal point.
    pub comma_separated: bool,
}

pub struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    /// Up to the last that is not empty.
    pub cells: Vec<Option<Datum>>,
}

impl Row {
    pub fn at(&self, column: usize) -> Location {
        Location::Cell { row: self.number, column: column + 1 }
    }

    pub fn item(&self, column: usize) -> Option<Item> {
        Some(Item { datum: self.cells.get(column)?.clone()?, at: self.at(column) })
    }

    pub fn filled_columns(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.cells.len()).filter(|&column| self.cells[column].is_some())
    }
}

pub fn delimited(text: &str) -> Result<Sheet> {
    // A comma may be a decimal comma, so it is the separator only if it splits more rows than any other.
    let split_rows = |separator: &u8| {
        records(text, *separator)
            .take(200)
            .filter(|record| record.as_ref().is_ok_and(|record| record.len() > 1))
            .count()
    };
    let separator = [b',', b'|', b';', b'\t']
        .into_iter()
        .max_by_key(split_rows)
        .filter(|best| split_rows(best) > 0)
        .unwrap_or(b',');
    let (mut rows, mut line, mut counted_to) = (Vec::new(), 1, 0);
    for record in records(text, separator) {
        let record = record.map_err(|error| Error::invalid(format!("cannot read the table: {error}")))?;
        // A record's position is that of the empty lines before it.
        let position = record.position().map_or(0, |position| position.byte() as usize);
        let start = position + text.as_bytes()[position..].iter().take_while(|&&byte| byte == b'\n').count();
        line += text.as_bytes()[counted_to..start].iter().filter(|&&byte| byte == b'\n').count();
        counted_to = start;
        let mut cells: Vec<_> = record.iter().map(text_cell).collect();
        cells.truncate(cells.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        if !cells.is_empty() {
            rows.push(Row { number: line, cells });
        }
    }
    Ok(Sheet { rows, comma_separated: separator == b',' })
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::Result<csv::StringRecord>> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
        .into_records()
}

fn text_cell(text: &str) -> Option<Datum> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'));
    // Quotes after a blank, and the ="007" that keeps a spreadsheet from reading a number.
    let quoted =
        text.strip_prefix("=\"").or(text.strip_prefix('"')).and_then(|inner| inner.strip_suffix('"'));
    let text = quoted.unwrap_or(text);
    (!text.is_empty()).then(|| Datum::Text(text.replace('\u{a0}', " ").into()))
}

/// The sheets that are not empty, with their names.
pub fn workbook(bytes: &[u8], limits: &Limits) -> Result<Vec<(String, Sheet)>> {
    let unreadable =
        |error: calamine::XlsxError| Error::invalid(format!("cannot read the workbook: {error}"));
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut sheets, mut size) = (Vec::new(), 0);
    let worksheets =
        book.sheets_metadata().iter().filter(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    for name in worksheets.map(|sheet| sheet.name.clone()).collect::<Vec<_>>() {
        // Cell by cell, because a sheet may claim to be far larger than what it holds.
        let mut reader = book.worksheet_cells_reader(&name).map_err(unreadable)?;
        let mut rows = BTreeMap::<usize, Vec<Option<Datum>>>::new();
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let Some(datum) = workbook_cell(cell.get_value()) else { continue };
            let (row, column) = cell.get_position();
            let (cells, column) = (rows.entry(row as usize + 1).or_default(), column as usize);
            size += (column + 1).saturating_sub(cells.len());
            limits.check(Limit::Entries, size)?;
            cells.resize(cells.len().max(column + 1), None);
            cells[column] = Some(datum);
        }
        let rows: Vec<Row> = rows.into_iter().map(|(number, cells)| Row { number, cells }).collect();
        if !rows.is_empty() {
            sheets.push((name, Sheet { rows, comma_separated: false }));
        }
    }
    Ok(sheets)
}

fn workbook_cell(value: &DataRef) -> Option<Datum> {
    let text = |text: &str| text_cell(&Source::new("", text).text);
    match value {
        DataRef::Empty => None,
        DataRef::Int(value) => Some(Datum::Number(*value as f64)),
        DataRef::Float(value) => Some(Datum::Number(*value)),
        DataRef::Bool(value) => Some(Datum::Number((*value).into())),
        DataRef::SharedString(value) => text(value),
        DataRef::String(value) | DataRef::DateTimeIso(value) | DataRef::DurationIso(value) => text(value),
        // A date is a name, never the day number behind it.
        DataRef::DateTime(value) => {
            let (year, month, day, hour, minute, ..) = value.to_ymd_hms_milli();
            let time =
                if (hour, minute) == (0, 0) { String::new() } else { format!(" {hour:02}:{minute:02}") };
            text(&format!("{year}-{month:02}-{day:02}{time}"))
        }
        DataRef::Error(error) => text(&error.to_string()),
    }
}
