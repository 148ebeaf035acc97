//! The board in the terminal and in pictures.
//!
//! The start and a solution become text and facts, and a position becomes a scene. Layers beyond
//! the second dimension stand side by side.

use rustc_hash::FxHashSet;

use super::{Position, Slide};
use crate::base::text::some_of;
use crate::puzzles::facts::Fact;
use crate::puzzles::rules::{Description, Rules};
use crate::puzzles::scene::{Piece, Scene, Spot};
use crate::puzzles::step::{Cell, Step, spell};
use crate::render::{Anchor, Colour, Drawing, Style, Xy};

const PITCH: f64 = 36.0;
const MOST_IN_TERMINAL: f64 = 1600.0;
/// The counters that never move are listed on boards of up to this many cells.
const MOST_LISTED: f64 = 100_000.0;
const MOST_TURNS_SHOWN: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Wall,
    Red,
    Blue,
    Empty,
}

impl Content {
    fn symbol(self) -> char {
        match self {
            Content::Wall => '#',
            Content::Red => 'R',
            Content::Blue => 'o',
            Content::Empty => '.',
        }
    }

    fn name(self) -> &'static str {
        match self {
            Content::Wall => "wall",
            Content::Red => "red counter",
            Content::Blue => "blue counter",
            Content::Empty => "empty",
        }
    }

    /// The counter, if there is one.
    fn look(self) -> Option<Drawing> {
        let mut look = Drawing::default();
        match self {
            Content::Red => {
                look.rect([-13.0; 2], [26.0; 2], 6.0, Style::filled(Colour::RED));
                look.text("R", [0.0; 2], 15.0, Anchor::Middle, Colour::WHITE);
            }
            Content::Blue => {
                look.circle([0.0; 2], 12.5, Style::outlined(Colour::SKY, Colour::BLUE, 1.2));
            }
            Content::Wall | Content::Empty => return None,
        }
        Some(look)
    }
}

impl Slide {
    /// A cell's row and column on the page, from 0, with an empty column between layers.
    fn flattened(&self, cell: &Cell) -> [i64; 2] {
        let mut layer = 0;
        for (axis, &coordinate) in cell.iter().enumerate().skip(2) {
            layer = layer * self.sides[axis] + coordinate - self.first[axis];
        }
        [cell[0] - self.first[0], cell[1] - self.first[1] + layer * (self.sides[1] + 1)]
    }

    fn content(&self, state: &Position, cell: &Cell) -> Content {
        if self.walls.contains(cell) {
            Content::Wall
        } else if state.red == *cell {
            Content::Red
        } else if state.gaps.contains(cell) {
            Content::Empty
        } else {
            Content::Blue
        }
    }
}

pub fn describe(slide: &Slide, moves: Option<&[Step]>) -> Description {
    let mut description = Description::default();
    let touched: FxHashSet<&Cell> =
        moves.unwrap_or_default().iter().map(|step| &step.from).collect();
    let stays = |cell: &Cell| {
        moves.is_some()
            && !touched.contains(cell)
            && slide.content(&slide.start, cell) == Content::Blue
    };
    if slide.pieces() <= MOST_IN_TERMINAL {
        description.text = board_text(slide, stays);
    }
    let Some(moves) = moves else { return description };
    let turns = red_turns(slide, moves);
    if !turns.is_empty() {
        let shown = some_of(&turns, MOST_TURNS_SHOWN);
        description.text += &format!("\nTurns on which red moves: {shown}.\n");
    }
    description.facts.insert("red_turns", Fact::counts(turns));
    if slide.pieces() <= MOST_LISTED {
        let unmoved: Vec<Vec<i64>> =
            slide.cells().filter(stays).map(|cell| cell.to_vec()).collect();
        description.text += &format!("Blue counters that never move: {}.\n", unmoved.len());
        description.facts.insert("never_moved", Fact::Cells(unmoved));
    }
    description
}

/// The start and its legend. `stays` picks the blue counters that never move.
fn board_text(slide: &Slide, stays: impl Fn(&Cell) -> bool) -> String {
    let mut lines = vec![Vec::<String>::new(); slide.sides[0] as usize];
    for cell in slide.cells() {
        let [row, column] = slide.flattened(&cell).map(|coordinate| coordinate as usize);
        let symbol = if stays(&cell) { '=' } else { slide.content(&slide.start, &cell).symbol() };
        let line = &mut lines[row];
        if line.len() <= column {
            line.resize(column + 1, "   ".to_owned());
        }
        line[column] =
            if cell == slide.home { format!("[{symbol}]") } else { format!(" {symbol} ") };
    }
    let mut text = String::new();
    for line in lines {
        text += &format!("  {}\n", line.concat().trim_end());
    }
    text + "\n  R red   o blue   = blue that never moves   . empty   [ ] home\n"
}

/// The numbers, from 1, of the moves that red makes.
fn red_turns(slide: &Slide, moves: &[Step]) -> Vec<usize> {
    let mut red = &slide.start.red;
    let mut turns = Vec::new();
    for (turn, step) in (1..).zip(moves) {
        if step.from == *red {
            red = &step.to;
            turns.push(turn);
        }
    }
    turns
}

pub fn scene(slide: &Slide, state: &Position) -> Scene {
    let mut scene = Scene::default();
    for cell in slide.cells() {
        let [row, column] = slide.flattened(&cell);
        let centre = [column as f64 * PITCH, row as f64 * PITCH];
        let content = slide.content(state, &cell);
        draw_floor(&mut scene.board, centre, content, cell == slide.home);
        if let Some(look) = content.look() {
            scene.pieces.push(Piece { at: centre, look });
        }
        scene.spots.push(Spot {
            name: spell(&cell),
            centre,
            size: [PITCH - 2.0; 2],
            content: content.name().into(),
            has_piece: matches!(content, Content::Red | Content::Blue),
        });
        mark_the_edges(&mut scene, slide, &cell, centre);
    }
    scene
}

fn mark_the_edges(scene: &mut Scene, slide: &Slide, cell: &Cell, [x, y]: Xy) {
    let [is_at_top, is_at_left] = [0, 1].map(|axis| cell[axis] == slide.first[axis]);
    if is_at_top {
        scene.mark(cell[1], [x, y - 0.8 * PITCH]);
    }
    if is_at_left {
        scene.mark(cell[0], [x - 0.8 * PITCH, y]);
    }
    if is_at_top && is_at_left && cell.len() > 2 {
        let middle = x + PITCH * (slide.sides[1] - 1) as f64 / 2.0;
        scene.mark(format!("layer {}", spell(&cell[2..])), [middle, y - 1.35 * PITCH]);
    }
}

fn draw_floor(board: &mut Drawing, [x, y]: Xy, content: Content, is_home: bool) {
    let colour = if content == Content::Wall {
        Colour::GREY
    } else if is_home {
        Colour::PINK
    } else {
        Colour::FAINT
    };
    let style = Style::outlined(colour, Colour::WHITE, 2.0);
    board.rect([x - PITCH / 2.0, y - PITCH / 2.0], [PITCH; 2], 0.0, style);
    if is_home {
        board.rect([x - 16.0, y - 16.0], [32.0; 2], 0.0, Style::stroked(Colour::RED, 1.5));
        board.label("H", [x, y], 15.0);
    }
}
