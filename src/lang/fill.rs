//! Fills a set, a relation or a parameter from a list of literals, written in the model or read from a file.

use std::sync::Arc;

use super::data::cell_error;
use super::evaluate::Evaluator;
use super::ground::check_type;
use super::syntax::{Datum, Declaration, Entry, Id, Item, List, Location, Role, Type};
use super::tables::{Entries, Key, Ordered, Set, Shape, Table};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::text::{abridged, counted, did_you_mean, some_of};

pub struct Filler<'a> {
    pub evaluator: Evaluator<'a>,
    pub declaration: &'a Declaration,
    pub id: Id,
    /// The data file, unless the list is in the model.
    pub file: Option<&'a str>,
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
            (Role::Set, List::Keyed(_)) => Err(self
                .error(Location::Unknown, "a plain set cannot hold tuples")
                .advise("declare a relation, as in `set e{i,j}`")),
            (_, List::Range(..)) => Err(self.error(Location::Unknown, "only a set can be a range")),
            (Role::Relation, List::Dense(items)) if items.is_empty() || self.arity()? == 1 => self.keyed(
                &items.iter().map(|item| Entry { key: vec![item.clone()], value: None }).collect::<Vec<_>>(),
            ),
            (_, List::Dense(items)) => self.dense(items),
            (_, List::Keyed(entries)) => self.keyed(entries),
        }
    }

    fn arity(&mut self) -> Result<usize> {
        Ok(self.evaluator.axes(&self.declaration.indices.binders)?.len())
    }

    fn set(&self, items: &[Item]) -> Result<Set> {
        let repeated =
            |item: &Item| self.error(item.at, &format!("the element `{}` is repeated", item.datum.label()));
        let (mut integers, mut names) = (Ordered::default(), Ordered::default());
        let all_integers = items.iter().all(|item| item.datum.as_integer().is_some());
        for item in items {
            let is_new = match (&item.datum, item.datum.as_integer()) {
                (_, Some(integer)) if all_integers => integers.insert(integer),
                (Datum::Number(_), None) if self.file.is_none() => {
                    return Err(self.error(item.at, "an element is a whole number or a name"));
                }
                (datum, _) => names.insert(datum.label()),
            };
            if !is_new {
                return Err(repeated(item));
            }
        }
        Ok(if all_integers { Set::Integers(integers) } else { Set::of_labels(self.id, names) })
    }

    fn dense(&mut self, items: &[Item]) -> Result<Table> {
        let shape = self.evaluator.shape(self.declaration, None)?;
        if items.len() != shape.len() {
            let message =
                format!("{} given, but there must be {}", counted(items.len(), "value"), shape.len());
            return Err(self.error(Location::Unknown, &message));
        }
        let values = items.iter().enumerate().map(|(entry, item)| (shape.key(entry), Some(item))).collect();
        self.table(shape, values)
    }

    fn keyed(&mut self, entries: &[Entry]) -> Result<Table> {
        let declared = self.evaluator.shape(self.declaration, None)?;
        let (mut keys, mut values) = (Ordered::default(), Vec::new());
        for Entry { key: items, value } in entries {
            let at = items.first().map_or(Location::Unknown, |item| item.at);
            if items.len() != declared.axes.len() {
                return Err(self.error(
                    at,
                    &format!("a key has {}, not {}", counted(declared.axes.len(), "part"), items.len()),
                ));
            }
            let key = declared
                .axes
                .iter()
                .zip(items)
                .map(|(axis, item)| self.code(axis, item))
                .collect::<Result<Key>>()?;
            let fault =
                |what: &str| self.error(at, &format!("`{}` {what}", self.entry_name(&declared, &key)));
            // A full matrix may fill a table that leaves entries out, as long as they are zero.
            let is_zero = value.as_ref().is_some_and(|item| item.datum == Datum::Number(0.0));
            match declared.keys.as_ref().is_none_or(|allowed| allowed.contains(&key)) {
                false if is_zero => continue,
                false => return Err(fault("is left out by the declaration's index list")),
                true if !keys.insert(key.clone()) => return Err(fault("is given twice")),
                true if value.is_none() && self.declaration.role == Role::Parameter => {
                    return Err(fault("has no value"));
                }
                true => values.push((key, value.as_ref())),
            }
        }
        self.warn_of_gaps(&declared, &keys);
        let well_filled = declared.len() <= 4 * keys.len() + 1024;
        self.table(
            if well_filled { declared } else { Shape { axes: declared.axes, keys: Some(keys) } },
            values,
        )
    }

    /// A column that misses an element is more often a lost row than a meant zero.
    fn warn_of_gaps(&mut self, shape: &Shape, given: &Ordered<Key>) {
        if self.file.is_some()
            && self.declaration.role == Role::Parameter
            && shape.axes.len() == 1
            && given.len() < shape.len()
        {
            let missing = (0..shape.len()).map(|entry| shape.key(entry)).filter(|key| !given.contains(key));
            let missing = some_of(missing.take(1000).map(|key| self.entry_name(shape, &key)), 3);
            let warning =
                self.error(Location::Unknown, &format!("no value is given for {missing}, so it is 0"));
            self.evaluator.work.warnings.push(warning);
        }
    }

    fn code(&self, axis: &Set, item: &Item) -> Result<i64> {
        let code = match item.datum {
            Datum::Position { index, length } if length == axis.len() => Some(axis.code(index)),
            Datum::Position { length, .. } => {
                return Err(self.error(
                    item.at,
                    &format!("an array has {}, but there must be {}", counted(length, "item"), axis.len()),
                ));
            }
            // In the model's own text a number may stand for a position among names.
            Datum::Number(_) if self.file.is_none() || axis.names().is_none() => {
                let by_name = axis.names().and_then(|_| axis.code_of_label(&item.datum.label()));
                by_name.or(item.datum.as_integer().filter(|&code| axis.position(code).is_some()))
            }
            _ => axis.code_of_label(&item.datum.label()),
        };
        code.ok_or_else(|| {
            let label = item.datum.label();
            let hint = axis.names().and_then(|_| did_you_mean(&label, axis.labels()));
            let hint =
                hint.unwrap_or_else(|| format!("its elements are {}", some_of(axis.labels().take(1000), 5)));
            self.error(item.at, &format!("`{}` is not an element of its index set", abridged(&label, 60)))
                .with_hint(hint)
        })
    }

    fn table(&mut self, shape: Shape, values: Vec<(Key, Option<&Item>)>) -> Result<Table> {
        self.evaluator.spend(Limit::Entries, values.len(), self.declaration.span)?;
        if self.declaration.role == Role::Relation {
            let mut members = Ordered::default();
            for (key, item) in values {
                if item.map_or(Ok(1.0), |item| self.number(&shape, &key, item))? != 0.0 {
                    members.insert(key);
                }
            }
            return Ok(Table::Indexed(
                Arc::new(Shape { axes: shape.axes, keys: Some(members) }),
                Entries::Members,
            ));
        }
        let given = values.iter().filter_map(|(key, item)| Some((shape.entry(key)?, key, (*item)?)));
        let entries = if self.declaration.value_type == Type::Text {
            let mut texts = vec![Arc::from(""); shape.len()];
            given.for_each(|(entry, _, item)| texts[entry] = item.datum.label());
            Entries::Texts(texts)
        } else {
            let mut numbers = vec![0.0; shape.len()];
            for (entry, key, item) in given {
                numbers[entry] = self.number(&shape, key, item)?;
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
                _ => Err(format!("`{}` is not a number", abridged(&other.label(), 60))),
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
