//! A [`Condition`] and a guard in, rows out: where the guard is 1, the condition holds.
//!
//! A guard is a linear expression of binaries that is whole and at most 1. At the top it is the constant 1.

use super::builder::Builder;
use super::normal::{Condition, literal_value};
use super::{Branch, Disjunction, Linear, RowSense, Rule};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::options::Logic;

/// A disjunction with fewer branches is cheap for the solver, and is not recorded.
const WIDE: usize = 12;

impl Builder<'_> {
    pub fn enforce(&mut self, condition: Condition, guard: &Linear) -> Result<()> {
        match condition {
            Condition::Inequality(difference) => self.big_m(*difference, guard),
            Condition::Equation(difference) if is_always(guard) => {
                self.row(*difference, RowSense::Eq, Rule::Linear)
            }
            Condition::Equation(difference) => {
                self.big_m(difference.clone().scaled(-1.0), guard)?;
                self.big_m(*difference, guard)
            }
            // literal ≥ guard
            Condition::Literal(column, truth) => {
                self.row(literal_value(column, truth).plus(-1.0, guard), RowSense::Ge, Rule::Clause)
            }
            Condition::All(items) => {
                items.into_iter().try_for_each(|item| deep(|| self.enforce(item, guard)))
            }
            Condition::Any(branches) => self.clause(branches, guard),
        }
    }

    /// Like [`Builder::enforce`] for a guard that may be 0, which makes a disjunction of any condition.
    pub fn enforce_if(&mut self, condition: Condition, guard: &Linear) -> Result<()> {
        match condition {
            Condition::Any(branches) => self.clause(branches, guard),
            single => self.disjunction(vec![single], guard),
        }
    }

    /// Literals need no selector: the other branches are called on only where guard − Σ literals is 1.
    fn clause(&mut self, mut branches: Vec<Condition>, guard: &Linear) -> Result<()> {
        let mut unmet = guard.clone();
        branches.retain(|branch| match *branch {
            Condition::Literal(column, truth) => {
                unmet.add(-1.0, &literal_value(column, truth));
                false
            }
            _ => true,
        });
        if branches.is_empty() {
            return self.row(unmet.scaled(-1.0), RowSense::Ge, Rule::Clause);
        }
        self.disjunction(branches, &unmet.merged())
    }

    fn disjunction(&mut self, branches: Vec<Condition>, guard: &Linear) -> Result<()> {
        let only_bounds = branches.iter().all(Condition::only_bounds_variables);
        let hull = match self.options.logic {
            Logic::BigM => false,
            // One branch of bounds is its own hull under big-M.
            _ if only_bounds => branches.len() > 1,
            Logic::Auto => false,
            Logic::Hull => self.can_copy_variables(&branches),
        };
        if branches.len() == 1 && !hull {
            return branches.into_iter().try_for_each(|branch| self.enforce(branch, guard));
        }
        let guard = self.zero_or_one(guard)?;
        let selectors = self.selectors(branches.len(), &guard)?;
        self.note_if_widest(&branches, &selectors, &guard);
        if hull {
            return self.hull(branches, &selectors, &guard);
        }
        branches.into_iter().zip(&selectors).try_for_each(|(branch, selector)| self.enforce(branch, selector))
    }

    fn note_if_widest(&mut self, branches: &[Condition], selectors: &[Linear], guard: &Linear) {
        let widest = self.trace.widest.as_ref().map_or(WIDE - 1, |widest| widest.branches.len());
        if branches.len() > widest {
            let branch = |(condition, selector): (&Condition, &Linear)| Branch {
                selector: selector.terms[0].0,
                bounds: condition.bounds(),
            };
            let branches = branches.iter().zip(selectors).map(branch).collect();
            self.trace.widest = Some(Disjunction { part: self.part, guard: guard.clone(), branches });
        }
    }

    /// A guard that can fall below 0 is replaced by a binary that is at least as large.
    fn zero_or_one(&mut self, guard: &Linear) -> Result<Linear> {
        if guard.terms.iter().map(|term| term.1.min(0.0)).sum::<f64>() + guard.constant >= 0.0 {
            return Ok(guard.clone());
        }
        let binary = Linear::column(self.binary());
        self.row(binary.clone().plus(-1.0, guard), RowSense::Ge, Rule::Clause)?;
        Ok(binary)
    }

    /// One 0/1 value for each branch, with Σ selectors = guard.
    fn selectors(&mut self, count: usize, guard: &Linear) -> Result<Vec<Linear>> {
        if count == 1 {
            return Ok(vec![guard.clone()]);
        }
        if count == 2 && is_always(guard) {
            let first = Linear::column(self.binary());
            let second = first.complement();
            return Ok(vec![first, second]);
        }
        let columns: Vec<u32> = (0..count).map(|_| self.binary()).collect();
        let sum = Linear::sum(columns.iter().map(|&column| (column, 1.0)));
        self.row(sum.plus(-1.0, guard), RowSense::Eq, Rule::Selector)?;
        Ok(columns.into_iter().map(Linear::column).collect())
    }
}

pub fn is_always(guard: &Linear) -> bool {
    guard.terms.is_empty() && guard.constant == 1.0
}
