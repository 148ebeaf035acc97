//! Comparisons over data: a chain such as `1 <= i < n` goes in, and its truth comes out.
//!
//! Numbers compare by value, the elements of one set by their codes, and texts by their spelling.
//! Each pair comes down to a gap, which is negative if the left side is the smaller.

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::tolerance::difference;
use crate::lang::syntax::{Id, Node};
use crate::model::Relation;

impl<'a> Evaluator<'a> {
    /// Stops at the first link that fails.
    pub(super) fn chain(&mut self, operands: &'a [Node], relations: &[Relation]) -> Result<bool> {
        let mut left = self.value(&operands[0])?;
        for (relation, operand) in relations.iter().zip(&operands[1..]) {
            let right = self.value(operand)?;
            if !self.relates(&left, *relation, &right, operand.span)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    pub(super) fn relates(
        &mut self,
        left: &Value,
        relation: Relation,
        right: &Value,
        span: Span,
    ) -> Result<bool> {
        let is_equality = matches!(relation, Relation::Eq | Relation::Ne);
        let gap = match (left, right) {
            (Value::Number(left), Value::Number(right)) => difference(*left, *right),
            (Value::Element(left_set, left), Value::Element(right_set, right))
                if self.have_comparable_codes(*left_set, *right_set) =>
            {
                (left - right) as f64
            }
            (Value::Element(..), Value::Element(..)) if is_equality => {
                self.gap_in_spelling(left, right)
            }
            (Value::Element(set, code), Value::Text(label)) => {
                self.gap_to_label(*set, *code, label, is_equality, span)?
            }
            (Value::Text(_), Value::Element(..)) => {
                return self.relates(right, relation.mirrored(), left, span);
            }
            (Value::Text(_), Value::Text(_)) => self.gap_in_spelling(left, right),
            (Value::Text(_), _) | (_, Value::Text(_)) if is_equality => {
                self.gap_in_spelling(left, right)
            }
            _ => difference(self.as_number(left, span)?, self.as_number(right, span)?),
        };
        Ok(relation.holds(gap))
    }

    #[inline]
    fn have_comparable_codes(&self, left_set: Id, right_set: Id) -> bool {
        left_set == right_set
            || (self.set(left_set).is_numeric() && self.set(right_set).is_numeric())
    }

    fn gap_in_spelling(&self, left: &Value, right: &Value) -> f64 {
        f64::from(self.as_text(left).cmp(&self.as_text(right)) as i8)
    }

    /// A label from outside the set equals no element, and has no place in the set's order.
    fn gap_to_label(
        &mut self,
        set: Id,
        code: i64,
        label: &str,
        is_equality: bool,
        span: Span,
    ) -> Result<f64> {
        if let Some(other) = self.set(set).code_of_label(label) {
            return Ok((code - other) as f64);
        }
        let name = self.declared_name(set);
        if !is_equality {
            return Err(self.fault(span, &format!("'{label}' is not an element of `{name}`")));
        }
        self.warn(span, &format!("'{label}' is not an element of `{name}`, so it equals none"));
        Ok(1.0)
    }
}
