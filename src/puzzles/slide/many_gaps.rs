//! The exact search for any number of gaps: A* over whole positions.
//!
//! A board goes in. Out come a shortest solution, if there is one, and the number of positions met.
//! Positions are taken in order of the moves made plus a lower bound on the moves left:
//!
//! ```text
//! R o . o      with home on the right, red makes 3 moves and 2 blue counters make way: 5 at least
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_int::UBig;
use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use super::graph::{Graph, Shortest, State};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};

const MOST_BYTES: usize = 3 << 30;
/// What a position takes, apart from its gaps.
const BYTES_PER_STATE: usize = 120;
/// The control is asked once in this many new positions.
const CHECK_INTERVAL: usize = 64;

/// The best that is known of a position.
struct Label {
    /// The moves from the start.
    distance: u32,
    /// A lower bound on the moves left.
    estimate: u32,
    /// How many ways of that length lead here; 0 if they are not counted.
    ways: UBig,
    /// The position before this one, and the move from there.
    previous: u32,
    step: (u32, u32),
}

/// Ordered field by field: among equal totals the shallower position goes first, so that its ways
/// are counted before they are used.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Queued {
    total: u32,
    distance: u32,
    index: usize,
}

struct ManyGapsSearch<'a> {
    graph: &'a Graph,
    estimator: Estimator<'a>,
    /// The start has index 0.
    labels: IndexMap<State, Label, FxBuildHasher>,
    heap: BinaryHeap<Reverse<Queued>>,
}

pub fn search(graph: &Graph, counting: bool, control: &Control) -> Result<(Option<Shortest>, u64)> {
    let mut estimator = Estimator { graph, costs: Vec::new(), buckets: Default::default() };
    let Some(estimate) = estimator.moves_left(&graph.start()) else { return Ok((None, 1)) };
    let ways = UBig::from(u8::from(counting));
    let start = Label { distance: 0, estimate, ways, previous: 0, step: (0, 0) };
    let mut search =
        ManyGapsSearch { graph, estimator, labels: IndexMap::default(), heap: BinaryHeap::new() };
    search.labels.insert(graph.start(), start);
    search.heap.push(Reverse(Queued { total: estimate, distance: 0, index: 0 }));

    let finishes = search.nearest_finishes(control)?;
    let states = search.labels.len() as u64;
    let Some(&first) = finishes.first() else { return Ok((None, states)) };
    let ways: UBig = finishes.iter().map(|&finish| &search.labels[finish].ways).sum();
    Ok((Some((search.moves_to(first), ways)), states))
}

impl ManyGapsSearch<'_> {
    /// The positions in which the shortest solutions end.
    fn nearest_finishes(&mut self, control: &Control) -> Result<Vec<usize>> {
        let most_states = MOST_BYTES / (BYTES_PER_STATE + size_of::<u32>() * self.graph.gaps.len());
        let mut finishes: Vec<usize> = Vec::new();
        while let Some(Reverse(Queued { total, distance, index })) = self.heap.pop() {
            let Some((state, label)) = self.labels.get_index(index) else { continue };
            let is_stale = label.distance != distance;
            if is_stale {
                continue;
            }
            if finishes.first().is_some_and(|&best| total > self.labels[best].distance) {
                break;
            }
            if state[0] == self.graph.home {
                finishes.push(index);
                continue;
            }
            let state = state.clone();
            self.expand(index, &state, control)?;
            if self.labels.len() > most_states {
                let message = format!("it met more than its limit of {most_states} positions");
                return Err(Error::new(ErrorKind::TooLarge, message));
            }
        }
        Ok(finishes)
    }

    /// Makes each move from a position, and queues the positions that it reaches sooner than known.
    fn expand(&mut self, index: usize, state: &State, control: &Control) -> Result<()> {
        let distance = self.labels[index].distance + 1;
        let ways = self.labels[index].ways.clone();
        let previous = index as u32;
        for (step, next) in self.graph.successors(state) {
            let label = |estimate| Label { distance, estimate, ways: ways.clone(), previous, step };
            let entry = self.labels.entry(next);
            let reached = entry.index();
            match entry {
                Entry::Occupied(known) => {
                    let known = known.into_mut();
                    if known.distance == distance {
                        known.ways += &ways;
                    }
                    if known.distance <= distance {
                        continue;
                    }
                    *known = label(known.estimate);
                }
                Entry::Vacant(new) => {
                    let estimate = self.estimator.moves_left(new.key()).unwrap_or(0);
                    new.insert(label(estimate));
                    if reached.is_multiple_of(CHECK_INTERVAL) {
                        control.check("searching")?;
                    }
                }
            }
            let total = distance + self.labels[reached].estimate;
            self.heap.push(Reverse(Queued { total, distance, index: reached }));
        }
        Ok(())
    }

    fn moves_to(&self, mut index: usize) -> Vec<(u32, u32)> {
        let mut moves = Vec::new();
        while index != 0 {
            let label = &self.labels[index];
            moves.push(label.step);
            index = label.previous as usize;
        }
        moves.reverse();
        moves
    }
}

/// Finds red's cheapest way home, in buffers that serve every position.
struct Estimator<'a> {
    graph: &'a Graph,
    /// The cost of entering each cell.
    costs: Vec<u8>,
    /// The cells to visit, by distance modulo 3, which is enough since no cell costs more than 2.
    buckets: [Vec<u32>; 3],
}

impl Estimator<'_> {
    /// A lower bound that no move lowers by more than 1: on red's way home each cell takes a move,
    /// and each blue counter in the way takes another. `None` if walls cut red off.
    fn moves_left(&mut self, state: &State) -> Option<u32> {
        const REACHED: u8 = 0;
        const GAP_COST: u8 = 1;
        const BLUE_COST: u8 = 2;
        self.costs.clear();
        self.costs.resize(self.graph.len(), BLUE_COST);
        for &gap in &state[1..] {
            self.costs[gap as usize] = GAP_COST;
        }
        self.costs[state[0] as usize] = REACHED;
        for bucket in &mut self.buckets {
            bucket.clear();
        }
        self.buckets[0].push(state[0]);
        let mut distance = 0;
        while self.buckets.iter().any(|bucket| !bucket.is_empty()) {
            while let Some(cell) = self.buckets[distance % 3].pop() {
                if cell == self.graph.home {
                    return Some(distance as u32);
                }
                for &next in &self.graph.neighbours[cell as usize] {
                    let cost = std::mem::replace(&mut self.costs[next as usize], REACHED);
                    if cost != REACHED {
                        self.buckets[(distance + usize::from(cost)) % 3].push(next);
                    }
                }
            }
            distance += 1;
        }
        None
    }
}
