//! A stage for an engine, which knows where things are drawn on each frame and nothing of our ticks.

use std::collections::{HashMap, VecDeque};

use caseless::Caseless;
use glam::{Vec3, Vec3Swizzles};
use intercut_sim::{PlayerId, TICKS_PER_SECOND, Tick};

use crate::stage::TELEPORT;
use crate::{Heading, Hit, Outline, Probe, Stage, Subject, Subjects};

/// A tick that gets no frame sees subjects carried on at their speed, for at most this many ticks.
const LONGEST_GUESS: f64 = 10.0;
/// Less history than this share of a tick gives no speed.
const SHORTEST_SPAN: f64 = 0.1;

/// The subjects of an engine's world, as they are drawn on this frame. It works out how each is moving, so that cameras
/// stay locked to them whatever the engine's rates of physics and drawing are.
#[derive(Clone, Debug, Default)]
pub struct Roster {
    /// The match's time in ticks, and the number of this frame.
    now: f64,
    frame: u64,
    tracks: HashMap<u64, Track>,
    /// Each name and who has it, in the order in which they were added. Those past the count only keep their memory.
    names: Vec<(String, u64)>,
    name_count: usize,
}

#[derive(Clone, Debug)]
struct Track {
    /// Where it is drawn, with its movement over the last tick's time.
    subject: Subject,
    /// The frame on which it was last added, and the index of its first name there.
    frame: u64,
    label: usize,
    /// Its times and places, back to the last that is a tick old.
    history: VecDeque<(f64, Vec3, Heading)>,
    leapt_at: Option<f64>,
}

impl Roster {
    /// Nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a frame at the ledger's tick and the view's fraction. Whoever is not added again is gone.
    pub fn begin_frame(&mut self, tick: Tick, fraction: f32) {
        self.tracks.retain(|_, track| track.frame == self.frame);
        self.now = f64::from(tick.get()) + if fraction.is_nan() { 0.0 } else { f64::from(fraction.clamp(0.0, 1.0)) };
        self.frame += 1;
        self.name_count = 0;
    }

    /// Adds a subject where it is drawn now. Add it again for each further name or group that it has. Its first name is
    /// its label.
    pub fn add(&mut self, name: &str, subject: Subject) {
        let new = || Track { subject, frame: 0, label: 0, history: VecDeque::new(), leapt_at: None };
        let track = self.tracks.entry(subject.id).or_insert_with(new);
        if std::mem::replace(&mut track.frame, self.frame) != self.frame {
            track.label = self.name_count;
            track.follow(subject, self.now);
        }
        if self.name_count == self.names.len() {
            self.names.push(Default::default());
        }
        let (text, id) = &mut self.names[self.name_count];
        name.clone_into(text);
        *id = subject.id;
        self.name_count += 1;
    }

    /// The stage for a ledger that is on `tick`. `scenery` answers all that is not about a subject. Subjects stand in
    /// a camera's way as upright cylinders.
    pub fn stage<'a>(&'a self, tick: Tick, scenery: &'a dyn Stage) -> impl Stage + use<'a> {
        RosterStage { roster: self, tick_end: f64::from(tick.get()) + 1.0, scenery }
    }
}

impl Track {
    fn follow(&mut self, subject: Subject, now: f64) {
        if let Some(&(then, feet, _)) = self.history.back()
            && feet.distance(subject.feet) > TELEPORT * (now - then).max(1.0) as f32
        {
            self.history.clear();
            self.leapt_at = Some(now);
        }
        // A clock that stands still or goes back keeps only the newest place for each time.
        while self.history.pop_back_if(|(then, ..)| *then >= now).is_some() {}
        self.history.push_back((now, subject.feet, subject.heading));
        while self.history.get(1).is_some_and(|(then, ..)| *then <= now - 1.0) {
            self.history.pop_front();
        }
        let (then, feet, heading) = self.history[0];
        let per_tick = if now - then < SHORTEST_SPAN { 0.0 } else { (now - then).recip() as f32 };
        let turned = heading.degrees_to(subject.heading) * per_tick;
        self.subject =
            subject.with_motion(((subject.feet - feet) * per_tick).into(), turned).with_fallen(subject.is_fallen);
    }
}

struct RosterStage<'a> {
    roster: &'a Roster,
    /// A stage answers for the end of a tick, and a frame goes back from there by its fraction.
    tick_end: f64,
    scenery: &'a dyn Stage,
}

impl RosterStage<'_> {
    fn track(&self, id: u64) -> Option<&Track> {
        self.roster.tracks.get(&id).filter(|track| track.frame == self.roster.frame)
    }
}

impl Stage for RosterStage<'_> {
    fn subjects(&self, name: &str, out: &mut Subjects) {
        let names = self.roster.names[..self.roster.name_count].iter();
        for (_, id) in names.filter(|(known, _)| known.chars().default_caseless_match(name.chars())) {
            out.0.extend(self.subject(*id));
        }
    }

    fn subject(&self, id: u64) -> Option<Subject> {
        let track = self.track(id)?;
        let ahead = (self.tick_end - self.roster.now).clamp(0.0, LONGEST_GUESS) as f32;
        // A rig looks as each tick begins, so it may first hear of a leap on the next one.
        let has_leapt = track.leapt_at.is_some_and(|at| (0.0..2.0).contains(&(self.tick_end - at)));
        Some(Subject { has_leapt, ..track.subject.between_ticks(1.0 + ahead) })
    }

    fn label(&self, id: u64) -> Option<&str> {
        Some(&self.roster.names[self.track(id)?.label].0)
    }

    fn actor_of_kind(&self, kind: &str) -> Option<Subject> {
        self.scenery.actor_of_kind(kind)
    }

    fn actor_of_model(&self, model: &str) -> Option<Subject> {
        self.scenery.actor_of_model(model)
    }

    fn stoop(&self, clip: &str) -> f32 {
        self.scenery.stoop(clip)
    }

    fn ground(&self, at: [f32; 2]) -> f32 {
        Some(self.scenery.ground(at)).filter(|height| height.is_finite()).unwrap_or(0.0)
    }

    fn cast(&self, probe: &Probe) -> Option<Hit> {
        let scenery = self.scenery.cast(probe).map(|hit| hit.distance()).filter(|distance| distance.is_finite());
        let names = if probe.stops_at_figures() { &self.roster.names[..self.roster.name_count] } else { &[] };
        let figures = names.iter().filter(|(_, id)| probe.stops_at(*id)).filter_map(|(_, id)| self.subject(*id));
        let ticks = 1.0 + probe.seconds_ahead() * TICKS_PER_SECOND as f32;
        let stops = figures.filter_map(|figure| distance_to(&figure.between_ticks(ticks), probe));
        stops.chain(scenery).reduce(f32::min).map(Hit::at)
    }

    fn bounds(&self) -> Option<[[f32; 2]; 2]> {
        self.scenery.bounds()
    }

    fn is_under_attack(&self, player: PlayerId) -> bool {
        self.scenery.is_under_attack(player)
    }

    fn outline(&self, out: &mut Outline) {
        self.scenery.outline(out);
    }
}

/// How far a probe goes before it touches a figure, if it does.
fn distance_to(figure: &Subject, probe: &Probe) -> Option<f32> {
    let ((feet, radius, height), from) = (figure.bounds(), Vec3::from(probe.from()));
    let (start, way, reach) = (from - feet, Vec3::from(probe.to()) - from, radius + probe.radius());
    // The shares of the way between which it is within the figure's circle.
    let (pace, along) = (way.xz().length_squared().max(1e-12), start.xz().dot(way.xz()));
    let spare = along * along - pace * (start.xz().length_squared() - reach * reach);
    let (enters, leaves) = (((-along - spare.sqrt()) / pace).max(0.0), ((-along + spare.sqrt()) / pace).min(1.0));
    let [first, last] = [enters, leaves].map(|share| start.y + way.y * share);
    let is_level_with_it = first.min(last) < height + probe.radius() && first.max(last) > -probe.radius();
    (spare >= 0.0 && enters <= leaves && is_level_with_it).then(|| enters * way.length())
}
