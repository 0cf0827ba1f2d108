//! Warnings that come from filming a scene, frame by frame.

use std::collections::{BTreeMap, VecDeque};

use intercut_sim::SetupError;

use super::Warning;
use crate::camera::action::{Action, Side};
use crate::camera::lens::shows;
use crate::camera::sight::{STEEPEST, StageFor, bubble, is_clear, steepness};
use crate::filming::director_take::Directed;
use crate::filming::group_take::Group;
use crate::filming::pair_take::Framed;
use crate::filming::setups::{LEAST_RESIZE, LEAST_TURN};
use crate::filming::shot::Shot;
use crate::filming::{Filmed, Progress};
use crate::read::{Finding, Place};
use crate::time::{INSTANT, shown};
use crate::{GameStage, Line, Look, Probe, Rehearsal, Scene, Seconds, Stage, Subjects};

const WINDOWS: [(&str, [u32; 2]); 3] = [("16:9", [1920, 1080]), ("21:9", [2520, 1080]), ("4:3", [1440, 1080])];
const FPS: f64 = 60.0;

const SAFE_AREA: f32 = 0.93;
const LONGEST_HIDING: Seconds = 0.25;
const SOLID_GAP: f32 = 0.3;
/// A camera this near the line is on it.
const ON_THE_LINE: f32 = 0.02;
/// A move quicker than this reads as a cut.
const QUICKEST_MOVE: Seconds = 0.25;
const SHORTEST_SHOT: Seconds = 1.0;
/// Degrees a second.
const FASTEST_ZOOM: f32 = 30.0;
const MOST_FLASHES: usize = 3;

/// A warning's first sighting in one shot or line.
struct Sighting {
    time: Seconds,
    place: Place,
    message: String,
    windows: Vec<&'static str>,
}

/// By warning, and by the start of the shot or line in milliseconds.
type Sightings = BTreeMap<(Warning, u64), Sighting>;

pub(super) fn check<S: GameStage>(scene: &Scene, mut rehearsal: Rehearsal<S>) -> Result<Vec<Finding>, SetupError> {
    let mut sightings = Sightings::new();
    for (pass, (name, window)) in WINDOWS.into_iter().enumerate() {
        if pass > 0 {
            rehearsal.restart(scene)?;
        }
        let mut viewing = Viewing::new(scene, name, &mut sightings);
        for time in (0..(scene.length * FPS).round() as u32).map(|frame| f64::from(frame) / FPS) {
            let (frame, stage) = rehearsal.frame(time, window);
            let Some(show) = frame.show else { break };
            let now = Still {
                time,
                filmed: *show.filmed,
                progress: show.progress,
                aspect: frame.picture().aspect(),
                fraction: frame.fraction(),
            };
            viewing.watch(now, frame.line(), &frame.stage(stage));
            if let Some(fault) = rehearsal.presenter.fault() {
                viewing.note(
                    (Warning::Script, time),
                    time,
                    &fault.place,
                    format!("the script fails, and the default rules take over: {}", fault.message),
                );
            }
        }
        viewing.finish(rehearsal.presenter.evaluator().sides());
    }
    let findings = sightings.into_iter().filter_map(|((warning, _), seen)| {
        let only = if seen.windows.len() < WINDOWS.len() {
            format!(" in a {} window", seen.windows.join(" or "))
        } else {
            String::new()
        };
        warning.at(scene, &seen.place, Some(seen.time), format!("at {}{only}, {}", shown(seen.time), seen.message))
    });
    Ok(findings.collect())
}

#[derive(Clone, Copy)]
struct Still {
    time: Seconds,
    filmed: Filmed,
    progress: Progress,
    aspect: f32,
    fraction: f32,
}

/// One pass over a scene, in one window.
struct Viewing<'a> {
    scene: &'a Scene,
    window: &'static str,
    sightings: &'a mut Sightings,
    scratch: Subjects,
    last: Option<Still>,
    /// The frame before a cut or a quick move, until that is over.
    leaving: Option<Still>,
    /// The first frame after each cut, and the scene's first.
    cuts: Vec<Still>,
    /// Since when the speaker has been hidden, and a framing's silent subject.
    hidden_since: Option<Seconds>,
    subject_hidden_since: Option<Seconds>,
    /// The pair that was last filmed, or else the first that will be.
    pair: Option<usize>,
    /// For each shot, pair and side: the first frame that is on that side. Sides are known only at the end.
    stood: BTreeMap<(Option<usize>, usize, bool), Still>,
}

impl<'a> Viewing<'a> {
    fn new(scene: &'a Scene, window: &'static str, sightings: &'a mut Sightings) -> Self {
        let scratch = Subjects::new();
        let pair = scene.shot_list.pairs.iter().position(|pair| pair.members[0] != pair.members[1]);
        Self {
            scene,
            window,
            sightings,
            scratch,
            last: None,
            leaving: None,
            cuts: Vec::new(),
            hidden_since: None,
            subject_hidden_since: None,
            pair,
            stood: BTreeMap::new(),
        }
    }

    fn watch(&mut self, mut now: Still, line: Option<&Line>, stage: &dyn Stage) {
        match now.progress.shot.map(|shot| &self.scene.shot_list.shots[shot].camera) {
            // A pan's angle is the player's, and none of the author's doing.
            Some(camera) if camera.keeps_own_angle() => now.filmed.framing = None,
            Some(camera) if now.filmed.framing.is_none() => {
                let who = camera.lead().map_or("its subject", |name| self.scene.name_of(name));
                let message = format!(
                    "{who} is not on the map, so the shot shows the player's own view. Film someone who is there, or an actor"
                );
                self.in_shot(Warning::AbsentSubject, now, message);
            }
            _ => {}
        }
        match self.last.replace(now) {
            Some(last) if last.progress.cuts == now.progress.cuts => self.watch_move(last, now),
            last => {
                self.leaving = last;
                self.cuts.push(now);
            }
        }
        if let Some(before) = self.leaving.take_if(|_| !now.progress.is_blending) {
            self.watch_cut(before, now);
        }
        if now.filmed.framing.is_some() {
            let eye = now.filmed.pose.eye;
            let is_someones_eyes = now.filmed.framing == Some("point_of_view");
            if !is_someones_eyes
                && (eye.y < stage.ground([eye.x, eye.z]) + SOLID_GAP || stage.cast(&bubble(eye, SOLID_GAP)).is_some())
            {
                self.in_shot(
                    Warning::CameraInSolid,
                    now,
                    format!("the camera is within {SOLID_GAP} of a prop or the ground. Move it clear"),
                );
            }
            self.watch_side(now, stage);
        }
        if now.progress.is_blend_blocked {
            let message = "the move into this shot finds no way over what stands between, so it cuts. Move one of the two cameras, or cut";
            self.in_shot(Warning::BlockedBlend, now, message.into());
        }
        self.watch_subject(now, line, stage);
        self.watch_speaker(now, line.filter(|line| line.look == Look::Dialogue && now.filmed.framing.is_some()), stage);
    }

    fn watch_move(&mut self, last: Still, now: Still) {
        let zoom = (now.filmed.pose.fov_degrees - last.filmed.pose.fov_degrees).abs() * FPS as f32;
        if zoom > FASTEST_ZOOM + 0.01 {
            let message =
                format!("the lens changes by over {FASTEST_ZOOM} degrees a second. Give it more time, or cut");
            self.in_shot(Warning::FastZoom, now, message);
        }
        let entered = now.progress.shot.filter(|_| now.progress.shot != last.progress.shot);
        if entered.is_some_and(|shot| self.scene.shot_list.shots[shot].blend < QUICKEST_MOVE) {
            self.leaving = Some(last);
        }
    }

    fn watch_cut(&mut self, before: Still, now: Still) {
        let (from, to) = (before.filmed.pose, now.filmed.pose);
        let [size_before, size] = [from, to].map(|pose| pose.half_height_at_target());
        let is_same_subject = match before.filmed.of.zip(now.filmed.of) {
            Some(([a, b], of)) => of == [a, b] || of == [b, a],
            None => from.target.distance(to.target) < 0.5 * size.min(size_before),
        };
        let (turn, resize) = (from.degrees_to(&to), from.resize_to(&to));
        // A camera that goes on as it was makes no cut that anyone sees.
        let is_visible = turn > 1.0 || resize > 1.02 || from.eye.distance(to.eye) > 0.05 * size;
        let is_scripted = before.filmed.framing.and(now.filmed.framing).is_some();
        if is_scripted && is_same_subject && is_visible && turn < LEAST_TURN && resize < LEAST_RESIZE {
            let message = format!(
                "the cut stays on its subject, turns {turn:.0} degrees and changes size {resize:.2} times, so it looks like a jump. \
                 Turn by {LEAST_TURN} or more, change size {LEAST_RESIZE} times, or blend for {QUICKEST_MOVE} s or more"
            );
            self.in_shot(Warning::JumpCut, now, message);
        }
    }

    fn watch_side(&mut self, now: Still, stage: &dyn Stage) {
        let shot = now.progress.shot.map(|shot| &self.scene.shot_list.shots[shot]);
        if shot.is_some_and(|shot| shot.camera_as::<Group>().is_some()) {
            return;
        }
        if let Some(framed) = shot.and_then(Shot::camera_as::<Framed>) {
            // A move from one pair to another has to pass over lines.
            if now.progress.is_blending && self.pair != Some(framed.pair) {
                return;
            }
            if framed.partner.is_some() {
                self.pair = Some(framed.pair);
            }
        }
        let Some(pair) = self.pair else { return };
        let [first, second] = self.scene.shot_list.pairs[pair]
            .members
            .map(|role| self.scratch.first(stage, self.scene.name_of(role)).map(|it| it.between_ticks(now.fraction)));
        let Some((first, second)) = first.zip(second) else { return };
        let trespass = Action::new(first, Some(second), Side::FirstOnLeft).trespass(&now.filmed.pose, now.aspect);
        if trespass.abs() > ON_THE_LINE {
            self.stood.entry((now.progress.shot, pair, trespass < 0.0)).or_insert(now);
        }
    }

    fn framed(&self, still: &Still) -> Option<&'a Framed> {
        self.scene.shot_list.shots[still.progress.shot?].camera_as()
    }

    /// What a framing could find no way round.
    fn watch_subject(&mut self, now: Still, line: Option<&Line>, stage: &dyn Stage) {
        let (Some(framed), Some(action), false) = (self.framed(&now), now.filmed.action, now.progress.is_blending)
        else {
            return self.subject_hidden_since = None;
        };
        let (subject, eye) = (action.subject, now.filmed.pose.eye);
        let is_free_to_choose = !subject.is_fallen && now.filmed.framing != Some("point_of_view");
        if is_free_to_choose && steepness(eye, &subject) > STEEPEST + framed.tweak.rise.abs() {
            let message =
                format!("no view within {STEEPEST} degrees of level is clear. Move the subject into the open");
            self.in_shot(Warning::SteepAngle, now, message);
        }
        let speaker = line.and_then(|line| self.scratch.first(stage, self.scene.name_of(line.speaker_id?)));
        let sight = Probe::new(subject.eyes().into(), eye.into()).with_figures_but(action.ids());
        let is_hidden = speaker.is_none_or(|it| it.id != subject.id) && !is_clear(&sight, &StageFor { subject, stage });
        self.subject_hidden_since = is_hidden.then(|| self.subject_hidden_since.unwrap_or(now.time));
        if self.subject_hidden_since.is_some_and(|since| now.time - since > SHORTEST_SHOT) {
            let message = "whoever the shot is of is behind something for over 1 s, and no other view is clear. Move them into the open";
            self.in_shot(Warning::SubjectHidden, now, message.into());
        }
    }

    fn watch_speaker(&mut self, now: Still, line: Option<&Line>, stage: &dyn Stage) {
        let speaker = line.and_then(|line| {
            Some((line, self.scratch.first(stage, self.scene.name_of(line.speaker_id?))?.between_ticks(now.fraction)))
        });
        let Some((line, speaker)) = speaker else { return self.hidden_since = None };
        // A drama leaves the speaker on purpose, for a reaction or while their voice leads the cut.
        let is_of_another = now.filmed.of.is_some_and(|of| !of.contains(&speaker.id));
        if is_of_another && self.framed(&now).is_some_and(|framed| framed.is_drama) {
            return self.hidden_since = None;
        }
        let spared = now
            .filmed
            .action
            .map(|action| action.ids())
            .filter(|ids| ids.contains(&speaker.id))
            .unwrap_or([speaker.id; 2]);
        let sight = Probe::new(speaker.eyes().into(), now.filmed.pose.eye.into()).with_figures_but(spared);
        let is_blocked = !is_clear(&sight, &StageFor { subject: speaker, stage });
        self.hidden_since = is_blocked.then(|| self.hidden_since.unwrap_or(now.time));
        // A move is on its way to the speaker.
        let why = match self.hidden_since {
            _ if !now.progress.is_blending && !shows(&now.filmed.pose, now.aspect, speaker.eyes(), SAFE_AREA) => {
                "out of the picture or at its very edge"
            }
            Some(since) if now.time - since > LONGEST_HIDING + INSTANT => "behind something for over 0.25 s",
            _ => return,
        };
        let name = line.speaker().unwrap_or_default();
        let message =
            format!("{name} speaks but is {why}. Move the camera, or allow this if they are meant to be off screen");
        self.note((Warning::SpeakerHidden, line.at), now.time, &line.place, message);
    }

    fn finish(mut self, sides: &[Option<Side>]) {
        for ((_, pair, is_first_on_left), still) in std::mem::take(&mut self.stood) {
            if sides[pair].is_some_and(|side| (side == Side::FirstOnLeft) != is_first_on_left) {
                let [first, second] = self.scene.shot_list.pairs[pair].members.map(|role| self.scene.name_of(role));
                let message = format!(
                    "the camera is across the line between {first} and {second}, so they swap places. Keep it on one side, or set `side`"
                );
                self.in_shot(Warning::CrossesLine, still, message);
            }
        }
        let cuts = std::mem::take(&mut self.cuts);
        for (index, cut) in cuts.iter().enumerate() {
            let next = cuts.get(index + 1).map(|next| next.progress);
            let length = next.map_or(self.scene.length, |next| next.since) - cut.progress.since;
            // A director's shot may be cut short by an event, or by the end of its time.
            let is_directed = cut
                .progress
                .shot
                .is_some_and(|shot| self.scene.shot_list.shots[shot].camera_as::<Directed>().is_some());
            let is_excused = is_directed && next.is_none_or(|next| next.cut_on_event || next.shot != cut.progress.shot);
            if cut.filmed.framing.is_some() && length + INSTANT < SHORTEST_SHOT && !is_excused {
                self.in_shot(
                    Warning::ShortShot,
                    *cut,
                    format!("a shot lasts only {}. Hold it for 1 s or more, or drop it", shown(length)),
                );
            }
        }
        let mut flashes: Vec<_> = cuts
            .iter()
            .skip(1)
            .map(|cut| cut.progress.since)
            .chain(self.scene.effects.iter().flat_map(|effect| effect.flashes()))
            .collect();
        flashes.sort_by(f64::total_cmp);
        let (mut recent, mut burst) = (VecDeque::new(), None);
        for time in flashes {
            recent.push_back(time);
            recent.retain(|earlier| time - earlier < 1.0 - INSTANT);
            burst = (recent.len() > MOST_FLASHES).then(|| burst.unwrap_or(recent[0]));
            if let Some(start) = burst {
                let message = format!(
                    "more than {MOST_FLASHES} cuts and fades come in one second, which can harm viewers. Space them out"
                );
                self.note((Warning::Flashing, start), start, &self.scene.place, message);
            }
        }
    }

    fn in_shot(&mut self, warning: Warning, still: Still, message: String) {
        let shot = still.progress.shot.map(|shot| &self.scene.shot_list.shots[shot]);
        self.note(
            (warning, shot.map_or(0.0, |shot| shot.at)),
            still.time,
            shot.map_or(&self.scene.place, |shot| &shot.place),
            message,
        );
    }

    fn note(&mut self, (warning, start): (Warning, Seconds), time: Seconds, place: &Place, message: String) {
        let key = (warning, (start * 1000.0).round() as u64);
        let seen = self.sightings.entry(key).or_insert_with(|| Sighting {
            time,
            place: place.clone(),
            message,
            windows: Vec::new(),
        });
        if !seen.windows.contains(&self.window) {
            seen.windows.push(self.window);
        }
    }
}
