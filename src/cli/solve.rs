//! `solve`: a model in; its optimum, and what else is asked of it, out.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::{ModelArgs, split_names};
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::options::Solver;
use crate::document::all::AllOptions;
use crate::document::inquiry::Questions;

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

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[&self.svg, &self.html])?;
        let options =
            self.model.options(context).solver(self.solver).threads(self.threads).seed(self.seed);
        let options = options.confirm(self.confirm);
        let disarm = || context.backstop.disarm();
        let inquiry = document.inquire(&self.questions(), &options, context.started, disarm)?;

        let mut warnings = [document.warnings(), &inquiry.warnings()].concat();
        if self.solver == Solver::Cp && (self.relax || self.duals) {
            warnings.push(Error::invalid("the CP engine has no LP, so HiGHS answered"));
        }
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
            context
                .files
                .write_text(self.html.as_ref(), || Ok(inquiry.html(source, options.wording)))?;
        }
        Ok(context.form.reply(&inquiry, &warnings))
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
