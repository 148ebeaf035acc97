//! Reads the command's inputs, and sees that no output is written over one of them.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};

use same_file::{Handle, is_same_file};

use super::output::{Destination, is_open_as};
use super::reply::{Exit, Form, stdout_failed};
use crate::app::process::{Backstop, POLL, is_interrupted};
use crate::base::error::{Error, Result};
use crate::base::file::{self, failure};
use crate::base::limits::Limits;
use crate::base::source::Source;

pub struct Files {
    limits: Limits,
    form: Form,
    inputs: Vec<PathBuf>,
    outputs: Vec<Destination>,
    stdin_is_taken: bool,
    /// The pipe on stdout was closed.
    pub is_unread: Cell<bool>,
}

/// `-` stands for stdin or stdout.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

impl Files {
    pub fn new(limits: Limits, form: Form) -> Self {
        Self {
            limits,
            form,
            inputs: Vec::new(),
            outputs: Vec::new(),
            stdin_is_taken: false,
            is_unread: Cell::new(false),
        }
    }

    /// Keeps a file safe from being written, even if it is never read here.
    pub fn protect(&mut self, path: &Path) -> Result<()> {
        if is_standard(path) && std::mem::replace(&mut self.stdin_is_taken, true) {
            let error = Error::invalid("`-` is given twice, but stdin can be read only once");
            return Err(error.advise("put one of the two into a file"));
        }
        self.inputs.extend(fs::canonicalize(path));
        Ok(())
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.protect(path)?;
        read(path, self.limits)
    }

    pub fn source(&mut self, path: &Path) -> Result<Source> {
        self.protect(path)?;
        read_source(path, self.limits)
    }

    pub fn optional_source(&mut self, path: Option<&PathBuf>) -> Result<Option<Source>> {
        path.map(|path| self.source(path)).transpose()
    }

    /// Checks the outputs before the work starts. The inputs must have been read.
    pub fn claim(&mut self, paths: &[&Option<PathBuf>]) -> Result<()> {
        for path in paths.iter().copied().flatten() {
            let destination =
                Destination::of(path).map_err(|error| failure("write", path, &error))?;
            if let Some(objection) = self.objection(path, &destination) {
                return Err(Error::invalid(format!(
                    "will not write `{}`: {objection}",
                    path.display()
                )));
            }
            self.outputs.push(destination);
        }
        Ok(())
    }

    fn objection(&self, path: &Path, destination: &Destination) -> Option<&'static str> {
        let is_file = !is_standard(path) && path.is_file();
        let is_it = |input: &PathBuf| input.is_file() && is_same_file(input, path).unwrap_or(false);
        if *destination == Destination::Stdout && self.form == Form::Json {
            Some("--json uses stdout")
        } else if is_file && self.inputs.iter().any(is_it) {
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

    /// Makes the text and writes it, if there is a path for it.
    /// For the graphical method. Returns a warning if there is no picture.
    pub fn write_region(
        &self,
        path: Option<&PathBuf>,
        draw: impl FnOnce() -> Option<String>,
    ) -> Result<Option<Error>> {
        let Some(file) = path else { return Ok(None) };
        let Some(picture) = draw() else {
            let lack = "only linear rows in two variables can be drawn";
            return Ok(Some(Error::invalid(format!(
                "{lack}, so `{}` is not written",
                file.display()
            ))));
        };
        self.write_text(path, || Ok(picture)).map(|()| None)
    }

    pub fn write_text(
        &self,
        path: Option<&PathBuf>,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        let text = text()?;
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
            backstop.arm(None, || Exit::Undecided.now());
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

/// A rename would get past both of these: it asks only the folder.
fn is_read_only(path: &Path) -> bool {
    let is_marked = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    is_marked || File::options().append(true).open(path).is_err_and(is_denied)
}

/// A file, stdin for `-`, or else something bundled.
pub fn read_source(path: &Path, limits: Limits) -> Result<Source> {
    let name = if is_standard(path) { "stdin".into() } else { path.to_string_lossy() };
    match read(path, limits) {
        Ok(bytes) => Ok(Source::decode(&name, &bytes)),
        Err(error) if path.is_file() || error.is_stop() => Err(error),
        Err(error) => Source::bundled(&name).map_err(|unknown| match unknown.hint() {
            Some(hint) => error.advise(hint),
            None => error,
        }),
    }
}

/// A terminal or a pipe may never end, so those are read on a thread that Ctrl-C can leave behind.
fn read(path: &Path, limits: Limits) -> Result<Vec<u8>> {
    if !is_standard(path) && path.is_file() {
        return file::read(path, &limits);
    }
    let (sender, receiver) = mpsc::channel();
    let path = path.to_owned();
    std::thread::spawn(move || {
        if is_standard(&path) {
            sender.send(file::drain(io::stdin(), 0, &path, &limits))
        } else {
            sender.send(file::read(&path, &limits))
        }
    });
    loop {
        match receiver.recv_timeout(POLL) {
            Ok(bytes) => return bytes,
            Err(RecvTimeoutError::Timeout) if !is_interrupted() => {}
            Err(_) => return Err(Error::stopped()),
        }
    }
}
