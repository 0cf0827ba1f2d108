//! The slow work on the data folder, on a thread of its own: syncing logs, measuring them, and deleting old ones.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use intercut_net::MatchId;

use crate::Config;
use crate::data::{LOG, SECRET, SPARE, remove};
use crate::log_file::{Job, Log, Usage};

const SYNC_EVERY: Duration = Duration::from_secs(1);
/// The syncs of a round are this far apart, or less if they would not fit in it. A burst of them makes turns late.
const SYNC_GAP: Duration = Duration::from_millis(2);
/// The folder is looked through this often, but so that it takes at most a hundredth of the time.
const SURVEY_SHARE: u32 = 100;

pub(crate) struct Disk {
    pub(crate) usage: Arc<Usage>,
    jobs: mpsc::Sender<Job>,
    thread: Option<JoinHandle<()>>,
}

impl Disk {
    pub(crate) fn watch(folder: &Path, config: &Config) -> io::Result<Self> {
        let folder = PathBuf::from(folder);
        let retention = config.retention;
        let (jobs, to_do) = mpsc::channel();
        let usage = Arc::new(Usage::new(survey(&folder, retention)?, config.max_disk));
        try_writing(&folder, &usage);
        let kept = usage.clone();
        let thread = thread::Builder::new().name("intercut-disk".into()).spawn(move || {
            let mut next_survey = Instant::now();
            sync_logs(&to_do, || {
                try_writing(&folder, &kept);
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
        Ok(Self { usage, jobs, thread: Some(thread) })
    }

    pub(crate) fn log(&self, file: File) -> Arc<Log> {
        Arc::new(Log::new(file, self.usage.clone(), self.jobs.clone()))
    }

    /// Syncs a log from now on, for as long as its match has it.
    pub(crate) fn keep_synced(&self, log: Arc<Log>) {
        // The thread that syncs ends only when this is dropped.
        let _ = self.jobs.send(Job::Watch(log));
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.usage.bytes.load(Relaxed)
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = self.jobs.send(Job::Stop);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// Finds out whether a new match could be written, before a host has to.
fn try_writing(folder: &Path, usage: &Usage) {
    match tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&[1; 4096])) {
        Ok(()) => usage.clear_fault(),
        Err(error) => usage.note_fault(&error),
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
        let is_expired = is_old
            && is_log
            && !path.with_extension(SECRET).try_exists()?
            && !path.with_extension(SPARE).try_exists()?;
        if !(is_expired && remove(&path)) {
            bytes += facts.len();
        }
    }
    Ok(bytes)
}

/// How long after the start of a round the log at `index` is synced. The index after the last is the round's end.
fn sync_offset(index: usize, logs: usize) -> Duration {
    SYNC_GAP.min(SYNC_EVERY / (logs as u32 + 1)) * index as u32
}

fn sync_logs(jobs: &mpsc::Receiver<Job>, mut each_round: impl FnMut()) {
    let sync = |log: &Log| log.sync().unwrap_or_else(|error| tracing::error!(%error, "cannot sync a log"));
    // The first so many have been synced in this round.
    let (mut logs, mut done) = (Vec::<Arc<Log>>::new(), 0);
    let mut due = Instant::now() + SYNC_EVERY;
    loop {
        let next = due + sync_offset(done, logs.len());
        // Jobs go ahead of the rest of a round, so that an urgent sync waits for one other at most.
        match jobs.recv_timeout(next.saturating_duration_since(Instant::now())) {
            Ok(Job::Watch(log)) => logs.push(log),
            Ok(Job::Hurry) => {
                for log in logs.iter().filter(|log| log.is_urgent.load(SeqCst)) {
                    sync(log);
                }
            }
            Err(RecvTimeoutError::Timeout) if done < logs.len() => {
                // Whether its match has let go is read first, so that the last sync follows the last write.
                let is_in_use = Arc::strong_count(&logs[done]) > 1;
                sync(&logs[done]);
                if is_in_use {
                    done += 1;
                } else {
                    logs.swap_remove(done);
                }
            }
            Err(RecvTimeoutError::Timeout) => {
                done = 0;
                due = (due + SYNC_EVERY).max(Instant::now());
                each_round();
            }
            Ok(Job::Stop) | Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    for log in &logs {
        sync(log);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_syncs_of_a_round_are_spread_out_and_all_fit_in_it() {
        for logs in [1, 2, 499, 500, 5000, 100_000] {
            let offsets: Vec<_> = (0..=logs).map(|index| sync_offset(index, logs)).collect();
            let closest = offsets.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap();
            assert!(closest >= SYNC_GAP || closest * logs as u32 > SYNC_EVERY * 9 / 10, "{logs} logs come in a burst");
            assert!(offsets[0].is_zero() && offsets[logs] < SYNC_EVERY, "{logs} logs make the next round late");
        }
    }
}
