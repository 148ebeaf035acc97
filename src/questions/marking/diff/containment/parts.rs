//! Compares objectives that are sums over many small blocks, such as a fixed charge for each
//! period.
//!
//! Taken as one block, twelve periods of two cases each have 4,096 regions. Apart, they have 24.
//! So each block b gets a variable v for its cost, with a cut for each region that is known:
//!
//! ```text
//! in the region make ≤ 0       v ≤ 0
//! in the region make ≥ 30      v ≤ 120
//! ```
//!
//! If no inner point has Σ v above its own objective, the outer model is nowhere dearer. Else each
//! block adds the region of its cheapest witness there. If none is new, the point is a
//! counterexample. This is Benders' method, with a cut for each block.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Block, Containment, Key, key};
use crate::base::error::{Error, ErrorKind, Result};
use crate::mip::Linear;
use crate::model::{Domain, Expr, Formula, Model, Var};
use crate::questions::marking::diff::projection::project;

/// A block with no more binaries than this has few regions as it is.
const FEW_BINARIES: usize = 6;

struct Part {
    block: Block,
    /// Over its helpers.
    cost: Linear,
    /// Stands for its least cost, once that has an upper bound.
    value: Option<Var>,
    regions: FxHashSet<Vec<Key>>,
}

impl Containment<'_> {
    /// As [`Containment::better_point`]. An error of another kind than a stop only says that the
    /// models do not suit this method.
    pub(super) fn better_point_by_parts(mut self, sign: f64) -> Result<Option<Vec<f64>>> {
        let cost = self.outer.objective.clone().scaled(sign);
        let was_forced = self.adopt_forced_helpers(&cost)?;
        let mut parts = self.parts(&cost);
        // A helper that stands in no row is in no part.
        let priced = cost.terms.iter().filter(|term| !self.images.contains_key(&term.0)).count();
        let is_covered = parts.iter().map(|part| part.cost.terms.len()).sum::<usize>() == priced;
        if !is_covered || (parts.len() < 2 && !was_forced) {
            return Err(unsuited());
        }
        let lead = self.image(&cost).plus_cancelling(-sign, &self.inner.mip.objective);
        let lead = lead.to_expr(|column| self.master.var(column as usize));
        let Some(mut point) = self.solve(&self.master)? else { return Ok(None) };
        let mut is_first = true;
        loop {
            self.options.control.check("comparing")?;
            let mut has_learnt = std::mem::take(&mut is_first);
            for part in &mut parts {
                has_learnt |= self.learn(part, &point)?;
            }
            if !has_learnt {
                return Ok(Some(point));
            }
            let mut master = self.master.clone();
            let values: Expr = parts.iter().filter_map(|part| part.value).sum();
            master.require("", (values + &lead).ge(self.margin));
            match self.solve(&master)? {
                Some(found) => point = found,
                None => return Ok(None),
            }
        }
    }

    /// The blocks that have a cost.
    fn parts(&self, cost: &Linear) -> Vec<Part> {
        let prices: FxHashMap<u32, f64> = cost.terms.iter().copied().collect();
        let part = |block: Block| {
            let priced =
                block.helpers.iter().filter_map(|helper| Some((*helper, *prices.get(helper)?)));
            let cost = Linear::sum(priced).merged();
            (!cost.terms.is_empty()).then(|| Part {
                block,
                cost,
                value: None,
                regions: FxHashSet::default(),
            })
        };
        self.small_blocks(|helper| prices.contains_key(&helper))
            .into_iter()
            .filter_map(part)
            .collect()
    }

    /// Adds the cut for the block's cheapest witness at this point. False if that is known.
    fn learn(&mut self, part: &mut Part, point: &[f64]) -> Result<bool> {
        let level = self.level_column();
        let mut witness =
            self.witness(&part.block, point, Some(&part.cost))?.ok_or_else(unsuited)?;
        witness[level as usize] = part.cost.value(&witness);
        let mut rows = part.block.rows.clone();
        rows.push(part.cost.clone().plus(-1.0, &Linear::column(level)));
        let region = project(rows, &part.block.helpers, &self.outer_columns, &witness);

        // In the region, the cost is at most the largest of the pieces.
        let of_level =
            |row: &Linear| row.terms.iter().find(|term| term.0 == level).map(|term| -term.1);
        let pieces =
            region.iter().filter_map(|row| Some(self.image(row).scaled(1.0 / of_level(row)?)));
        let pieces: Vec<Linear> = pieces.collect();
        let sides: Vec<Linear> = region.into_iter().filter(|row| of_level(row).is_none()).collect();
        let walls = self.walls(&sides, part.block.rounding);
        let keys = walls
            .iter()
            .map(|(key, _)| key.clone())
            .chain([Key::new()])
            .chain(pieces.iter().map(key));
        if !part.regions.insert(keys.collect()) {
            // A point beyond a wall of its own region has not been cut off by it.
            let is_astray = walls.iter().any(|(_, wall)| wall.is_crossed_at(point));
            return if is_astray { Err(unsuited()) } else { Ok(false) };
        }
        let value = match part.value {
            Some(value) => value,
            None => {
                let of_pieces = pieces.iter().map(|piece| self.ranges.most(piece)).reduce(f64::max);
                let most = of_pieces
                    .filter(|_| walls.is_empty())
                    .unwrap_or(self.outer_ranges.most(&part.cost));
                *part.value.insert(self.add_column(Domain::continuous(f64::NEG_INFINITY, most)))
            }
        };
        let master = &self.master;
        let beyond =
            walls.iter().map(|(_, wall)| wall.sides(master, self.margin)).map(|[beyond, _]| beyond);
        let covered = pieces
            .iter()
            .map(|piece| value.le(piece.to_expr(|column| master.var(column as usize))));
        let cut = Formula::any(beyond.chain(covered));
        self.master.require("", cut);
        Ok(true)
    }

    /// A binary that has only one possible value at each point is as good as a compared variable,
    /// and no longer links the blocks that it stands in. Returns whether there was any.
    fn adopt_forced_helpers(&mut self, cost: &Linear) -> Result<bool> {
        let is_binary = |helper: &&u32| self.outer_columns[**helper as usize].is_zero_one();
        let binaries =
            |part: &Part| part.block.helpers.iter().filter(is_binary).copied().collect::<Vec<_>>();
        let linking = self
            .parts(cost)
            .iter()
            .map(binaries)
            .filter(|all| all.len() > FEW_BINARIES)
            .flatten()
            .collect::<FxHashSet<_>>();
        let mut was_forced = false;
        for block in self.small_blocks(|_| false) {
            let mut forced = Vec::new();
            for &helper in block.helpers.iter().filter(|helper| linking.contains(helper)) {
                let mut twice = self.master.clone();
                let [first, second] = [(); 2].map(|()| self.embed(&block, &mut twice)[&helper]);
                twice.require("", first.ge(1) & second.le(0));
                forced.extend(self.solve(&twice)?.is_none().then_some(helper));
            }
            if !forced.is_empty() {
                let mut master = self.master.clone();
                let helpers = self.embed(&block, &mut master);
                for domain in &master.domains[self.master.domains.len()..] {
                    self.ranges.push([domain.lower, domain.upper]);
                }
                self.master = master;
                self.images.extend(
                    forced
                        .iter()
                        .map(|helper| (*helper, Linear::column(helpers[helper].index() as u32))),
                );
                was_forced = true;
            }
        }
        Ok(was_forced)
    }

    /// Adds the block's rows to a model over the inner columns, with new variables for its helpers.
    fn embed(&self, block: &Block, model: &mut Model) -> FxHashMap<u32, Var> {
        let fresh =
            |&helper: &u32| (helper, model.variable("", self.outer_columns[helper as usize]));
        let helpers: FxHashMap<u32, Var> = block.helpers.iter().map(fresh).collect();
        for row in &block.rows {
            let own = row.terms.iter().filter_map(|(column, a)| Some((*helpers.get(column)?, *a)));
            let known = self.image(row).to_expr(|column| model.var(column as usize));
            model.require("", (Expr::linear(own) + known).le(0));
        }
        helpers
    }

    fn add_column(&mut self, domain: Domain) -> Var {
        self.ranges.push([domain.lower, domain.upper]);
        self.master.variable("", domain)
    }
}

fn unsuited() -> Error {
    Error::new(ErrorKind::Unproved, "the objective is not a sum of small parts")
}
