//! Finds the camera for one moment of a scene, and remembers the little that shots need to.
//!
//! Poses follow from the time and the subjects. Only choices are kept: each pair's side for the scene, and within a
//! shot, its way round an obstacle and its rig. They move on once a tick, so no frame rate changes them, and frames are
//! taken between one tick's pose and the next.

mod blend;
pub(crate) mod director_take;
mod drama_take;
pub(crate) mod group_take;
pub(crate) mod pair_take;
pub(crate) mod pan_take;
pub(crate) mod rig_take;
pub(crate) mod setups;
pub(crate) mod shot;
mod steady;
mod still;
mod timing;

use std::sync::{Mutex, PoisonError};

use glam::Vec3;

use self::blend::Route;
use self::shot::{FocusOn, Shot, ShotCamera, ShotList};
use self::timing::Timing;
use crate::camera::action::{Action, Side};
use crate::camera::focus::FocalPoint;
use crate::director::Fault;
use crate::director::script::Script;
use crate::read::Source;
use crate::subject_names::NameId;
use crate::time;
use crate::{Comfort, Dial, Director, Pose, Seconds, Stage, Subject, Subjects, Switch};

/// Subjects that fit without a frame allocating.
pub(crate) const ROOM_FOR_SUBJECTS: usize = 512;
/// The shots that are remembered: the current one, the one that it blends from, and one that starts within the tick.
const TAKES: usize = 3;

/// Who speaks and acts when, as far as cameras care.
pub(crate) trait Dialogue {
    /// Whose line is showing.
    fn speaker_at(&self, time: Seconds) -> Option<NameId>;
    /// The start and the end of the last line that has started, and its speaker.
    fn last_line(&self, time: Seconds) -> Option<([Seconds; 2], Option<NameId>)>;
    /// Whose line is showing, or else comes next.
    fn next_speaker(&self, time: Seconds) -> Option<NameId>;
    /// The clip of the act that someone is playing, and when that starts and ends.
    fn clip_of(&self, name: NameId, time: Seconds) -> Option<(&str, [Seconds; 2])>;
}

/// One moment of a scene, on one screen.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) list: &'a ShotList,
    pub(crate) dialogue: &'a dyn Dialogue,
    /// The living, and the same with those who have died.
    pub(crate) stage: &'a dyn Stage,
    pub(crate) stage_with_fallen: &'a dyn Stage,
    /// The screen's own place in the scene, and the same at the start and the end of this tick.
    pub(crate) time: Seconds,
    pub(crate) tick_span: [Seconds; 2],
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
    /// The point of them that should be sharp, and what is, once the shot's keys have had their say.
    pub(crate) sharp: Option<Vec3>,
    pub(crate) focus: Option<FocalPoint>,
}

impl Moment<'_> {
    /// The player's own view, as much of it as is inside the bars.
    fn own(&self) -> Pose {
        self.own.cropped(self.share)
    }
}

impl Take {
    /// Whether its camera has no last pose to go on from, as after a stall, a leap or a change of the window's shape.
    fn starts_afresh(&self) -> bool {
        self.elapsed_ticks != 1 || (self.has_leapt && self.steady.is_exact())
    }
}

impl Filmed {
    /// A pose that is of nobody in particular.
    pub(crate) fn new(pose: Pose, framing: &'static str) -> Self {
        Self { framing: Some(framing), ..Self::own(pose) }
    }

    pub(crate) fn own(pose: Pose) -> Self {
        Self { pose, framing: None, of: None, action: None, sharp: None, focus: None }
    }

    pub(crate) fn of_one(pose: Pose, framing: &'static str, subject: &Subject) -> Self {
        Self { of: Some([subject.id; 2]), sharp: Some(subject.eyes()), ..Self::new(pose, framing) }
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
    /// Whether the shot was cut to because its blend had no way through.
    pub(crate) is_blend_blocked: bool,
    /// Whether a director made the last cut on a take-off or a landing.
    pub(crate) cut_on_event: bool,
}

/// The memory of one shot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Take {
    /// The shot's index, and whether it has been filmed yet.
    pub(crate) index: usize,
    is_started: bool,
    /// Whether this frame must make its choices afresh.
    is_due: bool,
    /// The tick and the picture's shape that the choices were made for.
    chosen_for: Option<(u32, f32)>,
    /// The times that the screen was then to play across in that tick. A reader may stop it short, or leap ahead.
    tick_span: [Seconds; 2],
    /// Whether those do not go on from the times of the tick before.
    has_leapt: bool,
    /// How many ticks before this one that was, or 0 if the shape has changed.
    elapsed_ticks: u32,
    timing: Timing,
    /// Whether it began with its subject dead. One who dies during a shot leaves it holding still.
    is_of_the_fallen: bool,
    /// How often it has cut by itself.
    cuts: u32,
    /// The way of the blend into this shot, and how far that turns.
    route: Option<Route>,
    turn_degrees: Option<f32>,
    last: Option<Filmed>,
    recut_at: Option<Seconds>,
    steady: steady::Steady,
    pairing: Option<pair_take::Pairing>,
    grouping: group_take::Grouping,
    /// Whom a rig last followed, and on which tick.
    followed: Option<(Subject, u32)>,
    zoning: rig_take::Zoning,
    direction: director_take::Direction,
}

pub(crate) struct ShotEvaluator {
    /// For each of the scene's pairs.
    sides: Vec<Option<Side>>,
    /// Each shot's is at its index modulo [`TAKES`], and so are the rigs of its zones.
    takes: [Box<Take>; TAKES],
    /// It stands in for the one that is being filmed. A take is large, so they change places and none is copied.
    stand_in: Option<Box<Take>>,
    slots: [Vec<rig_take::Slot>; TAKES],
    recuts: u32,
    shown: drama_take::Shown,
    /// With reduced motion, the picture that is held, and the cuts so far.
    still: Option<still::Still>,
    stills: u32,
    /// The camera as the last tick began, and that tick.
    last_pose: Option<(Pose, u32)>,
    scratch: Subjects,
    scripts: Vec<Script>,
    /// The mutex is never locked. It makes a presenter `Sync`, which a director need not be.
    pub(crate) director: Option<Mutex<Box<dyn Director>>>,
}

/// The turn from one pose's bearing to another's, the way round that `last` went. A half turn would otherwise flip as
/// its subject shuffles.
fn continued_turn(last: &mut Option<f32>, from: &Pose, to: &Pose) -> f32 {
    let shortest = from.bearing().degrees_to(to.bearing());
    *last.insert(last.map_or(shortest, |last| shortest + 360.0 * ((last - shortest) / 360.0).round()))
}

impl ShotEvaluator {
    /// It makes room for the largest of these, so that no frame allocates.
    pub(crate) fn new<'a>(
        lists: impl Iterator<Item = &'a ShotList> + Clone,
        scripts: impl Iterator<Item = &'a (String, Source)>,
    ) -> Self {
        let zones = lists.clone().flat_map(|list| &list.shots).map(|shot| shot.camera.rigs()).max();
        let scripts: std::collections::BTreeMap<_, _> = scripts.cloned().collect();
        Self {
            shown: drama_take::Shown::with_room_for(lists.clone().map(|list| list.names.0.len()).max().unwrap_or(0)),
            sides: Vec::with_capacity(lists.map(|list| list.pairs.len()).max().unwrap_or(0)),
            takes: Default::default(),
            stand_in: Some(Box::default()),
            slots: std::array::from_fn(|_| {
                (0..zones.unwrap_or(0)).map(|_| rig_take::Slot::with_room_for(ROOM_FOR_SUBJECTS)).collect()
            }),
            recuts: 0,
            still: None,
            stills: 0,
            last_pose: None,
            scratch: Subjects(Vec::with_capacity(ROOM_FOR_SUBJECTS)),
            scripts: scripts.iter().map(|(name, source)| Script::new(name, source)).collect(),
            director: None,
        }
    }

    /// Forgets its shots, as a playing starts on this screen.
    pub(crate) fn start(&mut self, list: &ShotList) {
        self.sides.clear();
        self.sides.extend(list.pairs.iter().map(|pair| pair.side));
        for take in &mut self.takes {
            **take = Take::default();
        }
        self.recuts = 0;
        self.last_pose = None;
        self.still = None;
        self.stills = 0;
        self.shown.forget();
        for script in &mut self.scripts {
            script.restart();
        }
        if let Some(director) = &mut self.director {
            director.get_mut().unwrap_or_else(PoisonError::into_inner).restart();
        }
    }

    pub(crate) fn sides(&self) -> &[Option<Side>] {
        &self.sides
    }

    pub(crate) fn reload_script(&mut self, name: &str, source: &Source) {
        for script in self.scripts.iter_mut().filter(|script| script.name == name) {
            script.load(source);
        }
    }

    /// A script's fault that has not been told yet.
    pub(crate) fn take_fault(&mut self) -> Option<Fault> {
        self.scripts.iter_mut().find_map(|script| script.fault.take())
    }

    /// What it shows is large, so it is written in place.
    pub(crate) fn film(&mut self, moment: &Moment<'_>, filmed: &mut Filmed) -> Progress {
        let index = time::current(&moment.list.shots, moment.time, |shot| shot.at);
        let progress = match index {
            Some(index) => self.film_shot(index, moment, filmed),
            None => {
                *filmed = Filmed::own(moment.own());
                Progress::default()
            }
        };
        if self.last_pose.is_none_or(|(_, tick)| tick != moment.ticks) {
            self.last_pose = Some((filmed.pose, moment.ticks));
            // A shot that starts within this tick is set up now, in case no frame falls in the rest of it.
            let next = index.map_or(0, |index| index + 1);
            if moment.list.shots.get(next).is_some_and(|shot| shot.at + time::INSTANT < moment.tick_span[1]) {
                self.take(next, moment, false, &mut Filmed::own(moment.own));
                if moment.list.shots[next].blend > 0.0 {
                    self.route(next, moment);
                }
            }
        }
        progress
    }

    fn film_shot(&mut self, index: usize, moment: &Moment<'_>, filmed: &mut Filmed) -> Progress {
        let (shot, moves) = (&moment.list.shots[index], !moment.comfort.is_on(Switch::ReducedMotion));
        if !moves && !shot.camera.keeps_own_angle() {
            return self.film_still(index, moment, filmed);
        }
        self.still = None;
        let is_moving_in = moves && moment.time + time::INSTANT < shot.at + shot.blend;
        let mut is_blending = false;
        if is_moving_in {
            let mut before = Filmed::own(moment.own());
            if let Some(index) = index.checked_sub(1) {
                self.take(index, moment, false, &mut before);
            }
            self.take(index, moment, true, filmed);
            match self.route(index, moment) {
                Route::Arch(arch) => {
                    *filmed = self.blend(index, [before, *filmed], arch, moment);
                    is_blending = true;
                }
                Route::Cut if self.takes[index % TAKES].recut_at.is_none() => {
                    self.recuts += u32::from(shot.at > 0.0);
                    self.takes[index % TAKES].recut_at = Some(shot.at);
                }
                Route::Cut => {}
            }
        } else {
            self.take(index, moment, true, filmed);
        }
        let take = &self.takes[index % TAKES];
        Progress {
            shot: Some(index),
            cuts: shot.cuts + self.recuts,
            since: take.recut_at.unwrap_or(shot.at),
            is_blending,
            is_blend_blocked: moves && take.route == Some(Route::Cut),
            cut_on_event: take.direction.cut_on_event,
        }
    }

    /// Only the current shot may cut away from an obstacle.
    fn take(&mut self, index: usize, moment: &Moment<'_>, is_current: bool, filmed: &mut Filmed) {
        let (shot, take) = (&moment.list.shots[index], &mut *self.takes[index % TAKES]);
        let is_same_tick = take.index == index
            && take.chosen_for == Some((moment.ticks, moment.aspect))
            && [0, 1].into_iter().all(|end| (take.tick_span[end] - moment.tick_span[end]).abs() < time::INSTANT);
        if !is_same_tick || shot.camera.inbetween(take, &self.slots[index % TAKES], moment).is_none() {
            self.retake(index, moment, is_current);
        }
        // A shot whose subject has died holds its last place.
        let Some(last) = &self.takes[index % TAKES].last else { return *filmed = Filmed::own(moment.own()) };
        *filmed = *last;
        filmed.focus = self.focus(shot, filmed, moment);
        if let Some(shake) = shot.shake.filter(|_| !moment.comfort.is_on(Switch::ReducedMotion)) {
            let share = moment.comfort.dial(Dial::Shake);
            if share > 0.0 {
                filmed.pose = shake.apply(filmed.pose, moment.time, share);
            }
        }
    }

    /// Films a shot from the stage, and makes its choices if they are due.
    fn retake(&mut self, index: usize, moment: &Moment<'_>, is_current: bool) {
        let shot = &moment.list.shots[index];
        let mut take = std::mem::replace(&mut self.takes[index % TAKES], self.stand_in.take().unwrap_or_default());
        if !take.is_started || take.index != index {
            *take = Take { index, is_started: true, timing: Timing::start(shot, moment), ..Take::default() };
            let snaps = shot.camera.snaps();
            for slot in &mut self.slots[index % TAKES] {
                slot.cut(snaps);
            }
        }
        let earlier_cuts = take.last.filter(|_| is_current).map(|_| take.cuts);
        take.is_due = take.chosen_for != Some((moment.ticks, moment.aspect));
        if take.is_due {
            let last = take.chosen_for.filter(|(_, aspect)| *aspect == moment.aspect);
            take.elapsed_ticks = last.map_or(0, |(tick, _)| moment.ticks.saturating_sub(tick));
            take.has_leapt = (moment.tick_span[0] - take.tick_span[1]).abs() >= time::INSTANT;
            take.tick_span = moment.tick_span;
            take.timing.advance(shot, is_current, moment);
        }
        if let Some(fresh) = &self.film_living_or_fallen(&*shot.camera, &mut take, moment) {
            take.last = Some(*fresh);
            take.chosen_for = Some((moment.ticks, moment.aspect));
        }
        if earlier_cuts.is_some_and(|earlier| earlier != take.cuts) {
            self.recuts += 1;
            take.recut_at = Some(moment.time);
            take.timing.note_cut(moment);
        }
        self.stand_in = Some(std::mem::replace(&mut self.takes[index % TAKES], take));
    }

    fn focus(&mut self, shot: &Shot, filmed: &Filmed, moment: &Moment<'_>) -> Option<FocalPoint> {
        let (names, stage) = (&moment.list.names, moment.stage_with_fallen);
        let at = match shot.focus {
            FocusOn::Subject => filmed.sharp,
            FocusOn::Anchor(anchor) => anchor.part(Subject::eyes, names, stage, &mut self.scratch, moment.fraction),
            FocusOn::Distance(distance) => Some(filmed.pose.eye + filmed.pose.axes()[2] * distance),
            FocusOn::Everything => None,
        };
        Some(FocalPoint { at: at?, aperture: shot.aperture })
    }

    fn film_living_or_fallen(
        &mut self,
        camera: &dyn ShotCamera,
        take: &mut Take,
        moment: &Moment<'_>,
    ) -> Option<Filmed> {
        let with_fallen = || Moment { stage: moment.stage_with_fallen, ..*moment };
        if take.last.is_none() {
            let lead = camera.lead().filter(|_| camera.insists_on_lead());
            let is_lead_alive = lead.is_none_or(|name| self.lead(name, moment).is_some());
            let filmed = is_lead_alive.then(|| camera.film(self, take, moment)).flatten();
            take.is_of_the_fallen = filmed.is_none();
            return filmed.or_else(|| camera.film(self, take, &with_fallen()));
        }
        if take.is_of_the_fallen { camera.film(self, take, &with_fallen()) } else { camera.film(self, take, moment) }
    }

    /// The first living member of a name, as of the last tick.
    pub(crate) fn lead(&mut self, name: NameId, moment: &Moment<'_>) -> Option<Subject> {
        self.scratch.first(moment.stage, moment.list.names.get(name))
    }
}
