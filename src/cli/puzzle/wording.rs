//! A cross-check in words and as JSON.

use serde_json::json;

use super::{MOST_MOVES_LISTED, PuzzleArgs};
use crate::base::table::{aligned, row};
use crate::base::text::{counted, joined, significant, some_of};
use crate::cli::report::{Exit, Report};
use crate::puzzles::{Count, CrossCheck, Formulation, Move, Puzzle, Run, Verdict};
use crate::solve::Status;

const MOST_MOVES_SHOWN: usize = 60;

impl PuzzleArgs {
    pub(super) fn report<P: Puzzle>(
        &self,
        puzzle: &P,
        checked: &CrossCheck<P::Move>,
        moves: Option<&[P::Move]>,
    ) -> Report {
        let CrossCheck { verdict, runs, left_out, facts, .. } = checked;
        let moves = moves.filter(|_| !self.count);
        let description = if self.count { Default::default() } else { puzzle.describe(moves) };
        let mut paragraphs = vec![headline(puzzle, checked) + "\n", description.text + &fact_lines(facts)];
        let mut notes: Vec<String> =
            left_out.iter().map(|(method, reason)| format!("Left out {method}: {reason}.")).collect();
        notes.extend(
            runs.iter().filter_map(|run| Some(format!("About {}: {}.", run.name(), run.note.as_ref()?))),
        );
        if runs.iter().any(|run| run.formulation == Some(Formulation::Flow)) {
            notes.push("The flow model gets its arcs from the search's move generator.".into());
        }
        match moves {
            Some(moves) => paragraphs.push(move_lines(moves)),
            None if self.count || verdict.optimum.is_none() || self.moves.is_some() => {}
            None if checked.plan.is_some() => notes.push(format!(
                "The moves are left out, since there are over {MOST_MOVES_LISTED}; --moves FILE writes them."
            )),
            None => notes.push("The formula gives the count alone, without moves.".into()),
        }
        paragraphs
            .extend([aligned(&methods_table(runs)), notes.iter().map(|note| format!("{note}\n")).collect()]);
        paragraphs.retain(|paragraph| !paragraph.is_empty());

        let exit = match verdict {
            Verdict { disagreement: Some(_), .. } => Exit::CheckFailed,
            Verdict { wrong_model: Some(_), .. } => Exit::No,
            _ if runs.iter().any(|run| run.model.is_some() && !run.status.is_proved())
                && verdict.status == Status::Optimal =>
            {
                Exit::Undecided
            }
            _ => verdict.status.into(),
        };
        let json = json!({
            "status": verdict.status,
            "optimum": verdict.optimum,
            "agree": verdict.agree(),
            "reason": verdict.disagreement.as_ref().or(verdict.wrong_model.as_ref()),
            "methods": runs,
            "left_out": left_out.iter().map(|(method, reason)| json!({"method": method, "reason": reason})).collect::<Vec<_>>(),
            "notes": notes,
        });
        let mut report = Report::new(exit, json, paragraphs.join("\n"));
        report.extend(facts);
        report.extend(description.facts);
        moves.into_iter().for_each(|moves| report.json["moves"] = json!(moves));
        report
    }
}

pub fn headline<P: Puzzle>(
    puzzle: &P,
    CrossCheck { verdict, runs, plan, .. }: &CrossCheck<P::Move>,
) -> String {
    let (title, proofs) = (
        puzzle.title(),
        runs.iter().filter(|run| run.status.is_proved() && run.optimum == verdict.optimum).count(),
    );
    let confirmed = if proofs > 1 { format!(", confirmed by {proofs} methods") } else { String::new() };
    let amount = verdict.optimum.as_ref().map_or(String::new(), |cost| {
        match plan.as_ref().filter(|plan| plan.length != *cost) {
            Some(plan) => format!("a cost of {cost} in {}", counted(&plan.length, "move")),
            None => counted(cost.brief(), "move"),
        }
    });
    let answer = match (&verdict.disagreement, verdict.status) {
        (Some(reason), _) => format!("The methods disagree on {title}, so nothing is claimed. {reason}"),
        (_, Status::Optimal) => format!("Optimal: {amount} for {title}{confirmed}"),
        (_, Status::Feasible) => format!("Feasible: {amount} for {title}, not proved to be the least"),
        (_, Status::Infeasible) => format!("Infeasible: there is no solution for {title}{confirmed}"),
        _ => format!("Unknown: no method decided {title}"),
    };
    verdict
        .wrong_model
        .as_ref()
        .map_or(answer.clone(), |reason| format!("Your model is wrong. {reason}\n{answer}"))
}

fn fact_lines(facts: &serde_json::Map<String, serde_json::Value>) -> String {
    let line = |(name, value): (&String, &serde_json::Value)| {
        let spelt = |value: &serde_json::Value| {
            serde_json::from_value::<Count>(value.clone())
                .map_or("endlessly many".to_owned(), |count| count.brief())
        };
        let value =
            value.as_array().map_or_else(|| spelt(value), |items| some_of(items.iter().map(spelt), 12));
        let label = match name.as_str() {
            "best_placements" => "Best placements of the goal",
            "shortest_solutions" => "Shortest solutions",
            "per_disk" => "Moves of each disk, largest first",
            other => other,
        };
        if value.is_empty() { value } else { format!("{label}: {value}.\n") }
    };
    facts.iter().map(line).collect()
}

fn move_lines<M: Move>(moves: &[M]) -> String {
    let cells: Vec<_> = (1..)
        .zip(moves)
        .take(MOST_MOVES_SHOWN)
        .map(|(number, step)| format!("{number:>3}. {}", step.text().replace(' ', " -> ")))
        .collect();
    let width = cells.iter().map(String::len).max().unwrap_or(1) + 2;
    let lines = cells.chunks((80 / width).max(1)).map(|line| {
        joined(line.iter().map(|cell| format!("{cell:width$}")), "").trim_end().to_owned() + "\n"
    });
    let rest = (moves.len() > cells.len())
        .then(|| format!("     ... and {} more; --moves FILE writes them all\n", moves.len() - cells.len()));
    lines.chain(rest).collect()
}

pub fn methods_table(runs: &[Run]) -> Vec<Vec<String>> {
    let line = |run: &Run| {
        let size = run
            .size
            .map(|size| format!("{} rows, {} columns", size.rows, size.columns))
            .or(run.states.map(|states| counted(states, "state")));
        let (evidence, bound) = (
            run.evidence.map(|evidence| evidence.to_string()),
            run.relaxation.map(|bound| significant(bound, 6)),
        );
        row![
            run.name(),
            run.answer(),
            evidence.unwrap_or_default(),
            size.unwrap_or_default(),
            bound.unwrap_or_default(),
            format!("{:.3}", run.seconds)
        ]
    };
    [row!["method", "answer", "evidence", "size", "LP bound", "seconds"]]
        .into_iter()
        .chain(runs.iter().map(line))
        .collect()
}
