//! Turns a triangle of ten coins upside down, with a binary for each cell and a disjunction over
//! placements. It prints the fewest coins that must move.

use std::collections::BTreeMap;

use puzzlemip::{Error, Expr, Formula, Model};

/// A row and a column. Neighbours in a row are two columns apart, so that rows can interlock.
type Cell = (i32, i32);

const ROWS: i32 = 4;
const DOWNWARDS: i32 = 1;
const UPWARDS: i32 = -1;

/// The cells of a triangle that widens from its tip in this direction.
fn triangle(tip: Cell, direction: i32) -> Vec<Cell> {
    let (row, column) = tip;
    let mut cells = Vec::new();
    for depth in 0..ROWS {
        for place in 0..=depth {
            cells.push((row + direction * depth, column - depth + 2 * place));
        }
    }
    cells
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    // Whether a coin lies on the cell in the end.
    let mut coin = BTreeMap::new();
    for row in 0..3 * ROWS {
        for column in 0..5 * ROWS {
            let cell: Cell = (row, column);
            coin.insert(cell, model.binary(format!("coin{cell:?}")));
        }
    }
    let start = triangle((ROWS, 2 * ROWS), DOWNWARDS);

    let mut placements = Vec::new();
    for &tip in coin.keys() {
        let goal = triangle(tip, UPWARDS);
        let is_on_the_grid = goal.iter().all(|cell| coin.contains_key(cell));
        if is_on_the_grid {
            placements.push(Formula::all(goal.iter().map(|cell| coin[cell])));
        }
    }
    model.require("upside down", Formula::any(placements));
    model.require("no coin is lost", coin.values().sum::<Expr>().equals(start.len() as f64));
    model.maximize(start.iter().map(|cell| coin[cell]).sum::<Expr>());

    let best = model.solve()?.optimal().expect("the grid has room for the goal");
    let leaving: Vec<_> = start.iter().filter(|cell| !best.holds(coin[cell])).collect();
    println!("{} coins stay, and these move: {leaving:?}", best.objective());
    assert_eq!(leaving.len(), 3);
    Ok(())
}

#[test]
fn three_coins_move() {
    main().unwrap();
}
