//! Products, remainders and powers over variables, and the errors for those that no
//! model can have.

use smallvec::SmallVec;

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::snapped;
use crate::lang::evaluate::Evaluator;
use crate::lang::syntax::{Aggregate, Aggregation, Factor, Kind, Node};
use crate::model::{Expr, Flaw};

/// In a product of two expressions, each pair of terms counts as this many nonzeros.
const NONZEROS_PER_PAIR: usize = 4;
/// A higher power of any variable but a binary is past what doubles hold.
const HIGHEST_POWER: f64 = 64.0;

impl<'a> Evaluator<'a> {
    pub(super) fn add_product(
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
                    sum.add_scaled(&self.left_to_right(factors)?, factor);
                    return Ok(());
                }
                _ => {
                    let value = self.divisor(*operator, node)?;
                    scale = self.multiply(scale, *operator, value, node.span)?;
                }
            }
        }
        if let [only] = symbolic[..] {
            return self.add_multiple(only, factor * scale, sum);
        }
        let mut product = Expr::from(1);
        for node in &symbolic {
            let next = self.expr(node)?;
            product = self.times(product, next, symbolic[0].span.to(node.span))?;
        }
        sum.add_scaled(&product, factor * scale);
        Ok(())
    }

    /// A remainder is taken of all that stands before it.
    fn left_to_right(&mut self, factors: &'a [(Factor, Node)]) -> Result<Expr> {
        let mut product = Expr::from(1);
        for (operator, node) in factors {
            let span = factors[0].1.span.to(node.span);
            if *operator == Factor::Times {
                let next = self.expr(node)?;
                product = self.times(product, next, span)?;
                continue;
            }
            let divisor = self.divisor(*operator, node)?;
            let over_data = self.multiply(product.constant, *operator, divisor, node.span)?;
            product = match operator {
                _ if product.as_constant().is_some() => over_data.into(),
                Factor::Modulo => {
                    product.modulo(divisor).map_err(|flaw| self.flawed(flaw, span))?
                }
                _ => product / divisor,
            };
        }
        Ok(product)
    }

    pub(super) fn product_over(&mut self, over: &'a Aggregation, span: Span) -> Result<Expr> {
        let mut product = Expr::from(1);
        for next in self.collect(over, span, Self::expr)? {
            product = self.times(product, next, span)?;
        }
        Ok(product)
    }

    pub(super) fn power(
        &mut self,
        node: &'a Node,
        [base, exponent]: &'a [Node; 2],
    ) -> Result<Expr> {
        let advice = "tabulate the powers, and subscript that table by the variable";
        let exponent = snapped(self.as_data(exponent, node.span, advice)?);
        let base = self.expr(base)?.merged();
        if let Some(value) = base.as_constant().map(|base| base.powf(exponent))
            && value.is_finite()
        {
            return Ok(value.into());
        }
        if exponent.fract() != 0.0 || !(0.0..=HIGHEST_POWER).contains(&exponent) {
            return self.constant(node).map(Expr::from);
        }
        let mut power = Expr::from(1);
        for _ in 0..exponent as u8 {
            power = self.times(power, base.clone(), node.span)?;
        }
        Ok(power)
    }

    fn times(&mut self, left: Expr, right: Expr, span: Span) -> Result<Expr> {
        // Each side's constant is a term too.
        let pairs = (left.len() + 1).saturating_mul(right.len() + 1);
        self.spend(Limit::Nonzeros, pairs.saturating_mul(NONZEROS_PER_PAIR), span)?;
        left.times(right).map_err(|flaw| self.flawed(flaw, span))
    }

    #[inline]
    fn divisor(&mut self, operator: Factor, node: &'a Node) -> Result<f64> {
        let advice = match operator {
            Factor::Modulo => {
                "a divisor must be data; else write `a = b*q + r` and `r < b`, for integers q and r"
            }
            _ => "a divisor must be data; multiply both sides by it instead",
        };
        self.as_data(node, node.span, advice)
    }

    /// The value of a node that has no meaning over variables.
    pub(super) fn constant(&mut self, node: &'a Node) -> Result<f64> {
        let advice = match &node.kind {
            Kind::Over(over) if matches!(over.operator, Aggregate::ArgMin | Aggregate::ArgMax) => {
                "this is for data; for an integer variable k, write `x[k] = max{i} x`"
            }
            Kind::Join(_) => "text is for data, and for the output statements",
            _ => {
                "tabulate the function; then draw a line through its points with Piecewise, or \
                 subscript the table by an integer variable"
            }
        };
        self.as_data(node, node.span, advice)
    }

    /// If the node has a variable, the text at `blamed` is not linear.
    #[inline]
    fn as_data(&mut self, node: &'a Node, blamed: Span, advice: &str) -> Result<f64> {
        self.work.wants_a_solution = false;
        match self.number(node) {
            Err(_) if self.work.wants_a_solution => Err(self.not_linear(blamed).advise(advice)),
            result => result,
        }
    }

    pub(super) fn flawed(&self, flaw: Flaw, span: Span) -> Error {
        let in_its_words =
            || self.fault(span, &format!("`{}` {}", self.quoted(span), flaw.words()));
        match flaw {
            Flaw::Product => self.not_linear(span).advise(
                "in a product one factor must be binary, or made of integers with bounds and \
                 simple fractions; Piecewise can stand in for a square",
            ),
            Flaw::Dividend => self.not_linear(span).advise(
                "only integer variables with simple fractions can be rounded or leave a remainder; \
                 else declare an integer n, as in `n <= x`",
            ),
            Flaw::Points => in_its_words().advise("for a jump, use `if`"),
            Flaw::Subscript | Flaw::Divisor | Flaw::Successor | Flaw::Nodes => in_its_words(),
        }
    }

    fn not_linear(&self, span: Span) -> Error {
        self.fault(span, &format!("`{}` is not linear", self.quoted(span)))
    }
}
