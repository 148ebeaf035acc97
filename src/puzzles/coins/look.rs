//! Coins in the terminal and in pictures.
//!
//! A solution becomes text or one drawing, and a position becomes a scene for the animation and
//! the game.

use std::collections::BTreeMap;

use super::lattice::Lattice;
use super::rules::Changes;
use super::shape::{Point, Shape};
use super::{Coins, Content};
use crate::puzzles::facts::Fact;
use crate::puzzles::rules::{Description, Rules};
use crate::puzzles::scene::{Piece, Scene, Spot};
use crate::puzzles::step::{Cell, Step, spell};
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

const PITCH: f64 = 48.0;
const RADIUS: f64 = 22.0;
const MOST_TERMINAL_ROWS: i64 = 60;
const MOST_TERMINAL_COLUMNS: i64 = 120;
const MOST_ARROWS: usize = 5;
const MOST_SPOTS: i64 = 2500;
const SPOT_COLOUR: Colour = Colour(200, 206, 214);

/// The first and last row and column of a part of the picture.
#[derive(Clone, Copy)]
struct Window {
    top: i64,
    bottom: i64,
    left: i64,
    right: i64,
}

impl Coins {
    fn centre(&self, cell: &[i64]) -> Xy {
        let [across, down] = match self.frame.lattice {
            Lattice::Square => [1.0, 1.0],
            Lattice::Triangular => [0.5, 0.75f64.sqrt()],
        };
        [cell[1] as f64 * across * PITCH, cell[0] as f64 * down * PITCH]
    }

    fn centre_of_point(&self, point: Point) -> Xy {
        self.centre(&self.frame.cell(point))
    }

    /// The part of the picture that the start and these further points take.
    fn window_with(&self, further: &Shape) -> Window {
        let shape = self.cells(|_| true).union(further);
        let column = |point: Point| self.frame.cell(point)[1];
        let top = shape.corner()[0];
        Window {
            top,
            bottom: top + shape.size()[0] - 1,
            left: shape.runs().iter().map(|run| column([run.row, run.first])).min().unwrap_or(0),
            right: shape.runs().iter().map(|run| column([run.row, run.last])).max().unwrap_or(0),
        }
    }
}

pub fn describe(coins: &Coins, moves: Option<&[Step]>) -> Description {
    let mut description = Description::default();
    description.facts.insert("lattice", Fact::Word(coins.frame.lattice.name().to_owned()));
    let Some(moves) = moves else { return description };
    let arrivals = Shape::from_points(moves.iter().filter_map(|step| coins.frame.point(&step.to)));
    let window = coins.window_with(&arrivals);
    if window.bottom - window.top < MOST_TERMINAL_ROWS
        && window.right - window.left < MOST_TERMINAL_COLUMNS
    {
        description.text = solution_text(coins, moves, window);
    }
    description
}

fn solution_text(coins: &Coins, moves: &[Step], window: Window) -> String {
    let symbols = symbols(coins, moves);
    let gap = if coins.frame.lattice == Lattice::Square { " " } else { "" };
    let mut text = String::new();
    for row in window.top..=window.bottom {
        let mut line = String::new();
        for column in window.left..=window.right {
            line.push(symbols.get(&[row, column][..]).copied().unwrap_or(' '));
            line.push_str(gap);
        }
        text += &format!("{row:>4}   {}\n", line.trim_end());
    }
    text += &format!(
        "\n  o stays   - leaves   + arrives   ({} lattice, from column {})\n",
        coins.frame.lattice.name(),
        window.left
    );
    text
}

/// The character of each cell that is not blank in the terminal.
fn symbols(coins: &Coins, moves: &[Step]) -> BTreeMap<Cell, char> {
    let mut symbols = BTreeMap::new();
    for (run, content) in &coins.start {
        let symbol = match content {
            Content::Coin(_) => 'o',
            Content::Pinned => '@',
            Content::Blocked => '#',
        };
        for point in run.points() {
            symbols.insert(coins.frame.cell(point), symbol);
        }
    }
    for step in moves {
        symbols.insert(step.from.clone(), '-');
        symbols.insert(step.to.clone(), '+');
    }
    symbols
}

fn look(content: Content, style: Style) -> Drawing {
    let mut drawing = Drawing::default();
    if content == Content::Blocked {
        drawing.rect([-16.0, -16.0], [32.0, 32.0], 4.0, Style::filled(Colour::GREY));
    } else {
        drawing.circle([0.0, 0.0], RADIUS, style);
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
    let mut scene = Scene::default();
    let current = coins.coins_in(state);
    add_spots(&mut scene, coins, state, coins.window_with(&current));
    // The board keeps a trace of the start.
    let trace_style = Style::stroked(Colour::GREY, 1.0).dashed();
    for &(run, content) in &coins.start {
        let trace = if content == Content::Blocked { content } else { Content::Coin(1) };
        for point in run.points() {
            scene.board.place(look(trace, trace_style), coins.centre_of_point(point));
        }
    }
    for point in current.points() {
        if let Some(content) = coins.content(state, point) {
            let at = coins.centre_of_point(point);
            scene.pieces.push(Piece { at, look: look(content, gold()) });
        }
    }
    if coins.triangle.is_none() {
        add_goals(&mut scene.board, coins);
    }
    scene
}

/// Draws each allowed goal at half size, in a row below the board.
fn add_goals(board: &mut Drawing, coins: &Coins) {
    let [[mut left, _], [_, bottom]] = board.extent();
    for shape in &coins.goals {
        let mut goal = Drawing::default();
        for point in shape.points() {
            let centre = coins.centre_of_point(point).map(|length| length / 2.0);
            goal.circle(centre, RADIUS / 2.0, Style::outlined(Colour::SKY, Colour::BLUE, 1.5));
        }
        let [low, high] = goal.extent();
        let width = high[0] - low[0];
        board.label("goal", [left + width / 2.0, bottom + PITCH / 2.0], 16.0);
        board.place(goal, [left - low[0], bottom + PITCH - low[1]]);
        left += width + PITCH;
    }
}

/// Makes a spot of each point in the window and a margin round it, unless they are too many.
fn add_spots(scene: &mut Scene, coins: &Coins, state: &Changes, window: Window) {
    const MARGIN: i64 = 2;
    /// The columns of the triangular lattice are half as far apart.
    const WIDE_MARGIN: i64 = 3;
    let Window { top, bottom, left, right } = window;
    let most_rows = bottom - top + 1 + 2 * MARGIN;
    let most_columns = right - left + 1 + 2 * WIDE_MARGIN;
    if most_rows.saturating_mul(most_columns) > MOST_SPOTS {
        return;
    }
    let side_margin = if coins.frame.lattice == Lattice::Square { MARGIN } else { WIDE_MARGIN };
    for row in top - MARGIN..=bottom + MARGIN {
        for column in left - side_margin..=right + side_margin {
            let cell = [row, column];
            let Some(point) = coins.frame.point(&cell) else { continue };
            let found = coins.content(state, point);
            let content = match found {
                None => "empty",
                Some(Content::Blocked) => "blocked",
                Some(_) => "coin",
            };
            let centre = coins.centre(&cell);
            scene.board.circle(centre, 3.0, Style::filled(SPOT_COLOUR));
            scene.spots.push(Spot {
                name: spell(&cell),
                centre,
                size: [PITCH - 4.0, PITCH - 7.0],
                content: content.into(),
                has_piece: matches!(found, Some(Content::Coin(_) | Content::Pinned)),
            });
        }
        let [x, y] = coins.centre(&[row, left - side_margin]);
        scene.mark(row, [x - 0.75 * PITCH, y]);
    }
    for column in left - side_margin..=right + side_margin {
        let [x, y] = coins.centre(&[top - MARGIN, column]);
        scene.mark(column, [x, y - 0.7 * PITCH]);
    }
}

/// The whole solution in one picture.
pub fn picture(coins: &Coins, moves: &[Step]) -> Drawing {
    let leaves = Style::outlined(Colour::WHITE, Colour::GREY, 1.5).dashed();
    let arrives = Style::outlined(Colour::SKY, Colour::BLUE, 3.0);
    let leaving = Shape::from_points(moves.iter().filter_map(|step| coins.frame.point(&step.from)));
    let staying = coins.cells(|_| true).minus(&leaving);
    let start = coins.start();
    let mut drawing = Drawing::default();
    for (shape, style) in [(staying, gold()), (leaving, leaves)] {
        for point in shape.points() {
            if let Some(content) = coins.content(&start, point) {
                drawing.place(look(content, style), coins.centre_of_point(point));
            }
        }
    }
    for step in moves {
        drawing.circle(coins.centre(&step.to), RADIUS - 1.0, arrives);
    }
    if moves.len() <= MOST_ARROWS {
        for step in moves {
            drawing.arrow(coins.centre(&step.from), coins.centre(&step.to), Colour::INK, 1.5);
        }
    }
    add_legend(&mut drawing, &[("stays", gold()), ("leaves", leaves), ("arrives", arrives)]);
    drawing
}

fn add_legend(drawing: &mut Drawing, entries: &[(&str, Style)]) {
    let [[_, top], [right, _]] = drawing.extent();
    for (position, &(word, style)) in entries.iter().enumerate() {
        let level = top + 14.0 + 30.0 * position as f64;
        drawing.circle([right + 36.0, level], 10.0, style);
        drawing.text(word, [right + 54.0, level], 16.0, Anchor::Start, Colour::INK);
    }
}
