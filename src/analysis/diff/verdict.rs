//! What comparing two models comes to, with the evidence for it.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::model::{Entry, Index};

/// How a candidate stands to the reference, on the compared variables.
///
/// Every other variable is a helper: a model allows a point if some values of its helpers do, and
/// values it by the best of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Equivalence {
    /// It is proved to allow the same points, with the same objective.
    Equivalent,
    /// It allows a point that it should not.
    #[non_exhaustive]
    TooLoose {
        /// Such a point.
        allowed: Counterexample,
        /// Why it stays open whether it also forbids one that it should allow, if that does.
        doubt: Option<Error>,
    },
    /// It forbids a point that it should allow.
    #[non_exhaustive]
    TooTight {
        /// Such a point.
        forbidden: Counterexample,
        /// Why it stays open whether it also allows one that it should not, if that does.
        doubt: Option<Error>,
    },
    /// It does both.
    #[non_exhaustive]
    Different {
        /// A point that it should not allow.
        allowed: Counterexample,
        /// A point that it should.
        forbidden: Counterexample,
    },
    /// It allows the same points, but values one otherwise.
    #[non_exhaustive]
    ObjectiveDiffers {
        /// That point.
        point: Point,
        /// Its value in the reference, unless the helpers make that unbounded.
        reference: Option<f64>,
        /// Likewise in the candidate; negated, if that has the other sense.
        candidate: Option<f64>,
    },
    /// It allows the same points, but one model minimises what the other maximises.
    SenseDiffers,
    /// There is no proof and no counterexample, for this reason.
    Undecided(Error),
    /// It was to be [linear](crate::DiffOptions::linear_only), and this constraint or objective is
    /// not.
    NotLinear(Entry),
}

/// A point that one model allows and the other does not.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The point.
    pub point: Point,
    /// What it breaks, in the model that does not allow it.
    pub broken: Vec<Broken>,
}

/// A value for each compared variable, under the reference's names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Point(pub(crate) Vec<(Entry, f64)>);

/// Something in a model that a point does not keep.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Broken {
    /// A constraint.
    Constraint(Entry),
    /// A variable's declared bounds.
    Bounds(Entry),
    /// That a variable is whole.
    Integrality(Entry),
    /// The declared bounds of a variable that is not compared.
    HelperBounds,
}

impl Equivalence {
    /// A point that the candidate wrongly allows, if one was found.
    pub fn wrongly_allowed(&self) -> Option<&Counterexample> {
        match self {
            Self::TooLoose { allowed, .. } | Self::Different { allowed, .. } => Some(allowed),
            _ => None,
        }
    }

    /// A point that the candidate wrongly forbids, if one was found.
    pub fn wrongly_forbidden(&self) -> Option<&Counterexample> {
        match self {
            Self::TooTight { forbidden, .. } | Self::Different { forbidden, .. } => Some(forbidden),
            _ => None,
        }
    }

    /// The verdict's word in JSON and in tables, such as `too_loose`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Equivalent => "equivalent",
            Self::TooLoose { .. } => "too_loose",
            Self::TooTight { .. } => "too_tight",
            Self::Different { .. } => "different",
            Self::ObjectiveDiffers { .. } | Self::SenseDiffers => "objective_differs",
            Self::Undecided(_) => "undecided",
            Self::NotLinear(_) => "not_linear",
        }
    }
}

impl Point {
    /// The value of one entry, if it is compared.
    pub fn get(&self, name: &str, index: impl Into<Index>) -> Option<f64> {
        let Index(labels) = index.into();
        let found = self.iter().find(|(entry, _)| entry.name() == name && entry.index() == labels);
        found.map(|(_, value)| value)
    }

    pub(crate) fn values(&self) -> Vec<f64> {
        self.0.iter().map(|(_, value)| *value).collect()
    }

    /// Each entry, with those that are 0.
    pub fn iter(&self) -> impl Iterator<Item = (&Entry, f64)> {
        self.0.iter().map(|(entry, value)| (entry, *value))
    }
}

impl fmt::Display for Broken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Broken::Constraint(constraint) => write!(f, "{constraint}"),
            Broken::Bounds(variable) => write!(f, "the bounds of {variable}"),
            Broken::Integrality(variable) => write!(f, "the integrality of {variable}"),
            Broken::HelperBounds => write!(f, "the bounds of a helper"),
        }
    }
}
