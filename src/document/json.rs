//! Parts that the JSON of several reports has. It is flat, and has `null` for what a verdict lacks.

use std::fmt::Display;

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use crate::base::error::Error;
use crate::model::Values;
use crate::solve::{Proof, Status};

/// What `solve` claims, or `solve --relax`.
#[derive(Serialize)]
pub struct Claim<'a> {
    pub status: Status,
    pub objective: Option<f64>,
    pub objectives: Object<&'a str, f64>,
    pub bound: Option<f64>,
    #[serde(serialize_with = "or_empty")]
    pub variables: Option<Values<'a>>,
    pub proof: Option<Proof>,
}

/// Why there is no proof, and what would help.
#[derive(Serialize)]
pub struct Doubt<'a> {
    reason: Option<String>,
    hint: Option<&'a str>,
}

impl<'a> Doubt<'a> {
    pub fn of(doubt: Option<&'a Error>) -> Self {
        Self { reason: doubt.map(Error::to_string), hint: doubt.and_then(Error::hint) }
    }
}

/// The fields of a [`Doubt`], if there is one.
pub fn if_in_doubt<S: Serializer>(doubt: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    doubt.as_ref().map(|doubt| Doubt::of(Some(doubt))).serialize(serializer)
}

pub fn or_empty<S: Serializer>(values: &Option<Values>, serializer: S) -> Result<S::Ok, S::Error> {
    match values {
        Some(values) => values.serialize(serializer),
        None => Object::<&str, f64>(Vec::new()).serialize(serializer),
    }
}

/// Pairs, as the members of an object. Of keys that are spelt alike, the last one counts.
#[derive(Default)]
pub struct Object<K, V>(pub Vec<(K, V)>);

impl<K: Display, V: Serialize> Serialize for Object<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let members = self.0.iter().map(|(key, value)| (key.to_string(), value));
        serializer.collect_map(members.collect::<IndexMap<_, _>>())
    }
}

impl<K, V> FromIterator<(K, V)> for Object<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self(members.into_iter().collect())
    }
}
