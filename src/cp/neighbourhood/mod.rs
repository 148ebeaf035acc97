//! Large neighbourhood search: keeps most of a solution, and looks for a better rest.
//!
//! `draw` picks the variables that are set free, and `subproblem` makes a small problem of what is
//! then left to decide. A fresh engine gets a few conflicts for that. A neighbourhood grows if the
//! engine exhausts it, and shrinks if it does not.
//!
//! This only ever yields solutions. That a neighbourhood has no better one proves nothing.

mod draw;
mod paths;
mod subproblem;
#[cfg(test)]
mod tests;

use fastrand::Rng;

use draw::{Kind, Layout};
use subproblem::Subproblem;

use super::descent::Descent;
use super::problem::CpProblem;
use crate::base::control::Control;
use crate::base::error::Result;

/// For each neighbourhood.
const CONFLICTS: u64 = 100;
/// Making a subproblem takes a unit of work for this many terms of the whole problem.
const TERMS_PER_UNIT: u64 = 3_000;
/// What a kind's record keeps of its past with each new neighbourhood.
const MEMORY: f64 = 0.97;
const FAST_GROWTH: f64 = 1.3;
const GROWTH: f64 = 1.08;
const SHRINKAGE: f64 = 0.9;

pub struct NeighbourhoodSearch<'a> {
    problem: &'a CpProblem,
    layout: Layout,
    records: Vec<Record>,
    random: Rng,
    best: Vec<i64>,
    least_loss: Option<i64>,
    barren_runs: u64,
    /// What the last run did beyond its share.
    overrun: u64,
}

/// How a kind of neighbourhood has fared lately.
struct Record {
    kind: Kind,
    /// The number of variables to set free.
    size: f64,
    successes: f64,
    work: f64,
}

impl<'a> NeighbourhoodSearch<'a> {
    pub fn new(problem: &'a CpProblem) -> Self {
        let layout = Layout::of(problem);
        let record =
            |&kind: &Kind| Record { kind, size: kind.first_size(), successes: 1.0, work: 100.0 };
        Self {
            problem,
            records: layout.kinds().iter().map(record).collect(),
            layout,
            random: Rng::with_seed(0),
            best: Vec::new(),
            least_loss: None,
            barren_runs: 0,
            overrun: 0,
        }
    }

    pub fn best(&self) -> &[i64] {
        &self.best
    }

    /// How many runs in a row have found nothing better.
    pub fn barren_runs(&self) -> u64 {
        self.barren_runs
    }

    /// Goes on from this solution, unless its own is as good. No loss is below `least_loss`.
    pub fn consider(&mut self, point: Vec<i64>, least_loss: Option<i64>) {
        if self.best.is_empty() || self.loss(&point) < self.loss(&self.best) {
            self.best = point;
        }
        self.least_loss = least_loss;
    }

    /// Does about this much work, unless it is stopped.
    pub fn run(&mut self, work: u64, control: &Control) {
        let before = self.loss(&self.best);
        while self.overrun < work && Some(self.loss(&self.best)) > self.least_loss {
            let Ok(done) = self.try_one(control) else { break };
            self.overrun += done;
        }
        self.overrun = self.overrun.saturating_sub(work);
        self.barren_runs = if self.loss(&self.best) < before { 0 } else { self.barren_runs + 1 };
    }

    fn loss(&self, point: &[i64]) -> i64 {
        self.problem.objective.map_or(0, |goal| point[goal.variable])
    }

    /// Returns the work that it took.
    fn try_one(&mut self, control: &Control) -> Result<u64> {
        control.check("solving")?;
        let chosen = self.pick_a_kind();
        let Record { kind, size, .. } = self.records[chosen];
        let is_free = self.layout.draw(kind, size as usize, &self.best, &mut self.random);
        let sub = Subproblem::around(&self.best, (kind, &is_free), self.problem, &self.layout);

        let mut descent = Descent::new(&sub.problem, control)?;
        descent.run_briefly(CONFLICTS)?;
        let before = self.loss(&self.best);
        if let Some(point) = &descent.best {
            self.best = sub.filled_in(point);
        }

        let work = descent.engine.work() + 1 + self.problem.size() as u64 / TERMS_PER_UNIT;
        let has_improved = self.loss(&self.best) < before;
        let record = &mut self.records[chosen];
        let growth = match descent.engine.conflicts() {
            _ if !descent.is_proved() => SHRINKAGE,
            conflicts if conflicts < CONFLICTS / 10 => FAST_GROWTH,
            _ => GROWTH,
        };
        let size = size * growth;
        record.size = size.clamp(2.0, self.layout.count().max(2) as f64);
        record.successes = MEMORY * record.successes + f64::from(has_improved);
        record.work = MEMORY * record.work + work as f64;
        Ok(work)
    }

    /// By each kind's successes for its work. One that has had none still gets a chance.
    fn pick_a_kind(&mut self) -> usize {
        let merit = |record: &Record| (record.successes + 0.2) / record.work;
        let mut ticket = self.random.f64() * self.records.iter().map(merit).sum::<f64>();
        let wins = |record: &Record| {
            ticket -= merit(record);
            ticket <= 0.0
        };
        self.records.iter().position(wins).unwrap_or(0)
    }
}
