//! Fills a set, a relation or a parameter: a list of literals goes in, written in the model or read
//! from a file, and the declaration's table comes out.
//!
//! A dense list gives every entry in order. A keyed list names its entries, and the others are 0.
//! Data are often typed by hand, so each fault points at the item that has it.

use std::sync::Arc;

use super::data::cell_error;
use super::evaluate::Evaluator;
use super::ground::check_type;
use super::syntax::{Datum, Declaration, Entry, Id, Item, List, Location, Role, Type};
use super::tables::{Entries, Key, Ordered, Set, Shape, Table};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::text::{abridged, counted, did_you_mean, some_of};

/// A keyed table gets room for all its declared entries, if those are at most this many times the
/// given ones, plus [`SPARE_ENTRIES`]. A sparser one holds only the given entries.
const ROOM_PER_ENTRY: usize = 4;
const SPARE_ENTRIES: usize = 1024;

/// A message looks at no more elements than this.
const MOST_COUNTED: usize = 1000;
/// A warning names this many missing entries.
const MISSING_NAMED: usize = 3;
/// A hint names this many elements of a set.
const ELEMENTS_NAMED: usize = 5;
/// A message quotes this many characters of an item.
const QUOTED_ITEM: usize = 60;

/// An entry's key and its value. A tuple of a relation may have none.
type Given<'i> = (Key, Option<&'i Item>);

pub struct Filler<'a> {
    pub evaluator: Evaluator<'a>,
    pub declaration: &'a Declaration,
    pub id: Id,
    /// The data file, unless the list is in the model.
    pub file: Option<&'a str>,
    pub is_matrix: bool,
}

impl Filler<'_> {
    pub fn fill(mut self, list: &List) -> Result<Table> {
        match (self.declaration.role, list) {
            (Role::Set, List::Range(first, last)) => {
                self.evaluator.declared_set(Set::Range(*first, *last), self.declaration)
            }
            (Role::Set, List::Dense(items)) => {
                self.evaluator.declared_set(self.set(items)?, self.declaration)
            }
            (Role::Set, List::Keyed(_)) => {
                let error = self.error(Location::Unknown, "a plain set cannot hold tuples");
                Err(error.advise("declare a relation, as in `set e{i,j}`"))
            }
            (_, List::Range(..)) => Err(self.error(Location::Unknown, "only a set can be a range")),
            (Role::Relation, List::Dense(items)) if items.is_empty() || self.arity()? == 1 => {
                self.subset(items)
            }
            (_, List::Dense(items)) => self.dense(items),
            (_, List::Keyed(entries)) => self.keyed(entries),
        }
    }

    fn arity(&mut self) -> Result<usize> {
        Ok(self.evaluator.axes(&self.declaration.indices.binders)?.len())
    }

    fn set(&self, items: &[Item]) -> Result<Set> {
        let all_integers = items.iter().all(|item| item.datum.as_integer().is_some());
        let mut integers = Ordered::default();
        let mut names = Ordered::default();
        for item in items {
            let is_new = match (&item.datum, item.datum.as_integer()) {
                (_, Some(integer)) if all_integers => integers.insert(integer),
                (Datum::Number(_), None) if self.file.is_none() => {
                    return Err(self.error(item.at, "an element is a whole number or a name"));
                }
                (datum, _) => names.insert(datum.label()),
            };
            if !is_new {
                let message = format!("the element `{}` is repeated", item.datum.label());
                return Err(self.error(item.at, &message));
            }
        }
        Ok(if all_integers { Set::Integers(integers) } else { Set::of_labels(self.id, names) })
    }

    /// Each item is a member: a tuple of one element.
    fn subset(&mut self, items: &[Item]) -> Result<Table> {
        let members: Vec<Entry> =
            items.iter().map(|item| Entry { key: vec![item.clone()], value: None }).collect();
        self.keyed(&members)
    }

    fn dense(&mut self, items: &[Item]) -> Result<Table> {
        let shape = self.evaluator.shape(self.declaration, None)?;
        if items.len() != shape.len() {
            let given = counted(items.len(), "value");
            let message = format!("{given} given, but there must be {}", shape.len());
            return Err(self.error(Location::Unknown, &message));
        }
        let values =
            items.iter().enumerate().map(|(entry, item)| (shape.key(entry), Some(item))).collect();
        self.table(shape, values)
    }

    fn keyed(&mut self, entries: &[Entry]) -> Result<Table> {
        let declared = self.evaluator.shape(self.declaration, None)?;
        let mut keys = Ordered::<Key>::default();
        let mut values = Vec::new();
        for entry in entries {
            let at = entry.key.first().map_or(Location::Unknown, |item| item.at);
            let key = self.key(&declared, &entry.key, at)?;
            let value = entry.value.as_ref();
            let fault = |what: &str| {
                self.error(at, &format!("`{}` {what}", self.entry_name(&declared, &key)))
            };
            if let Some(allowed) = &declared.keys
                && !allowed.contains(&key)
            {
                // A full matrix may fill a table that leaves entries out, as long as they are zero.
                if value.is_some_and(|item| item.datum == Datum::Number(0.0)) {
                    continue;
                }
                return Err(fault("is left out by the declaration's index list"));
            }
            if !keys.insert(key.clone()) {
                return Err(fault("is given twice"));
            }
            if value.is_none() && self.declaration.role == Role::Parameter {
                return Err(fault("has no value"));
            }
            values.push((key, value));
        }
        self.warn_of_gaps(&declared, &keys);
        let is_well_filled = declared.len() <= ROOM_PER_ENTRY * keys.len() + SPARE_ENTRIES;
        let shape =
            if is_well_filled { declared } else { Shape { axes: declared.axes, keys: Some(keys) } };
        self.table(shape, values)
    }

    /// A column or a matrix that misses an element has more often lost a row than means a zero.
    fn warn_of_gaps(&mut self, shape: &Shape, given: &Ordered<Key>) {
        let should_be_full = self.file.is_some()
            && self.declaration.role == Role::Parameter
            && (shape.axes.len() == 1 || self.is_matrix);
        if !should_be_full || given.len() >= shape.len() {
            return;
        }
        let missing =
            (0..shape.len()).map(|entry| shape.key(entry)).filter(|key| !given.contains(key));
        let names = missing.take(MOST_COUNTED).map(|key| self.entry_name(shape, &key));
        let message =
            format!("no value is given for {}, so it is 0", some_of(names, MISSING_NAMED));
        let warning = self.error(Location::Unknown, &message);
        self.evaluator.work.warnings.push(warning);
    }

    fn key(&self, shape: &Shape, items: &[Item], at: Location) -> Result<Key> {
        if items.len() != shape.axes.len() {
            let parts = counted(shape.axes.len(), "part");
            return Err(self.error(at, &format!("a key has {parts}, not {}", items.len())));
        }
        shape.axes.iter().zip(items).map(|(axis, item)| self.code(axis, item)).collect()
    }

    fn code(&self, axis: &Set, item: &Item) -> Result<i64> {
        let by_label = || axis.code_of_label(&item.datum.label());
        let by_number = || item.datum.as_integer().filter(|&code| axis.position(code).is_some());
        let code = match item.datum {
            Datum::Position { index, length } if length == axis.len() => Some(axis.code(index)),
            Datum::Position { length, .. } => {
                let items = counted(length, "item");
                let message = format!("an array has {items}, but there must be {}", axis.len());
                return Err(self.error(item.at, &message));
            }
            Datum::Number(_) if axis.names().is_none() => by_number(),
            // In the model's own text a number may stand for a position among names.
            Datum::Number(_) if self.file.is_none() => by_label().or_else(by_number),
            _ => by_label(),
        };
        code.ok_or_else(|| self.not_an_element(axis, item))
    }

    fn not_an_element(&self, axis: &Set, item: &Item) -> Error {
        let label = item.datum.label();
        let hint = if axis.names().is_some()
            && let Some(guess) = did_you_mean(&label, axis.labels())
        {
            guess
        } else {
            let elements = some_of(axis.labels().take(MOST_COUNTED), ELEMENTS_NAMED);
            format!("its elements are {elements}")
        };
        let quoted = abridged(&label, QUOTED_ITEM);
        let message = format!("`{quoted}` is not an element of its index set");
        self.error(item.at, &message).with_hint(hint)
    }

    fn table(&mut self, shape: Shape, values: Vec<Given<'_>>) -> Result<Table> {
        self.evaluator.spend(Limit::Entries, values.len(), self.declaration.span)?;
        if self.declaration.role == Role::Relation {
            self.relation(shape, values)
        } else {
            self.parameter(shape, &values)
        }
    }

    /// A tuple is a member unless it is given the value 0.
    fn relation(&self, shape: Shape, values: Vec<Given<'_>>) -> Result<Table> {
        let mut members = Ordered::default();
        for (key, item) in values {
            let is_member = match item {
                Some(item) => self.number(&shape, &key, item)? != 0.0,
                None => true,
            };
            if is_member {
                members.insert(key);
            }
        }
        let shape = Shape { axes: shape.axes, keys: Some(members) };
        Ok(Table::Indexed(Arc::new(shape), Entries::Members))
    }

    fn parameter(&self, shape: Shape, values: &[Given<'_>]) -> Result<Table> {
        let entries = if self.declaration.value_type == Type::Text {
            let mut texts = vec![Arc::from(""); shape.len()];
            for (key, item) in values {
                if let Some(entry) = shape.entry(key)
                    && let Some(item) = *item
                {
                    texts[entry] = item.datum.label();
                }
            }
            Entries::Texts(texts)
        } else {
            let mut numbers = vec![0.0; shape.len()];
            for (key, item) in values {
                if let Some(entry) = shape.entry(key)
                    && let Some(item) = *item
                {
                    numbers[entry] = self.number(&shape, key, item)?;
                }
            }
            Entries::Numbers(numbers)
        };
        Ok(Table::Indexed(Arc::new(shape), entries))
    }

    fn number(&self, shape: &Shape, key: &[i64], item: &Item) -> Result<f64> {
        let value = match &item.datum {
            Datum::Number(value) => check_type(self.declaration.value_type, *value),
            other => match other.label().parse::<f64>() {
                Ok(value) if !value.is_nan() => check_type(self.declaration.value_type, value),
                _ => Err(format!("`{}` is not a number", abridged(&other.label(), QUOTED_ITEM))),
            },
        };
        value.map_err(|message| {
            self.error(item.at, &format!("{message}, for `{}`", self.entry_name(shape, key)))
        })
    }

    fn entry_name(&self, shape: &Shape, key: &[i64]) -> String {
        let mut name = self.declaration.name.text.clone();
        shape.spell(key.iter().copied(), &mut name);
        name
    }

    fn error(&self, at: Location, message: &str) -> Error {
        match (self.file, at) {
            (Some(file), at) => {
                cell_error(file, at, &format!("{message} (in `{}`)", self.declaration.name.text))
            }
            (None, Location::Text(span)) => self.evaluator.fault(span, message),
            (None, _) => self.evaluator.fault(self.declaration.span, message),
        }
    }
}
