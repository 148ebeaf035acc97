//! Solves a puzzle with a model file: the instance goes in as data, and moves are read from the
//! variables.

use serde::Serialize;

use super::{Found, ModelFile};
use crate::base::error::Result;
use crate::base::options::{Options, Solver};
use crate::base::source::Source;
use crate::base::text::{counted, joined};
use crate::input::lang::{Data, Program};
use crate::mip::Aim;
use crate::model::{Model, Outcome, Sense, Status};
use crate::solve::{Method, Run, SolveTask, solve};

/// The non-zero entries of the variable that is read back: subscripts and value.
pub type Entries = Vec<(Vec<i64>, f64)>;

/// Reads a solution from an answer, or says why it is none.
type Decode<'p, M> = Box<dyn Fn(Entries) -> Result<Found<'p, M>, String> + 'p>;

/// The contract between an instance and a model file, as the file's header states it.
pub struct Modelled<'p, M> {
    /// The data as JSON, for a horizon.
    pub data: Box<dyn Fn(u64) -> String + 'p>,
    /// For a time-indexed model: the longest horizon worth trying.
    pub longest_horizon: Option<u64>,
    /// The variable that is read back, and its number of indices.
    pub variable: (&'static str, usize),
    pub decode: Decode<'p, M>,
    /// A model that maximises what is kept has the cost `total - objective`.
    pub total: f64,
}

/// A struct as a JSON file, with a line for each field.
pub fn data_text(data: &impl Serialize) -> String {
    let data = serde_json::to_value(data).unwrap_or_default();
    let members = data.as_object().into_iter().flatten();
    let lines = members.map(|(name, value)| format!("  \"{name}\": {value}"));
    format!("{{\n{}\n}}\n", joined(lines, ",\n"))
}

/// The horizon grows by half until a plan fits. Taking it from another method would be using the
/// answer.
pub fn horizons(longest: u64) -> impl Iterator<Item = u64> {
    let next = move |&last: &u64| (last < longest).then(|| (last + last.div_ceil(2)).min(longest));
    std::iter::successors(Some(1), next)
}

/// `own` stands in for the bundled file. What is learnt of the model on the way goes into `run`.
pub fn solve_with_model<'p, M>(
    modelled: &Modelled<'p, M>,
    file: &ModelFile,
    own: Option<&Source>,
    options: &Options,
    run: &mut Run,
) -> Result<Found<'p, M>> {
    let source = own.cloned().unwrap_or_else(|| Source::new(file.bundled_as, file.text));
    let Some(longest) = modelled.longest_horizon else {
        return modelled.solve_once(source, 0, options, run);
    };
    for horizon in horizons(longest) {
        run.horizon = Some(horizon);
        let found = modelled.solve_once(source.clone(), horizon, options, run)?;
        if found.status != Status::Infeasible {
            return Ok(found);
        }
        run.no_plan_within = Some(horizon);
    }
    Ok(Found::nothing(Status::Unknown))
}

/// Solves a model by the run's engine. `cost` turns an objective value into that of a solution.
pub fn solve_in_run(
    model: &Model,
    cost: impl Fn(Sense, f64) -> f64,
    options: &Options,
    run: &mut Run,
) -> Result<Outcome> {
    let solver = if run.method == Method::Cp { Solver::Cp } else { options.mip_solver() };
    let task = SolveTask::new(model, Aim::Formulation);
    let verdict = solve(&task, &options.clone().solver(solver).confirm(false).gap(0.0))?;
    if let Some(mip) = task.mip_if_built() {
        run.size = Some(mip.size());
        run.relaxation = verdict.relaxation.map(|bound| cost(mip.sense, bound));
    }
    run.note = verdict.doubt().map(|doubt| format!("not proved: {doubt}"));
    run.nodes = Some(run.nodes.unwrap_or(0) + verdict.nodes);
    Ok(verdict.into_outcome())
}

impl<'p, M> Modelled<'p, M> {
    fn solve_once(
        &self,
        source: Source,
        horizon: u64,
        options: &Options,
        run: &mut Run,
    ) -> Result<Found<'p, M>> {
        let data = Data::new().bytes("the instance", (self.data)(horizon));
        let program = Program::load(source, &data, options)?;
        let outcome =
            solve_in_run(&program.model, |sense, bound| self.cost(sense, bound), options, run)?;
        match self.read_back(&program, &outcome, run.model.is_none()) {
            Ok(found) => Ok(found),
            Err(fault) => {
                run.fault = Some(fault);
                Ok(Found::nothing(Status::Unknown))
            }
        }
    }

    fn cost(&self, sense: Sense, objective: f64) -> f64 {
        if sense == Sense::Maximize { self.total - objective } else { objective }
    }

    /// The moves in a solver's answer, or why it is none.
    pub(super) fn read_back(
        &self,
        program: &Program,
        outcome: &Outcome,
        is_bundled: bool,
    ) -> Result<Found<'p, M>, String> {
        let status = outcome.status();
        let solution = match outcome.solution() {
            Some(solution) => solution,
            None if status == Status::Unbounded => return Err("it is unbounded".to_owned()),
            None => return Ok(Found::nothing(status)),
        };
        let (name, arity) = self.variable;
        let answer = program.nonzero_entries(name, arity, &solution.values).ok_or_else(|| {
            format!("it has no variable `{name}` with {}", counted(arity, "subscript"))
        })?;
        if let Some((key, value)) = answer.iter().find(|(_, value)| value.fract() != 0.0) {
            return Err(format!("`{name}[{}]` is {value}, which is not whole", joined(key, ",")));
        }
        let found = (self.decode)(answer)?;
        // The solver's proof is about the objective, so that must be the cost of the moves. A run
        // that was stopped proves nothing, and its objective may count waste that the moves leave
        // out.
        if is_bundled
            && status == Status::Optimal
            && let (Some(moved), Some(goal)) = (&found.cost, &program.model.objective)
            && moved.to_f64() != self.cost(goal.sense, solution.objective).round()
        {
            return Err(format!("its objective does not match the cost of its moves, {moved}"));
        }
        Ok(Found { status, ..found })
    }
}
