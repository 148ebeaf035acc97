//! Linear programs, for relaxations and for analysis: change a clone of the [`Mip`] and solve again.

use super::engine::{self, Claim, Tuning};
use super::scaling::check_range;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Solver};
use crate::model::{Domain, Model, TOLERANCE};
use crate::reformulate::{Linear, Mip, Origin, Row, RowSense};

#[derive(Clone, Debug)]
pub enum Lp {
    Optimal { values: Vec<f64>, objective: f64 },
    Infeasible,
    Unbounded,
}

impl Lp {
    pub fn objective(&self) -> Option<f64> {
        if let Lp::Optimal { objective, .. } = self { Some(*objective) } else { None }
    }
}

/// How an LP's optimum responds to its numbers. Within a range the basis stays optimal.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    pub duals: Vec<f64>,
    pub reduced_costs: Vec<f64>,
    pub cost_ranges: Vec<[f64; 2]>,
    pub rhs_ranges: Vec<[f64; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presolve {
    On,
    Off,
}

/// Solves the LP relaxation, and checks the point against the rows.
pub fn solve_lp(model: &Model, mip: &Mip, presolve: Presolve, options: &Options) -> Result<Lp> {
    check_range(model, mip)?;
    let lp = mip.relaxed();
    // Presolve is sometimes wrong that there is no optimum, so only a run without it may say so.
    let attempts = [(false, false), (true, false), (true, true)];
    for (without_presolve, tight_tolerances) in
        attempts.into_iter().skip(usize::from(presolve == Presolve::Off))
    {
        let reply =
            engine::run(&lp, Tuning { without_presolve, tight_tolerances, ..Tuning::default() }, options)?;
        match (reply.claim, reply.values) {
            (Claim::Stopped, _) => return Err(Error::stopped()),
            (Claim::Optimal, Some(values)) if lp.rows().all(|row| satisfies(row, &values)) => {
                let values: Vec<f64> = values.into_iter().map(without_noise).collect();
                return Ok(Lp::Optimal { objective: without_noise(lp.objective.value(&values)), values });
            }
            (Claim::Infeasible, _) if without_presolve => return Ok(Lp::Infeasible),
            (Claim::UnboundedOrInfeasible, _) if without_presolve && !lp.objective.terms.is_empty() => {
                let feasible =
                    solve_lp(model, &lp.without_objective(), presolve, options)?.objective().is_some();
                return Ok(if feasible { Lp::Unbounded } else { Lp::Infeasible });
            }
            _ => {}
        }
    }
    Err(Error::new(ErrorKind::Unverified, "the solver gave no answer to the LP that passes verification"))
}

/// Duals and ranges of an LP that has an optimum.
pub fn sensitivity(lp: &Mip, options: &Options) -> Result<Sensitivity> {
    let tuning = Tuning { without_presolve: true, with_sensitivity: true, ..Tuning::default() };
    // HiGHS has no basis to range unless the matrix has an entry, so a column and a row of no consequence are added.
    let (mut lp, spare) = (lp.clone(), Linear::column(lp.columns.len() as u32));
    lp.columns.push(Domain::continuous(0.0, 1.0));
    lp.add_row(&spare.shifted(-2.0), RowSense::Le, Origin::EXTRA);
    let reply = engine::run(&lp, tuning, &options.clone().solver(Solver::Highs))?;
    match (reply.claim, reply.sensitivity) {
        (_, Some(sensitivity)) => Ok(sensitivity),
        (Claim::Stopped, _) => Err(Error::stopped()),
        _ => Err(Error::new(ErrorKind::Unverified, "the solver gave no duals")),
    }
}

fn satisfies(row: Row, values: &[f64]) -> bool {
    let largest =
        row.terms().map(|(column, a)| a.abs() * values[column as usize].abs().max(1.0)).fold(0.0, f64::max);
    let difference = row.difference().value(values);
    row.sense.signs().iter().all(|sign| sign * difference <= TOLERANCE * largest)
}

/// Turns 2.9999999999999996 into 3, and -0 into 0.
pub fn without_noise(value: f64) -> f64 {
    let rounded = (value * 1e6).round() / 1e6;
    let noise = if rounded == 0.0 { 1e-13 } else { (1e-13 * value.abs().max(10.0)).min(1e-7) };
    if (value - rounded).abs() <= noise { rounded + 0.0 } else { value }
}
