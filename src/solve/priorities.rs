//! Objectives in order of priority: each is optimised in turn, and then held at its value.
//!
//! ```text
//! maximize A; then minimize B    first max A, which is 10; then min B, where A >= 10
//! ```

use std::sync::Arc;

use super::{SolveTask, solve_to_the_gap};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{ABSOLUTE, HELD_OBJECTIVE, ROUNDING};
use crate::mip::Aim;
use crate::model::{Estimate, Formula, Model, Proof, Solution, Status, Verdict};

/// `so_far` answers the first objective. The result is valued by that one too.
pub fn solve_later_objectives(
    model: &Model,
    mut so_far: Verdict,
    options: &Options,
) -> Result<Verdict> {
    if model.later_objectives.is_empty() {
        return Ok(so_far);
    }
    let bound = so_far.bound();
    let mut stage = model.clone();
    while !stage.later_objectives.is_empty() {
        let Some(best) = so_far.solution().cloned() else { break };
        match next_stage(&stage, &best, options) {
            Ok((next, verdict)) => {
                so_far = after_stage(so_far, best.valued_by(&next), verdict, &next);
                stage = next;
            }
            Err(error) if error.is_undecided() => {
                so_far = so_far.without_proof().doubting((!error.is_stop()).then_some(error));
                so_far.confirmation = options.settings.confirm.then(|| Err(Error::stopped()));
                break;
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(best) = so_far.solution_mut() {
        *best = best.clone().valued_by(model);
    }
    so_far.relaxation = None;
    so_far.last_stage = Some(Arc::new(stage));
    let is_unbounded = so_far.status() == Status::Unbounded;
    Ok(so_far.with_bound(bound.filter(|_| !is_unbounded)))
}

/// The value that was reached is rounded, and may lie just beyond the true one. So if nothing
/// reaches it again, it is held a little more loosely.
fn next_stage(stage: &Model, best: &Solution, options: &Options) -> Result<(Model, Verdict)> {
    let rounding = ROUNDING * best.objective.abs();
    for slack in [0.0, rounding + HELD_OBJECTIVE, 2.0 * rounding + ABSOLUTE] {
        options.control.check("solving")?;
        let next = holding(stage, best.objective, slack);
        let verdict = solve_to_the_gap(&SolveTask::new(&next, Aim::Optimum), options)?;
        if verdict.status() != Status::Infeasible {
            return Ok((next, verdict));
        }
    }
    let name = stage.objective.as_ref().map_or("", |goal| &goal.name);
    let message = format!("`{name}` could not be held at its optimum, because of rounding error");
    Err(Error::new(ErrorKind::Unproved, message))
}

/// The model for the next objective.
fn holding(stage: &Model, value: f64, slack: f64) -> Model {
    let mut next = stage.clone();
    let settled = next.objective.replace(next.later_objectives.remove(0));
    if let Some(goal) = settled {
        let sign = goal.sense.sign();
        let no_worse = Estimate::Under.times(sign).relation();
        let held = Formula::compare(goal.expr.clone(), no_worse, (value + sign * slack).into());
        next.require_of(&goal, held);
    }
    next
}

/// A stage's verdict is proved only if those before it are. `known` is a solution of that stage.
fn after_stage(before: Verdict, known: Solution, mut verdict: Verdict, stage: &Model) -> Verdict {
    let mut verdict = match before.proof().zip(verdict.proof()) {
        Some((first, second)) => verdict.resting_on(weaker(first, second)),
        None => {
            let doubt = before.doubt().or(verdict.doubt()).cloned();
            let mut known = Verdict::open(Some(known), None);
            known.solver = verdict.solver;
            verdict.confirmation = verdict.confirmation.filter(Result::is_err);
            known.confirmation.clone_from(&verdict.confirmation);
            verdict.without_proof().combine(known, stage, |_, _| false).doubting(doubt)
        }
    };
    verdict.nodes += before.nodes;
    verdict.dominance = verdict.dominance.or(before.dominance);
    verdict.confirm_also(before.confirmation);
    verdict
}

fn weaker(first: Proof, second: Proof) -> Proof {
    if first == Proof::Solver || second == Proof::Exact { first } else { second }
}
