//! Any puzzle with few enough positions, as a shortest path through them: the contract of `models/flow.lpl`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::json;

use super::{Answer, Evidence, Found, Modelled, Plan};

/// Positions are numbered from 0 by rank, never in the order in which a search would meet them.
pub struct StateGraph<M> {
    pub states: usize,
    pub arcs: Vec<(usize, usize, M)>,
    pub start: usize,
    pub goals: Vec<usize>,
}

impl<M: Clone + 'static> StateGraph<M> {
    pub fn modelled<'p>(self) -> Modelled<'p, M> {
        let graph = Rc::new(self);
        let for_data = Rc::clone(&graph);
        let data = move |_| {
            let arcs: Vec<_> = for_data.arcs.iter().map(|&(from, to, _)| [from + 1, to + 1]).collect();
            let goals: Vec<_> = for_data.goals.iter().map(|goal| goal + 1).collect();
            json!({"positions": for_data.states, "arc": arcs, "start": for_data.start + 1, "goal": goals})
        };
        let decode = Box::new(move |answer| graph.path(&answer));
        Modelled {
            file: "flow",
            data: Box::new(data),
            longest_horizon: None,
            variable: ("use", 2),
            decode,
            total: 0.0,
        }
    }

    fn path<'p>(&self, answer: &Answer) -> Result<Found<'p, M>, String> {
        let moves: FxHashMap<_, _> =
            self.arcs.iter().map(|(from, to, step)| ([*from as i64 + 1, *to as i64 + 1], step)).collect();
        let mut next = FxHashMap::<i64, Vec<i64>>::default();
        answer.iter().for_each(|(arc, _)| next.entry(arc[0]).or_default().push(arc[1]));
        let (mut here, mut path) = (self.start as i64 + 1, Vec::new());
        while let Some(there) = next.get_mut(&here).and_then(Vec::pop) {
            let step = moves
                .get(&[here, there])
                .ok_or_else(|| format!("it goes from position {here} to {there}, which no move does"))?;
            path.push((*step).clone());
            here = there;
        }
        Ok(Found::shortest(Plan::listed(path), Evidence::Replayed))
    }
}
