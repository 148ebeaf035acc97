//! The data that the `steps` and `flow` models get, and the moves that are read from them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::Slide;
use super::graph::{Graph, State};
use crate::puzzles::flow::StateGraph;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::mip::{Entries, Modelled, data_text};
use crate::puzzles::step::Step;
use crate::solve::Evidence;

const LONGEST_HORIZON: f64 = 140.0;

/// The model numbers cells from 1.
#[derive(Serialize)]
struct StepsData {
    horizon: u64,
    cells: usize,
    adjacent: Vec<[u32; 2]>,
    start: u32,
    empty: Vec<u32>,
    home: u32,
}

pub fn steps(slide: &Slide) -> Modelled<'_, Step> {
    Modelled {
        data: Box::new(|horizon| data_text(&steps_data(&Graph::of(slide), horizon))),
        // A shortest solution never repeats a position.
        longest_horizon: Some(slide.positions().min(LONGEST_HORIZON) as u64),
        variable: ("move", 3),
        decode: Box::new(|answer| {
            let moves = moves_in(answer, &Graph::of(slide))?;
            Ok(Found::shortest(Plan::listed(moves), Evidence::Replayed))
        }),
        total: 0.0,
    }
}

fn steps_data(graph: &Graph, horizon: u64) -> StepsData {
    let mut adjacent = Vec::new();
    for (from, neighbours) in (1..).zip(&graph.neighbours) {
        adjacent.extend(neighbours.iter().map(|to| [from, to + 1]));
    }
    StepsData {
        horizon,
        cells: graph.len(),
        adjacent,
        start: graph.red + 1,
        empty: graph.gaps.iter().map(|gap| gap + 1).collect(),
        home: graph.home + 1,
    }
}

fn moves_in(mut answer: Entries, graph: &Graph) -> Result<Vec<Step>, String> {
    let cell = |number: i64| match u32::try_from(number - 1) {
        Ok(cell) if (cell as usize) < graph.len() => Ok(cell),
        _ => Err(format!("there is no cell {number}")),
    };
    answer.sort_by_key(|(key, _)| key[0]);
    answer.iter().map(|(key, _)| Ok(graph.step(cell(key[1])?, cell(key[2])?))).collect()
}

pub fn state_graph(slide: &Slide) -> StateGraph<Step> {
    let graph = Graph::of(slide);
    let states = all_states(&graph);
    let rank = |state: &State| states.get_index_of(state).unwrap_or(0);
    let mut arcs = Vec::new();
    for (number, state) in states.iter().enumerate() {
        for ((from, to), next) in graph.successors(state) {
            arcs.push((number, rank(&next), graph.step(from, to)));
        }
    }
    StateGraph {
        states: states.len(),
        arcs,
        start: rank(&graph.start()),
        goals: (0..states.len()).filter(|&state| states[state][0] == graph.home).collect(),
    }
}

/// Red on each cell, and the gaps on each combination of the other cells.
fn all_states(graph: &Graph) -> IndexSet<State, FxBuildHasher> {
    let cells = graph.len() as u32;
    let mut states = IndexSet::default();
    for red in 0..cells {
        let mut chosen: Vec<u32> = (0..graph.gaps.len() as u32).collect();
        loop {
            let gaps = chosen.iter().map(|&other| if other < red { other } else { other + 1 });
            states.insert([red].into_iter().chain(gaps).collect());
            if !advance(&mut chosen, cells - 1) {
                break;
            }
        }
    }
    states
}

/// Moves on to the next rising choice from `0..count` in lexicographic order, if there is one.
fn advance(chosen: &mut [u32], count: u32) -> bool {
    let can_grow = |&place: &usize| chosen[place] + ((chosen.len() - place) as u32) < count;
    let Some(last) = (0..chosen.len()).rfind(can_grow) else { return false };
    let next = chosen[last] + 1;
    for (slot, value) in chosen[last..].iter_mut().zip(next..) {
        *slot = value;
    }
    true
}
