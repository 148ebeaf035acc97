//! Measures large columns and rows in larger units. Each unit is a power of two, which loses no
//! digit.

use crate::base::tolerance::SMALLEST_IN_LARGER_UNITS;
use crate::model::Domain;
use crate::reformulate::{Linear, Mip, Origin, RowSense};
use crate::solve::range::{LARGEST, largest_finite_bound};

/// The least power of two that brings a number into the solver's range.
fn unit_for(size: f64) -> f64 {
    (size / LARGEST).max(1.0).log2().ceil().exp2()
}

/// A continuous column is as large as its bounds, or without them as large as its rows could make
/// it.
pub fn column_units(columns: &[Domain], rows: &[(Linear, RowSense)]) -> Vec<f64> {
    let mut sizes: Vec<f64> = columns.iter().map(largest_finite_bound).collect();
    for (row, _) in rows {
        let largest = numbers(row).fold(0.0, f64::max);
        for &(column, a) in &row.terms {
            let column = column as usize;
            if columns[column].lower.is_infinite() || columns[column].upper.is_infinite() {
                sizes[column] = sizes[column].max(largest / a.abs().max(1.0));
            }
        }
    }
    let unit = |(domain, size): (&Domain, f64)| if domain.integer { 1.0 } else { unit_for(size) };
    columns.iter().zip(sizes).map(unit).collect()
}

/// The sizes of a row's numbers, but for zeros.
fn numbers(row: &Linear) -> impl Iterator<Item = f64> {
    let all = row.terms.iter().map(|term| term.1).chain([row.constant]);
    all.filter(|number| *number != 0.0).map(f64::abs)
}

/// Adds the rows in the new units. False if that takes some number out of the solver's sight.
pub fn change_units(mip: &mut Mip, rows: Vec<(Linear, RowSense)>, units: &[f64]) -> bool {
    let mut is_in_sight = true;
    for (column, &unit) in mip.columns.iter_mut().zip(units) {
        column.lower /= unit;
        column.upper /= unit;
        is_in_sight &= unit == 1.0
            || [column.lower, column.upper]
                .iter()
                .all(|end| *end == 0.0 || end.abs() >= SMALLEST_IN_LARGER_UNITS);
    }
    for (column, cost) in &mut mip.objective.terms {
        *cost *= units[*column as usize];
    }
    for (mut row, sense) in rows {
        let mut largest_unit: f64 = 1.0;
        for (column, a) in &mut row.terms {
            *a *= units[*column as usize];
            largest_unit = largest_unit.max(units[*column as usize]);
        }
        let unit = unit_for(numbers(&row).fold(0.0, f64::max)).max(largest_unit);
        let row = row.scaled(1.0 / unit);
        is_in_sight &= unit == 1.0 || numbers(&row).all(|size| size >= SMALLEST_IN_LARGER_UNITS);
        mip.add_row(&row, sense, Origin::EXTRA);
    }
    is_in_sight
}
