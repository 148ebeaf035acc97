//! The rules of the counters: a move takes one to an adjacent empty cell, never diagonally.
//!
//! A position and a move go in, and the position is changed or the broken rule comes out.

use super::{Position, Slide, look};
use crate::base::text::{counted, joined};
use crate::puzzles::rules::{Description, Rules};
use crate::puzzles::scene::Scene;
use crate::puzzles::step::{Cell, Step, spell};

impl Rules for Slide {
    type State = Position;
    type Move = Step;

    fn read(&self, line: &str) -> Result<Step, String> {
        Step::parse(line)
    }

    fn title(&self) -> String {
        let board = format!("the {} board", joined(&self.sides, "x"));
        if self.is_corner_to_corner() {
            return board;
        }
        format!("{board} with {}", counted(self.start.gaps.len(), "gap"))
    }

    fn goal(&self) -> String {
        let mut goal = format!(
            "Bring the red counter R to its home H, at {}, in as few moves as possible.",
            spell(&self.home)
        );
        if self.sides.len() > 2 {
            goal += " Each grid is one layer of the board, whose number comes last in a cell's \
                     name. A counter can also slide to the same place in the next layer.";
        }
        goal
    }

    fn start(&self) -> Position {
        self.start.clone()
    }

    fn play(&self, state: &mut Position, Step { from, to }: &Step) -> Result<u64, String> {
        for cell in [from, to] {
            if !self.contains(cell) {
                return Err(format!("{} is not on the board", spell(cell)));
            }
            if self.walls.contains(cell) {
                return Err(format!("{} is a wall", spell(cell)));
            }
        }
        if state.gaps.contains(from) {
            return Err(format!("there is no counter at {}", spell(from)));
        }
        let distance: u64 = from.iter().zip(to).map(|(a, b)| a.abs_diff(*b)).sum();
        if distance != 1 {
            let rule = "a counter slides to an adjacent cell only, and never diagonally";
            return Err(rule.to_owned());
        }
        let Some(gap) = state.gaps.iter_mut().find(|gap| *gap == to) else {
            return Err(format!("{} is not empty", spell(to)));
        };
        gap.clone_from(from);
        if state.red == *from {
            state.red.clone_from(to);
        }
        Ok(1)
    }

    fn is_solved(&self, state: &Position) -> bool {
        state.red == self.home
    }

    fn pieces(&self) -> f64 {
        self.sides.iter().map(|&side| side as f64).product()
    }

    fn scene(&self, state: &Position) -> Scene {
        look::scene(self, state)
    }

    fn describe(&self, moves: Option<&[Step]>) -> Description {
        look::describe(self, moves)
    }
}

impl Slide {
    pub(super) fn contains(&self, cell: &[i64]) -> bool {
        let range = |axis: usize| self.first[axis]..self.first[axis] + self.sides[axis];
        cell.len() == self.sides.len()
            && (0..cell.len()).all(|axis| range(axis).contains(&cell[axis]))
    }

    /// All cells, walls too, with the last coordinate fastest.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.pieces() as i64).map(|mut rank| {
            let mut cell = self.first.clone();
            for (coordinate, side) in cell.iter_mut().zip(&self.sides).rev() {
                *coordinate += rank % side;
                rank /= side;
            }
            cell
        })
    }

    /// A plain box with red opposite home, and the one gap on home. A single cell has no gap.
    pub(super) fn is_corner_to_corner(&self) -> bool {
        let Position { red, gaps } = &self.start;
        let opposite =
            (0..red.len()).all(|axis| (red[axis] - self.home[axis]).abs() == self.sides[axis] - 1);
        opposite
            && self.walls.is_empty()
            && gaps.len() == usize::from(*red != self.home)
            && gaps.iter().all(|gap| *gap == self.home)
    }
}
