//! Decides what a sheet holds, and where. [`layout`] is a pure function of the cells and the
//! model's names, and reads no value: it returns [`Block`]s for `blocks` to read.
//!
//! ```text
//! a list               a matrix, with margins      settings
//! i  j  km                     U   V   supply      budget  100
//! A  B  7              P       4   6   50          trucks  3
//! B  A  9              demand  30  20
//! ```
//!
//! Where a sheet could be read in two ways, the result is an error that says how to settle it.

mod list;
mod matrix;
mod settings;

use std::collections::BTreeSet;
use std::ops::Range;

use super::cell_error_at;
use super::key_order::{Clue, LABELS_COMPARED};
use super::names::Names;
use super::sheet::{Cell, Row, Sheet};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::some_of;
use crate::lang::list::Location;
use crate::lang::resolve::Axis;
use crate::lang::syntax::{Id, Role};

/// The header is looked for among this many rows; those above it are a title.
const TITLE_ROWS: usize = 50;
/// A hint lists this many of the model's names.
const NAMES_SHOWN: usize = 8;

/// The one set or table that a whole sheet is given for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub table: Id,
    /// A frame inside a dict has only the last indices of its table.
    pub axes: &'a [Axis],
}

#[derive(Default)]
pub struct Layout {
    pub blocks: Vec<Block>,
    /// Headings and names that the model does not know.
    pub unused: Vec<(Location, String)>,
}

/// The cells that fill one set or table: an entry for each of these rows and columns.
pub struct Block {
    pub table: Id,
    /// One for each index.
    pub keys: Vec<KeySource>,
    pub rows: Rows,
    /// Without any, the keys are the members of a set or a relation.
    pub columns: Vec<usize>,
    /// The sheet has further keys, so that this table's come more than once.
    pub may_repeat: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeySource {
    /// In the entry's row.
    Column(usize),
    /// Above the entry in this row, or `shift` cells to the left of there.
    Heading { row: usize, shift: usize },
    /// The number that a frame has for the entry's row.
    RowNumber,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Rows {
    pub range: Range<usize>,
    pub except: BTreeSet<usize>,
}

impl Rows {
    fn all(range: Range<usize>) -> Self {
        Self { range, except: BTreeSet::new() }
    }

    pub fn of<'s>(&self, sheet: &'s Sheet) -> impl Iterator<Item = Row<'s>> + Clone {
        sheet.rows(self.range.clone()).filter(|row| !self.except.contains(&row.index))
    }
}

pub fn layout(sheet: &Sheet, names: &Names, target: Option<Target>) -> Result<Layout> {
    let view = View { sheet, names };
    if view.is_of_settings() && target.is_none_or(|target| names.is_scalar(target.table)) {
        return view.settings();
    }
    let Some(head) = view.header(target.is_some()) else { return Err(view.no_header()) };
    let mut layout = Layout::default();
    let body = view.settings_around(head, &mut layout)?;
    let table = Table { view, head, columns: view.columns(head, &body), body };
    let of_two_keys =
        target.or_else(|| table.named_by_its_corner()).filter(|it| it.axes.len() >= 2);
    if let Some(target) = of_two_keys
        && let Some(matrix) = table.as_matrix(target)?
    {
        table.read_as_matrix(matrix, target, &mut layout)?;
    } else {
        table.read_as_list(target, &mut layout)?;
    }
    Ok(layout)
}

/// Whether some row of a sheet names what the sheet holds, and not just its keys.
pub fn names_its_values(sheet: &Sheet, names: &Names) -> bool {
    let view = View { sheet, names };
    let has_values = |head: Row| {
        let lists_a_set = sheet.rows(0..sheet.len()).all(|row| row.cells().len() == 1);
        lists_a_set || view.named_in(head).any(|(_, id)| names.role(id) != Role::Set)
    };
    view.named_header()
        .filter(|head| view.header(true).is_some_and(|first| head.index <= first.index))
        .is_some_and(has_values)
        || view.is_of_settings()
}

/// Whether any row of a sheet has one of the model's names.
pub fn has_a_name(sheet: &Sheet, names: &Names) -> bool {
    let view = View { sheet, names };
    view.named_header().is_some() || view.is_of_settings()
}

/// A sheet, beside the names that it may use.
#[derive(Clone, Copy)]
struct View<'a> {
    sheet: &'a Sheet,
    names: &'a Names<'a>,
}

/// The part of a sheet from its header down.
struct Table<'a> {
    view: View<'a>,
    head: Row<'a>,
    body: Rows,
    /// Those with a filled cell, from left to right.
    columns: Vec<usize>,
}

impl<'a> View<'a> {
    /// The cells of a row that name a set or a table.
    fn named_in(self, row: Row<'a>) -> impl Iterator<Item = (Cell<'a>, Id)> {
        row.cells().filter_map(move |cell| Some((cell, self.names.named(cell.text)?.1)))
    }

    fn top_rows(self) -> impl Iterator<Item = Row<'a>> + Clone {
        let rows = self.sheet.rows(0..self.sheet.len().min(TITLE_ROWS));
        rows.filter(move |&row| !self.is_a_setting(row))
    }

    /// The first of the rows that name the most sets and tables.
    fn named_header(self) -> Option<Row<'a>> {
        let counted = self.top_rows().map(|row| (self.named_in(row).count(), row));
        let most = counted.clone().map(|(count, _)| count).max().filter(|&most| most > 0)?;
        counted.into_iter().find(|&(count, _)| count == most).map(|(_, row)| row)
    }

    /// A sheet that is given for a table may have headings of its own, or none.
    fn header(self, has_target: bool) -> Option<Row<'a>> {
        if let Some(frame) = &self.sheet.frame {
            return Some(self.sheet.row(frame.heading_names.len() - 1));
        }
        let width = self.top_rows().map(Row::width).max()?;
        let first_wide = self.top_rows().find(|row| {
            let cells = row.cells().len();
            (cells >= 2 && row.width() + 1 >= width) || (row.width() == width && width <= 2)
        });
        let first_wide = first_wide.or_else(|| self.top_rows().find(|row| row.width() == width));
        match self.named_header() {
            // Further down, a single name is more likely a label, such as that of a margin.
            Some(named) if !has_target || self.named_in(named).count() > 1 => Some(named),
            _ => first_wide.filter(|_| has_target),
        }
    }

    fn no_header(self) -> Error {
        let mut names: Vec<_> = self.names.all().map(|(name, _)| name).collect();
        names.sort_unstable();
        Error::invalid("no row names a set or a parameter of the model")
            .with_hint(format!("name the columns after {}", some_of(names, NAMES_SHOWN)))
            .with_remedy(Remedy::NameTheMatrix)
    }

    fn columns(self, head: Row, body: &Rows) -> Vec<usize> {
        let cells = body.of(self.sheet).chain([head]).flat_map(Row::cells);
        let mut columns: BTreeSet<usize> = BTreeSet::new();
        columns.extend(cells.map(|cell| cell.column));
        columns.into_iter().collect()
    }
}

impl<'a> Table<'a> {
    fn rows(&self) -> impl Iterator<Item = Row<'a>> + Clone {
        self.body.of(self.view.sheet)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = Cell<'a>> + Clone {
        self.rows().filter_map(move |row| row.cell(column))
    }

    /// The columns that a frame has as its index.
    fn index_columns(&self) -> Range<usize> {
        0..self.view.sheet.frame.as_ref().map_or(0, |frame| frame.index_columns)
    }

    /// Whether the column has words, and nothing that could be a value of this table.
    fn holds_labels(&self, column: usize, table: Id) -> bool {
        let is_relation = self.view.names.role(table) == Role::Relation;
        let mut cells = self.cells(column);
        let are_flags = is_relation && cells.clone().all(|cell| cell.as_flag().is_some());
        !self.view.names.holds_text(table)
            && !are_flags
            && cells.clone().any(|cell| !cell.is_a_value())
            && cells.all(|cell| !cell.is_number())
    }

    /// Whether the column counts the rows from 0 under no heading, as pandas writes its index.
    fn only_counts_rows(&self, column: usize) -> bool {
        self.view.sheet.frame.is_none()
            && self.head.cell(column).is_none()
            && self.rows().enumerate().all(|(count, row)| row.text(column).parse() == Ok(count))
    }

    fn clue(&self, heading: &'a str, column: usize) -> Clue<'a> {
        let labels = self.cells(column).take(LABELS_COMPARED).map(|cell| cell.text.to_owned());
        Clue { heading, labels: labels.collect() }
    }

    fn error(&self, column: usize, message: &str) -> Error {
        cell_error_at(self.head.at(column), Error::invalid(message))
    }
}
