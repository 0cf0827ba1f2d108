//! What one screen knows of the playing that is for it, and what its viewer has done there.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use intercut_sim::{
    Change, Decide, Ledger, PlayerSet, Playing, PlayingId, Skips, TICKS_PER_SECOND, Tick, Ticks, ViewerAction,
    ViewerCommand,
};

use super::Now;
use super::place::{Clock, Hold, Place};
use super::roles::Performers;
use crate::entry_id::EntryIds;
use crate::question::{Question, Tally};
use crate::time::{INSTANT, Seconds, started_by, time_of};
use crate::{Scene, Scenes, Subject, Viewer};

/// No rollback goes further back than this, or moves a playing's start further.
pub(super) const ROLLBACK_WINDOW: Ticks = Ticks::new(2 * TICKS_PER_SECOND);
/// A sound that is later than this is not among a frame's `sounds`, so that entering a scene or a stall makes no burst.
const SOUND_GRACE: Seconds = 0.25;
/// A scene's first frame is often slow, and may be this late.
const OPENING_GRACE: Seconds = 1.0;

static SERIALS: AtomicU64 = AtomicU64::new(0);

pub(super) struct Viewing {
    /// No other viewing of any presenter has it, so it tells an [`OwnedFrame`](crate::OwnedFrame) when to copy the scene.
    pub(super) serial: u64,
    pub(super) viewer: Viewer,
    pub(super) playing: PlayingId,
    /// How often its playing had started when this began.
    starts: u32,
    pub(super) ids: EntryIds,
    /// Its scene's index among the presenter's.
    scene: usize,
    /// The scene as it is for this playing, unless it is the same for all, and the cast and values that made it so.
    bound: Option<(Scene, Vec<Option<u64>>, Vec<i64>)>,
    /// The playing's start when it was first seen. A rollback may move it a little.
    pub(super) first_start: Tick,
    pub(super) place: Place,
    pub(super) cast: Vec<Option<Subject>>,

    // As of the last call.
    pub(super) start: Tick,
    end: Tick,
    tick: Tick,
    pub(super) clock: Seconds,
    pub(super) tick_span: [Seconds; 2],
    /// Whether the viewer has skipped it, or the ledger has them at its end.
    pub(super) has_left: bool,
    pub(super) is_on_screen: bool,
    /// Whether each line holds it until someone goes on.
    pub(super) waits_for_reader: bool,
    pub(super) cuts: u32,
    /// Whether the place runs with the clock through the rest of this tick, and meets nothing that starts or ends there.
    pub(super) is_coasting: bool,
    /// Where Next line leads, and whether there is a question to vote on.
    pub(super) next_line: Option<Seconds>,
    pub(super) shows_question: bool,

    pub(super) vote: Option<u8>,
    pub(super) has_ended_pan: bool,
    /// The stamp of the viewer's skip of this playing, and that of a skip which was meant for another with its number.
    skip: Option<u64>,
    stale_skip: Option<u64>,

    // What comes only once. None of it goes back with a rollback.
    /// The time up to which moments have come, and whether the viewer has just entered, and so missed those before their place.
    crossed: Seconds,
    pub(super) is_entering: bool,
    heard: Option<Seconds>,
    pub(super) has_offered_view: bool,
}

/// How a scene leaves the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Exit {
    Skipped,
    /// The playing is over, or the viewer has read to its end.
    Ended,
    /// Another has taken its place, and it may come back.
    Interrupted,
    /// After a rollback, it has not happened.
    Undone,
}

#[derive(Clone, Copy)]
pub(super) struct Departure {
    pub(super) exit: Exit,
    /// How far into the scene the screen has played, and the match's time then.
    pub(super) time: Seconds,
    pub(super) match_time: Seconds,
}

/// The playing that is for a viewer, whether or not they have skipped it.
pub(super) fn playing_for(ledger: &Ledger, viewer: Viewer) -> Option<&Playing> {
    match viewer {
        Viewer::Player(player) => ledger.playing_for(player),
        Viewer::Spectator => ledger.playings().iter().rfind(|playing| !playing.audience().is_empty()),
    }
}

/// Whether a viewer has skipped a playing, here or in the ledger, or the ledger has them at its end.
pub(super) fn has_skipped(playing: &Playing, now: Now<'_>) -> bool {
    (playing.scene().skippable() && now.skips.covers(playing)) || is_out(playing, now.view.viewer)
}

fn is_out(playing: &Playing, viewer: Viewer) -> bool {
    !(playing.skipped() & viewer.seats()).is_empty()
}

pub(super) fn clock(playing: &Playing, now: Now<'_>) -> Clock {
    let ticks = f64::from((now.ledger.tick() - playing.start()).get());
    let seconds = |ticks: f64| ticks / f64::from(TICKS_PER_SECOND);
    Clock { now: seconds(ticks + f64::from(now.view.fraction)), tick: [ticks, ticks + 1.0].map(seconds) }
}

/// The time until a playing runs out.
pub(super) fn time_left(playing: &Playing, now: Now<'_>) -> Duration {
    let ticks = f64::from((playing.end() - now.ledger.tick()).get()) - f64::from(now.view.fraction);
    Duration::from_nanos((ticks * f64::from(1_000_000_000 / TICKS_PER_SECOND) + 0.5) as u64)
}

impl Viewing {
    pub(super) fn new(
        playing: &Playing,
        scenes: &Scenes,
        performers: &Performers,
        seats: &[String],
        now: Now<'_>,
    ) -> Option<Self> {
        let (index, viewer) = (scenes.index_of(playing.scene().id())?, now.view.viewer);
        let scene = &scenes.scenes[index];
        let reader = viewer.seat().or(playing.audience().iter().next());
        let name = reader.and_then(|seat| seats.get(seat.index())).map_or("", String::as_str);
        let bound = scene.varies().then(|| scene.bound_to(playing, |id| performers.label(id), name));
        let clock = clock(playing, now);
        Some(Self {
            serial: SERIALS.fetch_add(1, Ordering::Relaxed),
            viewer,
            playing: playing.id(),
            starts: playing.starts(),
            ids: EntryIds::new(playing, index),
            scene: index,
            bound: bound.map(|scene| (scene, playing.cast().to_vec(), playing.values().to_vec())),
            first_start: playing.start(),
            place: Place::enter(playing, viewer.seat(), clock),
            cast: Vec::new(),
            start: playing.start(),
            end: playing.end(),
            tick: now.ledger.tick(),
            clock: clock.now,
            tick_span: clock.tick,
            has_left: false,
            is_on_screen: false,
            waits_for_reader: false,
            cuts: 0,
            is_coasting: false,
            next_line: None,
            shows_question: false,
            vote: None,
            has_ended_pan: false,
            skip: None,
            stale_skip: None,
            crossed: f64::NEG_INFINITY,
            is_entering: true,
            heard: None,
            has_offered_view: false,
        })
    }

    /// An earlier viewing had this number. Either its playing has started over, or a rollback has given the number away.
    pub(super) fn inherit_from(&mut self, earlier: &Self, playing: &Playing, scenes: &Scenes) {
        if earlier.is_cast_like(playing, scenes) && earlier.starts != playing.starts() {
            self.vote = earlier.vote;
            self.stale_skip = earlier.stale_skip;
        } else {
            self.stale_skip = earlier.skip.or(earlier.stale_skip);
        }
    }

    /// Its playing is for this viewer again. A spectator may have been shown another for a long while, up to `last_seen`.
    pub(super) fn resume(&mut self, last_seen: Option<Tick>) {
        self.is_entering |= last_seen.is_none_or(|seen| seen > self.tick + ROLLBACK_WINDOW);
    }

    /// The viewer has sought back, so what has come once may come again.
    pub(super) fn enter_afresh(&mut self) {
        self.crossed = f64::NEG_INFINITY;
        self.is_entering = true;
        self.is_coasting = false;
        self.heard = None;
        self.has_offered_view = false;
    }

    pub(super) fn is_of(&self, playing: &Playing, scenes: &Scenes) -> bool {
        self.playing == playing.id()
            && self.starts == playing.starts()
            && self.start.get().abs_diff(playing.start().get()) <= ROLLBACK_WINDOW.get()
            && self.is_cast_like(playing, scenes)
    }

    /// After a rollback, a playing's number may have gone to another scene, or another cast.
    fn is_cast_like(&self, playing: &Playing, scenes: &Scenes) -> bool {
        self.scene(scenes).id() == playing.scene().id()
            && self.bound.as_ref().is_none_or(|(_, cast, values)| cast == playing.cast() && values == playing.values())
    }

    pub(super) fn scene<'a>(&'a self, scenes: &'a Scenes) -> &'a Scene {
        self.bound.as_ref().map_or(&scenes.scenes[self.scene], |bound| &bound.0)
    }

    pub(super) fn is_released(&self, scene: &Scene) -> bool {
        scene.release.is_some_and(|release| self.place.time + INSTANT >= release)
    }

    pub(super) fn note_skip(&mut self, skips: &Skips) {
        let stamp = skips.stamp(self.playing);
        self.stale_skip = self.stale_skip.filter(|stale| Some(*stale) == stamp);
        self.skip = stamp.filter(|_| self.stale_skip.is_none());
    }

    fn is_skipped_here(&self, playing: &Playing, skips: &Skips) -> bool {
        self.skip.is_some() && skips.covers(playing)
    }

    pub(super) fn advance(&mut self, playing: &Playing, scenes: &Scenes, performers: &Performers, now: Now<'_>) {
        self.note_skip(now.skips);
        let scene = self.bound.as_ref().map_or(&scenes.scenes[self.scene], |bound| &bound.0);
        let clock = clock(playing, now);
        self.cast.clear();
        self.cast.extend(performers.of(playing));
        self.start = playing.start();
        self.end = playing.end();
        self.tick = now.ledger.tick();
        self.clock = clock.now;
        self.is_coasting = false;
        self.has_left =
            (playing.scene().skippable() && self.is_skipped_here(playing, now.skips)) || is_out(playing, self.viewer);
        if !self.has_left {
            let auto_advances = now.view.auto_advances || self.viewer == Viewer::Spectator;
            self.waits_for_reader = playing.scene().reader_limit().is_some() && !auto_advances;
            self.place.advance(playing, scene, self.viewer.seat(), clock, auto_advances);
            self.tick_span = self.place.tick_span(clock);
        }
        self.next_line = self.place.next_line(playing, scene).filter(|_| !self.has_left && !self.place.is_finished);
        // A skipper may vote early, unless that would win them a race.
        let is_early = self.has_left && playing.scene().question().is_some_and(|it| it.decide() != Decide::First);
        self.shows_question = is_early || playing.is_asking();
    }

    /// Moves on within a tick that it is coasting through, and says whether that is all that this frame needs.
    pub(super) fn coast(&mut self, now: Now<'_>) -> bool {
        let Some(playing) = playing_for(now.ledger, self.viewer).filter(|_| self.is_coasting) else { return false };
        let clock = clock(playing, now).now;
        let has_changed =
            self.skip.is_some() || is_out(playing, self.viewer) || playing.is_asking() != self.shows_question;
        if has_changed || clock < self.clock {
            return false;
        }
        self.clock = clock;
        self.crossed = self.crossed.max(clock);
        self.place.coast_to(clock);
        true
    }

    /// The times that the screen plays across for the first time, in coming to this one.
    pub(super) fn cross_to(&mut self, time: Seconds) -> Range<Seconds> {
        // Someone who enters gets what lies at their very place, and nothing before.
        let from =
            if std::mem::take(&mut self.is_entering) { self.crossed.max(time - 2.0 * INSTANT) } else { self.crossed };
        self.crossed = from.max(time);
        from..time
    }

    /// The indices of the sounds that start on this frame.
    pub(super) fn hear(&mut self, scenes: &Scenes) -> Range<usize> {
        let time = self.place.line_time;
        let from = match self.heard {
            None if time <= OPENING_GRACE => f64::NEG_INFINITY,
            heard => heard.unwrap_or(f64::NEG_INFINITY).max(time - SOUND_GRACE),
        };
        self.heard = Some(from.max(time));
        let started = |time| started_by(&self.scene(scenes).sounds, time, |sound| sound.at);
        started(from)..started(time)
    }

    /// What became of its playing, now that it is no longer the one for this viewer.
    pub(super) fn departure(&self, scenes: &Scenes, ledger: &Ledger, skips: &Skips) -> Departure {
        let (scene, tick) = (self.scene(scenes), ledger.tick());
        let is_namesake = |playing: &&Playing| playing.id() == self.playing;
        let namesake = ledger.playings().iter().chain(ledger.waiting()).find(is_namesake);
        let ending = ledger.changes().iter().find_map(|change| match change {
            Change::Ended(ending) => Some(ending.playing()).filter(is_namesake),
            _ => None,
        });
        let is_itself = |playing: &Playing| {
            self.is_of(playing, scenes) || (self.is_cast_like(playing, scenes) && playing.starts() > self.starts)
        };
        let was_skipped =
            |playing: &Playing| !((playing.skipped() - playing.finished()) & self.viewer.seats()).is_empty();
        let exit = if tick < self.start || !ledger.has_played(self.playing) || !namesake.is_none_or(is_itself) {
            Exit::Undone
        } else if (scene.rule.skippable() && self.skip.is_some() && skips.contains(self.playing))
            || ending.is_some_and(was_skipped)
        {
            Exit::Skipped
        } else if namesake.is_some() {
            Exit::Interrupted
        } else {
            Exit::Ended
        };

        if exit == Exit::Ended && tick >= self.end && scene.rule.reader_limit().is_none() {
            return Departure { exit, time: scene.length, match_time: time_of(self.end) };
        }
        // It ended early. The screen has played up to that tick, if it is known to be this one, and not into it.
        let is_exact = (ending.is_some() || tick == self.tick.next()) && self.place.hold.is_none();
        let since = if is_exact { time_of(tick) - time_of(self.start) - self.clock - 2.0 * INSTANT } else { 0.0 };
        let time = if self.place.line_time < self.place.time {
            self.place.line_time
        } else {
            self.place.time + since.max(0.0)
        };
        Departure { exit, time, match_time: time_of(tick) }
    }

    /// Those for whom this screen stands at a stop.
    pub(super) fn held_for(&self, playing: &Playing, ledger: &Ledger) -> PlayerSet {
        let Some(Hold::Stop(number)) = self.place.hold else { return PlayerSet::EMPTY };
        (playing.short_of(number) & ledger.connected()) - self.viewer.seats()
    }

    pub(super) fn question<'a>(&'a self, playing: &Playing, scenes: &'a Scenes, now: Now<'_>) -> Option<Question<'a>> {
        let (ask, rule) =
            self.scene(scenes).ask.as_ref().zip(playing.scene().question()).filter(|_| self.shows_question)?;
        let seat = self.viewer.seat();
        let mut voters = [PlayerSet::EMPTY; intercut_sim::limits::MAX_OPTIONS];
        for player in playing.voted().iter().chain(seat) {
            let vote = self.vote.filter(|_| Some(player) == seat).or(playing.vote_of(player));
            if let Some(voters) = vote.and_then(|option| voters.get_mut(usize::from(option))) {
                voters.insert(player);
            }
        }
        let voted = voters.iter().fold(PlayerSet::EMPTY, |all, voters| all | *voters);
        let tally = Tally {
            playing: playing.id(),
            default: rule.default_option(),
            voters,
            undecided: (playing.audience() & now.ledger.connected()) - voted,
            time_left: playing.is_asking().then(|| time_left(playing, now)),
        };
        Some(Question { ask, tally })
    }

    /// What this screen has done, as far as the ledger lacks it.
    pub(super) fn commands(&self, playing: &Playing, now: Now<'_>) -> [Option<ViewerCommand>; 2] {
        // Engine rules 1 know no way to the end but a skip.
        let is_done = self.place.is_finished && now.ledger.engine_rules() == 1;
        let progress = if is_done || self.is_skipped_here(playing, now.skips) {
            Some(ViewerAction::Skip)
        } else {
            (self.place.reached > 0).then_some(ViewerAction::Reached(self.place.reached))
        };
        let lacking = |action: ViewerAction| {
            let command = ViewerCommand::new(playing, action);
            now.ledger.counts(self.viewer.seat()?, command).then_some(command)
        };
        [progress.and_then(lacking), self.vote.and_then(|option| lacking(ViewerAction::Vote(option)))]
    }
}
