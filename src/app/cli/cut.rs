//! `cut`: a model in, cuts for it out; or with an inequality, whether that is a valid cut.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::questions::cutting_planes::{CutKind, CutOptions};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// An inequality to test, in the model's own names, such as '2*x + 3*y <= 15'
    #[arg(allow_hyphen_values = true)]
    inequality: Option<String>,
    /// Which cuts to derive
    #[arg(long, value_enum, default_value_t, conflicts_with = "inequality")]
    kind: CutKind,
    /// Add the cuts and solve again, at most this many times
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "inequality")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1000))]
    rounds: u16,
    /// With two variables, draw the region and the cuts
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn fields(&self) -> &'static str {
        match self.inequality {
            Some(_) => "valid cuts_relaxation relaxation relaxation_with_cut dimension facet",
            None => "cuts relaxation relaxation_with_cut bounds whole",
        }
    }

    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[&self.svg])?;
        let options = self.model.options(context);
        let mut warnings = document.warnings().to_vec();
        let Some(inequality) = &self.inequality else {
            let how = CutOptions::new().kind(self.kind).rounds(self.rounds.into());
            let planes = document.cutting_planes(&how, &options)?;
            warnings.extend(document.first_objective_only());
            warnings.extend(context.files.write_region(self.svg.as_ref(), || planes.svg())?);
            return Ok(context.form.reply_or_cell(&planes, &warnings));
        };
        let inequality =
            document.read_formula(&Source::new("the inequality", inequality), &options)?;
        let cut = document.cut(&inequality, &options)?;
        warnings.extend(context.files.write_region(self.svg.as_ref(), || cut.svg())?);
        Ok(context.form.reply_or_cell(&cut, &warnings))
    }
}
