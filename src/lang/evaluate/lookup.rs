//! Looks up `a[i, j+1]`: the subscripts go in, and the number of the table's entry comes out, or
//! its value. An entry that is left out counts as 0. So does one outside its set, with a warning.

use std::sync::Arc;

use super::{Evaluator, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::remedy::Remedy;
use crate::base::source::Span;
use crate::lang::syntax::{Id, Kind, Node, Role};
use crate::lang::tables::{Entries, Key, Set, Shape, Table, whole};
use crate::model::Operand;

impl<'a> Evaluator<'a> {
    pub fn set(&self, id: Id) -> &'a Arc<Set> {
        match &self.tables[id] {
            Table::Set(set) => set,
            _ => unreachable!("names are resolved by role, and evaluated in dependency order"),
        }
    }

    pub fn table(&self, id: Id) -> (&'a Arc<Shape>, &'a Entries) {
        match &self.tables[id] {
            Table::Indexed(shape, entries) => (shape, entries),
            _ => unreachable!("names are resolved by role, and evaluated in dependency order"),
        }
    }

    pub(super) fn declared_name(&self, id: Id) -> &'a str {
        &self.script.declarations[id].name.text
    }

    /// The entry that the subscripts name. `None` is one that is left out or outside its set.
    #[inline(always)]
    pub fn locate(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<Option<usize>> {
        self.spend(Limit::Steps, 1, span)?;
        let shape = self.table(id).0;
        let is_dense = shape.keys.is_none();
        let mut key = Key::new();
        let mut dense_entry: usize = 0;
        for (axis, subscript) in shape.axes.iter().zip(subscripts) {
            let Some((code, position)) = self.subscript(axis, subscript)? else {
                self.report_outside(id, subscripts, span)?;
                return Ok(None);
            };
            if is_dense {
                dense_entry = dense_entry * axis.len() + position;
            } else {
                key.push(code);
            }
        }
        Ok(if is_dense { Some(dense_entry) } else { shape.entry(&key) })
    }

    /// The element's code, and its position in the axis.
    #[inline(always)]
    pub fn subscript(&mut self, axis: &Set, node: &'a Node) -> Result<Option<(i64, usize)>> {
        let code = match node.kind {
            Kind::Index(index) if self.indices[index].names == axis.names() => {
                Some(self.indices[index].code)
            }
            _ => self.computed_subscript(axis, node)?,
        };
        Ok(code.and_then(|code| Some((code, axis.position(code)?))))
    }

    fn computed_subscript(&mut self, axis: &Set, node: &'a Node) -> Result<Option<i64>> {
        let code = match self.value(node)? {
            Value::Number(value) => {
                self.warn_if_not_numeric(axis, node.span);
                match whole(value) {
                    Some(code) => code,
                    None => self.whole_number(value, node.span, "a subscript")?,
                }
            }
            Value::Element(set, code) if axis.names() == Some(set) => code,
            Value::Element(set, code) if axis.names().is_none() => {
                self.warn_if_not_numeric(self.set(set), node.span);
                code
            }
            named => return Ok(axis.code_of_label(&self.as_text(&named))),
        };
        Ok(Some(code))
    }

    #[cold]
    fn report_outside(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<()> {
        if self.work.warned.contains(&span) && !self.options.settings.strict {
            return Ok(());
        }
        let mut labels = Vec::new();
        for subscript in subscripts {
            labels.push(self.text(subscript)?);
        }
        let entry = format!("{}[{}]", self.declared_name(id), labels.join(","));
        self.stray(span, &format!("`{entry}` has a subscript outside its set"))
    }

    /// A subscript outside its set is a warning, or an error under the `strict` setting.
    pub fn stray(&mut self, span: Span, finding: &str) -> Result<()> {
        let message = format!("{finding}, and counts as 0");
        if self.options.settings.strict {
            return Err(self.fault(span, &message).with_remedy(Remedy::AllowStraySubscripts));
        }
        self.warn(span, &message);
        Ok(())
    }

    /// The value of an entry that [`Self::locate`] has found, or has not.
    pub fn entry(&mut self, id: Id, entry: Option<usize>, span: Span) -> Result<Value> {
        let entries = self.table(id).1;
        let Some(entry) = entry else {
            return Ok(match entries {
                Entries::Texts(_) => Value::Text("".into()),
                _ => Value::Number(0.0),
            });
        };
        let number = match (entries, &mut self.solution) {
            (Entries::Texts(texts), _) => return Ok(Value::Text(Arc::clone(&texts[entry]))),
            (Entries::Unfinished, _) if self.script.declarations[id].role == Role::Parameter => {
                let earlier = self.work.earlier_values.get(entry).cloned();
                return earlier.ok_or_else(|| self.not_earlier(id, entry, span));
            }
            (Entries::Members, _) => 1.0,
            (Entries::Numbers(numbers), _) => numbers[entry],
            (Entries::Variables(first), Some((values, _))) => values[first + entry],
            (Entries::Expressions(exprs), Some((_, point))) => {
                if !point.is_on_its_curves(Operand::Number(&exprs[entry])) {
                    let message = "at this solution, a Piecewise in it is beyond its points";
                    return Err(self.fault(span, message));
                }
                point.value(&exprs[entry])
            }
            (Entries::Expressions(exprs), None) if exprs[entry].as_constant().is_some() => {
                exprs[entry].constant
            }
            _ => return Err(self.not_data(id, span)),
        };
        Ok(Value::Number(number))
    }

    pub fn not_earlier(&self, id: Id, entry: usize, span: Span) -> Error {
        let name = self.declared_name(id);
        let shape = self.table(id).0;
        let mut later = name.to_owned();
        shape.spell(shape.codes(entry), &mut later);
        let message = format!("`{name}` depends on itself, and `{later}` has no value yet");
        self.fault(span, &message).advise("a table may use only its own earlier entries")
    }

    fn not_data(&mut self, id: Id, span: Span) -> Error {
        self.work.wants_a_solution = true;
        let name = self.declared_name(id);
        let message =
            format!("`{name}` has no value before the solve, and only data may stand here");
        self.fault(span, &message).advise(
            "sets, bounds, text and the points of a line cannot depend on variables, and nor can \
             the condition of an index list or a constraint: write `condition -> formula`",
        )
    }
}
