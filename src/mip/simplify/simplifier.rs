//! Walks a formula from the top, and hands each part to its rewrite.
//!
//! It keeps what the rewrites must not: the helpers so far, so that equal functions share one.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compare::{self, Difference};
use super::equivalence::{BothWays, equivalent};
use super::indicators::Indicators;
use super::strict::Tightener;
use super::{
    Condition, Fault, Helper, Linear, Meter, Purpose, RowSense, Statement, Strictness, Variables,
    choice, different, literal_value, max,
};
use crate::base::deep;
use crate::base::limits::Limit;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::{lost_in_sum, snapped, sum};
use crate::model::{
    Comparison, Compound, Estimate, Expr, Formula, Function, Model, Node, Objective, Relation,
    Sense, Shared, Var,
};

type Result<T> = std::result::Result<T, Fault>;

pub struct Simplifier<'a> {
    model: &'a Model,
    options: &'a Options,
    /// Shared until the first helper is added.
    variables: Arc<Variables>,
    /// Each function's helper, and the kind of estimate that the statements so far make it.
    helpers: FxHashMap<Shared<Function>, (u32, Estimate)>,
    /// The integers whose comparisons with a value go through [`Indicators`].
    enumerated: FxHashSet<Var>,
    indicators: FxHashMap<u32, Indicators>,
    tightener: Tightener<'a>,
    statements: Vec<Statement>,
    meter: Meter<'a>,
}

impl<'a> Simplifier<'a> {
    pub fn new(
        model: &'a Model,
        enumerated: &[Var],
        variables: Arc<Variables>,
        strictness: Strictness,
        options: &'a Options,
    ) -> Self {
        Self {
            model,
            options,
            variables,
            helpers: FxHashMap::default(),
            enumerated: enumerated.iter().copied().collect(),
            indicators: FxHashMap::default(),
            tightener: Tightener::new(
                strictness,
                options.takes(Shortcut::SkippedValues).then_some(model),
            ),
            statements: Vec::new(),
            meter: Meter::new(options),
        }
    }

    /// Goes on with the same variables in tighter ranges. There must be no helper yet.
    pub fn assume(&mut self, variables: Arc<Variables>) {
        self.variables = variables;
    }

    /// The epsilon, if a statement depends on it.
    pub fn used_epsilon(&self) -> Option<f64> {
        self.tightener.used_epsilon()
    }

    /// Statements that say that the formula holds.
    pub fn constraint(&mut self, formula: &Formula) -> Result<impl Iterator<Item = Statement>> {
        if let Node::Compound(node, sign) = &formula.0
            && let Compound::Compare(comparison) = &**node
        {
            self.written(comparison, comparison.relation.signed(*sign))?;
        } else {
            let condition = self.condition(formula, true, false)?;
            self.statements.push(Statement::Require(condition));
        }
        Ok(self.statements.drain(..))
    }

    /// Statements that tie down the helper for one function in the objective.
    pub fn objective_term(
        &mut self,
        (function, a): &(Shared<Function>, f64),
        sense: Sense,
    ) -> Result<impl Iterator<Item = Statement>> {
        self.term(function, estimate_for(sense).times(*a))?;
        Ok(self.statements.drain(..))
    }

    /// A linear objective with the same optimum. Each of its functions must have been stated.
    pub fn objective(&mut self, goal: &Objective) -> Result<Linear> {
        self.linearize(&goal.expr, estimate_for(goal.sense))
    }

    /// A formula as 0 or 1. It must already have stood in an equation.
    pub fn truth_value(&mut self, formula: &Formula) -> Result<Linear> {
        self.linearize(&formula.into(), Estimate::Exact)
    }

    pub fn spend(&mut self, work: usize) -> Result<()> {
        Ok(self.meter.spend(work, self.variables.domains.len())?)
    }

    /// A comparison that must always hold keeps its sides, so that its dual has the expected sign.
    fn written(&mut self, comparison: &Comparison, relation: Relation) -> Result<()> {
        let Some(sense) = RowSense::of(relation) else {
            let statement = match self.compare(&comparison.left, relation, comparison.right)? {
                Condition::Inequality(tight) => {
                    Statement::compare(*tight, RowSense::Le, Purpose::Strict)
                }
                other => Statement::Require(other),
            };
            self.statements.push(statement);
            return Ok(());
        };
        let difference = self.difference(&comparison.left, relation, comparison.right)?;
        if difference.lost == 0.0 {
            self.statements.push(Statement::compare(difference.linear, sense, Purpose::Written));
        } else {
            self.statements.extend(compare::loosened(difference, sense, &self.variables));
        }
        Ok(())
    }

    /// The formula, or its negation. `doubled` says that an equivalence above asks for both.
    fn condition(&mut self, formula: &Formula, positive: bool, doubled: bool) -> Result<Condition> {
        self.spend(1)?;
        match &formula.0 {
            Node::Constant(truth) => Ok(Condition::constant(*truth == positive)),
            Node::Literal(var, sign) => {
                let variable = self.number_of(*var)?;
                if !var.is_zero_one() {
                    return Err(Fault::NotBinary(var.index()));
                }
                Ok(Condition::Literal(variable, *sign == positive))
            }
            Node::Compound(node, sign) => deep(|| self.compound(node, *sign == positive, doubled)),
        }
    }

    fn compound(
        &mut self,
        node: &Shared<Compound>,
        positive: bool,
        doubled: bool,
    ) -> Result<Condition> {
        match &**node {
            Compound::Compare(comparison) => match self.indicated(comparison) {
                Some((Some(binary), truth)) => Ok(Condition::Literal(binary, truth == positive)),
                Some((None, truth)) => Ok(Condition::constant(truth != positive)),
                None => {
                    let Comparison { left, relation, right } = comparison;
                    self.compare(left, relation.signed(positive), *right)
                }
            },
            Compound::All(items) => self.junction(items, positive, positive, doubled),
            Compound::Any(items) => self.junction(items, !positive, positive, doubled),
            // Written out, nested equivalences would double at each level. A shared helper stands
            // in.
            Compound::Iff(..) if doubled => {
                let truth =
                    Shared::new(Function::Truth(Formula(Node::Compound(node.clone(), true))));
                let estimate = if positive { Estimate::Under } else { Estimate::Over };
                Ok(Condition::Literal(self.helper(&truth, estimate)?, positive))
            }
            Compound::Iff([left, right]) => {
                Ok(equivalent(self.both_ways(left, true)?, self.both_ways(right, positive)?))
            }
            Compound::AllDifferent(items) => self.all_different(items, positive),
            Compound::Global(..) => Err(Fault::Undecomposed),
        }
    }

    fn junction(
        &mut self,
        items: &[Formula],
        is_all: bool,
        positive: bool,
        doubled: bool,
    ) -> Result<Condition> {
        let items = items.iter().map(|item| self.condition(item, positive, doubled));
        Ok(Condition::junction(items.collect::<Result<_>>()?, is_all))
    }

    fn both_ways(&mut self, formula: &Formula, positive: bool) -> Result<BothWays> {
        let holds = self.condition(formula, positive, true)?;
        let fails = self.condition(formula, !positive, true)?;
        Ok(BothWays { holds, fails })
    }

    fn compare(&mut self, left: &Expr, relation: Relation, right: f64) -> Result<Condition> {
        let difference = self.difference(left, relation, right)?;
        difference.linear.check_finite()?;
        compare::condition(difference, relation, &self.variables, &mut self.tightener)
    }

    fn difference(&mut self, left: &Expr, relation: Relation, right: f64) -> Result<Difference> {
        let linear = self.linearize(left, Estimate::safe_for(relation))?.shifted(-right);
        Ok(Difference { linear, lost: lost_in_sum(left.constant, -right) })
    }

    fn all_different(&mut self, items: &[Expr], positive: bool) -> Result<Condition> {
        self.options.settings.limits.check(Limit::Nonzeros, items.len().saturating_pow(2))?;
        if positive
            && let Some(shifted) = different::with_few_values(items, self.model, &self.variables)
        {
            let items: Vec<_> = shifted
                .iter()
                .map(|item| (self.indicators(item.variable, Purpose::AllDifferent), item.shift))
                .collect();
            return Ok(different::each_value_once(&items, &self.variables));
        }
        let mut pairs = Vec::new();
        for difference in different::pairs(items) {
            self.spend(4)?;
            pairs.push(self.compare(&difference, Relation::Ne.signed(positive), 0.0)?);
        }
        Ok(Condition::junction(pairs, positive))
    }

    /// For `x = v` or `x <> v` on an enumerated x: the binary for v, unless x cannot take it, and
    /// that binary's value where the comparison holds.
    fn indicated(&mut self, comparison: &Comparison) -> Option<(Option<u32>, bool)> {
        let Comparison { left, relation, right } = comparison;
        let [(var, a)] = left.terms[..] else { return None };
        let variable = var.index() as u32;
        let applies = matches!(relation, Relation::Eq | Relation::Ne)
            && left.functions.is_empty()
            && self.enumerated.contains(&var)
            && Indicators::suit(variable, &self.variables);
        let value = snapped(sum(*right, -left.constant) / a);
        let is_equation = *relation == Relation::Eq;
        (applies && value.is_finite())
            .then(|| (self.indicators(variable, Purpose::Values).of(value), is_equation))
    }

    fn indicators(&mut self, variable: u32, purpose: Purpose) -> Indicators {
        if let Some(&known) = self.indicators.get(&variable) {
            return known;
        }
        let indicators = Indicators::next_for(variable, &self.variables);
        for _ in 0..indicators.count {
            self.introduce(Helper::binary());
        }
        self.statements.extend(indicators.tied_to(variable, purpose));
        self.indicators.insert(variable, indicators);
        indicators
    }

    /// The expression with a helper in the place of each function.
    fn linearize(&mut self, expr: &Expr, estimate: Estimate) -> Result<Linear> {
        let mut linear = Linear::constant(expr.constant);
        linear.terms.reserve(expr.len());
        for &(var, a) in &expr.terms {
            linear.terms.push((self.number_of(var)?, a));
        }
        for (function, a) in &expr.functions {
            linear.add(*a, &self.term(function, estimate.times(*a))?);
        }
        let linear = linear.merged();
        linear.check_finite()?;
        Ok(linear)
    }

    fn term(&mut self, function: &Shared<Function>, estimate: Estimate) -> Result<Linear> {
        if let Function::Truth(Formula(Node::Compound(node, true))) = &**function
            && let Compound::Compare(comparison) = &**node
            && let Some((binary, truth)) = self.indicated(comparison)
        {
            let otherwise = Linear::constant(f64::from(!truth));
            return Ok(binary.map_or(otherwise, |binary| literal_value(binary, truth)));
        }
        self.helper(function, estimate).map(Linear::column)
    }

    /// The function's helper, tied down so that it is at least this kind of estimate.
    fn helper(&mut self, function: &Shared<Function>, estimate: Estimate) -> Result<u32> {
        if estimate == Estimate::Exact {
            self.helper(function, Estimate::Over)?;
            return self.helper(function, Estimate::Under);
        }
        let known = match self.helpers.get(function) {
            Some(&(helper, so_far)) if so_far == estimate || so_far == Estimate::Exact => {
                return Ok(helper);
            }
            other => other.map(|&(helper, _)| helper),
        };
        self.spend(1)?;
        let helper = deep(|| match &**function {
            Function::Truth(formula) => self.truth(known, formula, estimate),
            Function::Max(pieces) => self.max(known, pieces, estimate),
            Function::If(condition, branches) => self.choice(known, condition, branches, estimate),
            Function::Applied(..) | Function::Flawed(_) => Err(Fault::Undecomposed),
        })?;
        let so_far = if known.is_some() { Estimate::Exact } else { estimate };
        self.helpers.insert(function.clone(), (helper, so_far));
        Ok(helper)
    }

    /// Under: z = 1 → f. Over: z = 0 → not f.
    fn truth(&mut self, known: Option<u32>, formula: &Formula, estimate: Estimate) -> Result<u32> {
        let truth = estimate == Estimate::Under;
        let condition = self.condition(formula, truth, false)?;
        let variable = known.unwrap_or_else(|| self.introduce(Helper::binary()));
        self.statements.push(Statement::Implies { variable, truth, condition });
        Ok(variable)
    }

    fn max(&mut self, known: Option<u32>, pieces: &[Expr], estimate: Estimate) -> Result<u32> {
        if pieces.is_empty() {
            return Err(Fault::EmptyMax);
        }
        let pieces = pieces.iter().map(|piece| self.linearize(piece, estimate));
        let pieces = pieces.collect::<Result<Vec<_>>>()?;
        let helper = known.unwrap_or_else(|| self.introduce(max::helper(&pieces, &self.variables)));
        self.statements.extend(match estimate {
            Estimate::Over => max::at_least_every_piece(helper, &pieces),
            _ => max::at_most_some_piece(helper, &pieces, &self.variables),
        });
        Ok(helper)
    }

    fn choice(
        &mut self,
        known: Option<u32>,
        condition: &Formula,
        [then, otherwise]: &[Expr; 2],
        estimate: Estimate,
    ) -> Result<u32> {
        let branches = [self.linearize(then, estimate)?, self.linearize(otherwise, estimate)?];
        let helper =
            known.unwrap_or_else(|| self.introduce(choice::helper(&branches, &self.variables)));
        let needed = choice::estimate_of_condition(&branches, estimate, &self.variables);
        let truth = self.linearize(&condition.into(), needed)?;
        self.statements.extend(choice::following(helper, truth, &branches, estimate));
        Ok(helper)
    }

    fn introduce(&mut self, helper: Helper) -> u32 {
        self.statements.push(Statement::Introduce(helper.clone()));
        Arc::make_mut(&mut self.variables).add(helper)
    }

    fn number_of(&self, var: Var) -> Result<u32> {
        if self.model.owns(var) { Ok(var.index() as u32) } else { Err(Fault::ForeignVariable) }
    }
}

/// Optimising pushes such an estimate onto the true value.
fn estimate_for(sense: Sense) -> Estimate {
    if sense == Sense::Minimize { Estimate::Over } else { Estimate::Under }
}
