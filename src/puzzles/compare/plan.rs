//! What a caller wants compared in, the contenders out.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::source::Source;
use crate::lang::Program;
use crate::puzzles::{Approach, Arguments, Method, Puzzle, Reach, Run};

/// What [`Puzzle::compare`] runs, and what it holds to the optimum.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CompareOptions {
    methods: Vec<Method>,
    formulations: Vec<String>,
    logics: Vec<Logic>,
    model: Option<Source>,
    pub(super) conjecture: Option<String>,
    pub(super) variant: Arguments,
}

/// One method with its settings, through all the sizes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Contender {
    pub approach: Approach,
    pub logic: Logic,
    pub model: Option<Source>,
}

/// One contender at one size, as plain data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Trial {
    pub size: u64,
    pub(super) variant: Arguments,
    pub(super) contender: Contender,
}

impl CompareOptions {
    /// Every formulation, and every method but [`Method::Cp`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Only these methods.
    pub fn methods(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        self.methods.extend(methods);
        self
    }

    /// Only these of the puzzle's [formulations](Puzzle::formulations).
    pub fn formulations(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.formulations.extend(names.into_iter().map(Into::into));
        self
    }

    /// Runs each model with each of these linearisations, and not only with the options' own.
    pub fn logics(mut self, logics: impl IntoIterator<Item = Logic>) -> Self {
        self.logics.extend(logics);
        self
    }

    /// Puts your own model in the place of the first formulation.
    pub fn model(self, model: Source) -> Self {
        Self { model: Some(model), ..self }
    }

    /// Tests a formula in `n` for the optimum, such as `floor(n*(n+1)/6)`.
    pub fn conjecture(self, formula: &str) -> Self {
        Self { conjecture: Some(formula.to_owned()), ..self }
    }

    /// Gives the instances further arguments beside their size, such as `posts`.
    pub fn arguments(self, variant: Arguments) -> Self {
        Self { variant, ..self }
    }

    pub(super) fn conjectured(&self, size: u64, options: &Options) -> Result<Option<f64>> {
        let Some(formula) = &self.conjecture else { return Ok(None) };
        Program::function_of_n(&Source::new("the conjecture", formula), size, options).map(Some)
    }

    pub(super) fn contenders(&self, puzzle: Puzzle, logic: Logic) -> Result<Vec<Contender>> {
        let runs = |method: Method| self.methods.is_empty() || self.methods.contains(&method);
        let runs_cp = self.methods.contains(&Method::Cp);
        let mips: Vec<Approach> = match &self.formulations[..] {
            [] if self.model.is_some() => puzzle.mips().take(1).collect(),
            [] if runs(Method::Mip) || runs_cp => puzzle.mips().collect(),
            named => named.iter().map(|name| puzzle.formulation(name)).collect::<Result<_>>()?,
        };
        let logics = if self.logics.is_empty() { &[logic] } else { &self.logics[..] };
        let mut contenders = Vec::new();
        for (position, approach) in mips.into_iter().enumerate() {
            let model = if position == 0 { self.model.as_ref() } else { None };
            if runs(Method::Mip) || !runs_cp {
                for &logic in logics {
                    contenders.push(Contender { approach, logic, model: model.cloned() });
                }
            }
            if runs_cp {
                let approach = approach.by_cp();
                contenders.push(Contender { approach, logic, model: model.cloned() });
            }
        }
        // A user's model is always held to another method.
        let needs_referee = self.model.is_some() && !runs(Method::Search) && !runs(Method::Formula);
        for approach in [Approach::Search, Approach::Formula] {
            if needs_referee || runs(approach.method()) {
                contenders.push(Contender { approach, logic, model: None });
            }
        }
        Ok(contenders)
    }
}

impl Trial {
    /// A size that is beyond the method is an error of the kind `TooLarge`.
    pub fn run(&self, puzzle: Puzzle, options: &Options) -> Result<Run> {
        let Contender { approach, model, .. } = &self.contender;
        let instance = puzzle.variant_of_size(self.size, &self.variant)?;
        if let Reach::Beyond(limit) = instance.inner.reach(*approach) {
            return Err(Error::too_large(limit));
        }
        Ok(instance.inner.attempt(*approach, model.as_ref(), options)?.run)
    }
}
