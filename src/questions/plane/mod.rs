//! The graphical method: a model with two variables, as a picture for a slide.
//!
//! `polygon` finds the feasible region exactly, and `lattice` the integer points with their hull.
//! `drawing` shows those, with whatever a question marks on them, and `labels` keeps the words
//! apart.

mod drawing;
mod labels;
mod lattice;
mod polygon;

use dashu_ratio::RBig;

use lattice::Lattice;
use polygon::{Corner, Polygon};

use super::lp::{LinearProgram, Row};
use crate::base::fraction::roughly;
use crate::mip::simplify::RowSense;
use crate::model::{Model, Sense};
use crate::render::{Scale, Xy};

/// The size of the plot in pixels, without its labels.
const PLOT: Xy = [560.0, 460.0];
/// The picture goes on past the corners by this share of their spread, or further if the region
/// does.
const MARGIN: f64 = 0.2;
const OPEN_MARGIN: f64 = 0.5;
/// More constraints are drawn, but not named.
const MOST_NAMED: usize = 12;

pub struct Plane {
    model: Model,
    lp: LinearProgram,
    /// The constraints without helpers, and then the bounds that are not 0, which have no name.
    lines: Vec<Row>,
    region: Polygon,
    /// Points that must be in the picture, beside the corners.
    shown: Vec<Corner>,
    has_lattice: bool,
}

/// What a question adds to the picture. A point has a value for each of the LP's variables.
#[derive(Default)]
pub struct Marks {
    pub lp_optimum: Option<Vec<RBig>>,
    /// The best solution, and whether it is optimal.
    pub solution: Option<(Vec<RBig>, bool)>,
    /// The objective's line goes through this point.
    pub level: Option<Vec<RBig>>,
    pub path: Vec<Vec<RBig>>,
    /// From the end of the path.
    pub ray: Option<Vec<RBig>>,
    pub cuts: Vec<Row>,
    pub splits: Vec<Split>,
}

/// A node of branch and bound that was split between `below` and the next whole number.
pub struct Split {
    /// The branches on the way to the node.
    pub within: Vec<Row>,
    pub variable: usize,
    pub below: RBig,
}

impl Plane {
    /// None unless the model has two variables, and its logic has few helpers.
    pub fn of(model: &Model, lp: &LinearProgram) -> Option<Self> {
        if model.domains.len() != 2 {
            return None;
        }
        let region = Polygon::of(lp)?;
        let bounds = lp.variables[..2].iter().zip(0..).flat_map(|(variable, x)| {
            let ends = [(RowSense::Ge, &variable.lower), (RowSense::Le, &variable.upper)];
            ends.into_iter().filter_map(move |(sense, end)| {
                Some(bound(x, sense, end.clone().filter(|end| !end.is_zero())?))
            })
        });
        let constraints = lp.rows.iter().filter(|row| is_drawable(row) && !row.terms.is_empty());
        let lines = constraints.cloned().chain(bounds).collect();
        let has_lattice = model.domains.iter().all(|domain| domain.integer);
        Some(Self {
            model: model.clone(),
            lp: lp.clone(),
            lines,
            region,
            shown: Vec::new(),
            has_lattice,
        })
    }

    /// For a question that takes no notice of integers.
    pub fn relaxed(self) -> Self {
        Self { has_lattice: false, ..self }
    }

    pub fn showing(mut self, points: &[Vec<RBig>]) -> Self {
        self.shown.extend(points.iter().map(|point| corner_of(point)));
        self
    }

    /// The best corner, if the objective has no helper and the LP has an optimum there.
    pub fn lp_optimum(&self) -> Option<Vec<RBig>> {
        let sign =
            if self.lp.objective.sense == Sense::Maximize { RBig::ONE } else { RBig::NEG_ONE };
        let worth = |corner: &Corner| self.lp.value_at(corner) * &sign;
        self.objective_row()?;
        let best = self.region.corners.iter().map(worth).max()?;
        self.region
            .true_corners()
            .find(|corner| worth(corner) == best)
            .map(|corner| corner.to_vec())
    }

    /// The objective's terms, as an equation with a right side of 0.
    fn objective_row(&self) -> Option<Row> {
        let terms = self.lp.objective.terms.clone();
        let row = Row { name: String::new(), terms, sense: RowSense::Eq, right: RBig::ZERO };
        (is_drawable(&row) && !row.terms.is_empty()).then_some(row)
    }

    fn scales(&self) -> [Scale; 2] {
        let mut points: Vec<Corner> =
            self.region.true_corners().chain(&self.shown).cloned().collect();
        if self.region.true_corners().count() < 2 {
            let axes = [0, 1].map(|x| bound(x, RowSense::Eq, RBig::ZERO));
            let lines: Vec<&Row> = self.lines.iter().take(MOST_NAMED).chain(&axes).collect();
            for (place, line) in lines.iter().enumerate() {
                points.extend(
                    lines[..place].iter().filter_map(|other| polygon::crossing(line, other)),
                );
            }
        }
        [0, 1].map(|axis| {
            let values = || points.iter().map(|point| roughly(&point[axis]));
            let [low, high] =
                [values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max)];
            // The origin is shown, unless that would make the region small.
            let is_near = low.max(-high) <= 2.0 * (high - low) || high == low;
            let [low, high] = if is_near { [low.min(0.0), high.max(0.0)] } else { [low, high] };
            let spread = if high > low { high - low } else { 4.0 };
            let margin = |end: f64, sign: i8| match self.region.is_open(axis, sign) {
                true => OPEN_MARGIN * spread,
                _ if end == 0.0 && sign < 0 => 0.0,
                _ => MARGIN * spread,
            };
            let least_step = if self.has_lattice { 1.0 } else { 0.0 };
            Scale::linear(low - margin(low, -1), high + margin(high, 1), least_step, PLOT[axis])
        })
    }

    fn lattice(&self, window: [Xy; 2]) -> Option<Lattice> {
        self.has_lattice.then(|| Lattice::of(&self.model, &self.region, window, self.lp.has_logic))
    }
}

pub fn bound(variable: usize, sense: RowSense, right: RBig) -> Row {
    Row { name: String::new(), terms: vec![(variable, RBig::ONE)], sense, right }
}

fn is_drawable(row: &Row) -> bool {
    row.terms.iter().all(|term| term.0 < 2)
}

fn corner_of(point: &[RBig]) -> Corner {
    [point[0].clone(), point[1].clone()]
}
