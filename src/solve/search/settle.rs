//! Runs the solver on a MIP until its claim is borne out, and gives the outcome.
//!
//! `attempt` tries the usual tolerances and then tight ones. If both fail, it splits a column
//! that was only nearly whole, or else turns presolve off. `settle` has a doubtful outcome looked
//! at a second time.

use std::time::{Duration, Instant};

use super::Search;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::tolerance::{DRIFT, NEARLY_WHOLE};
use crate::reformulate::Mip;
use crate::solve::check::{better, gain, tie};
use crate::solve::engine::{self, Claim, Reply, Tuning};
use crate::solve::lp::{Presolve, has_open_objective};
use crate::solve::range::{integer_tolerance, is_delicate};
use crate::solve::{Outcome, Solution};

const MOST_SPLITS: u32 = 500;
/// A second look at "infeasible" takes as long as the first, or this long. One at "optimal" gets a
/// tenth of that.
const SECOND_LOOK: Duration = Duration::from_secs(2);

/// An integer column whose value is not quite whole.
#[derive(Clone, Copy)]
struct Suspect {
    column: usize,
    value: f64,
    /// By how much rounding it changes a row or the objective.
    leak: f64,
}

impl Search<'_> {
    /// Presolve is sometimes wrong. Only a better verified point from a run without it overturns
    /// the answer.
    pub(super) fn settle(&mut self, mip: &Mip) -> Result<Outcome> {
        let started = Instant::now();
        let first = self.attempt(mip, Presolve::On, self.options)?;
        let has_solution = first.solution().is_some();
        if !self.is_doubtful(mip, &first) || (has_solution && !self.posed.is_trusted) {
            return Ok(first);
        }
        let time = started.elapsed().max(SECOND_LOOK);
        let time = if has_solution { time / 10 } else { time };
        let second = self.second_look(mip, time)?;
        Ok(if self.overturns(mip, &second, &first) { second } else { first })
    }

    fn is_doubtful(&self, mip: &Mip, outcome: &Outcome) -> bool {
        match outcome {
            Outcome::Infeasible => {
                self.posed.is_narrowed()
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

    fn second_look(&mut self, mip: &Mip, time: Duration) -> Result<Outcome> {
        let options = self.options.within(Some(time));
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
            let mut reply = engine::run(mip, tuning, options)?;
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
            && self.posed.is_trusted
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

    /// Whether the reply's bound is one on the MIP as it was posed, and no solution refutes it.
    fn bounds_whole_problem(&self, mip: &Mip, reply: &Reply, best: Option<&Solution>) -> bool {
        self.splits == 0
            && mip.objective == self.posed.mip.objective
            && matches!(reply.claim, Claim::Optimal | Claim::Stopped)
            && !best.is_some_and(|best| self.beats_bound(mip, best, reply.bound))
    }

    /// The outcome, if this reply ends the attempt.
    fn conclusion(
        &mut self,
        mip: &Mip,
        reply: &Reply,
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
    fn is_optimal(&self, mip: &Mip, best: &Solution, reply: &Reply) -> bool {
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
fn discredit(reply: &mut Reply) {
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
