//! Between our values and JavaScript's.

use intercut_sim::limits::MAX_PLAYERS;
use intercut_sim::{PlayerId, PlayerSet};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsError, JsValue};

pub(crate) type Result<T = ()> = std::result::Result<T, JsError>;

/// `what` names it in an error.
pub(crate) fn import<T: DeserializeOwned>(value: JsValue, what: &str) -> Result<T> {
    let wrong = |error: serde_wasm_bindgen::Error| {
        JsError::new(&format!("{what}: {}", error.to_string().trim_start_matches("Error: ")))
    };
    serde_wasm_bindgen::from_value(value).map_err(wrong)
}

pub(crate) fn export(value: &impl Serialize) -> Result<JsValue> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true))?)
}

/// It is written as a `Uint8Array`.
pub(crate) struct Bytes<'a>(pub(crate) &'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

pub(crate) fn player(seat: f64) -> Result<PlayerId> {
    let player = (seat >= 0.0 && seat.fract() == 0.0).then(|| PlayerId::new(seat as usize)).flatten();
    player.ok_or_else(|| JsError::new(&format!("there is no seat {seat}: they run from 0 to {}", MAX_PLAYERS - 1)))
}

pub(crate) fn players(seats: &[f64]) -> Result<PlayerSet> {
    seats.iter().map(|seat| player(*seat)).collect()
}

pub(crate) fn seats(players: PlayerSet) -> Vec<usize> {
    players.iter().map(PlayerId::index).collect()
}
