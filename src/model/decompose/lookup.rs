//! A table that is subscripted by variables, as a case for each entry that they can reach.
//!
//! ```text
//! before   price[k], for k in 1..3      x[k]
//! after    9 [k=1] + 4 [k=2] + 7 [k=3]  t, where [k=v] -> t = x[v] for each v
//! ```

use std::collections::BTreeMap;

use super::Style;
use super::helpers::{Argument, Helpers};
use crate::base::error::Result;
use crate::base::tolerance::sum;
use crate::model::constructs::{Key, Operation, picks};
use crate::model::estimate::Estimate;
use crate::model::expr::{Expr, Function};
use crate::model::formula::Formula;
use crate::model::range::{Candidates, Range};

/// A helper counts in fractions up to this fine, and is continuous beyond.
const FINEST_UNIT: f64 = 1e4;
/// A table stays whole if its subscripts can spell at most this many keys for each that it has.
const KEYS_PER_ENTRY: f64 = 4.0;

pub fn decompose(
    keys: &[Key],
    arguments: &[Argument],
    estimate: Estimate,
    helpers: &mut Helpers,
) -> Result<Expr> {
    let (subscripts, entries) = arguments.split_at(arguments.len() - keys.len());
    let values: Vec<Candidates> = subscripts.iter().map(|subscript| subscript.values).collect();
    let (reached, is_complete) = Candidates::reach(&values, keys);
    let keys: Vec<&Key> = reached.iter().map(|&position| &keys[position]).collect();
    let entries: Vec<&Argument> = reached.iter().map(|&position| &entries[position]).collect();
    if helpers.has_propagators()
        && let Some(whole) = with_every_key(subscripts, &keys, &entries)
    {
        return Ok(whole);
    }
    helpers.spend(reached.len() * subscripts.len())?;

    let subscripts: Vec<Expr> =
        subscripts.iter().map(|subscript| helpers.enumerated(subscript, keys.len())).collect();
    let mut cases: Vec<Formula> = keys.iter().map(|key| picks(&subscripts, key)).collect();
    if subscripts.len() > 1 && helpers.style == Style::Rows {
        cases = selectors(&subscripts, &keys, is_complete, helpers);
    }
    let otherwise = (!is_complete).then(|| !Formula::any(&cases));

    let numbers: Option<Vec<f64>> = entries.iter().map(|entry| entry.expr.as_constant()).collect();
    let Some(numbers) = numbers else {
        helpers.note("lookup: a helper that follows the entry which the subscript picks");
        return Ok(following(cases, &entries, otherwise, estimate, helpers));
    };
    helpers.note("lookup: each entry times the binary that picks it");
    let cases = cases.into_iter().zip(numbers).chain(otherwise.map(|case| (case, 0.0)));
    Ok(number_by_case(cases.collect(), estimate, helpers.style))
}

/// A table of numbers as it is, with a 0 for each key that it lacks. None if it lacks too many.
fn with_every_key(subscripts: &[Argument], keys: &[&Key], entries: &[&Argument]) -> Option<Expr> {
    let count: f64 = subscripts.iter().map(|subscript| subscript.values.count()).product();
    let has_numbers = entries.iter().all(|entry| entry.expr.as_constant().is_some());
    if !has_numbers || keys.is_empty() || count > KEYS_PER_ENTRY * keys.len() as f64 {
        return None;
    }
    let mut all = vec![Key::new()];
    for subscript in subscripts {
        let longer = |key: &Key| {
            subscript
                .values
                .each()
                .map(|value| key.iter().copied().chain([value]).collect())
                .collect::<Vec<Key>>()
        };
        all = all.iter().flat_map(longer).collect();
    }
    let entry =
        |key: &Key| keys.binary_search(&key).map_or(0.into(), |at| entries[at].expr.clone());
    let subscripts = subscripts.iter().map(|subscript| subscript.expr.clone());
    let arguments = subscripts.chain(all.iter().map(entry)).collect();
    Some(Expr::of(Function::Applied(Operation::Lookup(all), arguments)))
}

/// A binary for each key. Those of a row or a column add up to that subscript's own binary, or to
/// less if the table has gaps.
fn selectors(
    subscripts: &[Expr],
    keys: &[&Key],
    is_complete: bool,
    helpers: &mut Helpers,
) -> Vec<Formula> {
    let selectors: Vec<Formula> = keys.iter().map(|_| helpers.binary().into()).collect();
    for (place, subscript) in subscripts.iter().enumerate() {
        let mut slices = BTreeMap::<i64, Expr>::new();
        for (key, selector) in keys.iter().zip(&selectors) {
            *slices.entry(key[place]).or_default() += selector;
        }
        for (value, slice) in slices {
            let own = subscript.clone().equals(value as f64);
            helpers.define(if is_complete { slice.equals(own) } else { slice.le(own) });
        }
    }
    if !is_complete {
        for (key, selector) in keys.iter().zip(&selectors) {
            helpers.define(picks(subscripts, key).implies(selector));
        }
    }
    selectors
}

/// Exactly one of the cases holds.
///
/// Bounds see nothing in a weighted sum of cases until one is chosen. So for clauses the value
/// climbs a ladder: it is past each number whose cases are all ruled out.
pub fn number_by_case(mut cases: Vec<(Formula, f64)>, estimate: Estimate, style: Style) -> Expr {
    if style == Style::Rows {
        return cases.into_iter().map(|(case, number)| number * case).sum::<Expr>().merged();
    }
    let sign = if estimate == Estimate::Under { -1.0 } else { 1.0 };
    cases.sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
    let rungs: Vec<_> = cases.chunk_by(|a, b| a.1 == b.1).collect();
    let mut value = Expr::from(rungs.first().map_or(0.0, |rung| rung[0].1));
    let mut is_past = Formula::constant(true);
    for pair in rungs.windows(2) {
        is_past = is_past & !Formula::any(pair[0].iter().map(|(case, _)| case));
        value += sum(pair[1][0].1, -pair[0][0].1) * is_past.clone();
    }
    value
}

fn following(
    cases: Vec<Formula>,
    entries: &[&Argument],
    otherwise: Option<Formula>,
    estimate: Estimate,
    helpers: &mut Helpers,
) -> Expr {
    let ranges = entries.iter().map(|entry| entry.range());
    let ranges = ranges.chain(otherwise.as_ref().map(|_| Range::only(0.0)));
    let range = ranges.reduce(Range::hull).unwrap_or(Range::ALL);
    let unit = Expr::common_denominator(entries.iter().map(|entry| &entry.expr));
    let unit = unit.filter(|&unit| unit <= FINEST_UNIT);
    let is_open = |entry: &&&Argument| entry.range().width().is_infinite();
    let blamed = entries.iter().filter(is_open).chain(entries);
    let culprit = blamed.filter_map(|entry| entry.culprit).next();
    let scale = unit.unwrap_or(1.0);
    let helper = helpers.variable(range.times(Range::only(scale)), unit.is_some(), culprit);

    let values = entries.iter().map(|entry| match unit {
        Some(unit) => entry.expr.clone().numerator(unit),
        None => entry.expr.clone(),
    });
    for (case, value) in cases.into_iter().zip(values).chain(otherwise.map(|case| (case, 0.into())))
    {
        helpers.define(case.implies(Formula::compare(helper.into(), estimate.relation(), value)));
    }
    helper / scale
}
