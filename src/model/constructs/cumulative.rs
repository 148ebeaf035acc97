//! A shared resource: at no time do the running tasks use more than there is room for.
//!
//! A task runs from its start up to, and not at, its end.

use super::Global;
use crate::base::tolerance::Measured;
use crate::model::evaluate::Point;
use crate::model::expr::Expr;
use crate::model::formula::Formula;

pub struct Task<'a, T> {
    pub start: &'a T,
    pub length: &'a T,
    pub usage: &'a T,
}

impl<'a, T> Task<'a, T> {
    /// The room and the tasks, from the arguments of a [`Global::Cumulative`].
    pub fn all(arguments: &'a [T]) -> (&'a T, Vec<Self>) {
        let task = |[start, length, usage]: &'a [T; 3]| Task { start, length, usage };
        (&arguments[0], arguments[1..].as_chunks().0.iter().map(task).collect())
    }
}

impl Formula {
    /// At no time do the running tasks use more than `room`. A task is its start, its length and
    /// what it uses. It runs up to its end, so that another may start then.
    ///
    /// ```
    /// use puzzlemip::{Expr, Formula, Model};
    ///
    /// let mut model = Model::new();
    /// let [dig, pour, wire] = ["dig", "pour", "wire"].map(|name| model.integer(name, 0..20));
    /// model.require("crew", Formula::cumulative([(dig, 4, 3), (pour, 2, 2), (wire, 3, 1)], 4));
    /// model.minimize(Expr::max([dig + 4, pour + 2, wire + 3]));
    /// assert_eq!(model.solve()?.optimal().map(|best| best.objective()), Some(6.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn cumulative(
        tasks: impl IntoIterator<Item = (impl Into<Expr>, impl Into<Expr>, impl Into<Expr>)>,
        room: impl Into<Expr>,
    ) -> Formula {
        let mut arguments = vec![room.into().merged()];
        for (start, length, usage) in tasks {
            arguments.extend([start.into(), length.into(), usage.into()].map(Expr::merged));
        }
        Global::Cumulative.of(arguments)
    }
}

impl Point<'_> {
    /// The load changes only where a task starts or ends, and is 0 before the first.
    pub(super) fn has_room(&mut self, arguments: &[Expr]) -> bool {
        let values: Vec<Measured> = arguments.iter().map(|value| self.measure(value)).collect();
        let (&room, tasks) = Task::all(&values);
        let end = |task: &Task<Measured>| {
            let mut end = *task.start;
            end.add(1.0, *task.length);
            end
        };
        let load_at = |time: Measured| {
            let mut load = Measured::default();
            for task in &tasks {
                let has_started = self.difference(*task.start, time) <= 0.0;
                if has_started && self.difference(time, end(task)) < 0.0 {
                    load.add(1.0, *task.usage);
                }
            }
            load
        };
        let times = tasks.iter().flat_map(|task| [*task.start, end(task)]);
        let mut loads = times.map(load_at).chain([Measured::default()]);
        loads.all(|load| self.difference(load, room) <= 0.0)
    }
}
