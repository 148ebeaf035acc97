//! Branch and bound in fractions: the best bound first, and from there straight down through the binaries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_ratio::RBig;

use super::branching::{Brancher, Lattice};
use super::fraction::{exactly, roughly, to_double};
use super::problem::{Interval, Problem, Terms};
use super::simplex::{End, Tableau};
use super::{Budget, Effort, Exhausted};
use crate::base::options::Options;
use crate::base::tolerance::{CANCELLED, SOLVER_GAP};
use crate::reformulate::Mip;

/// What a search found. Objective values are the MIP's own, with its sense and its constant.
#[derive(Debug, Default)]
pub struct Finding {
    /// Nothing is better than `best`, or than the cutoff. With neither, there is no solution.
    pub is_complete: bool,
    /// There is a solution, and a direction along which it improves for ever.
    pub is_unbounded: bool,
    /// The best point and its objective value.
    pub best: Option<(Vec<f64>, f64)>,
    /// Nothing is better than this, or than the best point or the cutoff.
    pub bound: Option<f64>,
    pub relaxation: Option<f64>,
    pub nodes: u64,
    /// Some number was in doubt, so that this finding is no better than a solver's about ties and slight slopes.
    pub has_doubts: bool,
}

/// Looks for the optimum, or only for points that are better than `cutoff`.
pub fn search(mip: &Mip, cutoff: Option<f64>, effort: Effort, options: &Options) -> Finding {
    let Some(effort) = effort.granted(mip, options) else { return Finding::default() };
    let mut finding = search_loosened(mip, 1, cutoff, effort, options);
    let Some((point, loose)) = finding.best.as_ref().filter(|_| finding.has_doubts && !finding.is_unbounded)
    else {
        return finding;
    };
    // The point has gained a little from the loosening, and that is taken back. If the rows as they stand cost
    // far more than another such step gains, they have crossed where they were meant to coincide.
    let lp = mip.with_integers_fixed(point);
    let [sharp, looser] = [0, 2].map(|doubts| search_loosened(&lp, doubts, None, effort, options).best);
    if let Some((sharp, (_, looser))) = sharp.zip(looser)
        && (sharp.1 - loose).abs()
            <= 4.0 * (looser - loose).abs() + CANCELLED * loose.abs().min(SOLVER_GAP / CANCELLED)
    {
        finding.best = Some(sharp);
    }
    finding
}

fn search_loosened(
    mip: &Mip,
    doubts: u8,
    cutoff: Option<f64>,
    Effort(left): Effort,
    options: &Options,
) -> Finding {
    let problem = Problem::of(mip, doubts);
    let sign = mip.sense.sign();
    let tableau = Tableau::new(&problem);
    let mut search = Search {
        problem: &problem,
        brancher: Brancher::new(&problem),
        root: tableau.bounds.clone(),
        tableau,
        budget: Budget { left, control: &options.control },
        branches: Vec::new(),
        open: BinaryHeap::new(),
        cutoff: cutoff.map(|cutoff| exactly(sign * cutoff) - &problem.constant),
        best: None,
        relaxation: None,
        has_ray: false,
        nodes: 0,
    };
    let is_complete = search.run().is_ok();
    let value = |objective: &RBig| sign * to_double(&(objective + &problem.constant)) + 0.0;
    let bound = search.open.peek().and_then(|node| node.0.bound.as_ref()).filter(|_| !search.has_ray);
    Finding {
        is_complete,
        is_unbounded: search.has_ray && search.best.is_some(),
        bound: bound.map(value),
        relaxation: search.relaxation.as_ref().map(value),
        best: search.best.map(|(point, objective)| (point, value(&objective))),
        nodes: if mip.has_integers() { search.nodes } else { 0 },
        has_doubts: problem.has_doubts,
    }
}

/// One more bound on a column, below an earlier branch.
struct Branch {
    parent: Option<usize>,
    column: usize,
    upwards: bool,
    value: RBig,
}

/// The order of the fields is the order of the search.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Node {
    bound: Option<RBig>,
    /// Diving along a general integer need never end, so of equal nodes the one with the fewest goes first.
    general_branches: u32,
    last_branch: Reverse<Option<usize>>,
}

struct Search<'a> {
    problem: &'a Problem,
    brancher: Brancher<'a>,
    root: Vec<Interval>,
    tableau: Tableau,
    budget: Budget<'a>,
    branches: Vec<Branch>,
    open: BinaryHeap<Reverse<Node>>,
    cutoff: Option<RBig>,
    best: Option<(Vec<f64>, RBig)>,
    relaxation: Option<RBig>,
    has_ray: bool,
    nodes: u64,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), Exhausted> {
        let mut next = Some(Node::default());
        while let Some(node) = next.or_else(|| Some(self.open.pop()?.0)) {
            next = self.visit(&node).inspect_err(|_| self.open.push(Reverse(node)))?;
        }
        Ok(())
    }

    /// Solves a node, and returns the one to go on with if that is not simply the best.
    fn visit(&mut self, node: &Node) -> Result<Option<Node>, Exhausted> {
        if self.is_cut_off(node.bound.as_ref()) {
            return Ok(None);
        }
        self.nodes += 1;
        self.set_bounds(node)?;
        match self.tableau.solve(self.cutoff.as_ref(), &mut self.budget)? {
            End::Nothing => return Ok(None),
            End::Ray(direction) if self.is_in_doubt(&direction) => return Err(Exhausted),
            // With rational numbers, a MIP whose LP is unbounded is so too, if it has a solution at all (Meyer).
            End::Ray(_) => {
                self.has_ray = true;
                self.cutoff = None;
                self.tableau.forget_costs();
                return Ok(Some(Node::default()));
            }
            End::Optimal => {}
        }
        let objective = self.tableau.objective.clone();
        if self.nodes == 1 {
            self.relaxation = Some(objective.clone());
        }
        self.budget.spend(self.root.len())?;
        let Some(choice) = self.brancher.choose(&self.tableau) else {
            let columns = &self.tableau.values[..self.problem.bounds.len()];
            let point: Vec<f64> = columns.iter().map(to_double).collect();
            if self.is_by_chance(&point) {
                return Err(Exhausted);
            }
            self.best = Some((point, objective.clone()));
            self.cutoff = Some(objective);
            return Ok(None);
        };

        let bound = match self.lattice(&self.problem.costs).filter(|_| !self.has_ray) {
            Some(lattice) => lattice.at_least(&objective),
            None => objective,
        };
        let [other, first] = [!choice.upwards, choice.upwards].map(|upwards| {
            let value = &self.tableau.values[choice.column];
            let value = RBig::from(if upwards { value.ceil() } else { value.floor() });
            self.branches.push(Branch { parent: node.last_branch.0, column: choice.column, upwards, value });
            Node {
                bound: Some(bound.clone()),
                general_branches: node.general_branches + u32::from(!choice.is_binary),
                last_branch: Reverse(Some(self.branches.len() - 1)),
            }
        });
        self.open.push(Reverse(other));
        if choice.is_binary {
            return Ok(Some(first));
        }
        self.open.push(Reverse(first));
        Ok(None)
    }

    fn is_cut_off(&self, bound: Option<&RBig>) -> bool {
        bound.zip(self.cutoff.as_ref()).is_some_and(|(bound, cutoff)| bound >= cutoff)
    }

    fn set_bounds(&mut self, node: &Node) -> Result<(), Exhausted> {
        self.tableau.bounds.clone_from(&self.root);
        let mut last = node.last_branch.0;
        while let Some(Branch { parent, column, upwards, value }) = last.map(|last| &self.branches[last]) {
            let Interval { lower, upper } = &mut self.tableau.bounds[*column];
            let end = if *upwards { lower } else { upper };
            if end.as_ref().is_none_or(|end| (value > end) == *upwards) {
                *end = Some(value.clone());
            }
            self.budget.spend(1)?;
            last = *parent;
        }
        if node.general_branches > 0 {
            for (index, row) in self.problem.rows.iter().enumerate() {
                if let Some(lattice) = self.lattice(&row.terms) {
                    lattice.tighten(&mut self.tableau.bounds[self.problem.bounds.len() + index]);
                    self.budget.spend(4 + row.terms.len())?;
                }
            }
        }
        Ok(())
    }

    fn lattice(&self, terms: &Terms) -> Option<Lattice> {
        Lattice::of(terms, &self.tableau.bounds, &self.problem.integer)
    }

    /// Whether a ray's slope may be no more than the doubt in the numbers.
    fn is_in_doubt(&self, direction: &Terms) -> bool {
        let largest =
            |terms: &[(usize, RBig)]| terms.iter().map(|term| roughly(&term.1).abs()).fold(0.0, f64::max);
        let steps: Terms =
            direction.iter().filter(|term| term.0 < self.problem.bounds.len()).cloned().collect();
        let gain =
            |(column, cost): &(usize, RBig)| Some(cost * &steps.iter().find(|step| step.0 == *column)?.1);
        let slope = self.problem.costs.iter().filter_map(gain).fold(RBig::ZERO, |sum, gain| sum + gain);
        self.problem.has_doubts
            && roughly(&slope).abs() <= CANCELLED * largest(&steps) * largest(&self.problem.costs)
    }

    /// Rows that were meant to be parallel meet far out, if their numbers were rounded differently.
    fn is_by_chance(&self, point: &[f64]) -> bool {
        self.problem.has_doubts
            && point.iter().any(|value| value.abs() * CANCELLED > self.problem.scale / 100.0)
    }
}
