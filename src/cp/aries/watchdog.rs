//! Ends a propagation in Aries that would not end by itself.
//!
//! `x + z < y` and `y < x + z` raise each other's bounds by 1 at a time. Over a range of 1e12 that
//! would fill the memory, deaf to any time limit. The watchdog is woken in each round of it, and
//! breaks out by claiming a contradiction.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::core::state::{Cause, DomainsSnapshot, Explanation};
use aries_solver::prelude::{Domains, Lit, Solution, Var};
use aries_solver::reasoners::Contradiction;
use aries_solver::reasoners::cp::{
    DynPropagator, Propagator, PropagatorId, UserPropagator, Watches,
};

use super::var;
use crate::base::control::{Control, Progress};
use crate::base::error::{Error, Result};
use crate::cp::gave_up;
use crate::cp::problem::CpProblem;

/// Of propagation, without a decision or a conflict between them.
const MOST_ROUNDS: u32 = 20_000;
const ROUNDS_BETWEEN_CHECKS: u64 = 256;
/// The changes of a bound that one branch may hold, beyond a few for each variable.
const MOST_CHANGES: usize = 3_000_000;

#[derive(Clone, Debug)]
pub struct Watchdog {
    watched: Vec<Var>,
    most_changes: usize,
    control: Control,
    /// The engine's last report, which is repeated.
    progress: Arc<Mutex<Progress>>,
    /// The level and the number of changes at the last round, and the rounds in a row up to it.
    last: (DecLvl, usize),
    rounds: u32,
    /// In a row or not: a chain of conflicts without a decision is deaf too.
    all_rounds: u64,
    alarm: Arc<OnceLock<Error>>,
}

impl Watchdog {
    pub fn new(problem: &CpProblem, control: &Control) -> Self {
        let is_wide = |variable: &usize| problem.ranges[*variable].width() > Some(1);
        Self {
            watched: (0..problem.ranges.len()).filter(is_wide).map(var).collect(),
            most_changes: MOST_CHANGES + 10 * problem.ranges.len(),
            control: control.clone(),
            progress: Arc::new(Mutex::new(Progress { stage: "solving", ..Progress::default() })),
            last: (DecLvl::ROOT, 0),
            rounds: 0,
            all_rounds: 0,
            alarm: Arc::default(),
        }
    }

    /// Fails if the watchdog has broken out. The contradiction by which it did so proves nothing.
    pub fn check(&self) -> Result<()> {
        self.alarm.get().map_or(Ok(()), |alarm| Err(alarm.clone()))
    }

    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn count_round(&mut self, level: DecLvl, changes: usize) -> Result<()> {
        let goes_on = level == self.last.0 && changes > self.last.1;
        self.rounds = if goes_on { self.rounds + 1 } else { 1 };
        self.last = (level, changes);
        if self.rounds > MOST_ROUNDS || changes > self.most_changes {
            let error = gave_up("gave up, since wide bounds moved only in small steps");
            return Err(error.advise("declare tighter bounds"));
        }
        self.all_rounds += 1;
        if self.all_rounds.is_multiple_of(ROUNDS_BETWEEN_CHECKS) {
            self.control.report(&self.progress())?;
        }
        Ok(())
    }
}

impl Propagator for Watchdog {
    fn setup(&self, id: PropagatorId, watches: &mut Watches) {
        for &variable in &self.watched {
            watches.add_watch(variable, id);
        }
    }

    fn propagate(&mut self, domains: &mut Domains, _: Cause) -> Result<(), Contradiction> {
        let round =
            self.count_round(domains.current_decision_level(), domains.num_events() as usize);
        round.map_err(|alarm| {
            self.alarm.get_or_init(|| alarm);
            Contradiction::Explanation(Explanation::new())
        })
    }

    /// It changes no bound, so there is none to explain.
    fn explain(&self, _: Lit, _: &DomainsSnapshot, _: &mut Explanation) {}

    fn clone_box(&self) -> Box<dyn Propagator> {
        Box::new(self.clone())
    }
}

impl UserPropagator for Watchdog {
    fn get_propagators(&self) -> Vec<DynPropagator> {
        vec![self.clone().into()]
    }

    fn satisfied(&self, _: &Solution) -> bool {
        true
    }
}
