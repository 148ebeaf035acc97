//! Evaluates expressions over data. After the solve, variables are data too.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::Builtin;
use super::printf::printf;
use super::syntax::{Aggregate, Aggregation, Connective, Factor, Id, Kind, Node, Script};
use super::tables::{Entries, Key, Set, Shape, Table, whole};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::{Source, Span};
use crate::base::text::{abridged, joined, number};
use crate::base::tolerance::{Measured, difference, is_whole, snapped, sum};
use crate::model::{Model, Point, Relation};

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    /// An element with a spelling of its own, by its set's declaration and its code.
    Element(Id, i64),
    Text(Arc<str>),
}

/// An index, and the element that it stands for at the moment.
#[derive(Clone, Copy)]
pub struct Bound<'a> {
    name: &'a str,
    pub code: i64,
    names: Option<Id>,
}

impl<'a> Bound<'a> {
    pub fn new(name: &'a str, set: &Set, code: i64) -> Self {
        Self { name, code, names: set.names() }
    }

    fn value(&self) -> Value {
        self.names.map_or(Value::Number(self.code as f64), |names| Value::Element(names, self.code))
    }
}

/// For a relation and the places that select: the entries that have each combination of codes there.
pub type Selection = Rc<FxHashMap<Key, Vec<u32>>>;

/// What lasts from one declaration to the next.
#[derive(Default)]
pub struct Work {
    pub warnings: Vec<Error>,
    pub selections: FxHashMap<(Id, Vec<usize>), Selection>,
    /// The binaries that the constraint at hand has as `M*(1 - y)`.
    pub complemented: Vec<u32>,
    /// The largest such M in the comparison at hand.
    pub largest_m: f64,
    pub keeps_large_ms_apart: bool,
    warned: FxHashSet<Span>,
    spent: [u64; 6],
}

pub struct Evaluator<'a> {
    pub source: &'a Source,
    pub script: &'a Script,
    pub tables: &'a [Table],
    pub model: &'a Model,
    pub options: &'a Options,
    pub work: &'a mut Work,
    pub solution: Option<(&'a [f64], Point<'a>)>,
    /// The declaration that is being evaluated.
    pub within: Option<&'a str>,
    /// The bound indices, outermost first.
    pub indices: Vec<Bound<'a>>,
}

impl<'a> Evaluator<'a> {
    /// Most nodes are leaves, and those need no [`Value`] of their own.
    #[inline(always)]
    pub fn number(&mut self, node: &'a Node) -> Result<f64> {
        match node.kind {
            Kind::Number(value) => Ok(value),
            Kind::Index(index) if self.indices[index].names.is_none() => Ok(self.indices[index].code as f64),
            _ => self.value(node).and_then(|value| self.as_number(&value, node.span)),
        }
    }

    pub fn truth(&mut self, node: &'a Node) -> Result<bool> {
        Ok(self.number(node)? != 0.0)
    }

    pub fn text(&mut self, node: &'a Node) -> Result<Arc<str>> {
        self.value(node).map(|value| self.as_text(&value))
    }

    #[inline]
    pub fn value(&mut self, node: &'a Node) -> Result<Value> {
        if node.is_shallow() { self.evaluate(node) } else { deep(|| self.evaluate(node)) }
    }

    fn evaluate(&mut self, node: &'a Node) -> Result<Value> {
        let number = match &node.kind {
            Kind::Number(value) => *value,
            Kind::Text(text) => return Ok(Value::Text(Arc::clone(text))),
            Kind::Index(index) => return Ok(self.indices[*index].value()),
            Kind::Entry(id, subscripts) => {
                let entry = self.locate(*id, subscripts, node.span)?;
                return self.entry(*id, entry, node.span);
            }
            Kind::Size(id) => match &self.tables[*id] {
                Table::Set(set) => set.len() as f64,
                _ => self.table(*id).0.len() as f64,
            },
            Kind::Negate(operand) => -self.number(operand)?,
            Kind::Not(operand) => (!self.truth(operand)?).into(),
            Kind::Power(operands) => self.number(&operands[0])?.powf(snapped(self.number(&operands[1])?)),
            Kind::Sum(terms) => terms
                .iter()
                .try_fold(0.0, |total, (sign, term)| Ok::<_, Error>(sum(total, sign * self.number(term)?)))?,
            Kind::Product(factors) => factors.iter().try_fold(1.0, |product, (operator, factor)| {
                let value = self.number(factor)?;
                self.multiply(product, *operator, value, factor.span)
            })?,
            Kind::Join(parts) => {
                let parts = parts.iter().map(|part| self.text(part)).collect::<Result<Vec<_>>>()?;
                self.spend(Limit::Bytes, parts.iter().map(|part| part.len()).sum(), node.span)?;
                return Ok(Value::Text(parts.concat().into()));
            }
            Kind::Compare(operands, relations) => self.chain(operands, relations)?.into(),
            Kind::Logic(connective, operands) => self.connect(*connective, operands)?.into(),
            Kind::Call(builtin, arguments) => return self.call(*builtin, arguments, node.span),
            Kind::Over(over) => self.aggregate(over, node.span)?,
            Kind::Name(..) | Kind::SizeOf(_) => f64::NAN,
        };
        self.defined(number, node.span)
    }

    #[inline]
    fn defined(&self, number: f64, span: Span) -> Result<Value> {
        if number.is_nan() { Err(self.fault(span, "this has no value")) } else { Ok(Value::Number(number)) }
    }

    #[inline(always)]
    pub fn multiply(&self, left: f64, operator: Factor, right: f64, span: Span) -> Result<f64> {
        match operator {
            Factor::Times => Ok(left * right),
            _ if right == 0.0 => Err(self.fault(span, "division by zero")),
            Factor::Over => Ok(left / right),
            Factor::Modulo => Ok(match (whole(snapped(left)), whole(snapped(right))) {
                (Some(left), Some(right @ 1..)) => left.rem_euclid(right) as f64,
                _ if right.is_finite()
                    && (left / right).abs() < 1e9
                    && is_whole(snapped(left / right))
                    && left / right != 0.0 =>
                {
                    0.0
                }
                _ => sum(left, -right * (left / right).floor()),
            }),
        }
    }

    fn chain(&mut self, operands: &'a [Node], relations: &[Relation]) -> Result<bool> {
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

    fn relates(&mut self, left: &Value, relation: Relation, right: &Value, span: Span) -> Result<bool> {
        let equality = matches!(relation, Relation::Eq | Relation::Ne);
        let by_name = |this: &Self| f64::from(this.as_text(left).cmp(&this.as_text(right)) as i8);
        Ok(relation.holds(match (left, right) {
            (Value::Number(left), Value::Number(right)) => difference(*left, *right),
            (Value::Element(a, left), Value::Element(b, right))
                if a == b || (self.set(*a).is_numeric() && self.set(*b).is_numeric()) =>
            {
                (left - right) as f64
            }
            (Value::Element(..), Value::Element(..)) if equality => by_name(self),
            (Value::Element(set, code), Value::Text(name)) => match self.set(*set).code_of_label(name) {
                Some(other) => (code - other) as f64,
                None => {
                    let set = &self.script.declarations[*set].name.text;
                    if !equality {
                        return Err(self.fault(span, &format!("'{name}' is not an element of `{set}`")));
                    }
                    self.warn(span, &format!("'{name}' is not an element of `{set}`, so it equals none"));
                    1.0
                }
            },
            (Value::Text(_), Value::Element(..)) => {
                return self.relates(right, relation.mirrored(), left, span);
            }
            (Value::Text(_), Value::Text(_)) => by_name(self),
            (Value::Text(_), _) | (_, Value::Text(_)) if equality => by_name(self),
            _ => difference(self.as_number(left, span)?, self.as_number(right, span)?),
        }))
    }

    fn connect(&mut self, connective: Connective, operands: &'a [Node]) -> Result<bool> {
        let mut result = connective != Connective::Xor;
        for (position, operand) in operands.iter().enumerate() {
            let truth = self.truth(operand)?;
            result = match connective {
                Connective::And if !truth => return Ok(false),
                Connective::Or if truth => return Ok(true),
                Connective::Implies if !truth && position + 1 < operands.len() => return Ok(true),
                Connective::Xor => result != truth,
                Connective::Iff => result == truth,
                _ => truth,
            };
        }
        Ok(result)
    }

    fn call(&mut self, builtin: Builtin, arguments: &'a [Node], span: Span) -> Result<Value> {
        match builtin {
            Builtin::If => {
                for case in arguments.chunks(2) {
                    if case.len() == 1 || self.truth(&case[0])? {
                        return self.value(&case[case.len() - 1]);
                    }
                }
                Ok(Value::Number(0.0))
            }
            Builtin::Format => {
                let values = arguments[1..]
                    .iter()
                    .map(|argument| Ok(vec![self.value(argument)?]))
                    .collect::<Result<Vec<_>>>()?;
                Ok(Value::Text(printf(self, &arguments[0], &values)?.into()))
            }
            _ => {
                let numbers = arguments
                    .iter()
                    .map(|argument| self.number(argument))
                    .collect::<Result<smallvec::SmallVec<[f64; 4]>>>()?;
                self.defined(builtin.apply(&numbers), span)
            }
        }
    }

    fn aggregate(
        &mut self,
        Aggregation { operator, indices, body }: &'a Aggregation,
        span: Span,
    ) -> Result<f64> {
        let mut result = if matches!(operator, Aggregate::Product | Aggregate::All) { 1.0 } else { 0.0 };
        let (mut seen, mut all) = (false, Vec::new());
        let mut total = Measured::default();
        self.for_each(indices, span, &mut |this| {
            let value = this.number(body)?;
            result = match operator {
                Aggregate::Sum => {
                    total.add(1.0, Measured::number(value));
                    result
                }
                Aggregate::Product => result * value,
                Aggregate::Min if seen => result.min(value),
                Aggregate::Max if seen => result.max(value),
                Aggregate::Min | Aggregate::Max => value,
                Aggregate::All => (result != 0.0 && value != 0.0).into(),
                Aggregate::Any => (result != 0.0 || value != 0.0).into(),
                Aggregate::Count(..) => result + f64::from(value != 0.0),
                Aggregate::AllDifferent => {
                    all.push(value);
                    this.options.limits.check(Limit::Entries, all.len()).map(|()| result)?
                }
            };
            seen = true;
            Ok(())
        })?;
        match operator {
            Aggregate::Min | Aggregate::Max if !seen => Err(self.extreme_of_nothing(span)),
            Aggregate::Sum => Ok(total.tidy()),
            Aggregate::AllDifferent => Ok(Builtin::AllDifferent.apply(&all)),
            Aggregate::Count(relation, count) => {
                Ok(relation.holds(difference(result, self.number(count)?)).into())
            }
            _ => Ok(result),
        }
    }

    pub fn extreme_of_nothing(&self, span: Span) -> Error {
        self.fault(span, "`min` and `max` have no value over no elements")
    }

    /// The entry that the subscripts name. `None` is one that is left out or outside its set.
    #[inline(always)]
    pub fn locate(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<Option<usize>> {
        self.spend(Limit::Steps, 1, span)?;
        let shape = self.table(id).0;
        let (mut key, mut dense_entry) = (Key::new(), 0usize);
        for (axis, subscript) in shape.axes.iter().zip(subscripts) {
            match self.subscript(axis, subscript)? {
                Some((_, position)) if shape.keys.is_none() => {
                    dense_entry = dense_entry * axis.len() + position
                }
                Some((code, _)) => key.push(code),
                None => return self.outside(id, subscripts, span).map(|()| None),
            }
        }
        Ok(if shape.keys.is_none() { Some(dense_entry) } else { shape.entry(&key) })
    }

    /// The element's code, and its position in the axis.
    #[inline(always)]
    pub fn subscript(&mut self, axis: &Set, node: &'a Node) -> Result<Option<(i64, usize)>> {
        let code = match node.kind {
            Kind::Index(index) if self.indices[index].names == axis.names() => Some(self.indices[index].code),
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

    pub fn whole_number(&self, value: f64, span: Span, what: &str) -> Result<i64> {
        let rounded = whole(value.round()).filter(|_| (snapped(value) - value.round()).abs() < 1e-9);
        rounded.ok_or_else(|| {
            self.fault(span, &format!("{what} must be a whole number below 9e15, not {}", number(value)))
        })
    }

    #[cold]
    fn outside(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<()> {
        if !self.work.warned.contains(&span) {
            let labels =
                subscripts.iter().map(|subscript| self.text(subscript)).collect::<Result<Vec<_>>>()?;
            let name = &self.script.declarations[id].name.text;
            self.warn(
                span,
                &format!("`{name}[{}]` has a subscript outside its set, and counts as 0", labels.join(",")),
            );
        }
        match self.work.warnings.last().filter(|_| self.options.strict) {
            Some(warning) => Err(warning
                .clone()
                .advise("--strict makes this an error; leave the entry out with a condition")),
            None => Ok(()),
        }
    }

    pub fn entry(&mut self, id: Id, entry: Option<usize>, span: Span) -> Result<Value> {
        let entries = self.table(id).1;
        Ok(Value::Number(match (entries, entry, &mut self.solution) {
            (Entries::Texts(texts), ..) => {
                return Ok(Value::Text(entry.map_or("".into(), |entry| Arc::clone(&texts[entry]))));
            }
            (Entries::Members, Some(_), _) => 1.0,
            (Entries::Numbers(numbers), Some(entry), _) => numbers[entry],
            (Entries::Variables(first), Some(entry), Some((values, _))) => values[first + entry],
            (Entries::Expressions(exprs), Some(entry), Some((_, point))) => point.value(&exprs[entry]),
            (Entries::Expressions(exprs), Some(entry), _) if exprs[entry].as_constant().is_some() => {
                exprs[entry].constant
            }
            (_, None, _) => 0.0,
            _ => {
                let name = &self.script.declarations[id].name.text;
                let error = self.fault(
                    span,
                    &format!("`{name}` has no value before the solve, and only data may stand here"),
                );
                return Err(error.advise("sets, parameters, bounds, subscripts and the conditions of index lists cannot depend on variables"));
            }
        }))
    }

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

    #[inline]
    pub fn as_number(&mut self, value: &Value, span: Span) -> Result<f64> {
        match value {
            Value::Number(number) => Ok(*number),
            Value::Element(set, code) => {
                self.warn_if_not_numeric(self.set(*set), span);
                Ok(*code as f64)
            }
            Value::Text(text) => {
                Err(self
                    .fault(span, &format!("expected a number, but found the text '{}'", abridged(text, 40))))
            }
        }
    }

    /// Elements that look like numbers count by their position if one of them is not a whole number.
    #[inline]
    fn warn_if_not_numeric(&mut self, set: &Set, span: Span) {
        if let Some((spoiler, id)) =
            set.spoiler().zip(set.names()).filter(|_| !self.work.warned.contains(&span))
        {
            let name = &self.script.declarations[id].name.text;
            let message = format!(
                "the elements of `{name}` count as their positions 1, 2, ... here, not as their values, because of the element `{spoiler}`"
            );
            self.warn(span, &message);
        }
    }

    pub fn as_text(&self, value: &Value) -> Arc<str> {
        match value {
            Value::Number(value) => number(*value).into(),
            Value::Element(set, code) => self.set(*set).label(*code).into(),
            Value::Text(text) => Arc::clone(text),
        }
    }

    pub fn spent(&self, limit: Limit) -> u64 {
        self.work.spent[limit as usize]
    }

    /// Counts towards a limit, and now and then lets the caller cancel.
    #[inline]
    pub fn spend(&mut self, limit: Limit, amount: usize, span: Span) -> Result<()> {
        let before = self.work.spent[limit as usize];
        let after = before.saturating_add(amount as u64);
        self.work.spent[limit as usize] = after;
        if before >> 16 != after >> 16 {
            self.options.control.check("reading the model")?;
        }
        self.options.limits.check(limit, after).map_err(|error| self.located(error, span))
    }

    #[cold]
    pub fn fault(&self, span: Span, message: &str) -> Error {
        self.located(Error::invalid(message), span)
    }

    /// Adds the place, the declaration, and the values of the indices at this moment.
    #[cold]
    pub fn located(&self, error: Error, span: Span) -> Error {
        let indices =
            self.indices.iter().map(|index| format!("{} = {}", index.name, self.as_text(&index.value())));
        let context = joined(self.within.map(|name| format!("in `{name}`")).into_iter().chain(indices), ", ");
        self.source.locate(if context.is_empty() { error } else { error.during(&context) }, span)
    }

    /// Warns once for each place in the text.
    fn warn(&mut self, span: Span, message: &str) {
        if self.work.warned.insert(span) {
            let warning = self.fault(span, message);
            self.work.warnings.push(warning);
        }
    }
}
