//! Shots, as they are read.

use super::reader::Cast;
use super::timing::{self, Timeline};
use crate::camera::path::Path;
use crate::read::{Table, Value};
use crate::{Pose, Seconds};

pub(super) const FRAMINGS: [&str; 6] = ["wide", "two_shot", "over_shoulder", "single", "close_up", "point_of_view"];
/// Kinds that load, but hold the player's own view.
const UNBUILT: [&str; 13] = [
    "conversation",
    "group",
    "chase",
    "low_wide",
    "orbit",
    "flyby",
    "overhead",
    "look_at",
    "director",
    "rail",
    "weighted",
    "priority",
    "follow",
];

#[derive(Clone, Debug)]
pub(crate) struct Shot {
    pub(crate) at: Seconds,
    pub(crate) kind: &'static str,
    pub(crate) path: Option<Path>,
}

pub(super) fn read(entries: &[Value<'_>], end: Option<Seconds>, cast: &mut Cast<'_>) -> Vec<Shot> {
    let entries = Timeline::in_scene("shot", end).read(entries, |table| table);
    let kinds: Vec<_> = ["path"].iter().chain(&FRAMINGS).chain(&UNBUILT).map(|name| (*name, *name)).collect();
    let shots = entries.iter().enumerate().filter_map(|(index, (at, table))| {
        let until = entries.get(index + 1).map_or(end, |next| next.0);
        let kind = table.require("kind")?.choice(&kinds)?;
        let single = ["subject", "anchor"].into_iter().filter_map(|key| table.get(key)).filter(Value::is_text);
        let several = ["between", "subjects", "landmarks"].into_iter().flat_map(|key| table.list(key));
        single.chain(several).for_each(|name| _ = cast.subject(name));
        let path = if kind == "path" {
            Some(read_path(table.clone(), until.zip(*at).map(|(until, at)| until - at))?)
        } else {
            None
        };
        Some(Shot { at: (*at)?, kind, path })
    });
    shots.collect()
}

fn read_path(table: Table<'_>, length: Option<Seconds>) -> Option<Path> {
    let table = table.expecting("a path", &["at", "kind", "blend", "shake", "keys", "period"]);
    let period = table.get("period").and_then(timing::duration);
    let timeline = match period {
        Some(_) => Timeline { within: "loop", ..Timeline::in_scene("key", period) },
        None => Timeline { within: "shot", may_touch_end: true, ..Timeline::in_scene("key", length) },
    };
    let list = table.require("keys")?;
    let entries = timeline.read(&list.list()?, |key| key.expecting("a key", &["at", "eye", "target", "fov", "roll"]));
    if entries.is_empty() {
        list.error("bad-value", "a path needs at least one key");
    }
    let mut fov = 45.0;
    let keys = entries.iter().filter_map(|(at, key)| {
        let [eye, target] =
            ["eye", "target"].map(|name| Some(key.require(name)?.coordinates::<3>()?.map(|part| part as f32)));
        fov = key.get("fov").and_then(|fov| fov.number_in(1.0..=150.0)).unwrap_or(fov);
        let roll = key.get("roll").and_then(|roll| roll.number_in(-3600.0..=3600.0)).unwrap_or(0.0);
        if eye.is_some() && eye == target {
            key.error("bad-value", "this key's eye is on its target, so it looks nowhere");
        }
        Some(((*at)?, Pose::new(eye?, target?, fov as f32).with_roll(roll as f32)))
    });
    let keys: Vec<_> = keys.collect();
    (!keys.is_empty()).then(|| Path::new(&keys, period))
}
