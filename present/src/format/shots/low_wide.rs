//! `low_wide`: beside the subject, near the ground.

use super::rigs::{self, KEYS};
use super::{Reader, ShotKind};
use crate::SubjectShot;
use crate::format::key::Key;

pub(super) const BOOM: [Key; 3] = rigs::boom(9.0, 0.7, 48.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "low_wide",
    what: "this shot",
    help: "The camera stands beside the subject's line of travel, on the clearer side.",
    keys: &[&BOOM, &[KEYS]],
    read: Reader::Rig(|table, reading| rigs::plain(SubjectShot::LowWide, &BOOM, table, reading)),
};
