//! What the rewrites know and the rows no longer show. It is recorded where it is made, and never
//! guessed back.

use crate::base::error::Error;
use crate::mip::simplify::{Linear, Ranges, Side, Steps};
use crate::model::decompose::{self, Method};
use crate::model::{Domain, Part};

#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// In the order of their rows.
    pub big_ms: Vec<BigM>,
    /// In the order of their rows.
    pub unmerged: Vec<Unmerged>,
    /// Equations whose right side is what was left of a cancellation, and how far it may be off.
    pub loose_equations: Vec<(usize, f64)>,
    pub ranges: Ranges,
    pub steps: Steps,
    /// The disjunction with the most branches, if it has many.
    pub widest: Option<Disjunction>,
    /// The epsilon, if a row depends on it.
    pub epsilon: Option<f64>,
    /// If strict comparisons were read as weak ones: the error that asks for an epsilon.
    pub closed_for: Option<Error>,
    /// How the constructs were stated.
    pub methods: Vec<Method>,
    pub tours: Vec<Tour>,
}

/// A `Circuit` that must always hold, with each arc as 0 or 1.
pub type Tour = decompose::Tour<Linear>;

/// `value` is the most that `excess` can be within the [`Ranges`].
#[derive(Clone, Debug)]
pub struct BigM {
    pub row: usize,
    pub value: f64,
    pub excess: Linear,
}

/// A row's left side less its right, as `plain + Σ factor · switch`. No switch is negative at a
/// solution.
///
/// Adding these up in doubles loses digits: `x ≤ 1/3 + 1e12 (1 − y)` keeps four of the third.
#[derive(Clone, Debug)]
pub struct Unmerged {
    pub row: usize,
    pub plain: Linear,
    pub switched: Vec<(f64, Linear)>,
}

/// Where the guard is 1, one selector is 1 and its branch holds. Where it is 0, they are all 0.
#[derive(Clone, Debug)]
pub struct Disjunction {
    pub part: Part,
    pub guard: Linear,
    pub branches: Vec<Branch>,
}

#[derive(Clone, Debug)]
pub struct Branch {
    pub selector: u32,
    /// The branch implies these, and may say more.
    pub bounds: Vec<ColumnBound>,
}

#[derive(Clone, Copy, Debug)]
pub struct ColumnBound {
    pub column: u32,
    pub side: Side,
    pub value: f64,
}

impl Trace {
    /// Every true value of the column is a multiple of this.
    pub fn step(&self, columns: &[Domain], column: u32) -> Option<f64> {
        self.steps.of(columns, column)
    }

    pub fn unmerged(&self, row: usize) -> Option<&Unmerged> {
        let found = self.unmerged.binary_search_by_key(&row, |unmerged| unmerged.row).ok()?;
        Some(&self.unmerged[found])
    }
}
