//! Runs a program of the user's under a deadline, and keeps the last line that it prints.

use std::io::Read;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use super::{GRACE, is_interrupted};
use crate::base::error::{Error, Result};
use crate::compare::Ending;

/// This is how exact its time is.
const BETWEEN_LOOKS: Duration = Duration::from_micros(500);
/// Of its output, at least this much of the end is kept.
const KEPT_BYTES: usize = 1 << 22;

/// The program, and all that it has started, is gone when this returns.
pub fn run(words: &[String], limit: Duration) -> Result<Ending> {
    let (name, arguments) =
        words.split_first().ok_or(Error::invalid("there is no program to run"))?;
    let mut command = Command::new(name);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let cannot_start = |error| Error::invalid(format!("cannot start `{name}`: {error}"));
    let mut child = command.spawn().map_err(cannot_start)?;
    let started = Instant::now();
    let answer = last_line(child.stdout.take());
    let complaint = last_line(child.stderr.take());

    let status = loop {
        match child.try_wait() {
            Ok(None) if started.elapsed() < limit && !is_interrupted() => {
                std::thread::sleep(BETWEEN_LOOKS);
            }
            ended => break ended.ok().flatten(),
        }
    };
    end(&mut child);
    let line = |reader: Receiver<String>| reader.recv_timeout(GRACE).unwrap_or_default();
    Ok(match status {
        Some(status) if status.success() => Ending::Answered(line(answer)),
        Some(status) => Ending::Failed(status.to_string(), line(complaint)),
        None => Ending::OutOfTime,
    })
}

fn end(child: &mut Child) {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process_group};
        _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    }
    _ = child.kill();
    _ = child.wait();
}

/// The last line that is not blank comes once the stream ends.
fn last_line(stream: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stream = stream?;
        let mut tail = Vec::new();
        while stream
            .by_ref()
            .take(KEPT_BYTES as u64)
            .read_to_end(&mut tail)
            .is_ok_and(|read| read > 0)
        {
            tail.drain(..tail.len().saturating_sub(KEPT_BYTES));
        }
        let text = String::from_utf8_lossy(&tail);
        sender.send(text.trim_end().lines().last()?.trim().to_owned()).ok()
    });
    receiver
}
