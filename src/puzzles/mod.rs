//! Puzzles that are solved three ways: as a MIP, by a search and by a formula.
//!
//! No method sees another's answer. Each gives moves, which are replayed by the rules that judge a
//! person's. A puzzle is a folder with a [`Descriptor`], and [`ALL`] is the one list of them.
//! `own` is the descriptor of all puzzles that are stated in a file.

mod arguments;
mod check;
mod coins;
mod cross_check;
mod descriptor;
mod facts;
mod film;
mod flow;
mod found;
pub mod game;
mod hanoi;
mod instance;
mod method;
mod mip;
pub mod own;
mod page;
mod picture;
mod playback;
mod puzzle;
mod request;
mod rules;
mod run;
mod scene;
mod slide;
mod step;
mod text;
#[cfg(test)]
pub mod toy;

pub use arguments::Arguments;
pub use check::MovesCheck;
pub use cross_check::{CrossCheck, LeftOut};
pub use descriptor::{About, Descriptor, Handling, ModelFile, Parameter, ParameterKind};
pub use facts::{Fact, Facts};
pub use film::Film;
pub use found::{Found, Plan};
pub use instance::Instance;
pub use method::{Approach, Reach};
pub use mip::{Entries, Modelled, data_text};
pub use puzzle::Puzzle;
pub use request::Request;
pub use rules::{Description, Move, Place, Played, Replay, Rules};
pub use scene::{Piece, Scene, Spot};

static ALL: [Puzzle; 3] =
    [Puzzle(&coins::DESCRIPTOR), Puzzle(&slide::DESCRIPTOR), Puzzle(&hanoi::DESCRIPTOR)];
