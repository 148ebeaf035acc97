//! Which of the reference's variables are compared, and which of the candidate's they are.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::{did_you_mean, some_of};
use crate::model::Model;

/// The reference's variables that `on` names, as families or as entries; all of them if it is
/// empty.
pub fn compared_entries(reference: &Model, on: &[String]) -> Result<Vec<usize>> {
    let names = &reference.variable_names;
    let all = 0..reference.domains.len();
    let matches = |index: usize, wanted: &str| {
        names.family(index) == wanted || spelling(&names.get(index)) == spelling(wanted)
    };
    if let Some(unknown) = on.iter().find(|wanted| !all.clone().any(|index| matches(index, wanted)))
    {
        let hint = did_you_mean(unknown, all.map(|index| names.family(index)));
        return Err(
            Error::invalid(format!("the reference has no variable `{unknown}`")).with_hint(hint)
        );
    }
    let is_compared =
        |&index: &usize| on.is_empty() || on.iter().any(|wanted| matches(index, wanted));
    Ok(all.filter(is_compared).collect())
}

/// The candidate's variable for each compared one.
pub fn counterparts(
    reference: &Model,
    compared: &[usize],
    candidate: &Model,
) -> Result<Vec<usize>> {
    let own: FxHashMap<String, usize> = (0..candidate.domains.len())
        .map(|index| (spelling(&candidate.variable_names.get(index)), index))
        .collect();
    let mut found = Vec::new();
    let mut missing = Vec::new();
    for name in compared.iter().map(|&index| reference.variable_names.get(index)) {
        match counterpart(&spelling(&name), &own) {
            Some(index) => found.push(index),
            None => missing.push(name),
        }
    }
    if missing.is_empty() {
        return Ok(found);
    }
    let error = Error::invalid(format!("it has no variable {}", some_of(missing, 4)));
    Err(error.with_remedy(Remedy::NameComparedVariables))
}

fn counterpart(name: &str, own: &FxHashMap<String, usize>) -> Option<usize> {
    match own.get(name) {
        Some(&index) => Some(index),
        // An export puts `_` before a name that other programs reserve. `_y1` and `_t1` are its
        // helpers.
        None if name.starts_with(['y', 't']) => None,
        None => own.get(&format!("_{name}")).copied(),
    }
}

/// An exported `x(3,Jan)` is the same entry as `x[3,Jan]`.
fn spelling(name: &str) -> String {
    name.replace('(', "[").replace(')', "]")
}
