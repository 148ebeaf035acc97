//! The answer to a model.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Expr, Formula, Model, Names, Point, Values};

/// What solving found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// A verified solution, and a proof that none is better.
    Optimal(Solution),
    /// A verified solution without that proof: the solve was stopped, or its numbers are too large
    /// to trust.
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

    /// The outcome without its solution.
    pub fn status(&self) -> Status {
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
    /// None if nothing was solved.
    pub(crate) engine: Option<Engine>,
    names: Names,
    variables: usize,
}

/// Who found a solution. Only the MIP's has values for the helper columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Mip,
    Cp,
}

impl Engine {
    pub fn other(self) -> Self {
        if self == Engine::Mip { Engine::Cp } else { Engine::Mip }
    }
}

impl Solution {
    /// The verifier: evaluates every constraint of the model at the point, logic and all. Returns
    /// `None` unless they all hold. This is the only way to make a solution.
    pub(crate) fn verify(
        model: &Model,
        values: Vec<f64>,
        epsilon: Option<f64>,
        engine: Option<Engine>,
    ) -> Option<Self> {
        let mut point = Point::new(&values, epsilon);
        let objective = model.objective.as_ref().map_or(0.0, |goal| point.objective(&goal.expr));
        let holds = point.satisfies(model) && objective.is_finite();
        let (names, variables) = (model.variable_names.clone(), model.domains.len());
        holds.then_some(Self { values, objective, bound: None, epsilon, engine, names, variables })
    }

    /// The same point, with the objective of a model that has the same variables.
    pub(crate) fn valued_by(self, model: &Model) -> Self {
        let mut point = Point::new(&self.values, self.epsilon);
        let objective = model.objective.as_ref().map_or(0.0, |goal| point.objective(&goal.expr));
        Self { objective, bound: None, ..self }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.values[..self.variables].iter().all(|value| value.fract() == 0.0)
    }

    /// The value of each of the model's objectives.
    pub(crate) fn objectives<'a>(&self, model: &'a Model) -> Vec<(&'a str, f64)> {
        let mut point = Point::new(&self.values, self.epsilon);
        let later = model.later_objectives.iter().map(|goal| point.objective(&goal.expr));
        let values = [self.objective].into_iter().chain(later);
        model.objectives().map(|goal| goal.name.as_str()).zip(values).collect()
    }

    /// The variables' values, by name and index.
    pub fn values(&self) -> Values<'_> {
        Values::new(&self.names, &self.values[..self.variables])
    }

    /// The objective's value, or 0 if the model has none.
    pub fn objective(&self) -> f64 {
        self.objective
    }

    /// No solution has a better objective value than this, if the solver got far enough to say.
    pub fn bound(&self) -> Option<f64> {
        self.bound
    }

    /// The value of a variable or an expression of the solved model. Integer variables are exactly
    /// whole. A variable of another model is read by its position, which means nothing unless the
    /// two were built alike.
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
#[non_exhaustive]
pub enum Status {
    /// There is a solution, and a proof that none is better.
    Optimal,
    /// There is a solution, without that proof.
    Feasible,
    /// It is proved that there is no solution.
    Infeasible,
    /// It is proved that solutions get better without end.
    Unbounded,
    /// There is no solution and no proof.
    #[default]
    Unknown,
}

impl Status {
    /// Whether the question is settled.
    pub fn is_proved(self) -> bool {
        !matches!(self, Status::Feasible | Status::Unknown)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
