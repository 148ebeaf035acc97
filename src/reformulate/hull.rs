//! The branches of a disjunction and their selectors in, its convex hull out.
//!
//! A variable that the branches only bound takes one row a side. A variable that shares a comparison with
//! others is split into one copy for each branch (Balas). A nested disjunction gets a hull of its own.
//!
//! For x in [0, 10], `x ≤ 2 or x ≥ 7` becomes x ≤ 10 − 8 y₁ and x ≥ 7 y₂. In `x + z ≤ 4 or x ≥ 7`, x is x₁ + x₂
//! with xₚ ≤ 10 yₚ, z likewise, and the branches read x₁ + z₁ ≤ 4 y₁ and x₂ ≥ 7 y₂.

use std::collections::{BTreeMap, BTreeSet};

use super::builder::Builder;
use super::enforce::is_always;
use super::normal::{Condition, literal_value};
use super::{ColumnBound, Linear, RowSense, Rule, Side};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::tolerance::{is_whole, sum};
use crate::model::Domain;

/// One branch's bound on one column.
struct BranchBound {
    column: u32,
    side: Side,
    branch: u32,
    value: f64,
}

impl Condition {
    /// The bounds on single columns that stand directly in this condition.
    pub fn bounds(&self) -> Vec<ColumnBound> {
        let mut bounds = Vec::with_capacity(self.conjuncts().len());
        for conjunct in self.conjuncts() {
            let (linear, sense) = match conjunct {
                &Condition::Literal(column, truth) => {
                    let side = if truth { Side::Lower } else { Side::Upper };
                    bounds.push(ColumnBound { column, side, value: truth.into() });
                    continue;
                }
                Condition::Inequality(linear) => (&**linear, RowSense::Le),
                Condition::Equation(linear) => (&**linear, RowSense::Eq),
                _ => continue,
            };
            if let [(column, a)] = linear.terms[..] {
                let value = -linear.constant / a;
                let sides = sense.signs().iter().map(|sign| Side::maximizing(sign * a));
                bounds.extend(sides.map(|side| ColumnBound { column, side, value }));
            }
        }
        bounds
    }

    pub fn only_bounds_variables(&self) -> bool {
        self.conjuncts().iter().all(|conjunct| match conjunct {
            Condition::Literal(..) => true,
            Condition::Inequality(linear) | Condition::Equation(linear) => linear.terms.len() == 1,
            _ => false,
        })
    }
}

/// The columns that appear in a comparison with others.
fn coupled_columns(branches: &[Condition]) -> BTreeSet<u32> {
    let comparisons = branches.iter().flat_map(Condition::conjuncts).filter_map(|conjunct| match conjunct {
        Condition::Inequality(linear) | Condition::Equation(linear) if linear.terms.len() > 1 => Some(linear),
        _ => None,
    });
    comparisons.flat_map(|linear| linear.terms.iter().map(|term| term.0)).collect()
}

impl Builder<'_> {
    /// A copy is held at zero by both bounds of its variable, so both must be finite.
    pub fn can_copy_variables(&self, branches: &[Condition]) -> bool {
        coupled_columns(branches)
            .into_iter()
            .all(|column| self.trace.ranges.of(column).iter().all(|bound| bound.is_finite()))
    }

    pub fn hull(&mut self, branches: Vec<Condition>, selectors: &[Linear], guard: &Linear) -> Result<()> {
        let mut copies = BTreeMap::new();
        for column in coupled_columns(&branches) {
            copies.insert(column, self.split(column, selectors, guard)?);
        }
        let mut bounds = Vec::new();
        for (branch, condition) in (0..).zip(branches) {
            let selector = &selectors[branch as usize];
            let conjuncts = if let Condition::All(items) = condition { items } else { vec![condition] };
            for conjunct in conjuncts {
                let (linear, sense) = match conjunct {
                    Condition::Literal(column, truth) => (literal_value(column, !truth), RowSense::Le),
                    Condition::Inequality(linear) => (*linear, RowSense::Le),
                    Condition::Equation(linear) => (*linear, RowSense::Eq),
                    nested => {
                        deep(|| self.enforce(nested, selector))?;
                        continue;
                    }
                };
                if let [(column, a)] = linear.terms[..]
                    && !copies.contains_key(&column)
                {
                    let value = -linear.constant / a;
                    let bound =
                        |sign| BranchBound { column, side: Side::maximizing(sign * a), branch, value };
                    bounds.extend(sense.signs().iter().map(bound));
                } else {
                    // a·x + c ≤ 0 becomes a·xₚ + c yₚ ≤ 0
                    let own =
                        Linear::sum(linear.terms.iter().map(|(column, a)| (copies[column] + branch, *a)));
                    self.switched_row(own, linear.constant, selector, sense, Rule::Hull)?;
                }
            }
        }
        bounds.sort_by_key(|bound| (bound.column, bound.side));
        let mut groups = bounds.chunk_by(|a, b| (a.column, a.side) == (b.column, b.side));
        groups.try_for_each(|group| self.aggregate(group, selectors, guard))
    }

    /// x ≤ U + Σ (uₚ − U) yₚ, and likewise from below, over the branches p that bound x.
    fn aggregate(&mut self, group: &[BranchBound], selectors: &[Linear], guard: &Linear) -> Result<()> {
        let BranchBound { column, side, .. } = group[0];
        let (sign, sense) = if side == Side::Upper { (1.0, RowSense::Le) } else { (-1.0, RowSense::Ge) };
        let tightest = |bounds: &[BranchBound]| {
            bounds.iter().map(|bound| sign * bound.value).fold(f64::INFINITY, f64::min)
        };
        let limits: Vec<_> =
            group.chunk_by(|a, b| a.branch == b.branch).map(|own| (own[0].branch, tightest(own))).collect();
        // If some branch always bounds x, the loosest of them will do for U, declared or not.
        let outer = if limits.len() == selectors.len() && is_always(guard) {
            limits.iter().map(|limit| limit.1).fold(f64::NEG_INFINITY, f64::max)
        } else {
            self.finite_most(&Linear::sum([(column, sign)]))?
        };
        if !is_whole(outer) || !limits.iter().all(|limit| is_whole(limit.1)) {
            // The same row, as x ≤ Σ uₚ yₚ + U (1 − Σ yₚ)
            let mut switched = Vec::new();
            let mut unbounding = Linear::constant(1.0);
            for &(branch, limit) in &limits {
                switched.push((-sign * limit.min(outer), selectors[branch as usize].clone()));
                unbounding.add(-1.0, &selectors[branch as usize]);
            }
            switched.push((-sign * outer, unbounding.merged()));
            self.note_unmerged(Linear::column(column), switched);
        }
        let mut row = Linear::column(column).shifted(-sign * outer);
        for (branch, limit) in limits {
            row.add(sign * sum(outer, -limit).max(0.0), &selectors[branch as usize]);
        }
        self.row(row, sense, Rule::HullBound)
    }

    /// x = Σ xₚ with L yₚ ≤ xₚ ≤ U yₚ, and one more copy for where the guard is 0. Returns the first copy.
    fn split(&mut self, column: u32, selectors: &[Linear], guard: &Linear) -> Result<u32> {
        let [lower, upper] = self.trace.ranges.of(column);
        let (first, idle) = (self.mip.columns.len() as u32, (!is_always(guard)).then(|| guard.complement()));
        let mut sum = Linear::column(column);
        for selector in selectors.iter().chain(&idle) {
            let range = [lower.min(0.0), upper.max(0.0)];
            let copy = self.column(Domain::continuous(range[0], range[1]), range);
            for (bound, sense) in [(lower, RowSense::Ge), (upper, RowSense::Le)] {
                if bound != 0.0 {
                    self.switched_row(Linear::column(copy), -bound, selector, sense, Rule::Hull)?;
                }
            }
            sum.terms.push((copy, -1.0));
        }
        self.row(sum, RowSense::Eq, Rule::Hull)?;
        Ok(first)
    }
}
