//! `look_at`: an anchor, with the subject kept in the picture.

use super::rigs::{self, KEYS};
use super::{Reader, ShotKind, ShotReading};
use crate::SubjectShot;
use crate::format::cast::ANCHOR;
use crate::format::key::Key;
use crate::read::Table;
use crate::rig::Rig;
use crate::rig::subject::SubjectRig;

pub(super) const BOOM: [Key; 3] = rigs::boom(11.0, 3.0, 42.0);
const FRAMED: Key = Key::new("anchor", ANCHOR, "What the camera frames.").required();

pub(super) const KIND: ShotKind = ShotKind {
    name: "look_at",
    what: "this shot",
    help: "The camera stands beyond the subject as seen from an anchor, which it frames. The subject stays in the picture.",
    keys: &[&[FRAMED], &BOOM, &[KEYS]],
    read: Reader::Rig(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Rig> {
    let rig = SubjectRig::new(SubjectShot::LookAt, rigs::numbers(&BOOM, table, reading));
    let anchor = reading.draft.cast.anchor(FRAMED.get(table)?)?;
    Some(Rig::Subject(SubjectRig { anchor: Some(anchor), ..rig }))
}
