//! The two lattices: their symmetries, and where their points are in a picture.
//!
//! On the triangular lattice a position grows by 1 to the right, and stays the same down and to
//! the left:
//!
//! ```text
//!        0            row 0
//!       0 1           row 1
//!      0 1 2          row 2
//! ```

use super::shape::{Point, Shape};
use crate::puzzles::step::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    Triangular,
    Square,
}

impl Lattice {
    pub const fn name(self) -> &'static str {
        match self {
            Lattice::Triangular => "triangular",
            Lattice::Square => "square",
        }
    }

    /// The distinct images of a shape, each at the origin.
    pub fn orientations(self, shape: &Shape, rotate: bool, mirror: bool) -> Vec<Shape> {
        let mut images = vec![shape.at_origin()];
        if rotate {
            for last in 0..self.turns() - 1 {
                let turned = image(&images[last], |point| self.turned(point));
                images.push(turned);
            }
        }
        if mirror {
            let mirrored: Vec<Shape> =
                images.iter().map(|shape| image(shape, |point| self.mirrored(point))).collect();
            images.extend(mirrored);
        }
        images.sort();
        images.dedup();
        images
    }

    /// The points whose coins would touch one here.
    pub fn neighbours(self, [row, position]: Point) -> impl Iterator<Item = Point> {
        const STEPS: [Point; 6] = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, -1]];
        STEPS[..self.turns()].iter().map(move |[down, right]| [row + down, position + right])
    }

    /// How many of the smallest turns make a full circle.
    fn turns(self) -> usize {
        match self {
            Lattice::Triangular => 6,
            Lattice::Square => 4,
        }
    }

    fn turned(self, [row, position]: Point) -> Point {
        match self {
            Lattice::Triangular => [position, position - row],
            Lattice::Square => [position, -row],
        }
    }

    fn mirrored(self, [row, position]: Point) -> Point {
        match self {
            Lattice::Triangular => [row, row - position],
            Lattice::Square => [row, -position],
        }
    }
}

fn image(shape: &Shape, map: impl Fn(Point) -> Point) -> Shape {
    Shape::from_points(shape.points().map(map)).at_origin()
}

/// A lattice laid on a picture.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub lattice: Lattice,
    /// Of row + column, for the cells of the triangular lattice.
    pub parity: i64,
}

impl Frame {
    /// The lattice's point at a cell of the picture, if there is one.
    pub fn point(self, cell: &[i64]) -> Option<Point> {
        let &[row, column] = cell else { return None };
        match self.lattice {
            Lattice::Square => Some([row, column]),
            Lattice::Triangular => {
                let doubled = row + column - self.parity;
                (doubled % 2 == 0).then_some([row, doubled / 2])
            }
        }
    }

    pub fn cell(self, [row, position]: Point) -> Cell {
        let column = match self.lattice {
            Lattice::Square => position,
            Lattice::Triangular => 2 * position + self.parity - row,
        };
        Cell::from_slice(&[row, column])
    }
}
