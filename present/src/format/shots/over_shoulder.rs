//! `over_shoulder`: one face, past the other's shoulder.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, BETWEEN, LENS, RISE};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;

pub(super) const KIND: ShotKind = ShotKind {
    name: "over_shoulder",
    what: "this shot",
    help: "It shows the subject's face, with the other's head and shoulder at the near edge.",
    keys: &[&[SUBJECT, BETWEEN, SIDE, LENS, RISE, framing::SIZE], framing::DIRECTION],
    read: Reader::Camera(|table, reading| framing::read(Framing::OverShoulder, &BETWEEN, table, reading)),
};
