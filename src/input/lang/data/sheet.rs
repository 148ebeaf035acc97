//! A table as rows of cells, before any meaning is given to them. It may have been a CSV file, a
//! sheet of a workbook, or a frame from Python.
//!
//! Only the filled cells take memory, and all their text stands in one string.

use std::ops::Range;

use crate::base::error::{Error, Result};
use crate::input::lang::list::Location;
use crate::input::lang::numbers::{is_number, stands_for_nothing};

/// What a spreadsheet shows where a formula has failed. It is saved as text in CSV files.
const ERROR_VALUES: [&str; 10] = [
    "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
    "#ERROR!",
];

#[derive(Default)]
pub struct Sheet {
    text: String,
    cells: Vec<StoredCell>,
    rows: Vec<StoredRow>,
    /// Commas separate the cells, so a point is surely a decimal point.
    pub comma_separated: bool,
    pub is_hidden: bool,
    pub frame: Option<Frame>,
}

/// What a frame knows about its axes, and a file does not.
pub struct Frame {
    /// The first columns are the levels of its index.
    pub index_columns: usize,
    /// The name of each level of its headings. Each level is one of the first rows.
    pub heading_names: Vec<String>,
    /// Its index is only these numbers, and is not among the columns.
    pub row_numbers: Option<Vec<i64>>,
    /// Its headings are only numbers, too.
    pub has_numbered_columns: bool,
}

struct StoredCell {
    column: u32,
    text_end: u32,
    kind: Kind,
}

struct StoredRow {
    number: u32,
    first_cell: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It may still spell a number.
    Text,
    /// It is stored as a number, and written here with a decimal point.
    Number,
    /// Written here as 0 or 1.
    Truth,
    Flawed(Flaw),
}

/// Why a cell must not be taken at its word. That matters only if it is used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    ErrorValue,
    Uncalculated,
    /// In an xls or ods file, an empty result cannot be told from a failed or missing one.
    NoResult,
    /// A whole number with more digits than a double holds.
    Rounded,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    /// Among the sheet's rows, of which the empty ones are left out.
    pub index: usize,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// From 0.
    pub column: usize,
    pub text: &'a str,
    pub kind: Kind,
}

impl Sheet {
    /// Adds a row, unless it is empty. Its number counts from 1, and its cells go from left to
    /// right.
    pub fn push_row<'c>(
        &mut self,
        number: usize,
        cells: impl IntoIterator<Item = Cell<'c>>,
    ) -> Result<()> {
        let narrow = |size: usize| {
            u32::try_from(size).map_err(|_| Error::too_large("a table cannot hold more than 4 GB"))
        };
        let first_cell = self.cells.len();
        for Cell { column, text, kind } in cells {
            let text = trimmed(text);
            if !text.is_empty() {
                self.text.extend(text.chars().map(|c| if c == '\u{a0}' { ' ' } else { c }));
                let kind = if is_error_value(text) { Kind::Flawed(Flaw::ErrorValue) } else { kind };
                let text_end = narrow(self.text.len())?;
                self.cells.push(StoredCell { column: narrow(column)?, text_end, kind });
            }
        }
        // Each row of a frame has its row number, and so must stay.
        if self.cells.len() > first_cell || self.frame.is_some() {
            self.rows.push(StoredRow { number: narrow(number)?, first_cell: narrow(first_cell)? });
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        Row { sheet: self, index }
    }

    pub fn rows(&self, range: Range<usize>) -> impl Iterator<Item = Row<'_>> + Clone {
        range.map(|index| self.row(index))
    }

    fn cell(&self, index: usize) -> Cell<'_> {
        let start = index.checked_sub(1).map_or(0, |before| self.cells[before].text_end);
        let StoredCell { column, text_end, kind } = self.cells[index];
        Cell { column: column as usize, text: &self.text[start as usize..text_end as usize], kind }
    }
}

impl<'a> Row<'a> {
    /// From 1, as a spreadsheet shows it.
    pub fn number(self) -> u32 {
        self.sheet.rows[self.index].number
    }

    pub fn at(self, column: usize) -> Location {
        Location::Cell { row: self.number(), column: column as u32 + 1 }
    }

    pub fn cells(self) -> impl ExactSizeIterator<Item = Cell<'a>> + DoubleEndedIterator + Clone {
        self.stored().map(|index| self.sheet.cell(index))
    }

    pub fn cell(self, column: usize) -> Option<Cell<'a>> {
        let stored = self.stored();
        let cells = &self.sheet.cells[stored.clone()];
        let position = cells.binary_search_by_key(&column, |cell| cell.column as usize).ok()?;
        Some(self.sheet.cell(stored.start + position))
    }

    /// Empty for an empty cell.
    pub fn text(self, column: usize) -> &'a str {
        self.cell(column).map_or("", |cell| cell.text)
    }

    /// The number of columns up to the last that is filled.
    pub fn width(self) -> usize {
        self.cells().next_back().map_or(0, |cell| cell.column + 1)
    }

    /// Whether an empty row stands above it.
    pub fn is_set_off(self) -> bool {
        self.index > 0 && self.sheet.row(self.index - 1).number() + 1 < self.number()
    }

    fn stored(self) -> Range<usize> {
        let rows = &self.sheet.rows;
        let end = rows
            .get(self.index + 1)
            .map_or(self.sheet.cells.len(), |next| next.first_cell as usize);
        rows[self.index].first_cell as usize..end
    }
}

impl Cell<'_> {
    pub fn is_number(self) -> bool {
        matches!(self.kind, Kind::Number | Kind::Truth) || is_number(self.text)
    }

    /// Whether it could stand among the values of a table of numbers.
    pub fn is_a_value(self) -> bool {
        self.kind != Kind::Text || self.is_number() || stands_for_nothing(self.text)
    }

    /// What a tick or a word says in a table of flags.
    pub fn as_flag(self) -> Option<bool> {
        let is_among =
            |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(self.text));
        if is_among(&["1", "true", "yes", "x", "✓", "✔"]) {
            return Some(true);
        }
        is_among(&["0", "false", "no"]).then_some(false)
    }
}

/// LibreOffice has codes of its own, such as `Err:502`.
fn is_error_value(text: &str) -> bool {
    (text.starts_with('#') && ERROR_VALUES.contains(&text))
        || text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}' | '\u{200b}'))
}

/// Without quotes that stood after a blank, and without the `="007"` that keeps a spreadsheet from
/// reading a number.
pub fn unquoted(text: &str) -> &str {
    let text = trimmed(text);
    let opened = text.strip_prefix("=\"").or(text.strip_prefix('"'));
    opened.and_then(|inner| inner.strip_suffix('"')).unwrap_or(text)
}
