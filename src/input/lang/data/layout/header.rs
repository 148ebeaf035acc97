//! Finds a sheet's header among the titles above it, and tells whether a list has one at all.

use super::{TITLE_ROWS, Table, Target, View};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::{joined, some_of};
use crate::input::lang::data::cell_error_at;
use crate::input::lang::data::key_order::{are_ends, are_in_order, is_an_end};
use crate::input::lang::data::names::{folded, resembles};
use crate::input::lang::data::sheet::{Cell, Row};
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::Role;
use crate::input::lang::tables::YEARS;

/// A hint lists this many of the model's names.
const NAMES_SHOWN: usize = 8;

const NO_HEADER: &str = "no row names a set or a parameter of the model";

/// Whether the error is that of a sheet which may be meant for another model.
pub fn names_nothing(error: &Error) -> bool {
    error.to_string() == NO_HEADER
}

impl<'a> View<'a> {
    fn top_rows(self) -> impl Iterator<Item = Row<'a>> + Clone {
        let rows = self.sheet.rows(0..self.sheet.len().min(TITLE_ROWS));
        rows.filter(move |&row| !self.is_a_setting(row) && self.banner(row).is_none())
    }

    /// The first of the rows that name the most sets and tables.
    pub(super) fn named_header(self) -> Option<Row<'a>> {
        let counted = self.top_rows().map(|row| (self.named_in(row).count(), row));
        let most = counted.clone().map(|(count, _)| count).max().filter(|&most| most > 0)?;
        counted.into_iter().find(|&(count, _)| count == most).map(|(_, row)| row)
    }

    /// A sheet that is given for a table may have headings of its own, or none.
    pub(super) fn header(self, has_target: bool) -> Option<Row<'a>> {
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

    pub(super) fn no_header(self) -> Error {
        let mut names: Vec<_> = self.names.all().map(|(name, _)| name).collect();
        names.sort_unstable();
        Error::invalid(NO_HEADER)
            .with_hint(format!("name the columns after {}", some_of(names, NAMES_SHOWN)))
            .with_remedy(Remedy::NameTheMatrix)
    }

    /// The word of a row that only says what the labels below it are, as a merged `To` does.
    pub(super) fn banner(self, row: Row<'a>) -> Option<&'a str> {
        if self.sheet.frame.is_some() || row.index + 1 == self.sheet.len() {
            return None;
        }
        let last = row.cells().next_back()?;
        let spanned = row.cells().filter(|cell| cell.text == last.text).count();
        let is_over_labels = match row.cells().len() - spanned {
            0 => last.column > 0 && self.sheet.row(row.index + 1).cells().len() > 1,
            others => others == 1 && spanned > 1,
        };
        let is_above_no_value = !self.sheet.row(row.index + 1).cells().all(|it| it.is_number());
        (is_over_labels && (is_above_no_value || spanned > 1) && self.names_a_key(last.text))
            .then_some(last.text)
    }

    /// Whether the text names a set, or one end of an arc.
    pub(super) fn names_a_key(self, text: &str) -> bool {
        is_an_end(&folded(text))
            || self.names.named(text).is_some_and(|(_, id)| self.names.role(id) == Role::Set)
    }
}

impl<'a> Table<'a> {
    /// Whether the first row of a list is a header, or else the first entry.
    pub(super) fn has_header(&self, target: Target) -> Result<bool> {
        let names = self.view.names;
        let own = [Axis { index: names.name(target.table).to_owned(), set: Some(target.table) }];
        let axes = if names.role(target.table) == Role::Set { &own[..] } else { target.axes };
        let named = self.head.cells().filter(|it| self.names_any_axis(it.text, axes)).count();
        let has_numbers =
            names.role(target.table) == Role::Parameter && !names.holds_text(target.table);
        let verdict = if self.view.sheet.frame.is_some() || named >= axes.len().max(1) {
            Some(true)
        } else if has_numbers {
            self.heads_numbers(axes)
        } else {
            self.heads_labels(target, axes)
        };
        verdict.ok_or_else(|| {
            let name = names.name(target.table);
            let message = format!("this row could be a header, or the first entry of `{name}`");
            let indices = axes.iter().map(|axis| axis.index.as_str());
            let header = joined(indices.chain(has_numbers.then_some(name)), ",");
            let hint = format!("make `{header}` the first row");
            self.error(self.columns[0], &message).with_hint(hint)
        })
    }

    /// For a list that ends in numbers. None if the first row could be either.
    fn heads_numbers(&self, axes: &[Axis]) -> Option<bool> {
        let (&first, &last) = self.columns.first().zip(self.columns.last())?;
        // pandas heads a series with an empty cell and a 0.
        if self.head.cell(first).is_none() {
            return Some(true);
        }
        let is_a_year = |cell: Cell| cell.text.parse().is_ok_and(|it| YEARS.contains(&it));
        let starts_with_a_digit = |cell: Cell| cell.text.starts_with(|c: char| c.is_ascii_digit());
        match self.head.cell(last) {
            _ if self.head.cells().any(|cell| self.is_an_element(cell, axes)) => Some(false),
            Some(cell) if is_a_year(cell) && !self.cells(last).any(is_a_year) => None,
            Some(cell) if !starts_with_a_digit(cell) => {
                Some(!self.head.cells().any(Cell::is_a_value))
            }
            _ => Some(false),
        }
    }

    /// For a list of nothing but labels. None if the first row could be either.
    fn heads_labels(&self, target: Target, axes: &[Axis]) -> Option<bool> {
        let names = self.view.names;
        if self.ends().is_some() {
            return Some(true);
        }
        let comes_again =
            |cell: Cell| self.rows().flat_map(Row::cells).any(|other| other.text == cell.text);
        if self
            .head
            .cells()
            .any(|it| it.is_number() || self.is_an_element(it, axes) || comes_again(it))
        {
            return Some(false);
        }
        let is_a_heading = |cell: Cell| {
            let mut sets = axes.iter().filter_map(|axis| axis.set);
            let mut below = self.cells(cell.column).peekable();
            self.names_any_axis(cell.text, axes)
                || cell.text == names.name(target.table)
                || sets.any(|set| resembles(cell.text, names.name(set)))
                || (below.peek().is_some() && below.all(Cell::is_number))
        };
        let is_a_header = self.head.cells().any(is_a_heading)
            || self.starts_with_a_pair()
            || (axes.len() > 1 && axes.iter().all(|axis| names.elements_on(axis).is_some()));
        is_a_header.then_some(true)
    }

    /// Whether the header starts as `node1, node2` does, and does not go on as `M1, M2, M3` does.
    pub(super) fn starts_with_a_pair(&self) -> bool {
        let headings: Vec<String> = self.head.cells().take(3).map(|it| folded(it.text)).collect();
        let [first, second, rest @ ..] = &headings[..] else { return false };
        let stem = |heading: &'_ String| heading.trim_end_matches(char::is_numeric).to_owned();
        are_in_order(first, second) && rest.iter().all(|third| stem(third) != stem(second))
    }

    fn is_an_element(&self, cell: Cell, axes: &[Axis]) -> bool {
        let mut sets = axes.iter().filter_map(|axis| self.view.names.elements_on(axis));
        !cell.is_number() && sets.any(|elements| elements.contains(cell.text))
    }

    pub(super) fn names_any_axis(&self, heading: &str, axes: &[Axis]) -> bool {
        axes.iter().any(|axis| self.names_axis(heading, axis))
    }

    pub(super) fn names_axis(&self, heading: &str, axis: &Axis) -> bool {
        folded(heading) == axis.index.to_lowercase()
            || self.view.names.named(heading).is_some_and(|(_, id)| Some(id) == axis.set)
    }

    /// The columns of a pair of headings such as `from` and `to`.
    pub(super) fn ends(&self) -> Option<[usize; 2]> {
        const MOST_HEADINGS: usize = 100;
        let headings: Vec<(usize, String)> = self
            .head
            .cells()
            .take(MOST_HEADINGS)
            .map(|cell| (cell.column, folded(cell.text)))
            .collect();
        headings.iter().find_map(|(tail, from)| {
            let (head, _) = headings.iter().find(|(_, to)| are_ends(from, to))?;
            Some([*tail.min(head), *tail.max(head)])
        })
    }

    /// Right above a list without a header, a title could be an entry that lacks its value.
    pub(super) fn check_has_no_title(&self) -> Result<()> {
        let above = self.head.index.checked_sub(1).map(|index| self.view.sheet.row(index));
        let title = above.filter(|&row| !self.head.is_set_off() && !self.view.is_a_setting(row));
        let Some(cell) = title.and_then(|row| row.cells().next()) else { return Ok(()) };
        let message = format!("`{}` could be a title, or an entry without a value", cell.text);
        let error = Error::invalid(message).advise("put a header above the entries");
        Err(cell_error_at(self.view.sheet.row(self.head.index - 1).at(cell.column), error))
    }

    pub(super) fn check_under_header(&self) -> Result<()> {
        let width = self.head.width().max(self.index_columns().end);
        let is_frame = self.view.sheet.frame.is_some();
        if let Some(row) = self.rows().find(|row| row.width() > width && !is_frame) {
            let advice = "a decimal comma in a file that is separated by commas needs quotes";
            let error = Error::invalid("this cell has no header").advise(advice);
            return Err(cell_error_at(row.at(row.width() - 1), error));
        }
        if self.body.range.is_empty() && !is_frame {
            return Err(self.error(0, "there are no rows under the header"));
        }
        Ok(())
    }
}
