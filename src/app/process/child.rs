//! Runs a task in a child process: this program again, as `worker NAME`.
//!
//! The job goes in as one line on stdin, and any further line asks for the best answer so far. On
//! stdout come lines with the standing, and last the result.

use std::io::{self, BufRead, BufReader, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{GRACE, INTERRUPTED, POLL, is_interrupted};
use crate::app::standing::{Reporter, Standing};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::{Options, Settings};
use crate::base::remedy::Wording;

/// How long a child that is asked to finish may take.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

/// Work that is plain data, and so is its result.
pub trait Task: Serialize + DeserializeOwned {
    /// What the child is told that it is to do.
    const NAME: &str;
    const MOST_BYTES: Option<u64>;
    /// It tells its standing, and finishes early on request.
    const IS_WATCHED: bool = false;
    type Output: Serialize + DeserializeOwned;

    fn perform(self, options: &Options) -> Result<Self::Output>;
}

#[derive(Serialize, Deserialize)]
struct Job<T> {
    task: T,
    /// With the time limit, not yet started.
    settings: Settings,
}

/// What the parent wants of a running child.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Wish {
    #[default]
    GoOn,
    /// With the best answer so far.
    Finish,
    Abandon,
}

/// The task's result, or none if the child crashed. The child is gone when this returns.
pub fn run<T: Task>(
    task: &T,
    settings: &Settings,
    is_cancelled: impl Fn() -> bool,
) -> Result<Option<T::Output>> {
    run_watched(task, settings, |_| if is_cancelled() { Wish::Abandon } else { Wish::GoOn })
}

/// The same, for a parent that follows the work. `watch` is called often, with news if there is
/// any.
pub fn run_watched<T: Task>(
    task: &T,
    settings: &Settings,
    watch: impl Fn(Option<Standing>) -> Wish,
) -> Result<Option<T::Output>> {
    let cannot_start = |error| Error::invalid(format!("cannot start a worker process: {error}"));
    let mut child = spawn(T::NAME).map_err(cannot_start)?;
    let job = serde_json::to_string(&Job { task, settings: settings.clone() });
    tell(&mut child, &job.unwrap_or_default());
    let deadline = settings.time_limit.map(|limit| Instant::now() + limit + GRACE);
    let line = last_line(&mut child, deadline, &watch);
    _ = child.kill();
    _ = child.wait();
    match serde_json::from_str::<Result<T::Output>>(&line.ok_or_else(Error::stopped)?) {
        Ok(result) => result.map(Some),
        Err(_) if watch(None) == Wish::Abandon => Err(Error::stopped()),
        Err(_) => Ok(None),
    }
}

/// On Linux, the program that is running, even if its file has been replaced since.
fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

fn spawn(name: &str) -> io::Result<Child> {
    let mut command = Command::new(own_program()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::arg0(&mut command, "puzzlemip");
    command
        .args(["worker", name])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    command.spawn()
}

fn tell(child: &mut Child, line: &str) {
    if let Some(input) = &mut child.stdin {
        _ = writeln!(input, "{line}");
    }
}

/// None if the child is given up on. Of the other lines, some are HiGHS's stray prints.
fn last_line(
    child: &mut Child,
    mut deadline: Option<Instant>,
    watch: impl Fn(Option<Standing>) -> Wish,
) -> Option<String> {
    let output = BufReader::new(child.stdout.take()?);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        for line in output.lines().map_while(io::Result::ok) {
            _ = sender.send(line);
        }
    });
    let mut last = String::new();
    let mut is_finishing = false;
    loop {
        let news = match receiver.recv_timeout(POLL) {
            Ok(line) => Standing::of_line(&line).or_else(|| {
                last = line;
                None
            }),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => return Some(last),
        };
        let wish = watch(news);
        if wish == Wish::Finish && !std::mem::replace(&mut is_finishing, true) {
            tell(child, "finish");
            deadline = deadline.into_iter().chain([Instant::now() + TIME_TO_FINISH]).min();
        }
        if wish == Wish::Abandon || deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return None;
        }
    }
}

/// The child's side. Its exit code says nothing: the parent goes by the last line.
pub fn serve<T: Task>(wording: Wording) -> ! {
    let mut line = String::new();
    _ = io::stdin().read_line(&mut line);
    std::thread::spawn(|| {
        for _ in io::stdin().lines().map_while(io::Result::ok) {
            INTERRUPTED.store(true, Ordering::Relaxed);
        }
        // The parent holds stdin open, so its end means that nobody is waiting any more.
        std::process::exit(1)
    });
    let Ok(Job::<T> { task, settings }) = serde_json::from_str(&line) else {
        std::process::exit(1)
    };
    #[cfg(unix)]
    if let Some(bytes) = T::MOST_BYTES {
        _ = rlimit::Resource::DATA.set(bytes, bytes);
    }
    let mut options = Options { settings, wording, ..Options::new() };
    if T::IS_WATCHED {
        let reporter = Reporter::default();
        options = options.on_progress(move |progress| {
            reporter.note(progress);
            if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
    let result = serde_json::to_string(&task.perform(&options.started())).unwrap_or_default();
    // The lock is kept, so that no other thread's line follows.
    let mut output = io::stdout().lock();
    _ = writeln!(output, "\n{result}");
    std::process::exit(0)
}

/// The error for a child that crashed or was killed, which says nothing about its task. `what`
/// names it.
pub fn crash<T: Task>(what: &str) -> Error {
    let cause =
        T::MOST_BYTES.map(|bytes| format!(", as it does past {} GB of memory", bytes >> 30));
    let message = format!("{what} ended abnormally{}", cause.unwrap_or_default());
    Error::new(ErrorKind::Unproved, message)
}
