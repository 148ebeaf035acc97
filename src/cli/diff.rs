//! `diff`

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::files::{Files, csv_text};
use super::input::{Loaded, ModelArgs};
use super::report::{Exit, Report, assignment, object};
use super::run_context::{Context, is_interrupted};
use super::worker::{Failure, Job, Task};
use crate::analysis::diff::{
    Counterexample, Difference, NamedPoint, Verdict, compared_entries, diff, reformulate_with_any_epsilon,
};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::table::row;
use crate::base::text::{joined, number, significant, some_of};
use crate::lang::Data;

const TIME_FOR_EACH: Duration = Duration::from_secs(20);
const MEMORY_FOR_EACH: u64 = 3 << 30;
/// A longer point is shown by its non-zero entries.
const MOST_SHOWN: usize = 12;

#[derive(clap::Args)]
#[command(override_usage = "puzzlemip diff [OPTIONS] <REFERENCE MODEL> <CANDIDATE>...")]
pub struct Args {
    #[command(flatten)]
    reference: ModelArgs,
    /// The models to hold against it, each with 20 s unless --time-limit says otherwise
    #[arg(required = true, value_name = "CANDIDATE")]
    candidates: Vec<PathBuf>,
    /// Compare only these variables; all others are helpers
    #[arg(long, value_name = "X,Y")]
    on: Vec<String>,
    /// Write the verdicts as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct DiffTask {
    reference: Source,
    candidate: Source,
    data: Data,
    compared: Vec<usize>,
}

impl DiffTask {
    pub fn perform(self, options: &Options) -> Result<Difference> {
        let reference = Loaded::new(self.reference, &self.data, options)?;
        let candidate = Loaded::new(self.candidate, &Data { lenient: true, ..self.data }, options)?;
        diff(reference.model(), candidate.model(), &self.compared, options)
    }
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let (source, data) = self.reference.read(context)?;
        self.candidates.iter().for_each(|path| context.files.protect(path));
        context.files.claim([&self.csv])?;
        // A fault in the reference is the teacher's, and must not be marked against every candidate.
        let reference = Loaded::new(source.clone(), &data, &context.options)?;
        _ = reformulate_with_any_epsilon(reference.model(), &context.options)?;
        let compared = compared_entries(
            reference.model(),
            &self.on.iter().flat_map(|list| split_names(list)).collect::<Vec<_>>(),
        )?;

        let options = Options {
            time_limit: context.options.time_limit.or(Some(TIME_FOR_EACH)),
            ..context.options.clone()
        };
        let (finished, progress) = (AtomicUsize::new(0), &context.progress);
        let mark = |path: &PathBuf| {
            let candidate = if is_interrupted() {
                Err(Failure::Stopped)
            } else {
                Files::new(options.limits, false)
                    .source(path)
                    .map_err(|error| if error.is_stop() { Failure::Stopped } else { Failure::Refused(error) })
            };
            let task = |candidate| {
                Task::Diff(DiffTask {
                    reference: source.clone(),
                    candidate,
                    data: data.clone(),
                    compared: compared.clone(),
                })
            };
            let result = candidate.and_then(|candidate| {
                Job { task: task(candidate), options: options.clone(), most_bytes: Some(MEMORY_FOR_EACH) }
                    .run(is_interrupted)
            });
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            progress.show(|| format!("{done} of {} compared", self.candidates.len()));
            result.unwrap_or_else(|failure| failed(&failure))
        };
        let marks: Vec<(&Path, Difference)> =
            self.candidates.par_iter().with_max_len(1).map(|path| (path.as_path(), mark(path))).collect();

        if let Some(path) = &self.csv {
            context.files.write_text(path, &csv_text(&table(&marks)))?;
        }
        let all_are = |verdicts: &[Verdict]| marks.iter().all(|(_, mark)| verdicts.contains(&mark.verdict));
        let exit =
            match (all_are(&[Verdict::Equivalent]), all_are(&[Verdict::Equivalent, Verdict::Undecided])) {
                (true, _) => Exit::Yes,
                (_, true) => Exit::Undecided,
                _ => Exit::No,
            };
        let paragraph = |(path, mark): &(&Path, Difference)| {
            format!(
                "{}: {}\n  {}\n",
                path.display(),
                verdict_name(mark).replace('_', " "),
                joined(sentences(mark), "\n  ")
            )
        };
        let mut report = Report::new(
            exit,
            json!({"results": marks.iter().map(result_json).collect::<Value>()}),
            marks.iter().map(paragraph).collect(),
        );
        report.warn(reference.warnings());
        Ok(report)
    }
}

/// Splits at the commas that are not inside subscripts.
fn split_names(list: &str) -> Vec<String> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from("[(".contains(c)) - i32::from("])".contains(c));
        c == ',' && depth == 0
    };
    list.split(is_separator).map(|name| name.trim().to_owned()).collect()
}

fn failed(failure: &Failure) -> Difference {
    let (verdict, reason) = match failure {
        Failure::Stopped => (Verdict::Undecided, "it was stopped before a proof".to_owned()),
        Failure::Crashed => (
            Verdict::Error,
            format!("its process ended abnormally, as it does past {} GB of memory", MEMORY_FOR_EACH >> 30),
        ),
        Failure::Refused(error) => (
            Verdict::Error,
            error.one_line() + &error.hint().map_or(String::new(), |hint| format!("; {hint}")),
        ),
    };
    Difference { verdict, reason: Some(reason), ..Difference::default() }
}

fn verdict_name(mark: &Difference) -> String {
    json!(mark.verdict).as_str().unwrap_or_default().to_owned()
}

fn spell(point: &NamedPoint) -> String {
    if point.len() <= MOST_SHOWN {
        return assignment(point.clone(), MOST_SHOWN);
    }
    let nonzero: Vec<_> = point.iter().filter(|entry| entry.1 != 0.0).cloned().collect();
    let rest = if nonzero.is_empty() || nonzero.len() == point.len() { "" } else { " (the rest 0)" };
    assignment(nonzero, 40) + rest
}

fn sentences(mark: &Difference) -> Vec<String> {
    let mut sentences = Vec::new();
    if mark.verdict == Verdict::Equivalent {
        let tolerance =
            mark.tolerance.map_or(String::new(), |tolerance| format!(", to within {}", number(tolerance)));
        sentences.push(format!("Proved: the same points, with the same objective{tolerance}."));
    }
    if let Some(Counterexample { point, broken }) = &mark.wrongly_allowed {
        sentences.push(format!("Yours allows {}, which breaks {}.", spell(point), some_of(broken, 5)));
    }
    if let Some(Counterexample { point, broken }) = &mark.wrongly_forbidden {
        sentences.push(format!(
            "Yours forbids the legal point {}, through {}.",
            spell(point),
            some_of(broken, 5)
        ));
    }
    if let Some((point, values)) = &mark.objective {
        let [theirs, ours] = values.map(|value| value.map_or("unbounded".to_owned(), number));
        sentences.push(format!(
            "The points are the same, but at {} your objective is {ours}, not {theirs}.",
            spell(point)
        ));
    }
    let is_half_decided = matches!(mark.verdict, Verdict::TooLoose | Verdict::TooTight);
    sentences.extend(mark.reason.as_ref().map(|reason| {
        if is_half_decided { format!("The other direction is open: {reason}.") } else { reason.clone() }
    }));
    if let ([Some(theirs), Some(ours)], Verdict::Equivalent) = (mark.relaxations, mark.verdict) {
        sentences.push(format!(
            "LP bound: yours {}, the reference's {}.",
            significant(ours, 8),
            significant(theirs, 8)
        ));
    }
    sentences
}

fn broken(mark: &Difference) -> Vec<String> {
    [&mark.wrongly_allowed, &mark.wrongly_forbidden]
        .into_iter()
        .flatten()
        .flat_map(|found| found.broken.clone())
        .collect()
}

fn result_json((path, mark): &(&Path, Difference)) -> Value {
    let point = |found: &Option<Counterexample>| found.as_ref().map(|found| object(found.point.clone()));
    json!({
        "file": path.to_string_lossy(),
        "verdict": mark.verdict,
        "wrongly_allowed": point(&mark.wrongly_allowed),
        "wrongly_forbidden": point(&mark.wrongly_forbidden),
        "broken": broken(mark),
        "objective": mark.objective.as_ref().map(|(point, values)| json!({"point": object(point.clone()), "reference": values[0], "candidate": values[1]})),
        "relaxation": {"reference": mark.relaxations[0], "candidate": mark.relaxations[1]},
        "tolerance": mark.tolerance,
        "reason": mark.reason,
    })
}

fn table(marks: &[(&Path, Difference)]) -> Vec<Vec<String>> {
    let line = |(path, mark): &(&Path, Difference)| {
        let [theirs, ours] = mark.relaxations.map(|bound| bound.map_or(String::new(), number));
        row![
            path.display(),
            verdict_name(mark),
            joined(broken(mark), "; "),
            ours,
            theirs,
            joined(sentences(mark), " ")
        ]
    };
    [row!["file", "verdict", "broken", "lp_bound", "reference_lp_bound", "explanation"]]
        .into_iter()
        .chain(marks.iter().map(line))
        .collect()
}
