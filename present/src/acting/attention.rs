//! Who faces whom. A body turns to whoever it is talking with, and a head follows a `look`.

use glam::Vec3;

use super::{Cue, PerformanceState};
use crate::camera::curve::smooth;
use crate::scene::{Part, act_at};
use crate::subject_names::{Anchor, NameId};
use crate::time::{self, INSTANT, Seconds};
use crate::{Heading, Line, Subject, Subjects};

/// How long someone takes to turn.
const TURN_TIME: Seconds = 0.45;
/// How far a head turns on its shoulders, and how far it tilts, in degrees.
const NECK: f32 = 60.0;
const NOD: f32 = 40.0;
/// At this many tiles a second, someone faces wholly the way that they go, and turns only their head.
const WALKING: f32 = 1.0;

/// The degrees by which someone's body and face are turned from their heading, and what they look at.
#[derive(Clone, Copy, Default)]
struct Attention {
    body: f32,
    face: f32,
    tilt: f32,
    gaze: Option<Vec3>,
}

impl Cue<'_> {
    pub(super) fn attend(&self, part: &Part, converses: bool, state: &mut PerformanceState, scratch: &mut Subjects) {
        let (lines, subject) = (&self.scene.lines, state.subject);
        let line_since = self.started.filter(|_| converses).map(|it| lines[it].at);
        let since = act_at(&part.looks, self.time).1.max(line_since.unwrap_or(0.0));
        let now = self.attention(part, converses, &subject, self.time, scratch);
        let share = smooth(((self.time - since) / TURN_TIME) as f32);
        let before = match share {
            1.0 => now,
            _ if since <= 0.0 => Attention::default(),
            _ => self.attention(part, converses, &subject, since - 2.0 * INSTANT, scratch),
        };
        // A unit is back at the game's own heading by the scene's end.
        let end = self.scene.release.unwrap_or(self.scene.length);
        let is_handed_back =
            part.actor.is_none() && (self.scene.rule.reader_limit().is_none() || end < self.scene.length);
        let presence = if is_handed_back { smooth(((end - self.time) / TURN_TIME) as f32) } else { 1.0 };
        let eased = |before: f32, now: f32| before + shortest(now - before) * share;

        // Over live play, a unit faces the way that the game has it.
        let is_free = part.actor.is_some() || !self.scene.rule.is_transmission();
        let stillness = if is_free { (1.0 - state.speed() / WALKING).max(0.0) } else { 0.0 };
        state.gaze = now.gaze;
        state.turn_degrees = shortest(eased(before.body, now.body)) * stillness * presence;
        state.head_turn_degrees =
            shortest(eased(before.face, now.face) - state.turn_degrees).clamp(-NECK, NECK) * presence;
        state.head_tilt_degrees = eased(before.tilt, now.tilt) * presence;
    }

    fn attention(
        &self,
        part: &Part,
        converses: bool,
        me: &Subject,
        time: Seconds,
        scratch: &mut Subjects,
    ) -> Attention {
        let mut eyes_of = |anchor: Anchor| {
            let names = &self.scene.shot_list.names;
            let eyes = anchor.part(Subject::eyes, names, self.stage_with_fallen, scratch, self.fraction)?;
            Some(eyes).filter(|eyes| eyes.distance_squared(me.eyes()) > 1e-6)
        };
        let lines = &self.scene.lines;
        let started = if time == self.time { self.started } else { time::current(lines, time, |line| line.at) };
        let partner = converses.then(|| partner(lines, started.unwrap_or(0), part.name)).flatten();
        let partner = partner.and_then(|name| eyes_of(Anchor::Subject(name)));
        let look = act_at(&part.looks, time).0.and_then(|act| eyes_of(part.looks[act].what));
        let Some(gaze) = look.or(partner) else { return Attention::default() };
        let turn_to = |point: Vec3| me.heading.degrees_to(Heading::of((point - me.feet).into()));
        let (face, way) = (turn_to(gaze), me.eyes() - gaze);
        let body = match partner {
            Some(partner) if look.is_some() => turn_to(partner),
            Some(_) => face,
            None => face - face.clamp(-NECK, NECK),
        };
        let tilt = (way.y / way.with_y(0.0).length()).atan().to_degrees().clamp(-NOD, NOD);
        Attention { body, face, tilt, gaze: Some(gaze) }
    }
}

fn shortest(degrees: f32) -> f32 {
    Heading::default().degrees_to(Heading::from_degrees(degrees))
}

/// Listeners face the speaker, who faces their listener, or else the nearest other speaker in the script.
fn partner(lines: &[Line], current: usize, name: NameId) -> Option<NameId> {
    let other = |line: &Line| line.speaker_id.filter(|speaker| *speaker != name);
    let (before, after) = lines.split_at(current);
    let line = after.first()?;
    other(line).or(line.listener_id).or_else(|| before.iter().rev().chain(after).find_map(other))
}
