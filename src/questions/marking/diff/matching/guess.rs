//! What was assumed in finding a candidate's variables, for its reader to check.

use serde::{Deserialize, Serialize};

use super::readings::{Family, Labels, Reading};
use crate::base::text::{joined, some_of};

/// This many entries that are left out are named.
const MOST_NAMED: usize = 4;

/// How one of the reference's variables was found in a candidate that does not spell it alike.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Guess {
    /// The reference's variable, with its indices if their order matters.
    pub name: String,
    /// What was taken for it. The two are what [`DiffOptions::map`](crate::DiffOptions::map) takes.
    pub theirs: String,
    /// Why, and what else was assumed.
    pub reason: String,
}

/// Why a group was taken for a family.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ground {
    /// The marker said so.
    Map,
    /// Each entry is spelt alike.
    Spelling,
    Name,
    Expression,
    Shape,
    /// The same, but for the type.
    Sets,
}

impl Guess {
    pub(crate) fn against_the_name((name, theirs): &(String, String)) -> Self {
        let reason = "the marker's map says so, though it has a variable of that name".to_owned();
        Self { name: name.clone(), theirs: theirs.clone(), reason }
    }

    pub(crate) fn against_the_map((name, mapped): &(String, String)) -> Self {
        let reason = format!("it has that name and fits, so the map to {mapped} is passed over");
        Self { name: name.clone(), theirs: name.clone(), reason }
    }
}

impl Ground {
    pub fn is_by_shape(self) -> bool {
        matches!(self, Ground::Shape | Ground::Sets)
    }
}

impl Reading {
    /// The two sides of a map that says this. `indices` are those of the reference.
    pub fn as_map(
        &self,
        family: &Family,
        indices: &[String],
        with_order: bool,
    ) -> (String, String) {
        if !with_order {
            return (family.name.clone(), self.theirs.clone());
        }
        let index =
            |place: usize| indices.get(place).cloned().unwrap_or_else(|| format!("i{}", place + 1));
        let ours = joined((0..family.arity()).map(index), ",");
        let theirs = joined(self.order.iter().map(|&place| index(place)), ",");
        (format!("{}[{ours}]", family.name), format!("{}[{theirs}]", self.theirs))
    }

    /// None if nothing was assumed. `other` is a second order that fits as well.
    pub fn guess(
        &self,
        family: &Family,
        indices: &[String],
        ground: Ground,
        other: Option<&Reading>,
    ) -> Option<Guess> {
        let mut reasons: Vec<String> = Vec::new();
        reasons.extend(match ground {
            Ground::Map | Ground::Spelling => None,
            Ground::Name => Some("it has that name".to_owned()),
            Ground::Expression => Some("it is an expression of that name".to_owned()),
            Ground::Shape => Some("no other variable has those sets and that type".to_owned()),
            Ground::Sets => {
                Some("no other variable has those sets, though its type differs".to_owned())
            }
        });
        if self.is_reordered() && (ground != Ground::Map || other.is_some()) {
            reasons.push("its indices are in another order".to_owned());
        }
        reasons.extend(match self.labels {
            Labels::Alike => None,
            Labels::CountedFrom(first) => Some(format!("its elements are counted from {first}")),
            Labels::NumbersFromZero => Some("its numbers are counted from 0".to_owned()),
        });
        if !self.is_complete() {
            let pairs = family.entries.iter().zip(&self.counterparts);
            let lacking =
                pairs.filter(|(_, counterpart)| counterpart.is_none()).map(|(entry, _)| entry);
            reasons
                .push(format!("what it leaves out counts as 0: {}", some_of(lacking, MOST_NAMED)));
        }
        if let Some(other) = other {
            reasons.push(format!(
                "it could also be read as {}",
                other.as_map(family, indices, true).1
            ));
        }
        let (name, theirs) = self.as_map(family, indices, self.is_reordered() || other.is_some());
        (!reasons.is_empty()).then(|| Guess { name, theirs, reason: reasons.join("; ") })
    }
}
