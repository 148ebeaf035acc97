//! Model files and the values of a parameter in, each model's run by each engine at each value out.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::race::{Contender, Here, race};
use super::{Family, Findings, Program, Setting, Subject, Trial, TrialRunner};
use crate::base::error::{Error, Result};
use crate::base::options::Shortcut;
use crate::base::options::{Logic, Options, Solver};
use crate::base::source::Source;
use crate::input::lang::Data;
use crate::mip::{Aim, Presolve, solve_lp};
use crate::model::{Sense, Solution};
use crate::questions::document::Document;
use crate::solve::cross_check::checked_afterwards;
use crate::solve::{Method, Rivals, Run, SolveTask, solve};

/// What a [`Sweep`] runs, and what it holds to the optimum. The default runs each model once.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SweepOptions {
    pub(crate) family: Family,
    wants_a_guess: bool,
    data: Data,
    solvers: Vec<Solver>,
    logics: Vec<Logic>,
    conjecture: Option<String>,
}

/// Models, solved at each value of a parameter.
///
/// ```
/// use puzzlemip::report::Sweep;
/// use puzzlemip::{Options, Source, SweepOptions};
///
/// let balls = [Source::bundled("coins/tetrahedron")?];
/// let guess = SweepOptions::new("rows", "2..4").conjecture("2*rows - 2");
/// let sweep = Sweep::run(&balls, &guess, &Options::new())?;
///
/// assert_eq!(sweep.optima(), [Some(2.0), Some(4.0), Some(10.0)]);
/// assert_eq!(sweep.first_difference().as_deref(), Some("4"));
/// # Ok::<(), puzzlemip::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
#[must_use]
pub struct Sweep {
    pub(crate) findings: Findings<f64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ModelTrial {
    model: Source,
    data: Data,
}

impl SweepOptions {
    /// The values are written as in `1..10`, `0..1:0.25` or `0,10,25`.
    pub fn new(parameter: &str, values: &str) -> Self {
        Self::default().and(parameter, values)
    }

    /// Varies one more parameter, so that each combination is run.
    pub fn and(mut self, parameter: &str, values: &str) -> Self {
        self.family.0.push((parameter.to_owned(), values.to_owned()));
        self
    }

    /// Looks for the [rule](Sweep::guess) in the optima.
    pub fn guess(self, wants_a_guess: bool) -> Self {
        Self { wants_a_guess, ..self }
    }

    /// What the models need beside the parameter.
    pub fn data(self, data: Data) -> Self {
        Self { data, ..self }
    }

    /// Runs each model by each of these engines, and not only by the options' own.
    pub fn solvers(mut self, solvers: impl IntoIterator<Item = Solver>) -> Self {
        self.solvers.extend(solvers);
        self
    }

    /// Runs each model with each of these linearisations, and not only with the options' own.
    pub fn logics(mut self, logics: impl IntoIterator<Item = Logic>) -> Self {
        self.logics.extend(logics);
        self
    }

    /// Tests a formula for the optimum, in the parameters' names. A single one is also called `n`.
    pub fn conjecture(self, formula: &str) -> Self {
        Self { conjecture: Some(formula.to_owned()), ..self }
    }

    pub(crate) fn run_on(
        &self,
        host: &mut dyn TrialRunner<ModelTrial>,
        models: &[Source],
        program: Option<Program>,
        options: &Options,
    ) -> Result<Findings<f64>> {
        if models.is_empty() {
            return Err(Error::invalid("there is no model to run"));
        }
        let subject = Subject {
            names: models.iter().map(|model| model.name.clone()).collect(),
            conjecture: self.conjecture.clone(),
            wants_a_guess: self.wants_a_guess,
            ..Subject::of(&self.family, &self.data)?
        };
        for model in models {
            subject.check_n_is_clear(model, options)?;
        }
        let contenders = models.iter().flat_map(|model| self.contenders(model, options)).collect();
        race(subject, contenders, program, host, options)
    }

    fn contenders(&self, model: &Source, options: &Options) -> Vec<Contender<ModelTrial>> {
        let solvers =
            if self.solvers.is_empty() { &[options.settings.solver] } else { &self.solvers[..] };
        let logics =
            if self.logics.is_empty() { &[options.settings.logic] } else { &self.logics[..] };
        let trial = ModelTrial { model: model.clone(), data: self.data.clone() };
        let mut contenders = Vec::new();
        for &solver in solvers {
            // The CP engine has no rows to linearise.
            for &logic in if solver == Solver::Cp { &logics[..1] } else { logics } {
                let options = options.clone().solver(solver).logic(logic);
                let blank = trial.blank(&options);
                contenders.push(Contender {
                    trial: trial.clone(),
                    options,
                    choice: blank.name(),
                    blank,
                });
            }
        }
        contenders
    }
}

impl Sweep {
    /// The time limit is for each run, and is 10 s unless the options have one. Along a range, a
    /// run that is out of time is not tried at the later values.
    ///
    /// # Errors
    ///
    /// If a model, the values or the conjecture have a fault, or a model lacks the parameter.
    pub fn run(models: &[Source], what: &SweepOptions, options: &Options) -> Result<Self, Error> {
        Ok(Self { findings: what.run_on(&mut Here, models, None, options)? })
    }

    /// At each value, if one is proved. Where the models differ, it is that of the first.
    pub fn optima(&self) -> Vec<Option<f64>> {
        self.findings.heats.iter().map(|heat| heat.minimum.optimum().copied()).collect()
    }

    /// Each run, after the value that it had.
    pub fn runs(&self) -> impl Iterator<Item = (String, &Run<f64>)> {
        self.findings.runs().map(|(setting, run)| (setting.to_string(), run))
    }

    /// Whether no run contradicts another.
    pub fn agree(&self) -> bool {
        self.findings.agree()
    }

    /// The first value at which the models differ, or the conjecture is false.
    pub fn first_difference(&self) -> Option<String> {
        self.findings.first_difference().map(Setting::to_string)
    }

    /// The first value that no run decided.
    pub fn first_undecided(&self) -> Option<String> {
        self.findings.first_undecided().map(Setting::to_string)
    }
}

impl ModelTrial {
    fn blank(&self, options: &Options) -> Run<f64> {
        let method = match options.settings.solver {
            Solver::Highs => Method::Mip,
            Solver::Microlp => Method::Microlp,
            Solver::Cp => Method::Cp,
            Solver::Auto => Method::Auto,
        };
        let logic = (method != Method::Cp).then_some(options.settings.logic);
        Run { formulation: Some(self.model.name.clone()), logic, ..Run::blank(method) }
    }
}

impl Trial for ModelTrial {
    const NAME: &str = "model-trial";
    const RIVALS: Rivals = Rivals::Models;
    type Cost = f64;

    /// The time is that of loading and solving. The cross-check and the LP bound come afterwards.
    fn run(&self, values: &[(String, String)], options: &Options) -> Result<Run<f64>> {
        let started = Instant::now();
        let data =
            values.iter().fold(self.data.clone(), |data, (name, value)| data.set(name, value));
        let document = Document::load(self.model.clone(), &data, options)?;
        if !document.asks_to_solve() {
            return Err(Error::invalid("it has no `minimize`, `maximize` or `solve;`")
                .in_file(document.name()));
        }
        let model = document.model();
        let task = SolveTask::new(model, Aim::Optimum);
        let verdict = solve(&task, &options.clone().without(Shortcut::CrossCheck))?;
        let seconds = started.elapsed().as_secs_f64();
        let verdict = checked_afterwards(&task, verdict, options)?;
        let mut run = Run {
            status: verdict.status(),
            optimum: verdict.solution().map(Solution::objective),
            seconds,
            nodes: Some(verdict.nodes),
            dominance: verdict.dominance.clone(),
            note: verdict.doubt().map(|doubt| format!("not proved: {doubt}")),
            maximises: model.objective.as_ref().is_some_and(|goal| goal.sense == Sense::Maximize),
            warnings: document
                .warnings()
                .iter()
                .chain(&document.first_objective_only())
                .map(Error::one_line)
                .collect(),
            ..self.blank(options)
        };
        if let Some(mip) = run.logic.and_then(|_| task.mip(options).ok()) {
            run.size = Some(mip.size());
            let relaxed = || solve_lp(model, mip, Presolve::On, options).ok()?.objective();
            run.relaxation = verdict.relaxation.or_else(relaxed);
        }
        Ok(run)
    }
}
