//! A round trip: from any node, the successors lead through all the others and then back.

use rustc_hash::FxHashMap;

use super::{Flaw, Global};
use crate::base::tolerance::snapped;
use crate::model::evaluate::Point;
use crate::model::expr::Expr;
use crate::model::formula::Formula;

impl Formula {
    /// The successors form one round trip through all nodes, which are numbered from 0. Each must
    /// be whole.
    ///
    /// ```
    /// use puzzlemip::{Formula, Model};
    ///
    /// let mut model = Model::new();
    /// let next = ["a", "b", "c"].map(|name| model.integer(name, 0..3));
    /// model.require("tour", Formula::circuit(next) & next[0].equals(2));
    /// assert_eq!(model.solve()?.optimal().map(|tour| tour.value(next[2])), Some(1.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn circuit(successors: impl IntoIterator<Item = impl Into<Expr>>) -> Formula {
        let successors: Vec<Expr> = successors.into_iter().map(Into::into).collect();
        let nodes = (0..successors.len() as i64).collect();
        Formula::try_circuit(nodes, successors).unwrap_or_else(|flaw| Expr::from(flaw).equals(0))
    }

    pub(crate) fn try_circuit(nodes: Vec<i64>, successors: Vec<Expr>) -> Result<Formula, Flaw> {
        let successors: Vec<Expr> = successors.into_iter().map(Expr::merged).collect();
        if !successors.iter().all(Expr::is_whole) {
            return Err(Flaw::Successor);
        }
        if positions(&nodes).len() < nodes.len() {
            return Err(Flaw::Nodes);
        }
        Ok(match &successors[..] {
            [] => Formula::constant(true),
            [only] => only.clone().equals(nodes[0] as f64),
            _ => Global::Circuit(nodes).of(successors),
        })
    }
}

fn positions(nodes: &[i64]) -> FxHashMap<i64, usize> {
    nodes.iter().copied().zip(0..).collect()
}

impl Point<'_> {
    /// The walk from the first node must come back to it at the last step, and not before.
    pub(super) fn is_round_trip(&mut self, nodes: &[i64], successors: &[Expr]) -> bool {
        let positions = positions(nodes);
        let mut at = 0;
        for steps in 1..=nodes.len() {
            let next = snapped(self.measure(&successors[at]).tidy());
            match positions.get(&(next as i64)) {
                Some(0) if next.fract() == 0.0 => return steps == nodes.len(),
                Some(&position) if next.fract() == 0.0 => at = position,
                _ => return false,
            }
        }
        false
    }
}
