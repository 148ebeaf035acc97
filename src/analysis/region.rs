//! The LP relaxation of a model with two variables, as a polygon. Helper columns are projected away.

use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::{Model, Point, Sense};
use crate::reformulate::{Linear, Mip};
use crate::solve::{Lp, Presolve, solve_lp};

type Xy = [f64; 2];

const MOST_CORNERS: usize = 200;
const MOST_LATTICE_POINTS: f64 = 2500.0;

pub struct Region {
    /// The least and the greatest value of each variable that is shown.
    pub window: [Xy; 2],
    pub corners: Vec<Xy>,
    /// If both variables are integer: each point of the window, and whether it is a solution.
    pub lattice: Vec<(Xy, bool)>,
}

/// An unbounded region is cut off some way beyond `near`, a point of it.
pub fn region(model: &Model, mip: &Mip, near: Xy, options: &Options) -> Result<Region> {
    let farthest = |mip: &Mip, [dx, dy]: Xy| {
        let mut probe = mip.clone();
        (probe.objective, probe.sense) = (Linear::sum([(0, dx), (1, dy)]).merged(), Sense::Maximize);
        let lp = solve_lp(model, &probe, Presolve::Off, options)?;
        Ok(if let Lp::Optimal { values, .. } = lp { Some([values[0], values[1]]) } else { None })
    };
    let (mut boxed, mut window) = (mip.clone(), [[0.0; 2]; 2]);
    for axis in 0..2 {
        for (end, sign) in [-1.0, 1.0].into_iter().enumerate() {
            let direction = if axis == 0 { [sign, 0.0] } else { [0.0, sign] };
            let reach = farthest(mip, direction)?
                .map_or(near[axis] + sign * (near[axis].abs() + 4.0), |point| point[axis]);
            window[axis][end] = sign * (sign * reach).ceil();
        }
        let column = &mut boxed.columns[axis];
        (column.lower, column.upper) = (column.lower.max(window[axis][0]), column.upper.min(window[axis][1]));
    }
    let compass = [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]];
    let mut corners: Vec<Xy> = compass
        .into_iter()
        .filter_map(|direction| farthest(&boxed, direction).transpose())
        .collect::<Result<_>>()?;
    // Anticlockwise, push each edge outwards until it is one of the region's own.
    let mut edge = 0;
    while edge < corners.len() && corners.len() < MOST_CORNERS {
        let (from, to) = (corners[edge], corners[(edge + 1) % corners.len()]);
        let normal = [to[1] - from[1], from[0] - to[0]];
        let beyond = |point: &Xy| (point[0] - from[0]) * normal[0] + (point[1] - from[1]) * normal[1] > 1e-6;
        match farthest(&boxed, normal.map(|part| if part.abs() < 1e-9 { 0.0 } else { part }))?.filter(beyond)
        {
            Some(corner) => corners.insert(edge + 1, corner),
            None => edge += 1,
        }
    }
    let [across, up] = window.map(|[low, high]| low as i64..=high as i64);
    let count: f64 = window.iter().map(|[low, high]| high - low + 1.0).product();
    let is_lattice = model.domains.iter().all(|domain| domain.integer) && count <= MOST_LATTICE_POINTS;
    let points =
        across.take_while(|_| is_lattice).flat_map(|x| up.clone().map(move |y| [x as f64, y as f64]));
    Ok(Region {
        window,
        corners,
        lattice: points.map(|point| (point, Point::new(&point, None).satisfies(model))).collect(),
    })
}
