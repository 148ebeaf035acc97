//! `dual`: a model in, the dual of its LP relaxation out.

use std::path::PathBuf;

use super::context::Context;
use super::files::is_standard;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Write the dual to a file that ends in .lpl or .tex; - writes the model to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let ends_in = |ending: &str| {
            self.output
                .as_ref()
                .and_then(|path| path.extension())
                .is_some_and(|it| it.eq_ignore_ascii_case(ending))
        };
        let is_known = |path: &&PathBuf| ends_in("lpl") || ends_in("tex") || is_standard(path);
        if let Some(path) = self.output.as_ref().filter(|path| !is_known(path)) {
            return Err(Error::invalid(format!("`{}` must end in .lpl or .tex", path.display())));
        }
        let document = self.model.load(context, &[&self.output])?;
        let dual = document.dual(&self.model.options(context))?;
        let text =
            || Ok(if ends_in("tex") { dual.latex() } else { dual.source().text().to_owned() });
        context.files.write_text(self.output.as_ref(), text)?;
        let warnings = [document.warnings(), document.first_objective_only().as_slice()].concat();
        Ok(context.form.reply_or_cell(&dual, &warnings))
    }
}
