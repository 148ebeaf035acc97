//! A page that animates a puzzle's solution.

use maud::{Markup, PreEscaped, html};

use super::{CrossCheck, Film};
use crate::base::error::Error;
use crate::render::page::{PLAYER, headline, page, paragraphs, table};
use crate::render::{Drawing, Present, json};

impl CrossCheck<'_> {
    /// A page that animates the solution.
    ///
    /// # Errors
    ///
    /// If no method gave moves, or there are too many of them or of the pieces.
    pub fn html(&self) -> Result<String, Error> {
        let body = html! {
            (self.markup(Some(&self.film()?)))
            script type="module" { (PreEscaped(PLAYER)) "addPlayer(document.body);" }
        };
        Ok(page(
            &format!("{}: {}", self.instance.puzzle.about().title, self.instance.title()),
            &body,
        ))
    }

    pub(crate) fn markup(&self, film: Option<&Film>) -> Markup {
        html! {
            p.rules { (self.instance.rules_in_words()) }
            (headline(&self.headline(), self.conclusion()))
            @if self.length().is_ok_and(|moves| moves.to_u64() == Some(0)) {
                p { "The start already meets the goal, so no move is needed." }
            }
            div.columns {
                @if let (Some(film), Ok(moves)) = (film, self.length()) {
                    section #player data-film=(json::line(film).trim_end()) {
                        figure.stage { (stage(film, &self.instance.title())) }
                        div.bar {
                            button #back aria-label="One move back" { "‹ Back" }
                            button #play .primary { "Play" }
                            button #forward aria-label="One move on" { "Next ›" }
                            input #slider type="range" min="0" max=(moves) value="0"
                                aria-label="Move";
                        }
                        p #caption aria-live="polite" { "Start" }
                    }
                }
                section {
                    h2 { "Methods" }
                    (table(&self.methods_table()))
                    (paragraphs(&(self.fact_lines() + &self.notes.join("\n"))))
                }
            }
        }
    }
}

/// The start as SVG, with each piece in a group that the player can move.
fn stage(film: &Film, title: &str) -> Markup {
    let content = html! {
        (film.board.markup())
        @for piece in &film.start {
            @let [x, y] = piece.at;
            g.piece transform={ "translate(" (x) " " (y) ")" } { (piece.look.markup()) }
        }
    };
    Drawing::frame(film.extent, title, &content)
}
