//! Which of the reference's variables are compared, and which of the candidate's they are.

use rustc_hash::FxHashMap;

use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::text::some_of;
use crate::model::{Model, spelling};

/// The reference's variables that `on` names, as families or as entries; all of them if it is
/// empty.
pub fn compared_entries(reference: &Model, on: &[String]) -> Result<Vec<usize>> {
    let compared = reference.variables_called(on, "the reference")?;
    by_spelling(reference, compared.iter().copied())?;
    Ok(compared)
}

/// The candidate's variable for each compared one.
pub fn counterparts(
    reference: &Model,
    compared: &[usize],
    candidate: &Model,
) -> Result<Vec<usize>> {
    let wanted = by_spelling(reference, compared.iter().copied())?;
    // Helpers need no names of their own.
    let is_wanted = |&index: &usize| {
        let name = spelling(&candidate.variable_names.get(index));
        wanted.contains_key(&name)
            || name.strip_prefix('_').is_some_and(|name| wanted.contains_key(name))
    };
    let own = by_spelling(candidate, (0..candidate.domains.len()).filter(is_wanted))?;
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

/// Variables are matched by name, so each must have its own.
fn by_spelling(
    model: &Model,
    variables: impl Iterator<Item = usize>,
) -> Result<FxHashMap<String, usize>> {
    let mut found = FxHashMap::default();
    for index in variables {
        let name = spelling(&model.variable_names.get(index));
        if found.insert(name.clone(), index).is_some() {
            let error = Error::invalid(format!("two variables are called `{name}`"));
            return Err(error.advise("they are matched by name, so rename one"));
        }
    }
    Ok(found)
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
