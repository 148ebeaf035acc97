//! An LP in, its dual out.
//!
//! | in a maximum | in its dual, a minimum |
//! | --- | --- |
//! | a row with ≤, ≥ or = | a variable that is ≥ 0, ≤ 0 or free |
//! | a variable that is ≥ 0, ≤ 0 or free | a row with ≥, ≤ or = |
//!
//! For a minimum, read the table from right to left.

use dashu_ratio::RBig;

use crate::input::lang::keywords;
use crate::mip::simplify::RowSense;
use crate::model::Sense;
use crate::questions::lp::{
    LinearProgram, Objective, Row, Terms, UniqueNames, Variable, dense, sparse,
};

/// The primal with its bounds as rows, and the dual.
pub fn transpose(lp: LinearProgram) -> [LinearProgram; 2] {
    let primal = with_bounds_as_rows(lp);
    let is_maximum = primal.objective.sense == Sense::Maximize;
    let [usual, unusual] =
        if is_maximum { [RowSense::Le, RowSense::Ge] } else { [RowSense::Ge, RowSense::Le] };
    let mut names = UniqueNames::default();
    for word in keywords().into_iter().chain(["inf", "true", "false", "PI"]) {
        names.claim(word.to_owned());
    }
    let mut variables = Vec::new();
    let mut columns = vec![Terms::new(); primal.variables.len()];
    for (position, row) in primal.rows.iter().enumerate() {
        let zero_if = |sense| (row.sense == sense).then_some(RBig::ZERO);
        let name = names.claim(plain(&row.name));
        variables.push(Variable {
            name,
            lower: zero_if(usual),
            upper: zero_if(unusual),
            integer: false,
        });
        for (x, a) in &row.terms {
            columns[*x].push((position, a.clone()));
        }
    }
    let costs = dense(&primal.objective.terms, columns.len());
    let rows = primal.variables.iter().zip(columns).zip(costs).map(|((variable, terms), right)| {
        let sense = match (&variable.lower, &variable.upper) {
            (Some(_), _) => unusual,
            (_, Some(_)) => usual,
            _ => RowSense::Eq,
        };
        Row { name: names.claim(plain(&variable.name)), terms, sense, right }
    });
    let rows = rows.collect();
    let objective = Objective {
        name: names.claim(plain(&primal.objective.name)),
        sense: if is_maximum { Sense::Minimize } else { Sense::Maximize },
        terms: sparse(primal.rows.iter().map(|row| row.right.clone())),
        constant: primal.objective.constant.clone(),
    };
    let dual = LinearProgram {
        variables,
        rows,
        objective,
        has_logic: false,
        readings: Vec::new(),
        inexact: primal.inexact,
    };
    [primal, dual]
}

/// Each variable keeps only a sign.
fn with_bounds_as_rows(mut lp: LinearProgram) -> LinearProgram {
    for (x, variable) in lp.variables.iter_mut().enumerate() {
        let mut has_a_sign = false;
        for (end, sense, side) in [
            (&mut variable.lower, RowSense::Ge, "lower"),
            (&mut variable.upper, RowSense::Le, "upper"),
        ] {
            if let Some(right) = end.take_if(|end| has_a_sign || !end.is_zero()) {
                let name = format!("{}.{side}", variable.name);
                lp.rows.push(Row { name, terms: vec![(x, RBig::ONE)], sense, right });
            }
            has_a_sign = end.is_some();
        }
    }
    lp
}

/// A name that the language takes: `Need[iron]` becomes `Need_iron`.
fn plain(name: &str) -> String {
    let is_kept = |character: char| {
        character.is_ascii_digit() || (character.is_alphabetic() && !character.is_numeric())
    };
    let words: Vec<&str> =
        name.split(|character| !is_kept(character)).filter(|word| !word.is_empty()).collect();
    let plain = words.join("_");
    if plain.starts_with(char::is_alphabetic) { plain } else { format!("n{plain}") }
}
