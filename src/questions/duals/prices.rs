//! An optimum in; duals, reduced costs and ranges for the user's constraints and variables out.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::{Measured, without_noise};
use crate::mip::check::{lp_gap, verified};
use crate::mip::lp::{Sensitivity, sensitivity};
use crate::mip::problem::Row;
use crate::mip::{Mip, Rule};
use crate::model::{Comparison, Compound, Formula, Model, Node, Part, Solution};

pub struct Price {
    /// Of the constraint or the variable, in the model.
    pub position: usize,
    /// A constraint's dual, or a variable's reduced cost.
    pub value: f64,
    /// The right side as written, or the coefficient in the objective.
    pub written: f64,
    /// The price holds while that number stays within these.
    pub range: [f64; 2],
    /// Of a constraint: its row in the LP, and how far that is from binding.
    pub row: Option<usize>,
    pub slack: Option<f64>,
}

pub struct Prices {
    /// The duals prove the point that they belong to.
    pub is_checked: bool,
    pub constraints: Vec<Price>,
    pub variables: Vec<Price>,
    /// The LP that was priced, and what the solver said of it.
    pub lp: Mip,
    pub found: Sensitivity,
}

/// The prices of the LP that is left with the solution's integers fixed.
///
/// Ranges belong to one vertex. Where several are optimal, the solution moves to the one that was
/// ranged.
pub fn of_solution(
    model: &Model,
    mip: &Mip,
    solution: &mut Solution,
    options: &Options,
) -> Result<Prices> {
    let lp = mip.with_integers_fixed(&solution.values);
    let (found, is_sound) = ranged(&lp, options)?;
    let vertex = verified(model, mip, &found.values).filter(|vertex| {
        (vertex.objective - solution.objective).abs() <= lp_gap(&lp, &found.values)
    });
    let is_checked = is_sound && vertex.is_some();
    if let Some(vertex) = vertex {
        solution.values = vertex.values;
    }
    Ok(prices(model, lp, found, is_checked))
}

/// The same for an optimum of the relaxation, with this objective value.
pub fn of_relaxation(
    model: &Model,
    mip: &Mip,
    point: &mut Vec<f64>,
    objective: f64,
    options: &Options,
) -> Result<Prices> {
    let lp = mip.relaxed();
    let (found, is_sound) = ranged(&lp, options)?;
    let vertex: Vec<f64> = found.values.iter().copied().map(without_noise).collect();
    let is_as_good = (lp.objective.value(&vertex) - objective).abs() <= lp_gap(&lp, &found.values);
    if is_as_good {
        *point = vertex;
    }
    Ok(prices(model, lp, found, is_sound && is_as_good))
}

fn ranged(lp: &Mip, options: &Options) -> Result<(Sensitivity, bool)> {
    sensitivity(lp, options)?.ok_or_else(|| {
        Error::new(ErrorKind::Unproved, "the solver gave no duals")
            .advise("choose units that bring the numbers closer in size")
    })
}

fn prices(model: &Model, lp: Mip, found: Sensitivity, is_checked: bool) -> Prices {
    Prices {
        is_checked,
        constraints: duals(model, &lp, &found),
        variables: reduced_costs(model, &lp, &found),
        lp,
        found,
    }
}

/// A logical constraint has no right side, and so no dual.
fn duals(model: &Model, lp: &Mip, found: &Sensitivity) -> Vec<Price> {
    let mut rows_of = vec![Vec::new(); model.constraints.len()];
    for (index, row) in lp.rows().enumerate() {
        if let (Part::Constraint(constraint), Rule::Linear) = (row.origin.part, row.origin.rule) {
            rows_of[constraint as usize].push(index);
        }
    }
    let mut prices = Vec::new();
    for (position, rows) in rows_of.iter().enumerate() {
        let Some(sides) = right_sides(&model.constraints[position]) else { continue };
        let Some((row, written)) = binding_side(rows, sides, found) else { continue };
        let range = found.rhs_ranges[row].map(|end| without_noise(end - lp.row(row).rhs + written));
        let (value, slack) =
            (without_noise(found.duals[row]), Some(slack(lp.row(row), &found.values)));
        prices.push(Price { position, value, written, range, row: Some(row), slack });
    }
    prices
}

fn slack(row: Row, values: &[f64]) -> f64 {
    let excess = row.difference().measure(|column| Measured::continuous(values[column as usize]));
    if excess.value().abs() <= excess.rounding() {
        0.0
    } else {
        without_noise(excess.value().abs())
    }
}

/// The row and the written right side that has the largest dual, in a chain such as 3 <= x <= 9.
fn binding_side(rows: &[usize], sides: Vec<f64>, found: &Sensitivity) -> Option<(usize, f64)> {
    // Rows that define a helper come first.
    let own_rows = &rows[rows.len().checked_sub(sides.len())?..];
    let weight = |row: usize| found.duals[row].abs();
    own_rows.iter().copied().zip(sides).max_by(|a, b| weight(a.0).total_cmp(&weight(b.0)))
}

fn reduced_costs(model: &Model, lp: &Mip, found: &Sensitivity) -> Vec<Price> {
    let mut costs = vec![0.0; lp.columns.len()];
    for &(column, a) in &lp.objective.terms {
        costs[column as usize] = a;
    }
    let reduced_cost = |position: usize| Price {
        position,
        value: without_noise(found.reduced_costs[position]),
        written: costs[position],
        range: found.cost_ranges[position].map(without_noise),
        row: None,
        slack: None,
    };
    (0..model.domains.len()).map(reduced_cost).collect()
}

/// The written right sides of a comparison, or of a chain of two.
fn right_sides(formula: &Formula) -> Option<Vec<f64>> {
    let Node::Compound(node, true) = &formula.0 else { return None };
    match &**node {
        Compound::Compare(comparison) => Some(vec![comparison.right]),
        Compound::All(links) if links.len() == 2 => {
            let first = as_comparison(&links[0])?;
            let second = as_comparison(&links[1])?;
            let is_chain = first.left == second.left && first.left.functions.is_empty();
            is_chain.then(|| vec![first.right, second.right])
        }
        _ => None,
    }
}

fn as_comparison(formula: &Formula) -> Option<&Comparison> {
    let Node::Compound(node, true) = &formula.0 else { return None };
    match &**node {
        Compound::Compare(comparison) => Some(comparison),
        _ => None,
    }
}
