//! `cut`: a model and an inequality in, whether that is a valid cut out.

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::Result;
use crate::base::source::Source;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// In the model's own names, such as '2*x + 3*y <= 15'
    #[arg(allow_hyphen_values = true)]
    inequality: String,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[])?;
        let options = self.model.options(context);
        let inequality =
            document.read_formula(&Source::new("the inequality", &self.inequality), &options)?;
        Ok(context.form.reply(&document.cut(&inequality, &options)?, document.warnings()))
    }
}
