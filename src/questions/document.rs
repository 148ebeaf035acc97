//! A model with its data, ready for questions. Each question adds its method in a folder of its
//! own.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::remedy::Remedy;
use crate::base::source::Source;
use crate::base::text::joined;
use crate::input::format::{Format, read_inequality};
use crate::input::lang::{Data, Program};
use crate::model::{Formula, Index, Label, Model, Var};
use crate::puzzles::own::time_indexed;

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
    /// From an LP or MPS file, from a puzzle, or from Rust.
    Bare { model: Box<Model>, warnings: Vec<Error> },
}

impl Content {
    fn of(program: Program, options: &Options) -> Result<Self> {
        if !program.is_puzzle() {
            return Ok(Content::Program(Box::new(program)));
        }
        let Some(horizon) = options.settings.horizon else {
            let error =
                Error::invalid(format!("`{}` is a puzzle, and this needs a model", program.name()));
            return Err(error.with_remedy(Remedy::SetHorizon));
        };
        let model = Box::new(time_indexed(&program, horizon, options)?);
        let caveat = Error::invalid(format!(
            "the horizon is {horizon}, so this model knows nothing of plans with more moves"
        ));
        Ok(Content::Bare { model, warnings: [program.warnings, vec![caveat]].concat() })
    }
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
    /// A puzzle becomes its time-indexed model, for which the options need a
    /// [horizon](Options::horizon).
    ///
    /// # Errors
    ///
    /// If the text or the data has a fault, or a [`Limit`](crate::Limit) is passed. The error has
    /// the [file](Error::file) and the [line](Error::line).
    pub fn load(source: Source, data: &Data, options: &Options) -> Result<Self, Error> {
        let options = options.started();
        let content = match Format::of_source(&source) {
            None => Content::of(Program::load(source, data, &options)?, &options)?,
            Some(_) if !data.lenient && !data.is_empty() => {
                let message = "an LP or MPS file has no parameters, so it takes no data";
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

/// Values for one family. The labels stand apart, so they may hold any character.
#[derive(Deserialize)]
pub struct HeldFamily {
    name: String,
    entries: Vec<(Vec<String>, f64)>,
    /// As in a solution, where an entry that a model leaves out is 0.
    rest_is_zero: bool,
}

impl Document {
    /// The same document, in which an entry such as `x[2]`, or each of a family such as `x`, is
    /// held at a value. Each gets a constraint, named as in `fix x[2]`, so that the bounds still
    /// count.
    ///
    /// # Errors
    ///
    /// If the model has no such variable, or the value is not finite.
    pub fn fix(&self, name: &str, value: f64) -> Result<Self, Error> {
        if !value.is_finite() {
            return Err(Error::invalid(format!("`{name}` cannot be held at {value}")));
        }
        let variables = self.model().variables_called(&[name.to_owned()], "the model")?;
        if variables.len() > 1 && self.model().variable_names.family(variables[0]) != name {
            return Err(Error::invalid(format!("`{name}` could be any of several entries")));
        }
        Ok(self.holding(variables.into_iter().map(|variable| (variable, value))))
    }

    pub(crate) fn fix_family(&self, held: &HeldFamily) -> Result<Self> {
        let HeldFamily { name, entries, rest_is_zero } = held;
        let family = self.model().variables_called(std::slice::from_ref(name), "the model")?;
        let mut values: BTreeMap<usize, f64> =
            family.into_iter().filter(|_| *rest_is_zero).map(|variable| (variable, 0.0)).collect();
        for (labels, value) in entries {
            let index: Vec<Label> = labels.iter().map(|label| label.as_str().into()).collect();
            match self.model().variable_names.find(name, Index::from(&index[..])) {
                Some(variable) => _ = values.insert(variable, *value),
                None if *rest_is_zero && *value == 0.0 => {}
                None => {
                    let entry = format!("{name}[{}]", joined(labels, ","));
                    return Err(Error::invalid(format!("the model has no variable `{entry}`")));
                }
            }
        }
        Ok(self.holding(values))
    }

    fn holding(&self, values: impl IntoIterator<Item = (usize, f64)>) -> Self {
        let mut model = self.model().clone();
        for (variable, value) in values {
            let name = format!("fix {}", model.variable_names.get(variable));
            model.require(name, model.var(variable).equals(value));
        }
        Self { fixed: Some(Arc::new(model)), ..self.clone() }
    }
}
