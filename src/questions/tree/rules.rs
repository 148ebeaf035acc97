//! The choices that a textbook leaves to the student: where to branch, and whether to round bounds.

use super::TreeOptions;
use crate::base::error::{Error, Result};
use crate::base::tolerance::{FRACTIONS_PER_UNIT, NEARLY_WHOLE, is_whole};
use crate::mip::Mip;
use crate::model::Model;

/// How far an LP bound may be off, for each unit of its size.
const RELATIVE_NOISE: f64 = 1e-11;

/// Which fractional variable a node branches on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Branching {
    /// The variable whose value is nearest to a half
    #[default]
    MostFractional,
    /// The first fractional variable, in the order of declaration
    First,
    /// The last fractional variable
    Last,
}

pub struct Rules {
    branching: Branching,
    /// Of each column, in the user's list. The others come last.
    turns: Vec<usize>,
    rounds_bounds: bool,
}

impl Rules {
    pub fn of(options: &TreeOptions, model: &Model, mip: &Mip) -> Result<Self> {
        let mut turns = vec![usize::MAX; mip.columns.len()];
        for (turn, name) in options.first.iter().enumerate() {
            let variables = model.variables_called(std::slice::from_ref(name), "the model")?;
            if !variables.iter().any(|&variable| model.domains[variable].integer) {
                return Err(Error::invalid(format!(
                    "`{name}` is continuous, so no node branches on it"
                )));
            }
            for variable in variables {
                turns[variable] = turns[variable].min(turn);
            }
        }
        let objective = &mip.objective;
        let is_always_whole = is_whole(objective.constant)
            && (objective.terms.is_empty() || mip.step_of_terms(objective).is_some_and(is_whole));
        if options.round_bounds && !is_always_whole {
            let error = Error::invalid(
                "the bounds cannot be rounded, because the objective need not be whole",
            );
            return Err(error.advise("that takes integer variables with whole costs"));
        }
        Ok(Self { branching: options.branching, turns, rounds_bounds: options.round_bounds })
    }

    /// The best whole number that the bound allows. The LP's noise never costs it a unit.
    pub fn rounded(&self, bound: f64, mip: &Mip) -> Option<f64> {
        let (sign, noise) = (mip.sense.sign(), NEARLY_WHOLE + RELATIVE_NOISE * bound.abs());
        let rounded =
            if fraction(bound) <= noise { bound.round() } else { sign * (sign * bound).ceil() };
        self.rounds_bounds.then_some(rounded + 0.0)
    }

    pub fn branching_column(&self, mip: &Mip, point: &[f64]) -> Option<usize> {
        let can_branch = |column: usize, least_fraction: f64| {
            let (domain, value) = (mip.columns[column], point[column]);
            domain.integer
                && fraction(value) > least_fraction
                && domain.lower < value
                && value < domain.upper
        };
        let candidates =
            |least: f64| (0..point.len()).filter(move |&column| can_branch(column, least));
        let by_fraction =
            |&column: &usize| (-fraction(point[column]) * FRACTIONS_PER_UNIT).round() as i64;
        let rank = |column: &usize| match self.branching {
            Branching::MostFractional => by_fraction(column),
            Branching::First => *column as i64,
            Branching::Last => -(*column as i64),
        };
        let chosen =
            candidates(NEARLY_WHOLE).min_by_key(|column| (self.turns[*column], rank(column)));
        chosen.or_else(|| candidates(0.0).min_by_key(by_fraction))
    }
}

pub fn fraction(value: f64) -> f64 {
    (value - value.round()).abs()
}
