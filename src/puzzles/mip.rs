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
use crate::solve::{Outcome, Status, solve_mip};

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
    run.relaxation = solved.relaxation.map(|bound| modelled.cost(mip.sense, bound));
    run.note = solved.doubt.as_ref().map(|doubt| format!("not proved: {doubt}"));
    run.nodes = Some(run.nodes.unwrap_or(0) + solved.nodes);
    Ok(modelled.read_back(&program, &solved.outcome, own.is_none()).unwrap_or_else(|fault| {
        run.fault = Some(fault);
        Found::nothing(Status::Unknown)
    }))
}

impl<'p, M> Modelled<'p, M> {
    fn cost(&self, sense: Sense, objective: f64) -> f64 {
        if sense == Sense::Maximize { self.total - objective } else { objective }
    }

    /// The moves in a solver's answer, or why it is none.
    fn read_back(
        &self,
        program: &Program,
        outcome: &Outcome,
        is_bundled: bool,
    ) -> Result<Found<'p, M>, String> {
        let (status, (name, arity)) = (outcome.status(), self.variable);
        let solution = match outcome.solution() {
            Some(solution) => solution,
            None if status == Status::Unbounded => return Err("it is unbounded".to_owned()),
            None => return Ok(Found::nothing(status)),
        };
        let answer = program
            .nonzero_entries(name, arity, &solution.values)
            .ok_or_else(|| format!("it has no variable `{name}` with {}", counted(arity, "subscript")))?;
        if let Some((key, value)) = answer.iter().find(|(_, value)| value.fract() != 0.0) {
            return Err(format!("`{name}[{}]` is {value}, which is not whole", joined(key, ",")));
        }
        let found = (self.decode)(answer)?;
        // The solver's proof is about the objective, so that must be the cost of the moves. A run that was
        // stopped proves nothing, and its objective may count waste that the moves leave out.
        let proved = program.model.objective.as_ref().filter(|_| is_bundled && status == Status::Optimal);
        match found.cost.as_ref().zip(proved) {
            Some((moved, goal))
                if (moved.to_f64() - self.cost(goal.sense, solution.objective)).abs() > 0.5 =>
            {
                Err(format!("its objective does not match the cost of its moves, {moved}"))
            }
            _ => Ok(Found { status, ..found }),
        }
    }
}

impl fmt::Display for Formulation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzles::Puzzle;
    use crate::puzzles::coins::Coins;
    use crate::solve::Solution;

    #[test]
    fn only_a_proof_must_cost_what_its_objective_says() {
        let coins = Coins::triangle(4).unwrap();
        let (modelled, options) = (coins.modelled(Formulation::Hexagon), Options::new());
        let data = Data { assignments: vec![("rows".into(), "4".into())], ..Data::default() };
        let program = Program::load(bundled::source(modelled.file).unwrap(), &data, &options).unwrap();
        let wasteful = Solution { objective: 9.0, ..program.model.solve().unwrap().optimal().unwrap() };

        let stopped = modelled.read_back(&program, &Outcome::Feasible(wasteful.clone()), true).unwrap();
        assert_eq!((stopped.status, stopped.cost), (Status::Feasible, Some(3u8.into())));
        assert!(modelled.read_back(&program, &Outcome::Optimal(wasteful), true).is_err());
    }
}
