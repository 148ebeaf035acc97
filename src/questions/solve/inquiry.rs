//! Several questions about one solve, in one report: what the `solve` command and the workbench
//! ask.

use std::time::Instant;

use serde::{Serialize, Serializer};

use super::output::Output;
use super::relax::Relaxation;
use super::{Answer, SolveJson};
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Solver};
use crate::mip::{Aim, Mip};
use crate::model::{Solution, Status, Values};
use crate::questions::conflict::Conflict;
use crate::questions::decided::Decided;
use crate::questions::document::Document;
use crate::questions::duals::Duals;
use crate::questions::duals::ray::Ray;
use crate::questions::optima::{AllOptions, Optima, Tally};
use crate::render::Numerals;
use crate::render::json::Doubt;
use crate::solve::SolveTask;

const NO_FRACTIONS: &str = "the values are rounded, because fractions are found only for a small \
    model whose numbers are short decimals or fractions";

#[derive(Default)]
pub struct Questions {
    pub relax: bool,
    pub duals: bool,
    pub all: bool,
    pub count: bool,
    /// For `all` and `count`.
    pub which: AllOptions,
    pub why: bool,
    /// The size of the MIP is wanted even if the CP engine answers.
    pub size: bool,
}

pub struct Inquiry {
    pub main: Main,
    /// The error is one that left them undecided.
    pub duals: Option<Result<Duals>>,
    pub ray: Option<Ray>,
    pub optima: Option<Optima>,
    pub tally: Option<Tally>,
    /// The list or the count of optima ended before its limit, and without a proof.
    pub optima_were_cut_short: bool,
    pub conflict: Option<Conflict>,
}

#[expect(clippy::large_enum_variant, reason = "a command makes only one")]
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
            let needs_mip = questions.relax || questions.duals;
            let options = if needs_mip { &options.on_mip() } else { options };
            self.ask(questions, options, on_answer)?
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

    /// Where the answer is not quite to what was asked.
    pub(crate) fn caveats(&self, questions: &Questions, solver: Solver) -> Vec<Error> {
        let lacks_an_lp = solver == Solver::Cp && (questions.relax || questions.duals);
        let engine = lacks_an_lp
            .then(|| Error::invalid("the CP engine has no LP relaxation, so HiGHS answered"));
        engine.into_iter().chain(self.first_objective_only().filter(|_| questions.relax)).collect()
    }

    fn ask(
        &self,
        questions: &Questions,
        options: &Options,
        on_answer: impl FnOnce(),
    ) -> Result<Inquiry> {
        if questions.duals && !questions.relax {
            self.check_for_duals()?;
        }
        let task = SolveTask::new(self.model(), Aim::Optimum);
        if questions.size {
            task.build_mip_for_its_size(options);
        }
        let lists = questions.all || questions.count;
        let request = lists.then(|| questions.which.request(&task, questions.all)).transpose()?;
        let mut main = if questions.relax {
            Main::Relaxed(self.relax_mip(task.mip(options)?, options)?)
        } else {
            Main::Solved(self.answer_to(&task, options)?)
        };
        on_answer();

        // The duals go first, since they may move the point to another optimal vertex.
        let priced = task.mip_if_built().filter(|_| questions.duals);
        let duals = priced.and_then(|mip| self.duals_of(&mut main, mip, options));
        if let Main::Solved(answer) = &mut main {
            answer.run_output(options)?;
        }
        let ray = priced.and_then(|mip| self.ray_of(main.status(), mip, options));
        let mut inquiry = Inquiry { ray, ..Inquiry::of(main) };
        inquiry.duals = match duals {
            Some(Err(error)) if !error.is_undecided() => return Err(error),
            Some(Err(error)) => Some(Err(error.worded(options.wording))),
            other => other,
        };
        let Main::Solved(answer) = &mut inquiry.main else { return Ok(inquiry) };
        if let Some(request) = request {
            let listing = answer.listing(&request, options)?;
            if answer.optimal().is_some() {
                answer.verdict.confirm_also(listing.confirmation.clone());
            }
            inquiry.optima_were_cut_short = !listing.complete && listing.count != request.most;
            inquiry.tally = questions.count.then(|| Tally::of(&listing));
            inquiry.optima = questions.all.then(|| self.optima(listing, options)).transpose()?;
        }
        if questions.why && answer.status() == Status::Infeasible {
            inquiry.conflict = Some(self.conflict(options)?);
        }
        Ok(inquiry)
    }

    fn duals_of(&self, main: &mut Main, mip: &Mip, options: &Options) -> Option<Result<Duals>> {
        match main {
            Main::Solved(answer) => {
                let duals = self.duals_at(answer.verdict.solution_mut()?, mip, options);
                answer.find_fractions(Some(mip), options);
                Some(duals)
            }
            Main::Relaxed(relaxation) => {
                let Decided::Optimal(point) = &mut relaxation.outcome else { return None };
                let duals = self.relaxed_duals_at(point, mip, options);
                relaxation.find_fractions(mip, options);
                Some(duals)
            }
        }
    }
}

impl Inquiry {
    pub(super) fn of(main: Main) -> Self {
        Self {
            main,
            duals: None,
            ray: None,
            optima: None,
            tally: None,
            optima_were_cut_short: false,
            conflict: None,
        }
    }

    pub fn found_duals(&self) -> Option<&Duals> {
        self.duals.as_ref()?.as_ref().ok()
    }

    /// What the model's own statements wrote, for each solution that is listed.
    pub fn own_text(&self) -> String {
        match &self.optima {
            Some(optima) => optima.outputs.iter().map(|output| output.text.as_str()).collect(),
            None => self.main.output().text.clone(),
        }
    }

    /// What went wrong on the way, beyond the document's own warnings.
    pub fn warnings(&self) -> Vec<Error> {
        let mut warnings = self.main.output().warnings.clone();
        if self.main.numerals().have_failed() {
            warnings.push(Error::invalid(NO_FRACTIONS));
        }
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
    fn status(&self) -> Status {
        match self {
            Main::Solved(answer) => answer.status(),
            Main::Relaxed(relaxation) => relaxation.outcome.status(),
        }
    }

    pub fn numerals(&self) -> &Numerals {
        match self {
            Main::Solved(answer) => &answer.numerals,
            Main::Relaxed(relaxation) => &relaxation.numerals,
        }
    }

    pub fn output(&self) -> &Output {
        match self {
            Main::Solved(answer) => answer.output(),
            Main::Relaxed(_) => Output::none(),
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    main: SolveJson<'a>,
    #[serde(flatten)]
    duals: Option<&'a Duals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ray: Option<&'a Ray>,
    #[serde(flatten)]
    optima: Option<OptimaJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    complete: Option<bool>,
    #[serde(flatten)]
    conflict: Option<&'a Conflict>,
}

#[derive(Serialize)]
struct OptimaJson<'a> {
    solutions: Vec<Values<'a>>,
    outputs: Vec<&'a str>,
}

impl Serialize for Inquiry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut main = match &self.main {
            Main::Solved(answer) => answer.json(),
            Main::Relaxed(relaxation) => relaxation.json(),
        };
        let of_optima = self.optima.as_ref().map(|optima| (optima.complete, &optima.doubt));
        let ending = of_optima.or(self.tally.as_ref().map(|tally| (tally.complete, &tally.doubt)));
        if let Some((_, Some(doubt))) = ending {
            main.doubt = Doubt::of(Some(doubt));
        }
        let optima = self.optima.as_ref().map(|optima| OptimaJson {
            solutions: optima.solutions.iter().map(Solution::values).collect(),
            outputs: optima.outputs.iter().map(|output| output.text.as_str()).collect(),
        });
        let json = Json {
            main,
            duals: self.found_duals(),
            ray: self.ray.as_ref(),
            optima,
            count: self.tally.as_ref().map(|tally| tally.count),
            complete: ending.map(|(complete, _)| complete),
            conflict: self.conflict.as_ref(),
        };
        json.serialize(serializer)
    }
}
