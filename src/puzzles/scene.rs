//! A position as a picture in parts: the board, the pieces, and the spots that a player can pick.
//!
//! So one description serves the strip of a solution, the animation and the game.

use serde::Serialize;

use super::{Move, Rules};
use crate::render::{Anchor, Colour, Drawing, Xy};

const MOST_FRAMES: usize = 48;
/// A strip has fewer frames if they would hold more pieces than this in all.
const MOST_PIECES: f64 = 20_000.0;
const STRIP_WIDTH: f64 = 1300.0;
/// The room between frames, across and down. The captions go in the latter.
const FRAME_GAP: Xy = [28.0, 52.0];

#[derive(Default)]
pub struct Scene {
    pub board: Drawing,
    pub pieces: Vec<Piece>,
    pub spots: Vec<Spot>,
}

#[derive(Clone, PartialEq)]
pub struct Piece {
    pub at: Xy,
    /// Drawn around the origin.
    pub look: Drawing,
}

/// A place that a player can pick. Two names make a move.
#[derive(Clone, Serialize)]
pub struct Spot {
    pub name: String,
    pub centre: Xy,
    pub size: Xy,
    /// What is there, in words.
    pub content: String,
    pub has_piece: bool,
}

impl Scene {
    /// Names a row, a column or a layer.
    pub fn mark(&mut self, name: impl ToString, at: Xy) {
        self.board.text(name.to_string(), at, 13.0, Anchor::Middle, Colour(93, 102, 112));
    }

    pub fn drawing(self) -> Drawing {
        let mut drawing = self.board;
        for piece in self.pieces {
            drawing.place(piece.look, piece.at);
        }
        drawing
    }
}

struct Frame {
    caption: String,
    drawing: Drawing,
}

/// The positions of a solution side by side; of a long one, evenly spaced positions.
pub fn strip<P: Rules + ?Sized>(rules: &P, moves: &[P::Move]) -> Drawing {
    let frames = frames(rules, moves);
    let [low, high] = frames[0].drawing.extent();
    let width = high[0] - low[0];
    let height = high[1] - low[1];
    let pitch = [width + FRAME_GAP[0], height + FRAME_GAP[1]];
    let across = ((STRIP_WIDTH / pitch[0]) as usize).max(1);
    let mut strip = Drawing::default();
    for (position, frame) in frames.into_iter().enumerate() {
        let x = (position % across) as f64 * pitch[0];
        let y = (position / across) as f64 * pitch[1];
        strip.label(frame.caption, [x + width / 2.0, y - 14.0], 15.0);
        strip.place(frame.drawing, [x - low[0], y - low[1]]);
    }
    strip
}

/// The start, the positions at even strides from it, and the end.
fn frames<P: Rules + ?Sized>(rules: &P, moves: &[P::Move]) -> Vec<Frame> {
    let mut state = rules.start();
    let first = Frame { caption: "start".to_owned(), drawing: rules.scene(&state).drawing() };
    let most = ((MOST_PIECES / rules.pieces()) as usize).clamp(2, MOST_FRAMES);
    let stride = moves.len().div_ceil(most - 1).max(1);
    let mut frames = vec![first];
    for (number, step) in (1_usize..).zip(moves) {
        let is_legal = rules.play(&mut state, step).is_ok();
        if is_legal && (number.is_multiple_of(stride) || number == moves.len()) {
            let caption = format!("{number}:  {}", step.played().spelt(" → "));
            frames.push(Frame { caption, drawing: rules.scene(&state).drawing() });
        }
    }
    frames
}
