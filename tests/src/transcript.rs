//! A scripted match's traffic as text, and either side of it played again from that.
//!
//! A line is the time in milliseconds, the client, `up` or `down`, `stream`, `datagram` or `finish`, and the bytes.

use std::time::Duration;

use data_encoding::HEXLOWER as HEX;
use intercut_net::relay::{Output, Terms};
use intercut_net::{Invites, Link, MatchSetup, Options, Session, Speed};
use intercut_sim::{PlayingId, StateHash, Tick};

use crate::network::{DOWN, Network, UP, Weather, address, keys};
use crate::theatre::{Theatre, play};

const WAYS: [&str; 2] = ["up", "down"];
/// When each client starts: the host, a player, and a spectator who needs a snapshot.
const ARRIVALS: [u128; 3] = [1000, 1100, 8000];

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

/// The link of one of the clients.
pub fn link(peer: usize) -> Link {
    let setup = MatchSetup::new(Theatre::scenario(2, &[(5, play("scene"))])).with_files([("scenes.toml", "# Ünïcode")]);
    let (options, invites) = (Options::new().with_name(format!("client {peer}")), keys().invites(&address()));
    match peer {
        0 => Link::host::<Theatre>(&address(), setup.with_last_tick(Tick::new(330)), options),
        _ => Link::join::<Theatre>([Invites::play, Invites::spectate][peer - 1](&invites), options),
    }
    .unwrap()
}

/// What a client does at a time.
pub fn act(session: &mut Session<Theatre>, peer: usize, millis: u128) {
    match (peer, millis) {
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

/// Plays the match, and gives its traffic and its last hash.
pub fn record() -> (String, StateHash) {
    let (mut network, mut text) = (Network::<Theatre>::new(Terms::new(), 1), String::new());
    while network.peers.len() < ARRIVALS.len() || !network.peers.iter().all(|peer| peer.is_done()) {
        if ARRIVALS.get(network.peers.len()) == Some(&network.now.as_millis()) {
            network.enter(link(network.peers.len()), |peer| peer.weather = Weather::default());
        }
        network.step();
        let millis = network.now.as_millis();
        for (index, peer) in network.peers.iter_mut().enumerate() {
            for way in [DOWN, UP] {
                for output in peer.traffic[way].drain(..) {
                    let (kind, bytes) = match &output {
                        Output::Stream(bytes) => ("stream", &bytes[..]),
                        Output::Datagram(bytes) => ("datagram", &bytes[..]),
                        _ => ("finish", &[][..]),
                    };
                    text += format!("{millis} {index} {} {kind} {}", WAYS[way], HEX.encode(bytes)).trim_end();
                    text.push('\n');
                }
            }
            peer.session.iter_mut().for_each(|session| act(session, index, millis));
        }
    }
    (text, network.verify().hash())
}

/// Reads what [`record`] wrote.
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

/// Plays the recorded clients against today's relay.
pub fn to_relay(traffic: &[Sent]) -> Network<Theatre> {
    let mut network = Network::new(Terms::new(), 1);
    network.relay.is_plain = true;
    for sent in traffic.iter().filter(|sent| sent.way == UP) {
        network.run_until(|network| network.now.as_millis() >= sent.millis);
        if sent.peer == network.peers.len() {
            network.enter(link(sent.peer), |peer| (peer.link, peer.weather) = (None, Weather::default()));
        }
        network.inject(sent.peer, sent.output.clone());
    }
    network.run_for(0.1);
    network
}

/// Plays the recorded relay against one of today's clients.
pub fn to_client(traffic: &[Sent], peer: usize) -> Session<Theatre> {
    let (link, mut session) = (link(peer), None);
    let mut heard = traffic.iter().filter(|sent| sent.way == DOWN && sent.peer == peer).peekable();
    for millis in (ARRIVALS[peer] + 5..traffic[traffic.len() - 1].millis + 500).step_by(5) {
        let now = Duration::from_millis(millis as u64);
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
        session.iter_mut().for_each(|session| act(session, peer, millis));
    }
    session.unwrap()
}
