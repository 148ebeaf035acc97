//! Turns a triangle of ten coins upside down, with a binary for each cell and a disjunction over placements.

use std::collections::BTreeMap;

use puzzlemip::{Error, Expr, Formula, Model};

const ROWS: i32 = 4;

/// The cells of a triangle with its tip at (row, column) that widens downwards (1) or upwards (-1).
fn triangle((row, column): (i32, i32), direction: i32) -> impl Iterator<Item = (i32, i32)> {
    (0..ROWS)
        .flat_map(move |depth| (0..=depth).map(move |k| (row + direction * depth, column - depth + 2 * k)))
}

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let cells = (0..3 * ROWS).flat_map(|row| (0..5 * ROWS).map(move |column| (row, column)));
    let coin: BTreeMap<_, _> = cells.map(|cell| (cell, model.binary(format!("coin{cell:?}")))).collect();
    let start: Vec<_> = triangle((ROWS, 2 * ROWS), 1).collect();

    // A placement that sticks out of the grid is dropped.
    let placements = coin
        .keys()
        .filter_map(|&tip| triangle(tip, -1).map(|cell| coin.get(&cell)).collect::<Option<Vec<_>>>());
    model.require("upside down", Formula::any(placements.map(Formula::all)));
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
