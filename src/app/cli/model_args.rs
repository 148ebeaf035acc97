//! The arguments that every command on a model shares: the model, its data, and how it is read.

use std::path::{Path, PathBuf};

use super::context::Context;
use super::files::Files;
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::input::lang::{Data, is_puzzle};
use crate::questions::{Document, Inputs};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// An .lpl, .lp or .mps file, a bundled model's name, or - for stdin
    pub model: PathBuf,
    /// How disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    logic: Logic,
    /// For a puzzle file: take its time-indexed model of at most this many moves
    #[arg(long, value_name = "MOVES")]
    pub horizon: Option<u64>,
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

    fn sets_as_typed(&self) -> impl Iterator<Item = String> {
        self.set.iter().map(|(name, value)| format!("--set {name}={value}"))
    }

    pub fn as_typed(&self) -> Vec<String> {
        let files = self.data.iter().map(|argument| format!("--data {argument}"));
        let epsilon = self.epsilon.map(|epsilon| format!("--epsilon {epsilon}"));
        files.chain(self.sets_as_typed()).chain(epsilon).collect()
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
        let mut options = self.data.options(context).logic(self.logic);
        options.settings.horizon = self.horizon;
        options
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
        inputs.given.extend(self.horizon.map(|moves| format!("--horizon {moves}")));
        inputs.given.extend(self.data.sets_as_typed());
        inputs.given.extend((self.logic != Logic::Auto).then(|| format!("--logic {}", self.logic)));
        inputs
    }

    /// The outputs are checked between the reading and the work.
    pub fn load(&self, context: &mut Context, outputs: &[&Option<PathBuf>]) -> Result<Document> {
        let text = self.read(&mut context.files)?;
        self.load_read(text, context, outputs)
    }

    pub fn load_read(
        &self,
        (source, data): (Source, Data),
        context: &mut Context,
        outputs: &[&Option<PathBuf>],
    ) -> Result<Document> {
        if self.horizon.is_some() && !is_puzzle(&source) {
            return Err(Error::invalid("only a puzzle file has a horizon, and this is a model"));
        }
        context.files.claim(outputs)?;
        let document = Document::load(source, &data, &self.options(context))?;
        // Freeing a large model piece by piece takes longer than exiting does.
        std::mem::forget(document.clone());
        Ok(document)
    }
}
