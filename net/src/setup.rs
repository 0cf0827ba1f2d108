//! What a host uploads, and every joiner and every log receives.

use intercut_sim::limits::{MAX_PLAYERS, MAX_SETUP_BYTES};
use intercut_sim::{
    ENGINE_RULES, Game, GameId, PlayerSet, Scenario, SceneRule, Seat, SetupError, Simulation, TICKS_PER_SECOND, Tick,
    Ticks,
};

use crate::bytes::{Malformed, Parsed, Put, Reader};
use crate::chain::Chain;
use crate::keyframe::{Checkpoint, Packed};
use crate::limits::MAX_SETUP_ENTRIES;
use crate::{MatchId, NEWEST_PROTOCOL_VERSION, PROTOCOL_VERSION, Speed};

/// A scenario, with the source text of its scenes and the terms of the match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchSetup {
    scenario: Scenario,
    files: Vec<(String, String)>,
    last_tick: Option<Tick>,
    speed: Speed,
    saved: Option<Saved>,
    protocol: u16,
}

/// The state that a resumed match starts from, and what a relay must know of it.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Saved {
    next: Tick,
    connected: PlayerSet,
    packed: Packed,
}

/// A match that starts no later than this cannot run out of ticks.
const LATEST_START: Tick = Tick::new(1 << 30);

impl MatchSetup {
    /// A match at normal speed, which runs until the game finishes.
    pub fn new(scenario: Scenario) -> Self {
        let protocol = if scenario.game().engine_rules() > ENGINE_RULES { 2 } else { PROTOCOL_VERSION };
        Self { scenario, files: Vec::new(), last_tick: None, speed: Speed::NORMAL, saved: None, protocol }
    }

    /// Asks for a protocol no older than this, so that programs which cannot read the files are refused before they
    /// take a seat. A scenario whose rules need a later protocol asks by itself.
    #[must_use]
    pub fn with_protocol(self, version: u16) -> Self {
        Self { protocol: self.protocol.max(version), ..self }
    }

    /// The version of the match's protocol, and of its logs' format.
    pub fn protocol(&self) -> u16 {
        self.protocol
    }

    /// Adds text files for every player, such as the scenes: the name and the text of each. They are no part of any
    /// state hash.
    #[must_use]
    pub fn with_files<'a>(mut self, files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        self.files.extend(files.into_iter().map(|(name, text)| (name.into(), text.into())));
        self
    }

    /// Ends the match after this tick, if the game has not finished by then.
    #[must_use]
    pub fn with_last_tick(self, tick: Tick) -> Self {
        Self { last_tick: Some(tick), ..self }
    }

    /// Lets the match run until the game finishes.
    #[must_use]
    pub fn without_last_tick(self) -> Self {
        Self { last_tick: None, ..self }
    }

    /// Sets how fast the match runs.
    #[must_use]
    pub fn with_speed(self, speed: Speed) -> Self {
        Self { speed, ..self }
    }

    /// Makes the match go on from where a simulation of this scenario stands, as a saved game.
    #[must_use]
    pub fn with_saved<G: Game>(self, sim: &Simulation<G>) -> Self {
        let saved =
            Saved { next: sim.next_tick(), connected: sim.ledger().connected(), packed: Packed::new(sim.snapshot()) };
        Self { saved: Some(saved), ..self }
    }

    /// The first tick that the match runs: 0, unless it is a saved game.
    pub fn first_tick(&self) -> Tick {
        self.saved.as_ref().map_or(Tick::ZERO, |saved| saved.next)
    }

    /// The state before that tick.
    pub fn start<G: Game>(&self) -> Result<Simulation<G>, SetupError> {
        let mut sim = Simulation::start(&self.scenario)?;
        if let Some(saved) = &self.saved {
            saved.packed.restore(&mut sim, saved.next)?;
            if sim.is_finished() || sim.ledger().connected() != saved.connected {
                return Err(SetupError::new("the saved game is over, or is not as its setup says"));
            }
        }
        Ok(sim)
    }

    pub(crate) fn connected_at_start(&self) -> PlayerSet {
        self.scenario.humans() & self.saved.as_ref().map_or(PlayerSet::ALL, |saved| saved.connected)
    }

    pub(crate) fn start_checkpoint(&self, header: &[u8]) -> Checkpoint {
        Checkpoint { next: self.first_tick(), chain: Chain::default().after(header) }
    }

    /// What the simulation starts from.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The name and text of each file, in the order in which they were added. The names come from the
    /// host: they are labels, never paths to open.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, text)| (name.as_str(), text.as_str()))
    }

    /// The tick after which the match ends, whatever the game does.
    pub fn last_tick(&self) -> Option<Tick> {
        self.last_tick
    }

    /// How fast the match runs.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// Checks all that a relay can check.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), SetupError> {
        self.scenario.check()?;
        if self.protocol > NEWEST_PROTOCOL_VERSION {
            return Err(SetupError::new(format!("this build does not speak protocol version {}", self.protocol)));
        }
        if self.scenario.humans().is_empty() {
            return Err(SetupError::new("a match needs a seat for a human player"));
        }
        if let Some(last) = self.last_tick.filter(|last| *last < self.first_tick()) {
            return Err(SetupError::new(format!("it would end on tick {last}, and starts on {}", self.first_tick())));
        }
        if self.files.len().max(self.scenario.scenes().len()) > MAX_SETUP_ENTRIES {
            return Err(SetupError::new(format!("its scenes or files are over the limit of {MAX_SETUP_ENTRIES}")));
        }
        let mut bytes = Vec::new();
        self.put(&mut bytes);
        if bytes.len() > MAX_SETUP_BYTES {
            let (size, limit) = (bytes.len(), MAX_SETUP_BYTES >> 20);
            return Err(SetupError::new(format!("a setup of {size} bytes is over the limit of {limit} MiB")));
        }
        Ok(())
    }

    pub(crate) fn put<'a>(&self, out: &'a mut Vec<u8>) -> &'a mut Vec<u8> {
        let scenario = &self.scenario;
        put_game(out, scenario.game())
            .number(TICKS_PER_SECOND)
            .number(self.speed.percent())
            .optional(self.last_tick, Put::tick)
            .number(scenario.seed())
            .list(scenario.seats(), |out, seat| out.run(seat.name()).byte(seat.is_human()))
            .list(scenario.scenes(), |out, scene| {
                out.run(scene.id()).number(scene.length().get()).byte(scene.skippable())
            })
            .run(scenario.encoded_setup())
            .list(&self.files, |out, (name, text)| out.run(name).run(text))
            .optional(self.saved.as_ref(), |out, saved| {
                out.tick(saved.next).players(saved.connected).run(&saved.packed.0)
            });
        // A setup always ends its message or its record, so what later protocols add can follow it.
        if self.protocol > PROTOCOL_VERSION {
            out.number(self.protocol).each(scenario.scenes(), |out, scene| out.run(scene.encoded_story()));
        }
        out
    }

    pub(crate) fn read(reader: &mut Reader<'_>) -> Parsed<Self> {
        let game = read_game(reader)?;
        if reader.number::<u32>()? != TICKS_PER_SECOND {
            return Err(Malformed("the tick rate is not 20"));
        }
        let speed = Speed::read(reader)?;
        let last_tick = reader.optional(Reader::tick)?;
        let seed = reader.number()?;
        let seats = reader.list(MAX_PLAYERS, |reader| {
            let name = reader.name()?;
            Ok(if reader.flag()? { Seat::human(name) } else { Seat::computer(name) })
        })?;
        let mut scenes = reader.list(MAX_SETUP_ENTRIES, |reader| {
            Ok(SceneRule::new(reader.name()?, Ticks::new(reader.number()?)).with_skippable(reader.flag()?))
        })?;
        let scenario = Scenario::from_encoded(game, reader.run()?.to_vec()).with_seed(seed);
        let scenario = seats.into_iter().fold(scenario, Scenario::with_seat);
        let files = reader.list(MAX_SETUP_ENTRIES, |reader| Ok((reader.text()?.into(), reader.text()?.into())))?;
        let saved = reader.optional(|reader| {
            let next = Some(reader.tick()?)
                .filter(|next| *next <= LATEST_START)
                .ok_or(Malformed("a saved game is too long"))?;
            Ok(Saved { next, connected: reader.players()?, packed: Packed(reader.run()?.into()) })
        })?;
        let mut protocol = PROTOCOL_VERSION;
        if !reader.0.is_empty() {
            protocol =
                Some(reader.number()?).filter(|it| *it == 2).ok_or(Malformed("a setup is of an unknown protocol"))?;
            let with_story = |scene: SceneRule| {
                scene.with_encoded_story(reader.run()?).map_err(|_| Malformed("a scene is unreadable"))
            };
            scenes = scenes.into_iter().map(with_story).collect::<Parsed<_>>()?;
        }
        if scenes.iter().any(|scene| scene.engine_rules() > scenario.game().engine_rules().max(ENGINE_RULES)) {
            return Err(Malformed("a scene needs later rules than its match has"));
        }
        Ok(Self { scenario: scenario.with_scenes(scenes), files, last_tick, speed, saved, protocol })
    }
}

/// The first record of a log, byte for byte the same in every copy.
pub(crate) fn encode_header(id: MatchId, setup: &MatchSetup) -> Vec<u8> {
    let mut bytes = id.0.to_vec();
    setup.put(&mut bytes);
    bytes
}

pub(crate) fn decode_header(bytes: &[u8]) -> Parsed<(MatchId, MatchSetup)> {
    Reader::whole(bytes, |reader| Ok((MatchId(reader.array()?), MatchSetup::read(reader)?)))
}

pub(crate) fn put_game<'a>(out: &'a mut Vec<u8>, game: &GameId) -> &'a mut Vec<u8> {
    out.run(game.name()).number(game.rules()).number(game.engine_rules())
}

pub(crate) fn read_game(reader: &mut Reader<'_>) -> Parsed<GameId> {
    Ok(GameId::new(reader.name()?, reader.number()?, reader.number()?))
}
