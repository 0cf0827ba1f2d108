//! Keys that kinds of several families have.

use crate::camera::action::Side;
use crate::filming::shot::Flourish;
use crate::format::key::{Among, Key, Shape, words};
use crate::read::Table;

/// The most names in one list.
pub(super) const MAX_NAMES: usize = 256;

pub(super) const SUBJECT: Key = Key::new("subject", Shape::Name(Among::Subjects), "Who is filmed.").required();
pub(super) const FOV: Key = Key::new("fov", Shape::FOV, "The picture's vertical angle, in degrees.");
pub(super) const SIDE: Key =
    Key::new("side", Shape::Sign, "1 puts the first name in `between` on the left, and -1 on the right.")
        .or_else("the clearer side")
        .with_presets(&[("first on the left", "1"), ("first on the right", "-1")]);

pub(super) const PUSH: Key = Key::new(
    "push",
    Shape::Number(-2.0, 0.8),
    "The share of the way to its subject that the camera moves during the shot. Below 0, it pulls back.",
)
.or_number(0.0)
.since_0_2();
pub(super) const ROLL: Key =
    Key::new("roll", Shape::Number(-180.0, 180.0), "How far the picture is tilted, in degrees.")
        .or_number(0.0)
        .since_0_2();

const STYLES: &[(&str, bool)] = &[("plain", false), ("drama", true)];
pub(super) const STYLE: Key = Key::new(
    "style",
    Shape::Word(|| words(STYLES)),
    "With `drama`, it gives way to a shot of both when the pair walk together, or one has moved.",
)
.or_word("plain")
.since_0_2();

pub(super) fn is_drama(table: &Table<'_>) -> bool {
    STYLE.choice(table, STYLES).unwrap_or(false)
}

pub(super) fn flourish(table: &Table<'_>) -> Flourish {
    Flourish { push: PUSH.number(table) as f32, roll_degrees: ROLL.number(table) as f32 }
}

pub(super) fn side(table: &Table<'_>) -> Option<Side> {
    let value = SIDE.get(table)?;
    match value.number_in(-1e9..=1e9)? {
        1.0 => Some(Side::FirstOnLeft),
        -1.0 => Some(Side::FirstOnRight),
        _ => {
            value.error("bad-value", "`side` must be 1 or -1");
            None
        }
    }
}
