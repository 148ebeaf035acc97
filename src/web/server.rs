//! The workbench's HTTP server. It listens on loopback only, and answers only pages that it served.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::games::{self, Play};
use super::{BenchTask, Reply, bench};
use crate::base::options::Options;
use crate::process::{POLL, is_interrupted};

const MOST_REQUEST_BYTES: usize = 1 << 20;
const MOST_RUNS: usize = 2;
const MOST_GAME_REQUESTS: usize = 8;
const POLICY: &str = "default-src 'self'; img-src data:; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

const HTML: &str = "text/html; charset=utf-8";
const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
/// Each with its path and its type.
const ASSETS: [(&str, &str, &str); 7] = [
    ("/", HTML, include_str!("../assets/index.html")),
    ("/style.css", CSS, include_str!("../assets/style.css")),
    ("/workbench.css", CSS, include_str!("../assets/workbench.css")),
    ("/shared.js", SCRIPT, include_str!("../assets/shared.js")),
    ("/editor.js", SCRIPT, include_str!("../assets/editor.js")),
    ("/workbench.js", SCRIPT, include_str!("../assets/workbench.js")),
    ("/game.js", SCRIPT, include_str!("../assets/game.js")),
];

struct Site {
    options: Options,
    hosts: [String; 2],
    runs: Arc<Semaphore>,
    games: Arc<Semaphore>,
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
            options,
            hosts: [format!("127.0.0.1{suffix}"), format!("localhost{suffix}")],
            runs: Arc::new(Semaphore::new(MOST_RUNS)),
            games: Arc::new(Semaphore::new(MOST_GAME_REQUESTS)),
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
        .route("/api/models", get(|| async { Json(bench::models()) }))
        .route("/api/games", get(|| async { Json(games::games()) }))
        .route("/api/run", post(run))
        .route("/api/play", post(play))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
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

/// The handler is dropped when its connection closes, and that stops the run.
struct CancelOnDrop(Arc<AtomicBool>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

async fn run(State(site): State<Arc<Site>>, Json(request): Json<Value>) -> Response {
    let cancelled = Arc::new(AtomicBool::new(false));
    let _guard = CancelOnDrop(Arc::clone(&cancelled));
    let is_cancelled = move || cancelled.load(Ordering::Relaxed) || is_interrupted();
    let permits = Arc::clone(&site.runs);
    let work = move |task: BenchTask| {
        Reply::of(task.run_apart(&site.options, is_cancelled), site.options.wording)
    };
    limited(permits, request, work).await
}

async fn play(State(site): State<Arc<Site>>, Json(request): Json<Value>) -> Response {
    let wording = site.options.wording;
    limited(Arc::clone(&site.games), request, move |play: Play| Reply::of(play.view(), wording))
        .await
}

/// Does the work on a thread of its own, if a permit is free and the request has the right shape.
async fn limited<T, R>(
    permits: Arc<Semaphore>,
    request: Value,
    work: impl FnOnce(T) -> R + Send + 'static,
) -> Response
where
    T: DeserializeOwned,
    R: Serialize + Send + 'static,
{
    let Ok(permit) = permits.try_acquire_owned() else {
        let words = "too many runs at once: stop one, or wait";
        return (StatusCode::TOO_MANY_REQUESTS, words).into_response();
    };
    let answer = tokio::task::spawn_blocking(move || {
        let _held_until_done = permit;
        serde_json::from_value(request).map(work)
    });
    match answer.await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
