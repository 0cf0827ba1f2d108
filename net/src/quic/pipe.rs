//! A connection's stream and datagrams, in the terms of the state machines, over QUIC or a WebSocket.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use futures_util::StreamExt;
use futures_util::stream::BoxStream;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;

use crate::relay::Output;

/// With this much waiting ahead of it, a datagram is better lost, since the next repeats it.
const DATAGRAM_QUEUE_BYTES: usize = 32 << 10;

/// The sending half of a connection. It never blocks. Dropping it ends the stream.
pub struct Sender {
    /// QUIC carries datagrams apart from the stream. Otherwise they queue with it.
    datagrams: Option<quinn::Connection>,
    queue: mpsc::UnboundedSender<Output>,
    queued_bytes: Arc<AtomicUsize>,
}

/// What a [`Sender`] has been given, for the task that writes it.
pub(super) struct Queue {
    outputs: mpsc::UnboundedReceiver<Output>,
    bytes: Arc<AtomicUsize>,
}

/// The receiving half of a connection. Dropping it closes that.
pub struct Receiver {
    inputs: BoxStream<'static, Input>,
    writer: AbortHandle,
    quic: Option<quinn::Connection>,
}

/// Something from the peer.
pub enum Input {
    /// The stream's next bytes.
    Stream(Vec<u8>),
    /// A datagram.
    Datagram(Vec<u8>),
    /// The stream has ended or the connection has gone, for this cause.
    Closed(String),
}

pub(super) fn over_quic(
    connection: quinn::Connection,
    streams: (quinn::SendStream, quinn::RecvStream),
) -> (Sender, Receiver) {
    let (mut writer, reader) = streams;
    let (sender, mut queue) = Sender::new(Some(connection.clone()));
    let write = async move {
        while let Some(Output::Stream(bytes)) = queue.next().await {
            if writer.write_all(&bytes).await.is_err() {
                return;
            }
        }
        let _ = writer.finish();
    };
    let inputs = futures_util::stream::unfold((connection.clone(), reader), |(connection, mut reader)| async {
        let input = tokio::select! {
            // Datagrams first: the last of them may have come just before the stream's end.
            biased;
            Ok(datagram) = connection.read_datagram() => Input::Datagram(datagram.into()),
            chunk = reader.read_chunk(usize::MAX, true) => match chunk {
                Ok(Some(chunk)) => Input::Stream(chunk.bytes.into()),
                Ok(None) => Input::Closed("the other side ended it".into()),
                Err(quinn::ReadError::ConnectionLost(cause)) => Input::Closed(cause.to_string()),
                Err(error) => Input::Closed(error.to_string()),
            },
        };
        Some((input, (connection, reader)))
    });
    let mut receiver = Receiver::new(inputs.boxed(), write);
    receiver.quic = Some(connection);
    (sender, receiver)
}

fn length(output: &Output) -> usize {
    match output {
        Output::Datagram(bytes) | Output::Stream(bytes) => bytes.len(),
        Output::Finish => 0,
    }
}

impl Sender {
    pub(super) fn new(datagrams: Option<quinn::Connection>) -> (Self, Queue) {
        let ((queue, outputs), bytes) = (mpsc::unbounded_channel(), Arc::new(AtomicUsize::new(0)));
        (Self { datagrams, queue, queued_bytes: bytes.clone() }, Queue { outputs, bytes })
    }

    /// Does what a state machine asked for. A failure shows on the receiving half.
    pub fn send(&mut self, output: Output) {
        match (output, &self.datagrams) {
            (Output::Datagram(bytes), Some(connection)) => _ = connection.send_datagram(bytes.into()),
            (Output::Datagram(_), None) if self.queued_bytes() > DATAGRAM_QUEUE_BYTES => {}
            (output, _) => {
                self.queued_bytes.fetch_add(length(&output), Relaxed);
                let _ = self.queue.send(output);
            }
        }
    }

    /// What is waiting for the peer to read on.
    pub fn queued_bytes(&self) -> usize {
        self.queued_bytes.load(Relaxed)
    }
}

impl Queue {
    /// The next bytes to write, until the stream is to end.
    pub(super) async fn next(&mut self) -> Option<Output> {
        let output = self.outputs.recv().await.filter(|output| *output != Output::Finish)?;
        self.bytes.fetch_sub(length(&output), Relaxed);
        Some(output)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.outputs.is_empty()
    }
}

impl Receiver {
    /// `write` runs for as long as this lives.
    pub(super) fn new(inputs: BoxStream<'static, Input>, write: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { inputs, writer: tokio::spawn(write).abort_handle(), quic: None }
    }

    /// The next input. Nothing is lost if the future is dropped.
    pub async fn next(&mut self) -> Input {
        self.inputs.next().await.unwrap_or_else(|| Input::Closed("the other side ended it".into()))
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.writer.abort();
        if let Some(connection) = &self.quic {
            connection.close(0u8.into(), b"");
        }
    }
}
