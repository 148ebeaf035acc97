//! A node that stands for a number goes in, and an [`Expr`] comes out.
//!
//! One sum is handed down the tree with the factor that has gathered on the way. Linear terms go
//! straight into it, so they cost no expression of their own.

use smallvec::SmallVec;

use super::QUOTED_SOURCE;
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::abridged;
use crate::lang::builtins::Builtin;
use crate::lang::evaluate::Evaluator;
use crate::lang::syntax::{Aggregate, Aggregation, Factor, Id, Kind, Node};
use crate::lang::tables::Entries;
use crate::model::{Expr, Formula};

/// In a product of two expressions, each pair of terms counts as this many nonzeros.
const NONZEROS_PER_PAIR: usize = 4;

impl<'a> Evaluator<'a> {
    pub fn expr(&mut self, node: &'a Node) -> Result<Expr> {
        let mut sum = Expr::default();
        self.add(node, 1.0, &mut sum)?;
        Ok(sum)
    }

    pub(super) fn exprs(&mut self, nodes: &'a [Node]) -> Result<Vec<Expr>> {
        nodes.iter().map(|node| self.expr(node)).collect()
    }

    /// Adds `factor` times the node to `sum`.
    #[inline]
    pub(super) fn add(&mut self, node: &'a Node, factor: f64, sum: &mut Expr) -> Result<()> {
        if node.is_shallow() {
            self.add_parts(node, factor, sum)
        } else {
            deep(|| self.add_parts(node, factor, sum))
        }
    }

    fn add_parts(&mut self, node: &'a Node, factor: f64, sum: &mut Expr) -> Result<()> {
        if !node.symbolic {
            sum.add_constant(factor, self.number(node)?);
            return Ok(());
        }
        match &node.kind {
            Kind::Entry(id, subscripts) => self.add_entry(*id, subscripts, node.span, factor, sum),
            Kind::Negate(operand) => self.add(operand, -factor, sum),
            Kind::Sum(terms) => {
                for (sign, term) in terms {
                    self.add(term, sign * factor, sum)?;
                }
                Ok(())
            }
            Kind::Product(factors) => self.add_product(factors, factor, sum),
            Kind::Over(over) if matches!(over.operator, Aggregate::Sum) => {
                self.loop_over(&over.indices, node.span, &mut |this| {
                    this.add(&over.body, factor, sum)
                })
            }
            _ => self.add_function(node, factor, sum),
        }
    }

    /// Adds a node that needs an expression of its own first, such as `Abs(x)` or a truth value.
    fn add_function(&mut self, node: &'a Node, factor: f64, sum: &mut Expr) -> Result<()> {
        let part: Expr = match &node.kind {
            Kind::Over(over) => match over.operator {
                Aggregate::Product => self.product_over(over, node.span)?,
                Aggregate::Min => Expr::min(self.pieces_of_extreme(over, node.span)?),
                Aggregate::Max => Expr::max(self.pieces_of_extreme(over, node.span)?),
                _ => self.formula(node)?.into(),
            },
            Kind::Call(Builtin::If, arguments) => self.choice(arguments)?,
            Kind::Call(Builtin::Abs, arguments) => self.expr(&arguments[0])?.abs(),
            Kind::Call(Builtin::Min, arguments) => Expr::min(self.exprs(arguments)?),
            Kind::Call(Builtin::Max, arguments) => Expr::max(self.exprs(arguments)?),
            Kind::Not(_)
            | Kind::Compare(..)
            | Kind::Logic(..)
            | Kind::Call(Builtin::AllDifferent, _) => self.formula(node)?.into(),
            _ => {
                sum.add_constant(factor, self.constant(node)?);
                return Ok(());
            }
        };
        self.spend(Limit::Nonzeros, part.len(), node.span)?;
        sum.add_scaled(&part, factor);
        Ok(())
    }

    fn add_entry(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        span: Span,
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        let Some(entry) = self.locate(id, subscripts, span)? else {
            return Ok(());
        };
        if factor == 0.0 {
            return Ok(());
        }
        match self.table(id).1 {
            Entries::Variables(first) => {
                sum.terms.push((self.model.var(first + entry), factor));
                self.spend(Limit::Nonzeros, 1, span)
            }
            Entries::Expressions(exprs) => {
                self.spend(Limit::Nonzeros, exprs[entry].len(), span)?;
                sum.add_scaled(&exprs[entry], factor);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn add_product(
        &mut self,
        factors: &'a [(Factor, Node)],
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        let mut scale = 1.0;
        let mut symbolic = SmallVec::<[&Node; 2]>::new();
        for (operator, node) in factors {
            match operator {
                Factor::Times if node.symbolic => symbolic.push(node),
                Factor::Modulo if !symbolic.is_empty() => {
                    return Err(self.nonlinear(symbolic[0].span.to(node.span)));
                }
                _ => {
                    let value = self.constant(node)?;
                    scale = self.multiply(scale, *operator, value, node.span)?;
                }
            }
        }
        if let [only] = symbolic[..] {
            return self.add_multiple(only, factor * scale, sum);
        }
        let mut product = Expr::from(scale);
        for node in &symbolic {
            let next = self.expr(node)?;
            product = self.times(product, next, symbolic[0].span.to(node.span))?;
        }
        sum.add_scaled(&product, factor);
        Ok(())
    }

    fn product_over(&mut self, over: &'a Aggregation, span: Span) -> Result<Expr> {
        let mut product = Expr::from(1);
        for next in self.collect(over, span, Self::expr)? {
            product = self.times(product, next, span)?;
        }
        Ok(product)
    }

    fn times(&mut self, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        // Each side's constant is a term too.
        let pairs = (left.len() + 1).saturating_mul(right.len() + 1);
        self.spend(Limit::Nonzeros, pairs.saturating_mul(NONZEROS_PER_PAIR), span)?;
        left.times(right).ok_or_else(|| self.nonlinear(span))
    }

    fn pieces_of_extreme(&mut self, over: &'a Aggregation, span: Span) -> Result<Vec<Expr>> {
        let pieces = self.collect(over, span, Self::expr)?;
        if pieces.is_empty() { Err(self.extreme_of_nothing(span)) } else { Ok(pieces) }
    }

    /// `if(c, a, d, b, otherwise)` where a number is wanted. A case that the data rule out is not
    /// evaluated.
    fn choice(&mut self, arguments: &'a [Node]) -> Result<Expr> {
        let mut open_cases = Vec::new();
        let mut result = Expr::default();
        for case in arguments.chunks(2) {
            let condition =
                if case.len() == 1 { Formula::constant(true) } else { self.formula(&case[0])? };
            let then = &case[case.len() - 1];
            match condition.as_constant() {
                Some(false) => {}
                Some(true) => {
                    result = self.expr(then)?;
                    break;
                }
                None => open_cases.push((condition, self.expr(then)?)),
            }
        }
        for (condition, then) in open_cases.into_iter().rev() {
            result = condition.if_else(then, result);
        }
        Ok(result)
    }

    /// The value of a node in a place where a variable would not be linear.
    fn constant(&mut self, node: &'a Node) -> Result<f64> {
        match self.number(node) {
            Err(error) if node.symbolic && !error.is_stop() => Err(self.nonlinear(node.span)),
            result => result,
        }
    }

    fn nonlinear(&self, span: Span) -> Error {
        let written = abridged(self.source.slice(span), QUOTED_SOURCE);
        self.fault(span, &format!("`{written}` is not linear")).advise(
            "over variables you may use Abs, Min, Max, if, and a product in which one side is 0 \
             or 1",
        )
    }
}
