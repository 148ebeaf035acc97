//! What a caller wants of an instance, and the approach that each method then takes.

use super::{Approach, Instance, Reach};
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::remedy::Wording;
use crate::base::source::Source;
use crate::base::text::joined;
use crate::solve::Method;

/// How [`Instance::solve`] goes about it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Request {
    /// If empty, every method that is quick.
    pub(crate) methods: Vec<Method>,
    pub(crate) formulation: Option<String>,
    pub(crate) model: Option<Source>,
    pub(crate) count_only: bool,
    pub(crate) nth_move: Option<Count>,
    /// The caller writes the moves to a file, and need not be told how to.
    pub(crate) writes_moves: bool,
    /// The answer is only a remark, so no method may take long.
    pub(super) is_optional: bool,
}

/// A model whose data is asked for.
#[derive(Clone, Copy)]
pub(crate) struct DataRequest {
    pub approach: Approach,
    pub horizon: Option<u64>,
}

impl Request {
    /// By each method that is quick for the instance.
    pub fn new() -> Self {
        Self::default()
    }

    /// By these methods, however long they take.
    pub fn methods(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        self.methods.extend(methods);
        self
    }

    /// With this one of the puzzle's [formulations](super::Puzzle::formulations) as the MIP.
    pub fn formulation(self, name: &str) -> Self {
        Self { formulation: Some(name.to_owned()), ..self }
    }

    /// With your own model in that formulation's place: it gets the same data, and the same
    /// variable is read back. It is always held to another method.
    pub fn model(self, model: Source) -> Self {
        Self { model: Some(model), ..self }
    }

    /// For the minimum alone, without a list of the moves.
    pub fn count_only(self) -> Self {
        Self { count_only: true, ..self }
    }

    /// To name a model is to ask for the MIP, unless it is meant for the CP engine.
    pub(super) fn asks_for(&self, method: Method) -> bool {
        let names_a_model = self.formulation.is_some() || self.model.is_some();
        let implies_mip = names_a_model && !self.methods.contains(&Method::Cp);
        self.methods.contains(&method) || (method == Method::Mip && implies_mip)
    }

    pub(super) fn approach(&self, instance: &Instance, method: Method) -> Result<Approach> {
        match (method, &self.formulation) {
            (Method::Search, _) => Ok(Approach::Search),
            (Method::Formula, _) => Ok(Approach::Formula),
            (Method::Auto | Method::Microlp | Method::Program, _) => {
                Err(Error::invalid(format!("`{method}` is no method of a puzzle")))
            }
            (Method::Cp, _) => self.approach(instance, Method::Mip).map(Approach::by_cp),
            (Method::Mip, Some(name)) => instance.puzzle.formulation(name),
            (Method::Mip, None) if self.model.is_some() => Ok(Approach::Mip(0)),
            (Method::Mip, None) => Ok(instance.fittest_formulation()),
        }
    }

    /// Chooses the model whose data is wanted. If that needs a horizon and none is given, the
    /// request is made to run the model, which finds one.
    pub(crate) fn ask_for_data(
        &mut self,
        instance: &Instance,
        horizon: Option<u64>,
        wording: Wording,
    ) -> Result<DataRequest> {
        let puzzle = instance.puzzle;
        let approach = match horizon {
            Some(_) => self.approach_with_horizon(instance)?,
            None => self.approach(instance, Method::Mip)?,
        };
        if let Reach::Beyond(limit) = instance.inner.reach(approach) {
            let choice = puzzle.choice(approach, wording);
            let message = format!("`{choice}` has no data for {}: {limit}", instance.title());
            return Err(Error::too_large(message));
        }
        if let Some(file) = puzzle.file(approach)
            && file.has_horizon
            && horizon.is_none()
        {
            self.formulation = Some(file.name.to_owned());
        }
        Ok(DataRequest { approach, horizon })
    }

    fn approach_with_horizon(&self, instance: &Instance) -> Result<Approach> {
        let files = instance.puzzle.files();
        let timed: Vec<_> =
            files.iter().filter(|file| file.has_horizon).map(|file| file.name).collect();
        let Some(&first) = timed.first() else {
            return Err(Error::invalid("no formulation of this puzzle has a horizon"));
        };
        let name = self.formulation.as_deref().unwrap_or(first);
        if !timed.contains(&name) {
            let timed = joined(timed, "` and `");
            return Err(Error::invalid(format!("`{name}` has no horizon; only `{timed}` has")));
        }
        instance.puzzle.formulation(name)
    }
}

impl Instance {
    /// The first that is quick, or else the last that can take the instance at all.
    fn fittest_formulation(&self) -> Approach {
        let with_reach = |reach: Reach| {
            self.puzzle.mips().filter(move |&approach| self.inner.reach(approach) == reach)
        };
        let furthest = self.puzzle.files().iter().position(|file| file.reaches_furthest);
        with_reach(Reach::Quick)
            .next()
            .or_else(|| with_reach(Reach::Slow).next_back())
            .unwrap_or(Approach::Mip(furthest.unwrap_or(0)))
    }
}
