//! The protocol over a WebSocket, for networks that drop UDP and for browsers. Each message's first byte says what it carries.

use std::error::Error;
use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use rustls::pki_types::ServerName;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};

use super::pipe::{Input, Receiver, Sender};
use crate::RelayAddress;
use crate::relay::Output;

/// What TLS is asked for.
pub const ALPN: &[u8] = b"http/1.1";

const STREAM: u8 = 0;
const DATAGRAM: u8 = 1;
const FINISH: u8 = 2;
/// A message carries at most this much after its first byte.
const MAX_PAYLOAD_BYTES: usize = 16 << 10;
/// What the system may hold for a peer that does not read.
const SEND_BUFFER_BYTES: usize = 256 << 10;

type Opened = Result<(Sender, Receiver), Box<dyn Error + Send + Sync>>;

/// The path that a client asks for.
pub const PATH: &str = "/intercut";

/// What answers a client's `Sec-WebSocket-Key`.
pub use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

/// Takes over a client's connection, once it has been told that it is a WebSocket.
pub async fn accept(stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static) -> (Sender, Receiver) {
    open(WebSocketStream::from_raw_socket(stream, Role::Server, Some(config())).await)
}

pub(super) async fn connect(stream: TcpStream, relay: &RelayAddress, tls: rustls::ClientConfig) -> Opened {
    let name = ServerName::try_from(relay.host().to_owned())?;
    let stream = TlsConnector::from(Arc::new(tls)).connect(name, tuned(stream)?).await?;
    let url = format!("wss://{}{PATH}", relay.place());
    Ok(open(tokio_tungstenite::client_async_with_config(url, stream, Some(config())).await?.0))
}

/// Sets a connection up for small messages that must not wait.
pub fn tuned(stream: TcpStream) -> std::io::Result<TcpStream> {
    stream.set_nodelay(true)?;
    // The system may grant less or nothing, and its default still works.
    let _ = socket2::SockRef::from(&stream).set_send_buffer_size(SEND_BUFFER_BYTES);
    Ok(stream)
}

fn config() -> WebSocketConfig {
    let longest = Some(1 + MAX_PAYLOAD_BYTES);
    let config = WebSocketConfig::default().max_message_size(longest).max_frame_size(longest).read_buffer_size(4 << 10);
    config.write_buffer_size(MAX_PAYLOAD_BYTES).max_write_buffer_size(8 * MAX_PAYLOAD_BYTES)
}

fn open(socket: WebSocketStream<impl AsyncRead + AsyncWrite + Unpin + Send + 'static>) -> (Sender, Receiver) {
    let (mut writer, reader) = socket.split();
    let (sender, mut queue) = Sender::new(None);
    let write = async move {
        while let Some(output) = queue.next().await {
            let (kind, bytes) = match output {
                Output::Datagram(bytes) => (DATAGRAM, bytes),
                Output::Stream(bytes) => (STREAM, bytes),
                Output::Finish => break,
            };
            for payload in bytes.chunks(MAX_PAYLOAD_BYTES) {
                writer.feed(Message::binary([&[kind], payload].concat())).await?;
            }
            if queue.is_empty() {
                writer.flush().await?;
            }
        }
        writer.send(Message::binary(vec![FINISH])).await
    };
    let inputs = reader.map(|message| match message {
        Ok(Message::Binary(bytes)) => match bytes.split_first() {
            Some((&STREAM, payload)) => Input::Stream(payload.into()),
            Some((&DATAGRAM, payload)) => Input::Datagram(payload.into()),
            Some((&FINISH, [])) => Input::Closed("the other side ended it".into()),
            _ => Input::Closed("a WebSocket message is of an unknown kind".into()),
        },
        // As no bytes of the stream, they count against the peer's rate of packets.
        Ok(Message::Ping(_) | Message::Pong(_)) => Input::Stream(Vec::new()),
        Ok(Message::Close(_)) => Input::Closed("the other side closed it".into()),
        Ok(_) => Input::Closed("a WebSocket message is not binary".into()),
        Err(error) => Input::Closed(error.to_string()),
    });
    // A failure to write shows on the reading half too.
    (sender, Receiver::new(inputs.boxed(), async { drop(write.await) }))
}
