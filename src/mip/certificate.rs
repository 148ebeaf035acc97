//! Checks a solver's claim about an LP against evidence that needs no trust: duals, or a ray.

use super::check::lp_gap;
use super::problem::Row;
use super::scaling::extremes;
use super::simplify::RowSense;
use super::solver::{self, Claim, SolverReply, Tuning};
use super::{Linear, Mip};
use crate::base::options::Options;
use crate::base::tolerance::{CANCELLED, Measured, RAY_ROUNDING, SOLVER_GAP, SOLVER_ROUNDING};
use crate::model::{Domain, Sense};

/// Whether the point satisfies the rows and the bounds of an LP.
pub fn is_feasible(lp: &Mip, values: &[f64]) -> bool {
    let holds = |row: Row| {
        let excess = excess(row, values);
        row.sense.signs().iter().all(|sign| sign * excess.value() <= excess.tolerance())
    };
    let is_within = |(column, &value): (&Domain, &f64)| {
        let slack = Measured::continuous(value).tolerance();
        column.lower - slack <= value && value <= column.upper + slack
    };
    lp.rows().all(holds) && lp.columns.iter().zip(values).all(is_within)
}

fn excess(row: Row, values: &[f64]) -> Measured {
    let mut excess = Measured::number(-row.rhs);
    for (column, a) in row.terms() {
        excess.add(a, Measured::continuous(values[column as usize]));
    }
    excess
}

/// Whether the reply's duals show that no point is better than its own.
pub fn proves_optimal(lp: &Mip, reply: &SolverReply) -> bool {
    let (Claim::Optimal, Some(values)) = (reply.claim, &reply.values) else { return false };
    if lp.objective.terms.is_empty() {
        return true;
    }
    let Some(duals) = &reply.duals else { return false };
    duality_gap(lp, values, duals) <= lp_gap(lp, values)
}

/// With duals y and reduced costs d = c − Aᵀy, no point gains more on x than
/// Σ |yᵢ (aᵢx − bᵢ)| + Σ |dⱼ (xⱼ − xⱼ*)|, where xⱼ* is the bound that dⱼ favours.
fn duality_gap(lp: &Mip, values: &[f64], duals: &[f64]) -> f64 {
    let sign = lp.sense.sign();
    let mut reduced = vec![0.0; values.len()];
    let mut noise = vec![0.0; values.len()];
    for &(column, cost) in &lp.objective.terms {
        reduced[column as usize] = sign * cost;
        noise[column as usize] = CANCELLED * cost.abs();
    }
    let (_, largest_dual) = extremes(duals.iter().copied());
    let mut gap = 0.0;
    for (row, &dual) in lp.rows().zip(duals) {
        let dual = match row.sense {
            RowSense::Le => (sign * dual).min(0.0),
            RowSense::Ge => (sign * dual).max(0.0),
            RowSense::Eq => sign * dual,
        };
        for (column, a) in row.terms() {
            reduced[column as usize] -= dual * a;
            noise[column as usize] +=
                a.abs() * (CANCELLED * dual.abs() + f64::EPSILON * largest_dual);
        }
        if dual != 0.0 {
            let excess = excess(row, values);
            gap += dual.abs() * (excess.value().abs() - excess.rounding()).max(0.0);
        }
    }
    for (column, domain) in lp.columns.iter().enumerate() {
        if reduced[column].abs() > noise[column] {
            let favoured = if reduced[column] > 0.0 { domain.lower } else { domain.upper };
            gap += (reduced[column] * (values[column] - favoured)).abs();
        }
    }
    gap
}

/// A direction in which every point stays feasible and gets better.
pub fn improving_ray(lp: &Mip, options: &Options) -> Option<Vec<f64>> {
    let cone = directions(lp);
    let reply = solver::run(&cone, Tuning::CAREFUL, options);
    let values = reply.values?;
    let cleaned = |(&step, column): (&f64, &Domain)| {
        if step.abs() < SOLVER_ROUNDING { 0.0 } else { step.clamp(column.lower, column.upper) }
    };
    let ray: Vec<f64> = values.iter().zip(&cone.columns).map(cleaned).collect();
    let size: f64 =
        cone.objective.terms.iter().map(|&(column, a)| (a * ray[column as usize]).abs()).sum();
    let improves = lp.sense.sign() * cone.objective.value(&ray) < -CANCELLED * size;
    (improves && cone.rows().all(|row| holds_along(row, &ray))).then_some(ray)
}

/// Directions form an LP of their own, without the right sides and bounds, which is where the large
/// numbers are.
fn directions(lp: &Mip) -> Mip {
    let mut cone = lp.without_rows();
    let open = |bound: f64| if bound.is_finite() { 0.0 } else { bound.signum() };
    let steps = |column: &Domain| Domain::continuous(open(column.lower), open(column.upper));
    cone.columns = lp.columns.iter().map(steps).collect();
    let can_move = |term: &(u32, f64)| {
        let column = lp.columns[term.0 as usize];
        column.lower.is_infinite() || column.upper.is_infinite()
    };
    cone.objective = Linear::sum(lp.objective.terms.iter().copied().filter(can_move));
    for row in lp.rows() {
        cone.add_row(&Linear::sum(row.terms().filter(can_move)), row.sense, row.origin);
    }
    cone
}

fn holds_along(row: Row, ray: &[f64]) -> bool {
    let change = row.difference().measure(|column| Measured::number(ray[column as usize]));
    let allowed = RAY_ROUNDING * change.rounding();
    row.sense.signs().iter().all(|sign| sign * change.value() <= allowed)
}

/// Duals which show that every point breaks some row: the least total violation is clearly above
/// zero. Each is the change of that violation for each unit that is added to a right side.
pub fn farkas_multipliers(lp: &Mip, options: &Options) -> Option<Vec<f64>> {
    let elastic = least_violation(lp);
    let reply = solver::run(&elastic, Tuning::CAREFUL, options);
    let (values, duals) = reply.values.zip(reply.duals)?;
    let rounding: f64 =
        lp.rows().zip(&duals).map(|(row, dual)| dual.abs() * excess(row, &values).rounding()).sum();
    let least = elastic.objective.value(&values) - duality_gap(&elastic, &values, &duals);
    (least > SOLVER_GAP + rounding).then_some(duals)
}

/// The LP in which each row may be broken, at a cost of 1 for each unit.
fn least_violation(lp: &Mip) -> Mip {
    let mut elastic = Mip::default();
    elastic.columns.clone_from(&lp.columns);
    elastic.sense = Sense::Minimize;
    for row in lp.rows() {
        let mut difference = row.difference();
        for sign in row.sense.signs() {
            let violation = elastic.columns.len() as u32;
            elastic.columns.push(Domain::continuous(0.0, f64::INFINITY));
            elastic.objective.terms.push((violation, 1.0));
            difference.terms.push((violation, -sign));
        }
        elastic.add_row(&difference, row.sense, row.origin);
    }
    elastic
}
