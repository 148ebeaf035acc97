//! Branch and bound as a textbook has it: an LP at each node, and no cuts, heuristics or presolve.

use serde::Serialize;

use super::TreeOptions;
use super::rules::{Rules, fraction};
use crate::base::error::{Error, Result};
use crate::base::fraction::exactly;
use crate::base::options::Options;
use crate::base::tolerance::NEARLY_WHOLE;
use crate::mip::check::{gain, tie, verified};
use crate::mip::lp::left_open;
use crate::mip::simplify::RowSense;
use crate::mip::{Lp, Mip, Presolve, solve_lp};
use crate::model::{Model, Outcome, Solution, Status};
use crate::questions::decide;
use crate::render::Numerals;

/// Which open node is solved next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Order {
    /// The newest node, the lower branch first
    #[default]
    Depth,
    /// The oldest node
    Breadth,
    /// The node whose parent has the best bound
    Best,
}

/// What became of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fate {
    /// Its LP point is fractional, and it has two children.
    Branched,
    /// Its LP point is a solution, and the best so far.
    Integral,
    /// Its bound is no better than a known solution.
    Pruned,
    /// Its LP has no point.
    Infeasible,
    /// Its LP has no optimum.
    Unbounded,
    /// The search stopped before it.
    Open,
}

#[derive(Clone, Copy)]
pub struct Branch {
    pub column: usize,
    pub sense: RowSense,
    pub value: f64,
}

#[derive(Clone)]
pub struct TreeNode {
    pub parent: Option<usize>,
    pub branch: Option<Branch>,
    pub bound: Option<f64>,
    pub rounded_bound: Option<f64>,
    pub point: Vec<f64>,
    pub fate: Fate,
    /// The best objective value known when the node was closed.
    pub incumbent: Option<f64>,
}

pub struct GrownTree {
    /// In the order in which they were solved; open ones last.
    pub nodes: Vec<TreeNode>,
    pub status: Status,
    /// Why the search could not go on, unless it was stopped.
    pub doubt: Option<Error>,
    /// The best solution, and the node that it was found in.
    pub best: Option<(usize, Solution)>,
}

pub fn grow(model: &Model, mip: &Mip, rules: &TreeOptions, options: &Options) -> Result<GrownTree> {
    let TreeOptions { order, max_nodes, up_first, .. } = *rules;
    let rules = &Rules::of(rules, model, mip)?;
    let mut tree =
        GrownTree { nodes: Vec::new(), status: Status::Unknown, doubt: None, best: None };
    let mut open = vec![TreeNode::open(None, None, None)];
    while !open.is_empty() && tree.nodes.len() < max_nodes {
        let next = order.next(&open, mip.sense.sign());
        let mut node = open[next].clone();
        let column = match tree.solve(model, mip, &mut node, rules, options) {
            Ok(column) => column,
            Err(error) => {
                tree.give_up(error)?;
                break;
            }
        };
        open.remove(next);
        if let Some(column) = column {
            let [below, above] = node.children(tree.nodes.len(), column);
            open.extend(if (order == Order::Depth) != up_first {
                [above, below]
            } else {
                [below, above]
            });
        }
        tree.nodes.push(node);
    }
    tree.status = if tree.nodes.iter().any(|node| node.fate == Fate::Unbounded) {
        tree.status_if_unbounded(model, mip, options)?
    } else {
        match (open.is_empty(), tree.best.is_some()) {
            (true, true) => Status::Optimal,
            (true, false) => Status::Infeasible,
            (false, true) => Status::Feasible,
            (false, false) => Status::Unknown,
        }
    };
    tree.nodes.extend(open);
    Ok(tree)
}

impl Order {
    fn next(self, open: &[TreeNode], sign: f64) -> usize {
        let promise = |index: &usize| sign * open[*index].bound.unwrap_or(0.0);
        match self {
            Order::Depth => open.len() - 1,
            Order::Breadth => 0,
            Order::Best => {
                (0..open.len()).min_by(|a, b| promise(a).total_cmp(&promise(b))).unwrap_or(0)
            }
        }
    }
}

impl TreeNode {
    fn open(parent: Option<usize>, branch: Option<Branch>, bound: Option<f64>) -> Self {
        Self {
            parent,
            branch,
            bound,
            rounded_bound: None,
            point: Vec::new(),
            fate: Fate::Open,
            incumbent: None,
        }
    }

    fn children(&self, id: usize, column: usize) -> [TreeNode; 2] {
        let below = self.point[column].floor();
        let child =
            |sense, value| Self::open(Some(id), Some(Branch { column, sense, value }), self.bound);
        [child(RowSense::Le, below), child(RowSense::Ge, below + 1.0)]
    }
}

impl GrownTree {
    /// Solves the next node and gives it its fate. Returns the column to branch on, if that is its
    /// fate.
    fn solve(
        &mut self,
        model: &Model,
        mip: &Mip,
        node: &mut TreeNode,
        rules: &Rules,
        options: &Options,
    ) -> Result<Option<usize>> {
        let restricted = self.restricted(mip, node);
        let lp = solve_lp(model, &restricted, Presolve::Off, options)?;
        let best = self.best.as_ref().map(|(_, best)| best);
        node.incumbent = best.map(Solution::objective);
        node.bound = lp.objective();
        let Lp::Optimal { values, objective: bound } = lp else {
            node.fate =
                if matches!(lp, Lp::Infeasible) { Fate::Infeasible } else { Fate::Unbounded };
            return Ok(None);
        };
        node.point = values;
        node.rounded_bound = rules.rounded(bound, mip);
        if best.is_some_and(|best| !leaves_room(mip, node.rounded_bound.unwrap_or(bound), best)) {
            node.fate = Fate::Pruned;
        } else if let Some(solution) = solution(model, mip, &node.point, bound) {
            self.best = Some((self.nodes.len(), solution));
            node.fate = Fate::Integral;
        } else {
            node.fate = Fate::Branched;
            let column = rules.branching_column(&restricted, &node.point);
            return column.map(Some).ok_or_else(|| left_open(model, mip, options));
        }
        Ok(None)
    }

    pub fn branches_to<'a>(&'a self, node: &'a TreeNode) -> impl Iterator<Item = Branch> {
        let ancestors = std::iter::successors(Some(node), |node| Some(&self.nodes[node.parent?]));
        ancestors.filter_map(|node| node.branch)
    }

    pub fn note_fractions(&self, model: &Model, mip: &Mip, numerals: &mut Numerals) {
        if !numerals.are_fractions() {
            return;
        }
        for node in &self.nodes {
            if let Some(bound) = node.bound.filter(|_| node.fate != Fate::Open) {
                numerals.note_point(model, &self.restricted(mip, node), &node.point, bound);
            }
            if let Some(whole) = node.rounded_bound {
                numerals.note(whole, exactly(whole));
            }
        }
        if let Some((_, best)) = &self.best {
            numerals.note_solution(model, Some(mip), best);
        }
    }

    /// The MIP with the branches on the way to this node.
    fn restricted(&self, mip: &Mip, node: &TreeNode) -> Mip {
        let mut restricted = mip.clone();
        for Branch { column, sense, value } in self.branches_to(node) {
            let domain = &mut restricted.columns[column];
            if sense == RowSense::Le {
                domain.upper = domain.upper.min(value);
            } else {
                domain.lower = domain.lower.max(value);
            }
        }
        restricted
    }

    /// With an unbounded LP, the model is unbounded if it has a solution at all.
    fn status_if_unbounded(
        &mut self,
        model: &Model,
        mip: &Mip,
        options: &Options,
    ) -> Result<Status> {
        match decide(model, &mip.without_objective(), options) {
            Ok(Outcome::Infeasible) => Ok(Status::Infeasible),
            Ok(_) => Ok(Status::Unbounded),
            Err(error) => self.give_up(error).map(|()| Status::Unknown),
        }
    }

    /// An error that only leaves the question open ends the search. Any other is passed on.
    fn give_up(&mut self, error: Error) -> Result<()> {
        if !error.is_undecided() {
            return Err(error);
        }
        self.doubt = (!error.is_stop()).then_some(error);
        Ok(())
    }
}

/// Whether an LP's bound leaves room for something better than this solution.
fn leaves_room(mip: &Mip, bound: f64, solution: &Solution) -> bool {
    let tolerance = match mip.step_of_terms(&mip.objective) {
        // The bound is not rounded to a step here, but what is left of one is the LP's noise.
        Some(step) => tie(&mip.relaxed(), &solution.values).min(step / 2.0),
        None => tie(mip, &solution.values),
    };
    gain(mip, bound, solution.objective) > tolerance
}

/// The rounded point, if it is whole, satisfies the model, and is as good as the LP says. It may be
/// better, where a branch has forced a helper away from its true value.
fn solution(model: &Model, mip: &Mip, point: &[f64], bound: f64) -> Option<Solution> {
    let mut columns = mip.columns.iter().zip(point);
    if !columns.all(|(column, &value)| !column.integer || fraction(value) < NEARLY_WHOLE) {
        return None;
    }
    verified(model, mip, point).filter(|found| !leaves_room(mip, bound, found))
}
