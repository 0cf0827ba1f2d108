//! `chase`: behind the subject.

use super::rigs::{self, KEYS};
use super::{Reader, ShotKind};
use crate::SubjectShot;
use crate::format::key::Key;

pub(super) const BOOM: [Key; 3] = rigs::boom(7.0, 2.2, 62.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "chase",
    what: "this shot",
    help: "The camera stands behind the subject's heading.",
    keys: &[&BOOM, &[KEYS]],
    read: Reader::Rig(|table, reading| rigs::plain(SubjectShot::Chase, &BOOM, table, reading)),
};
