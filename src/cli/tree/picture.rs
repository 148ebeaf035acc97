//! The branch-and-bound tree as a picture, and beside it the region of a model with two variables.

use super::{DISCLAIMER, Told};
use crate::analysis::region::Region;
use crate::analysis::tree::Fate;
use crate::base::text::significant;
use crate::render::{Anchor, Colour, Drawing, Scale, Style, Xy};

const LINE: f64 = 17.0;
const MOST_VALUES: usize = 3;
const PLOT: f64 = 340.0;

pub(super) fn draw(told: &Told, region: Option<&Region>) -> Drawing {
    let mut picture = nodes(told);
    let [[left, top], [right, _]] = picture.extent();
    if let Some(region) = region {
        picture.place(plot(told, region), [right + 80.0, top + PLOT + 30.0]);
    }
    picture.text(told.headline(), [left, top - 48.0], 16.0, Anchor::Start, Colour::INK);
    picture.text(DISCLAIMER, [left, top - 26.0], 12.0, Anchor::Start, Colour::GREY);
    picture
}

fn lines(told: &Told, id: usize) -> Vec<String> {
    let node = &told.tree.nodes[id];
    let bound = node
        .bound
        .filter(|_| node.fate != Fate::Open)
        .map_or(String::new(), |bound| format!(": bound {}", significant(bound, 6)));
    let mut values = told.values(node, MOST_VALUES);
    if values.len() > MOST_VALUES {
        values.truncate(MOST_VALUES);
        values[MOST_VALUES - 1] += " ...";
    }
    [format!("node {id}{bound}")].into_iter().chain(values).chain([told.fate(id)]).collect()
}

/// A parent stands midway between its children, and subtrees are pushed together until two nodes on a level meet.
fn columns(children: &[Vec<usize>]) -> Vec<f64> {
    // For each node, its offset from its parent, and its subtree's leftmost and rightmost offset on each level.
    let (mut offsets, mut outlines) = (vec![0.0; children.len()], vec![Vec::<Xy>::new(); children.len()]);
    for id in (0..children.len()).rev() {
        let mut outline = vec![[0.0; 2]];
        if let [lower, upper] = children[id][..] {
            let (left, right) = (std::mem::take(&mut outlines[lower]), std::mem::take(&mut outlines[upper]));
            let half =
                left.iter().zip(&right).map(|(left, right)| left[1] - right[0] + 1.0).fold(1.0, f64::max)
                    / 2.0;
            (offsets[lower], offsets[upper]) = (-half, half);
            outline.extend((0..left.len().max(right.len())).map(|level| {
                let (left, right) = (
                    left.get(level).map(|ends| ends.map(|x| x - half)),
                    right.get(level).map(|ends| ends.map(|x| x + half)),
                );
                [left.or(right).map_or(0.0, |ends| ends[0]), right.or(left).map_or(0.0, |ends| ends[1])]
            }));
        }
        outlines[id] = outline;
    }
    (0..children.len()).for_each(|id| children[id].iter().for_each(|&child| offsets[child] += offsets[id]));
    offsets
}

fn nodes(told: &Told) -> Drawing {
    let (mut drawing, nodes) = (Drawing::default(), &told.tree.nodes);
    let texts: Vec<_> = (0..nodes.len()).map(|id| lines(told, id)).collect();
    let width = texts.iter().flatten().map(|line| Drawing::text_width(line, 12.0)).fold(90.0, f64::max) + 4.0;
    let height = |id: usize| LINE * texts[id].len() as f64 + 10.0;
    let pitch = (0..nodes.len()).map(height).fold(0.0, f64::max) + 52.0;
    let mut tops: Vec<Xy> =
        columns(&told.tree.children()).into_iter().map(|column| [column * (width + 18.0), 0.0]).collect();
    for (id, node) in nodes.iter().enumerate() {
        if let Some((parent, branch)) = node.parent.zip(node.branch) {
            tops[id][1] = tops[parent][1] + pitch;
            let (from, to) = ([tops[parent][0], tops[parent][1] + height(parent)], tops[id]);
            drawing.path([from, to], Style::stroked(Colour::GREY, 1.5));
            let (anchor, side) = if to[0] < from[0] { (Anchor::End, -1.0) } else { (Anchor::Start, 1.0) };
            let label = told.branch(branch).replace("<=", "≤").replace(">=", "≥");
            drawing.text(
                label,
                [(from[0] + to[0]) / 2.0 + side * 8.0, (from[1] + to[1]) / 2.0 - 9.0],
                13.0,
                anchor,
                Colour::BLUE,
            );
        }
        let style = match node.fate {
            Fate::Branched => Style::outlined(Colour::WHITE, Colour::INK, 1.2),
            Fate::Integral => Style::outlined(
                Colour::GREEN.pale(),
                Colour::GREEN,
                if told.tree.best.as_ref().is_some_and(|best| best.0 == id) { 3.5 } else { 1.2 },
            ),
            Fate::Pruned => Style::outlined(Colour::FAINT, Colour::GREY, 1.2),
            Fate::Infeasible | Fate::Unbounded => Style::outlined(Colour::RED.pale(), Colour::RED, 1.2),
            Fate::Open => Style::outlined(Colour::WHITE, Colour::GREY, 1.2).dashed(),
        };
        let [x, y] = tops[id];
        drawing.rect([x - width / 2.0, y], [width, height(id)], 6.0, style);
        texts[id]
            .iter()
            .enumerate()
            .for_each(|(line, text)| drawing.label(text, [x, y + 5.0 + LINE * (line as f64 + 0.5)], 13.0));
    }
    drawing
}

fn plot(told: &Told, region: &Region) -> Drawing {
    let [x, y] = region.window.map(|[low, high]| Scale::linear(low, high, 1.0, PLOT));
    let at = |point: &[f64]| [x.pixel(point[0]), -y.pixel(point[1])];
    let mut drawing =
        Scale::axes(&x, &y, &told.model.variable_names.get(0), &told.model.variable_names.get(1));
    drawing.path(
        region.corners.iter().map(|corner| at(corner)).collect::<Vec<_>>(),
        Style::outlined(Colour::BLUE.pale(), Colour::BLUE, 2.0),
    );
    let (solution, other) = (Style::filled(Colour::INK), Style::outlined(Colour::WHITE, Colour::GREY, 1.0));
    let radius = (0.2 * (x.pixel(1.0) - x.pixel(0.0)).min(y.pixel(1.0) - y.pixel(0.0))).clamp(1.2, 3.5);
    region.lattice.iter().for_each(|(point, feasible)| {
        drawing.circle(at(point), radius, if *feasible { solution } else { other })
    });
    let (relaxed, best) =
        (Style::outlined(Colour::ORANGE, Colour::WHITE, 1.0), Style::stroked(Colour::GREEN, 3.0));
    let square =
        |drawing: &mut Drawing, [x, y]: Xy| drawing.rect([x - 5.5, y - 5.5], [11.0; 2], 0.0, relaxed);
    square(&mut drawing, at(&told.tree.nodes[0].point));
    told.tree.best.iter().for_each(|found| drawing.circle(at(&found.2), 8.0, best));
    square(&mut drawing, [6.0, 72.0]);
    drawing.circle([130.0, 72.0], 8.0, best);
    drawing.circle([262.0, 72.0], 3.5, solution);
    for (words, left) in [("LP optimum", 18.0), ("best solution", 144.0), ("solution", 272.0)] {
        drawing.text(words, [left, 72.0], 14.0, Anchor::Start, Colour::INK);
    }
    drawing
}
