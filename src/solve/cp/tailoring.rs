//! Two small parts that are plugged into `aries-solver`: a way to branch, and a watchdog.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::core::state::{Cause, DomainsSnapshot, Explanation};
use aries_solver::prelude::{Domains, Lit, Model, Solution, Var};
use aries_solver::reasoners::Contradiction;
use aries_solver::reasoners::cp::{
    DynPropagator, Propagator, PropagatorId, UserPropagator, Watches,
};
use aries_solver::solver::search::{Brancher, Decision, SearchControl};
use aries_solver::solver::stats::Stats;

use crate::translate::Problem;

/// A narrower variable cannot take many steps.
const WIDE: i128 = 1_000;
/// The changes of a bound that one branch may hold, beyond a few for each variable.
const MOST_CHANGES: usize = 1_000_000;

/// Gives the first open variable its least value. The engine's own rule for this starts from the
/// first variable each time, which takes quadratic time.
#[derive(Clone)]
pub struct InOrder {
    variables: Vec<Var>,
    /// Those before this one are fixed.
    next: usize,
    saved: Vec<usize>,
}

impl InOrder {
    pub fn new(variables: Vec<Var>) -> Self {
        Self { variables, next: 0, saved: Vec::new() }
    }
}

impl SearchControl<String> for InOrder {
    fn next_decision(&mut self, _: &Stats, model: &Model) -> Option<Decision> {
        loop {
            let variable = *self.variables.get(self.next)?;
            let (lower, upper) = model.state.bounds(variable);
            if lower < upper {
                return Some(Decision::SetLiteral(variable.leq(lower)));
            }
            self.next += 1;
        }
    }

    fn clone_to_box(&self) -> Brancher<String> {
        Box::new(self.clone())
    }
}

impl Backtrack for InOrder {
    fn save_state(&mut self) -> DecLvl {
        self.saved.push(self.next);
        self.current_decision_level()
    }

    fn num_saved(&self) -> u32 {
        self.saved.len() as u32
    }

    fn restore_last(&mut self) {
        self.next = self.saved.pop().unwrap_or(0);
    }
}

/// Ends a propagation that crawls. `x + z < y` and `y < x + z` raise each other's bounds by 1 at a
/// time, and over a range of 1e12 that would fill the memory, deaf to any time limit.
#[derive(Clone, Debug)]
pub struct Watchdog {
    watched: Vec<Var>,
    most_changes: usize,
    has_barked: Arc<AtomicBool>,
}

impl Watchdog {
    pub fn new(problem: &Problem, variables: &[Var]) -> Self {
        let sums = problem.inequalities.iter().filter(|inequality| !inequality.is_difference());
        let mut wide: Vec<usize> = sums.flat_map(|sum| &sum.terms).map(|term| term.0).collect();
        wide.retain(|&variable| problem.ranges[variable].width() > Some(WIDE));
        wide.sort_unstable();
        wide.dedup();
        Self {
            watched: wide.into_iter().map(|variable| variables[variable]).collect(),
            most_changes: MOST_CHANGES + 10 * variables.len(),
            has_barked: Arc::default(),
        }
    }

    pub fn has_barked(&self) -> bool {
        self.has_barked.load(Ordering::Relaxed)
    }
}

impl Propagator for Watchdog {
    fn setup(&self, id: PropagatorId, watches: &mut Watches) {
        for &variable in &self.watched {
            watches.add_watch(variable, id);
        }
    }

    fn propagate(&mut self, domains: &mut Domains, _: Cause) -> Result<(), Contradiction> {
        if domains.num_events() as usize <= self.most_changes {
            return Ok(());
        }
        self.has_barked.store(true, Ordering::Relaxed);
        Err(Contradiction::Explanation(Explanation::new()))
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
