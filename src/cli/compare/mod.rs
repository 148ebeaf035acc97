//! `compare`

mod charts;
mod table;

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::files::csv_text;
use super::instances::{Kind, Standard, WithPuzzle};
use super::report::{Exit, Report};
use super::run_context::{Context, is_interrupted};
use super::worker::{Failure, Job, Task};
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::base::text::number;
use crate::base::tolerance::difference;
use crate::lang::Program;
use crate::puzzles::{self, Approach, Formulation, Method, Puzzle, Reach, Run, Verdict, judge};
use crate::web::pages;

const TIME_FOR_EACH: Duration = Duration::from_secs(10);
const MOST_SIZES: u64 = 10_000;

#[derive(clap::Args)]
pub struct Args {
    puzzle: Kind,
    /// The sizes: rows, side or disks
    #[arg(value_name = "FROM..TO", value_parser = sizes)]
    sizes: RangeInclusive<u64>,
    /// The methods to run; by default all. Each run has 10 s unless --time-limit says otherwise
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// The bundled models to run; by default all of the puzzle's
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',')]
    formulation: Vec<Formulation>,
    /// The linearisations to run each model with
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',', default_value = "auto")]
    logic: Vec<Logic>,
    /// Your own model, in the place of the first formulation
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A formula in n for the optimum, to be tested at each size
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    conjecture: Option<String>,
    /// For hanoi: the colours of the posts
    #[arg(long, default_value = "RBN")]
    posts: String,
    /// Write the table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write charts of time and of the LP bound
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page with the charts and the table
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn sizes(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    match (from.parse::<u64>(), to.trim_start_matches('=').parse::<u64>()) {
        (Ok(from), Ok(to)) if from <= to && to - from < MOST_SIZES => Ok(from..=to),
        _ => Err(format!("expected a rising range of up to {MOST_SIZES} sizes, such as 4..9")),
    }
}

/// One method with its settings, through all the sizes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Contender {
    approach: Approach,
    logic: Logic,
    model: Option<Source>,
}

#[derive(Serialize, Deserialize)]
pub struct MethodTask {
    instance: Standard,
    contender: Contender,
}

/// The runs at one size, and what they prove together.
pub struct Round {
    pub n: u64,
    pub runs: Vec<Run>,
    pub verdict: Verdict,
    pub conjectured: Option<f64>,
}

impl MethodTask {
    /// The inner error is the method's limit, if the size is beyond it.
    pub fn perform(self, options: &Options) -> Result<Result<Run, String>> {
        self.instance.with((&self.contender, options))
    }
}

impl WithPuzzle for (&Contender, &Options) {
    type Output = Result<Run, String>;

    fn apply<P: Puzzle>(self, puzzle: &P) -> Result<Self::Output> {
        let (Contender { approach, model, .. }, options) = self;
        if let Reach::Beyond(limit) = puzzle.reach(*approach) {
            return Ok(Err(limit));
        }
        Ok(Ok(puzzles::run(puzzle, *approach, model.as_ref(), options)?.0))
    }
}

impl WithPuzzle for (&Args, Option<Source>) {
    type Output = Vec<Contender>;

    fn apply<P: Puzzle>(self, _: &P) -> Result<Vec<Contender>> {
        let (args, mut model) = self;
        let runs = |method: Method| args.method.is_empty() || args.method.contains(&method);
        let formulations = match &args.formulation[..] {
            [] if model.is_some() => &P::FORMULATIONS[..1],
            [] if runs(Method::Mip) => P::FORMULATIONS,
            named => named,
        };
        // A user's model is always held to another method.
        let referee = model.is_some() && !runs(Method::Search) && !runs(Method::Formula);
        let mut contenders = Vec::new();
        for formulation in formulations {
            let (approach, model) = (formulation.of::<P>()?, model.take());
            contenders.extend(args.logic.iter().map(|&logic| Contender {
                approach,
                logic,
                model: model.clone(),
            }));
        }
        let others = [Approach::Search, Approach::Formula]
            .into_iter()
            .filter(|approach| referee || runs(approach.method()));
        contenders.extend(others.map(|approach| Contender { approach, logic: Logic::Auto, model: None }));
        Ok(contenders)
    }
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let model = self.model.as_ref().map(|path| context.files.source(path)).transpose()?;
        context.files.claim([&self.csv, &self.svg, &self.html])?;
        self.instance(*self.sizes.end()).with((&self, None))?;
        let mut contenders = self.instance(*self.sizes.start()).with((&self, model))?;
        let conjecture = self.conjecture.as_ref().map(|text| Source::new("the conjecture", text));
        let guesses = self.sizes.clone().map(|n| {
            conjecture.as_ref().map(|text| Program::function_of_n(text, n, &context.options)).transpose()
        });
        let guesses = guesses.collect::<Result<Vec<_>>>()?;

        // Once the pipe is closed, only a question for the exit code or a file is worth going on for.
        let has_purpose = conjecture.is_some()
            || [&self.model, &self.csv, &self.svg, &self.html].iter().any(|path| path.is_some());
        let show = |cells: &[String]| {
            let is_shown = !context.json && !context.files.stdout_is_taken();
            if is_shown && !context.progress.print(&table::line(cells)) && !has_purpose {
                std::process::exit(Exit::Yes as i32);
            }
        };
        show(&table::header());
        let (mut rounds, mut notes) = (Vec::new(), Vec::new());
        for (n, conjectured) in self.sizes.clone().zip(guesses).take_while(|_| !is_interrupted()) {
            let (mut runs, mut survivors) = (Vec::new(), Vec::new());
            for contender in contenders.drain(..).take_while(|_| !is_interrupted()) {
                match self.race(n, &contender, context)? {
                    Ok(run) if is_interrupted() && !run.status.is_proved() => {}
                    Ok(run) => {
                        show(&table::cells(n, &run));
                        survivors.extend(run.note.is_none().then_some(contender));
                        runs.push(run);
                    }
                    Err(limit) => {
                        notes.push(format!("From n = {n} on, `{}` is left out: {limit}.", contender.approach))
                    }
                }
            }
            contenders = survivors;
            rounds.push(Round { n, verdict: judge(&runs), runs, conjectured });
        }
        let mut report = self.report(&rounds, &notes);
        self.write_files(&rounds, &report.text, context)?;
        report.text.insert(0, '\n');
        Ok(report)
    }

    fn instance(&self, n: u64) -> Standard {
        Standard { kind: self.puzzle, n, posts: self.posts.clone() }
    }

    /// One run in a process of its own. A run that did not finish has a note, and its method is dropped.
    fn race(&self, n: u64, contender: &Contender, context: &Context) -> Result<Result<Run, String>> {
        let limit = context.options.time_limit.unwrap_or(TIME_FOR_EACH);
        let (options, started) =
            (context.options.clone().logic(contender.logic).time_limit(limit), Instant::now());
        let unfinished = Run::unfinished(contender.approach, contender.model.as_ref(), &options);
        let job = Job {
            task: Task::Method(MethodTask { instance: self.instance(n), contender: contender.clone() }),
            options,
            most_bytes: None,
        };
        let result = job.run::<Result<Run, String>>(|| {
            context.progress.show(|| format!("n = {n}, {}", unfinished.name()));
            is_interrupted()
        });
        let is_late = |run: &Run| {
            !run.status.is_proved() && run.fault.is_none() && run.seconds >= 0.95 * limit.as_secs_f64()
        };
        let given_up = |note: &str| Run {
            seconds: started.elapsed().as_secs_f64(),
            note: Some(note.into()),
            ..unfinished.clone()
        };
        Ok(match result {
            Ok(Ok(run)) if is_late(&run) => Ok(Run { note: Some("out of time".into()), ..run }),
            Ok(result) => result,
            Err(Failure::Stopped) => Ok(given_up("out of time")),
            Err(Failure::Crashed) => Ok(given_up("ended abnormally")),
            Err(Failure::Refused(error)) if error.kind() == crate::ErrorKind::TooLarge => {
                Err(error.to_string())
            }
            Err(Failure::Refused(error)) => return Err::<_, Error>(error),
        })
    }

    fn report(&self, rounds: &[Round], notes: &[String]) -> Report {
        let first = |fault: fn(&Round) -> Option<String>| {
            rounds.iter().find_map(|round| Some((round.n, fault(round)?)))
        };
        let disagreement = first(|round| round.verdict.disagreement.clone());
        let (wrong_model, wrong_guess) =
            (first(|round| round.verdict.wrong_model.clone()), first(Round::refutation));
        let open: Vec<u64> = self
            .sizes
            .clone()
            .filter(|&n| !rounds.iter().any(|round| round.n == n && round.verdict.status.is_proved()))
            .collect();
        let mut lines = vec![match &disagreement {
            Some((n, reason)) => format!("The methods disagree at n = {n}. {reason}."),
            None => "The bundled methods agree wherever they finished.".to_owned(),
        }];
        lines.extend(
            wrong_model
                .as_ref()
                .map(|(n, reason)| format!("Your model is first wrong at n = {n}. {reason}.")),
        );
        lines.extend(self.conjecture.as_ref().map(|text| match &wrong_guess {
            Some((n, reason)) => format!("The conjecture {text} is false at n = {n}: {reason}."),
            None => format!(
                "The conjecture {text} holds at every size that was decided, which does not prove it."
            ),
        }));
        lines.extend(open.first().map(|n| {
            format!("No method decided n = {n}{}.", if is_interrupted() { ": interrupted" } else { "" })
        }));
        let first_difference = [&wrong_model, &wrong_guess].into_iter().flatten().map(|found| found.0).min();
        let exit = match () {
            () if disagreement.is_some() => Exit::CheckFailed,
            () if first_difference.is_some() => Exit::No,
            () if is_interrupted() || !open.is_empty() => Exit::Undecided,
            () => Exit::Yes,
        };
        let with_size = |n: u64, run: &Run| {
            let mut json = json!(run);
            (json["n"], json["gap"]) = (json!(n), json!(table::root_gap(run)));
            json
        };
        let runs: Vec<_> =
            rounds.iter().flat_map(|round| round.runs.iter().map(|run| with_size(round.n, run))).collect();
        let json = json!({"runs": runs, "agree": disagreement.is_none() && wrong_model.is_none(), "first_difference": first_difference, "notes": notes});
        Report::new(exit, json, lines.iter().chain(notes).map(|line| format!("{line}\n")).collect())
    }

    fn write_files(&self, rounds: &[Round], summary: &str, context: &Context) -> Result<()> {
        if let Some(path) = &self.csv {
            context.files.write_text(path, &csv_text(&table::exact(rounds)))?;
        }
        let title = format!("Methods compared, by {}", self.puzzle.unit());
        let picture =
            charts::charts(rounds, self.puzzle.unit(), self.conjecture.as_deref()).svg(&title).into_string();
        if let Some(path) = &self.svg {
            context.files.write_text(path, &picture)?;
        }
        self.html.as_ref().map_or(Ok(()), |path| {
            context
                .files
                .write_text(path, &pages::comparison(&title, summary, &picture, &table::rounded(rounds)))
        })
    }
}

impl Round {
    /// How the conjecture fails at this size, if it does.
    fn refutation(&self) -> Option<String> {
        let guess = self.conjectured.filter(|_| self.verdict.status.is_proved())?;
        let Some(optimum) = &self.verdict.optimum else {
            return Some(format!("it says {}, but there is no solution", number(guess)));
        };
        let holds = difference(guess, optimum.to_f64()).abs() <= 1e-9;
        (!holds).then(|| format!("it says {}, but the optimum is {}", number(guess), optimum.brief()))
    }
}
