//! `priority`: a hero, and as many others as can be held, in order of importance.

use super::common::MAX_NAMES;
use super::rigs::{self, BEARING, KEYS, RANGE};
use super::{Reader, ShotKind, ShotReading};
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;
use crate::rig::Rig;
use crate::rig::fight::Fight;

const MAX_LEVELS: usize = 16;

const BOOM: [Key; 3] = rigs::boom(7.0, 4.0, 45.0);
const LEVELS: Key = Key::new(
    "levels",
    Shape::List(&Shape::Names(Among::Subjects, 1, MAX_NAMES), 1, MAX_LEVELS),
    "Who else to hold, the most important first.",
)
.required();
const MAX_DISTANCE: Key =
    Key::new("max_distance", Shape::Number(0.1, 1000.0), "How far the camera may back off, in tiles.")
        .or_else("twice `distance`")
        .with_example(14.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "priority",
    what: "this shot",
    help: "The camera looks at the subject, turned just enough to frame each level, the lowest first. The subject is \
           always in the picture, and low levels may not be.",
    keys: &[&[LEVELS, MAX_DISTANCE, BEARING, RANGE], &BOOM, &[KEYS]],
    read: Reader::Rig(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Rig> {
    let bearing = rigs::bearing(table);
    let range = RANGE.number(table) as f32;
    let numbers = rigs::numbers(&BOOM, table, reading);
    let max_distance = MAX_DISTANCE.given_number(table).map_or(2.0 * numbers.at(0.0)[0], |most| most as f32);
    let list = LEVELS.get(table)?;
    let levels = list.list()?;
    let mut others = Vec::new();
    for (rank, level) in levels.iter().enumerate() {
        let members = reading.draft.cast.subjects(*level, 1..=MAX_NAMES).unwrap_or_default();
        others.extend(members.into_iter().map(|member| (member, rank.min(MAX_LEVELS) as f32)));
    }
    if !LEVELS.count().contains(&levels.len()) {
        list.error("bad-value", format!("`levels` must have from 1 to {MAX_LEVELS} entries, the most important first"));
    }
    Some(Rig::Fight(Fight { numbers, bearing, range, others, max_distance: Some(max_distance) }))
}
