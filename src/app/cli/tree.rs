//! `tree`: a model in, a textbook branch and bound out.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::text::split_names;
use crate::questions::tree::TreeOptions;
use crate::questions::tree::grow::Order;
use crate::questions::tree::rules::Branching;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Which fractional variable to branch on
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    branch: Branching,
    /// Branch on the first of these variables that is fractional
    #[arg(long, value_name = "NAMES")]
    branch_on: Vec<String>,
    /// Solve the upper branch before the lower one
    #[arg(long)]
    up_first: bool,
    /// Round each bound to a whole number, if the objective is whole
    #[arg(long)]
    round_bounds: bool,
    /// Show exact fractions
    #[arg(long)]
    fractions: bool,
    /// Which open node to solve next
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    order: Order,
    /// Stop after solving this many nodes
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_nodes: usize,
    /// Draw the tree; with two variables, also the region with the branches
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[&self.svg])?;
        let search =
            TreeOptions::new().branching(self.branch).order(self.order).max_nodes(self.max_nodes);
        let search = search.branch_on(self.branch_on.iter().flat_map(|names| split_names(names)));
        let search = search.up_first(self.up_first).round_bounds(self.round_bounds);
        let tree =
            document.tree(&search, &self.model.options(context).fractions(self.fractions))?;
        context.files.write_text(self.svg.as_ref(), || Ok(tree.svg()))?;
        let warnings = [document.warnings(), document.first_objective_only().as_slice()].concat();
        Ok(context.form.reply_or_cell(&tree, &warnings))
    }
}
