//! Puzzles that are solved three ways: as a MIP, by a search and by a formula.
//!
//! No method sees another's answer. Each gives moves, which are replayed by the rules that judge a person's.

pub mod coins;
mod count;
mod cross_check;
mod flow;
pub mod hanoi;
mod method;
mod mip;
mod picture;
mod replay;
mod scene;
pub mod slide;
mod step;

use serde::Serialize;
use serde_json::{Map, Value};

pub use count::Count;
pub use cross_check::{CrossCheck, Request, Verdict, cross_check, judge};
pub use method::{Approach, Evidence, Found, Method, Plan, Reach, Run, run};
pub use mip::{Answer, Formulation, Modelled, data_text};
pub use replay::{Replay, judge_moves};
pub use scene::{Piece, Scene, Spot};

use crate::base::control::Control;
use crate::base::error::Result;
use crate::render::Drawing;

/// The text form of a move: one line of a moves file.
pub trait Move: Clone + Serialize + 'static {
    fn parse(line: &str) -> Result<Self, String>;
    fn write(&self, line: &mut Vec<u8>);

    fn text(&self) -> String {
        let mut line = Vec::new();
        self.write(&mut line);
        String::from_utf8_lossy(&line).into_owned()
    }
}

/// One instance of a puzzle: how it is played, and how it looks.
pub trait Rules {
    type State: Clone;
    type Move: Move;

    fn title(&self) -> String;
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
}

/// The three ways to solve an instance.
pub trait Puzzle: Rules {
    /// The bundled models, the most instructive first.
    const FORMULATIONS: &'static [Formulation];
    /// A longer solution is replayed only while it is written to a file.
    const LONGEST_REPLAY: u64;

    fn reach(&self, approach: Approach) -> Reach;
    fn formula(&self, control: &Control) -> Result<Found<'_, Self::Move>>;
    fn search(&self, control: &Control) -> Result<Found<'_, Self::Move>>;
    fn modelled(&self, formulation: Formulation) -> Modelled<'_, Self::Move>;
    /// The first move of a cheapest way to finish from here, if there is one.
    fn hint(&self, state: &Self::State, control: &Control) -> Result<Option<Self::Move>>;
}

#[derive(Default)]
pub struct Description {
    pub text: String,
    pub facts: Map<String, Value>,
}
