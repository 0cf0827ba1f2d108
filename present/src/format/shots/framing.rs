//! What the framings of one or two people share.

use std::sync::Arc;

use super::ShotReading;
use super::common::{self, FOV, PUSH, ROLL, STYLE, SUBJECT};
use crate::camera::action::Side;
use crate::camera::framing::{Framing, Tweak};
use crate::filming::pair_take::Framed;
use crate::filming::shot::{Flourish, ShotCamera};
use crate::format::cast::Cast;
use crate::format::key::{Among, Key, Shape};
use crate::read::Table;
use crate::subject_names::NameId;

pub(super) const BETWEEN: Key =
    Key::new("between", Shape::Names(Among::Subjects, 2, 2), "The two who face each other.").required();
/// For a framing that can be of someone alone.
pub(super) const MAYBE_BETWEEN: Key =
    BETWEEN.optional().with_help("The subject and whom they face. Without it, the subject is seen from the front.");
pub(super) const LENS: Key = FOV.or_else("the framing's own").with_example(35.0);
pub(super) const RISE: Key =
    Key::new("rise", Shape::Number(-30.0, 60.0), "How many degrees higher the camera stands.").or_number(0.0);
pub(super) const SIZE: Key =
    Key::new("size", Shape::Number(0.05, 0.9), "The share of the picture's height that the subject's head takes.")
        .or_else("the framing's own")
        .with_example(0.3)
        .since_0_2();
/// The keys that every framing ends with.
pub(super) const DIRECTION: &[Key] = &[PUSH, ROLL, STYLE];

/// `between` is the framing's own key for the pair.
pub(super) fn read(
    framing: Framing,
    between: &Key,
    table: &Table<'_>,
    reading: &mut ShotReading<'_, '_>,
) -> Option<Arc<dyn ShotCamera>> {
    let cast = &mut reading.draft.cast;
    let side = common::side(table);
    let fov_degrees = LENS.given_number(table).map(|fov| fov as f32);
    let size = SIZE.given_number(table).map(|size| size as f32);
    let tweak = Tweak { rise: RISE.number(table) as f32, fov_degrees, size, ..Tweak::default() };
    let (flourish, is_drama) = (common::flourish(table), common::is_drama(table));

    let pair = between.get(table);
    if pair.is_none() && between.is_required {
        return None;
    }
    // A framing of both needs no subject, as long as it has the pair.
    let subject =
        if framing.shows_both() && pair.is_some() { SUBJECT.optional().get(table) } else { Some(SUBJECT.get(table)?) };
    let named = subject.map(|name| cast.subject(name));
    let pair = match pair {
        Some(list) => cast.subjects(list, between.count())?.try_into().ok()?,
        None => [named??; 2],
    };
    let named = named.unwrap_or(Some(pair[0]))?;
    let Some(index) = pair.iter().position(|member| *member == named) else {
        subject?.error("conflict", "`subject` must be one of the two in `between`");
        return None;
    };
    // A point of view is named for whose eyes it looks through, and shows the other.
    let shown = if framing == Framing::PointOfView { pair[1 - index] } else { named };
    Some(Arc::new(Framed { tweak, flourish, is_drama, ..framed(framing, pair, shown, side, cast) }))
}

/// `side` is for the order of `between`.
pub(super) fn framed(
    framing: Framing,
    between: [NameId; 2],
    subject: NameId,
    side: Option<Side>,
    cast: &mut Cast<'_>,
) -> Framed {
    let partner = between.into_iter().find(|member| *member != subject);
    let pair = cast.pair(between, side);
    let side = side.map(|side| if subject == between[0] { side } else { side.reversed() });
    Framed {
        framing,
        subject,
        partner,
        pair,
        side,
        tweak: Tweak::default(),
        flourish: Flourish::default(),
        is_drama: false,
    }
}
