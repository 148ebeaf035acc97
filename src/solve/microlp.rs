//! microlp: an independent second opinion on small models. good_lp states the problem, but cannot close its gap.

use microlp::{Error, SolutionStatus, SolveOptions};

use super::engine::{Call, Claim, Reply, load};

pub fn solve(call: &Call) -> Option<Reply> {
    let problem = &call.problem;
    let mut settings = SolveOptions::default();
    settings.presolve = !call.tuning.without_presolve;
    settings.time_limit = call.time_limit;
    // By default a better solution is passed over unless it gains a billionth of the objective.
    settings.tolerances.prune_epsilon = f64::EPSILON;
    let solution = match load(problem, good_lp::microlp).0.as_inner().solve_with(settings) {
        Ok(outcome) => outcome.into_solution().ok(),
        Err(Error::Infeasible) => return Some(Claim::Infeasible.into()),
        Err(Error::Unbounded) => return Some(Claim::UnboundedOrInfeasible.into()),
        Err(_) => return None,
    };
    let Some(solution) = solution else { return Some(Claim::Stopped.into()) };
    let values: Vec<f64> = solution.iter().map(|(_, value)| value).collect();
    if solution.status() != SolutionStatus::Optimal {
        return Some(Reply { values: Some(values), ..Claim::Stopped.into() });
    }
    Some(Reply {
        bound: Some(problem.mip.objective.value(&values)),
        values: Some(values),
        duals: solution.duals().map(|duals| problem.duals(duals)),
        ..Claim::Optimal.into()
    })
}
