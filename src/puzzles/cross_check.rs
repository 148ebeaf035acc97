//! Chooses the methods that suit an instance, runs them, and compares their answers.

use std::time::Duration;

use serde_json::{Map, Value};

use super::{Approach, Count, Formulation, Method, Plan, Puzzle, Reach, Run, run};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::joined;
use crate::solve::Status;

/// A method that nobody asked for gets this long, in case its size misleads.
const UNASKED_TIME: Duration = Duration::from_secs(6);

#[derive(Default)]
pub struct Request {
    /// If empty, every method that is quick.
    pub methods: Vec<Method>,
    pub formulation: Option<Formulation>,
    /// The user's own model, in the formulation's place.
    pub model: Option<Source>,
    /// The answer is only a remark, so no method may take long.
    pub is_optional: bool,
}

pub struct CrossCheck<'p, M> {
    pub verdict: Verdict,
    pub runs: Vec<Run>,
    pub left_out: Vec<(Method, String)>,
    pub plan: Option<Plan<'p, M>>,
    pub facts: Map<String, Value>,
}

#[derive(Clone, Debug, Default)]
pub struct Verdict {
    pub status: Status,
    pub optimum: Option<Count>,
    /// How the bundled methods contradict each other. Then nothing is claimed.
    pub disagreement: Option<String>,
    /// What is wrong with the user's model.
    pub wrong_model: Option<String>,
}

impl Verdict {
    pub fn agree(&self) -> bool {
        self.disagreement.is_none() && self.wrong_model.is_none()
    }
}

pub fn cross_check<'p, P: Puzzle>(
    puzzle: &'p P,
    request: &Request,
    options: &Options,
) -> Result<CrossCheck<'p, P::Move>> {
    let (mut results, mut left_out) = (Vec::new(), Vec::new());
    // The quickest goes first, so that a stop loses the least.
    for method in [Method::Formula, Method::Search, Method::Mip] {
        let is_specified =
            method == Method::Mip && (request.formulation.is_some() || request.model.is_some());
        let asked = request.methods.contains(&method) || is_specified;
        // A user's model is always held to another method, or a wrong one could be called optimal.
        let is_referee = request.model.is_some() && results.is_empty();
        if !asked && !request.methods.is_empty() && !is_referee {
            continue;
        }
        let approach = request.approach(puzzle, method)?;
        match (puzzle.reach(approach), asked) {
            (Reach::Beyond(limit), true) => {
                return Err(refusal(
                    puzzle,
                    format!("`{approach}` cannot solve {}: {limit}", puzzle.title()),
                ));
            }
            (Reach::Beyond(limit), false) => left_out.push((method, limit)),
            (Reach::Slow, false) => {
                left_out.push((method, format!("it would take a while; `{approach}` runs it")))
            }
            (Reach::Quick, _) | (Reach::Slow, true) => {
                let limit = ((!asked || request.is_optional) && options.control.deadline.is_none())
                    .then_some(UNASKED_TIME);
                let options = Options { control: options.control.within(limit), ..options.clone() };
                let (mut run, found) = run(puzzle, approach, request.model.as_ref(), &options)?;
                if limit.is_some()
                    && options.control.remaining() == Some(Duration::ZERO)
                    && !run.status.is_proved()
                {
                    run.note = Some(format!("it was not quick; `{approach}` lets it finish"));
                }
                results.push((run, found));
            }
        }
    }
    if results.is_empty() {
        return Err(refusal(puzzle, format!("no method is quick for {}", puzzle.title())));
    }
    let runs: Vec<Run> = results.iter().rev().map(|(run, _)| run.clone()).collect();
    let (verdict, mut plan, mut facts) = (judge(&runs), None, Map::new());
    for (_, found) in results
        .into_iter()
        .filter(|(run, _)| verdict.disagreement.is_none() && run.optimum == verdict.optimum)
    {
        plan = plan.or(found.plan);
        facts.extend(found.facts);
    }
    Ok(CrossCheck { verdict, runs, left_out, plan, facts })
}

impl Request {
    pub fn approach<P: Puzzle>(&self, puzzle: &P, method: Method) -> Result<Approach> {
        let formulations = || P::FORMULATIONS.iter().copied().map(Approach::Mip);
        let first_that =
            |fits: fn(&Reach) -> bool| formulations().filter(move |&approach| fits(&puzzle.reach(approach)));
        Ok(match (method, self.formulation) {
            (Method::Search, _) => Approach::Search,
            (Method::Formula, _) => Approach::Formula,
            (_, Some(formulation)) => formulation.of::<P>()?,
            _ if self.model.is_some() => Approach::Mip(P::FORMULATIONS[0]),
            _ => first_that(|reach| *reach == Reach::Quick)
                .next()
                .or_else(|| first_that(|reach| *reach == Reach::Slow).next_back())
                .unwrap_or(Approach::Mip(P::FORMULATIONS[1])),
        })
    }
}

impl Formulation {
    pub fn of<P: Puzzle>(self) -> Result<Approach> {
        let unknown = || {
            Error::invalid(format!("this puzzle has no formulation `{self}`"))
                .with_hint(format!("it has {}", joined(P::FORMULATIONS, ", ")))
        };
        P::FORMULATIONS.contains(&self).then_some(Approach::Mip(self)).ok_or_else(unknown)
    }
}

fn refusal<P: Puzzle>(puzzle: &P, message: String) -> Error {
    let usable: Vec<_> = Approach::all::<P>()
        .filter(|&approach| !matches!(puzzle.reach(approach), Reach::Beyond(_)))
        .collect();
    let hint = if usable.is_empty() {
        "it is past the limit of every method".to_owned()
    } else {
        format!("use {}", joined(usable, " or "))
    };
    Error::new(ErrorKind::TooLarge, message).with_hint(hint)
}

/// What the runs on one instance prove together. An undecided run changes nothing.
pub fn judge(runs: &[Run]) -> Verdict {
    let (own, bundled): (Vec<&Run>, Vec<&Run>) = runs.iter().partition(|run| run.model.is_some());
    let proof = bundled.iter().copied().find(|run| run.status.is_proved());
    let objection = |run: &&Run| contradiction(run, proof).map(|reason| format!("{}: {reason}", run.name()));
    let (disagreement, wrong_model) = (bundled.iter().find_map(objection), own.iter().find_map(objection));
    // A legal solution refutes a proof, whoever found it.
    let beats = |run: &&Run| {
        run.optimum.is_some()
            && proof.is_some_and(|proof| proof.optimum.is_none() || run.optimum < proof.optimum)
    };
    let disagreement =
        disagreement.or_else(|| own.iter().copied().find(beats).and_then(|run| objection(&run)));
    let cheapest = runs.iter().filter_map(|run| run.optimum.clone()).min();
    let (status, optimum) = match (proof, cheapest) {
        _ if disagreement.is_some() => (Status::Unknown, None),
        (Some(proof), _) => (proof.status, proof.optimum.clone()),
        (None, Some(cost)) => (Status::Feasible, Some(cost)),
        (None, None) => (Status::Unknown, None),
    };
    Verdict { status, optimum, disagreement, wrong_model }
}

fn contradiction(run: &Run, proof: Option<&Run>) -> Option<String> {
    let Some(proof) = proof.filter(|_| run.fault.is_none()) else { return run.fault.clone() };
    let too_short = run
        .no_plan_within
        .filter(|&horizon| proof.optimum.as_ref().is_some_and(|optimum| *optimum <= horizon.into()));
    let claim = match (run.status, &run.optimum) {
        _ if too_short.is_some() => format!("it finds no plan within {} steps", too_short?),
        (Status::Infeasible, _) if proof.optimum.is_some() => "it finds no solution".to_owned(),
        (Status::Optimal, Some(cost)) if run.optimum != proof.optimum => {
            format!("its best solution costs {}", cost.brief())
        }
        (Status::Feasible, Some(cost)) if proof.optimum.is_none() || run.optimum < proof.optimum => {
            format!("it finds {}", cost.brief())
        }
        _ => return None,
    };
    Some(format!("{claim}, but the answer of {} is {}", proof.name(), proof.answer()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run_of(method: Method, status: Status, cost: Option<u32>) -> Run {
        Run { method, status, optimum: cost.map(Count::from), ..Run::default() }
    }

    #[test]
    fn nothing_is_optimal_when_bundled_methods_disagree() {
        let search = run_of(Method::Search, Status::Optimal, Some(3));
        for (status, cost) in
            [(Status::Optimal, Some(4)), (Status::Infeasible, None), (Status::Feasible, Some(2))]
        {
            let verdict = judge(&[search.clone(), run_of(Method::Mip, status, cost)]);
            assert_eq!((verdict.status, verdict.agree(), verdict.optimum), (Status::Unknown, false, None));
        }
    }

    #[test]
    fn an_undecided_method_changes_nothing() {
        for (status, cost) in [(Status::Unknown, None), (Status::Feasible, Some(5))] {
            let verdict =
                judge(&[run_of(Method::Mip, status, cost), run_of(Method::Search, Status::Optimal, Some(3))]);
            assert_eq!(
                (verdict.status, verdict.agree(), verdict.optimum),
                (Status::Optimal, true, Some(3u8.into()))
            );
        }
    }

    #[test]
    fn a_users_model_proves_nothing_alone() {
        let own = Run { model: Some("mine.lpl".into()), ..run_of(Method::Mip, Status::Optimal, Some(4)) };
        assert_eq!(judge(&[own]).status, Status::Feasible);
    }
}
