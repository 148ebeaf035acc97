//! The propagator for a table of numbers that variables subscript.
//!
//! ```text
//! before   p = price[k], with the prices 9 4 7 6, and p ≥ 7
//! after    k ≤ 3, and k ≠ 2
//! ```
//!
//! A row is ruled out once some variable can no longer take its value in that row. Each variable's
//! bounds then close in on the rows that are left.

use std::ops::Range;
use std::sync::Arc;

use super::{Conflict, Propagator, Store};
use crate::cp::globals::{Column, Table};
use crate::cp::problem::Literal;

#[derive(Clone)]
pub struct TableLookup {
    table: Arc<Table>,
    /// For each column, the rows in the order of its values.
    orders: Arc<[Vec<u32>]>,
    bounds: Vec<[i64; 2]>,
    /// The weakest bounds that rule out some rows.
    needed: Vec<[i64; 2]>,
}

impl Propagator for TableLookup {
    fn variables(&self) -> Vec<usize> {
        self.table.variables().collect()
    }

    fn propagate(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        let (table, orders) = (Arc::clone(&self.table), Arc::clone(&self.orders));
        let bounds = |column: &Column| [store.lower(column.variable), store.upper(column.variable)];
        self.bounds.clear();
        self.bounds.extend(table.columns.iter().map(bounds));
        for (place, (column, order)) in table.columns.iter().zip(&*orders).enumerate() {
            let left = self.close_in(place, order, store)?;
            let Some(equals) = &column.equals else { continue };
            let value = |row: &u32| column.values[*row as usize];
            for rows in order[left].chunk_by(|a, b| value(a) == value(b)) {
                let has_it = equals[rows[0] as usize];
                if !store.holds(!has_it) && !rows.iter().any(|&row| self.allows(row, store)) {
                    self.give_reasons(rows, store);
                    store.infer(!has_it)?;
                }
            }
        }
        Ok(())
    }
}

impl TableLookup {
    pub fn new(table: Table) -> Self {
        let order = |column: &Column| {
            let mut rows: Vec<u32> = (0..column.values.len() as u32).collect();
            rows.sort_by_key(|&row| column.values[row as usize]);
            rows
        };
        let orders = table.columns.iter().map(order).collect();
        Self { table: Arc::new(table), orders, bounds: Vec::new(), needed: Vec::new() }
    }

    /// Moves a column's bounds to the first and the last row that is left. Returns where in the
    /// order those two and the rows between them are.
    fn close_in(
        &mut self,
        place: usize,
        order: &[u32],
        store: &mut impl Store,
    ) -> Result<Range<usize>, Conflict> {
        let Column { variable, ref values, .. } = self.table.columns[place];
        let [lower, upper] = self.bounds[place];
        let from = order.partition_point(|&row| values[row as usize] < lower);
        let until = order.partition_point(|&row| values[row as usize] <= upper);
        let is_left = |position: &usize| self.allows(order[*position], store);
        let ends = (from..until).find(is_left).zip((from..until).rfind(is_left));
        let Some((first, last)) = ends else {
            self.give_reasons(&order[from..until], store);
            store.because(Literal::AtLeast(variable, lower));
            store.because(Literal::AtMost(variable, upper));
            return store.infer(Literal::FALSE).map(|()| 0..0);
        };
        let [least, most] = [first, last].map(|position| values[order[position] as usize]);
        let below = from + order[from..first].partition_point(|&row| values[row as usize] < least);
        let above = last + order[last..until].partition_point(|&row| values[row as usize] <= most);
        store.spend(4 * (4 + first - from + until - last));
        if least > lower {
            self.give_reasons(&order[from..below], store);
            store.because(Literal::AtLeast(variable, lower));
            store.infer(Literal::AtLeast(variable, least))?;
        }
        if most < upper {
            self.give_reasons(&order[above..until], store);
            store.because(Literal::AtMost(variable, upper));
            store.infer(Literal::AtMost(variable, most))?;
        }
        self.bounds[place] = [least, most];
        Ok(below..above)
    }

    fn allows(&self, row: u32, store: &impl Store) -> bool {
        let row = row as usize;
        self.table.columns.iter().zip(&self.bounds).all(|(column, &[lower, upper])| {
            (lower..=upper).contains(&column.values[row])
                && column.equals.as_ref().is_none_or(|equals| !store.holds(!equals[row]))
        })
    }

    /// Gives the reasons why these rows are ruled out.
    fn give_reasons(&mut self, rows: &[u32], store: &mut impl Store) {
        const NONE: [i64; 2] = [i64::MIN, i64::MAX];
        let columns = &self.table.columns;
        self.needed.clear();
        self.needed.resize(columns.len(), NONE);
        for row in rows.iter().map(|&row| row as usize) {
            let first_outside = |bounds: &[[i64; 2]]| {
                let is_outside = |(column, &[lower, upper]): (&Column, &[i64; 2])| {
                    !(lower..=upper).contains(&column.values[row])
                };
                columns.iter().zip(bounds).position(is_outside)
            };
            if first_outside(&self.needed).is_some() {
                continue;
            }
            if let Some(place) = first_outside(&self.bounds) {
                let value = columns[place].values[row];
                let is_below = value < self.bounds[place][0];
                self.needed[place][usize::from(!is_below)] = value + if is_below { 1 } else { -1 };
            } else {
                let mut holes = columns.iter().filter_map(|column| column.equals.as_ref());
                let hole = holes.find(|equals| store.holds(!equals[row]));
                store.because(hole.map_or(Literal::TRUE, |equals| !equals[row]));
            }
        }
        for (column, &[lower, upper]) in columns.iter().zip(&self.needed) {
            if lower != NONE[0] {
                store.because(Literal::AtLeast(column.variable, lower));
            }
            if upper != NONE[1] {
                store.because(Literal::AtMost(column.variable, upper));
            }
        }
    }
}
