//! The six shots on one subject.

use glam::Vec3;

use super::{Anchor, Beat, Memory, Numbers, fitting_lens, keeping};
use crate::camera::boom::room;
use crate::camera::curve::smooth;
use crate::camera::sight::above_ground;
use crate::{Bearing, Heading, Pose};

/// Degrees a second.
pub(crate) const ORBIT_RATE: f32 = 40.0;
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
    pub(crate) const ALL: [Self; 6] =
        [Self::Chase, Self::LowWide, Self::Orbit, Self::Flyby, Self::Overhead, Self::LookAt];

    /// The name that files and scripts use, such as `low_wide`.
    pub fn name(self) -> &'static str {
        self.table().0
    }

    /// Its usual distance, height and field of view.
    pub(crate) fn numbers(self) -> Vec3 {
        self.table().1.into()
    }

    fn table(self) -> (&'static str, [f32; 3]) {
        match self {
            Self::Chase => ("chase", [7.0, 2.2, 62.0]),
            Self::LowWide => ("low_wide", [9.0, 0.7, 48.0]),
            Self::Orbit => ("orbit", [8.0, 3.0, 55.0]),
            Self::Flyby => ("flyby", [10.0, 1.6, 45.0]),
            Self::Overhead => ("overhead", [14.0, 16.0, 50.0]),
            Self::LookAt => ("look_at", [11.0, 3.0, 42.0]),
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
    pub(super) fn step(&self, memory: &mut Memory, beat: &mut Beat<'_>) -> (Pose, bool) {
        let (subject, stage, [distance, height, fov]) = (beat.subject, beat.stage, self.numbers.at(beat.clock[1]));
        let (distance, feet) = (distance.max(0.1), memory.follow(&subject));
        let (middle, anchor) = (
            feet + Vec3::Y * subject.height / 2.0,
            self.anchor.and_then(|anchor| anchor.locate(beat.scene, stage, beat.scratch, 1.0)),
        );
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
                let swept = self.orbit.1 * beat.length as f32 * smooth((beat.clock[1] / beat.length) as f32);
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

        let lens = fitting_lens(fov, distance.hypot(height), &subject, beat.aspect);
        let look = |point: Vec3| (point - eye).normalize_or(Vec3::NEG_Z);
        let target = anchor.map_or(middle, |anchor| {
            eye + (look(anchor) * 2.0 + look(middle)).normalize_or(Vec3::Y) * eye.distance(middle)
        });
        (keeping(Pose::looking(eye, target, lens.fov_degrees()), lens, subject.middle(), SAFE_SHARE), had_to_cut)
    }
}
