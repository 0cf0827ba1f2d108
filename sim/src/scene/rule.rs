//! A scene, as far as it can change a hash.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Condition, QuestionRule};
use crate::codec::{self, extended};
use crate::limits::{MAX_BEATS, MAX_NAME_BYTES, MAX_OPTIONS, MAX_ROLES, MAX_SCENE_LENGTH, MAX_VALUES};
use crate::{CodecError, Ticks};

/// A scene's id, its length, whether it may be skipped, and whatever else the game or the ledger must know of it.
///
/// With only those first three it runs under any engine rules. Anything more needs engine rules 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneRule {
    id: String,
    length: Ticks,
    skippable: bool,
    story: Option<Box<Story>>,
}

extended!(SceneRule { id: String = "\0", length: Ticks, skippable: bool; story: Box<Story> });

/// What engine rules 2 add to a scene.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Story {
    is_transmission: bool,
    reader_limit: Option<Ticks>,
    beats: Vec<BeatRule>,
    question: Option<QuestionRule>,
    roles: Vec<String>,
    values: Vec<String>,
}

/// A moment of a scene that the game hears.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct BeatRule {
    at: Ticks,
    name: String,
}

impl BeatRule {
    /// Its time in the scene.
    pub fn at(&self) -> Ticks {
        self.at
    }

    /// The name by which the game hears it.
    pub fn name(&self) -> &str {
        &self.name
    }
}

/// A place in a scene that a screen reports when it gets there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The beat with this index.
    Beat(usize),
    /// The question.
    Question,
    /// The end.
    End,
}

impl SceneRule {
    /// A skippable, timed cutscene.
    pub fn new(id: impl Into<String>, length: Ticks) -> Self {
        Self { id: id.into(), length, skippable: true, story: None }
    }

    /// Sets whether players may skip the scene.
    #[must_use]
    pub fn with_skippable(self, skippable: bool) -> Self {
        Self { skippable, ..self }
    }

    /// Sets whether it is a transmission: a message over live play, which waits its turn.
    #[must_use]
    pub fn with_transmission(self, is_transmission: bool) -> Self {
        self.with_story(|story| story.is_transmission = is_transmission)
    }

    /// With a limit, each reader goes at their own pace, and the scene runs out after that long. Without, it is timed.
    #[must_use]
    pub fn with_reader_limit(self, limit: Option<Ticks>) -> Self {
        self.with_story(|story| story.reader_limit = limit)
    }

    /// Adds a beat, after any others at that time.
    #[must_use]
    pub fn with_beat(self, at: Ticks, name: impl Into<String>) -> Self {
        self.with_story(|story| {
            let index = story.beats.partition_point(|beat| beat.at <= at);
            story.beats.insert(index, BeatRule { at, name: name.into() });
        })
    }

    /// Gives it a question.
    #[must_use]
    pub fn with_question(self, question: QuestionRule) -> Self {
        self.with_story(|story| story.question = Some(question))
    }

    /// Adds a role, which each playing may cast.
    #[must_use]
    pub fn with_role(self, name: impl Into<String>) -> Self {
        self.with_story(|story| story.roles.push(name.into()))
    }

    /// Adds a value, which each playing may give.
    #[must_use]
    pub fn with_value(self, name: impl Into<String>) -> Self {
        self.with_story(|story| story.values.push(name.into()))
    }

    /// The name by which the game plays the scene.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// How long the scene runs when nothing ends it early. For a reader's scene, that is at reading speed.
    pub fn length(&self) -> Ticks {
        self.length
    }

    /// Whether players may skip the scene.
    pub fn skippable(&self) -> bool {
        self.skippable
    }

    /// Whether it is a transmission.
    pub fn is_transmission(&self) -> bool {
        self.story.as_ref().is_some_and(|story| story.is_transmission)
    }

    /// For a scene that each reader takes at their own pace, the time after which it runs out.
    pub fn reader_limit(&self) -> Option<Ticks> {
        self.story.as_ref()?.reader_limit
    }

    /// Whether a screen may go ahead of the clock. Only a scene that is timed and unskippable forbids that.
    pub fn allows_next_line(&self) -> bool {
        self.skippable || self.reader_limit().is_some()
    }

    /// Its beats, in order.
    pub fn beats(&self) -> &[BeatRule] {
        self.story.as_ref().map_or(&[], |story| &story.beats)
    }

    /// Its question.
    pub fn question(&self) -> Option<&QuestionRule> {
        self.story.as_ref()?.question.as_ref()
    }

    /// The names of its roles, by index.
    pub fn roles(&self) -> &[String] {
        self.story.as_ref().map_or(&[], |story| &story.roles)
    }

    /// The names of its values, by index.
    pub fn values(&self) -> &[String] {
        self.story.as_ref().map_or(&[], |story| &story.values)
    }

    /// Its beats, its question and its end, in the order in which a screen comes to them, each with its time. A beat at
    /// the question's own time comes first.
    pub fn stops(&self) -> impl Iterator<Item = (Stop, Ticks)> {
        let (beats, question) = (self.beats(), self.question().map(|question| question.at()));
        let before = beats.partition_point(|beat| question.is_none_or(|at| beat.at <= at));
        let last = beats.len() + usize::from(question.is_some());
        (0..last + 1).map(move |number| match question {
            _ if number == last => (Stop::End, self.length),
            Some(at) if number == before => (Stop::Question, at),
            _ => {
                let index = number - usize::from(number > before);
                (Stop::Beat(index), beats[index].at)
            }
        })
    }

    /// The oldest engine rules that can run it.
    pub fn engine_rules(&self) -> u32 {
        if self.story.is_some() { 2 } else { 1 }
    }

    /// What engine rules 2 add to it, as bytes. There are none if they add nothing.
    #[doc(hidden)]
    pub fn encoded_story(&self) -> Vec<u8> {
        let encode = |story| codec::encode_compact(story).expect("a story is plain data");
        self.story.as_ref().map_or_else(Vec::new, encode)
    }

    /// The inverse of [`encoded_story`](Self::encoded_story).
    #[doc(hidden)]
    pub fn with_encoded_story(self, bytes: &[u8]) -> Result<Self, CodecError> {
        let story = if bytes.is_empty() { Story::default() } else { codec::decode_compact(bytes)? };
        Ok(self.with_story(|own| *own = story))
    }

    /// What is wrong with its beats, its question, its roles or its values. It may have come from a peer.
    pub(crate) fn story_fault(&self) -> Option<String> {
        let story = self.story.as_ref()?;
        let options = story.question.as_ref().map_or(&[][..], QuestionRule::options);
        let counts = [(story.beats.len(), MAX_BEATS, "beats"), (story.roles.len(), MAX_ROLES, "roles")];
        for (count, limit, what) in counts.into_iter().chain([(story.values.len(), MAX_VALUES, "values")]) {
            if count > limit {
                return Some(format!("its {count} {what} are over the limit of {limit}"));
            }
        }
        if story.question.is_some() && !(2..=MAX_OPTIONS).contains(&options.len()) {
            return Some(format!("its question must have from 2 to {MAX_OPTIONS} options"));
        }
        let bound: Vec<&str> = story.roles.iter().chain(&story.values).map(String::as_str).collect();
        let ids: Vec<&str> = options.iter().map(|option| option.id()).collect();
        let mut names = story.beats.iter().map(BeatRule::name).chain(bound.iter().chain(&ids).copied());
        if names.any(|name| name.len() > MAX_NAME_BYTES) {
            return Some(format!("a name in it is over the limit of {MAX_NAME_BYTES} bytes"));
        }
        let has_twins = |names: &[&str]| (0..names.len()).any(|index| names[..index].contains(&names[index]));
        let is_known = |condition: Condition| match condition {
            Condition::Value(index) => usize::from(index) < story.values.len(),
            Condition::Role(index) => usize::from(index) < story.roles.len(),
        };
        let default = story.question.as_ref().map(|question| options.get(usize::from(question.default)));
        let fault = if has_twins(&bound) || has_twins(&ids) {
            "two of its roles, values or options share a name"
        } else if story.reader_limit.is_some_and(|limit| limit == Ticks::ZERO || limit > MAX_SCENE_LENGTH) {
            "its limit must be from one tick to one hour"
        } else if !story.beats.is_sorted_by_key(|beat| beat.at) || story.beats.iter().any(|beat| beat.at > self.length)
        {
            "its beats must be in order, and no later than its end"
        } else if story.question.as_ref().is_some_and(|question| question.at() >= self.length) {
            "its question must come before its end"
        } else if default.is_some_and(|option| option.is_none_or(|it| it.only_if.or(it.unless).is_some())) {
            "its question's default must be an option that is always offered"
        } else if !options.iter().flat_map(|option| [option.only_if, option.unless]).flatten().all(is_known) {
            "an option depends on a role or a value that the scene does not have"
        } else {
            return None;
        };
        Some(fault.into())
    }

    /// A story that adds nothing is dropped, so that such a scene stays one of engine rules 1.
    fn with_story(mut self, change: impl FnOnce(&mut Story)) -> Self {
        let mut story = self.story.take().unwrap_or_default();
        change(&mut story);
        self.story = Some(story).filter(|story| **story != Story::default());
        self
    }
}
