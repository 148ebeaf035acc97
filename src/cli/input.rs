//! The flags that every command on a model shares, and a model loaded from any of the three formats.

use std::path::{Path, PathBuf};

use super::run_context::Context;
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::format::{Format, read_inequality};
use crate::lang::{Data, DataFile, Program};
use crate::model::{Formula, Model};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// An .lpl, .lp or .mps file, a bundled model's name, or - for stdin
    pub model: PathBuf,
    /// Give a parameter or a set its value
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Read data from JSON, CSV, TSV, xlsx, xls or ods; with NAME=, into that one table
    #[arg(long, value_name = "[NAME=]FILE")]
    data: Vec<String>,
    /// How disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    logic: Logic,
    /// Read a < b over continuous variables as a + E <= b
    #[arg(long, value_name = "E", allow_negative_numbers = true)]
    epsilon: Option<f64>,
    /// Make a subscript outside its set an error
    #[arg(long)]
    strict: bool,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .ok_or("expected NAME=VALUE, such as n=6")
}

pub enum Loaded {
    Program(Box<Program>),
    /// From an LP or MPS file, with the reader's warnings.
    Rows(Box<Model>, Vec<Error>),
}

impl ModelArgs {
    /// Reads the model and its data, and puts the flags into the context's options.
    pub fn read(&self, context: &mut Context) -> Result<(Source, Data)> {
        (context.options.logic, context.options.epsilon, context.options.strict) =
            (self.logic, self.epsilon, self.strict);
        let source = context.files.source(&self.model)?;
        let file = |argument: &String| {
            let named = argument.split_once('=').filter(|_| !Path::new(argument).exists());
            let (target, name) =
                named.map_or((None, argument.as_str()), |(target, name)| (Some(target.to_owned()), name));
            Ok(DataFile { target, name: name.to_owned(), bytes: context.files.bytes(Path::new(name))? })
        };
        Ok((
            source,
            Data {
                assignments: self.set.clone(),
                files: self.data.iter().map(file).collect::<Result<_>>()?,
                lenient: false,
            },
        ))
    }

    pub fn load<'p>(
        &self,
        context: &mut Context,
        outputs: impl IntoIterator<Item = &'p Option<PathBuf>>,
    ) -> Result<Loaded> {
        let (source, data) = self.read(context)?;
        context.files.claim(outputs)?;
        Loaded::new(source, &data, &context.options)
    }
}

impl Loaded {
    pub fn new(source: Source, data: &Data, options: &Options) -> Result<Self> {
        let name = source.name.strip_suffix(".gz").unwrap_or(&source.name);
        let Some(format) = Format::of_path(Path::new(name)).or_else(|| Format::of_text(&source.text)) else {
            return Ok(Loaded::Program(Box::new(Program::load(source, data, options)?)));
        };
        if !data.lenient && (!data.files.is_empty() || !data.assignments.is_empty()) {
            return Err(Error::invalid("an LP or MPS file has no parameters for --set or --data to fill")
                .in_file(&source.name));
        }
        format.read(source, options).map(|(model, warnings)| Loaded::Rows(Box::new(model), warnings))
    }

    pub fn model(&self) -> &Model {
        match self {
            Loaded::Program(program) => &program.model,
            Loaded::Rows(model, _) => model,
        }
    }

    pub fn warnings(&self) -> &[Error] {
        match self {
            Loaded::Program(program) => &program.warnings,
            Loaded::Rows(_, warnings) => warnings,
        }
    }

    pub fn program(&self) -> Option<&Program> {
        if let Loaded::Program(program) = self { Some(program) } else { None }
    }

    pub fn name(&self) -> &str {
        self.model().source.as_ref().map_or("", |source| &source.name)
    }

    /// Reads a formula in the model's own notation.
    pub fn formula(&self, text: &Source, options: &Options) -> Result<Formula> {
        self.program()
            .map_or_else(|| read_inequality(text, self.model()), |program| program.formula(text, options))
    }
}
