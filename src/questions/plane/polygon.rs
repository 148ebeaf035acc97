//! Convex polygons in exact fractions.
//!
//! An unbounded region is cut off by a box that is so large that no true corner lies outside it. A
//! corner or an edge on that box is none of the region's own, and is never drawn.

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::bound;
use crate::base::control::Control;
use crate::base::fraction::size;
use crate::mip::simplify::RowSense;
use crate::model::Status;
use crate::questions::lp::{LinearProgram, Row, dense, dot};
use crate::questions::simplex::standard::StandardForm;
use crate::questions::simplex::{farthest, last_tableau};

/// The box reaches to 10 to this power.
const FAR_DIGITS: usize = 60;
/// Helpers are projected away only in an LP with no more rows or columns.
const MOST_PROJECTED: usize = 120;

pub type Corner = [RBig; 2];

/// Its corners go round anticlockwise. It may be a line, a point, or empty.
#[derive(Clone)]
pub struct Polygon {
    pub corners: Vec<Corner>,
}

fn far() -> RBig {
    IBig::from(10).pow(FAR_DIGITS).into()
}

fn is_true(corner: &Corner) -> bool {
    corner.iter().all(|value| size(value) < far())
}

impl Polygon {
    /// The region of the first two variables.
    pub fn of(lp: &LinearProgram) -> Option<Self> {
        if lp.variables.len() > 2 {
            return Self::projected(lp);
        }
        let bounds = lp.variables.iter().zip(0..).flat_map(|(variable, x)| {
            let ends =
                [(RowSense::Ge, variable.lower.clone()), (RowSense::Le, variable.upper.clone())];
            ends.into_iter().filter_map(move |(sense, end)| Some(bound(x, sense, end?)))
        });
        let everything = Self::rectangle([[-far(), far()], [-far(), far()]]);
        Some(everything.within(&bounds.collect::<Vec<_>>()).within(&lp.rows))
    }

    /// Each corner is the farthest point in some direction.
    fn projected(lp: &LinearProgram) -> Option<Self> {
        if lp.rows.len().max(lp.variables.len()) > MOST_PROJECTED {
            return None;
        }
        let mut boxed = lp.clone();
        boxed.objective.terms.clear();
        for variable in &mut boxed.variables[..2] {
            variable.lower.get_or_insert(-far());
            variable.upper.get_or_insert(far());
        }
        let (form, control) = (StandardForm::of(&boxed), Control::default());
        let (status, mut tableau) = last_tableau(&form, &control).ok()?;
        if status != Status::Optimal {
            return Some(Self { corners: Vec::new() });
        }
        let mut towards = |[dx, dy]: Corner| {
            let point = farthest(&form, &mut tableau, &[(0, dx), (1, dy)], &control).ok()?;
            Some(super::corner_of(&point))
        };
        let compass = [[1, 0], [0, 1], [-1, 0], [0, -1]].map(|direction| direction.map(RBig::from));
        let mut corners: Vec<Corner> =
            compass.into_iter().map(&mut towards).collect::<Option<_>>()?;
        // Each edge is pushed outwards until it is one of the region's own.
        let mut edge = 0;
        while edge < corners.len() {
            let (from, to) = (&corners[edge], &corners[(edge + 1) % corners.len()]);
            let beyond = towards([&to[1] - &from[1], &from[0] - &to[0]])?;
            if turn(from, to, &beyond) < RBig::ZERO {
                corners.insert(edge + 1, beyond);
            } else {
                edge += 1;
            }
        }
        Some(Self::hull_of(corners))
    }

    pub fn rectangle([[left, right], [bottom, top]]: [[RBig; 2]; 2]) -> Self {
        let corners = [[&left, &bottom], [&right, &bottom], [&right, &top], [&left, &top]];
        Self { corners: corners.map(|corner| corner.map(RBig::clone)).into() }
    }

    /// The convex hull, by Andrew's monotone chain.
    pub fn hull_of(mut points: Vec<Corner>) -> Self {
        points.sort();
        points.dedup();
        if points.len() < 3 {
            return Self { corners: points };
        }
        let half = |points: &mut dyn Iterator<Item = &Corner>| {
            let mut chain: Vec<Corner> = Vec::new();
            for point in points {
                while matches!(&chain[..], [.., a, b] if turn(a, b, point) <= RBig::ZERO) {
                    chain.pop();
                }
                chain.push(point.clone());
            }
            chain.pop();
            chain
        };
        Self { corners: [half(&mut points.iter()), half(&mut points.iter().rev())].concat() }
    }

    /// The part in which the rows hold.
    pub fn within(&self, rows: &[Row]) -> Self {
        let mut part = self.clone();
        for limit in rows.iter().flat_map(Row::upper_limits) {
            let mut corners = Vec::new();
            for [from, to] in part.edges() {
                let [before, after] =
                    [&from, &to].map(|corner| &limit.right - dot(&limit.terms, corner));
                if before >= RBig::ZERO {
                    corners.push(from.clone());
                }
                if &before * &after < RBig::ZERO {
                    let share = &before / (&before - after);
                    corners
                        .push([0, 1].map(|axis| &from[axis] + &share * (&to[axis] - &from[axis])));
                }
            }
            part = Self::hull_of(corners);
        }
        part
    }

    pub fn edges(&self) -> impl Iterator<Item = [Corner; 2]> {
        let next = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(next).map(|(from, to)| [from.clone(), to.clone()])
    }

    pub fn true_corners(&self) -> impl Iterator<Item = &Corner> {
        self.corners.iter().filter(|corner| is_true(corner))
    }

    /// The directions of the edges that leave a true corner and never end.
    pub fn rays(&self) -> Vec<Corner> {
        let ray = |[a, b]: [Corner; 2]| {
            let [from, to] = if is_true(&a) { [a, b] } else { [b, a] };
            (is_true(&from) && !is_true(&to)).then(|| [0, 1].map(|axis| &to[axis] - &from[axis]))
        };
        self.edges().filter_map(ray).collect()
    }

    pub fn is_bounded(&self) -> bool {
        self.corners.iter().all(is_true)
    }

    /// Whether it goes on without end along an axis, upwards for a sign of 1.
    pub fn is_open(&self, axis: usize, sign: i8) -> bool {
        let threshold: RBig = IBig::from(10).pow(FAR_DIGITS / 2).into();
        self.corners.iter().any(|corner| &corner[axis] * RBig::from(sign) > threshold)
    }
}

/// Positive if the way from a over b to c turns left.
fn turn(a: &Corner, b: &Corner, c: &Corner) -> RBig {
    (&b[0] - &a[0]) * (&c[1] - &a[1]) - (&b[1] - &a[1]) * (&c[0] - &a[0])
}

/// Where the lines of two rows meet, by Cramer's rule.
pub fn crossing(first: &Row, second: &Row) -> Option<Corner> {
    let [a, b] = [first, second].map(|row| dense(&row.terms, 2));
    let determinant = Some(&a[0] * &b[1] - &a[1] * &b[0]).filter(|it| !it.is_zero())?;
    let x = &first.right * &b[1] - &a[1] * &second.right;
    let y = &a[0] * &second.right - &first.right * &b[0];
    Some([x / &determinant, y / determinant])
}
