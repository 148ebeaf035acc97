//! The two lattices: their symmetries, and where their points are in a picture.
//!
//! On the triangular lattice a position grows by 1 to the right, and stays the same down and to the left:
//!
//! ```text
//!        0            row 0
//!       0 1           row 1
//!      0 1 2          row 2
//! ```

use serde::Serialize;

use super::shape::{Point, Shape};
use crate::puzzles::step::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Lattice {
    Triangular,
    Square,
}

impl Lattice {
    /// The distinct images of a shape, each at the origin.
    pub fn orientations(self, shape: &Shape, rotate: bool, mirror: bool) -> Vec<Shape> {
        type Map = fn(Point) -> Point;
        let (turns, turn, flip): (usize, Map, Map) = match self {
            Lattice::Triangular => (6, |[row, q]| [q, q - row], |[row, q]| [row, row - q]),
            Lattice::Square => (4, |[row, q]| [q, -row], |[row, q]| [row, -q]),
        };
        let image = |shape: &Shape, map: Map| Shape::from_points(shape.points().map(map)).at_origin();
        let mut images = vec![shape.at_origin()];
        for _ in 1..if rotate { turns } else { 1 } {
            images.push(image(&images[images.len() - 1], turn));
        }
        if mirror {
            images.extend(images.clone().iter().map(|shape| image(shape, flip)));
        }
        images.sort();
        images.dedup();
        images
    }

    pub fn name(self) -> &'static str {
        if self == Lattice::Square { "square" } else { "triangular" }
    }
}

/// A lattice laid on a picture.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub lattice: Lattice,
    /// Of row + column, for the cells of the triangular lattice.
    pub parity: i64,
}

impl Frame {
    pub fn point(self, cell: &[i64]) -> Option<Point> {
        let &[row, column] = cell else { return None };
        match self.lattice {
            Lattice::Square => Some([row, column]),
            Lattice::Triangular => {
                ((row + column - self.parity) % 2 == 0).then_some([row, (row + column - self.parity) / 2])
            }
        }
    }

    pub fn cell(self, [row, position]: Point) -> Cell {
        let column =
            if self.lattice == Lattice::Square { position } else { 2 * position + self.parity - row };
        Cell::from_slice(&[row, column])
    }
}
