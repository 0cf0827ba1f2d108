//! Finds the camera for one moment of a scene, and remembers the little that shots need to.
//!
//! Poses follow from the time and the subjects. Only choices are kept: each pair's side for the scene, and within a
//! shot, its way round an obstacle and its rig. They move on once a tick, so no frame rate changes them.

mod director_take;
mod group_take;
mod pair_take;
mod rig_take;
mod still;

use crate::camera::action::{Action, Side};
use crate::camera::curve::smooth;
use crate::camera::sight::above_ground;
use crate::director::script::{Fault, Script};
use crate::read::Source;
use crate::scene::shot::{Kind, Role};
use crate::scene::{line, timing};
use crate::{Bearing, Comfort, Dial, Director, Pose, Scene, Scenes, Seconds, Stage, Subject, Subjects, Switch};

/// Subjects that fit without a frame allocating.
const ROOM_FOR_SUBJECTS: usize = 512;
/// The shots that are remembered: the current one, the one that it blends from, and one that starts within the tick.
const TAKES: usize = 3;

/// One moment of a scene, on one screen.
pub(crate) struct Moment<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) stage: &'a dyn Stage,
    pub(crate) time: Seconds,
    /// The ticks since the scene's start, and the part of one.
    pub(crate) ticks: u32,
    pub(crate) fraction: f32,
    pub(crate) aspect: f32,
    /// The player's own view, through the whole window.
    pub(crate) own: Pose,
    /// The share of the window's height that is inside the bars.
    pub(crate) share: f32,
    pub(crate) comfort: &'a Comfort,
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

impl Moment<'_> {
    /// The scene's time at the start and the end of this tick.
    fn tick_span(&self) -> [Seconds; 2] {
        [self.ticks, self.ticks + 1].map(|ticks| f64::from(ticks) / f64::from(intercut_sim::TICKS_PER_SECOND))
    }

    /// The player's own view, as much of it as is inside the bars.
    fn own(&self) -> Pose {
        self.own.cropped(self.share)
    }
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
    /// Whether a director made the last cut on a take-off or a landing.
    pub(crate) cut_on_event: bool,
}

/// The memory of one shot.
#[derive(Clone, Copy, Debug, Default)]
struct Take {
    shot: Option<usize>,
    /// The tick and the picture's shape that the choices were made for.
    chosen_for: Option<(u32, f32)>,
    /// Which fallback is in use, or how many cuts a rig has made; and for whom. A change is a cut.
    choice: (usize, Option<u64>),
    /// A group camera's bearing, on the tick before and the last.
    bearings: [Bearing; 2],
    /// How far the blend into this shot turns.
    turn_degrees: Option<f32>,
    last: Option<Filmed>,
    recut_at: Option<Seconds>,
    zoning: rig_take::Zoning,
    direction: director_take::Direction,
}

pub(crate) struct Crew {
    /// For each of the scene's pairs.
    sides: Vec<Option<Side>>,
    /// Each shot's is at its index modulo [`TAKES`], and so are the rigs of its zones.
    takes: [Take; TAKES],
    slots: [Vec<rig_take::Slot>; TAKES],
    recuts: u32,
    /// With reduced motion, the picture that is held, and the cuts so far.
    still: Option<still::Still>,
    stills: u32,
    /// The camera's bearing as the last tick began, and that tick.
    last_bearing: Option<(Bearing, u32)>,
    scratch: Subjects,
    scripts: Vec<Script>,
    pub(crate) director: Option<Box<dyn Director>>,
}

/// The turn from one pose's bearing to another's, the way round that `last` went. A half turn would otherwise flip as
/// its subject shuffles.
fn continued_turn(last: &mut Option<f32>, from: &Pose, to: &Pose) -> f32 {
    let shortest = from.bearing().degrees_to(to.bearing());
    *last.insert(last.map_or(shortest, |last| shortest + 360.0 * ((last - shortest) / 360.0).round()))
}

impl Crew {
    pub(crate) fn new(scenes: &Scenes) -> Self {
        let shots = scenes.iter().flat_map(|scene| &scene.shots);
        let zones =
            shots.map(|shot| if let Kind::Followed(followed) = &shot.kind { followed.zones.len() } else { 1 }).max();
        let scripts: std::collections::BTreeMap<_, _> =
            scenes.iter().flat_map(|scene| scene.scripts.iter().cloned()).collect();
        Self {
            sides: Vec::with_capacity(scenes.iter().map(|scene| scene.pairs.len()).max().unwrap_or(0)),
            takes: Default::default(),
            slots: std::array::from_fn(|_| {
                (0..zones.unwrap_or(0)).map(|_| rig_take::Slot::with_room_for(ROOM_FOR_SUBJECTS)).collect()
            }),
            recuts: 0,
            still: None,
            stills: 0,
            last_bearing: None,
            scratch: Subjects(Vec::with_capacity(ROOM_FOR_SUBJECTS)),
            scripts: scripts.iter().map(|(name, source)| Script::new(name, source)).collect(),
            director: None,
        }
    }

    /// Forgets its shots, as a playing starts on this screen.
    pub(crate) fn start(&mut self, scene: &Scene) {
        self.sides.clear();
        self.sides.extend(scene.pairs.iter().map(|pair| pair.side));
        (self.takes, self.recuts, self.last_bearing) = (Default::default(), 0, None);
        (self.still, self.stills) = (None, 0);
    }

    pub(crate) fn sides(&self) -> &[Option<Side>] {
        &self.sides
    }

    pub(crate) fn reload_script(&mut self, name: &str, source: &Source) {
        self.scripts.iter_mut().filter(|script| script.name == name).for_each(|script| script.load(source));
    }

    /// A script's fault that has not been told yet.
    pub(crate) fn take_fault(&mut self) -> Option<Fault> {
        self.scripts.iter_mut().find_map(|script| script.fault.take())
    }

    pub(crate) fn film(&mut self, moment: &Moment<'_>) -> (Filmed, Progress) {
        let index = timing::current(&moment.scene.shots, moment.time, |shot| shot.at);
        let (filmed, progress) = index
            .map_or_else(|| (Filmed::own(moment.own()), Progress::default()), |index| self.film_shot(index, moment));
        if self.last_bearing.is_none_or(|(_, tick)| tick != moment.ticks) {
            self.last_bearing = Some((filmed.pose.bearing(), moment.ticks));
            // A shot that starts within this tick is set up now, in case no frame falls in the rest of it.
            let next = index.map_or(0, |index| index + 1);
            if moment.scene.shots.get(next).is_some_and(|shot| shot.at + timing::INSTANT < moment.tick_span()[1]) {
                self.take(next, moment, false);
            }
        }
        (filmed, progress)
    }

    fn film_shot(&mut self, index: usize, moment: &Moment<'_>) -> (Filmed, Progress) {
        if moment.comfort.is_on(Switch::ReducedMotion) {
            return self.film_still(index, moment);
        }
        self.still = None;
        let shot = &moment.scene.shots[index];
        let is_blending = moment.time + timing::INSTANT < shot.at + shot.blend;
        let before = is_blending.then(|| {
            index.checked_sub(1).map_or_else(|| Filmed::own(moment.own()), |index| self.take(index, moment, false))
        });
        let mut filmed = self.take(index, moment, true);
        if let Some(before) = before {
            filmed.pose =
                self.blend(index, &before, &filmed, smooth(((moment.time - shot.at) / shot.blend) as f32), moment);
        }
        let take = &self.takes[index % TAKES];
        let (since, cut_on_event) = (take.recut_at.unwrap_or(shot.at), take.direction.cut_on_event);
        (filmed, Progress { shot: Some(index), cuts: shot.cuts + self.recuts, since, is_blending, cut_on_event })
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
                let turn = continued_turn(&mut self.takes[index % TAKES].turn_degrees, &from.pose, &to.pose);
                from.pose.swung_by(turn, &to.pose, share)
            }
        };
        Pose { eye: above_ground(pose.eye, moment.stage), ..pose }
    }

    /// Only the current shot may cut away from an obstacle.
    fn take(&mut self, index: usize, moment: &Moment<'_>, is_current: bool) -> Filmed {
        let (shot, mut take) = (&moment.scene.shots[index], self.takes[index % TAKES]);
        if take.shot != Some(index) {
            take = Take { shot: Some(index), ..Take::default() };
            let snaps = matches!(&shot.kind, Kind::Followed(followed) if followed.snaps);
            self.slots[index % TAKES].iter_mut().for_each(|slot| slot.cut(snaps));
        }
        let earlier = take.last.filter(|_| is_current).map(|_| take.choice);
        let is_due =
            take.chosen_for.is_none() || (is_current && take.chosen_for != Some((moment.ticks, moment.aspect)));
        let filmed = match &shot.kind {
            Kind::Path(path) => {
                Some(Filmed { framing: Some("path"), ..Filmed::own(path.pose(shot.clock(moment.time), moment.stage)) })
            }
            Kind::Framed(framed) => self.film_pair(framed, &mut take, is_due, moment),
            Kind::Group(group) => self.film_group(group, &mut take, is_due, moment),
            Kind::Followed(followed) => self.film_followed(index, followed, &mut take, moment),
            Kind::Directed(directed) => self.film_directed(index, directed, &mut take, moment),
        };
        if filmed.is_some() {
            (take.last, take.chosen_for) = (filmed, Some((moment.ticks, moment.aspect)));
        }
        if earlier.is_some_and(|earlier| earlier != take.choice) {
            (self.recuts, take.recut_at) = (self.recuts + 1, Some(moment.time));
        }
        self.takes[index % TAKES] = take;
        // A shot whose subject has died holds its last place.
        let filmed = take.last.unwrap_or_else(|| Filmed::own(moment.own()));
        let share = moment.comfort.dial(Dial::Shake);
        let shake = shot.shake.filter(|_| share > 0.0 && !moment.comfort.is_on(Switch::ReducedMotion));
        Filmed { pose: shake.map_or(filmed.pose, |shake| shake.apply(filmed.pose, moment.time, share)), ..filmed }
    }

    /// The first living member of a role, as of the last tick.
    fn lead(&mut self, role: Role, moment: &Moment<'_>) -> Option<Subject> {
        self.scratch.first(moment.stage, moment.scene.name_of(role))
    }

    fn speaker(&self, moment: &Moment<'_>) -> Option<Role> {
        line::showing(&moment.scene.lines, moment.time)?.speaker_role
    }
}
