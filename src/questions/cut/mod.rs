//! A document and an inequality in; whether it is valid, whether it tightens the LP, and whether it
//! is a facet, out.

pub mod dimension;
pub mod separation;
mod text;

use serde::{Serialize, Serializer};

use dimension::Dimensions;
use separation::{as_row, comparisons, test_cut};

use super::lp::LinearProgram;
use super::plane::{Marks, Plane};
use super::solve::relax::LpPoint;
use super::{Decided, Document};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::mip::{Lp, Mip, reformulate_with_any_epsilon};
use crate::model::{Entry, Formula, Solution};
use crate::render::json::Object;

/// What [`Document::cut`] found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cut {
    /// Whether the model's solutions satisfy the inequality.
    pub validity: Validity,
    /// Whether the LP's optimum does.
    pub separation: Separation,
    /// The LP bound with the inequality added, if that is linear and leaves an optimum.
    pub bound_with_cut: Option<f64>,
    /// The epsilon that the model's own strict comparisons were read with, if it has any.
    pub epsilon: Option<f64>,
    /// Of the solutions and of the face, for one valid linear inequality in a small model.
    pub dimensions: Option<Dimensions>,
    picture: Option<String>,
}

/// Whether every solution of a model satisfies an inequality.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Validity {
    /// Every one does.
    Valid,
    /// Every one does, but only because there is none.
    Vacuous,
    /// This one does not.
    Invalid(Solution),
}

/// What an inequality does to the optimum of the LP relaxation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Separation {
    /// The optimum breaks it.
    CutsOff(LpPoint),
    /// The optimum satisfies it.
    Keeps(LpPoint),
    /// The LP is infeasible or unbounded.
    NoOptimum,
    /// The LP was stopped, or left unproved.
    Unsolved,
}

impl Document {
    /// Tests an inequality, an equation or a chain of them. If the model's strict comparisons need
    /// an epsilon and the options have none, a small one is chosen.
    ///
    /// ```
    /// use puzzlemip::report::Separation;
    /// use puzzlemip::{Document, Model, Options};
    ///
    /// let mut model = Model::new();
    /// let crates = model.integer("crates", 0..);
    /// model.require("weight", (2 * crates).le(7));
    /// model.maximize(crates);
    ///
    /// let cut = Document::from(model).cut(&crates.le(3), &Options::new())?;
    /// assert!(cut.is_valid() && matches!(cut.separation, Separation::CutsOff(_)));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the formula is no such inequality, if the model cannot be made linear, or if validity
    /// stays open.
    pub fn cut(&self, inequality: &Formula, options: &Options) -> Result<Cut, Error> {
        let model = self.model();
        let (mip, options) = reformulate_with_any_epsilon(model, &options.started())?;
        let test = test_cut(model, inequality, &options)?;
        let validity = match test.counterexample {
            Some(solution) => Validity::Invalid(solution),
            None if test.model_is_infeasible => Validity::Vacuous,
            None => Validity::Valid,
        };
        let separation = match test.relaxation.map(|lp| Decided::of_lp(lp, model)) {
            Some(Decided::Optimal(point)) if test.cuts_relaxation => Separation::CutsOff(point),
            Some(Decided::Optimal(point)) => Separation::Keeps(point),
            Some(_) => Separation::NoOptimum,
            None => Separation::Unsolved,
        };
        let bound_with_cut = test.tightened.as_ref().and_then(Lp::objective);
        let is_valid = matches!(validity, Validity::Valid);
        let dimensions = is_valid.then(|| Dimensions::of(model, inequality, &options)).flatten();
        let picture = self.picture_with(inequality, &mip);
        Ok(Cut {
            validity,
            separation,
            bound_with_cut,
            epsilon: mip.trace.epsilon,
            dimensions,
            picture,
        })
    }

    fn picture_with(&self, inequality: &Formula, mip: &Mip) -> Option<String> {
        let model = Some(self.model()).filter(|model| model.domains.len() == 2)?;
        let plane = Plane::of(model, &LinearProgram::of(model, mip))?;
        let cuts = comparisons(inequality)?.iter().map(as_row).collect::<Option<_>>()?;
        let marks = Marks {
            cuts,
            level: plane.lp_optimum(),
            lp_optimum: plane.lp_optimum(),
            ..Marks::default()
        };
        Some(plane.drawing(&marks).svg(self.name()).into_string())
    }
}

impl Cut {
    /// Whether adding the inequality loses no solution.
    pub fn is_valid(&self) -> bool {
        !matches!(self.validity, Validity::Invalid(_))
    }

    /// Whether it is tight on a face of one dimension less than the convex hull of the solutions.
    /// None if the [dimensions](Self::dimensions) are not known.
    pub fn is_facet(&self) -> Option<bool> {
        self.dimensions.map(|it| it.face >= 0 && it.face == it.solutions - 1)
    }

    /// For a model with two variables and a linear inequality: the feasible region, with the cut.
    pub fn svg(&self) -> Option<String> {
        self.picture.clone()
    }
}

#[derive(Serialize)]
struct Json {
    valid: bool,
    cuts_relaxation: Option<bool>,
    relaxation: Option<f64>,
    relaxation_with_cut: Option<f64>,
    dimension: Option<Dimensions>,
    facet: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<Object<Entry, f64>>,
}

impl Serialize for Cut {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (cuts_relaxation, relaxation) = match &self.separation {
            Separation::CutsOff(point) => (Some(true), Some(point.objective())),
            Separation::Keeps(point) => (Some(false), Some(point.objective())),
            Separation::NoOptimum => (Some(false), None),
            Separation::Unsolved => (None, None),
        };
        let counterexample = match &self.validity {
            Validity::Invalid(solution) => Some(solution.values().iter().collect()),
            Validity::Valid | Validity::Vacuous => None,
        };
        let json = Json {
            valid: self.is_valid(),
            cuts_relaxation,
            relaxation,
            relaxation_with_cut: self.bound_with_cut,
            dimension: self.dimensions,
            facet: if self.is_valid() { self.is_facet() } else { Some(false) },
            counterexample,
        };
        json.serialize(serializer)
    }
}
