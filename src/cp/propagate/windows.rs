//! The tasks of a resource, as the bounds have them at one node of the search.
//!
//! The propagators only push starts later. To pull them earlier, they run again on the mirror
//! image, in which time runs backwards.

use super::Store;
use crate::cp::globals::{Task, Term};
use crate::cp::problem::Literal;

/// A task with its least length and usage, and the times between which it must start.
#[derive(Clone, Copy)]
pub struct Window {
    /// The task's position in its resource.
    pub task: usize,
    pub start: Term,
    pub earliest: i64,
    pub latest: i64,
    pub length: i64,
    pub usage: i64,
    /// If not, the task may still turn out to be present.
    pub is_present: bool,
}

/// Replaces the windows with those of the tasks that can take up any room.
pub fn read(tasks: &[Task], store: &impl Store, windows: &mut Vec<Window>) {
    windows.clear();
    for (position, task) in tasks.iter().enumerate() {
        let [length, usage] = [store.least(task.length), store.least(task.usage)];
        if length > 0 && usage > 0 && !store.holds(!task.presence) {
            windows.push(Window {
                task: position,
                start: task.start,
                earliest: store.least(task.start),
                latest: store.most(task.start),
                length,
                usage,
                is_present: store.holds(task.presence),
            });
        }
    }
}

pub fn mirror(windows: &mut [Window]) {
    for window in windows {
        let Window { start, earliest, latest, length, .. } = *window;
        window.start = start.plus(length).negated();
        [window.earliest, window.latest] = [-latest - length, -earliest - length];
    }
}

impl Window {
    pub fn latest_end(&self) -> i64 {
        self.latest + self.length
    }

    pub fn earliest_end(&self) -> i64 {
        self.earliest + self.length
    }

    pub fn ends_by(&self, time: i64) -> Literal {
        self.start.at_most(time - self.length)
    }

    /// Gives the task's length and usage as reasons, and its presence if that is known.
    pub fn give_size(&self, tasks: &[Task], store: &mut impl Store) {
        let Task { length, usage, presence, .. } = tasks[self.task];
        store.because(length.at_least(self.length));
        store.because(usage.at_least(self.usage));
        if self.is_present {
            store.because(presence);
        }
    }

    /// Whether it would be news that the task, if present, starts no sooner than this.
    pub fn is_moved_by(&self, time: i64) -> bool {
        time > if self.is_present { self.earliest } else { self.latest }
    }

    /// The conclusion from that: a later start, or else that the task is absent.
    pub fn delayed_to(&self, time: i64, tasks: &[Task], store: &mut impl Store) -> Literal {
        self.give_size(tasks, store);
        if self.is_present {
            return self.start.at_least(time);
        }
        store.because(self.start.at_most(time - 1));
        !tasks[self.task].presence
    }
}
