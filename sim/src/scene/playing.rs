//! One start of a scene: who it is for, how far it has come, and how it ends.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;

use serde::{Deserialize, Serialize};

use super::{Condition, SceneRule, Stop};
use crate::codec::extended;
use crate::limits::MAX_PLAYERS;
use crate::{PlayerId, PlayerSet, Tick, Ticks};

/// The number of one start of a scene: 1, 2 and so on through the match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlayingId(u32);

impl PlayingId {
    /// The playing with this number.
    pub const fn new(number: u32) -> Self {
        Self(number)
    }

    /// This playing's number.
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl fmt::Display for PlayingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One start of a scene, while it is active or waits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playing {
    pub(crate) id: PlayingId,
    pub(crate) scene: SceneRule,
    pub(crate) start: Tick,
    pub(crate) audience: PlayerSet,
    pub(crate) skipped: PlayerSet,
    /// There is none under engine rules 1.
    pub(crate) progress: Option<Box<Progress>>,
}

extended!(Playing {
    id: PlayingId = PlayingId(0), scene: SceneRule, start: Tick, audience: PlayerSet, skipped: PlayerSet;
    progress: Box<Progress>
});

/// What engine rules 2 add to a playing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// What `play` was given, and when.
    pub(crate) played_on: Tick,
    pub(crate) priority: i32,
    pub(crate) expires: Option<Ticks>,
    pub(crate) cast: Vec<Option<u64>>,
    pub(crate) values: Vec<i64>,
    /// How often it has started, and whether the queue started it.
    pub(crate) starts: u32,
    pub(crate) is_from_queue: bool,
    pub(crate) beats_past: u16,
    /// How many of the scene's stops each seat's screen has come to.
    pub(crate) reached: [u16; MAX_PLAYERS],
    /// Those among the skipped who only read to the end.
    pub(crate) finished: PlayerSet,
    /// When its question opened, and whether it had before an interruption.
    pub(crate) opened_on: Option<Tick>,
    pub(crate) has_opened: bool,
    /// Each voter's option, in seat order.
    pub(crate) votes: Vec<(PlayerId, u8)>,
    /// For a reader's scene, since when no member has been connected.
    pub(crate) deserted_since: Option<Tick>,
}

impl Playing {
    /// This playing's number.
    pub fn id(&self) -> PlayingId {
        self.id
    }

    /// The scene that it shows.
    pub fn scene(&self) -> &SceneRule {
        &self.scene
    }

    /// The first tick on which it is active. While it waits, this is when it was played or last started.
    pub fn start(&self) -> Tick {
        self.start
    }

    /// How often it has started. That is more than once if it has been interrupted.
    pub fn starts(&self) -> u32 {
        self.progress.as_ref().map_or(1, |progress| progress.starts)
    }

    /// The tick on which it runs out, unless it ends sooner: by its length or its limit, or as its open question does.
    pub fn end(&self) -> Tick {
        let end = self.start + self.scene.reader_limit().unwrap_or(self.scene.length());
        let opened_on = self.progress.as_ref().and_then(|progress| progress.opened_on);
        match opened_on.zip(self.scene.question()) {
            Some((tick, question)) => {
                end.min(tick + Ticks::new(self.scene.length().get().saturating_sub(question.at().get())))
            }
            None => end,
        }
    }

    /// The human players that it is for, less those whom a newer playing has taken.
    pub fn audience(&self) -> PlayerSet {
        self.audience
    }

    /// Everyone whose skip has been recorded, and everyone who has read to the end.
    pub fn skipped(&self) -> PlayerSet {
        self.skipped
    }

    /// The members of the audience who have not skipped, connected or not.
    pub fn unskipped(&self) -> PlayerSet {
        self.audience - self.skipped
    }

    /// Those among the [skipped](Self::skipped) who have read to the end.
    pub fn finished(&self) -> PlayerSet {
        self.progress.as_ref().map_or(PlayerSet::EMPTY, |progress| progress.finished)
    }

    /// How many of the scene's [stops](SceneRule::stops) a player's screen has come to.
    pub fn reached(&self, player: PlayerId) -> u16 {
        self.progress.as_ref().map_or(0, |progress| progress.reached[player.index()])
    }

    /// The members, connected or not, who are still watching and have come to fewer stops than this.
    pub fn short_of(&self, stops: u16) -> PlayerSet {
        self.unskipped().iter().filter(|player| self.reached(*player) < stops).collect()
    }

    /// Whether a beat has come, or the question is open. The end is never passed.
    pub fn has_passed(&self, stop: Stop) -> bool {
        match stop {
            Stop::Beat(index) => index < self.beats_past(),
            Stop::Question => self.is_asking(),
            Stop::End => false,
        }
    }

    /// Whether its question is open.
    pub fn is_asking(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| progress.opened_on.is_some())
    }

    /// Whether its question has an option with this index, which this playing offers.
    pub fn offers(&self, option: u8) -> bool {
        let option = self.scene.question().and_then(|question| question.options().get(usize::from(option)));
        option
            .is_some_and(|it| it.only_if.is_none_or(|it| self.holds(it)) && it.unless.is_none_or(|it| !self.holds(it)))
    }

    /// The index of the option that a player last voted for.
    pub fn vote_of(&self, player: PlayerId) -> Option<u8> {
        self.progress.as_ref()?.votes.iter().find(|vote| vote.0 == player).map(|vote| vote.1)
    }

    /// Everyone who has voted.
    pub fn voted(&self) -> PlayerSet {
        self.progress.iter().flat_map(|progress| &progress.votes).map(|vote| vote.0).collect()
    }

    /// The id of the subject who was cast in each of the scene's [roles](SceneRule::roles).
    pub fn cast(&self) -> &[Option<u64>] {
        self.progress.as_ref().map_or(&[], |progress| &progress.cast)
    }

    /// Each of the scene's [values](SceneRule::values).
    pub fn values(&self) -> &[i64] {
        self.progress.as_ref().map_or(&[], |progress| &progress.values)
    }

    /// Whether a condition holds for this playing.
    pub fn holds(&self, condition: Condition) -> bool {
        match condition {
            Condition::Value(index) => self.values().get(usize::from(index)).is_some_and(|value| *value != 0),
            Condition::Role(index) => self.cast().get(usize::from(index)).is_some_and(Option::is_some),
        }
    }

    pub(crate) fn option_id(&self, option: u8) -> &str {
        self.scene.question().and_then(|question| question.options().get(usize::from(option))).map_or("", |it| it.id())
    }

    pub(crate) fn beats_past(&self) -> usize {
        self.progress.as_ref().map_or(0, |progress| progress.beats_past.into())
    }

    pub(crate) fn priority(&self) -> i32 {
        self.progress.as_ref().map_or(0, |progress| progress.priority)
    }

    pub(crate) fn played_on(&self) -> Tick {
        self.progress.as_ref().map_or(self.start, |progress| progress.played_on)
    }

    pub(crate) fn has_started(&self) -> bool {
        self.starts() > 0
    }

    pub(crate) fn has_expired(&self, now: Tick) -> bool {
        let expires = self.progress.as_ref().and_then(|progress| progress.expires);
        !self.has_started() && expires.is_some_and(|wait| self.played_on() + wait <= now)
    }

    /// Whether a cutscene that takes a member makes it wait again, in place of replacing it. One that the queue has
    /// only just started would otherwise be lost before anyone saw it.
    pub(crate) fn gives_way(&self, now: Tick) -> bool {
        let is_from_queue = self.progress.as_ref().is_some_and(|progress| progress.is_from_queue);
        self.scene.is_transmission() || (is_from_queue && self.start == now)
    }

    /// It will start over. Its skips, its votes and its past beats stand.
    pub(crate) fn interrupt(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.reached = [0; MAX_PLAYERS];
            progress.opened_on = None;
            progress.deserted_since = None;
        }
    }
}

/// Why a playing ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EndReason {
    /// It ran its whole length, or everyone read it to its end.
    PlayedOut,
    /// Someone skipped it, and nobody connected was still watching.
    Skipped,
    /// A newer playing took its last viewers.
    Replaced,
    /// The game stopped it, or the match ended.
    Stopped,
    /// Its question was decided.
    Answered,
    /// It waited too long for its first start.
    Expired,
}

impl EndReason {
    /// The name used in files and JSON, such as `played_out`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::PlayedOut => "played_out",
            Self::Skipped => "skipped",
            Self::Replaced => "replaced",
            Self::Stopped => "stopped",
            Self::Answered => "answered",
            Self::Expired => "expired",
        }
    }
}

/// The end of a playing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub(crate) playing: Playing,
    pub(crate) reason: EndReason,
    pub(crate) replaced_by: Option<PlayingId>,
}

impl Ending {
    /// The playing as it last stood.
    pub fn playing(&self) -> &Playing {
        &self.playing
    }

    /// The id of its scene.
    pub fn scene(&self) -> &str {
        self.playing.scene.id()
    }

    /// Why it ended.
    pub fn reason(&self) -> EndReason {
        self.reason
    }

    /// The playing that took its viewers, if the reason is [`EndReason::Replaced`].
    pub fn replaced_by(&self) -> Option<PlayingId> {
        self.replaced_by
    }
}
