//! Finds the optimum by asking for a better solution until there is none.
//!
//! Asking for one step less each time could take a billion solutions. So the stride starts at half
//! the gap, doubles while solutions come easily, and shrinks when they do not. And when a search
//! takes long, a tenth of the effort goes into refuting low targets, which raises the bound.

use super::aries::{Aries, Mark, SearchResult};
use super::problem::{CpProblem, Goal, Literal};
use super::{gave_up, guarded, verified};
use crate::base::error::Result;
use crate::base::options::{Options, Solver};
use crate::model::{Model, Outcome, Proof, Solution, Verdict};

/// A solution that took no more conflicts came easily. A longer stride gets no more.
const EASY: u64 = 30;
/// The conflicts before the bound is first worked on.
const FIRST_SPELL: u64 = 5_000;
/// The number of low targets that are tried between two spells.
const LOW_TARGETS: u64 = 8;

/// `budget` is in conflicts. What is not proved within it is left open, with a doubt.
pub fn minimise(model: &Model, problem: &CpProblem, budget: u64, options: &Options) -> Verdict {
    let mut found = Found::default();
    let ending = guarded(|| {
        options.control.check("solving")?;
        let engine = Aries::load(problem, &options.control)?;
        let mut descent = Descent { model, engine, budget, found: &mut found };
        let ending = descent.run(problem.objective);
        found.decisions = descent.engine.decisions();
        ending
    });
    let mut verdict = match ending {
        Ok(()) => {
            Verdict::proved(found.best.map_or(Outcome::Infeasible, Outcome::Optimal), Proof::Solver)
        }
        Err(error) => {
            Verdict::open(found.best, found.bound).doubting((!error.is_stop()).then_some(error))
        }
    };
    verdict.nodes = found.decisions;
    verdict.solver = Some(Solver::Cp);
    verdict
}

/// What outlasts the engine, however that ends.
#[derive(Default)]
struct Found {
    best: Option<Solution>,
    /// The least value of the goal's variable so far.
    loss: Option<i64>,
    bound: Option<f64>,
    decisions: u64,
}

struct Descent<'a> {
    model: &'a Model,
    engine: Aries<'a>,
    budget: u64,
    found: &'a mut Found,
}

/// What came of asking for a loss of at most some target.
#[derive(PartialEq)]
enum Probe {
    Improved,
    Refuted,
    Undecided,
    /// Nothing better is left, at any target.
    Exhausted,
}

impl Descent<'_> {
    /// Returns once the best solution, or that there is none, is proved.
    fn run(&mut self, goal: Option<Goal>) -> Result<()> {
        if !self.engine.go_back(Mark::START)? {
            return Ok(());
        }
        let Some(goal) = goal else { return self.find_any() };
        // The first solution may have any loss.
        let mut stride: i64 = 0;
        let mut spell = FIRST_SPELL;
        loop {
            let (least, most) = self.engine.range(goal.variable);
            let target = (most - stride).max(least);
            let is_first = self.found.best.is_none();
            let before = self.engine.conflicts();
            match self.probe(goal, target, if target < most { EASY } else { spell })? {
                Probe::Exhausted => return self.check_optimum(goal),
                Probe::Improved if is_first => stride = self.half_gap(goal),
                Probe::Improved if self.engine.conflicts() - before <= EASY => {
                    stride = (2 * stride + 1).min(self.half_gap(goal));
                }
                Probe::Improved => stride = 0,
                Probe::Refuted | Probe::Undecided if target < most => stride = (most - target) / 2,
                Probe::Refuted | Probe::Undecided => {
                    if self.raise_bound(goal, spell / 10 / LOW_TARGETS)? == Probe::Exhausted {
                        return self.check_optimum(goal);
                    }
                    spell = spell.saturating_mul(2);
                }
            }
        }
    }

    fn half_gap(&self, goal: Goal) -> i64 {
        let (least, most) = self.engine.range(goal.variable);
        (most - least) / 2
    }

    fn find_any(&mut self) -> Result<()> {
        loop {
            match self.search(u64::MAX)? {
                SearchResult::Found(point) => {
                    self.found.best = Some(verified(self.model, &point)?);
                    return Ok(());
                }
                SearchResult::Refuted => return Ok(()),
                SearchResult::OutOfBudget => {}
            }
        }
    }

    /// Bisects between the bound and the lowest target that was too hard to refute.
    fn raise_bound(&mut self, goal: Goal, budget: u64) -> Result<Probe> {
        let mut too_hard = self.engine.range(goal.variable).1;
        for _ in 0..LOW_TARGETS {
            let least = self.engine.range(goal.variable).0;
            if least >= too_hard {
                break;
            }
            let target = least + (too_hard - least) / 2;
            match self.probe(goal, target, budget)? {
                Probe::Refuted => {}
                Probe::Undecided => too_hard = target,
                other => return Ok(other),
            }
        }
        Ok(Probe::Undecided)
    }

    /// What it learns about the loss is added for good.
    fn probe(&mut self, goal: Goal, target: i64, budget: u64) -> Result<Probe> {
        self.note_bound(goal);
        self.engine.check_gap()?;
        let asked = Literal::AtMost(goal.variable, target);
        let is_implied = target >= self.engine.range(goal.variable).1;
        let reply = if is_implied || self.engine.assume(asked)? {
            self.search(budget)?
        } else {
            SearchResult::Refuted
        };
        let (probe, learnt) = match reply {
            SearchResult::Found(point) => {
                let loss = point[goal.variable];
                self.keep(&point, loss)?;
                (Probe::Improved, Literal::AtMost(goal.variable, loss - 1))
            }
            SearchResult::Refuted if is_implied => return Ok(Probe::Exhausted),
            SearchResult::Refuted => (Probe::Refuted, !asked),
            SearchResult::OutOfBudget => (Probe::Undecided, Literal::TRUE),
        };
        Ok(if self.engine.require(learnt)? { probe } else { Probe::Exhausted })
    }

    fn search(&mut self, budget: u64) -> Result<SearchResult> {
        match self.budget.checked_sub(self.engine.conflicts()) {
            Some(left @ 1..) => self.engine.search(budget.min(left)),
            _ => Err(gave_up("found no proof within its budget")),
        }
    }

    fn keep(&mut self, point: &[i64], loss: i64) -> Result<()> {
        let solution = verified(self.model, point)?;
        self.engine.stay_near(loss);
        self.engine.progress.incumbent = Some(solution.objective);
        self.found.loss = Some(loss);
        // A helper may overstate the loss, so an earlier solution can be the better one.
        let sense = self.model.sign();
        let is_worse = |best: &Solution| sense * (solution.objective - best.objective) > 0.0;
        if !self.found.best.as_ref().is_some_and(is_worse) {
            self.found.best = Some(solution);
        }
        Ok(())
    }

    /// All that is left is better than the best solution, and no better than this.
    fn note_bound(&mut self, goal: Goal) {
        self.found.bound = Some(goal.worth(self.engine.range(goal.variable).0));
        self.engine.progress.bound = self.found.bound;
    }

    /// The proof is about the loss, so the model must give the solution that very value.
    fn check_optimum(&mut self, goal: Goal) -> Result<()> {
        let (Some(best), Some(loss)) = (&self.found.best, self.found.loss) else { return Ok(()) };
        let step = goal.step.abs() as f64 / goal.denominator as f64;
        if (best.objective - goal.worth(loss)).abs() < step / 2.0 {
            return Ok(());
        }
        self.found.bound = None;
        Err(gave_up("and the model differ on the objective's value"))
    }
}
