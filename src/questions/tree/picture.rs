//! A branch-and-bound tree as a picture, and beside it the region of a model with two variables.

use super::grow::Fate;
use super::region::Region;
use super::text::DISCLAIMER;
use super::{Branch, Node, Tree};
use crate::base::text::significant;
use crate::render::{Anchor, Colour, Drawing, Scale, Style, Xy};

const LINE: f64 = 17.0;
const MOST_VALUES: usize = 3;
const NARROWEST_BOX: f64 = 90.0;
/// Between the boxes, across and down.
const GAP: Xy = [18.0, 52.0];
const PLOT: f64 = 340.0;
const LEGEND_LEVEL: f64 = 72.0;

impl Tree {
    /// A picture of the tree. With two variables, it has the LP's region and its lattice points
    /// too.
    pub fn svg(&self) -> String {
        let mut picture = self.picture();
        let [[left, top], _] = picture.extent();
        picture.text(self.headline(), [left, top - 48.0], 16.0, Anchor::Start, Colour::INK);
        picture.text(DISCLAIMER, [left, top - 26.0], 12.0, Anchor::Start, Colour::GREY);
        picture.svg(self.document.name()).into_string()
    }

    /// The root is at the origin.
    pub(super) fn picture(&self) -> Drawing {
        let mut picture = self.boxes();
        let [[_, top], [right, _]] = picture.extent();
        if let Some(region) = &self.region {
            picture.place(self.plot(region), [right + 80.0, top + PLOT + 30.0]);
        }
        picture
    }

    fn boxes(&self) -> Drawing {
        let texts: Vec<_> = self.nodes().iter().map(|node| self.lines(node)).collect();
        let widths = texts.iter().flatten().map(|line| Drawing::text_width(line, 12.0));
        let width = widths.fold(NARROWEST_BOX, f64::max) + 4.0;
        let heights: Vec<f64> =
            texts.iter().map(|lines| LINE * lines.len() as f64 + 10.0).collect();
        let pitch = heights.iter().copied().fold(0.0, f64::max) + GAP[1];
        let columns = columns(&self.children());
        let mut tops: Vec<Xy> =
            columns.iter().map(|column| [column * (width + GAP[0]), 0.0]).collect();

        let mut drawing = Drawing::default();
        for (id, node) in self.nodes().iter().enumerate() {
            if let (Some(parent), Some(branch)) = (node.parent, &node.branch) {
                let [x, y] = tops[parent];
                tops[id][1] = y + pitch;
                draw_branch(&mut drawing, branch, [x, y + heights[parent]], tops[id]);
            }
            let [x, y] = tops[id];
            drawing.rect([x - width / 2.0, y], [width, heights[id]], 6.0, self.style(node));
            for (line, text) in texts[id].iter().enumerate() {
                drawing.label(text, [x, y + 5.0 + LINE * (line as f64 + 0.5)], 13.0);
            }
        }
        drawing
    }

    fn lines(&self, node: &Node) -> Vec<String> {
        let mut lines = vec![match &node.point {
            Some(point) => format!("node {}: bound {}", node.id, significant(point.objective(), 6)),
            None => format!("node {}", node.id),
        }];
        let mut values = node.values(MOST_VALUES);
        if values.len() > MOST_VALUES {
            values.truncate(MOST_VALUES);
            values[MOST_VALUES - 1] += " ...";
        }
        lines.extend(values);
        lines.push(self.fate(node));
        lines
    }

    fn style(&self, node: &Node) -> Style {
        let width = if self.has_best_in(node) { 3.5 } else { 1.2 };
        match node.outcome {
            Fate::Branched => Style::outlined(Colour::WHITE, Colour::INK, width),
            Fate::Integral => Style::outlined(Colour::GREEN.pale(), Colour::GREEN, width),
            Fate::Pruned => Style::outlined(Colour::FAINT, Colour::GREY, width),
            Fate::Infeasible | Fate::Unbounded => {
                Style::outlined(Colour::RED.pale(), Colour::RED, width)
            }
            Fate::Open => Style::outlined(Colour::WHITE, Colour::GREY, width).dashed(),
        }
    }

    fn plot(&self, region: &Region) -> Drawing {
        let [x, y] = region.window.map(|[low, high]| Scale::linear(low, high, 1.0, PLOT));
        let at = |point: &[f64]| [x.pixel(point[0]), -y.pixel(point[1])];
        let names = &self.document.model().variable_names;
        let mut drawing = Scale::axes(&x, &y, &names.get(0), &names.get(1));
        let corners: Vec<Xy> = region.corners.iter().map(|corner| at(corner)).collect();
        drawing.path(corners, Style::outlined(Colour::BLUE.pale(), Colour::BLUE, 2.0));

        let unit = (x.pixel(1.0) - x.pixel(0.0)).min(y.pixel(1.0) - y.pixel(0.0));
        for (point, is_solution) in &region.lattice {
            draw_lattice_point(&mut drawing, at(point), (0.2 * unit).clamp(1.2, 3.5), *is_solution);
        }
        if let Some(root) = &self.nodes()[0].point {
            draw_lp_optimum(&mut drawing, at(&root.columns));
        }
        if let Some(best) = self.solution() {
            draw_best(&mut drawing, at(&best.values));
        }
        draw_legend(&mut drawing);
        drawing
    }
}

fn draw_branch(drawing: &mut Drawing, branch: &Branch, from: Xy, to: Xy) {
    drawing.path([from, to], Style::stroked(Colour::GREY, 1.5));
    let (anchor, side) = if to[0] < from[0] { (Anchor::End, -1.0) } else { (Anchor::Start, 1.0) };
    let label = branch.to_string().replace("<=", "≤").replace(">=", "≥");
    let beside = [(from[0] + to[0]) / 2.0 + side * 8.0, (from[1] + to[1]) / 2.0 - 9.0];
    drawing.text(label, beside, 13.0, anchor, Colour::BLUE);
}

fn draw_lattice_point(drawing: &mut Drawing, at: Xy, radius: f64, is_solution: bool) {
    let style = if is_solution {
        Style::filled(Colour::INK)
    } else {
        Style::outlined(Colour::WHITE, Colour::GREY, 1.0)
    };
    drawing.circle(at, radius, style);
}

fn draw_lp_optimum(drawing: &mut Drawing, [x, y]: Xy) {
    let style = Style::outlined(Colour::ORANGE, Colour::WHITE, 1.0);
    drawing.rect([x - 5.5, y - 5.5], [11.0; 2], 0.0, style);
}

fn draw_best(drawing: &mut Drawing, at: Xy) {
    drawing.circle(at, 8.0, Style::stroked(Colour::GREEN, 3.0));
}

fn draw_legend(drawing: &mut Drawing) {
    draw_lp_optimum(drawing, [6.0, LEGEND_LEVEL]);
    draw_best(drawing, [130.0, LEGEND_LEVEL]);
    draw_lattice_point(drawing, [262.0, LEGEND_LEVEL], 3.5, true);
    for (words, left) in [("LP optimum", 18.0), ("best solution", 144.0), ("solution", 272.0)] {
        drawing.text(words, [left, LEGEND_LEVEL], 14.0, Anchor::Start, Colour::INK);
    }
}

/// How far a subtree reaches on one level, from its root.
#[derive(Clone, Copy, Default)]
struct Reach {
    left: f64,
    right: f64,
}

/// Each node's place across. A parent stands midway between its children, and subtrees are pushed
/// together until two nodes on a level meet.
fn columns(children: &[Vec<usize>]) -> Vec<f64> {
    let mut offsets = vec![0.0; children.len()];
    let mut outlines = vec![Vec::<Reach>::new(); children.len()];
    // A child comes after its parent.
    for id in (0..children.len()).rev() {
        outlines[id].push(Reach::default());
        if let [lower, upper] = children[id][..] {
            let left = std::mem::take(&mut outlines[lower]);
            let right = std::mem::take(&mut outlines[upper]);
            let overlaps =
                left.iter().zip(&right).map(|(left, right)| left.right - right.left + 1.0);
            let half = overlaps.fold(1.0, f64::max) / 2.0;
            offsets[lower] = -half;
            offsets[upper] = half;
            outlines[id].extend(side_by_side(&left, &right, half));
        }
    }
    for (id, children) in children.iter().enumerate() {
        for &child in children {
            offsets[child] += offsets[id];
        }
    }
    offsets
}

/// The outline of two subtrees whose roots stand `half` to either side.
fn side_by_side(left: &[Reach], right: &[Reach], half: f64) -> Vec<Reach> {
    let moved = |reach: &Reach, by: f64| Reach { left: reach.left + by, right: reach.right + by };
    let level = |level: usize| match (left.get(level), right.get(level)) {
        (Some(left), Some(right)) => {
            Some(Reach { left: left.left - half, right: right.right + half })
        }
        (Some(left), None) => Some(moved(left, -half)),
        (None, Some(right)) => Some(moved(right, half)),
        (None, None) => None,
    };
    (0..).map_while(level).collect()
}
