//! Output through links and to protected files, and what signals and a lack of memory leave
//! behind.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::{Folder, PROGRAM, Ran, send_signal};

fn make_pipe(folder: &Folder, name: &str) {
    assert!(Command::new("mkfifo").arg(folder.path(name)).status().unwrap().success());
}

fn run_with_little_memory(folder: &Folder, arguments: &str) -> Ran {
    let script = format!("ulimit -v 700000; exec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, PROGRAM]).current_dir(folder.path(""));
    Ran::from(shell.output().unwrap())
}

fn wait_until(is_ready: impl Fn() -> bool) {
    while !is_ready() {
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn a_link_to_stdout_adds_to_the_file_behind_it() {
    let folder = Folder::new();
    symlink("/proc/self/fd/1", folder.path("out.lp")).unwrap();
    folder.write("log", "earlier\n");
    let log = File::options().append(true).open(folder.path("log")).unwrap();
    let output = folder.command("export classic/diet -o out.lp").stdout(log).output().unwrap();
    assert!(output.status.success());
    let logged = folder.read("log");
    assert!(logged.starts_with("earlier\nMinimize") && logged.ends_with("End\n"));
    assert!(folder.path("out.lp").is_symlink());
}

#[test]
fn links_stay_links() {
    let folder = Folder::new();
    symlink("new.lp", folder.path("dangling.lp")).unwrap();
    folder.write("old.lp", "old");
    fs::hard_link(folder.path("old.lp"), folder.path("hard.lp")).unwrap();
    for (link, file) in [("dangling.lp", "new.lp"), ("hard.lp", "old.lp")] {
        assert_eq!(folder.run(&format!("export classic/diet -o {link}")).exit, Some(0));
        assert!(folder.read(file).starts_with("Minimize"), "{link}");
    }
    assert!(folder.path("dangling.lp").is_symlink());
}

#[test]
fn protected_files_are_left_alone() {
    let folder = Folder::new();
    let model = "max\n x\nst\n x <= 3\nend\n";
    folder.write("m.lp", model).write("kept.lp", "kept");
    fs::set_permissions(folder.path("kept.lp"), fs::Permissions::from_mode(0o444)).unwrap();
    fs::hard_link(folder.path("m.lp"), folder.path("same.lp")).unwrap();
    assert!(folder.run("export m.lp -o kept.lp").stderr.contains("read-only"));
    assert!(folder.run("export m.lp -o same.lp").stderr.contains("an input"));
    let input = File::open(folder.path("m.lp")).unwrap();
    let piped = Ran::from(folder.command("export - -o m.lp").stdin(input).output().unwrap());
    assert!(piped.stderr.contains("stdin comes from it"));
    assert_eq!(folder.read("m.lp"), model);
    assert_eq!(folder.read("kept.lp"), "kept");
}

#[test]
fn a_signal_leaves_no_draft() {
    for signal in ["INT", "TERM"] {
        let folder = Folder::new();
        let mut child =
            folder.command("hanoi 21 --moves moves.txt").stdout(Stdio::null()).spawn().unwrap();
        wait_until(|| folder.file_count() > 0);
        send_signal(signal, &child);
        assert!(!child.wait().unwrap().success());
        assert_eq!(folder.file_count(), 0, "{signal}");
    }
}

#[test]
fn ctrl_c_ends_a_wait_for_input() {
    for line in ["diff in classic/diet", "diff classic/diet in", "compare coins 4 --model in"] {
        let folder = Folder::new();
        make_pipe(&folder, "in");
        let mut child = folder.command(line).stdout(Stdio::null()).spawn().unwrap();
        // This returns once the program has the pipe open too.
        let _silent = File::options().write(true).open(folder.path("in")).unwrap();
        send_signal("INT", &child);
        assert_eq!(child.wait().unwrap().code(), Some(3), "{line}");
    }
}

#[test]
fn ctrl_c_ends_a_wait_for_a_reader() {
    let folder = Folder::new();
    make_pipe(&folder, "out");
    let mut child = folder
        .command("hanoi 12 --method formula --moves out")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let _stalled = File::open(folder.path("out")).unwrap();
    send_signal("INT", &child);
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_lack_of_memory_ends_with_a_message() {
    let folder = Folder::new();
    folder.write(
        "large.lpl",
        "model m; set i := 1..9e6; variable x{i}; constraint C{i}: x >= 1; solve; end",
    );
    let large = run_with_little_memory(&folder, "solve large.lpl --json");
    assert_eq!(large.exit, Some(2));
    assert_eq!(large.json()["error"]["message"], "out of memory");
    let small = run_with_little_memory(&folder, "solve classic/diet --limit nesting=100000");
    assert_eq!(small.exit, Some(0));
}
