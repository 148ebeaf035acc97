//! What a solve comes to, with the evidence for it. A claim cannot be made without its proof.

use serde::Serialize;

use super::{Outcome, Solution, Status};
use crate::base::error::{Error, Result};

/// What a verdict rests on, beyond the verification of its solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Proof {
    /// The solver's word, on numbers within its range.
    Solver,
    /// Duals or a ray, checked against the rows.
    Certificate,
    /// Branch and bound in fractions.
    Exact,
}

#[derive(Clone, Debug)]
pub enum Verdict {
    Optimal(Solution, Proof),
    Infeasible(Proof),
    Unbounded(Proof),
    Open {
        best: Option<Solution>,
        /// No solution is better than this.
        bound: Option<f64>,
        /// Why there is no proof, unless time ran out.
        doubt: Option<Error>,
    },
}

/// A verdict, and the work that led to it.
#[derive(Clone, Debug)]
pub struct Solved {
    pub verdict: Verdict,
    /// The optimum of the LP relaxation.
    pub relaxation: Option<f64>,
    pub nodes: u64,
}

impl Verdict {
    pub fn status(&self) -> Status {
        match self {
            Verdict::Optimal(..) => Status::Optimal,
            Verdict::Infeasible(_) => Status::Infeasible,
            Verdict::Unbounded(_) => Status::Unbounded,
            Verdict::Open { best: Some(_), .. } => Status::Feasible,
            Verdict::Open { best: None, .. } => Status::Unknown,
        }
    }

    pub fn is_proved(&self) -> bool {
        self.proof().is_some()
    }

    pub fn proof(&self) -> Option<Proof> {
        match self {
            Verdict::Optimal(_, proof) | Verdict::Infeasible(proof) | Verdict::Unbounded(proof) => {
                Some(*proof)
            }
            Verdict::Open { .. } => None,
        }
    }

    pub fn solution(&self) -> Option<&Solution> {
        match self {
            Verdict::Optimal(solution, _) => Some(solution),
            Verdict::Open { best, .. } => best.as_ref(),
            Verdict::Infeasible(_) | Verdict::Unbounded(_) => None,
        }
    }

    pub fn solution_mut(&mut self) -> Option<&mut Solution> {
        match self {
            Verdict::Optimal(solution, _) => Some(solution),
            Verdict::Open { best, .. } => best.as_mut(),
            Verdict::Infeasible(_) | Verdict::Unbounded(_) => None,
        }
    }

    pub fn into_solution(self) -> Option<Solution> {
        self.into_outcome().into_solution()
    }

    pub fn bound(&self) -> Option<f64> {
        match self {
            Verdict::Optimal(solution, _) => Some(solution.objective),
            Verdict::Open { bound, .. } => *bound,
            Verdict::Infeasible(_) | Verdict::Unbounded(_) => None,
        }
    }

    pub fn doubt(&self) -> Option<&Error> {
        match self {
            Verdict::Open { doubt, .. } => doubt.as_ref(),
            _ => None,
        }
    }

    pub fn into_outcome(self) -> Outcome {
        match self {
            Verdict::Optimal(solution, _) => Outcome::Optimal(solution),
            Verdict::Infeasible(_) => Outcome::Infeasible,
            Verdict::Unbounded(_) => Outcome::Unbounded,
            Verdict::Open { best, .. } => best.map_or(Outcome::Unknown, Outcome::Feasible),
        }
    }

    /// The outcome, for a caller that has no use for one without a proof.
    pub fn into_proved(self) -> Result<Outcome> {
        match self {
            Verdict::Open { doubt, .. } => Err(doubt.unwrap_or_else(Error::stopped)),
            proved => Ok(proved.into_outcome()),
        }
    }
}

impl Solved {
    /// An outcome that claims nothing stays open.
    pub fn proved(outcome: Outcome, proof: Proof) -> Self {
        let verdict = match outcome {
            Outcome::Optimal(mut solution) => {
                solution.bound = Some(solution.objective);
                Verdict::Optimal(solution, proof)
            }
            Outcome::Infeasible => Verdict::Infeasible(proof),
            Outcome::Unbounded => Verdict::Unbounded(proof),
            open => return Self::open(open.into_solution(), None),
        };
        Self { verdict, relaxation: None, nodes: 0 }
    }

    /// The bound must be one that can be trusted.
    pub fn open(mut best: Option<Solution>, bound: Option<f64>) -> Self {
        if let Some(best) = &mut best {
            best.bound = bound;
        }
        Self { verdict: Verdict::Open { best, bound, doubt: None }, relaxation: None, nodes: 0 }
    }

    /// Only the solution, for an answer whose claims cannot be trusted.
    pub fn without_proof(self) -> Self {
        Self { nodes: self.nodes, ..Self::open(self.verdict.into_solution(), None) }
    }

    /// Says why an open verdict has no proof. Any other is left as it is.
    pub fn doubting(mut self, reason: Option<Error>) -> Self {
        if let Verdict::Open { doubt, .. } = &mut self.verdict {
            *doubt = reason;
        }
        self
    }

    /// Says what a proved verdict rests on. An open one is left as it is.
    pub fn resting_on(mut self, other: Proof) -> Self {
        if let Verdict::Optimal(_, proof) | Verdict::Infeasible(proof) | Verdict::Unbounded(proof) =
            &mut self.verdict
        {
            *proof = other;
        }
        self
    }
}
