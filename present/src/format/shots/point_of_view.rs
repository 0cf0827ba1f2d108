//! `point_of_view`: the other, from the subject's eyes.

use super::common::{SIDE, SUBJECT};
use super::framing::{self, BETWEEN, LENS};
use super::{Reader, ShotKind};
use crate::camera::framing::Framing;
use crate::format::key::{Key, Shape};

const RISE: Key = Key::new("rise", Shape::Refused, "a `point_of_view` is at its subject's eyes, so it has no `rise`");

pub(super) const KIND: ShotKind = ShotKind {
    name: "point_of_view",
    what: "this shot",
    help: "It shows the other of the two, from the subject's eyes.",
    keys: &[&[SUBJECT.with_help("Whose eyes it looks through."), BETWEEN, SIDE, LENS, RISE], framing::DIRECTION],
    read: Reader::Camera(|table, reading| framing::read(Framing::PointOfView, &BETWEEN, table, reading)),
};
