//! A relay's connection to its spare, over which it copies its log.
//!
//! Only what is synced goes out. So even after a power cut, the spare's log is the start of this one, and this relay
//! remembers all that it has told the spare.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use super::client::Outputs;
use super::log_file::{Cursor, LogFile};
use super::{ClientId, Output};
use crate::bytes::{Malformed, Parsed};
use crate::limits::{DEPARTURE_SILENCE, SLOWEST_UPLOAD};
use crate::wire::{Down, FailoverDown, FailoverUp, Frames, Up};
use crate::{Refusal, RefusalKind};

/// The spare is sent something this often, and answers each time.
pub(super) const MIRROR_HEARTBEAT: Duration = Duration::from_secs(1);
/// A sync that is waited for is looked at this often.
pub(super) const SYNC_POLL: Duration = Duration::from_millis(5);
pub(super) const LOG_PIECE_BYTES: usize = 64 << 10;
/// So much of the log may be on its way.
const WINDOW_BYTES: u64 = 256 << 10;
/// A spare's answers are short, but for a refusal's text.
const MAX_ANSWER_BYTES: usize = 8 << 10;

/// What a spare has said that changes the match.
pub(super) enum SpareAnswer {
    TookOver,
    Resigned,
}

pub(super) struct Mirror {
    file: Arc<dyn LogFile>,
    connection: Option<Connection>,
    /// The host key to show, until the spare has the match. A refusal until then is for the host to hear.
    pub(super) host_key: Option<String>,
    pub(super) refusal: Option<Refusal>,
    last_heard: Option<Duration>,
    /// How much of the log is on the spare's disk, and how much is waited for.
    copied: u64,
    awaited: u64,
    /// Whether a quorum of voters is waiting at the spare.
    pub(super) has_voters: bool,
}

struct Connection {
    id: ClientId,
    frames: Frames,
    /// How much of the log has been sent, and how much received, once the spare has said where it is.
    progress: Option<[u64; 2]>,
    last_sent: Duration,
    deadline: Duration,
}

impl Mirror {
    /// For a log of this length, any of which the spare may lack.
    pub(super) fn new(file: Arc<dyn LogFile>, length: u64) -> Self {
        let mut mirror = Self {
            file,
            connection: None,
            host_key: None,
            refusal: None,
            last_heard: None,
            copied: 0,
            awaited: 0,
            has_voters: false,
        };
        mirror.hurry(length);
        mirror
    }

    pub(super) fn is_client(&self, id: ClientId) -> bool {
        self.connection.as_ref().is_some_and(|connection| connection.id == id)
    }

    pub(super) fn is_silent(&self, now: Duration) -> bool {
        self.last_heard.is_none_or(|heard| now >= heard + DEPARTURE_SILENCE)
    }

    /// Whether it is answering, and has nearly all of the log.
    pub(super) fn keeps_up(&self, now: Duration) -> bool {
        let progress = self.connection.as_ref().and_then(|connection| connection.progress);
        self.last_heard.is_some_and(|heard| now < heard + MIRROR_HEARTBEAT * 3 / 2)
            && progress.is_some_and(|[_, received]| received + WINDOW_BYTES >= self.file.synced())
    }

    /// Gets the log up to this length onto both disks as soon as can be.
    pub(super) fn hurry(&mut self, length: u64) {
        self.awaited = length;
        self.file.sync_soon();
    }

    /// Whether all that was hurried is on this relay's disk.
    pub(super) fn is_synced(&self) -> bool {
        self.file.synced() >= self.awaited
    }

    /// Whether it is on the spare's.
    pub(super) fn is_copied(&self) -> bool {
        self.copied >= self.awaited
    }

    pub(super) fn connect(&mut self, now: Duration, id: ClientId, greeting: Vec<u8>, out: &mut Outputs) {
        self.hang_up(out);
        let deadline = now + DEPARTURE_SILENCE + Duration::from_secs(greeting.len() as u64) / SLOWEST_UPLOAD;
        self.connection = Some(Connection { id, frames: Frames::default(), progress: None, last_sent: now, deadline });
        out.push_back((id, Output::Stream(greeting)));
    }

    pub(super) fn hang_up(&mut self, out: &mut Outputs) {
        out.extend(self.connection.take().map(|connection| (connection.id, Output::Finish)));
    }

    /// Tells the spare that its copy can go.
    pub(super) fn release(&mut self, out: &mut Outputs) {
        if let Some(connection) = &self.connection {
            out.push_back((connection.id, Output::Stream(Up::Failover(FailoverUp::Release).encode())));
        }
        self.hang_up(out);
    }

    /// Takes the spare's bytes. `length` is that of this relay's log.
    pub(super) fn hear(&mut self, now: Duration, bytes: &[u8], length: u64, out: &mut Outputs) -> Option<SpareAnswer> {
        self.read_answers(now, bytes, length).unwrap_or_else(|refusal| {
            self.refusal = Some(refusal);
            self.hang_up(out);
            None
        })
    }

    fn read_answers(&mut self, now: Duration, bytes: &[u8], length: u64) -> Result<Option<SpareAnswer>, Refusal> {
        let Some(connection) = &mut self.connection else { return Ok(None) };
        let broken = |what: Malformed| Refusal::new(RefusalKind::Other, format!("it broke the protocol: {what}"));
        connection.frames.extend(bytes);
        while let Some(message) = connection.frames.next(MAX_ANSWER_BYTES).map_err(broken)? {
            match Down::decode(message).map_err(broken)? {
                Down::Failover(FailoverDown::Copied { received, synced, has_voters }) => {
                    connection.note(received, length).map_err(broken)?;
                    connection.deadline = now + DEPARTURE_SILENCE;
                    self.last_heard = Some(now);
                    self.host_key = None;
                    self.refusal = None;
                    self.copied = synced.min(received);
                    self.has_voters = has_voters;
                }
                Down::Failover(FailoverDown::TookOver) => return Ok(Some(SpareAnswer::TookOver)),
                Down::Failover(FailoverDown::Resigned) => return Ok(Some(SpareAnswer::Resigned)),
                Down::Refused(refusal) => return Err(refusal),
                Down::Unknown => {}
                _ => return Err(broken(Malformed("a message is out of place"))),
            }
        }
        Ok(None)
    }

    /// Sends what has been synced since the last call, or a heartbeat. It gives the time of the next call.
    pub(super) fn send(&mut self, now: Duration, out: &mut Outputs) -> Duration {
        if self.connection.as_ref().is_some_and(|connection| now >= connection.deadline) {
            self.hang_up(out);
        }
        let synced = self.file.synced();
        let soonest = now + if synced < self.awaited { SYNC_POLL } else { MIRROR_HEARTBEAT };
        let Some(Connection { id, progress: Some([sent, received]), last_sent, .. }) = &mut self.connection else {
            return soonest;
        };
        loop {
            let length = synced.min(*received + WINDOW_BYTES).saturating_sub(*sent).min(LOG_PIECE_BYTES as u64);
            if length == 0 && now < *last_sent + MIRROR_HEARTBEAT {
                return soonest.min(*last_sent + MIRROR_HEARTBEAT);
            }
            let mut piece = vec![0; length as usize];
            if let Err(error) = Cursor(self.file.clone(), *sent).read_exact(&mut piece) {
                tracing::error!(%error, "cannot read a match's log for its spare");
                self.hang_up(out);
                return soonest;
            }
            *sent += length;
            *last_sent = now;
            out.push_back((*id, Output::Stream(Up::Failover(FailoverUp::Log(piece)).encode())));
        }
    }
}

impl Connection {
    fn note(&mut self, received: u64, length: u64) -> Parsed<()> {
        // Only damage makes a log lose what was synced.
        if received > length {
            return Err(Malformed("its copy is longer than the log"));
        }
        self.progress.get_or_insert([received; 2])[1] = received;
        Ok(())
    }
}
