//! The exact search for boards with one gap.
//!
//! Between two moves of red, a shortest solution takes the gap round red by a shortest route. So only the
//! positions just after a move of red matter: a few for each cell, not one for each pair of cells. Dijkstra's
//! algorithm runs over those, and a breadth-first search of the gap measures each arc.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_int::UBig;

use super::graph::{Graph, Shortest};
use crate::base::control::Control;
use crate::base::error::Result;

#[derive(Clone, Default)]
struct Label {
    distance: u32,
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

struct GapRoutes<'a> {
    graph: &'a Graph,
    labels: Vec<Label>,
    queue: Vec<u32>,
    stamp: u32,
    visited: u64,
}

impl GapRoutes<'_> {
    /// Labels cells by the gap's distance, without passing red, until it has reached all of red's neighbours.
    fn explore(&mut self, red: u32, gap: u32, ways: UBig) {
        self.stamp += 1;
        self.labels[gap as usize].offer(self.stamp, 0, ways, gap);
        self.queue.clear();
        self.queue.push(gap);
        let targets = &self.graph.neighbours[red as usize];
        let (mut head, mut missing) = (0, targets.len());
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

pub fn search(graph: &Graph, counting: bool, control: &Control) -> Result<(Option<Shortest>, u64)> {
    // Position 0 is the start. The others are red's last move, from the cell that is now the gap.
    let (mut positions, mut first_move) = (vec![(graph.red, graph.gaps[0])], Vec::new());
    for (from, neighbours) in (0..).zip(&graph.neighbours) {
        first_move.push(positions.len());
        positions.extend(neighbours.iter().map(|&to| (to, from)));
    }
    let mut routes = GapRoutes {
        graph,
        labels: vec![Label::default(); graph.len()],
        queue: Vec::new(),
        stamp: 0,
        visited: 0,
    };
    let mut labels = vec![Label::default(); positions.len()];
    labels[0].offer(1, 0, u8::from(counting).into(), 0);
    let (mut heap, mut finishes) = (BinaryHeap::from([Reverse((0, 0))]), Vec::<u32>::new());
    while let Some(Reverse((distance, position))) = heap.pop() {
        let (label, (red, gap)) = (&labels[position as usize], positions[position as usize]);
        if finishes.first().is_some_and(|&best| distance > labels[best as usize].distance) {
            break;
        } else if distance > label.distance {
            continue;
        } else if red == graph.home {
            finishes.push(position);
            continue;
        }
        routes.explore(red, gap, label.ways.clone());
        for (next, &cell) in (first_move[red as usize]..).zip(&graph.neighbours[red as usize]) {
            let route = &routes.labels[cell as usize];
            if route.stamp == routes.stamp
                && labels[next].offer(1, distance + route.distance + 1, route.ways.clone(), position)
            {
                heap.push(Reverse((labels[next].distance, next as u32)));
            }
        }
        if routes.stamp.is_multiple_of(64) {
            control.check("searching")?;
        }
    }
    let Some(&finish) = finishes.first() else { return Ok((None, routes.visited)) };
    let (mut position, mut moves, visited) = (finish, Vec::new(), routes.visited);
    while position != 0 {
        let (mut cell, previous) = (positions[position as usize].0, labels[position as usize].previous);
        let (red, gap) = positions[previous as usize];
        routes.explore(red, gap, UBig::ZERO);
        moves.push((red, cell));
        while cell != gap {
            moves.push((cell, routes.labels[cell as usize].previous));
            cell = routes.labels[cell as usize].previous;
        }
        position = previous;
    }
    moves.reverse();
    Ok((Some((moves, finishes.iter().map(|&finish| &labels[finish as usize].ways).sum())), visited))
}
