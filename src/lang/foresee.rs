//! Counts the steps that an evaluation must take at least, to refuse a hopeless size before any
//! work is done. What is about to be evaluated goes in, and an error comes out if it cannot fit.
//!
//! ```text
//! sum{i,j} a[i,j]      with 100,000 elements in each set, there are 1e10 combinations;
//!                      each takes a step, and another for `a`, so 2e10 steps are certain
//! ```
//!
//! The count must never be too high, so whatever might be skipped counts as nothing.

use super::builtins::Builtin;
use super::evaluate::Evaluator;
use super::syntax::{Binder, Indices, Kind, Listed, Node, Slot, Statement};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

impl<'a> Evaluator<'a> {
    /// For these nodes, each this many times.
    pub fn foresee_repeated(&mut self, count: usize, nodes: &'a [Node], span: Span) -> Result<()> {
        let each = if count > 0 { self.least_steps_in_all(nodes.iter()) } else { 0 };
        self.check_steps(each.saturating_mul(count as u64), span)
    }

    /// For `body` at each combination of the indices.
    pub fn foresee(
        &mut self,
        indices: &'a Indices,
        body: Option<&'a Node>,
        span: Span,
    ) -> Result<()> {
        let steps =
            self.least_steps(indices, |this| body.map_or(0, |body| this.least_steps_in(body)));
        self.check_steps(steps, span)
    }

    pub fn foresee_statement(&mut self, statement: &'a Statement) -> Result<()> {
        let span = match statement {
            Statement::Write { format: node, .. } | Statement::If(node, ..) => node.span,
            Statement::Draw { span, .. } | Statement::For(.., span) => *span,
            Statement::Tables(_) => return Ok(()),
        };
        let steps = self.least_steps_of_statement(statement);
        self.check_steps(steps, span)
    }

    fn check_steps(&self, steps: u64, span: Span) -> Result<()> {
        let total = steps.saturating_add(self.spent(Limit::Steps));
        self.check_limit(Limit::Steps, total, span)
    }

    /// A selection from a relation, or a range that may depend on an index, could be empty. Nothing
    /// beyond it is counted.
    fn least_steps(&mut self, indices: &'a Indices, body: impl FnOnce(&mut Self) -> u64) -> u64 {
        let mut count: u64 = 1;
        // Each level is walked, even if a later one is empty.
        let mut walked: u64 = 0;
        for binder in &indices.binders {
            let length = match binder {
                Binder::Set { set, .. } => self.set(*set).len(),
                Binder::Range { ends, .. }
                    if ends.iter().all(Node::is_free_of_indices) && count > 0 =>
                {
                    self.range(ends).map_or(0, |range| range.len())
                }
                Binder::Relation { relation, slots }
                    if slots.iter().all(|slot| matches!(slot, Slot::Binds(_))) =>
                {
                    self.table(*relation).0.len()
                }
                _ => return walked.max(count),
            };
            walked = walked.max(count);
            count = count.saturating_mul(length as u64);
        }
        if count == 0 {
            return walked;
        }
        // Under a condition, the body may never be reached.
        let inside = match &indices.condition {
            Some(condition) => self.least_steps_in(condition),
            None => body(self),
        };
        let each = if indices.binders.is_empty() { inside } else { inside.saturating_add(1) };
        count.saturating_mul(each).max(walked)
    }

    fn least_steps_in(&mut self, node: &'a Node) -> u64 {
        deep(|| match &node.kind {
            Kind::Over(over) => {
                self.least_steps(&over.indices, |this| this.least_steps_in(&over.body))
            }
            Kind::Entry(_, subscripts) => {
                self.least_steps_in_all(subscripts.iter().take(1)).saturating_add(1)
            }
            Kind::Sum(terms) => self.least_steps_in_all(terms.iter().map(|(_, term)| term)),
            Kind::Product(factors) => {
                self.least_steps_in_all(factors.iter().map(|(_, factor)| factor))
            }
            Kind::Negate(operand) | Kind::Not(operand) => self.least_steps_in(operand),
            Kind::Power(operands) => self.least_steps_in_all(operands.iter()),
            // The later operands of these may be left out.
            Kind::Compare(operands, _) => self.least_steps_in_all(operands.iter().take(2)),
            Kind::Logic(_, operands) | Kind::Call(Builtin::If, operands) => {
                self.least_steps_in_all(operands.iter().take(1))
            }
            Kind::Call(_, operands) | Kind::Join(operands) => {
                self.least_steps_in_all(operands.iter())
            }
            _ => 0,
        })
    }

    fn least_steps_of_statement(&mut self, statement: &'a Statement) -> u64 {
        deep(|| match statement {
            Statement::Write { arguments, .. } => {
                let each = arguments.iter().map(|Listed { indices, body }| {
                    self.least_steps(indices, |this| this.least_steps_in(body))
                });
                each.fold(0, u64::saturating_add)
            }
            Statement::For(indices, body, _) => self.least_steps(indices, |this| {
                body.iter()
                    .map(|inner| this.least_steps_of_statement(inner))
                    .fold(0, u64::saturating_add)
            }),
            Statement::If(condition, ..) => self.least_steps_in(condition),
            Statement::Draw { arguments, .. } => self.least_steps_in_all(arguments.iter()),
            Statement::Tables(_) => 0,
        })
    }

    fn least_steps_in_all(&mut self, nodes: impl Iterator<Item = &'a Node>) -> u64 {
        nodes.map(|node| self.least_steps_in(node)).fold(0, u64::saturating_add)
    }
}
