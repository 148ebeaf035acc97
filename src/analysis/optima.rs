//! Every optimal assignment of the declared integer variables, once.
//!
//! The search keeps disjoint boxes of those variables, each with at most one known solution. When a box yields
//! a second one, it is split between the two.

use super::decide;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::{Domain, Model};
use crate::reformulate::{Linear, Mip, Origin, RowSense};
use crate::solve::{Solution, objective_tolerance};

pub struct Optima {
    pub solutions: Vec<Solution>,
    pub complete: bool,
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
    let (sign, optimum, tolerance) =
        (mip.sense.sign(), first.objective, objective_tolerance(mip, &first.values));
    let mut optimal = mip.clone();
    if !mip.objective.terms.is_empty() {
        optimal.add_row(
            &mip.objective.clone().shifted(-optimum).scaled(sign).shifted(-tolerance),
            RowSense::Le,
            Origin::EXTRA,
        );
    }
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
            Err(error) if error.is_stop() => return Ok(Optima { solutions, complete: false }),
            outcome => outcome?.optimal().filter(|found| sign * (found.objective - optimum) <= tolerance),
        };
        let Some(found) = found else { continue };
        if most.is_some_and(|most| solutions.len() >= most) {
            return Ok(Optima { solutions, complete: false });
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
    Ok(Optima { solutions, complete: true })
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
