//! What a caller wants compared of a puzzle in, the methods to run out.

use crate::base::error::Result;
use crate::base::options::Logic;
use crate::base::source::Source;
use crate::puzzles::{Approach, Arguments, Method, Puzzle};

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

/// A method with its linearisation, and the user's model that stands in for its own.
type Entrant = (Approach, Logic, Option<Source>);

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

    pub(super) fn entrants(&self, puzzle: Puzzle, logic: Logic) -> Result<Vec<Entrant>> {
        let runs = |method: Method| self.methods.is_empty() || self.methods.contains(&method);
        let runs_cp = self.methods.contains(&Method::Cp);
        let mips: Vec<Approach> = match &self.formulations[..] {
            [] if self.model.is_some() => puzzle.mips().take(1).collect(),
            [] if runs(Method::Mip) || runs_cp => puzzle.mips().collect(),
            named => named.iter().map(|name| puzzle.formulation(name)).collect::<Result<_>>()?,
        };
        let logics = if self.logics.is_empty() { &[logic] } else { &self.logics[..] };
        let mut entrants = Vec::new();
        for (position, approach) in mips.into_iter().enumerate() {
            let model = if position == 0 { self.model.as_ref() } else { None };
            if runs(Method::Mip) || !runs_cp {
                for &logic in logics {
                    entrants.push((approach, logic, model.cloned()));
                }
            }
            if runs_cp {
                let approach = approach.by_cp();
                entrants.push((approach, logic, model.cloned()));
            }
        }
        // A user's model is always held to another method.
        let needs_referee = self.model.is_some() && !runs(Method::Search) && !runs(Method::Formula);
        for approach in [Approach::Search, Approach::Formula] {
            if needs_referee || runs(approach.method()) {
                entrants.push((approach, logic, None));
            }
        }
        Ok(entrants)
    }
}
