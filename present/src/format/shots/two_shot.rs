//! `two_shot`: both whole.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, BETWEEN, LENS, RISE};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;

pub(super) const KIND: ShotKind = ShotKind {
    name: "two_shot",
    what: "this shot",
    help: "It shows both whole, on the thirds unless they stand too close for that.",
    keys: &[
        &[
            SUBJECT.optional().with_help("One of the two. It is whom the shot falls back to."),
            BETWEEN,
            SIDE,
            LENS,
            RISE,
        ],
        framing::DIRECTION,
    ],
    read: Reader::Camera(|table, reading| framing::read(Framing::TwoShot, &BETWEEN, table, reading)),
};
