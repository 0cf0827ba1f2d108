//! The relay's folder: its certificate, and a log for each match.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use intercut_net::MatchId;
use intercut_net::quic::Identity;

use crate::RelayError;

const IDENTITY_FILE: &str = "identity.pem";
const SYNC_EVERY: Duration = Duration::from_secs(1);

pub(crate) fn log_path(folder: &Path, id: MatchId) -> PathBuf {
    folder.join(format!("{id}.iclog"))
}

pub(crate) struct Data {
    folder: Option<PathBuf>,
    /// Hands each new log to the thread that syncs them, so that sealing never waits for the disk.
    to_sync: Option<mpsc::Sender<Arc<File>>>,
    syncer: Option<JoinHandle<()>>,
}

impl Data {
    pub(crate) fn open(folder: Option<PathBuf>) -> Result<Self, RelayError> {
        if let Some(folder) = &folder {
            fs::create_dir_all(folder).map_err(|error| RelayError::Data(folder.clone(), error))?;
        }
        let (to_sync, new_logs) = mpsc::channel();
        let syncer = thread::Builder::new().name("intercut-sync".into()).spawn(move || sync_logs(&new_logs))?;
        Ok(Self { folder, to_sync: Some(to_sync), syncer: Some(syncer) })
    }

    /// The kept certificate, made on first use. Invites pin it, so a damaged one is never replaced unasked.
    pub(crate) fn identity(&self) -> Result<Identity, RelayError> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join(IDENTITY_FILE)) else {
            return Ok(Identity::from_pem(&new_identity()?)?);
        };
        let pem = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                new_identity().and_then(|pem| write_private(&path, &pem).map(|()| pem))
            }
            read => read,
        };
        pem.and_then(|pem| Identity::from_pem(&pem)).map_err(|error| RelayError::Data(path, error))
    }

    pub(crate) fn create_log(&self, id: MatchId) -> io::Result<Box<dyn Write + Send>> {
        let (Some(folder), Some(to_sync)) = (&self.folder, &self.to_sync) else { return Ok(Box::new(io::sink())) };
        let file = Arc::new(File::create_new(log_path(folder, id))?);
        let _ = to_sync.send(file.clone());
        Ok(Box::new(file))
    }
}

impl Drop for Data {
    fn drop(&mut self) {
        self.to_sync = None;
        if let Some(syncer) = self.syncer.take() {
            let _ = syncer.join();
        }
    }
}

fn new_identity() -> io::Result<Vec<u8>> {
    let made = rcgen::generate_simple_self_signed(["intercut-relay".to_owned()]).map_err(io::Error::other)?;
    Ok([made.cert.pem(), made.signing_key.serialize_pem()].concat().into_bytes())
}

/// Writes a whole file or none of it, for its owner's eyes only.
fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_extension("new");
    let mut options = OpenOptions::new();
    options.write(true).create(true).truncate(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(&draft)?;
    file.write_all(bytes)?;
    file.sync_all()?;
    fs::rename(draft, path)
}

fn sync_logs(new_logs: &mpsc::Receiver<Arc<File>>) {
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
    }
}
