//! `weighted`: the weighted mean of a hero and others.

use super::common::MAX_NAMES;
use super::rigs::{self, BEARING, KEYS, RANGE};
use super::{Reader, ShotKind, ShotReading};
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;
use crate::rig::Rig;
use crate::rig::fight::Fight;

const BOOM: [Key; 3] = rigs::boom(7.0, 4.0, 45.0);
const SUBJECTS: Key =
    Key::new("subjects", Shape::Names(Among::Subjects, 1, MAX_NAMES), "Who else pulls the picture.").required();
const WEIGHTS: Key = Key::new(
    "weights",
    Shape::List(&Shape::Number(0.0, 1.0), 1, MAX_NAMES),
    "One weight for each of `subjects`. The subject's own is 1.",
)
.or_else("0.5 each")
.with_example(0.5);

pub(super) const KIND: ShotKind = ShotKind {
    name: "weighted",
    what: "this shot",
    help: "The camera looks at the weighted mean of the subject and others. A crowd can pull it off the subject.",
    keys: &[&[SUBJECTS, WEIGHTS, BEARING, RANGE], &BOOM, &[KEYS]],
    read: Reader::Rig(read),
};

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Rig> {
    let bearing = rigs::bearing(table);
    let range = RANGE.number(table) as f32;
    let numbers = rigs::numbers(&BOOM, table, reading);
    let others = reading.draft.cast.subjects(SUBJECTS.get(table)?, SUBJECTS.count())?;
    let weights = WEIGHTS.list(table);
    if let Some(list) = WEIGHTS.get(table).filter(|list| list.is_list() && weights.len() != others.len()) {
        list.error("bad-value", format!("`weights` needs one number for each of the {} in `subjects`", others.len()));
    }
    let weights = weights.iter().map(|weight| WEIGHTS.number_of(*weight).unwrap_or(0.0));
    let weights = weights.chain(std::iter::repeat(WEIGHTS.default_number())).map(|weight| weight as f32);
    Some(Rig::Fight(Fight {
        numbers,
        bearing,
        range,
        others: others.into_iter().zip(weights).collect(),
        max_distance: None,
    }))
}
