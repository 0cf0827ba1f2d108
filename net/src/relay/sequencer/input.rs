//! What a client's bytes do: commands go toward a turn, and hashes to the referee.

use std::time::Duration;

use intercut_sim::{Tick, Ticks};

use super::{Phase, Sequencer};
use crate::bytes::{Malformed, Parsed};
use crate::limits::{LINGER, ORDER_BURST_BYTES};
use crate::relay::ClientId;
use crate::relay::referee::{Reception, Ruling, Vote};
use crate::turn::Command;
use crate::verdict::End;
use crate::wire::{Down, Up, UpDatagram};
use crate::{Refusal, RefusalKind};

/// The longest message from a client that is in a match: all the commands that may be waiting.
const MAX_MESSAGE_BYTES: usize = ORDER_BURST_BYTES + 64;

impl Sequencer {
    /// Takes the next bytes of a client's stream.
    pub fn handle_stream(&mut self, now: Duration, id: ClientId, bytes: &[u8]) {
        if let Some(client) = self.clients.get_mut(&id) {
            client.last_heard = now;
            client.frames.extend(bytes);
        }
        if let Err(malformed) = self.read_messages(now, id) {
            self.dismiss(id, Some(&Refusal::misbehaved(malformed)));
        }
    }

    /// Takes a datagram from a client.
    pub fn handle_datagram(&mut self, now: Duration, id: ClientId, bytes: &[u8]) {
        if let Err(malformed) = UpDatagram::decode(bytes).and_then(|datagram| self.take_datagram(now, id, datagram)) {
            self.dismiss(id, Some(&Refusal::misbehaved(malformed)));
        }
        self.take_rulings(now);
    }

    fn read_messages(&mut self, now: Duration, id: ClientId) -> Parsed<()> {
        while let Some(client) = self.clients.get_mut(&id) {
            let Some(message) = client.frames.next(MAX_MESSAGE_BYTES)? else { break };
            match (Up::decode(message)?, client.seat) {
                (Up::Ready, Some(seat)) if !self.present().contains(seat) => self.seat_is_ready(now, seat),
                (Up::Commands(first, commands), _) => self.take_commands(now, id, first, commands)?,
                (Up::Goodbye, _) => self.dismiss(id, None),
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
        client.last_heard = now;
        client.redundancy.observe(now, datagram.stamp);
        client.wants_turn = client.wants_turn.max(datagram.wants_turn);
        client.stream_backlog(&self.history, &mut self.outputs);
        if let Phase::Over(last, _) = self.phase {
            if client.wants_turn > last {
                self.dismiss(id, None);
            }
            return Ok(());
        }

        let ticks = (datagram.first_hash.get()..).map(Tick::new);
        for (hash, tick) in datagram.hashes.iter().zip(ticks) {
            if tick != client.wants_hash {
                continue;
            }
            let is_last = (datagram.finished && tick.next() == hashes_end) || Some(tick) == self.last_tick;
            match self.referee.report(client.seat, tick, Vote { hash: *hash, is_last }) {
                Reception::Taken => (client.wants_hash, client.has_finished) = (tick.next(), is_last),
                Reception::TooEarly => break,
                Reception::Wrong => {
                    self.dismiss(id, Some(&diverged(tick)));
                    return Ok(());
                }
            }
        }
        self.take_commands(now, id, datagram.first_command, datagram.commands)
    }

    /// A spectator has no seat, so its commands go nowhere.
    fn take_commands(&mut self, now: Duration, id: ClientId, first: u64, commands: Vec<Command>) -> Parsed<()> {
        let player = self.clients.get(&id).and_then(|client| client.seat);
        let Some(seat) = player.and_then(|player| self.seats.get_mut(&player)) else { return Ok(()) };
        seat.receive(first, commands)?;
        if seat.occupant.ready && matches!(self.phase, Phase::Running(_)) {
            seat.admit(now, &mut self.open);
        }
        Ok(())
    }

    /// Acts on every tick whose hashes are all in.
    pub(super) fn take_rulings(&mut self, now: Duration) {
        while matches!(self.phase, Phase::Running(_) | Phase::Sealed) {
            let Some(Ruling { tick, agreed, desync }) = self.referee.rule(self.present()) else { return };
            if let Some(desync) = desync {
                tracing::warn!(id = %self.keys.id, %tick, outvoted = ?desync.outvoted, "the players' hashes differ");
                self.write(|log| log.desync(&desync));
                self.broadcast(&Down::Desync(desync.clone()));
                for player in desync.outvoted.iter() {
                    self.referee.disregard(player);
                    if let Some(client) = self.clients.values().find(|client| client.seat == Some(player)) {
                        self.dismiss(client.id, Some(&diverged(tick)));
                    }
                }
            }
            match agreed {
                Some(vote) if self.write(|log| log.hash(tick, vote.hash)) && vote.is_last => {
                    self.end(now, End::Finished(tick, vote.hash));
                }
                Some(_) => {}
                None => self.end(now, End::Disputed(tick)),
            }
        }
    }

    fn end(&mut self, now: Duration, end: End) {
        tracing::info!(id = %self.keys.id, ?end, "the match ended");
        self.close_log(Some(end));
        self.broadcast(&Down::End(end));
        self.phase = Phase::Over(end.tick(), now + LINGER);
        let served = self.clients.values().filter(|client| client.wants_turn > end.tick());
        for client in served.map(|client| client.id).collect::<Vec<_>>() {
            self.dismiss(client, None);
        }
    }
}

fn diverged(tick: Tick) -> Refusal {
    Refusal::new(RefusalKind::Diverged, format!("this client's game differs from the other players' on tick {tick}"))
}
