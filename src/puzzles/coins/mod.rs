//! Rearrange coins from a start shape into a goal shape, moving as few as possible.

mod convolve;
mod fft;
mod lattice;
mod look;
mod mip;
mod read;
mod rules;
mod search;
mod shape;
#[cfg(test)]
mod tests;

pub use lattice::Lattice;
pub use read::Pictures;

use super::step::Step;
use super::{Approach, Evidence, Formulation, Found, Modelled, Puzzle, Reach, Rules};
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use dashu_int::UBig;
use lattice::Frame;
use shape::{Run, Shape};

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
        let start =
            (1..=listed).map(|row| (Run { row, first, last: first + row - 1 }, Content::Coin(1))).collect();
        Ok(Self { frame, start, goals: vec![Shape::inverted_triangle(listed)], triangle: Some(rows) })
    }

    fn cells(&self, wanted: impl Fn(Content) -> bool) -> Shape {
        Shape::from_runs(self.start.iter().filter(|(_, content)| wanted(*content)).map(|(run, _)| *run))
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
        self.goals
            .iter()
            .map(Shape::size)
            .map(|[h, w]| (height + h - 1) as f64 * (width + w - 1) as f64)
            .sum()
    }
}

impl Content {
    fn cost(self) -> u64 {
        if let Content::Coin(cost) = self { cost.into() } else { 0 }
    }
}

impl Puzzle for Coins {
    const FORMULATIONS: &'static [Formulation] =
        &[Formulation::Grid, Formulation::Placement, Formulation::Hexagon];
    const LONGEST_REPLAY: u64 = 200_000;

    fn reach(&self, approach: Approach) -> Reach {
        let (placements, coins) = (self.placements(), self.pieces());
        let runs = self.triangle.map_or_else(
            || self.goals.iter().map(|goal| goal.runs().len()).max().unwrap_or(0) as f64,
            |rows| rows as f64,
        );
        match (approach, self.triangle) {
            (Approach::Mip(Formulation::Grid), _) => {
                Reach::by_size(placements * coins.max(10.0), 100e3, 10e6, "placements times coins (47 rows)")
            }
            (Approach::Mip(Formulation::Placement), _) => {
                Reach::by_size(placements * runs.max(10.0), 135e3, 4e6, "placements times rows (100 rows)")
            }
            (Approach::Search, _) => Reach::by_size(placements, 40e6, 150e6, "placements (6124 rows)"),
            (Approach::Mip(_), Some(rows)) => Reach::by_size(rows as f64, 10e3, 200e3, "rows"),
            (Approach::Formula, Some(_)) => Reach::Quick,
            (_, None) => Reach::Beyond("it is for plain triangles only".into()),
        }
    }

    /// floor(n (n + 1) / 6), which is A001840 in the OEIS.
    fn formula(&self, _: &Control) -> Result<Found<'_, Step>> {
        let rows = UBig::from(
            self.triangle.ok_or_else(|| Error::invalid("the formula is for plain triangles only"))?,
        );
        Ok(Found::optimal(&rows * (&rows + 1u8) / 6u8, Evidence::Formula))
    }

    fn search(&self, control: &Control) -> Result<Found<'_, Step>> {
        search::best_overlap(self, None, control)
    }

    fn modelled(&self, formulation: Formulation) -> Modelled<'_, Step> {
        match formulation {
            Formulation::Grid => mip::grid(self),
            Formulation::Placement => mip::placement(self),
            _ => mip::hexagon(self),
        }
    }

    fn hint(&self, state: &Self::State, control: &Control) -> Result<Option<Step>> {
        let from_here = self.restarted(state);
        let found = from_here.search(control)?;
        Ok(found.plan.and_then(|plan| plan.moves().next()))
    }
}
