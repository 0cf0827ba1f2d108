//! One match: its sequencer, its connections and its timer.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use intercut_net::relay::{ClientId, Output, Role, Sequencer};
use intercut_net::{Refusal, RefusalKind, RelayAddress};
use tokio::sync::Notify;

use crate::fence::{Fence, Part};
use crate::metrics::Metrics;
use crate::wire::{Receiver, Sender};
use crate::{Outcome, lock};

/// How long a client that has been dismissed has to read why.
pub(crate) const PARTING_PATIENCE: Duration = Duration::from_secs(5);

pub(crate) struct Room {
    epoch: Instant,
    state: Mutex<State>,
    fence: Arc<Fence>,
    /// Wakes the timer when its deadline may have come forward.
    rescheduled: Notify,
    pub(crate) outcome: Arc<(Mutex<Outcome>, Condvar)>,
}

struct State {
    sequencer: Sequencer,
    senders: HashMap<ClientId, Outlet>,
    /// The sequencer has panicked, and is not used again.
    is_broken: bool,
    is_cancelled: bool,
}

/// A connection's sending half, and a signal for when the sequencer has finished with it.
pub(crate) struct Outlet {
    pub(crate) sender: Sender,
    pub(crate) dismissed: Arc<Notify>,
}

impl Outlet {
    pub(crate) fn new(sender: Sender) -> Self {
        Self { sender, dismissed: Arc::new(Notify::new()) }
    }
}

/// What becomes of a match's files when its room closes.
#[derive(PartialEq)]
pub(crate) enum Remains {
    Nothing,
    Log,
    /// It can be resumed.
    LogAndSecret,
}

fn broken() -> Refusal {
    Refusal::new(RefusalKind::Unavailable, "the relay failed on this match, and can resume it after a restart")
}

impl Room {
    /// The sequencer's clock starts now.
    pub(crate) fn new(sequencer: Sequencer, fence: Arc<Fence>) -> Self {
        let state = Mutex::new(State { sequencer, senders: HashMap::new(), is_broken: false, is_cancelled: false });
        let outcome = Arc::new((Mutex::new(Outcome::Running), Condvar::new()));
        Self { epoch: Instant::now(), state, fence, rescheduled: Notify::new(), outcome }
    }

    /// Lets a client in, or gives its sender back with the reason.
    pub(crate) fn admit(
        &self,
        outlet: Outlet,
        admit: impl FnOnce(&mut Sequencer, Duration) -> Result<ClientId, Refusal>,
    ) -> Result<ClientId, (Refusal, Sender)> {
        let mut state = lock(&self.state);
        let admitted = self.fenced(&mut state, |state| admit(&mut state.sequencer, self.epoch.elapsed()));
        let client = match admitted.unwrap_or_else(|| Err(broken())) {
            Ok(client) => client,
            Err(why) => return Err((why, outlet.sender)),
        };
        state.senders.insert(client, outlet);
        drop(state);
        self.reschedule(|_, _| {});
        Ok(client)
    }

    /// Gives the sequencer all that comes from a client, until one of them is done with the other.
    pub(crate) async fn listen(
        self: &Arc<Self>,
        client: ClientId,
        mut receiver: Receiver,
        dismissed: &Notify,
    ) -> Receiver {
        let room = self.clone();
        receiver.on_datagram(move |bytes| {
            room.handle(|sequencer, now| {
                room.fence.pass(Part::Match);
                sequencer.handle_datagram(now, client, bytes);
            });
        });
        let read = async {
            while let Ok(bytes) = receiver.next().await {
                self.reschedule(|sequencer, now| sequencer.handle_stream(now, client, &bytes));
                // Reads do not yield by themselves, and a flood must not hold up the timers.
                tokio::task::consume_budget().await;
            }
            self.reschedule(|sequencer, now| sequencer.handle_closed(now, client));
        };
        tokio::select! {
            () = read => {}
            () = dismissed.notified() => {}
        }
        receiver
    }

    /// Gives the sequencer something, and sends what comes of it. It gives none once the sequencer has panicked.
    pub(crate) fn handle<T>(&self, handle: impl FnOnce(&mut Sequencer, Duration) -> T) -> Option<T> {
        self.fenced(&mut lock(&self.state), |State { sequencer, senders, .. }| {
            let answer = handle(sequencer, self.epoch.elapsed());
            while let Some((client, output)) = sequencer.poll_output() {
                if output == Output::Finish {
                    // Dropping a sender ends its stream.
                    if let Some(outlet) = senders.remove(&client) {
                        outlet.dismissed.notify_one();
                    }
                } else if let Some(outlet) = senders.get_mut(&client) {
                    outlet.sender.send(output);
                }
            }
            answer
        })
    }

    fn fenced<T>(&self, state: &mut State, work: impl FnOnce(&mut State) -> T) -> Option<T> {
        if state.is_broken {
            return None;
        }
        let answer = self.fence.run(|| work(state));
        if answer.is_none() {
            tracing::error!(id = %state.sequencer.match_id(), "a match has failed, and is suspended");
            state.is_broken = true;
            for (_, mut outlet) in state.senders.drain() {
                outlet.sender.send(Output::Stream(broken().to_stream_bytes()));
                outlet.dismissed.notify_one();
            }
            self.rescheduled.notify_one();
        }
        answer
    }

    /// As [`handle`](Self::handle), for what can bring the next timeout forward.
    pub(crate) fn reschedule(&self, handle: impl FnOnce(&mut Sequencer, Duration)) {
        self.handle(handle);
        self.rescheduled.notify_one();
    }

    /// Drops a match that nobody has been told of.
    pub(crate) fn cancel(&self, why: &Refusal) {
        lock(&self.state).is_cancelled = true;
        self.reschedule(|sequencer, _| sequencer.abort(why));
    }

    pub(crate) fn spare(&self) -> Option<RelayAddress> {
        self.handle(|sequencer, _| sequencer.spare().cloned()).flatten()
    }

    /// Runs until the sequencer has no more to do.
    pub(crate) async fn keep_time(&self, metrics: &Metrics) -> Remains {
        while let Some(timeout) = self.take_stock(metrics) {
            tokio::select! {
                () = tokio::time::sleep_until((self.epoch + timeout).into()) => {
                    self.handle(Sequencer::handle_timeout);
                }
                () = self.rescheduled.notified() => {}
            }
        }
        let state = lock(&self.state);
        if state.is_cancelled || state.sequencer.role() == Role::Released {
            return Remains::Nothing;
        }
        // A match whose players could not reach the relay was not abandoned by them.
        if state.is_broken || (state.sequencer.end().is_none() && !metrics.is_serving()) {
            self.conclude(Outcome::Suspended);
            return Remains::LogAndSecret;
        }
        match state.sequencer.role() {
            Role::HandedOver => self.count_end(Outcome::Moved, metrics),
            Role::Serving => self.count_end(Outcome::Abandoned, metrics),
            Role::Standby | Role::Released => {}
        }
        Remains::Log
    }

    /// Looks at the sequencer, unless it is busy on the sealing thread, since that may be stuck.
    pub(crate) fn glance(&self, look: impl FnOnce(&Sequencer) -> bool) -> bool {
        self.state.try_lock().is_ok_and(|state| !state.is_broken && look(&state.sequencer))
    }

    /// Tells whoever waits for the match's outcome, once.
    pub(crate) fn conclude(&self, outcome: Outcome) -> bool {
        let mut known = lock(&self.outcome.0);
        let is_news = *known == Outcome::Running;
        *known = if is_news { outcome } else { *known };
        self.outcome.1.notify_all();
        is_news
    }

    fn count_end(&self, outcome: Outcome, metrics: &Metrics) {
        if self.conclude(outcome) {
            metrics.count_end(outcome);
        }
    }

    fn take_stock(&self, metrics: &Metrics) -> Option<Duration> {
        self.fenced(&mut lock(&self.state), |State { sequencer, .. }| {
            metrics.add(&sequencer.take_tally());
            if let Some(end) = sequencer.end() {
                self.count_end(Outcome::Ended(end), metrics);
            }
            sequencer.poll_timeout()
        })?
    }
}
