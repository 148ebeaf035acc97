//! Puts bytes where a path leads, and harms nothing on the way.
//!
//! A plain file is replaced by a finished draft, so that it is never half written. A link stays a
//! link. A device, a pipe, and a file that is open elsewhere in the process are written through.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use same_file::Handle;

use crate::base::error::Result;

const MOST_LINKS: usize = 40;

/// The draft that is being written, for whoever ends the process before it is finished.
static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

#[derive(Clone, PartialEq)]
pub enum Destination {
    Stdout,
    /// Added to, and never cut short or replaced.
    Stream(PathBuf),
    /// With every link followed. It need not exist yet.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") || is_open_as(path, Handle::stdout) {
            return Ok(Self::Stdout);
        }
        let mut target = path.to_owned();
        for _ in 0..MOST_LINKS {
            let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
            let folder = fs::canonicalize(folder.unwrap_or(Path::new(".")))?;
            let is_folder =
                target.as_os_str().as_encoded_bytes().ends_with(b"/") || target.is_dir();
            let name =
                target.file_name().filter(|_| !is_folder).ok_or(io::ErrorKind::IsADirectory)?;
            target = folder.join(name);
            if target == Path::new(&format!("/proc/{}/fd/1", std::process::id())) {
                return Ok(Self::Stdout);
            }
            // These links stand for open files. What they point to may be a log that others write
            // too.
            if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
                return Ok(Self::Stream(target));
            }
            match fs::read_link(&target) {
                Ok(next) => target = folder.join(next),
                Err(_) if fs::metadata(&target).is_ok_and(|found| !found.is_file()) => {
                    return Ok(Self::Stream(target));
                }
                Err(_) if is_open_as(&target, Handle::stderr) => return Ok(Self::Stream(target)),
                Err(_) => return Ok(Self::File(target)),
            }
        }
        Err(io::Error::other("too many levels of links"))
    }

    /// Whether one of the two outputs would be lost.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(a), Self::File(b)) => {
                a == b || same_file::is_same_file(a, b).unwrap_or(false)
            }
            _ => *self == Self::Stdout && *other == Self::Stdout,
        }
    }

    /// The inner result is the writer's own: if that is an error, no file appears.
    pub fn write(
        &self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<Result<()>>,
    ) -> io::Result<Result<()>> {
        let pour = |file: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(1 << 16, file);
            fill(&mut out).and_then(|result| out.flush().map(|()| result))
        };
        match self {
            Self::Stdout => pour(&mut io::stdout().lock()),
            Self::Stream(path) => pour(&mut File::options().append(true).open(path)?),
            Self::File(path) => replace(path, pour),
        }
    }
}

/// Whether the path leads to the very file that a standard stream is.
pub fn is_open_as(path: &Path, stream: fn() -> io::Result<Handle>) -> bool {
    // Opening a named pipe to look at it would block.
    path.is_file()
        && Handle::from_path(path).is_ok_and(|file| stream().is_ok_and(|stream| stream == file))
}

fn replace(
    path: &Path,
    pour: impl FnOnce(&mut dyn Write) -> io::Result<Result<()>>,
) -> io::Result<Result<()>> {
    let mut noted = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    let mut draft = tempfile::Builder::new()
        .prefix(".puzzlemip")
        .make_in(path.parent().unwrap_or(path), |path| {
            File::options().read(true).write(true).create_new(true).open(path)
        })?;
    *noted = Some(draft.path().to_owned());
    drop(noted);
    let result = pour(draft.as_file_mut())?;
    match fs::metadata(path) {
        _ if result.is_err() => {}
        // A new file under this name would leave its other names with the old text.
        Ok(old) if has_other_names(&old) => {
            // While this is held, no signal ends the process.
            let mut noted = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
            draft.rewind()?;
            let mut target = File::create(path)?;
            if let Err(error) = io::copy(draft.as_file_mut(), &mut target) {
                *noted = None;
                let (_, kept) = draft.keep()?;
                return Err(io::Error::other(format!(
                    "{}; the whole text is in `{}`",
                    error.kind(),
                    kept.display()
                )));
            }
        }
        old => {
            if let Ok(old) = old {
                take_over(draft.as_file(), &old)?;
            }
            draft.persist(path)?;
        }
    }
    Ok(result)
}

#[cfg(unix)]
fn has_other_names(file: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(file) > 1
}

#[cfg(not(unix))]
fn has_other_names(_: &Metadata) -> bool {
    false
}

/// Gives the draft the old file's permissions, and its owner where that is allowed.
fn take_over(draft: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        _ = fchown(draft, None, Some(old.gid()));
        _ = fchown(draft, Some(old.uid()), None);
    }
    draft.set_permissions(old.permissions())
}

/// For an exit that runs no destructor. No draft is begun or copied from here on.
pub fn discard_draft() {
    let noted = DRAFT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(path) = noted.as_ref() {
        _ = fs::remove_file(path);
    }
    std::mem::forget(noted);
}

/// The same, for a caller that may itself be in the middle of writing.
pub fn discard_draft_without_waiting() {
    if let Some(path) = DRAFT.try_lock().ok().as_ref().and_then(|noted| noted.as_ref()) {
        _ = fs::remove_file(path);
    }
}

/// These signals still end the process, but take the draft and a program of the user's along.
#[cfg(unix)]
pub fn discard_draft_on_termination() {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};

    // `nohup` takes the terminal away, and its wish to ignore a hang-up stands.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    if let Ok(mut signals) =
        signal_hook::iterator::Signals::new([SIGTERM, SIGQUIT].into_iter().chain(hang_up))
    {
        _ = std::thread::Builder::new().spawn(move || {
            if let Some(signal) = signals.forever().next() {
                crate::app::process::program::end_running();
                discard_draft();
                _ = signal_hook::low_level::emulate_default_handler(signal);
            }
        });
    }
}

#[cfg(not(unix))]
pub fn discard_draft_on_termination() {}
