//! Reads a MIP and its trace, and says in words where each M comes from, and which hand-written
//! ones are far too large. A needlessly large M weakens the relaxation.

use crate::base::text::{joined, number, some_of};
use crate::base::tolerance::difference;
use crate::mip::problem::Row;
use crate::mip::reformulate::BigM;
use crate::mip::simplify::{Ranges, RowSense, Side};
use crate::mip::{Linear, Mip, Rule};
use crate::model::{Model, Part};

const MOST_TERMS: usize = 6;
/// A written M is pointed out from this multiple of the least that would do.
const FAR_LARGER: f64 = 10.0;
/// An M that must be rounded keeps this many digits after its first.
const FURTHER_DIGITS: i32 = 5;

pub struct Oversized {
    pub part: Part,
    pub binary: usize,
    pub written: f64,
    pub needed: f64,
    /// The row with that coefficient, which has the same solutions.
    pub row: String,
    /// The M can simply be replaced where it is written. Otherwise the right side must change with
    /// it.
    pub is_factor: bool,
}

/// Two lines: the sum that gives M, and the bounds that went into it.
pub fn arithmetic(model: &Model, mip: &Mip, big_m: &BigM) -> [String; 2] {
    let excess = &big_m.excess;
    let constant = if excess.constant == 0.0 {
        String::new()
    } else {
        format!(" {}", signed(excess.constant))
    };
    let in_names = mip.spell(model, excess.terms.iter().copied(), MOST_TERMS);
    let in_numbers = terms_at_bounds(&mip.trace.ranges, excess) + &constant;
    let value = number(big_m.value);
    let worked = if in_numbers == value { value } else { format!("{in_numbers} = {value}") };
    let bounds = excess.terms.iter().map(|&(column, a)| bound_with_reason(model, mip, column, a));
    [
        format!("M = max({in_names}{constant}) = {worked}"),
        format!("from {}", some_of(bounds, MOST_TERMS)),
    ]
}

fn sign_of(value: f64) -> char {
    if value < 0.0 { '-' } else { '+' }
}

/// Such as `+ 3` or `- 3`.
fn signed(value: f64) -> String {
    format!("{} {}", sign_of(value), number(value.abs()))
}

/// The terms with each column at the bound that makes them largest, such as `10 - 2*(-3)`.
fn terms_at_bounds(ranges: &Ranges, excess: &Linear) -> String {
    let shown = excess.terms.iter().take(MOST_TERMS);
    let mut text = joined(shown.map(|&(column, a)| term_at_bound(ranges, column, a)), " ");
    if excess.terms.len() > MOST_TERMS {
        text += " ...";
    }
    // The first term goes without a plus, and without a minus if it is a plain zero.
    match text.strip_prefix("- ") {
        Some(rest) if rest.split(' ').next() == Some("0") => rest.to_owned(),
        Some(rest) => format!("-{rest}"),
        None => text.trim_start_matches("+ ").to_owned(),
    }
}

fn term_at_bound(ranges: &Ranges, column: u32, a: f64) -> String {
    let bound = ranges.bound(column, Side::maximizing(a));
    let factor = if bound < 0.0 { format!("({})", number(bound)) } else { number(bound) };
    if a.abs() == 1.0 {
        format!("{} {factor}", sign_of(a))
    } else {
        format!("{}*{factor}", signed(a))
    }
}

/// The bound at which `a` times the column is largest, such as `x <= 10 (declared)`.
fn bound_with_reason(model: &Model, mip: &Mip, column: u32, a: f64) -> String {
    let ranges = &mip.trace.ranges;
    let side = Side::maximizing(a);
    let reason = match ranges.reason(column, side) {
        Some(part) => format!("implied by {}", model.part_name(part)),
        None if (column as usize) < model.domains.len() => "declared".to_owned(),
        None => "the helper's range".to_owned(),
    };
    let name = mip.column_name(model, column as usize);
    let relation = if side == Side::Upper { "<=" } else { ">=" };
    format!("{name} {relation} {} ({reason})", number(ranges.bound(column, side)))
}

/// Rows of the form `rest <= rhs + M * binary` where the bounds keep `rest - rhs` far below M.
pub fn oversized(model: &Model, mip: &Mip) -> Vec<Oversized> {
    let ranges = Ranges::implied(mip);
    mip.rows().filter_map(|row| oversized_in(model, mip, &ranges, row)).collect()
}

fn oversized_in(model: &Model, mip: &Mip, ranges: &Ranges, row: Row) -> Option<Oversized> {
    if row.sense == RowSense::Eq || row.origin.rule != Rule::Linear {
        return None;
    }
    // From here on the row reads `rest + a * binary <= 0`.
    let sign = row.sense.signs()[0];
    let mut rest = row.difference().scaled(sign);
    let position = largest_switch(model, &rest)?;
    let (binary, a) = rest.terms.remove(position);
    let needed = printable(ranges.most(&rest.clone().shifted(a.max(0.0))));
    if needed <= 0.0 || a.abs() < FAR_LARGER * needed {
        return None;
    }
    // A row that a 0 switches off has its M on the right too, unless that is written as M*(1 - y).
    let is_factor = a < 0.0 || is_complemented(model, row.origin.part, binary);
    if !is_factor && rest.terms.iter().all(|term| mip.columns[term.0 as usize].is_zero_one()) {
        return None;
    }
    rest.terms.insert(position, (binary, needed.copysign(a)));
    if a > 0.0 {
        rest = rest.shifted(a).shifted(-needed);
    }
    let better = rest.scaled(sign);
    let terms = mip.spell(model, better.terms.iter().copied(), usize::MAX);
    Some(Oversized {
        part: row.origin.part,
        binary: binary as usize,
        written: a.abs(),
        needed,
        row: format!("{terms} {} {}", row.sense.symbol(), number(-better.constant)),
        is_factor,
    })
}

/// Where among the terms the declared binary with the largest coefficient stands.
fn largest_switch(model: &Model, row: &Linear) -> Option<usize> {
    let is_switch =
        |column: u32| model.domains.get(column as usize).is_some_and(|domain| domain.is_zero_one());
    let size = |position: usize| row.terms[position].1.abs();
    (0..row.terms.len())
        .filter(|&position| is_switch(row.terms[position].0))
        .max_by(|&a, &b| size(a).total_cmp(&size(b)))
}

/// An M that is printed with fewer digits than it has must be rounded up.
fn printable(m: f64) -> f64 {
    if m <= 0.0 || number(m).parse().is_ok_and(|printed: f64| difference(printed, m) >= 0.0) {
        return m;
    }
    let scale = 10f64.powi((FURTHER_DIGITS - m.log10().floor() as i32).max(0));
    (m * scale).ceil() / scale
}

/// Whether the constraint was written with `1 - binary`.
fn is_complemented(model: &Model, part: Part, binary: u32) -> bool {
    match part {
        Part::Constraint(index) => model.complemented.binary_search(&(index, binary)).is_ok(),
        Part::Objective => false,
    }
}
