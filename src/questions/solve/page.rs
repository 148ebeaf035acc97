//! An answer as a page to hand out, and as part of the workbench.

use maud::{Markup, html};

use super::inquiry::{Inquiry, Main};
use super::relax::LpPoint;
use crate::base::remedy::Wording;
use crate::base::source::Source;
use crate::model::{Entry, Solution, Values};
use crate::questions::document::Document;
use crate::questions::inputs::Inputs;
use crate::render::page::{
    MOST_ROWS, figure, headline, page, paragraphs, printout, source_text, viewer_script,
};
use crate::render::value_tables::value_tables;
use crate::render::{Numerals, Present};

impl Inquiry {
    pub(crate) fn markup(&self, inputs: &Inputs, wording: Wording) -> Markup {
        self.abridged_markup(inputs, wording, MOST_ROWS)
    }

    pub(crate) fn abridged_markup(
        &self,
        inputs: &Inputs,
        wording: Wording,
        most_prices: usize,
    ) -> Markup {
        let (document, values) = match &self.main {
            Main::Solved(answer) => (&answer.document, answer.solution().map(Solution::values)),
            Main::Relaxed(lp) => (&lp.document, lp.point().map(LpPoint::values)),
        };
        let head = self.head(wording);
        let (first, others) = head.split_once('\n').unwrap_or_default();
        let output = self.main.output();
        html! {
            @if !first.is_empty() { (headline(first, self.conclusion())) }
            (paragraphs(others))
            (inputs.markup())
            @if let Some(conflict) = &self.conflict { (conflict.markup()) }
            @if let Some(picture) = self.picture() { (figure(&picture)) }
            @if let Some(values) = values { (tables(document, values, self.main.numerals())) }
            @if let Some(duals) = self.found_duals() { (duals.markup(most_prices)) }
            @if let Some(ray) = &self.ray { (printout(ray.text(wording).trim_start())) }
            @if let Some(optima) = &self.optima { (printout(optima.text(wording).trim_start())) }
            @if let Some(tally) = &self.tally { (paragraphs(&tally.text(wording))) }
            @if !output.text.is_empty() { h3 { "The model's own output" } (printout(&output.text)) }
            div.work { (paragraphs(&self.foot(wording))) }
        }
    }
}

fn tables(document: &Document, values: Values, numerals: &Numerals) -> Markup {
    let values: Vec<(Entry, f64)> = values.iter().collect();
    value_tables(
        "variable",
        values.iter().map(|(entry, value)| (entry, numerals.spell(*value))),
        |name| document.declared_indices(name),
    )
}

impl Inquiry {
    /// A page with the answer, the picture, the model, and all else that the answer rests on.
    pub fn html(&self, source: &Source, inputs: &Inputs, wording: Wording) -> String {
        let body = html! {
            div.columns {
                section { h2 { "Answer" } (self.markup(inputs, wording)) }
                section { h2 { "Model" } (source_text(&source.text)) }
            }
            (viewer_script())
        };
        page(&source.name, &body)
    }
}
