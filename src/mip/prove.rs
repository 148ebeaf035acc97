//! Decides who answers a MIP, and whether the answer is proved.
//!
//! - Within the solver's range, the solver goes first, and a tiny model is then solved again
//!   exactly. If that leaves a doubt, exact arithmetic takes over.
//! - Beyond it, exact arithmetic goes first, briefly. If that leaves a doubt, the solver gets the
//!   model in smaller numbers, and then exact arithmetic takes over.
//!
//! Take `x ≥ 5`, `x ≤ 1e9 y`, and minimise `x + 1000 y`. The solver lets y = 5e-9 pass for 0. Exact
//! arithmetic branches on it, and finds 1005. If the model were too large for that, any solution
//! would show that x ≤ 1006, so that an M of 1006 will do, and with that the solver is safe. If all
//! fails, the outcome is left open.

use super::check::{gain, lp_gap, tie, verified};
use super::dominance::solve_by_dominance;
use super::exact::{self, Effort, Finding};
use super::lp::{LpResult, ask_solver};
use super::narrow::{RescaledMip, boxed, implied_bounds, narrow};
use super::range::{is_delicate, is_in_range, unproved};
use super::scaling::check_range;
use super::search::search;
use super::symmetry::{self, Symmetry};
use super::{Lp, Mip, Presolve, subtours};
use crate::base::error::Result;
use crate::base::options::{Exact, Options, Shortcut};
use crate::model::{
    Domain, Model, Outcome, Proof, Solution, Status, Structure, StructureKind, Verdict,
};

/// A first solution is looked for this close to the bounds nearest to zero, where an M is small.
const BOX_WIDTH: f64 = 1e5;
/// Each better solution gives tighter bounds, and so another chance.
const MOST_NARROWINGS: usize = 3;
/// From this many nonzeros on, a time limit is first spent on finding any solution.
const SLOW_TO_NARROW: usize = 100_000;

/// What a solve is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// Any one optimum, as fast as may be. Dominance and symmetry may drop solutions on the way.
    Optimum,
    /// The same, but of the MIP as it stands, so that its LP bound and its nodes mean something.
    Formulation,
    /// One of many small questions. Exact arithmetic goes first, since it starts faster than HiGHS.
    ExactFirst,
}

pub fn solve_mip(model: &Model, mip: &Mip, aim: Aim, options: &Options) -> Result<Verdict> {
    check_range(model, mip)?;
    let prover = Prover { model, mip, options };
    let early = match aim {
        _ if exact::have_no_whole_solution(mip, options) => {
            Some(Verdict::proved(Outcome::Infeasible, Proof::Exact))
        }
        Aim::Optimum if subtours::suit(mip, options) => Some(subtours::solve(model, mip, options)?),
        Aim::Optimum => match solve_by_dominance(model, mip, options)? {
            None => solve_without_symmetry(model, mip, options)?,
            verdict => verdict,
        },
        Aim::Formulation => None,
        Aim::ExactFirst => Some(prover.exactly(Effort::BRIEF, None)).filter(Verdict::is_proved),
    };
    let mut verdict = early.map_or_else(|| prover.answer(), Ok)?;
    verdict.solver = Some(options.mip_solver());
    Ok(verdict)
}

fn solve_without_symmetry(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Verdict>> {
    let found = options.takes(Shortcut::Symmetry).then(|| symmetry::find(mip)).flatten();
    let Some(Symmetry { broken, bins, part }) = found else { return Ok(None) };
    let mut verdict = Prover { model, mip: &broken, options }.answer()?;
    verdict.relaxation = None;
    Structure::count_in(&mut verdict.recognised, StructureKind::Bins, model, part, bins);
    // The certificate and the exact proof are about another MIP.
    Ok(Some(verdict.resting_on(Proof::Solver)))
}

struct Prover<'a> {
    model: &'a Model,
    mip: &'a Mip,
    options: &'a Options,
}

impl Prover<'_> {
    fn answer(&self) -> Result<Verdict> {
        let is_trusted = is_in_range(self.mip);
        let is_always_exact = self.options.settings.exact == Exact::Always;
        let mut verdict = Verdict::open(None, None);
        if !is_trusted || is_always_exact {
            verdict = self.exactly(Effort::QUICK, None);
            if verdict.is_proved() || is_always_exact {
                return Ok(self.with_doubt(verdict));
            }
        }
        verdict = if !self.mip.has_integers() {
            self.linear()?
        } else if is_trusted {
            search(self.model, self.mip, &RescaledMip::unchanged(self.mip), self.options)?
        } else {
            self.beyond_range(verdict)?
        };
        if verdict.is_proved() {
            let effort = if is_delicate(self.mip) { Effort::QUICK } else { Effort::GLANCE };
            return Ok(if is_trusted { self.recheck_exactly(verdict, effort) } else { verdict });
        }
        if self.is_stopped() {
            return Ok(verdict);
        }
        Ok(self.finish(verdict))
    }

    fn is_stopped(&self) -> bool {
        self.options.control.check("solving").is_err()
    }

    fn with_doubt(&self, verdict: Verdict) -> Verdict {
        let is_doubtful = !verdict.is_proved() && !self.is_stopped();
        verdict.doubting(is_doubtful.then(|| unproved(self.model, self.mip, self.options)))
    }

    fn combine(&self, first: Verdict, second: Verdict) -> Verdict {
        first.combine(second, self.model, |solution, other| self.beats(solution, other))
    }

    fn beats(&self, solution: &Solution, other: &Solution) -> bool {
        gain(self.mip, solution.objective, other.objective) > lp_gap(self.mip, &other.values)
    }

    fn linear(&self) -> Result<Verdict> {
        let passes = |values: &[f64]| self.solution_at(values).is_some();
        Ok(match ask_solver(self.mip, Presolve::On, &passes, self.options)? {
            LpResult::Settled(Lp::Optimal { values, .. }, proof) => self.lp_optimum(&values, proof),
            LpResult::Settled(Lp::Infeasible, proof) => Verdict::proved(Outcome::Infeasible, proof),
            LpResult::Settled(Lp::Unbounded, proof) => Verdict::proved(Outcome::Unbounded, proof),
            LpResult::UnprovedOptimum(values) => {
                self.recheck_exactly(self.lp_optimum(&values, Proof::Solver), Effort::QUICK)
            }
            LpResult::Open(values) => {
                Verdict::open(values.and_then(|values| self.solution_at(&values)), None)
            }
        })
    }

    fn solution_at(&self, values: &[f64]) -> Option<Solution> {
        self.options.control.hand_over(values);
        verified(self.model, self.mip, values)
    }

    /// An LP's optimum is proved only if the model holds at it.
    fn lp_optimum(&self, values: &[f64], proof: Proof) -> Verdict {
        let Some(solution) = self.solution_at(values) else { return Verdict::open(None, None) };
        let mut verdict = Verdict::proved(Outcome::Optimal(solution), proof);
        verdict.relaxation = verdict.bound();
        verdict
    }

    /// Asks the solver about the same MIP in smaller numbers. What it says of any other only yields
    /// solutions.
    fn beyond_range(&self, mut verdict: Verdict) -> Result<Verdict> {
        let narrows = self.options.takes(Shortcut::Narrowing);
        let is_hurried =
            self.options.control.deadline.is_some() && self.mip.size().nonzeros > SLOW_TO_NARROW;
        if !narrows || is_hurried {
            // A quarter of the time is kept for the narrowing, if there is to be any.
            let remaining = if narrows { self.options.control.remaining() } else { None };
            let options = self.options.within(remaining.map(|remaining| remaining / 4 * 3));
            verdict = self.combine(verdict, self.ask(&RescaledMip::unchanged(self.mip), &options)?);
        }
        if narrows { self.narrow_in_rounds(verdict) } else { Ok(verdict) }
    }

    /// Narrows the MIP by the best solution so far, until it can be trusted or no better one is
    /// found.
    fn narrow_in_rounds(&self, mut verdict: Verdict) -> Result<Verdict> {
        for round in 0..=MOST_NARROWINGS {
            if verdict.is_proved() || self.is_stopped() {
                break;
            }
            let known = verdict.solution().map(Solution::objective);
            let bounds = implied_bounds(self.mip, known);
            let rescaled = narrow(self.mip, bounds.clone());
            let is_boxed = round == 0 && !rescaled.is_trusted;
            let found = if is_boxed {
                self.ask_in_a_box(&bounds)?
            } else {
                self.ask(&rescaled, self.options)?
            };
            verdict = self.combine(verdict, found);
            let is_no_better = verdict.solution().map(Solution::objective) == known;
            if rescaled.is_trusted || (is_no_better && !is_boxed) {
                break;
            }
        }
        Ok(verdict)
    }

    /// Keeps of the solver's answer what can be trusted. A solution is verified and a ray is
    /// checked in any case.
    fn ask(&self, rescaled: &RescaledMip, options: &Options) -> Result<Verdict> {
        let mut found = search(self.model, self.mip, rescaled, options)?;
        found.relaxation = None;
        let needs_no_trust = match found.status() {
            Status::Optimal => self.mip.objective.terms.is_empty(),
            status => status == Status::Unbounded,
        };
        Ok(if rescaled.is_trusted || needs_no_trust { found } else { found.without_proof() })
    }

    /// Near the bounds, every M is small. The box may turn out to hold all that is as good as its
    /// own optimum.
    fn ask_in_a_box(&self, bounds: &[Domain]) -> Result<Verdict> {
        let near = boxed(bounds, BOX_WIDTH);
        let found = self.ask(&narrow(self.mip, near.clone()), self.options)?;
        let is_whole_story = found.solution().is_some_and(|best| {
            self.mip.objective.terms.is_empty()
                || is_within(&implied_bounds(self.mip, Some(best.objective)), &near)
        });
        Ok(if is_whole_story { found } else { found.without_proof() })
    }

    /// Solves the MIP again, without a look at the solver's answer. That stands unless it is shown
    /// to be wrong.
    fn recheck_exactly(&self, verdict: Verdict, effort: Effort) -> Verdict {
        let finding = exact::search(self.mip, None, effort, &self.options.with_budget(None));
        let has_doubts = finding.has_doubts;
        let mut exact = self.checked(finding, None);
        exact.nodes = verdict.nodes;
        exact.relaxation = verdict.relaxation.or(exact.relaxation);
        let is_refuted = exact.refutes(&verdict, |ours, theirs| self.beats(ours, theirs));
        match (verdict.outcome(), exact.outcome()) {
            (Outcome::Optimal(theirs), Outcome::Optimal(ours)) => {
                let gain = gain(self.mip, ours.objective, theirs.objective);
                if gain.abs() <= tie(self.mip, &ours.values) {
                    verdict.resting_on(Proof::Exact)
                } else if gain < 0.0 && has_doubts {
                    verdict
                } else {
                    exact
                }
            }
            // A verified solution stands, even if it holds only within the tolerance.
            (Outcome::Optimal(_) | Outcome::Unbounded, Outcome::Infeasible) => verdict,
            _ if exact.is_proved() => exact,
            _ if is_refuted => self.finish(exact),
            _ => verdict,
        }
    }

    /// Goes on in exact arithmetic, where the solver has left a doubt or been shown to be wrong.
    fn finish(&self, verdict: Verdict) -> Verdict {
        let exact = self.exactly(Effort::THOROUGH, verdict.solution());
        self.with_doubt(self.combine(verdict, exact))
    }

    /// Solves in exact arithmetic. With a known solution, only better ones are looked for.
    fn exactly(&self, effort: Effort, known: Option<&Solution>) -> Verdict {
        let cutoff = known.map(|known| {
            // A cutoff that rounding has put just past the optimum would have it found again.
            let margin = tie(self.mip, &known.values) / 2.0;
            known.objective - self.mip.sense.sign() * margin
        });
        self.checked(exact::search(self.mip, cutoff, effort, self.options), known)
    }

    /// Exact arithmetic works on the rows, so its solutions are verified on the model like any
    /// other.
    fn checked(&self, finding: Finding, known: Option<&Solution>) -> Verdict {
        let Finding { is_complete, is_unbounded, best, bound, relaxation, nodes, .. } = finding;
        let found = best.as_ref().and_then(|(values, _)| self.solution_at(values));
        let claimed = best.map(|(_, objective)| objective);
        let proved = |outcome| Verdict::proved(outcome, Proof::Exact);
        let mut verdict = match found {
            Some(_) if is_unbounded => proved(Outcome::Unbounded),
            Some(found) if is_complete && self.is_as_claimed(&found, claimed) => {
                proved(Outcome::Optimal(found))
            }
            None if is_complete && claimed.is_none() => {
                proved(known.cloned().map_or(Outcome::Infeasible, Outcome::Optimal))
            }
            found => {
                let reached = [
                    claimed,
                    known.map(Solution::objective),
                    found.as_ref().map(Solution::objective),
                ];
                Verdict::open(found, bound.map(|bound| self.loosened(bound, &reached)))
            }
        };
        verdict.relaxation = relaxation;
        verdict.nodes = nodes;
        verdict
    }

    /// Whether the model gives a solution the objective value that the rows gave it.
    fn is_as_claimed(&self, found: &Solution, claimed: Option<f64>) -> bool {
        let is_close =
            |claimed: f64| (found.objective - claimed).abs() <= lp_gap(self.mip, &found.values);
        self.mip.objective.terms.is_empty() || claimed.is_some_and(is_close)
    }

    /// A bound on the open nodes holds for the whole MIP once it allows every value that was
    /// reached.
    fn loosened(&self, bound: f64, reached: &[Option<f64>]) -> f64 {
        let looser = |a: f64, b: f64| if gain(self.mip, a, b) > 0.0 { a } else { b };
        reached.iter().flatten().copied().fold(bound, looser)
    }
}

fn is_within(inner: &[Domain], outer: &[Domain]) -> bool {
    let mut pairs = inner.iter().zip(outer);
    pairs.all(|(inner, outer)| outer.lower <= inner.lower && inner.upper <= outer.upper)
}
