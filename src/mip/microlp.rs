//! microlp: an independent second opinion on small models. good_lp states the problem, but cannot
//! close its gap.

use microlp::{Error, SolutionStatus, SolveOptions, SolveOutcome, TerminationReason};

use super::range::integer_tolerance;
use super::solver::{Call, Claim, SolverReply, load};

/// microlp has no callback. It pauses after this many nodes, for its incumbent to be copied out.
const NODES_AT_ONCE: u64 = 50;

pub fn solve(call: &Call) -> Option<SolverReply> {
    let mut settings = SolveOptions::default();
    settings.presolve = !call.tuning.without_presolve;
    settings.time_limit = call.time_limit;
    settings.node_limit = Some(NODES_AT_ONCE);
    settings.int_tol = integer_tolerance(&call.problem.mip);
    // By default a better solution is passed over unless it gains a billionth of the objective.
    settings.tolerances.prune_epsilon = f64::EPSILON;
    let mut result = load(&call.problem, good_lp::microlp).0.as_inner().solve_with(settings);
    loop {
        let outcome = match result {
            Ok(outcome) => outcome,
            Err(Error::Infeasible) => return Some(Claim::Infeasible.into()),
            Err(Error::Unbounded) => return Some(Claim::UnboundedOrInfeasible.into()),
            Err(_) => return None,
        };
        let reply = reply(call, &outcome);
        if outcome.termination_reason() != TerminationReason::NodeLimit
            || call.is_interrupted()
            || call.node_limit.is_some_and(|limit| reply.nodes >= limit)
        {
            return Some(reply);
        }
        if let Some(values) = &reply.values
            && reply.values != call.so_far().values
        {
            call.control.hand_over(values);
        }
        *call.so_far() = reply;
        result = outcome.resume();
    }
}

fn reply(call: &Call, outcome: &SolveOutcome) -> SolverReply {
    let nodes = outcome.stats().nodes_solved;
    let Some(solution) = outcome.solution() else {
        return SolverReply { nodes, ..Claim::Stopped.into() };
    };
    let values: Vec<f64> = solution.iter().map(|(_, value)| value).collect();
    let is_optimal = solution.status() == SolutionStatus::Optimal;
    SolverReply {
        claim: if is_optimal { Claim::Optimal } else { Claim::Stopped },
        bound: is_optimal.then(|| call.problem.mip.objective.value(&values)),
        values: Some(values),
        duals: solution.duals().map(|duals| call.problem.duals(duals)),
        nodes,
        sensitivity: None,
    }
}
