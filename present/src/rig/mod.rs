//! Cameras that follow a subject, and so have memory. Each steps once a tick, and frames are taken between steps.

pub(crate) mod fight;
pub(crate) mod rail;
pub(crate) mod subject;

use glam::Vec3;

use crate::camera::boom::Boom;
use crate::camera::curve::Curve;
use crate::camera::lens::{Lens, keeping};
use crate::camera::spring::{STEP, Spring};
use crate::follow;
use crate::stage::TELEPORT;
use crate::subject_names::SubjectNames;
use crate::{Bearing, Comfort, FollowView, Pose, Seconds, Stage, Subject, Subjects};

#[derive(Clone, Debug)]
pub(crate) enum Rig {
    Subject(subject::SubjectRig),
    Rail(Box<rail::Rail>),
    Fight(fight::Fight),
    Follow(FollowView),
}

/// A rig's three numbers, which may be keyed.
#[derive(Clone, Debug)]
pub(crate) enum Numbers {
    Fixed(Vec3),
    Keyed(Curve<Vec3>),
}

impl Numbers {
    pub(crate) fn at(&self, time: Seconds) -> [f32; 3] {
        match self {
            Self::Fixed(numbers) => *numbers,
            Self::Keyed(curve) => curve.at(time),
        }
        .into()
    }

    pub(crate) fn key_times(&self) -> Vec<Seconds> {
        if let Self::Keyed(curve) = self { curve.times() } else { Vec::new() }
    }
}

/// One tick, as a rig sees it.
pub(crate) struct StepContext<'a> {
    pub(crate) names: &'a SubjectNames,
    pub(crate) stage: &'a dyn Stage,
    pub(crate) scratch: &'a mut Subjects,
    pub(crate) subject: Subject,
    /// The shot's own clock at the tick's start and end, and the shot's length.
    pub(crate) clock: [Seconds; 2],
    pub(crate) length: Seconds,
    pub(crate) aspect: f32,
    pub(crate) comfort: &'a Comfort,
}

/// A rig's memory. What it does not use stays as it is.
#[derive(Clone, Debug, Default)]
pub(crate) struct RigState {
    /// The poses at the start and the end of the last tick stepped, and that tick.
    poses: Option<[Pose; 2]>,
    pub(crate) stepped: Option<u32>,
    /// Whether the shot opens at rest, not at its subject's speed.
    pub(crate) snaps: bool,
    /// How far the point that is followed trails the subject, and the subject's velocity.
    trail: Spring<Vec3>,
    velocity: Vec3,
    /// The bearing that is wanted, and how many degrees the camera is behind it.
    bearing: (Bearing, Spring<f32>),
    /// What was fixed at the cut: a side, and a place with a direction.
    side: f32,
    station: [Vec3; 2],
    boom: Boom,
    /// How far a rail's boom moves the eye, at the tick's start and end.
    shifts: [Vec3; 2],
    along: rail::Along,
    fight: fight::FightState,
    follow: Option<follow::State>,
}

impl RigState {
    pub(crate) fn with_room_for(members: usize) -> Self {
        Self { fight: fight::FightState::with_room_for(members), ..Self::default() }
    }

    /// Forgets all, and keeps its room.
    pub(crate) fn cut(&mut self, snaps: bool) {
        *self = Self { snaps, fight: std::mem::take(&mut self.fight).emptied(), ..Self::default() };
    }

    fn is_new(&self) -> bool {
        self.poses.is_none()
    }

    /// The bearing, smoothed.
    fn turn_to(&mut self, wanted: Bearing) -> Bearing {
        let moved = if self.is_new() { 0.0 } else { self.bearing.0.degrees_to(wanted) };
        self.bearing.0 = wanted;
        wanted.turned(self.bearing.1.step(moved))
    }

    /// The subject's feet, smoothed. At a steady speed they are not behind.
    fn follow(&mut self, subject: &Subject) -> Vec3 {
        let velocity = subject.moved / STEP;
        let before = if self.is_new() && !self.snaps { velocity } else { self.velocity };
        self.trail.rate = self.trail.rate + before - velocity;
        self.velocity = velocity;
        subject.feet + self.trail.step(Vec3::ZERO)
    }
}

impl Rig {
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::Subject(rig) => rig.shot.name(),
            Self::Rail(_) => "rail",
            Self::Fight(fight) => fight.name(),
            Self::Follow(_) => "follow",
        }
    }

    /// Steps one tick, and says whether the camera had to cut. After ticks that it missed, it starts afresh.
    pub(crate) fn step(&self, memory: &mut RigState, tick: u32, cx: &mut StepContext<'_>) -> bool {
        let has_teleported = cx.subject.has_leapt || cx.subject.moved.length() > TELEPORT;
        let was_running = !memory.is_new();
        if has_teleported {
            cx.subject.moved = Vec3::ZERO;
            memory.cut(true);
        } else if memory.stepped.is_some_and(|last| last + 1 != tick) {
            let station = (memory.side, memory.station);
            memory.cut(false);
            (memory.side, memory.station) = station;
        }
        if memory.is_new() {
            // The tick's start is stepped first, so that a cut opens on a camera that is already moving.
            let (subject, clock) = (cx.subject, cx.clock);
            let at_rest = if memory.snaps {
                subject.between_ticks(0.0).with_motion([0.0; 3], 0.0)
            } else {
                subject.between_ticks(0.0)
            };
            cx.subject = at_rest;
            cx.clock = [clock[0]; 2];
            memory.poses = Some([self.pose(memory, cx).0; 2]);
            cx.subject = subject;
            cx.clock = clock;
        }
        let (pose, had_to_cut) = self.pose(memory, cx);
        memory.poses = Some([memory.poses.filter(|_| !had_to_cut).map_or(pose, |poses| poses[1]), pose]);
        memory.stepped = Some(tick);
        was_running && (had_to_cut || has_teleported)
    }

    fn pose(&self, memory: &mut RigState, cx: &mut StepContext<'_>) -> (Pose, bool) {
        match self {
            Self::Subject(rig) => rig.step(memory, cx),
            Self::Rail(rail) => rail.step(memory, cx),
            Self::Fight(fight) => fight.step(memory, cx),
            Self::Follow(view) => {
                let seconds = if memory.is_new() { 0.0 } else { STEP };
                let step = follow::FollowContext::new((cx.subject, seconds), *view, cx.stage, cx.aspect, cx.comfort);
                let state = memory.follow.get_or_insert_with(|| follow::State::open(cx.subject.heading, &step));
                let had_to_cut = state.advance(&step, &mut []);
                (state.pose, had_to_cut)
            }
        }
    }

    /// The pose `fraction` of the way through the last tick stepped.
    pub(crate) fn between(&self, memory: &RigState, fraction: f32, stage: &dyn Stage) -> Option<Pose> {
        let [from, to] = memory.poses?;
        let target = from.target.lerp(to.target, fraction);
        let fov = from.fov_degrees + (to.fov_degrees - from.fov_degrees) * fraction;
        Some(match self {
            // A straight line between two ticks would leave the rail.
            Self::Rail(rail) => {
                let on_rail = rail.pose(memory.along.at(fraction), target, stage);
                Pose::looking(
                    on_rail.eye + memory.shifts[0].lerp(memory.shifts[1], fraction),
                    target,
                    on_rail.fov_degrees,
                )
            }
            _ => Pose::looking(crate::camera::sight::above_ground(from.eye.lerp(to.eye, fraction), stage), target, fov),
        })
    }
}

/// A lens that is widened, if it must be, to hold the subject whole from this distance.
fn fitting_lens(fov_degrees: f32, distance: f32, subject: &Subject, aspect: f32) -> Lens {
    let lens = Lens::new(fov_degrees.clamp(1.0, 150.0), aspect);
    let needed = 1.3 * (subject.radius / aspect).max(subject.height / 2.0) / distance.max(0.1);
    Lens { half_height: lens.half_height.max(needed.min(1.5)), aspect }
}
