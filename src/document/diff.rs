//! A reference and a candidate in; a proof that they say the same, or a counterexample, out.

use serde::{Deserialize, Serialize, Serializer};

use super::Document;
use super::json::Object;
use crate::analysis::diff::{Broken, Counterexample, Equivalence, Finding, Point};
use crate::analysis::diff::{compared_entries, diff};
use crate::analysis::epsilon::reformulate_with_any_epsilon;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Entry;

/// What [`Document::diff`] compares.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct DiffOptions {
    on: Vec<String>,
}

impl DiffOptions {
    /// All of the reference's variables.
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these of the reference's variables: families such as `open`, or entries such as
    /// `x[1,2]`.
    pub fn on(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.on.extend(names.into_iter().map(Into::into));
        self
    }
}

/// What [`Document::diff`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Difference(pub(crate) Finding);

impl Document {
    /// Holds a candidate against this model, as the reference. If a model's strict comparisons need
    /// an epsilon and the options have none, a small one is chosen.
    ///
    /// ```
    /// use puzzlemip::{Data, DiffOptions, Document, Options, Source};
    ///
    /// let options = Options::new();
    /// let load = |rule: &str| {
    ///     let text = format!("model m; binary variable a; b; constraint C: {rule}; solve; end");
    ///     Document::load(Source::new("m", &text), &Data::new(), &options)
    /// };
    /// let difference = load("a -> b")?.diff(&load("a + b >= 1")?, &DiffOptions::new(), &options)?;
    ///
    /// let allowed = difference.verdict().wrongly_allowed().expect("the two differ");
    /// assert_eq!(allowed.point.get("a", ()), Some(1.0));
    /// assert_eq!(allowed.point.get("b", ()), Some(0.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If either model cannot be made linear, or lacks a compared variable.
    pub fn diff(
        &self,
        candidate: &Document,
        what: &DiffOptions,
        options: &Options,
    ) -> Result<Difference, Error> {
        let compared = compared_entries(self.model(), &what.on)?;
        diff(self.model(), candidate.model(), &compared, &options.started()).map(Difference)
    }

    /// A fault in the reference is the teacher's, and must not be marked against every candidate.
    pub(crate) fn check_as_reference(&self, what: &DiffOptions, options: &Options) -> Result<()> {
        _ = reformulate_with_any_epsilon(self.model(), options)?;
        compared_entries(self.model(), &what.on).map(drop)
    }
}

impl Difference {
    /// The verdict, with its evidence.
    pub fn verdict(&self) -> &Equivalence {
        &self.0.verdict
    }

    /// Whether the two are proved to allow the same points, with the same objective.
    pub fn is_equivalent(&self) -> bool {
        matches!(self.verdict(), Equivalence::Equivalent)
    }

    /// A smaller difference is not looked for. Over integers there is none: the comparison is
    /// exact.
    pub fn tolerance(&self) -> Option<f64> {
        self.0.tolerance
    }

    /// The optimum of the reference's LP relaxation, if it has one.
    pub fn reference_bound(&self) -> Option<f64> {
        self.0.relaxations[0]
    }

    /// The optimum of the candidate's LP relaxation, if it has one.
    pub fn candidate_bound(&self) -> Option<f64> {
        self.0.relaxations[1]
    }

    /// What the counterexamples break.
    pub(crate) fn broken(&self) -> impl Iterator<Item = &Broken> {
        let found = [self.verdict().wrongly_allowed(), self.verdict().wrongly_forbidden()];
        found.into_iter().flatten().flat_map(|counterexample| &counterexample.broken)
    }

    /// What the verdict has to say beyond its points.
    pub(crate) fn reason(&self) -> Option<String> {
        match self.verdict() {
            Equivalence::TooLoose { doubt, .. } | Equivalence::TooTight { doubt, .. } => {
                doubt.as_ref().map(Error::with_its_hint)
            }
            Equivalence::Undecided(doubt) => Some(doubt.with_its_hint()),
            Equivalence::SenseDiffers => {
                Some("one model minimises and the other maximises".to_owned())
            }
            _ => None,
        }
    }

    pub(crate) fn json(&self) -> DiffJson<'_> {
        let verdict = self.verdict();
        let objective = match verdict {
            Equivalence::ObjectiveDiffers { point, reference, candidate } => Some(ObjectiveJson {
                point: object(point),
                values: BothJson { reference: *reference, candidate: *candidate },
            }),
            _ => None,
        };
        DiffJson {
            verdict: verdict.name(),
            wrongly_allowed: verdict.wrongly_allowed().map(point_of),
            wrongly_forbidden: verdict.wrongly_forbidden().map(point_of),
            broken: self.broken().map(Broken::to_string).collect(),
            objective,
            relaxation: BothJson {
                reference: self.reference_bound(),
                candidate: self.candidate_bound(),
            },
            tolerance: self.tolerance(),
            reason: self.reason(),
        }
    }
}

fn point_of(counterexample: &Counterexample) -> Object<&Entry, f64> {
    object(&counterexample.point)
}

fn object(point: &Point) -> Object<&Entry, f64> {
    point.iter().collect()
}

#[derive(Default, Serialize)]
pub(crate) struct DiffJson<'a> {
    verdict: &'static str,
    wrongly_allowed: Option<Object<&'a Entry, f64>>,
    wrongly_forbidden: Option<Object<&'a Entry, f64>>,
    broken: Vec<String>,
    objective: Option<ObjectiveJson<'a>>,
    relaxation: BothJson,
    tolerance: Option<f64>,
    reason: Option<String>,
}

impl DiffJson<'_> {
    /// For a candidate that was not compared.
    pub fn without_finding(verdict: &'static str, reason: String) -> Self {
        Self { verdict, reason: Some(reason), ..Self::default() }
    }
}

#[derive(Serialize)]
struct ObjectiveJson<'a> {
    point: Object<&'a Entry, f64>,
    #[serde(flatten)]
    values: BothJson,
}

#[derive(Default, Serialize)]
struct BothJson {
    reference: Option<f64>,
    candidate: Option<f64>,
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}
