//! `path`: a camera that passes through poses.

use std::sync::Arc;

use super::common::FOV;
use super::pacing::TIME;
use super::{Reader, ShotKind, ShotReading};
use crate::Pose;
use crate::camera::curve::Ease;
use crate::camera::path::{Path, PathKey};
use crate::filming::shot::ShotCamera;
use crate::format::key::{Key, Shape, words};
use crate::format::table::TableFormat;
use crate::format::timeline::{AT_IN_SHOT, Timeline};
use crate::limits::MAX_ENTRIES;
use crate::read::Table;

const EYE: Key = Key::new("eye", Shape::Point, "Where the camera is. It stays 0.35 above the ground.").required();
const TARGET: Key = Key::new("target", Shape::Point, "What it looks at.").required();
const KEY_FOV: Key = FOV.or_else("that of the key before, or 45").with_example(45.0);
const ROLL: Key = Key::new("roll", Shape::ANGLE, "How far the picture is tilted, in degrees.").or_number(0.0);
const EASE: Key = Key::new(
    "ease",
    Shape::Word(|| words(Ease::NAMED)),
    "How it goes on to the next key: on a `smooth` curve; straight, at a steady speed or easing `in` from rest, `out` to rest \
     or both; or with `hold` in a jump.",
)
.or_word("smooth")
.since_0_2();
const KEY: TableFormat = TableFormat::new("path key", "a key", &[&[AT_IN_SHOT, EYE, TARGET, KEY_FOV, ROLL, EASE]]);

const KEYS: Key =
    Key::new("keys", Shape::List(&Shape::Table(&KEY), 1, MAX_ENTRIES), "The poses that the camera passes through.")
        .required();
const PERIOD: Key = Key::new("period", Shape::DURATION, "The seconds after which it loops.").with_example(10.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "path",
    what: "a path",
    help: "The camera passes through poses that you give.",
    keys: &[&[KEYS, PERIOD, TIME]],
    read: Reader::Camera(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>> {
    let period = PERIOD.seconds(table).map(|(_, period)| period);
    let timeline = match period {
        Some(_) => Timeline { within: "loop", end: period, may_touch_end: false, ..reading.timeline() },
        None => reading.timeline(),
    };
    let list = KEYS.get(table)?;
    let entries = timeline.read(&list.list()?, |key| KEY.check(key));
    if entries.is_empty() {
        list.error("bad-value", "a path needs at least one key");
    }
    let mut fov_degrees = KEY_FOV.default_number();
    let mut keys = Vec::new();
    for (at, key) in &entries {
        let [eye, target] =
            [EYE, TARGET].map(|point| Some(point.get(key)?.coordinates::<3>()?.map(|part| part as f32)));
        fov_degrees = KEY_FOV.given_number(key).unwrap_or(fov_degrees);
        let roll = ROLL.number(key);
        let ease = EASE.choice(key, Ease::NAMED).unwrap_or_default();
        if eye.is_some() && eye == target {
            key.error("bad-value", "this key's eye is on its target, so it looks nowhere");
        }
        if let (Some(at), Some(eye), Some(target)) = (*at, eye, target) {
            keys.push(PathKey { at, pose: Pose::new(eye, target, fov_degrees as f32).with_roll(roll as f32), ease });
        }
    }
    if keys.is_empty() { None } else { Some(Arc::new(Path::new(&keys, period))) }
}
