//! The two-phase simplex method, as a textbook has it.
//!
//! Phase 1 minimises the sum of the artificial columns. If that reaches 0, the tableau has a vertex
//! of the LP, and phase 2 moves from there to the best one. Each phase repeats three steps: choose
//! a column that improves the objective, find the row that limits it, and pivot.

use std::collections::{BTreeMap, VecDeque};

use dashu_ratio::RBig;

use super::own_pivots::{Mistake, check};
use super::standard::StandardForm;
use super::tableau::Tableau;
use crate::base::control::Control;
use crate::base::error::Result;
use crate::model::Sense;
use crate::questions::lp::dense;

/// Which of the improving columns enters the basis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PivotRule {
    /// The column that improves the objective most for each unit
    #[default]
    Dantzig,
    /// The first column, which rules out cycling
    Bland,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Rule(PivotRule),
    /// The user chose it.
    Given,
    /// An artificial column is still basic at the end of phase 1.
    DrivingOut,
}

#[derive(Clone, Copy, Debug)]
pub struct Pivot {
    pub row: usize,
    pub column: usize,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Optimal,
    Infeasible,
    /// Nothing limits this column.
    Unbounded(usize),
    Mistake(Mistake),
    TooManyPivots,
}

pub struct Method<'a> {
    pub form: &'a StandardForm,
    pub tableau: Tableau,
    pub rule: PivotRule,
    /// The user's entering and leaving columns, which go first.
    pub given: VecDeque<[usize; 2]>,
    pub pivots_left: usize,
    /// The earlier tableaux, each with its pivot unless it ends phase 1. None if nobody reads them.
    pub history: Option<Vec<(Tableau, Option<Pivot>)>>,
    /// The numbers of two tableaux with the same basis.
    pub cycle: Option<[usize; 2]>,
    pub control: &'a Control,
}

impl Method<'_> {
    pub fn run(&mut self) -> Result<Ending> {
        let StandardForm { columns, first_artificial, objective, .. } = self.form;
        if *first_artificial < columns.len() {
            let is_artificial =
                (0..columns.len()).map(|x| RBig::from(u8::from(x >= *first_artificial)));
            self.tableau.aim_at(Sense::Minimize, is_artificial.collect(), RBig::ZERO);
            match self.optimise()? {
                Ending::Optimal if self.tableau.value.is_zero() => self.end_phase_one(),
                Ending::Optimal => return Ok(Ending::Infeasible),
                other => return Ok(other),
            }
        }
        let (sense, constant, costs) = objective.clone();
        self.tableau.phase = 2;
        self.tableau.aim_at(sense, dense(&costs, *first_artificial), constant);
        self.optimise()
    }

    /// Pivots until no column improves the objective.
    pub fn optimise(&mut self) -> Result<Ending> {
        let mut seen = BTreeMap::new();
        loop {
            self.control.check("pivoting")?;
            if self.tableau.phase == 1 && self.tableau.value.is_zero() {
                return Ok(Ending::Optimal);
            }
            // Degenerate pivots can lead back to an earlier basis. Bland's rule never does.
            let mut basis = self.tableau.basis.clone();
            basis.sort_unstable();
            let number = self.history.as_ref().map_or(0, Vec::len);
            if let Some(earlier) = seen.insert(basis, number)
                && self.rule == PivotRule::Dantzig
            {
                (self.cycle, self.rule) = (Some([earlier, number]), PivotRule::Bland);
            }
            match self.next_pivot() {
                Ok(_) if self.pivots_left == 0 => return Ok(Ending::TooManyPivots),
                Ok(pivot) => self.take(pivot),
                Err(ending) => return Ok(ending),
            }
        }
    }

    fn next_pivot(&mut self) -> Result<Pivot, Ending> {
        let tableau = &self.tableau;
        if let Some(given) = self.given.pop_front() {
            let row = check(tableau, given).map_err(Ending::Mistake)?;
            return Ok(Pivot { row, column: given[0], reason: Reason::Given });
        }
        let column = match self.rule {
            // Of equal gains this takes the last that it sees, which is the first column.
            PivotRule::Dantzig => {
                tableau.improving_columns().rev().max_by_key(|&x| tableau.gain(x))
            }
            PivotRule::Bland => tableau.improving_columns().next(),
        };
        let column = column.ok_or(Ending::Optimal)?;
        let row = tableau.ratio_test(column).ok_or(Ending::Unbounded(column))?;
        Ok(Pivot { row, column, reason: Reason::Rule(self.rule) })
    }

    fn take(&mut self, pivot: Pivot) {
        self.record(Some(pivot));
        self.tableau.pivot(pivot.row, pivot.column);
        self.pivots_left = self.pivots_left.saturating_sub(1);
    }

    /// An artificial column that is still basic is 0, so any other column of its row can replace
    /// it. If there is none, the row follows from the other rows, and is dropped.
    fn end_phase_one(&mut self) {
        let real = self.form.first_artificial;
        for row in 0..self.tableau.rows.len() {
            let other = self.tableau.rows[row][..real].iter().position(|entry| !entry.is_zero());
            if let Some(column) = other.filter(|_| self.tableau.basis[row] >= real) {
                // The user may have planned for this pivot.
                let leaving = self.tableau.basis[row];
                let entries = &self.tableau.rows[row];
                let fits = |given: &mut [usize; 2]| {
                    given[1] == leaving && given[0] < real && !entries[given[0]].is_zero()
                };
                let column = self.given.pop_front_if(fits).map_or(column, |given| given[0]);
                self.take(Pivot { row, column, reason: Reason::DrivingOut });
            }
        }
        self.record(None);
        let Tableau { basis, rows, right, .. } = &mut self.tableau;
        while let Some(row) = basis.iter().position(|&column| column >= real) {
            _ = (basis.remove(row), rows.remove(row), right.remove(row));
        }
        for row in rows {
            row.truncate(real);
        }
    }

    fn record(&mut self, pivot: Option<Pivot>) {
        if let Some(history) = &mut self.history {
            history.push((self.tableau.clone(), pivot));
        }
    }
}
