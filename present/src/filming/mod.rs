//! Finds the camera for one moment of a scene, and remembers the little that shots need to.
//!
//! Poses follow from the time and the subjects. Only choices are kept: each pair's side for the scene, and within a
//! shot, its way round an obstacle. They are made once a tick, from that tick's state, so no frame rate changes them.

mod group_take;
mod pair_take;

use crate::camera::action::{Action, Side};
use crate::camera::curve::smooth;
use crate::camera::sight::above_ground;
use crate::scene::shot::{Kind, Role};
use crate::scene::{line, timing};
use crate::{Bearing, Pose, Scene, Scenes, Seconds, Stage, Subject, Subjects};

/// Subjects that fit without a frame allocating.
const ROOM_FOR_SUBJECTS: usize = 256;

/// One moment of a scene, on one screen.
pub(crate) struct Moment<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) stage: &'a dyn Stage,
    pub(crate) time: Seconds,
    /// The ticks since the scene's start, and the part of one.
    pub(crate) ticks: u32,
    pub(crate) fraction: f32,
    pub(crate) aspect: f32,
    /// The player's own view, through the scene's picture.
    pub(crate) own: Pose,
}

/// What a shot shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filmed {
    pub(crate) pose: Pose,
    /// None while it is the player's own view.
    pub(crate) framing: Option<&'static str>,
    /// The subjects that it is of. It is of one if both are the same.
    pub(crate) of: Option<[u64; 2]>,
    pub(crate) action: Option<Action>,
}

impl Filmed {
    fn own(pose: Pose) -> Self {
        Self { pose, framing: None, of: None, action: None }
    }
}

/// Where a scene is in its shots.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Progress {
    pub(crate) shot: Option<usize>,
    pub(crate) cuts: u32,
    /// When the shot began, or last cut away from something in its view.
    pub(crate) since: Seconds,
    pub(crate) is_blending: bool,
}

/// The memory of one shot.
#[derive(Clone, Copy, Debug, Default)]
struct Take {
    shot: Option<usize>,
    /// The tick and the picture's shape that the choices were made for.
    chosen_for: Option<(u32, f32)>,
    /// Which fallback is in use, and for whom.
    choice: (usize, Option<u64>),
    /// A group camera's bearing, on the tick before and the last.
    bearings: [Bearing; 2],
    /// How far the blend into this shot turns.
    turn_degrees: Option<f32>,
    last: Option<Filmed>,
    recut_at: Option<Seconds>,
}

#[derive(Clone, Debug)]
pub(crate) struct Crew {
    /// For each of the scene's pairs.
    sides: Vec<Option<Side>>,
    /// The current shot's and the one before, each at its index modulo 2.
    takes: [Take; 2],
    recuts: u32,
    last_bearing: Option<Bearing>,
    scratch: Subjects,
}

impl Crew {
    pub(crate) fn new(scenes: &Scenes) -> Self {
        let sides = Vec::with_capacity(scenes.iter().map(|scene| scene.pairs.len()).max().unwrap_or(0));
        Self {
            sides,
            takes: Default::default(),
            recuts: 0,
            last_bearing: None,
            scratch: Subjects(Vec::with_capacity(ROOM_FOR_SUBJECTS)),
        }
    }

    /// Forgets everything, as a playing starts on this screen.
    pub(crate) fn start(&mut self, scene: &Scene) {
        self.sides.clear();
        self.sides.extend(scene.pairs.iter().map(|pair| pair.side));
        (self.takes, self.recuts, self.last_bearing) = (Default::default(), 0, None);
    }

    pub(crate) fn sides(&self) -> &[Option<Side>] {
        &self.sides
    }

    pub(crate) fn film(&mut self, moment: &Moment<'_>) -> (Filmed, Progress) {
        let Some(index) = timing::current(&moment.scene.shots, moment.time, |shot| shot.at) else {
            return (Filmed::own(moment.own), Progress::default());
        };
        let shot = &moment.scene.shots[index];
        let is_blending = moment.time + timing::INSTANT < shot.at + shot.blend;
        let before = is_blending
            .then(|| index.checked_sub(1).map_or(Filmed::own(moment.own), |index| self.take(index, moment, false)));
        let mut filmed = self.take(index, moment, true);
        if let Some(before) = before {
            filmed.pose =
                self.blend(index, &before, &filmed, smooth(((moment.time - shot.at) / shot.blend) as f32), moment);
        }
        self.last_bearing = Some(filmed.pose.bearing());
        let since = self.takes[index % 2].recut_at.unwrap_or(shot.at);
        (filmed, Progress { shot: Some(index), cuts: shot.cuts + self.recuts, since, is_blending })
    }

    fn blend(&mut self, index: usize, from: &Filmed, to: &Filmed, share: f32, moment: &Moment<'_>) -> Pose {
        let is_shared = |action: &Action| {
            from.action.is_some_and(|other| {
                other.ids().iter().all(|id| action.ids().contains(id)) && other.across.dot(action.across) > 0.0
            })
        };
        let pose = match to.action.filter(is_shared) {
            Some(action) => action.swing(&from.pose, &to.pose, share, moment.aspect),
            None => {
                // The way round is chosen once, or a half turn would flip as its subject shuffles.
                let (turn, shortest) =
                    (&mut self.takes[index % 2].turn_degrees, from.pose.bearing().degrees_to(to.pose.bearing()));
                let continued = turn.map_or(shortest, |last| shortest + 360.0 * ((last - shortest) / 360.0).round());
                from.pose.swung_by(*turn.insert(continued), &to.pose, share)
            }
        };
        Pose { eye: above_ground(pose.eye, moment.stage), ..pose }
    }

    /// Only the current shot may cut away from an obstacle.
    fn take(&mut self, index: usize, moment: &Moment<'_>, is_current: bool) -> Filmed {
        let mut take = Some(self.takes[index % 2])
            .filter(|take| take.shot == Some(index))
            .unwrap_or(Take { shot: Some(index), ..Take::default() });
        let (shot, earlier) = (&moment.scene.shots[index], take.last.map(|_| take.choice));
        let is_due =
            take.chosen_for.is_none() || (is_current && take.chosen_for != Some((moment.ticks, moment.aspect)));
        let filmed = match &shot.kind {
            Kind::Path(path) => {
                Some(Filmed { framing: Some("path"), ..Filmed::own(path.pose(moment.time - shot.at, moment.stage)) })
            }
            Kind::Framed(framed) => self.film_pair(framed, &mut take, is_due, moment),
            Kind::Group(group) => self.film_group(group, &mut take, is_due, moment),
            Kind::Unbuilt(_) => None,
        };
        if filmed.is_some() {
            (take.last, take.chosen_for) = (filmed, Some((moment.ticks, moment.aspect)));
        }
        if earlier.is_some_and(|earlier| earlier != take.choice) {
            (self.recuts, take.recut_at) = (self.recuts + 1, Some(moment.time));
        }
        self.takes[index % 2] = take;
        // A shot whose subject has died holds its last place.
        take.last.unwrap_or(Filmed::own(moment.own))
    }

    /// The first living member of a role, as of the last tick.
    fn lead(&mut self, role: Role, moment: &Moment<'_>) -> Option<Subject> {
        self.scratch.first(moment.stage, moment.scene.name_of(role))
    }

    fn speaker(&self, moment: &Moment<'_>) -> Option<Role> {
        line::showing(&moment.scene.lines, moment.time)?.speaker_role
    }
}
