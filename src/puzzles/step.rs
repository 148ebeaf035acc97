//! A move from one cell to another, as the coins and the counters make it.
//!
//! In a moves file it is a line such as `1,4 5,4`. Arrows and brackets are read too, since people
//! write them.

use smallvec::SmallVec;

use super::{Move, Place, Played};
use crate::base::text::joined;

/// Row, column and any further coordinates, from 1 at the top left of the start picture.
pub type Cell = SmallVec<[i64; 3]>;

/// Far beyond any board, and safe to add and subtract.
pub const FARTHEST: i64 = 1_000_000_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub from: Cell,
    pub to: Cell,
}

/// A cell as a person writes it: `1,4`.
pub fn spell(cell: &[i64]) -> String {
    joined(cell, ",")
}

/// The numbers in a line, if it holds only coordinates and punctuation.
fn numbers_in(line: &str) -> Option<Vec<i64>> {
    let line = line.replace("->", " ").replace('−', "-");
    let is_separator = |c: char| c.is_whitespace() || ",;()[]→".contains(c);
    line.split(is_separator).filter(|word| !word.is_empty()).map(parse_coordinate).collect()
}

fn parse_coordinate(word: &str) -> Option<i64> {
    let number: i64 = word.parse().ok()?;
    (-FARTHEST..=FARTHEST).contains(&number).then_some(number)
}

impl Step {
    pub fn parse(line: &str) -> Result<Self, String> {
        let numbers = numbers_in(line).unwrap_or_default();
        if numbers.len() < 4 || !numbers.len().is_multiple_of(2) {
            return Err("expected two cells, such as `1,4 5,4`".to_owned());
        }
        let (from, to) = numbers.split_at(numbers.len() / 2);
        Ok(Step { from: from.into(), to: to.into() })
    }
}

impl Move for Step {
    fn played(&self) -> Played {
        let place = |cell: &Cell| Place::Cell(cell.to_vec());
        Played::between(place(&self.from), place(&self.to))
    }

    fn write(&self, line: &mut Vec<u8>) {
        for cell in [&self.from, &self.to] {
            for &coordinate in cell {
                line.extend_from_slice(itoa::Buffer::new().format(coordinate).as_bytes());
                line.push(b',');
            }
            line.pop();
            line.push(b' ');
        }
        line.pop();
    }
}
