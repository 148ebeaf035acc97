//! `alldiff` in, a condition out.
//!
//! Integer variables with few values get a binary for each value, and no value is taken twice: a much tighter
//! relaxation than the disjunction for each pair that everything else gets.

use std::collections::BTreeMap;

use super::builder::Builder;
use super::normal::Condition;
use super::{Linear, RowSense, Rule};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::model::{Expr, Relation};

/// A variable has few values if there are at most this many for each item of the `alldiff`.
const VALUES_PER_ITEM: f64 = 4.0;

impl Builder<'_> {
    pub fn all_different(&mut self, items: &[Expr], positive: bool) -> Result<Condition> {
        self.options.limits.check(Limit::Nonzeros, items.len().saturating_pow(2))?;
        let most_values = VALUES_PER_ITEM * items.len() as f64;
        let shifted: Option<Vec<_>> =
            items.iter().map(|item| self.shifted_variable(item, most_values)).collect();
        if let Some(shifted) = shifted.filter(|_| positive && items.len() > 2) {
            return self.each_value_once(&shifted);
        }
        let mut pairs = Vec::new();
        for (position, first) in items.iter().enumerate() {
            for second in &items[..position] {
                self.spend(4)?;
                pairs.push(self.compare(
                    &(second.clone() - first).merged(),
                    Relation::Ne.signed(positive),
                    0.0,
                )?);
            }
        }
        Ok(if positive { Condition::all(pairs) } else { Condition::any(pairs) })
    }

    /// The column and the shift of an item of the form x + k, with x integer and k whole.
    fn shifted_variable(&self, item: &Expr, most_values: f64) -> Option<(u32, f64)> {
        let [(var, 1.0)] = item.terms[..] else { return None };
        let column = self.column_of(var).ok()?;
        let [lower, upper] = self.trace.ranges.of(column);
        let whole = self.mip.columns[column as usize].integer && item.constant.fract() == 0.0;
        (whole && item.functions.is_empty() && upper - lower < most_values).then_some((column, item.constant))
    }

    fn each_value_once(&mut self, items: &[(u32, f64)]) -> Result<Condition> {
        let mut takers = BTreeMap::<i64, Linear>::new();
        for &(column, shift) in items {
            let (lowest, first) = self.indicators(column)?;
            for offset in 0..self.value_count(column) {
                let value = (lowest + shift) as i64 + i64::from(offset);
                takers.entry(value).or_default().terms.push((first + offset, 1.0));
            }
        }
        Ok(Condition::all(
            takers.into_values().map(|sum| self.at_most_zero(sum.merged().shifted(-1.0))).collect(),
        ))
    }

    /// Binaries zᵥ with Σ zᵥ = 1 and x = Σ v zᵥ.
    fn indicators(&mut self, column: u32) -> Result<(f64, u32)> {
        if let Some(&known) = self.indicators.get(&column) {
            return Ok(known);
        }
        let (lowest, first) = (self.trace.ranges.of(column)[0], self.mip.columns.len() as u32);
        let binaries: Vec<u32> = (0..self.value_count(column)).map(|_| self.binary()).collect();
        self.row(
            Linear::sum(binaries.iter().map(|&z| (z, 1.0))).shifted(-1.0),
            RowSense::Eq,
            Rule::AllDifferent,
        )?;
        let value = Linear::sum(binaries.iter().map(|&z| (z, f64::from(z - first)))).shifted(lowest);
        self.row(Linear::column(column).plus(-1.0, &value), RowSense::Eq, Rule::AllDifferent)?;
        self.indicators.insert(column, (lowest, first));
        Ok((lowest, first))
    }

    fn value_count(&self, column: u32) -> u32 {
        let [lower, upper] = self.trace.ranges.of(column);
        (upper - lower + 1.0) as u32
    }
}
