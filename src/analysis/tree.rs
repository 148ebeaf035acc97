//! Branch and bound as a textbook has it: an LP at each node, and no cuts, heuristics or presolve.

use serde::Serialize;

use super::decide;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::tolerance::NEARLY_WHOLE;
use crate::model::Model;
use crate::reformulate::{Mip, RowSense};
use crate::solve::{Lp, Outcome, Presolve, Status, gain, left_open, solve_lp, tie, verified};

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Branching {
    /// The variable whose value is nearest to a half
    #[default]
    #[value(alias = "fractional")]
    MostFractional,
    /// The first fractional variable, in the order of declaration
    First,
    /// The last fractional variable
    Last,
}

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Order {
    /// The newest node, the lower branch first
    #[default]
    #[value(aliases = ["depth-first", "dfs"])]
    Depth,
    /// The oldest node
    #[value(aliases = ["breadth-first", "bfs"])]
    Breadth,
    /// The node whose parent has the best bound
    #[value(aliases = ["best-first", "best-bound"])]
    Best,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Branched,
    /// Its LP point is a solution, and the best so far.
    Integral,
    /// Its bound is no better than a known solution.
    Pruned,
    Infeasible,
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
    pub point: Vec<f64>,
    pub fate: Fate,
    /// The best objective value known when the node was closed.
    pub incumbent: Option<f64>,
}

pub struct Tree {
    /// In the order in which they were solved; open ones last.
    pub nodes: Vec<TreeNode>,
    pub status: Status,
    /// Why the search could not go on, unless it was stopped.
    pub doubt: Option<Error>,
    /// The node with the best solution, and that solution's objective and values.
    pub best: Option<(usize, f64, Vec<f64>)>,
}

pub fn grow(
    model: &Model,
    mip: &Mip,
    (branching, order): (Branching, Order),
    most_nodes: usize,
    options: &Options,
) -> Result<Tree> {
    let open_node = |parent, branch, bound| TreeNode {
        parent,
        branch,
        bound,
        point: Vec::new(),
        fate: Fate::Open,
        incumbent: None,
    };
    let mut tree = Tree { nodes: Vec::new(), status: Status::Unknown, doubt: None, best: None };
    let sign = mip.sense.sign();
    let mut open = vec![open_node(None, None, None)];
    while !open.is_empty() && tree.nodes.len() < most_nodes {
        let promise = |index: &usize| sign * open[*index].bound.unwrap_or(0.0);
        let next = match order {
            Order::Depth => open.len() - 1,
            Order::Breadth => 0,
            Order::Best => (0..open.len()).min_by(|a, b| promise(a).total_cmp(&promise(b))).unwrap_or(0),
        };
        let mut node = open[next].clone();
        let column = match tree.solve(model, mip, &mut node, branching, options) {
            Err(error) if error.is_undecided() => {
                tree.doubt = (!error.is_stop()).then_some(error);
                break;
            }
            column => column?,
        };
        open.remove(next);
        if let Some(column) = column {
            let id = tree.nodes.len();
            let child = |sense, value| open_node(Some(id), Some(Branch { column, sense, value }), node.bound);
            let below = child(RowSense::Le, node.point[column].floor());
            let above = child(RowSense::Ge, node.point[column].floor() + 1.0);
            open.extend(if matches!(order, Order::Depth) { [above, below] } else { [below, above] });
        }
        tree.nodes.push(node);
    }
    tree.status = match (open.is_empty(), tree.best.is_some()) {
        _ if tree.nodes.iter().any(|node| node.fate == Fate::Unbounded) => {
            match decide(model, &mip.without_objective(), options) {
                Ok(Outcome::Infeasible) => Status::Infeasible,
                Ok(_) => Status::Unbounded,
                Err(error) if error.is_undecided() => {
                    tree.doubt = (!error.is_stop()).then_some(error);
                    Status::Unknown
                }
                Err(error) => return Err(error),
            }
        }
        (true, true) => Status::Optimal,
        (true, false) => Status::Infeasible,
        (false, true) => Status::Feasible,
        (false, false) => Status::Unknown,
    };
    tree.nodes.extend(open);
    Ok(tree)
}

impl Tree {
    /// Solves the next node, gives it its fate, and returns the column to branch on if that is its fate.
    fn solve(
        &mut self,
        model: &Model,
        mip: &Mip,
        node: &mut TreeNode,
        branching: Branching,
        options: &Options,
    ) -> Result<Option<usize>> {
        let restricted = self.restricted(mip, node);
        let lp = solve_lp(model, &restricted, Presolve::Off, options)?;
        node.incumbent = self.best.as_ref().map(|best| best.1);
        node.bound = lp.objective();
        let Lp::Optimal { values, objective: bound } = lp else {
            node.fate = if matches!(lp, Lp::Infeasible) { Fate::Infeasible } else { Fate::Unbounded };
            return Ok(None);
        };
        node.point = values;
        if self.best.as_ref().is_some_and(|(_, objective, values)| !is_better(mip, bound, *objective, values))
        {
            node.fate = Fate::Pruned;
        } else if let Some((objective, values)) = solution(model, mip, &node.point, bound) {
            self.best = Some((self.nodes.len(), objective, values));
            node.fate = Fate::Integral;
        } else {
            node.fate = Fate::Branched;
            let column = branching_column(&restricted, &node.point, branching);
            return column.map(Some).ok_or_else(|| left_open(model, mip, options));
        }
        Ok(None)
    }

    /// The MIP with the branches on the way to this node.
    fn restricted(&self, mip: &Mip, node: &TreeNode) -> Mip {
        let mut restricted = mip.clone();
        let ancestors = std::iter::successors(Some(node), |node| Some(&self.nodes[node.parent?]));
        for Branch { column, sense, value } in ancestors.filter_map(|node| node.branch) {
            let domain = &mut restricted.columns[column];
            if sense == RowSense::Le {
                domain.upper = domain.upper.min(value)
            } else {
                domain.lower = domain.lower.max(value)
            }
        }
        restricted
    }

    /// Each node's children, the lower branch first.
    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        self.nodes
            .iter()
            .enumerate()
            .for_each(|(id, node)| node.parent.into_iter().for_each(|parent| children[parent].push(id)));
        children.iter_mut().for_each(|pair| {
            pair.sort_by_key(|&id| self.nodes[id].branch.is_some_and(|branch| branch.sense == RowSense::Ge))
        });
        children
    }
}

fn fraction(value: f64) -> f64 {
    (value - value.round()).abs()
}

/// Whether an LP's bound leaves room for something better than this solution.
fn is_better(mip: &Mip, bound: f64, objective: f64, values: &[f64]) -> bool {
    let tolerance = match mip.step_of_terms(&mip.objective) {
        // The textbook does not round its bounds to a step, but what is left of one is the LP's noise.
        Some(step) => tie(&mip.relaxed(), values).min(step / 2.0),
        None => tie(mip, values),
    };
    gain(mip, bound, objective) > tolerance
}

/// The rounded point and its objective, if it is whole, satisfies the model, and is as good as the LP says.
/// It may be better, where a branch has forced a helper away from its true value.
fn solution(model: &Model, mip: &Mip, point: &[f64], bound: f64) -> Option<(f64, Vec<f64>)> {
    let is_whole =
        mip.columns.iter().zip(point).all(|(column, &x)| !column.integer || fraction(x) < NEARLY_WHOLE);
    let found = is_whole.then(|| verified(model, mip, point))??;
    (!is_better(mip, bound, found.objective, &found.values)).then_some((found.objective, found.values))
}

fn branching_column(mip: &Mip, point: &[f64], branching: Branching) -> Option<usize> {
    let inside = |column: usize| {
        mip.columns[column].lower < point[column] && point[column] < mip.columns[column].upper
    };
    let beyond = |least: f64| {
        (0..point.len()).filter(move |&column| {
            mip.columns[column].integer && fraction(point[column]) > least && inside(column)
        })
    };
    // Rounding keeps the choice between equal fractions from resting on the LP's last digits.
    let most_fractional =
        |least: f64| beyond(least).min_by_key(|&column| (-fraction(point[column]) * 1e9).round() as i64);
    let chosen = match branching {
        Branching::MostFractional => most_fractional(NEARLY_WHOLE),
        Branching::First => beyond(NEARLY_WHOLE).next(),
        Branching::Last => beyond(NEARLY_WHOLE).next_back(),
    };
    chosen.or_else(|| most_fractional(0.0))
}
