//! The self-contained pages that `--html` writes.

use indexmap::IndexSet;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::STYLE;
use crate::base::source::Source;
use crate::puzzles::{Move, Piece, Rules};
use crate::render::Drawing;

const PLAYER: &str = include_str!("assets/player.js");
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";
/// Of a longer model, a page shows the beginning.
const MOST_SOURCE: usize = 200_000;

fn page(title: &str, body: &Markup) -> String {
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
            body { main.page { h1 { (title) } (body) footer { "Made with puzzlemip " (env!("CARGO_PKG_VERSION")) } } }
        }
    };
    page.into_string()
}

fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        div.scroll { table {
            thead { tr { @for cell in &rows[0] { th { (cell) } } } }
            tbody { @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

/// `picture` is SVG that `render` has made.
pub fn model(source: &Source, answer: &str, picture: Option<&str>) -> String {
    let shown = &source.text[..source.text.floor_char_boundary(MOST_SOURCE)];
    let body = html! {
        div.columns {
            section { h2 { "Answer" } pre { (answer) } @if let Some(picture) = picture { figure { (PreEscaped(picture)) } } }
            section { h2 { "Model" } pre { (shown) @if shown.len() < source.text.len() { "\n... and more" } } }
        }
    };
    page(&source.name, &body)
}

pub fn comparison(title: &str, summary: &str, picture: &str, rows: &[Vec<String>]) -> String {
    page(
        title,
        &html! { @for line in summary.lines() { p { (line) } } figure { (PreEscaped(picture)) } (table(rows)) },
    )
}

pub fn solution<P: Rules>(rules: &P, moves: &[P::Move], headline: &str, methods: &[Vec<String>]) -> String {
    let (stage, film) = film(rules, moves);
    let body = html! {
        p.answer { (headline) }
        div.columns {
            section #player data-film=(film.to_string()) {
                figure.stage { (stage) }
                div.bar {
                    button #back aria-label="One move back" { "‹ Back" }
                    button #play .primary { "Play" }
                    button #forward aria-label="One move on" { "Next ›" }
                    input #slider type="range" min="0" max=(moves.len()) value="0" aria-label="Move";
                }
                p #caption aria-live="polite" { "Start" }
            }
            section { h2 { "Methods" } (table(methods)) }
        }
        script type="module" { (PreEscaped(PLAYER)) }
    };
    let title = rules.title();
    page(&(title[..1].to_uppercase() + &title[1..]), &body)
}

/// The start as SVG, and for each move the piece that it changes, with its place and look before and after.
fn film<P: Rules>(rules: &P, moves: &[P::Move]) -> (Markup, Value) {
    let mut state = rules.start();
    let start = rules.scene(&state);
    let (mut looks, mut frames) = (IndexSet::new(), Vec::new());
    let mut pose = |piece: &Piece| json!({"at": piece.at, "look": looks.insert_full(piece.look.markup().into_string()).0});
    let place = |piece: &Piece| piece.at.map(f64::to_bits);
    let (mut cast, mut board) = (start.pieces.clone(), start.board);
    for step in moves.iter().take_while(|_| !start.pieces.is_empty()) {
        _ = rules.play(&mut state, step);
        let scene = rules.scene(&state);
        let (before, after): (rustc_hash::FxHashSet<_>, rustc_hash::FxHashSet<_>) =
            (cast.iter().map(place).collect(), scene.pieces.iter().map(place).collect());
        let (left, arrived) = (
            cast.iter().position(|piece| !after.contains(&place(piece))),
            scene.pieces.into_iter().find(|piece| !before.contains(&place(piece))),
        );
        if let Some((index, piece)) = left.zip(arrived) {
            frames.push(json!({"piece": index, "before": pose(&cast[index]), "after": pose(&piece), "caption": step.text().replace(' ', " → ")}));
            cast[index] = piece;
        }
        board = scene.board;
    }
    let mut everything = board.clone();
    cast.iter().chain(&start.pieces).for_each(|piece| everything.place(piece.look.clone(), piece.at));
    let content = html! {
        (board.markup())
        @for piece in &start.pieces { g.piece style={ "transform:translate(" (piece.at[0]) "px," (piece.at[1]) "px)" } { (piece.look.markup()) } }
    };
    (
        Drawing::frame(everything.extent(), &rules.title(), &content),
        json!({"frames": frames, "looks": looks.into_iter().collect::<Vec<_>>()}),
    )
}
