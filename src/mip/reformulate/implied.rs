//! Rows in, the ranges that they imply out.
//!
//! From `x + 2 y <= 8` with x and y at least 0 follow x <= 8 and y <= 4. Each new bound may tighten
//! the other rows of its column in turn.

use std::collections::VecDeque;

use crate::base::tolerance::{ABSOLUTE, LEAST_TIGHTENING, Measured, NEARLY_WHOLE, ROUNDING};
use crate::mip::problem::{Mip, Row};
use crate::mip::simplify::{Ranges, Side};
use crate::model::Domain;

/// Propagation ends after about this many passes over the rows, and a little more for small models.
const MOST_PASSES: usize = 30;
const SPARE_WORK: usize = 100_000;

impl Ranges {
    pub fn implied(mip: &Mip) -> Self {
        propagated(mip, &mip.columns)
    }

    /// Whether some row is broken at every point within these ranges, by more than rounding could
    /// explain.
    pub fn rule_out(&self, mip: &Mip) -> bool {
        let is_broken = |row: Row, sign: f64| {
            let Room { size, unlimited } = Room::of(row, sign, self);
            unlimited == 0 && size.value() < -ABSOLUTE - size.rounding()
        };
        mip.rows().any(|row| row.sense.signs().iter().any(|&sign| is_broken(row, sign)))
    }
}

/// Propagates these domains through the MIP's rows, until they settle or the work is spent.
pub fn propagated(mip: &Mip, domains: &[Domain]) -> Ranges {
    let mut ranges = Ranges::declared(domains);
    let mut rows_of = vec![Vec::new(); domains.len()];
    for (index, row) in (0u32..).zip(mip.rows()) {
        for &column in row.columns {
            rows_of[column as usize].push(index);
        }
    }
    let mut queue: VecDeque<usize> = (0..mip.size().rows).collect();
    let mut is_queued = vec![true; queue.len()];
    let mut budget = MOST_PASSES * mip.size().nonzeros + SPARE_WORK;
    while let Some(index) = queue.pop_front() {
        is_queued[index] = false;
        let row = mip.row(index);
        let Some(left) = budget.checked_sub(row.columns.len()) else { break };
        budget = left;
        for &sign in row.sense.signs() {
            let changed = tighten(&mut ranges, row, sign, domains);
            for &other in changed.iter().flat_map(|&column| &rows_of[column as usize]) {
                if !std::mem::replace(&mut is_queued[other as usize], true) {
                    queue.push_back(other as usize);
                }
            }
        }
    }
    ranges
}

/// A row's right side less the least of each term.
#[derive(Clone, Copy)]
struct Room {
    size: Measured,
    /// How many terms have no least, and are left out.
    unlimited: usize,
}

impl Room {
    /// Of `sign` times the row, read as `<=`.
    fn of(row: Row, sign: f64, ranges: &Ranges) -> Self {
        let mut room = Room { size: Measured::number(sign * row.rhs), unlimited: 0 };
        for (column, a) in row.terms() {
            let near = ranges.bound(column, Side::maximizing(-sign * a));
            if near.is_finite() {
                room.size.add(-sign * a, Measured::number(near));
            } else {
                room.unlimited += 1;
            }
        }
        room
    }
}

/// From Σ aᵢ xᵢ ≤ b:  aⱼ xⱼ ≤ b − Σ over i ≠ j of min(aᵢ xᵢ). Returns the columns that changed.
fn tighten(ranges: &mut Ranges, row: Row, sign: f64, domains: &[Domain]) -> Vec<u32> {
    let room = Room::of(row, sign, ranges);
    let mut changed = Vec::new();
    for (column, a) in row.terms().map(|(column, a)| (column, sign * a)) {
        let near = ranges.bound(column, Side::maximizing(-a));
        if room.unlimited > usize::from(near.is_infinite()) {
            continue;
        }
        let mut own_room = room.size;
        if near.is_finite() {
            own_room.add(a, Measured::number(near));
        }
        let direction = a.signum();
        let mut bound = own_room.at_most() / a;
        if domains[column as usize].integer {
            let doubt = NEARLY_WHOLE + 2.0 * ROUNDING * bound.abs();
            bound = direction * (direction * bound + doubt).floor();
        }
        let side = Side::maximizing(a);
        let old = ranges.bound(column, side);
        let gain = direction * (old - bound);
        if direction * (bound - near) < 0.0 {
            // No point is feasible, or only rounding says so: the opposite bound is valid either
            // way.
            bound = near;
        }
        if gain > LEAST_TIGHTENING * bound.abs().max(1.0) && bound != old && bound.is_finite() {
            ranges.tighten(column, side, bound + 0.0, row.origin.part);
            changed.push(column);
        }
    }
    changed
}
