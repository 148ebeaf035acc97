//! Products, remainders and powers over variables, and the errors for those that no
//! model can have.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::lookup::NONZEROS_PER_ENTRY;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::snapped;
use crate::input::lang::evaluate::Evaluator;
use crate::input::lang::syntax::{Aggregate, Aggregation, Factor, Kind, Node};
use crate::model::{Expr, Flaw, Key, Ranges};

/// In a product of two expressions, each pair of terms counts as this many nonzeros.
const NONZEROS_PER_PAIR: usize = 4;
/// A divisor with variables may have this many values.
const MOST_DIVISORS: f64 = 10_000.0;
/// A higher power of any variable but a binary is past what doubles hold.
const HIGHEST_POWER: f64 = 64.0;

impl<'a> Evaluator<'a> {
    pub(super) fn add_product(
        &mut self,
        factors: &'a [(Factor, Node)],
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        let (terms, functions, constant) = (sum.terms.len(), sum.functions.len(), sum.constant);
        let Err(gap) = self.unless_lacking(|this| this.multiply_out(factors, factor, sum))? else {
            return Ok(());
        };
        sum.terms.truncate(terms);
        sum.functions.truncate(functions);
        sum.constant = constant;
        self.check_product_is_zero(factors, gap)
    }

    #[inline]
    fn multiply_out(
        &mut self,
        factors: &'a [(Factor, Node)],
        factor: f64,
        sum: &mut Expr,
    ) -> Result<()> {
        let mut symbolic = SmallVec::<[&Node; 2]>::new();
        for (operator, node) in factors {
            match operator {
                Factor::Times if node.symbolic => symbolic.push(node),
                _ if node.symbolic || (*operator == Factor::Modulo && !symbolic.is_empty()) => {
                    sum.add_scaled(&self.left_to_right(factors)?, factor);
                    return Ok(());
                }
                _ => {}
            }
        }
        let scale = self.product_of_data(factors.iter().filter(|(_, node)| !node.symbolic))?;
        let factor = self.multiply(factor, Factor::Times, scale, factors[0].1.span)?;
        if let [only] = symbolic[..] {
            return self.add_multiple(only, factor, sum);
        }
        let mut product = Expr::from(1);
        for node in &symbolic {
            let next = self.expr(node)?;
            product = self.times(product, next, symbolic[0].span.to(node.span))?;
        }
        sum.add_scaled(&product, factor);
        Ok(())
    }

    /// A remainder is taken of all that stands before it, and so is a quotient by a variable.
    fn left_to_right(&mut self, factors: &'a [(Factor, Node)]) -> Result<Expr> {
        let mut product = Expr::from(1);
        for (operator, node) in factors {
            let span = factors[0].1.span.to(node.span);
            let next = self.expr(node)?.merged();
            product = match (operator, next.as_constant()) {
                (Factor::Times, _) => self.times(product, next, span)?,
                (_, Some(divisor)) => self.divided(product, *operator, divisor, span)?,
                (_, None) => self.divided_by_cases(&product, *operator, next, node.span, span)?,
            };
        }
        Ok(product)
    }

    fn divided(&self, dividend: Expr, operator: Factor, divisor: f64, span: Span) -> Result<Expr> {
        let over_data = self.multiply(dividend.constant, operator, divisor, span)?;
        match operator {
            _ if dividend.as_constant().is_some() => Ok(over_data.into()),
            Factor::Modulo => dividend.modulo(divisor).map_err(|flaw| self.flawed(flaw, span)),
            _ => Ok(dividend / divisor),
        }
    }

    /// `120/n` is a lookup, with an entry for each value of `n`.
    fn divided_by_cases(
        &mut self,
        dividend: &Expr,
        operator: Factor,
        divisor: Expr,
        blamed: Span,
        span: Span,
    ) -> Result<Expr> {
        let values = Ranges::default().values(&divisor, &self.model.domains);
        if !divisor.is_whole() || values.range.width() >= MOST_DIVISORS {
            return Err(self.not_linear(span).with_hint(format!(
                "a divisor must be data, or an integer whose declared bounds leave at most \
                 {MOST_DIVISORS} values; or multiply both sides by it instead"
            )));
        }
        if values.contains(0) {
            let message = format!("the divisor `{}` can be 0", self.quoted(blamed));
            return Err(self.fault(blamed, &message).advise(
                "divide by an integer variable that is declared with bounds such as `[1..9]`",
            ));
        }
        let mut entries = BTreeMap::new();
        let range = values.range.lower as i64..=values.range.upper as i64;
        for value in range.filter(|&value| values.contains(value)) {
            self.spend(Limit::Nonzeros, NONZEROS_PER_ENTRY * (1 + dividend.len()), span)?;
            let entry = self.divided(dividend.clone(), operator, value as f64, span)?;
            entries.insert(Key::from_slice(&[value]), entry);
        }
        Expr::try_lookup(vec![divisor], entries).map_err(|flaw| self.flawed(flaw, span))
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
        if let Some(base) = base.as_constant()
            && let value = self.raised(base, exponent, node.span)?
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
                "rounding and `%` need integer variables; to round a continuous x down, declare \
                 an integer n with `n <= x`",
            ),
            Flaw::Points => in_its_words().advise("for a jump, use `if`"),
            Flaw::Subscript | Flaw::Divisor | Flaw::Successor | Flaw::Nodes => in_its_words(),
        }
    }

    fn not_linear(&self, span: Span) -> Error {
        self.fault(span, &format!("`{}` is not linear", self.quoted(span)))
    }
}
