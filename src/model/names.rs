//! Names of variables and constraints, kept by family and spelt out only on demand.

use std::fmt::Debug;
use std::sync::Arc;

use crate::base::source::Span;

/// Spells the subscripts of a family's entries.
pub trait Subscripts: Debug + Send + Sync {
    /// Appends the `entry`-th subscripts with their brackets, such as `[3,Jan]`.
    fn write(&self, entry: usize, out: &mut String);
}

#[derive(Clone, Debug)]
struct Family {
    name: String,
    first: usize,
    subscripts: Option<Arc<dyn Subscripts>>,
    span: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub struct Names(Vec<Family>);

impl Names {
    /// Starts a family at index `first`. It lasts until the next one starts.
    pub fn begin(
        &mut self,
        name: String,
        first: usize,
        subscripts: Option<Arc<dyn Subscripts>>,
        span: Option<Span>,
    ) {
        self.0.push(Family { name, first, subscripts, span });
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

    /// The name without subscripts, also where a file has spelt them out as in `x(3,Jan)`.
    pub fn family(&self, index: usize) -> &str {
        let name = &self.family_of(index).name;
        name.split(['[', '(']).next().unwrap_or(name)
    }

    pub fn span(&self, index: usize) -> Option<Span> {
        self.family_of(index).span
    }

    fn family_of(&self, index: usize) -> &Family {
        &self.0[self.0.partition_point(|family| family.first <= index) - 1]
    }
}
