//! Expressions as exact sums, with a helper for each function.
//!
//! A helper is tied down only from the side that is needed:
//!
//! ```text
//! before   max(x, y) <= 4
//! after    t ≥ x;  t ≥ y;  t ≤ 4
//! ```

use super::Translator;
use crate::base::deep;
use crate::model::{Domain, Expr, Formula, Function, Relation, Shared};
use crate::translate::problem::{Literal, Range};
use crate::translate::refusal::{Refusal, Result};
use crate::translate::sum::{LARGEST, Ratio, Sum, align};

/// How a sum stands to the expression that it is made for. It can always be equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Side {
    Over,
    Under,
    Exact,
}

impl Side {
    /// A sum on this side is no easier to keep in the relation than the expression is.
    pub fn safe_for(relation: Relation) -> Self {
        match relation {
            Relation::Le | Relation::Lt => Side::Over,
            Relation::Ge | Relation::Gt => Side::Under,
            Relation::Eq | Relation::Ne => Side::Exact,
        }
    }

    pub fn times(self, factor: f64) -> Self {
        match self {
            Side::Over if factor < 0.0 => Side::Under,
            Side::Under if factor < 0.0 => Side::Over,
            same => same,
        }
    }
}

impl Translator<'_> {
    pub(super) fn sums(&mut self, items: &[Expr], side: Side) -> Result<Vec<Sum>> {
        items.iter().map(|item| self.sum(item, side)).collect()
    }

    pub(super) fn sum(&mut self, expr: &Expr, side: Side) -> Result<Sum> {
        let mut sum = Sum::constant(Ratio::of(expr.constant)?);
        for &(var, a) in &expr.terms {
            let index = self.index_of(var)?;
            let Domain { lower, upper, .. } = self.model.domains[index].rounded();
            let value = if lower == upper {
                Sum::constant(Ratio::of(lower)?)
            } else {
                Sum::variable(index)
            };
            sum.add(Ratio::of(a)?, &value)?;
        }
        for (function, a) in &expr.functions {
            sum.add(Ratio::of(*a)?, &self.function(function, side.times(*a))?)?;
        }
        sum.merged()
    }

    fn function(&mut self, function: &Shared<Function>, side: Side) -> Result<Sum> {
        self.step()?;
        if let Some(known) = self.functions.get(&(function.clone(), side)) {
            return Ok(known.clone());
        }
        let sum = deep(|| match &**function {
            Function::Truth(formula) => {
                let literal = match side {
                    Side::Over => !self.literal(formula, false)?,
                    Side::Under => self.literal(formula, true)?,
                    Side::Exact => self.exact_literal(formula)?,
                };
                Ok(self.problem.number_of(literal))
            }
            Function::Max(pieces) => self.max(pieces, side),
            Function::If(condition, branches) => self.choice(condition, &**branches, side),
            Function::Applied(..) | Function::Flawed(_) => Err(Refusal::Meaningless),
        })?;
        self.functions.insert((function.clone(), side), sum.clone());
        Ok(sum)
    }

    /// The helper is at least every piece, or at most one of them, or both.
    fn max(&mut self, pieces: &[Expr], side: Side) -> Result<Sum> {
        let pieces = self.sums(pieces, side)?;
        let helper = self.one_of(&pieces)?;
        let mut reached = Vec::new();
        for piece in &pieces {
            let excess = helper.minus(piece)?;
            if side != Side::Under {
                self.relate(Literal::TRUE, &excess, Relation::Ge)?;
            }
            if side != Side::Over {
                let is_reached = self.problem.boolean();
                self.relate(is_reached, &excess, Relation::Le)?;
                reached.push(is_reached);
            }
        }
        if side != Side::Over {
            self.problem.clause(reached);
        }
        Ok(helper)
    }

    fn choice(&mut self, condition: &Formula, branches: &[Expr], side: Side) -> Result<Sum> {
        let holds = self.exact_literal(condition)?;
        let branches = self.sums(branches, side)?;
        let helper = self.one_of(&branches)?;
        let relation = match side {
            Side::Over => Relation::Ge,
            Side::Under => Relation::Le,
            Side::Exact => Relation::Eq,
        };
        for (guard, branch) in [holds, !holds].into_iter().zip(&branches) {
            self.relate(guard, &helper.minus(branch)?, relation)?;
        }
        Ok(helper)
    }

    /// A helper that can take the value of any of the pieces.
    fn one_of(&mut self, pieces: &[Sum]) -> Result<Sum> {
        let mut pieces = pieces.to_vec();
        let denominator = align(&mut pieces)?;
        let ranges = pieces.iter().map(|piece| self.problem.range_of(piece));
        let helper = self.helper(ranges.reduce(Range::hull).ok_or(Refusal::Meaningless)?)?;
        if let Some(culprit) = pieces.iter().find_map(|piece| self.continuous_in(piece)) {
            self.continuous.insert(helper, culprit);
        }
        Ok(Sum { denominator, ..Sum::variable(helper) })
    }

    pub(super) fn helper(&mut self, range: Range) -> Result<usize> {
        if [range.lower, range.upper].into_iter().flatten().any(|end| end.abs() > LARGEST) {
            return Err(Refusal::TooLarge(None));
        }
        Ok(self.problem.variable(range))
    }
}
