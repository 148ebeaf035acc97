//! The exact search for any number of gaps: A* over whole positions.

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

struct Label {
    distance: u32,
    estimate: u32,
    ways: UBig,
    previous: u32,
    step: (u32, u32),
}

pub fn search(graph: &Graph, counting: bool, control: &Control) -> Result<(Option<Shortest>, u64)> {
    let most_states = MOST_BYTES / (120 + 4 * graph.gaps.len());
    let mut estimator = Estimator { graph, costs: Vec::new(), buckets: Default::default() };
    let Some(estimate) = estimator.moves_left(&graph.start()) else { return Ok((None, 1)) };
    let mut labels = IndexMap::<State, Label, FxBuildHasher>::default();
    labels.insert(
        graph.start(),
        Label { distance: 0, estimate, ways: u8::from(counting).into(), previous: 0, step: (0, 0) },
    );
    // Among equal totals the shallower position goes first, so that its ways are counted before they are used.
    let (mut heap, mut finishes) = (BinaryHeap::from([Reverse((estimate, 0, 0))]), Vec::<usize>::new());
    while let Some(Reverse((total, distance, index))) = heap.pop() {
        let Some((state, label)) = labels.get_index(index).filter(|(_, label)| label.distance == distance)
        else {
            continue;
        };
        if finishes.first().is_some_and(|&best| total > labels[best].distance) {
            break;
        } else if state[0] == graph.home {
            finishes.push(index);
            continue;
        }
        let (state, ways) = (state.clone(), label.ways.clone());
        for (step, next) in graph.successors(&state) {
            let label = |estimate| Label {
                distance: distance + 1,
                estimate,
                ways: ways.clone(),
                previous: index as u32,
                step,
            };
            let entry = labels.entry(next);
            let position = entry.index();
            match entry {
                Entry::Occupied(known) if known.get().distance <= distance => continue,
                Entry::Occupied(mut known) if known.get().distance == distance + 1 => {
                    known.get_mut().ways += &ways;
                    continue;
                }
                Entry::Occupied(mut known) => _ = known.insert(label(known.get().estimate)),
                Entry::Vacant(new) => {
                    let estimate = estimator.moves_left(new.key()).unwrap_or(0);
                    new.insert(label(estimate));
                    if position.is_multiple_of(64) {
                        control.check("searching")?;
                    }
                }
            }
            heap.push(Reverse((distance + 1 + labels[position].estimate, distance + 1, position)));
        }
        if labels.len() > most_states {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("it met more than its limit of {most_states} positions"),
            ));
        }
    }
    let shortest = finishes.first().map(|&finish| {
        let trail = std::iter::successors(Some(finish), |&index| Some(labels[index].previous as usize))
            .take_while(|&index| index != 0);
        let mut moves: Vec<_> = trail.map(|index| labels[index].step).collect();
        moves.reverse();
        (moves, finishes.iter().map(|&finish| &labels[finish].ways).sum())
    });
    Ok((shortest, labels.len() as u64))
}

struct Estimator<'a> {
    graph: &'a Graph,
    costs: Vec<u8>,
    buckets: [Vec<u32>; 3],
}

impl Estimator<'_> {
    /// A lower bound that no move lowers by more than 1: on red's way home each cell takes a move, and each
    /// blue counter in the way takes another. `None` if walls cut red off.
    fn moves_left(&mut self, state: &State) -> Option<u32> {
        const REACHED: u8 = 0;
        self.costs.clear();
        self.costs.resize(self.graph.len(), 2);
        state[1..].iter().for_each(|&gap| self.costs[gap as usize] = 1);
        self.costs[state[0] as usize] = REACHED;
        self.buckets.iter_mut().for_each(Vec::clear);
        self.buckets[0].push(state[0]);
        let mut distance = 0;
        while self.buckets.iter().any(|bucket| !bucket.is_empty()) {
            while let Some(cell) = self.buckets[distance % 3].pop() {
                if cell == self.graph.home {
                    return Some(distance as u32);
                }
                for &next in &self.graph.neighbours[cell as usize] {
                    match std::mem::replace(&mut self.costs[next as usize], REACHED) {
                        REACHED => {}
                        cost => self.buckets[(distance + usize::from(cost)) % 3].push(next),
                    }
                }
            }
            distance += 1;
        }
        None
    }
}
