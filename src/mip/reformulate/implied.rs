//! The ranges that the rows of a MIP imply. Each new bound may tighten the other rows of its column
//! in turn.

use std::collections::VecDeque;

use crate::base::tolerance::Measured;
use crate::mip::problem::{Mip, Row};
use crate::mip::simplify::{Ranges, Side};
use crate::model::Domain;
use crate::model::propagate::Slack;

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
        let is_broken = |row: Row, sign: f64| slack(self, row, sign, &mip.columns).is_negative();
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

/// Of `sign` times the row, read as `<=`.
fn slack(ranges: &Ranges, row: Row, sign: f64, domains: &[Domain]) -> Slack {
    let terms = row.terms().map(|(column, a)| (sign * a, domain(ranges, column, domains)));
    Slack::of(terms, Measured::number(sign * row.rhs))
}

fn domain(ranges: &Ranges, column: u32, domains: &[Domain]) -> Domain {
    let [lower, upper] = [-1.0, 1.0].map(|sign| ranges.bound(column, Side::maximizing(sign)));
    Domain { lower, upper, integer: domains[column as usize].integer }
}

/// Returns the columns that changed.
fn tighten(ranges: &mut Ranges, row: Row, sign: f64, domains: &[Domain]) -> Vec<u32> {
    let slack = slack(ranges, row, sign, domains);
    let mut changed = Vec::new();
    for (column, a) in row.terms().map(|(column, a)| (column, sign * a)) {
        if let Some(bound) = slack.bound((a, domain(ranges, column, domains))) {
            ranges.tighten(column, Side::maximizing(a), bound, row.origin.part);
            changed.push(column);
        }
    }
    changed
}
