//! An answer, an explanation and a tree as parts of a page: for the workbench, and to hand out.

use maud::{Markup, html};

use super::Present;
use super::explanation::Detail;
use super::follow_up::price_rows;
use super::parts::{
    Inputs, MOST_ROWS, figure, headline, listing, more_rows, paragraphs, printout, table,
};
use super::tree::DISCLAIMER;
use super::value_tables::value_tables;
use crate::base::remedy::Wording;
use crate::document::Document;
use crate::document::duals::Duals;
use crate::document::explain::Explanation;
use crate::document::inquiry::{Inquiry, Main};
use crate::document::relax::LpPoint;
use crate::document::tree::Tree;
use crate::document::why::Conflict;
use crate::model::{Entry, Values};
use crate::solve::Solution;

impl Inquiry {
    pub(crate) fn markup(&self, inputs: &Inputs, wording: Wording) -> Markup {
        self.abridged_markup(inputs, wording, MOST_ROWS)
    }

    pub(super) fn abridged_markup(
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
            @if let Some(picture) = &output.picture { (figure(picture)) }
            @if let Some(values) = values { (tables(document, values)) }
            @if let Some(duals) = self.found_duals() { (duals.markup(most_prices)) }
            @if let Some(optima) = &self.optima { (printout(optima.text(wording).trim_start())) }
            @if let Some(tally) = &self.tally { (paragraphs(&tally.text(wording))) }
            @if !output.text.is_empty() { h3 { "The model's own output" } (printout(&output.text)) }
            div.work { (paragraphs(&self.foot(wording))) }
        }
    }
}

fn tables(document: &Document, values: Values) -> Markup {
    let values: Vec<(Entry, f64)> = values.iter().collect();
    value_tables(values.iter().map(|(entry, value)| (entry, *value)), |name| {
        document.declared_indices(name)
    })
}

impl Duals {
    fn markup(&self, most: usize) -> Markup {
        html! {
            h3 { "Duals and reduced costs" }
            (paragraphs(&[self.remark(), &self.caveat()].concat()))
            div.tables #prices {
                @for (rows, rest) in price_rows(self, most) { (table(&rows)) (more_rows(rest)) }
            }
        }
    }
}

impl Conflict {
    fn markup(&self) -> Markup {
        html! {
            p { (self.head()) }
            table.conflict { @for [entry, formula, remark] in self.lines() { tr {
                th scope="row" { (entry) }
                td { code { (formula) } " " (remark) }
            } } }
        }
    }
}

impl Explanation {
    /// Each constraint as it is written, and beside it what it becomes.
    pub(crate) fn markup(&self, inputs: &Inputs, wording: Wording) -> Markup {
        let examples = self
            .families
            .iter()
            .filter_map(|(name, family)| self.example(name, family, Detail::ON_A_PAGE));
        html! {
            (inputs.markup())
            @for example in examples {
                div.explained {
                    (listing(example.written))
                    div { p { (example.summary) } (listing(&unindented(&example.rules))) }
                }
            }
            div.warnings { (paragraphs(&self.remarks())) }
            (table(&self.bounds_table(wording)))
        }
    }
}

fn unindented(text: &str) -> String {
    text.lines().map(|line| [line.strip_prefix("    ").unwrap_or(line), "\n"].concat()).collect()
}

impl Tree {
    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        html! {
            (headline(&self.headline(), self.conclusion()))
            (paragraphs(&super::doubt_lines(self.doubt())))
            (inputs.markup())
            figure.picture data-from-origin { (self.picture().svg(self.document.name())) }
            details { summary { "As an outline" } (printout(&self.outline())) }
            div.work { p { (DISCLAIMER) } }
        }
    }
}
