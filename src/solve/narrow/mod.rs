//! Restates a MIP in smaller numbers, so that the solver can be trusted with it. No solution within
//! the bounds is lost.
//!
//! With x in [1700000000, 1700000090], the row `x − 1e9 y ≤ 1700000030` becomes `x' − 60 y ≤ 30`:
//!
//! 1. Each column is measured from its bound nearest to zero.
//! 2. A coefficient that only switches its row off is cut to the least that does so.
//! 3. What is still large is measured in a larger unit, if that leaves its small numbers in sight.

mod bounds;
mod units;

pub use bounds::{boxed, implied_bounds};

use dashu_ratio::RBig;

use super::exact::{Interval, Problem};
use super::range::is_in_range;
use crate::base::fraction::to_double;
use crate::model::Domain;
use crate::reformulate::{Linear, Mip, RowSense};
use units::{change_units, column_units};

/// A MIP as the solver gets it. Each column of the original is `origin + unit ·` the one here.
pub struct Posed {
    pub mip: Mip,
    frames: Vec<Frame>,
    pub is_trusted: bool,
}

#[derive(Clone, Copy)]
struct Frame {
    origin: f64,
    unit: f64,
}

impl Posed {
    pub fn unchanged(mip: &Mip) -> Self {
        Self { mip: mip.clone(), frames: Vec::new(), is_trusted: is_in_range(mip) }
    }

    pub fn is_narrowed(&self) -> bool {
        !self.frames.is_empty()
    }

    /// A point in the original's columns.
    pub fn restore(&self, values: &[f64]) -> Vec<f64> {
        let mut restored = values.to_vec();
        for (value, frame) in restored.iter_mut().zip(&self.frames) {
            *value = frame.origin + frame.unit * *value;
        }
        restored
    }
}

/// The value within the bounds that is nearest to zero, without its fraction.
fn origin(domain: &Domain) -> f64 {
    0f64.max(domain.lower).min(domain.upper).trunc()
}

pub fn narrow(mip: &Mip, bounds: Vec<Domain>) -> Posed {
    let mut within = mip.clone();
    within.columns = bounds;
    // In fractions, taking an M out of a right side loses no digit.
    let problem = Problem::of(&within, 1);
    let origins: Vec<RBig> =
        within.columns.iter().map(|domain| RBig::from(origin(domain) as i128)).collect();
    let ends = problem.bounds.iter().zip(&origins);
    let bounds: Vec<Interval> = ends.map(|(ends, origin)| measured_from(origin, ends)).collect();
    let rows = narrowed_rows(&problem, &origins, &bounds);

    let mut narrowed = within.without_rows();
    let sign = RBig::from(mip.sense.sign() as i32);
    narrowed.objective.constant =
        to_double(&((value_at(&problem.costs, &origins) + &problem.constant) * sign));
    for (column, ends) in narrowed.columns.iter_mut().zip(&bounds) {
        column.lower = ends.lower.as_ref().map_or(f64::NEG_INFINITY, to_double);
        column.upper = ends.upper.as_ref().map_or(f64::INFINITY, to_double);
    }
    let units = column_units(&narrowed.columns, &rows);
    let is_in_sight = change_units(&mut narrowed, rows, &units);
    let frame = |(domain, unit): (&Domain, f64)| Frame { origin: origin(domain), unit };
    let frames = within.columns.iter().zip(units).map(frame).collect();
    let is_trusted = is_in_sight && is_in_range(&narrowed);
    Posed { mip: narrowed, frames, is_trusted }
}

fn measured_from(origin: &RBig, ends: &Interval) -> Interval {
    Interval {
        lower: ends.lower.as_ref().map(|lower| lower - origin),
        upper: ends.upper.as_ref().map(|upper| upper - origin),
    }
}

fn value_at(terms: &[(usize, RBig)], point: &[RBig]) -> RBig {
    terms.iter().fold(RBig::ZERO, |sum, (column, a)| sum + a * &point[*column])
}

/// The rows with each column measured from its origin, as `bounds` are, and with each M cut.
fn narrowed_rows(
    problem: &Problem,
    origins: &[RBig],
    bounds: &[Interval],
) -> Vec<(Linear, RowSense)> {
    let mut rows = Vec::new();
    for row in &problem.rows {
        let offset = value_at(&row.terms, origins);
        let terms =
            row.terms.iter().filter(|term| !bounds[term.0].fixed().is_some_and(RBig::is_zero));
        if let Some(right) = row.range.fixed() {
            rows.push((to_linear(terms.cloned(), &(right - offset)), RowSense::Eq));
            continue;
        }
        for (end, sign) in [(&row.range.upper, RBig::ONE), (&row.range.lower, RBig::NEG_ONE)] {
            let Some(end) = end else { continue };
            let left = terms.clone().map(|(column, a)| (*column, a * &sign)).collect();
            let right = (end - &offset) * &sign;
            if let Some(narrowed) = with_least_m(left, right, bounds, &problem.integer) {
                rows.push((narrowed, RowSense::Le));
            }
        }
    }
    rows
}

fn to_linear(terms: impl Iterator<Item = (usize, RBig)>, right: &RBig) -> Linear {
    Linear {
        terms: terms.map(|(column, a)| (column as u32, to_double(&a))).collect(),
        constant: -to_double(right),
    }
}

/// For `terms ≤ right`. If the left side can exceed the right by at most m, an integer column that
/// leaves its worst bound need take off no more than m. A row that cannot be broken goes.
fn with_least_m(
    mut terms: Vec<(usize, RBig)>,
    mut right: RBig,
    bounds: &[Interval],
    integer: &[bool],
) -> Option<Linear> {
    let worst = |column: usize, a: &RBig| bounds[column].end(*a > RBig::ZERO);
    let most =
        terms.iter().try_fold(RBig::ZERO, |sum, (column, a)| Some(sum + a * worst(*column, a)?));
    if let Some(m) = most.map(|most| most - &right) {
        if m <= RBig::ZERO {
            return None;
        }
        for (column, a) in terms.iter_mut().filter(|term| integer[term.0]) {
            let cut = a.clone().clamp(-&m, m.clone());
            right -= (&*a - &cut) * worst(*column, a)?;
            *a = cut;
        }
    }
    Some(to_linear(terms.into_iter(), &right))
}
