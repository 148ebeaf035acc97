//! A report in; what the Python package needs beside its JSON out: values by index, and the report
//! as a notebook shows it.

use maud::{Markup, html};
use serde::Serialize;

use super::Inputs;
use super::compare::Findings;
use super::cut::Cut;
use super::cutting_planes::CuttingPlanes;
use super::dual::Dual;
use super::explain::Explanation;
use super::marking::marks::Marks;
use super::simplex::Simplex;
use super::solve::inquiry::{Inquiry, Main};
use super::solve::sheets::Sheet;
use super::tree::Tree;
use crate::base::remedy::Wording;
use crate::input::lang::{Outline, Program};
use crate::puzzles::{CrossCheck, MovesCheck};
use crate::render::Present;
use crate::render::page::{figure, headline, paragraphs, printout, table};
use crate::solve::Cost;

/// A picture that nobody has asked for must be quick to draw.
const MOST_PIECES: f64 = 500.0;
const MOST_MOVES: usize = 2000;
/// A loop around the solver pays for the page in each call. The tables have the rest.
const MOST_PRICES: usize = 100;

#[derive(Serialize)]
pub struct Cell {
    text: String,
    html: String,
    /// As SVG.
    picture: Option<String>,
    tables: Vec<Sheet>,
    #[serde(flatten)]
    outline: Outline,
}

pub trait InNotebook: Present {
    fn whole_text(&self, wording: Wording) -> String {
        self.text(wording)
    }

    fn page(&self, wording: Wording) -> Markup {
        printout(&self.text(wording))
    }

    fn own_picture(&self) -> Option<String> {
        None
    }

    fn tables(&self) -> Vec<Sheet> {
        Vec::new()
    }

    fn outline(&self) -> Outline {
        Outline::default()
    }

    fn cell(&self, wording: Wording) -> Cell {
        Cell {
            text: self.whole_text(wording),
            html: self.page(wording).into_string(),
            picture: self.own_picture(),
            tables: self.tables(),
            outline: self.outline(),
        }
    }
}

impl InNotebook for Inquiry {
    fn page(&self, wording: Wording) -> Markup {
        self.abridged_markup(&Inputs::default(), wording, MOST_PRICES)
    }

    fn own_picture(&self) -> Option<String> {
        self.picture()
    }

    fn tables(&self) -> Vec<Sheet> {
        self.sheets().map(|sheets| sheets.sheets).unwrap_or_default()
    }

    fn outline(&self) -> Outline {
        let document = match &self.main {
            Main::Solved(answer) => &answer.document,
            Main::Relaxed(relaxation) => &relaxation.document,
        };
        let mut outline = document.program().map(Program::outline).unwrap_or_default();
        if let Some(duals) = self.found_duals() {
            outline.unpriced.extend(duals.without_dual().iter().cloned());
        }
        outline
    }
}

impl InNotebook for Explanation {
    fn page(&self, _: Wording) -> Markup {
        self.markup(&Inputs::default())
    }
}

impl InNotebook for Tree {
    fn page(&self, _: Wording) -> Markup {
        self.markup(&Inputs::default())
    }

    fn own_picture(&self) -> Option<String> {
        Some(self.svg())
    }
}

impl InNotebook for Simplex {
    fn page(&self, _: Wording) -> Markup {
        self.markup(&Inputs::default())
    }

    fn own_picture(&self) -> Option<String> {
        self.svg()
    }
}

impl InNotebook for Dual {
    fn page(&self, _: Wording) -> Markup {
        self.markup(&Inputs::default())
    }
}

impl InNotebook for CuttingPlanes {
    fn page(&self, wording: Wording) -> Markup {
        self.markup(&Inputs::default(), wording)
    }

    fn own_picture(&self) -> Option<String> {
        self.svg()
    }
}

impl InNotebook for Cut {
    fn page(&self, _: Wording) -> Markup {
        self.markup(&Inputs::default())
    }

    fn own_picture(&self) -> Option<String> {
        self.svg()
    }
}

impl InNotebook for Marks {
    fn page(&self, wording: Wording) -> Markup {
        html! {
            @for mark in &self.results {
                h3 { (mark.file) }
                (mark.markup(&Inputs::default(), None, Some(wording)))
            }
        }
    }
}

impl<C: Cost> InNotebook for Findings<C>
where
    Self: Present,
{
    fn whole_text(&self, _: Wording) -> String {
        self.with_table()
    }

    fn page(&self, _: Wording) -> Markup {
        self.markup()
    }

    fn own_picture(&self) -> Option<String> {
        Some(self.svg())
    }
}

impl InNotebook for CrossCheck<'_> {
    fn page(&self, wording: Wording) -> Markup {
        let Some(picture) = self.own_picture() else { return printout(&self.text(wording)) };
        html! {
            (headline(&self.headline(), self.conclusion()))
            (figure(&picture))
            (table(&self.methods_table()))
            (paragraphs(&self.notes.join("\n")))
        }
    }

    fn own_picture(&self) -> Option<String> {
        let is_small = self.instance.inner.pieces() <= MOST_PIECES
            && self.moves()?.len() <= MOST_MOVES
            && self.nth_move.is_none();
        is_small.then(|| self.svg().ok())?
    }
}

impl InNotebook for MovesCheck {}
