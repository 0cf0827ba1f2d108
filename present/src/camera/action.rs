//! The line of action between two speakers, and moves that never cross it.

use std::f32::consts::PI;

use glam::Vec3;

use super::Pose;
use super::lens::{Lens, raised, shows};
use crate::Subject;

/// Two who are closer than this have no line, so the first one's heading stands in for it.
const ONE_SPOT: f32 = 0.05;

/// Which side of the line from A to B the cameras stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    /// `side = 1`.
    FirstOnLeft,
    /// `side = -1`.
    FirstOnRight,
}

impl Side {
    /// The same side, for the line from B to A.
    pub(crate) fn reversed(self) -> Self {
        if self == Self::FirstOnLeft { Self::FirstOnRight } else { Self::FirstOnLeft }
    }

    pub(crate) fn sign(self) -> f32 {
        if self == Self::FirstOnLeft { 1.0 } else { -1.0 }
    }
}

/// The line as seen from one of its ends. It is taken afresh on every frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    pub(crate) subject: Subject,
    /// Without one, the line is the subject's heading.
    pub(crate) partner: Option<Subject>,
    pub(crate) side: Side,
    /// Level directions: from the subject to the partner, and from the line to the cameras.
    pub(crate) along: Vec3,
    pub(crate) across: Vec3,
    /// How far apart they stand.
    pub(crate) length: f32,
}

impl Action {
    pub(crate) fn new(subject: Subject, partner: Option<Subject>, side: Side) -> Self {
        let way = partner.map_or(Vec3::ZERO, |partner| (partner.feet - subject.feet).with_y(0.0));
        // On one spot, both ends must still agree on the line.
        let facing = partner
            .filter(|partner| partner.id < subject.id)
            .map_or(subject.heading.vector(), |first| -first.heading.vector());
        let along = if way.length() < ONE_SPOT { facing } else { way.normalize() };
        Self { subject, partner, side, along, across: along.cross(Vec3::Y) * side.sign(), length: way.length() }
    }

    /// The same line, from its other end.
    pub(crate) fn reversed(&self) -> Self {
        self.partner.map_or(*self, |partner| Self::new(partner, Some(self.subject), self.side.reversed()))
    }

    /// The level direction so many degrees round from the line, toward the cameras' side.
    pub(crate) fn outward(&self, degrees: f32) -> Vec3 {
        let (across, along) = degrees.to_radians().sin_cos();
        self.along * along + self.across * across
    }

    pub(crate) fn figures(&self) -> impl Iterator<Item = Subject> + Clone + use<> {
        [Some(self.subject), self.partner].into_iter().flatten()
    }

    pub(crate) fn ids(&self) -> [u64; 2] {
        [self.subject.id, self.partner.unwrap_or(self.subject).id]
    }

    /// The pose `share` of the way between two that are on this side. It swings round the pair's middle, by the
    /// angle from the line, and stands back half way so that both are seen.
    pub(crate) fn swing(&self, from: &Pose, to: &Pose, share: f32, aspect: f32) -> Pose {
        let middle = self.subject.eyes().midpoint(self.partner.unwrap_or(self.subject).eyes());
        let place = |pose: &Pose| {
            let offset = pose.eye - middle;
            Vec3::new(
                offset.dot(self.across).abs().atan2(offset.dot(self.along)),
                offset.with_y(0.0).length(),
                offset.y,
            )
        };
        let [angle, radius, height] = place(from).lerp(place(to), share).to_array();
        let (outward, bulge) = (self.outward(angle.to_degrees()), (PI * share).sin().powi(2));
        let lens = Lens::new(from.fov_degrees + (to.fov_degrees - from.fov_degrees) * share, aspect);
        let holding_both = lens.distance_to_hold(middle, outward, 0.7, self.figures().map(|figure| figure.eyes()));
        let eye = middle + outward * (radius + (holding_both - radius).max(0.0) * bulge) + Vec3::Y * height;

        // The look turns by its angles too. A target that slid along the line could pass close by the eye.
        let angles = |look: Vec3| {
            let turn = look.dot(self.along).atan2(-look.dot(self.across));
            Vec3::new(turn, look.y.atan2(look.with_y(0.0).length()), look.length())
        };
        let direct = angles(from.target - from.eye).lerp(angles(to.target - to.eye), share);
        let [turn, pitch, distance] = direct.lerp(angles(middle - eye), bulge).to_array();
        let look = raised(self.along * turn.sin() - self.across * turn.cos(), pitch.to_degrees());
        Pose::looking(eye, eye + look * distance, lens.fov_degrees())
    }

    /// How far a camera is on the wrong side. One that shows neither of the pair is on no side.
    pub(crate) fn trespass(&self, pose: &Pose, aspect: f32) -> f32 {
        let is_seen = self.figures().any(|figure| shows(pose, aspect, figure.eyes(), 1.0));
        if is_seen { (self.subject.feet - pose.eye).dot(self.across) } else { 0.0 }
    }
}
