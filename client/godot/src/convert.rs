//! Between our values and Godot's.

use std::io;

use godot::classes::FileAccess;
use godot::prelude::*;
use intercut_present::read::Source;
use intercut_present::{Placement, SignalData};
use intercut_sim::{Change, PlayerId, PlayerSet};

/// A dictionary with these keys.
pub(crate) fn table<const N: usize>(entries: [(&str, Variant); N]) -> VarDictionary {
    let mut table = VarDictionary::new();
    for (key, value) in entries {
        table.set(key, &value);
    }
    table
}

/// Null where there is none.
pub(crate) fn optional(value: Option<impl ToGodot>) -> Variant {
    value.map_or(Variant::nil(), |value| value.to_variant())
}

pub(crate) fn list(items: impl IntoIterator<Item = VarDictionary>) -> Variant {
    items.into_iter().map(|item| item.to_variant()).collect::<VarArray>().to_variant()
}

/// The value under a key, if there is one. One of another type is an error.
pub(crate) fn field<T: FromGodot>(table: &VarDictionary, key: &str) -> Result<Option<T>, String> {
    let value = table.get(key).map(|value| value.try_to_relaxed().map_err(|_| format!("`{key}` cannot be {value}")));
    value.transpose()
}

/// An error's message, or an empty text for success.
pub(crate) fn message(outcome: Result<(), String>) -> GString {
    GString::from(&outcome.err().unwrap_or_default())
}

pub(crate) fn seat(player: Option<PlayerId>) -> i32 {
    player.map_or(-1, |player| player.index() as i32)
}

pub(crate) fn seats(players: PlayerSet) -> Variant {
    players.iter().map(|player| seat(Some(player))).collect::<PackedInt32Array>().to_variant()
}

pub(crate) fn transform(position: [f32; 3], [x, y, z, w]: [f32; 4]) -> Transform3D {
    Transform3D::new(Basis::from_quaternion(Quaternion::new(x, y, z, w).normalized()), Vector3::from_array(position))
}

pub(crate) fn camera(placement: &Placement) -> VarDictionary {
    let transform = transform(placement.position(), placement.rotation());
    table([("transform", transform.to_variant()), ("fov", placement.fov_degrees().to_variant())])
}

/// A node that is scaled to nothing has no rotation.
pub(crate) fn rotation(transform: &Transform3D) -> [f32; 4] {
    if !transform.basis.determinant().is_normal() {
        return [0.0, 0.0, 0.0, 1.0];
    }
    let Quaternion { x, y, z, w } = transform.basis.get_quaternion();
    [x, y, z, w]
}

/// Reads through Godot, so that a file in an exported game's pack is found too.
pub(crate) fn open(path: &str) -> io::Result<Source> {
    if !FileAccess::file_exists(path) {
        return Err(io::Error::new(
            io::ErrorKind::NotFound,
            "there is no such file. An export must include it by a filter",
        ));
    }
    Source::from_bytes(path, FileAccess::get_file_as_bytes(path).as_slice())
}

pub(crate) fn data(value: &SignalData) -> Variant {
    match value {
        SignalData::Flag(flag) => flag.to_variant(),
        SignalData::Integer(integer) => integer.to_variant(),
        SignalData::Number(number) => number.to_variant(),
        SignalData::Text(text) => text.to_variant(),
        SignalData::List(items) => items.iter().map(data).collect::<VarArray>().to_variant(),
        SignalData::Table(entries) => {
            let mut table = VarDictionary::new();
            for (key, value) in entries {
                table.set(key.as_str(), &data(value));
            }
            table.to_variant()
        }
        _ => Variant::nil(),
    }
}

/// The name of a change's signal, followed by its arguments.
pub(crate) fn change(change: &Change) -> Option<VarArray> {
    let texts = |texts: &[&str]| texts.iter().map(ToGodot::to_variant).collect::<VarArray>();
    let of_seat = |signal: &str, player| [signal.to_variant(), seat(Some(player)).to_variant()].into_iter().collect();
    Some(match change {
        Change::Started(playing) => texts(&["scene_started", playing.scene().id()]),
        Change::Beat(beat) => texts(&["beat", beat.scene(), beat.name()]),
        Change::Answered(answer) => texts(&["answered", answer.scene(), answer.option()]),
        Change::Ended(ending) => texts(&["scene_ended", ending.scene(), ending.reason().name()]),
        Change::Left(player) => of_seat("player_left", *player),
        Change::Returned(player) => of_seat("player_returned", *player),
        _ => return None,
    })
}
