//! A command for each puzzle, made from its descriptor: an instance in, its solution out.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Args, FromArgMatches, Subcommand};

use super::context::Context;
use super::files::is_standard;
use super::parameters::{argument, formulations, typed};
use super::reply::{Form, Reply};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::text::joined;
use crate::puzzles::{CrossCheck, Instance, Puzzle, Request, own};
use crate::solve::Method;

/// Of the JSON.
pub const FIELDS: &str = "agree reason methods left_out notes moves";
const MOST_MOVES_WRITTEN: u64 = 10_000_000_000;

pub struct Command {
    puzzle: Puzzle,
    matches: ArgMatches,
    flags: Flags,
}

/// What all puzzles share.
#[derive(Args, Default)]
#[command(about = None)]
pub struct Flags {
    /// The methods to run; by default each that is quick
    #[arg(long, value_enum, value_delimiter = ',')]
    pub method: Vec<Method>,
    /// Which of the puzzle's bundled models the MIP uses
    #[arg(long, value_name = "NAME", value_parser = formulations())]
    pub formulation: Option<String>,
    /// Your own model in that formulation's place: the same data in, the same variable out
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// How the model's disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    pub logic: Logic,
    /// Write the model's data as JSON, for solve, explain, export, tree and diff
    #[arg(long, value_name = "FILE")]
    pub dump_data: Option<PathBuf>,
    /// With --dump-data for `steps`: the number of steps; by default, the first horizon in which
    /// the MIP finds a plan
    #[arg(long, value_name = "STEPS", requires = "dump_data")]
    pub horizon: Option<u64>,
    /// Give the minimum alone, without the moves
    #[arg(long)]
    pub count: bool,
    /// Write the moves, one a line; - is stdout
    #[arg(long, value_name = "FILE")]
    pub moves: Option<PathBuf>,
    /// Judge a file of moves
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["moves", "dump_data", "svg", "html", "model"])]
    pub check: Option<PathBuf>,
    /// Write a picture of the solution
    #[arg(long, value_name = "FILE")]
    pub svg: Option<PathBuf>,
    /// Write a page that animates the solution
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// The search of a puzzle file always counts the cheapest plans.
    #[arg(skip)]
    pub hides_the_count: bool,
}

fn definition(puzzle: Puzzle) -> clap::Command {
    let about = puzzle.about();
    let mut command = clap::Command::new(about.name).args(about.parameters.iter().map(argument));
    if puzzle.0.has_nth_move() {
        let number =
            |text: &str| text.parse::<Count>().map_err(|_| "expected a whole number from 1");
        let nth_move = Arg::new("move").long("move").value_name("K").value_parser(number);
        let help = "Give the formula's K-th move, without making those before it";
        command = command.arg(nth_move.help(help).conflicts_with("check"));
    }
    let examples =
        about.examples.iter().map(|example| format!("  puzzlemip {} {example}", about.name));
    let examples = format!("Examples:\n{}", joined(examples, "\n"));
    Flags::augment_args(command).about(about.summary).after_help(examples)
}

impl Subcommand for Command {
    fn augment_subcommands(program: clap::Command) -> clap::Command {
        program.subcommands(Puzzle::all().map(definition))
    }

    fn augment_subcommands_for_update(program: clap::Command) -> clap::Command {
        Self::augment_subcommands(program)
    }

    fn has_subcommand(name: &str) -> bool {
        Puzzle::named(name).is_ok()
    }
}

impl FromArgMatches for Command {
    fn from_arg_matches(program: &ArgMatches) -> Result<Self, clap::Error> {
        let unknown = || clap::Error::new(clap::error::ErrorKind::InvalidSubcommand);
        let (name, matches) = program.subcommand().ok_or_else(unknown)?;
        let puzzle = Puzzle::named(name).map_err(|_| unknown())?;
        Ok(Self { puzzle, matches: matches.clone(), flags: Flags::from_arg_matches(matches)? })
    }

    fn update_from_arg_matches(&mut self, program: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(program)?;
        Ok(())
    }
}

impl Command {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let flags = &self.flags;
        let options = context.options.clone().logic(flags.logic);
        let arguments = typed(self.puzzle.about().parameters, &self.matches, &mut context.files)?;
        let instance = self.puzzle.instance(&arguments, &options)?;
        let nth_move = self.matches.try_get_one("move").unwrap_or_default().cloned();
        flags.answer(&instance, nth_move, &options, context)
    }
}

impl Flags {
    pub fn answer(
        &self,
        instance: &Instance,
        nth_move: Option<Count>,
        options: &Options,
        context: &mut Context,
    ) -> Result<Reply> {
        let mut request = Request::new().methods(self.method.iter().copied());
        request.formulation.clone_from(&self.formulation);
        request.model = context.files.optional_source(self.model.as_ref())?;
        request.count_only = self.count;
        request.nth_move = nth_move;
        request.writes_moves = self.moves.is_some();
        match context.files.optional_source(self.check.as_ref())? {
            Some(moves) => {
                let check = instance.check(&moves, &request, options)?;
                Ok(context.form.reply_or_cell(&check, instance.warnings()))
            }
            None => self.solve(instance, request, options, context),
        }
    }

    fn solve(
        &self,
        instance: &Instance,
        mut request: Request,
        options: &Options,
        context: &mut Context,
    ) -> Result<Reply> {
        context.files.claim(&[&self.dump_data, &self.moves, &self.svg, &self.html])?;
        if self.svg.is_some() || self.html.is_some() {
            instance.check_drawable()?;
        }
        let wanted_data = match self.dump_data {
            Some(_) => Some(request.ask_for_data(instance, self.horizon, options.wording)?),
            None => None,
        };
        let mut checked = instance.solve(&request, options)?;
        context.backstop.disarm();
        if self.hides_the_count {
            checked.drop_fact(own::COUNT);
        }

        let mut remark = String::new();
        if let Some(path) = &self.dump_data
            && let Some((model, data)) = wanted_data.and_then(|wanted| checked.data(wanted))
        {
            context.files.write_text(Some(path), || Ok(data))?;
            remark = format!(
                "\nWrote the data for `puzzlemip solve {model} --data {}`.\n",
                path.display()
            );
        }
        let mut warnings = self.write_solution(&checked, options, context)?;
        warnings.extend_from_slice(instance.warnings());
        let mut reply = context.form.reply_or_cell(&checked, &warnings);
        if context.form == Form::Text {
            reply.body += &remark;
        }
        Ok(reply)
    }

    /// Returns a warning for each file that there is no solution for.
    fn write_solution(
        &self,
        checked: &CrossCheck,
        options: &Options,
        context: &Context,
    ) -> Result<Vec<Error>> {
        if checked.minimum().cost().is_none() {
            let unwritten = [&self.moves, &self.svg, &self.html].into_iter().flatten();
            let message = |path: &PathBuf| {
                format!("there is no solution, so `{}` is not written", path.display())
            };
            return Ok(unwritten.map(message).map(Error::invalid).collect());
        }
        if let Some(path) = &self.moves {
            check_room(checked.length()?, path)?;
            context.files.write(path, |out| checked.stream_moves(out, options))?;
        }
        context.files.write_text(self.svg.as_ref(), || checked.svg())?;
        context.files.write_text(self.html.as_ref(), || checked.html())?;
        Ok(Vec::new())
    }
}

fn check_room(moves: &Count, path: &Path) -> Result<()> {
    if is_standard(path) || *moves <= MOST_MOVES_WRITTEN.into() {
        return Ok(());
    }
    let message =
        format!("{} moves are past the limit of {MOST_MOVES_WRITTEN} in a file", moves.brief());
    Err(Error::too_large(message).advise("--moves - streams any number"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::cli::files::Files;
    use crate::puzzles::toy::FROG;

    #[test]
    fn a_new_puzzle_gets_its_command_from_its_descriptor() {
        let matches =
            definition(FROG).try_get_matches_from(["frog", "9", "--method", "search"]).unwrap();
        let mut files = Files::new(Default::default(), Form::Text);
        let arguments = typed(FROG.about().parameters, &matches, &mut files).unwrap();
        assert_eq!(FROG.instance(&arguments, &Options::new()).unwrap().title(), "9 stones");
        assert_eq!(Flags::from_arg_matches(&matches).unwrap().method, [Method::Search]);
        assert!(definition(FROG).render_help().to_string().contains("puzzlemip frog 7"));
    }
}
