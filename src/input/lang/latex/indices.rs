//! Index lists and sets as maths: `{i, k in 1..n | i < k}` is i ∈ I, k ∈ {1, …, n} with i < k.

use super::Writer;
use super::terms::{Level, tuple};
use crate::base::text::joined;
use crate::input::lang::list::{Datum, Item};
use crate::input::lang::syntax::{Binder, Collection, Indices, Node, Slot};
use crate::render::latex;

/// Of a longer list, the first few and the last are shown.
const MOST_SHOWN: usize = 12;

pub struct Limits {
    pub ranges: Vec<String>,
    pub condition: Option<String>,
}

impl Limits {
    /// For under a Σ.
    pub fn stacked(&self) -> String {
        let ranges = self.ranges.join(r",\, ");
        match &self.condition {
            Some(condition) => format!(r"\substack{{{ranges} \\{{}} {condition}}}"),
            None => ranges,
        }
    }

    pub fn in_line(&self) -> String {
        let ranges = self.ranges.join(r",\allowbreak\, ");
        match &self.condition {
            Some(condition) => format!("{ranges} : {condition}"),
            None => ranges,
        }
    }
}

impl Writer<'_> {
    /// Runs `body` with the indices in scope.
    pub fn within<T>(
        &mut self,
        indices: &Indices,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (Limits, T) {
        let outer = self.scope.len();
        let ranges = indices.binders.iter().map(|binder| self.binder(binder)).collect();
        let condition = indices.condition.as_ref().map(|node| self.formula(node, Level::Iff));
        let result = body(self);
        self.scope.truncate(outer);
        (Limits { ranges, condition }, result)
    }

    fn binder(&mut self, binder: &Binder) -> String {
        let (places, among) = match binder {
            Binder::Set { index, set } => (vec![self.bind(index)], self.symbol(*set)),
            Binder::Range { index, ends } => {
                let range = self.range(ends);
                (vec![self.bind(&index.text)], range)
            }
            Binder::Relation { relation, slots } => {
                let mut places: Vec<String> = Vec::new();
                for slot in slots {
                    places.push(match slot {
                        Slot::Binds(index) => self.bind(index),
                        Slot::Selects(node) => self.number(node, Level::Remainder),
                        Slot::Repeats(first) => places[*first].clone(),
                    });
                }
                (places, self.symbol(*relation))
            }
            // `resolve` has replaced it.
            Binder::Written { .. } => return String::new(),
        };
        format!(r"{} \in {among}", tuple(&places))
    }

    fn bind(&mut self, index: &str) -> String {
        self.scope.push(latex::name(index));
        latex::name(index)
    }

    pub fn range(&mut self, [first, last]: &[Node; 2]) -> String {
        let [first, last] = [first, last].map(|end| self.number(end, Level::Remainder));
        format!(r"\{{{first}, \dots, {last}\}}")
    }

    pub fn collection(&mut self, collection: &Collection) -> String {
        match collection {
            Collection::Set(id) | Collection::Subset(id) => self.symbol(*id),
            Collection::Range(ends) => self.range(ends),
            Collection::List(items) => braces(items.iter().map(literal).collect(), usize::MAX),
            Collection::Written(name) => latex::set(&name.text),
        }
    }
}

pub fn literal(item: &Item) -> String {
    match &item.datum {
        Datum::Number(value) => latex::number(*value),
        Datum::Missing => latex::number(0.0),
        name => latex::label(&name.label()),
    }
}

/// The elements of a declared set.
pub fn elements(items: Vec<String>) -> String {
    braces(items, MOST_SHOWN)
}

fn braces(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        items.splice(most / 2..items.len() - 1, [r"\dots".to_owned()]);
    }
    format!(r"\{{{}\}}", joined(items, r",\allowbreak "))
}
