//! What every report can do, and the pieces of text that several share.

use std::fmt;

use serde::Serialize;

use super::Numerals;
use super::table::aligned;
use crate::base::error::Error;
use crate::base::remedy::Wording;
use crate::base::text::some_of;
use crate::model::Status;

/// A table for the terminal has at most this many rows, and a line this many values.
pub const MOST_LISTED: usize = 60;
pub const MOST_VALUES: usize = 30;

/// A report as a front end takes it. Its JSON is its `Serialize`.
pub trait Present: Serialize {
    /// The answer comes first, on a line of its own.
    fn text(&self, wording: Wording) -> String;
    fn conclusion(&self) -> Conclusion;

    fn numerals(&self) -> &Numerals {
        &Numerals::Decimals
    }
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
        impl std::fmt::Display for $report {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.text(Default::default()).trim_matches('\n'))
            }
        }
    )*};
}

pub(crate) use display_as_text;

/// "x = 1, y = 2.5"
pub fn assignment(
    values: impl IntoIterator<Item = (impl fmt::Display, f64)>,
    most: usize,
) -> String {
    assignment_in(&Numerals::Decimals, values, most)
}

pub fn assignment_in(
    numerals: &Numerals,
    values: impl IntoIterator<Item = (impl fmt::Display, f64)>,
    most: usize,
) -> String {
    let equations =
        values.into_iter().map(|(name, value)| format!("{name} = {}", numerals.spell(value)));
    let text = some_of(equations, most);
    if text.is_empty() { "all zero".to_owned() } else { text }
}

/// A table that is cut short for the terminal.
pub fn listing(rows: impl IntoIterator<Item = Vec<String>>, wording: Wording) -> String {
    let mut rows = rows.into_iter();
    let shown = aligned(&rows.by_ref().take(MOST_LISTED).collect::<Vec<_>>());
    shown + &left_out(rows.count(), wording)
}

pub fn left_out(count: usize, wording: Wording) -> String {
    match count {
        0 => String::new(),
        _ => format!("... and {count} more; {} has them all\n", wording.control("json")),
    }
}

/// The lines under an answer that say why it is not proved, and what would help.
pub fn doubt_lines(doubt: Option<&Error>) -> String {
    let Some(doubt) = doubt else { return String::new() };
    match doubt.hint() {
        Some(hint) => format!("Not proved: {doubt}.\nWhat would help: {hint}.\n"),
        None => format!("Not proved: {doubt}.\n"),
    }
}
