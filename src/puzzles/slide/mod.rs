//! Changing Places: slide counters into empty cells until the red one is home.

mod descriptor;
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

pub use descriptor::DESCRIPTOR;

use super::Rules;
use super::step::Cell;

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
        let mut ways = cells;
        for placed in 0..self.start.gaps.len() {
            ways = ways * (cells - 1.0 - placed as f64) / (placed + 1) as f64;
        }
        ways.round()
    }
}
