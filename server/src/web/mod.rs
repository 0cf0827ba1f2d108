//! What comes by TCP: WebSockets, and browsers that want the page or the certificate for WebTransport.

mod folder;

use std::convert::Infallible;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::OnUpgrade;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use intercut_net::RelayAddress;
use intercut_net::quic::websocket;
use serde_json::json;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;

pub(crate) use self::folder::Folder;
use crate::certificate::Certificates;
use crate::connection::{self, GREETING_PATIENCE};
use crate::limiter::Pass;
use crate::state::RelayState;
use crate::{lock, wire};

/// TLS starts with this byte, and no HTTP request does.
const TLS_HANDSHAKE: u8 = 0x16;
/// A connection that has not become a WebSocket is closed after this long, whatever it is fetching.
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);
const BUFFER_BYTES: usize = 32 << 10;

type Answer = Response<UnsyncBoxBody<Bytes, io::Error>>;

pub(crate) struct Site {
    tls: TlsAcceptor,
    certificates: Arc<Certificates>,
    folder: Option<Folder>,
}

/// One connection.
struct Visit {
    site: Arc<Site>,
    relay: Arc<RelayState>,
    is_encrypted: bool,
    pass: Pass,
    websocket: Mutex<Option<OnUpgrade>>,
}

impl Site {
    pub(crate) fn new(certificates: Arc<Certificates>, folder: Option<Folder>) -> io::Result<Self> {
        Ok(Self { tls: Arc::new(certificates.tls(&[websocket::ALPN])?).into(), certificates, folder })
    }

    pub(crate) async fn serve(self: Arc<Self>, stream: TcpStream, pass: Pass, relay: Arc<RelayState>) {
        let (Ok(stream), mut first) = (websocket::tuned(stream), [0]) else { return };
        let Ok(Ok(1)) = timeout(GREETING_PATIENCE, stream.peek(&mut first)).await else { return };
        let (tls, is_encrypted) = (self.tls.clone(), first == [TLS_HANDSHAKE]);
        let visit = Visit { site: self, relay, is_encrypted, pass, websocket: Mutex::default() };
        if !is_encrypted {
            visit.serve(stream).await;
        } else if let Ok(Ok(stream)) = timeout(GREETING_PATIENCE, tls.accept(stream)).await {
            visit.serve(stream).await;
        }
    }
}

impl Visit {
    async fn serve(self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) {
        let service = service_fn(async |request| Ok::<_, Infallible>(self.answer(request).await));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(GREETING_PATIENCE).max_buf_size(BUFFER_BYTES);
        let _ = timeout(LONGEST_DOWNLOAD, http.serve_connection(TokioIo::new(stream), service).with_upgrades()).await;
        let Some(upgrade) = lock(&self.websocket).take() else { return };
        let opened = async {
            let stream = TokioIo::new(upgrade.await.map_err(io::Error::other)?);
            Ok(wire::over_pipe(websocket::accept(stream).await))
        };
        connection::serve(opened, self.pass, self.relay).await;
    }

    async fn answer(&self, request: Request<Incoming>) -> Answer {
        let host = text_of(&request, header::HOST).unwrap_or_default();
        let mut answer = if ![Method::GET, Method::HEAD].contains(request.method()) {
            plain(StatusCode::METHOD_NOT_ALLOWED, "Use GET.")
        } else if !self.is_encrypted && !is_loopback(host) {
            // Keys must not cross a network in the clear.
            let path = request.uri().path_and_query().map_or("/", |path| path.as_str());
            let answer = plain(StatusCode::TEMPORARY_REDIRECT, "Use https.");
            with(answer, header::LOCATION, &format!("https://{host}{path}"))
        } else if request.uri().path() == websocket::PATH {
            self.answer_player(request)
        } else if let Some(refusal) = &self.pass.refusal {
            with(plain(StatusCode::SERVICE_UNAVAILABLE, &format!("Try later: {refusal}.")), header::CONNECTION, "close")
        } else if let Some(folder) = &self.site.folder {
            folder.answer(request).await.unwrap_or_else(|| plain(StatusCode::NOT_FOUND, "There is no such file."))
        } else {
            plain(
                StatusCode::NOT_FOUND,
                "This is an Intercut relay. It serves no page, since it was started without --web.",
            )
        };
        // A browser asks each time whether a file has changed, so that the parts of a page are of one build.
        answer.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        with(answer, header::X_CONTENT_TYPE_OPTIONS, "nosniff")
    }

    /// Opens a WebSocket, or else names the certificate that WebTransport will show.
    fn answer_player(&self, mut request: Request<Incoming>) -> Answer {
        // Without a key, any site that its operator visits could otherwise make matches on it.
        let origin = text_of(&request, header::ORIGIN).map(|origin| origin.split_once("://").map_or("", |it| it.1));
        if self.relay.host_key.is_none() && origin.is_some_and(|origin| !is_loopback(origin)) {
            let answer = plain(
                StatusCode::FORBIDDEN,
                "this relay has no --host-key, so it serves only pages on its own machine",
            );
            return with(answer, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");
        }
        if let Some(key) = request.headers().get(header::SEC_WEBSOCKET_KEY) {
            let proof = websocket::derive_accept_key(key.as_bytes());
            let answer = with(plain(StatusCode::SWITCHING_PROTOCOLS, ""), header::SEC_WEBSOCKET_ACCEPT, &proof);
            *lock(&self.websocket) = Some(hyper::upgrade::on(&mut request));
            return with(with(answer, header::CONNECTION, "upgrade"), header::UPGRADE, "websocket");
        }
        let certificate = self.site.certificates.for_browsers(SystemTime::now()).ok();
        let body = json!({ "certificate": certificate.map(|it| it.fingerprint().to_string()) });
        let answer = with(plain(StatusCode::OK, &body.to_string()), header::CONTENT_TYPE, "application/json");
        with(answer, header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")
    }
}

fn text_of(request: &Request<Incoming>, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

fn is_loopback(place: &str) -> bool {
    place.parse::<RelayAddress>().is_ok_and(|address| address.is_loopback())
}

fn plain(status: StatusCode, text: &str) -> Answer {
    let mut answer = Response::new(Full::from(text.to_owned()).map_err(io::Error::other).boxed_unsync());
    *answer.status_mut() = status;
    with(answer, header::CONTENT_TYPE, "text/plain; charset=utf-8")
}

fn with(mut answer: Answer, name: HeaderName, value: &str) -> Answer {
    if let Ok(value) = HeaderValue::from_str(value) {
        answer.headers_mut().insert(name, value);
    }
    answer
}
