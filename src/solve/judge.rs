//! The runs on one instance in, what they prove together out. An undecided run changes nothing.

use super::Run;
use crate::base::count::Count;
use crate::model::Status;

/// What the methods prove together about the least cost of a solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimum {
    /// A bundled method proves this, and none contradicts it.
    Optimal(Count),
    /// There is a solution of this cost, and no proof that it is the least.
    Feasible(Count),
    /// A bundled method proves that there is no solution, and none contradicts it.
    Infeasible,
    /// No method decided.
    Unknown,
    /// The methods contradict each other in this way, so nothing is claimed.
    Disputed(String),
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub minimum: Minimum,
    /// What is wrong with the user's model.
    pub wrong_model: Option<String>,
}

impl Minimum {
    /// The status, which is unknown if the methods disagree.
    pub fn status(&self) -> Status {
        match self {
            Minimum::Optimal(_) => Status::Optimal,
            Minimum::Feasible(_) => Status::Feasible,
            Minimum::Infeasible => Status::Infeasible,
            Minimum::Unknown | Minimum::Disputed(_) => Status::Unknown,
        }
    }

    /// The cost of the best solution, proved or not.
    pub fn cost(&self) -> Option<&Count> {
        match self {
            Minimum::Optimal(cost) | Minimum::Feasible(cost) => Some(cost),
            _ => None,
        }
    }

    pub(crate) fn dispute(&self) -> Option<&str> {
        match self {
            Minimum::Disputed(reason) => Some(reason),
            _ => None,
        }
    }
}

pub fn judge(runs: &[Run]) -> Ruling {
    let (own, bundled): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| run.model.is_some());
    // Only a bundled method can prove anything.
    let proof = bundled.iter().copied().find(|run| run.status.is_proved());

    // A legal solution refutes a proof, whoever found it.
    let mut witnesses = bundled;
    if let Some(proof) = proof {
        witnesses.extend(own.iter().filter(|run| beats(run, proof)));
    }
    let minimum = match (first_objection(&witnesses, proof), proof) {
        (Some(reason), _) => Minimum::Disputed(reason),
        (None, Some(Run { optimum: Some(least), .. })) => Minimum::Optimal(least.clone()),
        (None, Some(_)) => Minimum::Infeasible,
        (None, None) => {
            let cheapest = runs.iter().filter_map(|run| run.optimum.clone()).min();
            cheapest.map_or(Minimum::Unknown, Minimum::Feasible)
        }
    };
    Ruling { minimum, wrong_model: first_objection(&own, proof) }
}

fn first_objection(runs: &[&Run], proof: Option<&Run>) -> Option<String> {
    runs.iter().find_map(|run| Some(format!("{}: {}", run.name(), contradiction(run, proof)?)))
}

/// Whether the run has a solution that the proof says there cannot be.
fn beats(run: &Run, proof: &Run) -> bool {
    match (&run.optimum, &proof.optimum) {
        (Some(cost), Some(least)) => cost < least,
        (cost, _) => cost.is_some(),
    }
}

fn contradiction(run: &Run, proof: Option<&Run>) -> Option<String> {
    if run.fault.is_some() {
        return run.fault.clone();
    }
    let proof = proof?;
    let is_enough =
        |horizon: u64| proof.optimum.as_ref().is_some_and(|least| *least <= horizon.into());
    let claim = match (run.no_plan_within, run.status, &run.optimum) {
        (Some(horizon), ..) if is_enough(horizon) => {
            format!("it finds no plan within {horizon} steps")
        }
        (_, Status::Infeasible, _) if proof.optimum.is_some() => "it finds no solution".to_owned(),
        (_, Status::Optimal, Some(cost)) if run.optimum != proof.optimum => {
            format!("its best solution costs {}", cost.brief())
        }
        (_, Status::Feasible, Some(cost)) if beats(run, proof) => {
            format!("it finds {}", cost.brief())
        }
        _ => return None,
    };
    Some(format!("{claim}, but the answer of {} is {}", proof.name(), proof.answer()))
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
            let ruling = judge(&[search.clone(), run_of(Method::Mip, status, cost)]);
            assert!(matches!(ruling.minimum, Minimum::Disputed(_)), "{ruling:?}");
        }
    }

    #[test]
    fn an_undecided_method_changes_nothing() {
        let search = run_of(Method::Search, Status::Optimal, Some(3));
        for (status, cost) in [(Status::Unknown, None), (Status::Feasible, Some(5))] {
            let ruling = judge(&[run_of(Method::Mip, status, cost), search.clone()]);
            assert_eq!(ruling.minimum, Minimum::Optimal(3u8.into()));
            assert_eq!(ruling.wrong_model, None);
        }
    }

    #[test]
    fn a_users_model_proves_nothing_alone() {
        let own =
            Run { model: Some("mine.lpl".into()), ..run_of(Method::Mip, Status::Optimal, Some(4)) };
        assert_eq!(judge(&[own]).minimum, Minimum::Feasible(4u8.into()));
    }
}
