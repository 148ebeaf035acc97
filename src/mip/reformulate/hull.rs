//! The branches of a disjunction and their selectors in, the rows of its convex hull out.
//!
//! A variable that the branches only bound takes one row a side. A variable that shares a
//! comparison with others is split into one copy for each branch (Balas). For x and z in [0, 10]:
//!
//! ```text
//! before   x <= 2 or x >= 7       x + z <= 4 or x >= 7
//! after    x <= 10 - 8 y₁         x = x₁ + x₂;  xₚ <= 10 yₚ;  likewise for z
//!          x >= 7 y₂              x₁ + z₁ <= 4 y₁;  x₂ >= 7 y₂
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::ColumnBound;
use super::draft::Draft;
use super::selectors::is_always;
use crate::base::options::Logic;
use crate::base::tolerance::{is_whole, sum};
use crate::mip::problem::Rule;
use crate::mip::simplify::{Condition, Fault, Linear, RowSense, Side, Variables, literal_value};
use crate::model::Domain;

/// Whether this disjunction gets its hull, and not big-M rows.
pub fn suits(branches: &[Condition], logic: Logic, columns: &Variables) -> bool {
    if logic == Logic::BigM {
        return false;
    }
    if branches.iter().all(only_bounds_variables) {
        // One branch of bounds is its own hull under big-M.
        return branches.len() > 1;
    }
    // A copy is held at zero by both bounds of its variable, so both must be finite.
    let is_bounded = |column| columns.ranges.of(column).iter().all(|bound| bound.is_finite());
    logic == Logic::Hull && coupled_columns(branches).into_iter().all(is_bounded)
}

fn only_bounds_variables(branch: &Condition) -> bool {
    branch.conjuncts().iter().all(|conjunct| match conjunct {
        Condition::Literal(..) => true,
        Condition::Inequality(linear) | Condition::Equation(linear) => linear.terms.len() == 1,
        Condition::All(_) | Condition::Any(_) => false,
    })
}

/// The columns that appear in a comparison with others.
pub fn coupled_columns(branches: &[Condition]) -> BTreeSet<u32> {
    let mut coupled = BTreeSet::new();
    for conjunct in branches.iter().flat_map(Condition::conjuncts) {
        if let Condition::Inequality(linear) | Condition::Equation(linear) = conjunct
            && linear.terms.len() > 1
        {
            coupled.extend(linear.terms.iter().map(|term| term.0));
        }
    }
    coupled
}

/// The bounds on single columns that stand directly in a branch.
pub fn bounds_in(branch: &Condition) -> Vec<ColumnBound> {
    let mut bounds = Vec::with_capacity(branch.conjuncts().len());
    for conjunct in branch.conjuncts() {
        match conjunct {
            &Condition::Literal(column, truth) => {
                let side = if truth { Side::Lower } else { Side::Upper };
                bounds.push(ColumnBound { column, side, value: truth.into() });
            }
            Condition::Inequality(linear) => bounds.extend(as_bounds(linear, RowSense::Le)),
            Condition::Equation(linear) => bounds.extend(as_bounds(linear, RowSense::Eq)),
            Condition::All(_) | Condition::Any(_) => {}
        }
    }
    bounds
}

/// `a x + c (sense) 0` as bounds on x. A comparison of several columns gives none.
fn as_bounds(linear: &Linear, sense: RowSense) -> impl Iterator<Item = ColumnBound> {
    let signs = if linear.terms.len() == 1 { sense.signs() } else { &[] };
    signs.iter().map(|sign| {
        let (column, a) = linear.terms[0];
        ColumnBound { column, side: Side::maximizing(sign * a), value: -linear.constant / a }
    })
}

/// One branch's bound on one column.
pub struct BranchBound {
    bound: ColumnBound,
    branch: u32,
}

impl BranchBound {
    /// Bounds with the same key share a row.
    pub fn key(&self) -> (u32, Side) {
        (self.bound.column, self.bound.side)
    }
}

/// What is left to do for one conjunct of a branch.
pub enum Rest {
    Nothing,
    Row(Draft),
    /// It is a disjunction, which gets a hull of its own.
    Nested(Condition),
}

pub struct Hull<'a> {
    pub selectors: &'a [Linear],
    pub guard: &'a Linear,
    /// The first copy of each column that is split.
    pub copies: BTreeMap<u32, u32>,
}

impl Hull<'_> {
    /// x = Σ xₚ with L yₚ ≤ xₚ ≤ U yₚ, and one more copy for where the guard is 0. The copies are
    /// to be the next columns. Returns their domains, and the rows.
    pub fn split(&self, column: u32, columns: &Variables) -> (Vec<Domain>, Vec<Draft>) {
        let [lower, upper] = columns.ranges.of(column);
        let idle = (!is_always(self.guard)).then(|| self.guard.complement());
        let mut domains = Vec::new();
        let mut rows = Vec::new();
        let mut remainder = Linear::column(column);
        for (copy, selector) in (columns.count()..).zip(self.selectors.iter().chain(&idle)) {
            domains.push(Domain::continuous(lower.min(0.0), upper.max(0.0)));
            for (bound, sense) in [(lower, RowSense::Ge), (upper, RowSense::Le)] {
                if bound != 0.0 {
                    rows.push(Draft::switched(
                        Linear::column(copy),
                        -bound,
                        selector,
                        sense,
                        Rule::Hull,
                    ));
                }
            }
            remainder.terms.push((copy, -1.0));
        }
        rows.push(Draft::new(remainder, RowSense::Eq, Rule::Hull));
        (domains, rows)
    }

    /// A conjunct that bounds a column without copies goes to `bounds`, for [`Hull::aggregate`].
    pub fn restate(&self, conjunct: Condition, branch: u32, bounds: &mut Vec<BranchBound>) -> Rest {
        let (linear, sense) = match conjunct {
            Condition::Literal(column, truth) => (literal_value(column, !truth), RowSense::Le),
            Condition::Inequality(linear) => (*linear, RowSense::Le),
            Condition::Equation(linear) => (*linear, RowSense::Eq),
            nested => return Rest::Nested(nested),
        };
        if let [(column, _)] = linear.terms[..]
            && !self.copies.contains_key(&column)
        {
            bounds.extend(as_bounds(&linear, sense).map(|bound| BranchBound { bound, branch }));
            return Rest::Nothing;
        }
        // a·x + c ≤ 0 becomes a·xₚ + c yₚ ≤ 0
        let own =
            Linear::sum(linear.terms.iter().map(|(column, a)| (self.copies[column] + branch, *a)));
        let selector = &self.selectors[branch as usize];
        Rest::Row(Draft::switched(own, linear.constant, selector, sense, Rule::Hull))
    }

    /// x ≤ U + Σ (uₚ − U) yₚ, or likewise from below, over the branches p that bound x on one side.
    pub fn aggregate(&self, group: &[BranchBound], columns: &Variables) -> Result<Draft, Fault> {
        let (column, side) = group[0].key();
        let sign = side.sign();
        let tightest = |own: &[BranchBound]| {
            let limit = own.iter().map(|own| sign * own.bound.value).fold(f64::INFINITY, f64::min);
            (&self.selectors[own[0].branch as usize], limit)
        };
        let limits: Vec<_> = group.chunk_by(|a, b| a.branch == b.branch).map(tightest).collect();
        // If some branch always bounds x, the loosest of them will do for U, declared or not.
        let outer = if limits.len() == self.selectors.len() && is_always(self.guard) {
            limits.iter().map(|limit| limit.1).fold(f64::NEG_INFINITY, f64::max)
        } else {
            columns.finite_most(&Linear::sum([(column, sign)]))?
        };
        let mut difference = Linear::column(column).shifted(-sign * outer);
        for &(selector, limit) in &limits {
            difference.add(sign * sum(outer, -limit).max(0.0), selector);
        }
        let sense = if side == Side::Upper { RowSense::Le } else { RowSense::Ge };
        let is_exact = is_whole(outer) && limits.iter().all(|limit| is_whole(limit.1));
        let unmerged =
            (!is_exact).then(|| (Linear::column(column), unmerged(&limits, outer, sign)));
        Ok(Draft { unmerged, ..Draft::new(difference, sense, Rule::HullBound) })
    }
}

/// The right side of the same row, as in x ≤ Σ uₚ yₚ + U (1 − Σ yₚ).
fn unmerged(limits: &[(&Linear, f64)], outer: f64, sign: f64) -> Vec<(f64, Linear)> {
    let mut switched = Vec::new();
    let mut unbounding = Linear::constant(1.0);
    for &(selector, limit) in limits {
        switched.push((-sign * limit.min(outer), selector.clone()));
        unbounding.add(-1.0, selector);
    }
    switched.push((-sign * outer, unbounding.merged()));
    switched
}
