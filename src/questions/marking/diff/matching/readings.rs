//! Finds the ways in which a candidate's names can be read as one of the reference's families: with
//! the subscripts in any order, as labels or as positions.
//!
//! A name is taken as its words, so that the spellings of other programs come to the same:
//!
//! ```text
//! ship[a,1]   ship_a_1   ship_('a',_1)   ship(a_1)   ship_a,1_      are all  ship a 1
//! ```
//!
//! A name without brackets does not tell where its subscripts begin, so it joins a group for each
//! place where they might.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::Named;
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

pub type Words = Vec<String>;

/// What stands for one of the reference's variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counterpart {
    Variable(usize),
    Expression(usize),
}

pub struct Group {
    /// As the candidate spells it.
    pub name: String,
    pub stem: Words,
    pub kind: Kind,
    /// By the words of their subscripts. None where two are spelt alike.
    pub members: FxHashMap<Words, Option<Counterpart>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Variable,
    Expression,
    /// One entry of a family, taken for a variable of its own.
    Entry,
}

/// Runs of letters and runs of digits, with where each ends.
fn runs(text: &str) -> Vec<(&str, usize)> {
    let class = |character: char| character.is_alphanumeric().then(|| character.is_numeric());
    let characters: Vec<(usize, char)> = text.char_indices().collect();
    let alike = characters.chunk_by(|a, b| class(a.1) == class(b.1));
    let run = |run: &[(usize, char)]| {
        let &(start, last) = run.last()?;
        let end = start + last.len_utf8();
        class(last).map(|_| (&text[run[0].0..end], end))
    };
    alike.filter_map(run).collect()
}

pub fn words(text: &str) -> Words {
    runs(text).into_iter().map(|(word, _)| word.to_owned()).collect()
}

/// A negative number keeps its sign.
pub fn words_of_label(label: &Label) -> Words {
    match label.as_integer() {
        Some(number) => vec![number.to_string()],
        None => words(label.as_str()),
    }
}

pub fn groups(candidate: &Named) -> Vec<Group> {
    let variables = (0..candidate.model.domains.len())
        .map(|index| (candidate.model.variable_names.entry(index), Counterpart::Variable(index)));
    let expressions = (0..).zip(&candidate.expressions);
    let expressions =
        expressions.map(|(index, (entry, _))| (entry.clone(), Counterpart::Expression(index)));

    let mut groups = IndexMap::<(String, Kind), Group>::new();
    for (entry, member) in variables.filter(|(entry, _)| !is_our_helper(entry)).chain(expressions) {
        for (name, kind, key) in splits(&entry, member) {
            let group = groups.entry((name.clone(), kind)).or_insert_with(|| Group {
                stem: words(&name),
                name,
                kind,
                members: FxHashMap::default(),
            });
            group.members.entry(key).and_modify(|twin| *twin = None).or_insert(Some(member));
        }
    }
    groups.into_values().collect()
}

/// Each family that the entry may belong to, with its subscripts there.
fn splits(entry: &Entry, member: Counterpart) -> Vec<(String, Kind, Words)> {
    let is_variable = matches!(member, Counterpart::Variable(_));
    let kind = if is_variable { Kind::Variable } else { Kind::Expression };
    let name = entry.name();
    if !entry.index().is_empty() {
        let key = entry.index().iter().flat_map(words_of_label).collect();
        let own = (name.trim_end_matches('_').to_owned(), kind, key);
        return vec![own, (entry.to_string(), Kind::Entry, Words::new())];
    }
    let runs = runs(name);
    let split = |stem: usize| {
        let key = runs[stem..].iter().flat_map(|(word, _)| words_of_label(&Label::from(*word)));
        (name[..runs[stem - 1].1].to_owned(), kind, key.collect())
    };
    (1..runs.len()).map(split).chain([(name.to_owned(), kind, Words::new())]).collect()
}

/// An exported file has them as `_y1`, `_n2`, `_t3` and `_one`.
fn is_our_helper(entry: &Entry) -> bool {
    let number = entry.name().strip_prefix('_').and_then(|name| name.strip_prefix(['y', 'n', 't']));
    entry.name() == "_one" || number.is_some_and(|number| number.parse::<u32>().is_ok())
}
