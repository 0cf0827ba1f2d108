//! The line of action between two speakers, and moves that never cross it.

use std::f32::consts::PI;

use glam::Vec3;

use super::Pose;
use super::lens::{Lens, raised, shows};
use crate::Subject;

/// Two who are closer than this have no line, so the way that they part stands in for it, or else a heading.
pub(crate) const ONE_SPOT: f32 = 0.05;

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
    #[inline]
    pub(crate) fn new(subject: Subject, partner: Option<Subject>, side: Side) -> Self {
        let way = partner.map_or(Vec3::ZERO, |partner| (partner.feet - subject.feet).with_y(0.0));
        // On one spot, both ends must still agree on the line.
        let facing = || {
            let first = partner.filter(|partner| partner.id < subject.id);
            first.map_or_else(|| subject.heading.vector(), |first| -first.heading.vector())
        };
        let parting = || (partner?.velocity() - subject.velocity()).try_normalize();
        let along = if way.length() < ONE_SPOT { parting().unwrap_or_else(facing) } else { way.normalize() };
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

    /// The pose `share` of the way between two that are on this side. It swings round its moving target by the angle
    /// from the line, and stands back half way so that both are seen.
    pub(crate) fn swing(&self, from: &Pose, to: &Pose, share: f32, aspect: f32) -> Pose {
        let place = |pose: &Pose| {
            let offset = pose.eye - pose.target;
            let turn = offset.dot(self.along).atan2(offset.dot(self.across));
            let level = offset.with_y(0.0).length();
            Vec3::new(turn.to_degrees(), offset.y.atan2(level).to_degrees(), offset.length())
        };
        let [turn, elevation, distance] = place(from).lerp(place(to), share).to_array();
        let target = from.target.lerp(to.target, share);
        let outward = raised(self.outward(90.0 - turn), elevation);
        let lens = Lens::new(from.fov_degrees + (to.fov_degrees - from.fov_degrees) * share, aspect);
        let holding_both = lens.distance_to_hold(target, outward, 0.8, self.figures().map(|figure| figure.eyes()));
        let eye = target + outward * (distance + (holding_both - distance).max(0.0) * (PI * share).sin().powi(2));
        // A target can lie a little beyond the line.
        Pose::looking(
            eye + self.across * (self.subject.feet - eye).dot(self.across).max(0.0),
            target,
            lens.fov_degrees(),
        )
        .with_roll(from.roll_degrees + (to.roll_degrees - from.roll_degrees) * share)
    }

    /// The same two, so many ticks on at their present velocities.
    #[inline]
    pub(crate) fn ahead(&self, ticks: f32) -> Self {
        let later = |figure: Subject| figure.between_ticks(1.0 + ticks);
        Self::new(later(self.subject), self.partner.map(later), self.side)
    }

    /// How far a camera is on the wrong side. One that shows neither of the pair is on no side.
    pub(crate) fn trespass(&self, pose: &Pose, aspect: f32) -> f32 {
        let is_seen = self.figures().any(|figure| shows(pose, aspect, figure.eyes(), 1.0));
        if is_seen { (self.subject.feet - pose.eye).dot(self.across) } else { 0.0 }
    }
}
