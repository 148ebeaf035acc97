//! A value for each variable of a model, to be read by name and index.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::{Entry, Index, Names};

/// A value for each variable: those of a solution, or of a point of the LP relaxation.
///
/// ```
/// use puzzlemip::{Data, Document, Options, Source};
///
/// let options = Options::new();
/// let knapsack = Document::load(Source::bundled("classic/knapsack")?, &Data::new(), &options)?;
/// let answer = knapsack.solve(&options)?;
/// let values = answer.optimal().expect("the empty bag is a solution").values();
///
/// assert_eq!(values.get("take", "piano"), None);
/// for (entry, taken) in values.named("take") {
///     assert_eq!(values.get("take", entry.index()), Some(taken));
///     println!("{}: {taken}", entry.index()[0]);
/// }
/// # Ok::<(), puzzlemip::Error>(())
/// ```
///
/// In JSON this is an object of the entries that are not 0.
#[derive(Clone, Copy, Debug)]
pub struct Values<'a> {
    names: &'a Names,
    numbers: &'a [f64],
}

impl<'a> Values<'a> {
    /// `numbers` has the model's variables, and no helper column.
    pub(crate) fn new(names: &'a Names, numbers: &'a [f64]) -> Self {
        Self { names, numbers }
    }

    /// The value of one entry, unless the model has no such variable.
    pub fn get(self, name: &str, index: impl Into<Index>) -> Option<f64> {
        self.names.find(name, index.into()).map(|variable| self.numbers[variable])
    }

    /// Every entry, in the order of declaration, with those that are 0.
    pub fn iter(self) -> impl Iterator<Item = (Entry, f64)> + use<'a> {
        let numbered = self.numbers.iter().enumerate();
        numbered.map(move |(variable, &value)| (self.names.entry(variable), value))
    }

    /// Every entry that was declared under this name.
    pub fn named(self, name: &str) -> impl Iterator<Item = (Entry, f64)> + use<'a> {
        let name = name.to_owned();
        self.iter().filter(move |(entry, _)| entry.name() == name)
    }

    /// The entries that are not 0, spelt out.
    pub(crate) fn nonzero(self) -> impl Iterator<Item = (String, f64)> + use<'a> {
        let nonzero = self.numbers.iter().enumerate().filter(|(_, value)| **value != 0.0);
        nonzero.map(move |(variable, &value)| (self.names.get(variable), value))
    }
}

impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Two entries can be spelt alike, but an object has each key once.
        serializer.collect_map(self.nonzero().collect::<IndexMap<_, _>>())
    }
}
