//! Changing Places: slide counters into empty cells until the red one is home.

mod formula;
mod graph;
mod look;
mod many_gaps;
mod mip;
mod one_gap;
mod read;
mod rules;
#[cfg(test)]
mod tests;

use rustc_hash::FxHashSet;

use super::step::{Cell, Step};
use super::{Approach, Evidence, Formulation, Found, Modelled, Plan, Puzzle, Reach, Rules};
use crate::base::control::Control;
use crate::base::error::Result;
use crate::solve::Status;
use graph::Graph;

/// The shortest solutions are counted on boards of up to this many cells.
const MOST_CELLS_COUNTED: usize = 10_000;

#[derive(Clone)]
pub struct Slide {
    /// The top left cell.
    first: Cell,
    sides: Cell,
    walls: FxHashSet<Cell>,
    home: Cell,
    start: Position,
}

/// Every other cell that is not a wall holds a blue counter.
#[derive(Clone)]
pub struct Position {
    red: Cell,
    gaps: Vec<Cell>,
}

impl Slide {
    /// The number of positions: red anywhere, and the gaps anywhere else.
    fn positions(&self) -> f64 {
        let cells = self.pieces() - self.walls.len() as f64;
        (0..self.start.gaps.len())
            .fold(cells, |ways, placed| ways * (cells - 1.0 - placed as f64) / (placed + 1) as f64)
            .round()
    }
}

impl Puzzle for Slide {
    const FORMULATIONS: &'static [Formulation] = &[Formulation::Steps, Formulation::Flow];
    const LONGEST_REPLAY: u64 = 1_000_000;

    fn reach(&self, approach: Approach) -> Reach {
        let cells = self.pieces();
        match approach {
            Approach::Formula if self.is_corner_to_corner() => Reach::Quick,
            Approach::Formula => {
                Reach::Beyond("it is for a plain box with red and the one gap in opposite corners".into())
            }
            Approach::Search if self.start.gaps.len() == 1 => Reach::by_size(
                cells * self.sides.len().pow(4) as f64 / 16.0,
                250e3,
                4e6,
                "cells in two dimensions, and fewer in more",
            ),
            Approach::Search => Reach::by_size(cells, 10e3, 250e3, "cells, with several gaps"),
            Approach::Mip(Formulation::Steps) => Reach::by_size(cells, 9.0, 64.0, "cells"),
            Approach::Mip(_) => {
                Reach::by_size(self.positions(), 10e3, 200e3, "positions (21x21 with one gap)")
            }
        }
    }

    fn formula(&self, _: &Control) -> Result<Found<'_, Step>> {
        Ok(formula::solve(self))
    }

    fn search(&self, control: &Control) -> Result<Found<'_, Step>> {
        let graph = Graph::of(self);
        let counting = graph.len() <= MOST_CELLS_COUNTED;
        let search = if graph.gaps.len() == 1 { one_gap::search } else { many_gaps::search };
        let (shortest, states) = search(&graph, counting, control)?;
        let found = shortest.map_or(Found::nothing(Status::Infeasible), |(moves, ways)| {
            let found = Found::shortest(
                Plan::listed(moves.into_iter().map(|(from, to)| graph.step(from, to)).collect()),
                Evidence::Replayed,
            );
            if counting { found.with_fact("shortest_solutions", super::Count(ways)) } else { found }
        });
        Ok(Found { states: Some(states), ..found })
    }

    fn modelled(&self, formulation: Formulation) -> Modelled<'_, Step> {
        if formulation == Formulation::Steps { mip::steps(self) } else { mip::state_graph(self).modelled() }
    }

    fn hint(&self, state: &Position, control: &Control) -> Result<Option<Step>> {
        let from_here = Slide { start: state.clone(), ..self.clone() };
        let found = from_here.search(control)?;
        Ok(found.plan.and_then(|plan| plan.moves().next()))
    }
}
