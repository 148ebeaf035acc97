//! A row as a rewrite returns it: not yet in a MIP, and with what the row itself will not show.

use crate::base::tolerance::is_whole;
use crate::mip::problem::Rule;
use crate::mip::simplify::{Linear, RowSense};

/// The row `difference (sense) 0`.
pub struct Draft {
    pub difference: Linear,
    pub sense: RowSense,
    pub rule: Rule,
    /// Its M, and the expression whose largest value that is.
    pub big_m: Option<(f64, Linear)>,
    /// The difference as `plain + Σ factor · switch`, if adding that up may have lost digits.
    pub unmerged: Option<(Linear, Vec<(f64, Linear)>)>,
}

impl Draft {
    pub fn new(difference: Linear, sense: RowSense, rule: Rule) -> Self {
        Self { difference, sense, rule, big_m: None, unmerged: None }
    }

    /// `plain + factor · switch (sense) 0`, where `switch` counts binaries and is never negative.
    pub fn switched(
        plain: Linear,
        factor: f64,
        switch: &Linear,
        sense: RowSense,
        rule: Rule,
    ) -> Self {
        let coefficients = plain.terms.iter().map(|term| term.1);
        let is_exact = coefficients.chain([plain.constant, factor]).all(is_whole);
        let unmerged = (!is_exact).then(|| (plain.clone(), vec![(factor, switch.clone())]));
        Self { unmerged, ..Self::new(plain.plus(factor, switch), sense, rule) }
    }
}
