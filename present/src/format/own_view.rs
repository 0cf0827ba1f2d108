//! `release` and `leave_view`: when and where a scene gives the player their own view back.

use super::draft::Draft;
use super::key::{Among, Key, Shape};
use super::timeline::{AT, Timeline};
use crate::read::{Finding, Table};
use crate::scene::LeaveView;
use crate::time::{INSTANT, Seconds, shown};

pub(super) const RELEASE: Key = Key::new(
    "release",
    AT.shape,
    "From this time on, the camera, the bars and the lock are given back, while lines and sounds go on.",
)
.since_0_2();
pub(super) const LEAVE_VIEW: Key = Key::new(
    "leave_view",
    Shape::Either(&[Shape::Name(Among::Subjects), Shape::Point, Shape::Flag]),
    "Where the player's own camera is left, even after a skip: a name, a point, or `true` for what the last shot looks at.",
)
.since_0_2();

pub(super) fn release(scene: &Table<'_>, draft: &mut Draft<'_>) -> Option<Seconds> {
    let release = Timeline { may_touch_end: true, ..draft.timeline("release") }.time(RELEASE.get(scene)?, &mut None)?;
    // A conversation cuts for each line, and may well go on past it.
    let mut entries = draft.shots.chunk_by(|a, b| a.entry == b.entry).map(|shots| &shots[0]);
    if let Some(unseen) = entries.find(|shot| shot.at + INSTANT >= release) {
        let message =
            format!("nobody would see this shot, since `release` gives the camera back at {}", shown(release));
        draft.errors.push(Finding::error("past-end", message, unseen.place.clone()));
    }
    Some(release)
}

pub(super) fn leave_view(scene: &Table<'_>, draft: &mut Draft<'_>) -> Option<LeaveView> {
    let value = LEAVE_VIEW.get(scene)?;
    if !value.is_flag() {
        return draft.cast.anchor(value).map(LeaveView::At);
    }
    let is_on = value.flag()?;
    if is_on && scene.get("shots").is_none_or(|shots| shots.is_list() && shots.list().is_some_and(|it| it.is_empty())) {
        value.error(
            "conflict",
            "`true` is what the last shot looks at, and this scene has none. Give a name or a point",
        );
    }
    is_on.then_some(LeaveView::LastShot)
}
