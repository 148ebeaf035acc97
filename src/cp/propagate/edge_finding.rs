//! Edge finding, for a machine that does one task at a time (Carlier and Pinson).
//!
//! ```text
//! before   A and B take 3 each, and lie in 1..8. C takes 4, and starts from 0 on
//! after    C starts from 7 on, since all three cannot be done by 8
//! ```
//!
//! For each deadline, take the tasks that are due by then. If they cannot be done in time, that is
//! a conflict. If they cannot be done in time together with one more task, then that task comes
//! after them all. For tasks of length 1, this is the reasoning on Hall intervals of an `alldiff`.

use super::windows::{self, Window};
use super::{Conflict, Propagator, Store};
use crate::cp::globals::{Resource, Task};
use crate::cp::problem::Literal;

#[derive(Clone)]
pub struct EdgeFinding {
    machine: Resource,
    /// By their earliest starts.
    windows: Vec<Window>,
    /// Of the tasks that are present: the latest end, the earliest start and the length.
    deadlines: Vec<[i64; 3]>,
}

/// The tasks that are due by a deadline, and that start no sooner than `from`.
#[derive(Clone, Copy)]
struct Block {
    from: i64,
    work: i64,
}

impl Block {
    const EMPTY: Self = Self { from: i64::MIN, work: 0 };

    fn end(self) -> i64 {
        self.from + self.work
    }
}

impl Propagator for EdgeFinding {
    fn variables(&self) -> Vec<usize> {
        self.machine.variables().collect()
    }

    fn propagate(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        windows::read(&self.machine.tasks, store, &mut self.windows);
        self.push_starts(store)?;
        windows::mirror(&mut self.windows);
        self.push_starts(store)
    }
}

impl EdgeFinding {
    pub fn new(machine: Resource) -> Self {
        Self { machine, windows: Vec::new(), deadlines: Vec::new() }
    }

    fn push_starts(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        self.windows.sort_unstable_by_key(|window| window.earliest);
        let present = self.windows.iter().filter(|window| window.is_present);
        self.deadlines.clear();
        self.deadlines.extend(present.map(|task| [task.latest_end(), task.earliest, task.length]));
        self.deadlines.sort_unstable_by_key(|&[deadline, ..]| deadline);
        store.spend(8 * self.windows.len());

        let longest = self.windows.iter().map(|window| window.length).max().unwrap_or(0);
        // The tasks so far can be done by this time, which spares most deadlines a closer look.
        let mut surely_done = i64::MIN;
        for due in self.deadlines.chunk_by(|a, b| a[0] == b[0]) {
            let deadline = due[0][0];
            for &[_, earliest, length] in due {
                surely_done = surely_done.max(earliest) + length;
            }
            if surely_done + longest <= deadline {
                continue;
            }
            let due = Due { windows: &self.windows, tasks: &self.machine.tasks, deadline };
            let (last, work) = due.last_to_end();
            store.spend(self.windows.len());
            surely_done = last.end();
            if last.end() > deadline {
                due.give_reasons(last, last.end() - 1, last, store);
                return store.infer(Literal::FALSE);
            }
            if last.end() + longest > deadline {
                due.push_the_others(last, work, store)?;
            }
        }
        Ok(())
    }
}

/// The tasks that are present, and must end by a deadline.
struct Due<'a> {
    windows: &'a [Window],
    tasks: &'a [Task],
    deadline: i64,
}

impl Due<'_> {
    fn has(&self, window: &Window) -> bool {
        window.is_present && window.latest_end() <= self.deadline
    }

    /// The block that ends last, and the work of all the tasks.
    fn last_to_end(&self) -> (Block, i64) {
        let mut last = Block::EMPTY;
        let mut work = 0;
        for window in self.windows.iter().rev().filter(|window| self.has(window)) {
            work += window.length;
            if window.earliest + work > last.end() {
                last = Block { from: window.earliest, work };
            }
        }
        (last, work)
    }

    fn push_the_others(
        &self,
        last: Block,
        mut work: i64,
        store: &mut impl Store,
    ) -> Result<(), Conflict> {
        // Of the blocks that begin no later than the task at hand, the one that ends last.
        let mut around = Block::EMPTY;
        for window in self.windows.iter().take_while(|window| window.earliest < last.end()) {
            let own = Block { from: window.earliest, work };
            let tightest = if own.end() >= around.end() { own } else { around };
            if self.has(window) {
                around = tightest;
                work -= window.length;
            } else if tightest.end() + window.length > self.deadline
                && window.is_moved_by(last.end())
                && !store.holds(window.start.at_least(last.end()))
            {
                let crowded = if last.from < tightest.from { last } else { tightest };
                self.give_reasons(crowded, crowded.end() + window.length - 1, last, store);
                store.because(window.start.at_least(crowded.from));
                let conclusion = window.delayed_to(last.end(), self.tasks, store);
                store.infer(conclusion)?;
            }
        }
        Ok(())
    }

    /// The tasks of the block end by `until`, and those of an inner block start with it.
    fn give_reasons(&self, block: Block, until: i64, inner: Block, store: &mut impl Store) {
        let in_block = |window: &&Window| self.has(window) && window.earliest >= block.from;
        for window in self.windows.iter().filter(in_block) {
            let from = if window.earliest >= inner.from { inner.from } else { block.from };
            store.because(window.start.at_least(from));
            store.because(window.ends_by(until));
            window.give_size(self.tasks, store);
        }
    }
}
