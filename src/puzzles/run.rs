//! Runs one method on one instance, and replays what it finds.

use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{
    Approach, Cost, Count, Descriptor, Evidence, Found, Method, Puzzle, Replay, Rules, mip,
};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::reformulate::Size;
use crate::solve::Status;

/// A replay looks at the clock once in this many moves.
const MOVES_BETWEEN_CHECKS: u64 = 1 << 20;

/// What one method made of one instance. A puzzle's optimum is a count of moves, and a model's a
/// number.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run<C = Count> {
    /// The method.
    pub method: Method,
    /// What it claims.
    pub status: Status,
    /// The cost of its solution, which is the least if the status says so.
    pub optimum: Option<C>,
    /// Its time, with the replay.
    pub seconds: f64,
    /// What stands behind that cost.
    pub evidence: Option<Evidence>,
    /// Of a MIP or the CP engine, the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formulation: Option<String>,
    /// The name of the user's model that stood in for that one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// How the model was linearised.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logic: Option<Logic>,
    /// Of the model's rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// The LP bound, in the units of `optimum`.
    pub relaxation: Option<f64>,
    /// Of branch and bound, or the CP engine's decisions.
    pub nodes: Option<u64>,
    /// The positions or placements that a search looked at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<u64>,
    /// The last horizon that a time-indexed model was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub horizon: Option<u64>,
    /// The longest horizon that a time-indexed model has shown to be too short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_plan_within: Option<u64>,
    /// Why the method's answer is not a solution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    /// Why it has no proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// A larger optimum is the better one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub maximises: bool,
    /// What looked like a slip in a model file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

impl Default for Run {
    fn default() -> Self {
        Self::blank(Method::default())
    }
}

impl<C> Run<C> {
    pub(crate) fn blank(method: Method) -> Self {
        Self {
            method,
            status: Status::Unknown,
            optimum: None,
            seconds: 0.0,
            evidence: None,
            formulation: None,
            model: None,
            logic: None,
            size: None,
            relaxation: None,
            nodes: None,
            states: None,
            horizon: None,
            no_plan_within: None,
            fault: None,
            note: None,
            maximises: false,
            warnings: Vec::new(),
        }
    }

    /// "search", "mip grid", or "mip mine.lpl".
    pub fn name(&self) -> String {
        match self.model.as_ref().or(self.formulation.as_ref()) {
            Some(model) => format!("{} {model}", self.method),
            None => self.method.to_string(),
        }
    }

    pub(crate) fn lp_gap(&self) -> Option<f64>
    where
        C: Cost,
    {
        let optimum = self.optimum.as_ref().filter(|_| self.status == Status::Optimal)?.to_f64();
        let sign = if self.maximises { -1.0 } else { 1.0 };
        Some((sign * (optimum - self.relaxation?) / optimum.abs().max(1.0)).max(0.0))
    }

    /// What it found, in a word or three.
    pub(crate) fn answer(&self) -> String
    where
        C: Cost,
    {
        if self.fault.is_some() {
            return "wrong".to_owned();
        }
        match (self.status, &self.optimum, self.no_plan_within) {
            (Status::Optimal, Some(optimum), _) => optimum.brief(),
            (_, Some(cost), _) if self.maximises => format!("at least {}", cost.brief()),
            (_, Some(cost), _) => format!("at most {}", cost.brief()),
            (Status::Unknown, _, Some(horizon)) => format!("none in {horizon} steps"),
            (Status::Unknown, ..) => "stopped".to_owned(),
            (status, ..) => status.to_string(),
        }
    }
}

impl Run {
    pub(crate) fn unfinished(
        puzzle: Puzzle,
        approach: Approach,
        model: Option<&Source>,
        options: &Options,
    ) -> Self {
        let mut run = Run::blank(approach.method());
        if let Some(file) = puzzle.file(approach) {
            run.formulation = Some(file.name.to_owned());
            run.model = model.map(|model| model.name.clone());
            run.logic = (run.method == Method::Mip).then_some(options.settings.logic);
        }
        run
    }

    /// The share of the optimum that the LP bound falls short by.
    pub fn gap(&self) -> Option<f64> {
        self.lp_gap()
    }
}

/// `model` stands in for the bundled file of a MIP.
pub fn run<'p, P: Rules>(
    descriptor: &'static Descriptor<P>,
    rules: &'p P,
    approach: Approach,
    model: Option<&Source>,
    options: &Options,
) -> Result<(Run, Found<'p, P::Move>)> {
    let started = Instant::now();
    let mut run = Run::unfinished(Puzzle(descriptor), approach, model, options);
    let missing = || Error::invalid(format!("this puzzle has no {}", approach.method()));
    let found = match approach {
        Approach::Mip(position) | Approach::Cp(position) => {
            let formulation = descriptor.formulations.get(position).ok_or_else(missing)?;
            mip::solve(&(formulation.contract)(rules), &formulation.file, model, options, &mut run)
        }
        Approach::Search => (descriptor.search.solve)(rules, &options.control),
        Approach::Formula => {
            (descriptor.formula.as_ref().ok_or_else(missing)?.solve)(rules, &options.control)
        }
    };
    let mut found = match found {
        Err(error) if error.is_stop() => Found::nothing(Status::Unknown),
        Err(error) if error.kind() == ErrorKind::TooLarge && approach == Approach::Search => {
            run.note = Some(error.to_string());
            Found::nothing(Status::Unknown)
        }
        other => other?,
    };
    if let Err(fault) = replay(rules, &mut found, descriptor.longest_replay, &options.control) {
        run.fault = Some(fault);
        found = Found::nothing(Status::Unknown);
    }
    run.status = found.status;
    run.optimum = found.cost.clone();
    run.evidence = found.evidence;
    run.states = found.states;
    run.seconds = started.elapsed().as_secs_f64();
    Ok((run, found))
}

fn replay<P: Rules>(
    rules: &P,
    found: &mut Found<P::Move>,
    longest: u64,
    control: &Control,
) -> Result<(), String> {
    let Some(plan) = found.plan.as_ref().filter(|plan| plan.length <= longest.into()) else {
        return Ok(());
    };
    let mut replay = Replay::new(rules);
    for step in plan.moves() {
        if let Err(rule) = replay.play(&step) {
            return Err(format!("its move {} is illegal: {rule}", replay.length + 1));
        }
        if replay.length.is_multiple_of(MOVES_BETWEEN_CHECKS) && control.check("replaying").is_err()
        {
            // A formula stands without its replay. A plan that has nothing else does not.
            if found.evidence == Some(Evidence::Replayed) {
                *found = Found::nothing(Status::Unknown);
            }
            return Ok(());
        }
    }
    replay.confirm(found.cost.as_ref())?;
    if found.evidence.is_some_and(|evidence| evidence != Evidence::Conjectured) {
        found.evidence = Some(Evidence::Replayed);
    }
    Ok(())
}
