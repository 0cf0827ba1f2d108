//! The places from which a pair can be filmed, in the order in which they are tried, and how each would fare.

use glam::Vec3;

use super::Moment;
use super::pair_take::Framed;
use super::shot::Shot;
use super::steady::FASTEST_TURN;
use crate::camera::action::Action;
use crate::camera::framing::{Framing, NEAREST_THE_LINE, Tweak};
use crate::camera::sight::{CLEARANCE, STEEPEST, StageFor, bubble, is_clear, is_inside, is_over_ground, is_steeper};
use crate::camera::spring::STEP;
use crate::{Bearing, Pose, Probe, Stage, Subject};

/// What a blocked framing tries, in order: higher, then wider, then closer. Each is degrees of rise, degrees of
/// swing, and whether it comes near.
const DODGES: [(f32, f32, bool); 12] = [
    (0.0, 0.0, false),
    (12.0, 0.0, false),
    (28.0, 0.0, false),
    (0.0, 20.0, false),
    (0.0, -20.0, false),
    (12.0, 42.0, false),
    (12.0, -42.0, false),
    (30.0, 42.0, false),
    (0.0, 0.0, true),
    (8.0, 30.0, true),
    (8.0, 60.0, true),
    (45.0, 30.0, true),
];
/// What a single tries last, as for someone who faces a cliff: their profile, and then from behind it.
const PROFILES: [(f32, f32, bool); 6] = [
    (0.0, 65.0, false),
    (0.0, 85.0, false),
    (15.0, 75.0, false),
    (0.0, 75.0, true),
    (0.0, 110.0, false),
    (20.0, 110.0, true),
];
/// The degrees from broadside at which a camera stands that does not turn with the line, and its rises.
/// Those past 90 are across the line, and serve only for someone alone.
const FIXED_TURNS: [f32; 12] = [0.0, 30.0, -30.0, 55.0, -55.0, 75.0, -75.0, 105.0, -105.0, 140.0, -140.0, 180.0];
const FIXED_RISES: [f32; 2] = [8.0, 22.0];
/// Two are passing each other if they would close their distance within so many seconds.
const PASSING_TIME: f32 = 2.5;
/// A view is taken only if it is clear by the first share of a head, and kept until it is not by the second.
pub(super) const MARGINS: [f32; 2] = [0.5, 0.2];
/// A forecast looks at every second tick, and wants no more than this share of the fastest turn.
const STRIDE: u32 = 2;
const PLANNED_TURN: f32 = 0.8;
/// A cut that stays on its subject must turn so many degrees or change the size so many times, or it looks like a jump.
pub(crate) const LEAST_TURN: f32 = 30.0;
pub(crate) const LEAST_RESIZE: f32 = 1.5;

/// One place for the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Setup {
    pub(super) framing: Framing,
    pub(super) tweak: Tweak,
    /// Whether it favours the shot's partner over its subject.
    pub(super) is_reversed: bool,
}

impl Setup {
    /// A tick's line, from the end that this favours, so many ticks after that one's start.
    #[inline]
    pub(super) fn action_at(&self, action: &Action, ticks: f32) -> Action {
        let action = action.ahead(ticks - 1.0);
        if self.is_reversed { action.reversed() } else { action }
    }

    /// The point that it keeps sharp.
    pub(super) fn sharp(&self, action: &Action) -> Vec3 {
        let partner = action.partner.as_ref().filter(|_| self.framing.shows_both());
        partner.map_or(action.subject.eyes(), |partner| partner.eyes().midpoint(action.subject.eyes()))
    }
}

/// At how many of the moments looked at a setup would fail, in each way.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    pub(super) moments: u32,
    /// It has no answer or no room, is across the line, or turns too fast.
    pub(super) broken: u32,
    pub(super) steep: u32,
    /// Whoever it is of is hidden.
    pub(super) hidden: u32,
    /// Only the near figure of a shoulder shot is, or it shows the back of a head, which counts thrice.
    spoiled: u32,
    /// The subject is hidden by what will not move away.
    pub(super) walled_in: u32,
    /// Its pose at the first of those moments.
    pub(super) first: Option<Pose>,
}

impl Forecast {
    /// A steep view is better than one of a wall, and worse than one that people cross.
    pub(super) fn cost(&self) -> u32 {
        1000 * self.broken + 5 * self.hidden + 5 * self.walled_in + self.spoiled + 8 * self.moments * self.steep.min(1)
    }
}

/// Tries setups for one shot, on one tick.
#[derive(Clone, Copy)]
pub(super) struct Scout<'a> {
    pub(super) framed: &'a Framed,
    pub(super) shot: &'a Shot,
    /// As of the tick's end.
    pub(super) action: Action,
    pub(super) moment: &'a Moment<'a>,
}

impl Scout<'_> {
    pub(super) fn setup(&self, framing: Framing, (rise, swing, near): (f32, f32, bool)) -> Setup {
        let Framed { tweak, partner, is_drama, .. } = *self.framed;
        // An author's lens is for the framing that they named.
        let fov_degrees = tweak.fov_degrees.filter(|_| framing == self.framed.framing);
        // Should a shot of both fall back to one of them, it is the speaker.
        let (dialogue, time) = (self.moment.dialogue, self.moment.tick_span[0].max(self.shot.at));
        let speaker = if framing.shows_both() { dialogue.speaker_at(time) } else { dialogue.next_speaker(time) };
        let is_raked = is_drama && framing == Framing::TwoShot;
        Setup {
            framing,
            tweak: Tweak { rise: tweak.rise + rise, swing, near, fov_degrees, is_raked, ..tweak },
            is_reversed: self.framed.framing.shows_both() && partner.is_some() && speaker == partner,
        }
    }

    /// A framing and its fallbacks, each with every dodge.
    fn usual(&self, framing: Framing) -> impl Iterator<Item = Setup> + Clone {
        let leading = self.leading_bearing().filter(|_| framing == Framing::Leading);
        let leading = leading.into_iter().flat_map(|it| [0.0, 14.0].map(|rise| self.fixed(Framing::Leading, it, rise)));
        leading.chain(framing.fallbacks().iter().flat_map(|framing| DODGES.map(|dodge| self.setup(*framing, dodge))))
    }

    /// Profiles, and then cameras that keep their bearing while the line turns. From along the way that two pass each
    /// other, they keep their sides of the screen throughout.
    fn unusual(&self) -> impl Iterator<Item = Setup> + Clone {
        let action = self.action;
        let broadside = Bearing::of(if action.partner.is_some() { action.across } else { action.outward(40.0) }.into());
        // These stand near the line, so they are not for two whom a crowd only jostles.
        let relative = action.partner.map(|it| it.velocity() - action.subject.velocity());
        let passing = relative.filter(|it| it.length() * PASSING_TIME > action.length).and_then(Vec3::try_normalize);
        let passing = passing.map(|way| Bearing::of((way * way.dot(action.across).signum()).into()));
        let passing = passing.into_iter().flat_map(|bearing| [8.0, -8.0, 0.0].map(|turn| bearing.turned(turn)));
        let bearings = FIXED_TURNS.map(|turn| broadside.turned(turn)).into_iter().chain(passing);
        let fixed = [Framing::TwoShot, Framing::Single].into_iter().flat_map(move |framing| {
            bearings.clone().flat_map(move |bearing| FIXED_RISES.map(|rise| self.fixed(framing, bearing, rise)))
        });
        let singles = fixed.clone().filter(|it| it.framing == Framing::Single);
        // For someone in a nook.
        let near = [Framing::Single, Framing::CloseUp].into_iter().flat_map(move |framing| {
            singles.clone().map(move |it| Setup { framing, tweak: Tweak { near: true, size: None, ..it.tweak }, ..it })
        });
        PROFILES.map(|dodge| self.setup(Framing::Single, dodge)).into_iter().chain(fixed).chain(near)
    }

    fn fixed(&self, framing: Framing, bearing: Bearing, rise: f32) -> Setup {
        let setup = self.setup(framing, (rise, 0.0, false));
        Setup { tweak: Tweak { bearing: Some(bearing), ..setup.tweak }, ..setup }
    }

    /// As nearly ahead of two who walk as is well on this side of their line. A shot of one of them comes round so
    /// that it is they who look toward the camera.
    fn leading_bearing(&self) -> Option<Bearing> {
        let action = &self.action;
        let ahead = (action.subject.velocity() + action.partner?.velocity()).try_normalize()?;
        let favour = if self.framed.framing.shows_both() { 0.0 } else { 32.0 };
        let from_broadside = ahead.dot(action.along).atan2(ahead.dot(action.across)).to_degrees();
        let degrees = 90.0 - (from_broadside + favour).clamp(-55.0, 55.0);
        (from_broadside.abs() < 110.0).then(|| Bearing::of(action.outward(degrees).into()))
    }

    /// The first setup that would be flawless for so many ticks, or else the least flawed. A cut within a shot goes
    /// well away from the pose `before` it, if it can.
    pub(super) fn choose(&self, framing: Framing, ticks: u32, before: Option<Pose>) -> Option<(Setup, Forecast)> {
        let (usual, unusual) = (self.usual(framing), self.unusual());
        let is_jump = |setup: &Setup| {
            let poses = before.zip(self.pose(setup, 0.0));
            poses.is_some_and(|(from, to)| from.degrees_to(&to) < LEAST_TURN && from.resize_to(&to) < LEAST_RESIZE)
        };
        let is_good = |setup: &Setup, margin| !is_jump(setup) && self.is_flawless(setup, ticks, margin);
        let good = MARGINS.into_iter().find_map(|margin| usual.clone().find(|setup| is_good(setup, margin)));
        if let Some(setup) = good.or_else(|| unusual.clone().find(|setup| is_good(setup, MARGINS[1]))) {
            return Some((setup, Forecast::default()));
        }
        let mut best: Option<(Setup, Forecast)> = None;
        for setup in usual.chain(unusual).filter(|setup| self.pose(setup, 0.0).is_some()) {
            let to_beat = best.map_or(u32::MAX, |best| best.1.cost());
            let forecast = self.forecast_until(&setup, 0..=ticks, MARGINS[1], to_beat);
            if forecast.cost() < to_beat {
                best = Some((setup, forecast));
            }
        }
        best
    }

    pub(super) fn is_flawless(&self, setup: &Setup, ticks: u32, margin: f32) -> bool {
        self.forecast_until(setup, 0..=ticks, margin, 1).cost() == 0
    }

    /// How a setup would fare over these ticks from this one's start, if everyone kept their velocity.
    pub(super) fn forecast(&self, setup: &Setup, ticks: std::ops::RangeInclusive<u32>) -> Forecast {
        self.forecast_until(setup, ticks, MARGINS[1], u32::MAX)
    }

    /// It stops looking once the cost has come to `enough`.
    fn forecast_until(
        &self,
        setup: &Setup,
        ticks: std::ops::RangeInclusive<u32>,
        margin: f32,
        enough: u32,
    ) -> Forecast {
        let ticks = (*ticks.start()..ticks.end() + STRIDE).step_by(STRIDE as usize);
        let mut forecast = Forecast { moments: ticks.len() as u32, ..Forecast::default() };
        let mut last: Option<Pose> = None;
        for (index, ticks) in ticks.map(|ticks| ticks as f32).enumerate() {
            let action = setup.action_at(&self.action, ticks);
            let pose = self.pose_for(setup, &action, ticks);
            if index == 0 {
                forecast.first = pose;
            }
            let whips = pose
                .zip(last)
                .is_some_and(|(pose, last)| !last.turns_within(PLANNED_TURN * FASTEST_TURN * STRIDE as f32, &pose));
            let view = pose.map(|pose| Sightlines {
                setup,
                action,
                eye: pose.eye,
                seconds_ahead: (ticks - 1.0) * STEP,
                is_ground_known: last == Some(pose) && forecast.hidden + forecast.spoiled == 0,
                stage: self.moment.stage,
            });
            match view.filter(|view| !whips && view.is_on_its_side() && view.has_room()) {
                Some(view) => {
                    forecast.steep += u32::from(view.is_steep(self.framed.tweak.rise));
                    let sees_partner = view.sees_partner(margin);
                    let is_hidden = !view.sees(action.subject, action.partner, margin)
                        || (setup.framing.shows_both() && !sees_partner);
                    forecast.hidden += u32::from(is_hidden);
                    forecast.walled_in += u32::from(is_hidden && view.is_walled_in());
                    forecast.spoiled += u32::from(!sees_partner) + 3 * u32::from(view.is_from_behind());
                }
                None => forecast.broken += 1,
            }
            last = pose;
            if forecast.cost() >= enough {
                break;
            }
        }
        forecast
    }

    pub(super) fn pose(&self, setup: &Setup, ticks: f32) -> Option<Pose> {
        self.pose_for(setup, &setup.action_at(&self.action, ticks), ticks)
    }

    pub(super) fn pose_for(&self, setup: &Setup, action: &Action, ticks: f32) -> Option<Pose> {
        let (Moment { aspect, stage, tick_span: [from, to], .. }, flourish) = (*self.moment, self.framed.flourish);
        let pose = setup.framing.pose(action, setup.tweak, aspect, stage)?;
        let pushed = flourish.pushed(self.shot, from + (to - from) * f64::from(ticks));
        Some(match setup.framing {
            // Someone's eyes stay where they are, so their lens narrows.
            Framing::PointOfView => pose.cropped(1.0 - pushed).with_roll(flourish.roll_degrees),
            framing if framing.shows_both() => flourish.apply(pose, pose.target, pushed, stage),
            _ => flourish.apply(pose, action.subject.eyes(), pushed, stage),
        })
    }

    /// Whether a figure that is not `spared` will be at a place, so many seconds from now.
    pub(super) fn is_crowded(&self, eye: Vec3, spared: [u64; 2], seconds_ahead: f32) -> bool {
        let (stage, probe) = (self.moment.stage, bubble(eye, 0.5 * CLEARANCE));
        stage.cast(&probe.with_figures_but(spared).ahead(seconds_ahead)).is_some() && stage.cast(&probe).is_none()
    }

    /// Whether a camera has room at a place, so many seconds from now.
    pub(super) fn has_room(&self, setup: &Setup, eye: Vec3, seconds_ahead: f32) -> bool {
        let action = self.action.ahead(seconds_ahead / STEP);
        Sightlines { setup, action, eye, seconds_ahead, is_ground_known: false, stage: self.moment.stage }.has_room()
    }
}

/// One eye, at one moment of a forecast.
#[derive(Clone, Copy)]
struct Sightlines<'a> {
    setup: &'a Setup,
    action: Action,
    eye: Vec3,
    seconds_ahead: f32,
    /// Whether the ground was out of the way of these very lines a moment before.
    is_ground_known: bool,
    stage: &'a dyn Stage,
}

impl Sightlines<'_> {
    fn is_someones_eyes(&self) -> bool {
        self.setup.framing == Framing::PointOfView
    }

    fn is_on_its_side(&self) -> bool {
        let is_clear_of_the_line =
            |it: Bearing| it.vector().dot(self.action.across) > NEAREST_THE_LINE.to_radians().sin();
        self.action.partner.is_none() || self.setup.tweak.bearing.is_none_or(is_clear_of_the_line)
    }

    fn has_room(&self) -> bool {
        let probe = bubble(self.eye, CLEARANCE).with_figures_but(self.action.ids()).ahead(self.seconds_ahead);
        let is_outside_both = self.action.figures().all(|figure| !is_inside(self.eye, &figure, 0.05));
        let is_above_ground = self.eye.y >= self.stage.ground([self.eye.x, self.eye.z]) + 0.9 * CLEARANCE;
        self.is_someones_eyes() || (is_outside_both && is_above_ground && self.stage.cast(&probe).is_none())
    }

    /// The fallen are meant to be seen from above, and an author's `rise` is theirs to answer for.
    fn is_steep(&self, rise: f32) -> bool {
        let mut shown = self.action.figures().take(1 + usize::from(self.setup.framing.shows_both()));
        !self.is_someones_eyes()
            && shown.any(|it| !it.is_fallen && is_steeper(self.eye, &it, STEEPEST - 1.0 + rise.abs()))
    }

    fn is_from_behind(&self) -> bool {
        let toward_eye = (self.eye - self.action.subject.feet).with_y(0.0).normalize_or_zero();
        !self.setup.framing.shows_both() && self.action.partner.is_some() && toward_eye.dot(self.action.along) < -0.4
    }

    fn is_walled_in(&self) -> bool {
        let subject = self.action.subject;
        !is_clear(&Probe::new(subject.eyes().into(), self.eye.into()), &StageFor { subject, stage: self.stage })
    }

    fn sees_partner(&self, margin: f32) -> bool {
        let is_shown = self.setup.framing.shows_both() || self.setup.framing == Framing::OverShoulder;
        self.action.partner.filter(|_| is_shown).is_none_or(|it| self.sees(it, Some(self.action.subject), margin))
    }

    /// Whether a face is clear of the ground, of the game's scenery and figures, and of the other of the pair.
    fn sees(&self, figure: Subject, other: Option<Subject>, margin: f32) -> bool {
        let probe = Probe::new(figure.eyes().into(), self.eye.into()).with_radius(margin * figure.head_size());
        let probe = probe.with_figures_but(self.action.ids()).ahead(self.seconds_ahead);
        let is_in_the_way = |other: Subject| {
            let (sight, offset) = (self.eye - figure.eyes(), other.eyes() - figure.eyes());
            let nearest = |offset: Vec3, sight: Vec3| (offset.dot(sight) / sight.length_squared()).clamp(0.0, 1.0);
            let (past_head, past_body) = (nearest(offset, sight), nearest(offset.with_y(0.0), sight.with_y(0.0)));
            let covers = self.setup.framing.shows_both() && (offset - sight * past_head).length() < other.radius;
            (covers && (sight * past_head).length() > other.radius)
                || (past_body > 0.0
                    && is_inside(figure.eyes() + sight * past_body, &other, 0.0)
                    && offset.with_y(0.0).length() > other.radius)
        };
        (self.is_someones_eyes() || !other.is_some_and(is_in_the_way))
            && (self.is_ground_known || is_over_ground(&probe, self.stage))
            && StageFor { subject: figure, stage: self.stage }.cast(&probe).is_none()
    }
}
