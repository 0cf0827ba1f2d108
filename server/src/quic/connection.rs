//! One of the relay's connections. Whoever changes it sends what comes of that, at once.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};
use std::time::Instant;

use quinn::crypto::rustls::HandshakeData;
use quinn_proto::{
    ConnectionEvent, ConnectionHandle, Dir, EndpointEvent, Event, ReadError, StreamEvent, StreamId, WriteError,
};

use super::driver::{EndpointDriver, lock};
use crate::fence::Part;
use intercut_net::relay::Output;

type OnDatagram = Arc<dyn Fn(&[u8]) + Send + Sync>;

pub(super) struct Connection {
    driver: Arc<EndpointDriver>,
    handle: ConnectionHandle,
    state: Mutex<State>,
}

pub(super) struct State {
    pub(super) quic: quinn_proto::Connection,
    packet: Vec<u8>,
    on_datagram: Option<OnDatagram>,
    /// The stream that is read and written, and what was read too soon from it.
    stream: Option<StreamId>,
    pub(super) unread: Vec<u8>,
    /// What each datagram starts with, in either direction.
    pub(super) datagram_prefix: Vec<u8>,
    /// What waits for room on the stream, and whether the stream ends after it.
    unsent: VecDeque<u8>,
    is_ending: bool,
    has_ended: bool,
    /// Why the connection is over, and whether the driver has forgotten it.
    cause: Option<String>,
    is_gone: bool,
    is_broken: bool,
    waiter: Option<Waker>,
}

impl State {
    pub(super) fn close(&mut self, why: &'static str) {
        self.quic.close(Instant::now(), 0u8.into(), why.as_bytes().into());
        self.cause.get_or_insert_with(|| "the relay closed it".into());
        self.wake();
    }

    fn wake(&mut self) {
        if let Some(waiter) = self.waiter.take() {
            waiter.wake();
        }
    }

    fn write(&mut self) {
        let Some(stream) = self.stream.filter(|_| !self.has_ended) else { return };
        while !self.unsent.is_empty() {
            match self.quic.send_stream(stream).write(self.unsent.as_slices().0) {
                Ok(count) => drop(self.unsent.drain(..count)),
                Err(WriteError::Blocked) => return,
                Err(_) => self.unsent.clear(),
            }
        }
        self.unsent.shrink_to_fit();
        if self.is_ending {
            self.has_ended = true;
            let _ = self.quic.send_stream(stream).finish();
        }
    }

    fn take_events(&mut self) {
        while let Some(event) = self.quic.poll() {
            match event {
                Event::Connected | Event::Stream(StreamEvent::Opened { .. } | StreamEvent::Readable { .. }) => {}
                Event::Stream(StreamEvent::Writable { .. } | StreamEvent::Stopped { .. }) => self.write(),
                Event::ConnectionLost { reason } => _ = self.cause.get_or_insert(reason.to_string()),
                _ => continue,
            }
            self.wake();
        }
    }

    /// The stream's next bytes if there are any yet, or why no more will come.
    fn read(&mut self) -> Option<Result<Vec<u8>, String>> {
        if !self.unread.is_empty() {
            return Some(Ok(std::mem::take(&mut self.unread)));
        }
        let mut stream = self.quic.recv_stream(self.stream?);
        let Ok(mut chunks) = stream.read(true) else { return Some(Err("the stream has ended".into())) };
        let chunk = chunks.next(usize::MAX);
        // Any credit that this frees goes out with the rest of the change.
        let _ = chunks.finalize();
        match chunk {
            Ok(chunk) => Some(chunk.map(|chunk| chunk.bytes.into()).ok_or_else(|| "the other side ended it".into())),
            Err(ReadError::Blocked) => self.cause.clone().map(Err),
            Err(error) => Some(Err(error.to_string())),
        }
    }
}

impl Connection {
    pub(super) fn new(driver: Arc<EndpointDriver>, handle: ConnectionHandle, quic: quinn_proto::Connection) -> Self {
        let (packet, on_datagram, stream, unsent, is_ending, has_ended, cause, is_gone, waiter) = Default::default();
        let state = State {
            quic,
            packet,
            on_datagram,
            stream,
            unread: Vec::new(),
            datagram_prefix: Vec::new(),
            unsent,
            is_ending,
            has_ended,
            cause,
            is_gone,
            is_broken: false,
            waiter,
        };
        Self { driver, handle, state: Mutex::new(state) }
    }

    /// Gives none once the connection has panicked.
    pub(super) fn change<T>(&self, now: Instant, change: impl FnOnce(&mut State) -> T) -> Option<T> {
        let state = &mut *lock(&self.state);
        if state.is_broken {
            return None;
        }
        let answer = self.driver.fence.run(|| self.change_and_send(now, state, change));
        if answer.is_none() {
            state.is_broken = true;
            state.wake();
            if !std::mem::replace(&mut state.is_gone, true) {
                let mut shared = self.driver.shared();
                shared.connections[self.handle.0] = None;
                self.driver.fence.run(|| shared.endpoint.handle_event(self.handle, EndpointEvent::drained()));
            }
        }
        answer
    }

    fn change_and_send<T>(&self, now: Instant, state: &mut State, change: impl FnOnce(&mut State) -> T) -> T {
        let answer = change(state);
        // Its handle may be another's by now.
        if state.is_gone {
            return answer;
        }
        loop {
            state.take_events();
            while let Some(transmit) = state.quic.poll_transmit(now, 1, &mut state.packet) {
                self.driver.send(&transmit, &state.packet);
                state.packet.clear();
            }
            let Some(event) = state.quic.poll_endpoint_events() else { break };
            let mut shared = self.driver.shared();
            state.is_gone = event.is_drained();
            if let Some(it) = shared.endpoint.handle_event(self.handle, event) {
                state.quic.handle_event(it);
            }
            if state.is_gone {
                shared.connections[self.handle.0] = None;
                return answer;
            }
        }
        self.driver.schedule(self.handle, state.quic.poll_timeout());
        answer
    }

    /// Takes in a packet. Its datagrams are handed on with nothing locked, since an answer may come back here.
    pub(super) fn hear(&self, now: Instant, event: ConnectionEvent) {
        let heard = self.change(now, |state| {
            self.driver.fence.pass(Part::Connection);
            state.quic.handle_event(event);
            let State { quic, datagram_prefix: prefix, on_datagram, .. } = state;
            let datagrams = std::iter::from_fn(|| quic.datagrams().recv()).filter(|it| it.starts_with(prefix));
            (on_datagram.clone(), datagrams.map(|mut it| it.split_off(prefix.len())).collect::<Vec<_>>())
        });
        if let Some((Some(on_datagram), datagrams)) = heard {
            for datagram in &datagrams {
                on_datagram(datagram);
            }
        }
    }

    async fn wait<T>(&self, mut look: impl FnMut(&mut State) -> Option<Result<T, String>>) -> Result<T, String> {
        poll_fn(|context| {
            let polled = self.change(Instant::now(), |state| {
                let found = look(state);
                state.waiter = found.is_none().then(|| context.waker().clone());
                found.map_or(Poll::Pending, Poll::Ready)
            });
            polled.unwrap_or_else(|| Poll::Ready(Err("the relay failed on this connection".into())))
        })
        .await
    }
}

/// The sending half of a connection. It never blocks. Dropping it ends the stream.
pub(crate) struct Sender {
    connection: Arc<Connection>,
    /// How much may be waiting besides the longest message so far.
    pub(crate) backlog: usize,
    longest: usize,
}

/// The receiving half of a connection. Dropping it closes that.
pub(crate) struct Receiver(Arc<Connection>);

/// Neither is of use until the receiver has [taken a stream](Receiver::take_stream).
pub(super) fn halves(connection: Arc<Connection>) -> (Sender, Receiver) {
    (Sender { connection: connection.clone(), backlog: usize::MAX, longest: 0 }, Receiver(connection))
}

impl Sender {
    /// Does what a state machine asked for. A failure shows on the receiving half.
    pub(crate) fn send(&mut self, output: Output) {
        self.connection.change(Instant::now(), |state| match output {
            _ if state.cause.is_some() => {}
            Output::Datagram(mut bytes) => {
                bytes.splice(..0, state.datagram_prefix.iter().copied());
                _ = state.quic.datagrams().send(bytes.into(), true);
            }
            Output::Stream(bytes) if !state.is_ending => {
                self.longest = self.longest.max(bytes.len());
                if state.unsent.len() + bytes.len() > self.backlog.saturating_add(self.longest) {
                    return state.close("too much was left unread");
                }
                state.unsent.extend(bytes);
                state.write();
            }
            Output::Stream(_) | Output::Finish => {
                state.is_ending = true;
                state.write();
            }
            _ => unreachable!("the relay is built with its own version of `intercut-net`"),
        });
    }
}

impl Drop for Sender {
    fn drop(&mut self) {
        self.send(Output::Finish);
    }
}

impl Receiver {
    /// Waits for the handshake, and gives the protocol that it agreed on.
    pub(super) async fn protocol(&self) -> Result<Vec<u8>, String> {
        self.wait(|state| {
            let agreed = state.quic.crypto_session().handshake_data().filter(|_| !state.quic.is_handshaking())?;
            agreed.downcast::<HandshakeData>().ok()?.protocol
        })
        .await
    }

    /// Waits for the client's next stream, which both halves then use.
    pub(super) async fn take_stream(&self) -> Result<StreamId, String> {
        self.wait(|state| state.quic.streams().accept(Dir::Bi).inspect(|id| state.stream = Some(*id))).await
    }

    /// Waits until `look` finds something, or the connection is over.
    pub(super) async fn wait<T>(&self, mut look: impl FnMut(&mut State) -> Option<T>) -> Result<T, String> {
        self.0.wait(|state| look(state).map(Ok).or_else(|| state.cause.clone().map(Err))).await
    }

    /// Gives each datagram from now on to this, on the socket's own task. Those before are dropped.
    pub(crate) fn on_datagram(&self, take: impl Fn(&[u8]) + Send + Sync + 'static) {
        lock(&self.0.state).on_datagram = Some(Arc::new(take));
    }

    /// The stream's next bytes, or why it has ended. Nothing is lost if the future is dropped.
    pub(crate) async fn next(&mut self) -> Result<Vec<u8>, String> {
        self.0.wait(State::read).await
    }

    /// Waits for the connection to be over.
    pub(crate) async fn closed(&self) {
        let _ = self.0.wait(|state| state.cause.as_ref().map(|_| Ok(()))).await;
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.0.change(Instant::now(), |state| state.close(""));
        // What it holds may hold this connection, so it is dropped with that unlocked.
        let on_datagram = lock(&self.0.state).on_datagram.take();
        drop(on_datagram);
    }
}
