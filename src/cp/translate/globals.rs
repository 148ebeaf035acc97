//! States `Cumulative`, lookups and `alldiff` as the global constraints that the engine takes
//! whole.
//!
//! ```text
//! before   alldiff(y - x, z - x)       price[k]
//! after    a machine with the tasks    p, in a table with the columns k and p
//!          (a, 1) and (b, 1), where
//!          a = y − x and b = z − x
//! ```

use super::refusal::{Refusal, Result};
use super::sum::{Sum, align};
use super::translator::Translator;
use super::values::has_few_values;
use crate::cp::globals::{Column, Resource, Source, Table, Task, Term};
use crate::cp::problem::{Literal, Range};
use crate::model::{self, Estimate, Expr, Key, Relation};

/// The terms and the constant of each subscript, and the keys.
pub type TableName = (Vec<(Vec<(usize, i128)>, i128)>, Vec<Key>);

impl Translator<'_> {
    /// guard → the tasks fit. No task gives any room back.
    pub(super) fn cumulative(&mut self, guard: Literal, arguments: &[Expr]) -> Result<()> {
        let (room, given) = model::Task::all(arguments);
        let mut amounts = vec![self.sum(room, Estimate::Exact)?];
        for task in &given {
            amounts.push(self.sum(task.usage, Estimate::Exact)?);
        }
        align(&mut amounts)?;
        let mut tasks = Vec::new();
        for (task, usage) in given.iter().zip(&amounts[1..]) {
            let [start, length] = [task.start, task.length].map(|x| self.sum(x, Estimate::Exact));
            let (start, length) = (self.numerator(&start?)?, self.numerator(&length?)?);
            tasks.push(Task { start, length, usage: self.numerator(usage)?, presence: guard });
        }
        let room = self.room(guard, &amounts[0], &amounts[1..])?;
        self.add_resource(tasks, room, Source::Cumulative);
        Ok(())
    }

    /// A room that varies gets a helper below it, which is whole and has bounds.
    fn room(&mut self, guard: Literal, room: &Sum, usages: &[Sum]) -> Result<Term> {
        self.relate(guard, room, Relation::Ge)?;
        if room.terms.is_empty() {
            return Ok(Term::constant(room.constant.max(0) as i64));
        }
        let all = usages.iter().map(|usage| self.problem.range_of(usage).upper).sum();
        let used = self.helper(Range { lower: Some(0), upper: all })?;
        let spare = Sum { denominator: 1, ..room.clone() }.minus(&Sum::variable(used))?;
        self.relate(guard, &spare, Relation::Ge)?;
        Ok(Term::of(used))
    }

    /// guard → the items differ. They are made of integers, and have one denominator.
    pub(super) fn distinct(&mut self, guard: Literal, items: &[Sum]) -> Result<()> {
        let mut tasks = Vec::new();
        for item in items {
            tasks.push(Task::on_a_machine(self.numerator(item)?, 1, guard));
        }
        self.add_resource(tasks, Term::ONE, Source::AllDifferent);
        Ok(())
    }

    fn add_resource(&mut self, tasks: Vec<Task>, room: Term, source: Source) {
        let part = self.problem.part;
        self.problem.resources.push(Resource { tasks, room, source, part });
    }

    /// The entry of a table of numbers, which has a key for each value of the subscripts. Tables
    /// with the same subscripts and keys become columns of one.
    pub(super) fn lookup(&mut self, keys: &[Key], arguments: &[Expr]) -> Result<Sum> {
        let (subscripts, entries) = arguments.split_at(arguments.len() - keys.len());
        let mut entries = self.sums(entries, Estimate::Exact)?;
        let denominator = align(&mut entries)?;
        let values = || entries.iter().map(|entry| entry.constant);
        let entry = self.helper(Range { lower: values().min(), upper: values().max() })?;
        let values = values().map(|value| value as i64).collect();

        let subscripts = self.sums(subscripts, Estimate::Exact)?;
        let spelt = subscripts.iter().map(|sum| (sum.terms.clone(), sum.constant)).collect();
        let next = self.problem.tables.len();
        let position = *self.tables.entry((spelt, keys.to_vec())).or_insert(next);
        if position == next {
            let columns = self.subscript_columns(&subscripts, keys)?;
            self.problem.tables.push(Table { columns });
        }
        self.problem.tables[position].columns.push(Column {
            variable: entry,
            values,
            equals: None,
        });
        self.problem.size += keys.len();
        Ok(Sum { denominator, ..Sum::variable(entry) })
    }

    fn subscript_columns(&mut self, subscripts: &[Sum], keys: &[Key]) -> Result<Vec<Column>> {
        let mut columns = Vec::new();
        for (place, subscript) in subscripts.iter().enumerate() {
            let Term { variable, factor, offset } = self.numerator(subscript)?;
            if factor == 0 {
                continue;
            }
            let values: Vec<i64> = keys.iter().map(|key| factor * (key[place] - offset)).collect();
            let equals = has_few_values(&Sum::variable(variable), &self.problem).then(|| {
                let equals = |&value| self.values.equals(variable, value, &mut self.problem);
                values.iter().map(equals).collect()
            });
            columns.push(Column { variable, values, equals });
        }
        Ok(columns)
    }

    /// The sum times its denominator, with a helper if that has more than one variable.
    pub(super) fn numerator(&mut self, sum: &Sum) -> Result<Term> {
        let offset = i64::try_from(sum.constant).map_err(|_| Refusal::TooLarge(None))?;
        match sum.terms[..] {
            [] => Ok(Term::constant(offset)),
            [(variable, a @ (1 | -1))] => Ok(Term { variable, factor: a as i64, offset }),
            _ => {
                let terms = Sum { terms: sum.terms.clone(), ..Sum::whole(0) };
                let helper = self.one_of(std::slice::from_ref(&terms))?;
                self.relate(Literal::TRUE, &terms.minus(&helper)?, Relation::Eq)?;
                Ok(Term::of(helper.terms[0].0).plus(offset))
            }
        }
    }
}
