//! A value from JSON or from Python in, the list for one set or table out.
//!
//! Each level of arrays or objects gives a part of the key:
//!
//! ```text
//! {"a": {"b": 7}, "b,a": 9}     for km{i,j}, the entries [a,b] = 7 and [b,a] = 9
//! [[0, 7], [9, 0]]              the same, by the positions in the sets
//! [["a", "b"]]  or  {"a": ["b"]}     for a relation, the member (a,b)
//! ```

use super::json::{Dict, Series, Value, clean};
use super::key_order::{Clue, LABELS_COMPARED, key_order};
use super::layout::{Target, layout};
use super::names::Names;
use super::row_numbers::{Numbered, without_order};
use super::sheet::Sheet;
use super::{Supplied, blocks};
use crate::base::error::{Error, Result};
use crate::base::limits::Limits;
use crate::base::text::joined;
use crate::input::lang::list::{Datum, Item, Keyed, List};
use crate::input::lang::resolve::Axis;
use crate::input::lang::syntax::{Id, Role};

pub fn read(
    value: &Value,
    table: Id,
    is_from_python: bool,
    names: &Names,
    limits: &Limits,
) -> Result<Supplied> {
    let axes = names.axes(table);
    let supplied = Supplied::new(List::Dense(Vec::new()), "");
    let list = Keyed::new(axes.len());
    let mut walk =
        Walk { names, limits, table, axes, is_from_python, key: Vec::new(), list, supplied };
    match names.role(table) {
        Role::Set => return walk.set(value),
        _ if let Some(items) = walk.flat_list(value)? => {
            walk.supplied.list = List::Dense(items);
            return Ok(walk.supplied);
        }
        Role::Relation => walk.relation(value)?,
        _ => walk.parameter(value)?,
    }
    walk.check_has_no_amounts(value)?;
    Ok(Supplied { list: List::Keyed(walk.list), ..walk.supplied })
}

struct Walk<'a> {
    names: &'a Names<'a>,
    limits: &'a Limits,
    table: Id,
    axes: &'a [Axis],
    is_from_python: bool,
    /// The labels of the levels so far.
    key: Vec<Item>,
    list: Keyed,
    /// All that is found besides the list.
    supplied: Supplied,
}

impl Walk<'_> {
    fn set(mut self, value: &Value) -> Result<Supplied> {
        let items = match value {
            Value::Series(series) => &series.values[..],
            other => other.items().ok_or_else(|| self.wrong_shape())?,
        };
        let items: Vec<Item> = items.iter().map(|item| self.label(item)).collect::<Result<_>>()?;
        self.supplied.is_unordered = matches!(value, Value::Unordered(_));
        let Value::Series(series) = value else {
            return Ok(Supplied { list: List::Dense(items), ..self.supplied });
        };
        // As a column of a sheet is, which may have a total in it.
        let mut column = Keyed::new(1);
        for item in items {
            column.push([item], Item::of(Datum::Listed));
        }
        Ok(Supplied {
            list: List::Keyed(column),
            row_numbers: series.index.row_numbers(),
            ..self.supplied
        })
    }

    /// One value, or one array of them. It is taken in order, whatever the number of indices.
    fn flat_list(&mut self, value: &Value) -> Result<Option<Vec<Item>>> {
        let is_relation = self.names.role(self.table) == Role::Relation;
        let items = match value {
            Value::Leaf(Datum::Text(_)) if self.is_from_python && !self.axes.is_empty() => {
                let message = format!("`{}` is a string", self.name());
                return Err(
                    Error::invalid(message).advise("to read a file, give it as a pathlib.Path")
                );
            }
            Value::Leaf(_) | Value::Truth(_) if !is_relation || !self.is_from_python => {
                std::slice::from_ref(value)
            }
            Value::Unordered(items) if !is_relation && items.len() > 1 => {
                return Err(without_order(self.name()));
            }
            _ if is_relation && (self.is_from_python || self.axes.len() == 1) => return Ok(None),
            other => match other.items() {
                Some(items) => items,
                None => return Ok(None),
            },
        };
        Ok(items.iter().map(|item| item.datum().map(Item::of)).collect())
    }

    fn parameter(&mut self, value: &Value) -> Result<()> {
        let is_complete = self.key.len() == self.axes.len();
        match (value, value.datum()) {
            (_, Some(datum)) if is_complete => self.add(datum),
            _ if is_complete => return Err(self.wrong_shape()),
            (Value::Unordered(items), _) if items.len() > 1 => {
                return Err(without_order(self.name()));
            }
            _ if let Some(items) = value.items() => self.by_position(items, Self::parameter)?,
            _ => self.by_label(value, Self::parameter)?,
        }
        Ok(())
    }

    fn relation(&mut self, value: &Value) -> Result<()> {
        let missing = self.axes.len() - self.key.len();
        self.supplied.is_unordered |= matches!(value, Value::Unordered(_));
        match (value, value.datum()) {
            (_, Some(Datum::Missing | Datum::Text(_))) if missing == 0 => {
                let message =
                    format!("`{}` has no truth value for {}", self.name(), self.spelt_key());
                return Err(Error::invalid(message).advise("give true or false"));
            }
            (_, Some(datum)) if missing == 0 => self.add(datum),
            (Value::Leaf(_), _) if missing == 1 && !self.key.is_empty() => self.member(value)?,
            _ if missing == 0 => return Err(self.wrong_shape()),
            (Value::Series(series), _) if self.lists_members(series) => {
                self.supplied.row_numbers =
                    series.index.row_numbers().filter(|_| self.key.is_empty());
                for member in &series.values {
                    self.member(member)?;
                }
            }
            _ if let Some(items) = value.items() => self.array_in_a_relation(value, items)?,
            _ => self.by_label(value, Self::relation)?,
        }
        Ok(())
    }

    /// Under row numbers, anything but truths and lists of neighbours are the members themselves.
    fn lists_members(&self, series: &Series) -> bool {
        let is_a_member = |value: &Value| matches!(value, Value::Leaf(_) | Value::Tuple(_));
        series.index.row_numbers().is_some() && series.values.iter().all(is_a_member)
    }

    fn array_in_a_relation(&mut self, value: &Value, items: &[Value]) -> Result<()> {
        if holds_truths(value) {
            return self.by_position(items, Self::relation);
        }
        let is_surely_tuples = self.key.is_empty() && !self.is_from_python;
        if self.axes.len() > 1 && !is_surely_tuples && self.could_be_a_mask(value, self.key.len()) {
            let message =
                format!("the 0s and 1s for `{}` could be a list or a matrix", self.name());
            return Err(Error::invalid(message).advise("give truth values, or a list of tuples"));
        }
        for member in items {
            self.member(member)?;
        }
        Ok(())
    }

    /// 0s and 1s in the shape of the sets.
    fn could_be_a_mask(&self, value: &Value, depth: usize) -> bool {
        match (value, self.axes.get(depth)) {
            (Value::Array(items), Some(axis)) => {
                let size = self.names.elements_on(axis).and_then(|elements| elements.len());
                size == Some(items.len())
                    && !items.is_empty()
                    && items.iter().all(|item| self.could_be_a_mask(item, depth + 1))
            }
            (_, axis) => axis.is_none() && matches!(value, Value::Leaf(Datum::Number(0.0 | 1.0))),
        }
    }

    fn member(&mut self, member: &Value) -> Result<()> {
        let parts = member.items().unwrap_or(std::slice::from_ref(member));
        let labels = parts.iter().map(|part| self.label(part)).collect::<Result<_>>()?;
        self.under(labels, |this| {
            if this.key.len() != this.axes.len() {
                return Err(this.wrong_key());
            }
            this.add(Datum::Listed);
            Ok(())
        })
    }

    fn by_position(
        &mut self,
        items: &[Value],
        inner: fn(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        for (index, item) in items.iter().enumerate() {
            let position = Item::of(Datum::Position { index, length: items.len() });
            self.under(vec![position], |this| inner(this, item))?;
        }
        Ok(())
    }

    fn by_label(
        &mut self,
        value: &Value,
        inner: fn(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        match value {
            Value::Object(members) => {
                for (name, value) in members {
                    // A member such as "a,b" may give all the labels that are missing.
                    let parts =
                        if value.datum().is_some() { self.axes.len() - self.key.len() } else { 1 };
                    let labels =
                        name.splitn(parts, ',').map(|part| Item::of(Datum::of_label(&clean(part))));
                    self.under(labels.collect(), |this| inner(this, value))?;
                }
                Ok(())
            }
            Value::Dict(dict) => {
                self.note_default(dict)?;
                for (key, value) in dict.keys.iter().zip(&dict.values) {
                    let labels = key.iter().map(|part| self.label(part)).collect::<Result<_>>()?;
                    self.under(labels, |this| inner(this, value))?;
                }
                Ok(())
            }
            Value::Series(series) => self.series(series, inner),
            Value::Frame(frame) => self.frame(&frame.sheet()?),
            _ => Err(self.wrong_shape()),
        }
    }

    /// A `defaultdict` gives a value to the entries that it lacks. A plain dict inside one does
    /// not.
    fn note_default(&mut self, dict: &Dict) -> Result<()> {
        let mut default = dict.default.as_ref();
        while let Some(Value::Dict(inner)) =
            default.filter(|it| matches!(it, Value::Dict(inner) if inner.keys.is_empty()))
        {
            default = inner.default.as_ref();
        }
        let is_relation = self.names.role(self.table) == Role::Relation;
        match default.map(|value| (value.datum(), value)) {
            Some((Some(Datum::Number(0.0)), _)) if is_relation => {}
            Some((_, value)) if value.items().is_some_and(<[_]>::is_empty) => {}
            Some((Some(datum), _)) if !is_relation => {
                self.supplied.defaults.push((self.key.clone(), datum));
            }
            Some(_) => {
                let message = format!("the default of `{}` cannot be used", self.name());
                return Err(Error::invalid(message).advise("give every entry, in a plain dict"));
            }
            None if self.supplied.defaults.is_empty() => {}
            None => self.supplied.defaults.push((self.key.clone(), Datum::Missing)),
        }
        Ok(())
    }

    fn series(
        &mut self,
        series: &Series,
        inner: fn(&mut Self, &Value) -> Result<()>,
    ) -> Result<()> {
        let levels = series.index.names.len();
        let mut order: Vec<usize> = (0..levels).collect();
        let missing = &self.axes[self.key.len()..];
        if let Some(numbers) = series.index.row_numbers() {
            self.note_numbered(Numbered {
                place: self.key.len(),
                is_a_column: series.name.is_some(),
            });
            self.supplied.row_numbers = Some(numbers).filter(|_| self.key.is_empty());
            // The rows of a relation stand for all the labels at once.
            let is_over_a_relation =
                self.names.declaration(self.table).indices.only_relation().is_some();
            if self.key.is_empty()
                && is_over_a_relation
                && series.values.iter().all(|it| it.datum().is_some())
            {
                self.axes = &self.axes[..1];
                self.list = Keyed::new(1);
            }
        } else if levels == missing.len() {
            let clue = |level: usize| {
                let labels = series
                    .index
                    .keys
                    .iter()
                    .take(LABELS_COMPARED)
                    .filter_map(|key| key.get(level)?.label());
                let heading = series.index.names[level].as_deref().unwrap_or("");
                Clue { heading, labels: labels.map(|label| label.label().to_string()).collect() }
            };
            order = key_order(
                &(0..levels).map(clue).collect::<Vec<_>>(),
                self.table,
                missing,
                self.names,
            )?;
        }
        for (key, value) in series.index.keys.iter().zip(&series.values) {
            let parts: Vec<&Value> = if key.len() == levels {
                order.iter().map(|&level| &key[level]).collect()
            } else {
                key.iter().collect()
            };
            let labels = parts.into_iter().map(|part| self.label(part)).collect::<Result<_>>()?;
            self.under(labels, |this| inner(this, value))?;
        }
        Ok(())
    }

    /// A frame inside a dict.
    fn frame(&mut self, sheet: &Sheet) -> Result<()> {
        let target = Target { table: self.table, axes: &self.axes[self.key.len()..] };
        let mut layout = layout(sheet, self.names, Some(target))?;
        layout.blocks.retain(|block| block.table == self.table);
        for (_, supplied) in blocks::read(sheet, &layout, self.names, self.limits)? {
            let List::Keyed(list) = supplied.list else { continue };
            for numbered in supplied.numbered {
                self.note_numbered(Numbered { place: self.key.len() + numbered.place, ..numbered });
            }
            for entry in 0..list.len() {
                self.list
                    .push(self.key.iter().cloned().chain(list.keys.key(entry)), list.value(entry));
            }
        }
        Ok(())
    }

    fn note_numbered(&mut self, numbered: Numbered) {
        if self.supplied.numbered.iter().all(|known| known.place != numbered.place) {
            self.supplied.numbered.push(numbered);
        }
    }

    fn under(
        &mut self,
        labels: Vec<Item>,
        inner: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let depth = self.key.len();
        self.key.extend(labels);
        if self.key.len() > self.axes.len() || self.key.len() == depth {
            return Err(self.wrong_key());
        }
        inner(self)?;
        self.key.truncate(depth);
        Ok(())
    }

    fn add(&mut self, value: Datum) {
        self.list.push(self.key.iter().cloned(), Item::of(value));
    }

    fn label(&self, value: &Value) -> Result<Item> {
        match value.label() {
            Some(Datum::Missing) => {
                Err(Error::invalid(format!("`{}` has nothing as a label", self.name())))
            }
            Some(label) => Ok(Item::of(label)),
            None if value.items().is_some() => {
                let message = format!("`{}` has a tuple as one label", self.name());
                Err(Error::invalid(message)
                    .advise("tuples belong to a relation, as in `set e{i,j}`"))
            }
            None => {
                Err(Error::invalid(format!("`{}` has a dict as a label or a member", self.name())))
            }
        }
    }

    /// Among distances, a 0 may be a road or the lack of one. In a full matrix it is the lack.
    fn check_has_no_amounts(&self, value: &Value) -> Result<()> {
        let values = &self.list.values;
        let has_amounts = values
            .iter()
            .any(|value| matches!(value, Datum::Number(it) if *it != 0.0 && *it != 1.0));
        let is_relation = self.names.role(self.table) == Role::Relation;
        if is_relation
            && has_amounts
            && values.contains(&Datum::Number(0.0))
            && !matches!(value, Value::Array(_))
        {
            let message = format!(
                "`{}` has amounts as its values, so a key with 0 could be a member or not",
                self.name()
            );
            return Err(Error::invalid(message).advise("give only its keys, or truth values"));
        }
        Ok(())
    }

    fn name(&self) -> &str {
        self.names.name(self.table)
    }

    fn spelt_key(&self) -> String {
        format!("({})", joined(self.key.iter().map(|item| item.datum.label()), ","))
    }

    fn wrong_key(&self) -> Error {
        let indices = joined(self.axes.iter().map(|axis| &axis.index), ",");
        Error::invalid(format!(
            "`{}` needs labels for {{{indices}}}, but it has {}",
            self.name(),
            self.spelt_key()
        ))
    }

    fn wrong_shape(&self) -> Error {
        let expected = match (self.names.role(self.table), self.axes.len()) {
            (Role::Set, _) => "a list of elements".to_owned(),
            (Role::Relation, _) => "a list of tuples".to_owned(),
            (_, 0) => "one value".to_owned(),
            (_, 1) => "a list of values, or values by label".to_owned(),
            (_, arity) => format!("values by {arity} labels, or lists nested {arity} deep"),
        };
        Error::invalid(format!("`{}` must be {expected}", self.name()))
    }
}

fn holds_truths(mut value: &Value) -> bool {
    while let Some([first, ..]) = value.items() {
        value = first;
    }
    matches!(value, Value::Truth(_))
}
