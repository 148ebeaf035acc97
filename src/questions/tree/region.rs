//! The LP relaxation of a model with two variables, as a polygon to be drawn.
//!
//! Each corner is the farthest point in some direction, so helper columns are projected away.

use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::tolerance::{LEVEL_EDGE, NEW_CORNER};
use crate::mip::{Linear, Lp, Mip, Presolve, solve_lp};
use crate::model::{Model, Point, Sense};

type Xy = [f64; 2];

const MOST_CORNERS: usize = 200;
const MOST_LATTICE_POINTS: f64 = 2500.0;
/// An unbounded side is cut off this far beyond a point of the region, plus that point's own size.
const OVERHANG: f64 = 4.0;
/// East, north, west and south: anticlockwise.
const COMPASS: [Xy; 4] = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];

#[derive(Clone, Debug)]
pub struct Region {
    /// The least and the greatest value of each variable that is shown.
    pub window: [Xy; 2],
    pub corners: Vec<Xy>,
    /// If both variables are integer: each point of the window, and whether it is a solution.
    pub lattice: Vec<(Xy, bool)>,
}

/// An unbounded region is cut off some way beyond `near`, a point of it.
pub fn region(model: &Model, mip: &Mip, near: Xy, options: &Options) -> Result<Region> {
    let mut relaxation = Relaxation { model, mip: mip.clone(), options };
    let window = [relaxation.extent(0, near[0])?, relaxation.extent(1, near[1])?];
    relaxation.clip(window);
    Ok(Region { window, corners: relaxation.corners()?, lattice: lattice(model, window) })
}

struct Relaxation<'a> {
    model: &'a Model,
    mip: Mip,
    options: &'a Options,
}

impl Relaxation<'_> {
    /// The point that lies farthest in a direction, if there is one.
    fn farthest(&self, [dx, dy]: Xy) -> Result<Option<Xy>> {
        let mut probe = self.mip.clone();
        probe.objective = Linear::sum([(0, dx), (1, dy)]).merged();
        probe.sense = Sense::Maximize;
        match solve_lp(self.model, &probe, Presolve::Off, self.options)? {
            Lp::Optimal { values, .. } => Ok(Some([values[0], values[1]])),
            Lp::Infeasible | Lp::Unbounded => Ok(None),
        }
    }

    /// The least and the greatest value to show on an axis, rounded outwards.
    fn extent(&self, axis: usize, near: f64) -> Result<Xy> {
        Ok([self.reach(axis, -1.0, near)?, self.reach(axis, 1.0, near)?])
    }

    fn reach(&self, axis: usize, sign: f64, near: f64) -> Result<f64> {
        let direction = if axis == 0 { [sign, 0.0] } else { [0.0, sign] };
        let reach = match self.farthest(direction)? {
            Some(point) => point[axis],
            None => near + sign * (near.abs() + OVERHANG),
        };
        Ok(sign * (sign * reach).ceil())
    }

    fn clip(&mut self, window: [Xy; 2]) {
        for (column, [low, high]) in self.mip.columns.iter_mut().zip(window) {
            column.lower = column.lower.max(low);
            column.upper = column.upper.min(high);
        }
    }

    fn corners(&self) -> Result<Vec<Xy>> {
        let mut corners: Vec<Xy> = Vec::new();
        for direction in COMPASS {
            if let Some(corner) = self.farthest(direction)? {
                corners.push(corner);
            }
        }
        // Anticlockwise, push each edge outwards until it is one of the region's own.
        let mut edge = 0;
        while edge < corners.len() && corners.len() < MOST_CORNERS {
            let next = (edge + 1) % corners.len();
            match self.corner_beyond(corners[edge], corners[next])? {
                Some(corner) => corners.insert(edge + 1, corner),
                None => edge += 1,
            }
        }
        Ok(corners)
    }

    /// The point that lies farthest outside an edge, unless none lies outside it.
    fn corner_beyond(&self, from: Xy, to: Xy) -> Result<Option<Xy>> {
        let normal = [to[1] - from[1], from[0] - to[0]];
        let direction = normal.map(|part| if part.abs() < LEVEL_EDGE { 0.0 } else { part });
        let height = |[x, y]: Xy| (x - from[0]) * normal[0] + (y - from[1]) * normal[1];
        Ok(self.farthest(direction)?.filter(|&point| height(point) > NEW_CORNER))
    }
}

fn lattice(model: &Model, window: [Xy; 2]) -> Vec<(Xy, bool)> {
    let [[left, right], [bottom, top]] = window;
    let count = (right - left + 1.0) * (top - bottom + 1.0);
    let mut points = Vec::new();
    if model.domains.iter().all(|domain| domain.integer) && count <= MOST_LATTICE_POINTS {
        for x in left as i64..=right as i64 {
            for y in bottom as i64..=top as i64 {
                let point = [x as f64, y as f64];
                let is_solution = Point::new(&point, None).satisfies(model);
                points.push((point, is_solution));
            }
        }
    }
    points
}
