//! What a game supplies, and what it is handed on each tick.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::limits::MAX_ORDER_BYTES;
use crate::{
    Answer, Beat, Change, CodecError, Ending, Ledger, PlayError, PlayOptions, PlayerId, PlayerSet, PlayingId, Rng,
    SceneRule, Tick, codec,
};

/// A deterministic game. The implementing type is its whole state, and all of it is hashed on every tick.
///
/// The same setup and events must give the same state on every machine: use no floats, clocks or
/// hash-map order, and keep `usize` out of the state.
pub trait Game: Serialize + DeserializeOwned + Send + 'static {
    /// Tells this game's matches and logs from other games'.
    const NAME: &'static str;
    /// The oldest version of the game's rules that this build runs, and the one that a new [`Scenario`](crate::Scenario)
    /// has. A change to the behaviour or the layout of the state is a new version. Raise this to drop the old ones.
    const RULES: u32;
    /// The newest version. Raise this alone to keep old logs playable, and let `cx.rules()` choose the behaviour.
    const NEWEST_RULES: u32 = Self::RULES;

    /// What is fixed for the match, such as the map. It is hashed once, not on every tick.
    type Setup: Serialize + DeserializeOwned + Send + Sync;
    /// What a player can ask for. One that does not decode is dropped on every machine. Orders come
    /// from peers, so `step` must check them, and the type should not be recursive.
    type Order: Serialize + DeserializeOwned + Send;
    /// Never hashed or saved. An empty one must give the same results as a warm one.
    type Cache: Default + Send;

    /// The state before tick 0. The setup may come from a peer, so check it here.
    fn start(cx: &mut Start<'_, Self>) -> Result<Self, SetupError>;

    /// Runs one tick.
    fn step(&mut self, cache: &mut Self::Cache, cx: &mut Step<'_, Self>);

    /// Runs once after the last step, to show the game the events that are left: the ends of scenes
    /// that were still playing. No scene can start here.
    fn close(&mut self, cache: &mut Self::Cache, cx: &mut Step<'_, Self>) {
        let _ = (cache, cx);
    }

    /// Checks state that came from a snapshot, and so perhaps from a peer, before it is stepped.
    fn check(&self, setup: &Self::Setup) -> Result<(), SetupError> {
        let _ = setup;
        Ok(())
    }
}

/// Why a game cannot start from a setup, or go on from a snapshot.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SetupError(String);

impl SetupError {
    /// An error with a message for the player.
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }
}

/// The bytes that carry `order` in a [`Record`](crate::Record).
pub fn encode_order<G: Game>(order: &G::Order) -> Result<Vec<u8>, CodecError> {
    let bytes = codec::encode_compact(order)?;
    if bytes.len() > MAX_ORDER_BYTES {
        let (size, limit) = (bytes.len(), MAX_ORDER_BYTES >> 10);
        return Err(CodecError(alloc::format!("an order of {size} bytes is over the limit of {limit} KiB")));
    }
    Ok(bytes)
}

/// Something for the game to handle on this tick.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<O> {
    /// An order arrived. It does so whatever its sender's screen shows.
    #[non_exhaustive]
    Order {
        /// Who gave it.
        player: PlayerId,
        /// What they asked for.
        order: O,
    },
    /// A player's connection went.
    Left(PlayerId),
    /// A player came back.
    Returned(PlayerId),
    /// A playing ended. This is where the consequences of a scene belong.
    SceneEnded(Ending),
    /// A beat of a playing came. No skip can lose one.
    Beat(Beat),
    /// A playing's question was decided.
    Answered(Answer),
}

/// What is fixed for a match.
pub(crate) struct Fixed<G: Game> {
    pub(crate) rules: u32,
    pub(crate) setup: G::Setup,
    /// The bytes that ride after the setup.
    pub(crate) extension: Vec<u8>,
    pub(crate) scenes: BTreeMap<String, SceneRule>,
    pub(crate) players: PlayerSet,
    pub(crate) humans: PlayerSet,
}

impl<G: Game> Fixed<G> {
    pub(crate) fn setup_extension<T: DeserializeOwned>(&self) -> Result<Option<T>, CodecError> {
        (!self.extension.is_empty()).then(|| codec::decode_compact(&self.extension)).transpose()
    }
}

/// What [`Game::start`] is given.
pub struct Start<'a, G: Game> {
    pub(crate) fixed: &'a Fixed<G>,
    pub(crate) rng: &'a mut Rng,
    #[cfg_attr(not(feature = "skirmish"), expect(dead_code, reason = "only the reference game asks"))]
    pub(crate) engine_rules: u32,
}

impl<'a, G: Game> Start<'a, G> {
    /// The game's setup.
    pub fn setup(&self) -> &'a G::Setup {
        &self.fixed.setup
    }

    /// The version of the game's rules that this match has.
    pub fn rules(&self) -> u32 {
        self.fixed.rules
    }

    /// Decodes what [rides after the setup](crate::Scenario::with_setup_extension), if anything does.
    pub fn setup_extension<T: DeserializeOwned>(&self) -> Result<Option<T>, CodecError> {
        self.fixed.setup_extension()
    }

    /// Every seat.
    pub fn players(&self) -> PlayerSet {
        self.fixed.players
    }

    /// The human seats.
    pub fn humans(&self) -> PlayerSet {
        self.fixed.humans
    }

    /// Whether the scenario has a scene with this id.
    pub fn has_scene(&self, id: &str) -> bool {
        self.fixed.scenes.contains_key(id)
    }

    /// The match's random numbers.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }
}

/// What [`Game::step`] is given.
pub struct Step<'a, G: Game> {
    pub(crate) fixed: &'a Fixed<G>,
    pub(crate) rng: &'a mut Rng,
    pub(crate) ledger: &'a mut Ledger,
    pub(crate) finished: &'a mut bool,
    pub(crate) events: &'a mut VecDeque<Event<G::Order>>,
    pub(crate) marks: &'a mut Vec<String>,
    /// How many of the ledger's changes have been turned into events.
    pub(crate) changes_seen: usize,
    /// Whether the event that the game is handling is a beat or an answer that a replacement brought.
    pub(crate) is_after_replacement: bool,
}

impl<'a, G: Game> Step<'a, G> {
    /// The tick being stepped.
    pub fn tick(&self) -> Tick {
        self.ledger.tick()
    }

    /// The game's setup.
    pub fn setup(&self) -> &'a G::Setup {
        &self.fixed.setup
    }

    /// The human seats.
    pub fn humans(&self) -> PlayerSet {
        self.fixed.humans
    }

    /// The match's random numbers.
    pub fn rng(&mut self) -> &mut Rng {
        self.rng
    }

    /// The version of the game's rules that this match has.
    pub fn rules(&self) -> u32 {
        self.fixed.rules
    }

    /// Decodes what [rides after the setup](crate::Scenario::with_setup_extension), if anything does. Keep it in the cache.
    pub fn setup_extension<T: DeserializeOwned>(&self) -> Result<Option<T>, CodecError> {
        self.fixed.setup_extension()
    }

    /// What is playing, and for whom.
    pub fn ledger(&self) -> &Ledger {
        self.ledger
    }

    /// The next event of this tick, also one that this very step caused. Events left unread are lost
    /// when the tick ends, so read again after a [`play`](Self::play) or a [`stop`](Self::stop).
    pub fn next_event(&mut self) -> Option<Event<G::Order>> {
        self.queue_changes();
        let event = self.events.pop_front();
        self.is_after_replacement = match &event {
            Some(Event::Beat(beat)) => beat.replaced_by().is_some(),
            Some(Event::Answered(answer)) => answer.replaced_by().is_some(),
            _ => false,
        };
        event
    }

    /// Plays a scene for the humans among `audience`. [`PlayerSet::ALL`] means all of them.
    ///
    /// While the game handles a beat or an answer that a replacement brought, the scene is queued, so that it cannot
    /// destroy the replacer.
    pub fn play(&mut self, scene: &str, audience: PlayerSet) -> Result<PlayingId, PlayError> {
        self.play_with(scene, audience, &PlayOptions::new())
    }

    /// The same, with a place in the queue, a cast or values.
    pub fn play_with(
        &mut self,
        scene: &str,
        audience: PlayerSet,
        options: &PlayOptions,
    ) -> Result<PlayingId, PlayError> {
        let scene = self.fixed.scenes.get(scene).ok_or_else(|| PlayError::UnknownScene(scene.into()))?;
        if *self.finished {
            return Err(PlayError::MatchOver);
        }
        let queued = self.is_after_replacement.then(|| options.clone().with_queue(true));
        self.ledger.play_with(scene, audience, queued.as_ref().unwrap_or(options))
    }

    /// Ends every playing of a scene.
    pub fn stop(&mut self, scene: &str) {
        self.ledger.stop(scene);
    }

    /// Labels something that happened, such as a trigger that fired. Marks are not hashed. Checkers
    /// compare them between a run in which everyone watches and one in which everyone skips.
    pub fn mark(&mut self, label: impl Into<String>) {
        self.marks.push(label.into());
    }

    /// Makes this the last tick, and stops whatever is playing.
    pub fn finish(&mut self) {
        *self.finished = true;
        self.ledger.stop_all();
    }

    /// Finishes the game on the first tick on which no scene is left playing or waiting. Transmissions that were played
    /// before this tick are stopped, and none is taken after it. It needs engine rules 2.
    pub fn finish_after_scenes(&mut self) -> Result<(), PlayError> {
        self.ledger.wind_down()
    }

    pub(crate) fn queue_changes(&mut self) {
        let changes = &self.ledger.changes()[self.changes_seen..];
        self.changes_seen += changes.len();
        self.events.extend(changes.iter().filter_map(|change| match change {
            Change::Ended(ending) => Some(Event::SceneEnded(ending.clone())),
            Change::Left(player) => Some(Event::Left(*player)),
            Change::Returned(player) => Some(Event::Returned(*player)),
            Change::Beat(beat) => Some(Event::Beat(beat.clone())),
            Change::Answered(answer) => Some(Event::Answered(answer.clone())),
            Change::Started(_) | Change::Queued(_) | Change::Skipped { .. } | Change::Voted { .. } => None,
        }));
    }
}
