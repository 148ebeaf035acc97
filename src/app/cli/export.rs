//! `export`: a model in, an LP, MPS or LaTeX file out.

use std::path::PathBuf;

use serde::Serialize;

use super::context::Context;
use super::files::is_standard;
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::base::error::{Error, Result};
use crate::base::text::counted;
use crate::input::format::Format;
use crate::mip::Size;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The file to write, ending in .lp, .mps or .tex; - writes LP to stdout
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

#[derive(Serialize)]
struct Written<'a> {
    file: &'a str,
    size: Option<Size>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        if self.output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tex")) {
            return self.write_latex(context);
        }
        let file = self.output.to_string_lossy();
        let format = if is_standard(&self.output) {
            Some(Format::Lp)
        } else {
            Format::of_path(&self.output)
        };
        let format = format
            .ok_or_else(|| Error::invalid(format!("`{file}` must end in .lp, .mps or .tex")))?;
        let document = self.model.load(context, &[&Some(self.output.clone())])?;
        let export = document.export(format, &self.model.options(context))?;
        context.files.write(&self.output, |out| export.write(out).map(Ok))?;

        let mut warnings = document.warnings().to_vec();
        warnings.extend(export.caveat().map(Error::invalid));
        warnings.extend(document.first_objective_only());
        let Size { rows, columns, nonzeros } = export.size();
        let size = [counted(rows, "row"), counted(columns, "column"), counted(nonzeros, "nonzero")];
        let text = || format!("Wrote {file}: {}\n", size.join(", "));
        Ok(context.form.done(&Written { file: &file, size: Some(export.size()) }, text, &warnings))
    }

    fn write_latex(self, context: &mut Context) -> Result<Reply> {
        let (source, data) = self.model.read(&mut context.files)?;
        context.files.claim(&[&Some(self.output.clone())])?;
        context.files.write_text(Some(&self.output), || source.latex(&context.options))?;
        let unused = (!data.is_empty()).then(|| {
            Error::invalid("LaTeX shows the model as it is written, without --set or --data")
        });
        let file = self.output.to_string_lossy();
        let text = || format!("Wrote {file}\n");
        Ok(context.form.done(&Written { file: &file, size: None }, text, unused.as_slice()))
    }
}
