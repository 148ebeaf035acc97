//! Decides who answers a MIP, and whether the answer is proved.
//!
//! | the numbers | first | if that leaves a doubt |
//! | --- | --- | --- |
//! | within the solver's range | the solver; a tiny model is then solved again exactly | exact arithmetic |
//! | beyond it | exact arithmetic, briefly | the solver on the model in smaller numbers; exact arithmetic |
//!
//! Take `x ≥ 5`, `x ≤ 1e9 y`, and minimise `x + 1000 y`. The solver lets y = 5e-9 pass for 0. Exact arithmetic
//! branches on it, and finds 1005. If the model were too large for that, any solution would show that x ≤ 1006,
//! so that an M of 1006 will do, and with that the solver is safe. If all fails, the outcome is left open.

use super::check::{better, gain, lp_gap, tie, verified};
use super::exact::{self, Effort, Finding};
use super::lp::{Asked, Lp, Presolve, ask};
use super::narrow::{Posed, boxed, implied_bounds, narrow};
use super::outcome::{Proof, Solved};
use super::range::{is_delicate, is_in_range, unproved};
use super::scaling::check_range;
use super::search::search;
use super::{Outcome, Solution};
use crate::base::error::Result;
use crate::base::options::{Exact, Options, Shortcut};
use crate::model::{Domain, Model};
use crate::reformulate::Mip;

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
    if solved.proof.is_some() { Ok(solved) } else { question.answer() }
}

struct Question<'a> {
    model: &'a Model,
    mip: &'a Mip,
    options: &'a Options,
}

impl Question<'_> {
    fn answer(&self) -> Result<Solved> {
        let is_trusted = is_in_range(self.mip);
        let mut solved = Solved::open(None, None);
        if !is_trusted || self.options.exact == Exact::Always {
            solved = self.exactly(Effort::QUICK, None);
            if solved.proof.is_some() || self.options.exact == Exact::Always {
                return Ok(self.with_doubt(solved));
            }
        }
        solved = match (self.mip.has_integers(), is_trusted) {
            (false, _) => self.linear()?,
            (true, true) => search(self.model, self.mip, &Posed::unchanged(self.mip), self.options)?,
            (true, false) => self.beyond_range(solved)?,
        };
        if solved.proof.is_some() {
            let effort = if is_delicate(self.mip) { Effort::QUICK } else { Effort::GLANCE };
            return Ok(if is_trusted { self.second_thought(solved, effort) } else { solved });
        }
        if self.is_stopped() {
            return Ok(solved);
        }
        let exact = self.exactly(Effort::THOROUGH, solved.outcome.solution());
        Ok(self.with_doubt(self.joined(solved, exact)))
    }

    fn is_stopped(&self) -> bool {
        self.options.control.check("solving").is_err()
    }

    fn with_doubt(&self, solved: Solved) -> Solved {
        let is_doubtful = solved.proof.is_none() && !self.is_stopped();
        Solved { doubt: is_doubtful.then(|| unproved(self.model, self.mip, self.options)), ..solved }
    }

    /// What two attempts come to, of which the first has no proof.
    fn joined(&self, first: Solved, second: Solved) -> Solved {
        let nodes = first.nodes + second.nodes;
        let relaxation = first.relaxation.or(second.relaxation);
        let known = first.outcome.into_solution();
        let is_refuted = match (&known, &second.outcome) {
            (Some(known), Outcome::Optimal(best)) => self.beats(known, best),
            (known, outcome) => known.is_some() && matches!(outcome, Outcome::Infeasible),
        };
        if second.proof.is_some() && !is_refuted {
            return Solved { nodes, relaxation, ..second };
        }
        let bounds = first.bound.into_iter().chain(second.bound.filter(|_| !is_refuted));
        let bound = bounds.reduce(|a, b| if gain(self.mip, a, b) > 0.0 { b } else { a });
        let best = better(self.mip, known, second.outcome.into_solution());
        Solved { nodes, relaxation, ..Solved::open(best, bound) }
    }

    fn beats(&self, solution: &Solution, other: &Solution) -> bool {
        gain(self.mip, solution.objective, other.objective) > lp_gap(self.mip, &other.values)
    }

    fn linear(&self) -> Result<Solved> {
        let solution = |values: &[f64]| verified(self.model, self.mip, values);
        let optimal = |values: &[f64], proof| match solution(values) {
            Some(solution) => Solved {
                relaxation: Some(solution.objective),
                ..Solved::proved(Outcome::Optimal(solution), proof)
            },
            None => Solved::open(None, None),
        };
        Ok(match ask(self.mip, Presolve::On, &|values| solution(values).is_some(), self.options)? {
            Asked::Settled(Lp::Optimal { values, .. }, proof) => optimal(&values, proof),
            Asked::Settled(Lp::Infeasible, proof) => Solved::proved(Outcome::Infeasible, proof),
            Asked::Settled(Lp::Unbounded, proof) => Solved::proved(Outcome::Unbounded, proof),
            Asked::Likely(values) => self.second_thought(optimal(&values, Proof::Solver), Effort::QUICK),
            Asked::Open(values) => Solved::open(values.and_then(|values| solution(&values)), None),
        })
    }

    /// Asks the solver about the same MIP in smaller numbers. What it says of any other only yields solutions.
    fn beyond_range(&self, mut solved: Solved) -> Result<Solved> {
        let narrows = self.options.takes(Shortcut::Narrowing);
        let is_hurried = self.options.control.deadline.is_some() && self.mip.size().nonzeros > SLOW_TO_NARROW;
        if !narrows || is_hurried {
            let share =
                self.options.control.remaining().filter(|_| narrows).map(|remaining| remaining / 4 * 3);
            let options = Options { control: self.options.control.within(share), ..self.options.clone() };
            solved = self.joined(solved, self.ask(&Posed::unchanged(self.mip), &options)?);
        }
        for round in 0..=MOST_NARROWINGS {
            if !narrows || solved.proof.is_some() || self.is_stopped() {
                break;
            }
            let known = solved.outcome.solution().map(Solution::objective);
            let bounds = implied_bounds(self.mip, known);
            let posed = narrow(self.mip, bounds.clone());
            let is_boxed = round == 0 && !posed.is_trusted;
            let found = if is_boxed { self.ask_in_a_box(&bounds)? } else { self.ask(&posed, self.options)? };
            solved = self.joined(solved, found);
            if posed.is_trusted || (!is_boxed && solved.outcome.solution().map(Solution::objective) == known)
            {
                break;
            }
        }
        Ok(solved)
    }

    /// Keeps of the solver's answer what can be trusted. A solution is verified and a ray is checked in any case.
    fn ask(&self, posed: &Posed, options: &Options) -> Result<Solved> {
        let found = Solved { relaxation: None, ..search(self.model, self.mip, posed, options)? };
        let needs_no_trust = match found.outcome {
            Outcome::Optimal(_) => self.mip.objective.terms.is_empty(),
            Outcome::Unbounded => true,
            _ => false,
        };
        Ok(if posed.is_trusted || needs_no_trust { found } else { found.without_proof() })
    }

    /// Near the bounds, every M is small. The box may turn out to hold all that is as good as its own optimum.
    fn ask_in_a_box(&self, bounds: &[Domain]) -> Result<Solved> {
        let near = boxed(bounds, BOX_WIDTH);
        let found = self.ask(&narrow(self.mip, near.clone()), self.options)?;
        let is_whole_story = found.outcome.solution().is_some_and(|best| {
            self.mip.objective.terms.is_empty()
                || is_within(&implied_bounds(self.mip, Some(best.objective)), &near)
        });
        Ok(if is_whole_story { found } else { found.without_proof() })
    }

    /// Solves the MIP again, without a look at the solver's answer. That stands unless it is shown to be wrong.
    fn second_thought(&self, solved: Solved, effort: Effort) -> Solved {
        let finding = exact::search(self.mip, None, effort, self.options);
        let has_doubts = finding.has_doubts;
        let exact = self.checked(finding, None);
        let exact =
            Solved { nodes: solved.nodes, relaxation: solved.relaxation.or(exact.relaxation), ..exact };
        match (&solved.outcome, &exact.outcome) {
            (Outcome::Optimal(theirs), Outcome::Optimal(ours)) => {
                let gain = gain(self.mip, ours.objective, theirs.objective);
                if gain.abs() <= tie(self.mip, &ours.values) {
                    Solved { proof: exact.proof, ..solved }
                } else if gain < 0.0 && has_doubts {
                    solved
                } else {
                    exact
                }
            }
            (Outcome::Optimal(theirs), Outcome::Feasible(ours)) if self.beats(ours, theirs) => {
                self.finish(exact)
            }
            (Outcome::Infeasible, Outcome::Feasible(_)) => self.finish(exact),
            // A verified solution stands, even if it holds only within the tolerance.
            (Outcome::Optimal(_) | Outcome::Unbounded, Outcome::Infeasible) => solved,
            (_, Outcome::Feasible(_) | Outcome::Unknown) => solved,
            (_, Outcome::Optimal(_) | Outcome::Infeasible | Outcome::Unbounded) => exact,
        }
    }

    /// Goes on from a solution that has shown the solver to be wrong.
    fn finish(&self, solved: Solved) -> Solved {
        let exact = self.exactly(Effort::THOROUGH, solved.outcome.solution());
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

    /// Exact arithmetic works on the rows, so its solutions are verified on the model like any other.
    fn checked(&self, finding: Finding, known: Option<&Solution>) -> Solved {
        let Finding { is_complete, is_unbounded, best, bound, relaxation, nodes, .. } = finding;
        let found = best.as_ref().and_then(|(values, _)| verified(self.model, self.mip, values));
        let claimed = best.map(|best| best.1);
        let is_as_claimed = |found: &Solution| {
            let is_close =
                |claimed: f64| (found.objective - claimed).abs() <= lp_gap(self.mip, &found.values);
            self.mip.objective.terms.is_empty() || claimed.is_some_and(is_close)
        };
        let proved = |outcome| Solved::proved(outcome, Proof::Exact);
        let solved = match found {
            Some(_) if is_unbounded => proved(Outcome::Unbounded),
            Some(found) if is_complete && is_as_claimed(&found) => proved(Outcome::Optimal(found)),
            None if is_complete && claimed.is_none() => {
                proved(known.cloned().map_or(Outcome::Infeasible, Outcome::Optimal))
            }
            found => {
                let reached =
                    [claimed, known.map(Solution::objective), found.as_ref().map(Solution::objective)];
                let loosest = |a: f64, b: f64| if gain(self.mip, a, b) > 0.0 { a } else { b };
                Solved::open(found, bound.map(|bound| reached.into_iter().flatten().fold(bound, loosest)))
            }
        };
        Solved { relaxation, nodes, ..solved }
    }
}

fn is_within(inner: &[Domain], outer: &[Domain]) -> bool {
    inner.iter().zip(outer).all(|(inner, outer)| outer.lower <= inner.lower && inner.upper <= outer.upper)
}
