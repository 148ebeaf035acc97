//! A round trip, over an arc `[next = j]` for each two nodes. One arc leaves each node and one
//! enters it, and then short tours are ruled out:
//!
//! ```text
//! for rows      the first node sends a unit to each other, along chosen arcs (Gavish and Graves)
//! for clauses   the nodes are ranked, and each arc but the last leads up (Miller, Tucker, Zemlin)
//! ```
//!
//! There is no round trip exactly if some nodes, but not all, have no arc to the others.

use std::ops;

use super::Style;
use super::helpers::{Argument, Helpers};
use crate::base::error::Result;
use crate::model::expr::Expr;
use crate::model::formula::Formula;
use crate::model::range::Range;
use crate::model::{Part, Var};

/// A circuit with its arcs, for a solver that can do without the flow.
#[derive(Clone, Debug)]
pub struct Tour<T> {
    pub part: Part,
    pub nodes: usize,
    pub arcs: Vec<Arc<T>>,
    /// The numbers of the flow's variables.
    pub flows: ops::Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Arc<T = Formula> {
    pub from: usize,
    pub to: usize,
    pub is_taken: T,
}

impl<T> Tour<T> {
    pub fn try_map<U, E>(self, mut change: impl FnMut(T) -> Result<U, E>) -> Result<Tour<U>, E> {
        let Tour { part, nodes, arcs, flows } = self;
        let changed =
            |Arc { from, to, is_taken }| Ok(Arc { from, to, is_taken: change(is_taken)? });
        Ok(Tour {
            part,
            nodes,
            arcs: arcs.into_iter().map(changed).collect::<Result<_, E>>()?,
            flows,
        })
    }
}

pub fn is_one(nodes: &[i64], successors: &[Argument], helpers: &mut Helpers) -> Result<Formula> {
    let arcs = arcs(nodes, successors, helpers)?;
    let mut leaving = vec![Expr::default(); nodes.len()];
    let mut entering = leaving.clone();
    for arc in &arcs {
        leaving[arc.from] += &arc.is_taken;
        entering[arc.to] += &arc.is_taken;
    }
    let degrees = Formula::all(leaving.into_iter().chain(entering).map(|arcs| arcs.equals(1)));
    helpers
        .note("circuit: one arc in and out of each node, and a flow from the first to all others");
    if helpers.style == Style::Clauses {
        return Ok(degrees & ranks(nodes.len(), &arcs, helpers));
    }
    let first_flow = helpers.domains.len();
    let flow = flow(nodes.len(), &arcs, helpers);
    let flows = first_flow..helpers.domains.len();
    helpers.tours.push(Tour { part: helpers.part, nodes: nodes.len(), arcs, flows });
    Ok(degrees & flow)
}

pub fn is_none(nodes: &[i64], successors: &[Argument], helpers: &mut Helpers) -> Result<Formula> {
    let arcs = arcs(nodes, successors, helpers)?;
    helpers.note("not a circuit: a binary marks some nodes, from which no arc leads to the others");
    let marks: Vec<Var> = nodes.iter().map(|_| helpers.binary()).collect();
    let stays = |arc: Arc| (marks[arc.from] & arc.is_taken).implies(marks[arc.to]);
    Ok(Formula::all(arcs.into_iter().map(stays)) & Formula::any(&marks) & !Formula::all(&marks))
}

fn arcs(nodes: &[i64], successors: &[Argument], helpers: &mut Helpers) -> Result<Vec<Arc>> {
    helpers.spend(nodes.len().saturating_pow(2).saturating_mul(3))?;
    let mut arcs = Vec::new();
    for (from, successor) in successors.iter().enumerate() {
        let next = helpers.enumerated(successor, nodes.len());
        for (to, &node) in nodes.iter().enumerate() {
            if to != from && successor.values.contains(node) {
                arcs.push(Arc { from, to, is_taken: next.clone().equals(node as f64) });
            }
        }
    }
    Ok(arcs)
}

fn flow(count: usize, arcs: &[Arc], helpers: &mut Helpers) -> Formula {
    let mut kept = vec![Expr::default(); count];
    let mut conditions = Vec::new();
    for arc in arcs.iter().filter(|arc| arc.to != 0) {
        // Each node but the first has already kept its own unit.
        let most = (count - 1 - usize::from(arc.from != 0)) as f64;
        let flow = helpers.variable(Range { lower: 0.0, upper: most }, false, None);
        conditions.push(flow.le(most * arc.is_taken.clone()));
        kept[arc.to] += flow;
        kept[arc.from] -= flow;
    }
    conditions.extend(kept.into_iter().skip(1).map(|kept| kept.equals(1)));
    Formula::all(conditions)
}

fn ranks(count: usize, arcs: &[Arc], helpers: &mut Helpers) -> Formula {
    let range = Range { lower: 1.0, upper: (count - 1) as f64 };
    let ranks: Vec<Var> = (1..count).map(|_| helpers.variable(range, true, None)).collect();
    let leads_up =
        |arc: &Arc| arc.is_taken.clone().implies(ranks[arc.from - 1].lt(ranks[arc.to - 1]));
    Formula::all(arcs.iter().filter(|arc| arc.from != 0 && arc.to != 0).map(leads_up))
}
