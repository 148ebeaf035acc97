//! The answer to a model.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::model::{Expr, Formula, Point};

/// What solving found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A verified solution, and a proof that none is better.
    Optimal(Solution),
    /// A verified solution without that proof: the solve was stopped, or its numbers are too large to trust.
    Feasible(Solution),
    /// The constraints cannot all hold.
    Infeasible,
    /// There are solutions, and no limit to how good they get.
    Unbounded,
    /// No solution and no proof that there is none, for the same reasons.
    Unknown,
}

impl Outcome {
    /// The solution, if it is optimal.
    pub fn optimal(self) -> Option<Solution> {
        if let Outcome::Optimal(solution) = self { Some(solution) } else { None }
    }

    /// The solution, optimal or not.
    pub fn solution(&self) -> Option<&Solution> {
        if let Outcome::Optimal(solution) | Outcome::Feasible(solution) = self {
            Some(solution)
        } else {
            None
        }
    }

    pub(crate) fn into_solution(self) -> Option<Solution> {
        if let Outcome::Optimal(solution) | Outcome::Feasible(solution) = self {
            Some(solution)
        } else {
            None
        }
    }

    pub(crate) fn status(&self) -> Status {
        match self {
            Outcome::Optimal(_) => Status::Optimal,
            Outcome::Feasible(_) => Status::Feasible,
            Outcome::Infeasible => Status::Infeasible,
            Outcome::Unbounded => Status::Unbounded,
            Outcome::Unknown => Status::Unknown,
        }
    }
}

/// A point at which every constraint of the model was evaluated and found true.
#[derive(Clone, Debug)]
pub struct Solution {
    /// The model's variables, then the helper columns.
    pub(crate) values: Vec<f64>,
    pub(crate) objective: f64,
    pub(crate) bound: Option<f64>,
    pub(crate) epsilon: Option<f64>,
}

impl Solution {
    /// The objective's value, or 0 if the model has none.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// No solution has a better objective value than this, if the solver got far enough to say.
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// The value of a variable or an expression of the solved model. Integer variables are exactly whole.
    pub fn value(&self, expr: impl Into<Expr>) -> f64 {
        Point::new(&self.values, self.epsilon).value(&expr.into())
    }

    /// Whether a binary variable or a formula of the solved model is true.
    pub fn holds(&self, formula: impl Into<Formula>) -> bool {
        Point::new(&self.values, self.epsilon).holds(&formula.into())
    }
}

/// What a verdict rests on, beyond the verification of its solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Proof {
    /// The solver's word, on numbers within its range.
    Solver,
    /// Duals or a ray, checked against the rows.
    Certificate,
    /// Branch and bound in fractions.
    Exact,
}

/// An outcome, and how it came about.
#[derive(Clone, Debug)]
pub struct Solved {
    pub outcome: Outcome,
    pub proof: Option<Proof>,
    /// Why there is no proof, unless time ran out.
    pub doubt: Option<Error>,
    pub bound: Option<f64>,
    /// The optimum of the LP relaxation.
    pub relaxation: Option<f64>,
    pub nodes: u64,
}

impl Solved {
    pub fn proved(mut outcome: Outcome, proof: Proof) -> Self {
        let bound = outcome.solution().map(Solution::objective);
        if let Outcome::Optimal(solution) = &mut outcome {
            solution.bound = bound;
        }
        Self { outcome, proof: Some(proof), doubt: None, bound, relaxation: None, nodes: 0 }
    }

    /// Only the solution, for an answer whose claims cannot be trusted.
    pub fn without_proof(self) -> Self {
        Self { nodes: self.nodes, ..Self::open(self.outcome.into_solution(), None) }
    }

    /// The bound must be one that can be trusted.
    pub fn open(best: Option<Solution>, bound: Option<f64>) -> Self {
        let outcome = best.map_or(Outcome::Unknown, |best| Outcome::Feasible(Solution { bound, ..best }));
        Self { outcome, proof: None, doubt: None, bound, relaxation: None, nodes: 0 }
    }
}

/// An [`Outcome`] without its solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Optimal,
    Feasible,
    Infeasible,
    Unbounded,
    #[default]
    Unknown,
}

impl Status {
    pub fn is_proved(self) -> bool {
        !matches!(self, Status::Feasible | Status::Unknown)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
