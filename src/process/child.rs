//! Runs a task in a child process: this program again, as `worker NAME`.
//!
//! The job goes in as one line on stdin, and its result comes back as the last line on stdout.

use std::io::{self, BufRead, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Instant;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{GRACE, POLL};
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Settings};
use crate::base::remedy::Wording;

/// Work that is plain data, and so is its result.
pub trait Task: Serialize + DeserializeOwned {
    /// What the child is told that it is to do.
    const NAME: &str;
    const MOST_BYTES: Option<u64>;
    type Output: Serialize + DeserializeOwned;

    fn perform(self, options: &Options) -> Result<Self::Output>;
}

#[derive(Serialize, Deserialize)]
struct Job<T> {
    task: T,
    /// With the time limit, not yet started.
    settings: Settings,
}

/// The task's result, or none if the child crashed. The child is gone when this returns.
pub fn run<T: Task>(
    task: &T,
    settings: &Settings,
    is_cancelled: impl Fn() -> bool,
) -> Result<Option<T::Output>> {
    let cannot_start = |error| Error::invalid(format!("cannot start a worker process: {error}"));
    let mut child = spawn(T::NAME).map_err(cannot_start)?;
    if let Some(input) = &mut child.stdin {
        let job = serde_json::to_string(&Job { task, settings: settings.clone() });
        _ = writeln!(input, "{}", job.unwrap_or_default());
    }
    let deadline = settings.time_limit.map(|limit| Instant::now() + limit + GRACE);
    let is_late = || deadline.is_some_and(|deadline| Instant::now() > deadline);
    let text = output_of(&mut child, || is_cancelled() || is_late());
    _ = child.kill();
    _ = child.wait();
    // HiGHS has a few stray prints on its error paths, so only the last line counts.
    let text = text.ok_or_else(Error::stopped)?;
    match serde_json::from_str::<Result<T::Output>>(text.lines().last().unwrap_or_default()) {
        Ok(result) => result.map(Some),
        Err(_) if is_cancelled() => Err(Error::stopped()),
        Err(_) => Ok(None),
    }
}

fn spawn(name: &str) -> io::Result<Child> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .args(["worker", name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command.spawn()
}

/// All that the child writes, unless it is given up on first.
fn output_of(child: &mut Child, should_give_up: impl Fn() -> bool) -> Option<String> {
    let mut output = child.stdout.take()?;
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut text = String::new();
        _ = output.read_to_string(&mut text);
        _ = sender.send(text);
    });
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(text) => return Some(text),
            Err(_) if should_give_up() => return None,
            Err(_) => {}
        }
    }
}

/// The child's side. Its exit code says nothing: the parent goes by the last line.
pub fn serve<T: Task>(wording: Wording) -> ! {
    let mut line = String::new();
    _ = io::stdin().lock().read_line(&mut line);
    // The parent holds stdin open, so its end means that nobody is waiting any more.
    std::thread::spawn(|| {
        _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(1)
    });
    let Ok(Job::<T> { task, settings }) = serde_json::from_str(&line) else {
        std::process::exit(1)
    };
    #[cfg(unix)]
    if let Some(bytes) = T::MOST_BYTES {
        _ = rlimit::Resource::DATA.set(bytes, bytes);
    }
    let result = task.perform(&Options { settings, wording, ..Options::new() }.started());
    _ = writeln!(io::stdout(), "\n{}", serde_json::to_string(&result).unwrap_or_default());
    std::process::exit(0)
}

/// The error for a child that crashed. `what` names it.
pub fn crash<T: Task>(what: &str) -> Error {
    let cause =
        T::MOST_BYTES.map(|bytes| format!(", as it does past {} GB of memory", bytes >> 30));
    Error::invalid(format!("{what} ended abnormally{}", cause.unwrap_or_default()))
}
