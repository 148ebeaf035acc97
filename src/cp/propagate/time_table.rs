//! The time-table propagator, for a resource that tasks share.
//!
//! ```text
//! before   A takes 4, starts in 1..3, and uses 2 of 3. B takes 2, starts from 2 on, and uses 2
//! after    B starts from 5 on, since A surely runs from 3 to 5
//! ```
//!
//! The part of a task that runs wherever it starts is compulsory. These parts add up to a profile,
//! and each task is kept from where the profile leaves it no room. The reasons are pointwise, as
//! Schutt, Feydy, Stuckey and Wallace propose.

use std::cmp::Reverse;

use super::windows::{self, Window};
use super::{Conflict, Propagator, Store};
use crate::cp::globals::Resource;
use crate::cp::problem::Literal;

#[derive(Clone)]
pub struct TimeTable {
    /// The tasks that use most come first, so that few of them explain a height.
    resource: Resource,
    windows: Vec<Window>,
    /// The times at which the height changes, and by how much.
    changes: Vec<(i64, i64)>,
    profile: Vec<Segment>,
}

#[derive(Clone, Copy)]
struct Segment {
    from: i64,
    until: i64,
    height: i64,
}

impl Propagator for TimeTable {
    fn variables(&self) -> Vec<usize> {
        self.resource.variables().collect()
    }

    fn propagate(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        windows::read(&self.resource.tasks, store, &mut self.windows);
        self.build_profile();
        store.spend(4 * (self.windows.len() + self.changes.len()));
        self.make_room(store)?;
        self.push_starts(store)?;
        self.mirror();
        self.push_starts(store)?;
        if store.is_near_the_root() { self.check_energy(store) } else { Ok(()) }
    }
}

impl TimeTable {
    pub fn new(mut resource: Resource) -> Self {
        resource.tasks.sort_by_key(|task| Reverse(task.usage.offset));
        Self { resource, windows: Vec::new(), changes: Vec::new(), profile: Vec::new() }
    }

    fn build_profile(&mut self) {
        self.changes.clear();
        for window in self.windows.iter().filter(|window| window.is_present) {
            if window.latest < window.earliest_end() {
                self.changes.push((window.latest, window.usage));
                self.changes.push((window.earliest_end(), -window.usage));
            }
        }
        self.changes.sort_unstable_by_key(|change| change.0);
        self.profile.clear();
        let mut height = 0;
        for &[(from, change), (until, _)] in self.changes.array_windows() {
            height += change;
            if from < until && height > 0 {
                self.profile.push(Segment { from, until, height });
            }
        }
    }

    fn mirror(&mut self) {
        windows::mirror(&mut self.windows);
        self.profile.reverse();
        for segment in &mut self.profile {
            [segment.from, segment.until] = [-segment.until, -segment.from];
        }
    }

    /// The room is at least the highest point of the profile.
    fn make_room(&self, store: &mut impl Store) -> Result<(), Conflict> {
        let room = self.resource.room;
        let highest = self.profile.iter().max_by_key(|segment| segment.height);
        let Some(peak) = highest.filter(|peak| peak.height > store.least(room)) else {
            return Ok(());
        };
        let height = peak.height.min(store.most(room) + 1);
        let time = peak.from.midpoint(peak.until - 1);
        self.give_height(Segment { from: time, until: time + 1, height }, store);
        store.infer(room.at_least(height))
    }

    fn push_starts(&self, store: &mut impl Store) -> Result<(), Conflict> {
        let room = store.most(self.resource.room);
        let peak = self.profile.iter().map(|segment| segment.height).max().unwrap_or(0);
        for window in self.windows.iter().filter(|window| window.usage + peak > room) {
            if window.is_present && window.earliest == window.latest {
                continue;
            }
            let first = self.profile.partition_point(|segment| segment.until <= window.earliest);
            let mut start = window.earliest;
            for &segment in &self.profile[first..] {
                if segment.from >= start + window.length {
                    break;
                }
                if segment.height + window.usage > room && !runs_during(window, segment) {
                    self.push_past(window, start, segment, store)?;
                    if !window.is_present {
                        break;
                    }
                    start = segment.until;
                }
            }
        }
        Ok(())
    }

    /// From `start` on, the task would overlap a segment that has no room for it.
    fn push_past(
        &self,
        window: &Window,
        start: i64,
        segment: Segment,
        store: &mut impl Store,
    ) -> Result<(), Conflict> {
        if !window.is_moved_by(segment.until) {
            return Ok(());
        }
        let room = store.most(self.resource.room);
        let from = segment.until.min(start + window.length) - 1;
        self.give_height(Segment { from, height: room - window.usage + 1, ..segment }, store);
        store.because(self.resource.room.at_most(room));
        store.because(window.start.at_least(from + 1 - window.length));
        let conclusion = window.delayed_to(segment.until, &self.resource.tasks, store);
        store.infer(conclusion)
    }

    /// Gives enough tasks as reasons to fill the segment up to its height.
    fn give_height(&self, segment: Segment, store: &mut impl Store) {
        let mut lacking = segment.height;
        for window in self.windows.iter().filter(|window| runs_during(window, segment)) {
            if lacking <= 0 {
                break;
            }
            lacking -= window.usage;
            store.because(window.start.at_most(segment.from));
            store.because(window.start.at_least(segment.until - window.length));
            window.give_size(&self.resource.tasks, store);
        }
        store.spend(self.windows.len());
    }

    /// The tasks that lie between two times must not need more than the room times that span. This
    /// gives a schedule its bound from the load.
    fn check_energy(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        let room = i128::from(store.most(self.resource.room));
        let energy = |window: &Window| i128::from(window.length) * i128::from(window.usage);
        self.windows.retain(|window| window.is_present);
        self.windows.sort_unstable_by_key(|window| Reverse(window.earliest));
        let mut by_deadline: Vec<&Window> = self.windows.iter().collect();
        by_deadline.sort_unstable_by_key(|window| window.latest_end());
        // The room times a time by which the tasks so far would be done, if they could be poured.
        let mut surely_done = i128::MIN;
        for last in by_deadline {
            let until = last.latest_end();
            surely_done = surely_done.max(room * i128::from(last.earliest)) + energy(last);
            if surely_done <= room * i128::from(until) {
                continue;
            }
            store.spend(self.windows.len());
            let due = || self.windows.iter().filter(|window| window.latest_end() <= until);
            let mut needed = 0;
            surely_done = i128::MIN;
            for (count, first) in (1..).zip(due()) {
                needed += energy(first);
                surely_done = surely_done.max(room * i128::from(first.earliest) + needed);
                if surely_done > room * i128::from(until) {
                    return self.overflow(due().take(count), [first.earliest, until], store);
                }
            }
        }
        Ok(())
    }

    fn overflow<'a>(
        &self,
        inside: impl Iterator<Item = &'a Window>,
        [from, until]: [i64; 2],
        store: &mut impl Store,
    ) -> Result<(), Conflict> {
        for window in inside {
            store.because(window.start.at_least(from));
            store.because(window.ends_by(until));
            window.give_size(&self.resource.tasks, store);
        }
        store.because(self.resource.room.at_most(store.most(self.resource.room)));
        store.infer(Literal::FALSE)
    }
}

/// Whether the task's compulsory part covers the segment.
fn runs_during(window: &Window, segment: Segment) -> bool {
    window.is_present && window.latest <= segment.from && segment.until <= window.earliest_end()
}
