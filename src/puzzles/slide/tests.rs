//! Checks the methods against each other, and against an enumeration that shares no code with them.

use std::collections::{BTreeMap, BTreeSet};

use super::{DESCRIPTOR, Slide};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::model::Status;
use crate::puzzles::facts::Fact;
use crate::puzzles::method::Approach;
use crate::puzzles::puzzle::Puzzle;
use crate::puzzles::run::run;
use crate::solve::{Evidence, Run};

/// The width of the random boards.
const COLUMNS: usize = 3;

fn run_by(slide: &Slide, approach: Approach) -> Run {
    let (run, _) = run(&DESCRIPTOR, slide, approach, None, &Options::new()).unwrap();
    assert_eq!(run.fault, None);
    run
}

fn by_model(name: &str) -> Approach {
    Puzzle(&DESCRIPTOR).formulation(name).unwrap()
}

#[test]
fn the_formula_and_its_moves_match_the_search_on_boxes() {
    let flat = (1..=7).flat_map(|rows| (1..=7).map(move |columns| format!("{rows}x{columns}")));
    let solid = (1..=5)
        .flat_map(|a| (1..=3).flat_map(move |b| (2..=4).map(move |c| format!("{a}x{b}x{c}"))));
    for size in flat.chain(solid).chain(["2x2x2x2".into(), "6x2x2x2".into(), "60x60".into()]) {
        let slide = Slide::from_size(&size).unwrap();
        let by_formula = run_by(&slide, Approach::Formula).optimum;
        let by_search = run_by(&slide, Approach::Search).optimum;
        assert_eq!(by_formula, by_search, "{size}");
    }
}

#[test]
fn the_formula_only_conjectures_past_two_dimensions() {
    let run = run_by(&Slide::from_size("3x3x3").unwrap(), Approach::Formula);
    assert_eq!((run.status, run.evidence), (Status::Feasible, Some(Evidence::Conjectured)));
}

/// A board, and the symbols of its picture in reading order.
fn random_board(seed: u64, most_cells: usize) -> (Slide, Vec<u8>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let rows = rng.usize(2..=most_cells / COLUMNS);
    // Red and a gap; perhaps another gap; then a gap and a wall, a wall, or neither.
    let mut cells = b"R.".to_vec();
    cells.extend_from_slice(&b"."[..rng.usize(0..=1)]);
    cells.extend_from_slice(&b".#"[rng.usize(0..=2)..]);
    cells.resize(rows * COLUMNS, b'o');
    rng.shuffle(&mut cells);
    let text: String =
        cells.chunks(COLUMNS).map(|row| String::from_utf8_lossy(row) + "\n").collect();
    let home = home_of(&cells);
    let home_cell = [(home / COLUMNS + 1) as i64, (home % COLUMNS + 1) as i64];
    let slide =
        Slide::from_picture(&Source::new("random", &text), Some(&home_cell), Default::default())
            .unwrap();
    (slide, cells)
}

/// Home is the last cell that is not a wall.
fn home_of(cells: &[u8]) -> usize {
    cells.iter().rposition(|&cell| cell != b'#').unwrap()
}

fn are_adjacent(a: usize, b: usize) -> bool {
    (a / COLUMNS).abs_diff(b / COLUMNS) + (a % COLUMNS).abs_diff(b % COLUMNS) == 1
}

fn boards_after(board: &[u8]) -> Vec<Vec<u8>> {
    let mut boards = Vec::new();
    for (from, counter) in board.iter().enumerate() {
        for (to, &target) in board.iter().enumerate() {
            if are_adjacent(from, to) && target == b'.' && b"Ro".contains(counter) {
                let mut next = board.to_vec();
                next.swap(from, to);
                boards.push(next);
            }
        }
    }
    boards
}

/// The length and the number of the shortest solutions, by breadth-first search over the picture's
/// own text.
fn enumerated(cells: &[u8]) -> Option<(u64, u64)> {
    let home = home_of(cells);
    let mut seen: BTreeSet<Vec<u8>> = BTreeSet::new();
    let mut level: BTreeMap<Vec<u8>, u64> = BTreeMap::from([(cells.to_vec(), 1)]);
    for length in 0..1000 {
        let solutions: u64 =
            level.iter().filter(|(board, _)| board[home] == b'R').map(|(_, ways)| ways).sum();
        if solutions > 0 {
            return Some((length, solutions));
        }
        if level.is_empty() {
            break;
        }
        seen.extend(level.keys().cloned());
        for (board, ways) in std::mem::take(&mut level) {
            for next in boards_after(&board) {
                if !seen.contains(&next) {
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
        let expected = enumerated(&cells);
        let found = super::descriptor::search(&slide, &Control::default()).unwrap();
        let ways =
            found.facts.get("shortest_solutions").and_then(Fact::as_count).and_then(Count::to_u64);
        assert_eq!(found.cost.and_then(|cost| cost.to_u64()).zip(ways), expected, "seed {seed}");
        for approach in [Approach::Search, by_model("flow")] {
            let run = run_by(&slide, approach);
            assert!(run.status.is_proved());
            let optimum = run.optimum.and_then(|cost| cost.to_u64());
            assert_eq!(optimum, expected.map(|(length, _)| length), "seed {seed}");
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
        let run = run_by(&slide, by_model("steps"));
        let status = if expected.is_some() { Status::Optimal } else { Status::Unknown };
        assert_eq!(run.status, status, "seed {seed}");
        let optimum = run.optimum.and_then(|cost| cost.to_u64());
        assert_eq!(optimum, expected.map(|(length, _)| length), "seed {seed}");
    }
}
