//! Keys that kinds of several families have.

use crate::camera::action::Side;
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;

/// The most names in one list.
pub(super) const MAX_NAMES: usize = 256;

pub(super) const SUBJECT: Key = Key::new("subject", Shape::Name(Among::Subjects), "Who is filmed.").required();
pub(super) const FOV: Key = Key::new("fov", Shape::FOV, "The picture's vertical angle, in degrees.");
pub(super) const SIDE: Key =
    Key::new("side", Shape::Sign, "1 puts the first name in `between` on the left, and -1 on the right.")
        .or_else("the clearer side")
        .with_presets(&[("first on the left", "1"), ("first on the right", "-1")]);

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
