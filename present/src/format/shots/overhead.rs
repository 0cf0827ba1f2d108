//! `overhead`: high above the subject.

use super::rigs::{self, KEYS};
use super::{Reader, ShotKind};
use crate::SubjectShot;
use crate::format::key::Key;

pub(super) const BOOM: [Key; 3] = rigs::boom(14.0, 16.0, 50.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "overhead",
    what: "this shot",
    help: "The camera stands high above the subject, and behind.",
    keys: &[&BOOM, &[KEYS]],
    read: Reader::Rig(|table, reading| rigs::plain(SubjectShot::Overhead, &BOOM, table, reading)),
};
