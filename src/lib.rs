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
//! | Follow the simplex method, or derive cuts | [`Document::simplex`], [`CutOptions`] |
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

#[cfg(any(feature = "cli", feature = "page"))]
mod app;
mod base;
mod cp;
mod input;
#[cfg(test)]
#[path = "../tests/internal/mod.rs"]
mod internal;
mod mip;
mod model;
mod puzzles;
mod questions;
mod render;
mod solve;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use app::cli::{Allocator, run_command_line};
#[cfg(feature = "page")]
#[doc(hidden)]
pub use app::web::page::answer_the_page;
pub use base::control::Progress;
pub use base::error::{Error, ErrorKind};
pub use base::fraction::Fraction;
pub use base::limits::Limit;
pub use base::options::{Exact, Logic, Options, Shortcut, Solver};
pub use base::remedy::Remedy;
pub use base::source::Source;
pub use input::format::Format;
pub use input::lang::Data;
pub use model::{
    Entry, Expr, Formula, Index, Label, Model, Outcome, Solution, Status, Values, Var,
};
pub use questions::Document;
pub use questions::compare::SweepOptions;
pub use questions::cutting_planes::{CutKind, CutOptions};
pub use questions::marking::DiffOptions;
pub use questions::optima::AllOptions;
pub use questions::simplex::method::PivotRule;
pub use questions::simplex::{SimplexOptions, StepForm};
pub use questions::tree::TreeOptions;
pub use questions::tree::grow::Order;
pub use questions::tree::rules::Branching;

/// What a [`Document`]'s questions return.
///
/// A report prints as the text of the matching command, and its `Serialize` gives that command's
/// JSON.
pub mod report {
    pub use crate::mip::{Rule, Size};
    pub use crate::model::Proof;
    pub use crate::model::{Dominance, Structure, StructureKind};
    pub use crate::questions::Decided;
    pub use crate::questions::compare::Sweep;
    pub use crate::questions::compare::guess::Recurrence;
    pub use crate::questions::conflict::Conflict;
    pub use crate::questions::cut::dimension::Dimensions;
    pub use crate::questions::cut::{Cut, Separation, Validity};
    pub use crate::questions::cutting_planes::{CuttingPlanes, DerivedCut};
    pub use crate::questions::dual::{Complement, Dual};
    pub use crate::questions::duals::ray::Ray;
    pub use crate::questions::duals::{Duals, Price};
    pub use crate::questions::explain::{ExplainedRow, Explanation, Linearisation, Oversized};
    pub use crate::questions::export::Export;
    pub use crate::questions::marking::Difference;
    pub use crate::questions::marking::diff::{
        Broken, Check, Counterexample, Enforcement, Equivalence, Guess, Point,
    };
    pub use crate::questions::optima::{Optima, Tally};
    pub use crate::questions::simplex::{Pivot, Simplex, SimplexTableau};
    pub use crate::questions::solve::Answer;
    pub use crate::questions::solve::output::{Output, Workings};
    pub use crate::questions::solve::relax::{LpPoint, Relaxation};
    pub use crate::questions::tree::grow::Fate;
    pub use crate::questions::tree::{Branch, Node, Tree};
}

/// Puzzles that are solved three ways, as a MIP, by a search and by a formula, which confirm each
/// other.
///
/// Start at [`Puzzle`](puzzle::Puzzle).
pub mod puzzle {
    pub use crate::base::count::Count;
    pub use crate::puzzles::{
        Arguments, CrossCheck, Fact, Facts, Instance, LeftOut, MovesCheck, Place, Played, Puzzle,
        Request,
    };
    pub use crate::questions::compare::{CompareOptions, Comparison, Round};
    pub use crate::solve::{Evidence, Method, Minimum, Run};
}

/// The examples in the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
