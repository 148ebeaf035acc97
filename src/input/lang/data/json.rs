//! JSON text in, a tree of values out. `nested` finds out what they mean.
//!
//! The Python package writes JSON too, with `"$python": true` as its first member. It hands over
//! what it has, and interprets nothing. What plain JSON lacks is an object with one tag:
//!
//! ```text
//! {"$tuple": [1, 2]}    {"$set": [1, 2]}
//! {"$dict": {"keys": [["a", 1]], "values": [4], "default": 0}}
//! {"$series": {"name": "cost", "index": AXIS, "values": [4]}}
//! {"$frame": {"index": AXIS, "headings": AXIS, "columns": [[4]]}}
//! AXIS is {"names": ["plant", null], "keys": [["a", 1]], "is_numbered": false}
//! ```

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use unicode_normalization::UnicodeNormalization;

use super::sheet::{Cell, Frame, Kind, Sheet};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::whole::may_be_rounded;
use crate::input::lang::list::Datum;
use crate::input::lang::tables::whole;

const FROM_PYTHON: &str = "$python";

/// Unlike `serde_json::Value`, this keeps a repeated key, so that it can be reported.
pub enum Value {
    Leaf(Datum),
    Truth(bool),
    Array(Vec<Value>),
    Object(Vec<(String, Value)>),
    /// In a relation it is one member, and never a row of flags.
    Tuple(Vec<Value>),
    /// A Python set, whose order says nothing.
    Unordered(Vec<Value>),
    Dict(Box<Dict>),
    Series(Box<Series>),
    Frame(Box<PythonFrame>),
}

#[derive(serde::Deserialize)]
pub struct Dict {
    pub keys: Vec<Vec<Value>>,
    pub values: Vec<Value>,
    pub default: Option<Value>,
}

#[derive(serde::Deserialize)]
pub struct Series {
    pub name: Option<String>,
    pub index: Index,
    pub values: Vec<Value>,
}

#[derive(serde::Deserialize)]
pub struct PythonFrame {
    index: Index,
    headings: Index,
    columns: Vec<Vec<Value>>,
}

#[derive(serde::Deserialize)]
pub struct Index {
    /// One for each level.
    pub names: Vec<Option<String>>,
    pub keys: Vec<Vec<Value>>,
    /// It has one level of integers and no name, as the index that pandas supplies has.
    is_numbered: bool,
}

pub fn parse(source: &Source) -> Result<Value> {
    serde_json::from_str(&source.text).map_err(|error| {
        let lines_above = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
        let start = lines_above.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = if error.is_data() {
            error.to_string()
        } else {
            format!("this is not valid JSON: {error}")
        };
        source.error((start..start + 1).into(), message)
    })
}

/// Takes the package's mark out of a file's members, and says whether it was there.
pub fn take_python_mark(members: &mut Vec<(String, Value)>) -> bool {
    let is_marked = members.first().is_some_and(|(name, _)| name == FROM_PYTHON);
    members.drain(..usize::from(is_marked));
    is_marked
}

impl Value {
    /// None unless it is a single value. A truth is 0 or 1.
    pub fn datum(&self) -> Option<Datum> {
        match self {
            Value::Leaf(datum) => Some(datum.clone()),
            Value::Truth(truth) => Some(Datum::Number(f64::from(*truth))),
            _ => None,
        }
    }

    /// The same as a key, in which `7` and `"7"` are one label.
    pub fn label(&self) -> Option<Datum> {
        Some(match self.datum()? {
            Datum::Text(text) => Datum::of_label(&text),
            Datum::Number(number) if whole(number).is_none() => {
                Datum::Text(Datum::Number(number).label())
            }
            other => other,
        })
    }

    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::Array(items) | Value::Tuple(items) | Value::Unordered(items) => Some(items),
            _ => None,
        }
    }
}

impl Index {
    pub fn row_numbers(&self) -> Option<Vec<i64>> {
        let number = |key: &Vec<Value>| key.first()?.datum()?.as_integer();
        self.is_numbered.then(|| self.keys.iter().map(number).collect())?
    }
}

impl PythonFrame {
    /// The index comes first, and the levels of the headings are the first rows.
    pub fn sheet(&self) -> Result<Sheet> {
        let row_numbers = self.index.row_numbers();
        let levels = if row_numbers.is_some() { &[][..] } else { &self.index.names };
        let mut sheet = Sheet::default();
        sheet.comma_separated = true;
        sheet.frame = Some(Frame {
            index_columns: levels.len(),
            heading_names: self
                .headings
                .names
                .iter()
                .map(|name| name.clone().unwrap_or_default())
                .collect(),
            row_numbers,
            has_numbered_columns: self.headings.is_numbered,
        });
        if self.headings.names.is_empty() {
            return Err(Error::invalid("a frame needs headings"));
        }
        // `set_index(drop=False)` leaves a column beside the level that was made of it.
        let is_a_level = |heading: &[Value]| {
            let label = heading.last().and_then(Value::datum).map(|datum| datum.label());
            levels.iter().flatten().any(|name| label.as_deref() == Some(name))
        };
        let columns: Vec<_> = self
            .headings
            .keys
            .iter()
            .zip(&self.columns)
            .filter(|(key, _)| !is_a_level(key))
            .collect();
        let names: Vec<Value> = levels
            .iter()
            .map(|name| Value::Leaf(Datum::of_label(name.as_deref().unwrap_or(""))))
            .collect();
        for level in 0..self.headings.names.len() {
            let headings = columns.iter().map(|(key, _)| key.get(level));
            push_row(&mut sheet, names.iter().map(Some).chain(headings))?;
        }
        for (row, key) in self.index.keys.iter().enumerate() {
            let labels = (0..levels.len()).map(|level| key.get(level));
            push_row(&mut sheet, labels.chain(columns.iter().map(|(_, values)| values.get(row))))?;
        }
        Ok(sheet)
    }
}

fn push_row<'v>(sheet: &mut Sheet, values: impl Iterator<Item = Option<&'v Value>>) -> Result<()> {
    let content = |value: Option<&Value>| match value {
        Some(Value::Truth(truth)) => (u8::from(*truth).to_string(), Kind::Truth),
        Some(Value::Leaf(Datum::Number(number))) => (number.to_string(), Kind::Number),
        Some(Value::Leaf(datum)) => (datum.label().to_string(), Kind::Text),
        Some(_) => ("several values".to_owned(), Kind::Text),
        None => (String::new(), Kind::Text),
    };
    let contents: Vec<(String, Kind)> = values.map(content).collect();
    let cells = contents.iter().enumerate().map(|(column, (text, kind))| Cell {
        column,
        text,
        kind: *kind,
    });
    sheet.push_row(sheet.len() + 1, cells)
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

/// A whole number that is too long for a double stays text. It is exact as a label, and is checked
/// as a value.
fn integer(value: i128) -> Value {
    Value::Leaf(match whole(value as f64) {
        Some(_) => Datum::Number(value as f64),
        None => Datum::Text(value.to_string().into()),
    })
}

/// As a cell of a table would have it.
pub fn clean(text: &str) -> String {
    if text.is_ascii() {
        text.trim().to_owned()
    } else {
        text.trim().replace('\u{a0}', " ").nfc().collect()
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Leaf(Datum::Missing))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Truth(value))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(integer(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(integer(value.into()))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Value, E> {
        if may_be_rounded(value) {
            return Err(E::custom(
                "there is a number with too many digits to be held exactly (a name needs quotes)",
            ));
        }
        Ok(Value::Leaf(Datum::Number(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Leaf(Datum::Text(clean(value).into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut array = Vec::new();
        while let Some(item) = items.next_element()? {
            array.push(item);
        }
        Ok(Value::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Value, A::Error> {
        let mut object = Vec::new();
        while let Some(name) = members.next_key::<String>()? {
            match &*name {
                "$tuple" if object.is_empty() => return members.next_value().map(Value::Tuple),
                "$set" if object.is_empty() => return members.next_value().map(Value::Unordered),
                "$dict" if object.is_empty() => return members.next_value().map(Value::Dict),
                "$series" if object.is_empty() => return members.next_value().map(Value::Series),
                "$frame" if object.is_empty() => return members.next_value().map(Value::Frame),
                _ => object.push((name, members.next_value()?)),
            }
        }
        Ok(Value::Object(object))
    }
}
