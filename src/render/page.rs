//! Self-contained pages, and what they are made of: tables, listings and pictures. maud escapes
//! every text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Conclusion;
use super::table::is_a_number;
use crate::base::text::counted;

/// Of a longer text, a page shows the beginning.
const MOST_TEXT: usize = 200_000;
pub const MOST_ROWS: usize = 500;

pub fn headline(words: &str, conclusion: Conclusion) -> Markup {
    let class = match conclusion {
        Conclusion::Yes => "right",
        Conclusion::No => "wrong",
        Conclusion::Undecided | Conclusion::CheckFailed => "open",
    };
    html! { p.answer.(class) { (words) } }
}

/// One for each line that is not empty.
pub fn paragraphs(text: &str) -> Markup {
    html! { @for line in text.lines().filter(|line| !line.is_empty()) { p { (line) } } }
}

fn beginning(text: &str) -> Markup {
    let shown = &text[..text.floor_char_boundary(MOST_TEXT)];
    html! { (shown) @if shown.len() < text.len() { "\n... and more" } }
}

/// A model's text. Long lines wrap.
pub fn source_text(text: &str) -> Markup {
    html! { pre.listing { (beginning(text)) } }
}

/// Text in columns, which must not wrap.
pub fn printout(text: &str) -> Markup {
    // A parser drops a line break that comes first.
    html! { pre tabindex="0" { "\n" (beginning(text)) } }
}

/// For SVG that `render` has made. The page's script gives it zoom and pan.
pub fn figure(svg: &str) -> Markup {
    html! { figure.picture { (PreEscaped(svg)) } }
}

/// The first row is the head.
pub fn table(rows: &[Vec<String>]) -> Markup {
    let Some((head, rows)) = rows.split_first() else { return html! {} };
    let is_numeric = |column: usize| {
        let mut cells = rows.iter().take(MOST_ROWS).filter_map(|row| row.get(column));
        column > 0 && cells.all(|cell| cell.is_empty() || is_a_number(cell))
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

pub fn more_rows(count: usize) -> Markup {
    html! { @if count > 0 { p { "... and " (counted(count, "more row")) } } }
}

pub const STYLE: &str = include_str!("style.css");
pub const VIEWER: &str = include_str!("viewer.js");
pub const PLAYER: &str = include_str!("player.js");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn viewer_script() -> Markup {
    html! { script type="module" { (PreEscaped(VIEWER)) "addViewers(document.body);" } }
}

pub fn page(title: &str, body: &Markup) -> String {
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
