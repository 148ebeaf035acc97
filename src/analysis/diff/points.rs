//! Where the compared variables are integers with few points, each point can simply be tried in
//! both models. That takes a solve for each, however the helpers are linked.

use super::Side;
use crate::base::error::Result;
use crate::base::tolerance::is_whole;
use crate::reformulate::Ranges;

/// A box that holds each point of one model.
pub struct Points(Vec<[f64; 2]>);

impl Points {
    /// None unless there are at most `most`.
    pub fn of(side: &Side, most: usize) -> Option<Self> {
        if !side.compared.iter().all(|&column| side.mip.columns[column].integer) {
            return None;
        }
        let ranges = Ranges::implied(&side.mip);
        let ends: Vec<[f64; 2]> =
            side.compared.iter().map(|&column| ranges.of(column as u32)).collect();
        let count: f64 = ends.iter().map(|[lower, upper]| upper - lower + 1.0).product();
        let are_exact = ends.as_flattened().iter().all(|end| is_whole(2.0 * end));
        (are_exact && count <= most as f64).then_some(Self(ends))
    }

    /// The first point that passes the test.
    pub fn find(&self, mut test: impl FnMut(&[f64]) -> Result<bool>) -> Result<Option<Vec<f64>>> {
        let mut point: Vec<f64> = self.0.iter().map(|ends| ends[0]).collect();
        loop {
            if test(&point)? {
                return Ok(Some(point));
            }
            // Counts up, with the last variable running fastest.
            let Some(rising) = (0..point.len()).rfind(|&place| point[place] < self.0[place][1])
            else {
                return Ok(None);
            };
            point[rising] += 1.0;
            for (value, ends) in point.iter_mut().zip(&self.0).skip(rising + 1) {
                *value = ends[0];
            }
        }
    }
}
