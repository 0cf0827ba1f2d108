//! The shared record of scenes.

use std::collections::BTreeMap;

use intercut_present::command_bytes;
use intercut_sim::{Change, PlayError, PlayOptions, PlayerId, PlayerSet, TICKS_PER_SECOND, Ticks};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::scenes::Scenes;
use crate::values::{Result, export, import, player, players};

/// Which scenes are playing, and for whom. It is part of the game's state, and the same on every machine.
#[wasm_bindgen]
pub struct Ledger(pub(crate) intercut_sim::Ledger);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Play {
    seats: Option<Vec<f64>>,
    queue: bool,
    priority: i32,
    expires: Option<f64>,
    cast: BTreeMap<String, u64>,
    values: BTreeMap<String, i64>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Told<'a> {
    Started { scene: &'a str },
    Queued { scene: &'a str },
    Skipped { seat: usize },
    Beat { scene: &'a str, name: &'a str },
    Voted { seat: usize, option: &'a str },
    Answered { scene: &'a str, option: &'a str },
    Ended { scene: &'a str, reason: &'a str },
    Left { seat: usize },
    Returned { seat: usize },
}

fn told(change: &Change) -> Option<Told<'_>> {
    Some(match change {
        Change::Started(it) => Told::Started { scene: it.scene().id() },
        Change::Queued(it) => Told::Queued { scene: it.scene().id() },
        Change::Skipped { player, .. } => Told::Skipped { seat: player.index() },
        Change::Beat(it) => Told::Beat { scene: it.scene(), name: it.name() },
        Change::Voted { player, option, .. } => Told::Voted { seat: player.index(), option: option.as_str() },
        Change::Answered(it) => Told::Answered { scene: it.scene(), option: it.option() },
        Change::Ended(it) => Told::Ended { scene: it.scene(), reason: it.reason().name() },
        Change::Left(player) => Told::Left { seat: player.index() },
        Change::Returned(player) => Told::Returned { seat: player.index() },
        _ => return None,
    })
}

#[wasm_bindgen]
impl Ledger {
    /// A ledger before tick 0, for these seats or else for seat 0 alone. Lotteries draw from the seed.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_optional_param_type = "number[]")] seats: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number | bigint")] seed: JsValue,
    ) -> Result<Ledger> {
        let seats =
            import::<Option<Vec<f64>>>(seats, "the seats")?.map_or(Ok(PlayerId::FIRST.into()), |it| players(&it))?;
        let seed = import::<Option<u64>>(seed, "the seed")?.unwrap_or(0);
        Ok(Self(intercut_sim::Ledger::new(seats).with_newest_rules(seed)))
    }

    /// With your own netcode, call this twenty times a second. Then give it the turn's commands and connections, in the
    /// same order on every machine, and call `endRecords`. A stream does all that by itself.
    #[wasm_bindgen(js_name = beginTick)]
    pub fn begin_tick(&mut self) {
        self.0.begin_tick();
    }

    /// Records the `commands` of a seat's frame. A repeat does nothing.
    pub fn command(&mut self, seat: f64, commands: &[u8]) -> Result {
        let player = player(seat)?;
        for command in command_bytes::decode(commands) {
            self.0.command(player, command);
        }
        Ok(())
    }

    /// Records that a seat's connection went or came back.
    #[wasm_bindgen(js_name = setConnected)]
    pub fn set_connected(&mut self, seat: f64, #[wasm_bindgen(js_name = isConnected)] is_connected: bool) -> Result {
        if is_connected {
            self.0.rejoin(player(seat)?);
        } else {
            self.0.leave(player(seat)?);
        }
        Ok(())
    }

    /// Brings what the turn caused. After it, the game's step may play and stop scenes, and reads the changes.
    #[wasm_bindgen(js_name = endRecords)]
    pub fn end_records(&mut self) {
        self.0.end_records();
    }

    /// Plays a scene. Call it in the game's step, on the same tick everywhere. It throws if the scene cannot be played.
    pub fn play(
        &mut self,
        scenes: &Scenes,
        id: &str,
        #[wasm_bindgen(unchecked_optional_param_type = "types.PlayOptions")] options: JsValue,
    ) -> Result {
        let given = import::<Option<Play>>(options, "the options")?.unwrap_or_default();
        let mut options = PlayOptions::new().with_queue(given.queue).with_priority(given.priority);
        if let Some(seconds) = given.expires {
            options = options.with_expiry(Ticks::new((seconds * f64::from(TICKS_PER_SECOND)).ceil() as u32));
        }
        let options = given.cast.into_iter().fold(options, |options, (role, id)| options.with_cast(role, id));
        let options = given.values.into_iter().fold(options, |options, (name, value)| options.with_value(name, value));
        let audience = given.seats.map_or(Ok(PlayerSet::ALL), |seats| players(&seats))?;
        let rule =
            scenes.rules.iter().find(|rule| rule.id() == id).ok_or_else(|| PlayError::UnknownScene(id.into()))?;
        self.0.play_with(rule, audience, &options)?;
        Ok(())
    }

    /// Ends every playing of a scene.
    pub fn stop(&mut self, id: &str) {
        self.0.stop(id);
    }

    /// What has happened on this tick. What a scene leads to must hang on these, since they come whoever watched.
    #[wasm_bindgen(getter, unchecked_return_type = "types.Change[]")]
    pub fn changes(&self) -> Result<JsValue> {
        export(&self.0.changes().iter().filter_map(told).collect::<Vec<_>>())
    }

    /// The tick that it is on.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> u32 {
        self.0.tick().get()
    }

    /// Whether nothing is playing or waiting.
    #[wasm_bindgen(getter, js_name = isIdle)]
    pub fn is_idle(&self) -> bool {
        self.0.is_idle()
    }

    /// Its state, as bytes that are the same on every machine.
    pub fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    /// Goes to a saved state, as for a rollback. If it throws, it is as it was.
    pub fn load(&mut self, saved: &[u8]) -> Result {
        self.0 = intercut_sim::Ledger::load(saved)
            .map_err(|error| JsError::new(&format!("that is no saved ledger: {error}")))?;
        Ok(())
    }
}
