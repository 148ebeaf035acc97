//! Each construct, in both polarities and on both engines, against enumeration.

use std::collections::BTreeSet;

use num_integer::Integer;

use super::random_models::{Generator, Sample, Values, all_points, sample, whole};
use crate::mip::Rule;
use crate::questions::Decided;
use crate::{
    AllOptions, Document, ErrorKind, Expr, Formula, Logic, Model, Options, Solver, Status,
};

type Number = Sample<Expr, i64>;
type Truth = Sample<Formula, bool>;

const SEEDS: u64 = 25;

/// Of -6 to 6 or so, so that it often hits a small table.
fn small(generator: &mut Generator) -> Number {
    let [first, second] = [generator.rng.usize(2..4), generator.rng.usize(0..4)];
    let [a, b] = [
        generator.rng.choice([-2, -1, 1, 1, 1]).unwrap(),
        generator.rng.choice([-1, 0, 0, 1]).unwrap(),
    ];
    let shift = generator.rng.i64(-1..=1);
    let built = a as f64 * generator.vars[first] + b as f64 * generator.vars[second] + shift as f64;
    sample(built, move |p| a * p[first] + b * p[second] + shift)
}

fn constant_or_small(generator: &mut Generator, values: std::ops::RangeInclusive<i64>) -> Number {
    if generator.rng.u8(0..4) == 0 {
        return small(generator);
    }
    let value = generator.rng.i64(values);
    sample((value as f64).into(), move |_| value)
}

/// It has no value where its subscripts leave the table. The formula says where they are inside.
fn partial_lookup(generator: &mut Generator) -> (Sample<Expr, Option<i64>>, Formula) {
    let Sample { built: row, at: r } = small(generator);
    let Sample { built: column, at: c } = small(generator);
    let (is_matrix, is_sparse, has_variables) =
        (generator.rng.bool(), generator.rng.bool(), generator.rng.bool());
    let mut table: Vec<([i64; 2], Number)> = Vec::new();
    for key in (-3..=4).flat_map(|i| (-3..=4).map(move |j| [i, j])) {
        if (is_matrix || key[1] == 0) && !(is_sparse && generator.rng.bool()) {
            let value = generator.rng.i64(-4..=4);
            let constant = sample((value as f64).into(), move |_| value);
            table.push((
                key,
                if has_variables { constant_or_small(generator, -4..=4) } else { constant },
            ));
        }
    }
    let entries = table.iter().map(|(key, entry)| (*key, entry.built.clone()));
    let column = if is_matrix { column } else { Expr::default() };
    let is_at = |&([i, j], _): &([i64; 2], Number)| {
        row.clone().equals(i as f64) & column.clone().equals(j as f64)
    };
    let is_inside = Formula::any(table.iter().map(is_at));
    let built = if is_matrix {
        Expr::lookup([row, column], entries)
    } else {
        Expr::lookup([row], entries.map(|(key, entry)| ([key[0]], entry)))
    };
    let value = sample(built, move |p| {
        let wanted = [r(p), if is_matrix { c(p) } else { 0 }];
        table.iter().find(|(key, _)| *key == wanted).map(|(_, entry)| (entry.at)(p))
    });
    (value, is_inside)
}

fn lookup(generator: &mut Generator) -> Number {
    let (Sample { built, at }, is_inside) = partial_lookup(generator);
    sample(is_inside.if_else(built, 0), move |p| at(p).unwrap_or(0))
}

fn division(generator: &mut Generator) -> Number {
    let Sample { built: n, at } = generator.number(1);
    let d = generator.rng.choice([-4, -3, 2, 3, 6]).unwrap();
    let divided = n.clone() / d as f64;
    match generator.rng.u8(0..5) {
        0 => sample(n % d as f64, move |p| at(p).mod_floor(&d)),
        1 => sample(divided.floor(), move |p| Integer::div_floor(&at(p), &d)),
        2 => sample(divided.ceil(), move |p| -Integer::div_floor(&-at(p), &d)),
        3 => sample(divided.trunc(), move |p| at(p) / d),
        _ => sample(divided.round(), move |p| (2 * at(p) + at(p).signum() * d.abs()) / (2 * d)),
    }
}

fn product(generator: &mut Generator) -> Number {
    let Sample { built: left, at: l } = small(generator);
    let depth = generator.rng.u32(0..2);
    let Sample { built: right, at: r } = generator.number(depth);
    match generator.rng.u8(0..5) {
        0 => sample(left.pow(2), move |p| l(p).pow(2)),
        1 => sample(left.pow(3), move |p| l(p).pow(3)),
        2 => sample(left.clone() * (2 - left), move |p| l(p) * (2 - l(p))),
        _ => sample((left / 2) * right * 2, move |p| l(p) * r(p)),
    }
}

/// Its ends lie beyond what the argument can reach. A third are convex, and a third concave.
fn piecewise(generator: &mut Generator) -> Number {
    let Sample { built: at, at: x } = small(generator);
    let corners = [-12, generator.rng.i64(-3..0), generator.rng.i64(0..3), 12];
    let mut slopes = [(); 3].map(|()| generator.rng.i64(-3..=3));
    match generator.rng.u8(0..3) {
        0 => slopes.sort_unstable(),
        1 => slopes.sort_unstable_by_key(|slope| -slope),
        _ => {}
    }
    let height = move |x: i64| {
        let rise = |k: usize| {
            slopes[k]
                * (x.clamp(corners[k], corners[k + 1]) - 0i64.clamp(corners[k], corners[k + 1]))
        };
        (0..3).map(rise).sum::<i64>()
    };
    sample(Expr::piecewise(at, corners.map(|x| (x as f64, height(x) as f64))), move |p| {
        height(x(p))
    })
}

fn membership(generator: &mut Generator) -> Truth {
    let Sample { built, at } = small(generator);
    let values: Vec<i32> = (-4..=4).filter(|_| generator.rng.bool()).collect();
    sample(built.is_in(values.clone()), move |p| values.contains(&(at(p) as i32)))
}

fn cumulative(generator: &mut Generator) -> Truth {
    let is_plain = generator.rng.bool();
    let amount = |generator: &mut Generator| {
        let value = generator.rng.i64(1..=3);
        if is_plain {
            sample((value as f64).into(), move |_| value)
        } else {
            constant_or_small(generator, -1..=3)
        }
    };
    let tasks: Vec<[Number; 3]> =
        (0..3).map(|_| [small(generator), amount(generator), amount(generator)]).collect();
    let Sample { built: room, at: fits } = constant_or_small(generator, 2..=4);
    let built = tasks.iter().map(|task| task.each_ref().map(|part| part.built.clone()).into());
    let built: Vec<(Expr, Expr, Expr)> = built.collect();
    sample(Formula::cumulative(built, room), move |p| {
        let tasks: Vec<[i64; 3]> =
            tasks.iter().map(|task| task.each_ref().map(|part| (part.at)(p))).collect();
        let load = |time: i64| -> i64 {
            tasks
                .iter()
                .filter(|[start, length, _]| (*start..start + length).contains(&time))
                .map(|task| task[2])
                .sum()
        };
        (-30..30).all(|time| load(time) <= fits(p))
    })
}

fn circuit(generator: &mut Generator) -> Truth {
    let [a, b, x, y] = generator.vars[..] else { unreachable!() };
    let mut successors: Vec<Number> = vec![
        sample(y.into(), |p| p[3]),
        sample(x + 1, |p| p[2] + 1),
        sample(a + 2 * b, |p| p[0] + 2 * p[1]),
        constant_or_small(generator, 0..=3),
    ];
    generator.rng.shuffle(&mut successors);
    successors.truncate(generator.rng.usize(2..=4));
    sample(Formula::circuit(successors.iter().map(|next| &next.built)), move |p| {
        let step = |&node: &usize| usize::try_from((successors.get(node)?.at)(p)).ok();
        let walk: Vec<usize> =
            std::iter::successors(Some(0), step).skip(1).take(successors.len()).collect();
        walk.last() == Some(&0) && BTreeSet::from_iter(walk).len() == successors.len()
    })
}

/// The model's optima by each engine, held to these points and their values.
fn assert_optima(model: &Model, points: impl Iterator<Item = (Values, i64)>, case: &str) {
    let points: Vec<_> = points.collect();
    let least = points.iter().map(|(_, value)| *value).min();
    let expected: BTreeSet<Values> =
        points.iter().filter(|(_, value)| Some(*value) == least).map(|(point, _)| *point).collect();
    let document = Document::from(model.clone());
    for options in [Options::new().solver(Solver::Cp), Options::new().solver(Solver::Highs)] {
        let found = match document.all(&AllOptions::new(), &options).expect(case) {
            Decided::Optimal(optima) => {
                assert!(optima.complete, "{case}");
                assert_eq!(Some(optima.solutions[0].objective() as i64), least, "{case}");
                optima.solutions.iter().map(|solution| whole(&solution.values)).collect()
            }
            _ => BTreeSet::new(),
        };
        assert_eq!(found, expected, "{case}, by {:?}", options.settings.solver);
    }
}

/// As it is, negated, and tied to a binary, which needs it both ways at once.
fn check_truth(make: impl Fn(&mut Generator) -> Truth) {
    let mut outcomes = BTreeSet::new();
    for seed in 0..SEEDS {
        let mut generator = Generator::new(seed);
        let Sample { built, at } = make(&mut generator);
        outcomes.extend(all_points().into_iter().map(&at));
        let a = generator.vars[0];
        let uses: [(Formula, &dyn Fn(Values) -> bool); 4] = [
            (built.clone(), &at),
            (!built.clone(), &|p| !at(p)),
            (a.implies(built.clone()), &|p| p[0] == 0 || at(p)),
            (a.iff(built), &|p| (p[0] == 1) == at(p)),
        ];
        for (way, (formula, holds)) in uses.into_iter().enumerate() {
            let mut model = generator.model.clone();
            model.require("it", formula);
            let points = all_points().into_iter().filter(|&p| holds(p)).map(|p| (p, 0));
            assert_optima(&model, points, &format!("seed {seed}, use {way}"));
        }
    }
    assert_eq!(outcomes.len(), 2, "the samples are all true, or all false");
}

/// In comparisons, and as an objective from either side.
fn check_number(make: fn(&mut Generator) -> Number) {
    check_truth(|generator| {
        let Sample { built, at } = make(generator);
        let level = at(generator.rng.choice(all_points()).unwrap());
        match generator.rng.u8(0..3) {
            0 => sample(built.le(level as f64), move |p| at(p) <= level),
            1 => sample(built.ge(level as f64), move |p| at(p) >= level),
            _ => sample(built.equals(level as f64), move |p| at(p) == level),
        }
    });
    for (seed, sign) in (0..2 * SEEDS).zip([1, -1].into_iter().cycle()) {
        let mut generator = Generator::new(seed);
        let Sample { built, at } = make(&mut generator);
        let Sample { built: tilt, at: t } = generator.linear();
        generator.model.minimize(sign as f64 * built + tilt);
        let points = all_points().into_iter().map(|p| (p, sign * at(p) + t(p)));
        assert_optima(&generator.model, points, &format!("seed {seed}, as an objective"));
    }
}

#[test]
fn lookups_match_enumeration() {
    check_number(lookup);
}

#[test]
fn a_subscript_stays_inside_its_table_only_where_the_term_counts() {
    for seed in 0..SEEDS {
        let mut generator = Generator::new(seed);
        let (Sample { built, at }, _) = partial_lookup(&mut generator);
        let a = generator.vars[0];
        let is_small = |p: Values| at(p).is_some_and(|value| value <= 0);
        let is_large = |p: Values| at(p).is_some_and(|value| value > 0);
        let uses: [(Formula, &dyn Fn(Values) -> bool); 5] = [
            (built.clone().le(0), &is_small),
            (!built.clone().le(0), &is_large),
            (a.implies(built.clone().le(0)), &|p| p[0] == 0 || is_small(p)),
            (a.iff(built.clone().le(0)), &|p| if p[0] == 1 { is_small(p) } else { is_large(p) }),
            (a.equals(1).if_else(built, 0).le(0), &|p| p[0] == 0 || is_small(p)),
        ];
        for (way, (formula, holds)) in uses.into_iter().enumerate() {
            let mut model = generator.model.clone();
            model.require("it", formula);
            let points = all_points().into_iter().filter(|&p| holds(p)).map(|p| (p, 0));
            assert_optima(&model, points, &format!("seed {seed}, use {way}"));
        }
    }
}

#[test]
fn quotients_and_remainders_match_enumeration() {
    check_number(division);
}

#[test]
fn products_match_enumeration() {
    check_number(product);
}

#[test]
fn piecewise_functions_match_enumeration() {
    check_number(piecewise);
}

#[test]
fn membership_matches_enumeration() {
    check_truth(membership);
}

#[test]
fn shared_resources_match_enumeration() {
    check_truth(cumulative);
}

#[test]
fn round_trips_match_enumeration() {
    check_truth(circuit);
}

#[test]
fn constructs_in_each_other_match_enumeration() {
    check_number(|generator| {
        let inner = generator.rng.choice([lookup, division, piecewise]).unwrap();
        let Sample { built: n, at } = inner(generator);
        let Sample { built: switch, at: s } = membership(generator);
        match generator.rng.u8(0..3) {
            0 => sample(Expr::element(n % 3, [4, -1, 2]), move |p| {
                [4, -1, 2][at(p).rem_euclid(3) as usize]
            }),
            1 => sample(switch.if_else(n * generator.vars[2], 1), move |p| {
                if s(p) { at(p) * p[2] } else { 1 }
            }),
            _ => sample(n.abs() - 3 * switch, move |p| at(p).abs() - 3 * i64::from(s(p))),
        }
    });
}

#[test]
fn priorities_match_enumeration() {
    for seed in 0..2 * SEEDS {
        let mut generator = Generator::new(seed);
        let allowed = generator.formula(1);
        let [first, second] = [small(&mut generator), generator.number(1)];
        generator.model.require("it", allowed.built);
        generator.model.minimize(first.built);
        generator.model.then_maximize(second.built);
        let points: Vec<Values> = all_points().into_iter().filter(|&p| (allowed.at)(p)).collect();
        let rank = |&p: &Values| ((first.at)(p), -(second.at)(p));
        let best = points.iter().map(rank).min();
        let optima = points.iter().filter(|p| Some(rank(p)) == best).map(|p| (*p, rank(p).0));
        assert_optima(&generator.model, optima, &format!("seed {seed}"));
    }
}

const DISCOUNT: [(i32, i32); 4] = [(0, 0), (10, 50), (30, 110), (60, 140)];

#[test]
fn a_piecewise_function_has_the_bound_of_its_hull_and_no_binary_where_it_is_convex() {
    for logic in [Logic::Auto, Logic::BigM, Logic::Hull] {
        let options = Options::new().logic(logic);
        let mut model = Model::new();
        let amount = model.continuous("amount", 0.0..);
        model.require("ordered", amount.equals(15));
        model.minimize(Expr::piecewise(amount, DISCOUNT));
        let bound = |model: &Model| {
            Document::from(model.clone()).relax(&options).unwrap().objective().unwrap()
        };
        assert!((bound(&model) - 15.0 * 140.0 / 60.0).abs() < 1e-9);

        model.maximize(Expr::piecewise(amount, DISCOUNT));
        assert_eq!(bound(&model), 65.0);
        let rows = Document::from(model).explain(None, &options).unwrap();
        assert!(rows.rows().all(|row| !row.text.contains("_y")));
    }
}

#[test]
fn a_piecewise_function_keeps_its_argument_between_its_ends_wherever_it_stands() {
    let mut model = Model::new();
    let amount = model.continuous("amount", ..);
    model.maximize(amount);
    model.then_minimize(Expr::piecewise(amount, DISCOUNT));
    assert_eq!(model.solve().unwrap().optimal().unwrap().objective(), 60.0);

    model.require("large", amount.ge(61));
    let conflict = Document::from(model).why(&Options::new()).unwrap().unwrap();
    let names: Vec<_> = conflict.constraints.iter().map(ToString::to_string).collect();
    assert_eq!(names, ["large", "objective 2"]);
}

#[test]
fn continuous_starts_share_a_resource_without_an_epsilon() {
    for (lengths, solver, finish) in
        [([4.0, 2.0, 3.0], Solver::Cp, 6.0), ([4.5, 2.25, 3.0], Solver::Highs, 6.75)]
    {
        let mut model = Model::new();
        let starts = ["a", "b", "c"].map(|name| model.continuous(name, 0.0..=20.0));
        let tasks = (0..3).map(|task| (starts[task], lengths[task], [3, 2, 1][task]));
        model.require("crew", Formula::cumulative(tasks, 4));
        model.minimize(Expr::max((0..3).map(|task| starts[task] + lengths[task])));
        let best = model.solve_with(&Options::new().solver(solver)).unwrap().optimal().unwrap();
        assert_eq!(best.objective(), finish);
    }
}

#[test]
fn a_factor_takes_its_bounds_from_the_constraints_or_is_named() {
    let mut model = Model::new();
    let [width, height] = ["width", "height"].map(|name| model.integer(name, 1..));
    model.maximize(width * height);
    let error = model.solve().unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string().as_str()),
        (ErrorKind::MissingBound, "`objective` needs an upper bound on `width`")
    );

    model.require("fence", (2 * width + 3 * height).le(23));
    let answer = Document::from(model.clone()).solve(&Options::new().confirm(true)).unwrap();
    assert_eq!(
        (answer.status(), answer.bound(), answer.is_confirmed()),
        (Status::Optimal, Some(21.0), true)
    );
    let explanation = Document::from(model).explain(None, &Options::new()).unwrap();
    assert!(explanation.rows().any(|row| row.rule == Rule::Product));
}

#[test]
fn what_has_no_meaning_is_reported_under_its_constraint() {
    let mut model = Model::new();
    let real = model.continuous("real", 0.0..=5.0);
    let count = model.integer("count", 0..=5);
    let flawed = [
        ((real * real).le(1), "neither is an integer"),
        (Expr::element(real, [1, 2]).le(1), "need not be whole"),
        ((real / 2).floor().le(1), "not made of integers"),
        ((count % 0).le(1), "divisor"),
        (Expr::piecewise(real, [(1, 0), (1, 2)]).le(1), "whose x rise"),
        (Formula::circuit([real, count]), "need not be whole"),
    ];
    for (formula, words) in flawed {
        let mut model = model.clone();
        model.require("odd", formula);
        let message = model.solve().unwrap_err().to_string();
        assert!(message.starts_with("`odd` ") && message.contains(words), "{message}");
    }
}
