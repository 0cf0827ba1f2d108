//! A scripted match's traffic as text, and each side of it played again from that.
//!
//! A line is the time in milliseconds, the client, `up` or `down`, `stream`, `datagram` or `finish`, and the bytes. The
//! first relay is a client of its spare, and has the number after the others.

use std::time::Duration;

use data_encoding::HEXLOWER as HEX;
use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, Link, MatchSetup, Options, Session, Speed};
use intercut_sim::{
    OptionRule, PlayerSet, PlayingId, QuestionRule, SceneRule, StateHash, Tick, Ticks, ViewerAction, ViewerCommand,
};

use crate::network::{DOWN, Network, Node, UP, Weather, address, keys, spare_address};
use crate::theatre::{Cue, Theatre, play};

const WAYS: [&str; 2] = ["up", "down"];
/// When each client starts: the host, a player, and a spectator who needs a snapshot.
const ARRIVALS: [u128; 3] = [1000, 1100, 8000];
/// When a relay with a spare is told to drain.
const DRAIN: u128 = 9000;
const FIRST_RELAY: usize = ARRIVALS.len();
/// What every connection's stream starts with.
const PREAMBLE: &[u8] = b"ICUT";

/// What happens in the match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Under protocol 1: orders, skips, a pause, chat and a change of speed.
    Skips,
    /// Under protocol 2: also a beat and a vote, and a spare to which the match is handed over.
    Story,
}

/// One line.
pub struct Sent {
    /// When it was sent, in milliseconds.
    pub millis: u128,
    /// The client that it is from or for.
    pub peer: usize,
    /// [`UP`] or [`DOWN`].
    pub way: usize,
    /// What was sent.
    pub output: Output,
}

impl Script {
    /// The link of one of the clients.
    pub fn link(self, peer: usize) -> Link {
        let (options, invites) = (Options::new().with_name(format!("client {peer}")), keys().invites(&address()));
        let (scenario, options) = match self {
            Self::Skips => (Theatre::scenario(2, &[(5, play("scene"))]), options),
            Self::Story => {
                let question = QuestionRule::new(Ticks::new(150), ["yes", "no"].map(OptionRule::new), 0);
                let parley = SceneRule::new("parley", Ticks::new(200)).with_beat(Ticks::new(100), "knock");
                let timetable = [(5, play("scene")), (6, Cue::Queue("parley".into(), PlayerSet::ALL, 0, None, 0))];
                let scenario = Theatre::scenario(2, &timetable).with_scene(parley.with_question(question));
                (scenario, if peer == 0 { options.with_spare(spare_address()) } else { options })
            }
        };
        let setup = MatchSetup::new(scenario).with_files([("scenes.toml", "# Ünïcode")]);
        match peer {
            0 => Link::host::<Theatre>(&address(), setup.with_last_tick(Tick::new(330)), options),
            _ => Link::join::<Theatre>([Invites::play, Invites::spectate][peer - 1](&invites), options),
        }
        .unwrap()
    }

    /// What a client does at a time.
    pub fn act(self, session: &mut Session<Theatre>, peer: usize, millis: u128) {
        let mut command = |action| {
            let command = ViewerCommand::new(&session.ledger().playings()[0], action);
            session.command(command);
        };
        // A match with a spare takes longer to make.
        match (peer, millis - if self == Self::Story { 500 } else { 0 }) {
            (0 | 1, 3000) if self == Self::Story => command(ViewerAction::Reached(2)),
            (0 | 1, 4000) if self == Self::Story => command(ViewerAction::Vote(1)),
            (0, 1500) | (1, 1500 | 3500) => session.order(&vec![peer as u8 + 1; 3]).unwrap(),
            (1, 1700) => session.order(&vec![9; 1500]).unwrap(),
            (0, 1800) | (1, 2600) => session.skip(PlayingId::new(1)),
            (1, 2000) => session.request_pause().unwrap(),
            (0, 2100) => session.chat("Grüße").unwrap(),
            (0, 2300) => session.request_resume().unwrap(),
            (0, 2400) => session.request_speed(Speed::from_percent(200).unwrap()).unwrap(),
            _ => {}
        }
    }

    /// Moves the network on, with what its operator does.
    fn step(self, network: &mut Network<Theatre>) {
        network.step();
        if self == Self::Story && network.now.as_millis() == DRAIN {
            network.drain(Node::Relay);
        }
    }

    /// Plays the match, and gives its traffic and its last hash.
    pub fn record(self) -> (String, StateHash) {
        let (mut network, mut text) = (Network::<Theatre>::new(Terms::new(), 1), String::new());
        while network.peers.len() < ARRIVALS.len() || !network.peers.iter().all(|peer| peer.is_done()) {
            if ARRIVALS.get(network.peers.len()) == Some(&network.now.as_millis()) {
                network.enter(self.link(network.peers.len()), |peer| peer.weather = Weather::default());
            }
            self.step(&mut network);
            let millis = network.now.as_millis();
            let mut write = |peer: usize, way: usize, output: Output| {
                let (kind, bytes) = match &output {
                    Output::Stream(bytes) => ("stream", &bytes[..]),
                    Output::Datagram(bytes) => ("datagram", &bytes[..]),
                    _ => ("finish", &[][..]),
                };
                text += format!("{millis} {peer} {} {kind} {}", WAYS[way], HEX.encode(bytes)).trim_end();
                text.push('\n');
            };
            network.backbone_traffic.drain(..).for_each(|output| write(FIRST_RELAY, UP, output));
            for (index, peer) in network.peers.iter_mut().enumerate() {
                for way in [DOWN, UP] {
                    peer.traffic[way].drain(..).for_each(|output| write(index, way, output));
                }
                peer.session.iter_mut().for_each(|session| self.act(session, index, millis));
            }
        }
        (text, network.verify().hash())
    }

    /// Plays the recorded clients against today's relay, and today's spare if they name one.
    pub fn to_relay(self, traffic: &[Sent]) -> Network<Theatre> {
        let mut network = Network::new(Terms::new(), 1);
        network.relay.is_plain = self == Self::Skips;
        self.send(network, traffic.iter().filter(|sent| sent.peer != FIRST_RELAY))
    }

    /// Plays the recorded relay and clients against today's spare.
    pub fn to_spare(self, traffic: &[Sent]) -> Network<Theatre> {
        let mut network = Network::new(Terms::new(), 1);
        network.kill_relay();
        self.send(network, traffic.iter())
    }

    fn send<'a>(self, mut network: Network<Theatre>, traffic: impl Iterator<Item = &'a Sent>) -> Network<Theatre> {
        let mut entered = Vec::new();
        for sent in traffic.filter(|sent| sent.way == UP) {
            while network.now.as_millis() < sent.millis {
                self.step(&mut network);
            }
            let known = entered.iter().position(|peer| *peer == sent.peer);
            let index = known.unwrap_or_else(|| {
                entered.push(sent.peer);
                network.enter(self.link(1), |peer| (peer.link, peer.weather) = (None, Weather::default()))
            });
            let is_dialling = matches!(&sent.output, Output::Stream(bytes) if bytes.starts_with(PREAMBLE));
            if is_dialling && (known.is_some() || sent.peer == FIRST_RELAY) {
                let has_moved = sent.peer == FIRST_RELAY || sent.millis >= DRAIN;
                network.connect(index, if has_moved { Node::Spare } else { Node::Relay });
            }
            network.inject(index, sent.output.clone());
        }
        network.run_for(0.1);
        network
    }

    /// Plays the recorded relays against one of today's clients.
    pub fn to_client(self, traffic: &[Sent], peer: usize) -> Session<Theatre> {
        let (link, mut session) = (self.link(peer), None);
        let mut heard = traffic.iter().filter(|sent| sent.way == DOWN && sent.peer == peer).peekable();
        for millis in (ARRIVALS[peer] + 5..traffic[traffic.len() - 1].millis + 500).step_by(5) {
            let now = Duration::from_millis(millis as u64);
            if link.wants_connection(now) {
                link.handle_connected(now);
            }
            if link.wants_spare(now).is_some() {
                link.handle_spare_connected(now);
            }
            while let Some(sent) = heard.next_if(|sent| sent.millis <= millis) {
                match &sent.output {
                    Output::Datagram(bytes) => link.handle_datagram(now, bytes),
                    Output::Stream(bytes) => link.handle_stream(now, bytes),
                    _ => link.handle_closed(now, "the relay ended its stream"),
                }
            }
            session = session.or_else(|| link.poll_session::<Theatre>().unwrap());
            session.iter_mut().for_each(|session| session.update(now, |_| {}).unwrap());
            while link.poll_output(now).is_some() {}
            session.iter_mut().for_each(|session| self.act(session, peer, millis));
        }
        session.unwrap()
    }
}

/// Reads what [`Script::record`] wrote.
pub fn read(text: &str) -> Vec<Sent> {
    let sent = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        let bytes = || HEX.decode(words[4].as_bytes()).unwrap();
        Sent {
            millis: words[0].parse().unwrap(),
            peer: words[1].parse().unwrap(),
            way: WAYS.iter().position(|way| *way == words[2]).unwrap(),
            output: match words[3] {
                "stream" => Output::Stream(bytes()),
                "datagram" => Output::Datagram(bytes()),
                _ => Output::Finish,
            },
        }
    };
    text.lines().map(sent).collect()
}
