//! From a point to a verified [`Solution`], and whether its objective equals another value.

use super::Mip;
use super::scaling::extremes;
use crate::base::tolerance::{Measured, SOLVER_GAP, SOLVER_ROUNDING, without_noise};
use crate::model::{Engine, Model, Solution};

/// Rounds the integers, and evaluates the model. The solver's noise is dropped, unless a constraint
/// needs it.
pub fn verified(model: &Model, mip: &Mip, values: &[f64]) -> Option<Solution> {
    let verify = |values| Solution::verify(model, values, mip.trace.epsilon, Some(Engine::Mip));
    let as_it_is = || verify(rounded(mip, values, |value| value));
    let Some(clean) = verify(rounded(mip, values, without_noise)) else { return as_it_is() };
    if is_costly_to_clean(mip, &clean, values) { as_it_is().or(Some(clean)) } else { Some(clean) }
}

/// The point within its bounds, with the integers whole and `clean` applied to the other values.
fn rounded(mip: &Mip, values: &[f64], clean: fn(f64) -> f64) -> Vec<f64> {
    let cleaned = mip.columns.iter().zip(values).map(|(column, &value)| {
        let value = if column.integer { value.round() } else { clean(value) };
        value.max(column.lower).min(column.upper) + 0.0
    });
    cleaned.collect()
}

/// At a cost of 1e9, a value of 1e-13 is no noise.
fn is_costly_to_clean(mip: &Mip, clean: &Solution, values: &[f64]) -> bool {
    let continuous =
        mip.objective.terms.iter().filter(|term| !mip.columns[term.0 as usize].integer);
    let change: f64 = continuous
        .map(|&(column, cost)| cost * (clean.values[column as usize] - values[column as usize]))
        .sum();
    change.abs() > objective_at(mip, values).tolerance()
}

fn objective_at(mip: &Mip, values: &[f64]) -> Measured {
    mip.measure(&mip.objective, values)
}

/// Two solutions near this point are equally good if their objective values are no further apart
/// than this.
pub fn tie(mip: &Mip, values: &[f64]) -> f64 {
    let objective = objective_at(mip, values);
    // Each of the two carries its own rounding error.
    let tolerance = objective.tolerance() + objective.rounding();
    mip.step_of_terms(&mip.objective).map_or(tolerance, |step| tolerance.min(step / 2.0))
}

/// How far from an LP's objective value at this point a solver's bound may lie.
pub fn lp_gap(mip: &Mip, values: &[f64]) -> f64 {
    let terms = &mip.objective.terms;
    let (_, largest_cost) = extremes(terms.iter().map(|term| term.1));
    let size: f64 =
        terms.iter().map(|&(column, cost)| (cost * values[column as usize]).abs()).sum();
    SOLVER_GAP * largest_cost.min(1.0)
        + SOLVER_ROUNDING * size
        + objective_at(mip, values).rounding()
}

/// The same for a solution. Where the objective moves in steps, anything less than a step is no
/// difference.
pub fn gap(mip: &Mip, values: &[f64]) -> f64 {
    mip.step_of_terms(&mip.objective).map_or_else(|| lp_gap(mip, values), |step| step / 2.0)
}

/// By how much `value` is better than `other`.
pub fn gain(mip: &Mip, value: f64, other: f64) -> f64 {
    mip.sense.sign() * (other - value)
}

/// The better of two, or the first if they tie.
pub fn better(mip: &Mip, first: Option<Solution>, second: Option<Solution>) -> Option<Solution> {
    let Some(first) = first else { return second };
    let Some(second) = second else { return Some(first) };
    let is_better = gain(mip, second.objective, first.objective) > tie(mip, &first.values);
    Some(if is_better { second } else { first })
}
