//! `max` in, a helper and what ties it down out. `min` and `abs` are written with `max`.
//!
//! ```text
//! before   max(x, y) <= 4            max(x, y) >= 4
//! after    t <= 4;  t >= x;  t >= y    t >= 4;  t <= x or t <= y
//! ```
//!
//! The helper is tied only from the side that matters, so the first use takes no choice.

use super::compare::at_most_zero;
use super::{Condition, Helper, Linear, Purpose, RowSense, Statement, Variables};

pub fn helper(pieces: &[Linear], variables: &Variables) -> Helper {
    let bottoms = pieces.iter().map(|piece| variables.ranges.least(piece));
    let lower = bottoms.reduce(f64::max).unwrap_or(0.0);
    let is_absolute_value = matches!(pieces, [a, b] if *a == b.clone().scaled(-1.0));
    Helper::one_of(pieces, if is_absolute_value { lower.max(0.0) } else { lower }, variables)
}

pub fn at_least_every_piece(helper: u32, pieces: &[Linear]) -> Vec<Statement> {
    let at_least = |excess| Statement::compare(excess, RowSense::Ge, Purpose::Max);
    excesses(helper, pieces).map(at_least).collect()
}

pub fn at_most_some_piece(helper: u32, pieces: &[Linear], variables: &Variables) -> Vec<Statement> {
    let branches = excesses(helper, pieces).map(|excess| at_most_zero(excess, variables));
    // A branch that is not chosen is loosened up to the helper's range, so that must be kept.
    vec![Statement::Cap(helper), Statement::Require(Condition::any(branches.collect()))]
}

fn excesses(helper: u32, pieces: &[Linear]) -> impl Iterator<Item = Linear> {
    pieces.iter().map(move |piece| Linear::column(helper).plus(-1.0, piece))
}
