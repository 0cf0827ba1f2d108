//! The life of an Agones game server, through its sidecar's REST interface.
//!
//! It runs on the sealing thread, so health calls stop if that does.

use std::error::Error;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::{Method, Request, header};
use hyper_util::rt::TokioIo;
use intercut_net::{Fingerprint, RelayAddress};
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::lock;
use crate::state::RelayState;

/// The sidecar expects a health call in every five seconds.
const HEALTH_EVERY: Duration = Duration::from_secs(2);
const RETRY_EVERY: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_ANSWER: usize = 1 << 20;
/// The name of the counter, and of the port if there are several.
const COUNTER: &str = "matches";
const PORT: &str = "quic";

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

#[derive(Clone, Copy)]
pub(crate) struct Sidecar(pub(crate) u16);

/// What the sidecar has been told.
#[derive(Default)]
struct Told {
    address: bool,
    is_busy: Option<bool>,
    matches: Option<usize>,
    draining: bool,
}

impl Sidecar {
    pub(crate) async fn report_health(self) {
        loop {
            let is_heard = self.call(Method::POST, "/health", json!({})).await.is_ok();
            sleep(if is_heard { HEALTH_EVERY } else { RETRY_EVERY }).await;
        }
    }

    /// Keeps the sidecar up to date. It may start after the relay, or fail for a while, so all is tried again.
    pub(crate) async fn follow(self, relay: Arc<RelayState>, fingerprint: Fingerprint) {
        let (mut told, mut last_error) = (Told::default(), String::new());
        loop {
            let Err(error) = self.catch_up(&mut told, &relay, fingerprint).await.map_err(|error| error.to_string())
            else {
                relay.changed.0.notified().await;
                continue;
            };
            if std::mem::replace(&mut last_error, error) != last_error {
                tracing::warn!(error = last_error, "cannot tell the Agones sidecar, and will try again");
            }
            sleep(RETRY_EVERY).await;
        }
    }

    pub(crate) async fn shut_down(self) {
        for _ in 0..3 {
            match self.call(Method::POST, "/shutdown", json!({})).await {
                Ok(_) => return,
                Err(error) => tracing::warn!(%error, "cannot tell the Agones sidecar of the shutdown"),
            }
            sleep(RETRY_EVERY).await;
        }
    }

    async fn catch_up(self, told: &mut Told, relay: &RelayState, fingerprint: Fingerprint) -> Fallible<()> {
        if !told.address {
            let address = match relay.config.public_address.clone() {
                Some(address) => address,
                None => public_address(&self.call(Method::GET, "/gameserver", Value::Null).await?)?,
            };
            let pinned = address.clone().with_fingerprint(Some(fingerprint)).to_string();
            self.call(Method::PUT, "/metadata/annotation", json!({ "key": "address", "value": pinned })).await?;
            tracing::info!(address = pinned, "invites carry this address");
            *lock(&relay.public_address) = Some(address);
            told.address = true;
        }
        let matches = relay.matches();
        let is_draining = relay.is_draining.load(Relaxed);
        if is_draining && !told.draining {
            self.call(Method::PUT, "/metadata/label", json!({ "key": "draining", "value": "true" })).await?;
            told.draining = true;
        }
        // An allocated server is not scaled away under its matches.
        if told.is_busy != Some(matches > 0) && (matches > 0 || !is_draining) {
            self.call(Method::POST, if matches > 0 { "/allocate" } else { "/ready" }, json!({})).await?;
            told.is_busy = Some(matches > 0);
        }
        if told.matches != Some(matches) {
            let counts =
                json!({ "count": matches.to_string(), "capacity": relay.config.max_matches.max(matches).to_string() });
            self.call(Method::PATCH, &format!("/v1beta1/counters/{COUNTER}"), counts).await?;
            told.matches = Some(matches);
        }
        Ok(())
    }

    async fn call(self, method: Method, path: &str, body: Value) -> Fallible<Value> {
        let exchange = async {
            let stream = tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, self.0)).await?;
            let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
            tokio::spawn(timeout(PATIENCE, connection));
            let request =
                Request::builder().method(method).uri(path).header(header::HOST, format!("localhost:{}", self.0));
            let body = Full::<Bytes>::from(if body.is_null() { String::new() } else { body.to_string() });
            let response =
                sender.send_request(request.header(header::CONTENT_TYPE, "application/json").body(body)?).await?;
            let status = response.status();
            let bytes = Limited::new(response.into_body(), LONGEST_ANSWER).collect().await?.to_bytes();
            if !status.is_success() {
                return Err(format!("{status}: {}", String::from_utf8_lossy(&bytes[..bytes.len().min(200)])).into());
            }
            Fallible::Ok(serde_json::from_slice(&bytes).unwrap_or_default())
        };
        timeout(PATIENCE, exchange)
            .await
            .unwrap_or_else(|late| Err(late.into()))
            .map_err(|error| format!("{path}: {error}").into())
    }
}

fn public_address(server: &Value) -> Fallible<RelayAddress> {
    let ports = server["status"]["ports"].as_array().map_or(&[][..], Vec::as_slice);
    let port = ports.iter().find(|port| port["name"] == PORT).or(ports.first()).and_then(|port| port["port"].as_u64());
    let host = server["status"]["address"].as_str().filter(|host| !host.is_empty());
    let (host, port) = host.zip(port).ok_or("the game server has no address and port yet")?;
    Ok(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") }.parse()?)
}
