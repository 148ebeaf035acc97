//! The sizes of number within which a floating-point solver's word is taken.
//!
//! Its tolerances are absolute, near 1e-7. Doubles at 1e9 lie that far apart, so there its own
//! rounding breaks rows, and it drops branches that hold the optimum. A binary at 1e-6 passes for
//! 0, and that matters sooner.

use super::Mip;
use super::leak::{Leverage, leverage};
use super::scaling::extremes;
use crate::base::error::{Error, ErrorKind};
use crate::base::options::{Exact, Options};
use crate::base::remedy::Remedy;
use crate::base::text::number;
use crate::base::tolerance::{LEAK_SHARE, NEARLY_WHOLE};
use crate::model::{Domain, Model, Part};

/// For coefficients, right sides and bounds.
pub const LARGEST: f64 = 1e6;
const LARGEST_COST: f64 = 1e9;
/// For a cost times its variable's bound.
const LARGEST_SPENDING: f64 = 1e11;
/// A coefficient beyond this, or below its inverse, makes a model delicate.
const ORDINARY: f64 = 5e3;
/// For an M over the least amount that it switches. The tightest tolerance lets a hundredth of that
/// amount through.
const LARGEST_LEVERAGE: f64 = 1e7;

/// How far from whole an integer may be, so that no M lets through more than a hundredth of what
/// matters.
pub fn integer_tolerance(mip: &Mip) -> f64 {
    (LEAK_SHARE / leverage(mip).ratio).clamp(LEAK_SHARE / LARGEST_LEVERAGE, NEARLY_WHOLE)
}

/// A number that is too large, and where it stands.
#[derive(Clone, Copy)]
pub enum Excess {
    Bound(usize, f64),
    Part(Part, f64),
    Leverage(Leverage),
}

pub fn excess(mip: &Mip) -> Option<Excess> {
    large_bound(mip)
        .or_else(|| large_in_row(mip))
        .or_else(|| large_cost(mip))
        .or_else(|| large_leverage(mip))
}

fn first_large(mut numbers: impl Iterator<Item = f64>) -> Option<f64> {
    numbers.find(|number| number.is_finite() && number.abs() > LARGEST)
}

fn large_bound(mip: &Mip) -> Option<Excess> {
    mip.columns.iter().enumerate().find_map(|(column, domain)| {
        let bound = first_large([domain.lower, domain.upper].into_iter())?;
        Some(Excess::Bound(column, bound))
    })
}

fn large_in_row(mip: &Mip) -> Option<Excess> {
    mip.rows().find_map(|row| {
        let size = first_large(row.coefficients.iter().copied().chain([row.rhs]))?;
        Some(Excess::Part(row.origin.part, size))
    })
}

fn large_cost(mip: &Mip) -> Option<Excess> {
    mip.objective.terms.iter().find_map(|&(column, cost)| {
        let bound = largest_finite_bound(&mip.columns[column as usize]);
        let is_large = cost.abs() > LARGEST_COST || cost.abs() * bound > LARGEST_SPENDING;
        is_large.then_some(Excess::Part(Part::Objective, cost))
    })
}

fn large_leverage(mip: &Mip) -> Option<Excess> {
    let found = leverage(mip);
    (found.ratio > LARGEST_LEVERAGE).then_some(Excess::Leverage(found))
}

/// Its size, or 0 if both bounds are infinite.
pub fn largest_finite_bound(domain: &Domain) -> f64 {
    let finite = [domain.lower, domain.upper].into_iter().filter(|bound| bound.is_finite());
    let (_, largest) = extremes(finite);
    largest
}

/// Within the range too, presolve goes wrong now and then where a variable other than a binary has
/// a coefficient far from 1: a value of 1e-5 is then both a real amount and close to the tolerance.
pub fn is_delicate(mip: &Mip) -> bool {
    let is_awkward = |(column, a): (u32, f64)| {
        !(1.0 / ORDINARY..=ORDINARY).contains(&a.abs())
            && !mip.columns[column as usize].is_zero_one()
    };
    mip.rows().any(|row| row.terms().any(is_awkward))
}

pub fn is_in_range(mip: &Mip) -> bool {
    excess(mip).is_none()
}

/// Why a stopped run might not have ended in a proof with more time either.
pub fn stopped_beyond_range(model: &Model, mip: &Mip) -> Option<Error> {
    let (cause, advice) = cause_and_advice(model, mip);
    let message = format!("the run was stopped, and {cause}");
    (!is_in_range(mip)).then(|| Error::new(ErrorKind::Stopped, message).advise(advice))
}

/// Why a question about this MIP is left open, and what would help.
pub fn unproved(model: &Model, mip: &Mip, options: &Options) -> Error {
    let (cause, advice) = cause_and_advice(model, mip);
    let (exact, remedy) = match options.settings.exact {
        Exact::Auto => (", and exact arithmetic did not settle it", Some(Remedy::InsistOnExact)),
        Exact::Never => ("", Some(Remedy::AllowExact)),
        Exact::Always => ("", None),
    };
    Error::new(ErrorKind::Unproved, cause + exact).advise(advice).with_remedy(remedy)
}

fn cause_and_advice(model: &Model, mip: &Mip) -> (String, &'static str) {
    let beyond = "which is too large for the solver to be reliable";
    match excess(mip) {
        Some(Excess::Bound(column, bound)) => {
            let name = mip.column_name(model, column);
            let cause = format!("`{name}` has the bound {}, {beyond}", number(bound));
            (cause, "tighten the bounds, or choose larger units")
        }
        Some(Excess::Part(part, size)) => {
            let name = model.part_name(part);
            let size = number(size.abs());
            let cause = format!("`{name}` has a number of the size {size}, {beyond}");
            (cause, "choose a smaller M or tighter bounds, or larger units")
        }
        Some(Excess::Leverage(Leverage { ratio, part })) => {
            let name = model.part_name(part);
            let cause = format!(
                "the M in `{name}` is {ratio:.0e} times the least amount that it switches, {beyond}"
            );
            (cause, "choose a smaller M or tighter bounds")
        }
        None => (
            "the solver's answers did not pass the checks".to_owned(),
            "tighten the bounds, or choose units that bring the numbers closer in size",
        ),
    }
}
