//! The solver's branch and bound, with each point that it returns checked against the model.
//!
//! A point counts once its integers are rounded and the model holds at it. It is optimal only if its recomputed
//! objective also meets the solver's bound. If not, the solver tries again with tighter tolerances, and then on
//! both sides of a variable that was only nearly whole.

use std::time::{Duration, Instant};

use super::certificate::{has_ray, proves_optimal};
use super::check::{better, gain, gap, lp_gap, tie, verified};
use super::engine::{self, Claim, Reply, Tuning};
use super::lp::has_open_objective;
use super::narrow::Posed;
use super::outcome::{Proof, Solved};
use super::range::{integer_tolerance, is_delicate};
use super::{Outcome, Solution};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::{NEARLY_WHOLE, without_noise};
use crate::model::Model;
use crate::reformulate::Mip;

const MOST_SPLITS: u32 = 500;
/// The share of a bound that rows broken within the tolerance can account for.
const DRIFT: f64 = 1e-4;
/// The time that the last incumbent gets to be polished after a stop.
const OVERTIME: Duration = Duration::from_millis(300);
/// A second look at "infeasible" takes as long as the first, or this long. One at "optimal" gets a tenth of that.
const SECOND_LOOK: Duration = Duration::from_secs(2);

/// What the solver says of `posed`, which stands for `original`. It is a proof only if `posed` is trusted.
pub fn search(model: &Model, original: &Mip, posed: &Posed, options: &Options) -> Result<Solved> {
    let mut search = Search::new(model, original, posed, options);
    let root = search.root(&posed.mip)?;
    let relaxation = root.bound;
    let mut solved = match root.solution.filter(|_| options.takes(Shortcut::WholeLp)) {
        Some(solution) => Solved::proved(Outcome::Optimal(solution), Proof::Certificate),
        None if !root.is_proved && has_open_objective(&posed.mip) && has_ray(&posed.mip, options)? => {
            // With rational numbers, a MIP whose LP is unbounded is so too, if it has a solution at all.
            match search.settle(&posed.mip.without_objective())? {
                Outcome::Optimal(_) => Solved::proved(Outcome::Unbounded, Proof::Certificate),
                Outcome::Infeasible => Solved::proved(Outcome::Infeasible, Proof::Solver),
                open => Solved::open(open.into_solution(), None),
            }
        }
        None => match search.settle(&posed.mip)? {
            outcome if outcome.status().is_proved() => Solved::proved(outcome, Proof::Solver),
            open => {
                let sign = original.sense.sign();
                let bound = search
                    .bound
                    .into_iter()
                    .chain(relaxation)
                    .max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
                Solved::open(open.into_solution(), bound.map(without_noise))
            }
        },
    };
    solved.relaxation = relaxation;
    solved.nodes = search.nodes;
    Ok(solved)
}

/// The LP optimum of a MIP within the solver's range, if that is a solution and its duals prove it optimal.
pub fn whole_lp_optimum(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Solution>> {
    let posed = &Posed::unchanged(mip);
    Ok(Search::new(model, mip, posed, options).root(mip)?.solution)
}

struct Root {
    bound: Option<f64>,
    /// The duals bear the bound out.
    is_proved: bool,
    /// The LP optimum, if it is a solution. That spares the MIP solver's presolve, which often takes far longer.
    solution: Option<Solution>,
}

struct Search<'a> {
    model: &'a Model,
    original: &'a Mip,
    posed: &'a Posed,
    options: &'a Options,
    nodes: u64,
    splits: u32,
    /// The solver's bound on the whole problem.
    bound: Option<f64>,
    /// The usual tolerances have already proved too coarse.
    tight: bool,
    /// Some run had tight tolerances, under which presolve errs more often.
    was_tight: bool,
}

impl<'a> Search<'a> {
    fn new(model: &'a Model, original: &'a Mip, posed: &'a Posed, options: &'a Options) -> Self {
        Self {
            model,
            original,
            posed,
            options,
            nodes: 0,
            splits: 0,
            bound: None,
            tight: false,
            was_tight: false,
        }
    }

    fn root(&mut self, mip: &Mip) -> Result<Root> {
        // Under a time limit, a quarter of it is kept for finding an incumbent.
        let share = self.options.control.remaining().map(|remaining| remaining / 4 * 3);
        let hurried = Options { control: self.options.control.within(share), ..self.options.clone() };
        let lp = mip.relaxed();
        let mut reply = engine::run(&lp, Tuning::default(), &hurried)?;
        let mut is_proved = proves_optimal(&lp, &reply);
        if reply.claim == Claim::Optimal && !is_proved {
            let careful = engine::run(&lp, Tuning { tight_tolerances: true, ..Tuning::default() }, &hurried)?;
            if let (Some(values), Some(first), Some(second)) = (&careful.values, reply.bound, careful.bound) {
                // A slope too slight for the usual tolerance would be missed at every node.
                self.tight = gain(mip, second, first) > lp_gap(&lp, values);
                is_proved = proves_optimal(&lp, &careful);
                reply = careful;
            }
        }
        let (Claim::Optimal, Some(values)) = (reply.claim, &reply.values) else {
            return Ok(Root { bound: None, is_proved, solution: None });
        };
        let integers = mip.columns.iter().zip(values).filter(|(column, _)| column.integer);
        let solution = match integers.map(|(_, x)| (x - x.round()).abs()).fold(0.0, f64::max) {
            fraction if fraction >= NEARLY_WHOLE || !is_proved => None,
            // With nothing to round, the other values are already the LP's best for these integers.
            0.0 => self.evaluate(values),
            _ => self.polish(mip, values)?,
        };
        let solution = solution.filter(|solution| self.meets(mip, solution, values, reply.bound));
        Ok(Root { bound: reply.bound.map(without_noise), is_proved, solution })
    }

    fn settle(&mut self, mip: &Mip) -> Result<Outcome> {
        let started = Instant::now();
        let outcome = self.attempt(mip, false, self.options)?;
        let is_doubtful = match outcome {
            Outcome::Infeasible => {
                self.posed.is_narrowed() || self.was_tight || is_delicate(mip) || has_open_objective(mip)
            }
            Outcome::Optimal(_) => (is_delicate(mip) || self.was_tight) && !mip.objective.terms.is_empty(),
            _ => false,
        };
        if !is_doubtful || !self.posed.is_trusted && outcome.solution().is_some() {
            return Ok(outcome);
        }
        // Presolve is sometimes wrong. Only a better verified point from a run without it overturns the answer.
        let share = if outcome.solution().is_some() { 10 } else { 1 };
        let control = self.options.control.within(Some(started.elapsed().max(SECOND_LOOK) / share));
        let options = Options { control, ..self.options.clone() };
        self.bound = None;
        let mut second = self.attempt(mip, true, &options)?;
        if matches!(second, Outcome::Infeasible) && is_delicate(mip) && !mip.objective.terms.is_empty() {
            // The objective may have led it out to where its numbers fail.
            self.bound = None;
            let any = self.attempt(&mip.without_objective(), true, &options)?.into_solution();
            second = any.map_or(Outcome::Infeasible, Outcome::Feasible);
        }
        let is_overturned = second.solution().is_some_and(|found| {
            let beats = |first: &Solution| {
                gain(mip, found.objective, first.objective) > tie(self.original, &first.values)
            };
            outcome.solution().is_none_or(beats)
        });
        Ok(if is_overturned { second } else { outcome })
    }

    fn attempt(&mut self, mip: &Mip, without_presolve: bool, options: &Options) -> Result<Outcome> {
        let mut suspect = None;
        let mut best = None;
        let mut first_bound: Option<f64> = None;
        for tight_tolerances in [false, true].into_iter().skip(usize::from(self.tight)) {
            let tuning = Tuning { without_presolve, tight_tolerances, with_sensitivity: false };
            let Reply { claim, values, bound, nodes, .. } = engine::run(mip, tuning, options)?;
            self.nodes += nodes;
            self.was_tight |= tight_tolerances || integer_tolerance(mip) < NEARLY_WHOLE / 10.0;
            // Tight tolerances err too. They may move the bound far only where a leak explains the first one.
            let has_moved =
                |(first, second): (f64, f64)| (first - second).abs() > DRIFT * first.abs().max(1.0);
            let is_credible = suspect.is_some() || !first_bound.zip(bound).is_some_and(has_moved);
            let claim = if is_credible || claim == Claim::Stopped { claim } else { Claim::Failed };
            let bound = bound.filter(|_| is_credible);
            first_bound = bound;
            if let Some(values) = &values {
                best = better(self.original, self.polish(mip, values)?, best);
                suspect = nearly_whole(mip, values).or(suspect);
            }
            let is_beaten = |best: &Solution| {
                bound.is_some_and(|bound| gain(mip, best.objective, bound) > gap(self.original, &best.values))
            };
            if self.splits == 0
                && mip.objective == self.posed.mip.objective
                && matches!(claim, Claim::Optimal | Claim::Stopped)
                && !best.as_ref().is_some_and(is_beaten)
            {
                self.bound = bound.or(self.bound);
            }
            match (claim, &best, &values) {
                // A split may force a helper away from its true value, and then the true objective beats the bound.
                (Claim::Optimal, Some(best), Some(values))
                    if self.meets(mip, best, values, bound) || (self.splits > 0 && is_beaten(best)) =>
                {
                    return Ok(Outcome::Optimal(best.clone()));
                }
                (Claim::Stopped, ..) => return Ok(best.map_or(Outcome::Unknown, Outcome::Feasible)),
                // Tight tolerances cause false claims of infeasibility.
                (Claim::Infeasible, None, _) if !tight_tolerances => return Ok(Outcome::Infeasible),
                (Claim::UnboundedOrInfeasible, None, _)
                    if !tight_tolerances && self.is_not_unbounded(mip)? =>
                {
                    return Ok(Outcome::Infeasible);
                }
                _ => {}
            }
        }
        let outcome = match suspect {
            Some((column, value)) if self.posed.is_trusted && self.splits < MOST_SPLITS => {
                self.split(mip, column, value)?
            }
            _ if !without_presolve && self.splits < MOST_SPLITS => self.attempt(mip, true, options)?,
            _ => Outcome::Unknown,
        };
        Ok(match best {
            Some(best) => self.either(outcome, Outcome::Optimal(best), false),
            None => outcome,
        })
    }

    /// Whether the bounds hold the objective, or there is no solution at all.
    fn is_not_unbounded(&mut self, mip: &Mip) -> Result<bool> {
        Ok(!has_open_objective(mip) || matches!(self.settle(&mip.without_objective())?, Outcome::Infeasible))
    }

    /// A bound holds exactly where integrality holds only within a tolerance.
    fn split(&mut self, mip: &Mip, column: usize, value: f64) -> Result<Outcome> {
        self.splits += 1;
        let domain = mip.columns[column];
        let last_below = value.floor().clamp(domain.lower, domain.upper - 1.0);
        let mut below = mip.clone();
        below.columns[column].upper = last_below;
        let mut above = mip.clone();
        above.columns[column].lower = last_below + 1.0;
        let first = self.settle(&below)?;
        let second = self.settle(&above)?;
        Ok(self.either(first, second, true))
    }

    /// Joins two outcomes. Unless they are for two `halves`, a second that beats the first refutes its proof.
    fn either(&self, first: Outcome, second: Outcome, halves: bool) -> Outcome {
        let mut is_proved = first.status().is_proved() && second.status().is_proved();
        let own = first.solution().map(Solution::objective);
        let best = better(self.original, first.into_solution(), second.into_solution());
        is_proved &= halves || own == best.as_ref().map(Solution::objective);
        match best {
            Some(best) if is_proved => Outcome::Optimal(best),
            Some(best) => Outcome::Feasible(best),
            None if is_proved => Outcome::Infeasible,
            None => Outcome::Unknown,
        }
    }

    /// Rounds the integers, solves again for the rest, and evaluates the model.
    fn polish(&self, mip: &Mip, values: &[f64]) -> Result<Option<Solution>> {
        if mip.columns.iter().any(|column| !column.integer) {
            let stopped = self.options.control.check("verifying").is_err();
            let control = if stopped {
                Control::default().within(Some(OVERTIME))
            } else {
                self.options.control.clone()
            };
            let options = Options { control, ..self.options.clone() };
            let lp = mip.with_integers_fixed(values);
            for tight_tolerances in [self.tight, true] {
                let reply = engine::run(&lp, Tuning { tight_tolerances, ..Tuning::default() }, &options)?;
                let Some(polished) = reply.values.filter(|_| reply.claim == Claim::Optimal) else { break };
                if let Some(solution) = self.evaluate(&polished) {
                    return Ok(Some(solution));
                }
            }
        }
        Ok(self.evaluate(values))
    }

    fn evaluate(&self, values: &[f64]) -> Option<Solution> {
        verified(self.model, self.original, &self.posed.restore(values))
    }

    /// `values` is the solver's own point.
    fn meets(&self, mip: &Mip, solution: &Solution, values: &[f64], bound: Option<f64>) -> bool {
        // The solver's rounding goes with the numbers that it saw, which may be far smaller than the model's.
        let rounding = self.original.measure(&self.original.objective, &solution.values).rounding();
        let step = self.original.step_of_terms(&self.original.objective);
        let allowed = step.map_or(lp_gap(mip, values) + rounding, |step| step / 2.0);
        mip.objective.terms.is_empty()
            || bound.is_some_and(|bound| (solution.objective - bound).abs() <= allowed)
    }
}

/// The integer column whose rounding changes a row the most.
fn nearly_whole(mip: &Mip, values: &[f64]) -> Option<(usize, f64)> {
    let terms = mip.rows().flat_map(|row| row.terms()).chain(mip.objective.terms.iter().copied());
    let leaks = terms.filter_map(|(column, a)| {
        let domain = mip.columns[column as usize];
        let value = values[column as usize];
        let leak = (a * (value - value.round())).abs();
        (domain.integer && domain.lower < domain.upper && leak > 0.0).then_some((
            leak,
            column as usize,
            value,
        ))
    });
    leaks.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, column, value)| (column, value))
}
