//! A node that stands for a number goes in, and an [`Expr`] comes out.
//!
//! One sum is handed down the tree with the factor that has gathered on the way. Linear terms go
//! straight into it, so they cost no expression of their own.

use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::input::lang::builtins::Builtin;
use crate::input::lang::evaluate::{Evaluator, Found};
use crate::input::lang::syntax::{Aggregate, Aggregation, Id, Kind, Node};
use crate::input::lang::tables::Entries;
use crate::model::{Expr, Formula};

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
            Kind::Entry(id, subscripts) if !subscripts.iter().any(|node| node.symbolic) => {
                match self.locate(*id, subscripts, node.span)? {
                    _ if factor == 0.0 => Ok(()),
                    Found::Entry(entry) => self.add_found(*id, entry, node.span, factor, sum),
                    Found::LeftOut(_) => Ok(()),
                    Found::Outside(place) => self.variable_outside(*id, subscripts, place, node),
                }
            }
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
                Aggregate::ArgMin | Aggregate::ArgMax => self.constant(node)?.into(),
                _ => self.formula(node)?.into(),
            },
            Kind::Call(Builtin::If, arguments) => self.choice(arguments)?,
            Kind::Call(Builtin::Abs, arguments) => self.expr(&arguments[0])?.abs(),
            Kind::Call(Builtin::Min, arguments) => Expr::min(self.exprs(arguments)?),
            Kind::Call(Builtin::Max, arguments) => Expr::max(self.exprs(arguments)?),
            Kind::Call(Builtin::Round(rounding), arguments) => {
                let rounded = self.expr(&arguments[0])?.rounded(*rounding);
                rounded.map_err(|flaw| self.flawed(flaw, node.span))?
            }
            Kind::Power(operands) => self.power(node, operands)?,
            Kind::Entry(id, subscripts) => self.lookup(*id, subscripts, node)?,
            Kind::Construct(construct, arguments) => {
                self.construct(*construct, arguments, node.span, Self::expr)?
            }
            Kind::Member(_)
            | Kind::Not(_)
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

    /// Adds `factor` times an entry of a table.
    #[inline]
    pub(super) fn add_found(
        &mut self,
        id: Id,
        entry: usize,
        span: Span,
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        let before = sum.len();
        match self.table(id).1 {
            Entries::Variables(first) => sum.terms.push((self.model.var(first + entry), factor)),
            Entries::Expressions(exprs) => sum.add_scaled(&exprs[entry], factor),
            Entries::Unfinished => {
                let earlier = self.work.earlier_exprs.get(entry);
                sum.add_scaled(earlier.ok_or_else(|| self.not_earlier(id, entry, span))?, factor);
            }
            Entries::Members | Entries::Numbers(..) | Entries::Texts(..) => {
                sum.add_constant(factor, self.number_at(id, self.table(id).0.key(entry), span)?);
            }
        }
        self.spend(Limit::Nonzeros, sum.len() - before, span)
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
}
