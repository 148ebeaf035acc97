//! Checks the recursion against published numbers, and the methods against each other.

use dashu_int::UBig;

use super::descriptor::nth_move;
use super::recursion::Recursion;
use super::{DESCRIPTOR, Hanoi, counts};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::options::Options;
use crate::model::Status;
use crate::puzzles::method::Approach;
use crate::puzzles::puzzle::Puzzle;
use crate::puzzles::run::run;

const SOLVABLE: [&str; 12] =
    ["RBB", "RRB", "RRN", "NBB", "RBN", "NRB", "NBN", "NRN", "RNB", "RNN", "NNB", "NNN"];

/// From the OEIS (oeis.org, CC BY-SA 4.0), by Uri Levy: the totals for 1 to 8 and for 20 disks, and
/// the moves of the 20th disk. They are A183112 and A183111, A183114 and A183113, A183116 and
/// A183115, A183118 and A183117.
const PUBLISHED: [(&str, [u64; 8], u64, u64); 4] = [
    ("RBN", [1, 4, 13, 38, 113, 336, 1001, 2994], 1584903926, 1056601993),
    ("RNB", [1, 4, 11, 32, 93, 272, 807, 2404], 1267924528, 845282069),
    ("RNN", [1, 4, 11, 30, 85, 244, 715, 2118], 1109436254, 739622595),
    ("NNN", [1, 4, 11, 30, 83, 236, 687, 2026], 1056607454, 704402987),
];

fn recursion_for(disks: u64, posts: &str) -> Recursion {
    Hanoi::new(disks, posts).unwrap().recursion().unwrap()
}

fn total(disks: u32, posts: &str) -> UBig {
    counts::total(&recursion_for(0, posts), disks, &Control::default()).unwrap()
}

fn optimum_by(disks: u64, posts: &str, approach: Approach) -> (Status, Option<Count>) {
    let (run, _) =
        run(&DESCRIPTOR, &Hanoi::new(disks, posts).unwrap(), approach, None, &Options::new())
            .unwrap();
    assert_eq!(run.fault, None);
    (run.status, run.optimum)
}

fn by_model(name: &str) -> Approach {
    Puzzle(&DESCRIPTOR).formulation(name).unwrap()
}

#[test]
fn the_recursion_gives_the_published_terms() {
    for (posts, first_totals, twentieth_total, twentieth_disk) in PUBLISHED {
        for (disks, expected) in (1..).zip(first_totals) {
            assert_eq!(total(disks, posts), expected.into(), "{posts}");
        }
        assert_eq!(total(20, posts), twentieth_total.into());
        assert_eq!(counts::per_disk(&recursion_for(20, posts), 20)[19], twentieth_disk.into());
    }
    assert_eq!(total(100, "RBB"), (UBig::from(3u8).pow(100) - 1u8) / 2u8);
}

/// The totals obey a linear recurrence of order at most the number of tasks, so agreement this far
/// is for good.
#[test]
fn the_fast_total_is_the_sum_over_the_disks() {
    for posts in SOLVABLE {
        let recursion = recursion_for(0, posts);
        assert!(recursion.scripts.len() < 250);
        let mut sum = UBig::ZERO;
        for (disks, moves) in (1..).zip(counts::per_disk(&recursion, 300)) {
            sum += moves;
            assert_eq!(total(disks, posts), sum, "{disks} disks, {posts}");
        }
    }
}

#[test]
fn search_recursion_and_flow_agree_on_every_colouring() {
    for posts in SOLVABLE.into_iter().chain(["RRR", "RBR", "RNR", "NRR", "NBR", "NNR"]) {
        for disks in 0..=8 {
            let expected = optimum_by(disks, posts, Approach::Search);
            assert_eq!(expected.0 == Status::Optimal, disks == 0 || !posts.ends_with('R'));
            let by_formula = optimum_by(disks, posts, Approach::Formula);
            assert_eq!(by_formula, expected, "{disks} disks, {posts}");
            if disks <= 4 {
                let by_flow = optimum_by(disks, posts, by_model("flow"));
                assert_eq!(by_flow, expected, "{disks} disks, {posts}");
            }
        }
    }
}

#[test]
fn steps_agrees_with_the_search() {
    let two_disks = SOLVABLE.map(|posts| (2, posts));
    for (disks, posts) in two_disks.into_iter().chain([(0, "RBN"), (3, "RBN"), (3, "NNN")]) {
        let by_steps = optimum_by(disks, posts, by_model("steps"));
        assert_eq!(by_steps, optimum_by(disks, posts, Approach::Search), "{posts}");
    }
}

#[test]
fn a_move_by_number_is_that_move_of_the_stream() {
    for posts in SOLVABLE {
        let small = Hanoi::new(5, posts).unwrap();
        let huge = Hanoi::new(100_000, posts).unwrap();
        for (hanoi, count) in [(&small, usize::MAX), (&huge, 10)] {
            let stream = hanoi.recursion().unwrap().moves(hanoi.disks).take(count);
            for (number, lift) in (1u64..).zip(stream) {
                assert_eq!(nth_move(hanoi, &number.into()).unwrap(), Some(lift));
            }
        }
        assert!(nth_move(&small, &Count(total(5, posts) + 1u8)).is_err());
        assert!(nth_move(&small, &0u8.into()).is_err());
    }
}
