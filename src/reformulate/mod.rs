//! Turns a [`Model`] into a [`Mip`] with the same solutions on the model's own variables.
//!
//! Plain linear constraints become rows first, so that the bounds they imply can size every M. Each other
//! constraint is put into normal form (`normal`, with `functions`, `strict` and `different`), and that form
//! is enforced (`enforce`, with `big_m` and `hull`).

mod big_m;
mod builder;
mod different;
mod enforce;
mod functions;
mod hull;
mod linear;
mod mip;
mod normal;
mod ranges;
mod strict;
#[cfg(test)]
mod tests;
mod trace;

pub use linear::Linear;
pub use mip::{Mip, Origin, Row, RowSense, Rule, Size};
pub use ranges::{Ranges, Side};
pub use strict::common_step;
pub use trace::{BigM, Branch, ColumnBound, Disjunction, Trace, Unmerged};

use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::{Model, Part};
use builder::Builder;

pub fn reformulate(model: &Model, options: &Options) -> Result<Mip> {
    let mut builder = Builder::new(model, options)?;
    let mut logical = Vec::new();
    for (index, formula) in model.constraints.iter().enumerate() {
        builder.working_on(Part::Constraint(index as u32), |builder| {
            builder.plain_rows(formula, true, &mut logical)
        })?;
    }
    if !logical.is_empty() || model.objective.as_ref().is_some_and(|goal| !goal.expr.functions.is_empty()) {
        builder.imply_bounds();
    }
    for (part, formula) in logical {
        builder.working_on(part, |builder| builder.logical_rows(&formula))?;
    }
    builder.working_on(Part::Objective, Builder::objective)?;
    Ok(builder.finish())
}
