//! A line on stderr that says what is going on. It shows on a terminal, once the work has taken a
//! second.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::reply;
use crate::base::control::Progress;
use crate::base::text::significant;

const QUIET_START: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct ProgressLine {
    bar: ProgressBar,
    since: Instant,
}

impl ProgressLine {
    pub fn new() -> Self {
        let is_seen = std::io::stderr().is_terminal();
        let bar = if is_seen { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        if let Ok(style) = ProgressStyle::with_template("{elapsed} {wide_msg}") {
            bar.set_style(style);
        }
        Self { bar, since: Instant::now() }
    }

    pub fn show(&self, message: impl FnOnce() -> String) {
        if !self.bar.is_hidden() && self.since.elapsed() > QUIET_START {
            self.bar.set_message(message());
        }
    }

    pub fn describe(&self, progress: &Progress) {
        self.show(|| {
            let nodes = (progress.nodes > 0).then_some(progress.nodes as f64);
            let mut text = progress.stage.to_owned();
            for (name, value) in
                [("best", progress.incumbent), ("bound", progress.bound), ("nodes", nodes)]
            {
                if let Some(value) = value {
                    text += &format!(", {name} {}", significant(value, 7));
                }
            }
            text
        });
    }

    /// Prints results without tearing the line. False if nobody reads them any more.
    pub fn print(&self, text: &str) -> bool {
        self.bar.suspend(|| reply::print(text))
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
