//! A path in, its bytes out: unpacked if they are gzipped, and never more than the limit.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;

use super::error::{Error, ErrorKind, Result};
use super::limits::{Limit, Limits};

const GZIP: [u8; 2] = [0x1f, 0x8b];

pub fn read(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(|error| failure("read", path, &error))?;
    let size = fs::metadata(path).map_or(0, |metadata| metadata.len());
    check_size(size, path, limits)?;
    drain(file, size, path, limits)
}

/// Reads to the end of a stream that `path` stands for, which is thought to hold `size` bytes.
pub fn drain(stream: impl Read, size: u64, path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let most = limits.get(Limit::Bytes).saturating_add(1);
    let mut bytes = Vec::with_capacity(size as usize);
    stream.take(most).read_to_end(&mut bytes).map_err(|error| failure("read", path, &error))?;
    if bytes.starts_with(&GZIP) {
        let packed = std::mem::take(&mut bytes);
        let unpacked = MultiGzDecoder::new(&packed[..]).take(most).read_to_end(&mut bytes);
        unpacked.map_err(|error| failure("unpack", path, &error))?;
    }
    check_size(bytes.len() as u64, path, limits)?;
    Ok(bytes)
}

fn check_size(size: u64, path: &Path, limits: &Limits) -> Result<()> {
    limits.check(Limit::Bytes, size).map_err(|error| error.in_file(&path.to_string_lossy()))
}

/// "cannot read `plan.lpl`: No such file or directory"
pub fn failure(verb: &str, path: &Path, error: &io::Error) -> Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or(&cause);
    Error::new(ErrorKind::Io, format!("cannot {verb} `{}`: {cause}", path.display()))
}
