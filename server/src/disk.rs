//! The slow work on the data folder, on a thread of its own: syncing logs, measuring them, and deleting old ones.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use intercut_net::MatchId;

use crate::Config;
use crate::data::{LOG, SECRET, remove};

const SYNC_EVERY: Duration = Duration::from_secs(1);
/// The folder is looked through this often, but so that it takes at most a hundredth of the time.
const SURVEY_SHARE: u32 = 100;

struct Usage {
    bytes: AtomicU64,
    cap: u64,
}

pub(crate) struct Disk {
    usage: Arc<Usage>,
    to_sync: Option<mpsc::Sender<Arc<File>>>,
    thread: Option<JoinHandle<()>>,
}

/// A match's log, which fails as a full disk does once the folder is at its cap.
pub(crate) struct Log(Arc<File>, Arc<Usage>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.1.bytes.load(Relaxed) >= self.1.cap {
            return Err(io::Error::new(io::ErrorKind::StorageFull, "the data folder is at its cap"));
        }
        let count = self.0.write(bytes)?;
        self.1.bytes.fetch_add(count as u64, Relaxed);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Disk {
    pub(crate) fn watch(folder: &Path, config: &Config) -> io::Result<Self> {
        let folder = PathBuf::from(folder);
        let retention = config.retention;
        let (to_sync, new_logs) = mpsc::channel();
        let usage = Arc::new(Usage { bytes: survey(&folder, retention)?.into(), cap: config.max_disk });
        let kept = usage.clone();
        let thread = thread::Builder::new().name("intercut-disk".into()).spawn(move || {
            let mut next_survey = Instant::now();
            sync_logs(&new_logs, || {
                let began = Instant::now();
                if began >= next_survey {
                    match survey(&folder, retention) {
                        Ok(bytes) => kept.bytes.store(bytes, Relaxed),
                        Err(error) => tracing::warn!(%error, "cannot measure the data folder"),
                    }
                    next_survey = began + began.elapsed() * SURVEY_SHARE;
                }
            });
        })?;
        Ok(Self { usage, to_sync: Some(to_sync), thread: Some(thread) })
    }

    pub(crate) fn log(&self, file: File) -> Log {
        let file = Arc::new(file);
        if let Some(to_sync) = &self.to_sync {
            // The thread that syncs ends only when this is dropped.
            let _ = to_sync.send(file.clone());
        }
        Log(file, self.usage.clone())
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.usage.bytes.load(Relaxed)
    }

    /// The last tenth is for the matches that are running.
    pub(crate) fn is_nearly_full(&self) -> bool {
        self.bytes() >= self.usage.cap / 10 * 9
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        self.to_sync = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// Deletes the expired logs of matches that cannot be resumed, and gives the bytes of all that is left.
fn survey(folder: &Path, retention: Option<Duration>) -> io::Result<u64> {
    let mut bytes = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let facts = match path.symlink_metadata() {
            // A match has just ended, and taken its secret along.
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            facts => facts?,
        };
        let is_old =
            retention.is_some_and(|age| facts.modified().is_ok_and(|time| time.elapsed().is_ok_and(|it| it > age)));
        let is_log = path.extension() == Some(LOG.as_ref())
            && path.file_stem().is_some_and(|stem| stem.to_string_lossy().parse::<MatchId>().is_ok());
        // An error must not pass for a missing secret, or a running match would lose its log.
        let is_expired = is_old && is_log && !path.with_extension(SECRET).try_exists()?;
        if !(is_expired && remove(&path)) {
            bytes += facts.len();
        }
    }
    Ok(bytes)
}

fn sync_logs(new_logs: &mpsc::Receiver<Arc<File>>, mut each_round: impl FnMut()) {
    let (mut logs, mut due) = (Vec::new(), Instant::now() + SYNC_EVERY);
    loop {
        let received = new_logs.recv_timeout(due.saturating_duration_since(Instant::now()));
        let Err(why) = received.map(|log| logs.push(log)) else { continue };
        due = Instant::now() + SYNC_EVERY;
        logs.retain(|log| {
            // Whether its match has let go is read first, so that the last sync follows the last write.
            let is_in_use = Arc::strong_count(log) > 1;
            log.sync_data().unwrap_or_else(|error| tracing::error!(%error, "cannot sync a log"));
            is_in_use
        });
        if why == RecvTimeoutError::Disconnected {
            return;
        }
        each_round();
    }
}
