//! Entries that are not there. Where the model's own text leaves an entry out, it is 0. Where the
//! data do, it has no value, and using it is an error:
//!
//! ```text
//! the data lack cost[P,W]
//! cost*x                    an error, unless `cost` has a default, or x[P,W] is left out too
//! {plant,town | cost > 0}   false: this only asks whether the entry is there
//! ```

use std::sync::Arc;

use super::{Bound, Evaluator, Value};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::joined;
use crate::input::lang::ground::check_type;
use crate::input::lang::list::Datum;
use crate::input::lang::syntax::{Factor, Id, Kind, Node, Type};
use crate::input::lang::tables::{FromData, Key, Set, Table};
use crate::model::Relation;

/// An entry of a parameter that has no value.
pub struct Gap {
    pub(super) table: Id,
    pub(super) span: Span,
    pub(super) cause: Cause,
}

pub(super) enum Cause {
    NotInTheData(Key),
    /// With the subscripts as they came out.
    OutsideItsSet(String),
    /// It is a named expression, with a lookup or a `Piecewise` that does not count here.
    NotAtThisSolution,
}

impl<'a> Evaluator<'a> {
    /// The value of an entry that the table does not store.
    pub(super) fn left_out(&mut self, id: Id, key: Key, span: Span) -> Result<Result<Value, Gap>> {
        let declaration = &self.script.declarations[id];
        let (shape, entries) = self.table(id);
        let origin = entries.origin();
        if let (None, Some(formula), Some(_)) = (origin, declaration.formula(), shape.entry(&key)) {
            // It could not be computed. Another try names the entry that it lacks.
            return self.at_key(id, &key, |this| this.value(formula)).map(Ok);
        }
        if let Some(value) = origin.and_then(|origin| default_in_the_data(origin, &key)) {
            return Ok(Ok(value));
        }
        if let Some(default) = &declaration.default
            && let Some(value) = self.default_at(id, default, &key)?
        {
            return Ok(Ok(value));
        }
        let is_zero = match origin {
            None => declaration.default.is_none() || shape.is_on_diagonal(&key),
            Some(origin) => {
                let fails_condition =
                    declaration.indices.condition.is_some() && shape.entry(&key).is_none();
                fails_condition || (origin.has_empty_diagonal && shape.is_on_diagonal(&key))
            }
        };
        let gap = Gap { table: id, span, cause: Cause::NotInTheData(key) };
        Ok(if is_zero { Ok(self.nothing(id)) } else { Err(gap) })
    }

    /// 0, or the empty text.
    pub(super) fn nothing(&self, id: Id) -> Value {
        match self.script.declarations[id].value_type {
            Type::Text => Value::Text("".into()),
            _ => Value::Number(0.0),
        }
    }

    /// None if the default needs an entry that has no value, as `km[j,i]` may.
    fn default_at(&mut self, id: Id, default: &'a Node, key: &Key) -> Result<Option<Value>> {
        let is_constant = matches!(default.kind, Kind::Number(_) | Kind::Text(_));
        if is_constant {
            return self.default_value(id, default).map(Some);
        }
        if let Some(known) = self.work.defaults.get(&(id, key.clone())) {
            return Ok(known.clone());
        }
        self.work.defaults.insert((id, key.clone()), None);
        let value = self
            .at_key(id, key, |this| this.unless_lacking(|this| this.default_value(id, default)));
        let value = value?.ok();
        self.work.defaults.insert((id, key.clone()), value.clone());
        Ok(value)
    }

    /// Evaluates a part of a table's declaration, with its indices bound to a key.
    fn at_key<T>(&mut self, id: Id, key: &Key, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let names = self.script.declarations[id].indices.names();
        let places = names.into_iter().zip(&self.table(id).0.axes).zip(key);
        let own = places.map(|((name, axis), &code)| Bound::new(name, axis, code)).collect();
        let outer = std::mem::replace(&mut self.indices, own);
        let result = deep(|| evaluate(self));
        self.indices = outer;
        result
    }

    pub(super) fn default_value(&mut self, id: Id, default: &'a Node) -> Result<Value> {
        let value_type = self.script.declarations[id].value_type;
        if value_type == Type::Text {
            return self.text(default).map(Value::Text);
        }
        let number = self.with_positions(false, |this| this.number(default))?;
        let checked = check_type(value_type, number);
        checked.map(Value::Number).map_err(|message| self.fault(default.span, &message))
    }

    /// Evaluates something that the caller may be able to do without.
    #[inline]
    pub fn unless_lacking<T>(
        &mut self,
        evaluate: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Result<T, Gap>> {
        let bound = self.indices.len();
        let outer = std::mem::replace(&mut self.work.is_probing, true);
        let result = evaluate(self);
        self.work.is_probing = outer;
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(error) => {
                let gap = self.work.gap.take().ok_or(error)?;
                self.indices.truncate(bound);
                Ok(Err(gap))
            }
        }
    }

    /// A product does not use the entry that it lacks, if another of its factors is 0.
    #[cold]
    pub fn check_product_is_zero(&mut self, factors: &'a [(Factor, Node)], gap: Gap) -> Result<()> {
        for (_, factor) in factors.iter().filter(|(operator, _)| *operator == Factor::Times) {
            if self.unless_lacking(|this| this.is_always_zero(factor))?.unwrap_or(false) {
                return Ok(());
            }
        }
        Err(self.lacking(gap))
    }

    fn is_always_zero(&mut self, node: &'a Node) -> Result<bool> {
        if !node.symbolic || self.solution.is_some() {
            return Ok(self.number(node)? == 0.0);
        }
        let expr = self.expr(node)?;
        let is_held_at_zero = |index: usize| {
            let domain = self.model.domains[index];
            domain.lower == 0.0 && domain.upper == 0.0
        };
        Ok(expr.constant == 0.0
            && expr.functions.is_empty()
            && expr.terms.iter().all(|term| is_held_at_zero(term.0.index())))
    }

    /// The truth of `entry relation other`, if that only asks whether the entry is there.
    pub(super) fn gap_relates(
        &mut self,
        gap: Gap,
        relation: Relation,
        other: &Value,
    ) -> Result<bool> {
        let origin = self.table(gap.table).1.origin();
        let is_flag = self.script.declarations[gap.table].value_type == Type::Binary
            || origin.is_some_and(|origin| origin.has_only_flags);
        let is_whole = is_flag || origin.is_some_and(|origin| origin.has_only_whole_numbers);
        let is_beyond_the_edge = matches!(gap.cause, Cause::OutsideItsSet(_));
        let (holds, is_nothing, is_one) = match other {
            Value::Number(number) => (relation.holds(-number), *number == 0.0, *number == 1.0),
            _ => {
                let is_empty = self.as_text(other).is_empty();
                (relation.holds(if is_empty { 0.0 } else { -1.0 }), is_empty, false)
            }
        };
        let only_asks = match relation {
            Relation::Eq | Relation::Ne | Relation::Gt | Relation::Le if is_nothing => true,
            Relation::Eq | Relation::Ne if is_one && is_flag => true,
            Relation::Ge if is_one && is_whole => true,
            // What lies beyond the edge of a board passes no test, and equals nothing.
            _ => is_beyond_the_edge && (!holds || relation == Relation::Ne),
        };
        if only_asks { Ok(holds) } else { Err(self.lacking(gap)) }
    }

    /// The error for using an entry that has no value. Putting it into words takes time, and so
    /// waits until nobody can do without the entry.
    #[cold]
    pub fn lacking(&mut self, gap: Gap) -> Error {
        if self.work.is_probing {
            self.work.gap = Some(gap);
            return Error::invalid("");
        }
        let declaration = &self.script.declarations[gap.table];
        let name = &declaration.name.text;
        let indices = joined(declaration.indices.names(), ",");
        let declared =
            if indices.is_empty() { name.clone() } else { format!("{name}{{{indices}}}") };
        let zero = if declaration.value_type == Type::Text { "''" } else { "0" };
        let line = format!("`parameter {declared} default {zero};`");
        let (shape, entries) = self.table(gap.table);
        let (message, hint) = match gap.cause {
            Cause::OutsideItsSet(entry) => (
                format!("`{entry}` has a subscript outside its set"),
                format!(
                    "guard it with a condition, as in `if(i + 1 in i, c[i+1], 0)`; or declare \
                     {line}"
                ),
            ),
            Cause::NotAtThisSolution => (
                format!("`{name}` has no value at this solution"),
                "a subscript in it is outside its table, or a Piecewise is beyond its points; \
                 guard it with `if`, as the model does"
                    .to_owned(),
            ),
            Cause::NotInTheData(key) => {
                let mut entry = name.clone();
                shape.spell(key.iter().copied(), &mut entry);
                let source = entries.origin().map_or("its default", |origin| &origin.file);
                let message = format!("`{entry}` is used, but has no value in {source}");
                (message, self.ways_to_fill(gap.table, &key, &line))
            }
        };
        self.fault(gap.span, &message).with_hint(hint)
    }

    fn ways_to_fill(&self, id: Id, key: &Key, line: &str) -> String {
        let declaration = &self.script.declarations[id];
        if declaration.default.is_some() || key.is_empty() {
            return "add it to the data".to_owned();
        }
        let name = &declaration.name.text;
        let axes = &self.table(id).0.axes;
        let others = match declaration.indices.names()[..] {
            _ if declaration.value_type == Type::Text => String::new(),
            [from, to] if Arc::ptr_eq(&axes[0], &axes[1]) => format!(
                " (`default {name}[{to},{from}]` takes the other direction, and \
                 `default if({from} = {to}, 0, inf)` is a cost that rules the choice out)"
            ),
            _ => " (`default inf` is a cost that rules the choice out)".to_owned(),
        };
        let fewer = match &axes[..] {
            [axis] => self
                .listed_set(axis)
                .map(|set| format!(". To leave that element out, {}", unlisting(set))),
            _ => None,
        };
        let fewer = fewer.unwrap_or_default();
        format!(
            "add it to the data, or say what a missing entry means, as in {line}{others}{fewer}"
        )
    }

    /// The name of the set, if the model's text gives its elements.
    pub fn listed_set(&self, set: &Set) -> Option<&str> {
        let is_it = |table: &Table| table.as_set().is_some_and(|it| std::ptr::eq(it, set));
        let declaration = &self.script.declarations[self.tables.iter().position(is_it)?];
        declaration.definition.is_some().then_some(&declaration.name.text)
    }
}

pub fn unlisting(set: &str) -> String {
    format!("delete `:=` and what follows it from the declaration of `{set}`")
}

/// The default for the longest start of the key that has one.
fn default_in_the_data(origin: &FromData, key: &[i64]) -> Option<Value> {
    match (0..key.len()).rev().find_map(|length| origin.defaults.get(&key[..length]))? {
        Datum::Number(number) => Some(Value::Number(*number)),
        Datum::Text(text) => Some(Value::Text(Arc::clone(text))),
        _ => None,
    }
}
