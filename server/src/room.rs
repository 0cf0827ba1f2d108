//! One match: its sequencer, its connections and its timer.

use std::collections::HashMap;
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use crate::quic::Sender;
use intercut_net::relay::{ClientId, Output, Sequencer};
use tokio::sync::Notify;

use crate::metrics::Metrics;
use crate::{Outcome, lock};

pub(crate) struct Room {
    epoch: Instant,
    state: Mutex<State>,
    /// Wakes the timer when its deadline may have come forward.
    rescheduled: Notify,
    pub(crate) outcome: Arc<(Mutex<Outcome>, Condvar)>,
}

struct State {
    sequencer: Sequencer,
    senders: HashMap<ClientId, Outlet>,
}

/// A connection's sending half, and a signal for when the sequencer has finished with it.
pub(crate) struct Outlet {
    pub(crate) sender: Sender,
    pub(crate) dismissed: Arc<Notify>,
}

impl Room {
    /// The sequencer's clock starts now.
    pub(crate) fn new(sequencer: Sequencer) -> Self {
        let state = Mutex::new(State { sequencer, senders: HashMap::new() });
        let outcome = Mutex::new(Outcome::Running);
        Self { epoch: Instant::now(), state, rescheduled: Notify::new(), outcome: Arc::new((outcome, Condvar::new())) }
    }

    /// Lets a client in, or gives its outlet back with the reason.
    pub(crate) fn admit<E>(
        &self,
        outlet: Outlet,
        admit: impl FnOnce(&mut Sequencer, Duration) -> Result<ClientId, E>,
    ) -> Result<ClientId, (E, Sender)> {
        let mut state = lock(&self.state);
        let client = match admit(&mut state.sequencer, self.epoch.elapsed()) {
            Ok(client) => client,
            Err(why) => return Err((why, outlet.sender)),
        };
        state.senders.insert(client, outlet);
        drop(state);
        self.reschedule(|_, _| {});
        Ok(client)
    }

    /// Gives the sequencer something, and sends what comes of it.
    pub(crate) fn handle<T>(&self, handle: impl FnOnce(&mut Sequencer, Duration) -> T) -> T {
        let State { sequencer, senders } = &mut *lock(&self.state);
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
    }

    /// As [`handle`](Self::handle), for what can bring the next timeout forward.
    pub(crate) fn reschedule(&self, handle: impl FnOnce(&mut Sequencer, Duration)) {
        self.handle(handle);
        self.rescheduled.notify_one();
    }

    /// Runs until the sequencer has no more to do.
    pub(crate) async fn keep_time(&self, metrics: &Metrics) {
        while let Some(timeout) = self.take_stock(metrics) {
            tokio::select! {
                () = tokio::time::sleep_until((self.epoch + timeout).into()) => self.handle(Sequencer::handle_timeout),
                () = self.rescheduled.notified() => {}
            }
        }
    }

    /// A match that is busy on the sealing thread is not waited for, since that may be stuck.
    pub(crate) fn is_paused(&self) -> bool {
        self.state.try_lock().is_ok_and(|state| state.sequencer.pause().is_some())
    }

    /// Tells whoever waits for the match's outcome, once.
    pub(crate) fn conclude(&self, outcome: Outcome) -> bool {
        let mut known = lock(&self.outcome.0);
        let is_news = *known == Outcome::Running;
        *known = if is_news { outcome } else { *known };
        self.outcome.1.notify_all();
        is_news
    }

    fn take_stock(&self, metrics: &Metrics) -> Option<Duration> {
        let sequencer = &mut lock(&self.state).sequencer;
        metrics.add(&sequencer.take_tally());
        let outcome = sequencer.end().map(Outcome::Ended).or(sequencer.is_over().then_some(Outcome::Abandoned));
        if let Some(outcome) = outcome.filter(|outcome| self.conclude(*outcome)) {
            metrics.count_end(outcome);
        }
        sequencer.poll_timeout()
    }
}
