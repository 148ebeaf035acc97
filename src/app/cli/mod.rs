//! The command line: a file for each command. Arguments in, one call of the library, a rendering
//! out.

mod compare;
mod context;
mod cut;
mod diff;
mod dual;
mod explain;
mod export;
mod files;
mod folders;
mod memory;
mod model_args;
mod models;
mod needs;
mod output;
mod parameters;
mod progress;
mod puzzle;
mod reply;
mod serve;
mod simplex;
mod solve;
mod tree;
mod trials;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use serde::Serialize;

use context::{Context, GlobalArgs};
pub use memory::Allocator;
use reply::{Form, Reply};
use trials::TrialTask;

use super::process::child::{self, Task};
use super::web::BenchTask;
use super::wording::{CONTROLS, for_the_caller, is_called_by_python};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text::abridged;
use crate::questions::compare::{ModelTrial, PuzzleTrial, Trial};

#[derive(Parser)]
#[command(name = "puzzlemip", version, max_term_width = 100)]
#[command(about = "Integer programming with logical constraints: \
                   model it, solve it with HiGHS, verify the answer")]
#[command(after_help = "Examples:
  puzzlemip coins
  puzzlemip solve classic/job-shop --svg shop.svg
  puzzlemip serve

Exit codes: 0 yes, 1 a definite no, 2 bad input, 3 stopped or undecided, 4 our own check failed")]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    /// Solve a model or a puzzle file, and verify the answer
    #[command(after_help = "Examples:
  puzzlemip solve classic/diet --duals
  puzzlemip solve classic/knapsack --set capacity=25
  puzzlemip solve puzzles/river --count --html river.html")]
    Solve(solve::Args),
    /// Show the rows that each constraint becomes, and where each M comes from
    #[command(after_help = "Example:
  puzzlemip explain classic/job-shop Apart")]
    Explain(explain::Args),
    /// Run the simplex method as a textbook does, and show each tableau
    #[command(after_help = "Examples:
  puzzlemip simplex classic/joinery --html steps.html
  puzzlemip simplex classic/joinery --form dictionary --pivots stools:Hours")]
    Simplex(simplex::Args),
    /// Write the dual LP, with the reason for each sign
    #[command(after_help = "Example:
  puzzlemip dual classic/diet -o prices.lpl")]
    Dual(dual::Args),
    /// Run a textbook branch and bound, and show its tree
    #[command(after_help = "Example:
  puzzlemip tree classic/knapsack --order best --svg tree.svg")]
    Tree(tree::Args),
    /// Derive cuts, or say whether an inequality is valid and whether it is a facet
    #[command(after_help = "Examples:
  puzzlemip cut classic/joinery --rounds 5 --svg cuts.svg
  puzzlemip cut classic/knapsack \"take['tent'] + take['stove'] + take['camera'] <= 2\"")]
    Cut(cut::Args),
    /// Prove that models allow the same points as a reference, or show a counterexample
    #[command(after_help = "Example:
  puzzlemip diff classic/facility-weak classic/facility-strong --csv marks.csv")]
    Diff(diff::Args),
    /// Write a model's MIP as an LP or MPS file, or the model as LaTeX
    #[command(after_help = "Example:
  puzzlemip export classic/job-shop -o shop.lp")]
    Export(export::Args),
    /// List the bundled models and pictures, or print one
    #[command(after_help = "Examples:
  puzzlemip models
  puzzlemip models classic/knapsack")]
    Models(models::Args),
    #[command(flatten)]
    Puzzle(puzzle::Command),
    /// Run a puzzle's methods, or any models, side by side over the values of a parameter
    #[command(after_help = "Examples:
  puzzlemip compare coins 4..7 --conjecture '2*n-5' --svg chart.svg
  puzzlemip compare puzzles/toads n=1..9 --method search --guess
  puzzlemip compare coins/trapezoid top=1..3 high=2..5
  puzzlemip compare classic/knapsack capacity=5..30:5 --solver highs,cp

Each run has 10 s unless --time-limit says otherwise.")]
    Compare(compare::Args),
    /// Open a workbench for models and puzzles in the browser
    #[command(after_help = "Example:
  puzzlemip serve --port 8000")]
    Serve(serve::Args),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:
  puzzlemip completions bash")]
    Completions { shell: Shell },
    #[command(hide = true)]
    Worker { task: String },
    #[command(hide = true)]
    Needs { model: PathBuf },
}

/// Runs the command in the process's arguments, and exits.
pub fn run_command_line() -> ! {
    crate::app::process::clear_engine_settings();
    let Cli { command, global } = Cli::try_parse().unwrap_or_else(|error| refuse_arguments(&error));
    let form = global.form();
    reply::set_fields(command.fields());
    memory::watch(form);
    if is_called_by_python() && !matches!(command, Command::Worker { .. }) {
        crate::app::process::interrupt_at_end_of_input();
    }
    // The command exits by itself, so only a panic gets past this.
    _ = catch_unwind(AssertUnwindSafe(move || {
        let mut context = Context::new(&global);
        let result = command.run(&mut context);
        context.conclude(result)
    }));
    form.finish(Err(Error::new(ErrorKind::Unverified, "an internal error ended the command")))
}

/// A program that asks for JSON gets it for a slip in the arguments too.
fn refuse_arguments(error: &clap::Error) -> ! {
    if !error.use_stderr() || !std::env::args_os().any(|argument| argument == "--json") {
        error.exit()
    }
    let text = error.render().to_string();
    let paragraph = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    Form::Json.finish(Err(Error::invalid(abridged(paragraph, 500))))
}

impl Command {
    /// The fields of its JSON.
    fn fields(&self) -> Vec<&'static str> {
        let names = match self {
            Self::Solve(_) => {
                "objectives variables proof solver size nodes seconds epsilon dominance recognised \
                 output reason hint confirmed why_unconfirmed"
            }
            Self::Explain(_) => "rows relaxation sizes oversized",
            Self::Tree(_) => "variables nodes",
            Self::Simplex(_) => "point other_optimum ray pivots tableaux cycled mistake relaxed",
            Self::Dual(_) => "model primal_status dual_status constraints variables relaxed",
            Self::Cut(args) => args.fields(),
            Self::Export(_) => "file size",
            Self::Diff(_) => "results",
            Self::Compare(_) => "runs agree first_difference first_undecided",
            Self::Puzzle(_) => puzzle::FIELDS,
            _ => "",
        };
        let further = if let Self::Solve(args) = self { args.further_fields() } else { Vec::new() };
        names.split_whitespace().chain(further).collect()
    }

    fn run(self, context: &mut Context) -> Result<Reply> {
        let limits_each_run =
            matches!(self, Self::Compare(_) | Self::Diff(_) | Self::Serve(_) | Self::Worker { .. });
        if !limits_each_run {
            context.start_clock();
        }
        match self {
            Self::Solve(args) => args.run(context),
            Self::Explain(args) => args.run(context),
            Self::Simplex(args) => args.run(context),
            Self::Dual(args) => args.run(context),
            Self::Tree(args) => args.run(context),
            Self::Cut(args) => args.run(context),
            Self::Diff(args) => args.run(context),
            Self::Export(args) => args.run(context),
            Self::Models(args) => args.run(context.form),
            Self::Puzzle(command) => command.run(context),
            Self::Compare(args) => args.run(context),
            Self::Serve(args) => args.run(context),
            Self::Completions { shell } => Ok(completions(shell, context.form)),
            Self::Worker { task } => work(&task),
            Self::Needs { model } => needs::run(&model, context),
        }
    }
}

fn completions(shell: Shell, form: Form) -> Reply {
    #[derive(Serialize)]
    struct Completions<'a> {
        script: &'a str,
    }
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "puzzlemip", &mut script);
    let script = String::from_utf8_lossy(&script);
    form.done(&Completions { script: &script }, || script.to_string(), &[])
}

fn work(task: &str) -> Result<Reply> {
    match task {
        diff::DiffTask::NAME => child::serve::<diff::DiffTask>(for_the_caller()),
        PuzzleTrial::NAME => child::serve::<TrialTask<PuzzleTrial>>(for_the_caller()),
        ModelTrial::NAME => child::serve::<TrialTask<ModelTrial>>(for_the_caller()),
        BenchTask::NAME => child::serve::<BenchTask>(CONTROLS),
        _ => Err(Error::invalid(format!("there is no task `{task}`"))),
    }
}
