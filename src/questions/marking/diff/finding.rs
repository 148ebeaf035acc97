//! What comparing a candidate with a reference comes to: the verdict, its evidence, and the review.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Guess;
use crate::base::error::Error;
use crate::model::{Entry, Index};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub verdict: Equivalence,
    /// The LP bounds of the reference and of the candidate.
    pub relaxations: [Option<f64>; 2],
    /// None if the comparison is exact.
    pub tolerance: Option<f64>,
    pub guesses: Vec<Guess>,
    /// Maps that go against the candidate's text, and under which it would be equivalent.
    pub would_fit: Vec<(String, String)>,
    pub review: Review,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Review {
    /// The reference's, by their declared names.
    pub constraints: Vec<Check>,
    pub bounds: Enforcement,
    pub integrality: Enforcement,
    pub objective: Agreement,
    /// Of the reference and of the candidate.
    pub optima: [Optimum; 2],
    pub cut_off: Option<CutOff>,
    /// Legal points, with what in the candidate forbids each.
    pub too_strict: Vec<Counterexample>,
}

/// What a candidate makes of one of the reference's constraints.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Check {
    /// The constraint's declared name, which stands for all its entries.
    pub name: String,
    /// Whether the candidate enforces it.
    pub enforcement: Enforcement,
}

/// Whether each point of a candidate keeps something that the reference asks for.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Enforcement {
    /// It is proved that each does.
    Enforced,
    /// This one does not.
    Unenforced(Counterexample),
    /// Time ran out; or the constraint shares helpers with others, which are broken.
    #[default]
    Open,
}

/// How the objectives compare, at the points that both models allow.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Agreement {
    Same,
    /// One minimises what the other maximises the negative of.
    Negated,
    OtherSense,
    /// A value is None if it has no limit. `is_negated` says that the candidate's has been.
    Differs {
        point: Point,
        reference: Option<f64>,
        candidate: Option<f64>,
        is_negated: bool,
    },
    #[default]
    Open,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Optimum {
    Value(f64),
    Infeasible,
    Unbounded,
    #[default]
    Unknown,
}

/// Which of the reference's optima are among the legal points that a candidate forbids.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CutOff {
    NoOptimum,
    SomeOptima(Counterexample),
    EveryOptimum(Counterexample),
}

impl Finding {
    pub fn is_equivalent(&self) -> bool {
        matches!(self.verdict, Equivalence::Equivalent)
    }

    pub(super) fn not_linear(part: Entry) -> Self {
        Self {
            verdict: Equivalence::NotLinear(part),
            relaxations: [None; 2],
            tolerance: None,
            guesses: Vec::new(),
            would_fit: Vec::new(),
            review: Review::default(),
        }
    }
}

impl Enforcement {
    /// The point that breaks it, if one was found.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        if let Enforcement::Unenforced(example) = self { Some(example) } else { None }
    }

    /// Its word in JSON and in tables.
    pub fn name(&self) -> &'static str {
        match self {
            Enforcement::Enforced => "enforced",
            Enforcement::Unenforced(_) => "unenforced",
            Enforcement::Open => "open",
        }
    }
}

impl Review {
    /// A point for each thing that the candidate does not enforce.
    pub fn too_lax(&self) -> impl Iterator<Item = &Counterexample> {
        let constraints = self.constraints.iter().map(|check| &check.enforcement);
        constraints.chain([&self.bounds, &self.integrality]).filter_map(Enforcement::counterexample)
    }
}

impl Agreement {
    pub fn name(&self) -> &'static str {
        match self {
            Agreement::Same => "same",
            Agreement::Negated => "negated",
            Agreement::OtherSense => "other_sense",
            Agreement::Differs { .. } => "differs",
            Agreement::Open => "open",
        }
    }
}

impl Optimum {
    pub fn value(self) -> Option<f64> {
        if let Optimum::Value(value) = self { Some(value) } else { None }
    }
}

impl CutOff {
    pub fn name(&self) -> &'static str {
        match self {
            CutOff::NoOptimum => "no_optimum",
            CutOff::SomeOptima(_) => "some_optima",
            CutOff::EveryOptimum(_) => "every_optimum",
        }
    }
}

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
