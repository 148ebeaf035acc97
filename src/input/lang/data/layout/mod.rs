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
//! `header` finds the header, `shape` tells a list from a matrix, and `list`, `matrix` and
//! `settings` each lay out their kind. Where a sheet could be read in two ways, the result is an
//! error that says how to settle it.

mod header;
mod list;
mod matrix;
mod settings;
mod shape;
mod unnamed;

pub use header::names_nothing;
use std::collections::BTreeSet;
use std::ops::Range;

use matrix::Matrix;

use super::cell_error_at;
use super::key_order::{Clue, LABELS_COMPARED};
use super::names::Names;
use super::sheet::{Cell, Row, Sheet};
use crate::base::error::{Error, Result};
use crate::input::lang::list::Location;
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::{Id, Role};

/// The header is looked for among this many rows; those above it are a title.
const TITLE_ROWS: usize = 50;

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
    pub unused: Vec<Unused>,
}

/// A heading or a name that the model does not know.
pub struct Unused {
    pub at: Location,
    pub name: String,
    pub holds: Holds,
}

/// What stands under it, which tells what it may have been meant for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Anything,
    SeveralNumbers,
    Words,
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

impl Unused {
    pub fn named(name: &str) -> Self {
        Self { at: Location::Unknown, name: name.to_owned(), holds: Holds::Anything }
    }
}

impl Block {
    fn of_one_cell(table: Id, row: Row, column: usize) -> Self {
        let rows = Rows::all(row.index..row.index + 1);
        Self { table, keys: Vec::new(), rows, columns: vec![column], may_repeat: false }
    }
}

impl KeySource {
    fn column(self) -> Option<usize> {
        if let KeySource::Column(column) = self { Some(column) } else { None }
    }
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
    if let Some(Target { table, axes: [] }) = target.filter(|it| names.is_scalar(it.table))
        && let [(row, cell)] = view.first_cells(2)[..]
    {
        let blocks = vec![Block::of_one_cell(table, row, cell.column)];
        return Ok(Layout { blocks, unused: Vec::new() });
    }
    let Some(head) = view.header(target.is_some()) else { return Err(view.no_header()) };
    let mut layout = Layout::default();
    let body = view.settings_around(head, &mut layout)?;
    let mut table = Table { view, head, columns: view.columns(head, &body), body };
    let of_two_keys =
        target.or_else(|| table.named_by_its_corner()).filter(|it| it.axes.len() >= 2);
    let side_banner = of_two_keys.and_then(|_| table.take_outer_column());
    if let Some(target) = of_two_keys
        && let Some(matrix) = table.as_matrix(target)?
    {
        table.read_as_matrix(Matrix { side_banner, ..matrix }, target, &mut layout)?;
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

    fn first_cells(self, count: usize) -> Vec<(Row<'a>, Cell<'a>)> {
        let rows = self.sheet.rows(0..self.sheet.len());
        rows.flat_map(|row| row.cells().map(move |cell| (row, cell))).take(count).collect()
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

    fn unused(&self, heading: Cell) -> Unused {
        let mut cells = self.cells(heading.column);
        let holds = match cells.next() {
            Some(first) if !first.is_a_value() && first.as_flag().is_none() => Holds::Words,
            Some(first) if cells.any(|cell| cell.text != first.text) => Holds::SeveralNumbers,
            _ => Holds::Anything,
        };
        Unused { at: self.head.at(heading.column), name: heading.text.to_owned(), holds }
    }

    fn clue(&self, heading: &'a str, column: usize) -> Clue<'a> {
        let labels = self.cells(column).take(LABELS_COMPARED).map(|cell| cell.text.to_owned());
        Clue { heading, labels: labels.collect() }
    }

    fn error(&self, column: usize, message: &str) -> Error {
        cell_error_at(self.head.at(column), Error::invalid(message))
    }
}
