//! Evaluates expressions over variables: a node of the syntax tree goes in, and one of the model's
//! expressions or formulas comes out. Parts without a variable are evaluated as data.
//!
//! ```text
//! parameter a{i} := [2 9];
//! 3 * (sum{i} a[i]*x[i] - 1)       the expression  6 x[1] + 27 x[2] - 3
//! a[1] > 5 or x[1] <= a[2]         the formula     x[1] <= 9
//! ```

mod big_m;
mod constructs;
mod expressions;
mod formulas;
mod lookup;
mod products;

use super::evaluate::Evaluator;
use super::syntax::{Aggregation, Indices, Node};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::abridged;

/// A message quotes this many characters of the model's text.
const QUOTED_SOURCE: usize = 60;

impl<'a> Evaluator<'a> {
    /// Evaluates the body at each combination of the indices.
    fn collect<T>(
        &mut self,
        over: &'a Aggregation,
        span: Span,
        evaluate: fn(&mut Self, &'a Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.collect_over(&over.indices, &over.body, span, evaluate)
    }

    fn collect_over<T>(
        &mut self,
        indices: &'a Indices,
        body: &'a Node,
        span: Span,
        evaluate: fn(&mut Self, &'a Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.loop_over(indices, span, &mut |this| {
            items.push(evaluate(this, body)?);
            this.check_limit(Limit::Variables, items.len(), span)
        })?;
        Ok(items)
    }

    fn quoted(&self, span: Span) -> String {
        abridged(self.source.slice(span), QUOTED_SOURCE)
    }
}
