//! Decides which engine answers a model, and races the two where its structure leaves a doubt.
//!
//! | the model | who answers |
//! | --- | --- |
//! | Is linear, or the CP engine cannot take it | The rows |
//! | Shares a resource over time | A race, the CP engine first |
//! | Has a long objective or a long weighted sum | A race, the rows first |
//! | Chooses between differences, as a schedule does | A race, the CP engine first |
//! | Any other | The CP engine within a budget, and then a race with the rows first |
//!
//! The first in a race has a head start, so that a quick answer is the same on every run.

use super::attempt::{by_cp, joined};
use super::{Attempt, side_by_side};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::{Options, Solver};
use crate::cp::problem::{Inequality, Literal, Problem};
use crate::cp::translate;
use crate::model::{Compound, Global, Model, Visited};

/// The conflicts that the CP engine gets where it may well not be the better one.
const FIRST_CHANCE: u64 = 5_000;
/// The conflicts that it gets where the rows have left a doubt.
const SECOND_CHANCE: u64 = 20_000;
/// An objective or a weighted sum of more terms is what an LP is good at.
const SHORT: usize = 3;
/// A model with more terms is not held twice in memory for the sake of a race.
const MOST_RACED: u64 = 2_000_000;

/// A way to answer the model.
pub type Way<'a> = &'a (dyn Fn(&Options) -> Result<Attempt> + Sync);

/// `by_rows` answers the model as a MIP.
pub fn choose(model: &Model, by_rows: Way, options: &Options) -> Result<Attempt> {
    if options.settings.solver == Solver::Cp {
        return Ok(by_cp(model, &translate(model, &[], options)?, u64::MAX, options));
    }
    if !options.leaves_the_engine_open() || is_linear(model) {
        return by_rows(options);
    }
    let has_resource = has_cumulative(model);
    if !has_resource && model.objective.as_ref().is_some_and(|goal| goal.expr.len() > SHORT) {
        return rows_first(model, by_rows, options);
    }
    match translate(model, &[], options) {
        Err(_) => by_rows(options),
        Ok(problem) if has_resource || is_schedule(&problem) => {
            cp_first(model, &problem, u64::MAX, by_rows, options)
        }
        Ok(problem) if problem.inequalities.iter().any(is_long_and_weighted) => {
            rows_first(model, by_rows, options)
        }
        Ok(problem) => cp_first(model, &problem, FIRST_CHANCE, by_rows, options),
    }
}

fn cp_first(
    model: &Model,
    problem: &Problem,
    budget: u64,
    by_rows: Way,
    options: &Options,
) -> Result<Attempt> {
    let cp = |options: &Options| Ok(by_cp(model, problem, budget, options));
    let attempt = race(model, &cp, by_rows, options)?;
    if attempt.has_given_up() {
        return joined(model, rows_first(model, by_rows, options)?, attempt);
    }
    Ok(attempt)
}

fn rows_first(model: &Model, by_rows: Way, options: &Options) -> Result<Attempt> {
    let cp_within = |budget: u64, options: &Options| {
        let most = options.settings.limits.get(Limit::Nonzeros).min(MOST_RACED);
        let options = options.clone().limit(Limit::Nonzeros, most);
        Ok(by_cp(model, &translate(model, &[], &options)?, budget, &options))
    };
    let attempt = race(model, by_rows, &|options| cp_within(u64::MAX, options), options)?;
    if attempt.has_given_up()
        && let Ok(second) = cp_within(SECOND_CHANCE, options)
    {
        return joined(model, attempt, second);
    }
    Ok(attempt)
}

fn race(model: &Model, favourite: Way, outsider: Way, options: &Options) -> Result<Attempt> {
    let outsider = |options: &Options| outsider(options).ok();
    let has_won = |attempt: &Attempt| attempt.solved.verdict.is_proved();
    let (first, second) = side_by_side::race(model, favourite, outsider, has_won, options);
    match (first, second) {
        (Ok(first), Some(second)) => joined(model, first, second),
        (Err(error), Some(second)) if error.is_stop() => Ok(second),
        (first, _) => first,
    }
}

pub fn is_linear(model: &Model) -> bool {
    model.first_not_linear().is_none()
}

fn has_cumulative(model: &Model) -> bool {
    let mut is_found = false;
    for operand in model.operands() {
        operand.visit_constructs(&mut |node| {
            is_found |= matches!(node, Visited::Compound(Compound::Global(Global::Cumulative, _)));
        });
    }
    is_found
}

fn is_schedule(Problem { inequalities, .. }: &Problem) -> bool {
    inequalities.iter().all(Inequality::is_difference)
        && inequalities.iter().any(|inequality| inequality.guard != Literal::TRUE)
}

fn is_long_and_weighted(inequality: &Inequality) -> bool {
    inequality.terms.len() > SHORT + 1 && inequality.terms.iter().any(|term| term.1.abs() != 1)
}
