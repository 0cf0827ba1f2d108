//! A browser's way in by QUIC: one WebTransport session, with one stream. After this it is a connection like any other.

use quinn_proto::{Dir, StreamId};
use web_transport_proto::{ConnectError, ConnectRequest, ConnectResponse, Frame, Settings, VarInt};

use super::Receiver;

/// A browser's request is a few hundred bytes.
const MAX_REQUEST_BYTES: usize = 16 << 10;

/// Answers the session's request, and leaves the connection at the start of the session's stream.
pub(super) async fn open_session(receiver: &mut Receiver) -> Result<(), String> {
    let (mut settings, mut bytes) = (Settings::default(), Vec::new());
    settings.enable_webtransport(1);
    settings.encode(&mut bytes);
    let control = receiver.wait(|state| state.quic.streams().open(Dir::Uni)).await?;
    write(receiver, control, &bytes).await?;

    let session = receiver.take_stream().await?;
    let request = |bytes: &mut &[u8]| match ConnectRequest::decode(bytes) {
        Err(ConnectError::UnexpectedEnd) => None,
        decoded => Some(decoded),
    };
    read(receiver, request).await?.0.map_err(|error| error.to_string())?;
    bytes.clear();
    ConnectResponse::OK.encode(&mut bytes).map_err(|error| error.to_string())?;
    write(receiver, session, &bytes).await?;

    receiver.take_stream().await?;
    let header = |bytes: &mut &[u8]| Frame::decode(bytes).ok().zip(VarInt::decode(bytes).ok());
    let ((kind, owner), rest) = read(receiver, header).await?;
    if (kind, owner.into_inner()) != (Frame::WEBTRANSPORT, session.into()) {
        return Err("the stream is not of the WebTransport session".into());
    }
    // A datagram names its session by a quarter of that stream's id.
    let mut prefix = Vec::new();
    VarInt::from_u64(owner.into_inner() / 4).map_err(|error| error.to_string())?.encode(&mut prefix);
    receiver
        .wait(|state| {
            state.unread.clone_from(&rest);
            state.datagram_prefix.clone_from(&prefix);
            Some(())
        })
        .await
}

/// These are the first few bytes of their stream, so any browser has room for them.
async fn write(receiver: &Receiver, stream: StreamId, bytes: &[u8]) -> Result<(), String> {
    let written = receiver.wait(|state| Some(state.quic.send_stream(stream).write(bytes))).await?;
    (written == Ok(bytes.len())).then_some(()).ok_or_else(|| "the browser has no room for an answer".into())
}

/// Reads until `decode` has enough, and also gives what it left.
async fn read<T>(receiver: &mut Receiver, decode: impl Fn(&mut &[u8]) -> Option<T>) -> Result<(T, Vec<u8>), String> {
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_REQUEST_BYTES {
        bytes.extend(receiver.next().await?);
        let mut rest = &bytes[..];
        if let Some(decoded) = decode(&mut rest) {
            return Ok((decoded, rest.into()));
        }
    }
    Err(format!("the request is over the limit of {MAX_REQUEST_BYTES} bytes"))
}
