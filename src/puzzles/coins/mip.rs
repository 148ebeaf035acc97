//! The data that each model in `models/coins/` gets, and the end position that is read from it.

use serde::Serialize;

use super::shape::{Point, Shape};
use super::{Coins, Content};
use crate::puzzles::mip::{Entries, Modelled, data_text};
use crate::puzzles::step::Step;

/// A corner's side is read as no more than this, so that it is safe to add.
const LONGEST_SIDE: f64 = 1e9;

/// A grid from (1, 1) with room for every placement that touches the start, and for one clear of
/// it.
#[derive(Clone, Copy)]
struct Board {
    /// The lattice point of the grid's cell (0, 0).
    origin: Point,
    size: Point,
}

#[derive(Serialize)]
struct BoardData {
    rows: i64,
    columns: i64,
    coin: Vec<Point>,
    cost: Vec<u64>,
    pinned: Vec<Point>,
    blocked: Vec<Point>,
    turns: usize,
    /// The turn, the row and the column of each of the goal's coins.
    shape: Vec<[i64; 3]>,
}

#[derive(Serialize)]
struct TriangleData {
    rows: Option<u64>,
}

impl Board {
    fn around(coins: &Coins) -> Self {
        let area = coins.cells(|_| true);
        let longest =
            |axis: usize| coins.goals.iter().map(|goal| goal.size()[axis]).max().unwrap_or(1);
        let goal_height = longest(0);
        let goal_width = longest(1);
        let [top, left] = area.corner();
        let [height, width] = area.size();
        Self {
            origin: [top - goal_height, left - goal_width],
            size: [height + 2 * (goal_height - 1), width + 2 * goal_width - 1],
        }
    }

    fn point(&self, row: i64, column: i64) -> Point {
        [row + self.origin[0], column + self.origin[1]]
    }

    fn cells(&self, shape: &Shape) -> Vec<Point> {
        shape.shifted(self.origin.map(|coordinate| -coordinate)).points().collect()
    }

    fn data(&self, coins: &Coins) -> String {
        let runs = coins.start.iter().filter(|(_, content)| *content != Content::Blocked);
        let costs = runs.flat_map(|(run, content)| run.points().map(|_| content.cost()));
        let mut shape = Vec::new();
        for (turn, goal) in (1..).zip(&coins.goals) {
            shape.extend(goal.points().map(|[row, column]| [turn, row + 1, column + 1]));
        }
        data_text(&BoardData {
            rows: self.size[0],
            columns: self.size[1],
            coin: self.cells(&coins.coins()),
            cost: costs.collect(),
            pinned: self.cells(&coins.cells(|content| content == Content::Pinned)),
            blocked: self.cells(&coins.cells(|content| content == Content::Blocked)),
            turns: coins.goals.len(),
            shape,
        })
    }
}

/// `end` reads the position that the coins end in.
fn contract<'p>(
    coins: &'p Coins,
    variable: (&'static str, usize),
    data: impl Fn() -> String + 'p,
    end: impl Fn(Entries) -> Result<Shape, String> + 'p,
) -> Modelled<'p, Step> {
    Modelled {
        data: Box::new(move |_| data()),
        longest_horizon: None,
        variable,
        decode: Box::new(move |answer| coins.ending_in(&end(answer)?)),
        total: coins.total_cost() as f64,
    }
}

pub fn grid(coins: &Coins) -> Modelled<'_, Step> {
    let board = Board::around(coins);
    let end = move |answer: Entries| {
        if answer.iter().any(|(_, value)| *value != 1.0) {
            return Err("it stacks several coins on one cell".to_owned());
        }
        Ok(Shape::from_points(answer.iter().map(|(cell, _)| board.point(cell[0], cell[1]))))
    };
    contract(coins, ("x", 2), move || board.data(coins), end)
}

pub fn placement(coins: &Coins) -> Modelled<'_, Step> {
    let board = Board::around(coins);
    let end = move |answer: Entries| {
        let [(place, _)] = &answer[..] else {
            return Err(format!("it chooses {} placements, not 1", answer.len()));
        };
        match usize::try_from(place[0] - 1).ok().and_then(|turn| coins.goals.get(turn)) {
            Some(goal) => Ok(goal.shifted(board.point(place[1], place[2]))),
            None => Err(format!("there is no turn {}", place[0])),
        }
    };
    contract(coins, ("y", 3), move || board.data(coins), end)
}

pub fn hexagon(coins: &Coins) -> Modelled<'_, Step> {
    let end = |answer: Entries| {
        let side = |corner: i64| {
            let found = answer.iter().find(|(key, _)| key[0] == corner);
            found.map_or(0, |(_, side)| side.clamp(-LONGEST_SIDE, LONGEST_SIDE) as i64)
        };
        let [top, left] = coins.coins().corner();
        // The goal's top row is the first below the top corner, and its right edge lies along the
        // right corner.
        Ok(coins.goals[0].shifted([top + side(1), left - side(2)]))
    };
    contract(coins, ("side", 1), || data_text(&TriangleData { rows: coins.triangle }), end)
}
