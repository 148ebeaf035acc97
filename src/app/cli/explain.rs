//! `explain`: a model in, the rows that its constraints become out.

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::Result;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Only this constraint, as a family or as one entry such as Apart[1,2]
    constraint: Option<String>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[])?;
        let explanation =
            document.explain(self.constraint.as_deref(), &self.model.options(context))?;
        Ok(context.form.reply_or_cell(&explanation, document.warnings()))
    }
}
