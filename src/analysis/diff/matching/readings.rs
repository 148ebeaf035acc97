//! One of the reference's families and one of the candidate's groups in, the ways in which their
//! entries can correspond out: with the subscripts in any order, as labels or as positions.

use indexmap::IndexSet;

use super::groups::{Counterpart, Group, Words, words_of_label};
use crate::model::{Entry, Label};

/// A family with more indices is tried in its own order only.
const MOST_PERMUTED: usize = 4;

/// The reference's variables of one name.
pub struct Family {
    pub name: String,
    pub variables: Vec<usize>,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Reading {
    /// The name of the candidate's group.
    pub theirs: String,
    /// For each of its subscripts, the reference's place.
    pub order: Vec<usize>,
    pub labels: Labels,
    /// For each entry of the family. One that the candidate lacks is 0.
    pub counterparts: Vec<Option<Counterpart>>,
    /// The group has more than these.
    pub has_spare_entries: bool,
}

/// How the candidate names the elements of a set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Labels {
    Alike,
    CountedFrom(usize),
    /// Names are alike, and numbers are counted from 0, as by Python's `range`.
    NumbersFromZero,
}

impl Family {
    pub fn arity(&self) -> usize {
        self.entries[0].index().len()
    }

    /// The readings that find the most entries, in the order given or else in each. Of those that
    /// come to the same, the plainest.
    pub fn readings(&self, group: &Group, order: Option<&[usize]>) -> Vec<Reading> {
        let orders = order.map_or_else(|| orders(self.arity()), |order| vec![order.to_vec()]);
        let mut best: Vec<Reading> = Vec::new();
        for labels in
            [Labels::Alike, Labels::NumbersFromZero, Labels::CountedFrom(1), Labels::CountedFrom(0)]
        {
            let subscripts = self.subscripts(labels);
            for order in &orders {
                let reading = Reading::of(&subscripts, group, order, labels);
                let most = best.first().map_or(0, Reading::found);
                let is_new = best.iter().all(|known| {
                    known.labels == labels && known.counterparts != reading.counterparts
                });
                if reading.found() > most {
                    best = vec![reading];
                } else if reading.found() == most && most > 0 && is_new {
                    best.push(reading);
                }
            }
        }
        best
    }

    /// The words of each subscript of each entry.
    fn subscripts(&self, labels: Labels) -> Vec<Vec<Words>> {
        let mut axes = vec![IndexSet::<&Label>::new(); self.arity()];
        for entry in &self.entries {
            for (axis, label) in axes.iter_mut().zip(entry.index()) {
                axis.insert(label);
            }
        }
        // A family with gaps may meet its numbers in another order than its set has.
        for axis in &mut axes {
            axis.sort_by_key(|label| label.as_integer());
        }
        let spelt = |(axis, label): (&IndexSet<&Label>, &Label)| {
            let counted =
                |first: usize| vec![(first + axis.get_index_of(label).unwrap_or(0)).to_string()];
            match labels {
                Labels::CountedFrom(first) => counted(first),
                Labels::NumbersFromZero if label.as_integer().is_some() => counted(0),
                Labels::Alike | Labels::NumbersFromZero => words_of_label(label),
            }
        };
        self.entries
            .iter()
            .map(|entry| axes.iter().zip(entry.index()).map(spelt).collect())
            .collect()
    }
}

impl Reading {
    fn of(subscripts: &[Vec<Words>], group: &Group, order: &[usize], labels: Labels) -> Self {
        let mut taken = IndexSet::new();
        let mut is_one_to_one = true;
        let counterpart = |entry: &Vec<Words>| {
            let key: Words = order.iter().flat_map(|&place| entry[place].iter().cloned()).collect();
            let member = *group.members.get(&key)?;
            is_one_to_one &= member.is_some_and(|member| taken.insert(member));
            member
        };
        let mut counterparts: Vec<_> = subscripts.iter().map(counterpart).collect();
        if !is_one_to_one {
            counterparts.clear();
        }
        let has_spare_entries = group.members.len() > taken.len();
        Self {
            theirs: group.name.clone(),
            order: order.to_vec(),
            labels,
            counterparts,
            has_spare_entries,
        }
    }

    pub fn found(&self) -> usize {
        self.counterparts.iter().flatten().count()
    }

    pub fn is_complete(&self) -> bool {
        self.found() == self.counterparts.len()
    }

    pub fn is_reordered(&self) -> bool {
        !self.order.is_sorted()
    }
}

/// Each order of the places, starting with their own.
fn orders(arity: usize) -> Vec<Vec<usize>> {
    if arity > MOST_PERMUTED {
        return vec![(0..arity).collect()];
    }
    let mut orders = vec![Vec::new()];
    for place in 0..arity {
        let with_place =
            |order: &Vec<usize>, at: usize| [&order[..at], &[place], &order[at..]].concat();
        orders = orders
            .iter()
            .flat_map(|order| (0..=place).rev().map(move |at| with_place(order, at)))
            .collect();
    }
    orders
}
