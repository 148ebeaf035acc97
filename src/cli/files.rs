//! Reads the command's inputs, and writes each output whole or not at all, and never over an input.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use super::report::stdout_failed;
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::Source;
use crate::bundled;

pub struct Files {
    limits: Limits,
    json: bool,
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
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

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>> {
        self.protect(path);
        let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
        let too_large = |error: Error| error.in_file(&path.to_string_lossy());
        self.limits.check(Limit::Bytes, size).map_err(too_large)?;
        let reader: io::Result<Box<dyn Read>> = if is_standard(path) {
            Ok(Box::new(io::stdin()))
        } else {
            File::open(path).map(|file| Box::new(file) as _)
        };
        let mut bytes = Vec::with_capacity(size as usize);
        let most = self.limits.get(Limit::Bytes).saturating_add(1);
        reader
            .and_then(|reader| reader.take(most).read_to_end(&mut bytes))
            .map_err(|error| failure("read", path, &error))?;
        self.limits.check(Limit::Bytes, bytes.len()).map_err(too_large)?;
        Ok(bytes)
    }

    /// A file, stdin for `-`, or else something bundled.
    pub fn source(&mut self, path: &Path) -> Result<Source> {
        let name = if is_standard(path) { "stdin".into() } else { path.to_string_lossy() };
        match self.bytes(path) {
            Ok(bytes) => Ok(Source::decode(&name, &bytes)),
            Err(error) if path.is_file() => Err(error),
            Err(error) => bundled::source(&name).map_err(|unknown| match unknown.hint() {
                Some(hint) => error.advise(hint),
                None => error,
            }),
        }
    }

    /// Checks the outputs before the work starts. The inputs must have been read.
    pub fn claim<'p>(&mut self, paths: impl IntoIterator<Item = &'p Option<PathBuf>>) -> Result<()> {
        for path in paths.into_iter().flatten() {
            let target = if is_standard(path) {
                path.clone()
            } else {
                resolved(path).map_err(|error| failure("write", path, &error))?
            };
            let objection = match () {
                () if is_standard(path) && self.json => "--json uses stdout",
                () if self.inputs.contains(&target) && target.is_file() => "it is an input of this command",
                () if self.outputs.contains(&target) => "it is named for two outputs",
                () if target.is_dir() => "it is a folder",
                () => {
                    self.outputs.push(target);
                    continue;
                }
            };
            return Err(Error::invalid(format!("will not write `{}`: {objection}", path.display())));
        }
        Ok(())
    }

    pub fn stdout_is_taken(&self) -> bool {
        self.outputs.iter().any(|path| is_standard(path))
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
        let pour = |file: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            fill(&mut out).and_then(|result| out.flush().map(|()| result))
        };
        if is_standard(path) {
            let poured = pour(&mut io::stdout().lock()).inspect_err(stdout_failed);
            self.is_unread.set(poured.is_err());
            return poured.unwrap_or(Ok(()));
        }
        let replace = || {
            let existing = fs::metadata(path).ok();
            // A device or a pipe cannot be replaced by a finished file.
            if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
                return pour(&mut File::options().write(true).open(path)?);
            }
            let target = resolved(path)?;
            let mut draft = tempfile::Builder::new()
                .prefix(".puzzlemip")
                .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
            let result = pour(draft.as_file_mut())?;
            if result.is_ok() {
                existing
                    .map_or(Ok(()), |metadata| draft.as_file().set_permissions(metadata.permissions()))?;
                draft.persist(&target)?;
            }
            Ok(result)
        };
        replace().map_err(|error| failure("write", path, &error))?
    }
}

/// The path with links followed, even if the file is yet to be made.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(fs::canonicalize(folder)?.join(path.file_name().ok_or(error)?))
    })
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
