//! Operators with an index list over data: `sum{i} a[i]` or `max{i} a[i]` goes in, and one number
//! comes out. The body is evaluated at every combination, even where `and` or `or` is decided.

use super::{Bound, Evaluator, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::{Measured, difference};
use crate::base::whole::sum_is_rounded;
use crate::lang::builtins::Builtin;
use crate::lang::syntax::{Aggregate, Aggregation, Factor};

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
        self.fault(span, "`min` and `max` have no value over no elements")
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
