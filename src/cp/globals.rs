//! The global constraints of a [`CpProblem`](super::problem::CpProblem). Each has a propagator in
//! `propagate`, which sees more than clauses and inequalities can.

use super::problem::Literal;
use crate::model::Part;

/// factor × variable + offset, with a factor of 1, −1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Term {
    pub variable: usize,
    pub factor: i64,
    pub offset: i64,
}

/// If it is present, a task runs from its start up to, and not at, its start plus its length.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub start: Term,
    pub length: Term,
    /// How much of a resource it takes. This is never negative.
    pub usage: Term,
    pub presence: Literal,
}

/// At no time do the running tasks use more than the room, which is never negative.
///
/// A machine is a resource with room for one task. So is an `alldiff`, whose items are tasks of
/// length 1.
#[derive(Clone, Debug)]
pub struct Resource {
    pub tasks: Vec<Task>,
    pub room: Term,
    pub source: Source,
    pub part: Part,
}

/// What a resource stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Cumulative,
    AllDifferent,
    /// Pairs of tasks that do not overlap.
    Machine,
    /// Pairs of rectangles that do not overlap, seen along one axis.
    Rectangles,
}

/// The columns' variables take the values of one row.
#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub variable: usize,
    /// One for each row.
    pub values: Vec<i64>,
    /// For each row, the literal that the variable has that row's value. Only a variable with few
    /// values has such literals.
    pub equals: Option<Vec<Literal>>,
}

impl Term {
    pub const ONE: Self = Self::constant(1);

    pub const fn constant(offset: i64) -> Self {
        Self { variable: 0, factor: 0, offset }
    }

    pub fn of(variable: usize) -> Self {
        Self { variable, factor: 1, offset: 0 }
    }

    pub fn plus(self, more: i64) -> Self {
        Self { offset: self.offset + more, ..self }
    }

    pub fn negated(self) -> Self {
        Self { factor: -self.factor, offset: -self.offset, ..self }
    }

    /// None for a constant.
    pub fn variable(self) -> Option<usize> {
        (self.factor != 0).then_some(self.variable)
    }

    pub fn value(self, point: &[i64]) -> i64 {
        self.variable().map_or(0, |variable| self.factor * point[variable]) + self.offset
    }

    pub fn at_least(self, bound: i64) -> Literal {
        match self.factor {
            0 => Literal::Constant(self.offset >= bound),
            1 => Literal::AtLeast(self.variable, bound - self.offset),
            _ => Literal::AtMost(self.variable, self.offset - bound),
        }
    }

    pub fn at_most(self, bound: i64) -> Literal {
        !self.at_least(bound + 1)
    }
}

impl Task {
    pub fn on_a_machine(start: Term, length: i64, presence: Literal) -> Self {
        Self { start, length: Term::constant(length), usage: Term::ONE, presence }
    }
}

impl Resource {
    /// Whether the other constraints of the problem already say this.
    pub fn is_implied(&self) -> bool {
        matches!(self.source, Source::Machine | Source::Rectangles)
    }

    /// Whether it does one task at a time.
    pub fn is_unary(&self) -> bool {
        self.room == Term::ONE && self.tasks.iter().all(|task| task.usage == Term::ONE)
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        let of_task = |task: &Task| {
            let [start, length, usage] = [task.start, task.length, task.usage].map(Term::variable);
            [start, length, usage, task.presence.variable()]
        };
        self.tasks.iter().flat_map(of_task).chain([self.room.variable()]).flatten()
    }
}

impl Table {
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        let literals = self.columns.iter().flat_map(|column| column.equals.iter().flatten());
        let of_literals = literals.filter_map(|literal| literal.variable());
        self.columns.iter().map(|column| column.variable).chain(of_literals)
    }
}
