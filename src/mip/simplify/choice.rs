//! `if` in, a helper and what ties it down out. A product with a 0/1 value is written with `if`.
//!
//! ```text
//! before   if(z, a, b) <= 4
//! after    t <= 4;  t >= a where z is 1;  t >= b where z is 0
//! ```
//!
//! Where the other branch is taken, t is still at least that one, and so falls short of `a` by at
//! most a − b. That is tighter than the ranges of t and a would tell.

use super::{Helper, Linear, Statement, Variables};
use crate::model::Estimate;

pub fn helper(branches: &[Linear; 2], variables: &Variables) -> Helper {
    let [then, otherwise] = branches;
    let lower = variables.ranges.least(then).min(variables.ranges.least(otherwise));
    Helper::one_of(branches, lower, variables)
}

/// What estimate of the condition's truth gives this one of the whole. Where one branch is never
/// the smaller, one direction will do.
pub fn estimate_of_condition(
    branches: &[Linear; 2],
    estimate: Estimate,
    variables: &Variables,
) -> Estimate {
    let gain = gain(branches);
    if variables.ranges.least(&gain) >= 0.0 {
        estimate
    } else if variables.ranges.most(&gain) <= 0.0 {
        estimate.opposite()
    } else {
        Estimate::Exact
    }
}

/// Makes the helper an over-estimate, or an under-estimate, of the branch that `truth` picks.
pub fn following(
    helper: u32,
    truth: Linear,
    branches: &[Linear; 2],
    estimate: Estimate,
) -> [Statement; 2] {
    let sign = if estimate == Estimate::Over { 1.0 } else { -1.0 };
    let margin = |branch: &Linear| Linear::column(helper).plus(-1.0, branch).scaled(sign);
    let then = Statement::Follows {
        margin: margin(&branches[0]),
        idle: truth.complement(),
        shortfall: gain(branches).scaled(sign),
    };
    let otherwise = Statement::Follows {
        margin: margin(&branches[1]),
        idle: truth,
        shortfall: gain(branches).scaled(-sign),
    };
    [then, otherwise]
}

fn gain([then, otherwise]: &[Linear; 2]) -> Linear {
    then.clone().plus(-1.0, otherwise)
}
