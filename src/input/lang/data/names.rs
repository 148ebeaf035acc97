//! What the reader of data knows about a model: its names, and the elements of its sets as far as
//! the text and the data so far tell.

use std::cell::OnceCell;
use std::sync::Arc;

use super::Supplied;
use super::implied::implied_elements;
use crate::base::deep;
use crate::input::lang::list::{Datum, List};
use crate::input::lang::resolve::{Axis, Symbols};
use crate::input::lang::syntax::{Declaration, Definition, Id, Kind, Node, Role, Script, Type};
use crate::input::lang::tables::saturated;
use crate::input::lang::tables::{Ordered, whole};

/// A part of a name that is shorter than this says too little.
const TELLING_LENGTH: usize = 3;
/// A longer heading is a sentence, and is not compared with names.
const LONGEST_HEADING: usize = 100;

pub struct Names<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    pub supplied: &'a [Option<Supplied>],
    elements: Vec<OnceCell<Option<Elements>>>,
}

pub enum Elements {
    Labels(Ordered<Arc<str>>),
    Range(i64, i64),
    /// A range whose ends are not known until the model is evaluated.
    WholeNumbers,
}

impl Elements {
    pub fn contains(&self, label: &str) -> bool {
        let number = || label.strip_suffix(".0").unwrap_or(label).parse::<i64>().ok();
        match self {
            Elements::Labels(labels) => {
                labels.contains(label)
                    || number().is_some_and(|it| labels.contains(&*it.to_string()))
            }
            Elements::Range(first, last) => {
                number().is_some_and(|it| (*first..=*last).contains(&it))
            }
            Elements::WholeNumbers => number().is_some(),
        }
    }

    pub fn len(&self) -> Option<usize> {
        match self {
            Elements::Labels(labels) => Some(labels.len()),
            Elements::Range(first, last) => Some(saturated(last - first + 1)),
            Elements::WholeNumbers => None,
        }
    }
}

impl<'a> Names<'a> {
    pub fn new(script: &'a Script, symbols: &'a Symbols, supplied: &'a [Option<Supplied>]) -> Self {
        Self {
            script,
            symbols,
            supplied,
            elements: supplied.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    pub fn declaration(&self, id: Id) -> &'a Declaration {
        &self.script.declarations[id]
    }

    pub fn name(&self, id: Id) -> &'a str {
        &self.declaration(id).name.text
    }

    pub fn role(&self, id: Id) -> Role {
        self.declaration(id).role
    }

    pub fn axes(&self, id: Id) -> &'a [Axis] {
        &self.symbols.axes[id]
    }

    pub fn holds_text(&self, id: Id) -> bool {
        self.declaration(id).value_type == Type::Text
    }

    /// Whether it is a parameter without indices.
    pub fn is_scalar(&self, id: Id) -> bool {
        self.role(id) == Role::Parameter && self.axes(id).is_empty()
    }

    /// Neither the model nor the data so far gives it any values.
    pub fn is_unfilled(&self, id: Id) -> bool {
        self.supplied[id].is_none() && self.declaration(id).definition.is_none()
    }

    /// The names that data can fill.
    pub fn all(&self) -> impl Iterator<Item = (&'a str, Id)> + use<'a> {
        self.symbols.data_names()
    }

    /// The set or table that a heading names: in any case, with blanks for underscores, and perhaps
    /// with a unit in brackets.
    pub fn named(&self, heading: &str) -> Option<(&'a str, Id)> {
        if heading.len() > LONGEST_HEADING || !heading.starts_with(char::is_alphabetic) {
            return None;
        }
        let wanted = folded(heading);
        let alike: Vec<_> = self.all().filter(|(name, _)| name.to_lowercase() == wanted).collect();
        alike.iter().copied().find(|(name, _)| alike.len() == 1 || *name == heading)
    }

    pub fn elements_on(&self, axis: &Axis) -> Option<&Elements> {
        const OF_A_RANGE: &Elements = &Elements::WholeNumbers;
        axis.set.map_or(Some(OF_A_RANGE), |set| self.elements(set))
    }

    /// None if nothing has given the set any elements yet.
    pub fn elements(&self, set: Id) -> Option<&Elements> {
        let implied = || {
            let (_, items) = implied_elements(self, set)?;
            Some(Elements::Labels(items.iter().map(|item| item.datum.label()).collect()))
        };
        self.elements[set].get_or_init(|| self.stated_elements(set).or_else(implied)).as_ref()
    }

    /// Those that the model or the data list as the set's.
    pub fn stated_elements(&self, set: Id) -> Option<Elements> {
        let list = match (&self.supplied[set], &self.declaration(set).definition) {
            (Some(Supplied { list, .. }), _) | (None, Some(Definition::List(list))) => list,
            (None, Some(Definition::Range(ends))) => {
                let [first, last] = ends.each_ref().map(|end| whole(self.literal(end)?));
                return Some(
                    first.zip(last).map_or(Elements::WholeNumbers, |(a, b)| Elements::Range(a, b)),
                );
            }
            _ => return None,
        };
        Some(match list {
            List::Range(first, last) => Elements::Range(*first, *last),
            List::Dense(items) => {
                Elements::Labels(items.iter().map(|it| it.datum.label()).collect())
            }
            List::Keyed(list) => {
                Elements::Labels(list.keys.labels(0).map(|it| it.datum.label()).collect())
            }
        })
    }

    /// The value of an end such as `n - 1`, if its parameters are plain numbers.
    fn literal(&self, node: &Node) -> Option<f64> {
        deep(|| match &node.kind {
            Kind::Number(value) => Some(*value),
            Kind::Negate(operand) => Some(-self.literal(operand)?),
            Kind::Sum(terms) => {
                terms.iter().map(|(sign, term)| Some(sign * self.literal(term)?)).sum()
            }
            Kind::Entry(id, _) if self.is_scalar(*id) => match &self.supplied[*id] {
                Some(supplied) => match supplied.list.first_value()? {
                    Datum::Number(value) => Some(*value),
                    _ => None,
                },
                None => match self.declaration(*id).formula()?.kind {
                    Kind::Number(value) => Some(value),
                    _ => None,
                },
            },
            _ => None,
        })
    }
}

/// In lower case, with underscores for blanks, and without a unit in brackets or a colon at the
/// end.
pub fn folded(heading: &str) -> String {
    let bracket = heading.find(['(', '[']).filter(|_| heading.ends_with([')', ']']));
    let name = heading[..bracket.unwrap_or(heading.len())].trim_end_matches([' ', ':']);
    name.to_lowercase().replace(' ', "_")
}

/// Whether a heading could be meant as this name: misspelt, shortened, or with more words around
/// it.
pub fn resembles(heading: &str, name: &str) -> bool {
    if heading.len() > LONGEST_HEADING {
        return false;
    }
    let heading = folded(heading);
    let name = name.to_lowercase();
    let is_a_part = |part: &str, whole: &str| {
        part.len() >= TELLING_LENGTH && (whole.starts_with(part) || whole.ends_with(part))
    };
    let slips = strsim::osa_distance(&heading, &name);
    slips <= heading.chars().count() / 3 || is_a_part(&heading, &name) || is_a_part(&name, &heading)
}

/// Whether two labels differ only in case, or by one letter in five. `Plant 1` and `Plant A` each
/// end in a mark that tells them from their like.
pub fn is_misspelt(label: &str, other: &str) -> bool {
    let (label, other) = (label.to_lowercase(), other.to_lowercase());
    let has_a_mark = label.contains(char::is_numeric)
        || label.rsplit(' ').next().is_some_and(|it| it.len() == 1);
    let most_slips = if has_a_mark { 0 } else { label.chars().count() / 5 };
    label.len().max(other.len()) <= LONGEST_HEADING
        && strsim::osa_distance(&label, &other) <= most_slips
}
