//! What the CP engine takes: integer variables, clauses, inequalities that a literal switches on,
//! and global constraints.

use std::ops::Not;

use num_integer::Integer;

use super::globals::{Resource, Source, Table, Term};
use super::translate::sum::Sum;
use crate::model::{Model, Part, Structure, StructureKind};

#[derive(Clone, Debug)]
pub struct CpProblem {
    /// The model's variables, then the helpers.
    pub ranges: Vec<Range>,
    /// How many variables the model has.
    pub declared: usize,
    pub clauses: Vec<Vec<Literal>>,
    pub inequalities: Vec<Inequality>,
    pub resources: Vec<Resource>,
    pub tables: Vec<Table>,
    pub objective: Option<Goal>,
    /// What is added now comes from this part of the model.
    pub(super) part: Part,
    /// The literals and terms so far.
    pub(super) size: usize,
}

/// In a finished problem, each variable has both ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub lower: Option<i128>,
    pub upper: Option<i128>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    Constant(bool),
    AtLeast(usize, i64),
    AtMost(usize, i64),
}

/// guard → Σ a x ≤ limit, with at least two terms, and none in the guard's variable.
#[derive(Clone, Debug)]
pub struct Inequality {
    pub guard: Literal,
    pub terms: Vec<(usize, i128)>,
    pub limit: i128,
    pub part: Part,
}

/// from + gap ≤ to
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub gap: i64,
}

/// A variable to minimise. The model's objective is (constant + step × variable) / denominator.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub variable: usize,
    pub step: i128,
    pub constant: i128,
    pub denominator: i128,
}

impl CpProblem {
    pub(crate) fn new() -> Self {
        Self {
            ranges: Vec::new(),
            declared: 0,
            clauses: Vec::new(),
            inequalities: Vec::new(),
            resources: Vec::new(),
            tables: Vec::new(),
            objective: None,
            part: Part::Objective,
            size: 0,
        }
    }

    pub(super) fn variable(&mut self, range: Range) -> usize {
        self.ranges.push(range);
        self.ranges.len() - 1
    }

    pub(super) fn boolean(&mut self) -> Literal {
        Literal::AtLeast(self.variable(Range::between(0, 1)), 1)
    }

    /// One of these holds.
    pub(super) fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) {
        let mut clause: Vec<_> = literals.into_iter().map(|item| self.settled(item)).collect();
        if !clause.contains(&Literal::TRUE) {
            clause.retain(|&literal| literal != Literal::FALSE);
            self.size += clause.len();
            self.clauses.push(clause);
        }
    }

    /// guard → sum ≤ 0, in the simplest form that says so.
    pub(super) fn at_most_zero(&mut self, guard: Literal, sum: &Sum) {
        let range = self.range_of(sum);
        if range.upper.is_some_and(|most| most <= 0) {
            return;
        }
        if range.lower.is_some_and(|least| least > 0) {
            self.clause([!guard]);
            // That two rectangles can never lie side by side still tells `recognise` their widths.
            if guard.variable().is_none() || !matches!(sum.terms[..], [(_, a), (_, b)] if a == -b) {
                return;
            }
        }
        if let Some(literal) = self.as_literal(sum) {
            return self.clause([!guard, literal]);
        }
        if let Some(literals) = self.as_clause(sum) {
            return self.clause(literals.into_iter().chain([!guard]));
        }
        let step = sum.step();
        let terms: Vec<_> = sum.terms.iter().map(|&(variable, a)| (variable, a / step)).collect();
        let guard = self.apart_from(guard, &terms);
        self.size += terms.len();
        let limit = Integer::div_floor(&-sum.constant, &step);
        self.inequalities.push(Inequality { guard, terms, limit, part: self.part });
    }

    /// `sum ≤ 0` as a bound, if it has one variable.
    pub(super) fn as_literal(&self, sum: &Sum) -> Option<Literal> {
        let [(variable, a)] = sum.terms[..] else { return None };
        let limit = Integer::div_floor(&-sum.constant, &a.abs()) as i64;
        Some(if a > 0 {
            Literal::AtMost(variable, limit)
        } else {
            Literal::AtLeast(variable, -limit)
        })
    }

    /// `sum ≤ 0` as a clause, if it fails only where every term is at its largest.
    fn as_clause(&self, sum: &Sum) -> Option<Vec<Literal>> {
        let excess = self.range_of(sum).upper?;
        let below_its_largest = |&(variable, a): &(usize, i128)| {
            let Range { lower, upper } = self.ranges[variable];
            match a {
                _ if a.abs() < excess => None,
                1.. => Some(Literal::AtMost(variable, upper? as i64 - 1)),
                _ => Some(Literal::AtLeast(variable, lower? as i64 + 1)),
            }
        };
        sum.terms.iter().map(below_its_largest).collect()
    }

    /// The engine cannot explain an inequality that is switched by one of its own variables.
    fn apart_from(&mut self, guard: Literal, terms: &[(usize, i128)]) -> Literal {
        if terms.iter().all(|term| Some(term.0) != guard.variable()) {
            return guard;
        }
        let fresh = self.boolean();
        self.clause([!guard, fresh]);
        fresh
    }

    /// 1 if the literal holds, else 0.
    pub(super) fn number_of(&mut self, literal: Literal) -> Sum {
        let is_boolean = |variable: usize| self.ranges[variable] == Range::between(0, 1);
        match self.settled(literal) {
            Literal::Constant(truth) => Sum::whole(truth.into()),
            Literal::AtLeast(variable, _) if is_boolean(variable) => Sum::variable(variable),
            Literal::AtMost(variable, _) if is_boolean(variable) => {
                Sum { terms: vec![(variable, -1)], ..Sum::whole(1) }
            }
            bound => {
                let same = self.boolean();
                self.clause([!bound, same]);
                self.clause([bound, !same]);
                self.number_of(same)
            }
        }
    }

    /// Of the sum's numerator.
    pub(super) fn range_of(&self, sum: &Sum) -> Range {
        let end = |sign: i128| {
            let ends = sum.terms.iter().map(|&(x, a)| Some(a * self.ranges[x].end(sign * a)?));
            Some(sum.constant + ends.sum::<Option<i128>>()?)
        };
        Range { lower: end(-1), upper: end(1) }
    }

    /// A constant, if the variable's range decides the literal.
    fn settled(&self, literal: Literal) -> Literal {
        let is_sure = |literal: Literal| match literal {
            Literal::Constant(truth) => truth,
            Literal::AtLeast(x, k) => self.ranges[x].lower.is_some_and(|end| end >= k.into()),
            Literal::AtMost(x, k) => self.ranges[x].upper.is_some_and(|end| end <= k.into()),
        };
        match (is_sure(literal), is_sure(!literal)) {
            (true, _) => Literal::TRUE,
            (_, true) => Literal::FALSE,
            _ => literal,
        }
    }
}

impl CpProblem {
    /// About the number of literals and terms.
    pub fn size(&self) -> usize {
        let in_clauses: usize = self.clauses.iter().map(Vec::len).sum();
        let in_sums: usize = self.inequalities.iter().map(|each| each.terms.len()).sum();
        let tasks: usize = self.resources.iter().map(|resource| resource.tasks.len()).sum();
        let columns = self.tables.iter().flat_map(|table| &table.columns);
        in_clauses + in_sums + tasks + columns.map(|column| column.values.len()).sum::<usize>()
    }

    /// The variables that are times in a schedule: the starts of tasks, and both sides of each
    /// difference that is a matter of choice.
    pub fn starts(&self) -> Vec<usize> {
        let mut is_start = vec![false; self.ranges.len()];
        let is_choice = |each: &&Inequality| each.guard != Literal::TRUE && each.is_difference();
        let in_choices = self.inequalities.iter().filter(is_choice).flat_map(|each| &each.terms);
        let timed = self.resources.iter().filter(|each| each.source != Source::AllDifferent);
        let tasks = timed.flat_map(|resource| &resource.tasks);
        let of_tasks = tasks.filter_map(|task| task.start.variable());
        for variable in in_choices.map(|term| term.0).chain(of_tasks) {
            is_start[variable] = self.ranges[variable].width() > Some(1);
        }
        (0..is_start.len()).filter(|&variable| is_start[variable]).collect()
    }

    pub fn variables_in_globals(&self) -> impl Iterator<Item = usize> {
        let in_resources = self.resources.iter().flat_map(Resource::variables);
        in_resources.chain(self.tables.iter().flat_map(Table::variables))
    }

    /// Those in the constraints, each as often as it stands there.
    pub(super) fn variables(&self) -> impl Iterator<Item = usize> {
        let guards = self.inequalities.iter().map(|inequality| &inequality.guard);
        let literals = self.clauses.iter().flatten().chain(guards);
        let terms = self.inequalities.iter().flat_map(|inequality| &inequality.terms);
        let in_literals = literals.filter_map(|literal| literal.variable());
        in_literals.chain(terms.map(|term| term.0)).chain(self.variables_in_globals())
    }

    /// Gives the variables in the constraints and the goal new numbers.
    pub(super) fn renumber(&mut self, new: impl Fn(usize) -> usize) {
        let change = |literal: &mut Literal| {
            if let Literal::AtLeast(variable, _) | Literal::AtMost(variable, _) = literal {
                *variable = new(*variable);
            }
        };
        let change_term = |term: &mut Term| term.variable = term.variable().map_or(0, &new);
        for literal in self.clauses.iter_mut().flatten() {
            change(literal);
        }
        for inequality in &mut self.inequalities {
            change(&mut inequality.guard);
            for (variable, _) in &mut inequality.terms {
                *variable = new(*variable);
            }
        }
        for resource in &mut self.resources {
            change_term(&mut resource.room);
            for task in &mut resource.tasks {
                for term in [&mut task.start, &mut task.length, &mut task.usage] {
                    change_term(term);
                }
                change(&mut task.presence);
            }
        }
        for column in self.tables.iter_mut().flat_map(|table| &mut table.columns) {
            column.variable = new(column.variable);
            for literal in column.equals.iter_mut().flatten() {
                change(literal);
            }
        }
        if let Some(goal) = &mut self.objective {
            goal.variable = new(goal.variable);
        }
    }

    /// What was recognised, for the user to read.
    pub fn structures(&self, model: &Model) -> Vec<Structure> {
        let mut structures: Vec<Structure> = Vec::new();
        for resource in self.resources.iter().filter(|resource| resource.is_implied()) {
            let is_machine = resource.source == Source::Machine;
            let kind = if is_machine { StructureKind::Machine } else { StructureKind::Rectangles };
            Structure::count_in(&mut structures, kind, model, resource.part, resource.tasks.len());
        }
        structures
    }
}

impl Range {
    pub const fn between(lower: i128, upper: i128) -> Self {
        Self { lower: Some(lower), upper: Some(upper) }
    }

    /// The upper end if `sign` is positive, else the lower.
    pub fn end(self, sign: i128) -> Option<i128> {
        if sign > 0 { self.upper } else { self.lower }
    }

    /// The least range that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self {
            lower: self.lower.zip(other.lower).map(|(a, b)| a.min(b)),
            upper: self.upper.zip(other.upper).map(|(a, b)| a.max(b)),
        }
    }

    pub fn width(self) -> Option<i128> {
        Some(self.upper? - self.lower?)
    }
}

impl Literal {
    pub const TRUE: Self = Literal::Constant(true);
    pub const FALSE: Self = Literal::Constant(false);

    pub fn variable(self) -> Option<usize> {
        match self {
            Literal::Constant(_) => None,
            Literal::AtLeast(variable, _) | Literal::AtMost(variable, _) => Some(variable),
        }
    }

    pub fn holds_at(self, point: &[i64]) -> bool {
        match self {
            Literal::Constant(truth) => truth,
            Literal::AtLeast(variable, bound) => point[variable] >= bound,
            Literal::AtMost(variable, bound) => point[variable] <= bound,
        }
    }

    /// This literal, or its negation if `positive` is false.
    pub fn signed(self, positive: bool) -> Self {
        if positive { self } else { !self }
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Literal::Constant(truth) => Literal::Constant(!truth),
            Literal::AtLeast(variable, bound) => Literal::AtMost(variable, bound - 1),
            Literal::AtMost(variable, bound) => Literal::AtLeast(variable, bound + 1),
        }
    }
}

impl Inequality {
    pub fn as_edge(&self) -> Option<Edge> {
        let ([(from, 1), (to, -1)] | [(to, -1), (from, 1)]) = self.terms[..] else { return None };
        Some(Edge { from, to, gap: -self.limit as i64 })
    }

    /// x − y ≤ c, which the engine decides by shortest paths, however wide the ranges are.
    pub fn is_difference(&self) -> bool {
        matches!(self.terms[..], [(_, a), (_, b)] if a == -b)
    }
}

impl Goal {
    /// The model's objective, for a value of the variable.
    pub fn worth(self, value: i64) -> f64 {
        (self.constant + self.step * i128::from(value)) as f64 / self.denominator as f64 + 0.0
    }
}
