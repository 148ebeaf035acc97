//! Which model added each variable, so that another model's is never taken for one's own.
//!
//! A clone keeps the variables so far. What either adds afterwards is foreign to the other.

use std::sync::atomic::{AtomicU16, Ordering};

/// Tells models apart, but for one pair in 65,536. A wider one would enlarge every term.
pub type Stamp = u16;

#[derive(Debug)]
pub struct Lineage {
    /// Runs of variables that one model added: the first of each, and the stamp that they carry.
    runs: Vec<(usize, Stamp)>,
    /// The last run is this model's, and not that of the model that it was cloned from.
    owns_last_run: bool,
}

impl Lineage {
    pub fn new() -> Self {
        Self { runs: vec![(0, fresh_stamp())], owns_last_run: true }
    }

    pub fn add(&mut self, variable: usize) {
        if !self.owns_last_run {
            self.runs.push((variable, fresh_stamp()));
            self.owns_last_run = true;
        }
    }

    pub fn stamp_of(&self, variable: usize) -> Stamp {
        self.runs.iter().rfind(|(first, _)| *first <= variable).map_or(0, |(_, stamp)| *stamp)
    }
}

impl Clone for Lineage {
    fn clone(&self) -> Self {
        Self { runs: self.runs.clone(), owns_last_run: false }
    }
}

fn fresh_stamp() -> Stamp {
    static STAMPS: AtomicU16 = AtomicU16::new(0);
    STAMPS.fetch_add(1, Ordering::Relaxed)
}
