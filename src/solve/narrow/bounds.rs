//! Tighter bounds to narrow a MIP within: those that a known solution implies, or a box near zero.

use super::origin;
use crate::base::tolerance::CANCELLED;
use crate::model::Domain;
use crate::reformulate::{Mip, Origin, Ranges, RowSense};

/// Whole-numbered bounds that the rows imply for every solution that is as good as `known`.
pub fn implied_bounds(mip: &Mip, known: Option<f64>) -> Vec<Domain> {
    let mut limited = mip.clone();
    if let Some(known) = known
        && !mip.objective.terms.is_empty()
    {
        let loss = mip.objective.clone().shifted(-known).scaled(mip.sense.sign());
        let margin = 1.0 + CANCELLED * (known.abs() + mip.objective.constant.abs());
        limited.add_row(&loss.shifted(-margin), RowSense::Le, Origin::EXTRA);
    }
    let ranges = Ranges::implied(&limited);
    let implied = |(column, domain): (usize, &Domain)| {
        let [lower, upper] = ranges.of(column as u32);
        // Rounding outwards covers the rounding error in the propagation.
        let margin = |bound: f64| if domain.integer { 0.0 } else { 1.0 + CANCELLED * bound.abs() };
        Domain {
            lower: domain.lower.max((lower - margin(lower)).floor()),
            upper: domain.upper.min((upper + margin(upper)).ceil()),
            ..*domain
        }
    };
    mip.columns.iter().enumerate().map(implied).collect()
}

/// The part of these bounds that is at most `width` from their end nearest to zero.
pub fn boxed(bounds: &[Domain], width: f64) -> Vec<Domain> {
    let near = |domain: &Domain| Domain {
        lower: domain.lower.max(origin(domain) - width),
        upper: domain.upper.min(origin(domain) + width),
        ..*domain
    };
    bounds.iter().map(near).collect()
}
