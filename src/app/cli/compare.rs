//! `compare`: a puzzle and sizes in, or models and the values of a parameter; a table of runs out.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{ArgMatches, FromArgMatches};

use super::context::Context;
use super::model_args::DataArgs;
use super::parameters::{argument, formulations, typed};
use super::reply::Reply;
use super::trials::Children;
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Solver};
use crate::base::text::joined;
use crate::puzzles::Puzzle;
use crate::questions::compare::{
    CompareOptions, Findings, MOST_VALUES, Program, Setting, SweepOptions,
};
use crate::solve::{Cost, Method};

#[derive(clap::Args)]
pub struct Args {
    /// A puzzle and its sizes, as in `coins 4..9`; or models and the values of a parameter, as in
    /// `a.lpl b.lpl n=1..10`, `rate=0..1:0.25` or `eps=0,10,25`
    #[arg(value_name = "WHAT", required = true)]
    what: Vec<PathBuf>,
    /// The linearisations to run each model with
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',', default_value = "auto")]
    logic: Vec<Logic>,
    /// A formula for the optimum, in n or the parameter's name, to be tested at each value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    conjecture: Option<String>,
    /// Your own program, as in 'python3 own.py {rate}', with the parameter's name or n in braces.
    /// The last line that it prints is its answer
    #[arg(long, value_name = "COMMAND", value_parser = program)]
    against: Option<Program>,
    /// Write the table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write charts of the time, and of the optimum with its LP bound
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page with the charts and the table
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten, next_help_heading = "For a puzzle")]
    of_a_puzzle: PuzzleArgs,
    /// The engines to run each model by
    #[arg(
        long,
        value_enum,
        value_name = "A,B",
        value_delimiter = ',',
        help_heading = "For models"
    )]
    solver: Vec<Solver>,
    #[command(flatten, next_help_heading = "For models")]
    data: DataArgs,
}

#[derive(clap::Args)]
struct PuzzleArgs {
    /// The methods to run; by default all but cp
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// The bundled models to run; by default all of the puzzle's
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = formulations())]
    formulation: Vec<String>,
    /// Your own model, in the place of the first formulation
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    #[command(flatten)]
    variants: Variants,
}

fn program(text: &str) -> Result<Program, &'static str> {
    Program::of_command(text).ok_or("expected a command, with each quote closed")
}

fn sizes(text: &str) -> Result<RangeInclusive<u64>> {
    let (from, to) = text.split_once("..").unwrap_or((text, text));
    match (from.parse::<u64>(), to.trim_start_matches('=').parse::<u64>()) {
        (Ok(from), Ok(to)) if from <= to && to - from < MOST_VALUES => Ok(from..=to),
        _ => Err(Error::invalid(format!(
            "expected a rising range of up to {MOST_VALUES} sizes, such as 4..9"
        ))),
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
        let words: Vec<_> = self.what.iter().map(|word| word.to_string_lossy()).collect();
        let last = words.last().map_or("", |word| word);
        let puzzle = Puzzle::named(&words[0])
            .ok()
            .filter(|_| !self.what[0].is_file() || !last.contains('='));
        match (puzzle, last.split_once('=')) {
            (Some(puzzle), _) if words.len() == 2 => self.of_puzzle(puzzle, sizes(last)?, context),
            (Some(_), _) => {
                Err(Error::invalid("a puzzle is followed by its sizes alone, such as 4..9"))
            }
            (None, Some((name, values))) => self.of_models(name.trim(), values, context),
            (None, None) => {
                let puzzles = joined(Puzzle::all().map(Puzzle::name), ", ");
                let error = Error::invalid(format!(
                    "`{}` is not a puzzle, so it needs NAME=VALUES after it, and `{last}` is \
                     not of that form",
                    words[0]
                ));
                Err(error.with_hint(format!(
                    "the puzzles are {puzzles}; after a model, give a parameter and its values, \
                     such as n=1..10"
                )))
            }
        }
    }

    fn of_puzzle(
        &self,
        puzzle: Puzzle,
        sizes: RangeInclusive<u64>,
        context: &mut Context,
    ) -> Result<Reply> {
        if !self.solver.is_empty() || self.data.is_given() {
            let error = Error::invalid(
                "--solver, --set, --data, --epsilon and --strict are for model files",
            );
            return Err(error.advise("a puzzle's engines are chosen with --method"));
        }
        let PuzzleArgs { method, formulation, model, variants } = &self.of_a_puzzle;
        let mut what = CompareOptions::new()
            .methods(method.clone())
            .formulations(formulation)
            .logics(self.logic.clone())
            .arguments(typed(puzzle.about().variants(), &variants.0, &mut context.files)?);
        if let Some(path) = model {
            what = what.model(context.files.source(path)?);
        }
        if let Some(formula) = &self.conjecture {
            what = what.conjecture(formula);
        }
        self.protect_inputs("n", sizes.clone().map(Setting::Size), context);
        let mut host = self.host(model.is_some(), context)?;
        let options = &host.context.options;
        let findings = puzzle.compare_on(&mut host, sizes, &what, self.against.clone(), options)?;
        self.reply(&findings, context)
    }

    fn of_models(&self, name: &str, values: &str, context: &mut Context) -> Result<Reply> {
        let PuzzleArgs { method, formulation, model, variants } = &self.of_a_puzzle;
        let of_variants = Puzzle::all().flat_map(|puzzle| puzzle.about().variants());
        let has_variant = of_variants
            .map(|parameter| variants.0.value_source(parameter.name))
            .any(|source| source == Some(ValueSource::CommandLine));
        if !method.is_empty() || !formulation.is_empty() || model.is_some() || has_variant {
            let error = Error::invalid(
                "--method, --formulation, --model and the puzzles' own flags are only for puzzles",
            );
            return Err(
                error.advise("name each model before NAME=VALUES, and its engines with --solver")
            );
        }
        let paths = &self.what[..self.what.len() - 1];
        if let Some(second) =
            paths.iter().find(|path| !path.exists() && path.to_string_lossy().contains('='))
        {
            let error = Error::invalid(format!(
                "only one parameter takes several values, not `{}` too",
                second.display()
            ));
            return Err(error.advise("give the others one each, with --set"));
        }
        let what = SweepOptions::new(name, values);
        let models =
            paths.iter().map(|path| context.files.source(path)).collect::<Result<Vec<_>>>()?;
        let mut what = what
            .data(self.data.read(&mut context.files)?)
            .solvers(self.solver.clone())
            .logics(self.logic.clone());
        if let Some(formula) = &self.conjecture {
            what = what.conjecture(formula);
        }
        let options = self.data.options(context);
        self.protect_inputs(name, Setting::list(values)?, context);
        let mut host = self.host(models.len() > 1, context)?;
        let findings = what.run_on(&mut host, &models, self.against.clone(), &options)?;
        self.reply(&findings, context)
    }

    /// Any word of the user's command may name a file that it needs.
    fn protect_inputs(
        &self,
        parameter: &str,
        settings: impl IntoIterator<Item = Setting>,
        context: &mut Context,
    ) {
        let Some(program) = &self.against else { return };
        for word in settings.into_iter().flat_map(|setting| program.words_at(parameter, &setting)) {
            // A `-` here is the program's own argument, and no second use of our stdin.
            _ = context.files.protect(word.as_ref());
        }
    }

    /// The inputs must have been read.
    fn host<'a>(&self, holds_a_model: bool, context: &'a mut Context) -> Result<Children<'a>> {
        let outputs = [&self.csv, &self.svg, &self.html];
        context.files.claim(&outputs)?;
        let has_question = holds_a_model || self.conjecture.is_some() || self.against.is_some();
        Ok(Children::new(context, has_question || outputs.iter().any(|path| path.is_some())))
    }

    fn reply(&self, findings: &Findings<impl Cost>, context: &Context) -> Result<Reply> {
        context.files.write_text(self.csv.as_ref(), || Ok(findings.csv()))?;
        context.files.write_text(self.svg.as_ref(), || Ok(findings.svg()))?;
        context.files.write_text(self.html.as_ref(), || Ok(findings.html()))?;
        Ok(context.form.reply_or_cell(findings, &findings.warnings()))
    }
}
