//! Brings an active playing's beats, its answer and its end, each as it falls due.

use alloc::vec::Vec;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Beat, Change};
use crate::limits::DESERTED_WAIT;
use crate::{Answer, Decide, EndReason, Ending, PlayerSet, Playing, PlayingId, Rng, Stop, Tick, Ticks};

/// What a playing needs of its ledger to move on.
pub(super) struct Clock<'a> {
    pub(super) now: Tick,
    pub(super) connected: PlayerSet,
    pub(super) seed: u64,
    pub(super) changes: &'a mut Vec<Change>,
}

impl Playing {
    /// Brings all that is due, by time or by what viewers have done. It gives the reason, if the playing is over.
    pub(super) fn advance(&mut self, clock: &mut Clock<'_>) -> Option<EndReason> {
        self.pass_stops(clock);
        let members = self.audience & clock.connected;
        let is_readers = self.scene.reader_limit().is_some();
        let mut has_run_out = self.end() <= clock.now;
        if let Some(progress) = self.progress.as_mut().filter(|_| is_readers) {
            progress.deserted_since = members.is_empty().then(|| progress.deserted_since.unwrap_or(clock.now));
            has_run_out |= progress.deserted_since.is_some_and(|since| since + DESERTED_WAIT <= clock.now);
        }
        if let Some(question) = self.scene.question() {
            let has_enough_votes = match question.decide() {
                Decide::First => !self.voted().is_empty(),
                Decide::Majority | Decide::Lottery => !members.is_empty() && (members - self.voted()).is_empty(),
            };
            return (has_run_out || (self.is_asking() && has_enough_votes)).then_some(EndReason::Answered);
        }
        if has_run_out {
            return Some(EndReason::PlayedOut);
        }
        let is_unwatched = !self.skipped.is_empty() && (members - self.skipped).is_empty();
        is_unwatched.then_some(if self.skipped == self.finished() { EndReason::PlayedOut } else { EndReason::Skipped })
    }

    /// Ends it. Unless it is dropped, its remaining beats come first, and then its answer.
    pub(super) fn finish(mut self, reason: EndReason, replaced_by: Option<PlayingId>, clock: &mut Clock<'_>) {
        if !matches!(reason, EndReason::Stopped | EndReason::Expired) {
            for index in self.beats_past()..self.scene.beats().len() {
                self.bring_beat(index, replaced_by, clock);
            }
            clock.changes.extend(self.answer(replaced_by, clock).map(Change::Answered));
        }
        clock.changes.push(Change::Ended(Ending { playing: self, reason, replaced_by }));
    }

    fn pass_stops(&mut self, clock: &mut Clock<'_>) {
        while let Some((number, stop, at)) = self.next_stop() {
            let is_on_time = self.scene.reader_limit().is_none() && self.start + at <= clock.now;
            let someone_is_there =
                !self.skipped.is_empty() || PlayerSet::ALL.iter().any(|it| self.reached(it) >= number);
            let is_awaited = !(self.short_of(number) & clock.connected).is_empty();
            if !is_on_time && (!someone_is_there || is_awaited) {
                return;
            }
            match (stop, &mut self.progress) {
                (Stop::Beat(index), _) => self.bring_beat(index, None, clock),
                (Stop::Question, Some(progress)) => {
                    progress.opened_on = Some(clock.now);
                    progress.has_opened = true;
                }
                (Stop::Question | Stop::End, _) => return,
            }
        }
    }

    /// The first beat that has not come or question that is not open, with its number among the stops, from 1.
    fn next_stop(&self) -> Option<(u16, Stop, Ticks)> {
        self.progress.as_ref()?;
        let mut stops = self.scene.stops().zip(1..);
        stops.find(|((stop, _), _)| !self.has_passed(*stop)).map(|((stop, at), number)| (number, stop, at))
    }

    fn bring_beat(&mut self, index: usize, replaced_by: Option<PlayingId>, clock: &mut Clock<'_>) {
        if let Some(progress) = &mut self.progress {
            progress.beats_past = index as u16 + 1;
        }
        let (scene, name) = (self.scene.id().into(), self.scene.beats()[index].name().into());
        clock.changes.push(Change::Beat(Beat { playing: self.id, scene, name, replaced_by }));
    }

    fn answer(&self, replaced_by: Option<PlayingId>, clock: &Clock<'_>) -> Option<Answer> {
        let votes = &self.progress.as_ref()?.votes;
        // The game's own random numbers are left alone, so that a vote cannot change a fight.
        let draw = u64::from(self.id.get()) << 32 | u64::from(clock.now.get());
        let chosen = self.scene.question()?.choose(votes, Rng::new(xxh3_64_with_seed(&draw.to_le_bytes(), clock.seed)));
        Some(Answer {
            playing: self.id,
            scene: self.scene.id().into(),
            option: self.option_id(chosen).into(),
            votes: votes.iter().map(|(player, option)| (*player, self.option_id(*option).into())).collect(),
            replaced_by,
        })
    }
}
