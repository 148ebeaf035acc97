//! A table as rows of cells, before any meaning is given to them. Only the filled cells take
//! memory.

use crate::lang::syntax::{Datum, Item, Location};

/// What a spreadsheet shows where a formula has failed. It is saved as text in CSV and
/// OpenDocument files.
const ERROR_VALUES: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

pub struct Sheet {
    /// Rows that are not empty.
    pub rows: Vec<Row>,
    /// Commas separate the cells, so a point is surely a decimal point.
    pub comma_separated: bool,
    pub is_hidden: bool,
}

pub struct Row {
    /// From 1, as a spreadsheet shows it.
    pub number: usize,
    /// From left to right.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    /// From 0.
    pub column: usize,
    pub datum: Datum,
    pub flaw: Option<Flaw>,
}

/// Why a cell must not be taken at its word. That matters only if it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    ErrorValue,
    Uncalculated,
    /// In an xls or ods file, an empty result cannot be told from a failed or missing one.
    NoResult,
    /// A formula's result is 0, in a workbook that still waits to be calculated.
    PerhapsUncalculated,
}

impl Sheet {
    /// The position of the first row that is more than a title.
    pub fn first_row(&self) -> Option<usize> {
        let width = self.rows.iter().map(Row::width).max()?;
        self.rows.iter().position(|row| row.cells.len() >= 2 || row.width() == width)
    }
}

impl Cell {
    pub fn new(column: usize, datum: Datum) -> Self {
        let is_error = matches!(&datum, Datum::Text(text) if is_error_value(text));
        Self { column, datum, flaw: is_error.then_some(Flaw::ErrorValue) }
    }
}

impl Row {
    pub fn at(&self, column: usize) -> Location {
        Location::Cell { row: self.number, column: column + 1 }
    }

    pub fn datum(&self, column: usize) -> Option<&Datum> {
        let position = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(&self.cells[position].datum)
    }

    pub fn item(&self, column: usize) -> Option<Item> {
        Some(Item { datum: self.datum(column)?.clone(), at: self.at(column) })
    }

    pub fn filled_columns(&self) -> impl Iterator<Item = usize> + Clone {
        self.cells.iter().map(|cell| cell.column)
    }

    /// The number of columns up to the last that is filled.
    pub fn width(&self) -> usize {
        self.cells.last().map_or(0, |cell| cell.column + 1)
    }
}

/// LibreOffice has codes of its own, such as `Err:502`.
fn is_error_value(text: &str) -> bool {
    (text.starts_with('#') && ERROR_VALUES.contains(&text))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// A text without the blanks and quotes around it, unless nothing is left.
pub fn text_cell(text: &str) -> Option<Datum> {
    let text = text
        .trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'));
    // Quotes after a blank, and the ="007" that keeps a spreadsheet from reading a number.
    let quoted = text
        .strip_prefix("=\"")
        .or(text.strip_prefix('"'))
        .and_then(|inner| inner.strip_suffix('"'));
    let text = quoted.unwrap_or(text);
    (!text.is_empty()).then(|| Datum::Text(text.replace('\u{a0}', " ").into()))
}
