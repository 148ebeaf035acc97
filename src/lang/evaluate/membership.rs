//! `in` over data: a value and a collection go in, and whether it is one of them comes out.

use super::{Evaluator, Value};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::tolerance::snapped;
use crate::lang::syntax::{Collection, Datum, Node};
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
            Collection::Set(id) => self.code_in(self.set(*id), &value).is_some(),
            Collection::Subset(id) => {
                let members = self.table(*id).0;
                let code = self.code_in(&members.axes[0], &value);
                code.is_some_and(|code| members.entry(&[code]).is_some())
            }
            Collection::Range(ends) => {
                let range = self.range(ends)?;
                self.code_in(&range, &value).is_some()
            }
            // `resolve` has replaced it.
            Collection::Written(_) => false,
        })
    }

    /// The element that the value would name as a subscript.
    fn code_in(&self, set: &Set, value: &Value) -> Option<i64> {
        let code = match *value {
            Value::Number(number) => whole(snapped(number))?,
            Value::Element(own, code) if set.names().is_none_or(|names| names == own) => code,
            _ => set.code_of_label(&self.as_text(value))?,
        };
        set.position(code).map(|_| code)
    }
}
