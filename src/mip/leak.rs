//! How much a binary that only passes for 0 can let through, measured against the amounts that
//! matter.
//!
//! In `x ≤ 1e6 y` beside `x ≥ 0.2`, y need only be 2e-7, which is within the solver's tolerance of
//! 0. The same holds for `x / 1e6 ≤ y`, and for `x ≤ 1e3 u` with `u ≤ 1e3 y`. Then the solver's
//! presolve and search go astray.

use super::Mip;
use super::problem::Row;
use super::simplify::RowSense;
use crate::base::tolerance::sum;
use crate::model::{Domain, Part};

/// A chain of limits is followed through this many rows.
const LONGEST_CHAIN: usize = 3;

/// The largest M over the least amount that it switches, and the part of the model where it is.
#[derive(Clone, Copy)]
pub struct Leverage {
    pub ratio: f64,
    pub part: Part,
}

impl Leverage {
    const NONE: Self = Self { ratio: 0.0, part: Part::Objective };
}

/// What the rows say of a column that is neither fixed nor a 0-1 column.
#[derive(Clone, Copy)]
struct Amount {
    /// How far it can move for each unit of an integer.
    reach: Leverage,
    /// The least size that a row asks of it.
    least: f64,
}

pub fn leverage(mip: &Mip) -> Leverage {
    if !mip.has_integers() || !mip.columns.iter().any(is_amount) {
        return Leverage::NONE;
    }
    let unknown = Amount { reach: Leverage::NONE, least: f64::INFINITY };
    let mut amounts = vec![unknown; mip.columns.len()];
    let mut links = Vec::new();
    for row in mip.rows() {
        let switch = switch_of(mip, row);
        note_row(mip, row, switch, &mut amounts);
        if row.columns.len() == 2 && row.rhs == 0.0 && switch.is_none() {
            links.push(row);
        }
    }
    for _ in 0..LONGEST_CHAIN {
        for &link in &links {
            follow_link(link, &mut amounts);
        }
    }
    let relative = mip.columns.iter().zip(amounts).map(|(domain, Amount { reach, least })| {
        let least = if domain.integer || least.is_infinite() { 1.0 } else { least };
        Leverage { ratio: reach.ratio / least, ..reach }
    });
    relative.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).unwrap_or(Leverage::NONE)
}

fn is_amount(domain: &Domain) -> bool {
    !domain.is_zero_one() && domain.lower < domain.upper
}

/// Records what the row asks of its amounts, and how far its switch lets them move.
fn note_row(mip: &Mip, row: Row, switch: Option<(u32, f64)>, amounts: &mut [Amount]) {
    let switch_column = switch.map(|(column, _)| column);
    let m = switch.map_or(0.0, |(_, a)| a);
    let terms = row.terms().filter(|&(column, _)| {
        is_amount(&mip.columns[column as usize]) && Some(column) != switch_column
    });
    let largest = terms.clone().map(|(_, a)| a.abs()).fold(0.0, f64::max);
    // The right side with the switch at 0, and at 1.
    let sides = [row.rhs, sum(row.rhs, -m)].into_iter().filter(|side| *side != 0.0);
    let asked = sides.map(f64::abs).fold(f64::INFINITY, f64::min);
    let ratio = m.abs() / largest;
    for (column, _) in terms {
        let amount = &mut amounts[column as usize];
        amount.least = amount.least.min(asked / largest);
        if row.sense != RowSense::Eq && ratio > amount.reach.ratio {
            amount.reach = Leverage { ratio, part: row.origin.part };
        }
    }
}

/// In a row such as `x ≤ 1e3 u`, x reaches 1e3 times as far as u does.
fn follow_link(link: Row, amounts: &mut [Amount]) {
    let Row { columns, coefficients, .. } = link;
    let small: usize = if coefficients[0].abs() < coefficients[1].abs() { 0 } else { 1 };
    let large = 1 - small;
    let factor = (coefficients[large] / coefficients[small]).abs();
    let ratio = amounts[columns[large] as usize].reach.ratio * factor;
    let reach = &mut amounts[columns[small] as usize].reach;
    if ratio > reach.ratio {
        *reach = Leverage { ratio, part: link.origin.part };
    }
}

/// The integer column with the largest coefficient in the row.
fn switch_of(mip: &Mip, row: Row) -> Option<(u32, f64)> {
    let is_switch = |term: &(u32, f64)| {
        let domain = mip.columns[term.0 as usize];
        domain.integer && domain.lower < domain.upper
    };
    row.terms().filter(is_switch).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}
