//! A move takes one counter to an adjacent empty cell, never diagonally.

use super::{Position, Slide, look};
use crate::base::text::{counted, joined};
use crate::puzzles::step::{Cell, Step, spell};
use crate::puzzles::{Description, Rules, Scene};

impl Rules for Slide {
    type State = Position;
    type Move = Step;

    fn title(&self) -> String {
        let gaps = if self.is_corner_to_corner() {
            String::new()
        } else {
            format!(" with {}", counted(self.start.gaps.len(), "gap"))
        };
        format!("the {} board{gaps}", joined(&self.sides, "x"))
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
        if from.iter().zip(to).map(|(a, b)| a.abs_diff(*b)).sum::<u64>() != 1 {
            return Err("a counter slides to an adjacent cell only, and never diagonally".to_owned());
        }
        let gap = state
            .gaps
            .iter_mut()
            .find(|gap| *gap == to)
            .ok_or_else(|| format!("{} is not empty", spell(to)))?;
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
        cell.len() == self.sides.len()
            && (0..cell.len())
                .all(|axis| (self.first[axis]..self.first[axis] + self.sides[axis]).contains(&cell[axis]))
    }

    /// All cells, walls too, with the last coordinate fastest.
    pub(super) fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.pieces() as i64).map(|mut rank| {
            let mut cell = self.first.clone();
            for (coordinate, side) in cell.iter_mut().zip(&self.sides).rev() {
                (*coordinate, rank) = (*coordinate + rank % side, rank / side);
            }
            cell
        })
    }

    pub(super) fn is_corner_to_corner(&self) -> bool {
        let Position { red, gaps } = &self.start;
        let opposite = (0..red.len()).all(|axis| (red[axis] - self.home[axis]).abs() == self.sides[axis] - 1);
        opposite
            && self.walls.is_empty()
            && gaps.len() == usize::from(*red != self.home)
            && gaps.iter().all(|gap| *gap == self.home)
    }
}
