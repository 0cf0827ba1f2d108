//! Making a match: a new one, or one from its log.

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use super::{Holds, Phase, Sequencer};
use crate::limits::{LINGER, RESTART_HOLD};
use crate::log::LogWriter;
use crate::relay::history::History;
use crate::relay::referee::Referee;
use crate::relay::seat::Seat;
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

    /// Goes on with a match after a restart. `log` appends to the sound part of the old one. The match is held until
    /// its players are back, or for ten seconds.
    pub fn resume(
        now: Duration,
        found: Recovery,
        keys: MatchKeys,
        terms: &Terms,
        log: impl Write + Send + 'static,
    ) -> Self {
        let setup = found.log.setup();
        let head = found.history.checkpoint(found.history.head());
        let log = LogWriter::resume(Box::new(log), head.unwrap_or(found.history.start()).chain, found.sound_length());
        let empty = Self::empty(now, (setup, &setup::encode_header(keys.id(), setup)), keys, terms, log);
        let mut sequencer = Self {
            has_host: found.speed.is_some(),
            speed: found.speed.unwrap_or(empty.speed),
            end: found.end,
            in_game: found.in_game,
            history: found.history,
            referee: found.referee,
            ..empty
        };
        for desync in found.desyncs {
            sequencer.remember(desync);
        }
        if sequencer.history.is_empty() {
            sequencer.abandon_at = sequencer.has_host.then_some(now + terms.return_timeout);
            return sequencer;
        }
        for seat in sequencer.humans.iter() {
            let Some((tenure, name)) = found.holders[seat.index()].clone() else { continue };
            let mut kept = Seat::new(seat, tenure, found.commands[seat.index()]);
            kept.is_kept = true;
            kept.occupant.name = name;
            sequencer.seats.insert(seat, kept);
        }
        if sequencer.end.is_some() {
            return Self { phase: Phase::Over(now + LINGER), ..sequencer };
        }
        let is_sealed = sequencer.last_tick.is_some_and(|last| sequencer.history.head() > last);
        Self {
            phase: if is_sealed { Phase::Sealed } else { Phase::Running(now) },
            holds: Holds { restart: Some(now + RESTART_HOLD), ..Holds::default() },
            abandon_at: Some(now + terms.return_timeout.max(RESTART_HOLD)),
            ..sequencer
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
            in_game: setup.connected_at_start(),
            open: Default::default(),
            unlogged: None,
            log,
            history: History::new(setup.start_checkpoint(header)),
            referee: Referee::new(setup.first_tick()),
            desyncs: Default::default(),
            snapshot_store: Default::default(),
            tally: Default::default(),
            outputs: Default::default(),
        }
    }
}
