//! The relay's socket, and the one task that serves every connection on it.
//!
//! It drives quinn's state machines itself. quinn's own driver gives each connection a task, a queue and a timer, and
//! with a thousand that each send a little, waking those costs a third of the relay's time.

use std::io::{self, IoSliceMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use intercut_net::quic::Socket;
use quinn::udp::{self, BATCH_SIZE, RecvMeta};
use quinn_proto::{DatagramEvent, EcnCodepoint, Endpoint, Incoming, Transmit};
use tokio::io::Interest;
use tokio::sync::{Notify, mpsc};

use super::connection::Connection;
use crate::fence::{Fence, Part};

/// The system may join packets up to 64 KiB. The rest keeps the buffers out of each other's sets in the cache.
const BUFFER_BYTES: usize = (64 << 10) + 192;
/// So many packets are read before the timers get a turn: a few milliseconds' worth. With fewer, an overload would
/// overflow the socket, which looks like lossy links and so makes more work, and not make the timers late, which sheds some.
const ROUND_PACKETS: usize = 256;
const NEVER: Duration = Duration::from_secs(3600);

pub(super) struct EndpointDriver {
    pub(super) socket: Socket,
    /// A connection may lock this while it is locked itself, so no connection is touched while this is.
    shared: Mutex<EndpointState>,
    /// The next deadline has come forward.
    rescheduled: Notify,
    pub(super) fence: Arc<Fence>,
    /// Whether a packet has been read and routed since this was last cleared.
    pub(super) has_routed: AtomicBool,
}

pub(super) struct EndpointState {
    pub(super) endpoint: Endpoint,
    /// Each connection and when its timer is due, by its handle. The times are apart, so that a sweep is cheap.
    pub(super) connections: Vec<Option<Arc<Connection>>>,
    deadlines: Vec<Option<Instant>>,
    /// No deadline is before this.
    next: Instant,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl EndpointDriver {
    pub(super) fn new(socket: Socket, endpoint: Endpoint, fence: Arc<Fence>) -> Self {
        let shared =
            EndpointState { endpoint, connections: Vec::new(), deadlines: Vec::new(), next: Instant::now() + NEVER };
        Self {
            socket,
            shared: Mutex::new(shared),
            rescheduled: Notify::new(),
            fence,
            has_routed: AtomicBool::new(false),
        }
    }

    pub(super) fn shared(&self) -> MutexGuard<'_, EndpointState> {
        lock(&self.shared)
    }

    pub(super) fn send(&self, transmit: &Transmit, bytes: &[u8]) {
        let transmit = udp::Transmit {
            destination: transmit.destination,
            ecn: transmit.ecn.and_then(|ecn| udp::EcnCodepoint::from_bits(ecn as u8)),
            contents: &bytes[..transmit.size],
            segment_size: transmit.segment_size,
            src_ip: transmit.src_ip,
        };
        self.socket.send(&transmit);
    }

    /// Starts a newcomer's handshake.
    pub(super) fn accept(self: &Arc<Self>, incoming: Incoming) -> io::Result<Arc<Connection>> {
        let (mut shared, mut bytes) = (self.shared(), Vec::new());
        let (handle, quic) = shared.endpoint.accept(incoming, Instant::now(), &mut bytes, None).map_err(|error| {
            if let Some(response) = error.response {
                self.send(&response, &bytes);
            }
            io::Error::other(error.cause)
        })?;
        let connection = Arc::new(Connection::new(self.clone(), handle, quic));
        let length = shared.connections.len().max(handle.0 + 1);
        shared.connections.resize(length, None);
        shared.deadlines.resize(length, None);
        shared.connections[handle.0] = Some(connection.clone());
        drop(shared);
        connection.change(Instant::now(), |_| {});
        Ok(connection)
    }

    pub(super) fn schedule(&self, index: usize, deadline: Option<Instant>) {
        let mut shared = self.shared();
        shared.deadlines[index] = deadline;
        if let Some(sooner) = deadline.filter(|deadline| *deadline < shared.next) {
            shared.next = sooner;
            self.rescheduled.notify_one();
        }
    }

    /// Serves the socket and the timers for good.
    pub(super) async fn run(self: Arc<Self>, newcomers: mpsc::UnboundedSender<Incoming>) {
        let mut buffers = vec![0; BATCH_SIZE * BUFFER_BYTES];
        let mut alarm = std::pin::pin!(tokio::time::sleep(NEVER));
        loop {
            let next = self.shared().next.into();
            if alarm.deadline() != next {
                alarm.as_mut().reset(next);
            }
            tokio::select! {
                biased;
                () = &mut alarm => self.sweep(),
                _ = self.socket.io().readable() => if (0..ROUND_PACKETS / BATCH_SIZE).all(|_| self.receive(&mut buffers, &newcomers)) {
                    // Turns are sealed on this thread too, and a flood must not hold them up.
                    tokio::task::yield_now().await;
                },
                () = self.rescheduled.notified() => {}
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Reads a batch, and says whether more may be waiting.
    fn receive(&self, buffers: &mut [u8], newcomers: &mpsc::UnboundedSender<Incoming>) -> bool {
        let mut parts = buffers.chunks_mut(BUFFER_BYTES);
        let mut slices: [_; BATCH_SIZE] = std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut count = 0;
        // A short batch has emptied the socket, which saves asking again. An error is about one packet or one peer.
        let _ = self.socket.io().try_io(Interest::READABLE, || {
            count = self.socket.receive(&mut slices, &mut metas)?;
            if count < BATCH_SIZE { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
        });
        for (meta, slice) in metas.iter().zip(&slices).take(count) {
            for packet in slice[..meta.len].chunks(meta.stride.max(1)) {
                if self.fence.run(|| self.route(meta, packet, newcomers)).is_some() {
                    self.has_routed.store(true, Relaxed);
                }
            }
        }
        count == BATCH_SIZE
    }

    fn route(&self, meta: &RecvMeta, packet: &[u8], newcomers: &mpsc::UnboundedSender<Incoming>) {
        self.fence.pass(Part::Socket);
        let now = Instant::now();
        let mut shared = self.shared();
        let mut bytes = Vec::new();
        let ecn = meta.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
        match shared.endpoint.handle(now, meta.addr, meta.dst_ip, ecn, packet.into(), &mut bytes) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let connection = shared.connections.get(handle.0).cloned().flatten();
                drop(shared);
                if let Some(connection) = connection {
                    connection.hear(now, event);
                }
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                newcomers.send(incoming).unwrap_or_else(|unwanted| shared.endpoint.ignore(unwanted.0));
            }
            Some(DatagramEvent::Response(response)) => self.send(&response, &bytes),
            None => {}
        }
    }

    fn sweep(&self) {
        let now = Instant::now();
        let mut guard = self.shared();
        let mut due = Vec::new();
        let EndpointState { connections, deadlines, next, .. } = &mut *guard;
        *next = now + NEVER;
        for (deadline, connection) in deadlines.iter_mut().zip(connections) {
            due.extend(deadline.take_if(|deadline| *deadline <= now).and_then(|_| connection.clone()));
            *next = deadline.map_or(*next, |deadline| deadline.min(*next));
        }
        drop(guard);
        for connection in due {
            connection.change(now, |state| state.quic.handle_timeout(now));
        }
    }
}
