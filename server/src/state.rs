//! All that a running relay's tasks share: its matches, and whether it takes more.

use std::collections::HashMap;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use intercut_net::quic::Endpoints;
use intercut_net::relay::{LogFile, Role, Sequencer, Terms};
use intercut_net::{MatchId, MatchKeys, MatchSetup, Refusal, RefusalKind, RelayAddress};
use tokio::runtime::Handle;
use tokio::sync::Notify;

use crate::data::{Data, Unfinished};
use crate::fence::Fence;
use crate::limiter::ConnectionLimiter;
use crate::log_file::MemoryLog;
use crate::metrics::Metrics;
use crate::room::{Remains, Room};
use crate::{Config, Outcome, identity, lock, spare};

/// Matches are handed over this far apart, so that none waits for the others' disks and handshakes.
const HAND_OVER_GAP: Duration = Duration::from_millis(10);

pub(crate) struct RelayState {
    pub(crate) config: Config,
    pub(crate) host_key: Option<String>,
    /// What invites carry. With Agones it comes from the sidecar.
    pub(crate) public_address: Mutex<Option<RelayAddress>>,
    pub(crate) limiter: Arc<ConnectionLimiter>,
    pub(crate) metrics: Metrics,
    pub(crate) fence: Arc<Fence>,
    /// What it dials its spares from.
    pub(crate) endpoints: Arc<Endpoints>,
    pub(crate) data: Option<Data>,
    /// How many matches it has had, with those that it is the spare of.
    pub(crate) opened: AtomicU64,
    /// The bytes of setups that are being uploaded.
    pub(crate) uploading: AtomicUsize,
    pub(crate) is_draining: AtomicBool,
    /// Both are signalled when a match is made or has gone, and when draining begins.
    pub(crate) changed: (Notify, Condvar),
    rooms: Mutex<HashMap<MatchId, Arc<Room>>>,
    /// Matches are made one at a time, so that the cap is exact.
    making: Mutex<()>,
    is_stopping: AtomicBool,
    pub(crate) runtime: Handle,
}

impl RelayState {
    pub(crate) fn new(
        config: Config,
        data: Option<Data>,
        host_key: Option<String>,
        fence: Arc<Fence>,
        runtime: Handle,
    ) -> Self {
        Self {
            public_address: Mutex::new(config.public_address.clone()),
            limiter: Arc::new(ConnectionLimiter::new(&config)),
            metrics: Metrics::new(),
            config,
            host_key,
            fence,
            endpoints: Arc::default(),
            data,
            opened: AtomicU64::new(0),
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
        if self.is_draining.swap(true, Relaxed) {
            return;
        }
        self.changed.0.notify_one();
        let rooms = self.rooms();
        self.runtime.spawn(async move {
            for room in rooms {
                room.reschedule(Sequencer::drain);
                if room.spare().is_some() {
                    tokio::time::sleep(HAND_OVER_GAP).await;
                }
            }
        });
    }

    /// Why no match can be made now. Hosts, `/readyz` and Agones all go by this.
    pub(crate) fn why_closed(&self) -> Option<Refusal> {
        let why = if self.is_draining.load(Relaxed) {
            "the relay is draining".into()
        } else if self.matches() >= self.config.max_matches {
            format!("the relay is at its cap of {} matches", self.config.max_matches)
        } else if let Some(fault) = self.data.as_ref().and_then(|data| data.disk.usage.fault()) {
            fault
        } else if !self.metrics.is_serving() {
            "the relay is not reading its socket".into()
        } else if self.config.agones_port.is_some() && lock(&self.public_address).is_none() {
            "the relay has yet to learn its address".into()
        } else {
            return None;
        };
        Some(Refusal::new(RefusalKind::Busy, format!("{why}, so it makes no new match. Try later, or try another")))
    }

    /// Makes a match with nobody in it. It waits for the disk, so it is not for the sealing thread.
    pub(crate) fn make(self: &Arc<Self>, setup: &MatchSetup) -> Result<(MatchKeys, Arc<Room>), Refusal> {
        let secret = identity::random().map_err(cannot_make)?;
        Ok((MatchKeys::from_entropy(secret), self.make_as(Role::Serving, secret, setup)?))
    }

    /// The same for the copy of another relay's match.
    pub(crate) fn stand_by(self: &Arc<Self>, secret: [u8; 32], setup: &MatchSetup) -> Result<Arc<Room>, Refusal> {
        self.make_as(Role::Standby, secret, setup)
    }

    fn make_as(self: &Arc<Self>, role: Role, secret: [u8; 32], setup: &MatchSetup) -> Result<Arc<Room>, Refusal> {
        let _making = lock(&self.making);
        self.why_closed().map_or(Ok(()), Err)?;
        let keys = MatchKeys::from_entropy(secret);
        if self.room(keys.id()).is_some() {
            return Err(cannot_make(io::ErrorKind::AlreadyExists.into()));
        }
        let log: Arc<dyn LogFile> = match &self.data {
            Some(data) => data.create(secret, role).map_err(cannot_make)?,
            None => Arc::new(MemoryLog::default()),
        };
        let sequencer = match role {
            Role::Standby => Sequencer::standing_by(Duration::ZERO, setup, keys, &self.terms(), log),
            _ => Sequencer::in_file(Duration::ZERO, setup, keys, &self.terms(), log),
        };
        if let (Err(_), Some(data)) = (&sequencer, &self.data) {
            data.discard(keys.id());
        }
        Ok(self.open(sequencer?))
    }

    /// Resumes each match that the data folder holds.
    pub(crate) fn resume(self: &Arc<Self>) -> io::Result<()> {
        for Unfinished { keys, role, found, log } in self.data.as_ref().map_or(Ok(Vec::new()), Data::unfinished)? {
            tracing::info!(id = %keys.id(), "a match was resumed");
            let room = self.open(Sequencer::resume_in_file(Duration::ZERO, found, keys, &self.terms(), log, role));
            self.runtime.spawn(spare::resume(room, self.endpoints.clone()));
        }
        Ok(())
    }

    /// Stops every match, so that it can be resumed.
    pub(crate) fn stop(&self, why: &Refusal) {
        self.drain();
        self.is_stopping.store(true, Relaxed);
        for room in self.rooms() {
            room.conclude(
                room.handle(|sequencer, _| sequencer.end()).flatten().map_or(Outcome::Suspended, Outcome::Ended),
            );
            room.reschedule(|sequencer, _| sequencer.abort(why));
        }
    }

    fn terms(&self) -> Terms {
        let terms = self.config.terms.clone().with_page(self.config.web.is_some());
        match lock(&self.public_address).clone() {
            Some(address) => terms.with_public_address(address),
            None => terms,
        }
    }

    fn open(self: &Arc<Self>, sequencer: Sequencer) -> Arc<Room> {
        let (id, room) = (sequencer.match_id(), Arc::new(Room::new(sequencer, self.fence.clone())));
        lock(&self.rooms).insert(id, room.clone());
        self.opened.fetch_add(1, Relaxed);
        self.changed.0.notify_one();
        let (relay, timed) = (self.clone(), room.clone());
        self.runtime.spawn(async move {
            match (timed.keep_time(&relay.metrics).await, &relay.data) {
                (Remains::Nothing, Some(data)) => data.discard(id),
                (Remains::Log, Some(data)) if !relay.is_stopping.load(Relaxed) => data.retire(id),
                _ => {}
            }
            lock(&relay.rooms).remove(&id);
            relay.changed.0.notify_one();
            relay.changed.1.notify_all();
        });
        room
    }
}

fn cannot_make(error: io::Error) -> Refusal {
    tracing::error!(%error, "cannot make a match");
    Refusal::new(RefusalKind::Unavailable, format!("the relay cannot make a match: {error}"))
}
