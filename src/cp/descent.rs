//! Finds the optimum by asking for a better solution until there is none.
//!
//! Asking for one step less each time could take a billion solutions. So the stride starts at half
//! the gap, doubles while solutions come easily, and shrinks when they do not. And when a search
//! takes long, a part of the effort goes into refuting low targets, which raises the bound.

use super::aries::{Aries, Mark, SearchResult};
use super::problem::{CpProblem, Goal, Literal};
use crate::base::control::Control;
use crate::base::error::Result;

/// A solution that took no more conflicts came easily. A longer stride gets no more.
const EASY: u64 = 30;
/// The conflicts before the bound is first worked on. Each later spell is twice as long.
const FIRST_SPELL: u64 = 1_000;
/// The bound gets one conflict for this many of a spell, on this many low targets.
const SHARE_OF_THE_BOUND: u64 = 5;
const LOW_TARGETS: u64 = 8;
/// A brief run asks for this many targets at most.
const BRIEF_PROBES: usize = 8;

pub struct Descent<'a> {
    pub engine: Aries<'a>,
    goal: Option<Goal>,
    /// The point with the least loss so far. The loss is the value of the goal's variable.
    pub best: Option<Vec<i64>>,
    /// No point has a smaller loss.
    pub least_loss: Option<i64>,
    phase: Phase,
    /// The conflicts between two attempts on the bound.
    spell: u64,
    /// The work at which the current call of `run` is to return.
    last_work: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    /// Asks for a loss that is this much below the largest that is left.
    Striding(i64),
    /// Asks for any better solution, until the engine has had this many conflicts.
    Improving {
        until: u64,
    },
    /// Bisects between the bound and the lowest target that was too hard to refute.
    Bounding {
        too_hard: i64,
        targets_left: u64,
    },
    /// The best point is optimal, or there is none.
    Proved,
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

impl<'a> Descent<'a> {
    pub fn new(problem: &'a CpProblem, control: &'a Control) -> Result<Self> {
        Ok(Self {
            engine: Aries::load(problem, control)?,
            goal: problem.objective,
            best: None,
            least_loss: None,
            phase: Phase::Starting,
            spell: FIRST_SPELL,
            last_work: 0,
        })
    }

    pub fn is_proved(&self) -> bool {
        self.phase == Phase::Proved
    }

    /// Goes on until there is a proof, or until it has done about this much more work.
    pub fn run(&mut self, work: u64) -> Result<()> {
        self.last_work = self.engine.work().saturating_add(work);
        while !self.is_proved() && self.engine.work() < self.last_work {
            self.phase = match self.phase {
                Phase::Starting => self.start()?,
                Phase::Striding(stride) => self.stride(stride)?,
                Phase::Improving { until } => self.improve(until)?,
                Phase::Bounding { too_hard, targets_left } => {
                    self.bisect(too_hard, targets_left)?
                }
                Phase::Proved => Phase::Proved,
            };
        }
        Ok(())
    }

    /// Only asks for better solutions, for this many conflicts.
    pub fn run_briefly(&mut self, conflicts: u64) -> Result<()> {
        self.last_work = u64::MAX;
        let mut stride = 0;
        for _ in 0..BRIEF_PROBES {
            let Some(left @ 1..) = conflicts.checked_sub(self.engine.conflicts()) else { break };
            match self
                .probe(self.losses().1 - stride, if stride > 0 { left.min(EASY) } else { left })?
            {
                Probe::Exhausted => {
                    self.phase = Phase::Proved;
                    break;
                }
                Probe::Improved => stride = (4 * stride + 1).min(self.half_gap()),
                Probe::Refuted | Probe::Undecided => stride = (stride / 2).min(self.half_gap()),
            }
        }
        Ok(())
    }

    /// Takes over a solution that was found elsewhere, if it is better.
    pub fn adopt(&mut self, point: Vec<i64>) -> Result<()> {
        let loss = |point: &[i64]| self.goal.map(|goal| point[goal.variable]);
        if self.best.as_ref().is_none_or(|best| loss(&point) < loss(best)) && !self.keep(point)? {
            self.phase = Phase::Proved;
        }
        Ok(())
    }

    /// Looks briefly for any solution, and then raises the bound by propagation alone.
    fn start(&mut self) -> Result<Phase> {
        if !self.engine.go_back(Mark::START)? {
            return Ok(Phase::Proved);
        }
        self.note_bound();
        let last_work = std::mem::replace(&mut self.last_work, u64::MAX);
        let first = self.probe(self.losses().1, 1)?;
        self.last_work = last_work;
        if first == Probe::Exhausted || !self.engine.add_implied_resources()? {
            return Ok(Phase::Proved);
        }
        let mut open = self.losses().1;
        while self.losses().0 < open.min(self.losses().1) {
            let target = self.losses().0 + (open.min(self.losses().1) - self.losses().0) / 2;
            match self.probe(target, 0)? {
                Probe::Exhausted => return Ok(Phase::Proved),
                Probe::Undecided => open = target,
                Probe::Improved | Probe::Refuted => {}
            }
        }
        Ok(if self.best.is_some() { Phase::Striding(self.half_gap()) } else { self.new_spell() })
    }

    fn stride(&mut self, stride: i64) -> Result<Phase> {
        let (least, most) = self.losses();
        let target = (most - stride).max(least);
        if target == most {
            return Ok(self.new_spell());
        }
        Ok(match self.probe(target, EASY)? {
            Probe::Exhausted => Phase::Proved,
            Probe::Improved => Phase::Striding((2 * stride + 1).min(self.half_gap())),
            Probe::Refuted | Probe::Undecided => Phase::Striding((most - target) / 2),
        })
    }

    fn new_spell(&self) -> Phase {
        Phase::Improving { until: self.engine.conflicts().saturating_add(self.spell) }
    }

    fn improve(&mut self, until: u64) -> Result<Phase> {
        let before = self.engine.conflicts();
        if before >= until {
            return Ok(Phase::Bounding { too_hard: self.losses().1, targets_left: LOW_TARGETS });
        }
        let is_first = self.best.is_none();
        Ok(match self.probe(self.losses().1, until - before)? {
            Probe::Exhausted => Phase::Proved,
            Probe::Improved if is_first => Phase::Striding(self.half_gap()),
            Probe::Improved if self.engine.conflicts() - before <= EASY => Phase::Striding(1),
            Probe::Improved | Probe::Refuted | Probe::Undecided => self.phase,
        })
    }

    fn bisect(&mut self, too_hard: i64, targets_left: u64) -> Result<Phase> {
        let (least, most) = self.losses();
        let too_hard = too_hard.min(most);
        if targets_left == 0 || least >= too_hard {
            self.spell = self.spell.saturating_mul(2);
            return Ok(self.new_spell());
        }
        let target = least + (too_hard - least) / 2;
        let targets_left = targets_left - 1;
        Ok(match self.probe(target, self.spell / SHARE_OF_THE_BOUND / LOW_TARGETS)? {
            Probe::Exhausted => Phase::Proved,
            Probe::Undecided => Phase::Bounding { too_hard: target, targets_left },
            Probe::Improved | Probe::Refuted => Phase::Bounding { too_hard, targets_left },
        })
    }

    /// The least and the largest loss that a better solution can have.
    fn losses(&self) -> (i64, i64) {
        self.goal.map_or((0, 0), |goal| self.engine.range(goal.variable))
    }

    fn half_gap(&self) -> i64 {
        let (least, most) = self.losses();
        (most - least) / 2
    }

    /// The literal that the loss is at most this.
    fn reaches(&self, target: i64) -> Literal {
        let without_goal = Literal::Constant(target >= 0);
        self.goal.map_or(without_goal, |goal| Literal::AtMost(goal.variable, target))
    }

    /// What it learns about the loss is added for good. With no conflicts, it only propagates.
    fn probe(&mut self, target: i64, conflicts: u64) -> Result<Probe> {
        self.engine.check_gap()?;
        self.engine.report()?;
        let asked = self.reaches(target);
        let is_implied = self.engine.holds(asked);
        let reply = if !is_implied && !self.engine.assume(asked)? {
            SearchResult::Refuted
        } else if conflicts == 0 {
            SearchResult::OutOfBudget
        } else {
            self.engine.search(conflicts, self.last_work)?
        };
        let (probe, goes_on) = match reply {
            SearchResult::Found(point) => (Probe::Improved, self.keep(point)?),
            SearchResult::Refuted => (Probe::Refuted, !is_implied && self.engine.require(!asked)?),
            SearchResult::OutOfBudget => (Probe::Undecided, self.engine.go_back(Mark::START)?),
        };
        if !goes_on {
            return Ok(Probe::Exhausted);
        }
        self.note_bound();
        Ok(probe)
    }

    /// From now on only better points count. False if there is none.
    fn keep(&mut self, point: Vec<i64>) -> Result<bool> {
        let loss = self.goal.map_or(0, |goal| point[goal.variable]);
        self.engine.progress.incumbent = self.goal.map(|goal| goal.worth(loss));
        self.engine.stay_near(&point);
        self.best = Some(point);
        self.engine.require(self.reaches(loss - 1))
    }

    fn note_bound(&mut self) {
        self.least_loss = self.goal.map(|_| self.losses().0);
        self.engine.progress.bound = self.goal.map(|goal| goal.worth(self.losses().0));
    }
}
