//! Acting: where a scene's actors are, who speaks, who looks where and which clip plays.
//!
//! All of it follows from the scene's time and the stage, so it needs no memory, and none of it reaches the game.

mod attention;
mod performance;
mod walking;

use glam::Vec3;

use self::performance::Clip;
pub use self::performance::Performance;
pub(crate) use self::performance::PerformanceState;
use crate::camera::curve::smooth;
use crate::camera::lens::{Lens, raised};
use crate::scene::{Part, act_at};
use crate::time::Seconds;
use crate::{Line, Look, Pose, Scene, Stage, Subject, Subjects};

/// An actor's id is this, less its index. A double has that of its unit.
const FIRST_ACTOR_ID: u64 = u64::MAX;
/// How long a clip takes to set in, and to let go.
const CLIP_BLEND: Seconds = 0.25;
/// The characters that a mouth gets through in a second.
const TALKING_SPEED: f64 = 16.0;

/// A scene's actors on one tick.
#[derive(Debug)]
pub(crate) struct Actors {
    /// As of the tick's end. A double whose unit is absent is absent too.
    pub(crate) subjects: Vec<Option<Subject>>,
    /// How far each has walked by the tick's start and by its end.
    walked: Vec<[f32; 2]>,
}

impl Actors {
    pub(crate) fn with_room_for(count: usize) -> Self {
        Self { subjects: Vec::with_capacity(count), walked: Vec::with_capacity(count) }
    }

    /// Puts them where they are between two times of their scene. `stage` must not have them on it.
    pub(crate) fn place(&mut self, scene: &Scene, span: [Seconds; 2], stage: &dyn Stage, scratch: &mut Subjects) {
        self.subjects.clear();
        self.walked.clear();
        for (index, part) in scene.troupe.parts.iter().enumerate() {
            let Some(actor) = &part.actor else { break };
            let of_model = actor.model.as_ref().and_then(|(model, _)| stage.actor_of_model(model));
            let of_kind = of_model.or_else(|| stage.actor_of_kind(actor.kind.as_deref()?));
            let body = if actor.is_double {
                let unit = scratch.first(stage, scene.name_of(part.name));
                unit.map(|unit| of_kind.map_or(unit, |size| unit.sized_like(&size)).with_fallen(false))
            } else {
                let plain = Subject::new(FIRST_ACTOR_ID - index as u64, [0.0; 3]);
                Some(of_kind.map_or(plain, |size| plain.sized_like(&size)))
            };
            let placed = body.map(|body| walking::over_a_tick(body, actor, &part.walks, span, stage));
            self.subjects.push(placed.map(|placed| placed.0));
            self.walked.push(placed.map_or([0.0; 2], |placed| placed.1));
        }
    }
}

/// One moment of a scene, for those who act in it.
pub(crate) struct Cue<'a> {
    pub(crate) scene: &'a Scene,
    /// With the scene's roles and actors on it.
    pub(crate) stage: &'a dyn Stage,
    /// The same with those who have died, who can still be looked at.
    pub(crate) stage_with_fallen: &'a dyn Stage,
    /// The line that is showing, and the last that has started by the time for acts.
    pub(crate) showing: Option<usize>,
    pub(crate) started: Option<usize>,
    /// The screen's place, for acts and for lines.
    pub(crate) time: Seconds,
    pub(crate) line_time: Seconds,
    pub(crate) fraction: f32,
}

impl Cue<'_> {
    /// Lists everyone who has a part and is on the stage, each once.
    pub(crate) fn perform(&self, actors: &Actors, scratch: &mut [Subjects; 2], out: &mut Vec<PerformanceState>) {
        let [members, others] = scratch;
        let lines = &self.scene.lines;
        let line = self.showing.filter(|index| lines[*index].look == Look::Dialogue);
        out.clear();
        for (index, part) in self.scene.troupe.parts.iter().enumerate() {
            let spoken = line.filter(|line| lines[*line].speaker_id == Some(part.name));
            if let Some(actor) = actors.subjects.get(index) {
                let Some(actor) = actor else { continue };
                let [before, after] = actors.walked[index];
                let walked = before + (after - before) * self.fraction;
                out.push(PerformanceState { walked, ..self.state((index, part), actor, true, spoken, others) });
                continue;
            }
            members.0.clear();
            self.stage.subjects(self.scene.name_of(part.name), members);
            // All of a group act, and its first member speaks for it.
            let acts = !part.looks.is_empty() || !part.clips.is_empty();
            let earlier = out.len();
            for (number, member) in members.0.iter().enumerate().take(if acts { usize::MAX } else { 1 }) {
                let state = self.state((index, part), member, number == 0, spoken.filter(|_| number == 0), others);
                match out[..earlier].iter_mut().find(|other| other.subject.id == member.id) {
                    Some(same) => same.add(&state),
                    None => out.push(state),
                }
            }
        }
    }

    fn state(
        &self,
        (index, part): (usize, &Part),
        subject: &Subject,
        is_first: bool,
        spoken: Option<usize>,
        scratch: &mut Subjects,
    ) -> PerformanceState {
        let mut state = PerformanceState::new(index, subject.between_ticks(self.fraction));
        let converses = part.converses && is_first;
        let line = spoken.map(|line| (line, &self.scene.lines[line]));
        state.line = spoken;
        state.talk = line.map_or(0.0, |(_, line)| talk(line, self.line_time));
        // The fallen may have last words, and do nothing else.
        if subject.is_fallen {
            return state;
        }
        if converses || !part.looks.is_empty() {
            self.attend(part, converses, &mut state, scratch);
        }

        let act = act_at(&part.clips, self.time).0.map(|act| (act, &part.clips[act]));
        let gesture = line.filter(|(_, line)| line.gesture.is_some() && act.is_none_or(|(_, act)| act.at <= line.at));
        let clip = match (gesture, act) {
            (Some((number, line)), _) => Some((Clip::Gesture(number), line.at, Some(line.until))),
            (None, Some((number, act))) => Some((Clip::Act(index, number), act.at, act.until)),
            (None, None) => None,
        };
        if let Some((clip, at, until)) = clip {
            let left = until.map_or(f64::INFINITY, |until| until - self.time);
            state.clip = Some(clip);
            state.clip_time = (self.time - at).max(0.0);
            state.clip_weight = smooth((state.clip_time.min(left) / CLIP_BLEND) as f32);
        }
        state
    }
}

/// A mouth moves for as long as the words take to say, which may be less than they show.
fn talk(line: &Line, time: Seconds) -> f32 {
    let hold = line.until - line.at;
    let length =
        if line.voice.is_some() { hold } else { hold.min(0.5 + line.text().chars().count() as f64 / TALKING_SPEED) };
    let into = time - line.at;
    smooth((into / 0.25) as f32).min(smooth(((length - into) / 0.3) as f32))
}

/// A close-up for a square picture, from a little to one side of where someone's head is turned.
pub(crate) fn portrait_camera(speaker: &Subject, turn_degrees: f32) -> Pose {
    let lens = Lens::new(30.0, 1.0);
    let (elevation, share) = if speaker.is_fallen { (55.0, 0.4) } else { (3.0, 0.5) };
    let outward: Vec3 = raised(speaker.heading.turned(turn_degrees + 18.0).vector(), elevation);
    let distance = speaker.face_size() / share / (2.0 * lens.half_height);
    lens.aim(speaker.eyes() + outward * distance, speaker.eyes(), glam::Vec2::Y * 0.15)
}
