//! The solver's branch and bound, with each point that it returns checked against the model.
//!
//! A point counts once its integers are rounded and the model holds at it. It is optimal only if
//! its recomputed objective also meets the solver's bound. If not, the solver tries again with
//! tighter tolerances, and then on both sides of a variable that was only nearly whole:
//!
//! ```text
//! minimise x + 1000 y, where x ≥ 0.5, x ≤ 1e6 y, and y is binary
//! the solver says   x = 0.5, y = 5e-7   but y rounds to 0, and then the model fails
//! with y ≤ 0        no solution
//! with y ≥ 1        x = 0.5, y = 1      which holds, and meets its bound of 1000.5
//! ```
//!
//! The LP relaxation is solved first, and sometimes that is the optimum. Presolve is sometimes
//! wrong, so a doubtful outcome gets a second look without it.

use std::ops::RangeInclusive;

use super::certificate::{improving_ray, proves_optimal};
use super::check::{better, gain, gap, lp_gap, tie, verified};
use super::lp::has_open_objective;
use super::narrow::RescaledMip;
use super::range::{integer_tolerance, is_delicate};
use super::solver::{self, Claim, SolverReply, Tuning};
use super::{Mip, Presolve};
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::{DRIFT, NEARLY_WHOLE, without_noise};
use crate::model::{Model, Outcome, Proof, Solution, Verdict};

/// What the solver says of `rescaled`, which stands for `original`. It is a proof only if
/// `rescaled` is trusted.
pub fn search(
    model: &Model,
    original: &Mip,
    rescaled: &RescaledMip,
    options: &Options,
) -> Result<Verdict> {
    let (mip, options) = (&rescaled.mip, &rescaled.restoring(options));
    let mut search = SolverSearch::new(model, original, rescaled, options);
    let root = search.root(mip)?;
    let relaxation = root.bound;
    let mut verdict = if let Some(solution) = root.solution
        && options.takes(Shortcut::WholeLp)
    {
        Verdict::proved(Outcome::Optimal(solution), Proof::Certificate)
    } else if !root.is_proved && has_open_objective(mip) && improving_ray(mip, options).is_some() {
        search.unbounded_if_feasible(mip)?
    } else {
        search.optimize(mip, relaxation)?
    };
    verdict.relaxation = relaxation;
    verdict.nodes = search.nodes;
    Ok(verdict)
}

/// The LP optimum of a MIP within the solver's range, if that is a solution and its duals prove it
/// optimal.
pub fn whole_lp_optimum(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Solution>> {
    let rescaled = &RescaledMip::unchanged(mip);
    Ok(SolverSearch::new(model, mip, rescaled, options).root(mip)?.solution)
}

struct SolverSearch<'a> {
    model: &'a Model,
    original: &'a Mip,
    rescaled: &'a RescaledMip,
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

impl<'a> SolverSearch<'a> {
    fn new(
        model: &'a Model,
        original: &'a Mip,
        rescaled: &'a RescaledMip,
        options: &'a Options,
    ) -> Self {
        Self {
            model,
            original,
            rescaled,
            options,
            nodes: 0,
            splits: 0,
            bound: None,
            tight: false,
            was_tight: false,
        }
    }

    /// With rational numbers, a MIP whose LP is unbounded is so too, if it has a solution at all.
    fn unbounded_if_feasible(&mut self, mip: &Mip) -> Result<Verdict> {
        Ok(match self.settle(&mip.without_objective())? {
            Outcome::Optimal(_) => Verdict::proved(Outcome::Unbounded, Proof::Certificate),
            Outcome::Infeasible => Verdict::proved(Outcome::Infeasible, Proof::Solver),
            open => Verdict::open(open.into_solution(), None),
        })
    }

    /// An outcome without a proof gets the tighter of the solver's bound and the relaxation's.
    fn optimize(&mut self, mip: &Mip, relaxation: Option<f64>) -> Result<Verdict> {
        let outcome = self.settle(mip)?;
        if outcome.status().is_proved() {
            return Ok(Verdict::proved(outcome, Proof::Solver));
        }
        let sign = self.original.sense.sign();
        let bounds = self.bound.into_iter().chain(relaxation);
        let tightest = bounds.max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
        Ok(Verdict::open(outcome.into_solution(), tightest.map(without_noise)))
    }
}

pub(super) struct Root {
    pub bound: Option<f64>,
    /// The duals bear the bound out.
    pub is_proved: bool,
    /// The LP optimum, if it is a solution. That spares the MIP solver's presolve, which often
    /// takes far longer.
    pub solution: Option<Solution>,
}

impl SolverSearch<'_> {
    pub(super) fn root(&mut self, mip: &Mip) -> Result<Root> {
        // Under a time limit, a quarter of it is kept for finding an incumbent.
        let hurried = self.options.with_share_of_time(0.75);
        let lp = mip.relaxed();
        let mut reply = solver::run(&lp, Tuning::USUAL, &hurried);
        let mut is_proved = proves_optimal(&lp, &reply);
        if reply.claim == Claim::Optimal && !is_proved {
            let tuning = Tuning { tight_tolerances: true, ..Tuning::USUAL };
            let careful = solver::run(&lp, tuning, &hurried);
            if let Some(values) = &careful.values
                && let Some(first) = reply.bound
                && let Some(second) = careful.bound
            {
                // A slope too slight for the usual tolerance would be missed at every node.
                self.tight = gain(mip, second, first) > lp_gap(&lp, values);
                is_proved = proves_optimal(&lp, &careful);
                reply = careful;
            }
        }
        let (Claim::Optimal, Some(values)) = (reply.claim, &reply.values) else {
            return Ok(Root { bound: None, is_proved, solution: None });
        };
        let solution = if is_proved { self.solution_if_whole(mip, values)? } else { None };
        let solution = solution.filter(|solution| self.meets(mip, solution, values, reply.bound));
        Ok(Root { bound: reply.bound.map(without_noise), is_proved, solution })
    }

    /// The solution at an LP optimum whose integers are whole, or nearly so.
    fn solution_if_whole(&self, mip: &Mip, values: &[f64]) -> Result<Option<Solution>> {
        let integers = mip.columns.iter().zip(values).filter(|(column, _)| column.integer);
        let fraction = integers.map(|(_, x)| (x - x.round()).abs()).fold(0.0, f64::max);
        if fraction >= NEARLY_WHOLE {
            Ok(None)
        } else if fraction == 0.0 {
            // With nothing to round, the other values are already the LP's best for these integers.
            Ok(self.evaluate(values))
        } else {
            self.polish(mip, values)
        }
    }
}

const MOST_SPLITS: u32 = 500;
/// A second look at "infeasible" gets as many nodes as the first run took, and one at "optimal" a
/// tenth of that. A first run counts as at least this many nodes, or fewer where they are costly.
const LEAST_NODES: RangeInclusive<u64> = 100..=5_000;
/// Nodes times nonzeros that are not costly.
const CHEAP_WORK: u64 = 10_000_000;

/// An integer column whose value is not quite whole.
#[derive(Clone, Copy)]
struct Suspect {
    column: usize,
    value: f64,
    /// By how much rounding it changes a row or the objective.
    leak: f64,
}

impl SolverSearch<'_> {
    /// Presolve is sometimes wrong. Only a better verified point from a run without it overturns
    /// the answer.
    pub(super) fn settle(&mut self, mip: &Mip) -> Result<Outcome> {
        let nodes_before = self.nodes;
        let first = self.attempt(mip, Presolve::On, self.options)?;
        let has_solution = first.solution().is_some();
        let is_moot = self.options.settings.is_brief || (has_solution && !self.rescaled.is_trusted);
        if is_moot || !self.is_doubtful(mip, &first) {
            return Ok(first);
        }
        let cheap = CHEAP_WORK / mip.size().nonzeros.max(1) as u64;
        let least = cheap.clamp(*LEAST_NODES.start(), *LEAST_NODES.end());
        let nodes = (self.nodes - nodes_before).max(least);
        let second = self.second_look(mip, if has_solution { nodes / 10 } else { nodes })?;
        Ok(if self.overturns(mip, &second, &first) { second } else { first })
    }

    fn is_doubtful(&self, mip: &Mip, outcome: &Outcome) -> bool {
        match outcome {
            Outcome::Infeasible => {
                self.rescaled.is_narrowed()
                    || self.was_tight
                    || is_delicate(mip)
                    || has_open_objective(mip)
            }
            Outcome::Optimal(_) => {
                (is_delicate(mip) || self.was_tight) && !mip.objective.terms.is_empty()
            }
            _ => false,
        }
    }

    fn second_look(&mut self, mip: &Mip, nodes: u64) -> Result<Outcome> {
        let options = self.options.with_budget(nodes);
        self.bound = None;
        let outcome = self.attempt(mip, Presolve::Off, &options)?;
        if matches!(outcome, Outcome::Infeasible)
            && is_delicate(mip)
            && !mip.objective.terms.is_empty()
        {
            // The objective may have led it out to where its numbers fail.
            self.bound = None;
            let any = self.attempt(&mip.without_objective(), Presolve::Off, &options)?;
            return Ok(any.into_solution().map_or(Outcome::Infeasible, Outcome::Feasible));
        }
        Ok(outcome)
    }

    fn overturns(&self, mip: &Mip, second: &Outcome, first: &Outcome) -> bool {
        let Some(found) = second.solution() else { return false };
        first.solution().is_none_or(|known| {
            gain(mip, found.objective, known.objective) > tie(self.original, &known.values)
        })
    }

    fn attempt(&mut self, mip: &Mip, presolve: Presolve, options: &Options) -> Result<Outcome> {
        let without_presolve = presolve == Presolve::Off;
        let mut suspect: Option<Suspect> = None;
        let mut best: Option<Solution> = None;
        let mut earlier_bound: Option<f64> = None;
        let tightness: &[bool] = if self.tight { &[true] } else { &[false, true] };
        for &tight_tolerances in tightness {
            let tuning = Tuning { without_presolve, tight_tolerances, with_sensitivity: false };
            let mut reply = solver::run(mip, tuning, options);
            self.nodes += reply.nodes;
            self.was_tight |= tight_tolerances || integer_tolerance(mip) < NEARLY_WHOLE / 10.0;
            // Tight tolerances err too. They may move the bound far only where a leak explains the
            // first one.
            if suspect.is_none() && has_moved_far(earlier_bound, reply.bound) {
                discredit(&mut reply);
            }
            earlier_bound = reply.bound;
            if let Some(values) = &reply.values {
                best = better(self.original, self.polish(mip, values)?, best);
                suspect = nearly_whole(mip, values).or(suspect);
            }
            if self.bounds_whole_problem(mip, &reply, best.as_ref()) {
                self.bound = reply.bound.or(self.bound);
            }
            if let Some(outcome) = self.conclusion(mip, &reply, best.as_ref(), tuning)? {
                return Ok(outcome);
            }
        }

        let may_go_on = self.splits < MOST_SPLITS;
        let outcome = if let Some(suspect) = suspect
            && self.rescaled.is_trusted
            && may_go_on
        {
            self.split(mip, suspect)?
        } else if presolve == Presolve::On && may_go_on {
            self.attempt(mip, Presolve::Off, options)?
        } else {
            Outcome::Unknown
        };
        Ok(match best {
            Some(best) => self.with_known(outcome, best),
            None => outcome,
        })
    }

    /// Whether the reply's bound is one on the whole rescaled MIP, and no solution refutes it.
    fn bounds_whole_problem(
        &self,
        mip: &Mip,
        reply: &SolverReply,
        best: Option<&Solution>,
    ) -> bool {
        self.splits == 0
            && mip.objective == self.rescaled.mip.objective
            && matches!(reply.claim, Claim::Optimal | Claim::Stopped)
            && !best.is_some_and(|best| self.beats_bound(mip, best, reply.bound))
    }

    /// The outcome, if this reply ends the attempt.
    fn conclusion(
        &mut self,
        mip: &Mip,
        reply: &SolverReply,
        best: Option<&Solution>,
        tuning: Tuning,
    ) -> Result<Option<Outcome>> {
        // Tight tolerances cause false claims of infeasibility.
        let may_be_infeasible = best.is_none() && !tuning.tight_tolerances;
        Ok(match reply.claim {
            Claim::Optimal => {
                let optimum = best.filter(|best| self.is_optimal(mip, best, reply));
                optimum.cloned().map(Outcome::Optimal)
            }
            Claim::Stopped => Some(best.cloned().map_or(Outcome::Unknown, Outcome::Feasible)),
            Claim::Infeasible if may_be_infeasible => Some(Outcome::Infeasible),
            Claim::UnboundedOrInfeasible if may_be_infeasible && self.is_not_unbounded(mip)? => {
                Some(Outcome::Infeasible)
            }
            _ => None,
        })
    }

    /// Whether the solution bears out a reply that claims an optimum.
    fn is_optimal(&self, mip: &Mip, best: &Solution, reply: &SolverReply) -> bool {
        let Some(values) = &reply.values else { return false };
        // A split may force a helper away from its true value, and then the true objective beats
        // the bound.
        self.meets(mip, best, values, reply.bound)
            || (self.splits > 0 && self.beats_bound(mip, best, reply.bound))
    }

    /// Whether the bounds hold the objective, or there is no solution at all.
    fn is_not_unbounded(&mut self, mip: &Mip) -> Result<bool> {
        Ok(!has_open_objective(mip)
            || matches!(self.settle(&mip.without_objective())?, Outcome::Infeasible))
    }

    /// Settles each side of the suspect. A bound holds exactly where integrality holds only within
    /// a tolerance.
    fn split(&mut self, mip: &Mip, suspect: Suspect) -> Result<Outcome> {
        let Suspect { column, value, .. } = suspect;
        self.splits += 1;
        let domain = mip.columns[column];
        let last_below = value.floor().clamp(domain.lower, domain.upper - 1.0);
        let mut below = mip.clone();
        below.columns[column].upper = last_below;
        let mut above = mip.clone();
        above.columns[column].lower = last_below + 1.0;
        let first = self.settle(&below)?;
        let second = self.settle(&above)?;
        let is_proved = first.status().is_proved() && second.status().is_proved();
        let best = better(self.original, first.into_solution(), second.into_solution());
        Ok(outcome_of(best, is_proved))
    }

    /// Adds a solution of the same MIP to an outcome. If it is better, it refutes the outcome's
    /// proof.
    fn with_known(&self, outcome: Outcome, known: Solution) -> Outcome {
        let was_proved = outcome.status().is_proved();
        let own = outcome.solution().map(Solution::objective);
        let best = better(self.original, outcome.into_solution(), Some(known));
        let is_proved = was_proved && own == best.as_ref().map(Solution::objective);
        outcome_of(best, is_proved)
    }
}

fn outcome_of(best: Option<Solution>, is_proved: bool) -> Outcome {
    match best {
        Some(best) if is_proved => Outcome::Optimal(best),
        Some(best) => Outcome::Feasible(best),
        None if is_proved => Outcome::Infeasible,
        None => Outcome::Unknown,
    }
}

fn has_moved_far(first: Option<f64>, second: Option<f64>) -> bool {
    let (Some(first), Some(second)) = (first, second) else { return false };
    (first - second).abs() > DRIFT * first.abs().max(1.0)
}

/// Takes away the reply's bound and any claim of proof. Its point is still worth checking.
fn discredit(reply: &mut SolverReply) {
    reply.bound = None;
    if reply.claim != Claim::Stopped {
        reply.claim = Claim::Failed;
    }
}

/// The integer column whose rounding changes a row the most.
fn nearly_whole(mip: &Mip, values: &[f64]) -> Option<Suspect> {
    let terms = mip.rows().flat_map(|row| row.terms()).chain(mip.objective.terms.iter().copied());
    let suspects = terms.filter_map(|(column, a)| {
        let column = column as usize;
        let domain = mip.columns[column];
        let value = values[column];
        let leak = (a * (value - value.round())).abs();
        let is_suspect = domain.integer && domain.lower < domain.upper && leak > 0.0;
        is_suspect.then_some(Suspect { column, value, leak })
    });
    suspects.max_by(|a, b| a.leak.total_cmp(&b.leak))
}

impl SolverSearch<'_> {
    /// Rounds the integers, solves again for the rest, and evaluates the model.
    pub(super) fn polish(&self, mip: &Mip, values: &[f64]) -> Result<Option<Solution>> {
        if mip.columns.iter().all(|column| column.integer) {
            return Ok(self.evaluate(values));
        }
        let options = self.options.with_overtime("verifying");
        let lp = mip.with_integers_fixed(values);
        for tight_tolerances in [self.tight, true] {
            let reply = solver::run(&lp, Tuning { tight_tolerances, ..Tuning::USUAL }, &options);
            let (Claim::Optimal, Some(polished)) = (reply.claim, &reply.values) else { break };
            if let Some(solution) = self.evaluate(polished) {
                return Ok(Some(solution));
            }
        }
        Ok(self.evaluate(values))
    }

    pub(super) fn evaluate(&self, values: &[f64]) -> Option<Solution> {
        self.options.control.hand_over(values);
        verified(self.model, self.original, &self.rescaled.restore(values))
    }

    /// Whether the solution is as good as the bound, and no better. `values` is the solver's own
    /// point.
    pub(super) fn meets(
        &self,
        mip: &Mip,
        solution: &Solution,
        values: &[f64],
        bound: Option<f64>,
    ) -> bool {
        // The solver's rounding goes with the numbers that it saw, which may be far smaller than
        // the model's.
        let rounding = self.original.measure(&self.original.objective, &solution.values).rounding();
        let step = self.original.step_of_terms(&self.original.objective);
        let allowed = step.map_or(lp_gap(mip, values) + rounding, |step| step / 2.0);
        mip.objective.terms.is_empty()
            || bound.is_some_and(|bound| (solution.objective - bound).abs() <= allowed)
    }

    /// Whether the solution is clearly better than the bound allows.
    pub(super) fn beats_bound(&self, mip: &Mip, solution: &Solution, bound: Option<f64>) -> bool {
        bound.is_some_and(|bound| {
            gain(mip, solution.objective, bound) > gap(self.original, &solution.values)
        })
    }
}
