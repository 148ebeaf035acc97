//! Asks the CP engine for a point that one model allows and the other does not.
//!
//! If the outer model has no helpers, that is one question about the formulas as they are written:
//! the inner constraints, and not all of the outer ones. It needs no row, no M and no margin.

use super::Side;
use crate::model::Formula;
use crate::solve::{Outcome, is_linear, solve_by_cp};

/// In conflicts. What takes more is likely to need an LP.
const BUDGET: u64 = 2_000;

/// An optimum is such a point of the inner model, and `Infeasible` proves that there is none.
/// Anything else leaves the question to the rows.
pub fn point_outside(inner: &Side, outer: &Side) -> Outcome {
    let is_whole = |side: &Side| {
        side.mip.trace.epsilon.is_none()
            && side.compared.iter().all(|&variable| side.model.domains[variable].integer)
    };
    let applies = inner.options.leaves_the_engine_open()
        && !outer.has_helpers()
        && is_whole(inner)
        && is_whole(outer)
        // A requirement would hold under the negation too.
        && outer.model.operands().all(|operand| operand.requirements().is_empty())
        && !(is_linear(inner.model) && is_linear(outer.model));
    if !applies {
        return Outcome::Unknown;
    }
    let mut joint = inner.model.without_objective();
    let counterparts = outer.compared.iter().copied().zip(inner.compared.iter().copied());
    let mut allowed =
        outer.model.formulas_over(&outer.model.constraints, &joint, counterparts.clone());
    for (theirs, ours) in counterparts {
        let domain = outer.model.domains[theirs].rounded();
        let var = joint.var(ours);
        allowed.extend(domain.lower.is_finite().then(|| var.ge(domain.lower)));
        allowed.extend(domain.upper.is_finite().then(|| var.le(domain.upper)));
    }
    joint.require("outside", !Formula::all(allowed));
    solve_by_cp(&joint, BUDGET, &inner.options)
        .map_or(Outcome::Unknown, |solved| solved.verdict.into_outcome())
}
