//! JSON data: an object with a member for each set and table.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use super::Reader;
use crate::base::error::{Error, Result};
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
        let json = serde_json::from_str(&source.text).map_err(|error| {
            let line: usize =
                source.text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
            let start = line + error.column().saturating_sub(1);
            source.error((start..start + 1).into(), format!("this is not valid JSON: {error}"))
        })?;
        let members = match (json, target) {
            (json, Some(id)) => return self.read_member(id, &json),
            (Json::Object(members), None) => members,
            _ => {
                return Err(Error::invalid("expected a JSON object")
                    .advise("to read it into one table, write --data NAME=FILE"));
            }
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
        let arity = self.symbols.axes[id].len();
        let list = match json {
            Json::Leaf(_) => leaves(std::slice::from_ref(json)).map(List::Dense),
            Json::Array(items) if items.iter().all(|item| matches!(item, Json::Leaf(_))) => {
                leaves(items).map(List::Dense)
            }
            Json::Array(tuples) if self.role(id) == Role::Relation => {
                let tuple = |json: &Json| {
                    if let Json::Array(key) = json {
                        Some(Entry { key: leaves(key)?, value: None })
                    } else {
                        None
                    }
                };
                tuples.iter().map(tuple).collect::<Option<_>>().map(List::Keyed)
            }
            _ => {
                let mut entries = Vec::new();
                flatten(json, arity, &mut Vec::new(), &mut entries).map(|()| List::Keyed(entries))
            }
        };
        let declaration = &self.script.declarations[id];
        let expected = match declaration.role {
            Role::Set => "an array of elements".to_owned(),
            Role::Relation => "an array of tuples".to_owned(),
            _ if arity == 0 => "one value".to_owned(),
            _ => format!("arrays or objects nested {arity} deep, with no null"),
        };
        self.supply(
            id,
            list.ok_or_else(|| Error::invalid(format!("`{}` must be {expected}", declaration.name.text)))?,
        )
    }
}

fn item(datum: Datum) -> Item {
    Item { datum, at: Location::Unknown }
}

fn leaves(items: &[Json]) -> Option<Vec<Item>> {
    items
        .iter()
        .map(|json| if let Json::Leaf(datum) = json { Some(item(datum.clone())) } else { None })
        .collect()
}

/// Each level of arrays or objects gives one part of the key; a member such as `"a,b"` may give them all.
fn flatten(json: &Json, arity: usize, key: &mut Vec<Item>, entries: &mut Vec<Entry>) -> Option<()> {
    let depth = key.len();
    match json {
        Json::Leaf(datum) if depth == arity => {
            entries.push(Entry { key: key.clone(), value: Some(item(datum.clone())) })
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
                key.extend(name.splitn(parts, ',').map(|part| item(Datum::Text(part.trim().into()))));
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
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Json::Array)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Json, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect::<Result<_, _>>().map(Json::Object)
    }
}
