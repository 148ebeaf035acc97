//! The integer points of a picture, and the convex hull of the solutions among them.

use dashu_ratio::RBig;

use super::polygon::{Corner, Polygon};
use crate::base::fraction::{in_whole_numbers, roughly};
use crate::model::{Model, Point};
use crate::render::Xy;

/// More points would be a grey blur.
const MOST_DRAWN: f64 = 2_500.0;
const MOST_TRIED: f64 = 100_000.0;
/// An edge of the hull that never ends is drawn for this many steps of its direction.
const STEPS_OF_A_RAY: i64 = 1_000_000_000;

pub struct Lattice {
    /// Each point of the window, and whether it is a solution.
    pub points: Vec<(Xy, bool)>,
    pub hull: Option<Polygon>,
}

impl Lattice {
    pub fn of(model: &Model, region: &Polygon, window: [Xy; 2], has_logic: bool) -> Self {
        let points = tried(model, window, MOST_DRAWN).unwrap_or_default();
        Self { points, hull: hull(model, region, has_logic) }
    }
}

/// By Meyer's theorem, each solution of a linear model is one near the corners, plus whole steps
/// along the region's rays. Logic need not repeat in that way.
fn hull(model: &Model, region: &Polygon, has_logic: bool) -> Option<Polygon> {
    let rays: Vec<Vec<RBig>> = region.rays().iter().map(|ray| in_whole_numbers(ray)).collect();
    if !region.is_bounded() && (has_logic || rays.is_empty()) {
        return None;
    }
    let reach = [0, 1].map(|axis| {
        let values = || region.true_corners().map(|corner| roughly(&corner[axis]));
        let steps = || rays.iter().map(|ray| roughly(&ray[axis]));
        let low = values().fold(f64::MAX, f64::min) + steps().map(|x| x.min(0.0)).sum::<f64>();
        let high = values().fold(f64::MIN, f64::max) + steps().map(|x| x.max(0.0)).sum::<f64>();
        [low.floor(), high.ceil()]
    });
    let solutions = tried(model, reach, MOST_TRIED)?.into_iter().filter(|point| point.1);
    let near =
        Polygon::hull_of(solutions.map(|(point, _)| point.map(|x| RBig::from(x as i64))).collect());
    let along = |corner: &Corner, ray: &[RBig]| {
        [0, 1].map(|x| &corner[x] + &ray[x] * RBig::from(STEPS_OF_A_RAY))
    };
    let far = near.corners.iter().flat_map(|corner| rays.iter().map(move |ray| along(corner, ray)));
    Some(Polygon::hull_of(far.chain(near.corners.iter().cloned()).collect()))
}

fn tried(
    model: &Model,
    [[left, right], [bottom, top]]: [Xy; 2],
    most: f64,
) -> Option<Vec<(Xy, bool)>> {
    if left > right
        || (right - left + 1.0) * (top - bottom + 1.0) > most
        || right.max(top).max(-left).max(-bottom) > 1e15
    {
        return None;
    }
    let column = |x: i64| (bottom as i64..=top as i64).map(move |y| [x as f64, y as f64]);
    let points = (left as i64..=right as i64).flat_map(column);
    Some(points.map(|point| (point, Point::new(&point, None).satisfies(model))).collect())
}
