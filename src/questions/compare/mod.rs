//! Contenders and the values of a parameter in, each contender's run at each value out.
//!
//! `race` runs them, and `findings` is what they show. The contenders are a puzzle's methods, or
//! model files with their engines; a program of the user's may run beside either. `guess` looks for
//! the rule in the optima, and `grid` lays them out for several parameters.

mod charts;
mod findings;
mod grid;
pub mod guess;
mod models;
mod program;
mod puzzle;
mod race;
mod setting;
pub mod text;

pub use findings::{Findings, Heat, Subject};
pub use models::{ModelTrial, Sweep, SweepOptions};
pub use program::{Ending, Program};
pub use puzzle::{CompareOptions, Comparison, PuzzleTrial, Round};
pub use race::{Trial, TrialRunner};
pub use setting::{Family, MOST_VALUES, Setting};
