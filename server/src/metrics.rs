//! What the relay counts. No label holds anything that a client chose.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use intercut_net::relay::{Role, Sequencer, Tally};
use intercut_net::{MatchEnd, RefusalKind};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use crate::state::RelayState;
use crate::{Outcome, lock};

/// The sealing thread beats this often while packets get through its socket, and is unhealthy after this long without.
pub(crate) const BEAT: Duration = Duration::from_millis(500);
const STUCK: Duration = Duration::from_secs(3);

type Labelled = Family<[(&'static str, String); 1], Counter>;

pub(crate) struct Metrics {
    tallies: [Counter; 6],
    lateness: Histogram,
    ends: Labelled,
    refusals: Labelled,
    last_beat: Mutex<Instant>,
}

const TALLIES: [(&str, &str); 6] = [
    ("turns", "Turns sealed"),
    ("returns", "Players who came back to their seats"),
    ("desyncs", "Ticks on which hashes differed"),
    ("snapshots", "Snapshots sent to joiners"),
    ("dropped_clients", "Clients dropped for a fault of their own or of their link"),
    ("takeovers", "Matches that this relay took over as their spare"),
];

/// Every series starts at 0, since a rate cannot see the first count of one that does not.
const RESULTS: [&str; 4] = ["finished", "disputed", "abandoned", "moved"];

fn labelled(label: &'static str, values: impl IntoIterator<Item = String>) -> Labelled {
    let family = Labelled::default();
    for value in values {
        drop(family.get_or_create(&[(label, value)]));
    }
    family
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            tallies: Default::default(),
            lateness: Histogram::new([0.001, 0.002].into_iter().chain(exponential_buckets(0.005, 2.0, 9))),
            ends: labelled("result", RESULTS.map(String::from)),
            refusals: labelled("kind", RefusalKind::ALL.map(|kind| format!("{kind:?}"))),
            last_beat: Mutex::new(Instant::now()),
        }
    }

    pub(crate) fn add(&self, tally: &Tally) {
        let counts = [tally.turns, tally.returns, tally.desyncs, tally.snapshots, tally.dropped, tally.takeovers];
        for (counter, count) in self.tallies.iter().zip(counts).filter(|(_, count)| *count > 0) {
            counter.inc_by(count);
        }
        if tally.turns > 0 {
            self.lateness.observe(tally.lateness.as_secs_f64());
        }
    }

    pub(crate) fn count_end(&self, outcome: Outcome) {
        let result = match outcome {
            Outcome::Ended(MatchEnd::Finished { .. }) => "finished",
            Outcome::Ended(_) => "disputed",
            Outcome::Moved => "moved",
            _ => "abandoned",
        };
        self.ends.get_or_create(&[("result", result.into())]).inc();
    }

    pub(crate) fn count_refusal(&self, kind: RefusalKind) {
        self.refusals.get_or_create(&[("kind", format!("{kind:?}"))]).inc();
    }

    pub(crate) fn beat(&self) {
        *lock(&self.last_beat) = Instant::now();
    }

    pub(crate) fn is_serving(&self) -> bool {
        lock(&self.last_beat).elapsed() < STUCK
    }
}

/// The OpenMetrics text, which Prometheus reads.
pub(crate) fn render(relay: &RelayState) -> String {
    let metrics = &relay.metrics;
    let rooms = relay.rooms();
    let mut registry = Registry::with_prefix("intercut");
    let count = |is_counted: fn(&Sequencer) -> bool| rooms.iter().filter(|room| room.glance(is_counted)).count() as u64;
    let gauges = [
        ("matches", "Matches, with those in their lobby and those that it is the spare of", rooms.len() as u64),
        ("paused_matches", "Matches that are sealing no turns", count(|it| it.pause().is_some())),
        ("standby_matches", "Matches that it is the spare of", count(|it| it.role() == Role::Standby)),
        ("silent_spares", "Matches that have lost touch with their spare", count(Sequencer::is_spare_silent)),
        ("connections", "Connections", relay.limiter.connections() as u64),
        ("data_bytes", "Bytes in the data folder", relay.data.as_ref().map_or(0, |data| data.disk.bytes())),
        ("accepting", "Whether a new match would be made", relay.why_closed().is_none().into()),
    ];
    for (name, help, value) in gauges {
        registry.register(name, help, ConstGauge::new(value as i64));
    }
    for ((name, help), counter) in TALLIES.iter().zip(&metrics.tallies) {
        registry.register(*name, *help, counter.clone());
    }
    let dropped = relay.config.dropped_diagnostics.map_or(0, |count| count());
    registry.register(
        "dropped_diagnostics",
        "Lines that standard error did not take in time",
        ConstCounter::new(dropped),
    );
    registry.register(
        "panics",
        "Faults that cost a packet, a connection or a match",
        ConstCounter::new(relay.fence.panics()),
    );
    registry.register("seal_lateness_seconds", "How long after its time a turn was sealed", metrics.lateness.clone());
    registry.register("ended_matches", "Matches that have ended", metrics.ends.clone());
    registry.register("refusals", "Clients turned away at the door", metrics.refusals.clone());
    let mut text = String::new();
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}
