//! Walks a model's formulas and expressions, which nest in each other, and adds them to a problem.
//!
//! It remembers what it has stated, so that equal parts share a literal or a helper.
//!
//! Each formula is stated under a guard, which is a literal that makes it hold:
//!
//! ```text
//! before   a → (x <= y or y + 2 <= x or b)
//! after    not a or p or q or b;  p → x − y ≤ 0;  q → y − x ≤ −2
//! ```
//!
//! An expression becomes an exact sum. Each function in it gets a helper, which is
//! tied down only from the side that is needed:
//!
//! ```text
//! before   max(x, y) <= 4
//! after    t ≥ x;  t ≥ y;  t ≤ 4
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::globals::TableName;
use super::refusal::{Refusal, Result};
use super::sum::{LARGEST, Ratio, Sum, align};
use super::values::{ValueLiterals, has_few_values};
use super::{bounds, lifting};
use crate::base::deep;
use crate::base::limits::Limit;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::is_whole;
use crate::cp::problem::{CpProblem, Goal, Literal, Range};
use crate::model::decompose::needs_orders;
use crate::model::{
    Comparison, Compound, Domain, Estimate, Expr, Formula, Function, Global, Model, Node,
    Objective, Operation, Part, Relation, Shared, Var,
};

const STEPS_BETWEEN_CHECKS: usize = 1 << 12;
/// An `or` within an `or` becomes part of one clause, up to this length.
const MOST_FLATTENED: usize = 8;

pub struct Translator<'a> {
    model: &'a Model,
    options: &'a Options,
    pub(super) problem: CpProblem,
    /// Each continuous variable or helper, and the model's variable that makes it so.
    continuous: FxHashMap<usize, usize>,
    /// A formula's literal implies it, or its negation implies the negation, or both: as needed.
    literals: FxHashMap<Shared<Compound>, Literal>,
    /// Each guard, formula and polarity that is stated.
    stated: FxHashSet<(Literal, Shared<Compound>, bool)>,
    functions: FxHashMap<(Shared<Function>, Estimate), Sum>,
    pub(super) values: ValueLiterals,
    /// Where each table is among the problem's.
    pub(super) tables: FxHashMap<TableName, usize>,
    steps: usize,
}

impl<'a> Translator<'a> {
    pub fn new(model: &'a Model, options: &'a Options) -> Result<Self> {
        let mut problem = CpProblem::new();
        let mut continuous = FxHashMap::default();
        for (index, &domain) in model.domains.iter().enumerate() {
            if domain.is_empty() && domain.integer {
                problem.clause([]);
            }
            problem.variable(declared_range(index, domain)?);
            if !domain.integer {
                continuous.insert(index, index);
            }
        }
        Ok(Self {
            model,
            options,
            problem,
            continuous,
            literals: FxHashMap::default(),
            stated: FxHashSet::default(),
            functions: FxHashMap::default(),
            values: ValueLiterals::default(),
            tables: FxHashMap::default(),
            steps: 0,
        })
    }

    pub fn constraint(&mut self, part: Part, formula: &Formula) -> Result<()> {
        self.problem.part = part;
        self.require(Literal::TRUE, formula, true)
    }

    pub fn objective(&mut self, goal: &Objective) -> Result<()> {
        self.problem.part = Part::Objective;
        let sign = goal.sense.sign();
        let value = self.sum(&goal.expr, Estimate::Over.times(sign))?;
        let step = value.step().max(1) * sign as i128;
        let terms = value.terms.iter().map(|&(variable, a)| (variable, a / step)).collect();
        let loss = Sum { terms, ..Sum::whole(0) };
        let variable = match loss.terms[..] {
            [(variable, 1)] => variable,
            // It is only read, so it need not pass the test for continuous variables.
            _ => {
                let level = self.helper(self.problem.range_of(&loss))?;
                self.problem.at_most_zero(Literal::TRUE, &loss.minus(&Sum::variable(level))?);
                level
            }
        };
        let Sum { constant, denominator, .. } = value;
        self.problem.objective = Some(Goal { variable, step, constant, denominator });
        Ok(())
    }

    pub fn finish(self) -> CpProblem {
        self.problem
    }

    fn continuous_in(&self, sum: &Sum) -> Option<usize> {
        sum.terms.iter().find_map(|term| self.continuous.get(&term.0).copied())
    }

    fn index_of(&self, var: Var) -> Result<usize> {
        if self.model.owns(var) { Ok(var.index()) } else { Err(Refusal::Meaningless) }
    }

    fn step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) {
            self.options.control.check("translating")?;
        }
        Ok(self.options.settings.limits.check(Limit::Nonzeros, self.problem.size)?)
    }
}

/// A continuous variable with one value is read as that number, and only keeps its place here. So
/// does an integer without any.
fn declared_range(index: usize, domain: Domain) -> Result<Range> {
    let Domain { lower, upper, integer } = domain.rounded();
    if (integer && lower > upper) || (!integer && lower == upper) {
        return Ok(Range::between(0, 0));
    }
    let end = |bound: f64, endless: f64| match bound {
        _ if bound == endless => Ok(None),
        _ if bound.abs() > LARGEST as f64 => Err(Refusal::Wide(index)),
        _ if !is_whole(bound) || lower > upper => Err(Refusal::Fractional(index)),
        _ => Ok(Some(bound as i128)),
    };
    Ok(Range { lower: end(lower, f64::NEG_INFINITY)?, upper: end(upper, f64::INFINITY)? })
}

impl Translator<'_> {
    /// guard → the formula, or its negation.
    pub(super) fn require(
        &mut self,
        guard: Literal,
        formula: &Formula,
        positive: bool,
    ) -> Result<()> {
        self.step()?;
        let Node::Compound(node, sign) = &formula.0 else {
            let literal = self.literal(formula, positive)?;
            self.problem.clause([!guard, literal]);
            return Ok(());
        };
        let holds = *sign == positive;
        if !self.stated.insert((guard, node.clone(), holds)) {
            return Ok(());
        }
        deep(|| match (&**node, holds) {
            (Compound::Compare(comparison), _) => {
                let relation = comparison.relation.signed(holds);
                if let Some(logic) = lifting::as_logic(comparison, relation) {
                    return self.require(guard, &logic, true);
                }
                let difference = self.difference(comparison, relation)?;
                self.relate(guard, &difference, relation)
            }
            (Compound::All(items), true) | (Compound::Any(items), false) => {
                for item in items {
                    self.require(guard, item, holds)?;
                }
                Ok(())
            }
            (Compound::Any(items), true) | (Compound::All(items), false) => {
                self.any(guard, items, holds)
            }
            (Compound::Iff([left, right]), _) => {
                let left = self.exact_literal(left)?;
                let right = self.exact_literal(right)?.signed(holds);
                self.problem.clause([!guard, !left, right]);
                self.problem.clause([!guard, left, !right]);
                Ok(())
            }
            (Compound::AllDifferent(items), true) => self.all_different(guard, items),
            (Compound::AllDifferent(items), false) => self.some_equal(guard, items),
            (Compound::Global(Global::Cumulative, tasks), true) => self.cumulative(guard, tasks),
            (Compound::Global(..), _) => Err(Refusal::Meaningless),
        })
    }

    /// guard → one of the items, or one of their negations.
    fn any(&mut self, guard: Literal, items: &[Formula], positive: bool) -> Result<()> {
        let items = branches(items, positive);
        // One literal chooses between two branches, which halves the search.
        if let (Literal::TRUE, [first, second]) = (guard, &items[..]) {
            let is_literal = |formula: &Formula| matches!(formula.0, Node::Literal(..));
            let (first, second) =
                if is_literal(second) { (second, first) } else { (first, second) };
            let choice =
                if is_literal(first) { self.literal(first, true)? } else { self.problem.boolean() };
            self.require(choice, first, true)?;
            return self.require(!choice, second, true);
        }
        let mut clause = vec![!guard];
        for item in &items {
            clause.push(self.literal(item, true)?);
        }
        self.problem.clause(clause);
        Ok(())
    }

    /// A literal that implies the formula, or its negation.
    pub(super) fn literal(&mut self, formula: &Formula, positive: bool) -> Result<Literal> {
        let (node, holds) = match &formula.0 {
            Node::Constant(truth) => return Ok(Literal::Constant(*truth == positive)),
            Node::Literal(var, sign) if var.is_zero_one() => {
                return Ok(Literal::AtLeast(self.index_of(*var)?, 1).signed(*sign == positive));
            }
            Node::Literal(..) => return Err(Refusal::Meaningless),
            Node::Compound(node, sign) => (node, *sign == positive),
        };
        if let Compound::Compare(comparison) = &**node
            && let Some(literal) = self.about_one_integer(comparison)?
        {
            return Ok(literal.signed(holds));
        }
        let known = self.literals.entry(node.clone()).or_insert_with(|| self.problem.boolean());
        let literal = known.signed(holds);
        self.require(literal, formula, positive)?;
        Ok(literal)
    }

    /// A literal that holds exactly if the formula does.
    pub(super) fn exact_literal(&mut self, formula: &Formula) -> Result<Literal> {
        self.literal(formula, false)?;
        self.literal(formula, true)
    }

    /// A comparison of one integer variable with a number is a literal as it stands.
    fn about_one_integer(&mut self, comparison: &Comparison) -> Result<Option<Literal>> {
        if comparison.left.terms.len() != 1 || !comparison.left.functions.is_empty() {
            return Ok(None);
        }
        let difference = self.difference(comparison, comparison.relation)?;
        let Some(term) = self.only_integer(&difference) else { return Ok(None) };
        let at_most = self.problem.as_literal(&difference);
        let at_least = self.problem.as_literal(&difference.negated());
        Ok(match comparison.relation {
            Relation::Le => at_most,
            Relation::Ge => at_least,
            Relation::Gt => at_most.map(|literal| !literal),
            Relation::Lt => at_least.map(|literal| !literal),
            Relation::Eq | Relation::Ne => {
                let is_zero = self.values.is_zero(term, difference.constant, &mut self.problem);
                Some(is_zero.signed(comparison.relation == Relation::Eq))
            }
        })
    }

    fn only_integer(&self, sum: &Sum) -> Option<(usize, i128)> {
        let [term] = sum.terms[..] else { return None };
        (!self.continuous.contains_key(&term.0)).then_some(term)
    }

    fn difference(&mut self, comparison: &Comparison, relation: Relation) -> Result<Sum> {
        let left = self.sum(&comparison.left, Estimate::safe_for(relation))?;
        left.minus(&Sum::constant(Ratio::of(comparison.right)?))
    }

    /// guard → the sum stands in this relation to zero.
    pub(super) fn relate(&mut self, guard: Literal, sum: &Sum, relation: Relation) -> Result<()> {
        let is_strict = matches!(relation, Relation::Lt | Relation::Gt | Relation::Ne);
        bounds::check(sum, is_strict, |variable| self.continuous.get(&variable).copied())?;
        match relation {
            Relation::Le => self.problem.at_most_zero(guard, sum),
            Relation::Lt => {
                self.problem
                    .at_most_zero(guard, &Sum { constant: sum.constant + 1, ..sum.clone() });
            }
            Relation::Ge | Relation::Gt => {
                self.relate(guard, &sum.negated(), relation.mirrored())?;
            }
            Relation::Eq => {
                self.problem.at_most_zero(guard, sum);
                self.problem.at_most_zero(guard, &sum.negated());
            }
            Relation::Ne => self.not_zero(guard, sum)?,
        }
        Ok(())
    }

    fn not_zero(&mut self, guard: Literal, sum: &Sum) -> Result<()> {
        if let Some(term) = self.only_integer(sum) {
            let is_zero = self.values.is_zero(term, sum.constant, &mut self.problem);
            self.problem.clause([!guard, !is_zero]);
            return Ok(());
        }
        if let [first, (variable, a)] = sum.terms[..] {
            let left = Sum { terms: vec![first], ..*sum };
            let right = Sum { terms: vec![(variable, -a)], constant: 0, ..*sum };
            let sides = [left, right];
            if sides.iter().all(|side| has_few_values(side, &self.problem)) {
                return self.values.all_different(guard, &sides, &mut self.problem);
            }
        }
        let below = self.problem.boolean();
        let above = if guard == Literal::TRUE { !below } else { self.problem.boolean() };
        self.problem.clause([!guard, below, above]);
        self.relate(below, sum, Relation::Lt)?;
        self.relate(above, sum, Relation::Gt)
    }

    fn all_different(&mut self, guard: Literal, items: &[Expr]) -> Result<()> {
        let mut items = self.sums(items, Estimate::Exact)?;
        if items.iter().all(|item| self.continuous_in(item).is_none()) {
            let is_tabled = items.iter().all(|item| has_few_values(item, &self.problem));
            let suits = |item: &Sum| {
                let width = self.problem.range_of(item).width();
                width.is_some_and(|width| !needs_orders(items.len(), width as f64))
            };
            let is_whole = self.options.takes(Shortcut::Propagators) && items.iter().all(suits);
            if is_tabled || is_whole {
                align(&mut items)?;
            }
            if is_tabled {
                return self.values.all_different(guard, &items, &mut self.problem);
            }
            if is_whole {
                return self.distinct(guard, &items);
            }
        }
        for (first, second) in pairs(&items) {
            self.step()?;
            self.relate(guard, &first.minus(second)?, Relation::Ne)?;
        }
        Ok(())
    }

    fn some_equal(&mut self, guard: Literal, items: &[Expr]) -> Result<()> {
        let items = self.sums(items, Estimate::Exact)?;
        let mut clause = vec![!guard];
        for (first, second) in pairs(&items) {
            self.step()?;
            let are_equal = self.problem.boolean();
            self.relate(are_equal, &first.minus(second)?, Relation::Eq)?;
            clause.push(are_equal);
        }
        self.problem.clause(clause);
        Ok(())
    }
}

/// The items or their negations, with each that is itself a short `or` replaced by its branches.
fn branches(items: &[Formula], positive: bool) -> Vec<Formula> {
    let mut pending: Vec<_> =
        items.iter().rev().map(|item| item.clone().signed(positive)).collect();
    let mut branches = Vec::new();
    while let Some(item) = pending.pop() {
        if let Node::Compound(node, sign) = &item.0
            && let (Compound::Any(inner), true) | (Compound::All(inner), false) = (&**node, *sign)
            && branches.len() + pending.len() + inner.len() <= MOST_FLATTENED
        {
            pending.extend(inner.iter().rev().map(|each| each.clone().signed(*sign)));
        } else {
            branches.push(item);
        }
    }
    branches
}

fn pairs<T>(items: &[T]) -> impl Iterator<Item = (&T, &T)> {
    let with_earlier = |(position, item)| items[..position].iter().map(move |other| (other, item));
    items.iter().enumerate().flat_map(with_earlier)
}

impl Translator<'_> {
    pub(super) fn sums(&mut self, items: &[Expr], side: Estimate) -> Result<Vec<Sum>> {
        items.iter().map(|item| self.sum(item, side)).collect()
    }

    pub(super) fn sum(&mut self, expr: &Expr, side: Estimate) -> Result<Sum> {
        let mut sum = Sum::constant(Ratio::of(expr.constant)?);
        for &(var, a) in &expr.terms {
            let index = self.index_of(var)?;
            let Domain { lower, upper, .. } = self.model.domains[index].rounded();
            let value = if lower == upper {
                Sum::constant(Ratio::of(lower)?)
            } else {
                Sum::variable(index)
            };
            sum.add(Ratio::of(a)?, &value)?;
        }
        for (function, a) in &expr.functions {
            sum.add(Ratio::of(*a)?, &self.function(function, side.times(*a))?)?;
        }
        sum.merged()
    }

    fn function(&mut self, function: &Shared<Function>, side: Estimate) -> Result<Sum> {
        self.step()?;
        if let Some(known) = self.functions.get(&(function.clone(), side)) {
            return Ok(known.clone());
        }
        let sum = deep(|| match &**function {
            Function::Truth(formula) => {
                let literal = match side {
                    Estimate::Over => !self.literal(formula, false)?,
                    Estimate::Under => self.literal(formula, true)?,
                    Estimate::Exact => self.exact_literal(formula)?,
                };
                Ok(self.problem.number_of(literal))
            }
            Function::Max(pieces) => self.max(pieces, side),
            Function::If(condition, branches) => self.choice(condition, &**branches, side),
            Function::Applied(Operation::Lookup(keys), arguments) => self.lookup(keys, arguments),
            Function::Applied(..) | Function::Flawed(_) => Err(Refusal::Meaningless),
        })?;
        self.functions.insert((function.clone(), side), sum.clone());
        Ok(sum)
    }

    /// The helper is at least every piece, or at most one of them, or both.
    fn max(&mut self, pieces: &[Expr], side: Estimate) -> Result<Sum> {
        let pieces = self.sums(pieces, side)?;
        let helper = self.one_of(&pieces)?;
        let mut reached = Vec::new();
        for piece in &pieces {
            let excess = helper.minus(piece)?;
            if side != Estimate::Under {
                self.relate(Literal::TRUE, &excess, Relation::Ge)?;
            }
            if side != Estimate::Over {
                let is_reached = self.problem.boolean();
                self.relate(is_reached, &excess, Relation::Le)?;
                reached.push(is_reached);
            }
        }
        if side != Estimate::Over {
            self.problem.clause(reached);
        }
        Ok(helper)
    }

    fn choice(&mut self, condition: &Formula, branches: &[Expr], side: Estimate) -> Result<Sum> {
        let holds = self.exact_literal(condition)?;
        let branches = self.sums(branches, side)?;
        let helper = self.one_of(&branches)?;
        let relation = match side {
            Estimate::Over => Relation::Ge,
            Estimate::Under => Relation::Le,
            Estimate::Exact => Relation::Eq,
        };
        for (guard, branch) in [holds, !holds].into_iter().zip(&branches) {
            self.relate(guard, &helper.minus(branch)?, relation)?;
        }
        Ok(helper)
    }

    /// A helper that can take the value of any of the pieces.
    pub(super) fn one_of(&mut self, pieces: &[Sum]) -> Result<Sum> {
        let mut pieces = pieces.to_vec();
        let denominator = align(&mut pieces)?;
        let ranges = pieces.iter().map(|piece| self.problem.range_of(piece));
        let helper = self.helper(ranges.reduce(Range::hull).ok_or(Refusal::Meaningless)?)?;
        if let Some(culprit) = pieces.iter().find_map(|piece| self.continuous_in(piece)) {
            self.continuous.insert(helper, culprit);
        }
        Ok(Sum { denominator, ..Sum::variable(helper) })
    }

    pub(super) fn helper(&mut self, range: Range) -> Result<usize> {
        if [range.lower, range.upper].into_iter().flatten().any(|end| end.abs() > LARGEST) {
            return Err(Refusal::TooLarge(None));
        }
        Ok(self.problem.variable(range))
    }
}
