//! An expression in, a linear one out: each function is replaced by a helper column.
//!
//! The helper is tied to its function only from the side that matters. To minimise a maximum, or to bound it
//! from above, any over-estimate will do, and that takes no binary.

use super::builder::Builder;
use super::normal::{Condition, literal_value};
use super::{Linear, RowSense, Rule, common_step};
use crate::base::deep;
use crate::base::error::Result;
use crate::model::{Domain, Expr, Formula, Function, Shared};

/// How a linear expression may stand to the true value. It can always equal it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Estimate {
    Over,
    Under,
    Exact,
}

impl Estimate {
    fn times(self, factor: f64) -> Self {
        match self {
            Estimate::Over if factor < 0.0 => Estimate::Under,
            Estimate::Under if factor < 0.0 => Estimate::Over,
            same => same,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Helper {
    column: u32,
    /// The rows so far make the column this kind of estimate.
    estimate: Estimate,
}

impl Builder<'_> {
    pub fn linearize(&mut self, expr: &Expr, estimate: Estimate) -> Result<Linear> {
        let mut linear = self.linear_part(expr)?;
        for (function, a) in &expr.functions {
            linear.terms.push((self.helper(function, estimate.times(*a))?, *a));
        }
        let linear = linear.merged();
        self.check_finite(&linear)?;
        Ok(linear)
    }

    pub fn helper(&mut self, function: &Shared<Function>, estimate: Estimate) -> Result<u32> {
        if estimate == Estimate::Exact {
            self.helper(function, Estimate::Over)?;
            return self.helper(function, Estimate::Under);
        }
        let known = self.helpers.get(function).copied();
        if let Some(helper) = known.filter(|helper| [estimate, Estimate::Exact].contains(&helper.estimate)) {
            return Ok(helper.column);
        }
        let column = known.map(|helper| helper.column);
        let column = deep(|| match &**function {
            Function::Truth(formula) => self.truth(column, formula, estimate),
            Function::Max(pieces) if pieces.is_empty() => {
                Err(self.fault("takes the maximum or minimum of nothing"))
            }
            Function::Max(pieces) => self.max(column, pieces, estimate),
            Function::If(condition, branches) => self.choice(column, condition, branches, estimate),
            Function::Nonlinear => Err(self.fault("multiplies two variables, and neither is 0 or 1")),
        })?;
        let estimate = if known.is_some() { Estimate::Exact } else { estimate };
        self.helpers.insert(function.clone(), Helper { column, estimate });
        Ok(column)
    }

    /// Under: z = 1 → f. Over: z = 0 → not f.
    fn truth(&mut self, column: Option<u32>, formula: &Formula, estimate: Estimate) -> Result<u32> {
        let positive = estimate == Estimate::Under;
        let condition = self.normal_form(formula, positive)?;
        let column = column.unwrap_or_else(|| self.binary());
        self.enforce_if(condition, &literal_value(column, positive))?;
        Ok(column)
    }

    /// Over: t ≥ every piece. Under: t ≤ some piece.
    fn max(&mut self, column: Option<u32>, pieces: &[Expr], estimate: Estimate) -> Result<u32> {
        let pieces =
            pieces.iter().map(|piece| self.linearize(piece, estimate)).collect::<Result<Vec<_>>>()?;
        let column = column.unwrap_or_else(|| self.function_column(&pieces, f64::max, Rule::Max));
        let mut excesses = pieces.iter().map(|piece| Linear::column(column).plus(-1.0, piece));
        if estimate == Estimate::Over {
            excesses.try_for_each(|excess| self.row(excess, RowSense::Ge, Rule::Max))?;
        } else {
            // The rows below rely on this bound.
            self.mip.columns[column as usize].upper = self.trace.ranges.of(column)[1];
            let branches = excesses.map(|excess| self.at_most_zero(excess)).collect();
            self.enforce(Condition::any(branches), &Linear::constant(1.0))?;
        }
        Ok(column)
    }

    /// Over, for t = if(z, a, b):  t ≥ a − max(a − b) (1 − z)  and  t ≥ b − max(b − a) z. Under is its mirror.
    fn choice(
        &mut self,
        column: Option<u32>,
        condition: &Formula,
        branches: &[Expr; 2],
        estimate: Estimate,
    ) -> Result<u32> {
        let pieces = [self.linearize(&branches[0], estimate)?, self.linearize(&branches[1], estimate)?];
        let column = column.unwrap_or_else(|| self.function_column(&pieces, f64::min, Rule::If));
        let gain = pieces[0].clone().plus(-1.0, &pieces[1]);
        // Where one branch is never the smaller, the condition is needed in one direction only.
        let direction = match (self.trace.ranges.least(&gain), self.trace.ranges.most(&gain)) {
            (least, _) if least >= 0.0 => estimate,
            (_, most) if most <= 0.0 => estimate.times(-1.0),
            _ => Estimate::Exact,
        };
        let truth = self.linearize(&condition.into(), direction)?;
        let sign = if estimate == Estimate::Over { 1.0 } else { -1.0 };
        for (piece, excess, idle) in [(&pieces[0], sign, truth.complement()), (&pieces[1], -sign, truth)] {
            let excess = gain.clone().scaled(excess);
            let m = self.finite_most(&excess)?;
            self.note_big_m(m, excess);
            let margin = Linear::column(column).plus(-1.0, piece).scaled(sign);
            self.switched_row(margin, m, &idle, RowSense::Ge, Rule::If)?;
        }
        Ok(column)
    }

    /// A free column for a function that always equals one of its pieces.
    fn function_column(&mut self, pieces: &[Linear], lowest: fn(f64, f64) -> f64, rule: Rule) -> u32 {
        let ranges = &self.trace.ranges;
        let mut lower = pieces.iter().map(|piece| ranges.least(piece)).reduce(lowest).unwrap_or(0.0);
        let upper = pieces.iter().map(|piece| ranges.most(piece)).reduce(f64::max).unwrap_or(0.0);
        if rule == Rule::Max && matches!(pieces, [a, b] if *a == b.clone().scaled(-1.0)) {
            lower = lower.max(0.0);
        }
        let steps: Option<Vec<_>> =
            pieces.iter().map(|piece| Some([self.step_of_terms(piece)?, piece.constant])).collect();
        let column = self.column(Domain::FREE, [lower, upper]);
        self.trace.steps.insert(column, steps.and_then(|steps| common_step(steps.concat())));
        self.arguments.insert(column, pieces.to_vec());
        column
    }
}
