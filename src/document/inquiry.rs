//! Several questions about one solve, in one report: what the `solve` command and the workbench
//! ask.

use std::time::Instant;

use serde::{Serialize, Serializer};

use super::all::{AllOptions, Optima};
use super::duals::Duals;
use super::json::Doubt;
use super::relax::Relaxation;
use super::solve::{Answer, SolveJson};
use super::why::Conflict;
use super::workings::Output;
use super::{Decided, Document};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Values;
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Solution, Status};

#[derive(Default)]
pub struct Questions {
    pub relax: bool,
    pub duals: bool,
    pub all: Option<AllOptions>,
    pub why: bool,
}

pub struct Inquiry {
    pub main: Main,
    /// The error is one that left them undecided.
    pub duals: Option<Result<Duals>>,
    pub optima: Option<Optima>,
    /// The list of optima ended before its limit, and without a proof.
    pub optima_were_cut_short: bool,
    pub conflict: Option<Conflict>,
}

pub enum Main {
    Solved(Answer),
    Relaxed(Relaxation),
}

impl Document {
    /// The time is counted from `started`. `on_answer` is called once the solver has returned.
    pub(crate) fn inquire(
        &self,
        questions: &Questions,
        options: &Options,
        started: Instant,
        on_answer: impl FnOnce(),
    ) -> Result<Inquiry> {
        let mut inquiry = if self.asks_to_solve() {
            let mip = reformulate(self.model(), options)?;
            let main = if questions.relax {
                Main::Relaxed(self.relax_rows(&mip, options)?)
            } else {
                Main::Solved(self.solve_rows(&mip, options)?)
            };
            on_answer();
            self.follow_up(main, &mip, questions, options)?
        } else {
            on_answer();
            let mut answer = self.without_solving();
            answer.run_output(options)?;
            Inquiry::of(Main::Solved(answer))
        };
        let workings = match &mut inquiry.main {
            Main::Solved(answer) => &mut answer.workings,
            Main::Relaxed(relaxation) => &mut relaxation.workings,
        };
        workings.seconds = started.elapsed().as_secs_f64();
        Ok(inquiry)
    }

    fn follow_up(
        &self,
        mut main: Main,
        mip: &Mip,
        questions: &Questions,
        options: &Options,
    ) -> Result<Inquiry> {
        // The duals go first, since they may move the point to another optimal vertex.
        let duals = if questions.duals { self.duals_of(&mut main, mip, options) } else { None };
        match &mut main {
            Main::Solved(answer) => answer.run_output(options)?,
            Main::Relaxed(relaxation) => relaxation.run_output(options)?,
        }
        let mut inquiry = Inquiry::of(main);
        inquiry.duals = match duals {
            Some(Err(error)) if !error.is_undecided() => return Err(error),
            Some(Err(error)) => Some(Err(error.worded(options.wording))),
            other => other,
        };
        let Main::Solved(answer) = &inquiry.main else { return Ok(inquiry) };
        if let Some(which) = &questions.all {
            let optima = match answer.optimal() {
                Some(first) => self.optima_from(first.clone(), mip, which, options)?,
                None => Optima {
                    solutions: Vec::new(),
                    complete: answer.status().is_proved(),
                    doubt: None,
                },
            };
            inquiry.optima_were_cut_short =
                !optima.complete && which.max_solutions != Some(optima.solutions.len());
            inquiry.optima = Some(optima);
        }
        if questions.why && answer.status() == Status::Infeasible {
            inquiry.conflict = Some(self.conflict(options)?);
        }
        Ok(inquiry)
    }

    fn duals_of(&self, main: &mut Main, mip: &Mip, options: &Options) -> Option<Result<Duals>> {
        match main {
            Main::Solved(answer) => {
                Some(self.duals_at(answer.verdict.solution_mut()?, mip, options))
            }
            Main::Relaxed(Relaxation { outcome: Decided::Optimal(point), .. }) => {
                Some(self.relaxed_duals_at(point, mip, options))
            }
            Main::Relaxed(_) => None,
        }
    }
}

impl Inquiry {
    fn of(main: Main) -> Self {
        Self { main, duals: None, optima: None, optima_were_cut_short: false, conflict: None }
    }

    pub fn found_duals(&self) -> Option<&Duals> {
        self.duals.as_ref()?.as_ref().ok()
    }

    /// What went wrong on the way, beyond the document's own warnings.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.main.output().warnings.clone();
        let about_duals = match &self.duals {
            Some(Err(error)) if error.is_stop() => {
                "there was no time left for the duals".to_owned()
            }
            Some(Err(error)) => error.with_its_hint(),
            Some(Ok(duals)) if !duals.is_checked() => {
                "the duals and ranges did not pass the checks, \
                and may be inexact with numbers this far apart"
                    .to_owned()
            }
            _ => return warnings,
        };
        warnings.push(Error::invalid(about_duals));
        warnings
    }
}

impl Main {
    pub fn output(&self) -> &Output {
        match self {
            Main::Solved(answer) => answer.output(),
            Main::Relaxed(relaxation) => relaxation.output(),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    main: SolveJson<'a>,
    #[serde(flatten)]
    duals: Option<&'a Duals>,
    #[serde(flatten)]
    optima: Option<OptimaJson<'a>>,
    #[serde(flatten)]
    conflict: Option<&'a Conflict>,
}

/// Without the doubt, which takes the place of the main answer's.
#[derive(Serialize)]
struct OptimaJson<'a> {
    solutions: Vec<Values<'a>>,
    complete: bool,
}

impl Serialize for Inquiry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut main = match &self.main {
            Main::Solved(answer) => answer.json(),
            Main::Relaxed(relaxation) => relaxation.json(),
        };
        if let Some(Optima { doubt: Some(doubt), .. }) = &self.optima {
            main.doubt = Doubt::of(Some(doubt));
        }
        let optima = self.optima.as_ref().map(|optima| OptimaJson {
            solutions: optima.solutions.iter().map(Solution::values).collect(),
            complete: optima.complete,
        });
        let json =
            Json { main, duals: self.found_duals(), optima, conflict: self.conflict.as_ref() };
        json.serialize(serializer)
    }
}
