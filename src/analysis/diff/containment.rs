//! Looks for a point that the inner model allows, and the outer one does not for any values of its helpers.
//!
//! The outer rows fall into blocks that share no helper, and each block is checked alone. A master problem
//! proposes a point of the inner model. If the block can be satisfied there, its helpers are projected away
//! around that witness. That gives a whole region which the block allows. What lies outside it is cut into cells,
//! one for each side of the region, and each is searched in turn. There are finitely many regions, so this ends
//! in a counterexample or a proof.
//!
//! Say the inner model is 0 ≤ x ≤ 9, and the outer block is `x ≤ 4 + 5y`, `x ≥ 6y`. At x = 0 the witness y = 0
//! gives the region x ≤ 4. Beyond it, x = 9 has y = 1, and the region 6 ≤ x ≤ 9. Between the two, x = 5 has none.

use rustc_hash::{FxHashMap, FxHashSet};

use super::projection::project;
use super::wall::Wall;
use super::{Side, unconfirmed};
use crate::analysis::decide;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::tolerance::{Measured, ROUNDING, is_short};
use crate::model::{Domain, Expr, Formula, Model, Sense, Var};
use crate::reformulate::{Linear, Mip, Ranges, reformulate};

/// Regions with more sides than this tend to share them, so it pays to learn which the inner model never crosses.
const MANY_SIDES: usize = 8;

/// Inequalities `... <= 0` over the outer columns, and the helpers that link them.
#[derive(Default)]
struct Block {
    rows: Vec<Linear>,
    helpers: Vec<u32>,
}

impl Block {
    /// What eliminating the helpers may leave in a constant. Short decimals come through unharmed.
    fn rounding(&self) -> f64 {
        let rows = self.rows.iter().filter(|_| !self.helpers.is_empty());
        let numbers = rows.flat_map(|row| row.terms.iter().map(|term| term.1).chain([row.constant]));
        ROUNDING * numbers.filter(|&number| !is_short(number)).map(f64::abs).fold(0.0, f64::max)
    }
}

/// A part of the inner model that no region has covered yet.
#[derive(Clone, Default)]
struct Cell {
    sides: Vec<Formula>,
    /// The keys of the walls that it lies beyond.
    crossed: Vec<Vec<u64>>,
}

pub struct Containment<'a> {
    inner: &'a Side<'a>,
    /// The outer columns, and a last one for the inner objective's value.
    outer_columns: Vec<Domain>,
    outer: &'a Mip,
    /// For each of those that is not a helper: its value over the inner columns.
    images: FxHashMap<u32, Linear>,
    ranges: Ranges,
    /// The inner MIP as a model, and the margin by which its point lies outside the known regions.
    master: Model,
    margin: Var,
    tolerance: f64,
    options: Options,
}

fn inequalities(mip: &Mip) -> impl Iterator<Item = Linear> {
    mip.rows().flat_map(|row| row.sense.signs().iter().map(move |&sign| row.difference().scaled(sign)))
}

fn key(row: &Linear) -> Vec<u64> {
    row.terms
        .iter()
        .flat_map(|&(column, a)| [column.into(), a.to_bits()])
        .chain([(row.constant + 0.0).to_bits()])
        .collect()
}

impl<'a> Containment<'a> {
    pub fn new(inner: &'a Side, outer: &'a Side, tolerance: f64) -> Self {
        let mut bounded = inner.mip.clone();
        // A function's helper can always take its true value, which is also its best.
        for column in inner.model.domains.len()..bounded.columns.len() {
            [bounded.columns[column].lower, bounded.columns[column].upper] =
                inner.mip.trace.ranges.of(column as u32);
        }
        let mut master = Model::new();
        for &domain in &bounded.columns {
            master.variable("", domain);
        }
        let margin = master.variable("", Domain::continuous(tolerance, tolerance.max(1.0)));
        master.optimize(Sense::Maximize, margin.into());
        for row in inner.mip.rows() {
            let difference = row.difference().to_expr(|column| master.var(column as usize));
            master.require(
                inner.model.part_name(row.origin.part),
                Formula::compare(difference, row.sense.relation(), 0.into()),
            );
        }
        let images = outer
            .compared
            .iter()
            .zip(&inner.compared)
            .map(|(&theirs, &ours)| (theirs as u32, Linear::column(ours as u32)))
            .collect();
        let outer_columns = outer.mip.columns.iter().copied().chain([Domain::FREE]).collect();
        let options = Options { epsilon: None, ..inner.options.clone() };
        Self {
            inner,
            outer_columns,
            outer: &outer.mip,
            images,
            ranges: Ranges::implied(&bounded),
            master,
            margin,
            tolerance,
            options,
        }
    }

    pub fn point_outside(&mut self) -> Result<Option<Vec<f64>>> {
        for (column, image) in self.sorted_images() {
            let ours = image.terms[0].0 as usize;
            if self.outer_columns[column as usize].integer && !self.master.domains[ours].integer {
                let mut fractional = self.master.clone();
                let fraction = fractional.var(ours) - fractional.integer("", ..);
                fractional.require("", fraction.clone().ge(self.margin) & fraction.le(1 - self.margin));
                if let Some(point) = self.solve(&fractional)? {
                    return Ok(Some(point));
                }
                self.master.domains[ours].integer = true;
            }
        }
        let own_rows: FxHashSet<_> = inequalities(&self.inner.mip).map(|row| key(&row)).collect();
        let Some(anywhere) = self.solve(&self.master)? else { return Ok(None) };
        for block in self.blocks(None) {
            let is_shared = block.helpers.is_empty() && own_rows.contains(&key(&self.image(&block.rows[0])));
            if let Some(point) = if is_shared { None } else { self.escape(&block, &anywhere)? } {
                return Ok(Some(point));
            }
        }
        Ok(None)
    }

    /// A point at which the inner objective, times `sign`, is lower than the outer one can be.
    pub fn better_point(&mut self, sign: f64) -> Result<Option<Vec<f64>>> {
        for (column, image) in self.sorted_images() {
            self.master.domains[image.terms[0].0 as usize].integer |=
                self.outer_columns[column as usize].integer;
        }
        let level = self.outer.columns.len() as u32;
        self.images.insert(level, self.inner.mip.objective.clone());
        let as_good = self.outer.objective.clone().plus(-1.0, &Linear::column(level)).scaled(sign);
        let block = self
            .blocks(Some(as_good.clone()))
            .into_iter()
            .find(|block| block.rows.contains(&as_good))
            .unwrap_or_default();
        self.solve(&self.master)?.map_or(Ok(None), |anywhere| self.escape(&block, &anywhere))
    }

    fn sorted_images(&self) -> Vec<(u32, Linear)> {
        let mut images: Vec<_> = self.images.clone().into_iter().collect();
        images.sort_by_key(|image| image.0);
        images
    }

    fn blocks(&self, extra: Option<Linear>) -> Vec<Block> {
        let bounds = (0..).zip(&self.outer.columns).flat_map(|(column, domain)| {
            let sides =
                [(-1.0, domain.lower), (1.0, domain.upper)].into_iter().filter(|side| side.1.is_finite());
            sides.map(move |(sign, bound)| Linear::column(column).shifted(-bound).scaled(sign))
        });
        let rows: Vec<Linear> = inequalities(self.outer).chain(bounds).chain(extra).collect();
        let helpers = |row: usize| {
            rows[row].terms.iter().map(|term| term.0).filter(|column| !self.images.contains_key(column))
        };
        let mut rows_of = FxHashMap::<u32, Vec<usize>>::default();
        for row in 0..rows.len() {
            for helper in helpers(row) {
                rows_of.entry(helper).or_default().push(row);
            }
        }
        let mut blocks = Vec::new();
        let mut taken = vec![false; rows.len()];
        for first in 0..rows.len() {
            let mut block = Block::default();
            let mut pending = vec![first];
            while let Some(row) = pending.pop() {
                if !std::mem::replace(&mut taken[row], true) {
                    block.rows.push(rows[row].clone());
                    for (helper, linked) in
                        helpers(row).filter_map(|helper| Some((helper, rows_of.remove(&helper)?)))
                    {
                        block.helpers.push(helper);
                        pending.extend(linked);
                    }
                }
            }
            blocks.extend((!block.rows.is_empty()).then_some(block));
        }
        blocks.sort_by_key(|block| block.helpers.len());
        blocks
    }

    /// A point of the inner model at which the block cannot be satisfied.
    fn escape(&self, block: &Block, anywhere: &[f64]) -> Result<Option<Vec<f64>>> {
        let rounding = block.rounding();
        let mut cells = vec![Cell::default()];
        let mut crossable = FxHashMap::default();
        while let Some(cell) = cells.pop() {
            self.options.control.check("comparing")?;
            let found =
                if cell.crossed.is_empty() { Some(anywhere.to_vec()) } else { self.point_in(&cell.sides)? };
            let Some(point) = found else { continue };
            let Some(witness) = self.witness(block, &point)? else { return Ok(Some(point)) };
            let region = project(block.rows.clone(), &block.helpers, &self.outer_columns, &witness);
            let sides =
                region.iter().map(|row| self.image(row)).map(|side| (key(&side), self.wall(&side, rounding)));
            let walls: Vec<_> = sides.filter(|(_, wall)| wall.can_be_crossed(&self.ranges)).collect();
            // A point on both sides of a wall is too close to it, and the search would come back to it for ever.
            if walls.iter().any(|(key, wall)| wall.is_crossed_at(&point) || cell.crossed.contains(key)) {
                return Err(unconfirmed());
            }
            let mut rest = cell;
            for (key, wall) in &walls {
                let [beyond, within] = wall.sides(&self.master, self.margin);
                if walls.len() > MANY_SIDES && !crossable.contains_key(key) {
                    crossable.insert(key.clone(), self.point_in(std::slice::from_ref(&beyond))?.is_some());
                }
                if crossable.get(key) != Some(&false) {
                    let mut outside = rest.clone();
                    outside.sides.push(beyond);
                    outside.crossed.push(key.clone());
                    cells.push(outside);
                    rest.sides.push(within);
                }
            }
        }
        Ok(None)
    }

    fn point_in(&self, cell: &[Formula]) -> Result<Option<Vec<f64>>> {
        let mut master = self.master.clone();
        for formula in cell {
            master.require("", formula);
        }
        self.solve(&master)
    }

    fn wall(&self, side: &Linear, rounding: f64) -> Wall {
        match self.scale(side) {
            Some(scale) => Wall::Soft { distance: side.clone().scaled(1.0 / scale), least: self.tolerance },
            None => {
                let step = self.inner.mip.trace.step_of_terms(&self.master.domains, side);
                Wall::sharp(side, step, rounding)
            }
        }
    }

    /// What the margin is multiplied by in a row over continuous variables: small coefficients shrink it.
    fn scale(&self, side: &Linear) -> Option<f64> {
        let is_continuous = |column: u32| self.inner.mip.trace.step(&self.master.domains, column).is_none();
        let sizes = side.terms.iter().filter(|term| is_continuous(term.0)).map(|term| term.1.abs());
        sizes.reduce(f64::max).map(|largest| largest.min(1.0))
    }

    /// Values of all the outer columns that satisfy the block at this inner point, to within the tolerance.
    fn witness(&self, block: &Block, point: &[f64]) -> Result<Option<Vec<f64>>> {
        let mut values = vec![0.0; self.outer_columns.len()];
        for &(column, _) in block.rows.iter().flat_map(|row| &row.terms) {
            values[column as usize] = self.images.get(&column).map_or(0.0, |image| image.value(point));
        }
        let mut model = Model::new();
        let helpers: FxHashMap<u32, Var> = block
            .helpers
            .iter()
            .map(|&column| (column, model.variable("", self.outer_columns[column as usize])))
            .collect();
        let most_slack = self.tolerance / 4.0;
        let slack = model.variable("", Domain::continuous(0.0, most_slack));
        model.optimize(Sense::Minimize, slack / self.tolerance);
        for row in &block.rows {
            let image = self.image(row);
            let allowance = self.scale(&image).unwrap_or(0.0);
            let known = image.measure(|column| Measured::number(point[column as usize]));
            let is_covered = known.rounding() <= allowance * most_slack / 2.0;
            let known = if is_covered { known.value() } else { -known.negated().at_most() };
            if block.helpers.is_empty() {
                return Ok((known <= allowance * most_slack).then_some(values));
            }
            let free = row.terms.iter().filter_map(|(column, a)| Some((*helpers.get(column)?, *a)));
            model.require("", (Expr::linear(free) + known).le(allowance * slack));
        }
        let Some(solution) = self.solve(&model)? else { return Ok(None) };
        for (&column, var) in &helpers {
            values[column as usize] = solution[var.index()];
        }
        Ok(Some(values))
    }

    /// A row over the compared outer columns, as one over the inner columns. Helpers are left out.
    fn image(&self, row: &Linear) -> Linear {
        let mut image = Linear::constant(row.constant);
        let mut compound = None;
        for &(column, a) in &row.terms {
            match self.images.get(&column) {
                Some(level) if column as usize == self.outer.columns.len() => compound = Some((a, level)),
                Some(own) => image.add(a, own),
                None => {}
            }
        }
        match compound {
            Some((a, level)) => image.plus_cancelling(a, level),
            None => image.merged(),
        }
    }

    fn solve(&self, model: &Model) -> Result<Option<Vec<f64>>> {
        let mip = reformulate(model, &self.options)?;
        // Most cells are empty for a plain reason, and this costs far less than a call of the solver.
        if Ranges::implied(&mip).rule_out(&mip) {
            return Ok(None);
        }
        Ok(decide(model, &mip, &self.options)?.optimal().map(|solution| solution.values))
    }
}
