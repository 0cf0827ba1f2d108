//! The real sequencer and sessions, on virtual time and a virtual network.

mod disk;
mod peer;
mod relay;
mod traffic;
mod wire;

use std::collections::BTreeSet;
use std::time::Duration;

use intercut_net::relay::{Hosting, Output, Role, Terms};
use intercut_net::{Invite, Invites, Link, LogReader, MatchKeys, MatchSetup, Options, RelayAddress, Report, Session};
use intercut_sim::{Game, Rng};

pub use disk::Disk;
pub use peer::{Peer, Tamper};
pub use relay::Relay;
use wire::Wire;
pub use wire::{DOWN, Node, UP, Weather};

/// A test that waits longer than this, in virtual time, is stuck.
const PATIENCE: Duration = Duration::from_secs(900);

/// The relay's address, which nothing dials.
pub fn address() -> RelayAddress {
    "relay.test".parse().unwrap()
}

/// The spare's.
pub fn spare_address() -> RelayAddress {
    "spare.test".parse().unwrap()
}

/// The secret of the network's one match.
pub fn keys() -> MatchKeys {
    MatchKeys::from_entropy([7; 32])
}

/// One match, with its relay and its clients.
pub struct Network<G: Game> {
    /// The virtual time.
    pub now: Duration,
    /// The first relay.
    pub relay: Relay,
    /// The one that a host may name as its spare.
    pub spare: Relay,
    /// The link between the two.
    pub backbone: Weather,
    /// What happens to all that passes on it.
    pub backbone_tamper: Option<Tamper>,
    /// Everything that the first relay has sent on it, if the network records that.
    pub backbone_traffic: Vec<Output>,
    /// Whether the spare has asked any player to turn to it.
    pub has_polled: bool,
    /// The clients, in the order in which they came. The host is the first.
    pub peers: Vec<Peer<G>>,
    /// Whether peers keep their traffic.
    pub records: bool,
    wires: Vec<Wire>,
    cuts: BTreeSet<(Node, Node)>,
    /// A host who is let in once the spare has answered.
    waiting_host: Option<Hosting>,
    spare_dialled_by: Option<Duration>,
    rng: Rng,
}

impl<G: Game> Network<G> {
    /// A relay with no match.
    pub fn new(terms: Terms, seed: u64) -> Self {
        Self {
            now: Duration::from_secs(1),
            relay: Relay::new(Role::Serving, terms.clone()),
            spare: Relay::new(Role::Standby, terms),
            backbone: Weather { delay: Duration::from_millis(10), ..Weather::default() },
            backbone_tamper: None,
            backbone_traffic: Vec::new(),
            has_polled: false,
            peers: Vec::new(),
            records: true,
            wires: Vec::new(),
            cuts: BTreeSet::new(),
            waiting_host: None,
            spare_dialled_by: None,
            rng: Rng::new(seed),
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
        self.connect(index, Node::Relay);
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
            .filter(|wire| wire.from == Node::Peer(peer) && wire.is_held)
            .for_each(|wire| wire.inject(output.clone()));
    }

    /// Ends a client with no goodbye. Its log loses what it had not written.
    pub fn crash(&mut self, peer: usize) {
        self.hang_up(peer);
        let Peer { link, session, error, dialled_by, .. } = &mut self.peers[peer];
        // Otherwise the session would take its own end for a goodbye.
        link.iter().for_each(|link| link.handle_closed(Duration::ZERO, "it crashed"));
        let log =
            session.as_ref().and_then(Session::log_path).map(|path| (path.to_owned(), path.metadata().unwrap().len()));
        (*link, *session, *error, *dialled_by) = (None, None, None, [None; 2]);
        log.inspect(|(path, length)| {
            std::fs::File::options().write(true).open(path).unwrap().set_len(*length).unwrap()
        });
    }

    /// Starts a new client on the machine of one that has crashed.
    pub fn revive(&mut self, peer: usize, link: Link) {
        self.peers[peer].link = Some(link);
        self.connect(peer, Node::Relay);
    }

    /// Breaks a client's connection without a word, as a change of address does.
    pub fn sever(&mut self, peer: usize) {
        self.hang_up(peer);
    }

    /// Kills the first relay.
    pub fn kill_relay(&mut self) {
        self.kill(Node::Relay);
    }

    /// Starts it again, on what its disk holds.
    pub fn restart_relay(&mut self) {
        self.restart(Node::Relay);
    }

    /// One of the two relays.
    pub fn machine(&mut self, node: Node) -> &mut Relay {
        if node == Node::Spare { &mut self.spare } else { &mut self.relay }
    }

    /// Kills either.
    pub fn kill(&mut self, node: Node) {
        let relay = self.machine(node);
        (relay.sequencer, relay.is_up) = (None, false);
        for wire in &mut self.wires {
            if wire.to == node {
                (wire.greeter, wire.id) = (None, None);
            } else if wire.from == node {
                wire.abandon();
            }
        }
    }

    /// Starts either again.
    pub fn restart(&mut self, node: Node) {
        let now = self.now;
        self.machine(node).restart(now);
    }

    /// Tells either to drain.
    pub fn drain(&mut self, node: Node) {
        let now = self.now;
        self.machine(node).sequencer.iter_mut().for_each(|sequencer| sequencer.drain(now));
    }

    /// Lets nothing pass between two machines.
    pub fn cut(&mut self, one: Node, other: Node) {
        self.cuts.extend([(one, other), (other, one)]);
    }

    /// Cuts these machines off from all the others.
    pub fn partition(&mut self, side: &[Node]) {
        for other in self.nodes().into_iter().filter(|node| !side.contains(node)) {
            side.iter().for_each(|node| self.cut(*node, other));
        }
    }

    /// Mends every cut.
    pub fn heal(&mut self) {
        self.cuts.clear();
    }

    /// Every machine.
    pub fn nodes(&self) -> Vec<Node> {
        [Node::Relay, Node::Spare].into_iter().chain((0..self.peers.len()).map(Node::Peer)).collect()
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
            network.peers.iter().all(Peer::is_done) && network.relay.is_done() && network.spare.is_done()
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

    /// The log of the relay that has the match.
    pub fn log(&self) -> LogReader {
        if self.spare.role() == Some(Role::Serving) { self.spare.log() } else { self.relay.log() }
    }

    /// Verifies it.
    pub fn verify(&self) -> Report {
        intercut_net::verify::<G>(self.log()).unwrap()
    }

    fn hang_up(&mut self, peer: usize) {
        self.wires.iter_mut().filter(|wire| wire.from == Node::Peer(peer)).for_each(Wire::abandon);
    }

    /// Gives a client a new connection, of which its link knows nothing.
    pub fn connect(&mut self, peer: usize, to: Node) {
        self.hang_up(peer);
        let is_up = self.machine(to).is_up;
        self.wires.extend(is_up.then(|| Wire::new(Node::Peer(peer), to)));
    }
}
