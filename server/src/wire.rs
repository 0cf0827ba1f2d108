//! The two halves of any connection: one that came by QUIC, one that came by a WebSocket, or one to a spare.

use std::sync::Arc;
use std::time::Duration;

use intercut_net::quic::{self as pipe, Input};
use intercut_net::relay::Output;
use tokio::sync::Notify;

use crate::quic;

/// So much is read from a peer that has been dismissed, in search of its end.
const PARTING_INPUTS: usize = 1024;

type OnDatagram = Box<dyn Fn(&[u8]) + Send + Sync>;

/// It never blocks. Dropping it ends the stream.
pub(crate) enum Sender {
    Quic(quic::Sender),
    Pipe { pipe: pipe::Sender, backlog: usize, longest: usize, overrun: Arc<Notify> },
}

/// Dropping it closes the connection.
pub(crate) enum Receiver {
    Quic(quic::Receiver),
    Pipe { pipe: pipe::Receiver, on_datagram: Option<OnDatagram>, overrun: Arc<Notify> },
}

pub(crate) fn over_quic((sender, receiver): (quic::Sender, quic::Receiver)) -> (Sender, Receiver) {
    (Sender::Quic(sender), Receiver::Quic(receiver))
}

pub(crate) fn over_pipe((sender, receiver): (pipe::Sender, pipe::Receiver)) -> (Sender, Receiver) {
    let overrun = Arc::new(Notify::new());
    (
        Sender::Pipe { pipe: sender, backlog: usize::MAX, longest: 0, overrun: overrun.clone() },
        Receiver::Pipe { pipe: receiver, on_datagram: None, overrun },
    )
}

impl Sender {
    /// Cuts off a peer that leaves more than this unread besides the longest message, whatever it claims to have read.
    pub(crate) fn limit_backlog(&mut self, bytes: usize) {
        match self {
            Self::Quic(sender) => sender.backlog = bytes,
            Self::Pipe { backlog, .. } => *backlog = bytes,
        }
    }

    /// Does what a state machine asked for. A failure shows on the receiving half.
    pub(crate) fn send(&mut self, output: Output) {
        match self {
            Self::Quic(sender) => sender.send(output),
            Self::Pipe { pipe, backlog, longest, overrun } => {
                if let Output::Stream(bytes) = &output {
                    *longest = bytes.len().max(*longest);
                    if pipe.queued_bytes() + bytes.len() > backlog.saturating_add(*longest) {
                        // Nothing may follow a gap in the stream.
                        pipe.send(Output::Finish);
                        return overrun.notify_one();
                    }
                }
                pipe.send(output);
            }
        }
    }
}

impl Receiver {
    /// Gives each datagram from now on to this. Those before are dropped.
    pub(crate) fn on_datagram(&mut self, take: impl Fn(&[u8]) + Send + Sync + 'static) {
        match self {
            Self::Quic(receiver) => receiver.on_datagram(take),
            Self::Pipe { on_datagram, .. } => *on_datagram = Some(Box::new(take)),
        }
    }

    /// The stream's next bytes, or why it has ended. Nothing is lost if the future is dropped.
    pub(crate) async fn next(&mut self) -> Result<Vec<u8>, String> {
        let (pipe, on_datagram, overrun) = match self {
            Self::Quic(receiver) => return receiver.next().await,
            Self::Pipe { pipe, on_datagram, overrun } => (pipe, on_datagram, overrun),
        };
        loop {
            let input = tokio::select! {
                input = pipe.next() => input,
                () = overrun.notified() => Input::Closed("too much was left unread".into()),
            };
            match (input, &on_datagram) {
                (Input::Stream(bytes), _) => return Ok(bytes),
                (Input::Closed(cause), _) => return Err(cause),
                (Input::Datagram(bytes), Some(take)) => take(&bytes),
                (Input::Datagram(_), None) => {}
            }
            // A flood must not hold up the timers.
            tokio::task::consume_budget().await;
        }
    }

    /// Gives the peer `patience` to read what it was sent and close the connection, and then closes it here.
    /// Closing first could discard bytes that the peer has acknowledged but not read.
    pub(crate) async fn linger(self, patience: Duration) {
        let closed = async {
            match self {
                Self::Quic(receiver) => receiver.closed().await,
                Self::Pipe { mut pipe, .. } => {
                    // The first may be only the end of the peer's stream. A peer that talks on is not listened to.
                    let mut ends = 0;
                    for _ in 0..PARTING_INPUTS {
                        ends += usize::from(matches!(pipe.next().await, Input::Closed(_)));
                        if ends == 2 {
                            return;
                        }
                    }
                    std::future::pending().await
                }
            }
        };
        let _ = tokio::time::timeout(patience, closed).await;
    }
}
