//! The games: what the page is told of each puzzle, and one turn of play.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::puzzles::game::{Turn, View};
use crate::puzzles::{Arguments, Handling, ParameterKind, Puzzle};

const LARGEST_GAME: u64 = 8;

#[derive(Serialize)]
pub struct Game {
    name: &'static str,
    title: &'static str,
    rules: &'static str,
    unit: &'static str,
    n: u64,
    handling: Handling,
    /// The values on offer for each parameter that varies the game.
    variants: BTreeMap<&'static str, &'static [&'static str]>,
}

pub fn games() -> Vec<Game> {
    Puzzle::all().map(game).collect()
}

fn game(puzzle: Puzzle) -> Game {
    let about = puzzle.about();
    let mut variants = BTreeMap::new();
    for parameter in about.parameters {
        if let ParameterKind::Variant { offered } = parameter.kind {
            variants.insert(parameter.name, offered);
        }
    }
    Game {
        name: about.name,
        title: about.title,
        rules: about.rules,
        unit: about.size_label,
        n: about.game_size,
        handling: about.handling,
        variants,
    }
}

#[derive(Deserialize)]
pub struct Play {
    #[serde(deserialize_with = "puzzle_by_name")]
    kind: Puzzle,
    n: u64,
    #[serde(flatten)]
    turn: Turn,
    /// Those that name one of the puzzle's variants count.
    #[serde(flatten)]
    others: BTreeMap<String, Value>,
}

fn puzzle_by_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Puzzle, D::Error> {
    Puzzle::named(&String::deserialize(deserializer)?).map_err(de::Error::custom)
}

impl Play {
    pub fn view(&self, options: &Options) -> Result<View> {
        if self.n > LARGEST_GAME {
            return Err(Error::invalid(format!("a game's size is at most {LARGEST_GAME}")));
        }
        let mut variant = Arguments::new();
        for parameter in self.kind.about().variants() {
            match self.others.get(parameter.name) {
                Some(Value::String(word)) => variant = variant.set(parameter.name, word),
                Some(other) => variant = variant.set(parameter.name, other),
                None => {}
            }
        }
        self.kind.variant_of_size(self.n, &variant)?.inner.view(&self.turn, options)
    }
}
