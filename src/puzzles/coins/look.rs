//! Coins in the terminal and in pictures.

use std::collections::BTreeMap;

use serde_json::json;

use super::rules::Changes;
use super::shape::{Point, Shape};
use super::{Coins, Content, Lattice};
use crate::puzzles::step::{Step, spell};
use crate::puzzles::{Description, Piece, Rules, Scene, Spot};
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

const PITCH: f64 = 48.0;
const RADIUS: f64 = 22.0;
const MOST_IN_TERMINAL: [i64; 2] = [60, 120];
const MOST_ARROWS: usize = 5;
const MOST_SPOTS: i64 = 2500;

impl Coins {
    fn centre(&self, cell: &[i64]) -> Xy {
        let [across, down] =
            if self.frame.lattice == Lattice::Square { [1.0, 1.0] } else { [0.5, 0.75f64.sqrt()] };
        [cell[1] as f64 * across * PITCH, cell[0] as f64 * down * PITCH]
    }

    /// The first and last row and column of the picture that these points take.
    fn window(&self, shape: &Shape) -> [Point; 2] {
        let columns = shape
            .runs()
            .iter()
            .flat_map(|run| [run.first, run.last].map(|position| self.frame.cell([run.row, position])[1]));
        let top = shape.corner()[0];
        [[top, columns.clone().min().unwrap_or(0)], [top + shape.size()[0] - 1, columns.max().unwrap_or(0)]]
    }
}

pub fn describe(coins: &Coins, moves: Option<&[Step]>) -> Description {
    let mut description = Description::default();
    description.facts.insert("lattice".into(), json!(coins.frame.lattice));
    let Some(moves) = moves else { return description };
    let arrivals = Shape::from_points(moves.iter().filter_map(|step| coins.frame.point(&step.to)));
    let [[top, left], [bottom, right]] = coins.window(&coins.cells(|_| true).union(&arrivals));
    if bottom - top >= MOST_IN_TERMINAL[0] || right - left >= MOST_IN_TERMINAL[1] {
        return description;
    }
    let mut symbols = BTreeMap::new();
    for (run, content) in &coins.start {
        let symbol = match content {
            Content::Coin(_) => 'o',
            Content::Pinned => '@',
            Content::Blocked => '#',
        };
        symbols.extend(run.points().map(|point| (coins.frame.cell(point), symbol)));
    }
    symbols.extend(moves.iter().flat_map(|step| [(step.from.clone(), '-'), (step.to.clone(), '+')]));
    let gap = if coins.frame.lattice == Lattice::Square { " " } else { "" };
    for row in top..=bottom {
        let line: String = (left..=right)
            .map(|column| format!("{}{gap}", symbols.get(&[row, column][..]).unwrap_or(&' ')))
            .collect();
        description.text += &format!("{row:>4}   {}\n", line.trim_end());
    }
    description.text += &format!(
        "\n  o stays   - leaves   + arrives   ({} lattice, from column {left})\n",
        coins.frame.lattice.name()
    );
    description
}

fn look(content: Content, style: Style) -> Drawing {
    let mut drawing = Drawing::default();
    match content {
        Content::Blocked => drawing.rect([-16.0, -16.0], [32.0, 32.0], 4.0, Style::filled(Colour::GREY)),
        _ => drawing.circle([0.0, 0.0], RADIUS, style),
    }
    match content {
        Content::Pinned => drawing.circle([0.0, 0.0], 5.0, Style::filled(Colour::INK)),
        Content::Coin(cost @ 2..) => drawing.label(cost.to_string(), [0.0, 0.0], 18.0),
        _ => {}
    }
    drawing
}

fn gold() -> Style {
    Style::outlined(Colour::GOLD, Colour::INK, 1.5)
}

pub fn scene(coins: &Coins, state: &Changes) -> Scene {
    let (mut scene, now) = (Scene::default(), coins.coins_in(state));
    let [[top, left], [bottom, right]] = coins.window(&coins.cells(|_| true).union(&now));
    let margin = if coins.frame.lattice == Lattice::Square { 2 } else { 3 };
    let is_playable = (bottom - top + 5).saturating_mul(right - left + 7) <= MOST_SPOTS;
    let cells = (top - 2..=bottom + 2)
        .take_while(|_| is_playable)
        .flat_map(|row| (left - margin..=right + margin).map(move |column| [row, column]));
    for (cell, point) in cells.filter_map(|cell| Some((cell, coins.frame.point(&cell)?))) {
        let content = match coins.content(state, point) {
            None => "empty",
            Some(Content::Blocked) => "blocked",
            Some(_) => "coin",
        };
        scene.board.circle(coins.centre(&cell), 3.0, Style::filled(Colour(200, 206, 214)));
        scene.spots.push(Spot {
            name: spell(&cell),
            centre: coins.centre(&cell),
            size: [PITCH - 4.0, PITCH - 7.0],
            content: content.into(),
        });
    }
    for (point, content) in
        coins.start.iter().flat_map(|(run, content)| run.points().map(move |point| (point, *content)))
    {
        let trace = if content == Content::Blocked { content } else { Content::Coin(1) };
        scene.board.place(
            look(trace, Style::stroked(Colour::GREY, 1.0).dashed()),
            coins.centre(&coins.frame.cell(point)),
        );
    }
    let piece = |point| {
        Some(Piece {
            at: coins.centre(&coins.frame.cell(point)),
            look: look(coins.content(state, point)?, gold()),
        })
    };
    scene.pieces = now.points().filter_map(piece).collect();
    scene
}

/// The whole solution in one picture.
pub fn picture(coins: &Coins, moves: &[Step]) -> Drawing {
    let (leaves, arrives) = (
        Style::outlined(Colour::WHITE, Colour::GREY, 1.5).dashed(),
        Style::outlined(Colour::SKY, Colour::BLUE, 3.0),
    );
    let (mut drawing, start) = (Drawing::default(), coins.start());
    let leaving = Shape::from_points(moves.iter().filter_map(|step| coins.frame.point(&step.from)));
    for (shape, style) in [(coins.cells(|_| true).minus(&leaving), gold()), (leaving, leaves)] {
        for (point, content) in
            shape.points().filter_map(|point| Some((point, coins.content(&start, point)?)))
        {
            drawing.place(look(content, style), coins.centre(&coins.frame.cell(point)));
        }
    }
    moves.iter().for_each(|step| drawing.circle(coins.centre(&step.to), RADIUS - 1.0, arrives));
    for step in moves.iter().filter(|_| moves.len() <= MOST_ARROWS) {
        drawing.arrow(coins.centre(&step.from), coins.centre(&step.to), Colour::INK, 1.5);
    }
    let [[_, top], [right, _]] = drawing.extent();
    for (position, (word, style)) in
        [("stays", gold()), ("leaves", leaves), ("arrives", arrives)].into_iter().enumerate()
    {
        let level = top + 14.0 + 30.0 * position as f64;
        drawing.circle([right + 36.0, level], 10.0, style);
        drawing.text(word, [right + 54.0, level], 16.0, Anchor::Start, Colour::INK);
    }
    drawing
}
