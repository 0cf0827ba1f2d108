//! Everything that a simulation starts from, in a form that needs no knowledge of the game.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;

use crate::limits::{MAX_NAME_BYTES, MAX_PLAYERS, MAX_SCENE_LENGTH, MAX_SETUP_BYTES};
use crate::{ENGINE_RULES, Game, NEWEST_ENGINE_RULES, PlayerId, PlayerSet, SceneRule, SetupError, Ticks, codec};

/// A game and the versions of its rules. A machine can take part in a match only if it runs those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameId {
    name: String,
    rules: u32,
    engine_rules: u32,
}

impl GameId {
    /// The id of `G` at the oldest rules that this build runs.
    pub fn of<G: Game>() -> Self {
        Self::new(G::NAME, G::RULES, ENGINE_RULES)
    }

    /// The id of `G` at the newest rules that this build runs.
    pub fn newest<G: Game>() -> Self {
        Self::new(G::NAME, G::NEWEST_RULES, NEWEST_ENGINE_RULES)
    }

    /// Whether it is of the same game as these two, with rules from the first's to the second's.
    pub fn is_within(&self, oldest: &Self, newest: &Self) -> bool {
        self.name == oldest.name
            && (oldest.rules..=newest.rules).contains(&self.rules)
            && (oldest.engine_rules..=newest.engine_rules).contains(&self.engine_rules)
    }

    /// An id read from a file or a peer.
    pub fn new(name: impl Into<String>, rules: u32, engine_rules: u32) -> Self {
        Self { name: name.into(), rules, engine_rules }
    }

    /// [`Game::NAME`].
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The version of the game's own rules.
    pub fn rules(&self) -> u32 {
        self.rules
    }

    /// The version of the engine's rules.
    pub fn engine_rules(&self) -> u32 {
        self.engine_rules
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} (game rules {}, engine rules {})", self.name, self.rules, self.engine_rules)
    }
}

/// A place for one player. Its name is for people to read, and is not hashed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seat {
    name: String,
    human: bool,
}

impl Seat {
    /// A seat that someone connects to.
    pub fn human(name: impl Into<String>) -> Self {
        Self { name: name.into(), human: true }
    }

    /// A seat that the game plays. It is never in an audience.
    pub fn computer(name: impl Into<String>) -> Self {
        Self { name: name.into(), human: false }
    }

    /// The seat's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether someone connects to it.
    pub fn is_human(&self) -> bool {
        self.human
    }
}

/// The seats, the seed, the scenes' rules and the game's own setup.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario {
    game: GameId,
    setup: Vec<u8>,
    seed: u64,
    seats: Vec<Seat>,
    scenes: Vec<SceneRule>,
}

impl Scenario {
    /// A scenario of `G`, as yet without seats or scenes.
    pub fn new<G: Game>(setup: &G::Setup) -> Result<Self, SetupError> {
        let setup = codec::encode_compact(setup).map_err(SetupError::new)?;
        Ok(Self::from_encoded(GameId::of::<G>(), setup))
    }

    /// The same from the bytes that [`encoded_setup`](Self::encoded_setup) gave.
    pub fn from_encoded(game: GameId, setup: Vec<u8>) -> Self {
        Self { game, setup, seed: 0, seats: Vec::new(), scenes: Vec::new() }
    }

    /// Sets the seed of the random numbers, which is otherwise 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the version of the game's rules, which is otherwise [`Game::RULES`].
    #[must_use]
    pub fn with_game_rules(mut self, rules: u32) -> Self {
        self.game.rules = rules;
        self
    }

    /// Asks for engine rules no older than these. Version 2 is needed to queue a cutscene or to finish after the scenes.
    /// A scene that needs it asks by itself.
    #[must_use]
    pub fn with_engine_rules(mut self, rules: u32) -> Self {
        self.game.engine_rules = self.game.engine_rules.max(rules);
        self
    }

    /// Puts a value after the setup's bytes, for a game whose newer rules need more than its `Setup` type can hold. It
    /// is hashed with the setup, and brings engine rules 2.
    pub fn with_setup_extension(mut self, extension: &impl Serialize) -> Result<Self, SetupError> {
        self.setup.extend(codec::encode_compact(extension).map_err(SetupError::new)?);
        Ok(self.with_engine_rules(2))
    }

    /// Adds the next seat.
    #[must_use]
    pub fn with_seat(mut self, seat: Seat) -> Self {
        self.seats.push(seat);
        self
    }

    /// Adds a scene that the game may play.
    #[must_use]
    pub fn with_scene(mut self, scene: SceneRule) -> Self {
        if scene.engine_rules() > ENGINE_RULES {
            self = self.with_engine_rules(scene.engine_rules());
        }
        self.scenes.push(scene);
        self
    }

    /// Adds several scenes.
    #[must_use]
    pub fn with_scenes(self, scenes: impl IntoIterator<Item = SceneRule>) -> Self {
        scenes.into_iter().fold(self, Self::with_scene)
    }

    /// The game that it is for.
    pub fn game(&self) -> &GameId {
        &self.game
    }

    /// The game's own setup, as bytes.
    pub fn encoded_setup(&self) -> &[u8] {
        &self.setup
    }

    /// The seed of the random numbers.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The seats, in the order of their [`PlayerId`]s.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// The name of a player's seat, or an empty string if there is no such seat.
    pub fn seat_name(&self, player: PlayerId) -> &str {
        self.seats.get(player.index()).map_or("", Seat::name)
    }

    /// Every seat.
    pub fn players(&self) -> PlayerSet {
        PlayerSet::ALL.iter().take(self.seats.len()).collect()
    }

    /// The human seats.
    pub fn humans(&self) -> PlayerSet {
        self.players().iter().filter(|player| self.seats[player.index()].human).collect()
    }

    /// The scenes, in the order in which they were added.
    pub fn scenes(&self) -> &[SceneRule] {
        &self.scenes
    }

    /// Checks all that can be checked without knowing the game.
    pub fn check(&self) -> Result<(), SetupError> {
        let fail = |message: String| Err(SetupError::new(message));
        if !(1..=MAX_PLAYERS).contains(&self.seats.len()) {
            return fail(format!("a match has from 1 to {MAX_PLAYERS} seats, and this one has {}", self.seats.len()));
        }
        if self.setup.len() > MAX_SETUP_BYTES {
            return fail(format!("the setup is over the limit of {} MiB", MAX_SETUP_BYTES >> 20));
        }
        let mut names = self.seats.iter().map(Seat::name).chain(self.scenes.iter().map(SceneRule::id));
        if self.game.name.len() > MAX_NAME_BYTES || names.any(|name| name.len() > MAX_NAME_BYTES) {
            return fail(format!("the name of a game, seat or scene is over the limit of {MAX_NAME_BYTES} bytes"));
        }
        let mut ids = BTreeSet::new();
        for scene in &self.scenes {
            if scene.length() == Ticks::ZERO || scene.length() > MAX_SCENE_LENGTH {
                return fail(format!("scene {:?} must last from one tick to one hour", scene.id()));
            }
            if let Some(fault) = scene.story_fault() {
                return fail(format!("scene {:?} cannot be played: {fault}", scene.id()));
            }
            if !ids.insert(scene.id()) {
                return fail(format!("two scenes are named {:?}", scene.id()));
            }
        }
        Ok(())
    }
}
