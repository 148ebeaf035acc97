//! The workbench's HTTP server. It listens on loopback only, and answers only pages that it served itself.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use tokio::sync::Semaphore;

const MOST_REQUEST_BYTES: usize = 1 << 20;
const MOST_RUNS: usize = 2;
const MOST_GAME_REQUESTS: usize = 8;
const POLICY: &str =
    "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const ASSETS: [(&str, &str, &str); 7] = [
    ("/", "text/html; charset=utf-8", include_str!("assets/index.html")),
    ("/style.css", "text/css; charset=utf-8", super::STYLE),
    ("/workbench.css", "text/css; charset=utf-8", include_str!("assets/workbench.css")),
    ("/shared.js", "text/javascript; charset=utf-8", include_str!("assets/shared.js")),
    ("/editor.js", "text/javascript; charset=utf-8", include_str!("assets/editor.js")),
    ("/workbench.js", "text/javascript; charset=utf-8", include_str!("assets/workbench.js")),
    ("/game.js", "text/javascript; charset=utf-8", include_str!("assets/game.js")),
];

/// What the routes under `/api` do. An error means a request of the wrong shape.
pub trait Backend: Send + Sync + 'static {
    fn models(&self) -> Value;
    /// `cancelled` is set when the page stops waiting.
    fn run(&self, request: Value, cancelled: &AtomicBool) -> serde_json::Result<Value>;
    fn play(&self, request: Value) -> serde_json::Result<Value>;
}

struct Site {
    backend: Box<dyn Backend>,
    hosts: Vec<String>,
    runs: Arc<Semaphore>,
    games: Arc<Semaphore>,
}

/// Serves until `should_end` says so.
pub fn serve(
    port: u16,
    backend: impl Backend,
    announce: impl FnOnce(&str),
    should_end: fn() -> bool,
) -> std::io::Result<()> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let port = listener.local_addr()?.port();
        let suffix = if port == 80 { String::new() } else { format!(":{port}") };
        let hosts = vec![format!("127.0.0.1{suffix}"), format!("localhost{suffix}")];
        announce(&format!("http://{}/", hosts[0]));
        let [runs, games] = [MOST_RUNS, MOST_GAME_REQUESTS].map(|permits| Arc::new(Semaphore::new(permits)));
        let ended = async {
            while !should_end() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::select! {
            result = axum::serve(listener, routes(Arc::new(Site { backend: Box::new(backend), hosts, runs, games }))) => result,
            () = ended => Ok(()),
        }
    })
}

fn routes(site: Arc<Site>) -> Router {
    let asset = |router: Router<_>, (path, kind, text): (&str, &'static str, &'static str)| {
        router.route(path, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }))
    };
    (ASSETS.into_iter().fold(Router::new(), asset))
        .route("/api/models", get(|State(site): State<Arc<Site>>| async move { Json(site.backend.models()) }))
        .route("/api/run", post(run))
        .route("/api/play", post(play))
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard))
        .with_state(site)
}

/// A foreign Host is a rebound DNS name, and a foreign Origin is another site's page.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let is_ours = |value: &HeaderValue, scheme: &str| {
        value
            .to_str()
            .ok()
            .and_then(|text| text.strip_prefix(scheme))
            .is_some_and(|host| site.hosts.iter().any(|ours| ours.eq_ignore_ascii_case(host)))
    };
    let headers = request.headers();
    if !headers.get(header::HOST).is_some_and(|host| is_ours(host, ""))
        || !headers.get(header::ORIGIN).is_none_or(|origin| is_ours(origin, "http://"))
    {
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
    limited(Arc::clone(&site.runs), move || site.backend.run(request, &cancelled)).await
}

async fn play(State(site): State<Arc<Site>>, Json(request): Json<Value>) -> Response {
    limited(Arc::clone(&site.games), move || site.backend.play(request)).await
}

async fn limited(
    permits: Arc<Semaphore>,
    work: impl FnOnce() -> serde_json::Result<Value> + Send + 'static,
) -> Response {
    let Ok(permit) = permits.try_acquire_owned() else {
        return (StatusCode::TOO_MANY_REQUESTS, "too many runs at once: stop one, or wait").into_response();
    };
    match tokio::task::spawn_blocking(move || (work(), permit).0).await {
        Ok(Ok(answer)) => Json(answer).into_response(),
        Ok(Err(error)) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
