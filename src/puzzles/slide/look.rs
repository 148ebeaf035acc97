//! The board in the terminal and in pictures. Layers beyond the second dimension stand side by side.

use rustc_hash::FxHashSet;
use serde_json::json;

use super::{Position, Slide};
use crate::base::text::some_of;
use crate::puzzles::step::{Cell, Step, spell};
use crate::puzzles::{Description, Piece, Rules, Scene, Spot};
use crate::render::{Anchor, Colour, Drawing, Style};

const PITCH: f64 = 36.0;
const MOST_IN_TERMINAL: f64 = 1600.0;
/// The counters that never move are listed on boards of up to this many cells.
const MOST_LISTED: f64 = 100_000.0;

impl Slide {
    /// A cell's row and column on the page, from 0, with an empty column between layers.
    fn flattened(&self, cell: &Cell) -> [i64; 2] {
        let layer =
            (2..cell.len()).fold(0, |layer, axis| layer * self.sides[axis] + cell[axis] - self.first[axis]);
        [cell[0] - self.first[0], cell[1] - self.first[1] + layer * (self.sides[1] + 1)]
    }

    fn symbol(&self, state: &Position, cell: &Cell) -> char {
        match () {
            () if self.walls.contains(cell) => '#',
            () if state.red == *cell => 'R',
            () if state.gaps.contains(cell) => '.',
            () => 'o',
        }
    }
}

pub fn describe(slide: &Slide, moves: Option<&[Step]>) -> Description {
    let mut description = Description::default();
    let touched: FxHashSet<&Cell> = moves.into_iter().flatten().map(|step| &step.from).collect();
    let stays =
        |cell: &Cell| moves.is_some() && !touched.contains(cell) && slide.symbol(&slide.start, cell) == 'o';
    if slide.pieces() <= MOST_IN_TERMINAL {
        let mut lines = vec![Vec::new(); slide.sides[0] as usize];
        for cell in slide.cells() {
            let [row, column] = slide.flattened(&cell).map(|coordinate| coordinate as usize);
            let symbol = if stays(&cell) { '=' } else { slide.symbol(&slide.start, &cell) };
            let length = lines[row].len().max(column + 1);
            lines[row].resize(length, "   ".to_owned());
            lines[row][column] =
                if cell == slide.home { format!("[{symbol}]") } else { format!(" {symbol} ") };
        }
        description.text = lines.iter().map(|line| format!("  {}\n", line.concat().trim_end())).collect();
        description.text += "\n  R red   o blue   = blue that never moves   . empty   [ ] home\n";
    }
    let Some(moves) = moves else { return description };
    let (mut red, mut turns) = (&slide.start.red, Vec::new());
    for (turn, step) in (1..).zip(moves) {
        if step.from == *red {
            red = &step.to;
            turns.push(turn);
        }
    }
    if !turns.is_empty() {
        description.text += &format!("\nTurns on which red moves: {}.\n", some_of(&turns, 20));
    }
    description.facts.insert("red_turns".into(), json!(turns));
    if slide.pieces() <= MOST_LISTED {
        let unmoved: Vec<Vec<i64>> = slide.cells().filter(stays).map(|cell| cell.to_vec()).collect();
        description.text += &format!("Blue counters that never move: {}.\n", unmoved.len());
        description.facts.insert("never_moved".into(), json!(unmoved));
    }
    description
}

pub fn scene(slide: &Slide, state: &Position) -> Scene {
    let mut scene = Scene::default();
    for cell in slide.cells() {
        let [y, x] = slide.flattened(&cell).map(|coordinate| coordinate as f64 * PITCH);
        let (symbol, mut look) = (slide.symbol(state, &cell), Drawing::default());
        let floor = if symbol == '#' {
            Colour::GREY
        } else if cell == slide.home {
            Colour::PINK
        } else {
            Colour::FAINT
        };
        scene.board.rect(
            [x - PITCH / 2.0, y - PITCH / 2.0],
            [PITCH; 2],
            0.0,
            Style::outlined(floor, Colour::WHITE, 2.0),
        );
        if cell == slide.home {
            scene.board.rect([x - 16.0, y - 16.0], [32.0; 2], 0.0, Style::stroked(Colour::RED, 1.5));
            scene.board.label("H", [x, y], 15.0);
        }
        let content = match symbol {
            'R' => {
                look.rect([-13.0; 2], [26.0; 2], 6.0, Style::filled(Colour::RED));
                look.text("R", [0.0; 2], 15.0, Anchor::Middle, Colour::WHITE);
                "red counter"
            }
            'o' => {
                look.circle([0.0; 2], 12.5, Style::outlined(Colour::SKY, Colour::BLUE, 1.2));
                "blue counter"
            }
            '#' => "wall",
            _ => "empty",
        };
        scene.pieces.extend((!look.shapes.is_empty()).then_some(Piece { at: [x, y], look }));
        scene.spots.push(Spot {
            name: spell(&cell),
            centre: [x, y],
            size: [PITCH - 2.0; 2],
            content: content.into(),
        });
    }
    scene
}
