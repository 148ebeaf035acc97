//! What a model declares, for a front end that gathers its data or lays out its values.

use std::collections::BTreeMap;

use serde::Serialize;

use super::resolve::Symbols;
use super::syntax::{Id, Role, Script};
use super::tables::{Set, Table};
use super::{Program, parse};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::source::Source;

/// A range can be far longer than anything that the model has over it.
const MOST_LISTED: usize = 1_000_000;

#[derive(Serialize)]
pub struct Declared {
    pub name: String,
    aliases: Vec<String>,
    kind: Kind,
    /// The model gives it values of its own.
    is_defined: bool,
    indices: Vec<DeclaredIndex>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Set,
    Relation,
    Parameter,
    Variable,
    Constraint,
}

#[derive(Serialize)]
struct DeclaredIndex {
    name: String,
    /// By its first name. An index over a range has none, until a variable's is evaluated.
    set: Option<String>,
}

/// The variables and constraints, also those without entries, and the elements of their sets.
#[derive(Default, Serialize)]
pub struct Outline {
    families: Vec<Declared>,
    sets: BTreeMap<String, Vec<String>>,
    /// For each set, the names under which data may have given its elements. None is a frame that
    /// stands alone.
    sources: BTreeMap<String, Vec<Option<String>>>,
    /// Constraints of which a missing dual is not 0.
    pub unpriced: Vec<String>,
}

/// The sets and tables that data can fill.
pub fn data_names(source: &Source, options: &Options) -> Result<Vec<Declared>> {
    let script = parse::script(source, &options.settings.limits)?;
    let symbols = Symbols::collect(source, &script)?;
    let fillable =
        (0..script.declarations.len()).filter(|&id| script.declarations[id].role.takes_data());
    Ok(fillable.filter_map(|id| declared(id, &script, &symbols)).collect())
}

fn declared(id: Id, script: &Script, symbols: &Symbols) -> Option<Declared> {
    let declaration = &script.declarations[id];
    let kind = match declaration.role {
        Role::Set => Kind::Set,
        Role::Relation => Kind::Relation,
        Role::Parameter => Kind::Parameter,
        Role::Variable => Kind::Variable,
        Role::Constraint => Kind::Constraint,
        Role::Expression | Role::Objective(_) | Role::Move | Role::Goal => return None,
    };
    let indices = symbols.axes[id].iter().map(|axis| DeclaredIndex {
        name: axis.index.clone(),
        set: axis.set.map(|set| script.declarations[set].name.text.clone()),
    });
    Some(Declared {
        name: declaration.name.text.clone(),
        aliases: declaration.aliases.iter().map(|alias| alias.text.clone()).collect(),
        kind,
        is_defined: declaration.definition.is_some(),
        indices: indices.collect(),
    })
}

impl Outline {
    fn list(&mut self, name: String, set: &Set) {
        if set.len() <= MOST_LISTED {
            self.sets.insert(name, set.labels().map(String::from).collect());
        }
    }
}

impl Program {
    pub fn outline(&self) -> Outline {
        let mut outline = Outline::default();
        for id in 0..self.tables.len() {
            let Some(mut family) = declared(id, &self.script, &self.symbols) else { continue };
            match (&self.tables[id], &family.kind) {
                (Table::Set(set), _) => {
                    outline.sources.insert(family.name.clone(), self.sources_of(id));
                    outline.list(family.name, set);
                }
                (Table::Indexed(shape, _), Kind::Variable) => {
                    for (index, axis) in family.indices.iter_mut().zip(&shape.axes) {
                        if index.set.is_none() {
                            let name = format!("{} in {}", index.name, family.name);
                            outline.list(index.set.insert(name).clone(), axis);
                        }
                    }
                    outline.families.push(family);
                }
                (_, Kind::Constraint) => outline.families.push(family),
                _ => {}
            }
        }
        outline
    }

    /// The set's own names come first.
    fn sources_of(&self, set: Id) -> Vec<Option<String>> {
        let is_over_it = |id: Id| self.symbols.axes[id].iter().any(|axis| axis.set == Some(set));
        let mut names: Vec<_> =
            self.symbols.data_names().filter(|&(_, id)| id == set || is_over_it(id)).collect();
        names.sort_unstable_by_key(|&(name, id)| (id != set, id, name));
        names.into_iter().map(|(name, _)| Some(name.to_owned())).chain([None]).collect()
    }

    pub fn is_a_set(&self, name: &str) -> bool {
        self.symbols.find(name).is_some_and(|id| self.script.declarations[id].role == Role::Set)
    }
}
