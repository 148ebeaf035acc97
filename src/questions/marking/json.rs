//! The JSON of a difference. It is flat, and has `null` for what a verdict lacks.

use serde::{Serialize, Serializer};

use super::Difference;
use super::diff::{Agreement, Broken, Counterexample, CutOff, Enforcement, Guess, Point};
use crate::model::Entry;
use crate::render::json::Object;

type PointJson<'a> = Object<&'a Entry, f64>;

#[derive(Default, Serialize)]
pub struct DiffJson<'a> {
    verdict: &'static str,
    wrongly_allowed: Option<PointJson<'a>>,
    wrongly_forbidden: Option<PointJson<'a>>,
    broken: Vec<String>,
    objective: Option<ObjectiveJson<'a>>,
    relaxation: BothJson,
    tolerance: Option<f64>,
    reason: Option<String>,
    matched: &'a [Guess],
    unenforced: Vec<&'a str>,
    optimum: BothJson,
    constraints: Vec<CheckJson<'a>>,
    bounds: Option<CheckJson<'a>>,
    integrality: Option<CheckJson<'a>>,
    objectives: Option<&'static str>,
    too_strict: Vec<ExampleJson<'a>>,
    cuts_off: Option<&'static str>,
}

#[derive(Serialize)]
struct ObjectiveJson<'a> {
    point: PointJson<'a>,
    #[serde(flatten)]
    values: BothJson,
}

#[derive(Default, Serialize)]
struct BothJson {
    reference: Option<f64>,
    candidate: Option<f64>,
}

#[derive(Serialize)]
struct CheckJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    status: &'static str,
    #[serde(flatten)]
    example: Option<ExampleJson<'a>>,
}

#[derive(Serialize)]
struct ExampleJson<'a> {
    point: PointJson<'a>,
    broken: Vec<String>,
}

impl DiffJson<'_> {
    /// For a candidate that was not compared.
    pub fn without_finding(verdict: &'static str, reason: String) -> Self {
        Self { verdict, reason: Some(reason), ..Self::default() }
    }
}

impl Difference {
    pub(super) fn json(&self) -> DiffJson<'_> {
        let verdict = self.verdict();
        let review = &self.0.review;
        let objective = match &review.objective {
            &Agreement::Differs { ref point, reference, candidate, .. } => Some(ObjectiveJson {
                point: object(point),
                values: BothJson { reference, candidate },
            }),
            _ => None,
        };
        DiffJson {
            verdict: verdict.name(),
            wrongly_allowed: verdict.wrongly_allowed().map(|example| object(&example.point)),
            wrongly_forbidden: verdict.wrongly_forbidden().map(|example| object(&example.point)),
            broken: self.broken().map(Broken::to_string).collect(),
            objective,
            relaxation: BothJson {
                reference: self.reference_bound(),
                candidate: self.candidate_bound(),
            },
            tolerance: self.tolerance(),
            reason: self.reason(),
            matched: self.guesses(),
            unenforced: self.unenforced().collect(),
            optimum: BothJson {
                reference: self.reference_optimum(),
                candidate: self.candidate_optimum(),
            },
            constraints: self
                .checks()
                .iter()
                .map(|each| check(Some(&each.name), &each.enforcement))
                .collect(),
            bounds: Some(check(None, &review.bounds)),
            integrality: Some(check(None, &review.integrality)),
            objectives: Some(review.objective.name()),
            too_strict: review.too_strict.iter().map(example).collect(),
            cuts_off: review.cut_off.as_ref().map(CutOff::name),
        }
    }
}

fn check<'a>(name: Option<&'a str>, enforcement: &'a Enforcement) -> CheckJson<'a> {
    CheckJson {
        name,
        status: enforcement.name(),
        example: enforcement.counterexample().map(example),
    }
}

fn example(Counterexample { point, broken }: &Counterexample) -> ExampleJson<'_> {
    ExampleJson { point: object(point), broken: broken.iter().map(Broken::to_string).collect() }
}

fn object(point: &Point) -> PointJson<'_> {
    point.iter().collect()
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}
