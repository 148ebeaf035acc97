//! A comparison as a table, rounded for people or exact for a file, and its summary in words.

use std::fmt;

use super::csv::csv;
use super::{Conclusion, Present};
use crate::base::remedy::Wording;
use crate::base::table::{padded, row};
use crate::base::text::{joined, number, significant};
use crate::puzzles::Run;
use crate::puzzles::compare::Comparison;

/// Rows appear as they finish, so the widths are fixed beforehand.
struct Column {
    title: &'static str,
    width: usize,
    is_numeric: bool,
}

const fn numbers(title: &'static str, width: usize) -> Column {
    Column { title, width, is_numeric: true }
}

const fn words(title: &'static str, width: usize) -> Column {
    Column { title, width, is_numeric: false }
}

const COLUMNS: [Column; 12] = [
    numbers("n", 3),
    words("method", 7),
    words("formulation", 11),
    words("logic", 5),
    numbers("rows", 7),
    numbers("columns", 7),
    numbers("nonzeros", 8),
    numbers("LP bound", 8),
    numbers("gap", 6),
    numbers("nodes", 6),
    numbers("seconds", 8),
    words("answer", 6),
];
const CSV_HEADER: &str =
    "n method formulation logic rows columns nonzeros relaxation gap nodes seconds optimum status";

/// The summary alone, to follow rows that were shown as they finished.
impl Present for Comparison {
    fn text(&self, _: Wording) -> String {
        format!("\n{}\n", joined(self.summary(), "\n"))
    }

    fn conclusion(&self) -> Conclusion {
        if self.first_dispute().is_some() {
            Conclusion::CheckFailed
        } else if self.first_difference().is_some() {
            Conclusion::No
        } else if self.was_interrupted || self.first_undecided().is_some() {
            Conclusion::Undecided
        } else {
            Conclusion::Yes
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for cells in self.table() {
            f.write_str(&line(&cells))?;
        }
        f.write_str(self.text(Wording::LIBRARY).trim_end())
    }
}

impl Comparison {
    /// The table as CSV, with all digits.
    pub fn csv(&self) -> String {
        let head = CSV_HEADER.split(' ').map(String::from).collect();
        let body = self.runs().map(|(n, run)| exact_cells(n, run));
        csv(&[head].into_iter().chain(body).collect::<Vec<_>>())
    }

    pub(super) fn table(&self) -> Vec<Vec<String>> {
        [header()].into_iter().chain(self.runs().map(|(n, run)| cells(n, run))).collect()
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let mut lines = vec![match self.first_dispute() {
            Some((n, reason)) => format!("The methods disagree at n = {n}. {reason}."),
            None => "The bundled methods agree wherever they finished.".to_owned(),
        }];
        if let Some((n, reason)) = self.first_wrong_model() {
            lines.push(format!("Your model is first wrong at n = {n}. {reason}."));
        }
        if let Some(formula) = &self.conjecture {
            let fate = match self.first_refutation() {
                Some((n, reason)) => format!("is false at n = {n}: {reason}"),
                None => "holds at every size that was decided, which does not prove it".to_owned(),
            };
            lines.push(format!("The conjecture {formula} {fate}."));
        }
        if let (Some(n), None) = (self.first_beyond_doubles(), self.first_refutation()) {
            lines.push(format!("From n = {n} on, only the first nine digits were compared."));
        }
        if let Some(n) = self.first_undecided() {
            let why = if self.was_interrupted { ": interrupted" } else { "" };
            lines.push(format!("No method decided n = {n}{why}."));
        }
        lines.extend_from_slice(&self.notes);
        lines
    }
}

pub fn comparison_header() -> String {
    line(&header())
}

pub fn comparison_line(n: u64, run: &Run) -> String {
    line(&cells(n, run))
}

fn header() -> Vec<String> {
    COLUMNS.iter().map(|column| column.title.to_owned()).collect()
}

fn line(cells: &[String]) -> String {
    let padded = cells
        .iter()
        .zip(&COLUMNS)
        .map(|(cell, column)| padded(cell, column.width, column.is_numeric));
    format!("{}\n", joined(padded, "  ").trim_end())
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn leading_cells(n: u64, run: &Run) -> Vec<String> {
    row![
        n,
        run.method,
        or_empty(run.model.as_ref().or(run.formulation.as_ref())),
        or_empty(run.logic),
        or_empty(run.size.map(|size| size.rows)),
        or_empty(run.size.map(|size| size.columns)),
        or_empty(run.size.map(|size| size.nonzeros))
    ]
}

fn cells(n: u64, run: &Run) -> Vec<String> {
    let answer = match (&run.note, &run.optimum) {
        (Some(note), Some(_)) => format!("{note}, {}", run.answer()),
        (Some(note), None) => note.clone(),
        (None, _) => run.answer(),
    };
    let mut cells = leading_cells(n, run);
    cells.extend([
        or_empty(run.relaxation.map(|bound| significant(bound, 5))),
        or_empty(run.gap().map(|gap| format!("{:.1}%", 100.0 * gap))),
        or_empty(run.nodes),
        format!("{:.4}", run.seconds),
        answer,
    ]);
    cells
}

fn exact_cells(n: u64, run: &Run) -> Vec<String> {
    let mut cells = leading_cells(n, run);
    cells.extend([
        or_empty(run.relaxation.map(number)),
        or_empty(run.gap().map(number)),
        or_empty(run.nodes),
        format!("{:.6}", run.seconds),
        or_empty(run.optimum.as_ref()),
        run.status.to_string(),
    ]);
    cells
}
