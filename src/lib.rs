//! Integer programming with logical constraints. State a model with `or`, `implies`, `abs` and the
//! like; it is turned into a MIP, solved by HiGHS, and the answer is checked against the model as
//! you wrote it.
//!
//! Two jobs share a machine, so one must end before the other starts:
//!
//! ```
//! use puzzlemip::{Expr, Model};
//!
//! let mut model = Model::new();
//! let paint = model.continuous("paint", 0.0..=10.0);
//! let weld = model.continuous("weld", 1.0..=10.0);
//! let overtime = model.binary("overtime");
//! let finish = Expr::max([paint + 3, weld + 2]);
//!
//! model.require("one at a time", (paint + 3).le(weld) | (weld + 2).le(paint));
//! model.require("the shift ends at 4", finish.clone().le(4) | overtime);
//! model.minimize(finish + 10 * overtime);
//!
//! let best = model.solve()?.optimal().expect("the jobs fit");
//! assert_eq!((best.value(paint), best.value(weld)), (0.0, 3.0));
//! assert!(best.holds(overtime));
//! # Ok::<(), puzzlemip::Error>(())
//! ```
//!
//! [`Var`] and [`Expr`] are numbers, and [`Formula`] is a truth value. Every M comes from bounds
//! that you declare or that your linear constraints imply; none is guessed.
//!
//! | to | start at |
//! | --- | --- |
//! | Build a model in Rust | [`Model`] |
//! | Load a model file with its data | [`Document`], [`Data`] |
//! | Get duals, all optima, a conflict, a tree, a diff or an LP file | [`Document`], [`report`] |
//! | Read values by name and index | [`Values`] |
//! | Set limits, or follow progress | [`Options`] |
//! | Show an error at its line | [`Error`] |
//! | Solve models over the values of a parameter | [`Sweep`](report::Sweep) |
//! | Solve a puzzle, or compare its methods | [`puzzle`] |
//!
//! Nothing here prints or exits. The default feature `cli` is for the `puzzlemip` command alone, so
//! a program can leave it out with `default-features = false`.
//!
//! What this page lists is kept working in later releases, and so are the fields of a report's
//! JSON. Outside that promise are hidden items, the wording of text, the traits of `clap`, and
//! those of `serde` on anything but a report.
#![deny(missing_docs, unsafe_code)]
// What only the command uses is checked in the build that has the command.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
mod base;
mod bundled;
#[cfg(feature = "cli")]
mod cli;
mod compare;
mod decompose;
mod document;
mod format;
mod lang;
mod model;
#[cfg(test)]
mod oracle;
mod present;
#[cfg(feature = "cli")]
mod process;
mod puzzles;
#[cfg(test)]
mod random_models;
mod reformulate;
mod render;
mod simplify;
mod solve;
mod translate;
#[cfg(feature = "cli")]
mod web;

pub use analysis::tree::{Branching, Order};
pub use base::control::Progress;
pub use base::error::{Error, ErrorKind};
pub use base::limits::Limit;
pub use base::options::{Exact, Logic, Options, Shortcut, Solver};
pub use base::remedy::Remedy;
pub use base::source::Source;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{Allocator, run_command_line};
pub use compare::SweepOptions;
pub use document::Document;
pub use document::all::AllOptions;
pub use document::diff::DiffOptions;
pub use document::tree::TreeOptions;
pub use format::Format;
pub use lang::Data;
pub use model::{Entry, Expr, Formula, Index, Label, Model, Values, Var};
pub use solve::{Outcome, Solution, Status};

/// What a [`Document`]'s questions return.
///
/// A report prints as the text of the matching command, and its `Serialize` gives that command's
/// JSON.
pub mod report {
    pub use crate::analysis::diff::{
        Broken, Check, Counterexample, Enforcement, Equivalence, Guess, Point,
    };
    pub use crate::analysis::tree::Fate;
    pub use crate::compare::Sweep;
    pub use crate::document::Decided;
    pub use crate::document::all::{Optima, Tally};
    pub use crate::document::cut::{Cut, Separation, Validity};
    pub use crate::document::diff::Difference;
    pub use crate::document::duals::{Duals, Price};
    pub use crate::document::explain::{ExplainedRow, Explanation, Linearisation, Oversized};
    pub use crate::document::export::Export;
    pub use crate::document::relax::{LpPoint, Relaxation};
    pub use crate::document::solve::Answer;
    pub use crate::document::tree::{Branch, Node, Tree};
    pub use crate::document::why::Conflict;
    pub use crate::document::workings::{Dominance, Output, Workings};
    pub use crate::reformulate::{Rule, Size};
    pub use crate::solve::Proof;
}

/// Puzzles that are solved three ways, as a MIP, by a search and by a formula, which confirm each
/// other.
///
/// Start at [`Puzzle`](puzzle::Puzzle).
pub mod puzzle {
    pub use crate::compare::{CompareOptions, Comparison, Round};
    pub use crate::puzzles::{
        Arguments, Count, CrossCheck, Evidence, Fact, Facts, Instance, LeftOut, Method, Minimum,
        MovesCheck, Place, Played, Puzzle, Request, Run,
    };
}

/// The examples in the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
