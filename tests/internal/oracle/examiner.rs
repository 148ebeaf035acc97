//! Holds a status and a solution from the program to the oracle's truth, and gives a [`Judgement`].

use dashu_ratio::RBig;

use super::enumerate::{Truth, least};
use super::spec::{Spec, double};
use super::tolerance::{allows, cost_tolerance, least_if_loosened, rounding_error};
use crate::Options;
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::input::lang::{Data, Program};
use crate::model::Status;

pub enum Judgement {
    Right,
    /// Right only within the tolerance of comparisons, or within what their rounding error is
    /// worth.
    Tolerated,
    Unproved(String),
    Refused(String),
    Wrong(String),
}

/// One model, as the program has read it and as the oracle has solved it.
pub struct Examiner<'a> {
    pub spec: &'a Spec,
    pub program: Program,
    pub truth: Truth,
}

/// A solution of the program's, in the terms of the spec.
pub struct Found {
    cost: f64,
    point: Vec<RBig>,
}

pub fn load(spec: &Spec) -> Result<Program> {
    Program::load(Source::new("m.lpl", &spec.text()), &Data::default(), &Options::new())
}

impl<'a> Examiner<'a> {
    pub fn new(spec: &'a Spec) -> Result<Self> {
        Ok(Self { spec, program: load(spec)?, truth: least(spec) })
    }

    pub fn found(&self, objective: f64, values: &[f64]) -> Found {
        Found { cost: self.cost(objective), point: self.point(values) }
    }

    pub fn cost(&self, objective: f64) -> f64 {
        if self.spec.maximizes { -objective } else { objective }
    }

    /// The program's values, in the order of the spec.
    pub fn point(&self, values: &[f64]) -> Vec<RBig> {
        let indices = 0..self.spec.variables.len();
        indices.map(|index| RBig::try_from(values[self.column_of(index)]).unwrap()).collect()
    }

    fn column_of(&self, index: usize) -> usize {
        let names = &self.program.model.variable_names;
        let name = format!("v{index}");
        (0..self.spec.variables.len()).find(|&column| names.get(column) == name).unwrap()
    }

    pub fn judge(&self, status: Status, best: Option<&Found>, doubt: Option<&Error>) -> Judgement {
        if let Some(best) = best
            && !allows(self.spec, &best.point)
        {
            let values: Vec<f64> = best.point.iter().map(double).collect();
            return Judgement::Wrong(format!("{values:?} is no solution"));
        }
        match (status, &self.truth, best) {
            (Status::Feasible | Status::Unknown, ..) => {
                Judgement::Unproved(doubt.map_or("stopped".into(), |doubt| doubt.to_string()))
            }
            (Status::Infeasible, Truth::Infeasible, _)
            | (Status::Unbounded, Truth::Unbounded, _) => Judgement::Right,
            (Status::Optimal, Truth::Least(least), Some(best)) if self.attains(best, least) => {
                Judgement::Right
            }
            (Status::Optimal, _, Some(best)) if self.is_tolerable(best) => Judgement::Tolerated,
            _ => {
                let cost = best.map(|best| best.cost);
                let truth = self.truth_in_words();
                Judgement::Wrong(format!("{status} at a cost of {cost:?}, not {truth}"))
            }
        }
    }

    fn attains(&self, best: &Found, least: &RBig) -> bool {
        (best.cost - double(least)).abs() <= cost_tolerance(self.spec, &best.point)
    }

    /// A cost may be too low by what the tolerance of comparisons is worth, and too high by what
    /// their rounding error is worth.
    fn is_tolerable(&self, best: &Found) -> bool {
        let lowest = least_if_loosened(self.spec, &|_| 1e-6);
        let highest = match &self.truth {
            Truth::Least(least) => {
                let loose = least_if_loosened(self.spec, &|left| rounding_error(left, &best.point));
                // As far above the least cost as `loose` is below it.
                2.0 * double(least) - loose
            }
            Truth::Infeasible | Truth::Unbounded => f64::INFINITY,
        };
        let tolerance = cost_tolerance(self.spec, &best.point);
        lowest - tolerance <= best.cost && best.cost <= highest + tolerance
    }

    fn truth_in_words(&self) -> String {
        match &self.truth {
            Truth::Least(least) => double(least).to_string(),
            truth => format!("{truth:?}"),
        }
    }
}
