//! The table of `compare`: rounded for people, and exact for a CSV file.

use super::Round;
use crate::base::table::{padded, row};
use crate::base::text::{joined, number, significant};
use crate::puzzles::{Count, Run};
use crate::solve::Status;

/// Rows appear as they finish, so the widths are fixed beforehand. A negative one aligns left.
const COLUMNS: [(&str, i32); 12] = [
    ("n", 3),
    ("method", -7),
    ("formulation", -11),
    ("logic", -5),
    ("rows", 7),
    ("columns", 7),
    ("nonzeros", 8),
    ("LP bound", 8),
    ("gap", 6),
    ("nodes", 6),
    ("seconds", 8),
    ("answer", -6),
];
const CSV_HEADER: &str =
    "n method formulation logic rows columns nonzeros relaxation gap nodes seconds optimum status";

pub fn rounded(rounds: &[Round]) -> Vec<Vec<String>> {
    table(header(), rounds, cells)
}

pub fn exact(rounds: &[Round]) -> Vec<Vec<String>> {
    table(CSV_HEADER.split(' ').map(String::from).collect(), rounds, exact_cells)
}

fn table(head: Vec<String>, rounds: &[Round], cells: fn(u64, &Run) -> Vec<String>) -> Vec<Vec<String>> {
    let body = rounds.iter().flat_map(|round| round.runs.iter().map(move |run| cells(round.n, run)));
    [head].into_iter().chain(body).collect()
}

/// One row for the terminal.
pub fn line(cells: &[String]) -> String {
    let cell =
        |(cell, (_, width)): (&String, (&str, i32))| padded(cell, width.unsigned_abs() as usize, width > 0);
    format!("{}\n", joined(cells.iter().zip(COLUMNS).map(cell), "  ").trim_end())
}

/// The share of the optimum that the LP bound falls short by.
pub fn root_gap(run: &Run) -> Option<f64> {
    let optimum = run.optimum.as_ref().filter(|_| run.status == Status::Optimal).map(Count::to_f64)?;
    Some(((optimum - run.relaxation?) / optimum.max(1.0)).max(0.0))
}

pub fn header() -> Vec<String> {
    COLUMNS.map(|column| column.0.to_owned()).to_vec()
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn leading_cells(n: u64, run: &Run) -> Vec<String> {
    let formulation = run.model.clone().unwrap_or_else(|| or_empty(run.formulation));
    let [rows, columns, nonzeros] =
        run.size.map_or([None; 3], |size| [size.rows, size.columns, size.nonzeros].map(Some)).map(or_empty);
    row![n, run.method, formulation, or_empty(run.logic), rows, columns, nonzeros]
}

pub fn cells(n: u64, run: &Run) -> Vec<String> {
    let (bound, gap) = (
        run.relaxation.map(|bound| significant(bound, 5)),
        root_gap(run).map(|gap| format!("{:.1}%", 100.0 * gap)),
    );
    let answer = match (&run.note, &run.optimum) {
        (Some(note), Some(_)) => format!("{note}, {}", run.answer()),
        (note, _) => note.clone().unwrap_or_else(|| run.answer()),
    };
    [
        leading_cells(n, run),
        row![or_empty(bound), or_empty(gap), or_empty(run.nodes), format!("{:.4}", run.seconds), answer],
    ]
    .concat()
}

fn exact_cells(n: u64, run: &Run) -> Vec<String> {
    let [bound, gap] = [run.relaxation, root_gap(run)].map(|value| or_empty(value.map(number)));
    [
        leading_cells(n, run),
        row![
            bound,
            gap,
            or_empty(run.nodes),
            format!("{:.6}", run.seconds),
            or_empty(run.optimum.as_ref()),
            run.status
        ],
    ]
    .concat()
}
