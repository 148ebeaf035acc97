//! `diff`: a reference and candidates in, a mark for each out. Each is marked in a process of its
//! own.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::files::read_source;
use super::folders::{DATA, Listed, MODELS, listed};
use super::model_args::ModelArgs;
use super::reply::Reply;
use crate::app::process::child::{self, Task};
use crate::app::process::is_interrupted;
use crate::base::error::{Error, Result};
use crate::base::file::failure;
use crate::base::options::{Options, Settings};
use crate::base::source::Source;
use crate::base::text::split_names;
use crate::questions::Document;
use crate::questions::marking::diff::Finding;
use crate::questions::marking::marks::{Mark, Marks, Reference};
use crate::questions::marking::{DiffOptions, Difference};
use crate::render::csv::csv;

const TIME_FOR_EACH: Duration = Duration::from_secs(20);

#[derive(clap::Args)]
#[command(override_usage = "puzzlemip diff [OPTIONS] <REFERENCE MODEL> <CANDIDATE>...")]
pub struct Args {
    #[command(flatten)]
    reference: ModelArgs,
    /// The models to compare with it, or folders of them; each has 20 s unless --time-limit says
    /// otherwise
    #[arg(required = true, value_name = "CANDIDATE")]
    candidates: Vec<PathBuf>,
    /// Compare only these variables; all others are helpers
    #[arg(long, value_name = "X,Y")]
    on: Vec<String>,
    /// Say what a candidate calls a variable, as in ship=x or 'ship[i,j]=x[j,i]'
    #[arg(long, value_name = "NAME=THEIRS", value_parser = map)]
    map: Vec<(String, String)>,
    /// A data set, or a folder of them; each candidate must pass on each
    #[arg(long, value_name = "FILE")]
    instance: Vec<PathBuf>,
    /// Fail a candidate that has logic or functions over its variables
    #[arg(long)]
    linear_only: bool,
    /// Write a page for each candidate into this folder
    #[arg(long, value_name = "FOLDER")]
    feedback: Option<PathBuf>,
    /// Write the marks as a table
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

fn map(text: &str) -> Result<(String, String), &'static str> {
    let (ours, theirs) = text.split_once('=').ok_or("expected NAME=THEIRS, such as ship=x")?;
    Ok((ours.trim().to_owned(), theirs.trim().to_owned()))
}

#[derive(Serialize, Deserialize)]
pub struct DiffTask {
    reference: Reference,
    candidate: Source,
}

impl Task for DiffTask {
    const NAME: &str = "diff";
    const MOST_BYTES: Option<u64> = Some(3 << 30);
    /// With the candidate's warnings.
    type Output = (Finding, Vec<String>);

    fn perform(self, options: &Options) -> Result<Self::Output> {
        let (Difference(finding), warnings) = self.reference.mark(self.candidate, options)?;
        Ok((finding, warnings))
    }
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Reply> {
        let instances = listed(&self.instance, DATA, &self.reference.model)?;
        let mut references = self.references(&instances.files, context)?;
        let candidates = listed(&self.candidates, MODELS, &self.reference.model)?;
        for path in &candidates.files {
            context.files.protect(path)?;
        }
        context.files.claim(&[&self.csv])?;

        let mut options = self.reference.options(context);
        options.settings.time_limit.get_or_insert(TIME_FOR_EACH);
        for reference in &mut references {
            let read = |path: &PathBuf| read_source(path, options.settings.limits).ok();
            let files = candidates.files.iter().filter(|path| path.is_file());
            reference.leave_data_to(files.filter_map(read), &options);
        }
        let documents = references.iter().map(|reference| reference.checked(&options));
        let documents = documents.collect::<Result<Vec<_>>>()?;
        let pages = self.claim_pages(&candidates, context)?;

        let Options { settings, wording, .. } = options;
        let finished = AtomicUsize::new(0);
        let progress = &context.progress;
        let marked = candidates.files.par_iter().with_max_len(1).map(|path| {
            let source = read_source(path, settings.limits);
            let mark = Mark::of(path.to_string_lossy().into_owned(), &references, |reference| {
                mark(reference, source.clone(), &settings).map_err(|error| error.worded(wording))
            });
            let done = finished.fetch_add(1, Ordering::Relaxed) + 1;
            progress.show(|| format!("{done} of {} compared", candidates.files.len()));
            let text = source.ok().filter(|_| !pages.is_empty()).map(|source| source.text);
            (mark, text.unwrap_or_default())
        });
        let (results, texts): (Vec<Mark>, Vec<String>) = marked.unzip();
        let marks = Marks::new(results, &documents);

        context.files.write_text(self.csv.as_ref(), || Ok(csv(&marks.table(wording))))?;
        for ((mark, text), page) in marks.results.iter().zip(&texts).zip(&pages) {
            let failed = references.iter().position(|it| it.instance == mark.instance);
            let reference = &documents[failed.unwrap_or(0)];
            context.files.write_text(page.as_ref(), || Ok(mark.html(text, reference)))?;
        }
        let of_references = documents.iter().flat_map(Document::warnings).cloned();
        let warnings: Vec<Error> =
            of_references.chain(instances.warnings).chain(candidates.warnings).collect();
        Ok(context.form.reply_or_cell(&marks, &warnings))
    }

    /// One for each data set.
    fn references(&self, instances: &[PathBuf], context: &mut Context) -> Result<Vec<Reference>> {
        let (source, data) = self.reference.read(&mut context.files)?;
        let mut what = DiffOptions::new()
            .on(self.on.iter().flat_map(|list| split_names(list)))
            .linear_only(self.linear_only);
        for (ours, theirs) in &self.map {
            what = what.map(ours, theirs);
        }
        let plain = Reference { source, data, for_candidates: Vec::new(), instance: None, what };
        let mut with_data = |path: &PathBuf| {
            let name = path.to_string_lossy().into_owned();
            let data = plain.data.clone().bytes(&name, context.files.bytes(path)?);
            Ok(Reference { data, instance: Some(name), ..plain.clone() })
        };
        if instances.is_empty() {
            Ok(vec![plain])
        } else {
            instances.iter().map(&mut with_data).collect()
        }
    }

    fn claim_pages(
        &self,
        candidates: &Listed,
        context: &mut Context,
    ) -> Result<Vec<Option<PathBuf>>> {
        let Some(folder) = &self.feedback else { return Ok(Vec::new()) };
        std::fs::create_dir_all(folder).map_err(|error| failure("write", folder, &error))?;
        let pages: Vec<_> =
            candidates.stems().into_iter().map(|stem| Some(folder.join(stem + ".html"))).collect();
        let is_foreign = |page: &&PathBuf| {
            page.is_file() && std::fs::read(page).is_ok_and(|bytes| !Mark::is_a_page(&bytes))
        };
        if let Some(page) = pages.iter().flatten().find(is_foreign) {
            let message =
                format!("`{}` is not a feedback page, so it is not overwritten", page.display());
            return Err(Error::invalid(message).advise("choose another folder for --feedback"));
        }
        context.files.claim(&pages.iter().collect::<Vec<_>>())?;
        Ok(pages)
    }
}

fn mark(
    reference: &Reference,
    candidate: Result<Source>,
    settings: &Settings,
) -> Result<(Difference, Vec<String>)> {
    if is_interrupted() {
        return Err(Error::stopped());
    }
    let task = DiffTask { reference: reference.clone(), candidate: candidate? };
    let (finding, warnings) = child::run(&task, settings, is_interrupted)?
        .ok_or_else(|| child::crash::<DiffTask>("its process"))?;
    Ok((Difference(finding), warnings))
}
