//! Questions about a model, answered in the user's names.

pub mod conflict;
pub mod cut;
pub mod diff;
pub mod duals;
pub mod explain;
pub mod optima;
pub mod region;
#[cfg(test)]
mod tests;
pub mod tree;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Model;
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Outcome, Solved, solve_briskly};

/// The outcome of a solve that has its proof. Any other is an error.
fn proved(solved: Solved) -> Result<Outcome> {
    if solved.proof.is_some() { Ok(solved.outcome) } else { Err(solved.doubt.unwrap_or_else(Error::stopped)) }
}

fn decide(model: &Model, mip: &Mip, options: &Options) -> Result<Outcome> {
    proved(solve_briskly(model, mip, options)?)
}

fn decide_model(model: &Model, options: &Options) -> Result<Outcome> {
    decide(model, &reformulate(model, options)?, options)
}

/// The model's variables by name, with these values.
pub fn named_values<'a>(model: &'a Model, values: &'a [f64]) -> impl Iterator<Item = (String, f64)> + 'a {
    let nonzero = values.iter().take(model.domains.len()).enumerate().filter(|(_, value)| **value != 0.0);
    nonzero.map(|(index, &value)| (model.variable_names.get(index), value))
}
