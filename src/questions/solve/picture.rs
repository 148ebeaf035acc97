//! The picture of an answer: the model's own, or else the graphical method.

use dashu_ratio::RBig;

use super::Answer;
use super::inquiry::{Inquiry, Main};
use super::relax::Relaxation;
use crate::base::fraction::read;
use crate::mip::Mip;
use crate::model::Model;
use crate::questions::lp::LinearProgram;
use crate::questions::lp::exact_values::Vertex;
use crate::questions::plane::{Marks, Plane};

/// The first two values of a solver's point, exactly if they can be had.
pub fn exact_point(model: &Model, lp: &Mip, values: &[f64]) -> Vec<RBig> {
    let vertex = (values.len() == lp.columns.len()).then(|| Vertex::near(model, lp, values));
    match vertex.flatten() {
        Some(vertex) => vertex.point[..2].to_vec(),
        None => values[..2].iter().map(|&value| read(value).value).collect(),
    }
}

impl Inquiry {
    pub fn picture(&self) -> Option<String> {
        match &self.main {
            Main::Solved(answer) => answer.svg(),
            Main::Relaxed(relaxation) => relaxation.svg(),
        }
    }
}

impl Answer {
    /// What the model's own statements drew. If they drew nothing and the model has two variables,
    /// it is the feasible region with the objective and the solution.
    pub fn svg(&self) -> Option<String> {
        if self.output.picture.is_some() {
            return self.output.picture.clone();
        }
        let (model, mip) = (self.document.model(), self.planar.as_ref()?);
        let best = self.solution().map(|best| {
            let has_all = best.values.len() == mip.columns.len();
            let lp = if has_all { mip.with_integers_fixed(&best.values) } else { mip.clone() };
            exact_point(model, &lp, &best.values)
        });
        let lp = LinearProgram::of(model, mip);
        let plane = Plane::of(model, &lp)?.showing(best.as_slice());
        let is_optimal = self.optimal().is_some() && model.objective.is_some();
        let marks = if lp.caveat().is_none() && is_optimal {
            Marks { lp_optimum: best.clone(), level: best, ..Marks::default() }
        } else {
            let solution = best.clone().map(|best| (best, is_optimal));
            Marks { lp_optimum: plane.lp_optimum(), solution, level: best, ..Marks::default() }
        };
        Some(plane.drawing(&marks).svg(self.document.name()).into_string())
    }
}

impl Relaxation {
    /// For a model with two variables: the LP's region, with the objective and the optimum.
    pub fn svg(&self) -> Option<String> {
        let (model, mip) = (self.document.model(), self.planar.as_ref()?);
        let optimum = self.point().map(|point| exact_point(model, &mip.relaxed(), &point.columns));
        let plane = Plane::of(model, &LinearProgram::of(model, mip))?.showing(optimum.as_slice());
        let marks = Marks { lp_optimum: optimum.clone(), level: optimum, ..Marks::default() };
        Some(plane.drawing(&marks).svg(self.document.name()).into_string())
    }
}
