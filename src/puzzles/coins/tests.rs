use std::collections::{BTreeMap, BTreeSet};

use super::convolve::Technique;
use super::*;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::puzzles::{Count, Request, cross_check, run};

type Cells = BTreeMap<(i64, i64), char>;

fn cost_by(coins: &Coins, approach: Approach) -> Option<u64> {
    let (run, _) = run(coins, approach, None, &Options::new()).unwrap();
    assert!(run.status.is_proved() && run.fault.is_none(), "{run:?}");
    run.optimum.and_then(|cost| cost.small())
}

#[test]
fn every_method_inverts_triangles_of_1_to_12_rows() {
    for (rows, moves) in (1..).zip([0, 1, 2, 3, 5, 7, 9, 12, 15, 18, 22, 26]) {
        let coins = Coins::triangle(rows).unwrap();
        Approach::all::<Coins>().for_each(|approach| {
            assert_eq!(cost_by(&coins, approach), Some(moves), "{rows} rows, {approach}")
        });
        let placements = coins.search(&Control::default()).unwrap().facts["best_placements"].clone();
        assert_eq!(placements, if rows % 3 == 1 { 1 } else { 3 });
    }
}

#[test]
fn both_searches_meet_the_formula_on_a_large_triangle() {
    for technique in [Technique::Direct, Technique::Fft] {
        let found =
            search::best_overlap(&Coins::triangle(301).unwrap(), Some(technique), &Control::default());
        assert_eq!(found.unwrap().cost, Some((301u32 * 302 / 6).into()), "{technique:?}");
    }
}

#[test]
fn the_cross_check_catches_wrong_models() {
    let grid = crate::bundled::source("coins/grid").unwrap().text;
    let slips = [
        ("Count: sum{r,c} x = #coin;", "", "not 10"),
        ("maximize Unmoved", "minimize Unmoved", "costs 10"),
        ("x[r+a-1, c+b-1]", "x[r+b-1, c+a-1]", "goal's shape"),
        ("= #coin", "= #coin - 1", "no solution"),
    ];
    for (right, wrong, reason) in slips {
        let request = Request {
            methods: vec![crate::puzzles::Method::Mip],
            model: Some(Source::new("mine", &grid.replace(right, wrong))),
            ..Request::default()
        };
        let verdict = cross_check(&Coins::triangle(4).unwrap(), &request, &Options::new()).unwrap().verdict;
        assert!(verdict.wrong_model.as_ref().is_some_and(|found| found.contains(reason)), "{verdict:?}");
        assert_eq!(verdict.optimum, Some(Count::from(3u8)));
    }
}

fn picture(cells: &Cells) -> Source {
    let line =
        |row| (1..=9).map(|column| cells.get(&(row, column)).unwrap_or(&'.')).collect::<String>() + "\n";
    Source::new("random", &(1..=4).map(line).collect::<String>())
}

/// The least cost and the number of best placements, by trying each, in the picture's own coordinates.
fn enumerated(
    start: &Cells,
    goal: &Cells,
    lattice: Lattice,
    rotate: bool,
    mirror: bool,
) -> Option<(u64, usize)> {
    let turn = |(row, column): (i64, i64)| {
        if lattice == Lattice::Square { (column, -row) } else { ((row + column) / 2, (column - 3 * row) / 2) }
    };
    let mut images = vec![goal.keys().copied().collect::<Vec<_>>()];
    (0..if rotate { 5 } else { 0 })
        .for_each(|last| images.push(images[last].iter().map(|&cell| turn(cell)).collect()));
    if mirror {
        images.extend(
            images
                .clone()
                .into_iter()
                .map(|image| image.into_iter().map(|(row, column)| (row, -column)).collect()),
        );
    }
    let offsets = (-16..=20).flat_map(|down| (-20..=28).map(move |right| (down, right)));
    let offsets: Vec<_> =
        offsets.filter(|(down, right)| lattice == Lattice::Square || (down + right) % 2 == 0).collect();
    let ends: BTreeSet<BTreeSet<_>> = images
        .iter()
        .flat_map(|image| {
            offsets
                .iter()
                .map(|(down, right)| image.iter().map(|(row, column)| (row + down, column + right)).collect())
        })
        .collect();
    let cost = |end: &BTreeSet<_>| {
        let each = start.iter().map(|(cell, symbol)| match (symbol, end.contains(cell)) {
            ('#', true) | ('@', false) => None,
            (_, false) => Some(symbol.to_digit(10).unwrap_or(0).into()),
            (_, true) => Some(0),
        });
        each.sum::<Option<u64>>()
    };
    let costs: Vec<u64> = ends.iter().filter_map(cost).collect();
    let least = *costs.iter().min()?;
    Some((least, costs.iter().filter(|&&cost| cost == least).count()))
}

#[test]
fn both_mips_and_both_searches_match_enumeration_on_random_shapes() {
    let mut infeasible = 0;
    for seed in 0..80 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let lattice = if rng.bool() { Lattice::Square } else { Lattice::Triangular };
        let is_cell = |&(row, column): &(i64, i64)| {
            if lattice == Lattice::Square { column <= 4 } else { (row + column) % 2 == 0 }
        };
        let mut places: Vec<_> =
            (1..=4).flat_map(|row| (1..=8).map(move |column| (row, column))).filter(is_cell).collect();
        let (count, blocks, rotate, mirror) = (rng.usize(2..8), rng.usize(0..5), rng.bool(), rng.bool());
        rng.shuffle(&mut places);
        let mut symbol = |index: usize| {
            if index < count { ['1', '1', '1', '2', '5', '9', '@'][rng.usize(0..7)] } else { '#' }
        };
        let start: Cells = places
            .iter()
            .take(count + blocks)
            .enumerate()
            .map(|(index, &cell)| (cell, symbol(index)))
            .collect();
        rng.shuffle(&mut places);
        let goal: Cells = places.iter().take(count).map(|&cell| (cell, 'o')).collect();

        let pictures = Pictures {
            start: picture(&start),
            goal: Some(picture(&goal)),
            lattice: Some(lattice),
            rotate,
            mirror,
        };
        let (coins, expected) = (
            pictures.read(&Control::default()).unwrap().0,
            enumerated(&start, &goal, lattice, rotate, mirror),
        );
        for approach in
            [Approach::Mip(Formulation::Grid), Approach::Mip(Formulation::Placement), Approach::Search]
        {
            assert_eq!(cost_by(&coins, approach), expected.map(|best| best.0), "seed {seed}, {approach}");
        }
        for technique in [Technique::Direct, Technique::Fft] {
            let found = search::best_overlap(&coins, Some(technique), &Control::default()).unwrap();
            let ties =
                found.facts.get("best_placements").and_then(|ties| ties.as_u64()).map(|ties| ties as usize);
            assert_eq!(
                found.cost.and_then(|cost| cost.small()),
                expected.map(|best| best.0),
                "seed {seed}, {technique:?}"
            );
            assert_eq!(
                ties,
                expected.map(|best| best.1).filter(|&ties| ties < 500),
                "seed {seed}, {technique:?}"
            );
        }
        infeasible += usize::from(expected.is_none());
    }
    assert!((3..40).contains(&infeasible));
}
