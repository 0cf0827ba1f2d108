//! Who comes into a match, and who leaves.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use intercut_sim::PlayerId;

use super::{Phase, Sequencer, Terms, log_failure};
use crate::limits::MAX_SPECTATORS;
use crate::log::LogWriter;
use crate::relay::client::Client;
use crate::relay::history::History;
use crate::relay::seat::Seat;
use crate::relay::{Arrival, ClientId, Hosting, Output};
use crate::wire::Down;
use crate::{MatchKeys, Refusal, RefusalKind, setup};

impl Sequencer {
    /// Makes a match, starts its log, and seats its host.
    pub fn new(
        now: Duration,
        hosting: Hosting,
        keys: MatchKeys,
        terms: &Terms,
        log: impl Write + Send + 'static,
    ) -> Result<(Self, ClientId), Refusal> {
        let Hosting { hello, setup, frames } = hosting;
        let header = setup::encode_header(keys.id, &setup);
        let log = LogWriter::start(Box::new(log), &header).map_err(|error| log_failure(keys.id, &error))?;
        let mut sequencer = Self {
            keys,
            game: setup.scenario().game().clone(),
            humans: setup.scenario().humans(),
            period: setup.speed().period(),
            last_tick: setup.last_tick(),
            header,
            log: Some(log),
            phase: Phase::Lobby(now.saturating_add(terms.lobby_timeout)),
            clients: BTreeMap::new(),
            next_client: ClientId(0),
            seats: BTreeMap::new(),
            open: Default::default(),
            history: History::new(),
            referee: Default::default(),
            outputs: Default::default(),
        };
        sequencer.outputs.push_back((sequencer.next_client, Output::Stream(Down::Created(keys).encode())));
        let host = sequencer.admit(now, Arrival { hello, id: keys.id, key: keys.play, frames })?;
        Ok((sequencer, host))
    }

    /// Gives a joiner the first human seat that nobody has held, or a spectator's place.
    pub fn admit(&mut self, now: Duration, arrival: Arrival) -> Result<ClientId, Refusal> {
        let plays = arrival.key == self.keys.play;
        let is_invited = arrival.id == self.keys.id && (plays || arrival.key == self.keys.spectate);
        if !is_invited || matches!(self.phase, Phase::Over(..)) {
            return Err(Refusal::wrong_invite());
        }
        if arrival.hello.game != self.game {
            let message = format!("it is a match of {}, and this client plays {}", self.game, arrival.hello.game);
            return Err(Refusal::new(RefusalKind::OtherGame, message));
        }
        let seat = self.find_place(plays)?;
        let id = self.next_client;
        self.next_client.0 += 1;
        let client = Client::new(id, seat, arrival.frames, now);
        client.say(&Down::Welcome(seat, self.history.head(), &self.header), &mut self.outputs);
        tracing::info!(id = %self.keys.id, seat = ?seat.map(PlayerId::index), "a client entered");
        match seat {
            Some(seat) => {
                self.clients.insert(id, client);
                self.seats.insert(seat, Seat::new(seat, arrival.hello.name));
                self.broadcast(&self.seating());
            }
            None => {
                client.say(&self.seating(), &mut self.outputs);
                self.clients.insert(id, client);
            }
        }
        self.handle_stream(now, id, &[]);
        Ok(id)
    }

    /// Notes that a client's connection has gone.
    pub fn handle_closed(&mut self, client: ClientId) {
        self.dismiss(client, None);
    }

    fn find_place(&self, plays: bool) -> Result<Option<PlayerId>, Refusal> {
        let full = |message: String| Refusal::new(RefusalKind::MatchFull, format!("the match is full: {message}"));
        if plays {
            let seat = self.humans.iter().find(|seat| !self.seats.contains_key(seat));
            return seat
                .map(Some)
                .ok_or_else(|| full("every seat is taken. Ask the host for the spectators' invite".into()));
        }
        let spectators = self.clients.values().filter(|client| client.seat.is_none()).count();
        (spectators < MAX_SPECTATORS).then_some(None).ok_or_else(|| full(format!("it has {MAX_SPECTATORS} spectators")))
    }

    /// A player has loaded the match. One who comes after its start counts as returning.
    pub(super) fn seat_is_ready(&mut self, now: Duration, player: PlayerId) {
        let Some(seat) = self.seats.get_mut(&player) else { return };
        seat.occupant.ready = true;
        let name = seat.occupant.name.clone();
        self.write(|log| log.name(player, &name));
        self.broadcast(&self.seating());
        match self.phase {
            Phase::Lobby(_) if self.present() == self.humans => self.start(now),
            Phase::Running(_) => self.open.returned(player),
            _ => {}
        }
    }

    /// Ends a client's part in the match. A player's departure follows their last command.
    pub(super) fn dismiss(&mut self, id: ClientId, why: Option<&Refusal>) {
        let Some(client) = self.clients.remove(&id) else { return };
        if let Some(why) = why {
            tracing::info!(id = %self.keys.id, seat = ?client.seat.map(PlayerId::index), %why, "a client was dropped");
            client.say(&Down::Refused(why.clone()), &mut self.outputs);
        }
        self.outputs.push_back((id, Output::Finish));
        let Some(player) = client.seat else { return };
        match (self.phase, self.seats.get_mut(&player)) {
            (Phase::Over(..), _) | (_, None) => return,
            (Phase::Lobby(_), _) => _ = self.seats.remove(&player),
            (_, Some(seat)) if seat.occupant.ready => {
                seat.occupant.ready = false;
                seat.admit_all(&mut self.open);
                self.open.left(player);
            }
            // They never entered the game, so the seat is free for another.
            _ => {
                self.seats.remove(&player);
                self.referee.disregard(player);
            }
        }
        self.broadcast(&self.seating());
    }

    fn seating(&self) -> Down<'static> {
        Down::Seats(self.seats.values().map(|seat| seat.occupant.clone()).collect())
    }
}
