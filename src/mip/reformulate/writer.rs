//! Statements in, a [`Mip`] out. This is the one place where a row or a column is added.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::draft::Draft;
use super::hull::{self, Hull, Rest};
use super::selectors::{self, always, is_always};
use super::{BigM, Branch, Disjunction, Trace, Unmerged, big_m, implied};
use crate::base::deep;
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::mip::problem::{Mip, Origin, Rule};
use crate::mip::simplify::{
    Condition, Fault, Helper, Linear, Meter, RowSense, Statement, Variables, literal_value,
};
use crate::model::Sense;

type Result<T> = std::result::Result<T, Fault>;

/// A disjunction with fewer branches is cheap for the solver, and is not recorded.
const WIDE: usize = 12;

pub struct Writer<'a> {
    options: &'a Options,
    /// Shared until the first column is added.
    columns: Arc<Variables>,
    /// It gets its columns and its trace at the end.
    mip: Mip,
    trace: Trace,
    /// What the rows that are being written come from, with the rule of those that are plain.
    origin: Origin,
    /// Selectors and copies come between the statements' helpers, so those get new numbers.
    numbering: Numbering,
    meter: Meter<'a>,
}

struct Numbering {
    declared: u32,
    helper_columns: Vec<u32>,
}

impl Numbering {
    fn column(&self, variable: u32) -> u32 {
        match variable.checked_sub(self.declared) {
            Some(helper) => self.helper_columns[helper as usize],
            None => variable,
        }
    }

    fn changes_nothing(&self) -> bool {
        let next_variable = self.declared + self.helper_columns.len() as u32;
        self.helper_columns.last().is_none_or(|last| last + 1 == next_variable)
    }
}

impl<'a> Writer<'a> {
    pub fn new(declared: Arc<Variables>, options: &'a Options) -> Self {
        Self {
            options,
            numbering: Numbering { declared: declared.count(), helper_columns: Vec::new() },
            columns: declared,
            mip: Mip::default(),
            trace: Trace::default(),
            origin: Origin::EXTRA,
            meter: Meter::new(options),
        }
    }

    /// Goes on with the ranges that the rows so far imply, and returns the variables with those.
    pub fn imply_bounds(&mut self) -> Arc<Variables> {
        let ranges = implied::propagated(&self.mip, &self.columns.domains);
        Arc::make_mut(&mut self.columns).ranges = ranges;
        Arc::clone(&self.columns)
    }

    pub fn write(
        &mut self,
        origin: Origin,
        statements: impl IntoIterator<Item = Statement>,
    ) -> Result<()> {
        self.origin = origin;
        for mut statement in statements {
            if !self.numbering.changes_nothing() {
                statement.renumber(&|variable| self.numbering.column(variable));
            }
            self.statement(statement)?;
        }
        Ok(())
    }

    pub fn optimize(&mut self, sense: Sense, mut objective: Linear) {
        objective.renumber(&|variable| self.numbering.column(variable));
        self.mip.sense = sense;
        self.mip.objective = objective;
    }

    pub fn finish(mut self, epsilon: Option<f64>) -> Mip {
        let Variables { domains, ranges, steps, .. } = Arc::unwrap_or_clone(self.columns);
        self.mip.columns = domains;
        self.mip.trace = Arc::new(Trace { ranges, steps, epsilon, ..self.trace });
        self.mip
    }

    fn statement(&mut self, statement: Statement) -> Result<()> {
        match statement {
            Statement::Introduce(helper) => {
                let column = self.column(helper);
                self.numbering.helper_columns.push(column);
                Ok(())
            }
            Statement::Cap(column) => {
                let columns = Arc::make_mut(&mut self.columns);
                columns.domains[column as usize].upper = columns.ranges.of(column)[1];
                Ok(())
            }
            Statement::Compare { difference, sense, purpose } => {
                self.row(Draft::new(difference, sense, purpose.into()))
            }
            Statement::LooseEquation { difference, error } => {
                self.trace.loose_equations.push((self.mip.size().rows, error));
                self.row(Draft::new(difference, RowSense::Eq, Rule::Linear))
            }
            Statement::Require(condition) => self.enforce(condition, &always()),
            // The guard may be 0, which makes a disjunction of any condition.
            Statement::Implies { variable, truth, condition } => {
                let guard = literal_value(variable, truth);
                match condition {
                    Condition::Any(branches) => self.clause(branches, &guard),
                    single => self.disjunction(vec![single], &guard),
                }
            }
            Statement::Follows { margin, idle, shortfall } => {
                self.row(big_m::following(margin, &idle, shortfall, &self.columns)?)
            }
        }
    }

    /// Where the guard is 1, the condition holds.
    fn enforce(&mut self, condition: Condition, guard: &Linear) -> Result<()> {
        match condition {
            Condition::Inequality(excess) => self.guarded(*excess, guard),
            Condition::Equation(difference) if is_always(guard) => {
                self.row(Draft::new(*difference, RowSense::Eq, Rule::Linear))
            }
            Condition::Equation(difference) => {
                self.guarded(difference.clone().scaled(-1.0), guard)?;
                self.guarded(*difference, guard)
            }
            Condition::Literal(column, truth) => {
                self.row(selectors::at_least(literal_value(column, truth), guard))
            }
            Condition::All(items) => {
                for item in items {
                    deep(|| self.enforce(item, guard))?;
                }
                Ok(())
            }
            Condition::Any(branches) => self.clause(branches, guard),
        }
    }

    fn guarded(&mut self, excess: Linear, guard: &Linear) -> Result<()> {
        match big_m::guarded(excess, guard, &self.columns)? {
            Some(row) => self.row(row),
            None => Ok(()),
        }
    }

    fn clause(&mut self, mut branches: Vec<Condition>, guard: &Linear) -> Result<()> {
        let unmet = selectors::without_literals(&mut branches, guard);
        if branches.is_empty() {
            return self.row(Draft::new(unmet.scaled(-1.0), RowSense::Ge, Rule::Clause));
        }
        self.disjunction(branches, &unmet.merged())
    }

    fn disjunction(&mut self, mut branches: Vec<Condition>, guard: &Linear) -> Result<()> {
        let is_hull = hull::suits(&branches, self.options.settings.logic, &self.columns);
        if branches.len() == 1 && !is_hull {
            return self.enforce(branches.remove(0), guard);
        }
        let guard = self.zero_or_one(guard)?;
        let selectors = self.selectors(branches.len() as u32, &guard)?;
        self.record_if_widest(&branches, &selectors, &guard);
        if is_hull {
            let hull = Hull { selectors: &selectors, guard: &guard, copies: BTreeMap::new() };
            return self.hull(hull, branches);
        }
        for (branch, selector) in branches.into_iter().zip(&selectors) {
            self.enforce(branch, selector)?;
        }
        Ok(())
    }

    fn zero_or_one(&mut self, guard: &Linear) -> Result<Linear> {
        if !selectors::can_be_negative(guard) {
            return Ok(guard.clone());
        }
        let binary = Linear::column(self.column(Helper::binary()));
        self.row(selectors::at_least(binary.clone(), guard))?;
        Ok(binary)
    }

    fn selectors(&mut self, branches: u32, guard: &Linear) -> Result<Vec<Linear>> {
        let selectors = selectors::selectors(branches, guard, self.columns.count());
        for _ in 0..selectors.binaries {
            self.column(Helper::binary());
        }
        if let Some(row) = selectors.row {
            self.row(row)?;
        }
        Ok(selectors.values)
    }

    fn hull(&mut self, mut hull: Hull, branches: Vec<Condition>) -> Result<()> {
        for column in hull::coupled_columns(&branches) {
            hull.copies.insert(column, self.columns.count());
            let (copies, rows) = hull.split(column, &self.columns);
            for domain in copies {
                self.column(Helper::within(domain));
            }
            for row in rows {
                self.row(row)?;
            }
        }
        let mut bounds = Vec::new();
        for (branch, condition) in (0..).zip(branches) {
            for conjunct in condition.into_conjuncts() {
                match hull.restate(conjunct, branch, &mut bounds) {
                    Rest::Nothing => {}
                    Rest::Row(row) => self.row(row)?,
                    Rest::Nested(nested) => {
                        deep(|| self.enforce(nested, &hull.selectors[branch as usize]))?;
                    }
                }
            }
        }
        bounds.sort_by_key(hull::BranchBound::key);
        for group in bounds.chunk_by(|a, b| a.key() == b.key()) {
            self.row(hull.aggregate(group, &self.columns)?)?;
        }
        Ok(())
    }

    fn record_if_widest(&mut self, branches: &[Condition], selectors: &[Linear], guard: &Linear) {
        let widest = self.trace.widest.as_ref().map_or(WIDE - 1, |widest| widest.branches.len());
        if branches.len() <= widest {
            return;
        }
        let branches = branches.iter().zip(selectors).map(|(condition, selector)| Branch {
            selector: selector.terms[0].0,
            bounds: hull::bounds_in(condition),
        });
        let branches = branches.collect();
        self.trace.widest =
            Some(Disjunction { part: self.origin.part, guard: guard.clone(), branches });
    }

    fn column(&mut self, helper: Helper) -> u32 {
        Arc::make_mut(&mut self.columns).add(helper)
    }

    fn row(&mut self, draft: Draft) -> Result<()> {
        let row = self.mip.size().rows;
        if let Some((value, excess)) = draft.big_m {
            self.trace.big_ms.push(BigM { row, value, excess });
        }
        if let Some((plain, switched)) = draft.unmerged {
            self.trace.unmerged.push(Unmerged { row, plain, switched });
        }
        let difference = draft.difference.merged();
        difference.check_finite()?;
        self.meter.spend(difference.terms.len(), self.columns.domains.len())?;
        let rule = if draft.rule == Rule::Linear { self.origin.rule } else { draft.rule };
        self.mip.add_row(&difference, draft.sense, Origin { rule, ..self.origin });
        Ok(self.options.settings.limits.check(Limit::Nonzeros, self.mip.size().nonzeros)?)
    }
}
