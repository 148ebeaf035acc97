//! The data that the `steps` and `flow` models get, and the moves that are read from them.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde_json::json;

use super::Slide;
use super::graph::{Graph, State};
use crate::puzzles::flow::StateGraph;
use crate::puzzles::step::Step;
use crate::puzzles::{Answer, Evidence, Found, Modelled, Plan};

const LONGEST_HORIZON: f64 = 140.0;

pub fn steps(slide: &Slide) -> Modelled<'_, Step> {
    let data = |horizon| {
        let graph = Graph::of(slide);
        let pairs = (1..)
            .zip(&graph.neighbours)
            .flat_map(|(from, neighbours)| neighbours.iter().map(move |to| [from, to + 1]));
        let gaps: Vec<_> = graph.gaps.iter().map(|gap| gap + 1).collect();
        json!({"horizon": horizon, "cells": graph.len(), "adjacent": pairs.collect::<Vec<_>>(), "start": graph.red + 1, "empty": gaps, "home": graph.home + 1})
    };
    let decode = |mut answer: Answer| {
        let graph = Graph::of(slide);
        answer.sort_by_key(|(key, _)| key[0]);
        let cell = |number: i64| {
            u32::try_from(number - 1)
                .ok()
                .filter(|&cell| (cell as usize) < graph.len())
                .ok_or(format!("there is no cell {number}"))
        };
        let moves = answer
            .iter()
            .map(|(key, _)| Ok(graph.step(cell(key[1])?, cell(key[2])?)))
            .collect::<Result<_, String>>()?;
        Ok(Found::shortest(Plan::listed(moves), Evidence::Replayed))
    };
    // A shortest solution never repeats a position.
    let longest_horizon = Some(slide.positions().min(LONGEST_HORIZON) as u64);
    Modelled {
        file: "slide/steps",
        data: Box::new(data),
        longest_horizon,
        variable: ("move", 3),
        decode: Box::new(decode),
        total: 0.0,
    }
}

pub fn state_graph(slide: &Slide) -> StateGraph<Step> {
    let graph = Graph::of(slide);
    let mut states = IndexSet::<State, FxBuildHasher>::default();
    for red in 0..graph.len() as u32 {
        // The gaps run through the combinations of the other cells, in lexicographic order.
        let (others, mut chosen) = (graph.len() - 1, (0..graph.gaps.len()).collect::<Vec<_>>());
        loop {
            states.insert(
                [red]
                    .into_iter()
                    .chain(chosen.iter().map(|&other| other as u32 + u32::from(other as u32 >= red)))
                    .collect(),
            );
            let Some(last) = (0..chosen.len()).rfind(|&place| chosen[place] + chosen.len() - place < others)
            else {
                break;
            };
            let next = chosen[last] + 1;
            chosen[last..].iter_mut().zip(next..).for_each(|(other, value)| *other = value);
        }
    }
    let rank = |state: &State| states.get_index_of(state).unwrap_or(0);
    let arcs = states
        .iter()
        .enumerate()
        .flat_map(|(from, state)| graph.successors(state).map(move |(step, next)| (from, next, step)));
    StateGraph {
        states: states.len(),
        arcs: arcs.map(|(from, next, step)| (from, rank(&next), graph.step(step.0, step.1))).collect(),
        start: rank(&graph.start()),
        goals: (0..states.len()).filter(|&state| states[state][0] == graph.home).collect(),
    }
}
