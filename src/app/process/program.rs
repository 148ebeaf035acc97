//! Runs a program of the user's under a deadline, and keeps the last line that it prints.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::is_interrupted;
use crate::base::error::{Error, Result};
use crate::questions::compare::Ending;

/// This is how exact its time is.
const BETWEEN_LOOKS: Duration = Duration::from_micros(500);
/// Of its output, at least this much of the end is kept.
const KEPT_BYTES: usize = 1 << 22;

/// What it has started may keep a stream open. Its own last words come within this.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// The process group of the program that is running, or 0.
static RUNNING: AtomicU32 = AtomicU32::new(0);

/// The program and its process group are gone when this returns.
pub fn run(words: &[String], limit: Duration) -> Result<Ending> {
    let (name, arguments) =
        words.split_first().ok_or(Error::invalid("there is no program to run"))?;
    let mut command = Command::new(name);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.env_remove(crate::app::wording::FOR_PYTHON);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let cannot_start = |error| Error::invalid(format!("cannot start `{name}`: {error}"));
    let mut child = command.spawn().map_err(cannot_start)?;
    RUNNING.store(child.id(), Ordering::Relaxed);
    let started = Instant::now();
    let answer = Tail::of(child.stdout.take());
    let complaint = Tail::of(child.stderr.take());

    let status = loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < limit && !is_interrupted() => {
                std::thread::sleep(BETWEEN_LOOKS);
            }
            ended => break ended.ok().flatten(),
        }
    };
    end_running();
    _ = child.kill();
    _ = child.wait();
    Ok(match status {
        Some(status) if status.success() => Ending::Answered(answer.last_line()),
        Some(status) => Ending::Failed(status.to_string(), complaint.last_line()),
        None => Ending::OutOfTime,
    })
}

/// A signal that ends us does not reach the program's own group, so its handler calls this.
pub fn end_running() {
    let group = RUNNING.swap(0, Ordering::Relaxed);
    #[cfg(unix)]
    if let Some(group) = rustix::process::Pid::from_raw(group as i32) {
        _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
    }
}

/// The end of what a stream has brought so far.
struct Tail {
    bytes: Arc<Mutex<Vec<u8>>>,
    /// It is cut off once the stream ends.
    is_open: Receiver<()>,
}

impl Tail {
    fn of(stream: Option<impl Read + Send + 'static>) -> Self {
        let (open, is_open) = mpsc::channel();
        let bytes = Arc::<Mutex<Vec<u8>>>::default();
        let shared = Arc::clone(&bytes);
        std::thread::spawn(move || {
            let Some(mut stream) = stream else { return };
            let mut piece = vec![0; 1 << 16];
            while let Ok(read @ 1..) = stream.read(&mut piece) {
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend(&piece[..read]);
                if bytes.len() > 2 * KEPT_BYTES {
                    bytes.drain(..KEPT_BYTES);
                }
            }
            drop(open);
        });
        Self { bytes, is_open }
    }

    /// The last that is not blank.
    fn last_line(self) -> String {
        _ = self.is_open.recv_timeout(LAST_WORDS);
        let bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&bytes)
            .trim_end()
            .lines()
            .last()
            .unwrap_or_default()
            .trim()
            .to_owned()
    }
}
