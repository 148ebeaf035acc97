//! How one instance of a puzzle is played, and the replay that holds any moves to those rules.

use std::fmt;

use serde::{Serialize, Serializer};

use super::{Facts, Scene, scene};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text::joined;
use crate::render::Drawing;

/// A move, whose text is one line of a moves file: its name, or the place that it leaves and the
/// one that it reaches.
pub trait Move: Send + Sync + Clone + 'static {
    fn write(&self, line: &mut Vec<u8>);
    /// The move as a report has it.
    fn played(&self) -> Played;

    fn text(&self) -> String {
        let mut line = Vec::new();
        self.write(&mut line);
        String::from_utf8_lossy(&line).into_owned()
    }
}

pub trait Rules: Send + Sync + 'static {
    type State: Clone;
    type Move: Move;

    /// Each move takes one piece of the scene elsewhere. If not, each position is drawn afresh.
    const MOVES_ONE_PIECE: bool = true;

    /// From a line of a moves file.
    fn read(&self, line: &str) -> Result<Self::Move, String>;
    fn title(&self) -> String;
    /// What is to be reached, in sentences.
    fn goal(&self) -> String;
    fn start(&self) -> Self::State;
    /// Makes a move and returns its cost, or says which rule it breaks.
    fn play(&self, state: &mut Self::State, step: &Self::Move) -> Result<u64, String>;
    fn is_solved(&self, state: &Self::State) -> bool;
    /// How many coins, cells or disks there are.
    fn pieces(&self) -> f64;
    fn scene(&self, state: &Self::State) -> Scene;
    /// What there is to say of the instance, and of a solution if its moves are at hand.
    fn describe(&self, moves: Option<&[Self::Move]>) -> Description;

    fn picture(&self, moves: &[Self::Move]) -> Drawing {
        scene::strip(self, moves)
    }

    /// What still keeps the position from the goal, if a player might overlook that.
    fn near_miss(&self, _: &Self::State) -> Option<&'static str> {
        None
    }

    /// For a player who picks a move by its name.
    fn legal_moves(&self, _: &Self::State) -> Vec<Self::Move> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Description {
    pub text: String,
    pub facts: Facts,
    /// The text has the moves in it.
    pub lists_the_moves: bool,
}

/// One move of a solution. It prints as a line of a moves file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Played {
    /// What else there is to say of it, such as which `disk` it moves.
    pub facts: Facts,
    /// A move of a puzzle file has a name, such as `Ferry[goat]`, and no places. In JSON it is that
    /// name alone.
    pub name: Option<String>,
    /// Where the piece was.
    pub from: Place,
    /// Where it goes.
    pub to: Place,
}

/// Where a piece can be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Place {
    /// Row, column and any further coordinates, from 1 at the top left of the start picture.
    Cell(Vec<i64>),
    /// A place with a name, such as a post.
    Named(String),
    /// The move has a name instead.
    Unknown,
}

impl Played {
    pub(crate) fn between(from: Place, to: Place) -> Self {
        Self { facts: Facts::default(), name: None, from, to }
    }

    /// For people, with this arrow between two places.
    pub(crate) fn spelt(&self, arrow: &str) -> String {
        self.name.clone().unwrap_or_else(|| format!("{}{arrow}{}", self.from, self.to))
    }
}

impl Serialize for Played {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            facts: &'a Facts,
            from: &'a Place,
            to: &'a Place,
        }
        match self {
            Played { name: Some(name), .. } => name.serialize(serializer),
            Played { facts, from, to, .. } => Json { facts, from, to }.serialize(serializer),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Cell(coordinates) => joined(coordinates, ",").fmt(f),
            Place::Named(name) => name.fmt(f),
            Place::Unknown => Ok(()),
        }
    }
}

impl fmt::Display for Played {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(" "))
    }
}

pub struct Replay<'p, P: Rules + ?Sized> {
    rules: &'p P,
    pub state: P::State,
    pub length: u64,
    pub cost: u64,
}

impl<'p, P: Rules + ?Sized> Replay<'p, P> {
    pub fn new(rules: &'p P) -> Self {
        Self { rules, state: rules.start(), length: 0, cost: 0 }
    }

    #[inline]
    pub fn play(&mut self, step: &P::Move) -> Result<(), String> {
        self.cost += self.rules.play(&mut self.state, step)?;
        self.length += 1;
        Ok(())
    }

    /// The moves so far solve the puzzle, at the cost that was claimed.
    pub fn confirm(&self, claimed: Option<&Count>) -> Result<(), String> {
        if !self.rules.is_solved(&self.state) {
            return Err("its moves do not solve the puzzle".to_owned());
        }
        match claimed {
            Some(claimed) if claimed.to_u64() != Some(self.cost) => {
                Err(format!("its moves cost {}, not {claimed}", self.cost))
            }
            _ => Ok(()),
        }
    }
}

pub struct Judgement {
    pub length: u64,
    /// Of the moves up to the first illegal one.
    pub cost: u64,
    pub is_solved: bool,
    /// That move's number, and the rule that it breaks.
    pub illegal: Option<(u64, String)>,
}

/// Judges a moves file: one move a line; empty lines and what follows a `#` are skipped.
pub fn judge_moves<P: Rules>(rules: &P, file: &Source) -> Result<Judgement> {
    let mut replay = Replay::new(rules);
    let mut length = 0;
    let mut illegal = None;
    let lines = file.text.lines().map(|line| without_its_comment(line).trim());
    for line in lines.filter(|line| !line.is_empty()) {
        let step = rules.read(line).map_err(|message| file.error(file.span_of(line), message))?;
        length += 1;
        if illegal.is_none() {
            illegal = replay.play(&step).err().map(|rule| (length, rule));
        }
    }
    let is_solved = illegal.is_none() && rules.is_solved(&replay.state);
    Ok(Judgement { length, cost: replay.cost, is_solved, illegal })
}

/// A `#` in the subscripts of a move is part of a label.
fn without_its_comment(line: &str) -> &str {
    let mut before = line.match_indices('#').map(|(place, _)| &line[..place]);
    before.find(|text| text.rfind('[') <= text.rfind(']')).unwrap_or(line)
}
