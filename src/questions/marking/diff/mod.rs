//! Decides whether two models allow the same points on the compared variables, and value them
//! alike.
//!
//! `matching` finds the candidate's variables, `pair` reaches the verdict, and `review` adds what a
//! mark needs. Both ask `search` for counterexamples.

mod checks;
mod containment;
mod finding;
mod matching;
mod pair;
mod projection;
mod review;
mod search;
mod side;
mod wall;

pub use checks::families;
pub use finding::{
    Agreement, Broken, Check, Counterexample, CutOff, Enforcement, Equivalence, Finding, Optimum,
    Point, Review,
};
use matching::{Aligned, Matching};
pub use matching::{Guess, Named, compared_entries};
use pair::Pair;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::remedy::Remedy;
use crate::base::text::joined;
use crate::model::{Entry, Model};

/// The share of the time that is left, which each further reading of the candidate may take.
const FOR_ANOTHER_READING: f64 = 0.6;

/// What is compared, and how the candidate is to be read.
pub struct Terms<'a> {
    pub compared: &'a [usize],
    pub maps: &'a [(String, String)],
    pub linear_only: bool,
}

pub fn diff(
    reference: &Named,
    candidate: &Named,
    terms: &Terms,
    options: &Options,
) -> Result<Finding> {
    let written = candidate.logical.map(Entry::parse);
    if let Some(part) = first_not_linear(candidate.model).or(written).filter(|_| terms.linear_only)
    {
        return Ok(Finding::not_linear(part));
    }
    // A map that is meant for another candidate may hit a helper of this one.
    let has = |name: &str| {
        candidate.model.variables_called(&[Entry::parse(name).name().to_owned()], "").is_ok()
    };
    let (overriding, others): (Vec<_>, Vec<_>) =
        terms.maps.iter().cloned().partition(|(ours, theirs)| {
            Entry::parse(ours).name() != Entry::parse(theirs).name() && has(ours) && has(theirs)
        });
    let stating = |mut finding: Finding, guess: fn(&(String, String)) -> Guess| {
        finding.guesses.extend(overriding.iter().map(guess));
        finding
    };
    let mapped = as_named(reference, candidate, terms, options);
    if !overriding.is_empty()
        && !mapped.as_ref().is_ok_and(Finding::is_equivalent)
        && let Ok(own) = as_named(reference, candidate, &Terms { maps: &others, ..*terms }, options)
        && own.is_equivalent()
    {
        return Ok(stating(own, Guess::against_the_map));
    }
    Ok(stating(mapped?, Guess::against_the_name))
}

fn first_not_linear(model: &Model) -> Option<Entry> {
    model.first_not_linear().map(|part| model.part_entry(part))
}

fn as_named(
    reference: &Named,
    candidate: &Named,
    terms: &Terms,
    options: &Options,
) -> Result<Finding> {
    let matching = Matching::new(reference, terms.compared, candidate, terms.maps)?;
    let theirs = (reference.model, terms.compared);
    let fits = |aligned: &Aligned| {
        let options = options.with_share_of_time(FOR_ANOTHER_READING);
        Pair::new(theirs, (&aligned.model, &aligned.counterparts), &options)
            .is_ok_and(|pair| pair.is_equivalent())
    };
    if matching.is_in_doubt() {
        return Err(ambiguity(&matching, fits));
    }
    let judged = |aligned: &Aligned| -> Result<Finding> {
        let finding = match first_not_linear(&aligned.model).filter(|_| terms.linear_only) {
            Some(part) => Finding::not_linear(part),
            None => Pair::new(theirs, (&aligned.model, &aligned.counterparts), options)?.finding(),
        };
        Ok(Finding { guesses: aligned.guesses.clone(), ..finding })
    };
    let mut alignments = matching.alignments(0);
    let likeliest = alignments.next().ok_or_else(Error::stopped)?;
    let mut finding = judged(&likeliest)?;
    if matches!(finding.verdict, Equivalence::Equivalent | Equivalence::NotLinear(_)) {
        return Ok(finding);
    }
    // To read `x[j,i]` for `x[i,j]` against the candidate's word might hide the very slip it made.
    match alignments.find(fits) {
        Some(other) if other.is_against_the_text => {
            finding.guesses.extend(likeliest.as_declared);
            Ok(Finding { would_fit: other.maps, ..finding })
        }
        Some(other) => judged(&other),
        None => Ok(finding),
    }
}

/// To swap two variables may be the very slip that is to be marked, so the marker decides.
fn ambiguity(matching: &Matching, fits: impl Fn(&Aligned) -> bool) -> Error {
    let readings = || (0..matching.plans()).flat_map(|plan| matching.alignments(plan));
    let spelt = |plan: usize| {
        let maps = matching.alignments(plan).next().map(|aligned| aligned.maps).unwrap_or_default();
        joined(maps.iter().map(|(ours, theirs)| format!("{theirs} as {ours}")), " and ")
    };
    let message = match matching.plans() {
        1 => format!("its variables have other names, and nothing confirms {}", spelt(0)),
        _ => {
            format!("its variables can be read in more than one way: {}, or {}", spelt(0), spelt(1))
        }
    };
    let (advice, maps) = match readings().find(fits) {
        Some(aligned) => ("under the following reading it is equivalent", aligned.maps),
        None => (
            "no reading was found to be equivalent",
            readings().next().map(|first| first.maps).unwrap_or_default(),
        ),
    };
    Error::invalid(message).advise(advice).with_remedy(Remedy::MapVariables(maps))
}

fn unconfirmed() -> Error {
    let message = "the models seem to differ, but by too little to confirm on the originals";
    Error::new(ErrorKind::Unverified, message)
}

/// For tests, on models that spell their variables alike.
#[cfg(test)]
pub fn diff_models(
    reference: &Model,
    candidate: &Model,
    compared: &[usize],
    options: &Options,
) -> Result<Finding> {
    let [reference, candidate] = [reference, candidate].map(|model| Named {
        model,
        indices: Default::default(),
        expressions: Vec::new(),
        logical: None,
    });
    diff(&reference, &candidate, &Terms { compared, maps: &[], linear_only: false }, options)
}
