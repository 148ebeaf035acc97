//! Cuts rolls into pieces by column generation (Gilmore and Gomory).
//!
//! There are too many ways to cut a roll to list them. So an LP chooses among a few patterns, and
//! its duals say what each piece is worth. A knapsack then finds the pattern that is worth the
//! most. If that is worth more than the roll, it joins the LP.

use puzzlemip::report::Duals;
use puzzlemip::{Document, Error, Expr, Model, Options};

const ROLL: i32 = 100;
const WIDTHS: [i32; 4] = [45, 36, 31, 14];
const DEMANDS: [i32; 4] = [97, 610, 395, 211];
/// A pattern that gains less than this is the LP's rounding error.
const LEAST_GAIN: f64 = 1e-6;

/// How many pieces of each width one roll is cut into.
type Pattern = [f64; 4];

fn fewest_rolls(patterns: &[Pattern]) -> Document {
    let mut model = Model::new();
    let rolls: Vec<_> =
        (0..patterns.len()).map(|p| model.integer(format!("rolls[{p}]"), 0..)).collect();
    for (piece, demand) in DEMANDS.into_iter().enumerate() {
        let cut: Expr =
            patterns.iter().zip(&rolls).map(|(pattern, &rolls)| pattern[piece] * rolls).sum();
        model.require(format!("demand[{piece}]"), cut.ge(demand));
    }
    model.minimize(rolls.iter().sum::<Expr>());
    model.into()
}

/// The pattern that is worth the most at these prices, if that is more than a roll.
fn better_pattern(duals: &Duals) -> Result<Option<Pattern>, Error> {
    let mut model = Model::new();
    let pieces = WIDTHS.map(|width| model.integer(format!("pieces[{width}]"), 0..));
    let used: Expr = WIDTHS.into_iter().zip(pieces).map(|(width, count)| width * count).sum();
    model.require("fits", used.le(ROLL));
    let price = |piece: usize| duals.constraint("demand", piece).map_or(0.0, |dual| dual.value);
    model.maximize((0..pieces.len()).map(|piece| price(piece) * pieces[piece]).sum::<Expr>());

    let best = model.solve()?.optimal().expect("an empty pattern fits");
    Ok((best.objective() > 1.0 + LEAST_GAIN).then(|| pieces.map(|count| best.value(count))))
}

/// Patterns that are as good as all of them for the LP, and its optimum.
fn generate(options: &Options) -> Result<(Vec<Pattern>, f64), Error> {
    let mut patterns = Vec::new();
    for (piece, width) in WIDTHS.into_iter().enumerate() {
        let mut alone = [0.0; 4];
        alone[piece] = f64::from(ROLL / width);
        patterns.push(alone);
    }
    loop {
        let duals =
            fewest_rolls(&patterns).relaxed_duals(options)?.optimal().expect("each piece fits");
        match better_pattern(&duals)? {
            Some(pattern) => patterns.push(pattern),
            None => return Ok((patterns, duals.point().objective())),
        }
    }
}

fn main() -> Result<(), Error> {
    let options = Options::new();
    let (patterns, bound) = generate(&options)?;
    let answer = fewest_rolls(&patterns).solve(&options)?;
    let best = answer.optimal().expect("each piece fits");
    println!("The LP takes {bound} rolls. In whole rolls, its patterns take {}:", best.objective());
    for (pattern, (_, rolls)) in patterns.iter().zip(best.values().named("rolls")) {
        println!("  {rolls:3} times {pattern:?}");
    }
    Ok(())
}

#[test]
fn the_lp_takes_452_and_a_quarter_rolls() {
    assert_eq!(generate(&Options::new()).unwrap().1, 452.25);
}
