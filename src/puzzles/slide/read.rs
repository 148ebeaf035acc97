//! Boards from a size such as `5x3`, or from a picture.
//!
//! A size gives the classic puzzle, in any number of dimensions. A picture is flat, and may have
//! walls and several gaps.

use rustc_hash::FxHashSet;

use super::descriptor::HOME_FORM;
use super::{Position, Slide};
use crate::base::error::{Error, Result};
use crate::base::remedy::Wording;
use crate::base::source::Source;
use crate::puzzles::picture::{Mark, marks, without_spacers};
use crate::puzzles::step::{Cell, FARTHEST, spell};

const LEGEND: &str = "R is the red counter, o a blue one, # a wall and . an empty cell";
const MOST_DIMENSIONS: usize = 24;

impl Slide {
    /// Red starts at the top right, and the one gap is on home at the bottom left.
    pub fn from_size(size: &str) -> Result<Self> {
        let Some(mut sides) = parse_sides(size) else {
            let hint = format!(
                "write up to {MOST_DIMENSIONS} sides from 1 to 1e15, as in 4x4, 5x3 or 3x3x3"
            );
            return Err(Error::invalid(format!("`{size}` is not a board's size")).with_hint(hint));
        };
        if let [side] = sides[..] {
            sides.push(side);
        }
        let first = Cell::from_elem(1, sides.len());
        let mut red = sides.clone();
        red[0] = 1;
        let mut home = first.clone();
        home[0] = sides[0];
        let gaps = if red == home { Vec::new() } else { vec![home.clone()] };
        Ok(Self { first, sides, walls: FxHashSet::default(), home, start: Position { red, gaps } })
    }

    /// Home is the bottom left cell, unless it is given.
    pub fn from_picture(source: &Source, home: Option<&[i64]>, wording: Wording) -> Result<Self> {
        let marks = without_spacers(marks(source, "RroO#.", LEGEND)?);
        let red = red_counter(source, &marks)?;
        let rows: Vec<&[Mark]> = marks.chunk_by(|a, b| a.row == b.row).collect();
        let top = rows[0][0].row;
        let left = rows.iter().map(|row| row[0].column).min().unwrap_or(1);
        let right = rows[0][rows[0].len() - 1].column;
        let mut walls = FxHashSet::default();
        let mut gaps = Vec::new();
        for (number, &row) in (top..).zip(&rows) {
            if row[0].row != number {
                return Err(source.error(row[0].span, "the board has an empty line above this row"));
            }
            check_width(source, row, left, right)?;
            for column in left..=right {
                let cell = Cell::from_slice(&[number, column]);
                match symbol_at(row, column) {
                    '.' => gaps.push(cell),
                    '#' => {
                        walls.insert(cell);
                    }
                    _ => {}
                }
            }
        }
        let height = rows.len() as i64;
        let bottom_left = [top + height - 1, left];
        let slide = Self {
            first: Cell::from_slice(&[top, left]),
            sides: Cell::from_slice(&[height, right - left + 1]),
            walls,
            home: Cell::from_slice(home.unwrap_or(&bottom_left)),
            start: Position { red, gaps },
        };
        if !slide.contains(&slide.home) {
            return Err(misplaced_home(&slide.home, "not on the board", wording));
        }
        if slide.walls.contains(&slide.home) {
            return Err(misplaced_home(&slide.home, "a wall", wording));
        }
        Ok(slide)
    }
}

fn parse_sides(size: &str) -> Option<Cell> {
    let mut sides = Cell::new();
    for word in size.split(['x', 'X', '×']) {
        let side: i64 = word.trim().parse().ok()?;
        if !(1..=FARTHEST).contains(&side) {
            return None;
        }
        sides.push(side);
    }
    (sides.len() <= MOST_DIMENSIONS).then_some(sides)
}

/// The cell of the one red counter.
fn red_counter(source: &Source, marks: &[Mark]) -> Result<Cell> {
    let mut reds = marks.iter().filter(|mark| matches!(mark.symbol, 'R' | 'r'));
    let Some(red) = reds.next() else {
        let error = Error::invalid("the board has no red counter");
        return Err(error.advise(LEGEND).in_file(&source.name));
    };
    if let Some(second) = reds.next() {
        return Err(source.error(second.span, "the board has a second red counter"));
    }
    Ok(Cell::from_slice(&[red.row, red.column]))
}

/// Every row must end in the column `right`, as the first does.
fn check_width(source: &Source, row: &[Mark], left: i64, right: i64) -> Result<()> {
    let last = row[row.len() - 1];
    if last.column == right {
        return Ok(());
    }
    let width = last.column - left + 1;
    let first_width = right - left + 1;
    let message = format!("this row has {width} cells, but the first has {first_width}");
    let advice = "fill a ragged row with # for walls or . for empty cells";
    Err(source.error(last.span, message).advise(advice))
}

/// A blank is an empty cell.
fn symbol_at(row: &[Mark], column: i64) -> char {
    row.binary_search_by_key(&column, |mark| mark.column).map_or('.', |found| row[found].symbol)
}

fn misplaced_home(home: &[i64], place: &str, wording: Wording) -> Error {
    Error::invalid(format!("home, {}, is {place}", spell(home)))
        .with_hint(format!("choose a cell with {}", wording.choice("home", HOME_FORM)))
}
