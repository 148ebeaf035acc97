//! The workbench's HTTP server. It listens on loopback only, and answers only pages that it served.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::files::{self, About, Content, MOST_BYTES, Text};
use super::games::{self, Play};
use super::runs::{AbandonOnDrop, Glance, Run, Runs};
use super::{BenchTask, PageReply};
use crate::app::process::child::Wish;
use crate::app::process::{POLL, is_interrupted};
use crate::app::wording::CONTROLS;
use crate::base::options::Options;
use crate::render::page::{PLAYER, STYLE, VIEWER};

const MOST_RUNS: usize = 2;
const MOST_ERRANDS: usize = 8;
/// A run that has just been abandoned frees its place within this time.
const WAIT_FOR_A_PLACE: Duration = Duration::from_millis(500);
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! asset {
    ($name:literal, $kind:expr) => {
        (concat!("/", $name), $kind, include_str!(concat!("assets/", $name)))
    };
}

/// Each with its path and its type.
const ASSETS: [(&str, &str, &str); 17] = [
    ("/", HTML, include_str!("assets/index.html")),
    ("/style.css", CSS, STYLE),
    asset!("workbench.css", CSS),
    asset!("answer.js", SCRIPT),
    asset!("backend.js", SCRIPT),
    asset!("board.js", SCRIPT),
    asset!("data.js", SCRIPT),
    asset!("editor.js", SCRIPT),
    asset!("game.js", SCRIPT),
    asset!("models.js", SCRIPT),
    asset!("own-game.js", SCRIPT),
    ("/player.js", SCRIPT, PLAYER),
    asset!("link.js", SCRIPT),
    asset!("shared.js", SCRIPT),
    asset!("shelf.js", SCRIPT),
    ("/viewer.js", SCRIPT, VIEWER),
    asset!("workbench.js", SCRIPT),
];

struct Site {
    options: Options,
    hosts: [String; 2],
    runs: Runs,
    for_runs: Arc<Semaphore>,
    /// For all else that takes a moment.
    for_errands: Arc<Semaphore>,
}

/// Serves until Ctrl-C. `announce` gets the page's address.
pub fn serve(port: u16, options: Options, announce: impl FnOnce(&str)) -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(async {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let site = Site::new(listener.local_addr()?.port(), options);
        announce(&format!("http://{}/", site.hosts[0]));
        tokio::select! {
            result = axum::serve(listener, routes(Arc::new(site))) => result,
            () = interruption() => Ok(()),
        }
    })
}

async fn interruption() {
    while !is_interrupted() {
        tokio::time::sleep(POLL).await;
    }
}

impl Site {
    fn new(port: u16, options: Options) -> Self {
        let suffix = if port == 80 { String::new() } else { format!(":{port}") };
        Self {
            options: Options { wording: CONTROLS, ..options },
            hosts: [format!("127.0.0.1{suffix}"), format!("localhost{suffix}")],
            runs: Runs::default(),
            for_runs: Arc::new(Semaphore::new(MOST_RUNS)),
            for_errands: Arc::new(Semaphore::new(MOST_ERRANDS)),
        }
    }

    fn is_named_by(&self, value: &HeaderValue, scheme: &str) -> bool {
        let host = value.to_str().ok().and_then(|text| text.strip_prefix(scheme));
        host.is_some_and(|host| self.hosts.iter().any(|ours| ours.eq_ignore_ascii_case(host)))
    }
}

fn routes(site: Arc<Site>) -> Router {
    let mut router = Router::new();
    for (path, kind, text) in ASSETS {
        router =
            router.route(path, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }));
    }
    router
        .route("/api/models", get(|| async { Json(files::models()) }))
        .route("/api/games", get(|| async { Json(games::games()) }))
        .route("/api/about", get(about))
        .route("/api/open", post(open))
        .route("/api/names", post(names))
        .route("/api/run", post(run))
        .route("/api/glance", post(glance))
        .route("/api/play", post(play))
        .layer(DefaultBodyLimit::max(MOST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard))
        .with_state(site)
}

/// A foreign Host is a rebound DNS name, and a foreign Origin is another site's page.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_our_host = headers.get(header::HOST).is_some_and(|host| site.is_named_by(host, ""));
    let is_our_page =
        headers.get(header::ORIGIN).is_none_or(|origin| site.is_named_by(origin, "http://"));
    if !is_our_host || !is_our_page {
        return (StatusCode::FORBIDDEN, "the workbench answers only its own page").into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn about(State(site): State<Arc<Site>>) -> Json<About> {
    Json(About::of(&site.options.settings))
}

async fn open(State(site): State<Arc<Site>>, bytes: Bytes) -> Response {
    limited(Arc::clone(&site.for_errands), move || Json(PageReply::of(Content::of(&bytes)))).await
}

async fn names(State(site): State<Arc<Site>>, Json(text): Json<Text>) -> Response {
    let permits = Arc::clone(&site.for_errands);
    limited(permits, move || Json(text.data_names(&site.options))).await
}

async fn run(State(site): State<Arc<Site>>, Json(request): Json<Value>) -> Response {
    let run = Arc::new(Run::default());
    let _guard = AbandonOnDrop(Arc::clone(&run));
    let permits = Arc::clone(&site.for_runs);
    let work = move |task: BenchTask| {
        if let Some(id) = task.id() {
            site.runs.add(id, &run);
        }
        let watch = |news| if is_interrupted() { Wish::Abandon } else { run.watch(news) };
        PageReply::of(task.run_apart(&site.options, watch))
    };
    limited(permits, || if_well_formed(request, work)).await
}

async fn glance(State(site): State<Arc<Site>>, Json(glance): Json<Glance>) -> Response {
    Json(site.runs.glance(&glance)).into_response()
}

async fn play(State(site): State<Arc<Site>>, Json(request): Json<Value>) -> Response {
    let work = |play: Play| PageReply::of(play.view(&Options::new()));
    limited(Arc::clone(&site.for_errands), move || if_well_formed(request, work)).await
}

fn if_well_formed<T: DeserializeOwned, R>(
    request: Value,
    work: impl FnOnce(T) -> R,
) -> Result<Json<R>, (StatusCode, String)> {
    let answer = serde_json::from_value(request).map(work);
    answer.map(Json).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))
}

/// Does the work on a thread of its own, if a permit is free.
async fn limited<R: IntoResponse + Send + 'static>(
    permits: Arc<Semaphore>,
    work: impl FnOnce() -> R + Send + 'static,
) -> Response {
    let Ok(Ok(permit)) = tokio::time::timeout(WAIT_FOR_A_PLACE, permits.acquire_owned()).await
    else {
        let words = "too many runs at once: stop one, or wait";
        return (StatusCode::TOO_MANY_REQUESTS, words).into_response();
    };
    let answer = tokio::task::spawn_blocking(move || {
        let _held_until_done = permit;
        work()
    });
    answer.await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR).into_response()
}
