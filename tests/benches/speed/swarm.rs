//! A thousand QUIC clients on one thread. It drives quinn's state machines by hand, so that making the load costs less
//! than serving it.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use intercut_net::Invite;
use intercut_net::relay::Output;
use quinn_proto::{Connection, ConnectionHandle, DatagramEvent, Dir, Endpoint, Event, StreamEvent, StreamId};

use crate::load::{self, CONNECTIONS, Counts, Player};

/// Players come one after the other, so that the matches' ticks are spread out.
pub(crate) const ARRIVAL_GAP: Duration = Duration::from_millis(8);
const NAP: Duration = Duration::from_micros(500);
const HEARTBEAT: Duration = Duration::from_millis(250);

struct Client {
    quic: Connection,
    stream: Option<StreamId>,
    player: Player,
}

/// Packets that are held back for the round trip.
struct Wire {
    queue: VecDeque<(Instant, Vec<u8>)>,
    round_trip: Duration,
    buffer: Vec<u8>,
}

impl Wire {
    fn flush(&mut self, now: Instant, quic: &mut Connection) {
        while quic.poll_transmit(now, 1, &mut self.buffer).is_some() {
            self.queue.push_back((now + self.round_trip, self.buffer.drain(..).collect()));
        }
    }
}

impl Client {
    fn hear(&mut self, [start, now]: [Instant; 2], heard: Option<Output>, counts: &Counts, wire: &mut Wire) {
        let (quic, Some(stream)) = (&mut self.quic, self.stream) else { return };
        self.player.hear(now - start, heard, counts, |output| {
            match output {
                Output::Datagram(bytes) => quic.datagrams().send(bytes.into(), true).unwrap(),
                Output::Stream(bytes) => assert_eq!(quic.send_stream(stream).write(&bytes), Ok(bytes.len())),
                _ => _ = counts.lost.fetch_add(1, Relaxed),
            }
            wire.flush(now, quic);
        });
    }

    fn take_events(&mut self, times: [Instant; 2], counts: &Counts, wire: &mut Wire) {
        while let Some(event) = self.quic.poll() {
            let mut heard = Vec::new();
            match event {
                Event::Connected => {
                    self.stream = self.quic.streams().open(Dir::Bi);
                    self.hear(times, None, counts, wire);
                }
                Event::DatagramReceived => heard
                    .extend(std::iter::from_fn(|| self.quic.datagrams().recv()).map(|it| Output::Datagram(it.into()))),
                Event::Stream(StreamEvent::Readable { id }) => {
                    let mut stream = self.quic.recv_stream(id);
                    let mut chunks = stream.read(true).unwrap();
                    heard.extend(
                        std::iter::from_fn(|| chunks.next(usize::MAX).ok()?).map(|it| Output::Stream(it.bytes.into())),
                    );
                    let _ = chunks.finalize();
                }
                Event::ConnectionLost { .. } => _ = counts.lost.fetch_add(1, Relaxed),
                _ => {}
            }
            heard.into_iter().for_each(|heard| self.hear(times, Some(heard), counts, wire));
        }
        wire.flush(times[1], &mut self.quic);
    }
}

/// Plays until told to stop. `invite` gives each connection's, unless the server is a floor.
pub(crate) fn run<'a>(
    (server, config): (SocketAddr, quinn::ClientConfig),
    round_trip: Duration,
    invite: impl Fn(usize) -> Option<&'a Invite>,
    counts: &Counts,
) {
    let (socket, mut endpoint) = (load::socket(), Endpoint::new(Default::default(), None, false, None));
    let mut wire = Wire { queue: VecDeque::new(), round_trip, buffer: Vec::new() };
    let (start, mut clients, mut timers, mut packet) = (Instant::now(), Vec::new(), Vec::new(), [0; 2048]);
    while !counts.is_over.load(Relaxed) {
        let mut now = Instant::now();
        if clients.len() < CONNECTIONS && now >= start + ARRIVAL_GAP * clients.len() as u32 {
            let (_, quic) = endpoint.connect(now, config.clone(), server, "localhost").unwrap();
            clients.push(Client { quic, stream: None, player: Player::new(invite(clients.len())) });
            timers.push(now);
        }
        let arrived = std::iter::from_fn(|| socket.recv(&mut packet).ok().map(|length| packet[..length].into()));
        let arrived: Vec<_> = arrived.take(64).collect();
        let due: Vec<_> = (0..timers.len()).filter(|index| timers[*index] <= now).collect();
        let is_idle = arrived.len() < 64;
        for news in arrived.into_iter().map(Ok).chain(due.into_iter().map(Err)) {
            now = Instant::now();
            let index = match news.map(|bytes| endpoint.handle(now, server, None, None, bytes, &mut Vec::new())) {
                Ok(Some(DatagramEvent::ConnectionEvent(ConnectionHandle(index), event))) => {
                    clients[index].quic.handle_event(event);
                    index
                }
                Err(index) if timers[index] <= now => {
                    clients[index].quic.handle_timeout(now);
                    clients[index].hear([start, now], None, counts, &mut wire);
                    index
                }
                _ => continue,
            };
            let client = &mut clients[index];
            while let Some(event) = client.quic.poll_endpoint_events() {
                endpoint
                    .handle_event(ConnectionHandle(index), event)
                    .into_iter()
                    .for_each(|it| client.quic.handle_event(it));
            }
            client.take_events([start, now], counts, &mut wire);
            timers[index] = client.quic.poll_timeout().map_or(now + HEARTBEAT, |due| due.min(now + HEARTBEAT));
        }
        while let Some((_, bytes)) = wire.queue.pop_front_if(|packet| packet.0 <= now) {
            let _ = socket.send_to(&bytes, server);
        }
        if is_idle {
            std::thread::sleep(NAP);
        }
    }
}
