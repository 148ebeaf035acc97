//! `diff`: a reference and candidates in, a mark for each out. Each is marked in a process of its
//! own.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::files::read_source;
use super::model_args::{ModelArgs, split_names};
use super::reply::Reply;
use crate::analysis::diff::Finding;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Settings};
use crate::base::source::Source;
use crate::document::diff::{DiffOptions, Difference};
use crate::document::marks::{Mark, Marks, Reference};
use crate::present::csv::csv;
use crate::process::child::{self, Task};
use crate::process::is_interrupted;

const TIME_FOR_EACH: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(override_usage = "puzzlemip diff [OPTIONS] <REFERENCE MODEL> <CANDIDATE>...")]
pub struct Args {
    #[command(flatten)]
    reference: ModelArgs,
    /// The models to hold against it, each with 20 s unless --time-limit says otherwise
    #[arg(required = true, value_name = "CANDIDATE")]
    candidates: Vec<PathBuf>,
    /// Compare only these variables; all others are helpers
    #[arg(long, value_name = "X,Y")]
    on: Vec<String>,
    /// Write the verdicts as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub struct DiffTask {
    reference: Reference,
    candidate: Source,
}

impl Task for DiffTask {
    const NAME: &str = "diff";
    const MOST_BYTES: Option<u64> = Some(3 << 30);
    type Output = Finding;

    fn perform(self, options: &Options) -> Result<Finding> {
        Ok(self.reference.mark(self.candidate, options)?.0)
    }
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let (source, data) = self.reference.read(&mut context.files)?;
        for path in &self.candidates {
            context.files.protect(path);
        }
        context.files.claim(&[&self.csv])?;
        let what = DiffOptions::new().on(self.on.iter().flat_map(|list| split_names(list)));
        let reference = Reference { source, data, what };
        let mut options = self.reference.options(context);
        let time_for_each = options.settings.time_limit.take().unwrap_or(TIME_FOR_EACH);
        let document = reference.checked(&options)?;

        let Options { settings, wording, .. } = options.time_limit(time_for_each);
        let finished = AtomicUsize::new(0);
        let progress = &context.progress;
        let results = self.candidates.par_iter().with_max_len(1).map(|path| {
            let result = mark(&reference, path, &settings).map_err(|error| error.worded(wording));
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            progress.show(|| format!("{done} of {} compared", self.candidates.len()));
            Mark { file: path.to_string_lossy().into_owned(), result }
        });
        let marks = Marks { results: results.collect() };
        context.files.write_text(self.csv.as_ref(), || Ok(csv(&marks.table())))?;
        Ok(context.form.reply(&marks, document.warnings()))
    }
}

fn mark(reference: &Reference, path: &Path, settings: &Settings) -> Result<Difference> {
    if is_interrupted() {
        return Err(Error::stopped());
    }
    let task =
        DiffTask { reference: reference.clone(), candidate: read_source(path, settings.limits)? };
    let finding = child::run(&task, settings, is_interrupted)?;
    finding.map(Difference).ok_or_else(|| child::crash::<DiffTask>("its process"))
}
