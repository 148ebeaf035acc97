//! Checks the rewrites against enumeration on random models, and row by row on small ones.

use super::*;
use crate::base::options::Logic;
use crate::internal::random_models::{Generator, all_points};
use crate::mip::simplify::common_step;
use crate::model::{Domain, Point};
use crate::{ErrorKind, Expr, Formula, Var};

const LOGICS: [Logic; 3] = [Logic::Auto, Logic::BigM, Logic::Hull];

/// Asks the rows alone, stated as a model without logic, so that verification cannot hide a wrong
/// rewrite.
fn rows_allow(mip: &Mip, point: &[f64]) -> bool {
    let mut rows = Model::new();
    for &domain in &mip.columns {
        rows.variable("", domain);
    }
    for (column, &value) in point.iter().enumerate() {
        rows.domains[column].fix(value);
    }
    for row in mip.rows() {
        let difference = row.difference().to_expr(|column| rows.var(column as usize));
        rows.require("", Formula::compare(difference, row.sense.relation(), 0.into()));
    }
    rows.solve().unwrap().solution().is_some()
}

#[test]
fn rows_allow_exactly_the_points_that_the_formula_does() {
    let mut allowed = 0;
    let mut forbidden = 0;
    for seed in 0..60 {
        let mut generator = Generator::new(seed);
        let formula = generator.formula(if seed % 6 == 0 { 3 } else { 2 });
        for positive in [true, false] {
            let mut model = generator.model.clone();
            model.require("formula", formula.built.clone().signed(positive));
            let mips =
                LOGICS.map(|logic| reformulate(&model, &Options::new().logic(logic)).unwrap());
            for point in all_points() {
                let values = point.map(|value| value as f64);
                let expected = (formula.at)(point) == positive;
                let by_model = Point::new(&values, None).satisfies(&model);
                assert_eq!(by_model, expected, "seed {seed} at {point:?}");
                for (mip, logic) in mips.iter().zip(LOGICS) {
                    let by_rows = rows_allow(mip, &values);
                    assert_eq!(by_rows, expected, "seed {seed}, {logic}, {positive} at {point:?}");
                }
                if expected {
                    allowed += 1;
                } else {
                    forbidden += 1;
                }
            }
        }
    }
    assert_eq!(allowed, forbidden);
}

#[test]
fn optima_match_enumeration_under_each_logic_and_solver() {
    for seed in 100..250 {
        let mut generator = Generator::new(seed);
        let best =
            generator.complete(2).into_iter().map(|(_, value)| value as f64).reduce(f64::min);
        let mut trials = Vec::from(LOGICS.map(|logic| Options::new().logic(logic)));
        if seed % 3 == 0 {
            trials.push(Options::new().solver(crate::Solver::Microlp));
        }
        for options in trials {
            let outcome = generator.model.solve_with(&options).unwrap();
            assert!(outcome.status().is_proved());
            let found = outcome.optimal().map(|solution| solution.objective());
            assert_eq!(found, best, "seed {seed}, {options:?}");
        }
    }
}

/// The rows for one constraint over x and y in [0, 10] and a binary b.
fn rewritten(logic: Logic, constraint: impl Fn(Var, Var, Var) -> Formula) -> Vec<String> {
    let mut model = Model::new();
    let x = model.continuous("x", 0.0..=10.0);
    let y = model.continuous("y", 0.0..=10.0);
    let b = model.binary("b");
    model.require("C", constraint(x, y, b));
    let mip = reformulate(&model, &Options::new().logic(logic)).unwrap();
    mip.rows().map(|row| mip.spell_row(&model, row, 9)).collect()
}

#[test]
fn each_row_takes_the_least_m() {
    let rows = rewritten(Logic::BigM, |x, y, _| (x + 3).le(y) | (y + 2).le(x));
    assert_eq!(rows, ["x - y + 13 _y1 <= 10", "-x + y - 12 _y1 <= -2"]);
}

#[test]
fn a_literal_is_its_own_selector_and_needs_no_epsilon() {
    assert_eq!(rewritten(Logic::Auto, |x, _, b| x.gt(0).implies(b)), ["x - 10 b <= 0"]);
}

#[test]
fn branches_that_only_bound_variables_are_aggregated() {
    let rows = rewritten(Logic::Auto, |x, y, _| x.ge(2) & y.ge(1) | x.ge(5) | y.le(4) & x.le(3));
    assert_eq!(
        rows,
        [
            "_y1 + _y2 + _y3 = 1",
            "x - 2 _y1 - 5 _y2 >= 0",
            "x + 7 _y3 <= 10",
            "y - _y1 >= 0",
            "y + 6 _y3 <= 10"
        ]
    );
}

#[test]
fn the_hull_copies_coupled_variables() {
    let rows = rewritten(Logic::Hull, |x, y, _| (x + y).le(4) | x.ge(8));
    assert_eq!(rows[..3], ["-10 _y1 + _t2 <= 0", "10 _y1 + _t3 <= 10", "x - _t2 - _t3 = 0"]);
    assert_eq!(rows[6..], ["-4 _y1 + _t2 + _t4 <= 0", "-8 _y1 - _t3 <= -8"]);
}

#[test]
fn a_convex_use_adds_no_binary() {
    let mut model = Model::new();
    let x = model.continuous("x", ..);
    let y = model.continuous("y", ..);
    model.require("near", ((x - 4).abs() + (y - 1).abs()).le(2) & Expr::min([x, y]).ge(0));
    model.minimize(Expr::max([x, y]) + (x - y).abs());
    assert!(!reformulate(&model, &Options::new()).unwrap().has_integers());
    assert_eq!(model.solve().unwrap().optimal().unwrap().objective(), 3.0);
}

#[test]
fn implied_bounds_size_m_but_replace_no_declared_bound() {
    let mut model = Model::new();
    let chain: Vec<_> = (0..50).map(|index| model.continuous(format!("x{index}"), 0.0..)).collect();
    for pair in chain.windows(2) {
        model.require("rises", pair[0].le(pair[1]));
    }
    model.require("cap", chain[49].le(7));
    model.require("either", chain[0].le(1) | (chain[0] + chain[1]).ge(12));
    let mip = reformulate(&model, &Options::new()).unwrap();
    assert_eq!(mip.trace.big_ms[0].value, 6.0);
    assert_eq!(mip.columns[0], Domain::continuous(0.0, f64::INFINITY));
}

#[test]
fn nested_equivalences_grow_linearly() {
    let mut model = Model::new();
    let bits: Vec<_> = (0..60).map(|index| model.binary(format!("b{index}"))).collect();
    let parity = bits.iter().fold(Formula::constant(false), |parity, &bit| parity ^ bit);
    model.require("parity", parity);
    assert!(reformulate(&model, &Options::new()).unwrap().size().rows < 400);
}

#[test]
fn an_epsilon_is_asked_for_and_must_be_large_enough() {
    let mut model = Model::new();
    let x = model.continuous("x", 0.0..=10.0);
    model.require("above", x.gt(4));
    model.minimize(x);
    for options in [Options::new(), Options::new().epsilon(1e-9)] {
        assert_eq!(model.solve_with(&options).unwrap_err().kind(), ErrorKind::NeedsEpsilon);
    }
    let outcome = model.solve_with(&Options::new().epsilon(0.25)).unwrap();
    assert_eq!(outcome.optimal().unwrap().objective(), 4.25);
}

#[test]
fn steps_are_found_for_simple_fractions_only() {
    assert_eq!(common_step([0.1, 0.25]), Some(0.05));
    assert_eq!(common_step([1.0 / 3.0, 2.0]), Some(1.0 / 3.0));
    assert_eq!(common_step([6.0, -9.0]), Some(3.0));
    assert_eq!(common_step([1.0, std::f64::consts::SQRT_2]), None);
}
