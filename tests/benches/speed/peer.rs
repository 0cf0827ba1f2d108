//! ggrs in lockstep mode, routed through one point as Intercut's players are.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use ggrs::{Config, GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder, SessionState};
use intercut_sim::{PlayerId, Record, Simulation, encode_order};

use crate::game::{self, Order, Tally};
use crate::links::{Link, PERIOD, Player, Seat, proxy};

struct Lockstep;

impl Config for Lockstep {
    type Input = Option<Order>;
    type InputPredictor = ggrs::PredictDefault;
    type State = ();
    type Address = u8;
}

/// It sends what ggrs's own socket would, after one byte that names the sender and the receiver.
struct Socket(UdpSocket, u8);

impl NonBlockingSocket<u8> for Socket {
    fn send_to(&mut self, message: &Message, to: &u8) {
        let bytes = bincode::serde::encode_to_vec((self.1 << 4 | to, message), bincode::config::legacy()).unwrap();
        let _ = self.0.send(&bytes);
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, Message)> {
        let mut buffer = [0; 2048];
        let next = || {
            let length = self.0.recv(&mut buffer).ok()?;
            let ((ends, message), _): ((u8, _), _) =
                bincode::serde::decode_from_slice(&buffer[..length], bincode::config::legacy()).unwrap();
            Some((ends >> 4, message))
        };
        std::iter::from_fn(next).collect()
    }
}

/// Passes each packet on at once. It stops when none has come for a while.
fn hub() -> SocketAddr {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(20))).unwrap();
    let (address, mut known, mut buffer) = (socket.local_addr().unwrap(), [None; 16], [0; 2048]);
    std::thread::spawn(move || {
        while let Ok((length, from)) = socket.recv_from(&mut buffer) {
            known[usize::from(buffer[0] >> 4)] = Some(from);
            known[usize::from(buffer[0] & 15)].map(|to| socket.send_to(&buffer[..length], to));
        }
    });
    address
}

struct Peer {
    session: P2PSession<Lockstep>,
    sim: Simulation<Tally>,
    seat: usize,
    waiting: std::collections::VecDeque<Order>,
    /// The input of the frame that it is on, once that is taken.
    input: Option<Option<Order>>,
}

impl Player for Peer {
    fn is_ready(&mut self) -> bool {
        self.session.poll_remote_clients();
        self.session.current_state() == SessionState::Running
    }

    fn order(&mut self, order: Order) {
        self.waiting.push_back(order);
    }

    /// All peers share one clock, and each runs a frame as soon as it is due and has its inputs: the best case.
    fn step(&mut self, now: Duration) -> Option<&[Order]> {
        if now < PERIOD * self.session.current_frame() as u32 {
            self.session.poll_remote_clients();
            return None;
        }
        let input = *self.input.get_or_insert_with(|| self.waiting.pop_front());
        self.session.add_local_input(self.seat, input).unwrap();
        let Some(GgrsRequest::AdvanceFrame { inputs }) = self.session.advance_frame().unwrap().pop() else {
            return None;
        };
        self.session.events().for_each(drop);
        let record = |order: Order| {
            Record::order(PlayerId::new(order.player()).unwrap(), encode_order::<Tally>(&order).unwrap())
        };
        self.sim.step(&inputs.into_iter().filter_map(|input| input.0).map(record).collect::<Vec<_>>());
        self.input = None;
        Some(&self.sim.game().orders)
    }
}

pub(crate) fn ggrs(links: &[Link], input_delay: usize) -> Vec<Seat> {
    let hub = hub();
    let seat = |(seat, link): (usize, &Link)| {
        let (proxy, socket) = (proxy(hub, *link, seat), UdpSocket::bind("127.0.0.1:0").unwrap());
        socket.connect(proxy.address).and_then(|()| socket.set_nonblocking(true)).unwrap();
        let builder = SessionBuilder::<Lockstep>::new().with_num_players(links.len()).unwrap().with_fps(20).unwrap();
        let mut builder = builder.with_max_prediction_window(0).with_input_delay(input_delay);
        for other in 0..links.len() {
            let kind = if other == seat { PlayerType::Local } else { PlayerType::Remote(other as u8) };
            builder = builder.with_disconnect_timeout(Duration::from_secs(60)).add_player(kind, other).unwrap();
        }
        let session = builder.start_p2p_session(Socket(socket, seat as u8)).unwrap();
        let sim = Simulation::start(game::setup(links.len()).scenario()).unwrap();
        Seat::new(Peer { session, sim, seat, waiting: Default::default(), input: None }, proxy)
    };
    links.iter().enumerate().map(seat).collect()
}
