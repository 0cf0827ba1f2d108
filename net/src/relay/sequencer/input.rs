//! What a client's bytes do: commands go toward a turn, and hashes to the referee.

use std::time::Duration;

use intercut_sim::{Tick, Ticks};

use super::Sequencer;
use super::admission::Parting;
use crate::bytes::{Malformed, Parsed};
use crate::limits::ORDER_BURST_BYTES;
use crate::relay::ClientId;
use crate::relay::referee::{Reception, Vote};
use crate::turn::Command;
use crate::wire::{Up, UpDatagram};
use crate::{PROTOCOL_VERSION, Refusal};

/// The longest message from a client that is in a match: all the commands that may be waiting.
const MAX_MESSAGE_BYTES: usize = ORDER_BURST_BYTES + 64;
/// So many bytes of a stream count as one packet against a client's rate, and so does each message.
const PACKET_BYTES: usize = 1200;

impl Sequencer {
    /// Takes the next bytes of a client's stream.
    pub fn handle_stream(&mut self, now: Duration, id: ClientId, bytes: &[u8]) {
        if self.standby.is_some() {
            return self.hear_on_standby(now, id, bytes);
        }
        if self.spare.as_ref().is_some_and(|spare| spare.mirror.is_client(id)) {
            self.hear_spare(now, bytes);
        } else if let Err(malformed) = self.read_messages(now, id, bytes) {
            self.dismiss(now, id, Parting::Refused(&Refusal::misbehaved(malformed)));
        }
        self.take_rulings(now);
    }

    /// Takes a datagram from a client.
    pub fn handle_datagram(&mut self, now: Duration, id: ClientId, bytes: &[u8]) {
        if let Some(standby) = &mut self.standby {
            return standby.hear_waiter(now, id, &[], &self.keys, &mut self.outputs);
        }
        if let Err(malformed) = UpDatagram::decode(bytes).and_then(|datagram| self.take_datagram(now, id, datagram)) {
            self.dismiss(now, id, Parting::Refused(&Refusal::misbehaved(malformed)));
        }
        self.take_rulings(now);
    }

    fn read_messages(&mut self, now: Duration, id: ClientId, bytes: &[u8]) -> Parsed<()> {
        let Some(client) = self.clients.get_mut(&id) else { return Ok(()) };
        client.hear(now, 1 + bytes.len() / PACKET_BYTES)?;
        client.frames.extend(bytes);
        while let Some(client) = self.clients.get_mut(&id) {
            let Some(message) = client.frames.next(MAX_MESSAGE_BYTES)? else { break };
            let message = Up::decode(message)?;
            client.hear(now, 1)?;
            match (message, client.seat.filter(|_| client.has_begun)) {
                (Up::Read(bytes), _) => {
                    client.feed.acknowledge(bytes, &mut self.outputs);
                    client.stream_backlog(&self.history, &mut self.outputs);
                }
                (Up::Goodbye, _) => self.dismiss(now, id, Parting::Goodbye),
                (Up::Commands(first, commands), _) => self.take_commands(now, id, first, commands)?,
                (Up::Chat(text), _) => self.chat(now, id, &text),
                (Up::Failover(message), _) => self.take_failover(now, id, message)?,
                (Up::Ready, Some(_)) => {
                    client.claims_ready = true;
                    self.review_readiness(now, id);
                }
                (Up::ControlRequest(request), Some(seat)) => self.grant(now, id, seat, request),
                (Up::Attest(digest), Some(seat)) if digest.next <= self.history.head() => {
                    // Each is weighed against all the others, so it counts for more.
                    client.hear(now, 20)?;
                    self.snapshot_store.attest(seat, digest);
                    self.review_attestations();
                    self.serve_waiting(now);
                    self.fetch_keyframe(now);
                }
                (Up::Piece(next, piece), Some(seat)) => {
                    let taken = self.snapshot_store.take_piece(now, id, next, &piece);
                    if let Some((digest, packed)) = taken.inspect_err(|_| self.snapshot_store.distrust(seat))? {
                        self.log_keyframe(&digest, packed);
                    }
                    self.serve_waiting(now);
                }
                (Up::Lacks, Some(seat)) => {
                    self.snapshot_store.distrust(seat);
                    self.serve_waiting(now);
                }
                _ => return Err(Malformed("a message is out of place")),
            }
        }
        Ok(())
    }

    fn take_datagram(&mut self, now: Duration, id: ClientId, datagram: UpDatagram) -> Parsed<()> {
        let Some(client) = self.clients.get_mut(&id) else { return Ok(()) };
        let hashes_end = datagram.first_hash + Ticks::new(datagram.hashes.len() as u32);
        if datagram.wants_turn.max(hashes_end) > self.history.head() {
            return Err(Malformed("it speaks of a tick that is not sealed"));
        }
        client.hear(now, 1)?;
        client.redundancy.observe(now, datagram.stamp);
        if !client.has_begun {
            return Ok(());
        }
        client.backlog.acknowledge(datagram.wants_turn);
        client.stream_backlog(&self.history, &mut self.outputs);
        if self.end.is_some() {
            return Ok(());
        }

        if datagram.finished {
            client.finished_before = Some(hashes_end);
        }
        let ticks = (datagram.first_hash.get()..).map(Tick::new);
        for (hash, tick) in datagram.hashes.iter().zip(ticks) {
            if tick != client.wants_hash {
                continue;
            }
            let is_last = (datagram.finished && tick.next() == hashes_end) || Some(tick) == self.last_tick;
            // The match went on after any tick that is agreed, whatever the client says.
            let is_last = is_last && tick >= self.referee.next();
            let reception = if tick >= self.referee.oldest() {
                client.backlog.forget_old_hashes();
                self.referee.report(client.seat, tick, Vote { hash: *hash, is_last })
            } else {
                match client.backlog.old_hash(tick, self.referee.oldest(), &self.history) {
                    Ok(agreed) if agreed == *hash => Reception::Taken,
                    Ok(agreed) => Reception::Wrong(agreed),
                    Err(fault) => {
                        client.fault = Some(fault);
                        break;
                    }
                }
            };
            match reception {
                Reception::Taken => {
                    client.wants_hash = tick.next();
                    client.has_finished = is_last;
                }
                Reception::TooEarly => break,
                Reception::Wrong(agreed) => {
                    self.overrule(now, id, tick, [*hash, agreed]);
                    return Ok(());
                }
            }
        }
        self.review_readiness(now, id);
        self.take_commands(now, id, datagram.first_command, datagram.commands)
    }

    /// A spectator has no seat, so its commands go nowhere.
    fn take_commands(&mut self, now: Duration, id: ClientId, first: u64, commands: Vec<Command>) -> Parsed<()> {
        // Players who speak only protocol 1 could not read the turn.
        if self.protocol == PROTOCOL_VERSION && commands.iter().any(|it| matches!(it, Command::Viewer(_))) {
            return Err(Malformed("a command is of a later protocol than the match's"));
        }
        let player = self.clients.get(&id).and_then(|client| client.seat);
        let is_sealing = self.next_seal().is_some();
        let Some(seat) = player.and_then(|player| self.seats.get_mut(&player)) else { return Ok(()) };
        seat.receive(first, commands)?;
        if seat.occupant.ready && is_sealing {
            seat.admit(now, &mut self.open);
        }
        Ok(())
    }
}
