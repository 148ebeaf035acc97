//! Contenders and the values of a parameter in, each contender's run at each value out.
//!
//! `race` runs them, and `findings` is what they show. The contenders are a puzzle's methods, or
//! model files with their engines; a program of the user's may run beside either.

mod findings;
mod models;
mod program;
mod puzzle;
mod puzzle_plan;
mod race;
mod setting;

pub use crate::puzzles::Cost;
use findings::Truth;
pub use findings::{Findings, Heat, Subject};
pub use models::{ModelTrial, Sweep, SweepOptions};
pub use program::{Ending, Program};
pub use puzzle::{Comparison, PuzzleTrial, Round};
pub use puzzle_plan::CompareOptions;
pub use race::{Host, Trial};
pub use setting::{MOST_VALUES, Setting};
