//! Which of the reference's variables are compared, and what they are in a candidate.
//!
//! `groups` reads the candidate's names, `readings` pairs the entries of two families, and
//! `options` says which families may be paired. This file makes whole plans of those.

mod guess;
mod options;
mod readings;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use guess::Ground;
pub use guess::Guess;
use options::{Choice, Finder};
use readings::{Counterpart, Family, Reading};

use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::some_of;
use crate::model::{Domain, Entry, Expr, Model, spelling};

/// No more plans than this are made, and no more orders of the indices in each.
const MOST_TRIED: usize = 24;
/// The search for plans ends after this many steps.
const MOST_STEPS: usize = 100_000;

/// A model, with what its text tells of its names.
pub struct Named<'a> {
    pub model: &'a Model,
    /// Those that each table is declared with.
    pub indices: FxHashMap<String, Vec<String>>,
    pub expressions: Vec<(Entry, &'a Expr)>,
    /// The first constraint or objective that is written with logic.
    pub logical: Option<&'a str>,
}

/// A candidate that has a variable for each compared one.
pub struct Aligned {
    pub model: Model,
    pub counterparts: Vec<usize>,
    pub guesses: Vec<Guess>,
    /// Orders of indices that go without saying, unless another would fit.
    pub as_declared: Vec<Guess>,
    /// The maps that would say so, where there was a choice.
    pub maps: Vec<(String, String)>,
    /// It reads indices in another order than the candidate's own text does.
    pub is_against_the_text: bool,
}

pub struct Matching<'a> {
    finder: Finder<'a>,
    compared: &'a [usize],
    families: Vec<Family>,
    /// Each has a choice for each family. If there are several, the names leave a doubt.
    plans: Vec<Vec<Choice>>,
}

impl Named<'_> {
    fn indices_of(&self, table: &str) -> &[String] {
        self.indices.get(table).map_or(&[], Vec::as_slice)
    }
}

/// The reference's variables that `on` names, as families or as entries; all of them if it is
/// empty.
pub fn compared_entries(reference: &Model, on: &[String]) -> Result<Vec<usize>> {
    let compared = reference.variables_called(on, "the reference")?;
    let spelt = by_spelling(reference, compared.iter().copied());
    match spelt.into_iter().filter(|(_, variable)| variable.is_none()).map(|(name, _)| name).min() {
        Some(name) => Err(called_twice(&name)),
        None => Ok(compared),
    }
}

fn by_spelling(
    model: &Model,
    variables: impl Iterator<Item = usize>,
) -> FxHashMap<String, Option<usize>> {
    let mut found = FxHashMap::default();
    for index in variables {
        let name = spelling(&model.variable_names.get(index));
        found.entry(name).and_modify(|twin| *twin = None).or_insert(Some(index));
    }
    found
}

fn called_twice(name: &str) -> Error {
    Error::invalid(format!("two variables are called `{name}`"))
        .advise("they are matched by name, so rename one")
}

fn families(model: &Model) -> Vec<Family> {
    let mut families = IndexMap::<(String, usize), Family>::new();
    for variable in 0..model.domains.len() {
        let entry = model.variable_names.entry(variable);
        let name = entry.name().to_owned();
        let family = families.entry((name.clone(), entry.index().len()));
        let family = family.or_insert(Family { name, variables: Vec::new(), entries: Vec::new() });
        family.variables.push(variable);
        family.entries.push(entry);
    }
    families.into_values().collect()
}

impl<'a> Matching<'a> {
    pub fn new(
        reference: &'a Named,
        compared: &'a [usize],
        candidate: &'a Named,
        maps: &[(String, String)],
    ) -> Result<Self> {
        let spelt = by_spelling(candidate.model, 0..candidate.model.domains.len());
        let finder = Finder { reference, candidate, groups: readings::groups(candidate), spelt };
        let is_compared =
            |family: &Family| family.variables.iter().any(|x| compared.binary_search(x).is_ok());
        let (families, helpers): (Vec<_>, Vec<_>) =
            families(reference.model).into_iter().partition(is_compared);

        // The surer ways go first, and what they take is not there for the others.
        let mut found = families
            .iter()
            .map(|family| finder.by_map(family, maps))
            .collect::<Result<Vec<_>>>()?;
        let mut taken: FxHashSet<Counterpart> = FxHashSet::default();
        for choice in found.iter().flatten() {
            if !choice.counterparts().all(|counterpart| taken.insert(counterpart)) {
                return Err(Error::invalid(format!(
                    "its `{}` is mapped to two variables",
                    choice.readings[0].theirs
                )));
            }
        }
        for (family, found) in families.iter().zip(&mut found).filter(|(_, found)| found.is_none())
        {
            *found = finder
                .by_spelling(family)?
                .filter(|choice| choice.counterparts().all(|x| !taken.contains(&x)));
            taken.extend(found.iter().flat_map(Choice::counterparts));
        }
        for (family, found) in families.iter().zip(&mut found).filter(|(_, found)| found.is_none())
        {
            *found = finder.by_name(family, &taken);
            taken.extend(found.iter().flat_map(Choice::counterparts));
        }
        if found.iter().any(Option::is_none) {
            let of_helpers: Vec<Choice> =
                helpers.iter().filter_map(|family| finder.by_name(family, &taken)).collect();
            taken.extend(of_helpers.iter().flat_map(Choice::counterparts));
        }
        let options = families.iter().zip(found).map(|(family, found)| {
            found.map_or_else(|| finder.by_shape(family, &taken), |choice| vec![choice])
        });
        let options: Vec<Vec<Choice>> = options.collect();
        let plans = plans(&options);
        if plans.is_empty() {
            return Err(lacking(&families, &options));
        }
        Ok(Self { finder, compared, families, plans })
    }

    /// A variable without indices has no sets to know it by. To be the one left over of several
    /// like it is too little.
    pub fn is_in_doubt(&self) -> bool {
        let domains = &self.finder.reference.model.domains;
        let kind = |family: &Family| {
            let domain = domains[family.variables[0]];
            (family.arity(), domain.integer, domain.is_zero_one())
        };
        let is_left_over = |(family, choice): (&Family, &Choice)| {
            let alike = self.families.iter().filter(|other| kind(other) == kind(family));
            family.arity() == 0 && choice.ground.is_by_shape() && alike.count() > 1
        };
        self.plans.len() > 1 || self.families.iter().zip(&self.plans[0]).any(is_left_over)
    }

    pub fn plans(&self) -> usize {
        self.plans.len()
    }

    /// The candidate under one plan, for each order of the indices. The likeliest is first.
    pub fn alignments(&self, plan: usize) -> impl Iterator<Item = Aligned> {
        let choices = &self.plans[plan];
        let count =
            choices.iter().map(|choice| choice.readings.len()).fold(1, usize::saturating_mul);
        (0..count.min(MOST_TRIED)).map(move |mut code| {
            let digit = |choice: &Choice| {
                let digit = code % choice.readings.len();
                code /= choice.readings.len();
                digit
            };
            self.aligned(choices, &choices.iter().map(digit).collect::<Vec<_>>())
        })
    }

    /// `picks` says which reading each choice takes.
    fn aligned(&self, choices: &[Choice], picks: &[usize]) -> Aligned {
        let Finder { reference, candidate, .. } = self.finder;
        let mut aligned = Aligned {
            model: candidate.model.clone(),
            counterparts: vec![0; self.compared.len()],
            guesses: Vec::new(),
            as_declared: Vec::new(),
            maps: Vec::new(),
            is_against_the_text: false,
        };
        for ((family, choice), &pick) in self.families.iter().zip(choices).zip(picks) {
            let reading = &choice.readings[pick];
            let other = choice.readings.get(usize::from(pick == 0));
            let indices = reference.indices_of(&family.name);
            let is_spelt_alike =
                choice.ground == Ground::Spelling && !self.finder.has_other_indices(family);
            let is_as_spelt = is_spelt_alike && !reading.is_reordered();
            let stated = if is_as_spelt { &mut aligned.as_declared } else { &mut aligned.guesses };
            stated.extend(reading.guess(family, indices, choice.ground, other));
            if pick > 0 || choice.ground.is_by_shape() {
                aligned.maps.push(reading.as_map(family, indices, pick > 0));
            }
            let has_declared_order =
                is_spelt_alike || self.finder.is_declared_so(family, &choice.readings[0]);
            aligned.is_against_the_text |= pick > 0 && has_declared_order && !is_as_spelt;
            self.add_counterparts(family, reading, &mut aligned);
        }
        aligned
    }

    /// An expression, or an entry that is left out, gets a variable that is held to its value.
    fn add_counterparts(&self, family: &Family, reading: &Reading, aligned: &mut Aligned) {
        for ((variable, entry), counterpart) in
            family.variables.iter().zip(&family.entries).zip(&reading.counterparts)
        {
            let Ok(position) = self.compared.binary_search(variable) else { continue };
            let model = &mut aligned.model;
            aligned.counterparts[position] = match *counterpart {
                Some(Counterpart::Variable(theirs)) => theirs,
                Some(Counterpart::Expression(index)) => {
                    let (name, value) = &self.finder.candidate.expressions[index];
                    let stand_in = model.variable(
                        name.to_string(),
                        Domain { integer: value.is_whole(), ..Domain::FREE },
                    );
                    model.require(name.to_string(), stand_in.equals(*value));
                    stand_in.index()
                }
                None => model
                    .variable(format!("{entry}, which is left out"), Domain::integer(0.0, 0.0))
                    .index(),
            };
        }
    }
}

/// Each way to take one option for each family, so that no two share a variable.
fn plans(options: &[Vec<Choice>]) -> Vec<Vec<Choice>> {
    let open: Vec<usize> = (0..options.len())
        .filter(|&family| options[family].first().is_none_or(|choice| choice.ground.is_by_shape()))
        .collect();
    let mut plans = Vec::new();
    // The picks so far, for the open families, and the variables that those take.
    let mut pending = vec![(Vec::new(), FxHashSet::default())];
    for _ in 0..MOST_STEPS {
        let Some((picks, taken)) = pending.pop().filter(|_| plans.len() < MOST_TRIED) else {
            break;
        };
        let Some(&family) = open.get(picks.len()) else {
            let pick = |family: usize| open.binary_search(&family).map_or(0, |place| picks[place]);
            plans.push(
                (0..options.len()).map(|family| options[family][pick(family)].clone()).collect(),
            );
            continue;
        };
        for (pick, choice) in options[family].iter().enumerate().rev() {
            let mut taken = taken.clone();
            if choice.counterparts().all(|counterpart| taken.insert(counterpart)) {
                pending.push(([&picks[..], &[pick]].concat(), taken));
            }
        }
    }
    plans
}

fn lacking(families: &[Family], options: &[Vec<Choice>]) -> Error {
    let named = |is_meant: fn(&[Choice]) -> bool| {
        let meant = families.iter().zip(options).filter(move |(_, options)| is_meant(options));
        some_of(meant.map(|(family, _)| &family.name), 4)
    };
    let message = if options.iter().any(Vec::is_empty) {
        format!("it has no variable {}", named(<[Choice]>::is_empty))
    } else {
        format!("it has too few variables for {}", named(|options| options[0].ground.is_by_shape()))
    };
    Error::invalid(message).with_remedy(Remedy::NameComparedVariables)
}
