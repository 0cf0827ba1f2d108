//! Who comes into a match, and who leaves.

use std::time::Duration;

use intercut_sim::PlayerId;

use super::{Phase, Sequencer};
use crate::invite::Pass;
use crate::limits::MAX_SPECTATORS;
use crate::relay::client::Client;
use crate::relay::seat::Seat;
use crate::relay::{Arrival, ClientId, Hosting};
use crate::wire::{Down, Hello, ResumeState};
use crate::{Refusal, RefusalKind};

/// Why a client's part ends.
#[derive(Clone, Copy)]
pub(super) enum Parting<'a> {
    Goodbye,
    /// It is expected to dial again.
    Interlude,
    Refused(&'a Refusal),
}

impl Sequencer {
    /// Gives the client who asked for this match its invites, and the first human seat.
    pub fn admit_host(&mut self, now: Duration, hosting: Hosting) -> Result<ClientId, Refusal> {
        let Hosting { hello, frames, .. } = hosting;
        self.has_host = true;
        self.log_speed();
        let id = self.match_id();
        let key = self.keys.key(Pass::Play);
        let resume_state = ResumeState::default();
        self.let_in(now, Arrival { hello, id, key, ticket: None, resume_state, frames }, true)
    }

    /// Gives a joiner the seat that is theirs, or else the first that is free, or a spectator's place.
    pub fn admit(&mut self, now: Duration, arrival: Arrival) -> Result<ClientId, Refusal> {
        self.let_in(now, arrival, false)
    }

    /// Notes that a client's connection has gone. Without a goodbye that is only silence, since they may dial again.
    pub fn handle_closed(&mut self, now: Duration, client: ClientId) {
        let seat = self.clients.get(&client).and_then(|client| client.seat);
        if seat.is_none_or(|seat| !self.present().contains(seat)) {
            self.dismiss(now, client, Parting::Interlude);
        }
    }

    fn let_in(&mut self, now: Duration, mut arrival: Arrival, is_host: bool) -> Result<ClientId, Refusal> {
        let has_ended = matches!(self.phase, Phase::Over(_))
            && arrival.resume_state.checkpoints.is_empty()
            && arrival.ticket.is_none();
        let pass =
            self.keys.pass(&arrival.key).filter(|_| arrival.id == self.match_id() && !has_ended && !self.is_over());
        let pass = pass.ok_or_else(Refusal::wrong_invite)?;
        self.check_versions(&arrival.hello)?;
        let seat = self.find_place(pass, &arrival)?;
        let barred = seat.and_then(|seat| self.seats.get(&seat)).map(|seat| seat.barred_until.saturating_sub(now));
        if let Some(wait) = barred.filter(|wait| !wait.is_zero()) {
            let message = format!("this seat's game has diverged too often. Come back in {} s", wait.as_secs() + 1);
            return Err(Refusal::new(RefusalKind::Diverged, message));
        }
        let id = self.next_client;
        self.next_client.0 += 1;
        tracing::info!(id = %self.match_id(), seat = ?seat.map(PlayerId::index), "a client entered");

        let name = arrival.hello.name.clone();
        let frames = std::mem::take(&mut arrival.frames);
        let mut client = Client::new((id, seat, name), frames, self.history.start().next, now, &self.terms);
        let ticket = seat.map(|seat| {
            let tenure = self.take_seat(now, seat, &arrival, &mut client);
            self.keys.ticket(seat, tenure)
        });
        if is_host {
            let [play, spectate] = [Pass::Play, Pass::Spectate].map(|pass| self.keys.key(pass));
            let place = self.terms.public_address.as_ref().map(|address| address.place());
            client.say(&Down::Created([play, spectate], place.as_deref()), &mut self.outputs);
        }
        if arrival.resume_state.checkpoints.is_empty() {
            client.feed.push_bulk(&self.header, &mut self.outputs);
        }
        client.say(&Down::Welcome(ticket), &mut self.outputs);
        client.waiting = Some(self.plan(now, arrival.resume_state, seat));
        self.clients.insert(id, client);
        self.tell(&self.seating(), |client| seat.is_some() || client.id == id);
        self.serve_waiting(now);
        self.handle_stream(now, id, &[]);
        Ok(id)
    }

    fn check_versions(&self, Hello { game, newest, protocol, .. }: &Hello) -> Result<(), Refusal> {
        if *protocol < self.protocol {
            let message = format!(
                "this match of {} needs protocol version {}, and this client speaks version {protocol}: update the client",
                self.game, self.protocol,
            );
            return Err(Refusal::new(RefusalKind::ProtocolVersion, message));
        }
        if !self.game.is_within(game, newest) {
            let plays = if game == newest { game.to_string() } else { format!("from {game} to {newest}") };
            let message = format!("it is a match of {}, and this client plays {plays}", self.game);
            return Err(Refusal::new(RefusalKind::OtherGame, message));
        }
        Ok(())
    }

    fn find_place(&self, pass: Pass, arrival: &Arrival) -> Result<Option<PlayerId>, Refusal> {
        let full = |message: &str| Refusal::new(RefusalKind::MatchFull, format!("the match is full: {message}"));
        let free = || {
            let seat = self.humans.iter().find(|seat| !self.seats.contains_key(seat));
            seat.map(Some).ok_or_else(|| full("every seat is taken. Ask the host for the spectators' invite"))
        };
        match (pass, arrival.ticket) {
            (Pass::Seat(seat), _) if self.humans.contains(seat) => Ok(Some(seat)),
            (Pass::Seat(_), _) => Err(Refusal::wrong_invite()),
            (Pass::Play, None) => free(),
            (Pass::Play, Some(ticket)) if self.keys.ticket(ticket.seat, ticket.tenure) != ticket => {
                Err(Refusal::new(RefusalKind::WrongInvite, "this client's secret is not that of the seat it asks for"))
            }
            (Pass::Play, Some(ticket)) => match self.seats.get(&ticket.seat) {
                Some(seat) if seat.tenure != ticket.tenure => free(),
                _ => Ok(Some(ticket.seat)),
            },
            (Pass::Spectate, _) => {
                let spectators = self.clients.values().filter(|client| client.seat.is_none()).count();
                (spectators < MAX_SPECTATORS)
                    .then_some(None)
                    .ok_or_else(|| full(&format!("it has {MAX_SPECTATORS} spectators")))
            }
        }
    }

    /// Gives the tenure. A session that only changes its connection stays in the game.
    fn take_seat(&mut self, now: Duration, player: PlayerId, arrival: &Arrival, client: &mut Client) -> u64 {
        if let Some(older) = self.client_in(player).and_then(|id| self.clients.remove(&id)) {
            let why = Refusal::new(RefusalKind::SeatTaken, "another client has come to this seat, with its secret");
            self.snapshot_store.fetch.take_if(|fetch| fetch.from.0 == older.id);
            client.take_over_from(&older);
            older.part(Some(&why), &mut self.outputs);
        }
        let fresh = self.keys.tenure(now, self.next_client.0);
        let tenure = arrival.ticket.filter(|ticket| ticket.seat == player).map_or(fresh, |ticket| ticket.tenure);
        let stays = arrival.resume_state.was_live
            && self.own_checkpoint(&arrival.resume_state) == arrival.resume_state.checkpoints.first().copied();
        let seat = self.seats.entry(player).or_insert_with(|| Seat::new(player, tenure, 0));
        self.tally.returns += u64::from(seat.is_kept);
        seat.occupant.name.clone_from(&arrival.hello.name);
        seat.occupant.connected = true;
        seat.is_missed = false;
        self.abandon_at = None;
        seat.occupant.ready &= stays;
        let tenure = seat.tenure;
        // Whatever it reported before, it will again.
        self.referee.disregard(player);
        self.record_presence(now);
        tenure
    }

    /// A player has loaded the match and caught up with it.
    pub(super) fn seat_is_ready(&mut self, now: Duration, player: PlayerId) {
        let Some(seat) = self.seats.get_mut(&player).filter(|seat| !seat.occupant.ready && self.end.is_none()) else {
            return;
        };
        seat.occupant.ready = true;
        self.broadcast(&self.seating());
        if matches!(self.phase, Phase::Lobby(_)) && self.present() == self.humans {
            self.start(now);
        }
        self.record_presence(now);
        self.review_holds(now);
    }

    /// Puts in the open turn whoever has come or gone. A departure follows that player's last command.
    pub(super) fn record_presence(&mut self, now: Duration) {
        if !matches!(self.phase, Phase::Running(_)) || self.holds.restart.is_some() {
            return;
        }
        let present = self.present();
        for player in (self.in_game - present).iter() {
            if let Some(seat) = self.seats.get_mut(&player) {
                seat.admit_last(now, &mut self.open);
            }
            self.open.left(player);
        }
        for player in (present - self.in_game).iter() {
            self.open.returned(player);
        }
        self.in_game = present;
        for seat in self.seats.values_mut().filter(|seat| seat.occupant.ready && !seat.is_kept) {
            seat.is_kept = true;
            self.log.tenure(seat.occupant.seat, seat.tenure);
            self.log.name(seat.occupant.seat, &seat.occupant.name);
        }
    }

    /// Ends a client's part in the match.
    pub(super) fn dismiss(&mut self, now: Duration, id: ClientId, parting: Parting<'_>) {
        let Some(client) = self.clients.remove(&id) else { return };
        let player = client.seat;
        let why = if let Parting::Refused(why) = parting { Some(why) } else { None };
        if let Some(why) = why {
            tracing::info!(id = %self.match_id(), seat = ?player.map(PlayerId::index), %why, "a client was dropped");
            self.tally.dropped += 1;
        }
        client.part(why, &mut self.outputs);
        let Some((player, seat)) = player.and_then(|player| Some((player, self.seats.get_mut(&player)?))) else {
            return;
        };
        let is_missed = !matches!(parting, Parting::Goodbye);
        seat.occupant.ready = false;
        seat.occupant.connected = false;
        seat.is_missed = is_missed;
        self.snapshot_store.fetch.take_if(|fetch| fetch.from.0 == id);
        if !seat.is_kept {
            // They never entered the game, so the seat is free for another.
            self.seats.remove(&player);
            self.referee.disregard(player);
            self.snapshot_store.distrust(player);
        }
        if self.clients.values().all(|client| client.seat.is_none()) {
            let is_awaited = is_missed || self.seats.values().any(|seat| seat.is_missed);
            let at = now + if is_awaited { self.terms.return_timeout } else { Duration::ZERO };
            self.abandon_at = Some(at).filter(|_| self.has_host || !matches!(self.phase, Phase::Lobby(_)));
        }
        self.broadcast(&self.seating());
        self.record_presence(now);
    }

    fn seating(&self) -> Down<'static> {
        Down::Seats(self.seats.values().map(|seat| seat.occupant.clone()).collect())
    }
}
