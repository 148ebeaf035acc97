//! A page that animates a puzzle's solution.

use maud::{Markup, PreEscaped, html};

use super::{CrossCheck, Film};
use crate::base::error::Error;
use crate::render::page::{page, table};
use crate::render::{Drawing, json};

const PLAYER: &str = include_str!("player.js");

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
