//! Duals, reduced costs and ranges, for the user's constraints and variables.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::tolerance::without_noise;
use crate::model::{Compound, Formula, Model, Node, Part};
use crate::reformulate::{Mip, Rule};
use crate::solve::{Sensitivity, Solution, lp_gap, sensitivity, verified};

pub struct Price {
    pub name: String,
    /// A constraint's dual, or a variable's reduced cost.
    pub price: f64,
    /// The right side as written, or the coefficient in the objective.
    pub number: f64,
    /// The price holds while the number stays within these.
    pub range: [f64; 2],
}

pub struct Prices {
    /// The duals prove the solution that they belong to.
    pub is_checked: bool,
    pub constraints: Vec<Price>,
    pub variables: Vec<Price>,
}

/// The prices at a solution: of the LP with its integers fixed, or of the relaxation if it is that one's.
///
/// Ranges belong to one vertex. Where several are optimal, `solution` is moved to the one that was ranged.
pub fn prices(
    model: &Model,
    mip: &Mip,
    solution: &mut Solution,
    is_relaxed: bool,
    options: &Options,
) -> Result<Prices> {
    let lp = if is_relaxed { mip.relaxed() } else { mip.with_integers_fixed(&solution.values) };
    let (found, is_sound) = sensitivity(&lp, options)?.ok_or_else(|| {
        Error::new(ErrorKind::Unproved, "the solver gave no duals")
            .advise("choose units that bring the numbers closer in size")
    })?;
    let vertex = if is_relaxed {
        let values: Vec<f64> = found.values.iter().copied().map(without_noise).collect();
        Some(Solution { objective: lp.objective.value(&values), values, ..solution.clone() })
    } else {
        verified(model, mip, &found.values)
    };
    let vertex =
        vertex.filter(|vertex| (vertex.objective - solution.objective).abs() <= lp_gap(&lp, &found.values));
    let is_checked = is_sound && vertex.is_some();
    if let Some(vertex) = vertex {
        solution.values = vertex.values;
    }
    Ok(named_prices(model, &lp, &found, is_checked))
}

/// A logical constraint has no right side, and so no dual.
fn named_prices(model: &Model, lp: &Mip, found: &Sensitivity, is_checked: bool) -> Prices {
    let mut rows_of = vec![Vec::new(); model.constraints.len()];
    for (index, row) in lp.rows().enumerate() {
        if let (Part::Constraint(constraint), Rule::Linear) = (row.origin.part, row.origin.rule) {
            rows_of[constraint as usize].push(index);
        }
    }
    let constraint = |(index, rows): (usize, &Vec<usize>)| {
        let sides = right_sides(&model.constraints[index]).filter(|sides| sides.len() <= rows.len())?;
        // Of a chain such as 3 <= x <= 9, the binding side is reported. Rows that define a helper come first.
        let links = rows[rows.len() - sides.len()..].iter().zip(sides);
        let (&row, number) =
            links.max_by(|a, b| found.duals[*a.0].abs().total_cmp(&found.duals[*b.0].abs()))?;
        let range = found.rhs_ranges[row].map(|end| without_noise(end - lp.row(row).rhs + number));
        Some(Price {
            name: model.constraint_names.get(index),
            price: without_noise(found.duals[row]),
            number,
            range,
        })
    };
    let mut costs = vec![0.0; lp.columns.len()];
    lp.objective.terms.iter().for_each(|&(column, a)| costs[column as usize] = a);
    let variable = |index: usize| Price {
        name: model.variable_names.get(index),
        price: without_noise(found.reduced_costs[index]),
        number: costs[index],
        range: found.cost_ranges[index].map(without_noise),
    };
    Prices {
        is_checked,
        constraints: rows_of.iter().enumerate().filter_map(constraint).collect(),
        variables: (0..model.domains.len()).map(variable).collect(),
    }
}

/// The written right sides of a comparison, or of a chain of two.
fn right_sides(formula: &Formula) -> Option<Vec<f64>> {
    let Node::Compound(node, true) = &formula.0 else { return None };
    let side = |link: &Formula| match &link.0 {
        Node::Compound(node, true) => {
            if let Compound::Compare(comparison) = &**node {
                Some((comparison.left.clone(), comparison.right))
            } else {
                None
            }
        }
        _ => None,
    };
    match &**node {
        Compound::All(links) if links.len() == 2 => {
            let (first, second) = (side(&links[0])?, side(&links[1])?);
            (first.0 == second.0 && first.0.functions.is_empty()).then(|| vec![first.1, second.1])
        }
        _ => side(formula).map(|side| vec![side.1]),
    }
}
