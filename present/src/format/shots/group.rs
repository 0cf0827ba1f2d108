//! `group`: everyone who is named, held in one picture.

use std::sync::Arc;

use super::common::{self, FOV, MAX_NAMES, PUSH, ROLL, SIDE};
use super::{Reader, ShotKind, ShotReading};
use crate::camera::group::Style;
use crate::filming::group_take::Group;
use crate::filming::shot::ShotCamera;
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;

const SUBJECTS: Key =
    Key::new("subjects", Shape::Names(Among::Subjects, 1, MAX_NAMES), "Who is held in the picture.").required();
const SIZE: Key = Key::new("size", Shape::Number(0.05, 1.0), "The share of the picture that they fill.").or_number(0.8);
const GROUP_SIDE: Key =
    SIDE.with_help("1 is the usual side, and -1 the far one.").with_presets(&[("usual", "1"), ("far side", "-1")]);
const LENS: Key = FOV.or_number(32.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "group",
    what: "a group shot",
    help: "The camera stands at right angles to the group's longest spread, far enough to hold every member.",
    keys: &[&[SUBJECTS, SIZE, GROUP_SIDE, LENS, PUSH, ROLL]],
    read: Reader::Camera(read),
};

pub(super) fn default_style() -> Style {
    Style { size: SIZE.default_number() as f32, fov_degrees: LENS.default_number() as f32 }
}

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>> {
    let style = Style { size: SIZE.number(table) as f32, fov_degrees: LENS.number(table) as f32 };
    let side = common::side(table);
    let members = reading.draft.cast.subjects(SUBJECTS.get(table)?, SUBJECTS.count())?;
    Some(Arc::new(Group { members, side, style, flourish: common::flourish(table) }))
}
