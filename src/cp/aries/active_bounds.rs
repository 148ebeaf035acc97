//! Branches on the bounds, such as `x ≤ 17`, that have lately taken part in the most conflicts.
//!
//! This is the VSIDS rule of SAT solvers. A bound becomes a candidate when it first appears in a
//! conflict, so a wide range costs nothing.

use std::collections::BinaryHeap;

use aries_solver::core::state::Conflict;
use aries_solver::prelude::{Domains, Lit};
use rustc_hash::FxHashMap;

/// Past this many candidates, all are forgotten.
const MOST_CANDIDATES: usize = 200_000;
const DECAY: f64 = 0.95;
const LARGEST_ACTIVITY: f64 = 1e100;

#[derive(Clone)]
pub struct ActiveBounds {
    /// Each candidate, on the side on which it last stood in a conflict, and its activity.
    candidates: Vec<(Lit, f64)>,
    /// By the side that is an upper bound.
    numbers: FxHashMap<Lit, usize>,
    /// The bits of a positive double sort as it does. An entry with an old activity is skipped.
    heap: BinaryHeap<(u64, usize)>,
    bump: f64,
    /// The entries that left the heap because they were decided, and the level at which they did.
    decided: Vec<((u64, usize), u32)>,
}

impl ActiveBounds {
    pub fn new() -> Self {
        Self {
            candidates: Vec::new(),
            numbers: FxHashMap::default(),
            heap: BinaryHeap::new(),
            bump: 1.0,
            decided: Vec::new(),
        }
    }

    pub fn most_active(&mut self, domains: &Domains, level: u32) -> Option<Lit> {
        loop {
            let entry @ (bits, number) = *self.heap.peek()?;
            let (bound, activity) = self.candidates[number];
            if bits == activity.to_bits() {
                if domains.value(bound).is_none() {
                    return Some(bound);
                }
                self.decided.push((entry, level));
            }
            self.heap.pop();
        }
    }

    pub fn note(&mut self, conflict: &Conflict) {
        if self.candidates.len() > MOST_CANDIDATES {
            *self = Self::new();
        }
        let in_clause = conflict.literals().iter().map(|&literal| !literal);
        // These come from a hash table with a random seed, and a run must repeat.
        let mut resolved: Vec<Lit> = conflict.resolved.literals().collect();
        resolved.sort_unstable();
        for bound in in_clause.chain(resolved) {
            let upper = if bound.svar().is_plus() { bound } else { !bound };
            let number = *self.numbers.entry(upper).or_insert(self.candidates.len());
            if number == self.candidates.len() {
                self.candidates.push((bound, 0.0));
            }
            let activity = self.candidates[number].1 + self.bump;
            self.candidates[number] = (bound, activity);
            self.heap.push((activity.to_bits(), number));
        }
        // Each conflict counts for more than the one before, which lets old ones fade.
        self.bump /= DECAY;
        if self.bump > LARGEST_ACTIVITY || self.heap.len() > 8 * self.candidates.len() {
            self.rescale();
        }
    }

    pub fn go_back_to(&mut self, level: u32) {
        while let Some((entry, _)) = self.decided.pop_if(|decided| decided.1 > level) {
            self.heap.push(entry);
        }
    }

    fn rescale(&mut self) {
        self.heap.clear();
        self.decided.clear();
        for (number, (_, activity)) in self.candidates.iter_mut().enumerate() {
            *activity /= self.bump;
            self.heap.push((activity.to_bits(), number));
        }
        self.bump = 1.0;
    }
}
