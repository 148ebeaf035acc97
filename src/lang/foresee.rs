//! Counts the steps that an evaluation must take at least, to refuse a hopeless size before any work is done.

use super::builtins::Builtin;
use super::evaluate::Evaluator;
use super::syntax::{Binder, Indices, Kind, Node, Slot, Statement};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

impl<'a> Evaluator<'a> {
    /// For these nodes, each this many times.
    pub fn foresee_repeated(&mut self, count: usize, nodes: &'a [Node], span: Span) -> Result<()> {
        let each = if count > 0 { self.total(nodes.iter()) } else { 0 };
        self.check_steps(each.saturating_mul(count as u64), span)
    }

    /// For `body` at each combination of the indices.
    pub fn foresee(&mut self, indices: &'a Indices, body: Option<&'a Node>, span: Span) -> Result<()> {
        let steps = self.least_steps(indices, |this| body.map_or(0, |body| this.least_steps_in(body)));
        self.check_steps(steps, span)
    }

    pub fn foresee_statement(&mut self, statement: &'a Statement) -> Result<()> {
        let span = match statement {
            Statement::Write { format: node, .. } | Statement::If(node, ..) => node.span,
            Statement::Draw { span, .. } | Statement::For(.., span) => *span,
            Statement::Tables(_) => return Ok(()),
        };
        let steps = self.least_steps_of(statement);
        self.check_steps(steps, span)
    }

    fn check_steps(&self, steps: u64, span: Span) -> Result<()> {
        let total = steps.saturating_add(self.spent(Limit::Steps));
        self.options.limits.check(Limit::Steps, total).map_err(|error| self.located(error, span))
    }

    /// A selection from a relation, or a range that may depend on an index, could be empty. Nothing beyond it is counted.
    fn least_steps(&mut self, indices: &'a Indices, body: impl FnOnce(&mut Self) -> u64) -> u64 {
        let mut count: u64 = 1;
        // Each level is walked, even if a later one is empty.
        let mut walked: u64 = 0;
        for binder in &indices.binders {
            let length = match binder {
                Binder::Set { set, .. } => self.set(*set).len(),
                Binder::Range { ends, .. } if ends.iter().all(Node::is_free_of_indices) && count > 0 => {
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
        let each = match &indices.condition {
            _ if count == 0 => 0,
            Some(condition) => self.least_steps_in(condition),
            None => body(self),
        };
        count.saturating_mul(each.saturating_add(u64::from(!indices.binders.is_empty()))).max(walked)
    }

    fn least_steps_in(&mut self, node: &'a Node) -> u64 {
        deep(|| match &node.kind {
            Kind::Over(over) => self.least_steps(&over.indices, |this| this.least_steps_in(&over.body)),
            Kind::Entry(_, subscripts) => self.total(subscripts.iter().take(1)).saturating_add(1),
            Kind::Sum(terms) => self.total(terms.iter().map(|term| &term.1)),
            Kind::Product(factors) => self.total(factors.iter().map(|factor| &factor.1)),
            Kind::Negate(operand) | Kind::Not(operand) => self.least_steps_in(operand),
            Kind::Power(operands) => self.total(operands.iter()),
            // The later operands of these may be left out.
            Kind::Compare(operands, _) => self.total(operands.iter().take(2)),
            Kind::Logic(_, operands) | Kind::Call(Builtin::If, operands) => {
                self.total(operands.iter().take(1))
            }
            Kind::Call(_, operands) | Kind::Join(operands) => self.total(operands.iter()),
            _ => 0,
        })
    }

    fn least_steps_of(&mut self, statement: &'a Statement) -> u64 {
        deep(|| match statement {
            Statement::Write { arguments, .. } => {
                let each = arguments
                    .iter()
                    .map(|(indices, node)| self.least_steps(indices, |this| this.least_steps_in(node)));
                each.fold(0, u64::saturating_add)
            }
            Statement::For(indices, body, _) => self.least_steps(indices, |this| {
                body.iter().map(|inner| this.least_steps_of(inner)).fold(0, u64::saturating_add)
            }),
            Statement::If(condition, ..) => self.least_steps_in(condition),
            Statement::Draw { arguments, .. } => self.total(arguments.iter()),
            Statement::Tables(_) => 0,
        })
    }

    fn total(&mut self, nodes: impl Iterator<Item = &'a Node>) -> u64 {
        nodes.map(|node| self.least_steps_in(node)).fold(0, u64::saturating_add)
    }
}
