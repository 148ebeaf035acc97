//! Objectives in order of priority: each is optimised in turn, and then held at its value.
//!
//! ```text
//! maximize A; then minimize B    first max A, which is 10; then min B, where A >= 10
//! ```

use super::{Answered, rows_of, solve_for_first};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{ABSOLUTE, HELD_OBJECTIVE, ROUNDING};
use crate::model::{Estimate, Formula, Model, Point, Proof, Solution, Solved, Verdict};

/// `so_far` answers the first objective. The result is valued by that one too.
pub fn continued(model: &Model, mut so_far: Answered, options: &Options) -> Result<Answered> {
    let bound = so_far.attempt.solved.verdict.bound();
    let mut stage = model.clone();
    while !stage.later_objectives.is_empty() {
        let Some(best) = so_far.attempt.solved.verdict.solution().cloned() else { break };
        let (next, answered) = match next_stage(&stage, &best, options) {
            Ok(found) => found,
            Err(error) if error.is_undecided() => {
                let doubt = (!error.is_stop()).then_some(error);
                so_far.attempt.solved = Solved::open(Some(best), None).doubting(doubt);
                so_far.confirmation = so_far.confirmation.map(|_| Err(Error::stopped()));
                break;
            }
            Err(error) => return Err(error),
        };
        so_far = joined(so_far, best.valued_by(&next), answered, &next);
        stage = next;
    }
    let verdict = &mut so_far.attempt.solved.verdict;
    if let Some(best) = verdict.solution_mut() {
        *best = best.clone().valued_by(model);
        best.bound = bound;
    }
    if let Verdict::Open { bound: own, .. } = verdict {
        *own = bound;
    }
    so_far.attempt.solved.relaxation = None;
    Ok(Answered { last_stage: Some(stage), ..so_far })
}

/// The value that was reached is rounded, and may lie just beyond the true one. So if nothing
/// reaches it again, it is held a little more loosely.
fn next_stage(stage: &Model, best: &Solution, options: &Options) -> Result<(Model, Answered)> {
    let rounding = ROUNDING * best.objective.abs();
    for slack in [0.0, rounding + HELD_OBJECTIVE, 2.0 * rounding + ABSOLUTE] {
        options.control.check("solving")?;
        let next = holding(stage, best.objective, slack);
        let answered = solve_for_first(&next, &rows_of(&next, options)?, options)?;
        if !matches!(answered.attempt.solved.verdict, Verdict::Infeasible(_)) {
            return Ok((next, answered));
        }
    }
    let name = stage.objective.as_ref().map_or("", |goal| &goal.name);
    let message = format!("`{name}` could not be held at its optimum, for rounding error");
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

/// A stage's answer is proved only if those before it are. `known` is a solution of that stage.
fn joined(before: Answered, known: Solution, mut answered: Answered, stage: &Model) -> Answered {
    let earlier = before.attempt.solved;
    let solved = answered.attempt.solved;
    let nodes = earlier.nodes + solved.nodes;
    let together = match (earlier.verdict.proof(), solved.verdict.proof()) {
        (Some(first), Some(second)) => solved.resting_on(weaker(first, second)),
        _ => {
            let doubt = earlier.verdict.doubt().or(solved.verdict.doubt()).cloned();
            let sign = stage.objective.as_ref().map_or(1.0, |goal| goal.sense.sign());
            let found = solved.verdict.into_solution();
            let better = found.filter(|found| sign * found.objective <= sign * known.objective);
            Solved::open(better.or(Some(known)), None).doubting(doubt)
        }
    };
    answered.attempt.solved = Solved { nodes, ..together };
    if let Some(Err(why)) = before.confirmation {
        answered.confirmation = Some(Err(why));
    }
    answered
}

fn weaker(first: Proof, second: Proof) -> Proof {
    if first == Proof::Solver || second == Proof::Exact { first } else { second }
}

impl Solution {
    /// The value of each of the model's objectives.
    pub(crate) fn objectives<'a>(&self, model: &'a Model) -> Vec<(&'a str, f64)> {
        let mut point = Point::new(&self.values, self.epsilon);
        let later = model.later_objectives.iter().map(|goal| point.objective(&goal.expr));
        let values = [self.objective].into_iter().chain(later);
        model.objectives().map(|goal| goal.name.as_str()).zip(values).collect()
    }
}
