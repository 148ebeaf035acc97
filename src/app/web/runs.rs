//! The server's runs, each in a child process: how far each has come, and what its page wants of
//! it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::bench::{BenchTask, Shown};
use crate::app::process::child::{self, Task, Wish};
use crate::app::standing::Standing;
use crate::base::error::Result;
use crate::base::options::Options;

impl Task for BenchTask {
    const NAME: &str = "workbench";
    const MOST_BYTES: Option<u64> = Some(2 << 30);
    const IS_WATCHED: bool = true;
    type Output = Shown;

    fn perform(self, options: &Options) -> Result<Shown> {
        self.answer(options)
    }
}

impl BenchTask {
    pub(super) fn run_apart(
        &self,
        options: &Options,
        watch: impl Fn(Option<Standing>) -> Wish,
    ) -> Result<Shown> {
        let shown = child::run_watched(self, &self.settings(&options.settings), watch);
        Shown::even_if_stopped(
            shown.and_then(|it| it.ok_or_else(|| child::crash::<Self>("the run"))),
        )
    }
}

#[derive(Default)]
pub struct Run(Mutex<(Wish, Standing)>);

/// By the ids that their pages gave them.
#[derive(Default)]
pub struct Runs(Mutex<FxHashMap<String, Weak<Run>>>);

#[derive(Deserialize)]
pub struct Glance {
    id: String,
    #[serde(default)]
    stop: bool,
}

/// It is dropped with a request's handler, when the connection closes.
pub struct AbandonOnDrop(pub Arc<Run>);

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Run {
    pub fn watch(&self, news: Option<Standing>) -> Wish {
        let (wish, standing) = &mut *locked(&self.0);
        if let Some(news) = news {
            *standing = news;
        }
        *wish
    }
}

impl Drop for AbandonOnDrop {
    fn drop(&mut self) {
        locked(&self.0.0).0 = Wish::Abandon;
    }
}

impl Runs {
    pub fn add(&self, id: &str, run: &Arc<Run>) {
        let mut runs = locked(&self.0);
        runs.retain(|_, run| run.strong_count() > 0);
        runs.insert(id.to_owned(), Arc::downgrade(run));
    }

    /// None if the run has not begun, or is over.
    pub fn glance(&self, Glance { id, stop }: &Glance) -> Option<Standing> {
        let run = locked(&self.0).get(id)?.upgrade()?;
        let (wish, standing) = &mut *locked(&run.0);
        if *stop && *wish == Wish::GoOn {
            *wish = Wish::Finish;
        }
        Some(standing.clone())
    }
}
