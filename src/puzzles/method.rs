//! Runs one method on one instance, and replays what it finds.

use std::fmt;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Count, Formulation, Puzzle, Replay, mip};
use crate::base::control::Control;
use crate::base::error::{ErrorKind, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::reformulate::Size;
use crate::solve::Status;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    #[default]
    Mip,
    Search,
    Formula,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Approach {
    Mip(Formulation),
    Search,
    Formula,
}

/// Whether an approach suits an instance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reach {
    Quick,
    /// It runs only when asked for.
    Slow,
    /// It is refused, with the limit.
    Beyond(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// The moves were played by the rules.
    Replayed,
    /// There were too many to play, and the end position was checked and counted in integers.
    Recounted,
    Formula,
    /// A formula that is checked on small cases, not proved.
    Conjectured,
}

/// Moves that can be listed again and again, without being stored.
pub struct Plan<'p, M> {
    pub length: Count,
    moves: Box<dyn Fn() -> Box<dyn Iterator<Item = M> + 'p> + 'p>,
}

/// What a method says, before it is replayed.
pub struct Found<'p, M> {
    pub status: Status,
    pub cost: Option<Count>,
    pub evidence: Option<Evidence>,
    pub plan: Option<Plan<'p, M>>,
    /// Further results, for the output.
    pub facts: Map<String, Value>,
    pub states: Option<u64>,
}

/// One line of the table of methods.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub method: Method,
    pub status: Status,
    pub optimum: Option<Count>,
    pub seconds: f64,
    pub evidence: Option<Evidence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formulation: Option<Formulation>,
    /// The user's file that stood in for the formulation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub logic: Option<Logic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<Size>,
    /// The LP bound, in the units of `optimum`.
    pub relaxation: Option<f64>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

impl Approach {
    pub fn method(self) -> Method {
        match self {
            Approach::Mip(_) => Method::Mip,
            Approach::Search => Method::Search,
            Approach::Formula => Method::Formula,
        }
    }

    pub fn all<P: Puzzle>() -> impl Iterator<Item = Approach> {
        P::FORMULATIONS.iter().copied().map(Approach::Mip).chain([Approach::Search, Approach::Formula])
    }
}

impl Reach {
    /// For a size that is quick up to `quick`, and refused past `most` of `unit`.
    pub fn by_size(size: f64, quick: f64, most: f64, unit: &str) -> Self {
        match size {
            _ if size <= quick => Reach::Quick,
            _ if size <= most => Reach::Slow,
            _ => Reach::Beyond(format!("its limit is {most} {unit}")),
        }
    }
}

impl<'p, M: Clone + 'p> Plan<'p, M> {
    pub fn streamed<I: Iterator<Item = M> + 'p>(
        length: impl Into<Count>,
        moves: impl Fn() -> I + 'p,
    ) -> Self {
        Self { length: length.into(), moves: Box::new(move || Box::new(moves())) }
    }

    pub fn listed(moves: Vec<M>) -> Self {
        Self::streamed(moves.len(), move || moves.clone().into_iter())
    }

    pub fn moves(&self) -> Box<dyn Iterator<Item = M> + 'p> {
        (self.moves)()
    }

    pub fn is_within(&self, most: u64) -> bool {
        self.length.small().is_some_and(|length| length <= most)
    }
}

impl<'p, M> Found<'p, M> {
    pub fn nothing(status: Status) -> Self {
        Self { status, cost: None, evidence: None, plan: None, facts: Map::new(), states: None }
    }

    pub fn optimal(cost: impl Into<Count>, evidence: Evidence) -> Self {
        Self { cost: Some(cost.into()), evidence: Some(evidence), ..Self::nothing(Status::Optimal) }
    }

    /// A shortest plan, where each move costs 1.
    pub fn shortest(plan: Plan<'p, M>, evidence: Evidence) -> Self {
        let found = Self::optimal(plan.length.clone(), evidence);
        Self { plan: Some(plan), ..found }
    }

    pub fn with_fact(mut self, name: &str, fact: impl Serialize) -> Self {
        self.facts.insert(name.to_owned(), serde_json::json!(fact));
        self
    }
}

impl Run {
    pub fn unfinished(approach: Approach, model: Option<&Source>, options: &Options) -> Self {
        let formulation = if let Approach::Mip(formulation) = approach { Some(formulation) } else { None };
        let (model, logic) =
            (formulation.and(model).map(|model| model.name.clone()), formulation.map(|_| options.logic));
        Run { method: approach.method(), formulation, model, logic, ..Run::default() }
    }

    /// "search", "mip grid", or "mip mine.lpl".
    pub fn name(&self) -> String {
        match self.model.clone().or(self.formulation.map(|formulation| formulation.to_string())) {
            Some(model) => format!("{} {model}", self.method),
            None => self.method.to_string(),
        }
    }

    pub fn answer(&self) -> String {
        match (self.status, &self.optimum, self.no_plan_within) {
            _ if self.fault.is_some() => "wrong".to_owned(),
            (Status::Optimal, Some(optimum), _) => optimum.brief(),
            (_, Some(cost), _) => format!("at most {}", cost.brief()),
            (Status::Unknown, _, Some(horizon)) => format!("none in {horizon} steps"),
            (Status::Unknown, ..) => "stopped".to_owned(),
            (status, ..) => status.to_string(),
        }
    }
}

/// `model` stands in for the bundled file of a MIP.
pub fn run<'p, P: Puzzle>(
    puzzle: &'p P,
    approach: Approach,
    model: Option<&Source>,
    options: &Options,
) -> Result<(Run, Found<'p, P::Move>)> {
    let (started, mut run) = (Instant::now(), Run::unfinished(approach, model, options));
    let found = match approach {
        Approach::Mip(formulation) => mip::solve(&puzzle.modelled(formulation), model, options, &mut run),
        Approach::Search => puzzle.search(&options.control),
        Approach::Formula => puzzle.formula(&options.control),
    };
    let mut found = match found {
        Err(error) if error.is_stop() => Found::nothing(Status::Unknown),
        Err(error) if error.kind() == ErrorKind::TooLarge && approach == Approach::Search => {
            run.note = Some(error.to_string());
            Found::nothing(Status::Unknown)
        }
        other => other?,
    };
    if let Err(fault) = replay(puzzle, &mut found, &options.control) {
        (run.fault, found) = (Some(fault), Found::nothing(Status::Unknown));
    }
    let Found { status, evidence, states, .. } = found;
    Ok((
        Run {
            status,
            optimum: found.cost.clone(),
            evidence,
            states,
            seconds: started.elapsed().as_secs_f64(),
            ..run
        },
        found,
    ))
}

fn replay<P: Puzzle>(puzzle: &P, found: &mut Found<P::Move>, control: &Control) -> Result<(), String> {
    let Some(plan) = found.plan.as_ref().filter(|plan| plan.is_within(P::LONGEST_REPLAY)) else {
        return Ok(());
    };
    let mut replay = Replay::new(puzzle);
    for step in plan.moves() {
        replay.play(&step).map_err(|rule| format!("its move {} is illegal: {rule}", replay.length + 1))?;
        if replay.length.is_multiple_of(1 << 20) && control.check("replaying").is_err() {
            if found.evidence == Some(Evidence::Replayed) {
                *found = Found::nothing(Status::Unknown);
            }
            return Ok(());
        }
    }
    replay.confirm(found.cost.as_ref())?;
    found.evidence = found
        .evidence
        .map(|evidence| if evidence == Evidence::Conjectured { evidence } else { Evidence::Replayed });
    Ok(())
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Approach {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Approach::Mip(formulation) => write!(f, "--formulation {formulation}"),
            other => write!(f, "--method {}", other.method()),
        }
    }
}
