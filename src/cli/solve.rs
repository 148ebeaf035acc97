//! `solve`: a model in; its optimum, and what else is asked of it, out.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::options::Solver;
use crate::base::text::split_names;
use crate::document::Document;
use crate::document::all::AllOptions;
use crate::document::inquiry::{Inquiry, Questions};
use crate::present::Inputs;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("optima").args(["all", "count"]).multiple(true))]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Solve the LP relaxation of the generated rows
    #[arg(long, conflicts_with_all = ["all", "count", "why", "confirm"])]
    relax: bool,
    /// Add duals, reduced costs and their ranges
    #[arg(long)]
    duals: bool,
    /// List every optimal assignment of the integer variables
    #[arg(long)]
    all: bool,
    /// Count the optimal assignments of the integer variables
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
    /// Write the picture that the model's Draw calls make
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
}

fn held(text: &str) -> Result<(String, f64), &'static str> {
    let parts = text.rsplit_once('=');
    let held =
        parts.and_then(|(name, value)| Some((name.trim().into(), value.trim().parse().ok()?)));
    held.ok_or("expected a variable and a number, such as 'x[2]=1'")
}

fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a share from 0 to 1, such as 0.01 for 1%")
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let mut document =
            self.model.load(context, &[&self.svg, &self.html, &self.csv, &self.xlsx])?;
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
        let options = options.confirm(self.confirm).gap(self.gap);
        let disarm = || context.backstop.disarm();
        let inquiry = document.inquire(&self.questions(), &options, context.started, disarm)?;

        let mut warnings = [document.warnings(), &inquiry.warnings()].concat();
        warnings.extend(document.caveats(&self.questions(), self.solver));
        warnings.extend(self.write_tables(&inquiry, context)?);
        match (&self.svg, &inquiry.main.output().picture) {
            (Some(path), None) => {
                let message = format!("nothing was drawn, so `{}` is not written", path.display());
                warnings.push(Error::invalid(message));
            }
            (path, Some(picture)) => {
                context.files.write_text(path.as_ref(), || Ok(picture.clone()))?;
            }
            (None, None) => {}
        }
        if let Some(source) = document.source() {
            context.files.write_text(self.html.as_ref(), || {
                Ok(inquiry.html(source, &self.inputs(&document, &warnings), options.wording))
            })?;
        }
        let mut reply = context.form.reply_or_cell(&inquiry, &warnings);
        if self.quiet {
            reply.hush(inquiry.own_text());
        }
        Ok(reply)
    }

    fn inputs(&self, document: &Document, warnings: &[Error]) -> Inputs {
        let mut inputs = Inputs { warnings: warnings.to_vec(), ..self.model.inputs(document) };
        inputs.given.extend(self.fix.iter().map(|(name, value)| format!("--fix {name}={value}")));
        inputs.given.extend((self.gap > 0.0).then(|| format!("--gap {}", self.gap)));
        inputs
    }

    /// Returns a warning for each file that is not written.
    fn write_tables(&self, inquiry: &Inquiry, context: &Context) -> Result<Vec<Error>> {
        let paths = || self.csv.iter().chain(&self.xlsx);
        let Some(sheets) = paths().next().and_then(|_| inquiry.sheets()) else {
            let unwritten = |path: &PathBuf| {
                format!("there are no values, so `{}` is not written", path.display())
            };
            return Ok(paths().map(|path| Error::invalid(unwritten(path))).collect());
        };
        context.files.write_text(self.csv.as_ref(), || Ok(sheets.csv()))?;
        if let Some(path) = &self.xlsx {
            let workbook = sheets.xlsx()?;
            context.files.write(path, |out| out.write_all(&workbook).map(Ok))?;
        }
        Ok(Vec::new())
    }

    fn questions(&self) -> Questions {
        let mut which = AllOptions::new().on(self.on.iter().flat_map(|names| split_names(names)));
        which.max_solutions = self.max_solutions.map(|most| most as usize);
        Questions {
            relax: self.relax,
            duals: self.duals,
            all: self.all,
            count: self.count,
            which,
            why: self.why,
        }
    }
}
