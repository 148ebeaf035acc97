//! Draws a [`Plane`] in layers: the areas, the lines, the points, the labels, and a legend.

use dashu_ratio::RBig;
use rustc_hash::FxHashSet;

use super::labels::{FONT, Labels, between};
use super::polygon::{Corner, Polygon};
use super::{MOST_NAMED, Marks, PLOT, Plane, Split, bound, corner_of, is_drawable};
use crate::base::fraction::{exactly, roughly};
use crate::base::text::{abridged, significant};
use crate::mip::simplify::RowSense;
use crate::model::Sense;
use crate::questions::lp::spell::Notation;
use crate::questions::lp::{Row, dense, dot};
use crate::render::{Anchor, Colour, Drawing, Scale, Style, Xy};

const MOST_CORNERS: usize = 14;
const MOST_CUTS_NAMED: usize = 3;
const MOST_SPLITS_NAMED: usize = 4;
const LEGEND_LINE: f64 = 26.0;

struct Canvas<'a> {
    plane: &'a Plane,
    scales: [Scale; 2],
    /// The four sides of the plot.
    frame: Vec<Row>,
    drawing: Drawing,
    labels: Labels,
    /// Each entry's sign, which is drawn around the origin, and its words.
    legend: Vec<(Drawing, String)>,
    /// The points that have their coordinates beside them.
    named: Vec<Corner>,
}

impl Plane {
    /// The bottom left of the plot is at the origin.
    pub fn drawing(&self, marks: &Marks) -> Drawing {
        let mut canvas = Canvas::new(self);
        canvas.areas(marks);
        let mut lines = canvas.constraints();
        lines.extend(canvas.cuts_and_splits(marks));
        canvas.lattice();
        lines.extend(canvas.objective(marks.level.as_deref()));
        canvas.path(marks);
        canvas.points(marks);
        for Line { name, ends, side, colour } in lines {
            canvas.labels.beside_line(&name, ends, side, colour);
        }
        canvas.finish()
    }
}

/// A line that is drawn, and is still to get its name on one side.
struct Line {
    name: String,
    ends: [Xy; 2],
    side: Xy,
    colour: Colour,
}

impl<'a> Canvas<'a> {
    fn new(plane: &'a Plane) -> Self {
        let scales = plane.scales();
        let sides = |axis: usize| {
            let [low, high] = scales[axis].ends().map(exactly);
            [bound(axis, RowSense::Ge, low), bound(axis, RowSense::Le, high)]
        };
        let frame = [sides(0), sides(1)].concat();
        let mut labels = Labels::default();
        labels.avoid([PLOT[0] / 2.0, 32.0], [PLOT[0], 30.0]);
        labels.avoid([-42.0, -PLOT[1] / 2.0], [40.0, PLOT[1]]);
        labels.avoid([0.0, -PLOT[1] - 20.0], [60.0, 10.0]);
        labels.avoid([PLOT[0] + 130.0, -PLOT[1] / 2.0], [100.0, PLOT[1]]);
        Self {
            plane,
            scales,
            frame,
            drawing: Drawing::default(),
            labels,
            legend: Vec::new(),
            named: Vec::new(),
        }
    }

    fn pixel(&self, point: &[RBig]) -> Xy {
        [self.scales[0].pixel(roughly(&point[0])), -self.scales[1].pixel(roughly(&point[1]))]
    }

    fn visible(&self, polygon: &Polygon) -> Vec<Xy> {
        polygon.within(&self.frame).corners.iter().map(|corner| self.pixel(corner)).collect()
    }

    fn fill(&mut self, polygon: &Polygon, colour: Colour) {
        let corners = self.visible(polygon);
        if corners.len() > 2 {
            self.drawing.path(corners, Style::filled(colour));
        }
    }

    /// Draws what is visible of each edge. An edge far outside is thus never drawn.
    fn outline(&mut self, polygon: &Polygon, style: Style) {
        let count = if polygon.corners.len() == 2 { 1 } else { polygon.corners.len() };
        for edge in polygon.edges().take(count) {
            if let [from, to] = self.visible(&Polygon { corners: edge.into() })[..] {
                self.drawing.path([from, to], style);
                self.labels.avoid_line([from, to]);
            }
        }
    }

    /// Draws the row's line within a polygon. Its side is that on which the row fails.
    fn line(&mut self, row: &Row, within: &Polygon, style: Style) -> Option<Line> {
        let on_it = within.within(&[Row { sense: RowSense::Eq, ..row.clone() }]);
        let ends: [Xy; 2] = self.visible(&on_it).try_into().ok()?;
        self.drawing.path(ends, style);
        self.labels.avoid_line(ends);
        Some(Line {
            name: abridged(&row.name, 20),
            ends,
            side: self.normal(row),
            colour: style.stroke?,
        })
    }

    /// Towards the side on which the row fails. The axes have different scales, so it is in pixels.
    fn normal(&self, row: &Row) -> Xy {
        let slopes = dense(&row.terms, 2);
        let sign = if row.sense == RowSense::Ge { -1.0 } else { 1.0 };
        let per_pixel = |axis: usize| {
            let [low, high] = self.scales[axis].ends();
            sign * roughly(&slopes[axis]) * (high - low) / PLOT[axis]
        };
        unit([per_pixel(0), -per_pixel(1)])
    }

    fn everything(&self) -> Polygon {
        Polygon::rectangle([0, 1].map(|axis| self.scales[axis].ends().map(exactly)))
    }

    fn explain(&mut self, words: impl Into<String>, sign: impl FnOnce(&mut Drawing)) {
        let mut drawing = Drawing::default();
        sign(&mut drawing);
        self.legend.push((drawing, words.into()));
    }

    fn explain_line(&mut self, words: impl Into<String>, style: Style) {
        self.explain(words, |sign| sign.path([[-13.0, 0.0], [13.0, 0.0]], style));
    }

    fn explain_area(&mut self, words: &str, colour: Colour) {
        self.explain(words, |sign| {
            sign.rect([-13.0, -8.0], [26.0, 16.0], 0.0, Style::filled(colour));
        });
    }

    fn spelt(&self, row: &Row) -> String {
        let text = Notation::Text.row(row, &self.plane.lp.names());
        abridged(&text.replace("<=", "≤").replace(">=", "≥").replace('-', "−"), 44)
    }

    fn areas(&mut self, marks: &Marks) {
        let Plane { region, lp, .. } = self.plane;
        let cuts: Vec<Row> = marks.cuts.iter().filter(|cut| is_drawable(cut)).cloned().collect();
        self.fill(region, Colour::RED.pale());
        self.fill(&region.within(&cuts), Colour::BLUE.pale());
        for Split { within, variable, below } in &marks.splits {
            let strip = [(RowSense::Ge, below.clone()), (RowSense::Le, below + RBig::ONE)];
            let strip = strip.map(|(sense, end)| bound(*variable, sense, end));
            self.fill(&region.within(within).within(&strip), Colour::RED.pale());
        }
        let names = lp.names();
        let [x, y] = &self.scales;
        self.drawing.shapes.splice(..0, Scale::axes(x, y, names[0], names[1]).shapes);
        for axis in (0..2).filter(|&axis| self.scales[axis].ends()[0] < 0.0).collect::<Vec<_>>() {
            self.line(
                &bound(axis, RowSense::Eq, RBig::ZERO),
                &self.everything(),
                Style::stroked(Colour::GREY, 1.0),
            );
        }
        self.outline(region, Style::stroked(Colour::BLUE, 3.5));
        let name = if lp.caveat().is_some() { "LP relaxation" } else { "feasible region" };
        match region.corners.len() {
            0 => self.explain("no point satisfies them all", |_| ()),
            _ if !region.is_bounded() => {
                self.explain_area(&format!("{name}, unbounded"), Colour::BLUE.pale());
            }
            1 | 2 => self.explain_line(name, Style::stroked(Colour::BLUE, 3.5)),
            _ => self.explain_area(name, Colour::BLUE.pale()),
        }
    }

    /// Small arrows point to the side on which each holds.
    fn constraints(&mut self) -> Vec<Line> {
        let style = Style::stroked(Colour::BLUE, 1.4);
        let mut lines = Vec::new();
        for (place, row) in self.plane.lines.iter().enumerate() {
            let line = self.line(row, &self.everything(), style);
            if place >= MOST_NAMED {
                continue;
            }
            let spelt = self.spelt(row);
            if !row.name.is_empty() {
                self.explain_line(format!("{}: {spelt}", abridged(&row.name, 20)), style);
            }
            let Some(mut line) = line else { continue };
            for share in [0.04, 0.96].into_iter().filter(|_| row.sense != RowSense::Eq) {
                let foot = between(line.ends[0], line.ends[1], share);
                self.drawing.arrow(foot, moved(foot, line.side, -16.0), Colour::BLUE, 1.2);
            }
            line.name = if row.name.is_empty() { spelt } else { line.name };
            lines.push(line);
        }
        lines
    }

    fn cuts_and_splits(&mut self, marks: &Marks) -> Vec<Line> {
        let style = Style::stroked(Colour::RED, 2.2);
        let mut lines = Vec::new();
        // Two rows of a tableau can give the same cut.
        let mut seen = FxHashSet::default();
        let is_new =
            |cut: &&Row| is_drawable(cut) && seen.insert((cut.terms.clone(), cut.right.clone()));
        let cuts: Vec<&Row> = marks.cuts.iter().filter(is_new).collect();
        for (place, cut) in cuts.iter().enumerate() {
            if cuts.len() - place > MOST_CUTS_NAMED {
                self.line(cut, &self.everything(), Style::stroked(Colour::PINK, 1.4));
                continue;
            }
            lines.extend(self.line(cut, &self.everything(), style));
            self.explain_line(format!("{}: {}", cut.name, self.spelt(cut)), style);
        }
        if cuts.len() > MOST_CUTS_NAMED {
            self.explain_line("earlier cuts", Style::stroked(Colour::PINK, 1.4));
        }
        for (place, Split { within, variable, below }) in marks.splits.iter().enumerate() {
            for (sense, end) in [(RowSense::Le, below.clone()), (RowSense::Ge, below + RBig::ONE)] {
                let branch = bound(*variable, sense, end);
                let branch = Row { name: self.spelt(&branch), ..branch };
                let line = self.line(&branch, &self.everything().within(within), style);
                let inside = line.map(|line| Line { side: line.side.map(|part| -part), ..line });
                lines.extend(inside.filter(|_| place < MOST_SPLITS_NAMED));
            }
        }
        if !marks.splits.is_empty() {
            self.explain_area("taken away by branching", Colour::RED.pale());
        } else if !lines.is_empty() {
            self.explain_area("cut off", Colour::RED.pale());
        }
        lines
    }

    fn lattice(&mut self) {
        let window = [self.scales[0].ends(), self.scales[1].ends()];
        let Some(lattice) = self.plane.lattice(window) else { return };
        if let Some(hull) = lattice.hull.filter(|hull| hull.corners.len() > 1) {
            let style = Style::stroked(Colour::GREEN, 2.5).dashed();
            self.outline(&hull, style);
            self.explain_line("convex hull of the solutions", style);
        }
        let spacing = (0..2).map(|axis| PLOT[axis] / (window[axis][1] - window[axis][0]));
        let radius = (0.2 * spacing.fold(f64::MAX, f64::min)).clamp(1.2, 4.0);
        for &([x, y], is_solution) in &lattice.points {
            let at = [self.scales[0].pixel(x), -self.scales[1].pixel(y)];
            let (radius, colour) =
                if is_solution { (radius, Colour::INK) } else { (radius / 2.0, Colour::GREY) };
            self.drawing.circle(at, radius, Style::filled(colour));
        }
        if lattice.points.iter().any(|point| point.1) {
            self.explain("integer solution", |sign| {
                sign.circle([0.0; 2], 4.0, Style::filled(Colour::INK));
            });
        }
    }

    /// Its line through a point, or through the middle, and an arrow to where it gets better.
    fn objective(&mut self, through: Option<&[RBig]>) -> Option<Line> {
        let lp = &self.plane.lp;
        let mut row = self.plane.objective_row()?;
        let middle = [0, 1].map(|axis| exactly(self.scales[axis].ends().iter().sum::<f64>() / 2.0));
        row.right = dot(&row.terms, through.unwrap_or(&middle));
        let is_maximised = lp.objective.sense == Sense::Maximize;
        row.sense = if is_maximised { RowSense::Le } else { RowSense::Ge };
        let style = Style::stroked(Colour::ORANGE, 2.5).dashed();
        let name = abridged(&lp.objective.name, 20);
        let sum = Notation::Text.sum(&lp.objective.constant, &row.terms, &lp.names());
        let verb = if is_maximised { "maximise" } else { "minimise" };
        self.explain_line(
            format!("{verb} {name} = {}", abridged(&sum.replace('-', "−"), 36)),
            style,
        );

        // In a corner of the plot the line would have no length, so it may reach beyond that.
        let line = self.line(&row, &self.everything(), style).or_else(|| {
            let slopes = self.normal(&row);
            let at = self.pixel(through?);
            let ends = [-1.0, 1.0].map(|way| moved(at, [-slopes[1], slopes[0]], way * 45.0));
            self.drawing.path(ends, style);
            Some(Line { name: String::new(), ends, side: slopes, colour: Colour::BROWN })
        })?;
        let is_far = |share: &f64| {
            let foot = between(line.ends[0], line.ends[1], *share);
            through.is_none_or(|point| distance(foot, self.pixel(point)) > 70.0)
        };
        let foot = between(
            line.ends[0],
            line.ends[1],
            [0.3, 0.7, 0.5].into_iter().find(is_far).unwrap_or(0.15),
        );
        let tip = moved(foot, line.side, 42.0);
        self.drawing.arrow(foot, tip, Colour::ORANGE, 3.0);
        self.labels.avoid_line([foot, tip]);
        let value = through.map(|point| format!(" = {}", coordinate(&lp.value_at(point))));
        Some(Line { name: name + &value.unwrap_or_default(), colour: Colour::BROWN, ..line })
    }

    fn path(&mut self, marks: &Marks) {
        let mut stops: Vec<Xy> = marks.path.iter().map(|point| self.pixel(point)).collect();
        stops.dedup();
        let Some(&here) = stops.last() else { return };
        let beyond = marks.ray.as_ref().zip(marks.path.last()).map(|(ray, from)| {
            let next = self.pixel(&[&from[0] + &ray[0], &from[1] + &ray[1]]);
            moved(here, unit([next[0] - here[0], next[1] - here[1]]), 110.0)
        });
        stops.extend(beyond);
        for &[from, to] in stops.array_windows() {
            let direction = unit([to[0] - from[0], to[1] - from[1]]);
            self.drawing.arrow(from, moved(to, direction, -6.0), Colour::PURPLE, 4.5);
            self.labels.avoid_line([from, to]);
        }
        self.drawing.circle(here, 7.5, Style::outlined(Colour::PURPLE, Colour::WHITE, 1.5));
        let words = if marks.ray.is_some() { "the pivots, and then the ray" } else { "the pivots" };
        self.explain(words, |sign| sign.arrow([-13.0, 0.0], [13.0, 0.0], Colour::PURPLE, 3.5));
    }

    fn points(&mut self, marks: &Marks) {
        let corners: Vec<&Corner> = self.plane.region.true_corners().collect();
        for corner in &corners {
            self.drawing.circle(self.pixel(*corner), 4.0, Style::filled(Colour::BLUE));
            self.labels.avoid(self.pixel(*corner), [5.0; 2]);
        }
        let mut wanted: Vec<Corner> = Vec::new();
        if let Some(optimum) = &marks.lp_optimum {
            let square = |at: Xy, on: &mut Drawing| {
                on.rect(
                    at.map(|x| x - 7.0),
                    [14.0; 2],
                    0.0,
                    Style::outlined(Colour::ORANGE, Colour::WHITE, 1.5),
                );
            };
            square(self.pixel(optimum), &mut self.drawing);
            let words = if self.plane.lp.caveat().is_some() { "LP optimum" } else { "optimum" };
            self.explain(words, |sign| square([0.0; 2], sign));
            wanted.push(corner_of(optimum));
        }
        if let Some((solution, is_optimal)) = &marks.solution {
            let ring =
                |at: Xy, on: &mut Drawing| on.circle(at, 10.0, Style::stroked(Colour::GREEN, 3.5));
            ring(self.pixel(solution), &mut self.drawing);
            self.labels.avoid(self.pixel(solution), [10.0; 2]);
            self.explain(if *is_optimal { "optimal solution" } else { "best solution" }, |x| {
                ring([0.0; 2], x);
            });
            wanted.push(corner_of(solution));
        }
        wanted.extend(marks.path.iter().take(MOST_CORNERS).map(|point| corner_of(point)));
        wanted.extend(
            corners.iter().filter(|_| corners.len() <= MOST_CORNERS).map(|&corner| corner.clone()),
        );
        let area = self.visible(&self.plane.region);
        let middle = [0, 1]
            .map(|axis| area.iter().map(|at| at[axis]).sum::<f64>() / area.len().max(1) as f64);
        for point in wanted {
            if !self.named.contains(&point) {
                let text = format!("({}, {})", coordinate(&point[0]), coordinate(&point[1]));
                self.labels.beside_point(&text, self.pixel(&point), middle, Colour::INK);
                self.named.push(point);
            }
        }
    }

    fn finish(mut self) -> Drawing {
        self.drawing.place(self.labels.drawing, [0.0; 2]);
        for (place, (sign, words)) in self.legend.into_iter().enumerate() {
            let level = -PLOT[1] + LEGEND_LINE * place as f64;
            self.drawing.place(sign, [PLOT[0] + 56.0, level]);
            self.drawing.text(words, [PLOT[0] + 80.0, level], FONT, Anchor::Start, Colour::INK);
        }
        self.drawing
    }
}

/// A long fraction is rounded, and says so.
fn coordinate(value: &RBig) -> String {
    let exact = value.to_string();
    let text = if exact.len() <= 9 || value.is_int() {
        exact
    } else {
        format!("≈{}", significant(roughly(value), 4))
    };
    text.replace('-', "−")
}

fn unit([x, y]: Xy) -> Xy {
    [x, y].map(|part| part / x.hypot(y).max(f64::MIN_POSITIVE))
}

fn moved(from: Xy, direction: Xy, by: f64) -> Xy {
    [0, 1].map(|axis| from[axis] + by * direction[axis])
}

fn distance(a: Xy, b: Xy) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
