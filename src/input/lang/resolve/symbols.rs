//! The table of names. From a parsed script, it finds each declaration's names, role and axes, so
//! that a name can be used before it is declared.

use std::iter::once;

use rustc_hash::FxHashMap;

use crate::base::error::Result;
use crate::base::source::Source;
use crate::input::lang::syntax::{Binder, Id, Indices, Kind, Name, Node, Role, Script, Type};

/// The axes of relations that depend on each other may never settle.
const MOST_PASSES: usize = 20;

/// One index of a declaration, and the set it runs over if that has a name.
#[derive(Clone)]
pub struct Axis {
    pub index: String,
    pub set: Option<Id>,
}

#[derive(Default)]
pub struct Symbols {
    pub(super) ids: FxHashMap<String, Id>,
    pub(super) roles: Vec<Role>,
    pub(super) types: Vec<Type>,
    pub axes: Vec<Vec<Axis>>,
}

impl Symbols {
    pub fn collect(source: &Source, script: &Script) -> Result<Self> {
        let mut symbols = Self::default();
        for (id, declaration) in script.declarations.iter().enumerate() {
            symbols.roles.push(declaration.role);
            symbols.types.push(declaration.value_type);
            for name in once(&declaration.name).chain(&declaration.aliases) {
                if symbols.ids.insert(name.text.clone(), id).is_some() {
                    let message = format!("`{}` is declared twice", name.text);
                    let advice = "each name has one definition; assignment is not supported";
                    return Err(source.error(name.span, message).advise(advice));
                }
            }
        }
        symbols.find_axes(script);
        Ok(symbols)
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.ids.get(name).copied()
    }

    /// The names that data can fill.
    pub fn data_names(&self) -> impl Iterator<Item = (&str, Id)> {
        self.ids
            .iter()
            .filter(|(_, id)| self.roles[**id].takes_data())
            .map(|(name, id)| (name.as_str(), *id))
    }

    /// The name, if the node is one that a relation could bind. A scalar parameter selects instead.
    pub(super) fn index_name<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let Kind::Name(name, None) = &node.kind else { return None };
        let is_parameter = self.find(name).is_some_and(|id| self.roles[id] == Role::Parameter);
        if is_parameter { None } else { Some(name.as_str()) }
    }

    /// A declaration over a relation takes its axes from there, so passes repeat until nothing
    /// changes.
    fn find_axes(&mut self, script: &Script) {
        self.axes = vec![Vec::new(); self.roles.len()];
        for _ in 0..MOST_PASSES {
            let mut changed = false;
            for (id, declaration) in script.declarations.iter().enumerate() {
                let axes = self.axes_of(&declaration.indices);
                changed |= !have_same_sets(&axes, &self.axes[id]);
                self.axes[id] = axes;
            }
            if !changed {
                break;
            }
        }
    }

    fn axes_of(&self, indices: &Indices) -> Vec<Axis> {
        let mut axes = Vec::new();
        for binder in &indices.binders {
            match binder {
                Binder::Written { index, set, subscripts } => {
                    self.add_axes(&mut axes, index.as_ref(), set, subscripts.as_deref());
                }
                Binder::Range { index, .. } => {
                    axes.push(Axis { index: index.text.clone(), set: None });
                }
                Binder::Set { .. } | Binder::Relation { .. } => {}
            }
        }
        axes
    }

    /// A set adds one axis, and a relation adds one for each place that has a new name.
    fn add_axes(
        &self,
        axes: &mut Vec<Axis>,
        index: Option<&Name>,
        set: &Name,
        subscripts: Option<&[Node]>,
    ) {
        let Some(id) = self.find(&set.text) else { return };
        if self.roles[id] == Role::Set {
            axes.push(Axis { index: index.unwrap_or(set).text.clone(), set: Some(id) });
            return;
        }
        for (place, axis) in self.axes[id].iter().enumerate() {
            let name = match (subscripts, index) {
                (Some(nodes), _) => nodes.get(place).and_then(|node| self.index_name(node)),
                (None, Some(index)) => Some(index.text.as_str()),
                (None, None) => Some(axis.index.as_str()),
            };
            if let Some(name) = name
                && axes.iter().all(|earlier| earlier.index != name)
            {
                axes.push(Axis { index: name.to_owned(), set: axis.set });
            }
        }
    }
}

fn have_same_sets(left: &[Axis], right: &[Axis]) -> bool {
    left.iter().map(|axis| axis.set).eq(right.iter().map(|axis| axis.set))
}
