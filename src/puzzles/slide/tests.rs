use std::collections::BTreeMap;

use super::*;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::puzzles::{Run, run};

fn run_by(slide: &Slide, approach: Approach) -> Run {
    let (run, _) = run(slide, approach, None, &Options::new()).unwrap();
    assert_eq!(run.fault, None);
    run
}

#[test]
fn the_formula_and_its_moves_match_the_search_on_boxes() {
    let flat = (1..=7).flat_map(|rows| (1..=7).map(move |columns| format!("{rows}x{columns}")));
    let solid = (1..=5).flat_map(|a| (1..=3).flat_map(move |b| (2..=4).map(move |c| format!("{a}x{b}x{c}"))));
    for size in flat.chain(solid).chain(["2x2x2x2".into(), "6x2x2x2".into(), "60x60".into()]) {
        let slide = Slide::from_size(&size).unwrap();
        assert_eq!(
            run_by(&slide, Approach::Formula).optimum,
            run_by(&slide, Approach::Search).optimum,
            "{size}"
        );
    }
}

#[test]
fn the_formula_only_conjectures_past_two_dimensions() {
    let run = run_by(&Slide::from_size("3x3x3").unwrap(), Approach::Formula);
    assert_eq!((run.status, run.evidence), (Status::Feasible, Some(Evidence::Conjectured)));
}

fn random_board(seed: u64, most_cells: usize) -> (Slide, Vec<u8>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (rows, columns) = (rng.usize(2..=most_cells / 3), 3);
    let mut cells = [&b"R."[..], &b"."[..rng.usize(0..=1)], &b".#"[rng.usize(0..=2)..]].concat();
    cells.resize(rows * columns, b'o');
    rng.shuffle(&mut cells);
    let home = cells.iter().rposition(|&cell| cell != b'#').unwrap();
    let text: String = cells.chunks(columns).map(|row| String::from_utf8_lossy(row) + "\n").collect();
    (
        Slide::from_picture(
            &Source::new("random", &text),
            Some(&[(home / 3 + 1) as i64, (home % 3 + 1) as i64]),
        )
        .unwrap(),
        cells,
    )
}

/// The length and the number of the shortest solutions, by breadth-first search over the picture's own text.
fn enumerated(cells: &[u8]) -> Option<(u64, u64)> {
    let home = cells.iter().rposition(|&cell| cell != b'#').unwrap();
    let (mut seen, mut level) = (BTreeMap::new(), BTreeMap::from([(cells.to_vec(), 1)]));
    for length in 0..1000 {
        let ways: u64 = level.iter().filter(|(board, _)| board[home] == b'R').map(|(_, ways)| ways).sum();
        if ways > 0 || level.is_empty() {
            return (ways > 0).then_some((length, ways));
        }
        seen.extend(level.clone());
        for (board, ways) in std::mem::take(&mut level) {
            let pairs = (0..board.len()).flat_map(|from| (0..board.len()).map(move |to| (from, to)));
            for (from, to) in pairs.filter(|(a, b)| (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3) == 1) {
                let mut next = board.clone();
                next.swap(from, to);
                if board[to] == b'.' && b"Ro".contains(&board[from]) && !seen.contains_key(&next) {
                    *level.entry(next).or_default() += ways;
                }
            }
        }
    }
    None
}

#[test]
fn search_and_flow_match_enumeration_on_random_boards() {
    let mut unsolvable = 0;
    for seed in 0..150 {
        let (slide, cells) = random_board(seed, 12);
        let (expected, found) = (enumerated(&cells), slide.search(&Control::default()).unwrap());
        let ways = found.facts.get("shortest_solutions").and_then(|ways| ways.as_u64());
        assert_eq!(found.cost.and_then(|cost| cost.small()).zip(ways), expected, "seed {seed}");
        for approach in [Approach::Search, Approach::Mip(Formulation::Flow)] {
            let run = run_by(&slide, approach);
            assert!(run.status.is_proved());
            assert_eq!(run.optimum.and_then(|cost| cost.small()), expected.map(|best| best.0), "seed {seed}");
        }
        unsolvable += usize::from(expected.is_none());
    }
    assert!(unsolvable > 0);
}

#[test]
fn steps_matches_enumeration_on_random_boards() {
    for seed in 0..25 {
        let (slide, cells) = random_board(seed, 9);
        let expected = enumerated(&cells);
        // Without a solution every horizon is tried, which is quick only on the smallest boards.
        if expected.is_none() && slide.positions() > 20.0 {
            continue;
        }
        let run = run_by(&slide, Approach::Mip(Formulation::Steps));
        assert_eq!(
            run.status,
            if expected.is_some() { Status::Optimal } else { Status::Unknown },
            "seed {seed}"
        );
        assert_eq!(run.optimum.and_then(|cost| cost.small()), expected.map(|best| best.0), "seed {seed}");
    }
}
