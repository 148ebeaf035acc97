//! How a model is to be reformulated and solved.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::control::{Control, Progress};
use super::host::Host;
use super::limits::{Limit, Limits};
use super::remedy::Wording;

/// How a disjunction becomes linear rows. The choice changes the speed, never the solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Logic {
    /// The hull where the branches only bound single variables, otherwise big-M.
    #[default]
    Auto,
    /// One row for each comparison, switched off by the least M that the bounds allow.
    #[cfg_attr(feature = "cli", value(name = "bigm"))]
    BigM,
    /// The convex hull of each disjunction: larger, with a tighter relaxation.
    Hull,
}

impl std::fmt::Display for Logic {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The engine that answers a model.
///
/// A question about the MIP, such as a relaxation, a dual or a tree, is answered by HiGHS unless
/// microlp is named.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Solver {
    /// Branch and cut on the MIP: for costs, capacities and flows, at any size.
    Highs,
    /// A MIP solver in pure Rust, for a second opinion on small models.
    Microlp,
    /// Clause learning on the logic itself: for schedules, packings and puzzles in whole numbers.
    Cp,
    /// Chooses by the model's structure, and runs both if the first is slow.
    #[default]
    Auto,
}

impl Solver {
    /// As it stands in a sentence.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Solver::Highs | Solver::Auto => "HiGHS",
            Solver::Microlp => "microlp",
            Solver::Cp => "the CP engine",
        }
    }
}

/// When an answer is proved in exact fractions, which is sure at any size of number, and slow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Exact {
    /// For tiny models, and for some seconds where the solver cannot be trusted.
    #[default]
    Auto,
    /// For every model, in the solver's place, however long it takes.
    Always,
    /// Not at all. What the solver cannot be trusted with is left unproved.
    Never,
}

/// A step that saves time or wins a proof, and is meant to change no optimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Shortcut {
    /// Dropping the branches of a wide disjunction that cannot beat a known solution.
    Dominance,
    /// Stopping at an optimum of the LP relaxation that is whole.
    WholeLp,
    /// Restating a model with large numbers in small ones, by tighter bounds and other units.
    Narrowing,
    /// Choosing HiGHS's methods by the shape of the model.
    Tuning,
    /// Cutting off the subtours of a `Circuit` in rounds, in the place of a flow.
    Subtours,
    /// Fixing the first items where bins or colours are all alike.
    Symmetry,
    /// Reading `x > 0` as `x >= 20` where the constraints allow nothing between.
    SkippedValues,
    /// Giving the CP engine machines, resources, lookups and `alldiff` as global constraints.
    Propagators,
    /// Improving the CP engine's best solution by large neighbourhood search.
    Neighbourhoods,
    /// Giving the other engine a short turn, so that it can confirm or refute the answer.
    CrossCheck,
}

impl Shortcut {
    /// Whether somebody who switches it off wants to see the MIP solver at work.
    pub(crate) fn is_of_the_mip(self) -> bool {
        use Shortcut::{CrossCheck, Neighbourhoods, Propagators, SkippedValues};
        !matches!(self, Propagators | Neighbourhoods | CrossCheck | SkippedValues)
    }
}

/// How a model is loaded and solved: the settings, and a callback for progress.
///
/// ```
/// use puzzlemip::{Logic, Options};
/// let options = Options::new().logic(Logic::Hull).time_limit(std::time::Duration::from_secs(10));
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[must_use]
pub struct Options {
    pub(crate) settings: Settings,
    #[serde(skip)]
    pub(crate) control: Control,
    #[serde(skip)]
    pub(crate) wording: Wording,
}

/// The part of the [`Options`] that is plain data, and can be sent to another process.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub logic: Logic,
    pub epsilon: Option<f64>,
    pub solver: Solver,
    pub confirm: bool,
    pub gap: f64,
    pub exact: Exact,
    pub without: Vec<Shortcut>,
    pub threads: u16,
    pub seed: u16,
    pub time_limit: Option<Duration>,
    pub limits: Limits,
    pub strict: bool,
    pub fractions: bool,
    pub horizon: Option<u64>,
    /// For the MIP solver's short turn, in which it goes straight for a proof.
    #[serde(skip)]
    pub is_brief: bool,
}

impl Options {
    /// The defaults: [`Logic::Auto`], [`Solver::Auto`], HiGHS on one thread, no epsilon and no time
    /// limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses how disjunctions are linearised.
    pub fn logic(mut self, logic: Logic) -> Self {
        self.settings.logic = logic;
        self
    }

    /// Reads `a < b` over continuous variables as `a + epsilon <= b`.
    pub fn epsilon(mut self, epsilon: f64) -> Self {
        self.settings.epsilon = Some(epsilon);
        self
    }

    /// Chooses the solver.
    pub fn solver(mut self, solver: Solver) -> Self {
        self.settings.solver = solver;
        self
    }

    /// Has both the MIP solver and the CP engine prove the answer. If the two disagree, that is an
    /// error of the kind [`Unverified`](crate::ErrorKind::Unverified). Whether both could prove it
    /// is told by [`Answer::is_confirmed`](crate::report::Answer::is_confirmed).
    pub fn confirm(mut self, confirm: bool) -> Self {
        self.settings.confirm = confirm;
        self
    }

    /// Lets a solve stop once the bound is within this share of the best solution's value, such as
    /// 0.01. That solution is then [`Feasible`](crate::Status::Feasible), and not optimal.
    pub fn gap(mut self, share: f64) -> Self {
        self.settings.gap = share;
        self
    }

    /// Chooses when exact arithmetic is used.
    pub fn exact(mut self, exact: Exact) -> Self {
        self.settings.exact = exact;
        self
    }

    /// Switches a shortcut off.
    pub fn without(mut self, shortcut: Shortcut) -> Self {
        self.settings.without.push(shortcut);
        self
    }

    /// Lets HiGHS use this many threads.
    pub fn threads(mut self, threads: u16) -> Self {
        self.settings.threads = threads;
        self
    }

    /// Seeds HiGHS, which changes its path and its time, but not the optimum.
    pub fn seed(mut self, seed: u16) -> Self {
        self.settings.seed = seed;
        self
    }

    /// In a model's text, makes every subscript outside its set an error, such as `stock[t-1]` in
    /// the first period.
    pub fn strict(mut self, strict: bool) -> Self {
        self.settings.strict = strict;
        self
    }

    /// Has an answer, a relaxation, duals and a tree work out the exact fractions behind their
    /// numbers, and print those.
    pub fn fractions(mut self, fractions: bool) -> Self {
        self.settings.fractions = fractions;
        self
    }

    /// Has [`Document::load`](crate::Document::load) read a puzzle file as its time-indexed model,
    /// whose solutions are the plans of at most this many moves.
    pub fn horizon(mut self, moves: u64) -> Self {
        self.settings.horizon = Some(moves);
        self
    }

    /// Moves a size limit.
    pub fn limit(mut self, limit: Limit, value: u64) -> Self {
        self.settings.limits.set(limit, value);
        self
    }

    /// Stops each call after this long, with the best verified solution so far.
    ///
    /// The limit is cooperative. The call returns soon after it, but a solver that is in a phase
    /// where it does not listen runs on in a background thread until that phase ends.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings.time_limit = Some(limit);
        self
    }

    /// Calls `watcher` several times a second; [`ControlFlow::Break`] stops the work as a time
    /// limit would.
    pub fn on_progress(
        mut self,
        watcher: impl Fn(&Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.control.watcher = Some(Arc::new(watcher));
        self
    }

    /// Keeps all work on the calling thread. The two engines then take turns, with growing budgets
    /// of work, in the place of a race. A time limit holds only as far as the solver listens.
    pub fn single_thread(mut self, is_single: bool) -> Self {
        self.control.host = if is_single { Host::SingleThread } else { Host::Threads };
        self
    }

    /// A second opinion must not share the reductions that verification cannot see.
    pub(crate) fn takes(&self, shortcut: Shortcut) -> bool {
        let Settings { solver, exact, without, .. } = &self.settings;
        let is_second_opinion = *solver == Solver::Microlp || *exact == Exact::Always;
        let loses_solutions = matches!(shortcut, Shortcut::Dominance | Shortcut::Symmetry);
        !(without.contains(&shortcut) || (loses_solutions && is_second_opinion))
    }

    pub(crate) fn mip_solver(&self) -> Solver {
        if self.settings.solver == Solver::Microlp { Solver::Microlp } else { Solver::Highs }
    }

    /// These options, for a question that only the MIP can answer.
    pub(crate) fn on_mip(&self) -> Self {
        self.clone().solver(self.mip_solver())
    }

    /// These options with their time limit running from now.
    pub(crate) fn started(&self) -> Self {
        let mut started = self.within(self.settings.time_limit);
        started.settings.time_limit = None;
        started.control = started.control.latched();
        started
    }

    /// These options, stopping after this share of the time that is left.
    pub(crate) fn with_share_of_time(&self, share: f64) -> Self {
        self.within(self.control.remaining().map(|remaining| remaining.mul_f64(share)))
    }

    /// These options, with a budget of branch-and-bound nodes or conflicts in the place of any
    /// other.
    pub(crate) fn with_budget(&self, work: impl Into<Option<u64>>) -> Self {
        Self { control: self.control.with_budget(work.into()), ..self.clone() }
    }

    pub(crate) fn with_overtime(&self, stage: &'static str) -> Self {
        Self { control: self.control.with_overtime(stage), ..self.clone() }
    }

    /// These options, stopping after `limit` at the latest.
    pub(crate) fn within(&self, limit: Option<Duration>) -> Self {
        Self { control: self.control.within(limit), ..self.clone() }
    }
}
