//! Puzzles that are solved three ways: as a MIP, by a search and by a formula.
//!
//! No method sees another's answer. Each gives moves, which are replayed by the rules that judge a
//! person's. A puzzle is a folder with a [`Descriptor`], and [`ALL`] is the one list of them.

mod coins;
mod hanoi;
mod slide;

mod arguments;
mod check;
mod cost;
mod count;
mod cross_check;
mod descriptor;
mod facts;
mod film;
mod flow;
mod found;
pub mod game;
mod instance;
mod judge;
mod method;
mod mip;
mod picture;
mod playback;
mod puzzle;
mod replay;
mod request;
mod rules;
mod run;
mod scene;
mod step;
#[cfg(test)]
pub mod toy;

pub use arguments::Arguments;
pub use check::MovesCheck;
pub use cost::Cost;
pub use count::Count;
pub use cross_check::{CrossCheck, LeftOut};
pub use descriptor::{
    About, Descriptor, Formulation, Handling, ModelFile, Parameter, ParameterKind, Technique,
};
pub use facts::{Fact, Facts};
pub use film::Film;
pub use found::{Found, Plan};
pub use instance::Instance;
pub use judge::Minimum;
pub use judge::{Ruling, judge};
pub use method::{Approach, Evidence, Method, Reach};
pub use mip::{Answer, Modelled, data_text};
pub use puzzle::Puzzle;
pub use replay::Replay;
pub use request::Request;
pub use rules::{Description, Move, Place, Played, Rules};
pub use run::Run;
pub use scene::{Piece, Scene, Spot};

static ALL: [Puzzle; 3] =
    [Puzzle(&coins::DESCRIPTOR), Puzzle(&slide::DESCRIPTOR), Puzzle(&hanoi::DESCRIPTOR)];
