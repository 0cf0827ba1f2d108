//! One step of the network: what arrives, what each machine does, and what it sends.

use std::time::Duration;

use intercut_net::Refusal;
use intercut_net::relay::{ClientId, Greeting, Output, Sequencer};
use intercut_sim::Game;

use super::wire::Wire;
use super::{DOWN, Network, Node, UP, Weather};
use crate::theatre::MACHINE;

const STEP: Duration = Duration::from_millis(5);
const RELAYS: [Node; 2] = [Node::Relay, Node::Spare];
/// How long the first relay waits before it dials its spare again.
const REDIAL_PAUSE: Duration = Duration::from_millis(250);
/// The tags of a spare's poll.
const POLL: [u8; 2] = [0x81, 5];

impl<G: Game> Network<G> {
    /// Moves on by five milliseconds.
    pub fn step(&mut self) {
        self.now += STEP;
        for index in 0..self.wires.len() {
            let weather = self.weather(self.wires[index].from, self.wires[index].to);
            while let Some(output) = self.wires[index].arrived(UP, self.now, &weather) {
                self.deliver(index, output);
            }
        }
        self.step_mirror();
        for node in RELAYS {
            self.step_relay(node);
        }
        for peer in 0..self.peers.len() {
            MACHINE.set(peer);
            self.step_peer(peer);
        }
        MACHINE.set(0);
        self.wires.retain(Wire::is_in_use);
    }

    /// Gives the first relay bytes as if from its spare, and says whether it has a connection to take them on.
    pub fn forge_answer(&mut self, bytes: &[u8]) -> bool {
        let own = self.wires.iter().find_map(|wire| wire.own_id).zip(self.relay.sequencer.as_mut());
        own.map(|(id, sequencer)| sequencer.handle_stream(self.now, id, bytes)).is_some()
    }

    fn weather(&self, from: Node, to: Node) -> Weather {
        let weather = if let Node::Peer(peer) = from { self.peers[peer].weather } else { self.backbone };
        Weather { is_cut_off: weather.is_cut_off || self.cuts.contains(&(from, to)), ..weather }
    }

    /// When a handshake that is wanted will be done, given when one that is under way will.
    fn dial(&mut self, from: Node, to: Node, is_wanted: bool, under_way: Option<Duration>) -> Option<Duration> {
        let weather = self.weather(from, to);
        let can_dial = is_wanted && self.machine(to).is_up && !weather.is_cut_off;
        let handshake = || self.now + weather.reliable_transit(&mut self.rng) + weather.reliable_transit(&mut self.rng);
        can_dial.then(|| under_way.unwrap_or_else(handshake))
    }

    fn step_relay(&mut self, node: Node) {
        let now = self.now;
        let relay = self.machine(node);
        relay.disk.step(now);
        if let Some(sequencer) = relay.sequencer.as_mut().filter(|it| it.poll_timeout().is_some_and(|at| at <= now)) {
            sequencer.handle_timeout(now);
            assert!(sequencer.poll_timeout().is_none_or(|next| next > now), "the timer would spin on {node:?}");
        }
        while let Some((to, output)) = self.machine(node).sequencer.as_mut().and_then(Sequencer::poll_output) {
            let is_last = output == Output::Finish;
            self.has_polled |= matches!(&output, Output::Stream(bytes) if bytes.get(4..6) == Some(&POLL));
            if let Some(wire) = self.wires.iter().position(|wire| wire.from == node && wire.own_id == Some(to)) {
                self.wires[wire].is_held = !is_last;
                self.wires[wire].own_id.take_if(|_| is_last);
                self.send(wire, UP, output);
            } else {
                let wire = self.wires.iter().position(|wire| wire.to == node && wire.id == Some(to)).unwrap();
                self.wires[wire].id.take_if(|_| is_last);
                self.send(wire, DOWN, output);
            }
        }
    }

    /// The first relay's end of its connection to the spare.
    fn step_mirror(&mut self) {
        let (now, weather) = (self.now, self.weather(Node::Relay, Node::Spare));
        let Some(sequencer) = &mut self.relay.sequencer else { return };
        let mut own = self.wires.iter_mut().find_map(|wire| Some((wire.own_id?, wire)));
        while let Some((id, wire)) = &mut own
            && let Some(output) = wire.arrived(DOWN, now, &weather)
        {
            match output {
                Output::Stream(bytes) => sequencer.handle_stream(now, *id, &bytes),
                _ => sequencer.handle_closed(now, *id),
            }
        }
        let is_wanted = own.is_none() && sequencer.spare().is_some();
        if let Some(hosting) = self.waiting_host.take_if(|_| sequencer.spare_answer().is_some()) {
            let wire = self.wires.iter().position(|wire| wire.from == Node::Peer(0) && wire.is_held).unwrap();
            let admitted = self.relay.admit(now, Greeting::Host(hosting));
            self.answer(wire, admitted);
        }
        self.spare_dialled_by = self.dial(Node::Relay, Node::Spare, is_wanted, self.spare_dialled_by);
        if self.spare_dialled_by.take_if(|at| *at + REDIAL_PAUSE <= now).is_some() {
            let mut wire = Wire::new(Node::Relay, Node::Spare);
            wire.own_id = self.relay.sequencer.as_mut().and_then(|sequencer| sequencer.handle_spare_connected(now));
            self.wires.push(wire);
        }
    }

    fn step_peer(&mut self, index: usize) {
        let from = Node::Peer(index);
        let (Some(link), clock) = (self.peers[index].link.clone(), self.peers[index].clock(self.now)) else { return };
        for (route, to) in RELAYS.into_iter().enumerate() {
            let is_wanted = match to {
                Node::Spare => self.peers[index].can_follow && link.wants_spare(clock).is_some(),
                _ => link.wants_connection(clock),
            };
            self.peers[index].dialled_by[route] = self.dial(from, to, is_wanted, self.peers[index].dialled_by[route]);
            if self.peers[index].dialled_by[route].take_if(|at| *at <= self.now).is_some() {
                self.connect(index, to);
                if to == Node::Spare { link.handle_spare_connected(clock) } else { link.handle_connected(clock) }
            }
        }
        let held = self.wires.iter().position(|wire| wire.from == from && wire.is_held);
        if let Some(wire) = held {
            let weather = self.weather(from, self.wires[wire].to);
            while let Some(output) = self.wires[wire].arrived(DOWN, self.now, &weather) {
                match output {
                    Output::Datagram(bytes) => link.handle_datagram(clock, &bytes),
                    Output::Stream(bytes) => link.handle_stream(clock, &bytes),
                    _ => link.handle_closed(clock, "the relay ended its stream"),
                }
            }
        }
        self.peers[index].error = self.peers[index].update(self.now).err();
        while let Some(output) = link.poll_output(clock) {
            held.inspect(|wire| self.send(*wire, UP, output));
        }
    }

    fn send(&mut self, wire: usize, way: usize, mut output: Output) {
        let weather = self.weather(self.wires[wire].from, self.wires[wire].to);
        if let Node::Peer(peer) = self.wires[wire].from {
            let peer = &mut self.peers[peer];
            if let Some(tamper) = &mut peer.tamper[way] {
                output = tamper(output);
            }
            peer.traffic[way].extend(self.records.then(|| output.clone()));
        } else {
            if let Some(tamper) = &mut self.backbone_tamper {
                output = tamper(output);
            }
            self.backbone_traffic.extend((self.records && way == UP).then(|| output.clone()));
        }
        self.wires[wire].send(way, self.now, output, &weather, &mut self.rng);
    }

    fn deliver(&mut self, index: usize, output: Output) {
        let (wire, now) = (&mut self.wires[index], self.now);
        let relay = if wire.to == Node::Spare { &mut self.spare } else { &mut self.relay };
        match (output, relay.sequencer.as_mut().zip(wire.id), &mut wire.greeter) {
            (Output::Datagram(bytes), Some((sequencer, id)), _) => sequencer.handle_datagram(now, id, &bytes),
            (Output::Stream(bytes), Some((sequencer, id)), _) => sequencer.handle_stream(now, id, &bytes),
            (_, Some((sequencer, id)), _) => sequencer.handle_closed(now, id),
            (Output::Stream(bytes), None, Some(greeter)) => {
                let Some(greeting) = greeter.handle_stream(&bytes).transpose() else { return };
                wire.greeter = None;
                let admitted = match greeting {
                    Ok(Greeting::Host(hosting)) => match (relay.make(now, &hosting), hosting.spare()) {
                        (Ok(sequencer), Some((spare, key))) => {
                            sequencer.name_spare(now, spare, key);
                            self.waiting_host = Some(hosting);
                            return;
                        }
                        (made, _) => made.and_then(|sequencer| sequencer.admit_host(now, hosting)),
                    },
                    greeting => greeting.and_then(|greeting| relay.admit(now, greeting)),
                };
                self.answer(index, admitted);
            }
            _ => {}
        }
    }

    fn answer(&mut self, wire: usize, admitted: Result<ClientId, Refusal>) {
        match admitted {
            Ok(id) => self.wires[wire].id = Some(id),
            Err(refusal) => self.send(wire, DOWN, Output::Stream(refusal.to_stream_bytes())),
        }
    }
}
