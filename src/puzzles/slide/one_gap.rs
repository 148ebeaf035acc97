//! The exact search for boards with one gap.
//!
//! Between two moves of red, a shortest solution takes the gap round red by a shortest route. So
//! only the positions just after a move of red matter: a few for each cell, not one for each pair
//! of cells. Dijkstra's algorithm runs over those, and a breadth-first search of the gap measures
//! each arc:
//!
//! ```text
//! o R .      . R o      R . o
//! o o o      o o o      o o o      4 moves take the gap round, and red makes 1: an arc of 5
//! ```
//!
//! Out come a shortest solution, if there is one, and the number of cells that the gap visited.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_int::UBig;

use super::graph::{Graph, Shortest};
use crate::base::control::Control;
use crate::base::error::Result;

/// The control is asked once in this many searches of the gap.
const CHECK_INTERVAL: u32 = 64;
/// There is only one search over the positions, so their labels share a stamp.
const POSITION_STAMP: u32 = 1;

/// The best that is known of a position, or of a cell on the gap's route.
#[derive(Clone, Default)]
struct Label {
    distance: u32,
    /// How many ways of that length lead here; 0 if they are not counted.
    ways: UBig,
    previous: u32,
    /// Which search wrote this label; 0 for none.
    stamp: u32,
}

impl Label {
    /// Offers `ways` ways of this length, and says whether they are the first so short.
    fn offer(&mut self, stamp: u32, distance: u32, ways: UBig, previous: u32) -> bool {
        let is_better = self.stamp != stamp || distance < self.distance;
        if is_better {
            *self = Label { distance, ways, previous, stamp };
        } else if distance == self.distance {
            self.ways += ways;
        }
        is_better
    }
}

/// The breadth-first search of the gap. A new stamp spares it from clearing its labels.
struct GapRoutes<'a> {
    graph: &'a Graph,
    labels: Vec<Label>,
    queue: Vec<u32>,
    stamp: u32,
    visited: u64,
}

impl<'a> GapRoutes<'a> {
    fn new(graph: &'a Graph) -> Self {
        let labels = vec![Label::default(); graph.len()];
        Self { graph, labels, queue: Vec::new(), stamp: 0, visited: 0 }
    }

    /// Labels cells by the gap's distance, without passing red, until it has reached all of red's
    /// neighbours.
    fn explore(&mut self, red: u32, gap: u32, ways: UBig) {
        self.stamp += 1;
        self.labels[gap as usize].offer(self.stamp, 0, ways, gap);
        self.queue.clear();
        self.queue.push(gap);
        let targets = &self.graph.neighbours[red as usize];
        let mut missing = targets.len();
        let mut head = 0;
        while let Some(&cell) = self.queue.get(head) {
            missing -= usize::from(targets.contains(&cell));
            if missing == 0 {
                break;
            }
            let Label { distance, ways, .. } = self.labels[cell as usize].clone();
            for &next in self.graph.neighbours[cell as usize].iter().filter(|&&next| next != red) {
                if self.labels[next as usize].offer(self.stamp, distance + 1, ways.clone(), cell) {
                    self.queue.push(next);
                }
            }
            head += 1;
        }
        self.visited += self.queue.len() as u64;
    }
}

#[derive(Clone, Copy)]
struct Position {
    red: u32,
    gap: u32,
}

struct OneGapSearch<'a> {
    graph: &'a Graph,
    /// Position 0 is the start. The others are red's last move, from the cell that is now the gap.
    positions: Vec<Position>,
    /// For each cell, the first of the positions after red leaves it: one for each neighbour.
    first_move: Vec<usize>,
    /// One for each position.
    labels: Vec<Label>,
    routes: GapRoutes<'a>,
}

pub fn search(graph: &Graph, counting: bool, control: &Control) -> Result<(Option<Shortest>, u64)> {
    let mut search = OneGapSearch::new(graph);
    let finishes = search.nearest_finishes(counting, control)?;
    let visited = search.routes.visited;
    let Some(&first) = finishes.first() else { return Ok((None, visited)) };
    let moves = search.moves_to(first);
    let ways: UBig = finishes.iter().map(|&finish| &search.labels[finish as usize].ways).sum();
    Ok((Some((moves, ways)), visited))
}

impl<'a> OneGapSearch<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut positions = vec![Position { red: graph.red, gap: graph.gaps[0] }];
        let mut first_move = Vec::new();
        for (from, neighbours) in (0..).zip(&graph.neighbours) {
            first_move.push(positions.len());
            positions.extend(neighbours.iter().map(|&to| Position { red: to, gap: from }));
        }
        let labels = vec![Label::default(); positions.len()];
        Self { graph, positions, first_move, labels, routes: GapRoutes::new(graph) }
    }

    /// The positions in which the shortest solutions end.
    fn nearest_finishes(&mut self, counting: bool, control: &Control) -> Result<Vec<u32>> {
        self.labels[0].offer(POSITION_STAMP, 0, u8::from(counting).into(), 0);
        let mut heap: BinaryHeap<Reverse<(u32, u32)>> = BinaryHeap::from([Reverse((0, 0))]);
        let mut finishes: Vec<u32> = Vec::new();
        while let Some(Reverse((distance, position))) = heap.pop() {
            if finishes.first().is_some_and(|&best| distance > self.labels[best as usize].distance)
            {
                break;
            }
            let label = &self.labels[position as usize];
            let is_stale = distance > label.distance;
            if is_stale {
                continue;
            }
            let Position { red, gap } = self.positions[position as usize];
            if red == self.graph.home {
                finishes.push(position);
                continue;
            }
            self.routes.explore(red, gap, label.ways.clone());
            let neighbours = &self.graph.neighbours[red as usize];
            for (next, &cell) in (self.first_move[red as usize]..).zip(neighbours) {
                let route = &self.routes.labels[cell as usize];
                let is_reached = route.stamp == self.routes.stamp;
                if !is_reached {
                    continue;
                }
                let further = distance + route.distance + 1;
                if self.labels[next].offer(POSITION_STAMP, further, route.ways.clone(), position) {
                    heap.push(Reverse((further, next as u32)));
                }
            }
            if self.routes.stamp.is_multiple_of(CHECK_INTERVAL) {
                control.check("searching")?;
            }
        }
        Ok(finishes)
    }

    /// The gap's routes were not kept, so each is found again on the way back to the start.
    fn moves_to(&mut self, mut position: u32) -> Vec<(u32, u32)> {
        let mut moves = Vec::new();
        while position != 0 {
            let previous = self.labels[position as usize].previous;
            let Position { red, gap } = self.positions[previous as usize];
            self.routes.explore(red, gap, UBig::ZERO);
            let mut cell = self.positions[position as usize].red;
            moves.push((red, cell));
            while cell != gap {
                let earlier = self.routes.labels[cell as usize].previous;
                moves.push((cell, earlier));
                cell = earlier;
            }
            position = previous;
        }
        moves.reverse();
        moves
    }
}
