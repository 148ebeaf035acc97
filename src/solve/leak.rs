//! How much a binary that only passes for 0 can let through, measured against the amounts that matter.
//!
//! In `x ≤ 1e6 y` beside `x ≥ 0.2`, y need only be 2e-7, which is within the solver's tolerance of 0. The same
//! holds for `x / 1e6 ≤ y`, and for `x ≤ 1e3 u` with `u ≤ 1e3 y`. Then the solver's presolve and search go astray.

use crate::base::tolerance::sum;
use crate::model::Part;
use crate::reformulate::{Mip, Row, RowSense};

/// A chain of limits is followed through this many rows.
const LONGEST_CHAIN: usize = 3;

/// The largest M over the least amount that it switches, and the part of the model where it is.
#[derive(Clone, Copy)]
pub struct Leverage {
    pub ratio: f64,
    pub part: Part,
}

pub fn leverage(mip: &Mip) -> Leverage {
    let none = Leverage { ratio: 0.0, part: Part::Objective };
    let is_amount = |column: u32| {
        let domain = mip.columns[column as usize];
        !domain.is_zero_one() && domain.lower < domain.upper
    };
    if !mip.has_integers() || !(0..mip.columns.len() as u32).any(is_amount) {
        return none;
    }
    // For each amount: how far it can move for each unit of an integer, and the least size that a row asks of it.
    let mut reach = vec![none; mip.columns.len()];
    let mut least = vec![f64::INFINITY; mip.columns.len()];
    let mut links = Vec::new();
    for row in mip.rows() {
        let switch = switch_of(mip, row);
        let amounts =
            row.terms().filter(|&(column, _)| is_amount(column) && Some(column) != switch.map(|term| term.0));
        let largest = amounts.clone().map(|term| term.1.abs()).fold(0.0, f64::max);
        let m = switch.map_or(0.0, |term| term.1);
        let sides = [row.rhs, sum(row.rhs, -m)];
        let asked = sides.into_iter().filter(|side| *side != 0.0).map(f64::abs).fold(f64::INFINITY, f64::min);
        for (column, _) in amounts {
            let column = column as usize;
            least[column] = least[column].min(asked / largest);
            if row.sense != RowSense::Eq && m.abs() / largest > reach[column].ratio {
                reach[column] = Leverage { ratio: m.abs() / largest, part: row.origin.part };
            }
        }
        if row.columns.len() == 2 && row.rhs == 0.0 && switch.is_none() {
            links.push(row);
        }
    }
    for _ in 0..LONGEST_CHAIN {
        for link in &links {
            let [small, large] =
                if link.coefficients[0].abs() < link.coefficients[1].abs() { [0, 1] } else { [1, 0] };
            let ratio = reach[link.columns[large] as usize].ratio
                * (link.coefficients[large] / link.coefficients[small]).abs();
            if ratio > reach[link.columns[small] as usize].ratio {
                reach[link.columns[small] as usize] = Leverage { ratio, part: link.origin.part };
            }
        }
    }
    let relative = mip.columns.iter().zip(reach).zip(least).map(|((domain, reach), least)| {
        let least = if domain.integer || least.is_infinite() { 1.0 } else { least };
        Leverage { ratio: reach.ratio / least, ..reach }
    });
    relative.max_by(|a, b| a.ratio.total_cmp(&b.ratio)).unwrap_or(none)
}

/// The integer column with the largest coefficient in the row.
fn switch_of(mip: &Mip, row: Row) -> Option<(u32, f64)> {
    let is_switch = |term: &(u32, f64)| {
        let domain = mip.columns[term.0 as usize];
        domain.integer && domain.lower < domain.upper
    };
    row.terms().filter(is_switch).max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))
}
