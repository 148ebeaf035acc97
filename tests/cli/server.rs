//! The workbench's routes and guards, on a server that each test starts. `tests/browser` drives its page.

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

impl Server {
    fn start(flags: &str) -> Self {
        let mut command = Folder::new().command(&format!("serve --port 0 {flags}"));
        let mut child = command.current_dir(std::env::temp_dir()).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, host: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, path: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head = format!(
            "POST {path} HTTP/1.1\r\n{headers}\r\nContent-Type: application/json\r\nConnection: close"
        );
        // A refusal may close the connection before the body is all sent.
        _ = write!(stream, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream
    }

    fn own_headers(&self) -> String {
        format!("Host: {0}\r\nOrigin: http://{0}", self.host)
    }

    fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        reply(self.send(path, &self.own_headers(), &body.to_string()))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = (self.child.kill(), self.child.wait());
    }
}

fn reply(mut stream: TcpStream) -> (u16, Value) {
    let mut text = String::new();
    _ = stream.read_to_string(&mut text);
    (
        text[9..12].parse().unwrap(),
        serde_json::from_str(text.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
    )
}

#[test]
fn a_foreign_host_or_origin_and_a_huge_request_are_refused() {
    let (server, game) = (Server::start(""), json!({"kind": "hanoi", "n": 2, "posts": "NNN", "moves": []}));
    assert!(server.host.starts_with("127.0.0.1:"));
    assert_eq!(server.post("/api/play", &game).0, 200);
    let ours = format!("Host: {}", server.host);
    for headers in [
        "Host: other.example".to_owned(),
        format!("{ours}\r\nOrigin: http://other.example"),
        format!("{ours}\r\nOrigin: null"),
    ] {
        assert_eq!(reply(server.send("/api/play", &headers, &game.to_string())).0, 403, "{headers}");
    }
    assert_eq!(server.post("/api/run", &json!({"action": "solve", "text": " ".repeat(1 << 20)})).0, 413);
    assert_eq!(server.post("/api/run", &json!({"action": "dance"})).0, 400);
}

#[test]
fn runs_are_limited_in_number_and_time() {
    let server = Server::start("--time-limit 3");
    let body = json!({"action": "solve", "text": ENDLESS}).to_string();
    let streams = [(); 3].map(|()| server.send("/api/run", &server.own_headers(), &body));
    let mut replies = streams.map(reply);
    replies.sort_by_key(|reply| reply.0);
    assert_eq!(replies.each_ref().map(|reply| reply.0), [200, 200, 429]);
    assert!(replies[0].1["text"].as_str().unwrap().contains("stopped"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_past_the_memory_cap_ends_alone() {
    let server = Server::start("");
    let greedy = "model m; set i := 1..400000000; parameter p{i} := i; end";
    let unlimited = Server::start("--limit entries=1e9");
    assert!(
        server.post("/api/run", &json!({"action": "solve", "text": greedy})).1["text"]
            .as_str()
            .unwrap()
            .contains("limit")
    );
    assert!(
        unlimited.post("/api/run", &json!({"action": "solve", "text": greedy})).1["text"]
            .as_str()
            .unwrap()
            .contains("memory")
    );
    assert_eq!(
        unlimited.post("/api/run", &json!({"action": "solve", "text": "model m; Write('fine'); end"})).1["text"],
        "fine\n"
    );
}

#[test]
fn hints_lead_to_the_goal_in_the_fewest_moves() {
    let server = Server::start("");
    for (kind, optimum) in [("coins", 2), ("slide", 13), ("hanoi", 13)] {
        let mut game = json!({"kind": kind, "n": 3, "posts": "RBN", "moves": [], "hint": true});
        for _ in 0..optimum {
            let hint = server.post("/api/play", &game).1["hint"].clone();
            game["moves"].as_array_mut().unwrap().push(hint);
        }
        let view = server.post("/api/play", &game).1;
        assert_eq!(
            (&view["solved"], &view["optimum"], &view["hint"]),
            (&json!(true), &json!(optimum), &Value::Null),
            "{kind}"
        );
    }
}
