//! Where a match's log is: in a file that the disk's thread syncs, or with no data folder in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use intercut_net::relay::LogFile;

use crate::lock;

/// A failure to write counts for at least this long, so that a match which tries twice a second keeps it known.
const FAULT_LASTS: Duration = Duration::from_secs(1);

/// How the data folder stands.
pub(crate) struct Usage {
    pub(crate) bytes: AtomicU64,
    pub(crate) cap: u64,
    /// The last failure to write there, and when it came.
    fault: Mutex<Option<(Instant, io::Error)>>,
}

impl Usage {
    pub(crate) fn new(bytes: u64, cap: u64) -> Self {
        Self { bytes: bytes.into(), cap, fault: Mutex::new(None) }
    }

    pub(crate) fn note_fault(&self, error: &io::Error) {
        *lock(&self.fault) = Some((Instant::now(), io::Error::new(error.kind(), error.to_string())));
    }

    pub(crate) fn clear_fault(&self) {
        lock(&self.fault).take_if(|(since, _)| since.elapsed() > FAULT_LASTS);
    }

    /// Why no match can be made there. The last tenth is for the matches that are running.
    pub(crate) fn fault(&self) -> Option<String> {
        match &*lock(&self.fault) {
            _ if self.bytes.load(Relaxed) >= self.cap / 10 * 9 => Some("the relay's disk is full".into()),
            Some((_, error)) if error.kind() == io::ErrorKind::StorageFull => Some("the relay's disk is full".into()),
            Some((_, error)) => Some(format!("the relay cannot write to its data folder ({error})")),
            None => None,
        }
    }
}

/// What the disk's thread is asked to do.
pub(crate) enum Job {
    Watch(Arc<Log>),
    /// Some log wants a sync at once.
    Hurry,
    Stop,
}

/// A match's log, which fails as a full disk does once the folder is at its cap.
pub(crate) struct Log {
    file: File,
    usage: Arc<Usage>,
    synced: AtomicU64,
    pub(crate) is_urgent: AtomicBool,
    jobs: mpsc::Sender<Job>,
}

impl Log {
    /// The file is open to read, and to append if it is written.
    pub(crate) fn new(file: File, usage: Arc<Usage>, jobs: mpsc::Sender<Job>) -> Self {
        Self { file, usage, synced: AtomicU64::new(0), is_urgent: AtomicBool::new(false), jobs }
    }

    pub(crate) fn sync(&self) -> io::Result<()> {
        self.is_urgent.store(false, SeqCst);
        let length = self.file.metadata()?.len();
        if length != self.synced() {
            self.file.sync_data()?;
            self.synced.store(length, SeqCst);
        }
        Ok(())
    }
}

impl LogFile for Log {
    fn append(&self, bytes: &[u8]) -> io::Result<usize> {
        if self.usage.bytes.load(Relaxed) >= self.usage.cap {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the data folder is at its cap"));
        }
        let count = (&self.file).write(bytes).inspect_err(|error| self.usage.note_fault(error))?;
        self.usage.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        // Only its match reads it, and appending takes no notice of where that has left off.
        (&self.file).seek(SeekFrom::Start(offset))?;
        (&self.file).read(buffer)
    }

    fn synced(&self) -> u64 {
        self.synced.load(SeqCst)
    }

    fn sync_soon(&self) {
        if !self.is_urgent.swap(true, SeqCst) {
            // The thread ends only after every match.
            let _ = self.jobs.send(Job::Hurry);
        }
    }
}

#[derive(Default)]
pub(crate) struct MemoryLog(Mutex<Vec<u8>>);

impl LogFile for MemoryLog {
    fn append(&self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).write(bytes)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<usize> {
        lock(&self.0).get(offset as usize..).unwrap_or_default().read(buffer)
    }

    /// Nothing of such a relay outlasts it, so it can never come back knowing less than it said.
    fn synced(&self) -> u64 {
        lock(&self.0).len() as u64
    }

    fn sync_soon(&self) {}

    fn is_kept(&self) -> bool {
        false
    }
}
