//! All that a running relay's tasks share: its matches, and whether it takes more.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use intercut_net::relay::{Sequencer, Terms};
use intercut_net::{MatchId, MatchKeys, MatchSetup, Pause, Refusal, RefusalKind, RelayAddress};
use tokio::runtime::Handle;
use tokio::sync::Notify;

use crate::data::Data;
use crate::limiter::ConnectionLimiter;
use crate::metrics::Metrics;
use crate::room::Room;
use crate::{Config, Outcome, identity, lock};

pub(crate) struct RelayState {
    pub(crate) config: Config,
    pub(crate) host_key: Option<String>,
    /// What invites carry. With Agones it comes from the sidecar.
    pub(crate) public_address: Mutex<Option<RelayAddress>>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) metrics: Metrics,
    pub(crate) data: Option<Data>,
    /// The bytes of setups that are being uploaded.
    pub(crate) uploading: AtomicUsize,
    pub(crate) is_draining: AtomicBool,
    /// Both are signalled when a match is made or has gone, and when draining begins.
    pub(crate) changed: (Notify, Condvar),
    rooms: Mutex<HashMap<MatchId, Arc<Room>>>,
    /// Matches are made one at a time, so that the cap is exact.
    making: Mutex<()>,
    is_stopping: AtomicBool,
    runtime: Handle,
}

impl RelayState {
    pub(crate) fn new(config: Config, data: Option<Data>, host_key: Option<String>, runtime: Handle) -> Self {
        Self {
            public_address: Mutex::new(config.public_address.clone()),
            limiter: Arc::new(ConnectionLimiter::new(&config)),
            metrics: Metrics::new(),
            config,
            host_key,
            data,
            uploading: AtomicUsize::new(0),
            is_draining: AtomicBool::new(false),
            changed: Default::default(),
            rooms: Mutex::default(),
            making: Mutex::default(),
            is_stopping: AtomicBool::new(false),
            runtime,
        }
    }

    pub(crate) fn room(&self, id: MatchId) -> Option<Arc<Room>> {
        lock(&self.rooms).get(&id).cloned()
    }

    pub(crate) fn rooms(&self) -> Vec<Arc<Room>> {
        lock(&self.rooms).values().cloned().collect()
    }

    pub(crate) fn matches(&self) -> usize {
        lock(&self.rooms).len()
    }

    /// Says whether the last match has gone.
    pub(crate) fn wait_until_empty(&self, most: Duration) -> bool {
        let waited = self.changed.1.wait_timeout_while(lock(&self.rooms), most, |rooms| !rooms.is_empty());
        waited.is_ok_and(|(rooms, _)| rooms.is_empty())
    }

    pub(crate) fn drain(&self) {
        let _making = lock(&self.making);
        self.is_draining.store(true, Relaxed);
        self.changed.0.notify_one();
    }

    /// Why no match can be made now, as far as that is quick to tell.
    pub(crate) fn why_closed(&self) -> Option<Refusal> {
        let why = if self.is_draining.load(Relaxed) {
            "the relay is draining".into()
        } else if self.matches() >= self.config.max_matches {
            format!("the relay is at its cap of {} matches", self.config.max_matches)
        } else if self.data.as_ref().is_some_and(|data| data.disk.is_nearly_full()) {
            "the relay's disk is full".into()
        } else if self.config.agones_port.is_some() && lock(&self.public_address).is_none() {
            "the relay has yet to learn its address".into()
        } else {
            return None;
        };
        Some(Refusal::new(RefusalKind::Busy, format!("{why}, so it makes no new match. Try later, or try another")))
    }

    /// Makes a match with nobody in it. It waits for the disk, so it is not for the sealing thread.
    pub(crate) fn make(self: &Arc<Self>, setup: &MatchSetup) -> Result<(MatchKeys, Arc<Room>), Refusal> {
        let _making = lock(&self.making);
        self.why_closed().map_or(Ok(()), Err)?;
        if self.rooms().iter().any(|room| room.handle(|sequencer, _| sequencer.pause() == Some(Pause::DiskFull))) {
            return Err(Refusal::new(RefusalKind::Busy, "the relay's disk is full, so it makes no new match"));
        }
        let files: io::Result<(_, Box<dyn Write + Send>)> = match &self.data {
            Some(data) => data.create().map(|(keys, log)| (keys, Box::new(log) as _)),
            None => identity::random().map(|entropy| (MatchKeys::from_entropy(entropy), Box::new(io::sink()) as _)),
        };
        let (keys, log) = files.map_err(|error| {
            tracing::error!(%error, "cannot make a match");
            Refusal::new(RefusalKind::Unavailable, format!("the relay cannot make a match: {error}"))
        })?;
        let sequencer = Sequencer::new(Duration::ZERO, setup, keys, &self.terms(), log);
        if let (Err(_), Some(data)) = (&sequencer, &self.data) {
            data.discard(keys.id());
        }
        let sequencer = sequencer?;
        Ok((keys, self.open(sequencer)))
    }

    /// Resumes each match that the data folder holds.
    pub(crate) fn resume(self: &Arc<Self>) -> io::Result<()> {
        for (keys, found, log) in self.data.as_ref().map_or(Ok(Vec::new()), Data::unfinished)? {
            tracing::info!(id = %keys.id(), "a match was resumed");
            self.open(Sequencer::resume(Duration::ZERO, found, keys, &self.terms(), log));
        }
        Ok(())
    }

    /// Stops every match, so that it can be resumed.
    pub(crate) fn stop(&self, why: &Refusal) {
        self.drain();
        self.is_stopping.store(true, Relaxed);
        for room in self.rooms() {
            room.conclude(room.handle(|sequencer, _| sequencer.end()).map_or(Outcome::Suspended, Outcome::Ended));
            room.reschedule(|sequencer, _| sequencer.abort(why));
        }
    }

    fn terms(&self) -> Terms {
        let terms = self.config.terms.clone();
        match lock(&self.public_address).clone() {
            Some(address) => terms.with_public_address(address),
            None => terms,
        }
    }

    fn open(self: &Arc<Self>, sequencer: Sequencer) -> Arc<Room> {
        let (id, room) = (sequencer.match_id(), Arc::new(Room::new(sequencer)));
        lock(&self.rooms).insert(id, room.clone());
        self.changed.0.notify_one();
        let (relay, timed) = (self.clone(), room.clone());
        self.runtime.spawn(async move {
            timed.keep_time(&relay.metrics).await;
            for data in relay.data.iter().filter(|_| !relay.is_stopping.load(Relaxed)) {
                data.retire(id);
            }
            lock(&relay.rooms).remove(&id);
            relay.changed.0.notify_one();
            relay.changed.1.notify_all();
        });
        room
    }
}
