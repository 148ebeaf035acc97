//! Branch and bound in fractions: the best bound first, and from there straight down through the
//! binaries.
//!
//! A [`Mip`] and an [`Effort`] go in. The [`Finding`] says how far the search got with that effort.
//!
//! ```text
//! minimise x + 1000 y, where x ≥ 5, x ≤ 1e9 y, and y is binary
//! the LP      x = 5, y = 1/200000000   which is not whole, however small
//! with y ≤ 0  no point
//! with y ≥ 1  x = 5, y = 1             and no node is left open, so 1005 is optimal
//! ```

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::problem::Terms;
use super::simplex::{End, Tableau};
use super::{Budget, Effort, ExactMip, Exhausted, Interval};
use crate::base::fraction::{exactly, roughly, to_double};
use crate::base::options::Options;
use crate::base::tolerance::{CANCELLED, SOLVER_GAP};
use crate::mip::problem::Mip;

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
    /// Some number was in doubt, so that this finding is no better than a solver's about ties and
    /// slight slopes.
    pub has_doubts: bool,
}

/// Looks for the optimum, or only for points that are better than `cutoff`.
pub fn search(mip: &Mip, cutoff: Option<f64>, effort: Effort, options: &Options) -> Finding {
    let Some(effort) = effort.granted(mip, options) else { return Finding::default() };
    let mut finding = search_loosened(mip, 1, cutoff, effort, options);
    if finding.has_doubts
        && !finding.is_unbounded
        && let Some((point, loose)) = &finding.best
        && let Some(sharp) = sharpened(&mip.with_integers_fixed(point), *loose, effort, options)
    {
        finding.best = Some(sharp);
    }
    finding
}

/// The optimum `loose` has gained a little from the loosening, and that is taken back. If the rows
/// as they stand cost far more than another such step gains, they have crossed where they were
/// meant to coincide.
fn sharpened(lp: &Mip, loose: f64, effort: Effort, options: &Options) -> Option<(Vec<f64>, f64)> {
    let as_they_stand = search_loosened(lp, 0, None, effort, options);
    let twice_loosened = search_loosened(lp, 2, None, effort, options);
    let (point, sharp) = as_they_stand.best?;
    let (_, looser) = twice_loosened.best?;
    let noise = CANCELLED * loose.abs().min(SOLVER_GAP / CANCELLED);
    let allowed = 4.0 * (looser - loose).abs() + noise;
    ((sharp - loose).abs() <= allowed).then_some((point, sharp))
}

/// Searches with each row loosened by `doubts` times the doubt in its numbers.
fn search_loosened(
    mip: &Mip,
    doubts: u8,
    cutoff: Option<f64>,
    Effort(left): Effort,
    options: &Options,
) -> Finding {
    let problem = ExactMip::of(mip, doubts);
    let sign = mip.sense.sign();
    let tableau = Tableau::new(&problem);
    let mut search = BranchAndBound {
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
    let bound = match search.open.peek() {
        Some(Reverse(node)) if !search.has_ray => node.bound.as_ref(),
        _ => None,
    };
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
    /// Diving along a general integer need never end, so of equal nodes the one with the fewest
    /// goes first.
    general_branches: u32,
    last_branch: Reverse<Option<usize>>,
}

struct BranchAndBound<'a> {
    problem: &'a ExactMip,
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

impl BranchAndBound<'_> {
    fn run(&mut self) -> Result<(), Exhausted> {
        let mut next = Some(Node::default());
        while let Some(node) = next.or_else(|| self.open.pop().map(|Reverse(best)| best)) {
            let Ok(following) = self.visit(&node) else {
                // The node is still open, so its bound still counts.
                self.open.push(Reverse(node));
                return Err(Exhausted);
            };
            next = following;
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
            // With rational numbers, a MIP whose LP is unbounded is so too, if it has a solution at
            // all (Meyer).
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
            self.accept(objective)?;
            return Ok(None);
        };
        Ok(self.branch(node, &choice, objective))
    }

    /// Takes the tableau's point, whose integers are whole, as the best so far.
    fn accept(&mut self, objective: RBig) -> Result<(), Exhausted> {
        let columns = &self.tableau.values[..self.problem.bounds.len()];
        let point: Vec<f64> = columns.iter().map(to_double).collect();
        if self.is_by_chance(&point) {
            return Err(Exhausted);
        }
        self.best = Some((point, objective.clone()));
        self.cutoff = Some(objective);
        Ok(())
    }

    /// Makes both children of a node. For a binary, the more promising one is returned to go on
    /// with.
    fn branch(&mut self, node: &Node, choice: &Choice, objective: RBig) -> Option<Node> {
        let bound = match self.lattice(&self.problem.costs) {
            Some(lattice) if !self.has_ray => lattice.at_least(&objective),
            _ => objective,
        };
        let other = self.child(node, choice, !choice.upwards, bound.clone());
        let first = self.child(node, choice, choice.upwards, bound);
        self.open.push(Reverse(other));
        if choice.is_binary {
            return Some(first);
        }
        self.open.push(Reverse(first));
        None
    }

    fn child(&mut self, node: &Node, choice: &Choice, upwards: bool, bound: RBig) -> Node {
        let column = choice.column;
        let fractional = &self.tableau.values[column];
        let value = RBig::from(if upwards { fractional.ceil() } else { fractional.floor() });
        self.branches.push(Branch { parent: node.last_branch.0, column, upwards, value });
        Node {
            bound: Some(bound),
            general_branches: node.general_branches + u32::from(!choice.is_binary),
            last_branch: Reverse(Some(self.branches.len() - 1)),
        }
    }

    fn is_cut_off(&self, bound: Option<&RBig>) -> bool {
        let (Some(bound), Some(cutoff)) = (bound, self.cutoff.as_ref()) else { return false };
        bound >= cutoff
    }

    fn set_bounds(&mut self, node: &Node) -> Result<(), Exhausted> {
        self.tableau.bounds.clone_from(&self.root);
        let mut last = node.last_branch.0;
        while let Some(index) = last {
            let Branch { parent, column, upwards, value } = &self.branches[index];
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
        if !self.problem.has_doubts {
            return false;
        }
        let columns = self.problem.bounds.len();
        let steps: Terms = direction.iter().filter(|term| term.0 < columns).cloned().collect();
        let mut slope = RBig::ZERO;
        for (column, cost) in &self.problem.costs {
            if let Some((_, step)) = steps.iter().find(|step| step.0 == *column) {
                slope += cost * step;
            }
        }
        roughly(&slope).abs() <= CANCELLED * largest(&steps) * largest(&self.problem.costs)
    }

    /// Rows that were meant to be parallel meet far out, if their numbers were rounded differently.
    fn is_by_chance(&self, point: &[f64]) -> bool {
        self.problem.has_doubts
            && point.iter().any(|value| value.abs() * CANCELLED > self.problem.scale / 100.0)
    }
}

fn largest(terms: &[(usize, RBig)]) -> f64 {
    terms.iter().map(|(_, a)| roughly(a).abs()).fold(0.0, f64::max)
}

pub struct Choice {
    pub column: usize,
    pub is_binary: bool,
    /// The more promising side.
    pub upwards: bool,
    /// What rounding to that side does.
    harm: f64,
}

pub struct Brancher<'a> {
    problem: &'a ExactMip,
    /// For each column: its cost, and the rows that it stands in with its coefficient.
    costs: Vec<f64>,
    uses: Vec<Vec<(usize, f64)>>,
}

impl<'a> Brancher<'a> {
    pub fn new(problem: &'a ExactMip) -> Self {
        let mut costs = vec![0.0; problem.bounds.len()];
        for (column, cost) in &problem.costs {
            costs[*column] = roughly(cost);
        }
        let mut uses = vec![Vec::new(); problem.bounds.len()];
        for (index, row) in problem.rows.iter().enumerate() {
            for (column, a) in row.terms.iter().filter(|term| problem.integer[term.0]) {
                uses[*column].push((index, roughly(a)));
            }
        }
        Self { problem, costs, uses }
    }

    /// The fractional column that does most harm whichever way it is rounded. Binaries go first,
    /// since they switch rows on. The fraction itself says little: beside an M of 1e9, a leak of 5
    /// units is 5e-9.
    pub fn choose(&self, tableau: &Tableau) -> Option<Choice> {
        let is_fractional =
            |&column: &usize| self.problem.integer[column] && !tableau.values[column].is_int();
        let fractional = (0..self.costs.len()).filter(is_fractional);
        let choices = fractional.map(|column| self.rate(tableau, column));
        choices.max_by(|a, b| a.is_binary.cmp(&b.is_binary).then(a.harm.total_cmp(&b.harm)))
    }

    fn rate(&self, tableau: &Tableau, column: usize) -> Choice {
        let value = &tableau.values[column];
        let down = self.harm(tableau, column, roughly(&(RBig::from(value.floor()) - value)));
        let up = self.harm(tableau, column, roughly(&(RBig::from(value.ceil()) - value)));
        let Interval { lower, upper } = &self.problem.bounds[column];
        let is_binary =
            matches!((lower, upper), (Some(lower), Some(upper)) if upper - lower == RBig::ONE);
        Choice { column, is_binary, upwards: up < down, harm: down.min(up) }
    }

    /// By how much this change alone would break the rows and raise the objective.
    fn harm(&self, tableau: &Tableau, column: usize, change: f64) -> f64 {
        let excess = |&(row, a): &(usize, f64)| {
            let variable = self.costs.len() + row;
            let push = a * change;
            let Some(end) = tableau.bounds[variable].end(push > 0.0) else { return 0.0 };
            (push.abs() - (roughly(end) - roughly(&tableau.values[variable])).abs()).max(0.0)
        };
        self.uses[column].iter().map(excess).sum::<f64>() + (self.costs[column] * change).max(0.0)
    }
}

/// The values that a sum of integer columns can take: `offset` plus a multiple of `step`.
pub struct Lattice {
    offset: RBig,
    step: RBig,
}

impl Lattice {
    /// There is none if a column that is not fixed is continuous, or if all are fixed.
    pub fn of(terms: &Terms, bounds: &[Interval], integer: &[bool]) -> Option<Self> {
        let mut offset = RBig::ZERO;
        let mut step = RBig::ZERO;
        for (column, a) in terms {
            match bounds[*column].fixed() {
                Some(value) => offset += a * value,
                None if integer[*column] => step = common_divisor(&step, a),
                None => return None,
            }
        }
        (!step.is_zero()).then_some(Self { offset, step })
    }

    pub fn at_least(&self, value: &RBig) -> RBig {
        RBig::from(((value - &self.offset) / &self.step).ceil()) * &self.step + &self.offset
    }

    pub fn at_most(&self, value: &RBig) -> RBig {
        RBig::from(((value - &self.offset) / &self.step).floor()) * &self.step + &self.offset
    }

    /// Moves both ends in to the lattice. That leaves nothing of `2a − 2b = 1`, which branching
    /// never would.
    pub fn tighten(&self, range: &mut Interval) {
        range.lower = range.lower.as_ref().map(|lower| self.at_least(lower));
        range.upper = range.upper.as_ref().map(|upper| self.at_most(upper));
    }
}

/// `b` is not zero.
fn common_divisor(a: &RBig, b: &RBig) -> RBig {
    let numerator: UBig = a.numerator().gcd(b.numerator());
    let denominator = a.denominator() / a.denominator().gcd(b.denominator()) * b.denominator();
    RBig::from_parts(IBig::from(numerator), denominator)
}
