//! How far a run has come, as lines on stdout for whoever has started it.

use std::io::{self, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::control::Progress;

const PREFIX: &str = "standing ";
const BETWEEN_LINES: Duration = Duration::from_millis(100);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Standing {
    /// Not yet verified.
    best: Option<f64>,
    bound: Option<f64>,
}

impl Standing {
    pub fn of_line(line: &str) -> Option<Self> {
        serde_json::from_str(line.strip_prefix(PREFIX)?).ok()
    }
}

/// The standing, and when it was last told.
#[derive(Default)]
pub struct Reporter(Mutex<(Standing, Option<Instant>)>);

impl Reporter {
    /// Most reports have no figures, and leave the last ones standing.
    pub fn note(&self, progress: &Progress) {
        let Ok(mut known) = self.0.try_lock() else { return };
        let (standing, told) = &mut *known;
        standing.best = progress.incumbent.or(standing.best);
        standing.bound = progress.bound.or(standing.bound);
        if told.is_none_or(|told| told.elapsed() > BETWEEN_LINES) {
            *told = Some(Instant::now());
            let json = serde_json::to_string(standing).unwrap_or_default();
            _ = writeln!(io::stdout(), "{PREFIX}{json}");
        }
    }
}
