//! A match that has a spare: who votes, when the match may end here, and how it is handed over.

use std::time::Duration;

use intercut_sim::PlayerId;

use super::{Phase, Role, Sequencer};
use crate::bytes::{Malformed, Parsed};
use crate::failover::{FailoverRecord, FailoverState, Pledge, Voter, VoterId, Voucher};
use crate::relay::ClientId;
use crate::relay::mirror::{Mirror, SpareAnswer};
use crate::wire::{Down, FailoverDown, FailoverUp, NEWEST_PROTOCOL_VERSION, SpareNews, Up, opening};
use crate::{Refusal, RefusalKind, RelayAddress};

/// An end waits this long for the spare, before the voters are asked.
const PLEDGE_AFTER: Duration = Duration::from_secs(1);

/// What a relay knows of its spare beyond what is in the log.
pub(super) struct SpareLink {
    pub(super) mirror: Mirror,
    pub(super) due: Duration,
    is_silent: bool,
    pub(super) isolated_since: Option<Duration>,
    ending_since: Option<Duration>,
    /// What the voters have been asked to pledge, and who has.
    pledge: Option<Pledge>,
    pledged: Vec<Voter>,
}

impl Sequencer {
    /// Names the spare of a new match whose log is a file. Dial it, and admit nobody until it has
    /// [answered](Self::spare_answer).
    #[doc(hidden)]
    pub fn name_spare(&mut self, now: Duration, address: &RelayAddress, host_key: &str) {
        self.record(now, FailoverRecord::Named(address.clone()));
        self.link_to_spare(now);
        if let Some(spare) = &mut self.spare {
            spare.mirror.host_key = Some(host_key.into());
        }
    }

    /// The spare to keep a connection to.
    #[doc(hidden)]
    pub fn spare(&self) -> Option<&RelayAddress> {
        self.failover.spare.as_ref().filter(|_| self.spare.is_some())
    }

    /// Whether it has a spare, and has lost touch with it.
    #[doc(hidden)]
    pub fn is_spare_silent(&self) -> bool {
        self.spare.as_ref().is_some_and(|spare| spare.is_silent)
    }

    /// Whether a new match's spare has taken it, once that is known.
    #[doc(hidden)]
    pub fn spare_answer(&self) -> Option<Result<(), String>> {
        let Some(SpareLink { mirror, .. }) = &self.spare else { return Some(Err("it is draining".into())) };
        match &mirror.refusal {
            _ if mirror.host_key.is_none() => Some(Ok(())),
            Some(refusal) if refusal.kind() == RefusalKind::ProtocolVersion => {
                Some(Err("it runs Intercut 0.1, which cannot be a spare. Update it".into()))
            }
            refusal => refusal.as_ref().map(|refusal| Err(refusal.to_string())),
        }
    }

    /// Takes a new connection to the spare, whose bytes then come and go as a client's do.
    #[doc(hidden)]
    pub fn handle_spare_connected(&mut self, now: Duration) -> Option<ClientId> {
        let id = self.new_client_id();
        let mirror = &mut self.spare.as_mut()?.mirror;
        let mut greeting = opening(NEWEST_PROTOCOL_VERSION);
        match &mirror.host_key {
            Some(key) => {
                greeting.extend(Up::Failover(FailoverUp::StandBy(self.keys, key.clone())).encode());
                let pieces = self.header.iter().map(|frame| Down::header_piece(frame));
                greeting.extend(Up::encode_setup(&pieces.collect::<Vec<_>>().concat()));
            }
            None => greeting.extend(Up::Failover(FailoverUp::Resume(self.keys.id(), self.keys.mirror_key())).encode()),
        }
        mirror.connect(now, id, greeting, &mut self.outputs);
        Some(id)
    }

    /// The relay is draining. A match goes to its spare as soon as it can, and a spare gives up its copy.
    #[doc(hidden)]
    pub fn drain(&mut self, now: Duration) {
        self.is_draining = true;
        self.review_standby(now);
        self.review_spare(now);
    }

    pub(super) fn link_to_spare(&mut self, now: Duration) {
        let Some(file) = self.history.file().filter(|_| self.failover.spare.is_some()) else { return };
        self.spare = Some(SpareLink {
            mirror: Mirror::new(file.clone(), self.log.length()),
            due: now,
            is_silent: true,
            isolated_since: None,
            ending_since: None,
            pledge: None,
            pledged: Vec::new(),
        });
        self.vouch();
    }

    pub(super) fn vouch(&mut self) {
        self.history.voucher = self.spare.as_ref().map(|_| Voucher::new(&self.keys, &self.history.end()));
    }

    /// Logs a step, and gets it to both disks.
    pub(super) fn record(&mut self, now: Duration, record: FailoverRecord) {
        self.log.failover(&record);
        self.failover.apply(record);
        self.write_log(now);
        self.await_ending();
        if let Some(spare) = &mut self.spare {
            spare.mirror.hurry(self.log.length());
            spare.due = now;
        }
    }

    /// Gets any proposed end onto the disk.
    pub(super) fn await_ending(&mut self) {
        if let Some(file) = self.history.file().filter(|_| self.failover.ending.is_some()) {
            self.ending_length = self.log.length();
            file.sync_soon();
        }
    }

    /// Tells a client that has just come of the spare.
    pub(super) fn spare_news(&self, now: Duration, client: ClientId) -> Down<'static> {
        let fresh_id = VoterId(self.keys.tenure(now, client.0));
        let news = |address: &RelayAddress| SpareNews {
            address: address.clone(),
            fresh_id,
            is_silent: self.is_spare_silent(),
        };
        Down::Failover(FailoverDown::Spare(self.spare().map(news)))
    }

    /// A client's message about the spare.
    pub(super) fn take_failover(&mut self, now: Duration, id: ClientId, message: FailoverUp) -> Parsed<()> {
        let seat = self.clients.get(&id).and_then(|client| client.seat);
        let counts = |voter: &Voter| self.failover.counts(voter);
        let voter = seat.and_then(|seat| self.voter_in(seat)).filter(counts);
        match (message, &mut self.spare) {
            (FailoverUp::Follow(voter_id, has_turned), Some(_)) => self.take_follower(now, id, voter_id, has_turned),
            (FailoverUp::Pledged, Some(spare)) => {
                spare.pledged.extend(voter.filter(|it| spare.pledge.is_some() && !spare.pledged.contains(it)));
            }
            (FailoverUp::Retire(id), Some(_)) => {
                let voter = seat.map(|seat| Voter { seat, id }).filter(counts);
                if let Some(voter) = voter.filter(|it| !self.failover.retired.contains(it)) {
                    self.record(now, FailoverRecord::Retired(voter));
                }
            }
            // These crossed a takeover, or the spare's resignation.
            (FailoverUp::Follow(..) | FailoverUp::Pledged | FailoverUp::Retire(_), None) => {}
            (FailoverUp::Formerly(_) | FailoverUp::Tail(_) | FailoverUp::Turned(_), None) => {}
            _ => return Err(Malformed("a message is out of place")),
        }
        self.review_spare(now);
        Ok(())
    }

    fn take_follower(&mut self, now: Duration, id: ClientId, voter: Option<VoterId>, has_turned: bool) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        // A new voter costs both relays a sync.
        if !client.requests.spend(now, usize::from(client.can_follow)) {
            return;
        }
        client.can_follow = true;
        client.backlog.is_vouched = true;
        if let Some(seat) = client.seat.and_then(|seat| self.seats.get_mut(&seat)) {
            seat.voter = voter;
            seat.has_turned = has_turned;
            seat.cannot_follow = false;
        }
        if client.has_begun && self.holds.told.is_some() {
            client.say(&Down::Pace(self.speed, self.holds.told), &mut self.outputs);
        }
        if let Some(pledge) = self.spare.as_ref().and_then(|spare| spare.pledge) {
            client.say(&Down::Failover(FailoverDown::Ending(pledge)), &mut self.outputs);
        }
    }

    pub(super) fn hear_spare(&mut self, now: Duration, bytes: &[u8]) {
        let Some(spare) = &mut self.spare else { return };
        match spare.mirror.hear(now, bytes, self.log.length(), &mut self.outputs) {
            Some(SpareAnswer::TookOver) if self.end.is_none() => self.leave_to_spare(now),
            Some(SpareAnswer::TookOver) => self.release_spare(),
            Some(SpareAnswer::Resigned) if !self.failover.has_resigned => {
                tracing::warn!(id = %self.match_id(), "the spare has given up the match, which goes on without one");
                if let (Phase::Running(due), true) = (&mut self.phase, self.failover.is_handed_over) {
                    *due = now;
                    self.tell_pace();
                }
                self.record(now, FailoverRecord::Resigned);
                self.broadcast(&Down::Failover(FailoverDown::Spare(None)));
                self.review_spare(now);
            }
            Some(SpareAnswer::Resigned) | None => self.review_spare(now),
        }
    }

    pub(super) fn release_spare(&mut self) {
        if let Some(mut spare) = self.spare.take() {
            spare.mirror.release(&mut self.outputs);
        }
        self.vouch();
    }

    fn leave_to_spare(&mut self, now: Duration) {
        let Some(address) = self.spare().cloned() else { return };
        tracing::info!(id = %self.match_id(), spare = %address, "the match has moved to its spare");
        if !self.failover.is_handed_over {
            self.record(now, FailoverRecord::HandedOver);
        }
        self.role = Role::HandedOver;
        self.broadcast(&Down::Failover(FailoverDown::Moved));
        let message =
            format!("the match has moved to its spare, {address}, and this client cannot follow it: update the client");
        self.abort(&Refusal::new(RefusalKind::Unavailable, message));
    }

    /// Does all that the spare's state calls for.
    pub(super) fn review_spare(&mut self, now: Duration) {
        let Some(spare) = &mut self.spare else { return };
        let is_silent = spare.mirror.is_silent(now);
        if std::mem::replace(&mut spare.is_silent, is_silent) != is_silent {
            if is_silent {
                let why = spare.mirror.refusal.as_ref().map(tracing::field::display);
                tracing::warn!(id = %self.keys.id(), why, "the spare has fallen silent");
            } else {
                tracing::info!(id = %self.keys.id(), "the spare answers");
            }
            for id in self.clients.keys().copied().collect::<Vec<_>>() {
                self.tell(&self.spare_news(now, id), |client| client.id == id);
            }
        }
        let FailoverState { ending, is_handed_over, has_resigned, .. } = self.failover;
        if self.end.is_none() && ending.is_none() && !is_handed_over && !has_resigned {
            self.review_voters(now);
            self.review_hand_over(now);
        }
        self.ask_for_pledges(now);
        self.declare_end(now);
        let is_isolated = is_silent && self.end.is_none() && !self.can_outvote_the_spare();
        let Some(spare) = &mut self.spare else { return };
        spare.due = spare.mirror.send(now, &mut self.outputs);
        if is_isolated != spare.isolated_since.is_some() {
            spare.isolated_since = is_isolated.then_some(now);
        }
        // Until that is on this disk, a power cut would leave the relay waiting for a spare that has gone.
        if has_resigned && spare.mirror.is_synced() {
            self.release_spare();
        }
        self.review_holds(now);
    }

    fn voter_in(&self, seat: PlayerId) -> Option<Voter> {
        Some(Voter { seat, id: self.seats.get(&seat)?.voter? })
    }

    /// Whether the players who are here could end the match with no word from the spare.
    fn can_outvote_the_spare(&self) -> bool {
        let has_pledged = |voter| self.spare.as_ref().is_some_and(|spare| spare.pledged.contains(&voter));
        let is_here = |voter: Voter| self.voter_in(voter.seat) == Some(voter) && !self.seats[&voter.seat].has_turned;
        !self.failover.is_handed_over && self.failover.outvote_the_spare(|voter| has_pledged(voter) || is_here(voter))
    }

    /// The voters are the connected players who can follow, or the last such. One change is under way at a time.
    fn review_voters(&mut self, now: Duration) {
        let Some(SpareLink { mirror, .. }) = &self.spare else { return };
        if !mirror.is_copied() || !mirror.keeps_up(now) {
            return;
        }
        if self.failover.acknowledged != self.failover.proposed {
            // If a power cut takes this record, the relay only asks more of its voters than it need.
            self.log.failover(&FailoverRecord::Acknowledged);
            self.failover.apply(FailoverRecord::Acknowledged);
            self.write_log(now);
        }
        let connected = || self.seats.keys().filter_map(|seat| self.voter_in(*seat));
        // Players who cannot follow must not depend on voters who have left for good.
        let have_left = self
            .failover
            .proposed
            .iter()
            .all(|it| self.seats.get(&it.seat).is_none_or(|seat| !seat.is_missed && !seat.occupant.connected));
        let is_changed = (connected().next().is_some() || (have_left && !self.present().is_empty()))
            && !connected().eq(self.failover.proposed.iter().copied());
        if is_changed && self.holds.restart.is_none() {
            self.record(now, FailoverRecord::Proposed(connected().collect()));
        }
    }

    fn review_hand_over(&mut self, now: Duration) {
        let Some(SpareLink { mirror, .. }) = &self.spare else { return };
        // Players who can reach only the spare are better served there, if nobody is left here.
        let is_wanted = self.is_draining || (mirror.has_voters && self.clients.values().all(|it| it.seat.is_none()));
        if is_wanted
            && mirror.keeps_up(now)
            && self.holds.disk.is_none()
            && self.holds.restart.is_none()
            && self.clients.values().all(|client| client.can_follow)
            && !self.seats.values().any(|seat| seat.is_missed && seat.cannot_follow)
        {
            self.record(now, FailoverRecord::HandedOver);
        }
    }

    fn ask_for_pledges(&mut self, now: Duration) {
        let (Some(end), Some(spare), None) = (self.failover.ending, &mut self.spare, self.end) else { return };
        let is_due = now >= *spare.ending_since.get_or_insert(now) + PLEDGE_AFTER || spare.is_silent;
        if is_due && spare.pledge.is_none() && spare.mirror.is_synced() {
            spare.pledge = self.history.checkpoint(end.tick().next()).map(|after| Pledge::new(&self.keys, end, &after));
            if let Some(pledge) = spare.pledge {
                self.tell(&Down::Failover(FailoverDown::Ending(pledge)), |client| client.can_follow);
            }
        }
    }

    /// Whether neither the spare nor a power cut can now lead to another end than the one that is proposed.
    pub(super) fn may_end(&self) -> bool {
        let Some(SpareLink { mirror, pledged, .. }) = &self.spare else {
            return self.history.file().is_none_or(|file| file.synced() >= self.ending_length);
        };
        mirror.is_copied() || (mirror.is_synced() && self.failover.outvote_the_spare(|voter| pledged.contains(&voter)))
    }
}
