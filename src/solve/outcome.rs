//! The answer to a model.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::{Expr, Formula, Point};

/// What solving found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A verified solution, and the solver's bound shows that none is better.
    Optimal(Solution),
    /// Stopped early, with a verified solution.
    Feasible(Solution),
    /// The constraints cannot all hold.
    Infeasible,
    /// There are solutions, and no limit to how good they get.
    Unbounded,
    /// Stopped early, with no solution.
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
