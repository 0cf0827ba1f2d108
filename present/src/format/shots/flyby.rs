//! `flyby`: from a spot that the subject passes.

use super::rigs::{self, KEYS};
use super::{Reader, ShotKind};
use crate::SubjectShot;
use crate::format::key::Key;

pub(super) const BOOM: [Key; 3] = rigs::boom(10.0, 1.6, 45.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "flyby",
    what: "this shot",
    help: "The camera stands still, on a spot ahead of the subject that is fixed at the cut.",
    keys: &[&BOOM, &[KEYS]],
    read: Reader::Rig(|table, reading| rigs::plain(SubjectShot::Flyby, &BOOM, table, reading)),
};
