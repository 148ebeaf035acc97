//! Looks for a point that the inner model allows, and the outer one does not for any values of its
//! helpers.
//!
//! Say the inner model is 0 ≤ x ≤ 9, and the outer one is `x ≤ 4 + 5y`, `x ≥ 6y` with a binary
//! helper y:
//!
//! ```text
//! cell to search   point   witness   region that the outer model allows
//! 0 ≤ x ≤ 9        x = 0   y = 0     0 ≤ x ≤ 4
//! 4 < x ≤ 9        x = 9   y = 1     6 ≤ x ≤ 9
//! 4 < x < 6        x = 5   none      none, so x = 5 is a counterexample
//! ```
//!
//! The outer rows fall into blocks that share no helper, and each block is checked alone
//! (`escape`). A master problem proposes a point of the inner model. If the block can be satisfied
//! there, its helpers are projected away around that witness. That gives a whole region which the
//! block allows. What lies outside it is cut into cells, one for each side of the region, and each
//! is searched in turn. There are finitely many regions, so this ends in a counterexample or a
//! proof.

mod escape;
mod parts;

use rustc_hash::{FxHashMap, FxHashSet};

use super::projection::without;
use super::side::Side;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::tolerance::{ROUNDING, is_short};
use crate::mip::simplify::Ranges;
use crate::mip::{Linear, Mip, reformulate};
use crate::model::{Domain, Formula, Model, Sense, Var};
use crate::questions::decide;

/// A row's columns and the bits of its numbers, so that it can be hashed.
type Key = Vec<u64>;

#[derive(Clone)]
pub struct Containment<'a> {
    inner: &'a Side<'a>,
    /// The outer columns, and a last one for the inner objective's value.
    outer_columns: Vec<Domain>,
    outer: &'a Mip,
    /// For each of those that is not a helper: its value over the inner columns.
    images: FxHashMap<u32, Linear>,
    /// Of the inner columns.
    ranges: Ranges,
    /// The outer helpers' best values lie in these.
    outer_ranges: Ranges,
    /// The inner MIP as a model, which maximises the margin.
    master: Model,
    /// By how much the master's point lies outside the known regions.
    margin: Var,
    tolerance: f64,
    options: Options,
}

impl<'a> Containment<'a> {
    pub fn new(inner: &'a Side, outer: &'a Side, tolerance: f64) -> Self {
        let bounded = with_bounded_helpers(inner);
        let (master, margin) = master_problem(inner.model, &bounded, tolerance);
        let mut ranges = Ranges::implied(&bounded);
        ranges.push([0.0, f64::INFINITY]);
        let pairs = outer.compared.iter().zip(&inner.compared);
        let images =
            pairs.map(|(&theirs, &ours)| (theirs as u32, Linear::column(ours as u32))).collect();
        let outer_columns = outer.mip.columns.iter().copied().chain([Domain::FREE]).collect();
        let mut options = inner.options.clone();
        options.settings.epsilon = None;
        Self {
            inner,
            outer_columns,
            outer: &outer.mip,
            images,
            ranges,
            outer_ranges: Ranges::implied(&with_bounded_helpers(outer)),
            master,
            margin,
            tolerance,
            options,
        }
    }

    /// A point of the inner model that the outer one does not allow.
    pub fn point_outside(&mut self) -> Result<Option<Vec<f64>>> {
        for column in self.integer_in_outer() {
            if !self.master.domains[column].integer {
                if let Some(point) = self.fractional_point(column)? {
                    return Ok(Some(point));
                }
                self.master.domains[column].integer = true;
            }
        }
        let own_rows: FxHashSet<_> = inequalities(&self.inner.mip).map(|row| key(&row)).collect();
        let Some(anywhere) = self.solve(&self.master)? else { return Ok(None) };
        for block in self.small_blocks(|_| false) {
            let is_shared =
                block.helpers.is_empty() && own_rows.contains(&key(&self.image(&block.rows[0])));
            if !is_shared && let Some(point) = self.escape(&block, &anywhere)? {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// A point at which the inner objective, times `sign`, is lower than the outer one can be.
    pub fn better_point(&mut self, sign: f64) -> Result<Option<Vec<f64>>> {
        for column in self.integer_in_outer() {
            self.master.domains[column].integer = true;
        }
        match self.clone().better_point_by_parts(sign) {
            Err(error) if !error.is_stop() => {}
            settled => return settled,
        }
        let level = self.level_column();
        self.images.insert(level, self.inner.mip.objective.clone());
        let as_good = self.outer.objective.clone().plus(-1.0, &Linear::column(level)).scaled(sign);
        let blocks = self.blocks(Some(as_good.clone()));
        let block =
            blocks.into_iter().find(|block| block.rows.contains(&as_good)).unwrap_or_default();
        let Some(anywhere) = self.solve(&self.master)? else { return Ok(None) };
        self.escape(&block, &anywhere)
    }

    /// The outer column that stands for the inner objective's value.
    fn level_column(&self) -> u32 {
        self.outer.columns.len() as u32
    }

    /// The compared inner columns that are integers in the outer model, in that model's order.
    fn integer_in_outer(&self) -> Vec<usize> {
        let mut columns: Vec<u32> = self.images.keys().copied().collect();
        columns.retain(|&column| self.outer_columns[column as usize].integer);
        columns.sort_unstable();
        columns.iter().map(|column| self.images[column].terms[0].0 as usize).collect()
    }

    /// A point of the inner model at which this column is not whole.
    fn fractional_point(&self, column: usize) -> Result<Option<Vec<f64>>> {
        let mut master = self.master.clone();
        let fraction = master.var(column) - master.integer("", ..);
        master.require("", fraction.clone().ge(self.margin) & fraction.le(1 - self.margin));
        self.solve(&master)
    }

    /// The blocks of the outer rows and bounds, together with the row `extra`.
    fn blocks(&self, extra: Option<Linear>) -> Vec<Block> {
        let rows: Vec<Linear> =
            inequalities(self.outer).chain(finite_bounds(self.outer)).chain(extra).collect();
        Block::group(&rows, |column| !self.images.contains_key(&column))
    }

    /// The blocks of the outer rows and bounds, without the helpers that go easily and are not
    /// kept.
    fn small_blocks(&self, is_kept: impl Fn(u32) -> bool) -> Vec<Block> {
        let may_go = |helper: u32| !self.outer_columns[helper as usize].integer && !is_kept(helper);
        let mut blocks: Vec<Block> =
            self.blocks(None).into_iter().flat_map(|block| block.split(may_go)).collect();
        blocks.sort_by_key(|block| block.helpers.len());
        blocks
    }

    /// A row over the compared outer columns, as one over the inner columns. Helpers are left out.
    fn image(&self, row: &Linear) -> Linear {
        let mut image = Linear::constant(row.constant);
        let mut level_term = None;
        for &(column, a) in &row.terms {
            let Some(value) = self.images.get(&column) else { continue };
            if column == self.level_column() {
                level_term = Some((a, value));
            } else {
                image.add(a, value);
            }
        }
        match level_term {
            Some((a, objective)) => image.plus_cancelling(a, objective),
            None => image.merged(),
        }
    }

    fn solve(&self, model: &Model) -> Result<Option<Vec<f64>>> {
        let mip = reformulate(model, &self.options)?;
        // Most cells are empty for a plain reason, and this costs far less than a call of the
        // solver.
        if Ranges::implied(&mip).rule_out(&mip) {
            return Ok(None);
        }
        Ok(decide(model, &mip, &self.options)?.optimal().map(|solution| solution.values))
    }
}

/// A function's helper can always take its true value, which is also its best.
fn with_bounded_helpers(side: &Side) -> Mip {
    let mut bounded = side.mip.clone();
    for column in side.model.domains.len()..bounded.columns.len() {
        let [lower, upper] = side.mip.trace.ranges.of(column as u32);
        bounded.columns[column].lower = lower;
        bounded.columns[column].upper = upper;
    }
    bounded
}

/// A model's MIP as a model again, and one more variable for it to maximise: the margin.
fn master_problem(model: &Model, mip: &Mip, tolerance: f64) -> (Model, Var) {
    let mut master = Model::new();
    for &domain in &mip.columns {
        master.variable("", domain);
    }
    let margin = master.variable("", Domain::continuous(tolerance, tolerance.max(1.0)));
    master.optimize(Sense::Maximize, margin.into());
    for row in mip.rows() {
        let difference = row.difference().to_expr(|column| master.var(column as usize));
        master.require(
            model.part_name(row.origin.part),
            Formula::compare(difference, row.sense.relation(), 0.into()),
        );
    }
    (master, margin)
}

/// The rows, as inequalities `... <= 0`.
fn inequalities(mip: &Mip) -> impl Iterator<Item = Linear> {
    mip.rows()
        .flat_map(|row| row.sense.signs().iter().map(move |&sign| row.difference().scaled(sign)))
}

/// The columns' finite bounds, as inequalities `... <= 0`.
fn finite_bounds(mip: &Mip) -> Vec<Linear> {
    let mut bounds = Vec::new();
    for (column, domain) in mip.columns.iter().enumerate() {
        for (sign, bound) in [(-1.0, domain.lower), (1.0, domain.upper)] {
            if bound.is_finite() {
                bounds.push(Linear::column(column as u32).shifted(-bound).scaled(sign));
            }
        }
    }
    bounds
}

fn key(row: &Linear) -> Key {
    let terms = row.terms.iter().flat_map(|&(column, a)| [u64::from(column), a.to_bits()]);
    // Adding zero turns −0 into 0, whose bits differ.
    terms.chain([(row.constant + 0.0).to_bits()]).collect()
}

/// Inequalities `... <= 0` over the outer columns, and the helpers that link them.
#[derive(Default)]
pub struct Block {
    pub rows: Vec<Linear>,
    pub helpers: Vec<u32>,
    /// What eliminating helpers may leave in a constant.
    pub rounding: f64,
}

impl Block {
    /// The blocks with the fewest helpers come first.
    pub fn group(rows: &[Linear], is_helper: impl Fn(u32) -> bool) -> Vec<Block> {
        let mut rows_of = rows_by_helper(rows, is_helper);
        let mut blocks = Vec::new();
        let mut taken = vec![false; rows.len()];
        for first in 0..rows.len() {
            let mut block = Block::default();
            let mut pending = vec![first];
            while let Some(row) = pending.pop() {
                if taken[row] {
                    continue;
                }
                taken[row] = true;
                block.rows.push(rows[row].clone());
                for &(column, _) in &rows[row].terms {
                    // Removing a helper's entry means that it is followed only once.
                    if let Some(linked) = rows_of.remove(&column) {
                        block.helpers.push(column);
                        pending.extend(linked);
                    }
                }
            }
            if !block.rows.is_empty() {
                blocks.push(Block { rounding: block.own_rounding(), ..block });
            }
        }
        blocks.sort_by_key(|block| block.helpers.len());
        blocks
    }

    /// The same condition without the continuous helpers that go at no cost in rows, such as one
    /// that is only ever pushed up. What they linked falls apart.
    pub fn split(self, may_go: impl Fn(u32) -> bool) -> Vec<Block> {
        let Block { mut rows, helpers, rounding } = self;
        let mut kept = FxHashSet::default();
        for helper in helpers {
            match may_go(helper).then(|| without(&rows, helper)).flatten() {
                Some(fewer) => rows = fewer,
                None => _ = kept.insert(helper),
            }
        }
        let inheriting = |block: Block| Block { rounding: block.rounding.max(rounding), ..block };
        Block::group(&rows, |column| kept.contains(&column)).into_iter().map(inheriting).collect()
    }

    /// Short decimals come through unharmed.
    fn own_rounding(&self) -> f64 {
        if self.helpers.is_empty() {
            return 0.0;
        }
        let rows = self.rows.iter();
        let numbers =
            rows.flat_map(|row| row.terms.iter().map(|term| term.1).chain([row.constant]));
        ROUNDING * numbers.filter(|&number| !is_short(number)).map(f64::abs).fold(0.0, f64::max)
    }
}

/// The indices of the rows that each helper stands in.
fn rows_by_helper(rows: &[Linear], is_helper: impl Fn(u32) -> bool) -> FxHashMap<u32, Vec<usize>> {
    let mut rows_of = FxHashMap::<u32, Vec<usize>>::default();
    for (index, row) in rows.iter().enumerate() {
        for &(column, _) in &row.terms {
            if is_helper(column) {
                rows_of.entry(column).or_default().push(index);
            }
        }
    }
    rows_of
}
