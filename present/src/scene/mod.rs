//! Scenes as data. `format` reads them.

mod ask;
mod binding;
mod catalogue;
mod effect;
pub(crate) mod line;
mod pictures;
mod plural;
pub(crate) mod reading;
mod signal;
pub(crate) mod sound;
mod troupe;
mod warning;
mod wording;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use intercut_sim::{SceneRule, TICKS_PER_SECOND};

pub(crate) use ask::Ask;
pub use ask::QuestionOption;
pub(crate) use binding::{Conditions, Preview};
pub(crate) use catalogue::{Catalogue, Translated};
pub use effect::Fade;
pub(crate) use effect::{Effect, Visuals};
pub use line::{Line, Look};
pub(crate) use pictures::{PortraitChoice, Portraits, SlideEntry};
pub(crate) use plural::PluralRule;
pub use signal::SignalData;
pub(crate) use signal::SignalEntry;
pub use sound::{Bus, Cue, Sound, SoundSource};
pub(crate) use troupe::{Act, Actor, Part, Route, Troupe, act_at};
pub(crate) use warning::Warning;
pub(crate) use wording::{Fill, Translation, Wording};

use crate::filming::Dialogue;
use crate::filming::shot::{Shot, ShotList};
use crate::read::{Place, Source};
use crate::subject_names::{Anchor, NameId};
use crate::{Seconds, Stage};

/// Every scene of a map.
#[derive(Clone, Debug, Default)]
pub struct Scenes {
    /// In the file's order.
    pub(crate) scenes: Vec<Scene>,
    /// Indices into them, in the order of their ids.
    pub(crate) by_id: Vec<usize>,
    /// The file that they were read from, and then those that it names.
    pub(crate) files: Vec<(String, Source)>,
    pub(crate) language: Option<String>,
    pub(crate) catalogues: Vec<Catalogue>,
    /// Whether its one scene has its keys at the top of the file.
    pub(crate) is_scene_file: bool,
    pub(crate) has_new_keys: bool,
    /// What the game may call those whom it casts, for translators.
    pub(crate) role_labels: Vec<String>,
}

impl Scenes {
    pub(crate) fn of(scene: Scene) -> Self {
        Self { scenes: vec![scene], by_id: vec![0], ..Self::default() }
    }

    /// The scenes, in the file's order.
    pub fn iter(&self) -> std::slice::Iter<'_, Scene> {
        self.scenes.iter()
    }

    /// The scene with exactly this id.
    pub fn get(&self, id: &str) -> Option<&Scene> {
        self.index_of(id).map(|index| &self.scenes[index])
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        Some(self.by_id[self.by_id.binary_search_by(|index| self.scenes[*index].id().cmp(id)).ok()?])
    }

    /// All that the simulation may know of them, for the game's [`Scenario`](intercut_sim::Scenario).
    pub fn rules(&self) -> impl Iterator<Item = SceneRule> {
        self.scenes.iter().map(|scene| scene.rule.clone())
    }

    /// The oldest version of the protocol whose programs can read them. Give it to the match's setup, so that older ones
    /// are refused before they take a seat.
    pub fn protocol(&self) -> u16 {
        1 + u16::from(self.has_new_keys)
    }

    /// The file that they were read from.
    #[doc(hidden)]
    pub fn source(&self) -> Option<&Source> {
        self.files.first().map(|file| &file.1)
    }

    /// The name and the text of the file that they were read from, and then of the scene files, scripts and
    /// translations that it names. A host sends these along.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files.iter().map(|(name, source)| (name.as_str(), source.text()))
    }
}

/// One scene: cameras, lines, acts, signals, sounds, bars and a lock. It cannot touch the game.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) rule: SceneRule,
    pub(crate) length: Seconds,
    pub(crate) letterbox: Option<f32>,
    pub(crate) locks_input: bool,
    pub(crate) release: Option<Seconds>,
    pub(crate) leave_view: Option<LeaveView>,
    pub(crate) shot_list: ShotList,
    pub(crate) lines: Vec<Line>,
    /// In one playing's copy, the starts of the lines that its conditions leave out.
    pub(crate) left_out: Vec<Seconds>,
    pub(crate) beats: Vec<Beat>,
    pub(crate) asked_at: Option<Seconds>,
    pub(crate) ask: Option<Ask>,
    pub(crate) summary: Option<Wording>,
    pub(crate) preview: Preview,
    /// The viewer's language's word for each label that a role may get.
    pub(crate) labels: Arc<HashMap<String, String>>,
    /// Voices among them, by time.
    pub(crate) sounds: Vec<Sound>,
    pub(crate) troupe: Troupe,
    /// Its signals without an `until`, and those with one.
    pub(crate) moments: Vec<Arc<SignalEntry>>,
    pub(crate) spans: Vec<Arc<SignalEntry>>,
    pub(crate) slides: Vec<SlideEntry>,
    /// Those of its map, for whoever is cast in a role.
    pub(crate) portraits: Arc<Portraits>,
    /// The language that it is shown in, if its map says.
    pub(crate) language: Option<Arc<str>>,
    pub(crate) effects: Vec<Arc<dyn Effect>>,
    /// Its directors' scripts, each under the name that it gave.
    pub(crate) scripts: Vec<(String, Source)>,
    pub(crate) allowed: Vec<Warning>,
    pub(crate) place: Place,
}

/// Where a scene leaves the player's own camera.
#[derive(Clone, Copy, Debug)]
pub(crate) enum LeaveView {
    At(Anchor),
    LastShot,
}

/// A beat, at the very millisecond that its author gave. The scene's rule has it in ticks.
#[derive(Clone, Debug)]
pub(crate) struct Beat {
    pub(crate) at: Seconds,
    pub(crate) name: String,
    pub(crate) place: Place,
}

impl Scene {
    /// A scene with nothing in it, no bars and no lock.
    pub(crate) fn new(rule: SceneRule, place: Place) -> Self {
        Self {
            length: crate::time::seconds(rule.length()),
            rule,
            letterbox: None,
            locks_input: false,
            release: None,
            leave_view: None,
            shot_list: ShotList::default(),
            lines: Vec::new(),
            left_out: Vec::new(),
            beats: Vec::new(),
            asked_at: None,
            ask: None,
            summary: None,
            preview: Preview::default(),
            labels: Arc::default(),
            sounds: Vec::new(),
            troupe: Troupe::default(),
            moments: Vec::new(),
            spans: Vec::new(),
            slides: Vec::new(),
            portraits: Arc::default(),
            language: None,
            effects: Vec::new(),
            scripts: Vec::new(),
            allowed: Vec::new(),
            place,
        }
    }

    /// Its id.
    pub fn id(&self) -> &str {
        self.rule.id()
    }

    /// All that the simulation may know of it. Add this to the game's [`Scenario`](intercut_sim::Scenario).
    pub fn rule(&self) -> &SceneRule {
        &self.rule
    }

    /// Its length, rounded up to whole ticks.
    pub fn length(&self) -> Duration {
        Duration::from_secs(self.rule.length().get().into()) / TICKS_PER_SECOND
    }

    /// The language that it is shown in, if its map says.
    pub fn language(&self) -> Option<&str> {
        self.language.as_deref()
    }

    /// Its lines, in order.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// Its sounds and voices, in order.
    pub fn sounds(&self) -> &[Sound] {
        &self.sounds
    }

    pub(crate) fn name_of(&self, id: NameId) -> &str {
        self.shot_list.names.get(id)
    }

    /// The names of its directors' scripts, for [`Presenter::reload_script`](crate::Presenter::reload_script).
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.scripts.iter().map(|script| script.0.as_str())
    }

    /// Every name that it uses, as the [`Stage`](crate::Stage) will be asked for it. Its roles and its own actors are not
    /// among them. Those whom its doubles stand in for are, and those whom its `preview` casts.
    pub fn subjects(&self) -> impl Iterator<Item = &str> {
        let names = &self.shot_list.names.0;
        let previewed = self.preview.cast.iter().flatten().filter(|name| !names.contains(name));
        let is_real = |name: &&String| !self.rule.roles().contains(name) && !self.troupe.invents(name);
        names.iter().filter(is_real).chain(previewed).map(String::as_str)
    }

    /// The names of its actors, and of its doubles.
    pub fn actors(&self) -> impl Iterator<Item = &str> {
        self.troupe.parts.iter().filter(|part| part.actor.is_some()).map(|part| self.name_of(part.name))
    }

    /// Each `model` of its actors, and where it is written.
    #[doc(hidden)]
    pub fn models(&self) -> impl Iterator<Item = &(String, Place)> {
        self.troupe.parts.iter().filter_map(|part| part.actor.as_ref()?.model.as_ref())
    }

    /// The names that have a part in it: its actors, and whoever acts, speaks or is spoken to.
    #[doc(hidden)]
    pub fn performers(&self) -> impl Iterator<Item = &str> {
        self.troupe.parts.iter().map(|part| self.name_of(part.name))
    }

    /// When each shot starts. A conversation is given as the shots that it makes.
    pub fn shot_starts(&self) -> impl Iterator<Item = Duration> {
        self.shot_list.shots.iter().map(|shot| Duration::from_secs_f64(shot.at))
    }

    /// When a camera is at each key of its move, for a storyboard.
    #[doc(hidden)]
    pub fn camera_stops(&self) -> Vec<Duration> {
        self.shot_list.shots.iter().flat_map(Shot::stops).map(Duration::from_secs_f64).collect()
    }

    /// The course of each path, rail and drive curve, as points to join up, with the start of its shot.
    pub fn routes(&self, stage: &dyn Stage) -> Vec<(Duration, Vec<[f32; 3]>)> {
        let mut routes = Vec::new();
        for (shot, start) in self.shot_list.shots.iter().zip(self.shot_starts()) {
            routes.extend(shot.camera.routes(shot, stage).into_iter().map(|route| (start, route)));
        }
        routes
    }

    /// Whether a line, a moment, a sound, a picture, the question or the release starts after the first of these times,
    /// and by the second.
    pub(crate) fn has_cue_within(&self, times: Range<Seconds>) -> bool {
        fn next<T>(entries: &[T], time: Seconds, start: impl Fn(&T) -> Seconds) -> Option<Seconds> {
            entries.get(crate::time::started_by(entries, time, &start)).map(start)
        }
        let is_due =
            |at: Option<Seconds>| at.is_some_and(|at| at > times.start && at <= times.end + crate::time::INSTANT);
        is_due(next(&self.lines, times.start, |it| it.at))
            || is_due(next(&self.moments, times.start, |it| it.at))
            || is_due(next(&self.sounds, times.start, |it| it.at))
            || is_due(next(&self.slides, times.start, |it| it.at))
            || is_due(self.asked_at)
            || is_due(self.release)
    }
}

impl Dialogue for Scene {
    fn speaker_at(&self, time: Seconds) -> Option<NameId> {
        line::showing(&self.lines, time)?.speaker_id
    }

    fn last_line(&self, time: Seconds) -> Option<([Seconds; 2], Option<NameId>)> {
        let line = &self.lines[crate::time::current(&self.lines, time, |line| line.at)?];
        Some(([line.at, line.until], line.speaker_id))
    }

    fn clip_of(&self, name: NameId, time: Seconds) -> Option<(&str, [Seconds; 2])> {
        let clips = &self.troupe.parts.iter().find(|part| part.name == name)?.clips;
        let index = act_at(clips, time).0?;
        let until = clips[index].until.or(clips.get(index + 1).map(|next| next.at));
        Some((&clips[index].what, [clips[index].at, until.unwrap_or(f64::INFINITY)]))
    }

    fn next_speaker(&self, time: Seconds) -> Option<NameId> {
        self.lines.get(self.lines.partition_point(|line| line.until <= time))?.speaker_id
    }
}
