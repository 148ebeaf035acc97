//! Every optimal assignment of the declared integer variables, once.
//!
//! The search keeps disjoint boxes of those variables, each with at most one known solution. When a box yields
//! a second one, it is split between the two.

use super::decide;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::{Domain, Model};
use crate::reformulate::{Linear, Mip, Origin, RowSense};
use crate::solve::{Solution, is_in_range, lp_gap, tie};

pub struct Optima {
    pub solutions: Vec<Solution>,
    pub complete: bool,
    /// Why the list is not known to be complete, unless it was cut short.
    pub doubt: Option<Error>,
}

pub fn optima(
    model: &Model,
    mip: &Mip,
    first: Solution,
    most: Option<usize>,
    options: &Options,
) -> Result<Optima> {
    let integers: Vec<usize> =
        (0..model.domains.len()).filter(|&column| mip.columns[column].integer).collect();
    let sign = mip.sense.sign();
    let optimum = first.objective;
    let tolerance = tie(mip, &first.values);
    let optimal = near_optimal(mip, &first);
    let (mut solutions, mut boxes) = (vec![first], vec![(mip.columns.clone(), Some(0))]);
    while let Some((columns, known)) = boxes.pop() {
        let mut query = optimal.clone();
        query.columns.clone_from(&columns);
        if let Some(values) = known.map(|known| &solutions[known].values) {
            // One row can rule out a corner of the box only, so an inner solution first gets a box of its own.
            if let Some(&column) = integers.iter().find(|&&column| {
                columns[column].lower < values[column] && values[column] < columns[column].upper
            }) {
                let [below, rest] = split(&columns, column, values[column] - 1.0);
                boxes.extend([(below, None), (rest, known)]);
                continue;
            }
            query.add_row(
                &distance_from_corner(&columns, &integers, values).shifted(-1.0),
                RowSense::Ge,
                Origin::EXTRA,
            );
        }
        let found = match decide(model, &query, options) {
            Err(error) if error.is_undecided() => {
                return Ok(Optima { solutions, complete: false, doubt: (!error.is_stop()).then_some(error) });
            }
            outcome => outcome?.optimal().filter(|found| sign * (found.objective - optimum) <= tolerance),
        };
        let Some(found) = found else { continue };
        if most.is_some_and(|most| solutions.len() >= most) {
            return Ok(Optima { solutions, complete: false, doubt: None });
        }
        let new = Some(solutions.len());
        let old = known.map(|known| &solutions[known].values);
        match old.and_then(|old| {
            integers
                .iter()
                .map(|&column| (column, old[column]))
                .find(|&(column, value)| value != found.values[column])
        }) {
            Some((column, old)) => {
                let [below, above] = split(&columns, column, old.min(found.values[column]));
                boxes.extend(if old < found.values[column] {
                    [(above, new), (below, known)]
                } else {
                    [(above, known), (below, new)]
                });
            }
            None => boxes.push((columns, new)),
        }
        solutions.push(found);
    }
    Ok(Optima { solutions, complete: true, doubt: None })
}

/// The MIP with a row that lets the solver give up early on a box without an optimum. The row is generous, and
/// decides nothing: it is left out where its size would cost the solver's word.
fn near_optimal(mip: &Mip, best: &Solution) -> Mip {
    let mut limited = mip.clone();
    let margin =
        mip.step_of_terms(&mip.objective).map_or(0.0, |step| step / 2.0) + 10.0 * lp_gap(mip, &best.values);
    let loss = mip.objective.clone().shifted(-best.objective).scaled(mip.sense.sign());
    limited.add_row(&loss.shifted(-margin), RowSense::Le, Origin::EXTRA);
    if mip.objective.terms.is_empty() || !is_in_range(&limited) { mip.clone() } else { limited }
}

fn split(columns: &[Domain], column: usize, last_below: f64) -> [Vec<Domain>; 2] {
    let [mut below, mut above] = [columns.to_vec(), columns.to_vec()];
    (below[column].upper, above[column].lower) = (last_below, last_below + 1.0);
    [below, above]
}

/// Σ |x − corner| over the integer columns, which is linear within the box.
fn distance_from_corner(columns: &[Domain], integers: &[usize], corner: &[f64]) -> Linear {
    let mut distance = Linear::default();
    for &column in integers.iter().filter(|&&column| columns[column].lower < columns[column].upper) {
        let inward = if corner[column] == columns[column].lower { 1.0 } else { -1.0 };
        distance.add(inward, &Linear::column(column as u32).shifted(-corner[column]));
    }
    distance
}
