//! Restates a MIP in smaller numbers, so that the solver can be trusted with it. No solution within
//! the bounds is lost.
//!
//! With x in [1700000000, 1700000090], the row `x − 1e9 y ≤ 1700000030` becomes `x' − 60 y ≤ 30`:
//!
//! 1. Each column is measured from its bound nearest to zero.
//! 2. A coefficient that only switches its row off is cut to the least that does so.
//! 3. What is still large is measured in a larger unit, if that leaves its small numbers in sight.
//!    Each unit is a power of two, which loses no digit.

use std::sync::Arc;

use dashu_ratio::RBig;

use super::exact::{ExactMip, Interval};
use super::problem::Origin;
use super::range::{LARGEST, is_in_range, largest_finite_bound};
use super::simplify::{Ranges, RowSense};
use super::{Linear, Mip};
use crate::base::fraction::to_double;
use crate::base::options::Options;
use crate::base::tolerance::{CANCELLED, SMALLEST_IN_LARGER_UNITS};
use crate::model::Domain;

/// A MIP as the solver gets it. Each column of the original is `origin + unit ·` the one here.
pub struct RescaledMip {
    pub mip: Mip,
    frames: Vec<Frame>,
    pub is_trusted: bool,
}

#[derive(Clone, Copy)]
struct Frame {
    origin: f64,
    unit: f64,
}

impl RescaledMip {
    pub fn unchanged(mip: &Mip) -> Self {
        Self { mip: mip.clone(), frames: Vec::new(), is_trusted: is_in_range(mip) }
    }

    pub fn is_narrowed(&self) -> bool {
        !self.frames.is_empty()
    }

    /// A point in the original's columns.
    pub fn restore(&self, values: &[f64]) -> Vec<f64> {
        restored(&self.frames, values)
    }

    /// The same options, whose keeper gets the solver's points in the original's columns.
    pub fn restoring(&self, options: &Options) -> Options {
        let mut options = options.clone();
        if let Some(keeper) = options.control.keeper.take() {
            let frames = self.frames.clone();
            options.control.keeper = Some(Arc::new(move |point| keeper(&restored(&frames, point))));
        }
        options
    }
}

fn restored(frames: &[Frame], values: &[f64]) -> Vec<f64> {
    let mut restored = values.to_vec();
    for (value, frame) in restored.iter_mut().zip(frames) {
        *value = frame.origin + frame.unit * *value;
    }
    restored
}

/// The value within the bounds that is nearest to zero, without its fraction.
fn origin(domain: &Domain) -> f64 {
    0f64.max(domain.lower).min(domain.upper).trunc()
}

pub fn narrow(mip: &Mip, bounds: Vec<Domain>) -> RescaledMip {
    let mut within = mip.clone();
    within.columns = bounds;
    // In fractions, taking an M out of a right side loses no digit.
    let problem = ExactMip::of(&within, 1);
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
    RescaledMip { mip: narrowed, frames, is_trusted }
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
    problem: &ExactMip,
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

/// Whole-numbered bounds that the rows imply for every solution that is as good as `known`.
pub fn implied_bounds(mip: &Mip, known: Option<f64>) -> Vec<Domain> {
    let mut limited = mip.clone();
    if let Some(known) = known
        && !mip.objective.terms.is_empty()
    {
        let loss = mip.objective.clone().shifted(-known).scaled(mip.sense.sign());
        let margin = 1.0 + CANCELLED * (known.abs() + mip.objective.constant.abs());
        limited.add_row(&loss.shifted(-margin), RowSense::Le, Origin::EXTRA);
    }
    let ranges = Ranges::implied(&limited);
    let implied = |(column, domain): (usize, &Domain)| {
        let [lower, upper] = ranges.of(column as u32);
        // Rounding outwards covers the rounding error in the propagation.
        let margin = |bound: f64| if domain.integer { 0.0 } else { 1.0 + CANCELLED * bound.abs() };
        Domain {
            lower: domain.lower.max((lower - margin(lower)).floor()),
            upper: domain.upper.min((upper + margin(upper)).ceil()),
            ..*domain
        }
    };
    mip.columns.iter().enumerate().map(implied).collect()
}

/// The part of these bounds that is at most `width` from their end nearest to zero.
pub fn boxed(bounds: &[Domain], width: f64) -> Vec<Domain> {
    let near = |domain: &Domain| Domain {
        lower: domain.lower.max(origin(domain) - width),
        upper: domain.upper.min(origin(domain) + width),
        ..*domain
    };
    bounds.iter().map(near).collect()
}

/// The least power of two that brings a number into the solver's range.
fn unit_for(size: f64) -> f64 {
    (size / LARGEST).max(1.0).log2().ceil().exp2()
}

/// A continuous column is as large as its bounds, or without them as large as its rows could make
/// it.
pub fn column_units(columns: &[Domain], rows: &[(Linear, RowSense)]) -> Vec<f64> {
    let mut sizes: Vec<f64> = columns.iter().map(largest_finite_bound).collect();
    for (row, _) in rows {
        let largest = numbers(row).fold(0.0, f64::max);
        for &(column, a) in &row.terms {
            let column = column as usize;
            if columns[column].lower.is_infinite() || columns[column].upper.is_infinite() {
                sizes[column] = sizes[column].max(largest / a.abs().max(1.0));
            }
        }
    }
    let unit = |(domain, size): (&Domain, f64)| if domain.integer { 1.0 } else { unit_for(size) };
    columns.iter().zip(sizes).map(unit).collect()
}

/// The sizes of a row's numbers, but for zeros.
fn numbers(row: &Linear) -> impl Iterator<Item = f64> {
    let all = row.terms.iter().map(|term| term.1).chain([row.constant]);
    all.filter(|number| *number != 0.0).map(f64::abs)
}

/// Adds the rows in the new units. False if that takes some number out of the solver's sight.
pub fn change_units(mip: &mut Mip, rows: Vec<(Linear, RowSense)>, units: &[f64]) -> bool {
    let mut is_in_sight = true;
    for (column, &unit) in mip.columns.iter_mut().zip(units) {
        column.lower /= unit;
        column.upper /= unit;
        is_in_sight &= unit == 1.0
            || [column.lower, column.upper]
                .iter()
                .all(|end| *end == 0.0 || end.abs() >= SMALLEST_IN_LARGER_UNITS);
    }
    for (column, cost) in &mut mip.objective.terms {
        *cost *= units[*column as usize];
    }
    for (mut row, sense) in rows {
        let mut largest_unit: f64 = 1.0;
        for (column, a) in &mut row.terms {
            *a *= units[*column as usize];
            largest_unit = largest_unit.max(units[*column as usize]);
        }
        let unit = unit_for(numbers(&row).fold(0.0, f64::max)).max(largest_unit);
        let row = row.scaled(1.0 / unit);
        is_in_sight &= unit == 1.0 || numbers(&row).all(|size| size >= SMALLEST_IN_LARGER_UNITS);
        mip.add_row(&row, sense, Origin::EXTRA);
    }
    is_in_sight
}
