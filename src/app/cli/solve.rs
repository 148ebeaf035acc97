//! `solve`: a model in; its optimum, and what else is asked of it, out.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::ModelArgs;
use super::puzzle;
use super::reply::{Form, Reply, set_fields};
use crate::base::error::{Error, Result};
use crate::base::options::Solver;
use crate::base::remedy::Remedy;
use crate::base::source::Source;
use crate::base::text::split_names;
use crate::base::whole::{EXACT_UP_TO, is_rounded};
use crate::input::lang::{Data, is_puzzle};
use crate::puzzles::Instance;
use crate::questions::optima::AllOptions;
use crate::questions::solve::inquiry::{Inquiry, Questions};
use crate::questions::{Document, Inputs};
use crate::solve::Method;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("optima").args(["all", "count"]).multiple(true))]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Solve the LP relaxation of the MIP
    #[arg(long, conflicts_with_all = ["all", "count", "why", "confirm", "quiet"])]
    relax: bool,
    /// Add duals, slacks, reduced costs and their ranges, or the ray of an LP with no optimum
    #[arg(long)]
    duals: bool,
    /// Show exact fractions
    #[arg(long, conflicts_with_all = ["optima", "quiet"])]
    fractions: bool,
    /// List every optimal assignment of the integer variables
    #[arg(long)]
    all: bool,
    /// Count the optimal assignments of the integer variables, or a puzzle's cheapest plans
    #[arg(long)]
    count: bool,
    /// With --all or --count: tell solutions apart by these variables only
    #[arg(long, value_name = "NAMES", requires = "optima")]
    on: Vec<String>,
    /// With --all or --count: stop after this many
    #[arg(long, value_name = "N", requires = "optima")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_solutions: Option<u32>,
    /// If the model is infeasible, name constraints that cannot hold together
    #[arg(long)]
    why: bool,
    /// Write the picture that the model's Draw calls make, or the region of two variables
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page with the model, the answer and the picture
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the values as a table, with their indices as columns
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a workbook with a sheet for each variable
    #[arg(long, value_name = "FILE")]
    xlsx: Option<PathBuf>,
    /// Print only what the model's own statements write
    #[arg(long, conflicts_with_all = ["json", "count", "why"])]
    quiet: bool,
    /// Hold a variable at a value, as in 'x[2]=1'
    #[arg(long, value_name = "NAME=VALUE", value_parser = held)]
    fix: Vec<(String, f64)>,
    /// The Python package's way to hold whole tables
    #[arg(long, hide = true, value_name = "FILE")]
    fix_family: Vec<PathBuf>,
    /// Stop once the bound is within this share of the best solution, such as 0.01
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    #[arg(allow_negative_numbers = true, conflicts_with = "optima")]
    gap: f64,
    /// Which engine to ask
    #[arg(long, value_enum, default_value_t)]
    solver: Solver,
    /// Have both engines prove the answer, each on its own
    #[arg(long)]
    confirm: bool,
    /// Threads for HiGHS
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
    /// The seed for HiGHS, which changes its path and its time, but not the optimum
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u16,
    /// The methods to run; by default each that is quick
    #[arg(long, value_enum, value_delimiter = ',', help_heading = FOR_PUZZLES)]
    method: Vec<Method>,
    /// Write the moves, one a line; - is stdout
    #[arg(long, value_name = "FILE", help_heading = FOR_PUZZLES)]
    moves: Option<PathBuf>,
    /// Judge a file of moves
    #[arg(long, value_name = "FILE", help_heading = FOR_PUZZLES)]
    #[arg(conflicts_with_all = ["moves", "svg", "html", "count"])]
    check: Option<PathBuf>,
}

const FOR_PUZZLES: &str = "For a puzzle file";

fn held(text: &str) -> Result<(String, f64), &'static str> {
    const EXPECTED: &str = "expected a variable and a number, such as 'x[2]=1'";
    let (name, text) = text.rsplit_once('=').ok_or(EXPECTED)?;
    let value = text.trim().parse().map_err(|_| EXPECTED)?;
    if is_rounded(text, value) { Err(EXACT_UP_TO) } else { Ok((name.trim().into(), value)) }
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share from 0 to 1, such as 0.01 for 1%")
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let (source, data) = self.model.read(&mut context.files)?;
        if self.model.horizon.is_none() && is_puzzle(&source) {
            return self.solve_puzzle(source, &data, context);
        }
        if !self.method.is_empty() || self.moves.is_some() || self.check.is_some() {
            let this = if is_puzzle(&source) {
                "--horizon makes a model of it"
            } else {
                "this is a model"
            };
            return Err(Error::invalid(format!(
                "--method, --moves and --check are for a puzzle, and {this}"
            )));
        }
        let outputs = [&self.svg, &self.html, &self.csv, &self.xlsx];
        let mut document = self.model.load_read((source, data), context, &outputs)?;
        for (name, value) in &self.fix {
            document = document.fix(name, *value)?;
        }
        for path in &self.fix_family {
            let held = serde_json::from_slice(&context.files.bytes(path)?);
            let held = held.map_err(|error| Error::invalid(format!("cannot fix that: {error}")))?;
            document = document.fix_family(&held)?;
        }
        let options =
            self.model.options(context).solver(self.solver).threads(self.threads).seed(self.seed);
        let options = options.confirm(self.confirm).gap(self.gap).fractions(self.fractions);
        let disarm = || context.backstop.disarm();
        let inquiry =
            document.inquire(&self.questions(context.form), &options, context.started, disarm)?;

        let mut warnings = [document.warnings(), &inquiry.warnings()].concat();
        warnings.extend(document.caveats(&self.questions(context.form), self.solver));
        // A file that cannot be written must not cost the answer, or the other files.
        let mut failures = Vec::new();
        for written in self.write_files(&inquiry, context) {
            match written {
                Ok(warning) => warnings.extend(warning),
                Err(error) => failures.push(error),
            }
        }
        if let Some(source) = document.source() {
            let inputs = || self.inputs(&document, &warnings);
            let page = || Ok(inquiry.html(source, &inputs(), options.wording));
            failures.extend(context.files.write_text(self.html.as_ref(), page).err());
        }
        let mut reply = context.form.reply_or_cell(&inquiry, &warnings);
        if self.quiet {
            reply.hush(inquiry.own_text());
        }
        Ok(reply.with_failures(failures, context.form))
    }

    fn solve_puzzle(self, source: Source, data: &Data, context: &mut Context) -> Result<Reply> {
        if let Some(flag) = self.flag_for_a_model() {
            let error = Error::invalid(format!("this is a puzzle, and --{flag} needs a model"));
            return Err(error.with_remedy(Remedy::SetHorizon));
        }
        if self.solver != Solver::Auto {
            return Err(Error::invalid("a puzzle's engine is not chosen with --solver")
                .advise("use --method mip or --method cp"));
        }
        set_fields(puzzle::FIELDS.split_whitespace().collect());
        let options = self.model.options(context).threads(self.threads).seed(self.seed);
        let instance = Instance::load(source, data, &options)?;
        let Self { mut method, moves, check, svg, html, count, .. } = self;
        // Only the search counts.
        method.extend((count && !method.is_empty()).then_some(Method::Search));
        let flags = puzzle::Flags {
            method,
            moves,
            check,
            svg,
            html,
            hides_the_count: !count,
            ..Default::default()
        };
        flags.answer(&instance, None, &options, context)
    }

    fn flag_for_a_model(&self) -> Option<&'static str> {
        let flags = [
            ("relax", self.relax),
            ("duals", self.duals),
            ("fractions", self.fractions),
            ("all", self.all),
            ("why", self.why),
            ("quiet", self.quiet),
            ("confirm", self.confirm),
            ("fix", !self.fix.is_empty() || !self.fix_family.is_empty()),
            ("on", !self.on.is_empty()),
            ("max-solutions", self.max_solutions.is_some()),
            ("gap", self.gap > 0.0),
            ("csv", self.csv.is_some()),
            ("xlsx", self.xlsx.is_some()),
        ];
        flags.into_iter().find_map(|(name, is_given)| is_given.then_some(name))
    }

    fn inputs(&self, document: &Document, warnings: &[Error]) -> Inputs {
        let mut inputs = Inputs { warnings: warnings.to_vec(), ..self.model.inputs(document) };
        inputs.given.extend(self.fix.iter().map(|(name, value)| format!("--fix {name}={value}")));
        inputs.given.extend((self.gap > 0.0).then(|| format!("--gap {}", self.gap)));
        inputs
    }

    /// The tables and the picture. A file for which there is nothing to write gets a warning.
    fn write_files(&self, inquiry: &Inquiry, context: &Context) -> [Result<Option<Error>>; 3] {
        let write =
            |path: &Option<PathBuf>, lack: &str, make: &dyn Fn() -> Option<Result<Vec<u8>>>| {
                let Some(path) = path else { return Ok(None) };
                let Some(bytes) = make().transpose()? else {
                    let message = format!("{lack}, so `{}` is not written", path.display());
                    return Ok(Some(Error::invalid(message)));
                };
                context.files.write(path, |out| out.write_all(&bytes).map(Ok)).map(|()| None)
            };
        [
            write(&self.csv, "there are no values", &|| Some(Ok(inquiry.sheets()?.csv().into()))),
            write(&self.xlsx, "there are no values", &|| Some(inquiry.sheets()?.xlsx())),
            write(&self.svg, "nothing was drawn", &|| Some(Ok(inquiry.picture()?.into()))),
        ]
    }

    /// The fields of the JSON that these flags add.
    pub fn further_fields(&self) -> Vec<&'static str> {
        let by_flag: [(bool, &[&str]); 6] = [
            (self.duals, &["duals", "reduced_costs", "ranges", "without_dual"]),
            (self.duals, &["slacks", "integers_fixed", "duals_checked"]),
            (self.all, &["solutions", "outputs"]),
            (self.count, &["count"]),
            (self.all || self.count, &["complete"]),
            (self.why, &["conflict", "minimal", "kept_for_bounds", "empty_bounds"]),
        ];
        by_flag.iter().filter(|(is_given, _)| *is_given).flat_map(|flag| flag.1).copied().collect()
    }

    fn questions(&self, form: Form) -> Questions {
        let mut which = AllOptions::new().on(self.on.iter().flat_map(|names| split_names(names)));
        which.max_solutions = self.max_solutions.map(|most| most as usize);
        Questions {
            relax: self.relax,
            duals: self.duals,
            all: self.all,
            count: self.count,
            which,
            why: self.why,
            size: form == Form::Json,
        }
    }
}
