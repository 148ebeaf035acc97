//! A mark and its candidate's text in, a page for that student out. It has nothing of the reference
//! but the names of its variables and constraints.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::Conclusion;
use super::pages::{listing, page, table};
use super::remarks::Remark;
use crate::analysis::diff::Point;
use crate::base::remedy::Wording;
use crate::base::table::row;
use crate::base::text::{joined, number};
use crate::document::marks::Mark;
use crate::model::{Entry, Label};

/// A longer table shows only what is not 0.
const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 24;

impl Mark {
    pub fn html(&self, text: &str, wording: Wording) -> String {
        let class = match self.conclusion() {
            Conclusion::Yes => "right",
            Conclusion::No => "wrong",
            Conclusion::Undecided | Conclusion::CheckFailed => "open",
        };
        let checks = self.result.as_ref().map(|difference| difference.checks()).unwrap_or_default();
        let checked = checks.iter().map(|check| row![check.name, check.enforcement.name()]);
        let checked: Vec<_> =
            [row!["constraint", "in your model"]].into_iter().chain(checked).collect();
        let body = html! {
            p.answer.(class) { (headline(self.verdict())) }
            div.columns {
                section {
                    h2 { "What was found" }
                    @for remark in self.remarks(wording) {
                        @if let Some(point) = remark.point {
                            p { (pointing_down(&remark)) }
                            (tables(point))
                        } @else {
                            p { (remark.before) }
                        }
                    }
                    @if !checks.is_empty() {
                        h2 { "What the task asks for" }
                        (table(&checked))
                    }
                }
                section { h2 { "Your model" } (listing(text)) }
            }
        };
        page(&format!("Feedback on {}", self.file), &body)
    }
}

/// The sentence, for a page on which its point follows as a table.
fn pointing_down(Remark { before, after, .. }: &Remark) -> String {
    let noun = if before.ends_with(" point") { "" } else { " the point" };
    format!("{before}{noun} below{after}")
}

fn headline(verdict: &str) -> &'static str {
    match verdict {
        "equivalent" => "Right: your model says just what the task asks for.",
        "too_loose" => "Too loose: your model allows something that the task does not.",
        "too_tight" => "Too tight: your model forbids something that the task allows.",
        "different" => {
            "Different: your model allows what the task does not, and forbids what it allows."
        }
        "objective_differs" => "The constraints are right, but the objective is not.",
        "not_linear" => "Not linear: the task asks for linear constraints only.",
        "undecided" => "Not decided: your model was neither proved right nor shown to be wrong.",
        _ => "Your model could not be compared.",
    }
}

/// Variables with one index share a table with those over the same set. Two indices make a matrix.
fn tables(point: &Point) -> Markup {
    let mut families = IndexMap::<&str, Vec<(&Entry, f64)>>::new();
    for (entry, value) in point.iter() {
        families.entry(entry.name()).or_default().push((entry, value));
    }
    let mut by_heading = IndexMap::<Vec<String>, Vec<Vec<String>>>::new();
    for (name, entries) in families {
        let (heading, rows) = matrix(name, &entries).unwrap_or_else(|| list(&entries));
        by_heading.entry(heading).or_default().extend(rows);
    }
    html! {
        @for (heading, rows) in by_heading {
            div.point { (table(&[vec![heading], rows].concat())) }
        }
    }
}

/// The last index runs across. None unless that is narrow and there are few rows.
fn matrix(name: &str, entries: &[(&Entry, f64)]) -> Option<(Vec<String>, Vec<Vec<String>>)> {
    let mut across = IndexSet::<&Label>::new();
    let mut down = IndexMap::<&[Label], IndexMap<&Label, f64>>::new();
    for (entry, value) in entries {
        let (last, leading) = entry.index().split_last()?;
        across.insert(last);
        down.entry(leading).or_default().insert(last, *value);
    }
    let row = |(leading, values): (&&[Label], &IndexMap<&Label, f64>)| {
        let title = if leading.is_empty() {
            name.to_owned()
        } else {
            format!("{name}[{},·]", joined(*leading, ","))
        };
        let cells = across
            .iter()
            .map(|label| values.get(label).map(|value| number(*value)).unwrap_or_default());
        [title].into_iter().chain(cells).collect()
    };
    let heading = [String::new()].into_iter().chain(across.iter().map(ToString::to_string));
    (across.len() <= MOST_COLUMNS && down.len() <= MOST_ROWS)
        .then(|| (heading.collect(), down.iter().map(row).collect()))
}

fn list(entries: &[(&Entry, f64)]) -> (Vec<String>, Vec<Vec<String>>) {
    let is_long = entries.len() > MOST_ROWS;
    let shown = entries.iter().filter(|(_, value)| !is_long || *value != 0.0);
    let heading = row!["variable", if is_long { "value, where it is not 0" } else { "value" }];
    (heading, shown.map(|(entry, value)| row![entry, number(*value)]).collect())
}
