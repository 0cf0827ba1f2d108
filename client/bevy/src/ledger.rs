//! The shared record of scenes, and the clock of a game that is played alone.

use std::time::Duration;

use bevy::prelude::*;
use intercut_sim::{Change, Ledger, PlayOptions, PlayerId, PlayerSet, TICKS_PER_SECOND};

use crate::Cutscenes;
use crate::cutscenes::Presenting;

const TICK: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND as u64);

/// Which scenes are playing, and for whom. With the game's own netcode it is part of the game's state: register it for
/// rollback and for the checksum. In a match it is a copy of the session's.
#[derive(Resource, Clone, Debug, PartialEq, Eq, Hash, Deref, DerefMut)]
pub struct SceneLedger(pub Ledger);

impl Default for SceneLedger {
    /// For one player.
    fn default() -> Self {
        Self(Ledger::new(PlayerId::FIRST.into()).with_newest_rules(0))
    }
}

/// Who is at this screen, and where its clock stands. Whoever steps the ledger sets it.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Viewing {
    /// A spectator has none.
    pub seat: Option<PlayerId>,
    /// The name of every seat.
    pub seat_names: Vec<String>,
    /// How far the clock has gone from the ledger's tick toward the next, from 0 to 1.
    pub fraction: f32,
    /// How fast it runs: 1 as a rule, and 0 in a pause.
    pub speed: f32,
    /// Whether the game has caught up. Until it has, its ticks are the past, and nothing is shown or heard of them.
    pub is_live: bool,
}

impl Default for Viewing {
    fn default() -> Self {
        Self { seat: Some(PlayerId::FIRST), seat_names: Vec::new(), fraction: 0.0, speed: 1.0, is_live: true }
    }
}

/// Plays a scene on the next tick, in a game that is played alone. It waits for the scenes to load.
#[derive(Message, Clone, Debug)]
pub struct PlayScene {
    scene: String,
    options: PlayOptions,
}

impl PlayScene {
    /// The scene with this id.
    pub fn new(scene: impl Into<String>) -> Self {
        Self { scene: scene.into(), options: PlayOptions::new() }
    }

    /// Gives it a place in the queue, a cast or values.
    #[must_use]
    pub fn with_options(self, options: PlayOptions) -> Self {
        Self { options, ..self }
    }
}

/// A start, a beat, an answer or an end. It is not sent under the game's own netcode, whose step reads the ledger.
#[derive(Message, Clone, Debug, Deref)]
pub struct SceneChange(pub Change);

/// It is there while the plugin steps the ledger.
#[derive(Resource, Default)]
pub(crate) struct OwnClock {
    /// The time since the last tick. There is none before the first.
    since_tick: Option<Duration>,
    asked: Vec<PlayScene>,
}

pub(crate) fn step_alone(
    time: Res<Time<Virtual>>,
    mut clock: ResMut<OwnClock>,
    mut ledger: ResMut<SceneLedger>,
    mut presenting: Presenting,
    mut asked: MessageReader<PlayScene>,
    mut changes: MessageWriter<SceneChange>,
) {
    clock.asked.extend(asked.read().cloned());
    if presenting.cutscenes.scenes().is_none() {
        return;
    }
    let mut since_tick = clock.since_tick.map_or(TICK, |since| since + time.delta());
    while since_tick >= TICK {
        since_tick -= TICK;
        ledger.begin_tick();
        for command in presenting.cutscenes.frame().commands() {
            ledger.command(PlayerId::FIRST, command);
        }
        ledger.end_records();
        for request in clock.asked.drain(..) {
            if let Err(cause) = play(&request, &presenting.cutscenes, &mut ledger) {
                error!("the scene {:?} was not played: {cause}", request.scene);
            }
        }
        changes.write_batch(ledger.changes().iter().cloned().map(SceneChange));
        if since_tick >= TICK {
            presenting.catch_up(&ledger);
        }
    }
    clock.since_tick = Some(since_tick);
    presenting.viewing.fraction = since_tick.div_duration_f32(TICK);
    presenting.viewing.speed = time.effective_speed();
}

fn play(request: &PlayScene, cutscenes: &Cutscenes, ledger: &mut Ledger) -> Result {
    let scene = cutscenes.scenes().and_then(|scenes| scenes.get(&request.scene)).ok_or("there is none with that id")?;
    ledger.play_with(scene.rule(), PlayerSet::ALL, &request.options)?;
    Ok(())
}
