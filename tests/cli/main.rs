//! Tests of the `puzzlemip` binary, as a user runs it. They share one crate, so that it is linked
//! once.

mod cases;
mod classic;
mod docs;
mod files;
mod layout;
mod limits;
#[cfg(target_os = "linux")]
mod links;
mod mutants;
mod other_solvers;
mod server;
mod workbooks;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzlemip");

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[cfg(unix)]
fn send_signal(signal: &str, child: &std::process::Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
}

/// An empty folder to run commands in.
struct Folder(tempfile::TempDir);

/// What a finished command left.
struct Ran {
    exit: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn file_count(&self) -> usize {
        std::fs::read_dir(self.0.path()).unwrap().count()
    }

    /// `{tests}` in the line stands for the folder of the tests.
    fn command(&self, line: &str) -> Command {
        let tests = project("tests");
        let mut command = Command::new(PROGRAM);
        for word in shlex::split(line).unwrap() {
            command.arg(word.replace("{tests}", &tests.to_string_lossy()));
        }
        command.current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }

    fn json(&self, line: &str) -> Value {
        self.run(&format!("{line} --json")).json()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            exit: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {}", self.said()))
    }

    fn said(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}
