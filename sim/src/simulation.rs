//! A game and its ledger, stepped turn by turn and hashed after each.

use alloc::collections::VecDeque;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::game::Fixed;
use crate::limits::MAX_SNAPSHOT_BYTES;
use crate::{
    CodecError, Event, Game, GameId, Ledger, Playing, Record, Rng, Scenario, SetupError, Start, StateHash, Step, Tick,
    codec,
};

/// Why a snapshot was not restored. The simulation is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RestoreError {
    /// It is larger than [`MAX_SNAPSHOT_BYTES`].
    #[error("the snapshot is over the limit of {} MiB", MAX_SNAPSHOT_BYTES >> 20)]
    TooLarge,
    /// Its bytes are not this game's state.
    #[error("the snapshot is unreadable: {0}")]
    Unreadable(#[from] CodecError),
    /// It is from a match with another setup.
    #[error("the snapshot is from a match with another setup")]
    OtherSetup,
    /// [`Game::check`] refused it.
    #[error("the snapshot holds an impossible state: {0}")]
    Impossible(#[from] SetupError),
}

/// A running game: the one path from a sealed turn to the next state, live and in replays alike.
pub struct Simulation<G: Game> {
    fixed: Fixed<G>,
    /// Digests of the game's setup, and of the seats and scenes.
    digests: [u64; 2],
    game: G,
    rng: Rng,
    ledger: Ledger,
    finished: bool,
    cache: G::Cache,
    events: VecDeque<Event<G::Order>>,
    marks: Vec<String>,
    snapshot: Vec<u8>,
    game_hash: StateHash,
    hash: StateHash,
}

/// A snapshot's layout. `game_hash` covers the first half, and `hash` both.
type Saved<G> = ((u64, Rng, G), (u64, bool, Ledger));

impl<G: Game> Simulation<G> {
    /// The state before tick 0.
    pub fn start(scenario: &Scenario) -> Result<Self, SetupError> {
        let (id, oldest, newest) = (scenario.game(), GameId::of::<G>(), GameId::newest::<G>());
        if !id.is_within(&oldest, &newest) {
            let is_newer =
                id.name() == G::NAME && (id.rules() > newest.rules() || id.engine_rules() > newest.engine_rules());
            let ours = if is_newer { newest } else { oldest };
            return Err(SetupError::new(format!("it is a match of {id}, and this is {ours}")));
        }
        scenario.check()?;
        // Under engine rules 1, nothing rides after the setup.
        let decoded = codec::decode_compact_start(scenario.encoded_setup());
        let decoded =
            if id.engine_rules() == 1 { decoded.and_then(codec::whole).map(|setup| (setup, &[][..])) } else { decoded };
        let (setup, extension) =
            decoded.map_err(|error| SetupError::new(format!("the game's setup is unreadable: {error}")))?;
        let scenes = scenario.scenes().iter().map(|scene| (scene.id().into(), scene.clone())).collect();
        let fixed = Fixed {
            rules: id.rules(),
            setup,
            extension: extension.into(),
            scenes,
            players: scenario.players(),
            humans: scenario.humans(),
        };
        let staging = codec::encode_compact(&(fixed.players, fixed.humans, &fixed.scenes)).map_err(SetupError::new)?;

        let mut rng = Rng::new(scenario.seed());
        let game = G::start(&mut Start { fixed: &fixed, rng: &mut rng, engine_rules: id.engine_rules() })?;
        let ledger = Ledger::new(fixed.humans);
        let mut sim = Self {
            digests: [xxh3_64_with_seed(scenario.encoded_setup(), scenario.seed()), xxh3_64_with_seed(&staging, 0)],
            ledger: if id.engine_rules() == 1 { ledger } else { ledger.with_newest_rules(scenario.seed()) },
            fixed,
            game,
            rng,
            finished: false,
            cache: G::Cache::default(),
            events: VecDeque::new(),
            marks: Vec::new(),
            snapshot: Vec::new(),
            game_hash: StateHash::from_bits(0),
            hash: StateHash::from_bits(0),
        };
        sim.save(0).map_err(|error| SetupError::new(format!("the game's state cannot be saved: {error}")))?;
        Ok(sim)
    }

    /// Runs the next tick: what is due by time, the turn's records in order, what they caused, and then the game's step. Once the
    /// game has finished this does nothing.
    ///
    /// # Panics
    ///
    /// If the game's state refuses to be serialised, which is a fault in the game.
    pub fn step(&mut self, turn: &[Record]) {
        if !self.finished {
            self.run(turn);
            self.save(self.snapshot.len()).expect("a game's state must always be serialisable");
        }
    }

    /// The same, but it gives away the snapshot from before the tick, and writes the next in `spare`. That saves a copy.
    #[doc(hidden)]
    pub fn step_and_swap(&mut self, turn: &[Record], spare: Vec<u8>) -> Vec<u8> {
        if !self.finished {
            self.run(turn);
        }
        let before = core::mem::replace(&mut self.snapshot, spare);
        self.save(before.len()).expect("a game's state must always be serialisable");
        before
    }

    fn run(&mut self, turn: &[Record]) {
        self.events.clear();
        self.marks.clear();
        self.ledger.begin_tick();
        let mut cx = Step {
            fixed: &self.fixed,
            rng: &mut self.rng,
            ledger: &mut self.ledger,
            finished: &mut self.finished,
            events: &mut self.events,
            marks: &mut self.marks,
            changes_seen: 0,
            is_after_replacement: false,
        };
        for record in turn {
            apply(record, &mut cx);
        }
        cx.ledger.end_records();
        self.game.step(&mut self.cache, &mut cx);
        if *cx.finished || cx.ledger.has_wound_down() || turn.contains(&Record::LastTick) {
            cx.finish();
            self.game.close(&mut self.cache, &mut cx);
        }
    }

    /// The bytes of the whole state. The hashes are taken from these very bytes.
    pub fn snapshot(&self) -> &[u8] {
        &self.snapshot
    }

    /// Goes to the state in a snapshot of this match, earlier or later, with an empty cache.
    pub fn restore(&mut self, snapshot: &[u8]) -> Result<(), RestoreError> {
        if snapshot.len() > MAX_SNAPSHOT_BYTES {
            return Err(RestoreError::TooLarge);
        }
        let ((setup, rng, game), (staging, finished, ledger)) = codec::decode_state::<Saved<G>>(snapshot)?;
        if [setup, staging] != self.digests || ledger.engine_rules() != self.ledger.engine_rules() {
            return Err(RestoreError::OtherSetup);
        }
        // Under rules 1 a playing's scene is three plain fields, and any will do.
        let is_ours = |playing: &Playing| self.fixed.scenes.get(playing.scene().id()) == Some(playing.scene());
        if !ledger.playings().iter().chain(ledger.waiting()).all(|it| it.scene().engine_rules() == 1 || is_ours(it)) {
            return Err(SetupError::new("a scene in it is not one of the match's").into());
        }
        game.check(&self.fixed.setup)?;
        self.rng = rng;
        self.game = game;
        self.finished = finished;
        self.ledger = ledger;
        self.cache = G::Cache::default();
        self.marks.clear();
        Ok(self.save(snapshot.len())?)
    }

    /// The game's state.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The game's setup.
    pub fn setup(&self) -> &G::Setup {
        &self.fixed.setup
    }

    /// Decodes what [rides after the setup](Scenario::with_setup_extension), if anything does.
    pub fn setup_extension<T: DeserializeOwned>(&self) -> Result<Option<T>, CodecError> {
        self.fixed.setup_extension()
    }

    /// The random numbers that the next step will draw from.
    pub fn rng(&self) -> &Rng {
        &self.rng
    }

    /// What is playing, for whom, and what changed on the last tick.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The last tick stepped, or 0 before the first step.
    pub fn tick(&self) -> Tick {
        self.ledger.tick()
    }

    /// The tick that the next step will run.
    pub fn next_tick(&self) -> Tick {
        self.ledger.next_tick()
    }

    /// Whether the last tick has been stepped.
    pub fn is_finished(&self) -> bool {
        self.finished
    }

    /// The hash of all state.
    pub fn hash(&self) -> StateHash {
        self.hash
    }

    /// The hash of all but the ledger. It shows whether a skip left the world alone.
    pub fn game_hash(&self) -> StateHash {
        self.game_hash
    }

    /// The labels that the last step passed to [`Step::mark`].
    pub fn marks(&self) -> &[String] {
        &self.marks
    }

    fn save(&mut self, last_length: usize) -> Result<(), CodecError> {
        // A state seldom grows by more than this in a tick, and one that does is encoded again.
        let room = last_length + last_length / 32 + 64;
        self.snapshot.reserve_exact(room.saturating_sub(self.snapshot.len()));
        self.snapshot.resize(room, 0);
        let world = codec::write_state(&(self.digests[0], &self.rng, &self.game), &mut self.snapshot, 0)?;
        let end = codec::write_state(&(self.digests[1], self.finished, &self.ledger), &mut self.snapshot, world)?;
        self.snapshot.truncate(end);
        self.game_hash = StateHash::from_bits(xxh3_64_with_seed(&self.snapshot[..world], 0));
        self.hash = StateHash::from_bits(xxh3_64_with_seed(&self.snapshot[world..], self.game_hash.to_bits()));
        Ok(())
    }
}

fn apply<G: Game>(record: &Record, cx: &mut Step<'_, G>) {
    match *record {
        Record::Order { player, ref bytes } => {
            if let (true, Ok(order)) = (cx.fixed.players.contains(player), codec::decode_compact(bytes)) {
                cx.queue_changes();
                cx.events.push_back(Event::Order { player, order });
            }
        }
        Record::Skip { player, playing } => cx.ledger.skip(player, playing),
        Record::Left(player) => _ = cx.ledger.leave(player),
        Record::Returned(player) => _ = cx.ledger.rejoin(player),
        Record::Viewer { player, command } if cx.ledger.engine_rules() > 1 => cx.ledger.command(player, command),
        Record::Viewer { .. } | Record::LastTick => {}
    }
}

impl<G: Game> fmt::Debug for Simulation<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Simulation").field("tick", &self.tick()).field("hash", &self.hash).finish_non_exhaustive()
    }
}
