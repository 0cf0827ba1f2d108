//! The matches that a relay runs: each a sequencer, its connections and its timer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use intercut_net::quic::Sender;
use intercut_net::relay::{ClientId, Greeting, Hosting, Output, Sequencer, Terms};
use intercut_net::{MatchId, MatchKeys, Refusal, RefusalKind};
use tokio::sync::Notify;

use crate::data::Data;

pub(crate) struct Rooms {
    open: Mutex<HashMap<MatchId, Arc<Room>>>,
    terms: Terms,
    data: Data,
}

pub(crate) struct Room {
    epoch: Instant,
    state: Mutex<State>,
    /// Wakes the timer when its deadline may have come forward.
    rescheduled: Notify,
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Rooms {
    pub(crate) fn new(data: Data, terms: Terms) -> Self {
        Self { open: Mutex::default(), terms, data }
    }

    /// Makes or finds the match that a greeting asks for. Nothing is sent until the client is [`Room::attach`]ed.
    pub(crate) fn enter(self: &Arc<Self>, greeting: Greeting) -> Result<(Arc<Room>, ClientId), Refusal> {
        match greeting {
            Greeting::Host(hosting) => self.make(hosting),
            Greeting::Join(arrival) => {
                let room = lock(&self.open).get(&arrival.match_id()).cloned().ok_or_else(Refusal::wrong_invite)?;
                let client = lock(&room.state).sequencer.admit(room.epoch.elapsed(), arrival)?;
                Ok((room, client))
            }
            _ => Err(Refusal::new(RefusalKind::Unavailable, "this relay does not offer that")),
        }
    }

    pub(crate) fn abort_all(&self, why: &Refusal) {
        for room in lock(&self.open).values() {
            room.reschedule(|sequencer, _| sequencer.abort(why));
        }
    }

    fn make(self: &Arc<Self>, hosting: Hosting) -> Result<(Arc<Room>, ClientId), Refusal> {
        let unavailable = |error: &dyn std::fmt::Display| {
            tracing::error!(%error, "cannot make a match");
            Refusal::new(RefusalKind::Unavailable, format!("the relay cannot make a match: {error}"))
        };
        let mut entropy = [0; 32];
        getrandom::fill(&mut entropy).map_err(|error| unavailable(&error))?;
        let keys = MatchKeys::from_entropy(entropy);
        let log = self.data.create_log(keys.id()).map_err(|error| unavailable(&error))?;
        let (sequencer, host) = Sequencer::new(Duration::ZERO, hosting, keys, &self.terms, log)?;
        let state = Mutex::new(State { sequencer, senders: HashMap::new() });
        let room = Arc::new(Room { epoch: Instant::now(), state, rescheduled: Notify::new() });
        lock(&self.open).insert(keys.id(), room.clone());

        let (rooms, timed) = (self.clone(), room.clone());
        tokio::spawn(async move {
            timed.keep_time().await;
            lock(&rooms.open).remove(&keys.id());
        });
        Ok((room, host))
    }
}

impl Room {
    pub(crate) fn attach(&self, client: ClientId, outlet: Outlet) {
        lock(&self.state).senders.insert(client, outlet);
        self.reschedule(|_, _| {});
    }

    /// Gives the sequencer something, and sends what comes of it.
    pub(crate) fn handle(&self, handle: impl FnOnce(&mut Sequencer, Duration)) {
        let State { sequencer, senders } = &mut *lock(&self.state);
        handle(sequencer, self.epoch.elapsed());
        while let Some((client, output)) = sequencer.poll_output() {
            if output == Output::Finish {
                // Dropping a sender ends its stream.
                senders.remove(&client).inspect(|outlet| outlet.dismissed.notify_one());
            } else if let Some(outlet) = senders.get_mut(&client) {
                outlet.sender.send(output);
            }
        }
    }

    /// As [`handle`](Self::handle), for what can bring the next timeout forward.
    pub(crate) fn reschedule(&self, handle: impl FnOnce(&mut Sequencer, Duration)) {
        self.handle(handle);
        self.rescheduled.notify_one();
    }

    async fn keep_time(&self) {
        loop {
            let Some(timeout) = lock(&self.state).sequencer.poll_timeout() else { return };
            tokio::select! {
                () = tokio::time::sleep_until((self.epoch + timeout).into()) => self.handle(Sequencer::handle_timeout),
                () = self.rescheduled.notified() => {}
            }
        }
    }
}
