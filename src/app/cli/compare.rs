//! `compare`: a puzzle and sizes in, or files and the values of parameters; a table of runs out.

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
use crate::base::source::Source;
use crate::base::text::joined;
use crate::input::lang::{Data, is_puzzle};
use crate::puzzles::Puzzle;
use crate::questions::compare::{
    CompareOptions, Family, Findings, MOST_VALUES, Program, Subject, SweepOptions,
};
use crate::solve::{Cost, Method};

#[derive(clap::Args)]
pub struct Args {
    /// A puzzle and its sizes, as in `coins 4..9`; or models or a puzzle file, and the values of
    /// any parameters, as in `a.lpl b.lpl n=1..10`, `rate=0..1:0.25` or `top=1..4 high=2,5`
    #[arg(value_name = "WHAT", required = true)]
    what: Vec<PathBuf>,
    /// The linearisations to run each model with
    #[arg(long, value_enum, value_name = "A,B", value_delimiter = ',', default_value = "auto")]
    logic: Vec<Logic>,
    /// A formula for the optimum, in n or the parameters' names, to be tested at each value
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    conjecture: Option<String>,
    /// Look for the rule in the optima: a recurrence, and a formula if there is one
    #[arg(long)]
    guess: bool,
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
        let is_a_file =
            self.what[0].is_file() && words.get(1).is_none_or(|next| sizes(next).is_err());
        match (Puzzle::named(&words[0]).ok().filter(|_| !is_a_file), &words[..]) {
            (Some(puzzle), [_, range]) => self.of_puzzle(puzzle, sizes(range)?, context),
            (Some(_), _) => {
                Err(Error::invalid("a puzzle is followed by its sizes alone, such as 4..9"))
            }
            (None, _) => self.of_files(context),
        }
    }

    fn of_files(&self, context: &mut Context) -> Result<Reply> {
        let is_a_range = |path: &&PathBuf| !path.exists() && sizes(&path.to_string_lossy()).is_ok();
        if let Some(range) = self.what[1..].iter().find(is_a_range) {
            let (first, range) = (self.what[0].display(), range.display());
            let puzzles = joined(Puzzle::all().map(Puzzle::name), ", ");
            let error = Error::invalid(format!(
                "`{first}` is not a puzzle that takes sizes alone, so it needs NAME=VALUES"
            ));
            return Err(error
                .with_hint(format!("those puzzles are {puzzles}; after a file, write n={range}")));
        }
        let (mut family, mut sources) = (Family::default(), Vec::new());
        for (place, path) in self.what.iter().enumerate() {
            let word = path.to_string_lossy();
            match word
                .split_once('=')
                .filter(|_| !path.exists() || (place > 0 && place + 1 == self.what.len()))
            {
                Some((name, values)) => family.0.push((name.trim().to_owned(), values.to_owned())),
                None => sources.push(context.files.source(path)?),
            }
        }
        let data = self.data.read(&mut context.files)?;
        let subject = Subject::of(&family, &data)?;
        self.protect_inputs(
            subject.settings.iter().map(|setting| subject.names_at(setting)),
            context,
        );
        match &sources[..] {
            [source] if is_puzzle(source) => {
                self.of_puzzle_file((source.clone(), data), &family, context)
            }
            _ if sources.iter().any(is_puzzle) => {
                Err(Error::invalid("a puzzle file is compared alone, by its own methods"))
            }
            _ => self.of_models(&sources, data, family, context),
        }
    }

    fn of_puzzle_file(
        &self,
        file: (Source, Data),
        family: &Family,
        context: &mut Context,
    ) -> Result<Reply> {
        if !self.solver.is_empty() || self.of_a_puzzle.model.is_some() || self.has_variant() {
            let error = Error::invalid(
                "--solver, --model and the flags of the bundled puzzles are not for a puzzle file",
            );
            return Err(error.advise("its engines are chosen with --method"));
        }
        let options = self.data.options(context);
        let mut host = self.host(false, context)?;
        let findings = self.puzzle_options().run_on_a_file(
            &mut host,
            file,
            family,
            self.against.clone(),
            &options,
        )?;
        self.reply(findings, context)
    }

    fn puzzle_options(&self) -> CompareOptions {
        let PuzzleArgs { method, formulation, .. } = &self.of_a_puzzle;
        let what = CompareOptions::new().methods(method.clone()).formulations(formulation);
        let what = what.logics(self.logic.clone()).guess(self.guess);
        self.conjecture.iter().fold(what, |what, formula| what.conjecture(formula))
    }

    fn variants_as_typed(&self) -> Vec<String> {
        let matches = &self.of_a_puzzle.variants.0;
        let variants = Puzzle::all().flat_map(|puzzle| puzzle.about().variants());
        let typed =
            variants.filter(|it| matches.value_source(it.name) == Some(ValueSource::CommandLine));
        typed
            .filter_map(|it| {
                Some(format!("--{} {}. {}", it.name, matches.get_one::<String>(it.name)?, it.help))
            })
            .collect()
    }

    fn has_variant(&self) -> bool {
        !self.variants_as_typed().is_empty()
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
        let PuzzleArgs { model, variants, .. } = &self.of_a_puzzle;
        let mut what = self.puzzle_options().arguments(typed(
            puzzle.about().variants(),
            &variants.0,
            &mut context.files,
        )?);
        if let Some(path) = model {
            what = what.model(context.files.source(path)?);
        }
        self.protect_inputs(
            sizes.clone().map(|size| vec![("n".to_owned(), size.to_string())]),
            context,
        );
        let mut host = self.host(model.is_some(), context)?;
        let options = &host.context.options;
        let findings = puzzle.compare_on(&mut host, sizes, &what, self.against.clone(), options)?;
        self.reply(findings, context)
    }

    fn of_models(
        &self,
        models: &[Source],
        data: Data,
        family: Family,
        context: &mut Context,
    ) -> Result<Reply> {
        let PuzzleArgs { method, formulation, model, .. } = &self.of_a_puzzle;
        if !method.is_empty() || !formulation.is_empty() || model.is_some() || self.has_variant() {
            let error = Error::invalid(
                "--method, --formulation, --model and the puzzles' own flags are only for puzzles",
            );
            return Err(
                error.advise("name each model before NAME=VALUES, and its engines with --solver")
            );
        }
        let mut what = SweepOptions::default()
            .data(data)
            .solvers(self.solver.clone())
            .logics(self.logic.clone())
            .guess(self.guess);
        what.family = family;
        if let Some(formula) = &self.conjecture {
            what = what.conjecture(formula);
        }
        let options = self.data.options(context);
        let mut host = self.host(models.len() > 1, context)?;
        let findings = what.run_on(&mut host, models, self.against.clone(), &options)?;
        self.reply(findings, context)
    }

    /// Any word of the user's command may name a file that it needs.
    fn protect_inputs(
        &self,
        settings: impl Iterator<Item = Vec<(String, String)>>,
        context: &mut Context,
    ) {
        let Some(program) = &self.against else { return };
        for word in settings.flat_map(|values| program.words_with(&values)) {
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

    fn reply(&self, mut findings: Findings<impl Cost>, context: &Context) -> Result<Reply> {
        findings.given = [self.data.as_typed(), self.variants_as_typed()].concat();
        context.files.write_text(self.csv.as_ref(), || Ok(findings.csv()))?;
        context.files.write_text(self.svg.as_ref(), || Ok(findings.svg()))?;
        context.files.write_text(self.html.as_ref(), || Ok(findings.html()))?;
        Ok(context.form.reply_or_cell(&findings, &findings.warnings()))
    }
}
