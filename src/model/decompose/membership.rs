//! `in` as an `or`. For a whole value, each run of neighbours is one branch.
//!
//! ```text
//! before   d in [1 2 3 7]
//! after    1 <= d <= 3 or d = 7
//! ```

use super::helpers::{Argument, Helpers};
use crate::base::error::Result;
use crate::model::formula::Formula;

pub fn decompose(subject: &Argument, values: &[f64], helpers: &mut Helpers) -> Result<Formula> {
    helpers.spend(values.len() * subject.expr.len())?;
    helpers.note("in: a branch for each value, or for each run of whole ones");
    let is_whole = subject.is_whole();
    let are_neighbours = |a: &f64, b: &f64| is_whole && a.fract() == 0.0 && a + 1.0 == *b;
    let subject = || subject.expr.clone();
    let branch = |run: &[f64]| match *run {
        [first, .., last] => subject().ge(first) & subject().le(last),
        _ => subject().equals(run[0]),
    };
    Ok(Formula::any(values.chunk_by(are_neighbours).map(branch)))
}
