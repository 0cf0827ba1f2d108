//! `wide`: both, or one, with their surroundings.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, LENS, MAYBE_BETWEEN, RISE};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;

pub(super) const KIND: ShotKind = ShotKind {
    name: "wide",
    what: "this shot",
    help: "It shows both whole, with their surroundings.",
    keys: &[
        &[
            SUBJECT.suggested().with_help("Who is filmed. A wide needs this or `between`."),
            MAYBE_BETWEEN,
            SIDE,
            LENS,
            RISE,
        ],
        framing::DIRECTION,
    ],
    read: Reader::Camera(|table, reading| framing::read(Framing::Wide, &MAYBE_BETWEEN, table, reading)),
};
