//! microlp, through good_lp: an independent second opinion on small models.

use good_lp::{ResolutionError, Solution, SolutionStatus, SolverModel, WithTimeLimit};

use super::engine::{Call, Claim, Reply, load};

pub fn solve(call: &Call) -> Option<Reply> {
    let (model, variables) = load(&call.problem, good_lp::microlp);
    let mut model = model.set_presolve(!call.tuning.without_presolve);
    if let Some(limit) = call.time_limit {
        model = model.with_time_limit(limit.as_secs_f64());
    }
    Some(match model.solve() {
        Ok(solution) => {
            let values: Vec<f64> = variables.iter().map(|&variable| solution.value(variable)).collect();
            let optimal = matches!(solution.status(), SolutionStatus::Optimal);
            let bound = optimal.then(|| call.problem.mip.objective.value(&values));
            Reply {
                values: Some(values),
                bound,
                ..if optimal { Claim::Optimal } else { Claim::Stopped }.into()
            }
        }
        Err(ResolutionError::Infeasible) => Claim::Infeasible.into(),
        Err(ResolutionError::Unbounded) => Claim::UnboundedOrInfeasible.into(),
        Err(ResolutionError::Other(_)) if call.time_limit.is_some() => Claim::Stopped.into(),
        Err(_) => return None,
    })
}
