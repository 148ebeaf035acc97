//! A document in, its best solution out, with what proves it.

pub mod inquiry;
pub mod output;
mod page;
pub mod picture;
pub mod relax;
mod rescue;
pub mod sheets;
pub mod text;

use std::time::Instant;

use serde::{Serialize, Serializer};

use output::{Output, Workings};

use super::Document;
use crate::base::error::{Error, Result};
use crate::base::fraction::Fraction;
use crate::base::options::Options;
use crate::mip::{Aim, Mip};
use crate::model::{Outcome, Proof, Solution, Status, Values, Verdict};
use crate::render::Numerals;
use crate::render::json::{Doubt, Object};
use crate::solve::{SolveTask, solve};

const NOTHING_SOLVED: &str =
    "without `minimize`, `maximize` or `solve;` nothing is solved, and all variables are 0";

/// What [`Document::solve`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Answer {
    pub(crate) document: Document,
    pub(crate) verdict: Verdict,
    /// False for a text that asks for no solve.
    pub(crate) was_solved: bool,
    pub(crate) workings: Workings,
    pub(crate) output: Output,
    pub(crate) numerals: Numerals,
    /// The MIP of a model with two variables, for its picture.
    planar: Option<Mip>,
}

impl Document {
    /// Finds the best solution, verifies it against the model, and runs the output statements on
    /// it.
    ///
    /// A text without `minimize`, `maximize` or `solve;` is not solved: its output statements run
    /// with all variables at 0.
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear (see [`ErrorKind`](crate::ErrorKind)), or an output
    /// statement has a fault. A solve that is stopped is an answer.
    pub fn solve(&self, options: &Options) -> Result<Answer, Error> {
        let started = Instant::now();
        let options = options.started();
        let mut answer = if self.asks_to_solve() {
            let task = SolveTask::new(self.model(), Aim::Optimum);
            task.build_mip_for_its_size(&options);
            match self.answer_to(&task, &options) {
                Ok(answer) => answer,
                Err(error) if error.is_stop() => self.answer(Verdict::open(None, None)),
                Err(error) => return Err(error),
            }
        } else {
            self.without_solving()
        };
        answer.run_output(&options)?;
        answer.workings.seconds = started.elapsed().as_secs_f64();
        Ok(answer)
    }

    pub(crate) fn asks_to_solve(&self) -> bool {
        self.program().is_none_or(|program| program.asks_to_solve())
    }

    /// An answer that has no output yet.
    pub(crate) fn answer_to(&self, task: &SolveTask, options: &Options) -> Result<Answer> {
        let mut verdict = solve(task, &self.keeping_the_best(options))?;
        let worded = |error: Error| error.worded(options.wording);
        verdict.confirmation =
            verdict.confirmation.map(|confirmation| confirmation.map_err(worded));
        let mut workings =
            Workings::of(task.mip_if_built(), verdict.solver.unwrap_or_default(), options);
        workings.nodes = verdict.nodes;
        workings.dominance.clone_from(&verdict.dominance);
        workings.recognised.clone_from(&verdict.recognised);
        let doubt = verdict.doubt().cloned().map(worded);
        let planar = task.mip_if_built().filter(|_| self.model().domains.len() == 2).cloned();
        let mut answer = Answer { workings, planar, ..self.answer(verdict.doubting(doubt)) };
        answer.find_fractions(task.mip_if_built(), options);
        Ok(answer)
    }

    /// All zeros is optimal only where there is nothing to ask.
    pub(super) fn without_solving(&self) -> Answer {
        let model = self.model();
        let verdict = match Solution::verify(model, vec![0.0; model.domains.len()], None, None) {
            Some(zeros) if model.constraints.is_empty() => {
                Verdict::proved(Outcome::Optimal(zeros), Proof::Exact)
            }
            _ => Verdict::open(None, None).doubting(Some(Error::invalid(NOTHING_SOLVED))),
        };
        Answer { was_solved: false, ..self.answer(verdict) }
    }

    fn answer(&self, verdict: Verdict) -> Answer {
        Answer {
            document: self.clone(),
            verdict,
            was_solved: true,
            workings: Workings::default(),
            output: Output::default(),
            numerals: Numerals::Decimals,
            planar: None,
        }
    }
}

impl Answer {
    /// What was found, and whether it is proved.
    pub fn status(&self) -> Status {
        self.verdict.status()
    }

    /// The solution, if it is proved optimal.
    pub fn optimal(&self) -> Option<&Solution> {
        self.solution().filter(|_| self.verdict.is_proved())
    }

    /// The best solution, optimal or not.
    pub fn solution(&self) -> Option<&Solution> {
        self.verdict.solution()
    }

    /// The status and the solution as one value, to match on.
    pub fn into_outcome(self) -> Outcome {
        self.verdict.into_outcome()
    }

    /// Each objective's name and its value at the solution, in order of priority.
    pub fn objectives(&self) -> Vec<(&str, f64)> {
        self.solution().map(|best| best.objectives(self.document.model())).unwrap_or_default()
    }

    /// No solution has a better objective value than this.
    pub fn bound(&self) -> Option<f64> {
        self.verdict.bound()
    }

    /// What the status rests on, if a solve has proved it.
    pub fn proof(&self) -> Option<Proof> {
        if self.was_solved { self.verdict.proof() } else { None }
    }

    /// Why there is no proof and what would help, unless more time is all that it takes.
    pub fn doubt(&self) -> Option<&Error> {
        self.verdict.doubt()
    }

    /// Whether two engines each proved this answer. For a small model they often do unasked, and
    /// [`Options::confirm`] insists on it.
    pub fn is_confirmed(&self) -> bool {
        matches!(self.verdict.confirmation, Some(Ok(())))
    }

    /// Why they did not, if they were asked to or if one refuted the other.
    pub fn why_unconfirmed(&self) -> Option<&Error> {
        self.verdict.confirmation.as_ref()?.as_ref().err()
    }

    /// What the model's output statements made of the solution.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// The size of the rows, and the work that they took.
    pub fn workings(&self) -> &Workings {
        &self.workings
    }

    /// The fraction that a value of the solution or its objective stands for. It needs
    /// [`Options::fractions`].
    pub fn fraction(&self, value: f64) -> Option<&Fraction> {
        self.numerals.exact(value)
    }

    fn find_fractions(&mut self, mip: Option<&Mip>, options: &Options) {
        let Some(solution) = self.verdict.solution() else { return };
        self.numerals = Numerals::as_asked(options);
        self.numerals.note_solution(self.document.model(), mip, solution);
    }

    pub(super) fn run_output(&mut self, options: &Options) -> Result<()> {
        if self.was_solved {
            if let Some(solution) = self.verdict.solution() {
                self.output = self.document.output(&solution.values, options)?;
            }
            return Ok(());
        }
        let model = self.document.model();
        self.output = self.document.output(&vec![0.0; model.domains.len()], options)?;
        if !model.constraints.is_empty() || !model.domains.is_empty() {
            let warning = Error::invalid(NOTHING_SOLVED).in_file(self.document.name());
            self.output.warnings.insert(0, warning);
        }
        Ok(())
    }

    pub(super) fn json(&self) -> SolveJson<'_> {
        let claim = Claim {
            status: self.status(),
            objective: self.solution().map(Solution::objective),
            objectives: Object(self.objectives()),
            bound: self.bound(),
            variables: self.solution().map(Solution::values),
            proof: self.proof(),
        };
        SolveJson {
            claim,
            workings: &self.workings,
            output: &self.output,
            doubt: Doubt::of(self.doubt()),
            confirmation: ConfirmationJson {
                confirmed: self.is_confirmed(),
                why_unconfirmed: self.why_unconfirmed().map(Error::to_string),
            },
        }
    }
}

#[derive(Serialize)]
pub(super) struct SolveJson<'a> {
    #[serde(flatten)]
    pub claim: Claim<'a>,
    #[serde(flatten)]
    pub workings: &'a Workings,
    #[serde(flatten)]
    pub output: &'a Output,
    #[serde(flatten)]
    pub doubt: Doubt<'a>,
    #[serde(flatten)]
    pub confirmation: ConfirmationJson,
}

#[derive(Default, Serialize)]
pub(super) struct ConfirmationJson {
    confirmed: bool,
    why_unconfirmed: Option<String>,
}

impl Serialize for Answer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json().serialize(serializer)
    }
}

/// What `solve` claims, or `solve --relax`.
#[derive(Serialize)]
pub struct Claim<'a> {
    pub status: Status,
    pub objective: Option<f64>,
    pub objectives: Object<&'a str, f64>,
    pub bound: Option<f64>,
    #[serde(serialize_with = "or_empty")]
    pub variables: Option<Values<'a>>,
    pub proof: Option<Proof>,
}

pub fn or_empty<S: Serializer>(values: &Option<Values>, serializer: S) -> Result<S::Ok, S::Error> {
    match values {
        Some(values) => values.serialize(serializer),
        None => Object::<&str, f64>(Vec::new()).serialize(serializer),
    }
}
