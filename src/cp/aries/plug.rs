//! Plugs a [`Propagator`] of ours into Aries, and keeps the reasons for its inferences until the
//! engine asks for them.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use aries_solver::backtrack::{Backtrack, DecLvl, EventIndex};
use aries_solver::core::state::{Cause, DomainsSnapshot, Explanation};
use aries_solver::prelude::{Domains, Lit, Solution};
use aries_solver::reasoners::Contradiction;
use aries_solver::reasoners::cp::{self, DynPropagator, PropagatorId, UserPropagator, Watches};

use super::{lit, var};
use crate::cp::problem::Literal;
use crate::cp::propagate::{Conflict, Propagator, Store};

#[derive(Clone)]
pub struct Plug<P> {
    propagator: P,
    ledger: Ledger,
    /// Shared by all the propagators of an engine.
    steps: Arc<AtomicU64>,
}

/// The reasons for the inferences on the current branch, one list after the other.
#[derive(Clone, Default)]
struct Ledger {
    reasons: Vec<Lit>,
    /// Each inference's place in the engine's trail, and where its reasons end.
    inferences: Vec<(EventIndex, usize)>,
}

impl Ledger {
    /// Where the reasons for this inference begin.
    fn start_of(&self, inference: usize) -> usize {
        inference.checked_sub(1).map_or(0, |before| self.inferences[before].1)
    }

    fn count_before(&self, event: EventIndex) -> usize {
        self.inferences.partition_point(|inference| inference.0 < event)
    }

    fn pending(&self) -> &[Lit] {
        &self.reasons[self.start_of(self.inferences.len())..]
    }

    /// Keeps only the first inferences.
    fn truncate(&mut self, count: usize) {
        self.inferences.truncate(count);
        self.reasons.truncate(self.start_of(count));
    }
}

struct Node<'a> {
    domains: &'a mut Domains,
    cause: Cause,
    ledger: &'a mut Ledger,
    steps: usize,
}

impl Store for Node<'_> {
    fn lower(&self, variable: usize) -> i64 {
        self.domains.lb(var(variable))
    }

    fn upper(&self, variable: usize) -> i64 {
        self.domains.ub(var(variable))
    }

    fn because(&mut self, reason: Literal) {
        if reason != Literal::TRUE {
            self.ledger.reasons.push(lit(reason));
        }
    }

    fn infer(&mut self, conclusion: Literal) -> Result<(), Conflict> {
        self.steps += 2 * self.ledger.pending().len();
        let event = self.domains.trail().next_slot();
        match self.domains.set(lit(conclusion), self.cause) {
            Ok(true) => self.ledger.inferences.push((event, self.ledger.reasons.len())),
            Ok(false) => self.ledger.truncate(self.ledger.inferences.len()),
            Err(_) => {
                self.because(!conclusion);
                return Err(Conflict);
            }
        }
        Ok(())
    }

    fn is_near_the_root(&self) -> bool {
        self.domains.current_decision_level() <= DecLvl::ROOT + 1
    }

    fn spend(&mut self, steps: usize) {
        self.steps += steps;
    }
}

impl<P> Plug<P> {
    pub fn new(propagator: P, steps: &Arc<AtomicU64>) -> Self {
        Self { propagator, ledger: Ledger::default(), steps: Arc::clone(steps) }
    }
}

impl<P: Propagator> cp::Propagator for Plug<P> {
    fn setup(&self, id: PropagatorId, watches: &mut Watches) {
        let mut variables = self.propagator.variables();
        variables.sort_unstable();
        variables.dedup();
        for variable in variables {
            watches.add_watch(var(variable), id);
        }
    }

    fn propagate(&mut self, domains: &mut Domains, cause: Cause) -> Result<(), Contradiction> {
        self.ledger.truncate(self.ledger.count_before(domains.trail().next_slot()));
        let mut node = Node { domains, cause, ledger: &mut self.ledger, steps: 0 };
        let outcome = self.propagator.propagate(&mut node);
        self.steps.fetch_add(node.steps as u64, Ordering::Relaxed);
        outcome.map_err(|Conflict| Explanation::from(self.ledger.pending().to_vec()).into())
    }

    fn explain(&self, _: Lit, before: &DomainsSnapshot, explanation: &mut Explanation) {
        let inference = self.ledger.count_before(before.next_event());
        let reasons = self.ledger.start_of(inference)..self.ledger.start_of(inference + 1);
        explanation.extend(self.ledger.reasons[reasons].iter().copied());
    }

    fn clone_box(&self) -> Box<dyn cp::Propagator> {
        Box::new(self.clone())
    }
}

impl<P: Propagator + Sync> UserPropagator for Plug<P> {
    fn get_propagators(&self) -> Vec<DynPropagator> {
        vec![self.clone().into()]
    }

    /// Only Aries's own debugging asks. Each solution is verified on the model.
    fn satisfied(&self, _: &Solution) -> bool {
        true
    }
}

impl<P> fmt::Debug for Plug<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(std::any::type_name::<P>())
    }
}
