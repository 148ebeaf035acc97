//! Arithmetic, logic and function calls over data, and the operators with an index list, such as
//! `sum{i} a[i]`. The body of those is evaluated at every combination, even where `or` is decided.

use num_integer::Integer;
use smallvec::SmallVec;

use super::{Bound, Evaluator, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::{Measured, difference, is_whole, snapped, sum};
use crate::base::whole::{
    LARGEST_EXACT, inexact_result, power_is_rounded, product_is_rounded, quotient_is_rounded,
    sum_is_rounded,
};
use crate::input::lang::builtins::Builtin;
use crate::input::lang::printf::printf;
use crate::input::lang::syntax::{Aggregate, Aggregation, Connective, Factor, Node};
use crate::input::lang::tables::whole;

/// Below this size, rounding to 16 digits changes no unit.
const LARGEST_ESTIMATE: f64 = 1e12;

impl<'a> Evaluator<'a> {
    #[inline]
    pub(super) fn sum_of(&mut self, terms: &'a [(f64, Node)], span: Span) -> Result<f64> {
        let mut total = 0.0;
        for (sign, term) in terms {
            let term = sign * self.number(term)?;
            self.check_exact(sum_is_rounded(total, term, total + term), span)?;
            total = sum(total, term);
        }
        Ok(total)
    }

    #[inline]
    pub(super) fn product_of(&mut self, factors: &'a [(Factor, Node)]) -> Result<f64> {
        let product = self.unless_lacking(|this| this.product_of_data(factors))?;
        product.or_else(|gap| self.check_product_is_zero(factors, gap).map(|()| 0.0))
    }

    /// In a quotient
    /// such as `10^k / prod{j} j`, large numbers may be rounded if the result is not large.
    #[inline]
    pub fn product_of_data(
        &mut self,
        factors: impl IntoIterator<Item = &'a (Factor, Node)> + Clone,
    ) -> Result<f64> {
        let multiply_all = |this: &mut Self| {
            let mut product = 1.0;
            for (operator, factor) in factors.clone() {
                let value = this.number(factor)?;
                product = this.multiply(product, *operator, value, factor.span)?;
            }
            Ok(product)
        };
        let bound = self.indices.len();
        multiply_all(self).or_else(|error| {
            let divides = factors.clone().into_iter().any(|it| it.0 == Factor::Over);
            if !divides || self.work.is_an_estimate || self.work.gap.is_some() {
                return Err(error);
            }
            self.indices.truncate(bound);
            self.work.is_an_estimate = true;
            let estimate = multiply_all(self);
            self.work.is_an_estimate = false;
            estimate.and_then(|it| if it.abs() < LARGEST_ESTIMATE { Ok(it) } else { Err(error) })
        })
    }

    /// An infinite cost times nothing is nothing.
    #[inline(always)]
    pub fn multiply(&self, left: f64, operator: Factor, right: f64, span: Span) -> Result<f64> {
        let (result, is_rounded) = match operator {
            Factor::Times if left == 0.0 || right == 0.0 => (0.0, false),
            Factor::Times => (left * right, product_is_rounded(left, right, left * right)),
            _ if right == 0.0 => return Err(self.fault(span, "division by zero")),
            Factor::Over => (left / right, quotient_is_rounded(left, right, left / right)),
            Factor::Modulo if left.is_finite() && left.abs() > LARGEST_EXACT => {
                return Err(self.located(inexact_result(), span));
            }
            Factor::Modulo => (modulo(left, right), false),
        };
        self.check_exact(is_rounded, span)?;
        Ok(result)
    }

    pub fn raised(&self, base: f64, exponent: f64, span: Span) -> Result<f64> {
        let power = base.powf(exponent);
        self.check_exact(power_is_rounded(base, exponent, power), span)?;
        Ok(power)
    }

    #[inline(always)]
    pub(super) fn check_exact(&self, is_rounded: bool, span: Span) -> Result<()> {
        if is_rounded && !self.work.is_an_estimate {
            return Err(self.located(inexact_result(), span));
        }
        Ok(())
    }

    pub(super) fn join(&mut self, parts: &'a [Node], span: Span) -> Result<Value> {
        let texts = parts.iter().map(|part| self.text(part)).collect::<Result<Vec<_>>>()?;
        self.spend(Limit::Bytes, texts.iter().map(|text| text.len()).sum(), span)?;
        Ok(Value::Text(texts.concat().into()))
    }

    /// Stops at an operand that decides the result.
    pub(super) fn connect(&mut self, connective: Connective, operands: &'a [Node]) -> Result<bool> {
        let mut result = connective != Connective::Xor;
        for (position, operand) in operands.iter().enumerate() {
            let truth = self.truth(operand)?;
            result = match connective {
                Connective::And if !truth => return Ok(false),
                Connective::Or if truth => return Ok(true),
                Connective::Implies if !truth && position + 1 < operands.len() => return Ok(true),
                Connective::And | Connective::Or | Connective::Implies => truth,
                Connective::Xor => result != truth,
                Connective::Iff => result == truth,
            };
        }
        Ok(result)
    }

    pub(super) fn call(
        &mut self,
        builtin: Builtin,
        arguments: &'a [Node],
        span: Span,
    ) -> Result<Value> {
        match builtin {
            Builtin::If => self.first_true_case(arguments),
            Builtin::Format => {
                let mut values = Vec::new();
                for argument in &arguments[1..] {
                    values.push(vec![self.value(argument)?]);
                }
                Ok(Value::Text(printf(self, &arguments[0], &values)?.into()))
            }
            _ => {
                let mut numbers = SmallVec::<[f64; 4]>::new();
                for argument in arguments {
                    numbers.push(self.number(argument)?);
                }
                self.defined(builtin.apply(&numbers), span)
            }
        }
    }

    /// `if(c, a, d, b, otherwise)`. Without the last argument, that case is 0.
    fn first_true_case(&mut self, arguments: &'a [Node]) -> Result<Value> {
        let mut rest = arguments;
        while let [condition, then, later @ ..] = rest {
            if self.truth(condition)? {
                return self.value(then);
            }
            rest = later;
        }
        match rest.first() {
            Some(otherwise) => self.value(otherwise),
            None => Ok(Value::Number(0.0)),
        }
    }
}

/// The remainder, with the sign of `right`. Rounding error is forgiven: 0.3 modulo 0.1 is 0.
#[inline(always)]
fn modulo(left: f64, right: f64) -> f64 {
    if let (Some(left), Some(right @ 1..)) = (whole(snapped(left)), whole(snapped(right))) {
        return left.rem_euclid(right) as f64;
    }
    if is_whole(left) && is_whole(right) {
        return (left as i64).mod_floor(&(right as i64)) as f64;
    }
    let quotient = left / right;
    let divides_evenly =
        right.is_finite() && quotient.abs() < 1e9 && is_whole(snapped(quotient)) && quotient != 0.0;
    if divides_evenly { 0.0 } else { sum(left, -right * quotient.floor()) }
}

impl<'a> Evaluator<'a> {
    pub(super) fn aggregate(&mut self, over: &'a Aggregation, span: Span) -> Result<Value> {
        let number = match &over.operator {
            Aggregate::ArgMin => return self.place_of_extreme(over, span, -1.0),
            Aggregate::ArgMax => return self.place_of_extreme(over, span, 1.0),
            Aggregate::Sum => self.sum_over(over, span),
            Aggregate::Product => self.product_over_data(over, span),
            Aggregate::Min => self.extreme_over(over, span, f64::min),
            Aggregate::Max => self.extreme_over(over, span, f64::max),
            Aggregate::All => {
                self.truths(over, span).map(|[false_ones, _]| f64::from(false_ones == 0.0))
            }
            Aggregate::Any => {
                self.truths(over, span).map(|[_, true_ones]| f64::from(true_ones > 0.0))
            }
            Aggregate::AllDifferent => self.all_different_over(over, span),
            Aggregate::Count(relation, wanted) => {
                let [_, count] = self.truths(over, span)?;
                let wanted = self.number(wanted)?;
                Ok(f64::from(relation.holds(difference(count, wanted))))
            }
        };
        self.defined(number?, span)
    }

    /// The first element at which `sign` times the body is largest.
    fn place_of_extreme(&mut self, over: &'a Aggregation, span: Span, sign: f64) -> Result<Value> {
        let mut best: Option<(f64, Bound)> = None;
        self.for_each_element(&over.indices, span, &mut |this| {
            let value = sign * this.number(&over.body)?;
            if best.is_none_or(|(so_far, _)| difference(value, so_far) > 0.0) {
                best = this.indices.last().map(|&element| (value, element));
            }
            Ok(())
        })?;
        best.map(|(_, element)| element.value()).ok_or_else(|| self.extreme_of_nothing(span))
    }

    /// A long sum of plain doubles would drift, and a [`Measured`] one does not.
    fn sum_over(&mut self, over: &'a Aggregation, span: Span) -> Result<f64> {
        let mut total = Measured::default();
        let mut plain = 0.0;
        self.loop_over(&over.indices, span, &mut |this| {
            let value = this.number(&over.body)?;
            total.add(1.0, Measured::number(value));
            let is_rounded = sum_is_rounded(plain, value, plain + value);
            plain += value;
            this.check_exact(is_rounded, span)
        })?;
        Ok(total.tidy())
    }

    fn extreme_over(
        &mut self,
        over: &'a Aggregation,
        span: Span,
        pick: impl Fn(f64, f64) -> f64,
    ) -> Result<f64> {
        let mut extreme = None;
        self.loop_over(&over.indices, span, &mut |this| {
            let value = this.number(&over.body)?;
            extreme = Some(extreme.map_or(value, |best| pick(best, value)));
            Ok(())
        })?;
        extreme.ok_or_else(|| self.extreme_of_nothing(span))
    }

    pub fn extreme_of_nothing(&self, span: Span) -> Error {
        self.fault(span, "`min` and `max` need at least one element")
    }

    fn all_different_over(&mut self, over: &'a Aggregation, span: Span) -> Result<f64> {
        let mut values = Vec::new();
        self.loop_over(&over.indices, span, &mut |this| {
            values.push(this.number(&over.body)?);
            this.options.settings.limits.check(Limit::Entries, values.len())
        })?;
        Ok(Builtin::AllDifferent.apply(&values))
    }

    fn product_over_data(&mut self, over: &'a Aggregation, span: Span) -> Result<f64> {
        let mut product = 1.0;
        self.loop_over(&over.indices, span, &mut |this| {
            let value = this.number(&over.body)?;
            product = this.multiply(product, Factor::Times, value, span)?;
            Ok(())
        })?;
        Ok(product)
    }

    /// How often the body is false, and how often it is true.
    fn truths(&mut self, over: &'a Aggregation, span: Span) -> Result<[f64; 2]> {
        let mut counts = [0.0; 2];
        self.loop_over(&over.indices, span, &mut |this| {
            counts[usize::from(this.truth(&over.body)?)] += 1.0;
            Ok(())
        })?;
        Ok(counts)
    }
}
