//! The ways to solve an instance, how far each reaches, and what its answer rests on.

use serde::{Deserialize, Serialize};

use crate::solve::Method;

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
