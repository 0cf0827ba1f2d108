//! Who comes into a match, and who leaves.

use std::time::Duration;

use intercut_sim::{PlayerId, Ticks};

use super::{Phase, Sequencer};
use crate::invite::Pass;
use crate::limits::MAX_SPECTATORS;
use crate::relay::client::Client;
use crate::relay::seat::Seat;
use crate::relay::{Arrival, ClientId, Hosting};
use crate::wire::{Down, FailoverDown, Hello, ResumeState};
use crate::{Refusal, RefusalKind};

/// Rulings wait for every player who is ready, so one counts as that only once their hashes are this near the agreed ones.
const READY_WITHIN: Ticks = Ticks::new(40);

/// A newcomer who finds every seat taken gets one whose holder has never played, and has been gone this long. It is most
/// likely that very player, without their seat's secret.
const FORFEIT_AFTER: Duration = Duration::from_secs(10);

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
        self.let_in(now, Arrival { hello, id, key, ticket: None, resume_state, frames }, None, true)
    }

    /// Gives a joiner the seat that is theirs, or else the first that is free, or a spectator's place.
    pub fn admit(&mut self, now: Duration, arrival: Arrival) -> Result<ClientId, Refusal> {
        self.let_in(now, arrival, None, false)
    }

    /// Notes that a client's connection has gone. Without a goodbye that is only silence, since they may dial again.
    pub fn handle_closed(&mut self, now: Duration, client: ClientId) {
        if let Some(standby) = &mut self.standby {
            return standby.dismiss(client, None, &mut self.outputs);
        }
        if let Some(spare) = self.spare.as_mut().filter(|spare| spare.mirror.is_client(client)) {
            return spare.mirror.hang_up(&mut self.outputs);
        }
        let seat = self.clients.get(&client).and_then(|client| client.seat);
        if seat.is_none_or(|seat| !self.present().contains(seat)) {
            self.dismiss(now, client, Parting::Interlude);
        }
    }

    /// One who has waited at a spare has an id already.
    pub(super) fn let_in(
        &mut self,
        now: Duration,
        mut arrival: Arrival,
        id: Option<ClientId>,
        is_host: bool,
    ) -> Result<ClientId, Refusal> {
        let has_ended = matches!(self.phase, Phase::Over(_))
            && arrival.resume_state.checkpoints.is_empty()
            && arrival.ticket.is_none();
        let pass =
            self.keys.pass(&arrival.key).filter(|_| arrival.id == self.match_id() && !has_ended && !self.is_over());
        let pass = pass.ok_or_else(Refusal::wrong_invite)?;
        self.check_versions(&arrival.hello)?;
        if self.standby.is_some() {
            return self.admit_waiter(now, arrival, pass);
        }
        let seat = self.find_place(now, pass, &arrival)?;
        let barred = seat.and_then(|seat| self.seats.get(&seat)).map(|seat| seat.barred_until.saturating_sub(now));
        if let Some(wait) = barred.filter(|wait| !wait.is_zero()) {
            let message = format!("this seat's game has diverged too often. Come back in {} s", wait.as_secs() + 1);
            return Err(Refusal::new(RefusalKind::Diverged, message));
        }
        let id = id.unwrap_or_else(|| self.new_client_id());
        tracing::info!(id = %self.match_id(), seat = ?seat.map(PlayerId::index), "a client entered");

        let name = arrival.hello.name.clone();
        let frames = std::mem::take(&mut arrival.frames);
        let mut client = Client::new((id, seat, name), frames, self.history.start().next, now, &self.terms);
        let ticket = seat.map(|seat| {
            let tenure = self.take_seat(now, seat, pass, &arrival, &mut client);
            self.keys.ticket(seat, tenure)
        });
        if is_host {
            let [play, spectate] = [Pass::Play, Pass::Spectate].map(|pass| self.keys.key(pass));
            let place = self.terms.public_address.as_ref().map(|address| address.place());
            client.say(&Down::Created([play, spectate], place.as_deref()), &mut self.outputs);
            if self.terms.has_page {
                client.say(&Down::Page, &mut self.outputs);
            }
        }
        if arrival.resume_state.checkpoints.is_empty() {
            client.feed.push_bulk(&self.header, &mut self.outputs);
        }
        client.say(&Down::Welcome(ticket), &mut self.outputs);
        if self.spare.is_some() || self.failover.has_resigned {
            client.say(&self.spare_news(now, id), &mut self.outputs);
        }
        if let Some(seat) = seat.filter(|_| self.failover.is_taken_over) {
            let inherited = FailoverDown::Inherited(self.recalled_commands[seat.index()]);
            client.say(&Down::Failover(inherited), &mut self.outputs);
        }
        client.waiting = Some(self.plan(now, arrival.resume_state, seat));
        self.clients.insert(id, Box::new(client));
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

    fn find_place(&self, now: Duration, pass: Pass, arrival: &Arrival) -> Result<Option<PlayerId>, Refusal> {
        let full = |message: &str| Refusal::new(RefusalKind::MatchFull, format!("the match is full: {message}"));
        let free = || {
            // A spare may know that someone is playing in a seat, and not who.
            let is_in_game = |seat| !matches!(self.phase, Phase::Lobby(_)) && self.in_game.contains(seat);
            let untaken = self.humans.iter().find(|seat| !self.seats.contains_key(seat) && !is_in_game(*seat));
            let is_forfeit =
                |seat: &&Seat| !seat.is_kept && !seat.occupant.connected && now >= seat.left_at + FORFEIT_AFTER;
            let seat = untaken.or_else(|| self.seats.values().find(is_forfeit).map(|seat| seat.occupant.seat));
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
    fn take_seat(
        &mut self,
        now: Duration,
        player: PlayerId,
        pass: Pass,
        arrival: &Arrival,
        client: &mut Client,
    ) -> u64 {
        if let Some(older) = self.client_in(player).and_then(|id| self.clients.remove(&id)) {
            let why = Refusal::new(RefusalKind::SeatTaken, "another client has come to this seat, with its secret");
            self.snapshot_store.fetch.take_if(|fetch| fetch.from.0 == older.id);
            client.take_over_from(&older);
            older.part(Some(&why), &mut self.outputs);
        }
        let fresh = self.keys.tenure(now, client.id.0 + 1);
        let tenure = arrival.ticket.filter(|ticket| ticket.seat == player).map_or(fresh, |ticket| ticket.tenure);
        let stays = arrival.resume_state.was_live
            && self.own_checkpoint(&arrival.resume_state) == arrival.resume_state.checkpoints.first().copied();
        // A seat's own invite has no need of a ticket. Anyone else who comes with another has found the seat forfeit.
        if self.seats.get(&player).is_some_and(|seat| pass == Pass::Play && seat.tenure != tenure) {
            self.seats.remove(&player);
        }
        if !self.seats.contains_key(&player) {
            self.log_tenure(player, tenure);
        }
        let sealed = self.recalled_commands[player.index()].count;
        let seat = self.seats.entry(player).or_insert_with(|| Seat::new(player, tenure, sealed));
        self.tally.returns += u64::from(seat.is_kept);
        seat.occupant.name.clone_from(&arrival.hello.name);
        seat.occupant.connected = true;
        seat.is_missed = false;
        self.abandon_at = None;
        seat.occupant.ready &= stays;
        seat.voter.take_if(|_| !stays);
        seat.cannot_follow = true;
        let tenure = seat.tenure;
        // Whatever it reported before, it will again.
        self.referee.disregard(player);
        self.record_presence(now);
        tenure
    }

    /// No turn may follow for a while, so it goes to the disk at once. A tenure of 0 frees the seat.
    fn log_tenure(&mut self, player: PlayerId, tenure: u64) {
        self.log.tenure(player, tenure);
        // What a full disk refuses stays in the buffer, and the next seal deals with it.
        let _ = self.log.flush();
    }

    /// Takes a player's word that they have caught up with the match, once their hashes bear it out.
    pub(super) fn review_readiness(&mut self, now: Duration, id: ClientId) {
        let is_near = |client: &Client| client.claims_ready && client.wants_hash + READY_WITHIN >= self.referee.next();
        let Some(client) = self.clients.get_mut(&id).filter(|client| is_near(client)) else { return };
        client.claims_ready = false;
        let Some(player) = client.seat else { return };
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
        seat.left_at = now;
        seat.voter = None;
        self.snapshot_store.fetch.take_if(|fetch| fetch.from.0 == id);
        if !seat.is_kept {
            // Someone who never entered the game keeps the seat only if they may be back.
            if !is_missed || why.is_some_and(|why| !why.is_passing()) {
                self.seats.remove(&player);
                self.log_tenure(player, 0);
            }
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
