//! Stopping once the best solution is near enough to the bound.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::tolerance::{ROUNDING, SOLVER_GAP};

/// A clone shares whether it is reached, so that this stops every part of a solve.
#[derive(Clone)]
pub struct Gap {
    share: f64,
    is_reached: Arc<AtomicBool>,
}

impl Gap {
    pub fn new(share: f64) -> Self {
        Self { share, is_reached: Arc::default() }
    }

    /// The share is one of the solution's value.
    pub fn holds(&self, value: f64, bound: f64) -> bool {
        (value - bound).abs() <= (self.share + ROUNDING) * value.abs()
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Ordering::Relaxed)
    }

    /// Whether to stop now. Where no gap is left, the proof is about to come, and is waited for.
    pub fn notice(&self, value: Option<f64>, bound: Option<f64>) -> bool {
        if let Some((value, bound)) = value.zip(bound)
            && self.holds(value, bound)
            && (value - bound).abs() > SOLVER_GAP
        {
            self.is_reached.store(true, Ordering::Relaxed);
        }
        self.is_reached()
    }
}
