//! What an engine has recognised in a model, to be told with the answer.

use serde::Serialize;

use super::{Model, Part};

/// Structures of one kind that an engine has found in a family of constraints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Structure {
    /// What they are.
    pub kind: StructureKind,
    /// The name of the constraints, without an index.
    pub source: String,
    /// For each of them, the number of its tasks, rectangles, nodes or bins.
    pub sizes: Vec<usize>,
}

/// A structure for which an engine has a method of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StructureKind {
    /// Tasks of which no two overlap.
    Machine,
    /// Rectangles of which no two overlap. They count once for each axis.
    Rectangles,
    /// A round trip whose subtours were cut off in rounds.
    Circuit,
    /// Bins, colours or machines that are all alike, and whose symmetry was broken.
    Bins,
}

impl Structure {
    /// Adds one structure to a list.
    pub(crate) fn count_in(
        all: &mut Vec<Self>,
        kind: StructureKind,
        model: &Model,
        part: Part,
        size: usize,
    ) {
        let source = match part {
            Part::Constraint(index) => model.constraint_names.family(index as usize).to_owned(),
            Part::Objective => model.part_name(part),
        };
        match all.iter_mut().find(|known| known.kind == kind && known.source == source) {
            Some(known) => known.sizes.push(size),
            None => all.push(Self { kind, source, sizes: vec![size] }),
        }
    }
}
