//! A client's connection: its stream and datagrams, in the terms of the state machines.

use tokio::sync::mpsc;

use crate::relay::Output;

/// The sending half of a connection. It never blocks. Dropping it ends the stream.
pub(super) struct Sender {
    connection: quinn::Connection,
    stream: Option<mpsc::UnboundedSender<Vec<u8>>>,
}

/// The receiving half of a connection.
pub(super) struct Receiver {
    connection: quinn::Connection,
    stream: quinn::RecvStream,
}

/// Something from the peer.
pub(super) enum Input {
    /// The stream's next bytes.
    Stream(Vec<u8>),
    /// A datagram.
    Datagram(Vec<u8>),
    /// The stream has ended or the connection has gone, for this cause.
    Closed(String),
}

pub(super) fn open(
    connection: quinn::Connection,
    streams: (quinn::SendStream, quinn::RecvStream),
) -> (Sender, Receiver) {
    let (mut writer, reader) = streams;
    let (queue, mut queued) = mpsc::unbounded_channel::<Vec<u8>>();
    let sender = Sender { connection: connection.clone(), stream: Some(queue) };
    tokio::spawn(async move {
        while let Some(bytes) = queued.recv().await {
            if writer.write_all(&bytes).await.is_err() {
                return;
            }
        }
        let _ = writer.finish();
    });
    (sender, Receiver { connection, stream: reader })
}

impl Sender {
    /// Does what a state machine asked for. A failure shows on the receiving half.
    pub(super) fn send(&mut self, output: Output) {
        match (output, &self.stream) {
            (Output::Datagram(bytes), _) => _ = self.connection.send_datagram(bytes.into()),
            (Output::Stream(bytes), Some(stream)) => _ = stream.send(bytes),
            (Output::Stream(_) | Output::Finish, _) => self.stream = None,
        }
    }
}

impl Receiver {
    /// The next input. Nothing is lost if the future is dropped.
    pub(super) async fn next(&mut self) -> Input {
        tokio::select! {
            // Datagrams first: the last of them may have come just before the stream's end.
            biased;
            Ok(datagram) = self.connection.read_datagram() => Input::Datagram(datagram.into()),
            chunk = self.stream.read_chunk(usize::MAX, true) => match chunk {
                Ok(Some(chunk)) => Input::Stream(chunk.bytes.into()),
                Ok(None) => Input::Closed("the other side ended it".into()),
                Err(quinn::ReadError::ConnectionLost(cause)) => Input::Closed(cause.to_string()),
                Err(error) => Input::Closed(error.to_string()),
            },
        }
    }

    pub(super) fn close(&self) {
        self.connection.close(0u8.into(), b"");
    }
}
