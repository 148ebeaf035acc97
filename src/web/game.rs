//! A puzzle played in the browser. The page sends all its moves each time, and the rules here judge them.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::puzzles::{Move, Puzzle, Replay, Spot};

const MOST_MOVES: usize = 20_000;

#[derive(Deserialize)]
pub struct Turn {
    /// As in a moves file.
    pub moves: Vec<String>,
    #[serde(default)]
    pub hint: bool,
    /// A piece with only one legal move makes it as soon as it is picked.
    #[serde(skip)]
    pub one_click: bool,
}

/// The position after the moves, up to the first that is refused.
pub fn view<P: Puzzle>(puzzle: &P, turn: &Turn) -> Result<Value> {
    if turn.moves.len() > MOST_MOVES {
        return Err(Error::invalid(format!("a game has at most {MOST_MOVES} moves")));
    }
    let control = Control::default().within(Some(std::time::Duration::from_secs(5)));
    let mut replay = Replay::new(puzzle);
    let refused =
        turn.moves.iter().find_map(|line| P::Move::parse(line).and_then(|step| replay.play(&step)).err());
    let hint = if turn.hint { puzzle.hint(&replay.state, &control)? } else { None };
    let mut scene = puzzle.scene(&replay.state);
    let spots = std::mem::take(&mut scene.spots);
    let only_target = |from: &Spot| {
        let is_legal = |to: &&Spot| {
            P::Move::parse(&format!("{} {}", from.name, to.name))
                .and_then(|step| puzzle.play(&mut replay.state.clone(), &step))
                .is_ok()
        };
        let targets: Vec<_> = spots.iter().filter(|_| turn.one_click).filter(is_legal).collect();
        if let [only] = targets[..] { Some(only.name.clone()) } else { None }
    };
    let spots: Vec<_> = spots.iter().map(|spot| json!({"name": spot.name, "centre": spot.centre, "size": spot.size, "content": spot.content, "only": only_target(spot)})).collect();
    Ok(json!({
        "picture": scene.drawing().svg(&puzzle.title()).into_string(),
        "spots": spots,
        "length": replay.length,
        "optimum": puzzle.search(&control)?.cost,
        "solved": puzzle.is_solved(&replay.state),
        "refused": refused,
        "hint": hint.map(|step| step.text()),
    }))
}
