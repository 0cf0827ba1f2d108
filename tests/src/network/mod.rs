//! The real sequencer and sessions, on virtual time and a virtual network.

mod disk;
mod peer;
mod wire;

use std::io;
use std::time::Duration;

use intercut_net::relay::{Greeter, Greeting, Output, Recovery, Sequencer, Terms};
use intercut_net::{
    Invite, Invites, Link, LogReader, MatchKeys, MatchSetup, Options, Refusal, RelayAddress, Report, Session,
};
use intercut_sim::{Game, Rng};

pub use disk::Disk;
pub use peer::{Peer, Tamper};
use wire::Wire;
pub use wire::{DOWN, UP, Weather};

use crate::theatre::MACHINE;

const STEP: Duration = Duration::from_millis(5);
/// A test that waits longer than this, in virtual time, is stuck.
const PATIENCE: Duration = Duration::from_secs(600);

/// The relay's address, which nothing dials.
pub fn address() -> RelayAddress {
    "relay.test".parse().unwrap()
}

/// The secret of the network's one match.
pub fn keys() -> MatchKeys {
    MatchKeys::from_entropy([7; 32])
}

/// One match, with its relay and its clients.
pub struct Network<G: Game> {
    /// The virtual time.
    pub now: Duration,
    /// The relay's side, once the host has reached it and while the relay is up.
    pub sequencer: Option<Sequencer>,
    /// The relay's log.
    pub disk: Disk,
    /// The clients, in the order in which they came. The host is the first.
    pub peers: Vec<Peer<G>>,
    /// Whether peers keep their traffic.
    pub records: bool,
    wires: Vec<Wire>,
    is_relay_up: bool,
    terms: Terms,
    rng: Rng,
}

impl<G: Game> Network<G> {
    /// A relay with no match.
    pub fn new(terms: Terms, seed: u64) -> Self {
        let (now, disk, rng) = (Duration::from_secs(1), Disk::default(), Rng::new(seed));
        Self {
            now,
            sequencer: None,
            disk,
            peers: Vec::new(),
            records: true,
            wires: Vec::new(),
            is_relay_up: true,
            terms,
            rng,
        }
    }

    /// A match with a client in every human seat.
    pub fn full(setup: MatchSetup) -> Self {
        let humans = setup.scenario().humans().len();
        let mut network = Self::hosted(setup, Terms::new());
        (1..humans).for_each(|_| _ = network.join(Invites::play));
        network
    }

    /// A match that only its host is in.
    pub fn hosted(setup: MatchSetup, terms: Terms) -> Self {
        let mut network = Self::new(terms, 1);
        network.add(Link::host::<G>(&address(), setup, Options::new()).unwrap());
        network
    }

    /// One of the match's invites.
    pub fn invite(&self, which: fn(&Invites) -> &Invite) -> Invite {
        which(&keys().invites(&address())).clone()
    }

    /// Adds a client by one of the invites, and gives its index.
    pub fn join(&mut self, which: fn(&Invites) -> &Invite) -> usize {
        self.add(Link::join::<G>(&self.invite(which), Options::new()).unwrap())
    }

    /// Adds a client, runs until it is let in or refused, and gives its index.
    pub fn add(&mut self, link: Link) -> usize {
        self.add_with(link, |_| {})
    }

    /// The same, for one that is different from its first moment.
    pub fn add_with(&mut self, link: Link, prepare: impl FnOnce(&mut Peer<G>)) -> usize {
        let index = self.enter(link, prepare);
        self.run_until(|network| network.peers[index].session.is_some() || network.peers[index].error.is_some());
        index
    }

    /// Adds a client, and does not wait for it.
    pub fn enter(&mut self, link: Link, prepare: impl FnOnce(&mut Peer<G>)) -> usize {
        let index = self.peers.len();
        self.peers.push(Peer::new(link));
        prepare(&mut self.peers[index]);
        self.connect(index);
        index
    }

    /// A client's session.
    pub fn session(&mut self, peer: usize) -> &mut Session<G> {
        self.peers[peer].session.as_mut().unwrap()
    }

    /// Sends the relay something that a client's own link never would.
    pub fn inject(&mut self, peer: usize, output: Output) {
        self.wires
            .iter_mut()
            .filter(|wire| wire.peer == peer && wire.is_held)
            .for_each(|wire| wire.inject(output.clone()));
    }

    /// Ends a client with no goodbye. Its log loses what it had not written.
    pub fn crash(&mut self, peer: usize) {
        self.hang_up(peer);
        let Peer { link, session, error, dialled_by, .. } = &mut self.peers[peer];
        let log =
            session.as_ref().and_then(Session::log_path).map(|path| (path.to_owned(), path.metadata().unwrap().len()));
        (*link, *session, *error, *dialled_by) = (None, None, None, None);
        log.inspect(|(path, length)| {
            std::fs::File::options().write(true).open(path).unwrap().set_len(*length).unwrap()
        });
    }

    /// Starts a new client on the machine of one that has crashed.
    pub fn revive(&mut self, peer: usize, link: Link) {
        self.peers[peer].link = Some(link);
        self.connect(peer);
    }

    /// Breaks a client's connection without a word, as a change of address does.
    pub fn sever(&mut self, peer: usize) {
        self.hang_up(peer);
    }

    /// Kills the relay.
    pub fn kill_relay(&mut self) {
        (self.sequencer, self.is_relay_up) = (None, false);
        self.wires.iter_mut().for_each(|wire| (wire.greeter, wire.id) = (None, None));
    }

    /// Starts it again, on what its disk holds.
    pub fn restart_relay(&mut self) {
        let found = Recovery::read(self.log()).unwrap();
        self.disk.cut(found.sound_length() as usize);
        self.sequencer = Some(Sequencer::resume(self.now, found, keys(), &self.terms, self.disk.clone()));
        self.is_relay_up = true;
    }

    /// Runs until a client has stepped `tick`.
    #[track_caller]
    pub fn run_to(&mut self, peer: usize, tick: u32) {
        self.run_until(|network| network.peers[peer].next_tick() > tick);
    }

    /// Runs for so many seconds.
    pub fn run_for(&mut self, seconds: f64) {
        let until = self.now + Duration::from_secs_f64(seconds);
        self.run_until(|network| network.now >= until);
    }

    /// Runs until every client is done, and the relay too.
    #[track_caller]
    pub fn run_out(&mut self) {
        self.run_until(|network| {
            network.peers.iter().all(Peer::is_done) && network.sequencer.as_ref().is_none_or(Sequencer::is_over)
        });
    }

    /// Runs until `done` says so.
    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.now + PATIENCE;
        while !done(self) {
            let state =
                |peer: &Peer<G>| (peer.next_tick(), peer.session.as_ref().map(Session::status), peer.error.clone());
            assert!(self.now < deadline, "stuck: {:?}", self.peers.iter().map(state).collect::<Vec<_>>());
            self.step();
        }
    }

    /// The relay's log.
    pub fn log(&self) -> LogReader {
        LogReader::new(io::Cursor::new(self.disk.bytes())).unwrap()
    }

    /// Verifies it.
    pub fn verify(&self) -> Report {
        intercut_net::verify::<G>(self.log()).unwrap()
    }

    /// Moves on by five milliseconds.
    pub fn step(&mut self) {
        self.now += STEP;
        for index in 0..self.wires.len() {
            let weather = self.peers[self.wires[index].peer].weather;
            while let Some(output) = self.wires[index].arrived(UP, self.now, &weather) {
                self.deliver(index, output);
            }
        }
        if let Some(sequencer) = self.sequencer.as_mut().filter(|it| it.poll_timeout().is_some_and(|at| at <= self.now))
        {
            sequencer.handle_timeout(self.now);
        }
        while let Some((to, output)) = self.sequencer.as_mut().and_then(Sequencer::poll_output) {
            let wire = self.wires.iter().position(|wire| wire.id == Some(to)).unwrap();
            self.wires[wire].id.take_if(|_| output == Output::Finish);
            self.send(wire, DOWN, output);
        }
        for peer in 0..self.peers.len() {
            MACHINE.set(peer);
            self.step_peer(peer);
        }
        MACHINE.set(0);
        self.wires.retain(|wire| wire.is_held || wire.id.is_some());
    }

    fn step_peer(&mut self, index: usize) {
        let peer = &mut self.peers[index];
        let (Some(link), clock) = (peer.link.clone(), peer.clock(self.now)) else { return };
        let can_dial = link.wants_connection(clock) && self.is_relay_up && !peer.weather.is_cut_off;
        let handshake =
            || self.now + peer.weather.reliable_transit(&mut self.rng) + peer.weather.reliable_transit(&mut self.rng);
        peer.dialled_by = can_dial.then(|| peer.dialled_by.unwrap_or_else(handshake));
        if peer.dialled_by.take_if(|at| *at <= self.now).is_some() {
            self.connect(index);
            link.handle_connected(clock);
        }
        let (peer, held) =
            (&mut self.peers[index], self.wires.iter().position(|wire| wire.peer == index && wire.is_held));
        while let Some(output) = held.and_then(|wire| self.wires[wire].arrived(DOWN, self.now, &peer.weather)) {
            match output {
                Output::Datagram(bytes) => link.handle_datagram(clock, &bytes),
                Output::Stream(bytes) => link.handle_stream(clock, &bytes),
                _ => link.handle_closed(clock, "the relay ended its stream"),
            }
        }
        peer.error = peer.update(self.now).err();
        while let Some(output) = link.poll_output(clock) {
            held.inspect(|wire| self.send(*wire, UP, output));
        }
    }

    fn send(&mut self, wire: usize, way: usize, output: Output) {
        let peer = &mut self.peers[self.wires[wire].peer];
        let output = if let Some(tamper) = &mut peer.tamper[way] { tamper(output) } else { output };
        peer.traffic[way].extend(self.records.then(|| output.clone()));
        self.wires[wire].send(way, self.now, output, &peer.weather, &mut self.rng);
    }

    fn hang_up(&mut self, peer: usize) {
        self.wires.iter_mut().filter(|wire| wire.peer == peer).for_each(Wire::abandon);
    }

    fn connect(&mut self, peer: usize) {
        self.hang_up(peer);
        self.wires.extend(self.is_relay_up.then(|| Wire::new(peer, Greeter::new())));
    }

    fn deliver(&mut self, index: usize, output: Output) {
        let (wire, now) = (&mut self.wires[index], self.now);
        match (output, self.sequencer.as_mut().zip(wire.id), &mut wire.greeter) {
            (Output::Datagram(bytes), Some((sequencer, id)), _) => sequencer.handle_datagram(now, id, &bytes),
            (Output::Stream(bytes), Some((sequencer, id)), _) => sequencer.handle_stream(now, id, &bytes),
            (_, Some((sequencer, id)), _) => sequencer.handle_closed(now, id),
            (Output::Stream(bytes), None, Some(greeter)) => {
                let Some(greeting) = greeter.handle_stream(&bytes).transpose() else { return };
                wire.greeter = None;
                let admitted = greeting.and_then(|greeting| match greeting {
                    Greeting::Host(hosting) => {
                        let made = Sequencer::new(now, hosting.setup(), keys(), &self.terms, self.disk.clone())?;
                        self.sequencer.insert(made).admit_host(now, hosting)
                    }
                    Greeting::Join(arrival) => {
                        self.sequencer.as_mut().ok_or_else(Refusal::wrong_invite)?.admit(now, arrival)
                    }
                    _ => unreachable!("clients host or join"),
                });
                match admitted {
                    Ok(id) => wire.id = Some(id),
                    Err(refusal) => self.send(index, DOWN, Output::Stream(refusal.to_stream_bytes())),
                }
            }
            _ => {}
        }
    }
}
