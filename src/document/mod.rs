//! A loaded model, and every question about it. Each question has a file, with the report it
//! returns.
//!
//! A report is data. Its JSON is its `Serialize`, and `present` has its text, pictures and pages.

pub mod all;
pub mod cut;
mod decided;
pub mod diff;
mod diff_json;
pub mod duals;
pub mod explain;
pub mod export;
pub mod fix;
pub mod inquiry;
pub mod json;
pub mod marks;
pub mod relax;
pub mod sheets;
pub mod solve;
pub mod tree;
pub mod why;
pub mod workings;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use decided::Decided;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::remedy::Handle;
use crate::base::source::Source;
use crate::format::{Format, read_inequality};
use crate::lang::{Data, Program};
use crate::model::{Formula, Index, Model, Var};

/// A model with its data, ready for questions. A clone is cheap, and shares the model.
///
/// ```
/// use puzzlemip::{Data, Document, Options, Source};
///
/// let options = Options::new();
/// let data = Data::new().set("capacity", 25);
/// let knapsack = Document::load(Source::bundled("classic/knapsack")?, &data, &options)?;
///
/// let answer = knapsack.solve(&options)?;
/// let best = answer.optimal().expect("the empty bag is a solution");
/// let bound = knapsack.relax(&options)?.objective().expect("the LP has an optimum");
/// assert!(best.objective() <= bound);
/// println!("{answer}");
/// # Ok::<(), puzzlemip::Error>(())
/// ```
///
/// A [`Model`] that was built in Rust becomes one with `Document::from(model)`.
///
/// Each question takes the [`Options`], and their time limit starts anew with it.
#[derive(Clone)]
pub struct Document {
    content: Arc<Content>,
    /// The content's model with more constraints, if some of its variables are held.
    fixed: Option<Arc<Model>>,
}

enum Content {
    /// From the modelling language, with its output statements.
    Program(Box<Program>),
    /// From an LP or MPS file, or from Rust.
    Bare { model: Box<Model>, warnings: Vec<Error> },
}

impl Document {
    /// Reads an `.lpl`, `.lp` or `.mps` file, which may be gzipped, and [loads](Document::load) it.
    ///
    /// # Errors
    ///
    /// If a file cannot be read, or for the reasons of [`Document::load`].
    pub fn open(path: impl AsRef<Path>, data: &Data, options: &Options) -> Result<Self, Error> {
        Self::load(Source::read_within(path.as_ref(), &options.settings.limits)?, data, options)
    }

    /// Reads a model in the language, or as LP or MPS: the source's name tells, or else its text.
    ///
    /// # Errors
    ///
    /// If the text or the data has a fault, or a [`Limit`](crate::Limit) is passed. The error has
    /// the [file](Error::file) and the [line](Error::line).
    pub fn load(source: Source, data: &Data, options: &Options) -> Result<Self, Error> {
        let options = options.started();
        let content = match Format::of_source(&source) {
            None => Content::Program(Box::new(Program::load(source, data, &options)?)),
            Some(_) if !data.lenient && !data.is_empty() => {
                let given = options.wording.handle(Handle::Data);
                let message = format!("an LP or MPS file has no parameters for {given} to fill");
                return Err(Error::invalid(message).in_file(&source.name));
            }
            Some(format) => {
                let (model, warnings) = format.read(source, &options)?;
                Content::Bare { model: Box::new(model), warnings }
            }
        };
        Ok(Self { content: Arc::new(content), fixed: None })
    }

    /// What looked like a slip in the text or the data, and was let pass.
    pub fn warnings(&self) -> &[Error] {
        match &*self.content {
            Content::Program(program) => &program.warnings,
            Content::Bare { warnings, .. } => warnings,
        }
    }

    /// The variables, constraints and objective. Clone it to add to it.
    ///
    /// ```
    /// use puzzlemip::{Data, Document, Options, Source};
    ///
    /// let options = Options::new();
    /// let source = Source::bundled("classic/knapsack")?;
    /// let knapsack = Document::load(source, &Data::new(), &options)?;
    /// let tent = knapsack.variable("take", "tent").expect("it is an item");
    ///
    /// let mut model = knapsack.model().clone();
    /// model.require("indoors", !tent);
    /// assert!(model.solve()?.optimal().is_some_and(|best| !best.holds(tent)));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn model(&self) -> &Model {
        if let Some(model) = &self.fixed {
            return model;
        }
        match &*self.content {
            Content::Program(program) => &program.model,
            Content::Bare { model, .. } => model,
        }
    }

    /// One of the model's variables, for use in an [`Expr`](crate::Expr) or a [`Formula`].
    pub fn variable(&self, name: &str, index: impl Into<Index>) -> Option<Var> {
        let model = self.model();
        model.variable_names.find(name, index.into()).map(|variable| model.var(variable))
    }

    /// Reads a formula in the model's names: in the language, or as a row of an LP file if the
    /// model is not written in the language.
    ///
    /// # Errors
    ///
    /// If the text has a fault, or names something that the model lacks.
    pub fn formula(&self, text: &str, options: &Options) -> Result<Formula, Error> {
        self.read_formula(&Source::new("the formula", text), &options.started())
    }

    pub(crate) fn read_formula(&self, text: &Source, options: &Options) -> Result<Formula> {
        match self.program() {
            Some(program) => program.formula(text, options),
            None => read_inequality(text, self.model()),
        }
    }

    /// The text that the model was read from, unless it was built in Rust.
    pub fn source(&self) -> Option<&Source> {
        self.model().source.as_deref()
    }

    pub(crate) fn filled_by(&self, file: &str) -> Vec<&str> {
        self.program().map(|program| program.filled_by(file)).unwrap_or_default()
    }

    /// For a question about rows, which have room for one objective.
    pub(crate) fn first_objective_only(&self) -> Option<Error> {
        let model = self.model();
        let first = model.objective.as_ref().filter(|_| !model.later_objectives.is_empty())?;
        Some(Error::invalid(format!("only the first objective, `{}`, counts here", first.name)))
    }

    pub(crate) fn name(&self) -> &str {
        self.source().map_or("", Source::name)
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &*self.content {
            Content::Program(program) => Some(program),
            Content::Bare { .. } => None,
        }
    }
}

impl From<Model> for Document {
    fn from(model: Model) -> Self {
        let content = Content::Bare { model: Box::new(model), warnings: Vec::new() };
        Self { content: Arc::new(content), fixed: None }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document")
            .field("name", &self.name())
            .field("variables", &self.model().domains.len())
            .field("constraints", &self.model().constraints.len())
            .finish()
    }
}
