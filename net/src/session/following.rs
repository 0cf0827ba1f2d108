//! How a client follows its match to the spare: which relay to dial, and what it promises to each.

use std::time::Duration;

use intercut_sim::Tick;

use super::conversation::{ConnectionPhase, Conversation};
use super::seat_file::SpareStore;
use super::spare_memory::SpareMemory;
use super::{Notice, SessionError};
use crate::failover::{Pledge, VoterId};
use crate::limits::{SPARE_DIAL_SILENCE, TAKEOVER_HOLD};
use crate::wire::{FailoverDown, FailoverUp, SpareNews, Turned, Up};
use crate::{Pause, RefusalKind, RelayAddress};

/// While neither relay can run the match, a client gives each this long at a time, so that the voters meet at one.
const VISIT: Duration = Duration::from_secs(4);
/// A new connection to the first relay has this long to answer, before the spare is dialled.
const GRACE: Duration = Duration::from_millis(500);
const TAIL_PIECE_BYTES: usize = 32 << 10;

#[derive(Default)]
pub(super) struct Following {
    pub(super) memory: SpareMemory,
    pub(super) store: Option<SpareStore>,
    /// A host's seat file is opened only once the match is made, and no promise is given before.
    pub(super) awaits_store: bool,
    /// Whether the transport would dial a spare.
    pub(super) can_follow: bool,
    /// Whether the present or the last connection is to the spare.
    pub(super) is_at_spare: bool,
    /// When to dial the relay that the connection is not to.
    other_from: Option<Duration>,
    is_spare_silent: bool,
    /// Why the first relay would not go on with this client, and whether that is for good.
    pub(super) first_error: Option<SessionError>,
    is_first_gone: bool,
    is_spare_gone: bool,
    has_told_of_move: bool,
}

/// What the relay at the other end of this connection is waiting for.
#[derive(Default)]
pub(super) struct Owed {
    follow: bool,
    pledge: Option<Pledge>,
    /// Whether it is a spare that had not taken over when this client came.
    pub(super) has_waited: bool,
    /// The voter that it has been told of, once it has been told anything.
    told: Option<Option<VoterId>>,
}

impl Following {
    /// The spare, if there is one to go to.
    pub(super) fn spare(&self) -> Option<&RelayAddress> {
        self.memory.address.as_ref().filter(|_| self.can_follow && !self.is_spare_gone)
    }

    pub(super) fn has_left_first(&self) -> bool {
        self.memory.has_moved || self.is_first_gone
    }

    pub(super) fn is_other_due(&self, now: Duration) -> bool {
        self.other_from.is_some_and(|from| now >= from)
    }
}

impl Conversation {
    pub(super) fn wants_spare(&mut self, now: Duration) -> Option<RelayAddress> {
        let following = &mut self.following;
        following.can_follow = true;
        following.other_from.get_or_insert(now + SPARE_DIAL_SILENCE);
        let is_due = match following.is_at_spare {
            true => self.is_redial_due(now),
            false => following.has_left_first() || following.is_other_due(now),
        };
        self.following.spare().filter(|_| is_due && !self.is_closed()).cloned()
    }

    /// Notes which relay a new connection is to.
    pub(super) fn arrive_at(&mut self, now: Duration, is_spare: bool) {
        let is_isolated = self.pace.1 == Some(Pause::Isolated);
        let following = &mut self.following;
        let was_at_spare = std::mem::replace(&mut following.is_at_spare, is_spare);
        following.other_from = match (was_at_spare, is_spare) {
            (true, true) => following.other_from,
            (false, true) => Some(if is_isolated { now + VISIT } else { now }),
            (true, false) => Some(now + VISIT),
            (false, false) => following.other_from.max(Some(now + GRACE)),
        };
    }

    /// Something has come on the connection.
    pub(super) fn note_relay_is_alive(&mut self, now: Duration) {
        if !self.following.is_at_spare && self.pace.1 != Some(Pause::Isolated) {
            self.following.other_from = Some(now + SPARE_DIAL_SILENCE);
        }
    }

    /// Whether the spare keeps this client waiting.
    pub(super) fn is_waiting_at_spare(&self) -> bool {
        self.phase == ConnectionPhase::Greeting && self.connection.owed.has_waited
    }

    /// A relay has let this client in.
    pub(super) fn note_welcome(&mut self) {
        self.following.first_error = None;
        if self.following.is_at_spare && !std::mem::replace(&mut self.following.has_told_of_move, true) {
            self.remember(|memory| memory.has_moved = true);
            if let Some(address) = self.following.memory.address.clone() {
                self.notify(Notice::Moved(address));
            }
        }
    }

    /// One relay does not have the match, or cannot go on with it. That ends this client only if the other cannot help.
    pub(super) fn lose_relay(&mut self, now: Duration, is_spare: bool, error: SessionError) {
        let kind = if let SessionError::Refused(refusal) = &error { Some(refusal.kind()) } else { None };
        // One that shuts down may start again.
        let is_for_good = kind != Some(RefusalKind::Unavailable);
        let following = &mut self.following;
        let is_about_the_relay = matches!(kind, None | Some(RefusalKind::WrongInvite | RefusalKind::Unavailable));
        if !is_about_the_relay || following.spare().is_none() || following.memory.has_moved {
            return self.close(Some(error));
        }
        if is_spare {
            following.is_spare_gone = is_for_good;
        } else {
            following.is_first_gone = is_for_good;
            following.first_error.get_or_insert(error.clone());
        }
        if let Some(error) = following.first_error.take_if(|_| following.is_spare_gone) {
            self.close(Some(error));
        } else if is_spare == following.is_at_spare {
            following.other_from = Some(now);
            let cause =
                if is_spare { format!("nothing came from it, and its spare says: {error}") } else { error.to_string() };
            self.hang_up(now, SPARE_DIAL_SILENCE, SessionError::Lost(cause));
        }
    }

    pub(super) fn take_failover(&mut self, now: Duration, message: FailoverDown) {
        match message {
            FailoverDown::Spare(Some(SpareNews { address, fresh_id, is_silent })) if self.following.can_follow => {
                self.following.is_spare_silent = is_silent;
                self.following.is_spare_gone = false;
                self.connection.owed.follow = true;
                self.remember(|memory| {
                    memory.address = Some(address);
                    // The spare did not take over after all. A new voter is free of the old one's promise.
                    if memory.has_turned && memory.pledge.is_none() && !is_silent {
                        memory.former = memory.voter.take();
                        memory.has_turned = false;
                    }
                    // A silent spare cannot learn of a new voter, and a second goodbye would forget the one that it knows.
                    if memory.retired.is_none() || !is_silent {
                        memory.voter.get_or_insert(fresh_id);
                    }
                });
            }
            FailoverDown::Spare(None) => self.remember(|memory| memory.address = None),
            FailoverDown::Ending(pledge) => self.connection.owed.pledge = Some(pledge),
            FailoverDown::Moved if self.following.spare().is_some() => {
                self.remember(|memory| memory.has_moved = true);
                self.hang_up(now, Duration::ZERO, SessionError::Lost("the match is moving to its spare".into()));
            }
            FailoverDown::Inherited(commands) => self.commands.compare_with(commands),
            FailoverDown::Standby => {
                self.connection.owed.has_waited = true;
                self.connection.owed.follow = true;
            }
            FailoverDown::Poll(first) if self.following.is_at_spare => self.turn_to_spare(now, first),
            _ => {}
        }
    }

    /// Says what is owed, once it is true and stored.
    pub(super) fn keep_promises(&mut self) {
        if self.following.awaits_store {
            return;
        }
        let SpareMemory { voter, former, retired, has_turned, pledge, .. } = self.following.memory;
        if self.connection.owed.follow && self.connection.owed.told.replace(voter) != Some(voter) {
            if let Some(id) = former.filter(|_| self.following.is_at_spare) {
                self.say(&Up::Failover(FailoverUp::Formerly(id)));
            }
            if let Some(id) = retired.filter(|_| !self.following.is_at_spare) {
                self.say(&Up::Failover(FailoverUp::Retire(id)));
            }
            self.say(&Up::Failover(FailoverUp::Follow(voter, has_turned && pledge.is_none())));
        }
        // It pledges only an end whose turns it could give to the spare.
        let has_turns =
            |asked: &mut Pledge| self.phase == ConnectionPhase::Begun && self.inbox.next() > asked.end.tick();
        if let Some(asked) = self.connection.owed.pledge.take_if(has_turns)
            && pledge.map_or(!has_turned, |given| given == asked)
            && self.promise(|memory| memory.pledge = Some(asked))
        {
            self.say(&Up::Failover(FailoverUp::Pledged));
        }
    }

    /// A player who leaves while the spare is silent gives up their vote, so that the others can finish without them.
    pub(super) fn retire(&mut self) {
        let Following { memory, is_spare_silent, is_at_spare, .. } = &self.following;
        let is_heard = self.phase == ConnectionPhase::Begun && self.trouble.is_none() && !is_at_spare;
        if *is_spare_silent && is_heard && !memory.has_turned && memory.voter.is_some() && self.end.is_none() {
            let retired = memory.retired;
            if !self.promise(|memory| memory.retired = memory.voter.take()) {
                self.following.memory.retired = retired;
            }
            self.keep_promises();
        }
    }

    fn turn_to_spare(&mut self, now: Duration, first: Tick) {
        self.promise(|memory| memory.has_turned = true);
        self.following.other_from = Some(now + TAKEOVER_HOLD + VISIT);
        // The spare must know whose vote it is.
        self.keep_promises();
        let tail = self.inbox.tail.since(first).unwrap_or_default().to_vec();
        for piece in tail.chunks(TAIL_PIECE_BYTES) {
            self.say(&Up::Failover(FailoverUp::Tail(piece.into())));
        }
        let turned = Turned { first, voucher: self.inbox.tail.voucher, pledge: self.following.memory.pledge };
        self.say(&Up::Failover(FailoverUp::Turned(turned)));
    }

    fn remember(&mut self, change: impl FnOnce(&mut SpareMemory)) {
        let before = self.following.memory.clone();
        change(&mut self.following.memory);
        if self.following.memory != before {
            self.store_spare();
        }
    }

    /// Says whether it is stored. If not, a crash could undo it, so this client gives up its vote instead.
    fn promise(&mut self, change: impl FnOnce(&mut SpareMemory)) -> bool {
        change(&mut self.following.memory);
        let is_stored = self.store_spare();
        if !is_stored {
            self.following.memory.voter = None;
            self.following.memory.pledge = None;
        }
        is_stored
    }

    /// A client with no state folder forgets its voter's id in a crash too, so it has nothing to store.
    pub(super) fn store_spare(&mut self) -> bool {
        let Following { store: Some(store), memory, .. } = &self.following else { return true };
        let Err(error) = store.store(memory) else { return true };
        self.notify(Notice::Unsaved(format!("cannot save what the seat knows of its spare: {error}")));
        false
    }
}
