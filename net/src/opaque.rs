//! A game that runs its own state, live or from a log. Its ledger is stepped for it, and is added to its hashes and
//! its snapshots.

use intercut_sim::{ENGINE_RULES, GameId, Ledger, NEWEST_ENGINE_RULES, PlayerId, Record, SetupError, StateHash, Tick};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::MatchSetup;
use crate::bytes::{Parsed, Put, Reader};
use crate::keyframe::Keyframe;

/// What a game must do next. See [`TurnStream::poll`](crate::TurnStream::poll).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Due {
    /// Put the game in its state before tick 0.
    Start,
    /// Load this snapshot, which this player or another gave to `end_turn`.
    Restore(Vec<u8>),
    /// Run one tick with these orders, and then call `end_turn`. The ledger has entered that tick, and its
    /// changes say what happened there. Orders come from other machines, so check them.
    Turn(Vec<(PlayerId, Vec<u8>)>),
}

/// Where a game has been sent, and what it said of that state when it was there.
pub(crate) struct Arrival {
    pub(crate) due: Due,
    pub(crate) hash: StateHash,
    pub(crate) is_finished: bool,
}

/// A snapshot as it is stored and sent.
pub(crate) struct Saved<'a> {
    pub(crate) game_hash: u64,
    pub(crate) is_finished: bool,
    pub(crate) ledger: &'a [u8],
    pub(crate) game: &'a [u8],
}

impl<'a> Saved<'a> {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut bytes = self.game_hash.to_le_bytes().to_vec();
        bytes.byte(self.is_finished).run(self.ledger).raw(self.game);
        bytes
    }

    fn decode(bytes: &'a [u8]) -> Parsed<Self> {
        let mut reader = Reader(bytes);
        let game_hash = u64::from_le_bytes(reader.array()?);
        Ok(Self { game_hash, is_finished: reader.flag()?, ledger: reader.run()?, game: reader.rest() })
    }

    pub(crate) fn hash(&self) -> StateHash {
        StateHash::from_bits(xxh3_64_with_seed(self.ledger, self.game_hash))
    }
}

/// The oldest and the newest rules that a game's clients run.
pub(crate) fn rules_of(game: &str, rules: u32) -> [GameId; 2] {
    [ENGINE_RULES, NEWEST_ENGINE_RULES].map(|engine_rules| GameId::new(game, rules, engine_rules))
}

pub(crate) fn check(setup: &MatchSetup) -> Result<(), SetupError> {
    if setup.scenario().game().engine_rules() > NEWEST_ENGINE_RULES {
        return Err(SetupError::new(format!("{} needs a newer Intercut", setup.scenario().game())));
    }
    if setup.first_tick() > Tick::ZERO {
        return Err(SetupError::new("it starts from a snapshot of a Rust simulation"));
    }
    Ok(())
}

/// Takes the ledger into a turn's tick, and gives the orders.
pub(crate) fn begin_turn(records: Vec<Record>, ledger: &mut Ledger) -> Due {
    let mut orders = Vec::new();
    ledger.begin_tick();
    for record in records {
        match record {
            Record::Order { player, bytes, .. } => orders.push((player, bytes)),
            Record::Skip { player, playing, .. } => ledger.skip(player, playing),
            Record::Viewer { player, command, .. } => ledger.command(player, command),
            Record::Left(player) => _ = ledger.leave(player),
            Record::Returned(player) => _ = ledger.rejoin(player),
            _ => {}
        }
    }
    ledger.end_records();
    Due::Turn(orders)
}

/// Puts the ledger in a keyframe's state, or else at the start.
pub(crate) fn go_to(
    keyframe: Option<&Keyframe>,
    setup: &MatchSetup,
    ledger: &mut Ledger,
) -> Result<Arrival, SetupError> {
    let Some(keyframe) = keyframe.filter(|it| it.checkpoint.next > Tick::ZERO) else {
        check(setup)?;
        let scenario = setup.scenario();
        let fresh = Ledger::new(scenario.humans());
        let has_rules_1 = scenario.game().engine_rules() == ENGINE_RULES;
        *ledger = if has_rules_1 { fresh } else { fresh.with_newest_rules(scenario.seed()) };
        return Ok(Arrival { due: Due::Start, hash: StateHash::from_bits(0), is_finished: false });
    };
    let bytes = keyframe.packed.unpack().map_err(SetupError::new)?;
    let saved = Saved::decode(&bytes).map_err(SetupError::new)?;
    *ledger = Ledger::load(saved.ledger).map_err(SetupError::new)?;
    if ledger.next_tick() != keyframe.checkpoint.next {
        return Err(SetupError::new("a snapshot is of another tick than it says"));
    }
    Ok(Arrival { due: Due::Restore(saved.game.into()), hash: saved.hash(), is_finished: saved.is_finished })
}
