//! Solves a puzzle with a model file: the instance goes in as data, and moves are read from the variables.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Found, Run};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::{counted, joined};
use crate::bundled;
use crate::lang::{Data, DataFile, Program};
use crate::model::Sense;
use crate::reformulate::reformulate;
use crate::solve::{Status, solve_mip};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Formulation {
    Grid,
    Placement,
    Hexagon,
    Steps,
    Flow,
}

/// The non-zero entries of the variable that is read back: subscripts and value.
pub type Answer = Vec<(Vec<i64>, f64)>;

/// The contract between an instance and a model file, as the file's header states it.
pub struct Modelled<'p, M> {
    /// The bundled model's name.
    pub file: &'static str,
    /// The data, for a horizon.
    pub data: Box<dyn Fn(u64) -> Value + 'p>,
    /// For a time-indexed model: the longest horizon worth trying.
    pub longest_horizon: Option<u64>,
    /// The variable that is read back, and its number of indices.
    pub variable: (&'static str, usize),
    pub decode: Box<dyn Fn(Answer) -> Result<Found<'p, M>, String> + 'p>,
    /// A model that maximises what is kept has the cost `total - objective`.
    pub total: f64,
}

/// The data as a file, with a line for each member.
pub fn data_text(data: &Value) -> String {
    let members =
        data.as_object().into_iter().flatten().map(|(name, value)| format!("  \"{name}\": {value}"));
    format!("{{\n{}\n}}\n", joined(members, ",\n"))
}

/// The horizon grows by half until a plan fits. Taking it from another method would be using the answer.
fn horizons(longest: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(1), move |&last: &u64| {
        (last < longest).then(|| (last + last.div_ceil(2)).min(longest))
    })
}

pub fn solve<'p, M>(
    modelled: &Modelled<'p, M>,
    own: Option<&Source>,
    options: &Options,
    run: &mut Run,
) -> Result<Found<'p, M>> {
    let Some(longest) = modelled.longest_horizon else { return solve_once(modelled, own, 0, options, run) };
    for horizon in horizons(longest) {
        run.horizon = Some(horizon);
        match solve_once(modelled, own, horizon, options, run)? {
            found if found.status == Status::Infeasible => run.no_plan_within = Some(horizon),
            found => return Ok(found),
        }
    }
    Ok(Found::nothing(Status::Unknown))
}

fn solve_once<'p, M>(
    modelled: &Modelled<'p, M>,
    own: Option<&Source>,
    horizon: u64,
    options: &Options,
    run: &mut Run,
) -> Result<Found<'p, M>> {
    let source = own.cloned().map_or_else(|| bundled::source(modelled.file), Ok)?;
    let file = DataFile {
        target: None,
        name: "the instance".into(),
        bytes: data_text(&(modelled.data)(horizon)).into_bytes(),
    };
    let program = Program::load(source, &Data { files: vec![file], ..Data::default() }, options)?;
    let mip = reformulate(&program.model, options)?;
    run.size = Some(mip.size());
    let solved = solve_mip(&program.model, &mip, options)?;
    let cost =
        |objective: f64| if mip.sense == Sense::Maximize { modelled.total - objective } else { objective };
    (run.relaxation, run.nodes) = (solved.relaxation.map(cost), Some(run.nodes.unwrap_or(0) + solved.nodes));
    let (name, arity) = modelled.variable;
    let found = match (solved.outcome.status(), solved.outcome.solution()) {
        (Status::Unbounded, _) => Err("it is unbounded".to_owned()),
        (status, None) => Ok(Found::nothing(status)),
        (status, Some(solution)) => program
            .nonzero_entries(name, arity, &solution.values)
            .ok_or_else(|| format!("it has no variable `{name}` with {}", counted(arity, "subscript")))
            .and_then(|answer| match answer.iter().find(|(_, value)| value.fract() != 0.0) {
                Some((key, value)) => {
                    Err(format!("`{name}[{}]` is {value}, which is not whole", joined(key, ",")))
                }
                None => (modelled.decode)(answer),
            })
            .and_then(|found| match &found.cost {
                // The solver's proof is about the objective, so that must be the cost of the moves.
                Some(moved) if own.is_none() && (moved.to_f64() - cost(solution.objective)).abs() > 0.5 => {
                    Err(format!("its objective does not match the cost of its moves, {moved}"))
                }
                _ => Ok(Found { status, ..found }),
            }),
    };
    Ok(found.unwrap_or_else(|fault| {
        run.fault = Some(fault);
        Found::nothing(Status::Unknown)
    }))
}

impl fmt::Display for Formulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
