//! The Rust API, as a program outside the crate sees it.

use std::ops::ControlFlow;
use std::time::Duration;

use puzzlemip::{ErrorKind, Expr, Formula, Model, Options, Outcome};

#[test]
fn faults_are_errors_that_name_their_constraint() {
    let foreign = Model::new().binary("foreign");
    let mut base = Model::new();
    let x = base.continuous("x", 0.0..=9.0);
    let open = base.continuous("open", 0.0..);
    for (formula, kind) in [
        ((x * f64::NAN).le(1), ErrorKind::Invalid),
        ((x / 0).le(1), ErrorKind::Invalid),
        (x.le(f64::NAN), ErrorKind::Invalid),
        ((x * x).le(1), ErrorKind::Invalid),
        (x.into(), ErrorKind::Invalid),
        (foreign.into(), ErrorKind::Invalid),
        (Expr::max(Vec::<Expr>::new()).le(1), ErrorKind::Invalid),
        (open.le(1) | x.ge(5), ErrorKind::MissingBound),
        (x.lt(open) & open.le(x), ErrorKind::NeedsEpsilon),
    ] {
        let mut model = base.clone();
        model.require("Faulty", formula);
        let error = model.solve().unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains("Faulty"), "{error}");
    }
}

#[test]
fn infeasible_unbounded_and_stopped_are_answers() {
    let mut model = Model::new();
    let k = model.integer("k", 0..);
    model.maximize(k);
    assert!(matches!(model.solve(), Ok(Outcome::Unbounded)));
    for stop in [
        Options::new().time_limit(Duration::ZERO),
        Options::new().on_progress(|_| ControlFlow::Break(())),
    ] {
        assert!(matches!(model.solve_with(&stop), Ok(Outcome::Unknown)));
    }
    model.require("odd and even", (2 * k).equals(7));
    assert!(matches!(model.solve(), Ok(Outcome::Infeasible)));
}

#[test]
fn a_formula_grown_in_a_long_loop_overflows_no_stack() {
    let mut model = Model::new();
    let bits: Vec<_> = (0..50_000).map(|index| model.binary(format!("b{index}"))).collect();
    model.require("some", bits.iter().fold(Formula::constant(false), |some, bit| some | bit));
    model.minimize(bits.iter().zip(3..).map(|(&bit, cost)| cost * bit).sum::<Expr>());
    assert_eq!(model.solve().unwrap().optimal().unwrap().objective(), 3.0);
}

#[test]
fn ranges_give_the_bounds_that_rust_means() {
    let mut model = Model::new();
    let below = model.integer("below", 2..5);
    let up_to = model.integer("up_to", ..=5);
    model.maximize(below + up_to);
    let best = model.solve().unwrap().optimal().unwrap();
    assert_eq!((best.value(below), best.value(up_to), best.bound()), (4.0, 5.0, Some(9.0)));
}

#[test]
fn borrowed_variables_compare_as_variables() {
    let mut model = Model::new();
    let falling: Vec<_> = (0..3).map(|index| model.integer(format!("x{index}"), 0..=9)).collect();
    for (first, next) in falling.iter().zip(&falling[1..]) {
        model.require("falling", first.gt(next));
    }
    model.maximize(falling[2]);
    assert_eq!(model.solve().unwrap().optimal().unwrap().objective(), 7.0);
}

#[test]
fn models_and_errors_cross_threads() {
    let mut model = Model::new();
    let x = model.integer("x", 1..=3);
    model.minimize(x);
    let result: Result<Outcome, Box<dyn std::error::Error + Send + Sync>> =
        std::thread::spawn(move || Ok(model.solve()?)).join().unwrap();
    assert_eq!(result.unwrap().solution().unwrap().value(x), 1.0);
}
