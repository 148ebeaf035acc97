//! A candidate's names in, each way to read them as families with subscripts out.
//!
//! A name is taken as its words, so that the spellings of other programs come to the same:
//!
//! ```text
//! ship[a,1]   ship_a_1   ship_('a',_1)   ship(a_1)   ship_a,1_      are all  ship a 1
//! ```
//!
//! A name without brackets does not tell where its subscripts begin, so it joins a group for each
//! place where they might.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::Named;
use crate::model::{Entry, Label};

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
