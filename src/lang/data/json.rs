//! JSON data: an object with a member for each set and table.
//!
//! ```text
//! {"i": ["a", "b"], "km": {"a": {"b": 7}, "b,a": 9}}
//! ```
//!
//! This gives the set `i` two elements, and the table `km` the entries `[a,b] = 7` and `[b,a] = 9`.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Reader;
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::source::Source;
use crate::lang::syntax::{Datum, Entry, Id, Item, List, Location, Role};

/// Unlike `serde_json::Value`, this keeps a repeated key, so that it can be reported.
enum Json {
    Null,
    Leaf(Datum),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Reader<'_> {
    pub(super) fn read_json(&mut self, source: &Source, target: Option<Id>) -> Result<()> {
        let json: Json =
            serde_json::from_str(&source.text).map_err(|error| syntax_error(source, &error))?;
        if let Some(id) = target {
            return self.read_member(id, &json);
        }
        let Json::Object(members) = json else {
            return Err(Error::invalid("expected a JSON object").with_remedy(Remedy::NameTheTable));
        };
        for (name, json) in members {
            match self.target(name.trim()) {
                Ok(id) => self.read_member(id, &json)?,
                Err(_) => self.warn_unused(Location::Unknown, "key", &name),
            }
        }
        Ok(())
    }

    fn read_member(&mut self, id: Id, json: &Json) -> Result<()> {
        let list = self.list_of_json(id, json).ok_or_else(|| self.wrong_shape(id))?;
        self.supply(id, list)
    }

    fn list_of_json(&self, id: Id, json: &Json) -> Option<List> {
        match json {
            Json::Leaf(datum) => Some(List::Dense(vec![item(datum.clone())])),
            Json::Array(items) if items.iter().all(|item| matches!(item, Json::Leaf(_))) => {
                leaves(items).map(List::Dense)
            }
            Json::Array(tuples) if self.role(id) == Role::Relation => {
                let entries: Option<Vec<Entry>> = tuples.iter().map(tuple).collect();
                entries.map(List::Keyed)
            }
            _ => {
                let mut entries = Vec::new();
                flatten(json, self.arity(id), &mut Vec::new(), &mut entries)?;
                Some(List::Keyed(entries))
            }
        }
    }

    fn wrong_shape(&self, id: Id) -> Error {
        let expected = match (self.role(id), self.arity(id)) {
            (Role::Set, _) => "an array of elements".to_owned(),
            (Role::Relation, _) => "an array of tuples".to_owned(),
            (_, 0) => "one value".to_owned(),
            (_, arity) => format!("arrays or objects nested {arity} deep, with no null"),
        };
        Error::invalid(format!("`{}` must be {expected}", self.name(id)))
    }
}

fn syntax_error(source: &Source, error: &serde_json::Error) -> Error {
    let lines_above = source.text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let line_start: usize = lines_above.map(str::len).sum();
    let start = line_start + error.column().saturating_sub(1);
    source.error((start..start + 1).into(), format!("this is not valid JSON: {error}"))
}

fn item(datum: Datum) -> Item {
    Item { datum, at: Location::Unknown }
}

fn leaf(json: &Json) -> Option<Item> {
    let Json::Leaf(datum) = json else { return None };
    Some(item(datum.clone()))
}

fn leaves(items: &[Json]) -> Option<Vec<Item>> {
    items.iter().map(leaf).collect()
}

fn tuple(json: &Json) -> Option<Entry> {
    let Json::Array(key) = json else { return None };
    Some(Entry { key: leaves(key)?, value: None })
}

/// Each level of arrays or objects gives one part of the key; a member such as `"a,b"` may give
/// them all. `None` means that the nesting does not fit the arity.
fn flatten(json: &Json, arity: usize, key: &mut Vec<Item>, entries: &mut Vec<Entry>) -> Option<()> {
    let depth = key.len();
    match json {
        Json::Leaf(datum) if depth == arity => {
            entries.push(Entry { key: key.clone(), value: Some(item(datum.clone())) });
        }
        Json::Array(items) if depth < arity && !items.is_empty() => {
            for (index, inner) in items.iter().enumerate() {
                key.push(item(Datum::Position { index, length: items.len() }));
                flatten(inner, arity, key, entries)?;
                key.pop();
            }
        }
        Json::Object(members) if depth < arity => {
            for (name, inner) in members {
                let parts = if matches!(inner, Json::Leaf(_)) { arity - depth } else { 1 };
                for part in name.splitn(parts, ',') {
                    key.push(item(Datum::Text(part.trim().into())));
                }
                flatten(inner, arity, key, entries)?;
                key.truncate(depth);
            }
        }
        _ => return None,
    }
    Some(())
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(JsonVisitor)
    }
}

struct JsonVisitor;

impl<'de> Visitor<'de> for JsonVisitor {
    type Value = Json;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Json, E> {
        Ok(Json::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Json, E> {
        Ok(Json::Leaf(Datum::Number(value.into())))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Json, E> {
        Ok(Json::Leaf(Datum::Number(value as f64)))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Json, E> {
        Ok(Json::Leaf(Datum::Number(value as f64)))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Json, E> {
        Ok(Json::Leaf(Datum::Number(value)))
    }

    fn visit_str<E>(self, value: &str) -> Result<Json, E> {
        Ok(Json::Leaf(Datum::Text(value.trim().into())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Json, A::Error> {
        let mut array = Vec::new();
        while let Some(item) = items.next_element::<Json>()? {
            array.push(item);
        }
        Ok(Json::Array(array))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Json, A::Error> {
        let mut object = Vec::new();
        while let Some(member) = members.next_entry::<String, Json>()? {
            object.push(member);
        }
        Ok(Json::Object(object))
    }
}
