//! The six shots on one subject.

use glam::{Vec2, Vec3};

use super::{Numbers, RigState, StepContext, fitting_lens, keeping};
use crate::camera::boom::room;
use crate::camera::curve::smooth;
use crate::camera::sight::above_ground;
use crate::subject_names::Anchor;
use crate::{Bearing, Heading, Pose};

/// A flyby's station is this many degrees off the way ahead, and a `low_wide` this many.
const FLYBY_ANGLE: f32 = 24.0;
const ABREAST: f32 = 80.0;
/// A `look_at` stands this many degrees off the line from the anchor, so that the subject does not hide it.
const OFF_LINE: f32 = 14.0;
/// The subject's middle stays within this share of the picture.
const SAFE_SHARE: f32 = 0.6;

/// A shot on one subject, which a director can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SubjectShot {
    /// Behind its heading.
    Chase,
    /// Beside its line of travel, near the ground.
    LowWide,
    /// Circling it.
    Orbit,
    /// From a station that it passes.
    Flyby,
    /// High above it, and behind.
    Overhead,
    /// Framing an anchor, with the subject kept in the picture.
    LookAt,
}

impl SubjectShot {
    #[cfg(not(intercut_no_scripts))]
    pub(crate) const ALL: [Self; 6] =
        [Self::Chase, Self::LowWide, Self::Orbit, Self::Flyby, Self::Overhead, Self::LookAt];

    /// The name that files and scripts use, such as `low_wide`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chase => "chase",
            Self::LowWide => "low_wide",
            Self::Orbit => "orbit",
            Self::Flyby => "flyby",
            Self::Overhead => "overhead",
            Self::LookAt => "look_at",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct SubjectRig {
    pub(crate) shot: SubjectShot,
    pub(crate) numbers: Numbers,
    /// Where an orbit starts, and its degrees a second.
    pub(crate) orbit: (Bearing, f32),
    pub(crate) anchor: Option<Anchor>,
}

impl SubjectRig {
    pub(crate) fn new(shot: SubjectShot, numbers: Numbers) -> Self {
        Self { shot, numbers, orbit: (Bearing::default(), 0.0), anchor: None }
    }

    pub(super) fn step(&self, memory: &mut RigState, cx: &mut StepContext<'_>) -> (Pose, bool) {
        let subject = cx.subject;
        let stage = cx.stage;
        let [distance, height, fov] = self.numbers.at(cx.clock[1]);
        // Whoever stands round the fallen would hide them from any low angle.
        let (distance, height) =
            if subject.is_fallen { (0.6 * distance, height.max(0.7 * distance)) } else { (distance, height) };
        let (distance, feet) = (distance.max(0.1), memory.follow(&subject));
        let middle = feet + Vec3::Y * subject.middle_height();
        let anchor = self.anchor.and_then(|anchor| anchor.locate(cx.names, stage, cx.scratch, 1.0));
        let is_travelling = subject.moved.with_y(0.0).length() > 0.02;
        let ahead = if is_travelling && self.shot != SubjectShot::Chase {
            Heading::of(subject.moved.into())
        } else {
            subject.heading
        };
        let toward = |degrees: f32| ahead.turned(degrees + 180.0).camera_bearing();
        if memory.side == 0.0 {
            let degrees = if self.shot == SubjectShot::Flyby { FLYBY_ANGLE } else { ABREAST };
            let space = |side: f32| {
                room(subject.eyes(), feet + toward(degrees * side).vector() * distance + Vec3::Y * height, stage)
                    .unwrap_or(distance * 2.0)
            };
            memory.side = if space(-1.0) > space(1.0) { -1.0 } else { 1.0 };
            memory.station = [feet, toward(FLYBY_ANGLE * memory.side).vector()];
        }

        let (base, outward) = match (self.shot, anchor) {
            (SubjectShot::Flyby, _) => (memory.station[0], memory.station[1]),
            (SubjectShot::Orbit, _) => {
                let swept = self.orbit.1 * cx.length as f32 * smooth((cx.clock[1] / cx.length) as f32);
                (feet, self.orbit.0.turned(swept).vector())
            }
            (SubjectShot::LowWide, _) => (feet, memory.turn_to(toward(ABREAST * memory.side)).vector()),
            (SubjectShot::LookAt, Some(anchor)) => {
                // Right under the anchor there is no way that is away from it.
                let away = Some((subject.feet - anchor).with_y(0.0))
                    .filter(|away| away.length() > 0.5)
                    .map(|away| Bearing::of(away.into()).turned(OFF_LINE));
                (feet, memory.turn_to(away.unwrap_or(memory.bearing.0)).vector())
            }
            _ => (feet, memory.turn_to(toward(180.0)).vector()),
        };
        let mut wanted = base + outward * distance + Vec3::Y * height;
        if matches!(self.shot, SubjectShot::LowWide | SubjectShot::Flyby) {
            wanted.y = stage.ground([wanted.x, wanted.z]) + height;
        }
        // A station's boom hangs from where the subject was at the cut, so the camera does not move as it passes.
        let pivot =
            if self.shot == SubjectShot::Flyby { base + Vec3::Y * subject.height * 0.87 } else { subject.eyes() };
        let (eye, had_to_cut) = memory.boom.step(pivot, above_ground(wanted, stage), stage);

        let lens = fitting_lens(fov, Vec2::new(distance, height).length(), &subject, cx.aspect);
        let look = |point: Vec3| (point - eye).normalize_or(Vec3::NEG_Z);
        let target = anchor.map_or(middle, |anchor| {
            eye + (look(anchor) * 2.0 + look(middle)).normalize_or(Vec3::Y) * eye.distance(middle)
        });
        (keeping(Pose::looking(eye, target, lens.fov_degrees()), lens, subject.middle(), SAFE_SHARE), had_to_cut)
    }
}
