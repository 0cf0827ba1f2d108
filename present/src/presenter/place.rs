//! One screen's own place in a playing.
//!
//! It runs with the match's clock. Next line moves it ahead, and two things hold it: the end of a line, for a reader,
//! and a beat or a question that the ledger has not brought. All of it is local, and tells the ledger only how many of
//! the scene's stops it has come to.

use intercut_sim::{PlayerId, Playing, Stop, TICKS_PER_SECOND};

use crate::Scene;
use crate::scene::line::showing;
use crate::time::{INSTANT, Seconds, seconds, started_by, ticks};

/// How far short of a stop or a line's end a screen stands, so that nothing at that very time shows.
const SHORT: Seconds = 2.0 * INSTANT;
/// A screen that comes to a playing within this time of its start was there for the start.
const ON_TIME: Seconds = 0.5;
/// A clock that steps back further than this has been rolled back.
const WOBBLE: Seconds = 0.25;
const TICK: Seconds = 1.0 / TICKS_PER_SECOND as f64;

/// The match's clock, as seconds since a playing's start.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub(super) now: Seconds,
    /// The start and the end of the current tick.
    pub(super) tick: [Seconds; 2],
}

/// Why a screen stands still.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hold {
    /// Its reader has not gone on.
    Reader,
    /// It is at the stop with this number, from 1.
    Stop(u16),
}

pub(super) struct Place {
    /// A time in the scene, and the clock then. There is none while the two are the same.
    anchor: Option<(Seconds, Seconds)>,
    latest_clock: Seconds,
    /// Where running alone would have brought it by the last advance, and the clock then.
    ran_to: Option<(Seconds, Seconds)>,
    /// Where Next line, or the ledger, has sent it. It gets there once nothing holds it.
    wanted: Seconds,
    /// Lines that end by this time no longer hold it.
    read_until: Seconds,
    /// So many stops were passed before an interrupted playing started over. They do not pull it forward.
    old_stops: u16,
    /// The next stop that would hold it, and its time.
    awaited: Option<(u16, Seconds)>,
    /// Up to this time, it is the clock's own.
    free_until: Seconds,
    /// The time for cameras and bars.
    pub(super) time: Seconds,
    /// The time for lines and sounds. The ledger has a beat on a whole tick, and this waits for it where cameras go on.
    pub(super) line_time: Seconds,
    pub(super) hold: Option<Hold>,
    /// How many of the scene's stops it has come to ahead of the clock.
    pub(super) reached: u16,
    pub(super) is_finished: bool,
}

/// The first such stop of a playing, with its number from 1 and its time as the author gave it.
fn stop(playing: &Playing, scene: &Scene, is_such: impl Fn(u16, Stop) -> bool) -> Option<(u16, Stop, Seconds)> {
    let ((stop, at), number) = playing.scene().stops().zip(1..).find(|((stop, _), number)| is_such(*number, *stop))?;
    let written = match stop {
        Stop::Beat(index) => scene.beats.get(index).map(|beat| beat.at),
        Stop::Question => scene.asked_at,
        _ => None,
    };
    // The host's times count, wherever this machine's copy of the scene differs.
    Some((number, stop, written.filter(|time| ticks(*time) == at).unwrap_or(seconds(at))))
}

/// How many stops the ledger shows a viewer to be at or past.
fn stops_behind(playing: &Playing, seat: Option<PlayerId>) -> u16 {
    let passed = playing.scene().stops().take_while(|(stop, _)| playing.has_passed(*stop)).count() as u16;
    passed.max(seat.map_or(0, |seat| playing.reached(seat)))
}

impl Place {
    pub(super) fn enter(playing: &Playing, seat: Option<PlayerId>, clock: Clock) -> Self {
        let is_on_time = clock.now <= ON_TIME;
        // Someone who comes late to a reader's scene starts where the ledger puts them, whatever the clock says.
        let starts_behind = playing.scene().reader_limit().is_some() && !is_on_time;
        Self {
            anchor: starts_behind.then_some((0.0, clock.now)),
            latest_clock: clock.now,
            ran_to: None,
            wanted: 0.0,
            read_until: 0.0,
            old_stops: if is_on_time { stops_behind(playing, seat) } else { 0 },
            awaited: None,
            free_until: 0.0,
            time: 0.0,
            line_time: 0.0,
            hold: None,
            reached: 0,
            is_finished: false,
        }
    }

    /// The playing's clock as the screen came to a time that it has just passed. What Next line leapt over came then.
    pub(super) fn clock_at(&self, time: Seconds) -> Seconds {
        self.ran_to.map_or(self.latest_clock, |(ran_to, clock)| clock - (ran_to - time).max(0.0))
    }

    /// Moves on to the clock. With `auto_advances`, no line holds it.
    pub(super) fn advance(
        &mut self,
        playing: &Playing,
        scene: &Scene,
        seat: Option<PlayerId>,
        clock: Clock,
        auto_advances: bool,
    ) {
        let is_timed = playing.scene().reader_limit().is_none();
        // Stops are passed in order, so only the first that has not been can be in the way.
        let next = stop(playing, scene, |_, stop| !playing.has_passed(stop));
        let behind = next.map_or(0, |(number, ..)| number - 1).max(seat.map_or(0, |seat| playing.reached(seat)));
        if behind > self.old_stops
            && let Some((.., floor)) = stop(playing, scene, |number, _| number == behind)
        {
            self.go_to(floor);
        }
        self.stop_between_frames(clock);
        let unheld = self.running_time(clock);
        let running = unheld.max(if is_timed { clock.now } else { 0.0 });
        let mut free = running.max(self.wanted);
        // Someone who enters finds things as they would be if they had played up to there.
        let clock_then = if self.anchor.is_some() { self.latest_clock } else { clock.now };
        self.ran_to = Some((if self.ran_to.is_some() { running } else { free }, clock_then));

        let unread = || scene.lines.get(scene.lines.partition_point(|line| line.until <= self.read_until + INSTANT));
        let unread = (!is_timed && !auto_advances).then(unread).flatten();
        let line_end = unread.map(|line| line.until - SHORT).filter(|end| free >= *end);
        free = line_end.unwrap_or(free);
        self.hold = line_end.map(|_| Hold::Reader);
        self.line_time = free;
        if auto_advances {
            self.read_until = self.read_until.max(free.min(scene.length));
        }

        let is_ahead = !is_timed || free > clock.now + INSTANT;
        self.is_finished = false;
        match next.filter(|(.., at)| free + INSTANT >= *at) {
            // A question is answered or runs out. Nobody reads past it.
            Some((_, Stop::End, _)) if !is_ahead || playing.scene().question().is_some() => {}
            Some((number, Stop::End, _)) => (self.reached, self.is_finished) = (number, true),
            Some((number, _, at)) => {
                self.line_time = at - SHORT;
                self.read_until = self.read_until.min(self.wanted.max(at));
                free = free.min(self.line_time.max(if is_timed { clock.now } else { 0.0 }));
                if is_ahead {
                    (self.reached, self.hold) = (number, Some(Hold::Stop(number)));
                }
            }
            None => {}
        }
        if free != unheld {
            self.anchor = Some((free, self.latest_clock)).filter(|_| !is_timed || free > clock.now);
        }
        let can_be_held =
            |(_, stop, _): &(u16, Stop, Seconds)| *stop != Stop::End && (!is_timed || self.anchor.is_some());
        self.awaited = next.filter(can_be_held).map(|(number, _, at)| (number, at));
        let last_moment = scene.length - SHORT;
        (self.time, self.line_time) = (free.min(last_moment), self.line_time.min(last_moment));
        let is_free = is_timed && self.anchor.is_none() && self.latest_clock == clock.now;
        self.free_until = next.filter(|_| is_free).map_or(0.0, |(.., at)| at.min(scene.length) - SHORT);
    }

    /// Whether it is sure to keep to the clock until then, unless its viewer goes on.
    pub(super) fn is_free_through(&self, time: Seconds) -> bool {
        time < self.free_until
    }

    /// What [`advance`](Self::advance) comes to while it [is free](Self::is_free_through).
    pub(super) fn coast_to(&mut self, clock: Seconds) {
        self.latest_clock = clock;
        self.ran_to = Some((clock, clock));
        (self.time, self.line_time) = (clock, clock);
    }

    /// A stop that it came to late in the last tick holds it just as if a frame had seen that, so that its time owes
    /// nothing to when frames fell.
    fn stop_between_frames(&mut self, clock: Clock) {
        let Some((number, at)) = self.awaited.filter(|_| self.hold.is_none()) else { return };
        let unseen = clock.tick[0] - self.latest_clock;
        if unseen > 0.0 && unseen <= TICK + INSTANT && self.time + unseen > at + INSTANT {
            self.anchor = Some((at - SHORT, clock.tick[0]));
            self.hold = Some(Hold::Stop(number));
        }
    }

    /// Where it would be if nothing held it or sent it ahead.
    fn running_time(&mut self, clock: Clock) -> Seconds {
        let stood_until = match self.hold {
            // What it stood for came as this tick began, if it has come.
            Some(Hold::Stop(_)) => clock.tick[0].max(self.latest_clock),
            _ => self.latest_clock,
        };
        if clock.now < self.latest_clock - WOBBLE {
            self.anchor = self.anchor.map(|_| (self.time, clock.now));
            self.latest_clock = clock.now;
        } else if let Some(anchor) = self.anchor.as_mut().filter(|_| self.hold.is_some()) {
            anchor.1 = stood_until;
        }
        self.latest_clock = self.latest_clock.max(clock.now);
        self.anchor.map_or(clock.now, |(time, since)| time + (self.latest_clock - since))
    }

    /// The same as [`time`](Self::time), at the start and the end of this tick.
    pub(super) fn tick_span(&self, clock: Clock) -> [Seconds; 2] {
        match (self.anchor, self.hold) {
            (None, _) => clock.tick,
            (Some(_), Some(_)) => [self.time; 2],
            (Some(_), None) => [0.0, TICK].map(|part| (self.time - (clock.now - clock.tick[0]) + part).max(0.0)),
        }
    }

    /// Where Next line would send it, if anywhere.
    pub(super) fn next_line(&self, playing: &Playing, scene: &Scene) -> Option<Seconds> {
        if !playing.scene().allows_next_line() {
            return None;
        }
        let next = scene.lines.get(started_by(&scene.lines, self.line_time, |line| line.at)).map(|line| line.at);
        let last = if playing.scene().question().is_some() { scene.asked_at } else { Some(scene.length) };
        let target = match (next, scene.asked_at.filter(|at| *at > self.line_time + INSTANT)) {
            (Some(line), Some(question)) => line.min(question),
            _ => next.or(last)?,
        };
        // A reader who has sat a line out goes on through what follows it, unless that is a line that was left out.
        let ended =
            showing(&scene.lines, self.line_time).map(|line| line.until).filter(|_| self.hold == Some(Hold::Reader));
        let target = match ended {
            Some(end) if !scene.left_out.iter().any(|at| (end - INSTANT..target).contains(at)) => end,
            Some(end) => target.max(end),
            None => target,
        };
        (target > self.wanted.max(self.line_time) + INSTANT).then_some(target)
    }

    pub(super) fn go_to(&mut self, time: Seconds) {
        self.wanted = self.wanted.max(time);
        self.read_until = self.read_until.max(time);
    }
}
