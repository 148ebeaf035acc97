//! A model's formulas in, [`Statement`]s out: linear comparisons under plain `and` and `or`.
//!
//! Functions, negations, equivalences, `alldiff` and strictness are gone afterwards, for the price
//! of some helper variables. Nothing here makes a row, chooses an M or picks a branch: that is left
//! to `reformulate`.
//!
//! ```text
//! before   not (max(x, y) > 4 and b)
//! after    t >= x;  t >= y;  t <= 4 or not b
//! ```
//!
//! Each rewrite is a pure function in a file of its own: `split`, `compare`, `strict`,
//! `equivalence`, `different`, `indicators`, `max` and `choice`. The [`Simplifier`] walks a
//! formula, and calls them.

mod choice;
mod compare;
mod condition;
mod different;
mod equivalence;
mod fault;
mod holes;
mod indicators;
mod linear;
mod max;
mod meter;
mod ranges;
mod simplifier;
mod split;
mod statement;
mod steps;
mod strict;
mod variables;

pub use condition::{Condition, literal_value};
pub use fault::Fault;
pub use linear::{Linear, RowSense};
pub use meter::Meter;
pub use ranges::{Ranges, Side};
pub use simplifier::Simplifier;
pub use split::{Conjunct, conjuncts};
pub use statement::{Purpose, Statement};
pub use steps::{Steps, common_step};
pub use strict::Strictness;
pub use variables::{Helper, Variables};
