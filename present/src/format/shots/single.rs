//! `single`: one head and its shoulders.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, LENS, MAYBE_BETWEEN, RISE};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;

pub(super) const KIND: ShotKind = ShotKind {
    name: "single",
    what: "this shot",
    help: "It shows one face, with its eyes a third from the top and room in front of it.",
    keys: &[&[SUBJECT, MAYBE_BETWEEN, SIDE, LENS, RISE, framing::SIZE], framing::DIRECTION],
    read: Reader::Camera(|table, reading| framing::read(Framing::Single, &MAYBE_BETWEEN, table, reading)),
};
