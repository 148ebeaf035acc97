//! `in` over data: a value and a collection go in, and whether it is one of them comes out.

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::tolerance::snapped;
use crate::lang::list::Datum;
use crate::lang::syntax::{Collection, Kind, Node};
use crate::lang::tables::{Set, whole};
use crate::model::Relation;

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
