//! Comparisons over data: a chain such as `1 <= i < n` goes in, and its truth comes out.
//!
//! Numbers compare by value, the elements of one set by their codes, and texts by their spelling.
//! Each pair comes down to a gap, which is negative if the left side is the smaller.

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::{difference, snapped};
use crate::input::lang::list::Datum;
use crate::input::lang::syntax::{Collection, Id, Kind, Node};
use crate::input::lang::tables::{Labels, Set, whole};
use crate::model::Relation;

impl<'a> Evaluator<'a> {
    /// Stops at the first link that fails.
    pub(super) fn chain(&mut self, operands: &'a [Node], relations: &[Relation]) -> Result<bool> {
        if let ([left, right], &[relation]) = (operands, relations) {
            return self.pair(left, relation, right);
        }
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

    #[inline]
    fn pair(&mut self, left: &'a Node, relation: Relation, right: &'a Node) -> Result<bool> {
        let span = left.span.to(right.span);
        match (self.value_or_gap(left)?, self.value_or_gap(right)?) {
            (Ok(Value::Number(_)), Ok(Value::Text(label)))
            | (Ok(Value::Text(label)), Ok(Value::Number(_)))
                if [left, right].iter().any(|side| matches!(side.kind, Kind::Index(_)))
                    && !label.is_empty()
                    && label.parse::<f64>().is_err() =>
            {
                Err(self
                    .fault(span, &format!("'{label}' is not an element of this set of numbers")))
            }
            (Ok(left), Ok(right)) => self.relates(&left, relation, &right, span),
            (Err(gap), Ok(right)) => self.gap_relates(gap, relation, &right),
            (Ok(left), Err(gap)) => self.gap_relates(gap, relation.mirrored(), &left),
            (Err(gap), Err(_)) => Err(self.lacking(gap)),
        }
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
                if !is_equality {
                    self.check_order_of_times(*left_set, span)?;
                }
                (left - right) as f64
            }
            (Value::Element(..), Value::Element(..)) if is_equality => {
                self.gap_in_spelling(left, right)
            }
            (&Value::Element(one, _), &Value::Element(other, _)) => {
                let gap = difference(self.as_number(left, span)?, self.as_number(right, span)?);
                if [one, other].iter().all(|&set| self.set(set).goes_by_position()) {
                    self.check_same_positions(one, other, span)?;
                }
                gap
            }
            (Value::Element(set, code), Value::Text(label)) => {
                self.gap_to_label(*set, *code, label, is_equality, span)?
            }
            (&Value::Element(set, code), &Value::Number(number)) => {
                return self.element_relates((set, code), relation, number, span);
            }
            (Value::Text(_) | Value::Number(_), Value::Element(..)) => {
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
        let are_decimals = self.set(left_set).named().is_some_and(Labels::are_decimals);
        (left_set == right_set && !are_decimals)
            || (self.set(left_set).is_numeric() && self.set(right_set).is_numeric())
    }

    fn gap_in_spelling(&self, left: &Value, right: &Value) -> f64 {
        f64::from(self.as_text(left).cmp(&self.as_text(right)) as i8)
    }

    /// The empty text equals no element. Any other label must be one.
    fn gap_to_label(
        &mut self,
        set: Id,
        code: i64,
        label: &str,
        is_equality: bool,
        span: Span,
    ) -> Result<f64> {
        let Some(other) = self.set(set).code_of_label(label) else {
            let is_none = label.is_empty() && is_equality;
            return if is_none {
                Ok(1.0)
            } else {
                Err(self.no_element(label, self.set(set), span))
            };
        };
        if is_equality {
            return Ok((code - other) as f64);
        }
        self.with_positions(true, |this| {
            Ok(this.element_as_number(set, code, span)?
                - this.element_as_number(set, other, span)?)
        })
    }
}

impl<'a> Evaluator<'a> {
    pub(super) fn is_member(&mut self, node: &'a Node, among: &'a Collection) -> Result<bool> {
        let value = self.value(node)?;
        Ok(match among {
            Collection::List(items) => {
                self.spend(Limit::Steps, items.len(), node.span)?;
                let mut is_found = false;
                for item in items {
                    let item = match &item.datum {
                        Datum::Number(number) => Value::Number(*number),
                        name => Value::Text(name.label()),
                    };
                    is_found |= self.relates(&value, Relation::Eq, &item, node.span)?;
                }
                is_found
            }
            Collection::Set(id) => self.code_in(self.set(*id), &value, node.span)?.is_some(),
            Collection::Subset(id) => {
                let members = self.table(*id).0;
                let code = self.code_in(&members.axes[0], &value, node.span)?;
                code.is_some_and(|code| members.entry(&[code]).is_some())
            }
            Collection::Range(ends) => {
                let range = self.range(ends)?;
                let has_size =
                    |end: &Node| end.has_in_its_arithmetic(|k| matches!(k, Kind::Size(_)));
                let wanted = self.wants_positions || ends.iter().any(has_size);
                self.with_positions(wanted, |this| this.code_in(&range, &value, node.span))?
                    .is_some()
            }
            // `resolve` has replaced it.
            Collection::Written(_) => false,
        })
    }

    /// The element that the value would name as a subscript.
    fn code_in(&mut self, set: &Set, value: &Value, span: Span) -> Result<Option<i64>> {
        let code = match (value, set.named()) {
            (&Value::Number(number), Some(labels)) if labels.are_decimals() => {
                labels.position_of_decimal(number).map(|position| position as i64 + 1)
            }
            (&Value::Number(number), _) => whole(snapped(number)),
            (&Value::Element(own, code), _) if set.names() == Some(own) => Some(code),
            (Value::Element(..), _) if set.names().is_none() => whole(self.as_number(value, span)?),
            _ => set.code_of_label(&self.as_text(value)),
        };
        Ok(code.filter(|&code| set.position(code).is_some()))
    }
}
