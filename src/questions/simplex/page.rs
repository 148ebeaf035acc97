//! The simplex method as a page that steps through the pivots, and as a picture of its path.

use maud::{Markup, PreEscaped, html};

use super::{Simplex, StepForm};
use crate::base::source::Source;
use crate::model::Status;
use crate::questions::inputs::Inputs;
use crate::questions::lp::spell::Notation;
use crate::questions::plane::{Marks, Plane};
use crate::render::Present;
use crate::render::page::{headline, page, source_text, viewer_script};

/// A longer run has one picture of its whole path, and none for each step.
const MOST_PICTURES: usize = 30;

impl Simplex {
    /// For a model with two variables: the feasible region, with the path of the pivots.
    pub fn svg(&self) -> Option<String> {
        Some(self.picture(&self.plane()?, self.steps.len() - 1))
    }

    fn plane(&self) -> Option<Plane> {
        let path: Vec<_> = self.steps.iter().map(|step| self.point_of(&step.0)).collect();
        Some(Plane::of(self.document.model(), &self.lp)?.relaxed().showing(&path))
    }

    /// The path up to this step.
    fn picture(&self, plane: &Plane, number: usize) -> String {
        let path = self.steps[..=number].iter().map(|step| self.point_of(&step.0)).collect();
        let tableau = &self.steps[number].0;
        let is_last = number + 1 == self.steps.len();
        let here = (tableau.phase == 2).then(|| self.point_of(tableau));
        let marks = Marks {
            path,
            lp_optimum: here.clone().filter(|_| is_last && self.status() == Status::Optimal),
            level: here,
            ray: self.direction().filter(|_| is_last),
            ..Marks::default()
        };
        plane.drawing(&marks).svg(self.document.name()).into_string()
    }

    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        let plane = self.plane();
        let is_drawn =
            |number: usize| self.steps.len() <= MOST_PICTURES || number + 1 == self.steps.len();
        html! {
            (headline(&self.headline(), self.conclusion()))
            (inputs.markup())
            p.rules { (self.opening().join(" ")) }
            div.steps data-start=(if self.mistake().is_some() { self.steps.len() - 1 } else { 0 }) {
                @for number in 0..self.steps.len() {
                    section.step {
                        div {
                            h3 { (self.title(number)) }
                            (self.table(number))
                            @for remark in self.remarks(number) { p { (remark) } }
                        }
                        @if let Some(plane) = plane.as_ref().filter(|_| is_drawn(number)) {
                            figure { (PreEscaped(self.picture(plane, number))) }
                        }
                    }
                }
            }
        }
    }

    fn table(&self, number: usize) -> Markup {
        // No name or number has a line break in it.
        const PIVOT: char = '\n';
        let cells = self.cells(number, Notation::Text, |pivot| format!("{pivot}{PIVOT}"));
        let (head, rows) = cells.split_at(usize::from(self.form == StepForm::Tableau));
        html! {
            div.scroll { table.tableau {
                @for head in head {
                    thead { tr { @for (place, cell) in head.iter().enumerate() {
                        th.figure[place > 0] { (cell) }
                    } } }
                }
                tbody { @for row in rows { tr {
                    th { (row[0]) }
                    @for cell in &row[1..] {
                        td.figure[!head.is_empty()].zero[cell == "0"] {
                            @if let Some(pivot) = cell.strip_suffix(PIVOT) { mark { (pivot) } }
                            @else { (cell) }
                        }
                    }
                } } }
            } }
        }
    }

    pub(crate) fn html(&self, source: &Source, inputs: &Inputs) -> String {
        let body = html! {
            (self.markup(inputs))
            h2 { "Model" }
            (source_text(&source.text))
            (viewer_script())
        };
        page(&source.name, &body)
    }
}
