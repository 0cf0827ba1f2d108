//! Whether a camera has room to stand, and a clear view.

use glam::Vec3;

use crate::{Hit, Probe, Stage, Subject, Subjects};

/// A camera that is placed for an author keeps this far above the ground and from props.
pub(crate) const CLEARANCE: f32 = 0.35;
/// How many times the ground is looked at along a line of sight.
const GROUND_SAMPLES: u32 = 16;
/// It is also looked at this many tiles from the line's start, where the lip of a cliff hides someone from below.
const NEAR_SAMPLES: [f32; 5] = [0.15, 0.3, 0.5, 0.8, 1.3];
/// A generated shot sees its subject from within this many degrees of level.
pub(crate) const STEEPEST: f32 = 40.0;

#[inline]
pub(crate) fn above_ground(eye: Vec3, stage: &dyn Stage) -> Vec3 {
    let least = stage.ground([eye.x, eye.z]) + CLEARANCE;
    if eye.y < least { eye.with_y(least) } else { eye }
}

/// A sphere that stays where it is.
pub(crate) fn bubble(at: Vec3, radius: f32) -> Probe {
    Probe::new(at.into(), at.into()).with_radius(radius)
}

/// Whether neither the ground nor anything on it stops a probe.
pub(crate) fn is_clear(probe: &Probe, stage: &dyn Stage) -> bool {
    is_over_ground(probe, stage) && stage.cast(probe).is_none()
}

pub(crate) fn is_over_ground(probe: &Probe, stage: &dyn Stage) -> bool {
    let (from, to) = (Vec3::from(probe.from()), Vec3::from(probe.to()));
    let length = from.distance(to);
    let is_over = |share: f32| {
        let at = from + (to - from) * share;
        at.y - probe.radius() >= stage.ground([at.x, at.z])
    };
    NEAR_SAMPLES.into_iter().take_while(|tiles| *tiles < 0.125 * length).all(|tiles| is_over(tiles / length))
        && (1..GROUND_SAMPLES).all(|step| is_over(step as f32 / GROUND_SAMPLES as f32))
}

/// How many degrees above or below someone's eyes a camera is.
pub(crate) fn steepness(eye: Vec3, subject: &Subject) -> f32 {
    let offset = eye - subject.eyes();
    offset.y.abs().atan2(offset.with_y(0.0).length()).to_degrees()
}

/// Whether that is over so many degrees. Most cameras are nearly level, and a slope is never less than its angle.
pub(crate) fn is_steeper(eye: Vec3, subject: &Subject, degrees: f32) -> bool {
    let offset = eye - subject.eyes();
    offset.y.abs() > offset.with_y(0.0).length() * degrees.to_radians() && steepness(eye, subject) > degrees
}

/// Whether a point is in a figure, or within `gap` of it.
pub(crate) fn is_inside(point: Vec3, figure: &Subject, gap: f32) -> bool {
    let (offset, (_, _, height)) = (point - figure.feet, figure.bounds());
    (0.0..height + gap).contains(&offset.y) && offset.with_y(0.0).length() < figure.radius + gap
}

/// A stage as it is for a shot of one subject. A gate or a tower is scenery too, and must not block its own shot.
pub(crate) struct StageFor<'a> {
    pub(crate) subject: Subject,
    pub(crate) stage: &'a dyn Stage,
}

impl StageFor<'_> {
    /// Whether there is scenery where the subject stands. No figure can stand in any.
    fn is_scenery(&self) -> bool {
        let [top, knee] = [1.01, 0.3].map(|share| self.subject.feet + Vec3::Y * share * self.subject.height);
        self.stage.cast(&Probe::new(top.into(), knee.into())).is_some()
    }

    /// How far a probe that starts within the subject goes before it has left.
    fn exit(&self, probe: &Probe) -> Option<f32> {
        // A box's corner reaches further than its side.
        let reach = 1.45 * (self.subject.radius + probe.radius());
        let way = (Vec3::from(probe.to()) - Vec3::from(probe.from())).try_normalize()?;
        let start = Vec3::from(probe.from()) - self.subject.feet;
        let (level, headroom) = (way.with_y(0.0), self.subject.height + 1.05 * probe.radius() - start.y);
        let spare = reach * reach - start.with_y(0.0).length_squared();
        if spare < 0.0 || headroom < 0.0 {
            return None;
        }
        let (along, pace) = (start.dot(level), level.length_squared().max(1e-9));
        let sideways = ((along * along + pace * spare).sqrt() - along) / pace;
        Some(if way.y > 0.0 { sideways.min(headroom / way.y) } else { sideways })
    }
}

impl Stage for StageFor<'_> {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        self.stage.subjects(name, out);
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        self.stage.ground(at)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let hit = self.stage.cast(probe)?;
        let Some(exit) = self.exit(probe).filter(|exit| hit.distance() < *exit && self.is_scenery()) else {
            return Some(hit);
        };
        let (from, to) = (Vec3::from(probe.from()), Vec3::from(probe.to()));
        let outside = (exit < from.distance(to)).then(|| from.move_towards(to, exit))?;
        self.stage.cast(&probe.starting_at(outside)).map(|hit| Hit::at(exit + hit.distance()))
    }

    fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        self.stage.bounds()
    }
}
