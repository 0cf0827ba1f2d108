//! A connection's stream and datagrams, in the terms of the state machines.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::sync::mpsc;

use crate::relay::Output;

/// The sending half of a connection. It never blocks. Dropping it ends the stream.
pub struct Sender {
    connection: quinn::Connection,
    stream: Option<mpsc::UnboundedSender<Vec<u8>>>,
    unread: Arc<AtomicUsize>,
    /// How much may be waiting besides the longest message so far.
    backlog: usize,
    longest: usize,
}

/// The receiving half of a connection.
pub struct Receiver {
    connection: quinn::Connection,
    stream: quinn::RecvStream,
}

/// Something from the peer.
#[non_exhaustive]
pub enum Input {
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
    let unread = Arc::new(AtomicUsize::new(0));
    let sender = Sender {
        connection: connection.clone(),
        stream: Some(queue),
        unread: unread.clone(),
        backlog: usize::MAX,
        longest: 0,
    };
    tokio::spawn(async move {
        while let Some(bytes) = queued.recv().await {
            if writer.write_all(&bytes).await.is_err() {
                return;
            }
            unread.fetch_sub(bytes.len(), Ordering::Relaxed);
        }
        let _ = writer.finish();
    });
    (sender, Receiver { connection, stream: reader })
}

impl Sender {
    /// Cuts off a peer that leaves more than this unread, whatever it claims to have read.
    #[must_use]
    pub fn with_backlog(self, backlog: usize) -> Self {
        Self { backlog, ..self }
    }

    /// Does what a state machine asked for. A failure shows on the receiving half.
    pub fn send(&mut self, output: Output) {
        match (output, &self.stream) {
            (Output::Datagram(bytes), _) => _ = self.connection.send_datagram(bytes.into()),
            (Output::Stream(bytes), Some(stream)) => {
                self.longest = self.longest.max(bytes.len());
                if self.unread.fetch_add(bytes.len(), Ordering::Relaxed) > self.backlog.saturating_add(self.longest) {
                    self.connection.close(0u8.into(), b"too much was left unread");
                }
                let _ = stream.send(bytes);
            }
            (Output::Stream(_) | Output::Finish, _) => self.stream = None,
        }
    }
}

impl Receiver {
    /// The next input. Nothing is lost if the future is dropped.
    pub async fn next(&mut self) -> Input {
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

    /// Gives the peer `patience` to read what it was sent and close the connection, and then closes it here.
    /// Closing first could discard bytes that the peer has acknowledged but not read.
    pub async fn linger(self, patience: Duration) {
        let _ = tokio::time::timeout(patience, self.connection.closed()).await;
        self.close();
    }

    pub(super) fn close(&self) {
        self.connection.close(0u8.into(), b"");
    }
}
