//! An infeasible document in, constraints that cannot hold together out.

pub mod search;
mod text;

use serde::Serialize;

use search::conflict;

use super::Document;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::mip::Aim;
use crate::model::{Entry, Outcome, Part};
use crate::solve::solve_derived;

/// Why a model has no solution.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// These cannot hold together within the declared bounds.
    #[serde(rename = "conflict")]
    pub constraints: Vec<Entry>,
    /// Those among them that could not be tested, because another needs a bound that they imply.
    pub kept_for_bounds: Vec<Entry>,
    /// Variables whose declared bounds leave them no value. Then no constraint is to blame.
    pub empty_bounds: Vec<Entry>,
    /// It is proved that none of the others can be dropped.
    pub minimal: bool,
    /// Each constraint as it is written, where there is a text.
    #[serde(skip)]
    pub(crate) texts: Vec<String>,
}

impl Document {
    /// Names constraints that cannot hold together, or returns `None` if the model has a solution.
    ///
    /// ```
    /// use puzzlemip::{Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let hours = model.continuous("hours", 0.0..);
    /// model.require("sleep", hours.le(16));
    /// model.require("coffee", hours.ge(1));
    /// model.require("deadline", hours.ge(20));
    ///
    /// let conflict = Document::from(model).why(&Options::new())?.expect("the day is too short");
    /// let names: Vec<_> = conflict.constraints.iter().map(|entry| entry.name()).collect();
    /// assert_eq!(names, ["sleep", "deadline"]);
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`Document::solve`], and if it stays open whether there is a solution.
    pub fn why(&self, options: &Options) -> Result<Option<Conflict>, Error> {
        let options = options.started();
        let model = self.model().without_objective();
        let verdict = solve_derived(&model, Aim::Formulation, &options)?;
        if verdict.solution().is_some() {
            return Ok(None);
        }
        match verdict.into_proved()? {
            Outcome::Infeasible => self.conflict(&options).map(Some),
            _ => Ok(None),
        }
    }

    /// The model must be infeasible.
    pub(super) fn conflict(&self, options: &Options) -> Result<Conflict> {
        let model = &self.model().without_objective();
        let found = conflict(model, options)?;
        let entries = |indices: &[usize]| {
            indices.iter().map(|&index| model.constraint_names.entry(index)).collect()
        };
        let text =
            |&index: &usize| model.part_text(Part::Constraint(index as u32)).unwrap_or_default();
        let empty = (0..model.domains.len()).filter(|&index| model.domains[index].is_empty());
        Ok(Conflict {
            constraints: entries(&found.constraints),
            kept_for_bounds: entries(&found.for_bounds),
            empty_bounds: empty.map(|index| model.variable_names.entry(index)).collect(),
            minimal: found.minimal,
            texts: found.constraints.iter().map(text).map(str::to_owned).collect(),
        })
    }
}
