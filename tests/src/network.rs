//! The real sequencer and sessions, on virtual time and a virtual network.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use intercut_net::relay::{ClientId, Greeter, Greeting, Output, Sequencer, Terms};
use intercut_net::{
    Invite, Invites, Link, LogReader, MatchKeys, MatchSetup, Options, Report, Session, SessionError, Status,
};
use intercut_sim::{Change, Game, Rng, StateHash};

use crate::theatre::MACHINE;

const STEP: Duration = Duration::from_millis(5);
/// A test that waits longer than this, in virtual time, is stuck.
const PATIENCE: Duration = Duration::from_secs(600);

/// A relay's log, in memory. It fails once it holds as many bytes as its disk has room for.
#[derive(Clone)]
pub struct Disk(Arc<Mutex<(Vec<u8>, usize)>>);

impl Disk {
    /// What has been written.
    pub fn bytes(&self) -> Vec<u8> {
        self.0.lock().unwrap().0.clone()
    }

    /// Leaves no room for more.
    pub fn fill(&self) {
        self.0.lock().unwrap().1 = 0;
    }
}

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (written, room) = &mut *self.0.lock().unwrap();
        if written.len() >= *room { Err(io::ErrorKind::StorageFull.into()) } else { written.write(bytes) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Changes a datagram on its way.
pub type Tamper = Box<dyn FnMut(Vec<u8>) -> Vec<u8>>;

/// A client, and its link to the relay.
pub struct Peer<G: Game> {
    /// Its half of the protocol.
    pub link: Link,
    /// Its session, once it is let in.
    pub session: Option<Session<G>>,
    /// What ended it.
    pub error: Option<SessionError>,
    /// Its hash after each tick.
    pub hashes: Vec<StateHash>,
    /// Every change in its ledger, and the tick.
    pub changes: Vec<(u32, Change)>,
    /// How many steps of the network found its session stalled.
    pub stalls: usize,
    /// The delay each way.
    pub delay: Duration,
    /// The share of datagrams lost each way, in percent.
    pub loss: u32,
    /// Nothing gets through, either way.
    pub is_cut_off: bool,
    /// Its game does not update, though its link lives.
    pub is_frozen: bool,
    /// What happens to the datagrams that it receives.
    pub tamper: Option<Tamper>,
    /// Everything that it has sent, and been sent.
    pub traffic: [Vec<Output>; 2],
    greeter: Option<Greeter>,
    id: Option<ClientId>,
    /// What is on its way up and down, and when it arrives.
    in_flight: [VecDeque<(Duration, Output)>; 2],
}

const UP: usize = 0;
const DOWN: usize = 1;

impl<G: Game> Peer<G> {
    /// The next tick that it will step.
    pub fn next_tick(&self) -> u32 {
        self.hashes.len() as u32
    }

    /// Whether it has finished, failed or left.
    pub fn is_done(&self) -> bool {
        self.error.is_some()
            || self.session.as_ref().is_some_and(|it| matches!(it.status(), Status::Finished | Status::Closed))
    }

    /// Sends the relay something that its own link never would.
    pub fn inject(&mut self, output: Output) {
        self.in_flight[UP].push_back((Duration::ZERO, output));
    }

    fn send(&mut self, way: usize, now: Duration, output: Output, rng: &mut Rng) {
        self.traffic[way].push(output.clone());
        let is_lost = self.is_cut_off || (matches!(output, Output::Datagram(_)) && rng.chance(self.loss, 100));
        if !is_lost {
            self.in_flight[way].push_back((now + self.delay, output));
        }
    }

    fn arrived(&mut self, way: usize, now: Duration) -> Option<Output> {
        self.in_flight[way].pop_front_if(|(due, _)| *due <= now).map(|(_, output)| output)
    }

    fn update(&mut self, now: Duration) -> Result<(), SessionError> {
        while let Some(output) = self.arrived(DOWN, now) {
            match (output, &mut self.tamper) {
                (Output::Datagram(bytes), Some(tamper)) => self.link.handle_datagram(now, &tamper(bytes)),
                (Output::Datagram(bytes), None) => self.link.handle_datagram(now, &bytes),
                (Output::Stream(bytes), _) => self.link.handle_stream(now, &bytes),
                _ => self.link.handle_closed("the relay ended its stream"),
            }
        }
        if self.session.is_none() {
            self.session = self.link.poll_session()?;
        }
        let Some(session) = self.session.as_mut().filter(|_| !self.is_frozen) else { return Ok(()) };
        self.stalls += usize::from(session.status() == Status::Stalled);
        session.update(now, |sim| {
            self.hashes.push(sim.hash());
            self.changes.extend(sim.ledger().changes().iter().map(|change| (sim.tick().get(), change.clone())));
        })
    }
}

/// One match, with its relay and its clients.
pub struct Network<G: Game> {
    /// The virtual time.
    pub now: Duration,
    /// The relay's side, once the host has reached it.
    pub sequencer: Option<Sequencer>,
    /// The relay's log.
    pub disk: Disk,
    /// The clients, in the order in which they came. The host is the first.
    pub peers: Vec<Peer<G>>,
    terms: Terms,
    rng: Rng,
}

impl<G: Game> Network<G> {
    /// A match with a client in every human seat.
    pub fn full(setup: MatchSetup) -> Self {
        let humans = setup.scenario().humans().len();
        let mut network = Self::hosted(setup, Terms::new());
        (1..humans).for_each(|_| _ = network.join(Invites::play));
        network
    }

    /// A match that only its host is in.
    pub fn hosted(setup: MatchSetup, terms: Terms) -> Self {
        let disk = Disk(Arc::new(Mutex::new((Vec::new(), usize::MAX))));
        let mut network =
            Self { now: Duration::from_secs(1), sequencer: None, disk, peers: Vec::new(), terms, rng: Rng::new(1) };
        network.add(Link::host::<G>(&"relay.test".parse().unwrap(), setup, Options::new()).unwrap());
        network
    }

    /// One of the match's invites.
    pub fn invite(&self, which: fn(&Invites) -> &Invite) -> Invite {
        which(self.peers[0].session.as_ref().unwrap().invites().unwrap()).clone()
    }

    /// Adds a client by one of the invites, and gives its index.
    pub fn join(&mut self, which: fn(&Invites) -> &Invite) -> usize {
        self.add(Link::join::<G>(&self.invite(which), Options::new()).unwrap())
    }

    /// Adds a client, runs until it is let in or refused, and gives its index.
    pub fn add(&mut self, link: Link) -> usize {
        self.peers.push(Peer {
            link,
            session: None,
            error: None,
            hashes: Vec::new(),
            changes: Vec::new(),
            stalls: 0,
            delay: Duration::from_millis(10),
            loss: 0,
            is_cut_off: false,
            is_frozen: false,
            tamper: None,
            traffic: Default::default(),
            greeter: Some(Greeter::new()),
            id: None,
            in_flight: Default::default(),
        });
        let index = self.peers.len() - 1;
        self.run_until(|network| network.peers[index].session.is_some() || network.peers[index].error.is_some());
        index
    }

    /// A client's session.
    pub fn session(&mut self, peer: usize) -> &mut Session<G> {
        self.peers[peer].session.as_mut().unwrap()
    }

    /// Runs until a client has stepped `tick`.
    pub fn run_to(&mut self, peer: usize, tick: u32) {
        self.run_until(|network| network.peers[peer].next_tick() > tick);
    }

    /// Runs until every client is done, and the relay too.
    pub fn run_out(&mut self) {
        self.run_until(|network| {
            network.peers.iter().all(Peer::is_done) && network.sequencer.as_ref().unwrap().is_over()
        });
    }

    /// Runs until `done` says so.
    #[track_caller]
    pub fn run_until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.now + PATIENCE;
        while !done(self) {
            let errors = || self.peers.iter().map(|peer| &peer.error).collect::<Vec<_>>();
            assert!(self.now < deadline, "stuck, with these errors: {:?}", errors());
            self.step();
        }
    }

    /// Verifies the relay's log.
    pub fn verify(&self) -> Report {
        intercut_net::verify::<G>(LogReader::new(io::Cursor::new(self.disk.bytes())).unwrap()).unwrap()
    }

    fn step(&mut self) {
        self.now += STEP;
        for index in 0..self.peers.len() {
            while let Some(output) = self.peers[index].arrived(UP, self.now) {
                self.deliver(index, output);
            }
        }
        if let Some(sequencer) = &mut self.sequencer {
            if sequencer.poll_timeout().is_some_and(|timeout| timeout <= self.now) {
                sequencer.handle_timeout(self.now);
            }
            while let Some((to, output)) = sequencer.poll_output() {
                let peer = self.peers.iter_mut().find(|peer| peer.id == Some(to)).unwrap();
                peer.send(DOWN, self.now, output, &mut self.rng);
            }
        }
        for (index, peer) in self.peers.iter_mut().enumerate() {
            MACHINE.set(index);
            peer.error = peer.update(self.now).err();
            while let Some(output) = peer.link.poll_output(self.now) {
                peer.send(UP, self.now, output, &mut self.rng);
            }
        }
        MACHINE.set(0);
    }

    fn deliver(&mut self, index: usize, output: Output) {
        let (peer, now) = (&mut self.peers[index], self.now);
        match (output, self.sequencer.as_mut().zip(peer.id), &mut peer.greeter) {
            (Output::Datagram(bytes), Some((sequencer, id)), _) => sequencer.handle_datagram(now, id, &bytes),
            (Output::Stream(bytes), Some((sequencer, id)), _) => sequencer.handle_stream(now, id, &bytes),
            (_, Some((sequencer, id)), _) => sequencer.handle_closed(id),
            (Output::Stream(bytes), None, Some(greeter)) => {
                let Some(greeting) = greeter.handle_stream(&bytes).transpose() else { return };
                peer.greeter = None;
                let admitted = greeting.and_then(|greeting| match greeting {
                    Greeting::Host(hosting) => {
                        let keys = MatchKeys::from_entropy([7; 32]);
                        let (sequencer, host) = Sequencer::new(now, hosting, keys, &self.terms, self.disk.clone())?;
                        self.sequencer = Some(sequencer);
                        Ok(host)
                    }
                    Greeting::Join(arrival) => self.sequencer.as_mut().unwrap().admit(now, arrival),
                    _ => unreachable!("clients host or join"),
                });
                match admitted {
                    Ok(id) => peer.id = Some(id),
                    Err(refusal) => peer.send(DOWN, now, Output::Stream(refusal.to_stream_bytes()), &mut self.rng),
                }
            }
            _ => {}
        }
    }
}
