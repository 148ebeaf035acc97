//! A position as a picture in parts, so that one description serves the strip, the animation and the game.

use serde::Serialize;

use super::{Move, Rules};
use crate::render::{Drawing, Xy};

const MOST_FRAMES: usize = 48;
const STRIP_WIDTH: f64 = 1300.0;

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
#[derive(Serialize)]
pub struct Spot {
    pub name: String,
    pub centre: Xy,
    pub size: Xy,
    /// What is there, in words.
    pub content: String,
}

impl Scene {
    pub fn drawing(self) -> Drawing {
        let mut drawing = self.board;
        self.pieces.into_iter().for_each(|piece| drawing.place(piece.look, piece.at));
        drawing
    }
}

/// The positions of a solution side by side; of a long one, evenly spaced positions.
pub fn strip<P: Rules + ?Sized>(rules: &P, moves: &[P::Move]) -> Drawing {
    let mut state = rules.start();
    let first = rules.scene(&state).drawing();
    let [low, high] = first.extent();
    let pitch = [high[0] - low[0] + 28.0, high[1] - low[1] + 52.0];
    let across = ((STRIP_WIDTH / pitch[0]) as usize).max(1);
    let most = ((20_000.0 / rules.pieces()) as usize).clamp(2, MOST_FRAMES);
    let stride = moves.len().div_ceil(most - 1).max(1);
    let mut frames = vec![("start".to_owned(), first)];
    for (number, step) in (1..).zip(moves) {
        if rules.play(&mut state, step).is_ok() && (number % stride == 0 || number == moves.len()) {
            frames.push((
                format!("{number}:  {}", step.text().replace(' ', " → ")),
                rules.scene(&state).drawing(),
            ));
        }
    }
    let mut strip = Drawing::default();
    for (position, (caption, frame)) in frames.into_iter().enumerate() {
        let [x, y] = [(position % across) as f64 * pitch[0], (position / across) as f64 * pitch[1]];
        strip.label(caption, [x + (high[0] - low[0]) / 2.0, y - 14.0], 15.0);
        strip.place(frame, [x - low[0], y - low[1]]);
    }
    strip
}
