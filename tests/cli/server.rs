//! The workbench's routes and guards, on a server that each test starts. `tests/browser` drives its
//! page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::Folder;
use crate::files::ENDLESS;

struct Server {
    child: Child,
    host: String,
}

struct Reply {
    status: u16,
    /// Null, unless it is JSON.
    body: Value,
}

impl Server {
    fn start(flags: &str) -> Self {
        Self::of(&mut Folder::new().command(&format!("serve --port 0 {flags}")))
    }

    fn of(command: &mut std::process::Command) -> Self {
        let mut child =
            command.current_dir(std::env::temp_dir()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        // The first line holds `http://HOST/`.
        let host = line.split('/').nth(2).unwrap().to_owned();
        Self { child, host }
    }

    fn send(&self, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!(
            "POST {path} HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\n\
             Connection: close"
        );
        // A refusal may close the connection before the body is all sent.
        _ = write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream
    }

    fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}", self.host)
    }

    fn post(&self, path: &str, body: &Value) -> Reply {
        read_reply(self.send(path, &self.own_headers(), &body.to_string()))
    }

    fn solve(&self, model: &str) -> Reply {
        self.post("/api/run", &json!({"action": "solve", "text": model}))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Reply {
    fn text(&self) -> &str {
        self.body["text"].as_str().unwrap()
    }
}

fn read_reply(mut stream: TcpStream) -> Reply {
    let mut text = String::new();
    _ = stream.read_to_string(&mut text);
    // It starts as `HTTP/1.1 200 OK` does.
    let status = text[9..12].parse().unwrap();
    let (_, body) = text.split_once("\r\n\r\n").unwrap();
    Reply { status, body: serde_json::from_str(body).unwrap_or_default() }
}

#[test]
fn a_foreign_host_or_origin_and_a_huge_request_are_refused() {
    let server = Server::start("");
    let game = json!({"kind": "hanoi", "n": 2, "posts": "NNN", "moves": []});
    assert!(server.host.starts_with("127.0.0.1:"));
    assert_eq!(server.post("/api/play", &game).status, 200);
    let ours = format!("Host: {}", server.host);
    for headers in [
        "Host: other.example".to_owned(),
        format!("{ours}\r\nOrigin: http://other.example"),
        format!("{ours}\r\nOrigin: null"),
    ] {
        let reply = read_reply(server.send("/api/play", &headers, &game.to_string()));
        assert_eq!(reply.status, 403, "{headers}");
    }
    assert_eq!(server.solve(&" ".repeat(1 << 20)).status, 413);
    assert_eq!(server.post("/api/run", &json!({"action": "dance"})).status, 400);
}

#[test]
fn runs_are_limited_in_number_and_time() {
    let server = Server::start("--time-limit 3");
    let body = json!({"action": "solve", "text": ENDLESS}).to_string();
    // All three are sent before any reply is read.
    let streams: [TcpStream; 3] =
        std::array::from_fn(|_| server.send("/api/run", &server.own_headers(), &body));
    let mut replies = streams.map(read_reply);
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(replies.each_ref().map(|reply| reply.status), [200, 200, 429]);
    assert!(replies[0].text().contains("stopped"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_past_the_memory_cap_ends_alone() {
    let server = Server::start("");
    let greedy = "model m; set i := 1..400000000; parameter p{i} := i; end";
    let unlimited = Server::start("--limit entries=1e9");
    assert!(server.solve(greedy).text().contains("limit"));
    assert!(unlimited.solve(greedy).text().contains("memory"));
    assert_eq!(unlimited.solve("model m; Write('fine'); end").text(), "fine\n");
}

#[test]
fn hints_lead_to_the_goal_in_the_fewest_moves() {
    let server = Server::start("");
    for (kind, optimum) in [("coins", 2), ("slide", 13), ("hanoi", 13)] {
        let mut game = json!({"kind": kind, "n": 3, "posts": "RBN", "moves": [], "hint": true});
        for _ in 0..optimum {
            let hint = server.post("/api/play", &game).body["hint"].clone();
            game["moves"].as_array_mut().unwrap().push(hint);
        }
        let view = server.post("/api/play", &game).body;
        assert_eq!(view["solved"], json!(true), "{kind}");
        assert_eq!(view["optimum"], json!(optimum), "{kind}");
        assert_eq!(view["hint"], Value::Null, "{kind}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_works_after_the_program_is_replaced() {
    let folder = Folder::new();
    let copy = folder.path("puzzlemip");
    // A file that this process has written may be busy, since its other tests' children inherit it.
    let mut copying = std::process::Command::new("cp");
    assert!(copying.arg(env!("CARGO_BIN_EXE_puzzlemip")).arg(&copy).status().unwrap().success());
    let server = Server::of(std::process::Command::new(&copy).args(["serve", "--port", "0"]));
    std::fs::remove_file(&copy).unwrap();
    folder.write("puzzlemip", "something else");
    assert_eq!(server.solve("model m; Write('fine'); end").text(), "fine\n");
}

#[test]
fn no_move_follows_the_win() {
    let game = json!({"kind": "coins", "n": 2, "moves": ["1,2 3,2", "3,2 1,2"]});
    let view = Server::start("").post("/api/play", &game).body;
    assert_eq!((&view["solved"], &view["length"]), (&json!(true), &json!(1)));
}
