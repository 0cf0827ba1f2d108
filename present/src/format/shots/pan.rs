//! `pan`: the player's own angle and zoom, over someone else.

use std::sync::Arc;

use super::{Reader, ShotKind, ShotReading};
use crate::filming::pan_take::Pan;
use crate::filming::shot::ShotCamera;
use crate::format::cast::ANCHOR;
use crate::format::key::Key;
use crate::read::Table;

const SUBJECT: Key = Key::new("subject", ANCHOR, "Whom or what it glides over.").or_else("whoever speaks");

pub(super) const KIND: ShotKind = ShotKind {
    name: "pan",
    what: "this shot",
    help: "It keeps the player's own angle and zoom, and glides over its subject. It is a transmission's only shot, and \
           there any input ends it.",
    keys: &[&[SUBJECT]],
    read: Reader::Camera(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>> {
    table.note_new_key();
    let subject = match SUBJECT.get(table) {
        Some(value) => Some(reading.draft.cast.anchor(value)?),
        None => None,
    };
    Some(Arc::new(Pan { subject }))
}
