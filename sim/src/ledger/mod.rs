//! Which scenes are playing or waiting, for whom, and what their viewers have done. `docs/scene-rules.md` states the
//! rules.
//!
//! One body of code serves engine rules 1 and 2. A ledger of rules 1 has no queue, and its playings have no progress.

mod change;
mod commands;
mod options;
mod progress;
mod queue;
mod saving;

use alloc::boxed::Box;
use alloc::vec::Vec;

pub use self::change::{Beat, Change, PlayError};
pub use self::options::PlayOptions;
use self::progress::Clock;
use self::queue::Queue;
use crate::codec::extended;
use crate::limits::{MAX_PLAYINGS, MAX_SCENE_LENGTH, MAX_WAITING};
use crate::{EndReason, PlayerId, PlayerSet, Playing, PlayingId, SceneRule, Tick, Ticks};

/// The shared record of cutscenes.
///
/// A [`Simulation`](crate::Simulation) drives one by itself. A game with its own netcode keeps one in
/// its state, and on each tick calls, in this order:
///
/// 1. [`begin_tick`](Self::begin_tick);
/// 2. [`command`](Self::command), [`skip`](Self::skip), [`leave`](Self::leave) and [`rejoin`](Self::rejoin), as the turn
///    lists them;
/// 3. [`end_records`](Self::end_records);
/// 4. [`play`](Self::play) and [`stop`](Self::stop) from its own step, reading [`changes`](Self::changes).
///
/// `==` and `Hash` cover what is saved, which is all but the changes.
#[derive(Clone, Debug)]
pub struct Ledger {
    next_tick: Tick,
    started: u32,
    humans: PlayerSet,
    connected: PlayerSet,
    playings: Vec<Playing>,
    queue: Option<Queue>,
    changes: Vec<Change>,
}

extended!(Ledger {
    next_tick: Tick = Tick::new(u32::MAX), started: u32, humans: PlayerSet, connected: PlayerSet, playings: Vec<Playing>;
    queue: Queue;
    changes
});

impl Ledger {
    /// A ledger of engine rules 1 before tick 0, with every human player connected.
    pub fn new(humans: PlayerSet) -> Self {
        let (playings, changes) = (Vec::new(), Vec::new());
        Self { next_tick: Tick::ZERO, started: 0, humans, connected: humans, playings, queue: None, changes }
    }

    /// Moves it to the [newest engine rules](crate::NEWEST_ENGINE_RULES), which have transmissions, beats, readers,
    /// questions, roles and values. Lotteries draw from `seed`. It may be a ledger that was saved in mid-scene.
    #[must_use]
    pub fn with_newest_rules(mut self, seed: u64) -> Self {
        self.queue.get_or_insert(Queue { seed, waiting: Vec::new(), result_on: None });
        for playing in &mut self.playings {
            let starts = playing.starts();
            playing.progress.get_or_insert_default().starts = starts;
        }
        self
    }

    /// The version of its rules.
    pub fn engine_rules(&self) -> u32 {
        if self.queue.is_some() { 2 } else { 1 }
    }

    /// Enters the next tick, the first being tick 0, and brings what is due by time.
    pub fn begin_tick(&mut self) {
        let now = self.next_tick;
        self.next_tick = now.next();
        self.changes.clear();
        self.advance();
        self.end_waiting(EndReason::Expired, |playing| playing.has_expired(now));
        self.start_waiting();
    }

    /// Closes the turn's records, and brings what they caused: beats, answers, ends, and starts of what was waiting.
    pub fn end_records(&mut self) {
        self.advance();
        self.start_waiting();
    }

    /// Plays `scene` for the humans among `audience`. A cutscene starts at once, and takes them from older playings. A
    /// transmission waits its turn.
    pub fn play(&mut self, scene: &SceneRule, audience: PlayerSet) -> Result<PlayingId, PlayError> {
        self.play_with(scene, audience, &PlayOptions::new())
    }

    /// The same, with a place in the queue, a cast or values.
    pub fn play_with(
        &mut self,
        scene: &SceneRule,
        audience: PlayerSet,
        options: &PlayOptions,
    ) -> Result<PlayingId, PlayError> {
        if scene.length() == Ticks::ZERO || scene.length() > MAX_SCENE_LENGTH {
            return Err(PlayError::BadLength);
        }
        if let Some(fault) = scene.story_fault() {
            return Err(PlayError::BadScene(fault));
        }
        let now = self.tick();
        let progress = match &self.queue {
            None if scene.engine_rules() > 1 || *options != PlayOptions::new() => return Err(PlayError::OldRules),
            None => None,
            Some(queue) if scene.is_transmission() && queue.result_on.is_some_and(|tick| tick < now) => {
                return Err(PlayError::AfterResult);
            }
            Some(_) => Some(Box::new(options.progress(scene, now)?)),
        };
        let id = PlayingId::new(self.started.saturating_add(1));
        let audience = audience & self.humans;
        let playing = Playing { id, scene: scene.clone(), start: now, audience, skipped: PlayerSet::EMPTY, progress };
        if scene.is_transmission() || options.is_queued {
            self.enqueue(playing)?;
        } else {
            self.cut_in(playing)?;
        }
        self.started = id.get();
        Ok(id)
    }

    /// Ends every playing of the scene with this id, active or waiting.
    pub fn stop(&mut self, scene: &str) {
        self.stop_where(|playing| playing.scene.id() == scene);
    }

    /// Ends every playing, as the end of a match does.
    pub fn stop_all(&mut self) {
        self.stop_where(|_| true);
    }

    /// Tells the ledger that the game has its result. Transmissions that were played before this tick are stopped, and
    /// none is taken after it. The game can finish once the ledger [is idle](Self::is_idle).
    pub fn wind_down(&mut self) -> Result<(), PlayError> {
        let now = self.tick();
        let result_on = *self.queue.as_mut().ok_or(PlayError::OldRules)?.result_on.get_or_insert(now);
        self.stop_where(|playing| playing.scene.is_transmission() && playing.played_on() < result_on);
        Ok(())
    }

    /// Whether a playing with this number has been played. After a rollback, one that a screen has shown may not have.
    pub fn has_played(&self, playing: PlayingId) -> bool {
        playing.get() <= self.started
    }

    /// Whether nothing is playing or waiting.
    pub fn is_idle(&self) -> bool {
        self.playings.is_empty() && self.waiting().is_empty()
    }

    /// The current tick, which is 0 until tick 1 begins.
    pub fn tick(&self) -> Tick {
        self.next_tick.previous().unwrap_or(Tick::ZERO)
    }

    /// The tick that [`begin_tick`](Self::begin_tick) will enter.
    pub fn next_tick(&self) -> Tick {
        self.next_tick
    }

    /// The active playings, in the order in which they started.
    pub fn playings(&self) -> &[Playing] {
        &self.playings
    }

    /// The playings that wait, in the order in which they get their turn.
    pub fn waiting(&self) -> &[Playing] {
        self.queue.as_ref().map_or(&[], |queue| &queue.waiting)
    }

    /// The playing with this number, while it is active.
    pub fn playing(&self, id: PlayingId) -> Option<&Playing> {
        self.playings.iter().find(|playing| playing.id == id)
    }

    /// The one active playing that has `player` in its audience, whether or not they skipped it.
    #[inline]
    pub fn playing_for(&self, player: PlayerId) -> Option<&Playing> {
        self.playings.iter().find(|playing| playing.audience.contains(player))
    }

    /// The human players who are connected.
    pub fn connected(&self) -> PlayerSet {
        self.connected
    }

    /// What has happened during the current tick, in order. It is not saved.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether [`wind_down`](Self::wind_down) has been called, and nothing is left to wait for.
    pub(crate) fn has_wound_down(&self) -> bool {
        self.queue.as_ref().is_some_and(|queue| queue.result_on.is_some()) && self.is_idle()
    }

    /// Starts a cutscene now, whatever is in its way.
    fn cut_in(&mut self, playing: Playing) -> Result<(), PlayError> {
        if self.playings.len() >= MAX_PLAYINGS {
            return Err(PlayError::TooManyPlayings);
        }
        let (now, audience) = (self.tick(), playing.audience);
        let loses_a_member = |older: &Playing| !(older.audience & audience).is_empty();
        if let Some(queue) = &mut self.queue {
            let mut interrupted: Vec<_> =
                self.playings.extract_if(.., |older| loses_a_member(older) && older.gives_way(now)).collect();
            for older in &mut interrupted {
                older.interrupt();
                self.changes.push(Change::Queued(older.clone()));
            }
            // Each goes to the front, so the oldest goes last.
            for older in interrupted.into_iter().rev() {
                queue.put_back(older);
            }
        }
        let (playings, mut clock) = self.playings_and_clock();
        for older in playings.extract_if(.., |older| loses_a_member(older) && (older.unskipped() - audience).is_empty())
        {
            older.finish(EndReason::Replaced, Some(playing.id), &mut clock);
        }
        for older in playings {
            older.audience = older.audience - audience;
        }
        // Those who are left in an older playing may all be waiting for someone who has now been taken.
        self.advance();
        self.activate(playing);
        self.start_waiting();
        Ok(())
    }

    fn enqueue(&mut self, playing: Playing) -> Result<(), PlayError> {
        let (now, busy, has_room) = (self.tick(), self.busy(), self.playings.len() < MAX_PLAYINGS);
        let queue = self.queue.as_mut().ok_or(PlayError::OldRules)?;
        let place = queue.place_for(playing.priority());
        let must_wait = !has_room || !(playing.audience & (busy | queue.awaited_before(place))).is_empty();
        if must_wait {
            if queue.waiting.len() >= MAX_WAITING {
                return Err(PlayError::TooManyWaiting);
            }
            self.changes.push(Change::Queued(playing.clone()));
        }
        queue.waiting.insert(place, playing);
        self.start_waiting();
        // One that may not wait at all has expired already.
        self.end_waiting(EndReason::Expired, |playing| playing.has_expired(now));
        Ok(())
    }

    /// Starts every waiting playing whose way is free.
    fn start_waiting(&mut self) {
        while self.playings.len() < MAX_PLAYINGS {
            let busy = self.busy();
            let Some(mut playing) = self.queue.as_mut().and_then(|queue| queue.take_next(busy)) else { return };
            playing.progress.get_or_insert_default().is_from_queue = true;
            self.activate(playing);
        }
    }

    fn activate(&mut self, mut playing: Playing) {
        playing.start = self.tick();
        if let Some(progress) = &mut playing.progress {
            progress.starts = progress.starts.saturating_add(1);
        }
        self.changes.push(Change::Started(playing.clone()));
        // It may have a beat at its very start, or have been skipped by everyone while it waited.
        let (playings, mut clock) = self.playings_and_clock();
        match playing.advance(&mut clock) {
            Some(reason) => playing.finish(reason, None, &mut clock),
            None => playings.push(playing),
        }
    }

    /// Brings what is due in each active playing, the oldest first.
    fn advance(&mut self) {
        let (playings, mut clock) = self.playings_and_clock();
        let mut index = 0;
        while let Some(playing) = playings.get_mut(index) {
            match playing.advance(&mut clock) {
                Some(reason) => playings.remove(index).finish(reason, None, &mut clock),
                None => index += 1,
            }
        }
    }

    fn stop_where(&mut self, stops: impl Fn(&Playing) -> bool) {
        let (playings, mut clock) = self.playings_and_clock();
        for playing in playings.extract_if(.., |playing| stops(playing)) {
            playing.finish(EndReason::Stopped, None, &mut clock);
        }
        self.end_waiting(EndReason::Stopped, stops);
        self.start_waiting();
    }

    fn end_waiting(&mut self, reason: EndReason, ends: impl Fn(&Playing) -> bool) {
        let Some(queue) = &mut self.queue else { return };
        let ended: Vec<_> = queue.waiting.extract_if(.., |playing| ends(playing)).collect();
        let (_, mut clock) = self.playings_and_clock();
        for playing in ended {
            playing.finish(reason, None, &mut clock);
        }
    }

    /// The players who are in an active playing, skipped or not.
    fn busy(&self) -> PlayerSet {
        self.playings.iter().fold(PlayerSet::EMPTY, |all, playing| all | playing.audience)
    }

    fn playings_and_clock(&mut self) -> (&mut Vec<Playing>, Clock<'_>) {
        let (now, seed) = (self.tick(), self.queue.as_ref().map_or(0, |queue| queue.seed));
        (&mut self.playings, Clock { now, connected: self.connected, seed, changes: &mut self.changes })
    }
}

impl PartialEq for Ledger {
    fn eq(&self, other: &Self) -> bool {
        let Self { next_tick, started, humans, connected, playings, queue, changes: _ } = self;
        (next_tick, started, humans, connected) == (&other.next_tick, &other.started, &other.humans, &other.connected)
            && (playings, queue) == (&other.playings, &other.queue)
    }
}

impl Eq for Ledger {}
