//! Reports as pages to hand out. Each is self-contained, and maud escapes every text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::json;
use super::parts::{Inputs, figure, listing, table};
use crate::base::error::Error;
use crate::base::remedy::Wording;
use crate::base::source::Source;
use crate::compare::{Cost, Findings};
use crate::document::inquiry::Inquiry;
use crate::puzzles::{CrossCheck, Film};
use crate::render::Drawing;

const STYLE: &str = include_str!("../assets/style.css");
const PLAYER: &str = include_str!("../assets/player.js");
const VIEWER: &str = include_str!("../assets/viewer.js");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

impl Inquiry {
    /// A page with the answer, the picture, the model, and all else that the answer rests on.
    pub fn html(&self, source: &Source, inputs: &Inputs, wording: Wording) -> String {
        let body = html! {
            div.columns {
                section { h2 { "Answer" } (self.markup(inputs, wording)) }
                section { h2 { "Model" } (listing(&source.text)) }
            }
            (viewer_script())
        };
        page(&source.name, &body)
    }
}

fn viewer_script() -> Markup {
    html! { script type="module" { (PreEscaped(VIEWER)) "addViewers(document.body);" } }
}

impl<C: Cost> Findings<C> {
    pub fn html(&self) -> String {
        page(&self.title(), &html! { (self.markup()) (viewer_script()) })
    }

    pub(super) fn markup(&self) -> Markup {
        html! {
            @for line in self.summary() { p { (line) } }
            (figure(&self.svg()))
            (table(&self.table()))
        }
    }
}

impl CrossCheck<'_> {
    /// A page that animates the solution.
    ///
    /// # Errors
    ///
    /// If no method gave moves, or there are too many of them or of the pieces.
    pub fn html(&self) -> Result<String, Error> {
        let film = self.film()?;
        let moves = self.length()?.to_string();
        let title = self.instance.title();
        let body = html! {
            p.rules { (self.instance.rules_in_words()) }
            p.answer { (self.headline()) }
            div.columns {
                section #player data-film=(json::line(&film).trim_end()) {
                    figure.stage { (stage(&film, &title)) }
                    div.bar {
                        button #back aria-label="One move back" { "‹ Back" }
                        button #play .primary { "Play" }
                        button #forward aria-label="One move on" { "Next ›" }
                        input #slider type="range" min="0" max=(moves) value="0" aria-label="Move";
                    }
                    p #caption aria-live="polite" { "Start" }
                }
                section { h2 { "Methods" } (table(&self.methods_table())) }
            }
            script type="module" { (PreEscaped(PLAYER)) }
        };
        Ok(page(&capitalised(&title), &body))
    }
}

/// The start as SVG, with each piece in a group that the player can move.
fn stage(film: &Film, title: &str) -> Markup {
    let content = html! {
        (film.board.markup())
        @for piece in &film.start {
            @let [x, y] = piece.at;
            g.piece style={ "transform:translate(" (x) "px," (y) "px)" } { (piece.look.markup()) }
        }
    };
    Drawing::frame(film.extent, title, &content)
}

fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

pub(super) fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main.page {
                    h1 { (title) }
                    (body)
                    footer { "Made with puzzlemip " (env!("CARGO_PKG_VERSION")) }
                }
            }
        }
    };
    page.into_string()
}
