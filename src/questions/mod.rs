//! What can be asked about a model. A [`Document`] is a model with its data, and each folder adds
//! one question to it: the method, the report that it returns, and that report as text, page or
//! picture.

pub mod bundled;
pub mod compare;
pub mod conflict;
pub mod cut;
pub mod cutting_planes;
mod decided;
mod document;
pub mod dual;
pub mod duals;
pub mod explain;
pub mod export;
mod inputs;
pub mod lp;
pub mod marking;
pub mod notebook;
pub mod optima;
mod plane;
pub mod simplex;
pub mod solve;
pub mod tree;

pub use decided::Decided;
pub use document::Document;
pub use inputs::Inputs;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::mip::{Aim, Mip, solve_mip};
use crate::model::{Model, Outcome};
use crate::solve::solve_derived;

/// Answers one of many small questions about a MIP. It is an error if the answer is not proved.
pub fn decide(model: &Model, mip: &Mip, options: &Options) -> Result<Outcome> {
    solve_mip(model, mip, Aim::ExactFirst, options)?.into_proved()
}

/// The same for a model, which either engine may answer.
pub fn decide_model(model: &Model, options: &Options) -> Result<Outcome> {
    solve_derived(model, Aim::ExactFirst, options)?.into_proved()
}
