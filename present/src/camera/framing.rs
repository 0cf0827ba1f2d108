//! The framings of a conversation. Each is in closed form, and stands on the cameras' side of the line.

use glam::{Vec2, Vec3};

use super::Pose;
use super::action::Action;
use super::curve::smooth;
use super::lens::{Lens, raised};
use super::sight::above_ground;
use crate::{Bearing, Heading, Stage, Subject};

/// The eyes are a third of the way down the picture.
const EYE_LINE: f32 = 1.0 / 3.0;
/// A shoulder shot's longest lens, in degrees, and the least share of the picture's height for the speaker's head.
const LONGEST_LENS: f32 = 12.0;
const SMALLEST_HEAD: f32 = 0.102;
/// The same lens where the speaker's size is given, since the camera then stands further back.
const LONGEST_SIZED_LENS: f32 = 6.0;
/// The most that a shoulder shot stands off the line, in degrees as seen from the listener.
const WIDEST_SHOULDER: f32 = 55.0;
/// The least degrees between a camera and the line.
pub(crate) const NEAREST_THE_LINE: f32 = 1.0;
/// The lens of a camera that has had to come in close.
const NEAR_LENS: f32 = 52.0;
/// The degrees by which a camera rises to look down on someone who has fallen.
const OVER_THE_FALLEN: f32 = 35.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    Wide,
    TwoShot,
    OverShoulder,
    Single,
    CloseUp,
    PointOfView,
    /// Two who walk, from ahead of them. No author names it: a drama chooses it.
    Leading,
}

/// A change to a framing: an author's, or one that gets round something in the way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tweak {
    /// Degrees higher, and further from the line.
    pub(crate) rise: f32,
    pub(crate) swing: f32,
    /// Whether it comes in close with a wide lens.
    pub(crate) near: bool,
    pub(crate) fov_degrees: Option<f32>,
    /// The share of the picture's height that the subject's head takes.
    pub(crate) size: Option<f32>,
    /// Where the camera stands, if that does not turn with the line.
    pub(crate) bearing: Option<Bearing>,
    /// Whether a two-shot of those who are far apart looks along their line, so that they are not specks.
    pub(crate) is_raked: bool,
}

impl Framing {
    pub(crate) const ALL: [Self; 6] =
        [Self::Wide, Self::TwoShot, Self::OverShoulder, Self::Single, Self::CloseUp, Self::PointOfView];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Wide => "wide",
            Self::TwoShot => "two_shot",
            Self::OverShoulder => "over_shoulder",
            Self::Single => "single",
            Self::CloseUp => "close_up",
            Self::PointOfView => "point_of_view",
            Self::Leading => "leading",
        }
    }

    pub(crate) fn shows_both(self) -> bool {
        matches!(self, Self::Wide | Self::TwoShot | Self::Leading)
    }

    /// Itself, and then what to try when it has no answer or no clear view.
    pub(crate) fn fallbacks(self) -> &'static [Self] {
        use Framing::*;
        match self {
            Wide => &[Wide, TwoShot, Single, CloseUp],
            TwoShot => &[TwoShot, Wide, Single, CloseUp],
            OverShoulder => &[OverShoulder, Single, CloseUp],
            Single => &[Single, CloseUp],
            CloseUp => &[CloseUp, Single],
            PointOfView => &[PointOfView, Single, CloseUp],
            Leading => &[TwoShot, Wide, Single, CloseUp],
        }
    }

    /// The pose that shows the action's subject, if there is one. `single` and `close_up` always have one.
    pub(crate) fn pose(self, action: &Action, tweak: Tweak, aspect: f32, stage: &dyn Stage) -> Option<Pose> {
        let is_down = action.subject.is_fallen;
        if is_down && self == Self::OverShoulder {
            return None;
        }
        let looks_down = is_down && !self.shows_both() && self != Self::PointOfView;
        let tweak = Tweak { rise: tweak.rise + if looks_down { OVER_THE_FALLEN } else { 0.0 }, ..tweak };
        let set = Set { action, tweak, aspect, stage };
        match self {
            Self::Wide => Some(set.both(1.7, 15.0)),
            Self::TwoShot => action.partner.map(|_| set.both(1.0, 5.0)),
            Self::OverShoulder => set.over_shoulder(action.partner?),
            Self::Single => Some(set.face(tweak.size.unwrap_or(0.22), 28.0)),
            Self::CloseUp => Some(set.face(tweak.size.unwrap_or(0.42), 20.0)),
            Self::Leading => action.partner.map(|_| set.leading()),
            Self::PointOfView => set.point_of_view(action.partner?),
        }
    }
}

struct Set<'a> {
    action: &'a Action,
    tweak: Tweak,
    aspect: f32,
    stage: &'a dyn Stage,
}

impl Set<'_> {
    fn lens(&self, fov_degrees: f32) -> Lens {
        Lens::new(if self.tweak.near { NEAR_LENS } else { self.tweak.fov_degrees.unwrap_or(fov_degrees) }, self.aspect)
    }

    /// The way to the camera: so many degrees off the line, or else its fixed bearing. A crowd can shove the line up
    /// to that, and then takes it along.
    fn level(&self, degrees: f32) -> Vec3 {
        let Some(fixed) = self.tweak.bearing.map(Bearing::vector) else { return self.action.outward(degrees) };
        if self.action.partner.is_none() || fixed.dot(self.action.across) > NEAREST_THE_LINE.to_radians().sin() {
            return fixed;
        }
        self.action.outward(90.0 - (90.0 - NEAREST_THE_LINE).copysign(fixed.dot(self.action.along)))
    }

    /// Both whole, from the side. At a `scale` of 1 they stand on the thirds, unless they are too close for that.
    fn both(&self, scale: f32, elevation: f32) -> Pose {
        let action = self.action;
        let lens = self.lens((62.0 / self.aspect).clamp(26.0, 55.0));
        let middle = action.figures().map(|figure| figure.middle()).sum::<Vec3>() / action.figures().count() as f32;
        let rake =
            if self.tweak.is_raked { 70.0 * smooth((action.length / action.subject.height - 2.5) / 3.0) } else { 0.0 };
        let degrees = (if action.partner.is_some() { 90.0 - rake } else { 40.0 } + self.tweak.swing).max(8.0);
        let level = self.level(degrees);
        let outward = raised(level, elevation + self.tweak.rise);
        let is_broadside = self.tweak.bearing.is_none() && !self.tweak.is_raked;
        let on_thirds = if is_broadside { 1.5 * action.length / lens.half_size().x } else { 0.0 };
        let whole = lens.distance_to_hold_boxes(middle, outward, 0.8, action.figures().map(|figure| figure.bounds()));
        lens.aim(above_ground(middle + outward * whole.max(on_thirds) * scale, self.stage), middle, Vec2::ZERO)
    }

    /// Both from the knees up, with the camera at their own height.
    fn leading(&self) -> Pose {
        let (action, lens) = (self.action, self.lens(24.0));
        let upper = |it: Subject| (it.feet + Vec3::Y * 0.25 * it.height, 1.3 * it.radius, 0.8 * it.height);
        let middle = action.figures().map(|it| it.feet + Vec3::Y * 0.65 * it.height).sum::<Vec3>() / 2.0;
        let outward = raised(self.level(90.0), 3.0 + self.tweak.rise);
        let distance = lens.distance_to_hold_boxes(middle, outward, 0.85, action.figures().map(upper));
        lens.aim(above_ground(middle + outward * distance, self.stage), middle, Vec2::ZERO)
    }

    /// One face, whose head takes `share` of the picture's height, from so many degrees off the line.
    fn face(&self, share: f32, degrees: f32) -> Pose {
        let (action, lens) = (self.action, self.lens(22.0));
        let (eyes, head) = (action.subject.eyes(), action.subject.face_size());
        let distance = (head / share).max(2.2 * head / self.aspect) / (2.0 * lens.half_height);
        // The camera keeps the partner out of the picture, or at least off the face, and leans toward their eyes.
        let (clear_of_partner, gaze) = action.partner.map_or((0.0, 0.0), |partner| {
            let is_in_reach = (1.0 + distance - action.length).clamp(0.0, 1.0);
            let aside = ((partner.radius + 0.8 * head / share) / action.length.max(0.01)).min(0.87).asin().to_degrees();
            (aside * is_in_reach, (partner.eyes().y - eyes.y).atan2(action.length.max(0.5)).to_degrees())
        });
        // Only a swing that is itself wide goes round behind the subject's profile.
        let swing = self.tweak.swing.abs();
        let round = (degrees.max(clear_of_partner) + swing).min(if swing > 60.0 { 150.0 } else { 100.0 });
        let level = self.level(round);
        let eye = above_ground(eyes + raised(level, 2.0 + 0.4 * gaze + self.tweak.rise) * distance, self.stage);
        let room_in_front = (0.25 * self.aspect - 0.05).clamp(0.05, 0.25);
        let place = Vec2::new(-room_in_front * action.side.sign(), EYE_LINE);
        lens.aim(eye, eyes, if action.subject.is_fallen { Vec2::ZERO } else { place })
    }

    /// Both heads go to places on the screen. That fixes the angle between them at the lens, and with the distance
    /// to the speaker, the law of sines gives the eye: it is the point on Lino and Christie's toric surface.
    fn over_shoulder(&self, listener: Subject) -> Option<Pose> {
        let (action, speaker) = (self.action, self.action.subject);
        let length = action.length;
        let head = speaker.head_size();
        // From further back the near head is smaller beside the far one, so both of a pair of shots can have one size.
        let (longest, smallest, stand_off) = match self.tweak.size {
            Some(size) => (LONGEST_SIZED_LENS, size, 2.1),
            None => (LONGEST_LENS, SMALLEST_HEAD, 1.42),
        };
        let longest = Lens::new(longest, 1.0).half_height;
        // A pair's two shots have an answer together, or not at all.
        let furthest = if self.tweak.size.is_some() { head.min(listener.head_size()) } else { head }
            / smallest
            / (2.0 * longest)
            / (1.0 + ((listener.eyes().y - speaker.eyes().y) / length).powi(2)).sqrt();
        let distance = (length * stand_off + 1.3 * listener.head_size() + 0.1).min(furthest);
        // How much larger the listener's head looks than the speaker's.
        let looming = distance / (distance - length) * listener.head_size() / head;
        if self.tweak.near
            || self.tweak.swing != 0.0
            || length < speaker.radius + listener.radius
            || !(0.0..=if self.tweak.size.is_some() { 3.2 } else { 9.0 }).contains(&looming)
        {
            return None;
        }
        let usual = || (0.33 * (speaker.height / length).powf(0.4)).min(0.34).min(0.72 / looming);
        let share = self.tweak.size.unwrap_or_else(usual).min(1.6 * self.aspect / (looming + 2.2));
        let half_height = (head / share.max(SMALLEST_HEAD) / (2.0 * distance)).max(longest);
        let lens =
            self.tweak.fov_degrees.map_or(Lens { half_height, aspect: self.aspect }, |fov| Lens::new(fov, self.aspect));

        let half_width = lens.half_size().x;
        let half_head = head / distance / (2.0 * lens.half_size().x);
        let apart = half_head * (looming + 1.15);
        // With a size, the picture's edge takes nearly half of the near head.
        let near_edge = if self.tweak.size.is_some() { 0.95 } else { (apart - 0.3).clamp(0.6, 0.88) };
        let far_place = (apart - near_edge).max(if self.tweak.size.is_some() { 0.26 } else { 0.3 });
        let to_near_edge = (near_edge * half_width).atan();
        let wanted = to_near_edge + (far_place * half_width).atan();
        let at_listener = (distance * wanted.min(1.5).sin() / length).min(WIDEST_SHOULDER.to_radians().sin()).asin();
        let between_heads = (length * at_listener.sin() / distance).asin();
        let level = speaker.eyes() + action.outward((at_listener - between_heads).to_degrees()) * distance;

        // Level with the listener, unless a slope or a difference in height would then push their head out of the picture.
        let behind = (level - listener.eyes()).with_y(0.0).length();
        let height_for = |above_speaker: f32| {
            (listener.eyes().y / behind - speaker.eyes().y / distance - above_speaker * lens.half_height)
                / (1.0 / behind - 1.0 / distance)
        };
        let lifted =
            listener.eyes().y + 0.25 * listener.head_size() + distance * self.tweak.rise.to_radians().tan() / 4.0;
        let eye = above_ground(level.with_y(lifted.max(height_for(0.3)).min(height_for(-0.9))), self.stage);
        let speaker_aside = ((between_heads - to_near_edge).tan() / half_width).max(0.05);
        let pose = lens.aim(eye, speaker.eyes(), Vec2::new(-speaker_aside * action.side.sign(), EYE_LINE));

        let near = lens.place_of(&pose, listener.eyes())?;
        let far = lens.place_of(&pose, speaker.eyes())?;
        let heads_part = (near.x - far.x).abs() > 0.8 * apart;
        (behind < 0.95 * distance && near.abs().max_element() < 1.0 && far.abs().max_element() < 0.9 && heads_part)
            .then_some(pose)
    }

    /// The subject, from the viewer's eyes.
    fn point_of_view(&self, viewer: Subject) -> Option<Pose> {
        let (action, eyes) = (self.action, self.action.subject.eyes());
        if self.tweak != (Tweak { fov_degrees: self.tweak.fov_degrees, ..Tweak::default() })
            || action.length < viewer.radius
        {
            return None;
        }
        let bearing = Heading::of((-action.along).into()).camera_bearing();
        let eye = (eyes + bearing.vector() * action.length).with_y(viewer.eyes().y);
        let picture = action.subject.head_size() * (2.2 / self.aspect).max(3.6);
        let fov_degrees = (2.0 * (picture / 2.0).atan2(eye.distance(eyes))).to_degrees().max(LONGEST_LENS);
        Some(self.lens(fov_degrees).aim(eye, eyes, Vec2::Y * EYE_LINE))
    }
}
