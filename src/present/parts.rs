//! What pages are made of: tables, listings, pictures, and the inputs behind an answer. maud
//! escapes every text.

use maud::{Markup, PreEscaped, html};

use super::Conclusion;
use crate::base::error::Error;
use crate::base::text::{counted, some_of};
use crate::document::Document;

/// Of a longer text, a page shows the beginning.
const MOST_TEXT: usize = 200_000;
pub(super) const MOST_ROWS: usize = 500;
const MOST_NAMES: usize = 12;

/// What an answer rests on beside the model's text.
#[derive(Default)]
pub struct Inputs {
    /// Each value, file and setting, in words.
    pub given: Vec<String>,
    pub warnings: Vec<Error>,
}

impl Inputs {
    /// `written` is how the user gave the file that the data calls `name`.
    pub fn add_file(&mut self, written: &str, name: &str, document: &Document) {
        self.given.push(match &document.filled_by(name)[..] {
            [] => format!("{written} fills nothing"),
            names => format!("{written} fills {}", some_of(names, MOST_NAMES)),
        });
    }

    pub(super) fn markup(&self) -> Markup {
        html! {
            @if !self.given.is_empty() {
                ul.given aria-label="Given with the model" {
                    @for line in &self.given { li { (line) } }
                }
            }
            @if !self.warnings.is_empty() {
                ul.warnings {
                    @for warning in &self.warnings { li { "Warning: " (warning.one_line()) } }
                }
            }
        }
    }
}

pub(super) fn headline(words: &str, conclusion: Conclusion) -> Markup {
    let class = match conclusion {
        Conclusion::Yes => "right",
        Conclusion::No => "wrong",
        Conclusion::Undecided | Conclusion::CheckFailed => "open",
    };
    html! { p.answer.(class) { (words) } }
}

/// One for each line that is not empty.
pub(super) fn paragraphs(text: &str) -> Markup {
    html! { @for line in text.lines().filter(|line| !line.is_empty()) { p { (line) } } }
}

fn beginning(text: &str) -> Markup {
    let shown = &text[..text.floor_char_boundary(MOST_TEXT)];
    html! { (shown) @if shown.len() < text.len() { "\n... and more" } }
}

/// A model's text. Long lines wrap.
pub(super) fn listing(text: &str) -> Markup {
    html! { pre.listing { (beginning(text)) } }
}

/// Text in columns, which must not wrap.
pub(super) fn printout(text: &str) -> Markup {
    // A parser drops a line break that comes first.
    html! { pre tabindex="0" { "\n" (beginning(text)) } }
}

/// For SVG that `render` has made. The page's script gives it zoom and pan.
pub(super) fn figure(svg: &str) -> Markup {
    html! { figure.picture { (PreEscaped(svg)) } }
}

/// The first row is the head.
pub(super) fn table(rows: &[Vec<String>]) -> Markup {
    let Some((head, rows)) = rows.split_first() else { return html! {} };
    let is_numeric = |column: usize| {
        let mut cells = rows.iter().take(MOST_ROWS).filter_map(|row| row.get(column));
        column > 0 && cells.all(|cell| cell.is_empty() || cell.parse::<f64>().is_ok())
    };
    let numeric: Vec<bool> = (0..head.len()).map(is_numeric).collect();
    html! {
        div.scroll { table {
            thead { tr { @for (cell, &numeric) in head.iter().zip(&numeric) {
                th.figure[numeric] { (cell) }
            } } }
            tbody { @for row in rows.iter().take(MOST_ROWS) { tr {
                @for (cell, &numeric) in row.iter().zip(&numeric) {
                    td.figure[numeric].zero[numeric && cell == "0"] { (cell) }
                }
            } } }
        } }
        (more_rows(rows.len().saturating_sub(MOST_ROWS)))
    }
}

pub(super) fn more_rows(count: usize) -> Markup {
    html! { @if count > 0 { p { "... and " (counted(count, "more row")) } } }
}
