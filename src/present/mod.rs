//! Reports in; text, JSON, tables, pictures and pages out. Nothing here decides anything.

mod answer;
mod answer_page;
mod charts;
mod comparison;
pub mod csv;
mod cut;
mod diff;
mod explanation;
pub mod failure;
mod feedback;
mod follow_up;
pub mod json;
pub mod notebook;
mod pages;
mod parts;
mod puzzle;
mod remarks;
mod sheets;
mod tree;
mod tree_picture;
mod value_tables;

use std::fmt;

use serde::Serialize;

pub use comparison::Layout;
pub use parts::Inputs;

use crate::base::error::Error;
use crate::base::remedy::{Handle, Wording};
use crate::base::table::aligned;
use crate::base::text::{number, some_of};
use crate::document::Decided;
use crate::solve::Status;

const MOST_LISTED: usize = 60;

/// A report as a front end takes it. Its JSON is its `Serialize`.
pub trait Present: Serialize {
    /// The answer comes first, on a line of its own.
    fn text(&self, wording: Wording) -> String;
    fn conclusion(&self) -> Conclusion;
}

/// A report in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conclusion {
    Yes,
    No,
    Undecided,
    /// Our own methods disagree.
    CheckFailed,
}

impl From<Status> for Conclusion {
    fn from(status: Status) -> Self {
        match status {
            Status::Optimal => Conclusion::Yes,
            Status::Infeasible | Status::Unbounded => Conclusion::No,
            Status::Feasible | Status::Unknown => Conclusion::Undecided,
        }
    }
}

/// A report prints as its text.
macro_rules! display_as_text {
    ($($report:ty),*) => {$(
        impl fmt::Display for $report {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.text(Wording::LIBRARY).trim_matches('\n'))
            }
        }
    )*};
}

display_as_text!(
    crate::document::all::Optima,
    crate::document::all::Tally,
    crate::document::cut::Cut,
    crate::document::diff::Difference,
    crate::document::duals::Duals,
    crate::document::explain::Explanation,
    crate::document::relax::Relaxation,
    crate::document::solve::Answer,
    crate::document::tree::Tree,
    crate::document::why::Conflict,
    crate::puzzles::CrossCheck<'_>,
    crate::puzzles::MovesCheck
);

impl<T: fmt::Display> fmt::Display for Decided<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Decided::Optimal(found) => found.fmt(f),
            Decided::Infeasible | Decided::Unbounded => self.status().fmt(f),
        }
    }
}

/// "x = 1, y = 2.5"
fn assignment(values: impl IntoIterator<Item = (impl fmt::Display, f64)>, most: usize) -> String {
    let equations = values.into_iter().map(|(name, value)| format!("{name} = {}", number(value)));
    let text = some_of(equations, most);
    if text.is_empty() { "all zero".to_owned() } else { text }
}

/// A table that is cut short for the terminal.
fn listing(rows: impl IntoIterator<Item = Vec<String>>, wording: Wording) -> String {
    let mut rows = rows.into_iter();
    let shown = aligned(&rows.by_ref().take(MOST_LISTED).collect::<Vec<_>>());
    shown + &left_out(rows.count(), wording)
}

fn left_out(count: usize, wording: Wording) -> String {
    match count {
        0 => String::new(),
        _ => format!("... and {count} more; {} has them all\n", wording.handle(Handle::Everything)),
    }
}

/// The lines under an answer that say why it is not proved, and what would help.
fn doubt_lines(doubt: Option<&Error>) -> String {
    let Some(doubt) = doubt else { return String::new() };
    match doubt.hint() {
        Some(hint) => format!("Not proved: {doubt}.\nWhat would help: {hint}.\n"),
        None => format!("Not proved: {doubt}.\n"),
    }
}
