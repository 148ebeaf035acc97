//! A simplex tableau, and the pivot.
//!
//! Row i says `Σ rows[i][j] x_j = right[i]`, and its basic column stands in no other row. All other
//! columns are 0 at the tableau's vertex. The objective is `value + Σ costs[j] x_j`.

use dashu_ratio::RBig;

use crate::model::Sense;
use crate::questions::lp::exact_values::subtract;

#[derive(Clone, Debug)]
pub struct Tableau {
    /// 1 while it looks for any vertex, and 2 while it looks for the best.
    pub phase: u8,
    /// The basic column of each row.
    pub basis: Vec<usize>,
    pub rows: Vec<Vec<RBig>>,
    pub right: Vec<RBig>,
    pub sense: Sense,
    /// The reduced costs, which are 0 in the basic columns.
    pub costs: Vec<RBig>,
    pub value: RBig,
}

impl Tableau {
    /// Takes a new objective, and writes it without the basic columns.
    pub fn aim_at(&mut self, sense: Sense, costs: Vec<RBig>, constant: RBig) {
        (self.sense, self.costs, self.value) = (sense, costs, constant);
        for row in 0..self.rows.len() {
            self.clear_cost(row);
        }
    }

    /// By how much one unit of the column improves the objective.
    pub fn gain(&self, column: usize) -> RBig {
        if self.sense == Sense::Maximize {
            self.costs[column].clone()
        } else {
            -&self.costs[column]
        }
    }

    pub fn improving_columns(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.costs.len()).filter(|&column| self.gain(column) > RBig::ZERO)
    }

    /// How far the column can rise before this row's basic column is 0. None if that never falls.
    pub fn ratio(&self, row: usize, column: usize) -> Option<RBig> {
        let entry = &self.rows[row][column];
        (*entry > RBig::ZERO).then(|| &self.right[row] / entry)
    }

    /// The row with the least ratio. A tie goes to the first basic column.
    pub fn ratio_test(&self, column: usize) -> Option<usize> {
        let limit = |row: usize| Some((self.ratio(row, column)?, self.basis[row], row));
        (0..self.rows.len()).filter_map(limit).min().map(|(_, _, row)| row)
    }

    /// The column takes the place of the row's basic column.
    pub fn pivot(&mut self, row: usize, column: usize) {
        let entry = self.rows[row][column].clone();
        let pivot_row: Vec<RBig> = self.rows[row].iter().map(|a| a / &entry).collect();
        let step = &self.right[row] / &entry;
        for (other, right) in self.rows.iter_mut().zip(&mut self.right) {
            let factor = other[column].clone();
            subtract(other, &factor, &pivot_row);
            *right -= factor * &step;
        }
        (self.rows[row], self.right[row], self.basis[row]) = (pivot_row, step, column);
        self.clear_cost(row);
    }

    /// The value of each column.
    pub fn vertex(&self) -> Vec<RBig> {
        let mut vertex = vec![RBig::ZERO; self.costs.len()];
        for (&column, value) in self.basis.iter().zip(&self.right) {
            vertex[column] = value.clone();
        }
        vertex
    }

    /// How each column changes as this one rises by 1.
    pub fn edge(&self, column: usize) -> Vec<RBig> {
        let mut edge = vec![RBig::ZERO; self.costs.len()];
        edge[column] = RBig::ONE;
        for (&basic, row) in self.basis.iter().zip(&self.rows) {
            edge[basic] = -&row[column];
        }
        edge
    }

    /// Puts the row into the objective, in the place of its basic column.
    fn clear_cost(&mut self, row: usize) {
        let cost = self.costs[self.basis[row]].clone();
        subtract(&mut self.costs, &cost, &self.rows[row]);
        self.value += cost * &self.right[row];
    }
}
