//! When a continuous variable may be taken as whole.
//!
//! Fix the integers, and a branch of each `or`. Say that each comparison that is left is `x ≤ c`,
//! `x ≥ c` or `x − y ≤ c` with a whole c. Such a system is totally unimodular: its vertices are
//! whole, and so any linear objective has a whole optimum on it.
//!
//! ```text
//! safe     start + 3 <= end;  2x - 2y <= 4 + 6n, for an integer n
//! unsafe   x + y <= 3;  x - y <= 2.5;  x < y
//! ```

use super::refusal::{Refusal, Result};
use super::sum::Sum;

/// Checks the comparison of a sum with zero. `continuous` names the model's variable for which a
/// variable is continuous, if it is.
pub fn check(
    sum: &Sum,
    is_strict: bool,
    continuous: impl Fn(usize) -> Option<usize>,
) -> Result<()> {
    let mut terms = sum.terms.iter().filter_map(|&(variable, a)| Some((continuous(variable)?, a)));
    let Some((culprit, unit)) = terms.next() else { return Ok(()) };
    let is_difference = terms.next().is_none_or(|(_, a)| a == -unit) && terms.next().is_none();
    let is_whole = sum.step() % unit == 0 && sum.constant % unit == 0;
    if is_difference && is_whole && !is_strict { Ok(()) } else { Err(Refusal::Fractional(culprit)) }
}
