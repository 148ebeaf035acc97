//! Holds the CP engine to enumeration, and the two engines to each other.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::time::Duration;

use fastrand::Rng;

use super::random_models::{Generator, Values, all_points, whole};
use crate::{AllOptions, Document, Expr, Formula, Model, Options, Solver, Status, Var};

fn by(solver: Solver) -> Options {
    Options::new().solver(solver)
}

/// Each optimum that is listed, cut down to its first `shown` values.
fn optima(model: &Model, shown: usize, solver: Solver) -> Vec<Values> {
    let which = AllOptions::new().on(["a", "b", "x", "y"].into_iter().take(shown));
    let Some(all) = Document::from(model.clone()).all(&which, &by(solver)).unwrap().optimal()
    else {
        return Vec::new();
    };
    assert!(all.complete);
    let mut points: Vec<_> =
        all.solutions.iter().map(|one| cut(whole(&one.values), shown)).collect();
    points.sort_unstable();
    points
}

fn cut(mut point: Values, shown: usize) -> Values {
    point[shown..].fill(0);
    point
}

#[test]
fn a_formula_and_its_negation_each_allow_exactly_their_points() {
    for seed in 0..600 {
        let mut generator = Generator::new(seed);
        let formula = generator.formula(3);
        for truth in [true, false] {
            let mut model = generator.model.clone();
            model.require("it", formula.built.clone().signed(truth));
            let mut expected = all_points();
            expected.retain(|&point| (formula.at)(point) == truth);
            assert_eq!(optima(&model, 4, Solver::Cp), expected, "seed {seed}, {truth}");
        }
    }
}

#[test]
fn the_optima_are_those_that_enumeration_finds_on_any_of_the_variables() {
    for seed in 0..400 {
        let mut generator = Generator::new(seed);
        let feasible = generator.complete(2);
        let shown = 1 + seed as usize % 4;
        let least = feasible.iter().map(|point| point.1).min();
        let best = feasible.iter().filter(|point| Some(point.1) == least);
        let expected = Vec::from_iter(BTreeSet::from_iter(best.map(|point| cut(point.0, shown))));
        assert_eq!(optima(&generator.model, shown, Solver::Cp), expected, "seed {seed}");
        if seed < 40 {
            assert_eq!(optima(&generator.model, shown, Solver::Highs), expected, "seed {seed}");
        }
    }
}

#[test]
fn the_engines_allow_the_same_points() {
    for seed in 1000..1012 {
        let mut generator = Generator::new(seed);
        generator.complete(2);
        let model = Model { objective: None, ..generator.model };
        assert_eq!(optima(&model, 4, Solver::Cp), optima(&model, 4, Solver::Highs), "seed {seed}");
    }
}

/// Continuous times under random differences, some with halves, some without a declared bound.
fn timetable(rng: &mut Rng) -> Model {
    let mut model = Model::new();
    let times: Vec<Var> = (0..4).map(|_| model.continuous("t", 0.0..=12.0)).collect();
    let shifts = model.integer("shifts", 0..);
    let end = model.continuous("end", 0.0..);
    model.require("few", shifts.le(2));
    let unit = if rng.u8(0..4) == 0 { 0.5 } else { 1.0 };
    let gap = |rng: &mut Rng| {
        let [first, second] = [(); 2].map(|()| times[rng.usize(0..4)]);
        let length = f64::from(rng.i32(-2..7)) * unit;
        (first + length + rng.i32(0..3) * shifts).le(second)
    };
    for _ in 0..5 {
        model.require("apart", gap(rng) | gap(rng));
    }
    for &time in &times {
        model.require("done", (time + rng.i32(0..4)).le(end));
    }
    let weighted: Expr = times.iter().map(|&time| f64::from(rng.i32(-3..=3)) / 4.0 * time).sum();
    model.minimize(weighted + end + Expr::max([times[0] - 3, times[1] + 1]) - shifts);
    model
}

#[test]
fn continuous_times_keep_their_optimum_or_are_refused() {
    let mut taken = 0;
    for seed in 0..120 {
        let model = timetable(&mut Rng::with_seed(seed));
        let optimum = |solver| {
            let outcome = model.solve_with(&by(solver))?;
            assert!(outcome.status().is_proved(), "seed {seed}");
            Ok::<_, crate::Error>(outcome.optimal().map(|best| best.objective))
        };
        match optimum(Solver::Cp) {
            Ok(found) => {
                assert_eq!(found, optimum(Solver::Highs).unwrap(), "seed {seed}");
                taken += 1;
            }
            Err(error) => assert!(error.to_string().contains("is continuous"), "{error}"),
        }
    }
    assert!((80..120).contains(&taken), "{taken}");
}

#[test]
fn a_wide_objective_is_reached_in_strides() {
    let mut model = Model::new();
    let x = model.integer("x", 0..=1_000_000_000_000);
    let y = model.integer("y", 0..=1_000_000_000_000);
    model.require("room", (x + y).le(1e12) & y.ge(7));
    model.maximize(x);
    let answer = Document::from(model).solve(&by(Solver::Cp)).unwrap();
    assert_eq!(answer.optimal().unwrap().objective(), 999_999_999_993.0);
    assert!(answer.workings().nodes < 1000);
}

#[test]
fn bounds_that_crawl_end_in_a_doubt_and_then_the_rows_answer() {
    let mut model = Model::new();
    let [x, y, z] = ["x", "y", "z"].map(|name| model.integer(name, 0..=100_000_000));
    model.require("circle", (x + z).lt(y) & y.lt(x + z));
    model.require("logic", x.differs(y));
    let document = Document::from(model);
    let alone = document.solve(&by(Solver::Cp)).unwrap();
    assert_eq!(alone.status(), Status::Unknown);
    assert!(alone.doubt().unwrap().to_string().contains("small steps"));
    assert_eq!(document.solve(&Options::new()).unwrap().status(), Status::Infeasible);
}

/// Pigeons that only a sum can count: clause learning needs exponential time, and an LP none.
fn pigeons(holes: usize) -> Model {
    let mut model = Model::new();
    let mut sits = |_| (0..holes).map(|_| model.binary("sits")).collect::<Vec<_>>();
    let sits: Vec<Vec<Var>> = (0..=holes).map(&mut sits).collect();
    for pigeon in &sits {
        model.require("seated", Formula::any(pigeon));
    }
    for hole in 0..holes {
        model.require("alone", Formula::at_most(1, sits.iter().map(|pigeon| pigeon[hole])));
    }
    model
}

#[test]
fn the_outsider_wins_a_race_and_the_favourite_is_stopped() {
    let answer = Document::from(pigeons(25)).solve(&Options::new()).unwrap();
    assert_eq!(
        (answer.status(), answer.workings().solver),
        (Status::Infeasible, Some(Solver::Highs))
    );
}

#[test]
fn a_time_limit_and_a_watcher_each_stop_the_engine() {
    let timed = by(Solver::Cp).time_limit(Duration::from_millis(100));
    let watched = by(Solver::Cp).on_progress(|progress| match progress.nodes {
        0 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    });
    for options in [timed, watched] {
        let answer = Document::from(pigeons(25)).solve(&options).unwrap();
        assert!(answer.status() == Status::Unknown && answer.doubt().is_none());
    }
}
