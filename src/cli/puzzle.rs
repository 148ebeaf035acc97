//! What the three puzzle commands share: their flags, files and output.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::report::{Exit, Report};
use super::run_context::Context;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Logic;
use crate::base::source::Source;
use crate::base::table::{aligned, row};
use crate::base::text::{counted, joined, significant, some_of};
use crate::puzzles::{
    Approach, Count, CrossCheck, Formulation, Method, Move, Plan, Puzzle, Reach, Replay, Request, Run,
    Verdict, cross_check, data_text, judge_moves,
};
use crate::solve::Status;
use crate::web::pages;

const MOST_MOVES_LISTED: u64 = 100_000;
const MOST_MOVES_SHOWN: usize = 60;
const MOST_MOVES_WRITTEN: u64 = 10_000_000_000;
const MOST_PIECES_DRAWN: f64 = 10_000.0;
const MOST_PIECES_CHECKED: f64 = 1e11;
/// Of pieces times moves.
const MOST_ANIMATED: f64 = 1e7;

#[derive(clap::Args)]
pub struct PuzzleArgs {
    /// The methods to run; by default each that is quick
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// Which of the puzzle's bundled models the MIP uses
    #[arg(long, value_enum, value_name = "NAME")]
    formulation: Option<Formulation>,
    /// Your own model in that formulation's place: the same data in, the same variable out
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How the model's disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    logic: Logic,
    /// Write the model's data as JSON, for solve, explain, export, tree and diff
    #[arg(long, value_name = "FILE")]
    dump_data: Option<PathBuf>,
    /// With --dump-data for `steps`: this many steps, not the first horizon that the MIP finds to fit
    #[arg(long, value_name = "STEPS", requires = "dump_data")]
    horizon: Option<u64>,
    /// Give the minimum alone, without the moves
    #[arg(long)]
    count: bool,
    /// Write the moves, one a line; - is stdout
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Judge a file of moves
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moves", "dump_data", "svg", "html", "model"])]
    check: Option<PathBuf>,
    /// Write a picture of the solution
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page that animates the solution
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl PuzzleArgs {
    /// Unless other methods were asked for, runs this one alone, and lists no moves.
    pub fn briefly_by(&mut self, method: Method) {
        self.method.extend(self.method.is_empty().then_some(method));
        self.count = true;
    }

    pub fn run<P: Puzzle>(&self, puzzle: &P, context: &mut Context) -> Result<Report> {
        context.options.logic = self.logic;
        let model = self.model.as_ref().map(|path| context.files.source(path)).transpose()?;
        let mut request = Request {
            methods: self.method.clone(),
            formulation: self.formulation,
            model,
            is_optional: false,
        };
        if let Some(path) = &self.check {
            return check(puzzle, &context.files.source(path)?, request, context);
        }
        context.files.claim([&self.dump_data, &self.moves, &self.svg, &self.html])?;
        if (self.svg.is_some() || self.html.is_some()) && puzzle.pieces() > MOST_PIECES_DRAWN {
            return Err(too_large(format!(
                "{} is past the limit of {MOST_PIECES_DRAWN} pieces in a picture",
                puzzle.title()
            )));
        }
        let dumped = self.dump_data.as_ref().map(|_| formulation_to_dump(puzzle, &request)).transpose()?;
        if dumped == Some(Formulation::Steps) && self.horizon.is_none() {
            request.formulation = dumped;
        }
        let checked = cross_check(puzzle, &request, &context.options)?;
        context.backstop.disarm();
        let moves = checked
            .plan
            .as_ref()
            .filter(|plan| plan.is_within(MOST_MOVES_LISTED))
            .map(|plan| plan.moves().collect::<Vec<_>>());
        let mut report = self.report(puzzle, &checked, moves.as_deref());

        if let Some((path, formulation)) = self.dump_data.as_ref().zip(dumped) {
            let (modelled, horizon) = (
                puzzle.modelled(formulation),
                self.horizon.or(checked.runs.iter().find_map(|run| run.horizon)),
            );
            context.files.write_text(path, &data_text(&(modelled.data)(horizon.unwrap_or(0))))?;
            report.text += &format!(
                "\nWrote the data for `puzzlemip solve {} --data {}`.\n",
                modelled.file,
                path.display()
            );
        }
        if checked.verdict.optimum.is_none() {
            let unwritten = [&self.moves, &self.svg, &self.html].into_iter().flatten();
            report.warnings.extend(
                unwritten.map(|path| format!("there is no solution, so `{}` is not written", path.display())),
            );
            return Ok(report);
        }
        let plan = || {
            checked.plan.as_ref().ok_or_else(|| {
                Error::invalid("the methods that ran give no moves")
                    .advise("add `search` or `mip` to --method")
            })
        };
        if let Some(path) = &self.moves {
            write_moves(puzzle, plan()?, checked.verdict.optimum.as_ref(), path, context)?;
        }
        let drawn = || {
            plan().and(moves.as_deref().ok_or_else(|| {
                too_large(format!("past the limit of {MOST_MOVES_LISTED} moves in a picture"))
            }))
        };
        if let Some(path) = &self.svg {
            context.files.write_text(path, &puzzle.picture(drawn()?).svg(&puzzle.title()).into_string())?;
        }
        if let Some(path) = &self.html {
            if drawn()?.len() as f64 * puzzle.pieces() > MOST_ANIMATED {
                return Err(too_large(format!(
                    "past the limit of {MOST_ANIMATED} pieces times moves in an animation"
                )));
            }
            context.files.write_text(
                path,
                &pages::solution(
                    puzzle,
                    drawn()?,
                    &headline(puzzle, &checked),
                    &methods_table(&checked.runs),
                ),
            )?;
        }
        Ok(report)
    }

    fn report<P: Puzzle>(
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

fn too_large(message: String) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}

fn formulation_to_dump<P: Puzzle>(puzzle: &P, request: &Request) -> Result<Formulation> {
    let approach = request.approach(puzzle, Method::Mip)?;
    match (approach, puzzle.reach(approach)) {
        (_, Reach::Beyond(limit)) => {
            Err(too_large(format!("`{approach}` has no data for {}: {limit}", puzzle.title())))
        }
        (Approach::Mip(formulation), _) => Ok(formulation),
        _ => Ok(P::FORMULATIONS[0]),
    }
}

fn headline<P: Puzzle>(puzzle: &P, CrossCheck { verdict, runs, plan, .. }: &CrossCheck<P::Move>) -> String {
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

fn methods_table(runs: &[Run]) -> Vec<Vec<String>> {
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

/// Streams the moves through the rules and into the file.
fn write_moves<P: Puzzle>(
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

fn check<P: Puzzle>(puzzle: &P, file: &Source, mut request: Request, context: &Context) -> Result<Report> {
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
