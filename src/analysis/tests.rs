use std::collections::BTreeMap;

use super::diff::{Verdict, diff};
use super::tree::{Branching, Order, grow};
use super::*;
use crate::model::{Domain, Formula, Part};
use crate::random_models::{Generator, Values, whole};
use crate::solve::Status;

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
        let first = decide(&generator.model, &mip, &options()).unwrap().optimal().unwrap();
        let found = optima::optima(&generator.model, &mip, first, None, &options()).unwrap();
        let mut points: Vec<Values> =
            found.solutions.iter().map(|solution| whole(&solution.values)).collect();
        points.sort_unstable();
        let expected: Vec<Values> =
            feasible.iter().filter(|point| point.1 == best).map(|point| point.0).collect();
        assert_eq!((points, found.complete), (expected, true), "seed {seed}");
    }
}

/// On an edge of optima, each cost can move only the way that favours the vertex which is shown.
#[test]
fn ranges_belong_to_the_vertex_that_is_shown() {
    for start in [[4.0, 0.0], [0.0, 4.0]] {
        let mut model = Model::new();
        let x = model.continuous("x", 0.0..);
        let y = model.continuous("y", 0.0..);
        model.require("room", (x + y).le(4));
        model.maximize(x + y);
        let mip = reformulate(&model, &options()).unwrap();
        let mut shown = crate::solve::verified(&model, &mip, &start).unwrap();
        let prices = duals::prices(&model, &mip, &mut shown, false, &options()).unwrap();
        for (price, value) in prices.variables.iter().zip(shown.values) {
            assert_eq!(
                price.range,
                if value == 4.0 { [1.0, f64::INFINITY] } else { [f64::NEG_INFINITY, 1.0] }
            );
        }
    }
}

#[test]
fn a_conflict_is_infeasible_and_minimal() {
    let mut conflicts = 0;
    for seed in 0..60 {
        let mut generator = Generator::new(seed);
        let constraints: Vec<_> = (0..7).map(|_| generator.formula(1)).collect();
        constraints.iter().for_each(|constraint| generator.model.require("", &constraint.built));
        let can_hold = |subset: &[usize]| {
            crate::random_models::all_points()
                .into_iter()
                .any(|point| subset.iter().all(|&index| (constraints[index].at)(point)))
        };
        if !can_hold(&[0, 1, 2, 3, 4, 5, 6]) {
            let found = conflict::conflict(&generator.model, &options()).unwrap().constraints;
            assert!(!can_hold(&found), "seed {seed}");
            assert!(
                (0..found.len())
                    .all(|dropped| can_hold(&[&found[..dropped], &found[dropped + 1..]].concat())),
                "seed {seed}"
            );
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
        let tree = grow(&generator.model, &mip, rules[seed as usize % 3], 100_000, &options()).unwrap();
        assert_eq!(
            tree.status,
            if best.is_some() { Status::Optimal } else { Status::Infeasible },
            "seed {seed}"
        );
        assert_eq!(tree.best.map(|found| found.1), best, "seed {seed}");
    }
}

#[test]
fn a_cut_is_valid_exactly_when_no_point_breaks_it() {
    let mut valid = 0;
    for seed in 0..120 {
        let mut generator = Generator::new(seed);
        let (feasible, left) = (generator.complete(1), generator.number(seed as u32 % 2));
        let limit =
            feasible.iter().map(|point| (left.at)(point.0)).max().unwrap_or(0) - generator.rng.i64(0..2);
        let cut = if seed % 3 == 0 { left.built.lt(limit as f64 + 1.0) } else { left.built.le(limit as f64) };
        let found = cut::test_cut(&generator.model, &cut, &options())
            .unwrap()
            .counterexample
            .map(|values| whole(&values));
        assert_eq!(found.is_some(), feasible.iter().any(|point| (left.at)(point.0) > limit), "seed {seed}");
        assert!(found.is_none_or(|point| (left.at)(point) > limit && feasible.iter().any(|known| known.0 == point)));
        valid += usize::from(found.is_none());
    }
    assert!((30..90).contains(&valid));
}

/// The best value at each point of the compared variables.
fn projected(feasible: &[(Values, i64)], compared: &[usize]) -> BTreeMap<Vec<i64>, i64> {
    let mut best = BTreeMap::new();
    for (point, value) in feasible {
        let entry = best.entry(compared.iter().map(|&index| point[index]).collect()).or_insert(*value);
        *entry = (*entry).min(*value);
    }
    best
}

#[test]
fn verdicts_match_enumeration_also_with_helpers() {
    let mut seen = Vec::new();
    for seed in 0..120 {
        let (mut reference, mut candidate) =
            (Generator::new(seed), Generator::new(if seed % 3 == 0 { seed + 1000 } else { seed }));
        let (theirs, mut ours) = (reference.complete(1), candidate.complete(1));
        if seed % 3 == 1 {
            let extra = candidate.formula(1);
            ours.retain(|point| (extra.at)(point.0));
            candidate.model.require("extra", extra.built);
        }
        let compared: &[usize] = [&[0, 1, 2, 3][..], &[0, 2], &[3], &[2, 3]][seed as usize % 4];
        let (theirs, ours) = (projected(&theirs, compared), projected(&ours, compared));
        let exceeds = |a: &BTreeMap<_, _>, b: &BTreeMap<_, _>| a.keys().any(|point| !b.contains_key(point));
        let expected = match (exceeds(&ours, &theirs), exceeds(&theirs, &ours)) {
            (true, true) => Verdict::Different,
            (true, false) => Verdict::TooLoose,
            (false, true) => Verdict::TooTight,
            _ if ours == theirs => Verdict::Equivalent,
            _ => Verdict::ObjectiveDiffers,
        };
        let found = diff(&reference.model, &candidate.model, compared, &options()).unwrap();
        assert_eq!((found.verdict, found.reason), (expected, None), "seed {seed}");
        for (example, inside, outside) in
            [(found.wrongly_allowed, &ours, &theirs), (found.wrongly_forbidden, &theirs, &ours)]
        {
            let point: Option<Vec<i64>> =
                example.map(|example| example.point.iter().map(|entry| entry.1 as i64).collect());
            assert!(
                point.is_none_or(|point| inside.contains_key(&point) && !outside.contains_key(&point)),
                "seed {seed}"
            );
        }
        seen.extend((!seen.contains(&expected)).then_some(expected));
    }
    assert_eq!(seen.len(), 5);
}

/// The rows of one linearisation, with their helpers, are a student's answer to the logic of the other.
#[test]
fn over_continuous_variables_big_m_and_hull_are_proved_equivalent() {
    for seed in 0..25 {
        let mut generator = Generator::new(seed);
        let mut model = Model::new();
        let vars: Vec<_> =
            (0..3).map(|index| model.variable(format!("x{index}"), Domain::continuous(-3.0, 8.0))).collect();
        let mut half_space = || {
            vars.iter()
                .map(|&var| generator.rng.i32(-2..=2) * var)
                .sum::<crate::Expr>()
                .le(generator.rng.i32(-4..=4))
        };
        model.require("either", Formula::any([half_space() & half_space(), half_space(), half_space()]));
        model.minimize((vars[0] - 1).abs() + vars[1]);
        let mip = reformulate(&model, &options().logic(crate::Logic::Hull)).unwrap();
        let mut rows = Model::new();
        mip.columns
            .iter()
            .enumerate()
            .for_each(|(column, &domain)| _ = rows.variable(mip.column_name(&model, column), domain));
        for row in mip.rows() {
            let difference = row.difference().to_expr(|column| rows.var(column as usize));
            rows.require(
                model.part_name(Part::Constraint(0)),
                Formula::compare(difference, row.sense.relation(), 0.into()),
            );
        }
        rows.minimize(mip.objective.to_expr(|column| rows.var(column as usize)));
        let found = diff(&model, &rows, &[0, 1, 2], &options()).unwrap();
        assert_eq!((found.verdict, found.reason), (Verdict::Equivalent, None), "seed {seed}");
    }
}
