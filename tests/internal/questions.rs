//! Checks the analyses against enumeration on small random models, and on a few made by hand.

use std::collections::BTreeMap;

use super::random_models::{Generator, Values, all_points, whole};
use crate::base::options::Options;
use crate::mip::{Aim, Mip, reformulate};
use crate::model::{Domain, Formula, Model, Part, Status};
use crate::questions::conflict::search;
use crate::questions::cut::separation;
use crate::questions::decide;
use crate::questions::marking::diff::{Equivalence, diff_models};
use crate::questions::optima::by_mip;
use crate::questions::optima::listing::ListRequest;
use crate::questions::tree::grow::{Order, grow};
use crate::questions::tree::rules::Branching;
use crate::solve::SolveTask;

fn options() -> Options {
    Options::new()
}

#[test]
fn all_optima_are_those_that_enumeration_finds() {
    for seed in 0..50 {
        let mut generator = Generator::new(seed);
        let feasible = generator.complete(2);
        let Some(best) = feasible.iter().map(|point| point.1).min() else { continue };
        let mip = reformulate(&generator.model, &options()).unwrap();
        let task = &SolveTask::new(&generator.model, Aim::Optimum);
        let request =
            ListRequest { task, on: vec![0, 1, 2, 3], most: usize::MAX, keeps_solutions: true };
        let first = decide(&generator.model, &mip, &options()).unwrap().optimal().unwrap();
        let found = by_mip::optima(&request, &mip, first, &options()).unwrap();
        let mut points: Vec<Values> =
            found.solutions.iter().map(|solution| whole(&solution.values)).collect();
        points.sort_unstable();
        let expected: Vec<Values> =
            feasible.iter().filter(|point| point.1 == best).map(|point| point.0).collect();
        assert_eq!((points, found.complete), (expected, true), "seed {seed}");
    }
}

/// On an edge of optima, each cost can move only the way that favours the vertex which is
/// shown.
#[test]
fn ranges_belong_to_the_vertex_that_is_shown() {
    for start in [[4.0, 0.0], [0.0, 4.0]] {
        let mut model = Model::new();
        let x = model.continuous("x", 0.0..);
        let y = model.continuous("y", 0.0..);
        model.require("room", (x + y).le(4));
        model.maximize(x + y);
        let mip = reformulate(&model, &options()).unwrap();
        let mut shown = crate::mip::check::verified(&model, &mip, &start).unwrap();
        let prices =
            crate::questions::duals::prices::of_solution(&model, &mip, &mut shown, &options())
                .unwrap();
        for (price, value) in prices.variables.iter().zip(shown.values) {
            let expected =
                if value == 4.0 { [1.0, f64::INFINITY] } else { [f64::NEG_INFINITY, 1.0] };
            assert_eq!(price.range, expected);
        }
    }
}

#[test]
fn a_conflict_is_infeasible_and_minimal() {
    let mut conflicts = 0;
    for seed in 0..60 {
        let mut generator = Generator::new(seed);
        let constraints: Vec<_> = (0..7).map(|_| generator.formula(1)).collect();
        for constraint in &constraints {
            generator.model.require("", &constraint.built);
        }
        let can_hold = |subset: &[usize]| {
            all_points()
                .into_iter()
                .any(|point| subset.iter().all(|&index| (constraints[index].at)(point)))
        };
        if !can_hold(&[0, 1, 2, 3, 4, 5, 6]) {
            let found = search::conflict(&generator.model, &options()).unwrap().constraints;
            assert!(!can_hold(&found), "seed {seed}");
            for dropped in 0..found.len() {
                let others = [&found[..dropped], &found[dropped + 1..]].concat();
                assert!(can_hold(&others), "seed {seed}");
            }
            conflicts += 1;
        }
    }
    assert!(conflicts > 20);
}

#[test]
fn the_tree_finds_the_optimum_under_every_rule() {
    let rules = [
        (Branching::MostFractional, Order::Depth),
        (Branching::First, Order::Best),
        (Branching::Last, Order::Breadth),
    ];
    for seed in 0..90 {
        let mut generator = Generator::new(seed);
        let best = generator.complete(1).into_iter().map(|point| point.1 as f64).reduce(f64::min);
        let mip = reformulate(&generator.model, &options()).unwrap();
        let (branching, order) = rules[seed as usize % 3];
        let search = crate::TreeOptions::new().branching(branching).order(order).max_nodes(100_000);
        let tree = grow(&generator.model, &mip, &search, &options()).unwrap();
        let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!(tree.status, status, "seed {seed}");
        assert_eq!(tree.best.map(|(_, found)| found.objective), best, "seed {seed}");
    }
}

#[test]
fn a_cut_is_valid_exactly_when_no_point_breaks_it() {
    let mut valid = 0;
    for seed in 0..120 {
        let mut generator = Generator::new(seed);
        let feasible = generator.complete(1);
        let left = generator.number(seed as u32 % 2);
        let greatest = feasible.iter().map(|point| (left.at)(point.0)).max().unwrap_or(0);
        let limit = greatest - generator.rng.i64(0..2);
        let cut = if seed % 3 == 0 {
            left.built.lt(limit as f64 + 1.0)
        } else {
            left.built.le(limit as f64)
        };
        let tested = separation::test_cut(&generator.model, &cut, &options()).unwrap();
        let found = tested.counterexample.map(|solution| whole(&solution.values));
        let breaks_cut = |point: Values| (left.at)(point) > limit;
        assert_eq!(
            found.is_some(),
            feasible.iter().any(|point| breaks_cut(point.0)),
            "seed {seed}"
        );
        match found {
            Some(point) => {
                assert!(breaks_cut(point) && feasible.iter().any(|known| known.0 == point));
            }
            None => valid += 1,
        }
    }
    assert!((30..90).contains(&valid));
}

/// The best value at each point of the compared variables.
type Projection = BTreeMap<Vec<i64>, i64>;

fn projected(feasible: &[(Values, i64)], compared: &[usize]) -> Projection {
    let mut best = Projection::new();
    for &(point, value) in feasible {
        let shown = compared.iter().map(|&index| point[index]).collect();
        let entry = best.entry(shown).or_insert(value);
        *entry = value.min(*entry);
    }
    best
}

fn expected_verdict(reference: &Projection, candidate: &Projection) -> &'static str {
    let allows_more = candidate.keys().any(|point| !reference.contains_key(point));
    let forbids_more = reference.keys().any(|point| !candidate.contains_key(point));
    match (allows_more, forbids_more) {
        (true, true) => "different",
        (true, false) => "too_loose",
        (false, true) => "too_tight",
        (false, false) if candidate == reference => "equivalent",
        (false, false) => "objective_differs",
    }
}

#[test]
fn verdicts_match_enumeration_also_with_helpers() {
    const COMPARED: [&[usize]; 4] = [&[0, 1, 2, 3], &[0, 2], &[3], &[2, 3]];
    let mut seen = Vec::new();
    for seed in 0..120 {
        // In turn the candidate is another model, a copy with one more constraint, or a copy.
        let mut reference = Generator::new(seed);
        let mut candidate = Generator::new(if seed % 3 == 0 { seed + 1000 } else { seed });
        let theirs = reference.complete(1);
        let mut ours = candidate.complete(1);
        if seed % 3 == 1 {
            let extra = candidate.formula(1);
            ours.retain(|point| (extra.at)(point.0));
            candidate.model.require("extra", extra.built);
        }
        let compared = COMPARED[seed as usize % 4];
        let theirs = projected(&theirs, compared);
        let ours = projected(&ours, compared);
        let expected = expected_verdict(&theirs, &ours);
        let found = diff_models(&reference.model, &candidate.model, compared, &options()).unwrap();
        assert_eq!(found.verdict.name(), expected, "seed {seed}");
        if let Equivalence::TooLoose { doubt, .. } | Equivalence::TooTight { doubt, .. } =
            &found.verdict
        {
            assert!(doubt.is_none(), "seed {seed}: {doubt:?}");
        }
        for (example, inside, outside) in [
            (found.verdict.wrongly_allowed(), &ours, &theirs),
            (found.verdict.wrongly_forbidden(), &theirs, &ours),
        ] {
            let Some(example) = example else { continue };
            let point: Vec<i64> = example.point.iter().map(|entry| entry.1 as i64).collect();
            assert!(inside.contains_key(&point) && !outside.contains_key(&point), "seed {seed}");
        }
        if !seen.contains(&expected) {
            seen.push(expected);
        }
    }
    assert_eq!(seen.len(), 5);
}

/// A random disjunction of half-spaces over three continuous variables.
fn continuous_disjunction(seed: u64) -> Model {
    let mut rng = Generator::new(seed).rng;
    let mut model = Model::new();
    let vars: Vec<_> = (0..3)
        .map(|index| model.variable(format!("x{index}"), Domain::continuous(-3.0, 8.0)))
        .collect();
    let mut half_space = || {
        let left: crate::Expr = vars.iter().map(|&var| rng.i32(-2..=2) * var).sum();
        left.le(rng.i32(-4..=4))
    };
    let either = Formula::any([half_space() & half_space(), half_space(), half_space()]);
    model.require("either", either);
    model.minimize((vars[0] - 1).abs() + vars[1]);
    model
}

/// The MIP of a model with one constraint, as a model that declares the helpers too.
fn written_out(model: &Model, mip: &Mip) -> Model {
    let mut rows = Model::new();
    for (column, &domain) in mip.columns.iter().enumerate() {
        rows.variable(mip.column_name(model, column), domain);
    }
    for row in mip.rows() {
        let difference = row.difference().to_expr(|column| rows.var(column as usize));
        rows.require(
            model.part_name(Part::Constraint(0)),
            Formula::compare(difference, row.sense.relation(), 0.into()),
        );
    }
    rows.minimize(mip.objective.to_expr(|column| rows.var(column as usize)));
    rows
}

/// The rows of one linearisation, with their helpers, are a student's answer to the logic of the
/// other.
#[test]
fn over_continuous_variables_big_m_and_hull_are_proved_equivalent() {
    for seed in 0..25 {
        let model = continuous_disjunction(seed);
        let mip = reformulate(&model, &options().logic(crate::Logic::Hull)).unwrap();
        let found =
            diff_models(&model, &written_out(&model, &mip), &[0, 1, 2], &options()).unwrap();
        assert!(matches!(found.verdict, Equivalence::Equivalent), "seed {seed}: {found:?}");
    }
}
