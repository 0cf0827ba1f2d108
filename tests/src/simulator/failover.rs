//! A match that has a spare, through lost machines, drains and every partition of its players and its two relays.

use std::io::Cursor;
use std::time::Duration;

use intercut_net::relay::{LogFile, Recovery, Role, Sequencer};
use intercut_net::{LogReader, MatchEnd, Status, Verdict, verify};

use super::{Bug, Census, Run, STEPS_PER_SECOND, run_seed};
use crate::network::{Node, Peer, Weather};
use crate::theatre::Theatre;

const RELAYS: [Node; 2] = [Node::Relay, Node::Spare];
/// Faults begin on this tick, when the spare knows its voters, and last at most so long: less than the players' patience.
const FIRST_FAULT: u32 = 50;
const LONGEST_STORM: Duration = Duration::from_secs(45);
/// In a short match, faults go on through its end. In a long one they stop on that same tick, and everyone must finish.
const SHORT: u32 = 250;
const LONG: u32 = 650;
/// For so long the first relay may take a lost spare for alive, and hand it the match. The design does not survive that.
const UNNOTICED: Duration = Duration::from_secs(2);

/// What happens once in a match, beside all that heals.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Lost(Node),
    Drained(Node),
    BothDrained,
}

#[derive(Default)]
struct Storm {
    fate: Option<Fate>,
    lost: Option<Node>,
    spare_missed_at: Option<Duration>,
    is_lost_with_the_spare: bool,
    heals_at: Option<Duration>,
    /// For each relay: when it starts again, and when its disk has room again.
    back_at: [Option<Duration>; 2],
    room_at: [Option<Duration>; 2],
    /// The first end that a relay declared, and the first log that had it.
    end: Option<MatchEnd>,
    log: Option<Vec<u8>>,
}

/// Plays the match with a spare that a seed describes. At most one history may finish, and one must.
pub fn simulate_failover(seed: u64, bug: Option<Bug>) -> Result<Census, String> {
    run_seed(seed, |mut run| {
        run.has_spare = true;
        run.last_tick = if run.rng.chance(2, 3) { SHORT } else { LONG };
        let fates = [
            Fate::Lost(Node::Relay),
            Fate::Lost(Node::Relay),
            Fate::Lost(Node::Spare),
            Fate::Drained(Node::Relay),
            Fate::Drained(Node::Spare),
            Fate::BothDrained,
        ];
        let mut storm = Storm { fate: fates.get(run.rng.below(8) as usize).copied(), ..Storm::default() };
        run.gather();
        let delay = Duration::from_millis(run.rng.below(80).into());
        run.network.backbone = Weather { delay, jitter: delay / 2, loss: run.rng.below(3), ..Weather::default() };
        run.weather_the(&mut storm, bug);
        run.judge(&storm);
        run.census
    })
}

impl Run<'_> {
    fn weather_the(&mut self, storm: &mut Storm, bug: Option<Bug>) {
        let (mut began, mut is_calm) = (None, false);
        let mut have_stopped = vec![false; self.machines.len()];
        for step in 0.. {
            let (now, head) = (self.network.now, self.network.peers.iter().map(Peer::next_tick).max().unwrap());
            if head >= FIRST_FAULT {
                began.get_or_insert(now);
            }
            is_calm |=
                began.is_some_and(|began| now >= began + LONGEST_STORM) || (self.last_tick == LONG && head >= SHORT);
            let is_quiet = is_calm || began.is_none();
            self.mend(storm, is_calm);
            if !is_quiet {
                self.strike(storm);
            }
            for peer in 0..self.machines.len() {
                self.trouble(peer, is_quiet);
                self.act(peer, is_quiet, bug);
            }
            if bug == Some(Bug::SplitBrain) && storm.heals_at.is_some() && step % 20 == 0 {
                self.forge_acknowledgement();
            }
            self.network.step();
            self.note_ends(storm);
            if storm.spare_missed_at.take_if(|at| now >= *at).is_some() && self.is_handed_over() {
                storm.is_lost_with_the_spare = true;
                return;
            }
            if storm.end.is_some() && self.network.peers.iter().all(|peer| peer.session.is_some() && peer.is_done()) {
                return;
            }
            // Someone who crashed near the end may come back to no match. One try after the end is enough.
            for (has_stopped, peer) in have_stopped.iter_mut().zip(&self.network.peers) {
                *has_stopped =
                    (*has_stopped && is_calm && storm.end.is_some()) || (peer.link.is_some() && peer.is_done());
            }
            if is_calm && (!have_stopped.contains(&false) || self.are_relays_done()) {
                return;
            }
            assert!(step < 600 * STEPS_PER_SECOND, "it is stuck: {}", self.state());
        }
    }

    fn are_relays_done(&self) -> bool {
        let is_over = |peer: &Peer<_>| peer.is_done() || peer.session.is_none();
        self.network.relay.is_done() && self.network.spare.is_done() && self.network.peers.iter().all(is_over)
    }

    fn mend(&mut self, storm: &mut Storm, is_calm: bool) {
        let now = self.network.now;
        let is_due = |at: &mut Duration| is_calm || now >= *at;
        if storm.heals_at.take_if(is_due).is_some() {
            self.network.heal();
        }
        for (index, node) in RELAYS.into_iter().enumerate() {
            if storm.room_at[index].take_if(is_due).is_some() {
                self.network.machine(node).disk.set_room(None);
            }
            if storm.back_at[index].take_if(is_due).is_some() && storm.lost != Some(node) {
                self.network.restart(node);
            }
        }
    }

    fn strike(&mut self, storm: &mut Storm) {
        // The moments round the end are where two histories could part.
        let is_ending =
            self.network.peers.iter().any(|peer| peer.next_tick() + 3 > self.last_tick) && storm.end.is_none();
        if storm.heals_at.is_none() && (self.strikes("partitions", 8) || (is_ending && self.rng.chance(1, 100))) {
            self.split();
            storm.heals_at = self.soon(20_000);
        }
        if let Some(fate) =
            storm.fate.filter(|_| self.rng.chance(1, if is_ending { 200 } else { 12 * STEPS_PER_SECOND }))
        {
            storm.fate = None;
            self.meet(fate, storm);
        }
        for (index, node) in RELAYS.into_iter().enumerate() {
            // One that has closed the match has deleted its secret, and would not resume it.
            if self.network.machine(node).is_done() {
                continue;
            }
            if self.strikes("power cuts", 40) {
                self.network.kill(node);
                let disk = self.network.machine(node).disk.clone();
                let unsynced = disk.length() - disk.synced() as usize;
                disk.cut(disk.length() - self.rng.below(unsynced as u32 + 1) as usize);
                storm.back_at[index] = self.soon(5000);
            } else if self.strikes("full disks", 120) {
                let room = self.rng.below(40) as usize;
                self.network.machine(node).disk.set_room(Some(room));
                storm.room_at[index] = self.soon(4000);
            }
        }
    }

    /// Puts the machines on two or three sides, or else cuts any links at all.
    fn split(&mut self) {
        let (nodes, kind) = (self.network.nodes(), self.rng.below(4));
        let sides: Vec<_> = nodes.iter().map(|_| self.rng.below(kind.max(2))).collect();
        for one in 0..nodes.len() {
            for other in 0..one {
                if if kind == 0 { self.rng.chance(1, 2) } else { sides[one] != sides[other] } {
                    self.network.cut(nodes[one], nodes[other]);
                }
            }
        }
    }

    fn meet(&mut self, fate: Fate, storm: &mut Storm) {
        let what = match fate {
            // Once a player has turned to it, it may have the match, and then it is the last relay.
            Fate::Lost(Node::Spare) if self.network.has_polled || self.may_be_handed_over() => return,
            Fate::Lost(node) => {
                self.network.kill(node);
                storm.lost = Some(node);
                storm.spare_missed_at = (node == Node::Spare).then_some(self.network.now + UNNOTICED);
                if node == Node::Relay { "lost relays" } else { "lost spares" }
            }
            Fate::Drained(node) => {
                self.network.drain(node);
                "drains"
            }
            Fate::BothDrained => {
                self.network.drain(Node::Relay);
                self.network.drain(Node::Spare);
                "drains"
            }
        };
        *self.census.entry(what).or_default() += 1;
    }

    fn is_handed_over(&self) -> bool {
        Recovery::read(self.network.relay.log()).unwrap().is_handed_over()
    }

    fn may_be_handed_over(&self) -> bool {
        self.is_handed_over() || self.network.spare.role() != Some(Role::Standby)
    }

    /// What a spare says when it has all of the log on its disk.
    fn forge_acknowledgement(&mut self) {
        let length = self.network.relay.disk.synced();
        let number = [length as u8 | 0x80, (length >> 7) as u8 | 0x80, (length >> 14) as u8];
        self.network.forge_answer(&[&[9, 0, 0, 0, 0x81, 6][..], &number, &number, &[0]].concat());
    }

    fn note_ends(&mut self, storm: &mut Storm) {
        for relay in [&self.network.relay, &self.network.spare] {
            let Some(end) = relay.sequencer.as_ref().and_then(Sequencer::end) else { continue };
            assert_eq!(*storm.end.get_or_insert(end), end, "two histories finish");
            if storm.log.is_none() && Recovery::read(relay.log()).unwrap().end().is_some() {
                storm.log = Some(relay.disk.bytes());
            }
        }
    }

    fn judge(&mut self, storm: &Storm) {
        if storm.is_lost_with_the_spare {
            self.census.insert("matches handed to a lost spare", 1);
            let report =
                verify::<Theatre>(LogReader::new(Cursor::new(self.network.relay.disk.bytes())).unwrap()).unwrap();
            assert_eq!(report.verdict(), &Verdict::Unfinished, "the log of a lost match");
            assert!(report.compared().get() > 0, "the log of a lost match has no hash");
            return;
        }
        assert!(storm.end.is_some(), "no history finishes: {}", self.state());
        let has_moved = self.network.spare.role() == Some(Role::Serving);
        *self.census.entry("takeovers").or_default() += u64::from(has_moved);
        let is_in_time =
            |peer: &Peer<_>| self.last_tick == LONG && (peer.can_follow || (!has_moved && peer.session.is_some()));
        let in_time: Vec<_> = self.network.peers.iter().map(is_in_time).collect();
        // A machine may be lost with its disk full, just as it declares the end.
        if let Some(log) = &storm.log {
            self.check(log, |index| in_time[index]);
        }
        let missed =
            self.network.peers.iter().filter(|it| it.session.as_ref().is_none_or(|it| it.status() != Status::Finished));
        *self.census.entry("clients that missed the end").or_default() += missed.count() as u64;
    }

    fn state(&self) -> String {
        let peers = self
            .network
            .peers
            .iter()
            .map(|it| (it.next_tick(), it.session.as_ref().map(|it| it.status()), it.can_follow, &it.error));
        let relays = [&self.network.relay, &self.network.spare]
            .map(|it| it.sequencer.as_ref().map(|it| (it.role(), it.pause(), it.is_over())));
        format!("{relays:?} {:?}", peers.collect::<Vec<_>>())
    }
}
