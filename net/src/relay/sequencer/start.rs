//! Making a match: a new one, or one from its log.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use super::{Holds, Phase, Role, Sequencer};
use crate::limits::{LINGER, RESTART_HOLD};
use crate::log::LogWriter;
use crate::relay::history::History;
use crate::relay::keyframe_plan::KeyframePlan;
use crate::relay::log_file::{Cursor, LogFile};
use crate::relay::referee::Referee;
use crate::relay::seat::Seat;
use crate::relay::standby::Standby;
use crate::relay::{ClientId, Recovery, Terms};
use crate::wire::Down;
use crate::{MatchKeys, MatchSetup, Refusal, RefusalKind, setup};

/// A header goes out in pieces of this size, so that it can wait for a slow reader.
const HEADER_PIECE_BYTES: usize = 32 << 10;

impl Sequencer {
    /// Makes a match with nobody in it, and starts its log.
    pub fn new(
        now: Duration,
        setup: &MatchSetup,
        keys: MatchKeys,
        terms: &Terms,
        log: impl Write + Send + 'static,
    ) -> Result<Self, Refusal> {
        setup.check().map_err(Refusal::unplayable)?;
        let header = setup::encode_header(keys.id(), setup);
        let mut log = LogWriter::start(Box::new(log), setup.protocol(), &header);
        log.flush().map_err(|error| {
            tracing::error!(id = %keys.id(), %error, "cannot start a match's log");
            Refusal::new(RefusalKind::Unavailable, format!("the relay cannot write the match's log: {error}"))
        })?;
        Ok(Self::empty(now, (setup, &header), keys, terms, log))
    }

    /// The same, with a log that can be read back.
    #[doc(hidden)]
    pub fn in_file(
        now: Duration,
        setup: &MatchSetup,
        keys: MatchKeys,
        terms: &Terms,
        file: Arc<dyn LogFile>,
    ) -> Result<Self, Refusal> {
        let mut sequencer = Self::new(now, setup, keys, terms, Cursor(file.clone(), 0))?;
        sequencer.history.archive_in(file, sequencer.log.length());
        Ok(sequencer)
    }

    /// Makes the spare's copy of a new match.
    #[doc(hidden)]
    pub fn standing_by(
        now: Duration,
        setup: &MatchSetup,
        keys: MatchKeys,
        terms: &Terms,
        file: Arc<dyn LogFile>,
    ) -> Result<Self, Refusal> {
        Self::in_file(now, setup, keys, terms, file.clone())?;
        let found = Recovery::of_file(file.clone()).map_err(|error| {
            Refusal::new(RefusalKind::Unavailable, format!("the relay cannot read its log: {error}"))
        })?;
        Ok(Self::resume_in_file(now, found, keys, terms, file, Role::Standby))
    }

    /// Goes on from a log that [`Recovery::of_file`] has read, in the role that this relay began with.
    #[doc(hidden)]
    pub fn resume_in_file(
        now: Duration,
        found: Recovery,
        keys: MatchKeys,
        terms: &Terms,
        file: Arc<dyn LogFile>,
        role: Role,
    ) -> Self {
        if role != Role::Standby || found.failover.is_taken_over {
            return Self::resume(now, found, keys, terms, Cursor(file, 0));
        }
        let empty = Self::before(now, &found, keys, terms, Cursor(file, 0));
        Self { phase: Phase::Standby, standby: Some(Box::new(Standby::new(now, found))), role, ..empty }
    }

    /// Goes on with a match after a restart. `log` appends to the sound part of the old one. The match is held until
    /// its players are back, or for ten seconds.
    pub fn resume(
        now: Duration,
        found: Recovery,
        keys: MatchKeys,
        terms: &Terms,
        log: impl Write + Send + 'static,
    ) -> Self {
        let mut sequencer = Self::before(now, &found, keys, terms, log);
        sequencer.adopt(now, found, now + RESTART_HOLD);
        sequencer.link_to_spare(now);
        sequencer
    }

    /// A match that appends to a log, and has yet to adopt what is in it.
    fn before(
        now: Duration,
        found: &Recovery,
        keys: MatchKeys,
        terms: &Terms,
        log: impl Write + Send + 'static,
    ) -> Self {
        let log = LogWriter::resume(Box::new(log), found.history.end().chain, found.sound_length());
        Self::empty(now, (&found.setup, &setup::encode_header(keys.id(), &found.setup)), keys, terms, log)
    }

    /// Takes on what a log says, and holds the match for its players until a time.
    pub(super) fn adopt(&mut self, now: Duration, mut found: Recovery, hold_until: Duration) {
        let has_begun = !found.history.is_empty();
        for player in self.humans.iter() {
            let Some(tenure) = found.tenures[player.index()] else { continue };
            let name = found.names[player.index()].take();
            let mut seat = Seat::new(player, tenure, found.commands[player.index()].count);
            seat.is_kept = has_begun && name.is_some();
            seat.occupant.name = name.unwrap_or_default();
            seat.left_at = now;
            self.seats.insert(player, seat);
        }
        self.has_host = found.speed.is_some();
        self.speed = found.speed.unwrap_or(self.speed);
        self.end = found.end;
        self.in_game = found.in_game;
        self.recalled_commands = found.commands;
        self.history = found.history;
        self.referee = found.referee;
        self.desyncs = found.desyncs;
        self.keyframes = found.keyframes;
        self.failover = found.failover;
        self.await_ending();
        if !has_begun {
            self.phase = Phase::Lobby(now + self.terms.lobby_timeout);
            self.abandon_at = self.has_host.then_some(now + self.terms.return_timeout);
        } else if self.end.is_some() {
            self.phase = Phase::Over(now + LINGER);
        } else {
            let is_sealed = self.last_tick.is_some_and(|last| self.history.head() > last);
            self.phase = if is_sealed || self.failover.ending.is_some() { Phase::Sealed } else { Phase::Running(now) };
            self.holds.restart = Some(hold_until);
            self.abandon_at = Some(hold_until.max(now + self.terms.return_timeout));
        }
    }

    fn empty(
        now: Duration,
        (setup, header): (&MatchSetup, &[u8]),
        keys: MatchKeys,
        terms: &Terms,
        log: LogWriter,
    ) -> Self {
        Self {
            keys,
            terms: terms.clone(),
            game: setup.scenario().game().clone(),
            protocol: setup.protocol(),
            humans: setup.scenario().humans(),
            last_tick: setup.last_tick(),
            header: header.chunks(HEADER_PIECE_BYTES).map(|piece| Down::Header(piece).encode().into()).collect(),
            has_host: false,
            phase: Phase::Lobby(now + terms.lobby_timeout),
            speed: setup.speed(),
            holds: Holds::default(),
            abandon_at: None,
            end: None,
            clients: BTreeMap::new(),
            next_client: ClientId(0),
            seats: BTreeMap::new(),
            recalled_commands: Default::default(),
            in_game: setup.connected_at_start(),
            open: Default::default(),
            unlogged: None,
            log,
            history: History::new(setup.start_checkpoint(header)),
            referee: Referee::new(setup.first_tick()),
            desyncs: Default::default(),
            snapshot_store: Default::default(),
            keyframes: KeyframePlan::new(setup.first_tick()),
            failover: Default::default(),
            ending_length: 0,
            spare: None,
            standby: None,
            role: Role::Serving,
            is_draining: false,
            tally: Default::default(),
            outputs: Default::default(),
        }
    }
}
