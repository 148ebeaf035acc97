//! The duals and ranges of an LP's optimum. Only HiGHS gives ranges, so it is asked whichever
//! solver is chosen.

use crate::base::error::{Error, Result};
use crate::base::options::{Options, Solver};
use crate::model::Domain;
use crate::reformulate::{Linear, Mip, Origin, RowSense};
use crate::solve::certificate::{is_feasible, proves_optimal};
use crate::solve::engine::{self, Claim, Tuning};
use crate::solve::range::is_in_range;

/// How an LP's optimum responds to its numbers. Within a range the basis stays optimal.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    /// The vertex that the ranges are for.
    pub values: Vec<f64>,
    pub duals: Vec<f64>,
    pub reduced_costs: Vec<f64>,
    pub cost_ranges: Vec<[f64; 2]>,
    pub rhs_ranges: Vec<[f64; 2]>,
}

/// Duals and ranges of an LP that has an optimum, and whether they can be relied on.
pub fn sensitivity(lp: &Mip, options: &Options) -> Result<Option<(Sensitivity, bool)>> {
    let padded = with_an_entry(lp);
    let options = options.clone().solver(Solver::Highs);
    let mut likely = None;
    for tight_tolerances in [false, true] {
        let tuning = Tuning { without_presolve: true, tight_tolerances, with_sensitivity: true };
        let reply = engine::run(&padded, tuning, &options)?;
        let is_proved = proves_optimal(&padded, &reply);
        if reply.claim == Claim::Stopped {
            return Err(Error::stopped());
        }
        if let Some(mut found) = reply.sensitivity {
            let holds = is_feasible(&padded, &found.values);
            found.values.pop();
            if holds && is_proved {
                return Ok(Some((found, true)));
            }
            likely = likely.or(Some((found, holds && is_in_range(lp))));
        }
    }
    Ok(likely)
}

/// HiGHS has no basis to range unless the matrix has an entry, so a column and a row of no
/// consequence are added.
fn with_an_entry(lp: &Mip) -> Mip {
    let mut padded = lp.clone();
    padded.columns.push(Domain::continuous(0.0, 1.0));
    let always_negative = Linear::column(lp.columns.len() as u32).shifted(-2.0);
    padded.add_row(&always_negative, RowSense::Le, Origin::EXTRA);
    padded
}
