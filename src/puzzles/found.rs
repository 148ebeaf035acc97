//! What a method says, before it is replayed.

use super::{Fact, Facts};
use crate::base::count::Count;
use crate::model::Status;
use crate::solve::Evidence;

/// Moves that can be listed again and again, without being stored.
pub struct Plan<'p, M> {
    pub length: Count,
    moves: Box<dyn Fn() -> Moves<'p, M> + Send + Sync + 'p>,
}

type Moves<'p, M> = Box<dyn Iterator<Item = M> + 'p>;

pub struct Found<'p, M> {
    pub status: Status,
    pub cost: Option<Count>,
    pub evidence: Option<Evidence>,
    pub plan: Option<Plan<'p, M>>,
    pub facts: Facts,
    /// The positions or placements that a search looked at.
    pub states: Option<u64>,
}

impl<'p, M: Clone + Send + Sync + 'p> Plan<'p, M> {
    pub fn streamed<I: Iterator<Item = M> + 'p>(
        length: impl Into<Count>,
        moves: impl Fn() -> I + Send + Sync + 'p,
    ) -> Self {
        Self { length: length.into(), moves: Box::new(move || Box::new(moves())) }
    }

    pub fn listed(moves: Vec<M>) -> Self {
        Self::streamed(moves.len(), move || moves.clone().into_iter())
    }

    pub fn moves(&self) -> Moves<'p, M> {
        (self.moves)()
    }
}

impl<'p, M> Found<'p, M> {
    pub fn nothing(status: Status) -> Self {
        Self {
            status,
            cost: None,
            evidence: None,
            plan: None,
            facts: Facts::default(),
            states: None,
        }
    }

    pub fn optimal(cost: impl Into<Count>, evidence: Evidence) -> Self {
        Self { cost: Some(cost.into()), evidence: Some(evidence), ..Self::nothing(Status::Optimal) }
    }

    /// A shortest plan, where each move costs 1.
    pub fn shortest(plan: Plan<'p, M>, evidence: Evidence) -> Self {
        let found = Self::optimal(plan.length.clone(), evidence);
        Self { plan: Some(plan), ..found }
    }

    /// `name` is for JSON, and `label` for people.
    pub fn with_fact(mut self, name: &'static str, label: &'static str, fact: Fact) -> Self {
        self.facts.insert_labelled(name, label, fact);
        self
    }

    pub fn first_move(self) -> Option<M> {
        (self.plan?.moves)().next()
    }
}
