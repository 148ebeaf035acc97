//! The line through some points, at a value that lies between the first and the last.

use dashu_ratio::RBig;

use super::{Flaw, Operation};
use crate::base::fraction::{read, to_double};
use crate::base::tolerance::{Measured, difference, is_whole, sum};
use crate::model::expr::Expr;
use crate::model::formula::Formula;

/// At least one point, by rising x.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    points: Vec<[f64; 2]>,
}

/// The line between two neighbouring points.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: [f64; 2],
    pub to: [f64; 2],
}

impl Expr {
    /// The line through the points `(x, y)`, at this value. The x must rise. Wherever the term
    /// counts, the value stays between the first x and the last.
    ///
    /// ```
    /// use puzzlemip::{Expr, Model};
    ///
    /// let mut model = Model::new();
    /// let tonnes = model.continuous("tonnes", 20.0..);
    /// model.minimize(Expr::piecewise(tonnes, [(0, 0), (10, 50), (30, 110)]));
    /// assert_eq!(model.solve()?.optimal().map(|best| best.objective()), Some(80.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn piecewise(
        at: impl Into<Expr>,
        points: impl IntoIterator<Item = (impl Into<f64>, impl Into<f64>)>,
    ) -> Expr {
        match Curve::through(points.into_iter().map(|(x, y)| [x.into(), y.into()]).collect()) {
            Ok(curve) => curve.of(at.into()),
            Err(flaw) => flaw.into(),
        }
    }
}

impl Curve {
    pub fn through(points: Vec<[f64; 2]>) -> Result<Self, Flaw> {
        let is_sound = !points.is_empty()
            && points.as_flattened().iter().all(|number| number.is_finite())
            && points.is_sorted_by(|a, b| difference(a[0], b[0]) < 0.0);
        if is_sound { Ok(Self { points }) } else { Err(Flaw::Points) }
    }

    pub fn of(self, at: Expr) -> Expr {
        Operation::Piecewise(self).of(vec![at.merged()])
    }

    pub fn points(&self) -> &[[f64; 2]] {
        &self.points
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = Segment> + Clone {
        self.points.windows(2).map(|pair| Segment { from: pair[0], to: pair[1] })
    }

    /// The first x and the last.
    pub fn ends(&self) -> [f64; 2] {
        [self.points[0][0], self.points[self.points.len() - 1][0]]
    }

    /// That the value lies between the ends.
    pub fn covers(&self, at: &Expr) -> Formula {
        let [first, last] = self.ends();
        at.clone().ge(first) & at.clone().le(last)
    }

    /// Beyond an end, the last segment goes on.
    pub fn at(&self, mut x: Measured) -> Measured {
        let reaching = self.segments().find(|segment| x.value() <= segment.to[0]);
        let Some(segment) = reaching.or(self.segments().next_back()) else {
            return Measured::number(self.points[0][1]);
        };
        x.add(-1.0, Measured::number(segment.from[0]));
        let mut y = Measured::number(segment.from[1]);
        y.add(segment.slope(), x);
        y
    }

    pub(super) fn denominator(&self, at: &Expr) -> Option<f64> {
        let mut lines: Vec<Expr> = self.segments().map(|segment| segment.line(at)).collect();
        lines.push(self.points[0][1].into());
        Expr::common_denominator(&lines)
    }
}

impl Segment {
    pub fn length(self) -> f64 {
        sum(self.to[0], -self.from[0])
    }

    pub fn slope(self) -> f64 {
        to_double(&self.exact_slope())
    }

    /// The whole line, at a value. Its numbers are rounded once, after all cancellation.
    pub fn line(self, at: &Expr) -> Expr {
        let [x, y] = self.from;
        let slope = self.slope();
        if [slope, x, y].into_iter().all(is_whole) {
            // An expression keeps a whole constant exact at any size.
            return (slope * (at.clone() - x) + y).merged();
        }
        let intercept = read(y).value - self.exact_slope() * read(x).value;
        (slope * at.clone() + to_double(&intercept)).merged()
    }

    fn exact_slope(self) -> RBig {
        let [run, rise] =
            [0, 1].map(|axis| read(self.to[axis]).value - read(self.from[axis]).value);
        if run.is_zero() { RBig::ZERO } else { rise / run }
    }
}
