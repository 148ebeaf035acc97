//! `simplex`: a model in, each tableau of the simplex method out.

use std::path::PathBuf;

use super::context::Context;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::Result;
use crate::questions::Inputs;
use crate::questions::simplex::method::PivotRule;
use crate::questions::simplex::{SimplexOptions, StepForm};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Which improving column enters
    #[arg(long, value_enum, default_value_t)]
    rule: PivotRule,
    /// Take these pivots first, as in 'x:Wood,y:Hours'
    #[arg(long, value_name = "ENTERS:LEAVES")]
    pivots: Vec<String>,
    /// How each step is written
    #[arg(long, value_enum, default_value_t)]
    form: StepForm,
    /// Write the steps as LaTeX
    #[arg(long, value_name = "FILE")]
    tex: Option<PathBuf>,
    /// Write a page that steps through the pivots
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// With two variables, draw the region and the path of the pivots
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let document = self.model.load(context, &[&self.tex, &self.html, &self.svg])?;
        let how = SimplexOptions::new().rule(self.rule).form(self.form);
        let simplex = document
            .simplex(&how.typed_pivots(&self.pivots.join(","))?, &self.model.options(context))?;
        let mut warnings =
            [document.warnings(), document.first_objective_only().as_slice()].concat();
        context.files.write_text(self.tex.as_ref(), || Ok(simplex.latex()))?;
        if let Some(source) = document.source() {
            let inputs = Inputs { warnings: warnings.clone(), ..self.model.inputs(&document) };
            context.files.write_text(self.html.as_ref(), || Ok(simplex.html(source, &inputs)))?;
        }
        warnings.extend(context.files.write_region(self.svg.as_ref(), || simplex.svg())?);
        Ok(context.form.reply_or_cell(&simplex, &warnings))
    }
}
