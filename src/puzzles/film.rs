//! A solution in, what a page needs to animate it out.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Move, Piece, Rules};
use crate::render::{Drawing, Xy};

/// The start, and for each move the piece that it changes.
#[derive(Serialize)]
pub struct Film {
    frames: Vec<Frame>,
    /// As SVG.
    looks: Vec<String>,
    #[serde(skip)]
    pub board: Drawing,
    #[serde(skip)]
    pub start: Vec<Piece>,
    /// It holds the board, the start and the end.
    #[serde(skip)]
    pub extent: [Xy; 2],
}

#[derive(Serialize)]
struct Frame {
    piece: usize,
    before: Pose,
    after: Pose,
    caption: String,
}

#[derive(Serialize)]
struct Pose {
    at: Xy,
    look: usize,
}

pub fn film<P: Rules>(rules: &P, moves: &[P::Move]) -> Film {
    let mut state = rules.start();
    let start = rules.scene(&state);
    let mut board = start.board;
    let mut cast = start.pieces.clone();
    let mut looks = IndexSet::new();
    let mut frames = Vec::new();
    let moves = if cast.is_empty() { &[] } else { moves };
    for step in moves {
        _ = rules.play(&mut state, step);
        let scene = rules.scene(&state);
        if let Some(left) = newcomer(&cast, &scene.pieces)
            && let Some(arrived) = newcomer(&scene.pieces, &cast)
        {
            let before = pose(&cast[left], &mut looks);
            let after = pose(&scene.pieces[arrived], &mut looks);
            frames.push(Frame {
                piece: left,
                before,
                after,
                caption: step.text().replace(' ', " → "),
            });
            cast[left] = scene.pieces[arrived].clone();
        }
        board = scene.board;
    }
    let mut everything = board.clone();
    for piece in cast.iter().chain(&start.pieces) {
        everything.place(piece.look.clone(), piece.at);
    }
    let looks = looks.into_iter().collect();
    Film { frames, looks, board, start: start.pieces, extent: everything.extent() }
}

/// The first of the pieces that stands where none of the others does.
fn newcomer(pieces: &[Piece], others: &[Piece]) -> Option<usize> {
    let place = |piece: &Piece| piece.at.map(f64::to_bits);
    let taken: FxHashSet<_> = others.iter().map(place).collect();
    pieces.iter().position(|piece| !taken.contains(&place(piece)))
}

fn pose(piece: &Piece, looks: &mut IndexSet<String>) -> Pose {
    let (look, _) = looks.insert_full(piece.look.markup().into_string());
    Pose { at: piece.at, look }
}
