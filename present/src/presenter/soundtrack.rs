//! What should be sounding on one screen, and how far its video has played.
//!
//! The screen's place says when each begins and ends. In between it runs with the match's clock, whatever the place does.

use super::Now;
use super::place::Place;
use super::set::Set;
use super::viewing::{Departure, Viewing};
use crate::entry_id::{EntryIds, Track};
use crate::time::{self, INSTANT, LONGEST, Seconds, started_by, time_of};
use crate::{Bus, Scene, Scenes, Slide, Sound, Sounding, View};

/// So many sounds may outlast their scenes at once. One more stops the oldest that is not music.
const MOST_LINGERING: usize = 32;
/// How far a voice lowers music and ambience, and the seconds before and after its line that this takes.
const DUCK_DECIBELS: f32 = 8.0;
const DUCK_ATTACK: Seconds = 0.15;
const DUCK_RELEASE: Seconds = 0.4;

pub(super) struct Soundtrack {
    /// One for each of the scene's sounds that has begun.
    runs: Vec<Run>,
    /// The picture that began last, and the playing's clock then.
    slide: Option<(usize, Seconds)>,
    lingering: Vec<Lingering>,
    /// The list of the last frame.
    pub(super) sounding: Vec<Sounding>,
}

/// The playing's clock as a sound began, and as the screen came to its `until`.
#[derive(Clone, Copy)]
struct Run {
    began: Seconds,
    ended: Option<Seconds>,
}

/// A sound whose scene has left the screen. Its times are the match's.
struct Lingering {
    /// With its own volume for its gain.
    sounding: Sounding,
    left: Seconds,
    began: Seconds,
    until: Seconds,
    fades: [Seconds; 2],
}

impl Soundtrack {
    pub(super) fn new(scenes: &Scenes) -> Self {
        let most = scenes.iter().map(|scene| scene.sounds.len()).max().unwrap_or(0);
        Self {
            runs: Vec::with_capacity(most),
            slide: None,
            lingering: Vec::with_capacity(MOST_LINGERING),
            sounding: Vec::with_capacity(most + MOST_LINGERING),
        }
    }

    pub(super) fn forget(&mut self) {
        self.open(None);
        self.lingering.clear();
    }

    pub(super) fn is_lingering(&self) -> bool {
        !self.lingering.is_empty()
    }

    /// Another playing is the one for this screen. A rollback may have brought it back after its end.
    pub(super) fn open(&mut self, ids: Option<EntryIds>) {
        self.runs.clear();
        self.slide = None;
        self.lingering.retain(|it| !ids.is_some_and(|ids| ids.made(it.sounding.id)));
    }

    /// Begins whatever the screen has come to.
    pub(super) fn follow(&mut self, scene: &Scene, place: &Place) {
        let begun = &scene.sounds[..started_by(&scene.sounds, place.line_time, |sound| sound.at)];
        self.runs.truncate(begun.len());
        for sound in &begun[self.runs.len()..] {
            self.runs.push(Run { began: place.clock_at(sound.at), ended: None });
        }
        let slide = time::current(&scene.slides, place.line_time, |slide| slide.at);
        if slide != self.slide.map(|slide| slide.0) {
            self.slide = slide.map(|index| (index, place.clock_at(scene.slides[index].at)));
        }
    }

    /// The scene leaves the screen, and not by a skip.
    pub(super) fn close(
        &mut self,
        viewing: &Viewing,
        scene: &Scene,
        departure: Departure,
        set: &mut Set,
        now: Now<'_>,
    ) {
        let Departure { time, match_time: left, .. } = departure;
        for (index, sound) in scene.sounds[..started_by(&scene.sounds, time, |sound| sound.at)].iter().enumerate() {
            let run = self.runs.get(index);
            let start = time_of(viewing.start);
            let until = match sound.until {
                Some(until) if sound.outlasts && until > time => left + (until - time),
                None if sound.outlasts => left + LONGEST,
                _ if viewing.waits_for_reader => {
                    run.and_then(|run| run.ended).map_or(left, |it| start + it) + sound.fade_out
                }
                _ => continue,
            };
            if until <= left {
                continue;
            }
            if self.lingering.len() == MOST_LINGERING {
                self.lingering.remove(self.lingering.iter().position(|it| it.sounding.bus != Bus::Music).unwrap_or(0));
            }
            self.lingering.push(Lingering {
                sounding: sounding(sound, viewing, scene, set, now),
                left,
                began: run.map_or(left - (time - sound.at), |run| start + run.began),
                until,
                fades: [sound.fade_in, sound.fade_out],
            });
        }
    }

    /// Makes the list of a frame, on which this is the scene.
    pub(super) fn list(&mut self, shown: Option<(&Viewing, &Scene)>, set: &mut Set, now: Now<'_>) {
        self.sounding.clear();
        if self.runs.is_empty() && self.lingering.is_empty() {
            return;
        }
        let match_time = now.match_time();
        let ducking = shown.map_or(1.0, |(viewing, scene)| ducking(viewing, scene));
        // One that left after this tick belongs to a future that a rollback has undone.
        self.lingering.retain(|it| match_time < it.until && it.left < time_of(now.ledger.next_tick()) + INSTANT);
        for it in &self.lingering {
            let offset = match_time - it.began;
            let fade = ramp(offset, it.fades[0]) * ramp(it.until - match_time, it.fades[1]);
            self.sounding.push(heard(it.sounding.clone(), offset, fade, ducking, now.view));
        }
        let Some((viewing, scene)) = shown else { return };
        let (place, clock) = (&viewing.place, viewing.clock);
        let begun = &scene.sounds[..self.runs.len()];
        let voice = begun.iter().rposition(|sound| sound.bus == Bus::Voice);
        for (index, (sound, run)) in begun.iter().zip(&mut self.runs).enumerate() {
            let until = sound.until.unwrap_or(if sound.outlasts { f64::INFINITY } else { scene.length });
            run.ended = (place.line_time + INSTANT >= until).then(|| run.ended.unwrap_or(place.clock_at(until)));
            // A reader may stand just short of a sound's end for minutes, so there it fades only once they have gone on.
            let left = match (viewing.waits_for_reader, run.ended) {
                (true, Some(ended)) => ended + sound.fade_out - clock,
                (true, None) => f64::INFINITY,
                (false, Some(_)) => 0.0,
                (false, None) => until - place.line_time,
            };
            if left > 0.0 && (sound.bus != Bus::Voice || Some(index) == voice) {
                let offset = clock - run.began;
                let fade = ramp(offset, sound.fade_in) * ramp(left, sound.fade_out);
                self.sounding.push(heard(sounding(sound, viewing, scene, set, now), offset, fade, ducking, now.view));
            }
        }
    }

    pub(super) fn slide<'a>(&self, viewing: &Viewing, scene: &'a Scene) -> Option<Slide<'a>> {
        let (index, began) = self.slide?;
        let entry = Some(&scene.slides[index]).filter(|entry| viewing.place.line_time + INSTANT < entry.until)?;
        Some(Slide { id: viewing.ids.of(Track::Pictures, index), file: &entry.file, offset: viewing.clock - began })
    }
}

/// A sound as it starts, at its own volume.
fn sounding(sound: &Sound, viewing: &Viewing, scene: &Scene, set: &mut Set, now: Now<'_>) -> Sounding {
    Sounding {
        id: viewing.ids.of(Track::Sounds, sound.index),
        source: sound.source.clone(),
        language: if sound.bus == Bus::Voice { scene.language.clone() } else { None },
        bus: sound.bus,
        offset: 0.0,
        gain: sound.volume,
        rate: 1.0,
        loops: sound.loops,
        place: sound.on.and_then(|on| set.feet_of(on, viewing, scene, now)),
    }
}

fn heard(sounding: Sounding, offset: Seconds, fade: f32, ducking: f32, view: &View) -> Sounding {
    let ducking = if matches!(sounding.bus, Bus::Music | Bus::Ambience) { ducking } else { 1.0 };
    let gain = sounding.gain * fade * ducking * view.comfort.dial(sounding.bus.volume());
    Sounding { offset, gain, rate: view.speed, ..sounding }
}

/// From 0 to 1 as `time` goes to `length`.
fn ramp(time: Seconds, length: Seconds) -> f32 {
    if length > 0.0 { (time / length).clamp(0.0, 1.0) as f32 } else { 1.0 }
}

/// The gain that voices leave music and ambience.
fn ducking(viewing: &Viewing, scene: &Scene) -> f32 {
    let time = viewing.place.line_time;
    // A reader who stands just short of a line may never go on to it.
    let attack = if viewing.waits_for_reader { INSTANT } else { DUCK_ATTACK };
    let near = scene.lines[..scene.lines.partition_point(|line| line.at <= time + attack)].iter().rev();
    let voiced = near.take_while(|line| time < line.until + DUCK_RELEASE).filter(|line| line.voice.is_some());
    let depths = voiced.map(|line| {
        let before = if viewing.waits_for_reader { 0.0 } else { ramp(line.at - time, DUCK_ATTACK) };
        1.0 - before.max(ramp(time - line.until, DUCK_RELEASE))
    });
    match depths.fold(0.0, f32::max) {
        0.0 => 1.0,
        depth => 10_f32.powf(-DUCK_DECIBELS * depth / 20.0),
    }
}
