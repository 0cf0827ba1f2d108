//! One connection, as QUIC behaves: a stream that is late but whole, and datagrams that may be anything.

use std::collections::VecDeque;
use std::time::Duration;

use intercut_net::relay::{ClientId, Greeter, Output};
use intercut_sim::Rng;

/// The way from a client to the relay.
pub const UP: usize = 0;
/// The way back.
pub const DOWN: usize = 1;

/// What a client's link does to its traffic, each way.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// The least delay.
    pub delay: Duration,
    /// The most that is added to it. Datagrams overtake each other by that.
    pub jitter: Duration,
    /// The share of packets that are lost, in percent.
    pub loss: u32,
    /// How many more datagrams go with each that is lost, on average.
    pub burst: u32,
    /// The share of datagrams that arrive twice, in percent.
    pub duplication: u32,
    /// Nothing gets through.
    pub is_cut_off: bool,
}

impl Weather {
    pub(crate) fn transit(&self, rng: &mut Rng) -> Duration {
        self.delay + self.jitter * rng.below(1001) / 1000
    }

    /// The same for a packet that is sent again until it arrives.
    pub(super) fn reliable_transit(&self, rng: &mut Rng) -> Duration {
        let tries =
            std::iter::repeat_with(|| rng.chance(self.loss.min(50), 100)).take_while(|is_lost| *is_lost).count();
        self.transit(rng) + (2 * self.delay + Duration::from_millis(30)) * tries.min(4) as u32
    }
}

/// A machine on the network.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Node {
    /// The first relay.
    #[default]
    Relay,
    /// Its spare.
    Spare,
    /// A client, by its index.
    Peer(usize),
}

#[derive(Default)]
pub(super) struct Wire {
    pub(super) from: Node,
    pub(super) to: Node,
    /// Whether the side that dialled still uses it.
    pub(super) is_held: bool,
    /// The relay's end, until the relay crashes or is done with it.
    pub(super) greeter: Option<Greeter>,
    pub(super) id: Option<ClientId>,
    /// What the first relay calls its own connection to the spare.
    pub(super) own_id: Option<ClientId>,
    /// What is on its way up and down, and when it arrives.
    streams: [VecDeque<(Duration, Output)>; 2],
    datagrams: [Vec<(Duration, Output)>; 2],
    is_in_burst: [bool; 2],
}

impl Wire {
    pub(super) fn new(from: Node, to: Node) -> Self {
        Self { from, to, is_held: true, greeter: Some(Greeter::new().with_spares()), ..Self::default() }
    }

    pub(super) fn send(&mut self, way: usize, now: Duration, output: Output, weather: &Weather, rng: &mut Rng) {
        if !matches!(output, Output::Datagram(_)) {
            return self.streams[way].push_back((now + weather.reliable_transit(rng), output));
        }
        let goes_on = self.is_in_burst[way] && rng.chance(weather.burst, weather.burst + 1);
        self.is_in_burst[way] = goes_on || rng.chance(weather.loss, 100 * (weather.burst + 1));
        if !weather.is_cut_off && !self.is_in_burst[way] {
            let copy = rng.chance(weather.duplication, 100).then(|| output.clone());
            self.datagrams[way].extend(copy.into_iter().chain([output]).map(|it| (now + weather.transit(rng), it)));
        }
    }

    /// It gets through whatever the weather.
    pub(super) fn inject(&mut self, output: Output) {
        self.datagrams[UP].push((Duration::ZERO, output));
    }

    /// A stream waits out a partition.
    pub(super) fn arrived(&mut self, way: usize, now: Duration, weather: &Weather) -> Option<Output> {
        let datagram =
            self.datagrams[way].iter().position(|(due, _)| *due <= now).map(|at| self.datagrams[way].remove(at));
        datagram
            .or_else(|| self.streams[way].pop_front_if(|(due, _)| *due <= now && !weather.is_cut_off))
            .map(|it| it.1)
    }

    /// The client has let go of it, and sends nothing again.
    pub(super) fn abandon(&mut self) {
        self.is_held = false;
        self.own_id = None;
        self.streams[UP].clear();
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.is_held || self.id.is_some() || (self.greeter.is_some() && !self.streams[UP].is_empty())
    }
}
