//! Builds a schedule from left to right: the task that can start first does so. This finds a first
//! schedule with hardly a conflict.
//!
//! Of two tasks that tie, the one with the earlier latest start goes first. But a short task is
//! favoured, since it keeps its rivals waiting less.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use aries_solver::prelude::{Domains, Lit};

use super::{lit, var};
use crate::cp::problem::{CpProblem, Literal};

/// In a tie, each unit of time for which a task blocks others counts as this much less urgency.
const COST_OF_BLOCKING: i64 = 4;

/// The earliest start, and the lack of urgency.
type Rank = (i64, i64);

#[derive(Clone)]
pub struct EarliestFirst {
    starts: Vec<Start>,
    /// The rank that each start had when it was last looked at. None after going back.
    queue: Option<BinaryHeap<Reverse<(Rank, usize)>>>,
}

#[derive(Clone, Default)]
struct Start {
    variable: usize,
    /// The least gap by which it puts off a rival.
    blocking: Option<i64>,
    /// Of each optional task that has this start, with the shortest first.
    presences: Vec<Literal>,
}

/// What to decide next.
pub enum Step {
    Presence(Lit),
    Start(usize),
}

impl EarliestFirst {
    pub fn new(problem: &CpProblem) -> Self {
        let start = |variable| (variable, Start { variable, ..Start::default() });
        let mut starts: BTreeMap<usize, Start> = problem.starts().into_iter().map(start).collect();
        let choices = problem.inequalities.iter().filter(|each| each.guard != Literal::TRUE);
        for edge in choices.filter_map(|choice| choice.as_edge()).filter(|edge| edge.gap > 0) {
            starts.entry(edge.from).and_modify(|start| {
                start.blocking = Some(start.blocking.map_or(edge.gap, |gap| gap.min(edge.gap)));
            });
        }
        let mut tasks: Vec<_> = problem.resources.iter().flat_map(|each| &each.tasks).collect();
        tasks.retain(|task| task.presence != Literal::TRUE);
        tasks.sort_by_key(|task| task.length.offset);
        for task in tasks {
            starts
                .entry(task.start.variable)
                .and_modify(|start| start.presences.push(task.presence));
        }
        Self { starts: starts.into_values().collect(), queue: None }
    }

    pub fn next(&mut self, domains: &Domains) -> Option<Step> {
        let entry = |place: usize| Reverse((self.starts[place].rank(domains), place));
        let queue = self.queue.get_or_insert_with(|| (0..self.starts.len()).map(entry).collect());
        loop {
            let Reverse((rank, place)) = *queue.peek()?;
            let start = &self.starts[place];
            if domains.is_bound(var(start.variable)) {
                queue.pop();
            } else if start.rank(domains) != rank {
                queue.pop();
                queue.push(entry(place));
            } else {
                let mut presences = start.presences.iter().map(|&presence| lit(presence));
                let open = presences.find(|&presence| domains.value(presence).is_none());
                return Some(open.map_or(Step::Start(start.variable), Step::Presence));
            }
        }
    }

    pub fn go_back(&mut self) {
        self.queue = None;
    }
}

impl Start {
    fn rank(&self, domains: &Domains) -> Rank {
        let (earliest, latest) = domains.bounds(var(self.variable));
        (earliest, latest + COST_OF_BLOCKING * self.blocking.unwrap_or(0))
    }
}
