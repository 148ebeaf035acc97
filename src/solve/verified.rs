//! From a solver's claims to an [`Outcome`] that has been checked against the model.
//!
//! A point counts once its integers are rounded and the original model holds at it. It is optimal only if its
//! recomputed objective also meets the solver's bound. If not, the solver tries again with tighter tolerances,
//! then on both sides of a variable that was only nearly whole, and then we give up openly.

use std::time::{Duration, Instant};

use super::engine::{self, Claim, Reply, Tuning};
use super::lp::without_noise;
use super::scaling::{check_range, extremes};
use super::{Outcome, Solution};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::model::{Model, Point, TOLERANCE};
use crate::reformulate::{Mip, common_step};

/// Past this size of number, the solver's word is confirmed by a run without presolve.
const ILL_SCALED: f64 = 1e6;
const MOST_SPLITS: u32 = 500;
/// The time that the last incumbent gets to be polished after a stop.
const OVERTIME: Duration = Duration::from_millis(300);

#[derive(Clone, Debug)]
pub struct Solved {
    pub outcome: Outcome,
    pub bound: Option<f64>,
    /// The optimum of the LP relaxation.
    pub relaxation: Option<f64>,
    pub nodes: u64,
}

pub fn solve_mip(model: &Model, mip: &Mip, options: &Options) -> Result<Solved> {
    check_range(model, mip)?;
    let mut search = Search { model, options, nodes: 0, splits: 0, bound: None };
    let (relaxation, integral) =
        if mip.has_integers() { integral_relaxation(model, mip, options)? } else { (None, None) };
    let mut outcome = match integral {
        Some(solution) => Outcome::Optimal(solution),
        None => search.settle(mip)?,
    };
    let sign = mip.sense.sign();
    let mut bound =
        search.bound.into_iter().chain(relaxation).max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
    match &mut outcome {
        Outcome::Optimal(solution) => {
            (bound, solution.bound) = (Some(solution.objective), Some(solution.objective))
        }
        Outcome::Feasible(solution) => {
            let is_noise = |bound: f64| bound.abs() < 1e-9 * solution.objective.abs();
            bound = bound.map(|bound| if is_noise(bound) { 0.0 } else { without_noise(bound) });
            solution.bound = bound;
        }
        Outcome::Infeasible | Outcome::Unbounded => bound = None,
        Outcome::Unknown => {}
    }
    let relaxation = if mip.has_integers() { relaxation } else { outcome.solution().and(bound) };
    Ok(Solved { outcome, bound, relaxation, nodes: search.nodes })
}

/// The LP bound, and the LP optimum if that is a solution. Then the MIP solver's presolve is spared, which often
/// takes far longer than the LP.
pub fn integral_relaxation(
    model: &Model,
    mip: &Mip,
    options: &Options,
) -> Result<(Option<f64>, Option<Solution>)> {
    // Under a time limit, a quarter of it is kept for finding an incumbent.
    let share = options.control.remaining().map(|remaining| remaining / 4 * 3);
    let hurried = Options { control: options.control.within(share), ..options.clone() };
    let reply = engine::run(&mip.relaxed(), Tuning::default(), &hurried)?;
    let (Claim::Optimal, Some(values)) = (reply.claim, &reply.values) else { return Ok((None, None)) };
    let integers = mip.columns.iter().zip(values).filter(|(column, _)| column.integer);
    let solution = match integers.map(|(_, x)| (x - x.round()).abs()).fold(0.0, f64::max) {
        fraction if fraction >= TOLERANCE || is_ill_scaled(mip) => None,
        // With nothing to round, the other values are already the LP's best for these integers.
        0.0 => evaluate(model, mip, values),
        _ => verify(model, mip, values, options)?,
    };
    Ok((reply.bound.map(without_noise), solution.filter(|solution| meets(mip, solution, reply.bound))))
}

/// Two objective values near this point count as equal if they are no further apart than this.
pub fn objective_tolerance(mip: &Mip, values: &[f64]) -> f64 {
    let terms = &mip.objective.terms;
    let is_integer = |column: u32| mip.columns[column as usize].integer;
    let share = |&(column, a): &(u32, f64)| {
        (a * values[column as usize]).abs() * if is_integer(column) { 1e-12 } else { TOLERANCE }
    };
    let smallest_cost = if terms.is_empty() { 1.0 } else { extremes(terms.iter().map(|term| term.1)).0 };
    let noise = 2.0 * TOLERANCE * smallest_cost + terms.iter().map(share).sum::<f64>();
    let step =
        terms.iter().all(|term| is_integer(term.0)).then(|| common_step(terms.iter().map(|term| term.1)));
    let rounding = 4.0 * f64::EPSILON * mip.objective.constant.abs();
    // Where the objective moves in steps, anything less than a step is no difference.
    step.flatten().map_or(noise, |step| step / 2.0) + rounding
}

struct Search<'a> {
    model: &'a Model,
    options: &'a Options,
    nodes: u64,
    splits: u32,
    /// The solver's bound on the whole problem when it was stopped.
    bound: Option<f64>,
}

impl Search<'_> {
    fn settle(&mut self, mip: &Mip) -> Result<Outcome> {
        let started = Instant::now();
        let outcome = self.attempt(mip, false, self.options)?;
        let doubtful = match outcome {
            Outcome::Infeasible => is_ill_scaled(mip) || !mip.has_integers() || has_open_objective(mip),
            Outcome::Optimal(_) => {
                is_ill_scaled(mip) && mip.has_integers() && !mip.objective.terms.is_empty()
            }
            _ => false,
        };
        if !doubtful {
            return Ok(outcome);
        }
        // A verified point from a second run is a counterexample. Anything else leaves the first answer standing.
        let cap = started.elapsed().max(Duration::from_secs(2));
        let options = Options { control: self.options.control.within(Some(cap)), ..self.options.clone() };
        Ok(match self.attempt(mip, true, &options) {
            Ok(second) if improves(mip, &second, &outcome) => second,
            _ => outcome,
        })
    }

    fn attempt(&mut self, mip: &Mip, without_presolve: bool, options: &Options) -> Result<Outcome> {
        let mut suspect = None;
        for tight_tolerances in [false, true] {
            let tuning = Tuning { without_presolve, tight_tolerances, with_sensitivity: false };
            let Reply { claim, values, bound, nodes, .. } = engine::run(mip, tuning, options)?;
            self.nodes += nodes;
            let solution = values
                .as_ref()
                .map(|values| verify(self.model, mip, values, self.options))
                .transpose()?
                .flatten();
            match (claim, solution) {
                (Claim::Optimal, Some(solution))
                    if meets(mip, &solution, bound) || self.beats_split(mip, &solution, bound) =>
                {
                    return Ok(Outcome::Optimal(solution));
                }
                (Claim::Stopped, solution) => {
                    self.bound = bound.filter(|_| self.splits == 0);
                    return Ok(solution.map_or(Outcome::Unknown, Outcome::Feasible));
                }
                (Claim::UnboundedOrInfeasible, _) if has_open_objective(mip) => {
                    return Ok(match self.settle(&mip.without_objective())? {
                        Outcome::Optimal(_) => Outcome::Unbounded,
                        other => other,
                    });
                }
                // Tight tolerances cause false claims of infeasibility, so a split has the last word if there is one.
                (Claim::Infeasible | Claim::UnboundedOrInfeasible, _) if suspect.is_none() => {
                    return Ok(Outcome::Infeasible);
                }
                _ => suspect = values.and_then(|values| nearly_whole(mip, &values)).or(suspect),
            }
        }
        match suspect {
            Some((column, value)) if self.splits < MOST_SPLITS => self.split(mip, column, value),
            None if !without_presolve => self.attempt(mip, true, options),
            _ => Err(Error::new(ErrorKind::Unverified, "no answer from the solver passed verification")
                .advise("the model's numbers may be too far apart in size: tighten its bounds, or choose other units")),
        }
    }

    /// A split may force a helper away from its true value, and then the true objective is better than the bound.
    fn beats_split(&self, mip: &Mip, solution: &Solution, bound: Option<f64>) -> bool {
        self.splits > 0 && bound.is_some_and(|bound| mip.sense.sign() * (solution.objective - bound) < 0.0)
    }

    /// A bound holds exactly where integrality holds only within a tolerance.
    fn split(&mut self, mip: &Mip, column: usize, value: f64) -> Result<Outcome> {
        self.splits += 1;
        let domain = mip.columns[column];
        let last_below = value.floor().clamp(domain.lower, domain.upper - 1.0);
        let (mut below, mut above) = (mip.clone(), mip.clone());
        (below.columns[column].upper, above.columns[column].lower) = (last_below, last_below + 1.0);
        let (first, second) = (self.settle(&below)?, self.settle(&above)?);
        let proved = first.status().is_proved() && second.status().is_proved();
        Ok(match if improves(mip, &second, &first) { second } else { first } {
            Outcome::Optimal(solution) if !proved => Outcome::Feasible(solution),
            Outcome::Infeasible if !proved => Outcome::Unknown,
            best => best,
        })
    }
}

/// Rounds the integers, solves again for the rest, and evaluates the model.
fn verify(model: &Model, mip: &Mip, values: &[f64], options: &Options) -> Result<Option<Solution>> {
    if mip.has_integers() && mip.columns.iter().any(|column| !column.integer) {
        let stopped = options.control.check("verifying").is_err();
        let control =
            if stopped { Control::default().within(Some(OVERTIME)) } else { options.control.clone() };
        let options = Options { control, ..options.clone() };
        let reply = engine::run(&mip.with_integers_fixed(values), Tuning::default(), &options)?;
        let polished = reply.values.filter(|_| reply.claim == Claim::Optimal);
        if let Some(solution) = polished.and_then(|polished| evaluate(model, mip, &polished)) {
            return Ok(Some(solution));
        }
    }
    Ok(evaluate(model, mip, values))
}

fn evaluate(model: &Model, mip: &Mip, values: &[f64]) -> Option<Solution> {
    let cleaned = mip.columns.iter().zip(values).map(|(column, &value)| {
        (if column.integer { value.round() } else { without_noise(value) })
            .max(column.lower)
            .min(column.upper)
            + 0.0
    });
    let (values, epsilon): (Vec<f64>, _) = (cleaned.collect(), mip.trace.epsilon);
    let mut point = Point::new(&values, epsilon);
    let objective = model.objective.as_ref().map_or(0.0, |goal| without_noise(point.value(&goal.expr)));
    (point.satisfies(model) && objective.is_finite()).then_some(Solution {
        values,
        objective,
        bound: None,
        epsilon,
    })
}

fn meets(mip: &Mip, solution: &Solution, bound: Option<f64>) -> bool {
    let close = |bound: f64| (solution.objective - bound).abs() <= objective_tolerance(mip, &solution.values);
    mip.objective.terms.is_empty() || bound.is_some_and(close)
}

fn improves(mip: &Mip, new: &Outcome, old: &Outcome) -> bool {
    match (new.solution(), old.solution()) {
        _ if matches!(old, Outcome::Unbounded) => false,
        (Some(new), Some(old)) => {
            mip.sense.sign() * (old.objective - new.objective) > objective_tolerance(mip, &old.values)
        }
        (Some(_), None) => true,
        (None, _) => matches!(new, Outcome::Unbounded),
    }
}

/// The integer column whose rounding changes a row the most.
fn nearly_whole(mip: &Mip, values: &[f64]) -> Option<(usize, f64)> {
    let terms = mip.rows().flat_map(|row| row.terms()).chain(mip.objective.terms.iter().copied());
    let leaks = terms.filter_map(|(column, a)| {
        let (domain, value) = (mip.columns[column as usize], values[column as usize]);
        let leak = (a * (value - value.round())).abs();
        (domain.integer && domain.lower < domain.upper && leak > 0.0).then_some((
            leak,
            column as usize,
            value,
        ))
    });
    leaks.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, column, value)| (column, value))
}

fn is_ill_scaled(mip: &Mip) -> bool {
    let bounds =
        mip.columns.iter().flat_map(|column| [column.lower, column.upper]).filter(|bound| bound.is_finite());
    extremes(mip.rows().flat_map(|row| row.coefficients).copied().chain(bounds)).1 > ILL_SCALED
}

/// Whether the bounds alone leave the objective free to improve for ever.
fn has_open_objective(mip: &Mip) -> bool {
    mip.objective.terms.iter().any(|&(column, a)| {
        let domain = mip.columns[column as usize];
        if mip.sense.sign() * a > 0.0 { domain.lower } else { domain.upper }.is_infinite()
    })
}
