//! Metrics and health checks over HTTP. They have a thread of their own, so that they can tell of a stuck relay.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode, header};
use hyper_util::rt::TokioIo;
use tokio::task::JoinSet;

use crate::state::RelayState;
use crate::{Worker, metrics};

const MOST_AT_ONCE: usize = 32;
const PATIENCE: Duration = Duration::from_secs(5);
const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) fn start(address: SocketAddr, relay: Arc<RelayState>) -> io::Result<(SocketAddr, Worker)> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = std::net::TcpListener::bind(address)?;
    listener.set_nonblocking(true)?;
    let (bound, inside) = (listener.local_addr()?, runtime.enter());
    let listener = tokio::net::TcpListener::from_std(listener)?;
    drop(inside);
    let worker = Worker::spawn("intercut-monitor", runtime, async move |mut stopped| {
        let mut requests = JoinSet::new();
        loop {
            tokio::select! {
                accepted = listener.accept(), if requests.len() < MOST_AT_ONCE => match accepted {
                    Ok((stream, _)) => _ = requests.spawn(tokio::time::timeout(PATIENCE, serve(stream, relay.clone()))),
                    // The process may be out of files.
                    Err(_) => tokio::time::sleep(metrics::BEAT).await,
                },
                Some(_) = requests.join_next() => {}
                _ = &mut stopped => return,
            }
        }
    })?;
    Ok((bound, worker))
}

async fn serve(stream: tokio::net::TcpStream, relay: Arc<RelayState>) {
    let service = service_fn(|request| {
        std::future::ready(Ok::<_, Infallible>(answer(request.method(), request.uri().path(), &relay)))
    });
    let _ = http1::Builder::new()
        .keep_alive(false)
        .max_buf_size(16 << 10)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

fn answer(method: &Method, path: &str, relay: &RelayState) -> Response<Full<Bytes>> {
    let fault =
        (!relay.metrics.is_serving()).then(|| "the sealing loop is stuck, or is not reading its socket".to_owned());
    let check = |fault: Option<String>| {
        fault.map_or((StatusCode::OK, "ok\n".into()), |it| (StatusCode::SERVICE_UNAVAILABLE, it + "\n"))
    };
    let (status, text) = match path {
        _ if ![Method::GET, Method::HEAD].contains(method) => (StatusCode::METHOD_NOT_ALLOWED, "use GET\n".into()),
        "/metrics" => (StatusCode::OK, metrics::render(relay)),
        "/healthz" | "/health" => check(fault),
        "/readyz" => check(fault.or_else(|| relay.why_closed().map(|why| why.to_string()))),
        _ => (StatusCode::NOT_FOUND, "there are /metrics, /healthz and /readyz\n".into()),
    };
    let kind = if (path, status) == ("/metrics", StatusCode::OK) { OPEN_METRICS } else { "text/plain; charset=utf-8" };
    let mut response = Response::new(Full::from(text));
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static(kind));
    response
}
