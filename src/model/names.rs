//! Names of variables and constraints, kept by family and spelt out only on demand.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Entry, Index, Label};
use crate::base::source::Span;
use crate::base::text::joined;

/// The subscripts of a family's entries, which are numbered from 0.
pub trait Subscripts: Debug + Send + Sync + RefUnwindSafe {
    /// Appends an entry's subscripts with their brackets, such as `[3,Jan]`.
    fn write(&self, entry: usize, out: &mut String);
    fn labels(&self, entry: usize) -> Vec<Label>;
    fn find(&self, labels: &[Label]) -> Option<usize>;
}

#[derive(Clone, Debug)]
struct Family {
    name: String,
    first: usize,
    subscripts: Option<Arc<dyn Subscripts>>,
    span: Option<Span>,
}

/// A clone shares the names, so that every solution can keep them.
#[derive(Clone, Debug, Default)]
pub struct Names(Arc<Families>);

#[derive(Clone, Debug, Default)]
struct Families {
    all: Vec<Family>,
    /// Each family's position, by the parts of its own name. It is made for the first search.
    positions: OnceLock<FxHashMap<(String, Vec<Label>), usize>>,
}

/// An exported `x(3,Jan)` is the same entry as `x[3,Jan]`.
pub fn spelling(name: &str) -> String {
    name.replace('(', "[").replace(')', "]")
}

impl Names {
    /// Starts a family at index `first`. It lasts until the next one starts.
    pub fn begin(
        &mut self,
        name: String,
        first: usize,
        subscripts: Option<Arc<dyn Subscripts>>,
        span: Option<Span>,
    ) {
        let families = Arc::make_mut(&mut self.0);
        families.all.push(Family { name, first, subscripts, span });
        families.positions.take();
    }

    pub fn write(&self, index: usize, out: &mut String) {
        let family = self.family_of(index);
        out.push_str(&family.name);
        if let Some(subscripts) = &family.subscripts {
            subscripts.write(index - family.first, out);
        }
    }

    pub fn get(&self, index: usize) -> String {
        let mut name = String::new();
        self.write(index, &mut name);
        name
    }

    pub fn entry(&self, index: usize) -> Entry {
        let family = self.family_of(index);
        match &family.subscripts {
            Some(subscripts) => Entry {
                spelling: self.get(index),
                name: family.name.clone(),
                index: subscripts.labels(index - family.first),
            },
            None => Entry::parse(&family.name),
        }
    }

    /// Of several with one name, the first.
    pub fn find(&self, name: &str, Index(labels): Index) -> Option<usize> {
        if let Some(family) = self.family_spelt(name)
            && let Some(subscripts) = &family.subscripts
            && let Some(entry) = subscripts.find(&labels)
        {
            return Some(family.first + entry);
        }
        // Any other entry is a family of its own, whose name has the subscripts spelt out.
        let spelling = match &labels[..] {
            [] => name.to_owned(),
            labels => format!("{name}[{}]", joined(labels, ",")),
        };
        let family = self.family_spelt(&spelling)?;
        family.subscripts.is_none().then_some(family.first)
    }

    fn family_spelt(&self, spelling: &str) -> Option<&Family> {
        let Entry { name, index, .. } = Entry::parse(spelling);
        Some(&self.0.all[*self.positions().get(&(name, index))?])
    }

    /// The name without subscripts, also where a file has spelt them out as in `x(3,Jan)`.
    pub fn family(&self, index: usize) -> &str {
        let name = &self.family_of(index).name;
        name.split(['[', '(']).next().unwrap_or(name)
    }

    pub fn span(&self, index: usize) -> Option<Span> {
        self.family_of(index).span
    }

    fn family_of(&self, index: usize) -> &Family {
        let families = &self.0.all;
        &families[families.partition_point(|family| family.first <= index) - 1]
    }

    fn positions(&self) -> &FxHashMap<(String, Vec<Label>), usize> {
        self.0.positions.get_or_init(|| {
            let mut positions = FxHashMap::default();
            for (position, family) in self.0.all.iter().enumerate() {
                let entry = Entry::parse(&family.name);
                positions.entry((entry.name, entry.index)).or_insert(position);
            }
            positions
        })
    }
}
