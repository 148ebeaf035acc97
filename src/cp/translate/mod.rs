//! Turns a [`Model`] into a [`CpProblem`] in exact integers, for the CP engine.
//!
//! ```text
//! before   0.5 x + 1.5 <= 0.5 y  or  0.5 y + 1 < 0.5 x
//! after    b → x − y ≤ −3;  not b → y − x ≤ −3
//! ```
//!
//! A comparison is switched by a literal, so there is no M. Nothing here is shared with `simplify`
//! or `reformulate`: a fault in either path cannot show in both, and that is what makes agreement
//! between the engines worth something.

mod bounds;
mod globals;
mod horizon;
mod lifting;
mod refusal;
pub mod sum;
mod translator;
mod values;

use translator::Translator;

use super::problem::CpProblem;
use super::recognise::recognise;
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::model::decompose::{Decomposed, Style, decompose};
use crate::model::{Model, Part};

/// The problem has the model's optimum. It also has each assignment of the variables in `kept`,
/// which must be integers, that a solution of the model has, and no other.
///
/// The error says which variable or constraint the engine cannot take.
pub fn translate(model: &Model, kept: &[usize], options: &Options) -> Result<CpProblem> {
    let declared = model.domains.len();
    let Decomposed { model, definitions, .. } = decompose(model, Style::Clauses, options)?;
    let model = &*model;
    let mut translator = Translator::new(model, options).map_err(|why| why.worded(None, model))?;
    let defining = definitions.iter().map(|definition| (definition.part, &definition.formula));
    for (part, formula) in (0..).map(Part::Constraint).zip(&model.constraints).chain(defining) {
        translator.constraint(part, formula).map_err(|why| why.worded(Some(part), model))?;
    }
    if let Some(goal) = &model.objective {
        translator.objective(goal).map_err(|why| why.worded(Some(Part::Objective), model))?;
    }
    let mut problem = translator.finish();
    let closed = bounds::close(&mut problem, model.domains.len(), kept);
    closed.map_err(|why| why.worded(None, model))?;
    problem.declared = declared;
    if options.takes(Shortcut::Propagators) {
        recognise(&mut problem, &options.control)?;
    }
    Ok(problem)
}
