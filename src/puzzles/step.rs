//! A move from one cell to another, as the coins and the counters make it.

use serde::Serialize;
use smallvec::SmallVec;

use super::Move;
use crate::base::text::joined;

/// Row, column and any further coordinates, from 1 at the top left of the start picture.
pub type Cell = SmallVec<[i64; 3]>;

/// Far beyond any board, and safe to add and subtract.
pub const FARTHEST: i64 = 1_000_000_000_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    #[serde(serialize_with = "coordinates")]
    pub from: Cell,
    #[serde(serialize_with = "coordinates")]
    pub to: Cell,
}

fn coordinates<S: serde::Serializer>(cell: &Cell, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cell)
}

pub fn spell(cell: &[i64]) -> String {
    joined(cell, ",")
}

impl Move for Step {
    fn parse(line: &str) -> Result<Self, String> {
        let line = line.replace("->", " ").replace('−', "-");
        let words =
            line.split(|c: char| c.is_whitespace() || ",;()[]→".contains(c)).filter(|word| !word.is_empty());
        let numbers: Option<Vec<i64>> =
            words.map(|word| word.parse().ok().filter(|n| (-FARTHEST..=FARTHEST).contains(n))).collect();
        match numbers.filter(|numbers| numbers.len() >= 4 && numbers.len() % 2 == 0) {
            Some(numbers) => {
                let (from, to) = numbers.split_at(numbers.len() / 2);
                Ok(Step { from: from.into(), to: to.into() })
            }
            None => Err("expected two cells, such as `1,4 5,4`".to_owned()),
        }
    }

    fn write(&self, line: &mut Vec<u8>) {
        for cell in [&self.from, &self.to] {
            for &coordinate in cell {
                line.extend(itoa::Buffer::new().format(coordinate).bytes().chain([b',']));
            }
            line.pop();
            line.push(b' ');
        }
        line.pop();
    }
}
