//! Answers one request from inside the page. It has no threads there, and hears nothing while it
//! works.
//!
//! The route is the first argument, and the request comes on stdin. On stdout come lines with the
//! standing or with a better solution, and last the reply. To stop a run, the page ends it by
//! force, and sends the last of those solutions with a new request.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;

use serde_json::{Value, from_slice, to_value};

use super::PageReply;
use super::bench::{BenchTask, Shown};
use super::files::{self, About, Content, Text};
use super::games::{self, Play};
use crate::app::standing::Reporter;
use crate::app::wording::CONTROLS;
use crate::base::limits::Limit;
use crate::base::options::Options;

/// A browser's own stack is small, and cannot be grown.
const DEEPEST_NESTING: u64 = 200;

/// The whole of the page's program.
pub fn answer_the_page() {
    let route = std::env::args().nth(1).unwrap_or_default();
    let mut request = Vec::new();
    _ = io::stdin().read_to_end(&mut request);
    let options = Options { wording: CONTROLS, ..Options::new() };
    let options = options.single_thread(true).limit(Limit::Nesting, DEEPEST_NESTING);
    match reply(&route, &request, options) {
        Ok(reply) => tell("reply", &reply),
        Err(error) => tell("fault", &error.to_string().into()),
    }
}

fn tell(kind: &str, content: &Value) {
    _ = writeln!(io::stdout(), "\n{kind} {content}");
}

fn reply(route: &str, request: &[u8], options: Options) -> serde_json::Result<Value> {
    match route {
        "about" => to_value(About::of(&options.settings)),
        "models" => to_value(files::models()),
        "games" => to_value(games::games()),
        "open" => to_value(PageReply::of(Content::of(request))),
        "names" => to_value(from_slice::<Text>(request)?.data_names(&options)),
        "play" => to_value(PageReply::of(from_slice::<Play>(request)?.view(&options))),
        "run" => {
            let task: BenchTask = from_slice(request)?;
            let options =
                watched(Options { settings: task.settings(&options.settings), ..options });
            to_value(PageReply::of(Shown::even_if_stopped(task.answer(&options.started()))))
        }
        _ => Err(serde::de::Error::custom(format!("there is no route `{route}`"))),
    }
}

fn watched(mut options: Options) -> Options {
    let reporter = Reporter::default();
    options.control.keeper = Some(Arc::new(|point| tell("point", &point.into())));
    options.on_progress(move |progress| {
        reporter.note(progress);
        ControlFlow::Continue(())
    })
}
