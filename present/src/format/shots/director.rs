//! `director`: shots on one subject that are chosen as play unfolds.

use std::sync::Arc;

use super::common::{MAX_NAMES, SUBJECT};
use super::{Reader, ShotKind, ShotReading, chase, flyby, look_at, low_wide, orbit, overhead, rigs};
use crate::filming::director_take::Directed;
use crate::filming::shot::ShotCamera;
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;
use crate::rig::Numbers;
use crate::rig::subject::SubjectRig;
use crate::{Bearing, SubjectShot};

const LANDMARKS: Key =
    Key::new("landmarks", Shape::Names(Among::Subjects, 0, MAX_NAMES), "What it may cut to when the subject is near.");
const SCRIPT: Key = Key::new("script", Shape::Text, "A `.rhai` file in the map's folder that chooses the shots.")
    .or_else("the built-in rules");

pub(super) const KIND: ShotKind = ShotKind {
    name: "director",
    what: "a director",
    help: "A director cuts between the shots on one subject as play unfolds.",
    keys: &[&[SUBJECT, LANDMARKS, SCRIPT]],
    read: Reader::Camera(read),
};

/// A shot as it is with none of its keys written.
fn default_rig(shot: SubjectShot, bearing: Bearing) -> SubjectRig {
    let boom = match shot {
        SubjectShot::Chase => &chase::BOOM,
        SubjectShot::LowWide => &low_wide::BOOM,
        SubjectShot::Orbit => &orbit::BOOM,
        SubjectShot::Flyby => &flyby::BOOM,
        SubjectShot::Overhead => &overhead::BOOM,
        SubjectShot::LookAt => &look_at::BOOM,
    };
    let orbit = (bearing, orbit::RATE.default_number() as f32);
    SubjectRig { orbit, ..SubjectRig::new(shot, Numbers::Fixed(rigs::defaults(boom))) }
}

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>> {
    let cast = &mut reading.draft.cast;
    let landmarks = LANDMARKS.get(table).and_then(|list| cast.subjects(list, LANDMARKS.count())).unwrap_or_default();
    let script = SCRIPT.get(table).and_then(|name| cast.script(name));
    Some(Arc::new(Directed { subject: cast.subject(SUBJECT.get(table)?)?, landmarks, script, default_rig }))
}
