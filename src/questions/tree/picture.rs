//! A branch-and-bound tree as a picture, and beside it the region of a model with two variables.

use super::grow::{self, Fate, GrownTree, TreeNode};
use super::text::DISCLAIMER;
use super::{Branch, Node, Tree};
use crate::base::fraction::exactly;
use crate::mip::Mip;
use crate::mip::simplify::RowSense;
use crate::model::{Model, Status};
use crate::questions::lp::LinearProgram;
use crate::questions::plane::{Marks, Plane, Split, bound};
use crate::questions::solve::picture::exact_point;
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

const LINE: f64 = 17.0;
const MOST_VALUES: usize = 3;
const NARROWEST_BOX: f64 = 90.0;
/// Between the boxes, across and down.
const GAP: Xy = [18.0, 52.0];

impl Tree {
    /// A picture of the tree. With two variables, it has the feasible region with the branches too.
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
            let [[left, highest], _] = region.extent();
            picture.place(region.clone(), [right + 40.0 - left, top - highest]);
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
        let mut lines = vec![match self.bound(node) {
            Some(bound) => format!("node {}: {bound}", node.id),
            None => format!("node {}", node.id),
        }];
        let mut values = self.values(node, MOST_VALUES);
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
}

fn draw_branch(drawing: &mut Drawing, branch: &Branch, from: Xy, to: Xy) {
    drawing.path([from, to], Style::stroked(Colour::GREY, 1.5));
    let (anchor, side) = if to[0] < from[0] { (Anchor::End, -1.0) } else { (Anchor::Start, 1.0) };
    let label = branch.to_string().replace("<=", "≤").replace(">=", "≥");
    let beside = [(from[0] + to[0]) / 2.0 + side * 8.0, (from[1] + to[1]) / 2.0 - 9.0];
    drawing.text(label, beside, 13.0, anchor, Colour::BLUE);
}

/// The graphical method, with the strip that each branching takes away.
pub fn region(model: &Model, mip: &Mip, tree: &GrownTree) -> Option<Drawing> {
    let plane =
        (model.domains.len() == 2).then(|| Plane::of(model, &LinearProgram::of(model, mip)))??;
    let as_row = |it: grow::Branch| bound(it.column, it.sense, exactly(it.value));
    let split = |child: &TreeNode| {
        let lower = child.branch.filter(|it| it.sense == RowSense::Le)?;
        let branches: Vec<_> = tree.branches_to(child).collect();
        let within = branches[1..].iter().copied().map(as_row).collect();
        let split = Split { within, variable: lower.column, below: exactly(lower.value) };
        branches.iter().all(|it| it.column < 2).then_some((child.parent, split))
    };
    let mut splits: Vec<_> = tree.nodes.iter().filter_map(split).collect();
    splits.sort_by_key(|split| split.0);
    let root = Some(&tree.nodes[0].point).filter(|point| !point.is_empty());
    let lp_optimum = root.map(|point| exact_point(model, mip, point));
    let best = tree
        .best
        .as_ref()
        .map(|(_, best)| exact_point(model, &mip.with_integers_fixed(&best.values), &best.values));
    let plane = plane.showing(lp_optimum.as_slice()).showing(best.as_slice());
    Some(plane.drawing(&Marks {
        level: best.clone().or(lp_optimum.clone()),
        lp_optimum,
        solution: best.map(|best| (best, tree.status == Status::Optimal)),
        splits: splits.into_iter().map(|split| split.1).collect(),
        ..Marks::default()
    }))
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
