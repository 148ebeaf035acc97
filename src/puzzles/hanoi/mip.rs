//! The data that the `steps` and `flow` models get, and the moves that are read from them.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::positions::{PAIRS, Positions};
use super::{Hanoi, Lift, POSTS, Post, counted_solution};
use crate::puzzles::flow::StateGraph;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::mip::{Entries, Modelled, data_text};
use crate::puzzles::rules::Rules;

const LONGEST_HORIZON: usize = 150;

#[derive(Serialize)]
struct StepsData {
    horizon: u64,
    disks: u32,
    /// Each painted post, with its colour.
    painted: Vec<(Post, &'static str)>,
}

pub fn steps(hanoi: &Hanoi) -> Modelled<'_, Lift> {
    let data = |horizon| {
        let posts = POSTS.into_iter().zip(hanoi.paint);
        let painted = posts.filter_map(|(post, paint)| Some((post, paint?.name()))).collect();
        data_text(&StepsData { horizon, disks: hanoi.disks, painted })
    };
    let decode = |mut answer: Entries| {
        answer.sort_by_key(|(key, _)| key[0]);
        let mut lifts = Vec::new();
        for (key, _) in &answer {
            lifts.push(Lift { disk: None, from: post(key[1])?, to: post(key[2])? });
        }
        Ok(with_disks(hanoi, lifts))
    };
    // A shortest solution never repeats a position.
    let positions = Positions::new(hanoi).all().count();
    Modelled {
        data: Box::new(data),
        longest_horizon: Some(positions.min(LONGEST_HORIZON) as u64),
        variable: ("move", 3),
        decode: Box::new(decode),
        total: 0.0,
    }
}

fn post(number: i64) -> Result<Post, String> {
    let post = usize::try_from(number - 1).ok().and_then(|index| POSTS.get(index));
    post.copied().ok_or_else(|| format!("there is no post {number}"))
}

pub fn flow(hanoi: &Hanoi) -> Modelled<'_, Lift> {
    let modelled = state_graph(hanoi).modelled();
    let path = modelled.decode;
    let decode = move |answer| {
        let lifts = path(answer)?.plan.iter().flat_map(Plan::moves).collect();
        Ok(with_disks(hanoi, lifts))
    };
    Modelled { decode: Box::new(decode), ..modelled }
}

/// Names the disk of each move. An illegal move is left for the replay to report.
fn with_disks<'p>(hanoi: &Hanoi, mut lifts: Vec<Lift>) -> Found<'p, Lift> {
    let mut towers = hanoi.start();
    for lift in &mut lifts {
        lift.disk = towers.stacks[lift.from as usize].last().copied();
        _ = hanoi.play(&mut towers, lift);
    }
    counted_solution(hanoi, Plan::listed(lifts))
}

fn state_graph(hanoi: &Hanoi) -> StateGraph<Lift> {
    let positions = Positions::new(hanoi);
    let all: Vec<_> = positions.all().collect();
    let numbers: FxHashMap<usize, usize> = all
        .iter()
        .enumerate()
        .map(|(number, &position)| (positions.rank(position), number))
        .collect();
    let mut arcs = Vec::new();
    for (number, &position) in all.iter().enumerate() {
        for (from, to) in PAIRS {
            if let Some(next) = positions.after(position, from, to) {
                arcs.push((
                    number,
                    numbers[&positions.rank(next)],
                    positions.lift(position, from, to),
                ));
            }
        }
    }
    let goals = (0..all.len()).filter(|&number| positions.is_goal(all[number])).collect();
    StateGraph {
        states: all.len(),
        arcs,
        start: numbers[&positions.rank(positions.pack(&hanoi.start()))],
        goals,
    }
}
