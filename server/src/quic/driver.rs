//! The relay's UDP port, and the tasks that serve every connection on it: one for each thread.
//!
//! It drives quinn's state machines itself. quinn's own driver gives each connection a task, a queue and a timer, and
//! with a thousand that each send a little, waking those costs a third of the relay's time.

use std::io::{self, IoSliceMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use intercut_net::quic::Socket;
use quinn::udp::{self, BATCH_SIZE, RecvMeta};
use quinn_proto::{ConnectionHandle, DatagramEvent, EcnCodepoint, Endpoint, Incoming, Transmit};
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
    lanes: Vec<Lane>,
    /// A connection may lock this while it is locked itself, so no connection is touched while this is.
    shared: Mutex<EndpointState>,
    pub(super) fence: Arc<Fence>,
    /// Whether a packet has been read and routed since this was last cleared.
    pub(super) has_routed: AtomicBool,
}

pub(super) struct EndpointState {
    pub(super) endpoint: Endpoint,
    /// By their handles.
    pub(super) connections: Vec<Option<Arc<Connection>>>,
}

/// One task's share of the work. A peer's packets all come to one lane's socket, so they stay in order. Any lane can serve
/// any connection, so a peer may change its address.
struct Lane {
    socket: Socket,
    timers: Mutex<Timers>,
    /// The next deadline has come forward.
    rescheduled: Notify,
}

/// Connections are dealt to the lanes in turn, by their handles.
struct Timers {
    /// When each of this lane's connections is due. These are apart from the connections, so that a sweep is cheap.
    deadlines: Vec<Option<Instant>>,
    /// No deadline is before this.
    next: Instant,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl EndpointDriver {
    /// It has a lane for each socket, of which there must be one.
    pub(super) fn new(sockets: Vec<Socket>, endpoint: Endpoint, fence: Arc<Fence>) -> Self {
        let lane = |socket| {
            let timers = Mutex::new(Timers { deadlines: Vec::new(), next: Instant::now() + NEVER });
            Lane { socket, timers, rescheduled: Notify::new() }
        };
        Self {
            lanes: sockets.into_iter().map(lane).collect(),
            shared: Mutex::new(EndpointState { endpoint, connections: Vec::new() }),
            fence,
            has_routed: AtomicBool::new(false),
        }
    }

    pub(super) fn lanes(&self) -> usize {
        self.lanes.len()
    }

    /// The one that sends.
    pub(super) fn socket(&self) -> &Socket {
        &self.lanes[0].socket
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
        self.socket().send(&transmit);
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
        shared.connections[handle.0] = Some(connection.clone());
        drop(shared);
        connection.change(Instant::now(), |_| {});
        Ok(connection)
    }

    pub(super) fn schedule(&self, handle: ConnectionHandle, deadline: Option<Instant>) {
        let (lane, index) = (&self.lanes[handle.0 % self.lanes()], handle.0 / self.lanes());
        let mut timers = lock(&lane.timers);
        if index >= timers.deadlines.len() {
            timers.deadlines.resize(index + 1, None);
        }
        timers.deadlines[index] = deadline;
        if let Some(sooner) = deadline.filter(|deadline| *deadline < timers.next) {
            timers.next = sooner;
            lane.rescheduled.notify_one();
        }
    }

    /// Serves one lane's socket and timers for good.
    pub(super) async fn run(self: Arc<Self>, number: usize, newcomers: mpsc::UnboundedSender<Incoming>) {
        let Lane { socket, timers, rescheduled } = &self.lanes[number];
        let mut buffers = vec![0; BATCH_SIZE * BUFFER_BYTES];
        let mut alarm = std::pin::pin!(tokio::time::sleep(NEVER));
        loop {
            let next = lock(timers).next.into();
            if alarm.deadline() != next {
                alarm.as_mut().reset(next);
            }
            tokio::select! {
                biased;
                () = &mut alarm => self.sweep(number),
                _ = socket.io().readable() => if (0..ROUND_PACKETS / BATCH_SIZE).all(|_| self.receive(socket, &mut buffers, &newcomers)) {
                    // Turns are sealed on this thread too, and a flood must not hold them up.
                    tokio::task::yield_now().await;
                },
                () = rescheduled.notified() => {}
            }
            tokio::task::consume_budget().await;
        }
    }

    /// Reads a batch, and says whether more may be waiting.
    fn receive(&self, socket: &Socket, buffers: &mut [u8], newcomers: &mpsc::UnboundedSender<Incoming>) -> bool {
        let mut parts = buffers.chunks_mut(BUFFER_BYTES);
        let mut slices: [_; BATCH_SIZE] = std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
        let mut metas = [RecvMeta::default(); BATCH_SIZE];
        let mut count = 0;
        // A short batch has emptied the socket, which saves asking again. An error is about one packet or one peer.
        let _ = socket.io().try_io(Interest::READABLE, || {
            count = socket.receive(&mut slices, &mut metas)?;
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

    fn sweep(&self, lane: usize) {
        let (now, mut due) = (Instant::now(), Vec::new());
        let mut timers = lock(&self.lanes[lane].timers);
        let mut next = now + NEVER;
        for (index, deadline) in timers.deadlines.iter_mut().enumerate() {
            if deadline.take_if(|deadline| *deadline <= now).is_some() {
                due.push(index * self.lanes() + lane);
            }
            next = deadline.map_or(next, |deadline| deadline.min(next));
        }
        timers.next = next;
        drop(timers);
        for handle in due {
            let connection = self.shared().connections[handle].clone();
            if let Some(connection) = connection {
                connection.change(now, |state| state.quic.handle_timeout(now));
            }
        }
    }
}
