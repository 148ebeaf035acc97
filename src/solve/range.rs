//! The sizes of number within which a floating-point solver's word is taken.
//!
//! Its tolerances are absolute, near 1e-7. Doubles at 1e9 lie that far apart, so there its own rounding breaks
//! rows, and it drops branches that hold the optimum. A binary at 1e-6 passes for 0, and that matters sooner.

use super::leak::{Leverage, leverage};
use super::scaling::extremes;
use crate::base::error::{Error, ErrorKind};
use crate::base::options::{Exact, Options};
use crate::base::text::number;
use crate::base::tolerance::NEARLY_WHOLE;
use crate::model::{Model, Part};
use crate::reformulate::Mip;

/// For coefficients, right sides and bounds.
pub const LARGEST: f64 = 1e6;
const LARGEST_COST: f64 = 1e9;
/// For a cost times its variable's bound.
const LARGEST_SPENDING: f64 = 1e11;
/// A coefficient beyond this, or below its inverse, makes a model delicate.
const ORDINARY: f64 = 5e3;
/// For an M over the least amount that it switches. The tightest tolerance lets a hundredth of that amount through.
const LARGEST_LEVERAGE: f64 = 1e7;

/// How far from whole an integer may be, so that no M lets through more than a hundredth of what matters.
pub fn integer_tolerance(mip: &Mip) -> f64 {
    (0.01 / leverage(mip).ratio).clamp(0.01 / LARGEST_LEVERAGE, NEARLY_WHOLE)
}

/// A number that is too large, and where it stands.
#[derive(Clone, Copy)]
pub enum Excess {
    Bound(usize, f64),
    Part(Part, f64),
    Leverage(Leverage),
}

pub fn excess(mip: &Mip) -> Option<Excess> {
    let is_large = |number: &f64| number.is_finite() && number.abs() > LARGEST;
    let bound = mip.columns.iter().enumerate().find_map(|(column, domain)| {
        Some(Excess::Bound(column, [domain.lower, domain.upper].into_iter().find(is_large)?))
    });
    let in_row = || {
        mip.rows().find_map(|row| {
            Some(Excess::Part(
                row.origin.part,
                row.coefficients.iter().copied().chain([row.rhs]).find(is_large)?,
            ))
        })
    };
    let cost = || {
        let is_large = |&&(column, cost): &&(u32, f64)| {
            let domain = mip.columns[column as usize];
            let bounds = [domain.lower, domain.upper].into_iter().filter(|bound| bound.is_finite());
            cost.abs() > LARGEST_COST || cost.abs() * extremes(bounds).1 > LARGEST_SPENDING
        };
        Some(Excess::Part(Part::Objective, mip.objective.terms.iter().find(is_large)?.1))
    };
    let lever = || Some(leverage(mip)).filter(|found| found.ratio > LARGEST_LEVERAGE).map(Excess::Leverage);
    bound.or_else(in_row).or_else(cost).or_else(lever)
}

/// Within the range too, presolve goes wrong now and then where a variable other than a binary has a coefficient
/// far from 1: a value of 1e-5 is then both a real amount and close to the tolerance.
pub fn is_delicate(mip: &Mip) -> bool {
    let is_awkward = |(column, a): (u32, f64)| {
        !(1.0 / ORDINARY..=ORDINARY).contains(&a.abs()) && !mip.columns[column as usize].is_zero_one()
    };
    mip.rows().any(|row| row.terms().any(is_awkward))
}

pub fn is_in_range(mip: &Mip) -> bool {
    excess(mip).is_none()
}

/// Why a question about this MIP is left open, and what would help.
pub fn unproved(model: &Model, mip: &Mip, options: &Options) -> Error {
    let beyond = "which is more than the solver can be trusted with";
    let (cause, remedy) = match excess(mip) {
        Some(Excess::Bound(column, bound)) => (
            format!("`{}` has the bound {}, {beyond}", mip.column_name(model, column), number(bound)),
            "tighten the bounds, or choose larger units",
        ),
        Some(Excess::Part(part, size)) => (
            format!("`{}` has a number of the size {}, {beyond}", model.part_name(part), number(size.abs())),
            "choose a smaller M or tighter bounds, or larger units",
        ),
        Some(Excess::Leverage(Leverage { ratio, part })) => (
            format!(
                "the M in `{}` is {ratio:.0e} times the least amount that it switches, {beyond}",
                model.part_name(part)
            ),
            "choose a smaller M or tighter bounds",
        ),
        None => (
            "the solver's answers did not pass the checks".to_owned(),
            "tighten the bounds, or choose units that bring the numbers closer in size",
        ),
    };
    let (exact, flag) = match options.exact {
        Exact::Auto => {
            (", and exact arithmetic did not settle it", "; --exact always goes on for as long as it takes")
        }
        Exact::Never => ("", "; or leave out --exact never"),
        Exact::Always => ("", ""),
    };
    Error::new(ErrorKind::Unproved, cause + exact).with_hint(format!("{remedy}{flag}"))
}
