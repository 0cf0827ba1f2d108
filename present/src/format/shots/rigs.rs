//! What the cameras that follow a subject share.

use std::sync::Arc;

use glam::Vec3;

use super::ShotReading;
use super::common::{FOV, SUBJECT};
use super::pacing::TIME;
use crate::camera::curve::Curve;
use crate::filming::rig_take::{Followed, Zone};
use crate::filming::shot::ShotCamera;
use crate::format::key::{Key, Shape};
use crate::format::table::TableFormat;
use crate::format::timeline::AT_IN_SHOT;
use crate::limits::MAX_ENTRIES;
use crate::read::Table;
use crate::rig::subject::SubjectRig;
use crate::rig::{Numbers, Rig};
use crate::{Bearing, SubjectShot};

const SNAP: Key =
    Key::new("snap", Shape::Flag, "Whether the camera opens at rest, and not at the subject's speed.").or_flag(false);
/// The keys of a shot that follows, beside its subject and its rig's own.
pub(super) const FOLLOWING: &[Key] = &[TIME, SNAP];

const DISTANCE: Key = Key::new("distance", Shape::Number(0.1, 1000.0), "How far off the camera stands, in tiles.");
pub(super) const HEIGHT: Key = Key::new("height", Shape::Number(-100.0, 1000.0), "How high it is, in tiles.");
pub(super) const AS_BEFORE: &str = "as in the key before";
const KEY: TableFormat = TableFormat::new(
    "camera key",
    "a key",
    &[&[AT_IN_SHOT, DISTANCE.or_else(AS_BEFORE), HEIGHT.or_else(AS_BEFORE), FOV.or_else(AS_BEFORE)]],
);
pub(super) const KEYS: Key = Key::new(
    "keys",
    Shape::List(&Shape::Table(&KEY), 0, MAX_ENTRIES),
    "Changes to `distance`, `height` and `fov` within the shot.",
);

pub(super) const BEARING: Key =
    Key::new("bearing", Shape::ANGLE, "Where the camera stands, in degrees round the subject: 0 is south and 90 east.")
        .or_number(0.0);
pub(super) const RANGE: Key =
    Key::new("range", Shape::Number(0.5, 1000.0), "How far from the subject the others still count, in tiles.")
        .or_number(14.0);

/// The keys of a camera on a boom, with these defaults.
pub(super) const fn boom(distance: f64, height: f64, fov: f64) -> [Key; 3] {
    [DISTANCE.or_number(distance), HEIGHT.or_number(height), FOV.or_number(fov)]
}

pub(super) fn defaults(three: &[Key; 3]) -> Vec3 {
    three.map(|key| key.default_number() as f32).into()
}

/// A boom's three numbers, and their keys in time.
pub(super) fn numbers(three: &[Key; 3], table: &Table<'_>, reading: &ShotReading<'_, '_>) -> Numbers {
    let keys = reading.timeline().read(&KEYS.list(table), |key| KEY.check(key));
    keyed(three, table, &keys, None)
}

/// Three numbers, and their keys, each with its place on the curve. A key keeps what it leaves out from the one before.
pub(super) fn keyed(
    three: &[Key; 3],
    table: &Table<'_>,
    keys: &[(Option<f64>, Table<'_>)],
    period: Option<f64>,
) -> Numbers {
    let read = |table: &Table<'_>, before: Vec3| {
        Vec3::from_array([0, 1, 2].map(|index| three[index].given_number(table).map_or(before[index], |it| it as f32)))
    };
    let mut last = read(table, defaults(three));
    let mut points = Vec::new();
    for (at, key) in keys {
        last = read(key, last);
        points.extend(at.map(|at| (at, last)));
    }
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    if points.is_empty() { Numbers::Fixed(last) } else { Numbers::Keyed(Curve::new(&points, period)) }
}

pub(super) fn bearing(table: &Table<'_>) -> Bearing {
    Bearing::from_degrees(BEARING.number(table) as f32)
}

/// One of the shots on one subject that has no keys but its boom's.
pub(super) fn plain(
    shot: SubjectShot,
    three: &[Key; 3],
    table: &Table<'_>,
    reading: &ShotReading<'_, '_>,
) -> Option<Rig> {
    Some(Rig::Subject(SubjectRig::new(shot, numbers(three, table, reading))))
}

/// A shot of one rig.
pub(super) fn alone(
    rig: Option<Rig>,
    table: &Table<'_>,
    reading: &mut ShotReading<'_, '_>,
) -> Option<Arc<dyn ShotCamera>> {
    followed(rig.map(|rig| vec![Zone { rig, region: None, lean: None }]), 1.0, table, reading)
}

pub(super) fn followed(
    zones: Option<Vec<Zone>>,
    margin: f32,
    table: &Table<'_>,
    reading: &mut ShotReading<'_, '_>,
) -> Option<Arc<dyn ShotCamera>> {
    let snaps = SNAP.flag(table);
    let subject = reading.draft.cast.subject(SUBJECT.get(table)?)?;
    Some(Arc::new(Followed { subject, zones: zones?, margin, snaps }))
}
