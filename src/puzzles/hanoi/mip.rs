//! The data that the `steps` and `flow` models get, and the moves that are read from them.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::positions::{PAIRS, Positions};
use super::{Face, Hanoi, Lift, POSTS, counted_solution};
use crate::puzzles::flow::StateGraph;
use crate::puzzles::{Answer, Found, Modelled, Plan, Rules};

pub fn steps(hanoi: &Hanoi) -> Modelled<'_, Lift> {
    let data = |horizon| {
        let painted = POSTS
            .into_iter()
            .zip(hanoi.paint)
            .filter_map(|(post, paint)| Some(json!([post, paint.map(Face::name)?])));
        json!({"horizon": horizon, "disks": hanoi.disks, "painted": painted.collect::<Vec<_>>()})
    };
    let decode = |mut answer: Answer| {
        answer.sort_by_key(|(key, _)| key[0]);
        let post = |number: i64| {
            usize::try_from(number - 1)
                .ok()
                .and_then(|index| POSTS.get(index))
                .ok_or(format!("there is no post {number}"))
        };
        let lifts =
            answer.iter().map(|(key, _)| Ok(Lift { disk: None, from: *post(key[1])?, to: *post(key[2])? }));
        Ok(with_disks(hanoi, lifts.collect::<Result<_, String>>()?))
    };
    // A shortest solution never repeats a position.
    let longest_horizon = Some(Positions::new(hanoi).all().count().min(150) as u64);
    Modelled {
        file: "hanoi/steps",
        data: Box::new(data),
        longest_horizon,
        variable: ("move", 3),
        decode: Box::new(decode),
        total: 0.0,
    }
}

pub fn flow(hanoi: &Hanoi) -> Modelled<'_, Lift> {
    let Modelled { file, data, longest_horizon, variable, decode, total } = state_graph(hanoi).modelled();
    let decode = Box::new(move |answer| {
        Ok(with_disks(hanoi, decode(answer)?.plan.iter().flat_map(Plan::moves).collect()))
    });
    Modelled { file, data, longest_horizon, variable, decode, total }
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
    let numbers: FxHashMap<usize, usize> =
        all.iter().enumerate().map(|(number, &position)| (positions.rank(position), number)).collect();
    let mut arcs = Vec::new();
    for (number, &position) in all.iter().enumerate() {
        let arc = |(from, to)| {
            Some((
                number,
                numbers[&positions.rank(positions.after(position, from, to)?)],
                positions.lift(position, from, to),
            ))
        };
        arcs.extend(PAIRS.into_iter().filter_map(arc));
    }
    let goals = (0..all.len()).filter(|&number| positions.is_goal(all[number])).collect();
    StateGraph {
        states: all.len(),
        arcs,
        start: numbers[&positions.rank(positions.pack(&hanoi.start()))],
        goals,
    }
}
