//! Reads the command's inputs, and sees that no output is written over one of them.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use flate2::read::MultiGzDecoder;
use same_file::{Handle, is_same_file};

use super::output::{Destination, is_open_as};
use super::report::{Exit, stdout_failed};
use super::run_context::is_interrupted;
use super::worker::Backstop;
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::bundled;

const GZIP: [u8; 2] = [0x1f, 0x8b];
const POLL: Duration = Duration::from_millis(20);

pub struct Files {
    limits: Limits,
    json: bool,
    inputs: Vec<PathBuf>,
    outputs: Vec<Destination>,
    /// The pipe on stdout was closed.
    pub is_unread: Cell<bool>,
}

fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = error.to_string();
    Error::invalid(format!(
        "cannot {verb} `{}`: {}",
        path.display(),
        cause.split(" (os error").next().unwrap_or(&cause)
    ))
}

impl Files {
    pub fn new(limits: Limits, json: bool) -> Self {
        Self { limits, json, inputs: Vec::new(), outputs: Vec::new(), is_unread: Cell::new(false) }
    }

    /// Keeps a file safe from being written, even if it is never read here.
    pub fn protect(&mut self, path: &Path) {
        self.inputs.extend(fs::canonicalize(path));
    }

    /// The file's contents, unpacked if it is gzipped.
    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.protect(path);
        let within_limit = |size: u64| {
            self.limits.check(Limit::Bytes, size).map_err(|error| error.in_file(&path.to_string_lossy()))
        };
        within_limit(fs::metadata(path).map_or(0, |metadata| metadata.len()))?;
        let most = self.limits.get(Limit::Bytes).saturating_add(1);
        let mut bytes =
            read_unless_interrupted(path, most)?.map_err(|error| failure("read", path, &error))?;
        if bytes.starts_with(&GZIP) {
            bytes = read_at_most(MultiGzDecoder::new(&bytes[..]), most)
                .map_err(|error| failure("unpack", path, &error))?;
        }
        within_limit(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// A file, stdin for `-`, or else something bundled.
    pub fn source(&mut self, path: &Path) -> Result<Source> {
        let name = if is_standard(path) { "stdin".into() } else { path.to_string_lossy() };
        match self.bytes(path) {
            Ok(bytes) => Ok(Source::decode(&name, &bytes)),
            Err(error) if path.is_file() || error.is_stop() => Err(error),
            Err(error) => bundled::source(&name).map_err(|unknown| match unknown.hint() {
                Some(hint) => error.advise(hint),
                None => error,
            }),
        }
    }

    /// Checks the outputs before the work starts. The inputs must have been read.
    pub fn claim<'p>(&mut self, paths: impl IntoIterator<Item = &'p Option<PathBuf>>) -> Result<()> {
        for path in paths.into_iter().flatten() {
            let destination = Destination::of(path).map_err(|error| failure("write", path, &error))?;
            if let Some(objection) = self.objection(path, &destination) {
                return Err(Error::invalid(format!("will not write `{}`: {objection}", path.display())));
            }
            self.outputs.push(destination);
        }
        Ok(())
    }

    fn objection(&self, path: &Path, destination: &Destination) -> Option<&'static str> {
        let is_file = !is_standard(path) && path.is_file();
        if *destination == Destination::Stdout && self.json {
            Some("--json uses stdout")
        } else if is_file
            && self.inputs.iter().any(|input| input.is_file() && is_same_file(input, path).unwrap_or(false))
        {
            Some("it is an input of this command")
        } else if is_file && is_open_as(path, Handle::stdin) {
            Some("stdin comes from it")
        } else if self.outputs.iter().any(|earlier| earlier.collides_with(destination)) {
            Some("it is named for two outputs")
        } else if is_file && is_read_only(path) {
            Some("it is read-only")
        } else {
            None
        }
    }

    pub fn stdout_is_taken(&self) -> bool {
        self.outputs.contains(&Destination::Stdout)
    }

    pub fn write_text(&self, path: &Path, text: &str) -> Result<()> {
        self.write(path, |out| out.write_all(text.as_bytes()).map(Ok))
    }

    /// The inner result is the writer's own: if that is an error, no file appears.
    pub fn write(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<Result<()>>,
    ) -> Result<()> {
        let cannot_write = |error: io::Error| failure("write", path, &error);
        let destination = Destination::of(path).map_err(cannot_write)?;
        // A pipe that nobody reads blocks for ever, and Ctrl-C must still end that.
        let backstop = Backstop::default();
        if !matches!(destination, Destination::File(_)) {
            backstop.arm(None, || std::process::exit(Exit::Undecided as i32));
        }
        let written = destination.write(fill);
        backstop.disarm();
        match written {
            Err(error) if destination == Destination::Stdout => {
                stdout_failed(&error);
                self.is_unread.set(true);
                Ok(())
            }
            written => written.map_err(cannot_write)?,
        }
    }
}

/// A rename would get past both: it asks only the folder.
fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
        || File::options()
            .append(true)
            .open(path)
            .is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
}

fn read_at_most(reader: impl Read, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// A terminal or a pipe may never end, so those are read on a thread that Ctrl-C can leave behind.
fn read_unless_interrupted(path: &Path, most: u64) -> Result<io::Result<Vec<u8>>> {
    if !is_standard(path) && path.is_file() {
        return Ok(fs::read(path));
    }
    let (sender, receiver) = mpsc::channel();
    let path = path.to_owned();
    std::thread::spawn(move || match is_standard(&path) {
        true => sender.send(read_at_most(io::stdin(), most)),
        false => sender.send(File::open(path).and_then(|file| read_at_most(file, most))),
    });
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(bytes) => return Ok(bytes),
            Err(RecvTimeoutError::Timeout) if !is_interrupted() => {}
            Err(_) => return Err(Error::stopped()),
        }
    }
}

/// A table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe.
pub fn csv_text(rows: &[Vec<String>]) -> String {
    let defused = |cell: &String| {
        let is_formula = cell.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
            && !cell.parse::<f64>().is_ok_and(f64::is_finite);
        if is_formula { format!("'{cell}") } else { cell.clone() }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.iter().for_each(|row| _ = writer.write_record(row.iter().map(defused)));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
