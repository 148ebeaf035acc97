//! The data that each model in `models/coins/` gets, and the end position that is read from it.

use serde_json::{Value, json};

use super::shape::{Point, Shape};
use super::{Coins, Content};
use crate::puzzles::step::Step;
use crate::puzzles::{Answer, Modelled};

/// A grid from (1, 1) with room for every placement that touches the start, and for one clear of it.
#[derive(Clone, Copy)]
struct Board {
    /// The lattice point of the grid's cell (0, 0).
    origin: Point,
    size: Point,
}

impl Board {
    fn around(coins: &Coins) -> Self {
        let area = coins.cells(|_| true);
        let reach = [0, 1].map(|axis| coins.goals.iter().map(|goal| goal.size()[axis]).max().unwrap_or(1));
        let size = [area.size()[0] + 2 * (reach[0] - 1), area.size()[1] + 2 * reach[1] - 1];
        Self { origin: [0, 1].map(|axis| area.corner()[axis] - reach[axis]), size }
    }

    fn point(&self, row: i64, column: i64) -> Point {
        [row + self.origin[0], column + self.origin[1]]
    }

    fn data(&self, coins: &Coins) -> Value {
        let cells = |shape: Shape| {
            shape.shifted(self.origin.map(|coordinate| -coordinate)).points().collect::<Vec<_>>()
        };
        let costs = coins
            .start
            .iter()
            .filter(|(_, content)| *content != Content::Blocked)
            .flat_map(|(run, content)| run.points().map(|_| content.cost()));
        let shapes = (1..)
            .zip(&coins.goals)
            .flat_map(|(turn, goal)| goal.points().map(move |[row, column]| [turn, row + 1, column + 1]));
        json!({
            "rows": self.size[0],
            "columns": self.size[1],
            "coin": cells(coins.coins()),
            "cost": costs.collect::<Vec<_>>(),
            "pinned": cells(coins.cells(|content| content == Content::Pinned)),
            "blocked": cells(coins.cells(|content| content == Content::Blocked)),
            "turns": coins.goals.len(),
            "shape": shapes.collect::<Vec<_>>(),
        })
    }
}

fn contract<'p>(
    coins: &'p Coins,
    file: &'static str,
    variable: (&'static str, usize),
    data: impl Fn() -> Value + 'p,
    end: impl Fn(Answer) -> Result<Shape, String> + 'p,
) -> Modelled<'p, Step> {
    let decode = Box::new(move |answer| coins.ending_in(&end(answer)?));
    Modelled {
        file,
        data: Box::new(move |_| data()),
        longest_horizon: None,
        variable,
        decode,
        total: coins.total_cost() as f64,
    }
}

pub fn grid(coins: &Coins) -> Modelled<'_, Step> {
    let board = Board::around(coins);
    let end = move |answer: Answer| match answer.iter().all(|(_, value)| *value == 1.0) {
        true => Ok(Shape::from_points(answer.iter().map(|(cell, _)| board.point(cell[0], cell[1])))),
        false => Err("it stacks several coins on one cell".to_owned()),
    };
    contract(coins, "coins/grid", ("x", 2), move || board.data(coins), end)
}

pub fn placement(coins: &Coins) -> Modelled<'_, Step> {
    let board = Board::around(coins);
    let end = move |answer: Answer| match &answer[..] {
        [(place, _)] => match usize::try_from(place[0] - 1).ok().and_then(|turn| coins.goals.get(turn)) {
            Some(goal) => Ok(goal.shifted(board.point(place[1], place[2]))),
            None => Err(format!("there is no turn {}", place[0])),
        },
        _ => Err(format!("it chooses {} placements, not 1", answer.len())),
    };
    contract(coins, "coins/placement", ("y", 3), move || board.data(coins), end)
}

pub fn hexagon(coins: &Coins) -> Modelled<'_, Step> {
    let end = |answer: Answer| {
        let side = |corner: i64| {
            answer
                .iter()
                .find(|(key, _)| key[0] == corner)
                .map_or(0, |(_, side)| side.clamp(-1e9, 1e9) as i64)
        };
        let [top, left] = coins.coins().corner();
        // The goal's top row is the first below the top corner, and its right edge lies along the right corner.
        Ok(coins.goals[0].shifted([top + side(1), left - side(2)]))
    };
    contract(coins, "coins/hexagon", ("side", 1), || json!({"rows": coins.triangle}), end)
}
