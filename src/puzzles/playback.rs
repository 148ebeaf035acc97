//! A solution's moves, played again for a list, a file, a picture, or the film that a page
//! animates.

use std::io::{self, Write};

use indexmap::IndexSet;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{Description, Move, Piece, Plan, Played, Replay, Rules};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, ErrorKind, Result};
use crate::render::{Drawing, Xy};

/// Lines are handed on, and the clock is looked at, once there are this many bytes of them.
const BYTES_AT_ONCE: usize = 1 << 16;

/// All but `write` hold the moves in memory.
pub(crate) trait Playback: Send + Sync {
    fn length(&self) -> &Count;
    fn moves(&self) -> Vec<Played>;
    fn describe(&self) -> Description;
    fn picture(&self) -> Drawing;
    fn film(&self) -> Film;
    /// Streams the moves through the rules and into a file. They must cost what is claimed.
    fn write(
        &self,
        out: &mut dyn Write,
        cost: Option<&Count>,
        control: &Control,
    ) -> io::Result<Result<()>>;
}

pub struct Solution<'p, P: Rules> {
    pub rules: &'p P,
    pub plan: Plan<'p, P::Move>,
}

impl<P: Rules> Solution<'_, P> {
    fn listed(&self) -> Vec<P::Move> {
        self.plan.moves().collect()
    }
}

impl<P: Rules> Playback for Solution<'_, P> {
    fn length(&self) -> &Count {
        &self.plan.length
    }

    fn moves(&self) -> Vec<Played> {
        self.plan.moves().map(|step| step.played()).collect()
    }

    fn describe(&self) -> Description {
        self.rules.describe(Some(&self.listed()))
    }

    fn picture(&self) -> Drawing {
        self.rules.picture(&self.listed())
    }

    fn film(&self) -> Film {
        film(self.rules, &self.listed())
    }

    fn write(
        &self,
        out: &mut dyn Write,
        cost: Option<&Count>,
        control: &Control,
    ) -> io::Result<Result<()>> {
        let mut replay = Replay::new(self.rules);
        let mut lines = Vec::new();
        for step in self.plan.moves() {
            if let Err(rule) = replay.play(&step) {
                return Ok(Err(failed_replay(&rule)));
            }
            step.write(&mut lines);
            lines.push(b'\n');
            if lines.len() >= BYTES_AT_ONCE {
                out.write_all(&lines)?;
                lines.clear();
                if let Err(stop) = control.check("writing the moves") {
                    return Ok(Err(stop));
                }
            }
        }
        out.write_all(&lines)?;
        Ok(replay.confirm(cost).map_err(|fault| failed_replay(&fault)))
    }
}

fn failed_replay(fault: &str) -> Error {
    Error::new(ErrorKind::Unverified, format!("the solution failed its replay: {fault}"))
}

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
