//! Linear programs, for relaxations and for analysis: change a clone of the [`Mip`] and solve
//! again.
//!
//! `asking` gets an answer from the solver. The less that answer rests on, the more effort exact
//! arithmetic gets to replace it. `ranging` says how the optimum responds to the LP's numbers.

mod asking;
mod ranging;

pub use asking::{Asked, ask};
pub use ranging::{Sensitivity, sensitivity};

use super::certificate::is_feasible;
use super::exact::{self, Effort};
use super::range::{is_in_range, unproved};
use super::scaling::check_range;
use super::verdict::Proof;
use crate::base::error::{Error, Result};
use crate::base::options::{Exact, Options};
use crate::base::tolerance::{CANCELLED, without_noise};
use crate::model::Model;
use crate::reformulate::Mip;

#[derive(Clone, Debug)]
pub enum Lp {
    Optimal { values: Vec<f64>, objective: f64 },
    Infeasible,
    Unbounded,
}

impl Lp {
    pub fn objective(&self) -> Option<f64> {
        if let Lp::Optimal { objective, .. } = self { Some(*objective) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presolve {
    On,
    Off,
}

/// Solves the LP relaxation. The answer is proved as a MIP's is, or else the error says why not.
pub fn solve_lp(model: &Model, mip: &Mip, presolve: Presolve, options: &Options) -> Result<Lp> {
    check_range(model, mip)?;
    let lp = mip.relaxed();
    if (!is_in_range(&lp) || options.settings.exact == Exact::Always)
        && let Some(answer) = solve_exactly(&lp, Effort::QUICK, options)
    {
        return Ok(answer);
    }
    let answer = match ask(&lp, presolve, &|values| is_feasible(&lp, values), options)? {
        Asked::Settled(answer, Proof::Solver) => {
            solve_exactly(&lp, Effort::GLANCE, options).or(Some(answer))
        }
        Asked::Settled(answer, _) => Some(answer),
        Asked::Likely(values) => {
            solve_exactly(&lp, Effort::QUICK, options).or_else(|| Some(optimum(&lp, values)))
        }
        Asked::Open(_) => solve_exactly(&lp, Effort::THOROUGH, options),
    };
    answer.ok_or_else(|| left_open(model, mip, options))
}

/// The error for a question that got no answer: time ran out, or the proof did.
pub fn left_open(model: &Model, mip: &Mip, options: &Options) -> Error {
    options.control.check("solving").err().unwrap_or_else(|| unproved(model, mip, options))
}

fn solve_exactly(lp: &Mip, effort: Effort, options: &Options) -> Option<Lp> {
    let finding = exact::search(lp, None, effort, options);
    if !finding.is_complete {
        return None;
    }
    if finding.is_unbounded {
        return Some(Lp::Unbounded);
    }
    Some(match finding.best {
        Some((values, _)) if finding.has_doubts => optimum(lp, values),
        Some((values, objective)) => Lp::Optimal { values, objective },
        None => Lp::Infeasible,
    })
}

/// The point without the solver's noise, unless the rows or the objective need it.
fn optimum(lp: &Mip, values: Vec<f64>) -> Lp {
    let objective = lp.measure(&lp.objective, &values);
    let clean: Vec<f64> = values.iter().copied().map(without_noise).collect();
    let change = lp.objective.value(&clean) - objective.value();
    let is_harmless = change.abs() <= objective.tolerance() && is_feasible(lp, &clean);
    let values = if is_harmless { clean } else { values };
    let objective = lp.measure(&lp.objective, &values);
    let is_tiny = objective.tolerance() < CANCELLED;
    let objective = if is_tiny { objective.tidy() } else { without_noise(objective.tidy()) };
    Lp::Optimal { values, objective }
}

/// Whether the bounds alone leave the objective free to improve for ever.
pub fn has_open_objective(mip: &Mip) -> bool {
    mip.objective.terms.iter().any(|&(column, a)| {
        let domain = mip.columns[column as usize];
        let favoured = if mip.sense.sign() * a > 0.0 { domain.lower } else { domain.upper };
        favoured.is_infinite()
    })
}
