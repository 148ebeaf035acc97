//! Runs one method on one instance, and replays what it finds.

use std::time::Instant;

use super::descriptor::Contract;
use super::{Approach, Descriptor, Found, Puzzle, Replay, Rules, mip};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::model::Status;
use crate::solve::{Evidence, Method, Run};

/// A replay looks at the clock once in this many moves.
const MOVES_BETWEEN_CHECKS: u64 = 1 << 20;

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
            match formulation.contract {
                Contract::File(modelled) => mip::solve_with_model(
                    &modelled(rules),
                    &formulation.file,
                    model,
                    options,
                    &mut run,
                ),
                Contract::Made(_) if model.is_some() => Err(Error::invalid(
                    "this puzzle's model is made from its rules, and cannot be replaced",
                )),
                Contract::Made(solve) => solve(rules, options, &mut run),
            }
        }
        Approach::Search => (descriptor.search.solve)(rules, &options.control),
        Approach::Formula => {
            (descriptor.formula.as_ref().ok_or_else(missing)?.solve)(rules, &options.control)
        }
    };
    let mut found = match found {
        Err(error) if error.is_stop() => Found::nothing(Status::Unknown),
        Err(error) if error.kind() == ErrorKind::TooLarge && approach == Approach::Search => {
            run.note = Some(error.worded(options.wording).with_its_hint());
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
