//! Which scenes are playing, for whom, and who has skipped. `docs/scene-rules.md` states the rules.

use alloc::string::String;
use alloc::vec::Vec;
use core::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::limits::{MAX_PLAYINGS, MAX_SCENE_LENGTH};
use crate::{EndReason, Ending, PlayerId, PlayerSet, Playing, PlayingId, SceneRule, Tick, Ticks};

/// Something that the ledger recorded during the current tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// A scene started.
    Started(Playing),
    /// A skip counted. Stale, repeated and foreign ones leave no change.
    #[non_exhaustive]
    Skipped {
        /// What was skipped.
        playing: PlayingId,
        /// Who skipped it.
        player: PlayerId,
    },
    /// A playing ended.
    Ended(Ending),
    /// A player's connection went.
    Left(PlayerId),
    /// A player came back.
    Returned(PlayerId),
}

/// Why a scene did not start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The scenario has no scene with this id.
    #[error("the scenario has no scene named {0:?}")]
    UnknownScene(String),
    /// The scene is empty, or longer than [`MAX_SCENE_LENGTH`].
    #[error("a scene must last from one tick to one hour")]
    BadLength,
    /// [`MAX_PLAYINGS`] are active already.
    #[error("{MAX_PLAYINGS} scenes are playing already, which is the limit")]
    TooManyPlayings,
    /// The match is over.
    #[error("the match is over")]
    MatchOver,
}

/// The shared record of cutscenes.
///
/// A [`Simulation`](crate::Simulation) drives one by itself. A game with its own netcode keeps one in
/// its state, and on each tick calls, in this order:
///
/// 1. [`begin_tick`](Self::begin_tick);
/// 2. [`skip`](Self::skip), [`leave`](Self::leave) and [`rejoin`](Self::rejoin), as the turn lists them;
/// 3. [`end_records`](Self::end_records);
/// 4. [`play`](Self::play) and [`stop`](Self::stop) from its own step, reading [`changes`](Self::changes).
///
/// `==` and `Hash` cover what is saved, which is all but the changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ledger {
    next_tick: Tick,
    started: u32,
    humans: PlayerSet,
    connected: PlayerSet,
    playings: Vec<Playing>,
    #[serde(skip)]
    changes: Vec<Change>,
}

impl Ledger {
    /// A ledger before tick 0, with every human player connected.
    pub fn new(humans: PlayerSet) -> Self {
        Self { next_tick: Tick::ZERO, started: 0, humans, connected: humans, playings: Vec::new(), changes: Vec::new() }
    }

    /// Enters the next tick, the first being tick 0, and ends what has run its length.
    pub fn begin_tick(&mut self) {
        let now = self.next_tick;
        self.next_tick = now.next();
        self.changes.clear();
        self.end_where(EndReason::PlayedOut, None, |playing| playing.end() <= now);
    }

    /// Records a skip. One that is stale, repeated, from outside the audience or on an unskippable
    /// scene does nothing.
    pub fn skip(&mut self, player: PlayerId, playing: PlayingId) {
        let counts = |active: &&mut Playing| {
            active.id == playing && active.scene.skippable() && active.unskipped().contains(player)
        };
        if let Some(active) = self.playings.iter_mut().find(counts) {
            active.skipped.insert(player);
            self.changes.push(Change::Skipped { playing, player });
        }
    }

    /// Records a departure, and says whether the player was connected.
    pub fn leave(&mut self, player: PlayerId) -> bool {
        let was_here = self.connected.contains(player);
        if was_here {
            self.connected.remove(player);
            self.changes.push(Change::Left(player));
        }
        was_here
    }

    /// Records a return, and says whether the player was away.
    pub fn rejoin(&mut self, player: PlayerId) -> bool {
        let was_away = (self.humans - self.connected).contains(player);
        if was_away {
            self.connected.insert(player);
            self.changes.push(Change::Returned(player));
        }
        was_away
    }

    /// Closes the turn's records: ends what someone has skipped and nobody connected still watches.
    pub fn end_records(&mut self) {
        let connected = self.connected;
        self.end_where(EndReason::Skipped, None, |playing| {
            !playing.skipped.is_empty() && (playing.unskipped() & connected).is_empty()
        });
    }

    /// Starts `scene` for the humans among `audience`, and takes them from older playings for good.
    pub fn play(&mut self, scene: &SceneRule, audience: PlayerSet) -> Result<PlayingId, PlayError> {
        if scene.length() == Ticks::ZERO || scene.length() > MAX_SCENE_LENGTH {
            return Err(PlayError::BadLength);
        }
        if self.playings.len() >= MAX_PLAYINGS {
            return Err(PlayError::TooManyPlayings);
        }
        let audience = audience & self.humans;
        self.started = self.started.saturating_add(1);
        let id = PlayingId::new(self.started);

        self.end_where(EndReason::Replaced, Some(id), |older| {
            let loses_a_member = !(older.audience & audience).is_empty();
            loses_a_member && (older.unskipped() - audience).is_empty()
        });
        for older in &mut self.playings {
            older.audience = older.audience - audience;
        }
        self.end_records();

        let playing = Playing { id, scene: scene.clone(), start: self.tick(), audience, skipped: PlayerSet::EMPTY };
        self.changes.push(Change::Started(playing.clone()));
        self.playings.push(playing);
        Ok(id)
    }

    /// Ends every playing of the scene with this id.
    pub fn stop(&mut self, scene: &str) {
        self.end_where(EndReason::Stopped, None, |playing| playing.scene.id() == scene);
    }

    /// Ends every playing, as the end of a match does.
    pub fn stop_all(&mut self) {
        self.end_where(EndReason::Stopped, None, |_| true);
    }

    /// The current tick, which is 0 until tick 1 begins.
    pub fn tick(&self) -> Tick {
        self.next_tick.previous().unwrap_or(Tick::ZERO)
    }

    /// The tick that [`begin_tick`](Self::begin_tick) will enter.
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    /// The active playings, oldest first.
    pub fn playings(&self) -> &[Playing] {
        &self.playings
    }

    /// The playing with this number, while it is active.
    pub fn playing(&self, id: PlayingId) -> Option<&Playing> {
        self.playings.iter().find(|playing| playing.id == id)
    }

    /// The one playing that has `player` in its audience, whether or not they skipped it.
    pub fn playing_for(&self, player: PlayerId) -> Option<&Playing> {
        self.playings.iter().find(|playing| playing.audience.contains(player))
    }

    /// The human players who are connected.
    pub fn connected(&self) -> PlayerSet {
        self.connected
    }

    /// What has happened during the current tick, in order. It is not saved.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    fn saved(&self) -> (Tick, u32, PlayerSet, PlayerSet, &[Playing]) {
        let Self { next_tick, started, humans, connected, playings, changes: _ } = self;
        (*next_tick, *started, *humans, *connected, playings)
    }

    fn end_where(&mut self, reason: EndReason, replaced_by: Option<PlayingId>, ends: impl Fn(&Playing) -> bool) {
        let ended = self.playings.extract_if(.., |playing| ends(playing));
        self.changes.extend(ended.map(|playing| Change::Ended(Ending { playing, reason, replaced_by })));
    }
}

impl PartialEq for Ledger {
    fn eq(&self, other: &Self) -> bool {
        self.saved() == other.saved()
    }
}

impl Eq for Ledger {}

impl Hash for Ledger {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.saved().hash(state);
    }
}
