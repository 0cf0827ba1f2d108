//! `orbit`: circling the subject.

use super::rigs::{self, BEARING, KEYS};
use super::{Reader, ShotKind, ShotReading};
use crate::SubjectShot;
use crate::format::key::{Key, Shape};
use crate::read::Table;
use crate::rig::Rig;
use crate::rig::subject::SubjectRig;

pub(super) const BOOM: [Key; 3] = rigs::boom(8.0, 3.0, 55.0);
pub(super) const RATE: Key =
    Key::new("rate", Shape::Number(-720.0, 720.0), "Degrees a second, on average.").or_number(40.0);
const START: Key = BEARING.with_help("Where it starts, in degrees round the subject: 0 is south and 90 east.");

pub(super) const KIND: ShotKind = ShotKind {
    name: "orbit",
    what: "this shot",
    help: "The camera circles the subject, eased so that it comes to rest as the shot ends.",
    keys: &[&[RATE, START], &BOOM, &[KEYS]],
    read: Reader::Rig(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Rig> {
    let orbit = (rigs::bearing(table), RATE.number(table) as f32);
    Some(Rig::Subject(SubjectRig {
        orbit,
        ..SubjectRig::new(SubjectShot::Orbit, rigs::numbers(&BOOM, table, reading))
    }))
}
