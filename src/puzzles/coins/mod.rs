//! Rearrange coins from a start shape into a goal shape, moving as few as possible.

mod convolve;
mod descriptor;
mod fft;
mod lattice;
mod look;
mod mip;
mod order;
mod read;
mod rules;
mod search;
mod shape;
#[cfg(test)]
mod tests;

pub use descriptor::DESCRIPTOR;
use lattice::{Frame, Lattice};
use shape::{Run, Shape};

use crate::base::error::{Error, Result};

/// A larger triangle is known by its number of rows alone, and only the formula takes it.
const MOST_LISTED_ROWS: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    /// A coin, and the cost of moving it.
    Coin(u8),
    Pinned,
    Blocked,
}

#[derive(Clone)]
pub struct Coins {
    frame: Frame,
    /// In reading order.
    start: Vec<(Run, Content)>,
    /// The goal in each allowed orientation, once, with its box at the origin.
    goals: Vec<Shape>,
    /// The number of rows, if this is the plain triangle to be turned upside down.
    triangle: Option<u64>,
}

impl Coins {
    pub fn triangle(rows: u64) -> Result<Self> {
        if rows == 0 {
            return Err(Error::invalid("a triangle needs at least 1 row"));
        }
        let listed = if rows <= MOST_LISTED_ROWS { rows as i64 } else { 0 };
        let frame = Frame { lattice: Lattice::Triangular, parity: (listed + 1) % 2 };
        let first = frame.point(&[1, listed]).map_or(0, |top| top[1]);
        let start = (1..=listed)
            .map(|row| (Run { row, first, last: first + row - 1 }, Content::Coin(1)))
            .collect();
        Ok(Self {
            frame,
            start,
            goals: vec![Shape::inverted_triangle(listed)],
            triangle: Some(rows),
        })
    }

    fn cells(&self, wanted: impl Fn(Content) -> bool) -> Shape {
        Shape::from_runs(
            self.start.iter().filter(|(_, content)| wanted(*content)).map(|(run, _)| *run),
        )
    }

    fn coins(&self) -> Shape {
        self.cells(|content| content != Content::Blocked)
    }

    /// The cost of moving every coin that may move.
    fn total_cost(&self) -> u64 {
        self.start.iter().map(|(run, content)| content.cost() * run.len()).sum()
    }

    /// The number of ways in which a goal's box can touch the start's.
    fn placements(&self) -> f64 {
        if let Some(rows) = self.triangle {
            return (2.0 * rows as f64 - 1.0).powi(2);
        }
        let [height, width] = self.cells(|_| true).size();
        let touching = |[h, w]: [i64; 2]| (height + h - 1) as f64 * (width + w - 1) as f64;
        self.goals.iter().map(Shape::size).map(touching).sum()
    }
}

impl Content {
    fn cost(self) -> u64 {
        if let Content::Coin(cost) = self { cost.into() } else { 0 }
    }
}
