//! The relay's socket, and the one task that serves every connection on it.
//!
//! It drives quinn's state machines itself. quinn's own driver gives each connection a task, a queue and a timer, and
//! with a thousand that each send a little, waking those costs a third of the relay's time.

use std::io::{self, IoSliceMut};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use quinn::udp::{self, BATCH_SIZE, RecvMeta, UdpSocketState};
use quinn_proto::{DatagramEvent, EcnCodepoint, Endpoint, Incoming, Transmit};
use tokio::io::Interest;
use tokio::sync::{Notify, mpsc};

use super::line::Line;

/// The system may join packets up to 64 KiB. The rest keeps the buffers out of each other's sets in the cache.
const BUFFER_BYTES: usize = (64 << 10) + 192;
/// So many packets are read before the timers get a turn: a few milliseconds' worth. With fewer, an overload would
/// overflow the socket, which looks like lossy links and so makes more work, and not make the timers late, which sheds some.
const ROUND_PACKETS: usize = 256;
const NEVER: Duration = Duration::from_secs(3600);

pub(super) struct Switchboard {
    pub(super) socket: tokio::net::UdpSocket,
    state: UdpSocketState,
    /// A line may lock this while it is locked itself, so no line is touched while this is.
    board: Mutex<Board>,
    /// The next deadline has come forward.
    rescheduled: Notify,
}

pub(super) struct Board {
    pub(super) endpoint: Endpoint,
    /// Each connection and when its timer is due, by its handle. The times are apart, so that a sweep is cheap.
    pub(super) lines: Vec<Option<Arc<Line>>>,
    deadlines: Vec<Option<Instant>>,
    /// No deadline is before this.
    next: Instant,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Switchboard {
    pub(super) fn new(socket: std::net::UdpSocket, endpoint: Endpoint) -> io::Result<Self> {
        let board = Board { endpoint, lines: Vec::new(), deadlines: Vec::new(), next: Instant::now() + NEVER };
        Ok(Self {
            state: UdpSocketState::new((&socket).into())?,
            socket: tokio::net::UdpSocket::from_std(socket)?,
            board: Mutex::new(board),
            rescheduled: Notify::new(),
        })
    }

    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        lock(&self.board)
    }

    /// A packet for which the socket has no room is lost, as it could be anywhere on its way.
    pub(super) fn send(&self, transmit: &Transmit, bytes: &[u8]) {
        let transmit = udp::Transmit {
            destination: transmit.destination,
            ecn: transmit.ecn.and_then(|ecn| udp::EcnCodepoint::from_bits(ecn as u8)),
            contents: &bytes[..transmit.size],
            segment_size: transmit.segment_size,
            src_ip: transmit.src_ip,
        };
        let _ = self.state.send((&self.socket).into(), &transmit);
    }

    /// Starts a newcomer's handshake.
    pub(super) fn accept(self: &Arc<Self>, incoming: Incoming) -> io::Result<Arc<Line>> {
        let (mut board, mut bytes) = (self.board(), Vec::new());
        let (handle, quic) = board.endpoint.accept(incoming, Instant::now(), &mut bytes, None).map_err(|error| {
            error.response.inspect(|response| self.send(response, &bytes));
            io::Error::other(error.cause)
        })?;
        let (line, length) = (Arc::new(Line::new(self.clone(), handle, quic)), board.lines.len().max(handle.0 + 1));
        board.lines.resize(length, None);
        board.deadlines.resize(length, None);
        board.lines[handle.0] = Some(line.clone());
        drop(board);
        line.change(Instant::now(), |_| {});
        Ok(line)
    }

    pub(super) fn schedule(&self, index: usize, deadline: Option<Instant>) {
        let mut board = self.board();
        board.deadlines[index] = deadline;
        if let Some(sooner) = deadline.filter(|deadline| *deadline < board.next) {
            board.next = sooner;
            self.rescheduled.notify_one();
        }
    }

    /// Serves the socket and the timers for good.
    pub(super) async fn run(self: Arc<Self>, newcomers: mpsc::UnboundedSender<Incoming>) {
        let mut buffers = vec![0; BATCH_SIZE * BUFFER_BYTES];
        let mut alarm = std::pin::pin!(tokio::time::sleep(NEVER));
        loop {
            let next = self.board().next.into();
            if alarm.deadline() != next {
                alarm.as_mut().reset(next);
            }
            tokio::select! {
                biased;
                () = &mut alarm => self.sweep(),
                _ = self.socket.readable() => if (0..ROUND_PACKETS / BATCH_SIZE).all(|_| self.receive(&mut buffers, &newcomers)) {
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
        let _ = self.socket.try_io(Interest::READABLE, || {
            count = self.state.recv((&self.socket).into(), &mut slices, &mut metas)?;
            if count < BATCH_SIZE { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(()) }
        });
        for (meta, slice) in metas.iter().zip(&slices).take(count) {
            slice[..meta.len].chunks(meta.stride.max(1)).for_each(|packet| self.route(meta, packet, newcomers));
        }
        count == BATCH_SIZE
    }

    fn route(&self, meta: &RecvMeta, packet: &[u8], newcomers: &mpsc::UnboundedSender<Incoming>) {
        let (now, mut board, mut bytes) = (Instant::now(), self.board(), Vec::new());
        let ecn = meta.ecn.and_then(|ecn| EcnCodepoint::from_bits(ecn as u8));
        match board.endpoint.handle(now, meta.addr, meta.dst_ip, ecn, packet.into(), &mut bytes) {
            Some(DatagramEvent::ConnectionEvent(handle, event)) => {
                let line = board.lines.get(handle.0).cloned().flatten();
                drop(board);
                line.inspect(|line| line.hear(now, event));
            }
            Some(DatagramEvent::NewConnection(incoming)) => {
                newcomers.send(incoming).unwrap_or_else(|unwanted| board.endpoint.ignore(unwanted.0));
            }
            Some(DatagramEvent::Response(response)) => self.send(&response, &bytes),
            None => {}
        }
    }

    fn sweep(&self) {
        let (now, mut guard, mut due) = (Instant::now(), self.board(), Vec::new());
        let Board { lines, deadlines, next, .. } = &mut *guard;
        *next = now + NEVER;
        for (deadline, line) in deadlines.iter_mut().zip(lines) {
            due.extend(deadline.take_if(|deadline| *deadline <= now).and_then(|_| line.clone()));
            *next = deadline.map_or(*next, |deadline| deadline.min(*next));
        }
        drop(guard);
        due.into_iter().for_each(|line| line.change(now, |state| state.quic.handle_timeout(now)));
    }
}
