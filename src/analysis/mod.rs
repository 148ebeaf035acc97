//! The methods behind a document's questions. They work on numbered variables and rows, and
//! `document` gives their results names.

pub mod conflict;
pub mod cut;
pub mod diff;
pub mod duals;
pub mod epsilon;
pub mod explain;
pub mod listing;
pub mod optima;
pub mod region;
#[cfg(test)]
mod tests;
pub mod tree;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::Model;
use crate::reformulate::Mip;
use crate::solve::{Outcome, solve_briskly, solve_derived};

fn decide(model: &Model, mip: &Mip, options: &Options) -> Result<Outcome> {
    solve_briskly(model, mip, options)?.verdict.into_proved()
}

fn decide_model(model: &Model, options: &Options) -> Result<Outcome> {
    solve_derived(model, solve_briskly, options)?.into_proved()
}
