//! The solver's rounded vertex in, that vertex in exact fractions out.
//!
//! No fraction is guessed from its decimals. The rounded point only tells which constraints are
//! tight. Those are then solved exactly, and the result must satisfy all the others.

use dashu_ratio::RBig;

use super::{LinearProgram, Row, Terms, dense, dot};
use crate::base::fraction::{read, roughly};
use crate::base::tolerance::ABSOLUTE;
use crate::mip::Mip;
use crate::model::Model;

/// Gaussian elimination is done on at most this many unknowns.
const MOST_UNKNOWNS: usize = 200;
const MOST_NONZEROS: usize = 200_000;

/// Linear equations, in which some unknowns are known from the start.
#[derive(Clone)]
struct System {
    known: Vec<Option<RBig>>,
    equations: Vec<(Terms, RBig)>,
}

impl System {
    /// An unknown that the equations leave open gets its `fallback`, if there is one.
    fn solve(&self, fallback: impl Fn(usize) -> Option<RBig>) -> Option<Vec<RBig>> {
        let unknowns: Vec<usize> =
            (0..self.known.len()).filter(|&x| self.known[x].is_none()).collect();
        if unknowns.len() > MOST_UNKNOWNS {
            return None;
        }
        let mut values: Vec<RBig> =
            self.known.iter().map(|x| x.clone().unwrap_or_default()).collect();
        let mut echelon = Echelon::default();
        for (terms, right) in &self.equations {
            let place = |(x, a): &(usize, RBig)| Some((unknowns.binary_search(x).ok()?, a.clone()));
            let mut row = dense(&terms.iter().filter_map(place).collect::<Terms>(), unknowns.len());
            row.push(right - dot(terms, &values));
            if echelon.add(row) == Some(unknowns.len()) {
                return None;
            }
        }
        let open = (0..unknowns.len()).filter(|&place| !echelon.has_pivot(place));
        let open: Terms = open.map(|x| Some((x, fallback(unknowns[x])?))).collect::<Option<_>>()?;
        for (pivot, row) in &echelon.rows {
            values[unknowns[*pivot]] = &row[unknowns.len()] - dot(&open, row);
        }
        for (place, value) in open {
            values[unknowns[place]] = value;
        }
        Some(values)
    }
}

/// Rows in reduced echelon form, each with the place of its leading 1.
#[derive(Clone, Default)]
pub struct Echelon {
    pub rows: Vec<(usize, Vec<RBig>)>,
}

impl Echelon {
    /// Returns the new row's pivot, or None if it follows from the others.
    pub fn add(&mut self, mut new: Vec<RBig>) -> Option<usize> {
        for (pivot, row) in &self.rows {
            let factor = new[*pivot].clone();
            subtract(&mut new, &factor, row);
        }
        let pivot = new.iter().position(|a| !a.is_zero())?;
        let new: Vec<RBig> = new.iter().map(|a| a / &new[pivot]).collect();
        for (_, row) in &mut self.rows {
            let factor = row[pivot].clone();
            subtract(row, &factor, &new);
        }
        self.rows.push((pivot, new));
        Some(pivot)
    }

    pub fn has_pivot(&self, place: usize) -> bool {
        self.rows.iter().any(|(pivot, _)| *pivot == place)
    }
}

/// Takes `factor` times `other` from the row.
pub fn subtract(row: &mut [RBig], factor: &RBig, other: &[RBig]) {
    if factor.is_zero() {
        return;
    }
    for (entry, other) in row.iter_mut().zip(other).filter(|(_, other)| !other.is_zero()) {
        *entry -= factor * other;
    }
}

pub fn is_near(exact: &RBig, rounded: f64) -> bool {
    rounded.is_finite() && (roughly(exact) - rounded).abs() <= ABSOLUTE * rounded.abs().max(1.0)
}

/// An LP whose numbers are all exact, with a vertex of it.
pub struct Vertex {
    pub lp: LinearProgram,
    pub point: Vec<RBig>,
    /// The rows that hold with equality.
    tight: Vec<usize>,
    /// The variables that lie at a bound.
    at_bounds: Vec<Option<RBig>>,
}

impl Vertex {
    /// The integers of `lp` count as continuous. Within a face, a short value stays as it is.
    pub fn near(model: &Model, lp: &Mip, near: &[f64]) -> Option<Self> {
        let lp = (lp.size().nonzeros <= MOST_NONZEROS).then(|| LinearProgram::of(model, lp))?;
        let at_bound = |(variable, &value): (&super::Variable, &f64)| {
            let ends = [&variable.lower, &variable.upper, &Some(RBig::ZERO)];
            let is_at = |end: &&RBig| (roughly(end) - value).abs() <= 1e-3 * ABSOLUTE * value.abs();
            ends.into_iter().flatten().find(is_at).cloned()
        };
        let at_bounds = lp.variables.iter().zip(near).map(at_bound).collect();
        let is_tight = |&position: &usize| {
            let Row { terms, right, .. } = &lp.rows[position];
            let parts = terms.iter().map(|(x, a)| roughly(a) * near[*x]);
            let largest = parts.clone().map(f64::abs).fold(1.0, f64::max);
            (parts.sum::<f64>() - roughly(right)).abs() <= 1e-3 * ABSOLUTE * largest
        };
        let tight = (0..lp.rows.len()).filter(is_tight).collect();
        let mut vertex = Self { lp, point: Vec::new(), tight, at_bounds };
        vertex.point = vertex
            .primal()
            .solve(|x| Some(read(near[x])).filter(|it| it.doubt.is_zero()).map(|it| it.value))?;
        let is_the_one = vertex.point.iter().zip(near).all(|(exact, &near)| is_near(exact, near));
        (vertex.lp.inexact.is_none() && is_the_one && vertex.lp.holds_at(&vertex.point))
            .then_some(vertex)
    }

    fn primal(&self) -> System {
        let equation =
            |&row: &usize| (self.lp.rows[row].terms.clone(), self.lp.rows[row].right.clone());
        System {
            known: self.at_bounds.clone(),
            equations: self.tight.iter().map(equation).collect(),
        }
    }

    pub fn value(&self) -> RBig {
        self.lp.value_at(&self.point)
    }

    /// The right sides of this row at which the vertex, moving with it, runs into a constraint.
    pub fn limits_of_right_side(&self, row: usize) -> Vec<RBig> {
        let right = &self.lp.rows[row].right;
        let Ok(place) = self.tight.binary_search(&row) else {
            return vec![dot(&self.lp.rows[row].terms, &self.point)];
        };
        let mut moved = self.primal();
        moved.equations[place].1 += RBig::ONE;
        let distances = |point: &[RBig]| {
            let to_rows = self.lp.rows.iter().map(|row| row.slack_at(point));
            let to_bounds = self.lp.variables.iter().zip(point).flat_map(|(variable, value)| {
                [&variable.lower, &variable.upper].into_iter().flatten().map(move |end| value - end)
            });
            to_rows.chain(to_bounds).collect::<Vec<_>>()
        };
        let after = moved.solve(|_| None).map(|point| distances(&point)).unwrap_or_default();
        roots(right, &distances(&self.point), &after)
    }
}

/// The duals and the reduced costs at a vertex.
pub struct Multipliers {
    pub duals: Vec<RBig>,
    pub reduced_costs: Vec<RBig>,
    /// Each variable's column of the matrix, and its cost.
    columns: Vec<(Terms, RBig)>,
    system: System,
    /// The variables whose reduced cost is 0.
    basic: Vec<usize>,
}

impl Multipliers {
    pub fn near(lp: &LinearProgram, duals: &[f64], reduced_costs: &[f64]) -> Option<Self> {
        let costs = dense(&lp.objective.terms, lp.variables.len());
        let mut columns: Vec<_> = costs.into_iter().map(|cost| (Terms::new(), cost)).collect();
        for (position, row) in lp.rows.iter().enumerate() {
            for (x, a) in &row.terms {
                columns[*x].0.push((position, a.clone()));
            }
        }
        let is_zero = |value: f64| value.abs() <= 1e-3 * ABSOLUTE;
        let basic: Vec<usize> = (0..columns.len()).filter(|&x| is_zero(reduced_costs[x])).collect();
        let system = System {
            known: duals.iter().map(|&dual| is_zero(dual).then_some(RBig::ZERO)).collect(),
            equations: basic.iter().map(|&x| columns[x].clone()).collect(),
        };
        let exact = system.solve(|_| None)?;
        let reduced_costs = reduced(&columns, &exact);
        Some(Self { duals: exact, reduced_costs, columns, system, basic })
    }

    /// The costs of this variable at which a dual or a reduced cost changes its sign.
    pub fn limits_of_cost(&self, variable: usize) -> Vec<RBig> {
        let cost = &self.columns[variable].1;
        let Ok(place) = self.basic.binary_search(&variable) else {
            return vec![cost - &self.reduced_costs[variable]];
        };
        let mut moved = self.system.clone();
        moved.equations[place].1 += RBig::ONE;
        let all = |duals: Vec<RBig>| [reduced(&self.columns, &duals), duals].concat();
        roots(cost, &all(self.duals.clone()), &moved.solve(|_| None).map(all).unwrap_or_default())
    }
}

fn reduced(columns: &[(Terms, RBig)], duals: &[RBig]) -> Vec<RBig> {
    columns.iter().map(|(column, cost)| cost - dot(column, duals)).collect()
}

/// Some amounts are `before` at `from`, and `after` one unit further. Returns `from`, and where
/// each of them is 0.
fn roots(from: &RBig, before: &[RBig], after: &[RBig]) -> Vec<RBig> {
    let moving = before.iter().zip(after).filter(|(before, after)| before != after);
    moving.map(|(before, after)| from + before / (before - after)).chain([from.clone()]).collect()
}
