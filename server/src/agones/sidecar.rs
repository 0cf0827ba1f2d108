//! Calls to the sidecar's REST interface.

use std::error::Error;
use std::net::Ipv4Addr;
use std::time::Duration;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::Bytes;
use hyper::{Method, Request, header};
use hyper_util::rt::TokioIo;
use serde_json::Value;
use tokio::time::timeout;

const PATIENCE: Duration = Duration::from_secs(2);
const LONGEST_ANSWER: usize = 1 << 20;

pub(super) type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// Its port, on loopback.
#[derive(Clone, Copy)]
pub(crate) struct Sidecar(pub(crate) u16);

impl Sidecar {
    pub(super) async fn call(self, method: Method, path: &str, body: Value) -> Fallible<Value> {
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
