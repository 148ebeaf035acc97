//! Files of moves: `--moves` writes one, and `--check` judges one.

use std::path::Path;

use serde_json::json;

use super::too_large;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::source::Source;
use crate::base::text::counted;
use crate::cli::report::{Exit, Report};
use crate::cli::run_context::Context;
use crate::puzzles::{Approach, Count, Move, Plan, Puzzle, Reach, Replay, Request, cross_check, judge_moves};
use crate::solve::Status;

const MOST_MOVES_WRITTEN: u64 = 10_000_000_000;
const MOST_PIECES_CHECKED: f64 = 1e11;

/// Streams the moves through the rules and into the file.
pub fn write<P: Puzzle>(
    puzzle: &P,
    plan: &Plan<P::Move>,
    cost: Option<&Count>,
    path: &Path,
    context: &Context,
) -> Result<()> {
    if !plan.is_within(MOST_MOVES_WRITTEN) && path != Path::new("-") {
        return Err(too_large(format!(
            "{} moves are past the limit of {MOST_MOVES_WRITTEN} in a file",
            plan.length.brief()
        ))
        .advise("--moves - streams any number"));
    }
    let failed =
        |fault: String| Error::new(ErrorKind::Unverified, format!("the solution failed its replay: {fault}"));
    context.files.write(path, |out| {
        let (mut replay, mut lines) = (Replay::new(puzzle), Vec::new());
        for step in plan.moves() {
            if let Err(rule) = replay.play(&step) {
                return Ok(Err(failed(rule)));
            }
            step.write(&mut lines);
            lines.push(b'\n');
            if lines.len() >= 1 << 16 {
                out.write_all(&lines)?;
                lines.clear();
                if let Err(stop) = context.options.control.check("writing the moves") {
                    return Ok(Err(stop));
                }
            }
        }
        out.write_all(&lines).map(|()| replay.confirm(cost).map_err(failed))
    })
}

pub fn check<P: Puzzle>(
    puzzle: &P,
    file: &Source,
    mut request: Request,
    context: &Context,
) -> Result<Report> {
    if puzzle.pieces() > MOST_PIECES_CHECKED {
        return Err(too_large(format!(
            "{} is past the limit of {MOST_PIECES_CHECKED:e} pieces for --check",
            puzzle.title()
        )));
    }
    let judgement = judge_moves(puzzle, file)?;
    if request.methods.is_empty() {
        request.methods = [Approach::Formula, Approach::Search]
            .into_iter()
            .filter(|&approach| puzzle.reach(approach) == Reach::Quick)
            .map(Approach::method)
            .collect();
        request.is_optional = true;
    }
    let verdict = (!request.methods.is_empty())
        .then(|| cross_check(puzzle, &request, &context.options))
        .transpose()?
        .map(|checked| checked.verdict);
    let optimum =
        verdict.filter(|verdict| verdict.status == Status::Optimal).and_then(|verdict| verdict.optimum);
    let (length, cost) = (
        counted(judgement.length, "move"),
        if judgement.cost == judgement.length {
            String::new()
        } else {
            format!(" at a cost of {}", judgement.cost)
        },
    );
    let text = match (judgement.first_illegal.zip(judgement.reason.as_ref()), &optimum) {
        (Some((number, rule)), _) => format!("Illegal: move {number} breaks a rule: {rule}.\n"),
        _ if !judgement.solved => format!("Not solved: {length}, all legal, but the goal is not reached.\n"),
        (_, Some(optimum)) if optimum.small() == Some(judgement.cost) => {
            format!("Solved in {length}{cost}, which is optimal.\n")
        }
        (_, Some(optimum)) => format!("Solved in {length}{cost}; the optimum is {}.\n", optimum.brief()),
        (_, None) => format!("Solved in {length}{cost}.\n"),
    };
    let mut report = Report::new(if judgement.solved { Exit::Yes } else { Exit::No }, json!(judgement), text);
    report.json["optimum"] = json!(optimum);
    Ok(report)
}
