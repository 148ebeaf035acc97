//! All that comparing a candidate with a reference comes to, beside the verdict.

use serde::{Deserialize, Serialize};

use super::{Counterexample, Equivalence, Guess, Point};
use crate::model::Entry;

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
