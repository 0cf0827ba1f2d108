//! Pause, speed and chat. None of them is part of a turn.

use std::time::Duration;

use intercut_sim::PlayerId;

use super::{Phase, Sequencer};
use crate::Pause;
use crate::relay::ClientId;
use crate::wire::{Chat, ControlRequest, Down};

/// Each pause costs at least this much of a player's budget, so that nobody can make a match stutter for long.
const LEAST_PAUSE: Duration = Duration::from_secs(10);

impl Sequencer {
    pub(super) fn grant(&mut self, now: Duration, id: ClientId, seat: PlayerId, request: ControlRequest) {
        let is_playing = matches!(self.phase, Phase::Running(_)) && self.present().contains(seat);
        let may_ask = self.clients.get_mut(&id).is_some_and(|client| client.requests.spend(now, 1));
        let why_not = match request {
            _ if !may_ask => "that was too many requests at once",
            _ if !is_playing => "the match is not running",
            ControlRequest::Pause if self.pause_budget(seat).is_zero() => "you have used up your time for pauses",
            ControlRequest::Speed(_) if !self.has_host => "this match has a fixed speed",
            ControlRequest::Speed(_) if self.present().iter().next() != Some(seat) => {
                "only the first seat sets the speed"
            }
            ControlRequest::Pause => {
                self.holds.player.get_or_insert((seat, now));
                return self.review_holds(now);
            }
            ControlRequest::Resume => {
                self.end_pause(now);
                return self.review_holds(now);
            }
            ControlRequest::Speed(speed) => {
                self.speed = speed;
                self.log_speed();
                if let Phase::Running(due) = &mut self.phase {
                    *due = (*due).min(now + speed.period());
                }
                return self.tell_pace();
            }
        };
        self.tell(&Down::Declined(why_not), |client| client.id == id);
    }

    /// No turn may follow for a while, so it goes to the disk at once. If that fails, it goes with the next turn.
    pub(super) fn log_speed(&mut self) {
        self.log.speed(self.speed);
        // What a full disk refuses stays in the buffer, and the next seal deals with it.
        let _ = self.log.flush();
    }

    /// Spectators are heard only by each other.
    pub(super) fn chat(&mut self, now: Duration, id: ClientId, text: &str) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        if !client.requests.spend(now, 1) {
            return client.say(&Down::Declined("a message was not sent: that was too many at once"), &mut self.outputs);
        }
        let (seat, name) = (client.seat, client.name.clone());
        self.tell(&Down::Chat(Chat { seat, name, text: text.into() }), |client| {
            seat.is_some() || client.seat.is_none()
        });
    }

    pub(super) fn pause_budget(&self, seat: PlayerId) -> Duration {
        self.seats.get(&seat).map_or(Duration::ZERO, |seat| self.terms.pause_budget.saturating_sub(seat.paused_for))
    }

    /// When a player's pause runs out.
    pub(super) fn pause_ends(&self) -> Option<Duration> {
        self.holds.player.map(|(seat, since)| since + self.pause_budget(seat))
    }

    /// A client that has not said that it can follow may be too old to know what isolation is.
    pub(super) fn pace(&self, can_follow: bool) -> Down<'static> {
        let is_unknown = self.holds.told == Some(Pause::Isolated) && !can_follow;
        Down::Pace(self.speed, if is_unknown { Some(Pause::Other) } else { self.holds.told })
    }

    pub(super) fn tell_pace(&mut self) {
        for can_follow in [false, true] {
            self.tell(&self.pace(can_follow), |client| client.can_follow == can_follow);
        }
    }

    /// Lifts the holds whose time has come, and tells everyone of a change.
    pub(super) fn review_holds(&mut self, now: Duration) {
        let is_back = (self.in_game - self.present()).is_empty();
        if self.holds.restart.take_if(|until| now >= *until || is_back).is_some() {
            self.record_presence(now);
        }
        if self.pause_ends().is_some_and(|end| now >= end || self.abandon_at.is_some()) {
            self.end_pause(now);
        }
        let pause: Option<Pause> = self.pause();
        if std::mem::replace(&mut self.holds.told, pause) != pause {
            tracing::info!(id = %self.match_id(), ?pause, "the match paused or went on");
            if let Phase::Running(due) = &mut self.phase {
                *due = now + self.speed.period();
            }
            self.tell_pace();
        }
    }

    fn end_pause(&mut self, now: Duration) {
        let Some((player, since)) = self.holds.player.take() else { return };
        if let Some(seat) = self.seats.get_mut(&player) {
            seat.paused_for += (now - since).max(LEAST_PAUSE);
        }
    }
}
