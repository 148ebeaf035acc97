//! The dimension of the convex hull of a model's solutions.
//!
//! Start from one solution. Take a direction at right angles to all the differences that are known,
//! and push the model both ways along it. That finds a solution which adds a dimension, or else an
//! equation that all solutions satisfy. Each step settles one direction, so n variables take at
//! most 2n solves.

use dashu_ratio::RBig;

use super::separation::comparisons;
use crate::base::fraction::{in_whole_numbers, read, to_double};
use crate::base::options::Options;
use crate::base::tolerance::is_whole;
use crate::mip::reformulate;
use crate::model::{Comparison, Expr, Formula, Model, Outcome, Relation, Sense, Solution};
use crate::questions::decide;
use crate::questions::lp::exact_values::{Echelon, Vertex};
use crate::questions::lp::{dot, sparse};

const MOST_VARIABLES: usize = 30;
/// In branch-and-bound nodes, for all solves together, and what each costs at least.
const BUDGET: u64 = 10_000;
const COST_OF_A_SOLVE: u64 = 100;

/// The dimensions that tell whether an inequality is a facet.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Dimensions {
    /// Of the convex hull of the model's solutions.
    pub solutions: isize,
    /// Of the part of that hull in which the inequality is tight. It is −1 if that is empty.
    pub face: isize,
}

impl Dimensions {
    pub(super) fn of(model: &Model, inequality: &Formula, options: &Options) -> Option<Self> {
        let [Comparison { left, relation, right }] = &comparisons(inequality)?[..] else {
            return None;
        };
        if !left.functions.is_empty() || matches!(relation, Relation::Lt | Relation::Gt) {
            return None;
        }
        let mut face = model.clone();
        face.require("the face", left.clone().equals(*right));
        Some(Self { solutions: dimension(model, options)?, face: dimension(&face, options)? })
    }
}

/// It is −1 if there is no solution. None if it is not quick to find.
fn dimension(model: &Model, options: &Options) -> Option<isize> {
    let count = model.domains.len();
    if count > MOST_VARIABLES {
        return None;
    }
    let search =
        HullSearch { model: model.without_objective(), options: options.with_budget(BUDGET) };
    let Some(first) = search.solution(&search.model)? else { return Some(-1) };
    // The differences between solutions, and the normals of the equations.
    let mut settled = Echelon::default();
    let mut dimension = 0;
    while let Some(open) = (0..count).find(|&place| !settled.has_pivot(place)) {
        let mut direction = vec![RBig::ZERO; count];
        direction[open] = RBig::ONE;
        for (pivot, row) in &settled.rows {
            direction[*pivot] = -&row[open];
        }
        let direction = in_whole_numbers(&direction);
        match search.off_the_plane(&direction, &first)? {
            Some(other) => {
                settled.add(other.iter().zip(&first).map(|(a, b)| a - b).collect())?;
                dimension += 1;
            }
            None => _ = settled.add(direction)?,
        }
    }
    Some(dimension)
}

struct HullSearch {
    model: Model,
    options: Options,
}

/// In each method, the outer `None` says that the question was left open.
impl HullSearch {
    /// A solution at which `normal · x` differs from its value at the known one.
    fn off_the_plane(&self, normal: &[RBig], known: &[RBig]) -> Option<Option<Vec<RBig>>> {
        let normal = sparse(normal.iter().cloned());
        let level = dot(&normal, known);
        let term = |(x, a): &(usize, RBig)| {
            Some((self.model.var(*x), Some(to_double(a)).filter(|&a| is_whole(a))?))
        };
        let height = Expr::linear(normal.iter().map(term).collect::<Option<Vec<_>>>()?);
        for (sense, sign) in [(Sense::Maximize, 1.0), (Sense::Minimize, -1.0)] {
            let mut probe = self.model.clone();
            probe.optimize(sense, height.clone());
            let found = match self.outcome(&probe)? {
                (Outcome::Unbounded, _) => {
                    probe.objective = None;
                    probe.require(
                        "beyond",
                        (sign * height.clone()).ge((sign * to_double(&level)).ceil() + 1.0),
                    );
                    self.solution(&probe)?
                }
                (_, point) => point,
            };
            if let Some(point) = found.filter(|point| dot(&normal, point) != level) {
                return Some(Some(point));
            }
        }
        Some(None)
    }

    fn solution(&self, probe: &Model) -> Option<Option<Vec<RBig>>> {
        Some(self.outcome(probe)?.1)
    }

    /// With the solution in exact fractions, if there is one.
    fn outcome(&self, probe: &Model) -> Option<(Outcome, Option<Vec<RBig>>)> {
        self.options.control.spend(COST_OF_A_SOLVE);
        let mip =
            reformulate(probe, &self.options).ok().filter(|mip| mip.trace.epsilon.is_none())?;
        let outcome = decide(probe, &mip, &self.options).ok()?;
        let exactly = |found: &Solution| {
            if found.is_whole() && probe.domains.iter().all(|domain| domain.integer) {
                return Some(found.values.iter().map(|&value| read(value).value).collect());
            }
            Some(Vertex::near(probe, &mip.with_integers_fixed(&found.values), &found.values)?.point)
        };
        let point: Option<Vec<RBig>> = match outcome.solution() {
            Some(found) => Some(exactly(found)?),
            None => None,
        };
        Some((outcome, point.map(|point| point[..probe.domains.len()].to_vec())))
    }
}
