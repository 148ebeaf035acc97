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

use super::check::{better, gain, lp_gap, tie, verified};
use super::exact::{self, Effort, Finding};
use super::lp::{Asked, ask};
use super::narrow::{Posed, boxed, implied_bounds, narrow};
use super::range::{is_delicate, is_in_range, unproved};
use super::scaling::check_range;
use super::search::search;
use super::{Lp, Mip, Presolve};
use crate::base::error::Result;
use crate::base::options::{Exact, Options, Shortcut};
use crate::model::{Domain, Model, Outcome, Proof, Solution, Solved, Verdict};

/// A first solution is looked for this close to the bounds nearest to zero, where an M is small.
const BOX_WIDTH: f64 = 1e5;
/// Each better solution gives tighter bounds, and so another chance.
const MOST_NARROWINGS: usize = 3;
/// From this many nonzeros on, a time limit is first spent on finding any solution.
const SLOW_TO_NARROW: usize = 100_000;

pub fn solve_mip(model: &Model, mip: &Mip, options: &Options) -> Result<Solved> {
    check_range(model, mip)?;
    Question { model, mip, options }.answer()
}

/// For one of many small questions, where it does not matter which optimum is found or by whom.
pub fn solve_briskly(model: &Model, mip: &Mip, options: &Options) -> Result<Solved> {
    check_range(model, mip)?;
    let question = Question { model, mip, options };
    let solved = question.exactly(Effort::BRISK, None);
    if solved.verdict.is_proved() { Ok(solved) } else { question.answer() }
}

struct Question<'a> {
    model: &'a Model,
    mip: &'a Mip,
    options: &'a Options,
}

impl Question<'_> {
    fn answer(&self) -> Result<Solved> {
        let is_trusted = is_in_range(self.mip);
        let is_always_exact = self.options.settings.exact == Exact::Always;
        let mut solved = Solved::open(None, None);
        if !is_trusted || is_always_exact {
            solved = self.exactly(Effort::QUICK, None);
            if solved.verdict.is_proved() || is_always_exact {
                return Ok(self.with_doubt(solved));
            }
        }
        solved = if !self.mip.has_integers() {
            self.linear()?
        } else if is_trusted {
            search(self.model, self.mip, &Posed::unchanged(self.mip), self.options)?
        } else {
            self.beyond_range(solved)?
        };
        if solved.verdict.is_proved() {
            let effort = if is_delicate(self.mip) { Effort::QUICK } else { Effort::GLANCE };
            return Ok(if is_trusted { self.second_thought(solved, effort) } else { solved });
        }
        if self.is_stopped() {
            return Ok(solved);
        }
        Ok(self.finish(solved))
    }

    fn is_stopped(&self) -> bool {
        self.options.control.check("solving").is_err()
    }

    fn with_doubt(&self, solved: Solved) -> Solved {
        let is_doubtful = !solved.verdict.is_proved() && !self.is_stopped();
        solved.doubting(is_doubtful.then(|| unproved(self.model, self.mip, self.options)))
    }

    /// What two attempts come to, of which the first has no proof.
    fn joined(&self, first: Solved, second: Solved) -> Solved {
        let nodes = first.nodes + second.nodes;
        let relaxation = first.relaxation.or(second.relaxation);
        let first_bound = first.verdict.bound();
        let known = first.verdict.into_solution();
        let is_refuted = match (&known, &second.verdict) {
            (Some(known), Verdict::Optimal(best, _)) => self.beats(known, best),
            (Some(_), Verdict::Infeasible(_)) => true,
            _ => false,
        };
        if second.verdict.is_proved() && !is_refuted {
            return Solved { nodes, relaxation, ..second };
        }
        let second_bound = if is_refuted { None } else { second.verdict.bound() };
        let tighter = |a: f64, b: f64| if gain(self.mip, a, b) > 0.0 { b } else { a };
        let bound = first_bound.into_iter().chain(second_bound).reduce(tighter);
        let best = better(self.mip, known, second.verdict.into_solution());
        Solved { nodes, relaxation, ..Solved::open(best, bound) }
    }

    fn beats(&self, solution: &Solution, other: &Solution) -> bool {
        gain(self.mip, solution.objective, other.objective) > lp_gap(self.mip, &other.values)
    }

    fn linear(&self) -> Result<Solved> {
        let passes = |values: &[f64]| self.solution_at(values).is_some();
        Ok(match ask(self.mip, Presolve::On, &passes, self.options)? {
            Asked::Settled(Lp::Optimal { values, .. }, proof) => self.lp_optimum(&values, proof),
            Asked::Settled(Lp::Infeasible, proof) => Solved::proved(Outcome::Infeasible, proof),
            Asked::Settled(Lp::Unbounded, proof) => Solved::proved(Outcome::Unbounded, proof),
            Asked::Likely(values) => {
                self.second_thought(self.lp_optimum(&values, Proof::Solver), Effort::QUICK)
            }
            Asked::Open(values) => {
                Solved::open(values.and_then(|values| self.solution_at(&values)), None)
            }
        })
    }

    fn solution_at(&self, values: &[f64]) -> Option<Solution> {
        verified(self.model, self.mip, values)
    }

    /// An LP's optimum is proved only if the model holds at it.
    fn lp_optimum(&self, values: &[f64], proof: Proof) -> Solved {
        let Some(solution) = self.solution_at(values) else { return Solved::open(None, None) };
        let relaxation = Some(solution.objective);
        Solved { relaxation, ..Solved::proved(Outcome::Optimal(solution), proof) }
    }

    /// Asks the solver about the same MIP in smaller numbers. What it says of any other only yields
    /// solutions.
    fn beyond_range(&self, mut solved: Solved) -> Result<Solved> {
        let narrows = self.options.takes(Shortcut::Narrowing);
        let is_hurried =
            self.options.control.deadline.is_some() && self.mip.size().nonzeros > SLOW_TO_NARROW;
        if !narrows || is_hurried {
            // A quarter of the time is kept for the narrowing, if there is to be any.
            let remaining = if narrows { self.options.control.remaining() } else { None };
            let options = self.options.within(remaining.map(|remaining| remaining / 4 * 3));
            solved = self.joined(solved, self.ask(&Posed::unchanged(self.mip), &options)?);
        }
        if narrows { self.narrow_in_rounds(solved) } else { Ok(solved) }
    }

    /// Narrows the MIP by the best solution so far, until it can be trusted or no better one is
    /// found.
    fn narrow_in_rounds(&self, mut solved: Solved) -> Result<Solved> {
        for round in 0..=MOST_NARROWINGS {
            if solved.verdict.is_proved() || self.is_stopped() {
                break;
            }
            let known = solved.verdict.solution().map(Solution::objective);
            let bounds = implied_bounds(self.mip, known);
            let posed = narrow(self.mip, bounds.clone());
            let is_boxed = round == 0 && !posed.is_trusted;
            let found = if is_boxed {
                self.ask_in_a_box(&bounds)?
            } else {
                self.ask(&posed, self.options)?
            };
            solved = self.joined(solved, found);
            let is_no_better = solved.verdict.solution().map(Solution::objective) == known;
            if posed.is_trusted || (is_no_better && !is_boxed) {
                break;
            }
        }
        Ok(solved)
    }

    /// Keeps of the solver's answer what can be trusted. A solution is verified and a ray is
    /// checked in any case.
    fn ask(&self, posed: &Posed, options: &Options) -> Result<Solved> {
        let found = Solved { relaxation: None, ..search(self.model, self.mip, posed, options)? };
        let needs_no_trust = match found.verdict {
            Verdict::Optimal(..) => self.mip.objective.terms.is_empty(),
            Verdict::Unbounded(_) => true,
            _ => false,
        };
        Ok(if posed.is_trusted || needs_no_trust { found } else { found.without_proof() })
    }

    /// Near the bounds, every M is small. The box may turn out to hold all that is as good as its
    /// own optimum.
    fn ask_in_a_box(&self, bounds: &[Domain]) -> Result<Solved> {
        let near = boxed(bounds, BOX_WIDTH);
        let found = self.ask(&narrow(self.mip, near.clone()), self.options)?;
        let is_whole_story = found.verdict.solution().is_some_and(|best| {
            self.mip.objective.terms.is_empty()
                || is_within(&implied_bounds(self.mip, Some(best.objective)), &near)
        });
        Ok(if is_whole_story { found } else { found.without_proof() })
    }

    /// Solves the MIP again, without a look at the solver's answer. That stands unless it is shown
    /// to be wrong.
    fn second_thought(&self, solved: Solved, effort: Effort) -> Solved {
        let finding = exact::search(self.mip, None, effort, self.options);
        let has_doubts = finding.has_doubts;
        let mut exact = self.checked(finding, None);
        exact.nodes = solved.nodes;
        exact.relaxation = solved.relaxation.or(exact.relaxation);
        match (&solved.verdict, &exact.verdict) {
            (Verdict::Optimal(theirs, _), Verdict::Optimal(ours, proof)) => {
                let gain = gain(self.mip, ours.objective, theirs.objective);
                if gain.abs() <= tie(self.mip, &ours.values) {
                    solved.resting_on(*proof)
                } else if gain < 0.0 && has_doubts {
                    solved
                } else {
                    exact
                }
            }
            (Verdict::Optimal(theirs, _), Verdict::Open { best: Some(ours), .. })
                if self.beats(ours, theirs) =>
            {
                self.finish(exact)
            }
            (Verdict::Infeasible(_), Verdict::Open { best: Some(_), .. }) => self.finish(exact),
            // A verified solution stands, even if it holds only within the tolerance.
            (Verdict::Optimal(..) | Verdict::Unbounded(_), Verdict::Infeasible(_)) => solved,
            (_, Verdict::Open { .. }) => solved,
            (_, Verdict::Optimal(..) | Verdict::Infeasible(_) | Verdict::Unbounded(_)) => exact,
        }
    }

    /// Goes on in exact arithmetic, where the solver has left a doubt or been shown to be wrong.
    fn finish(&self, solved: Solved) -> Solved {
        let exact = self.exactly(Effort::THOROUGH, solved.verdict.solution());
        self.with_doubt(self.joined(solved, exact))
    }

    /// Solves in exact arithmetic. With a known solution, only better ones are looked for.
    fn exactly(&self, effort: Effort, known: Option<&Solution>) -> Solved {
        let cutoff = known.map(|known| {
            // A cutoff that rounding has put just past the optimum would have it found again.
            let margin = tie(self.mip, &known.values) / 2.0;
            known.objective - self.mip.sense.sign() * margin
        });
        self.checked(exact::search(self.mip, cutoff, effort, self.options), known)
    }

    /// Exact arithmetic works on the rows, so its solutions are verified on the model like any
    /// other.
    fn checked(&self, finding: Finding, known: Option<&Solution>) -> Solved {
        let Finding { is_complete, is_unbounded, best, bound, relaxation, nodes, .. } = finding;
        let found = best.as_ref().and_then(|(values, _)| self.solution_at(values));
        let claimed = best.map(|(_, objective)| objective);
        let proved = |outcome| Solved::proved(outcome, Proof::Exact);
        let solved = match found {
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
                Solved::open(found, bound.map(|bound| self.loosened(bound, &reached)))
            }
        };
        Solved { relaxation, nodes, ..solved }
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
