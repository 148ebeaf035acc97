//! Solves a puzzle by its time-indexed model, with longer and longer horizons.
//!
//! The best plan within a horizon need not be the best of all, for a longer one may be cheaper. It
//! is the best once one of these holds:
//!
//! - Any longer plan costs at least as much, even if it makes only the cheapest move.
//! - The horizon has room to visit every position. A cheapest plan never visits one twice.

use super::steps::Steps;
use super::{NamedMove, Stated};
use crate::base::error::{ErrorKind, Result};
use crate::base::options::{Options, Shortcut};
use crate::base::text::counted;
use crate::model::{Solution, Status};
use crate::puzzles::mip::{horizons, solve_in_run};
use crate::puzzles::{Fact, Found, Plan};
use crate::solve::{Evidence, Run};

const LONGEST_HORIZON: u64 = 1_000;

type CostAndMoves = (u64, Vec<NamedMove>);

pub fn solve<'p>(
    puzzle: &'p Stated,
    options: &Options,
    run: &mut Run,
) -> Result<Found<'p, NamedMove>> {
    let (model, rules) = (&puzzle.program.model, &puzzle.program.rules);
    let positions = model
        .domains
        .iter()
        .map(|domain| (domain.upper - domain.lower) as u64 + 1)
        .fold(1, u64::saturating_mul);
    let cheapest_move = rules.possible_moves().map(|(_, rule)| rule.cost).min().unwrap_or(1);
    let mut best: Option<CostAndMoves> = None;
    let mut needed = positions - 1;
    let (mut status, mut proof) = (Status::Unknown, None);
    for horizon in horizons(LONGEST_HORIZON) {
        let horizon = horizon.min(needed);
        let (outcome, plan) = match within(puzzle, horizon, options, run) {
            Err(error) if error.kind() == ErrorKind::TooLarge && run.horizon.is_some() => {
                run.note = Some(format!(
                    "a horizon of {horizon} is {}",
                    error.worded(options.wording).with_its_hint()
                ));
                break;
            }
            Err(error) if error.is_stop() => break,
            found => found?,
        };
        best = best.into_iter().chain(plan).min_by_key(|plan| plan.0);
        if !outcome.is_proved() {
            break;
        }
        let Some((cost, _)) = &best else {
            run.no_plan_within = Some(horizon);
            if horizon == needed {
                status = Status::Infeasible;
                break;
            }
            continue;
        };
        needed = needed.min(cost.saturating_sub(1) / cheapest_move);
        if horizon >= needed {
            (status, proof) =
                (Status::Optimal, Some(proof_in_words(horizon, cheapest_move, *cost)));
            break;
        }
    }
    if run.horizon == Some(LONGEST_HORIZON) && !status.is_proved() {
        run.note.get_or_insert(format!("its limit is a horizon of {LONGEST_HORIZON}"));
    }
    let Some((cost, moves)) = best else { return Ok(Found::nothing(status)) };
    let found =
        Found { plan: Some(Plan::listed(moves)), ..Found::optimal(cost, Evidence::Replayed) };
    Ok(match proof {
        Some(proof) => found.with_fact("horizon_proof", "The model proves it", Fact::Word(proof)),
        None => Found { status: Status::Feasible, ..found },
    })
}

/// The solver's status, and its best plan with the cost that it claims.
fn within(
    puzzle: &Stated,
    horizon: u64,
    options: &Options,
    run: &mut Run,
) -> Result<(Status, Option<CostAndMoves>)> {
    let steps = Steps::of(&puzzle.program, horizon, options)?;
    // Only a proof leads on from a horizon, and neighbourhoods give none.
    let options = options.clone().without(Shortcut::Neighbourhoods);
    let outcome = solve_in_run(&steps.model, |_, bound| bound, &options, run)?;
    run.horizon = Some(horizon);
    let plan = |solution: &Solution| {
        let made = steps.binaries.iter().flatten().filter(|(_, binary)| solution.holds(*binary));
        (
            solution.objective().round() as u64,
            made.map(|&(number, _)| puzzle.named(number)).collect(),
        )
    };
    Ok((outcome.status(), outcome.solution().map(plan)))
}

fn proof_in_words(horizon: u64, cheapest_move: u64, cost: u64) -> String {
    if cost == 0 {
        return "the goal holds at the start".to_owned();
    }
    let longer = match (horizon + 1) * cheapest_move {
        least if least >= cost => format!("costs at least {least}"),
        _ => "repeats a position".to_owned(),
    };
    format!("no plan of at most {} is cheaper, and a longer one {longer}", counted(horizon, "move"))
}
