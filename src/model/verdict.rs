//! What a solve comes to. Every engine returns a [`Verdict`], and it stays one until it is printed.
//! A claim cannot be made without its proof, and a solution not without its verification.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Model, Outcome, Solution, Status, Structure};
use crate::base::error::{Error, Result};
use crate::base::options::Solver;

/// What a verdict rests on, beyond the verification of its solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Proof {
    /// The word of the solver, and of dominance if that ran, on numbers within the solver's range.
    Solver,
    /// Duals or a ray, checked against the MIP.
    Certificate,
    /// Branch and bound in fractions.
    Exact,
}

/// Branches of a wide disjunction that could not beat a known solution.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Dominance {
    /// The constraint that has the disjunction.
    pub source: String,
    /// How many branches were dropped.
    pub dropped: usize,
    /// How many there are.
    pub branches: usize,
}

#[derive(Clone, Debug)]
pub struct Verdict {
    outcome: Outcome,
    /// There is one exactly if the outcome is optimal, infeasible or unbounded.
    proof: Option<Proof>,
    bound: Option<f64>,
    doubt: Option<Error>,
    /// Who answered.
    pub solver: Option<Solver>,
    /// Of branch and bound, or the CP engine's decisions.
    pub nodes: u64,
    /// The optimum of the LP relaxation.
    pub relaxation: Option<f64>,
    pub dominance: Option<Dominance>,
    pub recognised: Vec<Structure>,
    /// Whether both engines have proved it. An error says why not, if they were asked to or if one
    /// refuted the other.
    pub confirmation: Option<Result<()>>,
    /// Of a model with several objectives: the model for the last one, with the others held.
    pub last_stage: Option<Arc<Model>>,
}

impl Verdict {
    /// An outcome that claims nothing stays open.
    pub fn proved(outcome: Outcome, proof: Proof) -> Self {
        if !outcome.status().is_proved() {
            return Self::open(outcome.into_solution(), None);
        }
        let bound = outcome.solution().map(Solution::objective);
        Self { outcome, proof: Some(proof), ..Self::open(None, None) }.with_bound(bound)
    }

    /// A verdict without a proof. The bound must be one that can be trusted.
    pub fn open(incumbent: Option<Solution>, bound: Option<f64>) -> Self {
        let verdict = Self {
            outcome: incumbent.map_or(Outcome::Unknown, Outcome::Feasible),
            proof: None,
            bound: None,
            doubt: None,
            solver: None,
            nodes: 0,
            relaxation: None,
            dominance: None,
            recognised: Vec::new(),
            confirmation: None,
            last_stage: None,
        };
        verdict.with_bound(bound)
    }

    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    pub fn status(&self) -> Status {
        self.outcome.status()
    }

    pub fn proof(&self) -> Option<Proof> {
        self.proof
    }

    pub fn is_proved(&self) -> bool {
        self.proof.is_some()
    }

    pub fn solution(&self) -> Option<&Solution> {
        self.outcome.solution()
    }

    pub fn solution_mut(&mut self) -> Option<&mut Solution> {
        match &mut self.outcome {
            Outcome::Optimal(solution) | Outcome::Feasible(solution) => Some(solution),
            _ => None,
        }
    }

    /// No solution is better than this.
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// Why there is no proof, unless the solve was stopped.
    pub fn doubt(&self) -> Option<&Error> {
        self.doubt.as_ref()
    }

    pub fn into_outcome(self) -> Outcome {
        self.outcome
    }

    /// The outcome, for a caller that has no use for one without a proof.
    pub fn into_proved(self) -> Result<Outcome> {
        if self.is_proved() {
            Ok(self.outcome)
        } else {
            Err(self.doubt.unwrap_or_else(Error::stopped))
        }
    }

    pub fn with_bound(mut self, bound: Option<f64>) -> Self {
        self.bound = bound;
        if let Some(solution) = self.solution_mut() {
            solution.bound = bound;
        }
        self
    }

    /// Keeps only the solution, for an answer whose claims cannot be trusted.
    pub fn without_proof(self) -> Self {
        let outcome = self.outcome.into_solution().map_or(Outcome::Unknown, Outcome::Feasible);
        Self { outcome, proof: None, ..self }.with_bound(None)
    }

    /// Says why there is no proof. A proved verdict is left as it is.
    pub fn doubting(self, reason: Option<Error>) -> Self {
        Self { doubt: reason.filter(|_| !self.is_proved()), ..self }
    }

    /// Says what a proved verdict rests on. An open one is left as it is.
    pub fn resting_on(self, proof: Proof) -> Self {
        Self { proof: self.proof.and(Some(proof)), ..self }
    }

    /// A verdict that rests on another answer too is confirmed only if that is.
    pub fn confirm_also(&mut self, other: Option<Result<()>>) {
        self.confirmation = match (other, self.confirmation.take()) {
            (_, Some(Err(why))) | (Some(Err(why)), _) => Some(Err(why)),
            (first, second) => first.and(second),
        };
    }

    /// Whether this verdict shows the other's proof to be wrong. `beats` says whether one solution
    /// is clearly better than another.
    pub fn refutes(&self, other: &Self, beats: impl Fn(&Solution, &Solution) -> bool) -> bool {
        match (&other.outcome, self.solution()) {
            (Outcome::Optimal(optimum), Some(found)) => beats(found, optimum),
            (Outcome::Infeasible, Some(_)) => true,
            (Outcome::Unbounded, _) => self.is_proved() && self.status() != Status::Unbounded,
            _ => false,
        }
    }

    /// What two verdicts on one model come to: the first proof that the other does not refute, or
    /// else the better solution with the tighter bound.
    pub fn combine(
        self,
        other: Self,
        model: &Model,
        beats: impl Fn(&Solution, &Solution) -> bool,
    ) -> Self {
        let [is_refuted, is_other_refuted] =
            [other.refutes(&self, &beats), self.refutes(&other, &beats)];
        let first = if is_refuted { self.without_proof() } else { self };
        let second = if is_other_refuted { other.without_proof() } else { other };
        let loss = |value: f64| model.sign() * value;
        let is_second_better = match (first.solution(), second.solution()) {
            _ if first.is_proved() || second.is_proved() => !first.is_proved(),
            (Some(known), Some(found)) => loss(found.objective) < loss(known.objective),
            (_, found) => found.is_some(),
        };
        let doubt = first.doubt.clone();
        let (mut best, rest) = if is_second_better { (second, first) } else { (first, second) };
        if best.solver == rest.solver {
            best.nodes += rest.nodes;
            best.relaxation = best.relaxation.or(rest.relaxation);
        }
        if best.is_proved() {
            return best;
        }
        let least = best.solution().map_or(f64::INFINITY, |best| loss(best.objective));
        let sound = best.bound.into_iter().chain(rest.bound).filter(|&bound| loss(bound) <= least);
        let tightest = sound.max_by(|&a, &b| loss(a).total_cmp(&loss(b)));
        best.with_bound(tightest).doubting(doubt)
    }
}
