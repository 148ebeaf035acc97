//! Integer programming with logical constraints. State a model with `or`, `implies`, `abs` and the like; it is
//! turned into a MIP, solved by HiGHS, and the answer is checked against the model as you wrote it.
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
//! [`Var`] and [`Expr`] are numbers, and [`Formula`] is a truth value. Every M comes from bounds that you declare
//! or that your linear constraints imply; none is guessed. Nothing here prints or exits.
//!
//! What this page lists is kept working in later releases. Hidden items, and the traits of `serde` and `clap`
//! on these types, serve the `puzzlemip` binary alone.
#![deny(missing_docs, unsafe_code)]

mod analysis;
mod base;
mod bundled;
mod cli;
mod format;
mod lang;
mod model;
#[cfg(test)]
mod oracle;
mod puzzles;
#[cfg(test)]
mod random_models;
mod reformulate;
mod render;
mod solve;
mod web;

pub use base::control::Progress;
pub use base::error::{Error, ErrorKind};
pub use base::options::{Exact, Logic, Options, Shortcut, Solver};
#[doc(hidden)]
pub use cli::{Allocator, run_command_line};
pub use model::{Expr, Formula, Model, Var};
pub use solve::{Outcome, Solution};
