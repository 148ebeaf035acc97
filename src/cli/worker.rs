//! Hard deadlines. Work is asked to stop through its [`Control`](crate::base::control::Control); this module
//! makes sure. A command that goes on afterwards runs each job in a child process, which can be killed. A
//! command that ends with its job has a backstop, which ends the process.

use std::io::{BufRead, Read, Write};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::report::{self, Exit};
use super::run_context::is_interrupted;
use super::{compare, diff, serve};
use crate::base::error::{Error, Result};
use crate::base::options::Options;

/// How long after its limit a job may take to hand in its best verified answer.
const GRACE: Duration = Duration::from_millis(800);
const POLL: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
pub enum Task {
    Method(compare::MethodTask),
    Diff(diff::DiffTask),
    Workbench(serve::WorkbenchTask),
}

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub task: Task,
    /// With the job's time limit, not yet started.
    pub options: Options,
    pub most_bytes: Option<u64>,
}

pub enum Failure {
    /// It ran out of time, or was cancelled.
    Stopped,
    Crashed,
    Refused(Error),
}

impl Job {
    /// Runs in a child process, which is gone when this returns.
    pub fn run<T: DeserializeOwned>(&self, is_cancelled: impl Fn() -> bool) -> Result<T, Failure> {
        let cannot_start = |error: std::io::Error| {
            Failure::Refused(Error::invalid(format!("cannot start a worker process: {error}")))
        };
        let mut command = Command::new(std::env::current_exe().map_err(cannot_start)?);
        let mut child = command
            .arg("worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map_err(cannot_start)?;
        let (Some(mut input), Some(mut output)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(Failure::Crashed);
        };
        _ = writeln!(input, "{}", serde_json::to_string(self).unwrap_or_default());
        let deadline = self.options.time_limit.map(|limit| Instant::now() + limit + GRACE);
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let mut text = String::new();
            _ = sender.send(output.read_to_string(&mut text).map(|_| text).unwrap_or_default());
        });
        let text = loop {
            match receiver.recv_timeout(POLL) {
                Ok(text) => break Some(text),
                Err(_) if is_cancelled() || deadline.is_some_and(|deadline| Instant::now() > deadline) => {
                    break None;
                }
                Err(_) => {}
            }
        };
        _ = (child.kill(), child.wait());
        // The answer is the last line: HiGHS has a few stray prints on its error paths.
        match serde_json::from_str::<Result<T>>(
            text.ok_or(Failure::Stopped)?.lines().last().unwrap_or_default(),
        ) {
            Ok(Err(error)) if error.is_stop() => Err(Failure::Stopped),
            Ok(result) => result.map_err(Failure::Refused),
            Err(_) if is_cancelled() => Err(Failure::Stopped),
            Err(_) => Err(Failure::Crashed),
        }
    }

    fn perform(self) -> Result<Value> {
        #[cfg(unix)]
        if let Some(bytes) = self.most_bytes {
            _ = rlimit::Resource::DATA.set(bytes, bytes);
        }
        let options = self.options.started();
        Ok(match self.task {
            Task::Method(task) => json!(task.perform(&options)?),
            Task::Diff(task) => json!(task.perform(&options)?),
            Task::Workbench(task) => json!(task.perform(&options)?),
        })
    }
}

/// The child's side: reads a job from stdin, and writes its result to stdout.
pub fn serve_one_job() -> ! {
    let mut line = String::new();
    _ = std::io::stdin().lock().read_line(&mut line);
    // The parent holds stdin open, so its end means that nobody is waiting any more.
    std::thread::spawn(|| {
        _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        std::process::exit(Exit::Undecided as i32)
    });
    if let Ok(job) = serde_json::from_str::<Job>(&line) {
        report::print(&format!("\n{}\n", json!(job.perform())));
        std::process::exit(Exit::Yes as i32)
    }
    std::process::exit(Exit::CheckFailed as i32)
}

/// Gives up on the whole process if work does not return soon after its deadline or Ctrl-C.
#[derive(Default)]
pub struct Backstop {
    is_armed: Arc<Mutex<bool>>,
}

impl Backstop {
    pub fn arm(&self, deadline: Option<Instant>, give_up: impl FnOnce() + Send + 'static) {
        self.set(true);
        let is_armed = Arc::clone(&self.is_armed);
        std::thread::spawn(move || {
            while !is_interrupted() && deadline.is_none_or(|deadline| Instant::now() < deadline) {
                std::thread::sleep(POLL);
            }
            std::thread::sleep(GRACE);
            // The lock is held to the end, so that only one of the two threads prints an answer.
            let is_armed = is_armed.lock().unwrap_or_else(PoisonError::into_inner);
            if *is_armed {
                give_up();
            }
        });
    }

    /// There is an answer, and it is worth waiting for it to be written.
    pub fn disarm(&self) {
        self.set(false);
    }

    fn set(&self, armed: bool) {
        *self.is_armed.lock().unwrap_or_else(PoisonError::into_inner) = armed;
    }
}
