//! Finds the exact fractions behind the numbers of a report.

use dashu_ratio::RBig;

use super::exact_values::{Vertex, is_near};
use crate::base::fraction::read;
use crate::base::options::Options;
use crate::base::tolerance::is_whole;
use crate::mip::Mip;
use crate::model::{Engine, Model, Solution};
use crate::render::Numerals;

impl Numerals {
    pub fn as_asked(options: &Options) -> Self {
        if options.settings.fractions { Self::fractions() } else { Self::Decimals }
    }

    /// Notes a point of an LP, and its objective value.
    pub fn note_point(
        &mut self,
        model: &Model,
        lp: &Mip,
        values: &[f64],
        objective: f64,
    ) -> Option<Vertex> {
        let vertex = self.are_fractions().then(|| Vertex::near(model, lp, values))??;
        for (&rounded, exact) in values.iter().zip(&vertex.point) {
            self.note(rounded, exact.clone());
        }
        self.note_nearest(objective, [vertex.value()]);
        Some(vertex)
    }

    /// The CP engine's solution has no values for the helpers, but all of its own are whole.
    pub fn note_solution(&mut self, model: &Model, mip: Option<&Mip>, solution: &Solution) {
        let Solution { values, objective, .. } = solution;
        if !self.are_fractions() {
            return;
        }
        let lp = mip.filter(|mip| mip.columns.len() == values.len());
        let lp = lp.map(|mip| mip.with_integers_fixed(values));
        if lp.and_then(|lp| self.note_point(model, &lp, values, *objective)).is_some() {
            return;
        }
        let is_by_cp = solution.engine == Some(Engine::Cp);
        let integers = values.iter().zip(&model.domains);
        let integers = integers.filter(|(x, it)| it.integer || (is_by_cp && x.fract() == 0.0));
        let exact_objective = (solution.is_whole() && is_whole(*objective)).then_some(objective);
        for &value in integers.map(|(value, _)| value).chain(exact_objective) {
            self.note(value, read(value).value);
        }
    }

    /// The number is one of these.
    pub fn note_nearest(&mut self, rounded: f64, candidates: impl IntoIterator<Item = RBig>) {
        let mut near: Vec<RBig> = candidates.into_iter().filter(|x| is_near(x, rounded)).collect();
        near.sort();
        near.dedup();
        if let Ok([exact]) = <[RBig; 1]>::try_from(near) {
            self.note(rounded, exact);
        }
    }
}
