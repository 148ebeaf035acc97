//! Any puzzle with few enough positions, as a shortest path through them: the contract of
//! `models/flow.lpl`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Entries, Found, ModelFile, Modelled, Plan, data_text};
use crate::solve::Evidence;

pub const FILE: ModelFile = ModelFile {
    reaches_furthest: true,
    remark: Some("The flow model gets its arcs from the search's move generator."),
    ..ModelFile::new("flow", "flow", include_str!("../../models/flow.lpl"), 2)
};

/// Positions are numbered from 0 by rank, never in the order in which a search would meet them.
pub struct StateGraph<M> {
    pub states: usize,
    pub arcs: Vec<(usize, usize, M)>,
    pub start: usize,
    pub goals: Vec<usize>,
}

/// The model numbers positions from 1.
#[derive(Serialize)]
struct FlowData {
    positions: usize,
    arc: Vec<[usize; 2]>,
    start: usize,
    goal: Vec<usize>,
}

impl<M: Clone + Send + Sync + 'static> StateGraph<M> {
    pub fn modelled<'p>(self) -> Modelled<'p, M> {
        let graph = Rc::new(self);
        let for_data = Rc::clone(&graph);
        Modelled {
            data: Box::new(move |_| data_text(&for_data.data())),
            longest_horizon: None,
            variable: ("use", 2),
            decode: Box::new(move |answer| graph.path(&answer)),
            total: 0.0,
        }
    }

    fn data(&self) -> FlowData {
        FlowData {
            positions: self.states,
            arc: self.arcs.iter().map(|&(from, to, _)| [from + 1, to + 1]).collect(),
            start: self.start + 1,
            goal: self.goals.iter().map(|goal| goal + 1).collect(),
        }
    }

    fn path<'p>(&self, answer: &Entries) -> Result<Found<'p, M>, String> {
        let mut moves = FxHashMap::default();
        for (from, to, step) in &self.arcs {
            moves.insert([*from as i64 + 1, *to as i64 + 1], step);
        }
        let mut next = FxHashMap::<i64, Vec<i64>>::default();
        for (arc, _) in answer {
            next.entry(arc[0]).or_default().push(arc[1]);
        }
        let mut here = self.start as i64 + 1;
        let mut path = Vec::new();
        while let Some(there) = next.get_mut(&here).and_then(Vec::pop) {
            let Some(&step) = moves.get(&[here, there]) else {
                return Err(format!("it goes from position {here} to {there}, which no move does"));
            };
            path.push(step.clone());
            here = there;
        }
        Ok(Found::shortest(Plan::listed(path), Evidence::Replayed))
    }
}
