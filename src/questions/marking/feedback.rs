//! A mark and its candidate's text in, a page for that student out. It has nothing of the reference
//! but the names of its variables and constraints, and the data that a counterexample is for.

use maud::{Markup, html};

use super::diff::Point;
use super::marks::Mark;
use super::remarks::Remark;
use crate::base::remedy::Wording;
use crate::base::text::number;
use crate::questions::{Document, Inputs};
use crate::render::page::{self, page, source_text, table};
use crate::render::table::row;
use crate::render::value_tables::value_tables;

const TITLE: &str = "Feedback on";

impl Mark {
    pub fn html(&self, text: &str, reference: &Document) -> String {
        let body = html! {
            div.columns {
                section {
                    h2 { "What was found" }
                    (self.markup(&Inputs::default(), Some(reference), None))
                    (self.data_of_the_counterexample(reference))
                }
                section { h2 { "Your model" } (source_text(text)) }
            }
        };
        page(&format!("{TITLE} {}", self.file), &body)
    }

    /// Without these values, a student cannot check the point.
    fn data_of_the_counterexample(&self, reference: &Document) -> Markup {
        let has_a_point = self.remarks(None).iter().any(|remark| remark.point.is_some());
        let instance = self.instance.as_ref().filter(|_| has_a_point);
        let Some((file, program)) = instance.zip(reference.program()) else { return html! {} };
        let values = program.values_from(file);
        let values = values.iter().map(|(entry, value)| (entry, value.clone()));
        html! {
            h3 { "The data in " (file) }
            (value_tables("parameter", values, |name| reference.declared_indices(name)))
        }
    }

    /// Whether this is such a page, which a newer one may replace.
    pub fn is_a_page(bytes: &[u8]) -> bool {
        String::from_utf8_lossy(bytes).contains(&format!("<title>{TITLE} "))
    }

    /// A student gets no wording, since the controls are the marker's.
    pub fn markup(
        &self,
        inputs: &Inputs,
        reference: Option<&Document>,
        wording: Option<Wording>,
    ) -> Markup {
        let checks = self.result.as_ref().map(|difference| difference.checks()).unwrap_or_default();
        let mut checked = vec![row!["constraint", "in your model"]];
        checked.extend(checks.iter().map(|check| row![check.name, self.status_of(&check.name)]));
        html! {
            (page::headline(headline(self.verdict()), self.conclusion()))
            (inputs.markup())
            @for remark in self.remarks(wording) {
                @if let Some(point) = remark.point {
                    p { (pointing_down(&remark)) }
                    div.point { (tables_of(point, reference)) }
                } @else {
                    p { (remark.before) }
                }
            }
            @if !checks.is_empty() {
                h3 { "What the task asks for" }
                (table(&checked))
            }
        }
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

fn tables_of(point: &Point, reference: Option<&Document>) -> Markup {
    let indices = |name: &str| reference.map(|it| it.declared_indices(name)).unwrap_or_default();
    value_tables("variable", point.iter().map(|(entry, value)| (entry, number(value))), indices)
}
