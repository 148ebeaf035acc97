//! Looks up `a[i, j+1]`: the subscripts go in, and the number of the table's entry comes out, or
//! its value. `gaps` and `outside` see to an entry that is not there.

use std::sync::Arc;

use super::gaps::Cause;
use super::{Evaluator, Gap, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::input::lang::syntax::{Id, Kind, Node, Role};
use crate::input::lang::tables::{Entries, Key, Set, Shape, Table};

/// Where some subscripts lead.
pub enum Found {
    Entry(usize),
    /// Each is in its set, but the table does not store that entry.
    LeftOut(Key),
    /// The subscript in this place is outside its set.
    Outside(usize),
}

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

    #[inline(always)]
    pub fn locate(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<Found> {
        self.spend(Limit::Steps, 1, span)?;
        let shape = self.table(id).0;
        let is_dense = shape.keys.is_none();
        let mut key = Key::new();
        let mut dense_entry: usize = 0;
        for (place, (axis, subscript)) in shape.axes.iter().zip(subscripts).enumerate() {
            let Some((code, position)) = self.subscript(axis, subscript)? else {
                return Ok(Found::Outside(place));
            };
            if is_dense {
                dense_entry = dense_entry * axis.len() + position;
            } else {
                key.push(code);
            }
        }
        let entry = if is_dense { Some(dense_entry) } else { shape.entry(&key) };
        Ok(entry.map_or(Found::LeftOut(key), Found::Entry))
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
        let found = code.and_then(|code| Some((code, axis.position(code)?)));
        if let Some(was_inside) = self.work.was_inside.get_mut(node.span.start) {
            *was_inside |= found.is_some();
        }
        Ok(found)
    }

    /// The value of a node, unless it is an entry that has none.
    #[inline]
    pub(super) fn value_or_gap(&mut self, node: &'a Node) -> Result<Result<Value, Gap>> {
        match &node.kind {
            Kind::Entry(id, subscripts) => self.entry_or_gap(*id, subscripts, node),
            _ => self.value(node).map(Ok),
        }
    }

    #[inline]
    pub(super) fn entry_or_gap(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        node: &'a Node,
    ) -> Result<Result<Value, Gap>> {
        let key = match self.locate(id, subscripts, node.span)? {
            Found::Entry(entry) => match self.stored(id, entry, node.span)? {
                Some(value) => return Ok(Ok(value)),
                None => self.table(id).0.key(entry),
            },
            Found::LeftOut(key) => key,
            Found::Outside(place) => return self.data_outside(id, subscripts, place, node),
        };
        self.left_out(id, key, node.span)
    }

    /// The value at a key whose elements are all in their sets.
    pub fn value_at(&mut self, id: Id, key: Key, span: Span) -> Result<Result<Value, Gap>> {
        if let Some(entry) = self.table(id).0.entry(&key)
            && let Some(value) = self.stored(id, entry, span)?
        {
            return Ok(Ok(value));
        }
        self.left_out(id, key, span)
    }

    /// None for an entry that has its place in the table, but was given no value.
    #[inline]
    fn stored(&mut self, id: Id, entry: usize, span: Span) -> Result<Option<Value>> {
        let number = match (self.table(id).1, &mut self.solution) {
            (Entries::Numbers(numbers, _), _) if numbers[entry].is_nan() => return Ok(None),
            (Entries::Numbers(numbers, _), _) => numbers[entry],
            (Entries::Texts(texts, _), _) => return Ok(texts[entry].clone().map(Value::Text)),
            (Entries::Unfinished, _) if self.script.declarations[id].role == Role::Parameter => {
                let earlier = self.work.earlier_values.get(entry).cloned();
                return earlier.map(Some).ok_or_else(|| self.not_earlier(id, entry, span));
            }
            (Entries::Members, _) => 1.0,
            (Entries::Variables(first), Some((values, _))) => values[first + entry],
            (Entries::Expressions(exprs), Some((_, point))) => {
                let expr = &exprs[entry];
                let value = point.value(expr);
                if !point.gives_a_value(expr, &self.model.domains) {
                    let gap = Gap { table: id, span, cause: Cause::NotAtThisSolution };
                    return Err(self.lacking(gap));
                }
                value
            }
            (Entries::Expressions(exprs), None) if exprs[entry].as_constant().is_some() => {
                exprs[entry].constant
            }
            _ => return Err(self.not_data(id, span)),
        };
        Ok(Some(Value::Number(number)))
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
        if self.script.is_puzzle {
            return self.fault(span, &message).advise(
                "sets, bounds and the index list of a declaration cannot depend on the position; \
                 the condition of a move comes after `when`",
            );
        }
        self.fault(span, &message).advise(
            "sets, bounds, text and the points of a line cannot depend on variables, and nor can \
             the condition of an index list or a constraint: write `condition -> formula`",
        )
    }
}
