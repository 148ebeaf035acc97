//! Proves that a MIP's equations have no solution in whole numbers, whatever its bounds are.
//!
//! ```text
//! given       eggs − 12 dozens = 5;  eggs − 18 trays = 8
//! it follows  12 dozens − 18 trays = 3, and 3 is no multiple of 6
//! ```
//!
//! Branch and bound never ends on this, since each LP has a solution further out. Here the
//! equations are solved one by one, with Euclid's algorithm on their coefficients.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::problem::{ExactMip, Interval, Terms};
use super::{Budget, Effort, Exhausted};
use crate::base::fraction::{size, weight};
use crate::base::options::{Exact, Options};
use crate::mip::Mip;

/// Branching gets through an integer with fewer values.
const WIDE: f64 = 1_000.0;
const MOST_NONZEROS: usize = 20_000;
/// A row with a number that is in doubt is loosened by this many doubts, and so is no equation.
const DOUBTS: u8 = 2;

/// Σ a x = right
struct Equation {
    terms: BTreeMap<usize, RBig>,
    right: RBig,
}

/// False if they have one, or if that would take long to find out.
pub fn have_no_whole_solution(mip: &Mip, options: &Options) -> bool {
    let has_wide = mip.columns.iter().any(|each| each.integer && each.upper - each.lower > WIDE);
    if !has_wide || mip.size().nonzeros > MOST_NONZEROS || options.settings.exact == Exact::Never {
        return false;
    }
    let exact = ExactMip::of(mip, DOUBTS);
    let mut budget = Budget { left: Effort::QUICK.0, control: &options.control };
    let mut rest = equations(&exact);
    while let Some(equation) = rest.pop() {
        match eliminate(equation, &mut rest, &exact.integer, &mut budget) {
            Ok(true) => {}
            Ok(false) => return true,
            Err(Exhausted) => break,
        }
    }
    false
}

/// Fixed variables count, and so do two inequalities that meet.
fn equations(mip: &ExactMip) -> Vec<Equation> {
    let mut ranges: BTreeMap<Terms, Interval> = BTreeMap::new();
    for row in &mip.rows {
        let Some((_, first)) = row.terms.first().filter(|term| !term.1.is_zero()) else { continue };
        let terms = row.terms.iter().map(|(column, a)| (*column, a / first)).collect();
        let is_positive = *first > RBig::ZERO;
        let [lower, upper] = [!is_positive, is_positive].map(|up| Some(row.range.end(up)? / first));
        let known = ranges.entry(terms).or_default();
        known.lower = known.lower.take().into_iter().chain(lower).max();
        known.upper = known.upper.take().into_iter().chain(upper).min();
    }
    let bounds =
        mip.bounds.iter().enumerate().map(|(x, range)| (vec![(x, RBig::ONE)], range.clone()));
    let equation = |(terms, range): (Terms, Interval)| {
        let terms = terms.into_iter().filter(|term| !term.1.is_zero()).collect();
        Some(Equation { terms, right: range.fixed()?.clone() })
    };
    ranges.into_iter().chain(bounds).filter_map(equation).collect()
}

/// Solves the equation for one variable, and takes that out of the rest. False if it has no
/// solution.
fn eliminate(
    mut equation: Equation,
    rest: &mut [Equation],
    integer: &[bool],
    budget: &mut Budget,
) -> Result<bool, Exhausted> {
    loop {
        budget.spend(rest.len() + equation.terms.values().map(weight).sum::<usize>())?;
        // A continuous variable can take any value, so it goes first.
        let smallest = equation.terms.iter().min_by_key(|&(&x, a)| (integer[x], size(a)));
        let Some((&pivot, unit)) = smallest else { return Ok(equation.right.is_zero()) };
        let is_last_step = !integer[pivot] || equation.terms.len() == 1;
        let quotient = |a: &RBig| if is_last_step { a / unit } else { (a / unit).floor().into() };
        // The pivot is replaced by `shift` − Σ q x, plus a new integer unless this is the last
        // step.
        let others = equation.terms.iter().filter(|term| *term.0 != pivot);
        let quotients: Terms = others.map(|(&x, a)| (x, quotient(a))).collect();
        let shift = quotient(&equation.right);
        if integer[pivot] && !shift.is_int() {
            return Ok(false);
        }
        for other in rest.iter_mut().chain([&mut equation]) {
            let Some(a) = other.terms.get(&pivot).cloned() else { continue };
            budget.spend(quotients.len() * weight(&a))?;
            other.right -= &a * &shift;
            for (x, q) in &quotients {
                *other.terms.entry(*x).or_default() -= &a * q;
            }
            other.terms.retain(|&x, a| !(a.is_zero() || (is_last_step && x == pivot)));
        }
    }
}
