//! `compare`: a puzzle and sizes in, a table of its methods out. Each run has a process of its own.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, FromArgMatches};
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::parameters::{argument, formulations, typed};
use super::reply::{Exit, Form, Reply};
use crate::base::error::Result;
use crate::base::options::{Logic, Options};
use crate::present::{comparison_header, comparison_line};
use crate::process::child::{self, Task};
use crate::process::is_interrupted;
use crate::puzzles::compare::{CompareOptions, Host, MOST_SIZES, Trial};
use crate::puzzles::{Method, Puzzle, Run};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = puzzles())]
    puzzle: Puzzle,
    /// The sizes: rows, side or disks
    #[arg(value_name = "FROM..TO", value_parser = sizes)]
    sizes: RangeInclusive<u64>,
    /// The methods to run; by default all. Each run has 10 s unless --time-limit says otherwise
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// The bundled models to run; by default all of the puzzle's
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = formulations())]
    formulation: Vec<String>,
    /// The linearisations to run each model with
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',', default_value = "auto")]
    logic: Vec<Logic>,
    /// Your own model, in the place of the first formulation
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// A formula in n for the optimum, to be tested at each size
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    conjecture: Option<String>,
    #[command(flatten)]
    variants: Variants,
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

fn puzzles() -> impl TypedValueParser<Value = Puzzle> {
    PossibleValuesParser::new(Puzzle::all().map(Puzzle::name)).try_map(|name| Puzzle::named(&name))
}

fn sizes(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    match (from.parse::<u64>(), to.trim_start_matches('=').parse::<u64>()) {
        (Ok(from), Ok(to)) if from <= to && to - from < MOST_SIZES => Ok(from..=to),
        _ => Err(format!("expected a rising range of up to {MOST_SIZES} sizes, such as 4..9")),
    }
}

/// A flag for each parameter that varies some puzzle's standard instance.
struct Variants(ArgMatches);

impl clap::Args for Variants {
    fn augment_args(mut command: clap::Command) -> clap::Command {
        for about in Puzzle::all().map(Puzzle::about) {
            for parameter in about.variants() {
                if command.get_arguments().all(|known| known.get_id() != parameter.name) {
                    let help = format!("{} (for {})", parameter.help, about.name);
                    command = command.arg(argument(parameter).help(help));
                }
            }
        }
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Variants {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let variant = typed(self.puzzle.about().variants(), &self.variants.0, &mut context.files)?;
        let mut what = CompareOptions::new()
            .methods(self.method)
            .formulations(self.formulation)
            .logics(self.logic)
            .arguments(variant);
        if let Some(path) = &self.model {
            what = what.model(context.files.source(path)?);
        }
        if let Some(formula) = &self.conjecture {
            what = what.conjecture(formula);
        }
        let outputs = [&self.csv, &self.svg, &self.html];
        context.files.claim(&outputs)?;

        let has_question = self.conjecture.is_some() || self.model.is_some();
        let has_purpose = has_question || outputs.iter().any(|path| path.is_some());
        let mut host = Children { puzzle: self.puzzle, context, has_purpose };
        let comparison = self.puzzle.compare_on(&mut host, self.sizes, &what, &context.options)?;
        context.files.write_text(self.csv.as_ref(), || Ok(comparison.csv()))?;
        context.files.write_text(self.svg.as_ref(), || Ok(comparison.svg()))?;
        context.files.write_text(self.html.as_ref(), || Ok(comparison.html()))?;
        Ok(context.form.reply(&comparison, &[]))
    }
}

#[derive(Serialize, Deserialize)]
pub struct TrialTask {
    puzzle: String,
    trial: Trial,
}

impl Task for TrialTask {
    const NAME: &str = "trial";
    const MOST_BYTES: Option<u64> = None;
    type Output = Run;

    fn perform(self, options: &Options) -> Result<Run> {
        self.trial.run(Puzzle::named(&self.puzzle)?, options)
    }
}

/// Runs each trial in a child, and prints its row as it finishes.
struct Children<'a> {
    puzzle: Puzzle,
    context: &'a Context,
    /// Once the pipe is closed, only a question for the exit code or a file is worth going on for.
    has_purpose: bool,
}

impl Children<'_> {
    fn show(&self, line: &str) {
        let Context { form, files, progress, .. } = self.context;
        let is_shown = *form == Form::Text && !files.stdout_is_taken();
        if is_shown && !progress.print(line) && !self.has_purpose {
            Exit::Yes.now();
        }
    }
}

impl Host for Children<'_> {
    fn begin(&mut self) {
        self.show(&comparison_header());
    }

    fn run(&mut self, trial: &Trial, name: &str, options: &Options) -> Result<Option<Run>> {
        let task = TrialTask { puzzle: self.puzzle.name().to_owned(), trial: trial.clone() };
        child::run(&task, &options.settings, || {
            self.context.progress.show(|| format!("n = {}, {name}", trial.size));
            is_interrupted()
        })
    }

    fn finished(&mut self, size: u64, run: &Run) {
        self.show(&comparison_line(size, run));
    }
}
