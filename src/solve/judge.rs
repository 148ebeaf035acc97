//! The runs of several methods on one problem go in, and what they prove together comes out. An
//! undecided run changes nothing.
//!
//! Runs of one model that contradict each other are a fault of ours, and then nothing is claimed.
//! A model that contradicts another is the user's finding.

use super::{Cost, Run};
use crate::base::count::Count;
use crate::model::Status;

/// What the methods prove together about the best solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimum<C = Count> {
    /// A method proves this, and none contradicts it.
    Optimal(C),
    /// There is a solution of this cost, and no proof that it is the least.
    Feasible(C),
    /// A method proves that there is no solution, and none contradicts it.
    Infeasible,
    /// A method proves that a model's solutions get better without end.
    Unbounded,
    /// No method decided.
    Unknown,
    /// The methods contradict each other in this way, so nothing is claimed.
    Disputed(String),
}

#[derive(Clone, Debug)]
pub struct Ruling<C = Count> {
    pub minimum: Minimum<C>,
    /// What is wrong with a model of the user's.
    pub wrong_model: Option<String>,
}

/// What the runs are of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rivals {
    /// A puzzle's bundled methods count as one model. A user's model proves nothing, but its moves
    /// were replayed, and so they can refute a proof.
    Methods,
    /// Each file is a model of its own, and the first that is proved is taken for the truth.
    Models,
}

impl<C> Minimum<C> {
    /// The status, which is unknown if the methods disagree.
    pub fn status(&self) -> Status {
        match self {
            Minimum::Optimal(_) => Status::Optimal,
            Minimum::Feasible(_) => Status::Feasible,
            Minimum::Infeasible => Status::Infeasible,
            Minimum::Unbounded => Status::Unbounded,
            Minimum::Unknown | Minimum::Disputed(_) => Status::Unknown,
        }
    }

    /// The cost of the best solution, proved or not.
    pub fn cost(&self) -> Option<&C> {
        match self {
            Minimum::Optimal(cost) | Minimum::Feasible(cost) => Some(cost),
            _ => None,
        }
    }

    pub(crate) fn optimum(&self) -> Option<&C> {
        if let Minimum::Optimal(optimum) = self { Some(optimum) } else { None }
    }

    pub(crate) fn dispute(&self) -> Option<&str> {
        match self {
            Minimum::Disputed(reason) => Some(reason),
            _ => None,
        }
    }
}

pub fn judge<C: Cost>(runs: &[Run<C>], rivals: Rivals) -> Ruling<C> {
    let proofs = || runs.iter().filter(|run| run.status.is_proved() && run.model.is_none());
    let mut dispute = None;
    let mut wrong_model = None;
    for run in runs {
        if let Some(fault) = &run.fault {
            let blamed = if run.model.is_some() { &mut wrong_model } else { &mut dispute };
            blamed.get_or_insert(format!("{}: {fault}", run.name()));
        }
    }
    for (proof, run) in proofs().flat_map(|proof| runs.iter().map(move |run| (proof, run))) {
        if !contradicts(run, proof) {
            continue;
        }
        let objection = format!("{}, but {}", claim(run), claim(proof));
        let is_same_model = match rivals {
            Rivals::Methods => run.model.is_none(),
            Rivals::Models => run.formulation == proof.formulation,
        };
        if is_same_model || (rivals == Rivals::Methods && beats(run, proof)) {
            dispute.get_or_insert(objection.clone());
        }
        if !is_same_model {
            wrong_model.get_or_insert(objection);
        }
    }
    let minimum = match (dispute, proofs().next()) {
        (Some(reason), _) => Minimum::Disputed(reason),
        (_, Some(Run { optimum: Some(optimum), .. })) => Minimum::Optimal(optimum.clone()),
        (_, Some(Run { status: Status::Infeasible, .. })) => Minimum::Infeasible,
        (_, Some(_)) => Minimum::Unbounded,
        (_, None) => {
            let best = runs.iter().reduce(|best, run| if beats(run, best) { run } else { best });
            best.and_then(|run| run.optimum.clone()).map_or(Minimum::Unknown, Minimum::Feasible)
        }
    };
    Ruling { minimum, wrong_model }
}

fn claim<C: Cost>(run: &Run<C>) -> String {
    let found = match (run.status, &run.optimum, run.no_plan_within) {
        (Status::Optimal, Some(optimum), _) => format!("the optimum {}", optimum.brief()),
        (_, Some(cost), _) => format!("a solution of {}", cost.brief()),
        (Status::Unbounded, ..) => "that the model is unbounded".to_owned(),
        (Status::Unknown, _, Some(steps)) => format!("no plan within {steps} steps"),
        _ => "no solution".to_owned(),
    };
    format!("{} finds {found}", run.name())
}

/// Whether the run has a better solution than the other.
fn beats<C: Cost>(run: &Run<C>, other: &Run<C>) -> bool {
    match (&run.optimum, &other.optimum) {
        (Some(found), Some(known)) => !agree(found, known) && (found > known) == other.maximises,
        (found, _) => found.is_some() && other.status != Status::Unbounded,
    }
}

fn agree<C: Cost>(one: &C, other: &C) -> bool {
    one.is_met_by(other) || other.is_met_by(one)
}

fn contradicts<C: Cost>(run: &Run<C>, proof: &Run<C>) -> bool {
    let misses_the_plan = run.no_plan_within.zip(proof.optimum.as_ref());
    let differs = match (&run.optimum, &proof.optimum) {
        (Some(found), Some(optimum)) => !agree(found, optimum),
        _ => run.status != proof.status,
    };
    beats(run, proof)
        || (run.status.is_proved() && differs)
        || misses_the_plan.is_some_and(|(steps, least)| least.to_f64() <= steps as f64)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::run::Method;

    fn run_of(method: Method, status: Status, cost: Option<u32>) -> Run {
        Run { method, status, optimum: cost.map(Count::from), ..Run::default() }
    }

    #[test]
    fn nothing_is_optimal_when_bundled_methods_disagree() {
        let search = run_of(Method::Search, Status::Optimal, Some(3));
        let claims =
            [(Status::Optimal, Some(4)), (Status::Infeasible, None), (Status::Feasible, Some(2))];
        for (status, cost) in claims {
            let ruling =
                judge(&[search.clone(), run_of(Method::Mip, status, cost)], Rivals::Methods);
            assert!(matches!(ruling.minimum, Minimum::Disputed(_)), "{ruling:?}");
        }
    }

    #[test]
    fn an_undecided_method_changes_nothing() {
        let search = run_of(Method::Search, Status::Optimal, Some(3));
        for (status, cost) in [(Status::Unknown, None), (Status::Feasible, Some(5))] {
            let ruling =
                judge(&[run_of(Method::Mip, status, cost), search.clone()], Rivals::Methods);
            assert_eq!(ruling.minimum, Minimum::Optimal(3u8.into()));
            assert_eq!(ruling.wrong_model, None);
        }
    }

    #[test]
    fn a_users_model_proves_nothing_alone() {
        let own =
            Run { model: Some("mine.lpl".into()), ..run_of(Method::Mip, Status::Optimal, Some(4)) };
        assert_eq!(judge(&[own], Rivals::Methods).minimum, Minimum::Feasible(4u8.into()));
    }
}
