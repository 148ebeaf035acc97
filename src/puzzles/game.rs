//! A player's moves in, the position after them out. A page sends all its moves each time.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Descriptor, Handling, Move, Replay, Rules, Spot};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::render::Colour;

const MOST_MOVES: usize = 20_000;
const MOST_TIME: Duration = Duration::from_secs(5);

#[derive(Default, Serialize, Deserialize)]
pub struct Turn {
    /// As in a moves file.
    pub moves: Vec<String>,
    #[serde(default)]
    pub hint: bool,
    /// The page has been told before, so no search is needed for it.
    #[serde(default)]
    pub knows_the_optimum: bool,
}

/// The position after the moves, up to the first that is refused.
#[derive(Serialize)]
pub struct View {
    pub rules: String,
    /// As SVG.
    pub picture: String,
    pub spots: Vec<Target>,
    /// The legal moves, where they are picked by name.
    pub offered: Vec<String>,
    pub length: u64,
    pub cost: u64,
    pub optimum: Option<Count>,
    pub solved: bool,
    /// The rule that the refused move breaks.
    pub refused: Option<String>,
    pub hint: Option<String>,
    pub near_miss: Option<&'static str>,
}

#[derive(Serialize)]
pub struct Target {
    #[serde(flatten)]
    spot: Spot,
    /// Where the piece on it goes as soon as it is picked.
    only: Option<String>,
}

pub fn view<P: Rules>(
    descriptor: &Descriptor<P>,
    rules: &P,
    turn: &Turn,
    options: &Options,
) -> Result<View> {
    if turn.moves.len() > MOST_MOVES {
        return Err(Error::invalid(format!("a game has at most {MOST_MOVES} moves")));
    }
    let control = options.control.for_a_helper().within(Some(MOST_TIME));
    let mut replay = Replay::new(rules);
    let mut play = |line: &String| {
        if rules.is_solved(&replay.state) {
            return Err("the puzzle is solved already".to_owned());
        }
        replay.play(&rules.read(line)?)
    };
    let refused = turn.moves.iter().find_map(|line| play(line).err());
    let hint = if turn.hint { (descriptor.hint)(rules, &replay.state, &control)? } else { None };

    let mut scene = rules.scene(&replay.state);
    let spots = std::mem::take(&mut scene.spots);
    let target = |spot: &Spot| {
        let is_quick = descriptor.about.handling == Handling::Slid;
        let only = if is_quick { only_move(rules, &replay.state, spot, &spots) } else { None };
        Target { spot: spot.clone(), only }
    };
    let hint = hint.map(|step| step.text());
    let mut drawing = scene.drawing();
    let centre = |name: &str| Some(spots.iter().find(|spot| spot.name == name)?.centre);
    if let Some((from, to)) = hint.as_ref().and_then(|hint| hint.split_once(' '))
        && let Some((from, to)) = centre(from).zip(centre(to))
    {
        drawing.arrow(from, to, Colour::GREEN, 3.5);
    }
    Ok(View {
        rules: format!("{} {}", rules.goal(), descriptor.about.rules),
        picture: drawing.svg(&rules.title()).into_string(),
        spots: spots.iter().map(target).collect(),
        offered: rules.legal_moves(&replay.state).iter().map(Move::text).collect(),
        length: replay.length,
        cost: replay.cost,
        optimum: (!turn.knows_the_optimum)
            .then(|| (descriptor.search.solve)(rules, &control).ok()?.cost)
            .flatten(),
        solved: rules.is_solved(&replay.state),
        refused,
        hint,
        near_miss: rules.near_miss(&replay.state),
    })
}

/// The spot that the piece on `from` can go to, if there is exactly one.
fn only_move<P: Rules>(rules: &P, state: &P::State, from: &Spot, spots: &[Spot]) -> Option<String> {
    let is_legal = |to: &&Spot| {
        let step = rules.read(&format!("{} {}", from.name, to.name));
        step.and_then(|step| rules.play(&mut state.clone(), &step)).is_ok()
    };
    match spots.iter().filter(is_legal).collect::<Vec<_>>()[..] {
        [only] => Some(only.name.clone()),
        _ => None,
    }
}
