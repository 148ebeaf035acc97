//! `export`

use std::path::{Path, PathBuf};

use serde_json::json;

use super::input::ModelArgs;
use super::report::{Exit, Report};
use super::run_context::Context;
use crate::base::error::{Error, Result};
use crate::format::Format;
use crate::reformulate::{Size, reformulate};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// The file to write, ending in .lp or .mps; - writes LP to stdout
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let format = Format::of_path(&self.output).or((self.output == Path::new("-")).then_some(Format::Lp));
        let format = format
            .ok_or_else(|| Error::invalid(format!("`{}` must end in .lp or .mps", self.output.display())))?;
        let loaded = self.model.load(context, [&Some(self.output.clone())])?;
        let mip = reformulate(loaded.model(), &context.options)?;
        context.files.write(&self.output, |out| format.write(loaded.model(), &mip, out).map(Ok))?;
        let (size @ Size { rows, columns, nonzeros }, file) = (mip.size(), self.output.to_string_lossy());
        let text = format!("Wrote {file}: {rows} rows, {columns} columns, {nonzeros} nonzeros\n");
        let mut report = Report::new(Exit::Yes, json!({"file": file, "size": size}), text);
        report.warn(loaded.warnings());
        report.warnings.extend(format.caveat(&mip).map(String::from));
        // Freeing a large model piece by piece takes longer than exiting does.
        std::mem::forget(loaded);
        Ok(report)
    }
}
