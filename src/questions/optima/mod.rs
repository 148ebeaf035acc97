//! A document in, each of its optima out, or their number.

pub mod by_mip;
pub mod listing;
mod text;

use serde::{Serialize, Serializer};

use listing::{ListRequest, Listing};

use super::solve::Answer;
use super::solve::output::Output;
use super::{Decided, Document};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::mip::Aim;
use crate::model::Solution;
use crate::render::json::if_in_doubt;
use crate::solve::SolveTask;

/// Which optima [`Document::all`] lists, and [`Document::count`] counts.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AllOptions {
    pub(crate) max_solutions: Option<usize>,
    on: Vec<String>,
}

impl AllOptions {
    /// Every one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops after this many, and at least one.
    pub fn max_solutions(mut self, most: usize) -> Self {
        self.max_solutions = Some(most.max(1));
        self
    }

    /// Tells solutions apart by these integer variables only: families such as `open`, or entries
    /// such as `x[1,2]`.
    pub fn on(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.on.extend(names.into_iter().map(Into::into));
        self
    }

    pub(super) fn request<'a>(
        &self,
        task: &'a SolveTask,
        keeps_solutions: bool,
    ) -> Result<ListRequest<'a>> {
        let model = task.model;
        let mut on = model.variables_called(&self.on, "the model")?;
        let continuous = on.iter().copied().find(|&variable| !model.domains[variable].integer);
        on.retain(|&variable| model.domains[variable].integer);
        if let Some(variable) = continuous
            && (!self.on.is_empty() || (on.is_empty() && !keeps_solutions))
        {
            let name = model.variable_names.get(variable);
            let message = format!("`{name}` is continuous, so its values cannot be counted");
            let error =
                Error::invalid(message).advise("only integer variables tell solutions apart");
            return Err(model.locate(error, model.variable_names.span(variable)));
        }
        let most = self.max_solutions.unwrap_or(usize::MAX);
        Ok(ListRequest { task, on, most, keeps_solutions })
    }
}

/// Optimal solutions that differ in the model's integer variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Optima {
    /// In the order in which they were found.
    #[serde(serialize_with = "values")]
    pub solutions: Vec<Solution>,
    /// What the model's output statements made of each. If time ran out, the last are missing.
    #[serde(serialize_with = "texts")]
    pub outputs: Vec<Output>,
    /// It is proved that there are no more.
    pub complete: bool,
    /// Why that could not be proved, unless the list was cut short by its limit or by time.
    #[serde(flatten, serialize_with = "if_in_doubt")]
    pub doubt: Option<Error>,
}

/// How many optimal solutions differ in the model's integer variables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many were found, each of them verified.
    pub count: usize,
    /// It is proved that there are no more.
    pub complete: bool,
    /// Why that could not be proved, unless the count was cut short by its limit or by time.
    #[serde(flatten, serialize_with = "if_in_doubt")]
    pub doubt: Option<Error>,
}

fn values<S: Serializer>(solutions: &[Solution], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(solutions.iter().map(Solution::values))
}

fn texts<S: Serializer>(outputs: &[Output], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(outputs.iter().map(|output| &output.text))
}

impl Document {
    /// Lists each optimal assignment of the declared integer variables, once. Without an objective,
    /// every solution is optimal.
    ///
    /// ```
    /// use puzzlemip::{AllOptions, Document, Formula, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let seats = ["a", "b", "c"].map(|name| model.binary(name));
    /// model.require("two", Formula::exactly(2, seats));
    ///
    /// let all = Document::from(model).all(&AllOptions::new(), &Options::new())?;
    /// assert!(all.optimal().is_some_and(|all| all.complete && all.solutions.len() == 3));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::solve`]; if the first solve is stopped or left unproved; and if
    /// [`AllOptions::on`] names what is no integer variable.
    pub fn all(&self, which: &AllOptions, options: &Options) -> Result<Decided<Optima>, Error> {
        let options = options.started();
        let task = SolveTask::new(self.model(), Aim::Optimum);
        let request = which.request(&task, true)?;
        let answer = self.answer_to(&task, &options)?;
        Decided::of_verdict(answer.verdict.clone())?
            .try_map(|_| self.optima(answer.listing(&request, &options)?, &options))
    }

    /// Counts what [`Document::all`] would list, without keeping it.
    ///
    /// ```
    /// use puzzlemip::{AllOptions, Document, Formula, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let places = ["a", "b", "c", "d"].map(|name| model.integer(name, 1..=4));
    /// model.require("apart", Formula::all_different(places));
    ///
    /// let first_two = AllOptions::new().on(["a", "b"]);
    /// let tally = Document::from(model).count(&first_two, &Options::new())?.optimal();
    /// assert!(tally.is_some_and(|tally| tally.complete && tally.count == 12));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::all`], and if the model has variables but no integer one.
    pub fn count(&self, which: &AllOptions, options: &Options) -> Result<Decided<Tally>, Error> {
        let options = options.started();
        let task = SolveTask::new(self.model(), Aim::Optimum);
        let request = which.request(&task, false)?;
        let answer = self.answer_to(&task, &options)?;
        Decided::of_verdict(answer.verdict.clone())?
            .try_map(|_| Ok(Tally::of(&answer.listing(&request, &options)?)))
    }

    pub(super) fn optima(&self, listing: Listing, options: &Options) -> Result<Optima> {
        let Listing { solutions, complete, doubt, .. } = listing;
        let outputs = self.outputs(&solutions, options)?;
        Ok(Optima { solutions, outputs, complete, doubt })
    }
}

impl Answer {
    /// It is empty if there is no optimum.
    pub(super) fn listing(&self, request: &ListRequest, options: &Options) -> Result<Listing> {
        let Some(first) = self.optimal() else {
            let complete = self.status().is_proved();
            return Ok(Listing { complete, ..Listing::default() });
        };
        let listing = match &self.verdict.last_stage {
            None => request.list(first, options)?,
            Some(stage) => {
                let task = &SolveTask::new(stage, Aim::Optimum);
                let of_stage = ListRequest { task, on: request.on.clone(), ..*request };
                let mut listing = of_stage.list(&first.clone().valued_by(stage), options)?;
                let revalued =
                    listing.solutions.into_iter().map(|found| found.valued_by(request.task.model));
                listing.solutions = revalued.collect();
                listing
            }
        };
        Ok(Listing { doubt: listing.doubt.map(|doubt| doubt.worded(options.wording)), ..listing })
    }
}

impl Tally {
    pub(super) fn of(listing: &Listing) -> Self {
        Self { count: listing.count, complete: listing.complete, doubt: listing.doubt.clone() }
    }
}
