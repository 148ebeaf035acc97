//! The arguments that every command on a model shares: the model, its data, and how it is read.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::files::Files;
use crate::base::error::Result;
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::input::lang::Data;
use crate::questions::{Document, Inputs};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// An .lpl, .lp or .mps file, a bundled model's name, or - for stdin
    pub model: PathBuf,
    /// How disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    logic: Logic,
    #[command(flatten)]
    data: DataArgs,
}

#[derive(clap::Args)]
pub struct DataArgs {
    /// Give a parameter or a set its value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Read data from JSON, CSV, TSV, xlsx, xls or ods; with NAME=, into that one table
    #[arg(long, value_name = "[NAME=]FILE")]
    data: Vec<String>,
    /// Read a < b over continuous variables as a + E <= b
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// Make every subscript outside its set an error, such as `stock[t-1]` in the first period
    #[arg(long)]
    strict: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as n=6")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn table_and_file(argument: &str) -> (Option<&str>, &str) {
    match argument.split_once('=') {
        Some((table, file)) if !Path::new(argument).exists() => (Some(table), file),
        _ => (None, argument),
    }
}

impl DataArgs {
    pub fn is_given(&self) -> bool {
        !self.set.is_empty() || !self.data.is_empty() || self.epsilon.is_some() || self.strict
    }

    /// The command's options, with these flags.
    pub fn options(&self, context: &Context) -> Options {
        let mut options = context.options.clone().strict(self.strict);
        options.settings.epsilon = self.epsilon;
        options
    }

    pub fn read(&self, files: &mut Files) -> Result<Data> {
        let mut data = Data::new();
        for (name, value) in &self.set {
            data = data.set_from(&format!("--set {name}"), name, value);
        }
        for argument in &self.data {
            let (table, file) = table_and_file(argument);
            let bytes = files.bytes(Path::new(file))?;
            data = match table {
                Some(table) => data.table_bytes(table, file, bytes),
                None => data.bytes(file, bytes),
            };
        }
        Ok(data)
    }
}

impl ModelArgs {
    /// The command's options, with these flags.
    pub fn options(&self, context: &Context) -> Options {
        self.data.options(context).logic(self.logic)
    }

    pub fn read(&self, files: &mut Files) -> Result<(Source, Data)> {
        Ok((files.source(&self.model)?, self.data.read(files)?))
    }

    /// The flags that change the model, for a page to show.
    pub fn inputs(&self, document: &Document) -> Inputs {
        let mut inputs = Inputs::default();
        for argument in &self.data.data {
            inputs.add_file(&format!("--data {argument}"), table_and_file(argument).1, document);
        }
        let set = self.data.set.iter().map(|(name, value)| format!("--set {name}={value}"));
        inputs.given.extend(set);
        inputs.given.extend((self.logic != Logic::Auto).then(|| format!("--logic {}", self.logic)));
        inputs
    }

    /// The outputs are checked between the reading and the work.
    pub fn load(&self, context: &mut Context, outputs: &[&Option<PathBuf>]) -> Result<Document> {
        let (source, data) = self.read(&mut context.files)?;
        context.files.claim(outputs)?;
        let document = Document::load(source, &data, &self.options(context))?;
        // Freeing a large model piece by piece takes longer than exiting does.
        std::mem::forget(document.clone());
        Ok(document)
    }
}
