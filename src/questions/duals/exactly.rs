//! The exact fractions behind duals, reduced costs, slacks and ranges.

use super::prices::Prices;
use crate::base::fraction::{read, size};
use crate::model::Model;
use crate::questions::lp::MOST_READABLE;
use crate::questions::lp::exact_values::Multipliers;
use crate::questions::solve::relax::LpPoint;
use crate::render::Numerals;

impl Numerals {
    /// What cannot be had exactly is left out. Each end of a range takes a system of equations, so
    /// only those of a small LP are found.
    pub(super) fn note_prices(
        &mut self,
        model: &Model,
        prices: &Prices,
        point: &LpPoint,
    ) -> Option<()> {
        let Prices { lp, found, constraints, variables, .. } = prices;
        let vertex = self.note_point(model, lp, &point.columns, point.objective())?;
        let exact = Multipliers::near(&vertex.lp, &found.duals, &found.reduced_costs)?;
        let has_ranges = exact.duals.len().min(exact.reduced_costs.len()) <= MOST_READABLE;
        for price in constraints.iter().chain(variables) {
            let written = read(price.written).value;
            let limits = if let Some(row) = price.row {
                let own = &vertex.lp.rows[row];
                self.note_nearest(price.value, [exact.duals[row].clone()]);
                self.note_nearest(price.slack?, [size(&own.slack_at(&vertex.point))]);
                let as_written = |limit| limit - &own.right + &written;
                has_ranges
                    .then(|| vertex.limits_of_right_side(row).into_iter().map(as_written).collect())
            } else {
                self.note_nearest(price.value, [exact.reduced_costs[price.position].clone()]);
                has_ranges.then(|| exact.limits_of_cost(price.position))
            };
            for end in price.range {
                self.note_nearest(end, limits.clone().unwrap_or_default());
            }
            self.note(price.written, written);
        }
        Some(())
    }
}
