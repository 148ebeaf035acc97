//! The command line: a file or a folder for each command. Parsing and printing only.

mod compare;
mod cut;
mod diff;
mod explain;
mod export;
mod files;
mod input;
mod instances;
mod memory;
mod models;
mod output;
mod puzzle;
mod report;
mod run_context;
mod serve;
mod solve;
mod tree;
mod worker;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, Result};
use crate::base::text::abridged;
pub use memory::Allocator;
use report::{Exit, Report};
use run_context::{Context, GlobalArgs};

#[derive(Parser)]
#[command(name = "puzzlemip", version, max_term_width = 100)]
#[command(
    about = "Integer programming with logical constraints: model it, solve it with HiGHS, verify the answer"
)]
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
    /// Solve a model, and verify the answer
    #[command(
        after_help = "Examples:\n  puzzlemip solve classic/diet --duals\n  puzzlemip solve classic/knapsack --set capacity=25"
    )]
    Solve(solve::Args),
    /// Show the rows that each constraint becomes, and where each M comes from
    #[command(after_help = "Example:\n  puzzlemip explain classic/job-shop Apart")]
    Explain(explain::Args),
    /// Run a textbook branch and bound, and show its tree
    #[command(after_help = "Example:\n  puzzlemip tree classic/knapsack --order best --svg tree.svg")]
    Tree(tree::Args),
    /// Say whether an inequality is valid, and whether it cuts off the LP optimum
    #[command(
        after_help = "Example:\n  puzzlemip cut classic/knapsack \"take['tent'] + take['stove'] + take['camera'] <= 2\""
    )]
    Cut(cut::Args),
    /// Prove that models allow the same points as a reference, or show a counterexample
    #[command(
        after_help = "Example:\n  puzzlemip diff classic/facility-weak classic/facility-strong --csv marks.csv"
    )]
    Diff(diff::Args),
    /// Write a model's rows as an LP or MPS file
    #[command(after_help = "Example:\n  puzzlemip export classic/job-shop -o shop.lp")]
    Export(export::Args),
    /// List the bundled models and pictures, or print one
    #[command(after_help = "Examples:\n  puzzlemip models\n  puzzlemip models classic/knapsack")]
    Models(models::Args),
    /// Turn a triangle of coins upside down, or rearrange any coins
    #[command(
        after_help = "Examples:\n  puzzlemip coins 7 --svg coins.svg\n  puzzlemip coins --start shapes/letter-h --goal shapes/letter-o --rotate"
    )]
    Coins(instances::CoinsArgs),
    /// Changing Places: slide the red counter home
    #[command(
        after_help = "Examples:\n  puzzlemip slide 5x3\n  puzzlemip slide --board shapes/warehouse --html slide.html"
    )]
    Slide(instances::SlideArgs),
    /// The Magnetic Tower of Hanoi
    #[command(
        after_help = "Examples:\n  puzzlemip hanoi 4 --posts NNN\n  puzzlemip hanoi 40 --move 1000000000"
    )]
    Hanoi(instances::HanoiArgs),
    /// Run a puzzle's methods side by side, over a range of sizes
    #[command(after_help = "Example:\n  puzzlemip compare coins 4..7 --conjecture '2*n-5' --svg chart.svg")]
    Compare(compare::Args),
    /// Open a workbench for models and puzzles in the browser
    #[command(after_help = "Example:\n  puzzlemip serve --port 8000")]
    Serve(serve::Args),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  puzzlemip completions bash")]
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Worker,
}

/// Runs the command in the process's arguments, and exits.
pub fn run_command_line() -> ! {
    let Cli { command, global } = Cli::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            let text = error.render().to_string();
            let message =
                abridged(text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default(), 500);
            report::finish(Err(Error::invalid(message)), true);
        }
        error.exit()
    });
    let json = global.json;
    memory::watch(json);
    _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
        let mut context = Context::new(&global);
        let result = command.run(&mut context);
        context.conclude(result)
    }));
    report::finish(Err(Error::new(crate::ErrorKind::Unverified, "an internal error ended the command")), json)
}

impl Command {
    fn run(self, context: &mut Context) -> Result<Report> {
        if !matches!(self, Command::Compare(_) | Command::Diff(_) | Command::Serve(_) | Command::Worker) {
            context.start_clock();
        }
        match self {
            Command::Solve(args) => args.run(context),
            Command::Explain(args) => args.run(context),
            Command::Tree(args) => args.run(context),
            Command::Cut(args) => args.run(context),
            Command::Diff(args) => args.run(context),
            Command::Export(args) => args.run(context),
            Command::Models(args) => args.run(),
            Command::Coins(args) => args.run(context),
            Command::Slide(args) => args.run(context),
            Command::Hanoi(args) => args.run(context),
            Command::Compare(args) => args.run(context),
            Command::Serve(args) => args.run(context),
            Command::Worker => worker::serve_one_job(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "puzzlemip", &mut script);
                let script = String::from_utf8_lossy(&script).into_owned();
                Ok(Report::new(Exit::Yes, serde_json::json!({"script": script}), script))
            }
        }
    }
}
