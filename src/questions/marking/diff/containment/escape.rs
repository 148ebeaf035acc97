//! Checks one block: covers the inner model with regions that the block allows, until either
//! nothing is left or a point turns up that the block does not allow.

use rustc_hash::FxHashMap;

use super::{Block, Containment, Key, key};
use crate::base::error::Result;
use crate::base::tolerance::Measured;
use crate::mip::Linear;
use crate::model::{Domain, Expr, Formula, Model, Sense, Var};
use crate::questions::marking::diff::projection::project;
use crate::questions::marking::diff::unconfirmed;
use crate::questions::marking::diff::wall::Wall;

/// Regions with more sides than this tend to share them, so it pays to learn which the inner model
/// never crosses.
const MANY_SIDES: usize = 8;

/// A part of the inner model that no region has covered yet.
#[derive(Clone, Default)]
struct Cell {
    sides: Vec<Formula>,
    /// The keys of the walls that it lies beyond.
    crossed: Vec<Key>,
}

struct EscapeSearch {
    cells: Vec<Cell>,
    /// For each wall that has been asked about: whether the inner model has a point beyond it.
    crossable: FxHashMap<Key, bool>,
}

impl Containment<'_> {
    /// A point of the inner model at which the block cannot be satisfied. The search starts from
    /// `anywhere`, which is any point of the inner model.
    pub(super) fn escape(&self, block: &Block, anywhere: &[f64]) -> Result<Option<Vec<f64>>> {
        let mut search =
            EscapeSearch { cells: vec![Cell::default()], crossable: FxHashMap::default() };
        while let Some(cell) = search.cells.pop() {
            self.options.control.check("comparing")?;
            let found = if cell.crossed.is_empty() {
                Some(anywhere.to_vec())
            } else {
                self.point_in(&cell.sides)?
            };
            let Some(point) = found else { continue };
            let Some(witness) = self.witness(block, &point, None)? else { return Ok(Some(point)) };
            let region = project(block.rows.clone(), &block.helpers, &self.outer_columns, &witness);
            let walls = self.walls(&region, block.rounding);
            // A point on both sides of a wall is too close to it, and the search would come back to
            // it for ever.
            for (key, wall) in &walls {
                if wall.is_crossed_at(&point) || cell.crossed.contains(key) {
                    return Err(unconfirmed());
                }
            }
            self.cut_up(cell, &walls, &mut search)?;
        }
        Ok(None)
    }

    /// Adds a cell for each wall: what lies beyond it, and within the walls before it.
    fn cut_up(
        &self,
        mut rest: Cell,
        walls: &[(Key, Wall)],
        search: &mut EscapeSearch,
    ) -> Result<()> {
        for (key, wall) in walls {
            let [beyond, within] = wall.sides(&self.master, self.margin);
            if walls.len() > MANY_SIDES && !search.crossable.contains_key(key) {
                let is_crossable = self.point_in(std::slice::from_ref(&beyond))?.is_some();
                search.crossable.insert(key.clone(), is_crossable);
            }
            if search.crossable.get(key) == Some(&false) {
                continue;
            }
            let mut outside = rest.clone();
            outside.sides.push(beyond);
            outside.crossed.push(key.clone());
            search.cells.push(outside);
            rest.sides.push(within);
        }
        Ok(())
    }

    fn point_in(&self, cell: &[Formula]) -> Result<Option<Vec<f64>>> {
        let mut master = self.master.clone();
        for formula in cell {
            master.require("", formula);
        }
        self.solve(&master)
    }

    /// The sides of a region over the inner columns, except those that the ranges never reach.
    pub(super) fn walls(&self, region: &[Linear], rounding: f64) -> Vec<(Key, Wall)> {
        let mut walls = Vec::new();
        for row in region {
            let side = self.image(row);
            let wall = self.wall(&side, rounding);
            if wall.can_be_crossed(&self.ranges) {
                walls.push((key(&side), wall));
            }
        }
        walls
    }

    fn wall(&self, side: &Linear, rounding: f64) -> Wall {
        match self.scale(side) {
            Some(scale) => {
                Wall::Soft { distance: side.clone().scaled(1.0 / scale), least: self.tolerance }
            }
            None => {
                let step = self.inner.mip.trace.steps.of_terms(&self.master.domains, side);
                Wall::sharp(side, step, rounding)
            }
        }
    }

    /// What the margin is multiplied by in a row over continuous variables: small coefficients
    /// shrink it.
    fn scale(&self, side: &Linear) -> Option<f64> {
        let is_continuous =
            |column: u32| self.inner.mip.trace.step(&self.master.domains, column).is_none();
        let sizes = side.terms.iter().filter(|term| is_continuous(term.0)).map(|term| term.1.abs());
        sizes.reduce(f64::max).map(|largest| largest.min(1.0))
    }

    /// Values of all the outer columns that satisfy the block at this inner point, to within the
    /// tolerance, and at the least cost if one is given.
    pub(super) fn witness(
        &self,
        block: &Block,
        point: &[f64],
        cost: Option<&Linear>,
    ) -> Result<Option<Vec<f64>>> {
        let mut values = vec![0.0; self.outer_columns.len()];
        for &(column, _) in block.rows.iter().flat_map(|row| &row.terms) {
            if let Some(image) = self.images.get(&column) {
                values[column as usize] = image.value(point);
            }
        }
        let mut model = Model::new();
        let helpers: FxHashMap<u32, Var> = block
            .helpers
            .iter()
            .map(|&column| (column, model.variable("", self.outer_columns[column as usize])))
            .collect();
        let most_slack = self.tolerance / 4.0;
        let slack = model.variable("", Domain::continuous(0.0, most_slack));
        let cost = cost.map(|cost| cost.to_expr(|column| helpers[&column]));
        model.optimize(Sense::Minimize, cost.unwrap_or(slack / self.tolerance));
        for row in &block.rows {
            let image = self.image(row);
            let allowance = self.scale(&image).unwrap_or(0.0);
            let known = lenient_value(&image, point, allowance * most_slack);
            // A block without helpers is a single row.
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
}

/// A row's value at a point if half the `room` covers its rounding, else the least that it may be.
fn lenient_value(row: &Linear, point: &[f64], room: f64) -> f64 {
    let measured = row.measure(|column| Measured::number(point[column as usize]));
    if measured.rounding() <= room / 2.0 { measured.value() } else { -measured.negated().at_most() }
}
