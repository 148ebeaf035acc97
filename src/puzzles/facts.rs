//! Results that only one puzzle has, such as the moves of each disk.

use serde::{Serialize, Serializer};

use crate::base::count::Count;

/// Further results, by the names that they have in JSON.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts(Vec<Labelled>);

#[derive(Clone, Debug, PartialEq)]
struct Labelled {
    name: &'static str,
    /// What a report's text calls it, if it shows it.
    label: Option<&'static str>,
    fact: Fact,
}

/// One of the [`Facts`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Fact {
    /// A number.
    Count(Count),
    /// A number without end. In JSON it is `null`.
    Endless,
    /// A list of numbers.
    Counts(Vec<Count>),
    /// A list of cells, each by its coordinates.
    Cells(Vec<Vec<i64>>),
    /// A word.
    Word(String),
}

impl Facts {
    /// The fact of this name, if a method found it.
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.iter().find(|(own, _)| *own == name).map(|(_, fact)| fact)
    }

    /// Each fact with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Fact)> {
        self.0.iter().map(|labelled| (labelled.name, &labelled.fact))
    }

    /// Adds a fact that only the JSON shows.
    pub(crate) fn insert(&mut self, name: &'static str, fact: Fact) {
        self.put(Labelled { name, label: None, fact });
    }

    pub(crate) fn insert_labelled(&mut self, name: &'static str, label: &'static str, fact: Fact) {
        self.put(Labelled { name, label: Some(label), fact });
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.retain(|labelled| labelled.name != name);
    }

    pub(crate) fn extend(&mut self, more: Facts) {
        for labelled in more.0 {
            self.put(labelled);
        }
    }

    pub(crate) fn labelled(&self) -> impl Iterator<Item = (&str, &Fact)> {
        self.0.iter().filter_map(|labelled| Some((labelled.label?, &labelled.fact)))
    }

    fn put(&mut self, new: Labelled) {
        match self.0.iter_mut().find(|old| old.name == new.name) {
            Some(old) => *old = new,
            None => self.0.push(new),
        }
    }
}

impl Fact {
    pub(crate) fn counts(counts: impl IntoIterator<Item = impl Into<Count>>) -> Self {
        Fact::Counts(counts.into_iter().map(Into::into).collect())
    }

    /// The number, if this is one.
    pub fn as_count(&self) -> Option<&Count> {
        match self {
            Fact::Count(count) => Some(count),
            _ => None,
        }
    }
}

impl Serialize for Facts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
