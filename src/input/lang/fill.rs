//! Fills a set, a relation or a parameter: a list of literals goes in, written in the model or read
//! from data, and the declaration's table comes out.
//!
//! A dense list gives every entry in order, and a keyed list names its entries. Data are often
//! typed by hand, so each fault points at the item that has it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::data::{Supplied, cell_error};
use super::evaluate::unlisting;
use super::evaluate::{Evaluator, hint_for_label};
use super::ground::check_type;
use super::list::{Datum, Item, Keyed, List, Location};
use super::numbers::Convention;
use super::syntax::{Declaration, Id, Role, Type};
use super::tables::{Entries, FromData, Key, Ordered, Set, Shape, Table};
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::text::{abridged, counted};

/// A keyed table gets room for all its declared entries, if those are at most this many times the
/// given ones, plus [`SPARE_ENTRIES`]. A sparser one holds only the given entries.
const ROOM_PER_ENTRY: usize = 4;
const SPARE_ENTRIES: usize = 1024;
/// A message quotes this many characters of an item.
const QUOTED_ITEM: usize = 60;

pub struct Filler<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    pub declaration: &'a Declaration,
    pub id: Id,
    /// None if the list is in the model's text.
    pub supplied: Option<&'a Supplied>,
}

/// A keyed list whose labels have been found in their sets.
struct Coded<'l> {
    list: &'l Keyed,
    /// For each place of a key, the code of each label.
    codes: Vec<Vec<i64>>,
}

impl Coded<'_> {
    fn key(&self, entry: usize) -> Key {
        let numbers = self.list.keys.numbers(entry);
        self.codes.iter().zip(numbers).map(|(codes, &number)| codes[number as usize]).collect()
    }

    fn entries(&self) -> impl Iterator<Item = (Key, Item)> {
        (0..self.list.len()).map(|entry| (self.key(entry), self.list.value(entry)))
    }
}

impl Filler<'_, '_> {
    pub fn fill(mut self, list: &List) -> Result<Table> {
        match (self.declaration.role, list) {
            (Role::Set, List::Range(first, last)) => {
                self.evaluator.declared_set(Set::Range(*first, *last), self.declaration)
            }
            (Role::Set, List::Dense(items)) => self.set(items.iter().cloned()),
            (Role::Set, List::Keyed(list)) if self.supplied.is_some() && list.keys.arity() == 1 => {
                self.set((0..list.len()).map(|entry| {
                    let label = list.keys.key(entry).next().map_or(Datum::Missing, |it| it.datum);
                    Item { datum: label, at: list.keys.location(entry) }
                }))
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
            (_, List::Keyed(list)) => self.keyed(list),
        }
    }

    fn arity(&mut self) -> Result<usize> {
        Ok(self.evaluator.axes(&self.declaration.indices.binders)?.len())
    }

    fn set(&self, items: impl ExactSizeIterator<Item = Item>) -> Result<Table> {
        let count = items.len();
        // The elements are kept as integers until one comes that is none.
        let mut integers = Ordered::<i64>::default();
        let mut names = Ordered::<Arc<str>>::default();
        for Item { datum, at } in items {
            let is_new = match datum.as_integer() {
                _ if datum == Datum::Missing => return Err(self.error(at, "an element is empty")),
                Some(integer) if names.is_empty() => integers.insert(integer),
                _ => {
                    names.reserve_exact(count - names.len());
                    names.extend(integers.drain(..).map(|integer| integer.to_string().into()));
                    names.insert(datum.label())
                }
            };
            if !is_new {
                return Err(self.error(at, &format!("the element `{}` is repeated", datum.label())));
            }
        }
        let set = if names.is_empty() {
            Set::Integers(integers)
        } else {
            Set::of_labels(self.id, names, self.supplied.is_some())
        };
        self.evaluator.declared_set(set, self.declaration)
    }

    /// Each item is a member: a tuple of one element.
    fn subset(&mut self, items: &[Item]) -> Result<Table> {
        let mut members = Keyed::new(1);
        for item in items {
            members.push([item.clone()], Item { datum: Datum::Listed, at: item.at });
        }
        self.keyed(&members)
    }

    fn dense(&mut self, items: &[Item]) -> Result<Table> {
        let shape = self.evaluator.shape(self.declaration, None)?;
        if items.len() != shape.len() {
            let given = counted(items.len(), "value");
            let message = format!("{given} given, but there must be {}", shape.len());
            return Err(self.error(Location::Unknown, &message));
        }
        self.evaluator.spend(Limit::Entries, items.len(), self.declaration.span)?;
        let given = items.iter().enumerate().map(|(entry, item)| (shape.key(entry), item.clone()));
        let (entries, members) = self.entries(&shape, given, false)?;
        Ok(table(shape, entries, members))
    }

    fn keyed(&mut self, list: &Keyed) -> Result<Table> {
        let mut shape = self.evaluator.shape(self.declaration, None)?;
        self.evaluator.spend(Limit::Entries, list.len(), self.declaration.span)?;
        let coded = self.coded(&shape, list)?;
        self.check_order_of_arrays(&shape, &coded)?;
        let is_sparse = shape.len() > ROOM_PER_ENTRY * list.len() + SPARE_ENTRIES;
        if is_sparse && shape.keys.is_none() && self.declaration.role == Role::Parameter {
            shape.keys = Some((0..list.len()).map(|entry| coded.key(entry)).collect());
        }
        let (entries, members) = self.entries(&shape, coded.entries(), list.may_repeat)?;
        Ok(table(shape, entries, members))
    }

    fn coded<'l>(&self, shape: &Shape, list: &'l Keyed) -> Result<Coded<'l>> {
        if list.len() > 0 && list.keys.arity() != shape.axes.len() {
            let parts = counted(shape.axes.len(), "part");
            let message = format!("a key has {parts}, not {}", list.keys.arity());
            return Err(self.error(list.keys.location(0), &message));
        }
        let codes_in = |(place, axis): (usize, &Arc<Set>)| {
            list.keys.labels(place).map(|item| self.code(axis, &item)).collect()
        };
        Ok(Coded {
            list,
            codes: shape.axes.iter().enumerate().map(codes_in).collect::<Result<_>>()?,
        })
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
            Datum::Missing => return Err(self.error(item.at, "a key is empty")),
            Datum::Number(_) if axis.names().is_none() => by_number(),
            // In the model's own text a number may stand for a position among names.
            Datum::Number(_) if self.supplied.is_none() => by_label().or_else(by_number),
            _ => by_label(),
        };
        code.ok_or_else(|| {
            let label = item.datum.label();
            let message =
                format!("`{}` is not an element of its index set", abridged(&label, QUOTED_ITEM));
            let mut hint = hint_for_label(&label, axis);
            if let Some(set) = self.supplied.and_then(|_| self.evaluator.listed_set(axis)) {
                hint += &format!(". To take the elements from your data, {}", unlisting(set));
            }
            self.error(item.at, &message).with_hint(hint)
        })
    }

    /// Nested arrays go by the sets. If they fit a relation just as well, and that has another
    /// order, either could be meant.
    fn check_order_of_arrays(&self, shape: &Shape, coded: &Coded) -> Result<()> {
        let has_positions = |place: usize| {
            coded.list.keys.labels(place).any(|item| matches!(item.datum, Datum::Position { .. }))
        };
        if shape.keys.is_none() || !(0..shape.axes.len()).any(has_positions) {
            return Ok(());
        }
        let entries: Option<Vec<usize>> =
            coded.entries().map(|(key, _)| shape.entry(&key)).collect();
        if entries.is_some_and(|entries| !entries.is_sorted()) {
            let message = "the arrays could follow the order of the sets, or that of the relation";
            return Err(self
                .error(Location::Unknown, message)
                .advise("give the values by their keys"));
        }
        Ok(())
    }

    /// A parameter's values; or for a relation, its members.
    fn entries(
        &self,
        shape: &Shape,
        given: impl Iterator<Item = (Key, Item)>,
        may_repeat: bool,
    ) -> Result<(Entries, Option<Ordered<Key>>)> {
        if self.declaration.role == Role::Relation {
            return Ok((Entries::Members, Some(self.members(shape, given, may_repeat)?)));
        }
        let mut values = vec![None; shape.len()];
        for (key, item) in given {
            let value = self.value(shape, &key, &item)?;
            let Some(entry) = self.entry(shape, &key, &value, item.at)? else { continue };
            values[entry] = Some(match values[entry].take() {
                None => value,
                Some(earlier) => self.repeated(earlier, value, may_repeat).map_err(|what| {
                    self.error(item.at, &format!("`{}` {what}", self.entry_name(shape, &key)))
                })?,
            });
        }
        let origin = self.origin(shape, &values)?.map(Arc::new);
        let values = values.into_iter().map(|value| value.filter(|value| *value != Datum::Missing));
        if self.declaration.value_type == Type::Text {
            return Ok((
                Entries::Texts(values.map(|value| Some(value?.label())).collect(), origin),
                None,
            ));
        }
        let number =
            |value| if let Some(Datum::Number(number)) = value { number } else { f64::NAN };
        Ok((Entries::Numbers(values.map(number).collect(), origin), None))
    }

    /// The one value of a key that has been given two.
    fn repeated(
        &self,
        earlier: Datum,
        later: Datum,
        may_repeat: bool,
    ) -> Result<Datum, &'static str> {
        match (earlier, later) {
            _ if !may_repeat => Err("is given twice"),
            (Datum::Missing, value) | (value, Datum::Missing) => Ok(value),
            (earlier, later) if earlier == later => Ok(later),
            _ => Err("already has another value"),
        }
    }

    /// A tuple is a member unless it is given the value 0, or none.
    fn members(
        &self,
        shape: &Shape,
        given: impl Iterator<Item = (Key, Item)>,
        may_repeat: bool,
    ) -> Result<Ordered<Key>> {
        let mut members = Ordered::default();
        let mut others = Ordered::default();
        for (key, item) in given {
            let value = self.value(shape, &key, &item)?;
            let is_member = !matches!(value, Datum::Number(0.0) | Datum::Missing);
            if shape.keys.is_some() && self.entry(shape, &key, &value, item.at)?.is_none() {
                continue;
            }
            let (same, opposite) =
                if is_member { (&mut members, &others) } else { (&mut others, &members) };
            if opposite.contains(&key) || (!same.insert(key.clone()) && !may_repeat) {
                let message = format!("`{}` is given twice", self.entry_name(shape, &key));
                return Err(self.error(item.at, &message));
            }
        }
        Ok(members)
    }

    /// None for a value that has no place in the table, and can do no harm: a full matrix may fill
    /// a table over a relation, or one whose condition leaves out only zeros.
    fn entry(
        &self,
        shape: &Shape,
        key: &Key,
        value: &Datum,
        at: Location,
    ) -> Result<Option<usize>> {
        let entry = shape.entry(key);
        let is_over_a_relation = self.supplied.is_some()
            && self.declaration.role == Role::Parameter
            && self.declaration.indices.condition.is_none();
        let is_nothing = match value {
            Datum::Number(number) => {
                *number == 0.0 || (number.is_infinite() && shape.is_on_diagonal(key))
            }
            other => *other == Datum::Missing,
        };
        if entry.is_none() && !is_over_a_relation && !is_nothing {
            let name = self.entry_name(shape, key);
            return Err(
                self.error(at, &format!("`{name}` is left out by the declaration's index list"))
            );
        }
        Ok(entry)
    }

    /// A number, unless the table holds text.
    fn value(&self, shape: &Shape, key: &[i64], item: &Item) -> Result<Datum> {
        let value_type = self.declaration.value_type;
        let number = match &item.datum {
            Datum::Listed if self.declaration.role != Role::Relation => {
                let message = format!("`{}` has no value", self.entry_name(shape, key));
                return Err(self.error(item.at, &message));
            }
            Datum::Missing | Datum::Listed => return Ok(item.datum.clone()),
            text if value_type == Type::Text => return Ok(Datum::Text(text.label())),
            Datum::Number(number) => Ok(Some(*number)),
            text => Convention::PLAIN.value(&text.label()),
        };
        let checked = number.and_then(|number| {
            let checked = number.map(|number| check_type(value_type, number)).transpose();
            checked.map_err(Error::invalid)
        });
        checked.map(|number| number.map_or(Datum::Missing, Datum::Number)).map_err(|error| {
            let message = format!("{error}, for `{}`", self.entry_name(shape, key));
            self.error(item.at, &message).with_hint(error.advice().map(str::to_owned))
        })
    }

    /// What the evaluator must know about the entries that the data leave out.
    fn origin(&self, shape: &Shape, values: &[Option<Datum>]) -> Result<Option<FromData>> {
        let Some(supplied) = self.supplied else { return Ok(None) };
        let mut defaults = FxHashMap::default();
        for (start, default) in &supplied.defaults {
            let codes = shape.axes.iter().zip(start).map(|(axis, item)| self.code(axis, item));
            let start: Key = codes.collect::<Result<_>>()?;
            defaults.insert(start, self.value(shape, &[], &Item::of(default.clone()))?);
        }
        let is_empty = |value: &Option<Datum>| {
            matches!(value, None | Some(Datum::Missing | Datum::Number(0.0)))
        };
        let is_no_fraction = |it: &Datum| *it == Datum::Missing || it.as_integer().is_some();
        let mut filled = values.iter().enumerate().filter(|(_, value)| !is_empty(value));
        Ok(Some(FromData {
            file: supplied.file.clone(),
            defaults,
            has_only_flags: filled.clone().all(|(_, value)| *value == Some(Datum::Number(1.0))),
            has_only_whole_numbers: values.iter().flatten().all(is_no_fraction),
            has_empty_diagonal: !filled.any(|(entry, _)| shape.is_on_diagonal(&shape.key(entry))),
        }))
    }

    fn entry_name(&self, shape: &Shape, key: &[i64]) -> String {
        let mut name = self.declaration.name.text.clone();
        if !key.is_empty() {
            shape.spell(key.iter().copied(), &mut name);
        }
        name
    }

    fn error(&self, at: Location, message: &str) -> Error {
        match (self.supplied, at) {
            (Some(Supplied { file, .. }), at) => {
                cell_error(file, at, &format!("{message} (in `{}`)", self.declaration.name.text))
            }
            (None, Location::Text(start, end)) => {
                self.evaluator.fault((start as usize..end as usize).into(), message)
            }
            (None, _) => self.evaluator.fault(self.declaration.span, message),
        }
    }
}

/// A relation stores only its members.
fn table(shape: Shape, entries: Entries, members: Option<Ordered<Key>>) -> Table {
    let keys = members.or(shape.keys);
    Table::Indexed(Arc::new(Shape { axes: shape.axes, keys }), entries)
}
