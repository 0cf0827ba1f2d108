//! `close_up`: one face.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, LENS, MAYBE_BETWEEN, RISE};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;

pub(super) const KIND: ShotKind = ShotKind {
    name: "close_up",
    what: "this shot",
    help: "It shows one face as `single` does, about twice as large.",
    keys: &[&[SUBJECT, MAYBE_BETWEEN, SIDE, LENS, RISE, framing::SIZE], framing::DIRECTION],
    read: Reader::Camera(|table, reading| framing::read(Framing::CloseUp, &MAYBE_BETWEEN, table, reading)),
};
