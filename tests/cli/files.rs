//! What a command does with files and pipes, and what it leaves when time or Ctrl-C stops it.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::{Folder, Ran};

/// A market split problem: any choice is a solution, and the proof of the best takes hours.
pub const ENDLESS: &str =
    "model m; set i := 1..6; j := 1..50; parameter a{i,j} := Floor(100*Abs(Sin(i*j + 7*j*j)));
    binary variable x{j}; minimize o: sum{i} Abs(sum{j} a*x - Floor(sum{j} a/2)); end";

#[test]
fn a_time_limit_ends_with_a_verified_solution() {
    let ran = Folder::new().write("m.lpl", ENDLESS).run("solve m.lpl --time-limit 2 --json");
    assert_eq!((ran.exit, &ran.json()["status"]), (Some(3), &"feasible".into()));
    assert!(ran.json()["bound"].as_f64() < ran.json()["objective"].as_f64());
}

#[test]
fn the_time_limit_holds_even_while_reading_stdin() {
    let folder = Folder::new();
    let mut child = folder
        .command("solve - --time-limit 0.1")
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_model_is_read_from_stdin() {
    let folder = Folder::new();
    let mut child = folder
        .command("solve - --json")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"max\n 2 x\nst\n x <= 3\nend\n").unwrap();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).json()["objective"], 6);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let folder = Folder::new();
    let mut child = folder
        .command("hanoi 60 --moves -")
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap().len(), 3);
    drop(lines);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.exit, ran.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_closed_pipe_does_not_turn_a_no_into_a_yes() {
    let folder = Folder::new();
    folder.write("m.lpl", "model m; variable x [0..1]; constraint C: x >= 2; solve; end");
    for line in [
        "solve m.lpl",
        "solve m.lpl --json",
        "compare coins 7..8 --method search --conjecture 2*n-5",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::from(folder.command(line).stdout(writer).output().unwrap());
        assert_eq!((ran.exit, ran.stderr.as_str()), (Some(1), ""), "{line}");
    }
}

#[test]
fn no_input_is_written_over() {
    let folder = Folder::new();
    let model = "model m; Draw.Text('a', 1, 1); end";
    folder.write("m.lpl", model).write("s.txt", "oo\n");
    for line in [
        "solve m.lpl --svg ./m.lpl",
        "coins --start s.txt --moves s.txt",
        "diff classic/diet m.lpl --csv m.lpl",
        "solve m.lpl --svg a --html a",
    ] {
        assert_eq!(folder.run(line).exit, Some(2), "{line}");
    }
    assert_eq!(folder.read("m.lpl"), model);
    assert_eq!(folder.read("s.txt"), "oo\n");
}

#[test]
fn a_stopped_write_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("moves.txt", "old");
    assert_eq!(folder.run("hanoi 21 --moves moves.txt --time-limit 0.2").exit, Some(3));
    assert_eq!(folder.read("moves.txt"), "old");
    assert_eq!(folder.file_count(), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_rows_of_a_comparison() {
    let folder = Folder::new();
    let mut child = folder
        .command("compare hanoi 1..9 --csv runs.csv --time-limit 600")
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("  2  formula")));
    crate::send_signal("INT", &child);
    assert!(lines.any(|line| line.contains("interrupted")));
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(folder.read("runs.csv").contains("\n2,formula,"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_solution_of_either_engine() {
    // Neither engine can prove which order of fifty tasks has the least weighted wait.
    let tasks = "model m; set i, j := 1..50; variable start{i} [13*(17*i % 50)..2999];
        constraint Apart{i, j | i < j}: start[i] + i <= start[j] or start[j] + j <= start[i];
        minimize Wait: sum{i} (1 + 7*i % 11)*start; end";
    let folder = Folder::new();
    folder.write("m.lpl", tasks);
    for flags in ["--solver cp", "", "--confirm"] {
        let mut command = folder.command(&format!("solve m.lpl --json {flags}"));
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        std::thread::sleep(std::time::Duration::from_secs(3));
        crate::send_signal("INT", &child);
        let ran = crate::Ran::from(child.wait_with_output().unwrap());
        assert_eq!((ran.exit, &ran.json()["status"]), (Some(3), &"feasible".into()), "{flags}");
    }
}

#[test]
fn the_environment_cannot_make_the_cp_engine_print() {
    let folder = Folder::new();
    let mut command = folder.command("solve classic/job-shop --json");
    let output = command.env("ARIES_LOG_DECISIONS", "true").output().unwrap();
    assert_eq!(crate::Ran::from(output).json()["solver"], "cp");
}

#[test]
fn a_method_that_runs_out_of_time_is_not_tried_again() {
    let answer = Folder::new()
        .json("compare slide 7..8 --formulation steps --method formula --time-limit 0.5");
    let runs = answer["runs"].as_array().unwrap();
    let summaries: Vec<_> = runs
        .iter()
        .map(|run| format!("{} {} {}", run["n"], run["method"], run["status"]))
        .collect();
    assert_eq!(
        summaries,
        [r#"7 "mip" "unknown""#, r#"7 "formula" "optimal""#, r#"8 "formula" "optimal""#]
    );
}
