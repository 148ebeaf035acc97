//! The ways to solve an instance, how far each reaches, and what its answer rests on.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A way to solve a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A model file, solved as a MIP
    #[default]
    Mip,
    /// A combinatorial search
    Search,
    /// A closed form or a recursion
    Formula,
    /// The same model file as the MIP, by clause learning; only when asked for
    Cp,
    /// In a comparison of models: the engine that suits each
    #[cfg_attr(feature = "cli", value(skip))]
    Auto,
    /// In a comparison of models: the rows, by microlp
    #[cfg_attr(feature = "cli", value(skip))]
    Microlp,
    /// In a comparison: a program of the user's
    #[cfg_attr(feature = "cli", value(skip))]
    Program,
}

/// A method, and for a model file the position of its formulation in the descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Approach {
    Mip(usize),
    Cp(usize),
    Search,
    Formula,
}

/// Whether an approach suits an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    Quick,
    /// It runs only when asked for.
    Slow,
    /// It is refused, with the limit.
    Beyond(String),
}

/// What stands behind a method's cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evidence {
    /// The moves were played by the rules.
    Replayed,
    /// There were too many to play, and the end position was checked and counted in integers.
    Recounted,
    /// A formula that is proved.
    Formula,
    /// A formula that is checked on small cases, not proved.
    Conjectured,
}

impl Approach {
    /// The same formulation on the CP engine.
    pub fn by_cp(self) -> Self {
        if let Approach::Mip(position) = self { Approach::Cp(position) } else { self }
    }

    pub fn method(self) -> Method {
        match self {
            Approach::Mip(_) => Method::Mip,
            Approach::Cp(_) => Method::Cp,
            Approach::Search => Method::Search,
            Approach::Formula => Method::Formula,
        }
    }
}

impl Reach {
    /// For a size that is quick up to `quick`, and refused past `most` of `unit`.
    pub fn by_size(size: f64, quick: f64, most: f64, unit: &str) -> Self {
        if size <= quick {
            Reach::Quick
        } else if size <= most {
            Reach::Slow
        } else {
            Reach::Beyond(format!("its limit is {most} {unit}"))
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
