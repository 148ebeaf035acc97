//! Boards from a size such as `5x3`, or from a picture.

use super::{Position, Slide};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::puzzles::picture::{marks, without_spacers};
use crate::puzzles::step::{Cell, FARTHEST, spell};

const LEGEND: &str = "R is the red counter, o a blue one, # a wall and . an empty cell";
const MOST_DIMENSIONS: usize = 24;

impl Slide {
    /// Red starts at the top right, and the one gap is on home at the bottom left.
    pub fn from_size(size: &str) -> Result<Self> {
        let sides: Option<Cell> = size
            .split(['x', 'X', '×'])
            .map(|side| side.trim().parse().ok().filter(|side| (1..=FARTHEST).contains(side)))
            .collect();
        let mut sides = sides.filter(|sides| sides.len() <= MOST_DIMENSIONS).ok_or_else(|| {
            Error::invalid(format!("`{size}` is not a board's size")).with_hint(format!(
                "write up to {MOST_DIMENSIONS} sides from 1 to 1e15, as in 4x4, 5x3 or 3x3x3"
            ))
        })?;
        if let [side] = sides[..] {
            sides.push(side);
        }
        let first = Cell::from_elem(1, sides.len());
        let (mut red, mut home) = (sides.clone(), first.clone());
        (red[0], home[0]) = (1, sides[0]);
        let gaps = if red == home { Vec::new() } else { vec![home.clone()] };
        Ok(Self { first, sides, walls: Default::default(), home, start: Position { red, gaps } })
    }

    /// Home is the bottom left cell, unless it is given.
    pub fn from_picture(source: &Source, home: Option<&[i64]>) -> Result<Self> {
        let marks = without_spacers(marks(source, "RroO#.", LEGEND)?);
        let mut reds = marks.iter().filter(|mark| matches!(mark.symbol, 'R' | 'r'));
        let red = reds.next().ok_or_else(|| {
            Error::invalid("the board has no red counter").advise(LEGEND).in_file(&source.name)
        })?;
        if let Some(second) = reds.next() {
            return Err(source.error(second.span, "the board has a second red counter"));
        }
        let rows: Vec<_> = marks.chunk_by(|a, b| a.row == b.row).collect();
        let (top, left) = (rows[0][0].row, rows.iter().map(|row| row[0].column).min().unwrap_or(1));
        let right = rows[0][rows[0].len() - 1].column;
        let (mut walls, mut gaps) = (rustc_hash::FxHashSet::default(), Vec::new());
        for (number, row) in (top..).zip(&rows) {
            let last = row[row.len() - 1];
            if last.row != number {
                return Err(source.error(row[0].span, "the board has an empty line above this row"));
            }
            if last.column != right {
                let message = format!(
                    "this row has {} cells, but the first has {}",
                    last.column - left + 1,
                    right - left + 1
                );
                return Err(source
                    .error(last.span, message)
                    .advise("fill a ragged row with # for walls or . for empty cells"));
            }
            for column in left..=right {
                match row
                    .binary_search_by_key(&column, |mark| mark.column)
                    .map_or('.', |found| row[found].symbol)
                {
                    '.' => gaps.push(Cell::from_slice(&[number, column])),
                    '#' => _ = walls.insert(Cell::from_slice(&[number, column])),
                    _ => {}
                }
            }
        }
        let (first, sides) =
            (Cell::from_slice(&[top, left]), Cell::from_slice(&[rows.len() as i64, right - left + 1]));
        let home = Cell::from_slice(home.unwrap_or(&[top + sides[0] - 1, left]));
        let slide = Self {
            first,
            sides,
            walls,
            home,
            start: Position { red: Cell::from_slice(&[red.row, red.column]), gaps },
        };
        let misplaced = |place: &str| {
            Error::invalid(format!("home, {}, is {place}", spell(&slide.home)))
                .advise("choose a cell with --home ROW,COL")
        };
        match (slide.contains(&slide.home), slide.walls.contains(&slide.home)) {
            (false, _) => Err(misplaced("not on the board")),
            (_, true) => Err(misplaced("a wall")),
            _ => Ok(slide),
        }
    }
}
