//! A solution as the film that a page animates: the start, and for each move the pieces that
//! change.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Move, Piece, Rules};
use crate::render::{Drawing, Xy};

#[derive(Serialize)]
pub struct Film {
    frames: Vec<Frame>,
    /// As SVG. The first is empty.
    looks: Vec<String>,
    #[serde(skip)]
    pub board: Drawing,
    /// With as many empty ones as later positions need.
    #[serde(skip)]
    pub start: Vec<Piece>,
    #[serde(skip)]
    pub extent: [Xy; 2],
}

#[derive(Serialize)]
struct Frame {
    changes: Vec<Change>,
    caption: String,
}

/// Pieces are painted in the order of their numbers.
#[derive(Serialize)]
struct Change {
    piece: usize,
    before: Pose,
    after: Pose,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
struct Pose {
    at: Xy,
    look: usize,
    /// Where it glides in from.
    from: Xy,
}

struct Looks(IndexSet<String>);

impl Looks {
    fn pose(&mut self, piece: &Piece) -> Pose {
        let (look, _) = self.0.insert_full(piece.look.markup().into_string());
        Pose { at: piece.at, look, from: piece.at }
    }
}

pub fn film<P: Rules>(rules: &P, moves: &[P::Move]) -> Film {
    let mut state = rules.start();
    let first = rules.scene(&state);
    let (mut board, mut start) = (first.board, first.pieces);
    let mut cast = start.clone();
    let mut looks = Looks(IndexSet::from([String::new()]));
    let mut frames = Vec::new();
    let mut everything = Drawing::default();
    for step in moves {
        _ = rules.play(&mut state, step);
        let scene = rules.scene(&state);
        let changes = if P::MOVES_ONE_PIECE {
            one_piece(&mut cast, &scene.pieces, &mut looks).into_iter().collect()
        } else {
            everything.path(pictured(&scene.pieces).extent(), Default::default());
            redrawn(&std::mem::replace(&mut cast, scene.pieces), &cast, &mut looks)
        };
        let empty = Piece { at: [0.0; 2], look: Drawing::default() };
        start.resize(start.len().max(cast.len()), empty);
        frames.push(Frame { changes, caption: step.played().spelt(" → ") });
        board = scene.board;
    }
    everything.shapes.extend(
        [board.clone(), pictured(&start), pictured(&cast)].into_iter().flat_map(|part| part.shapes),
    );
    Film { frames, looks: looks.0.into_iter().collect(), board, start, extent: everything.extent() }
}

fn pictured(pieces: &[Piece]) -> Drawing {
    let mut drawing = Drawing::default();
    for piece in pieces.iter().filter(|piece| !piece.look.shapes.is_empty()) {
        drawing.place(piece.look.clone(), piece.at);
    }
    drawing
}

fn one_piece(cast: &mut [Piece], next: &[Piece], looks: &mut Looks) -> Option<Change> {
    let (piece, arrived) = (newcomer(cast, next)?, &next[newcomer(next, cast)?]);
    let before = Pose { from: arrived.at, ..looks.pose(&cast[piece]) };
    let after = Pose { from: before.at, ..looks.pose(arrived) };
    cast[piece] = arrived.clone();
    Some(Change { piece, before, after })
}

/// The first of the pieces that stands where none of the others does.
fn newcomer(pieces: &[Piece], others: &[Piece]) -> Option<usize> {
    let place = |piece: &Piece| piece.at.map(f64::to_bits);
    let taken: FxHashSet<_> = others.iter().map(place).collect();
    pieces.iter().position(|piece| !taken.contains(&place(piece)))
}

/// A shape that is gone from one place, and looks like one that is new in another, has moved. If
/// more of one look are gone than are new, as when a peg jumps over another, the farthest has
/// moved.
fn redrawn(earlier: &[Piece], later: &[Piece], looks: &mut Looks) -> Vec<Change> {
    let [mut before, mut after]: [Vec<Pose>; 2] =
        [earlier, later].map(|pieces| pieces.iter().map(|piece| looks.pose(piece)).collect());
    let (mut gone, new) = (missing(&before, &after), missing(&after, &before));
    for (look, new) in new {
        let gone = gone.entry(look).or_default();
        for (count, &target) in new.iter().enumerate().take(gone.len()) {
            let [x, y] = after[target].at;
            let way = |place: &usize| {
                (before[gone[*place]].at[0] - x).hypot(before[gone[*place]].at[1] - y)
            };
            let choices = 0..=gone.len().saturating_sub(new.len() - count);
            let source = gone.remove(choices.max_by(|a, b| way(a).total_cmp(&way(b))).unwrap_or(0));
            (before[source].from, after[target].from) = (after[target].at, before[source].at);
        }
    }
    let empty = Pose { at: [0.0; 2], look: 0, from: [0.0; 2] };
    let change = |piece: usize| {
        let [before, after] =
            [&before, &after].map(|poses| poses.get(piece).copied().unwrap_or(empty));
        (before != after).then_some(Change { piece, before, after })
    };
    (0..before.len().max(after.len())).filter_map(change).collect()
}

/// By look, the poses that the others do not have.
fn missing(poses: &[Pose], others: &[Pose]) -> FxHashMap<usize, Vec<usize>> {
    let key = |pose: &Pose| (pose.look, pose.at.map(f64::to_bits));
    let known: FxHashSet<_> = others.iter().map(key).collect();
    let mut missing = FxHashMap::<usize, Vec<usize>>::default();
    for (place, pose) in poses.iter().enumerate().filter(|(_, pose)| !known.contains(&key(pose))) {
        missing.entry(pose.look).or_default().push(place);
    }
    missing
}
