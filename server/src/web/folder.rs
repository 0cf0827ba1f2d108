//! The files of `--web`.

use std::io;
use std::path::{Path, PathBuf};

use http_body_util::BodyExt;
use http_body_util::combinators::UnsyncBoxBody;
use hyper::body::{Bytes, Incoming};
use hyper::{Request, Response};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;

use crate::{Config, RelayError};

/// Turns are sealed on the thread that encrypts a file, so it takes a little at a time.
const PIECE_BYTES: usize = 16 << 10;

#[derive(Clone)]
pub(crate) struct Folder {
    root: PathBuf,
    /// The relay's data folder and its private key, which an operator may have put inside.
    secrets: Vec<PathBuf>,
}

impl Folder {
    /// Call it once the data folder exists.
    pub(crate) fn open(path: &Path, config: &Config) -> Result<Self, RelayError> {
        let unusable = |error| RelayError::Data(path.into(), error);
        let root = path.canonicalize().map_err(unusable)?;
        let secrets = config.data.iter().chain(config.certificate.iter().map(|[_, key]| key));
        let secrets = secrets.filter_map(|path| path.canonicalize().ok()).filter(|path| path.starts_with(&root));
        let folder = Self { secrets: secrets.collect(), root };
        if folder.secrets.contains(&folder.root) {
            return Err(unusable(io::Error::other("it is the data folder, whose secrets must not be served")));
        }
        if folder.find("/").is_none() {
            return Err(unusable(io::Error::other("it has no index.html. Build the page with client/web/build")));
        }
        Ok(folder)
    }

    /// Gives none unless the request names a file that is served.
    pub(super) async fn answer(&self, request: Request<Incoming>) -> Option<Response<UnsyncBoxBody<Bytes, io::Error>>> {
        let name = percent_decode_str(request.uri().path()).decode_utf8().ok()?.into_owned();
        let folder = self.clone();
        let found = tokio::task::spawn_blocking(move || folder.find(&name)).await.ok()??;
        let answer = found.with_buf_chunk_size(PIECE_BYTES).try_call(request).await.ok()?;
        Some(answer.map(BodyExt::boxed_unsync))
    }

    fn find(&self, name: &str) -> Option<ServeFile> {
        // That also leaves out `..`. On Windows, a backslash or a colon could name another drive or another machine.
        if name.split('/').any(|part| part.starts_with('.')) || name.contains(['\\', ':']) {
            return None;
        }
        let index = if name.ends_with('/') { "index.html" } else { "" };
        let path = self.inside(&self.root.join(format!("{}{index}", name.trim_start_matches('/'))))?;
        let has_gzip = self.inside(&path.with_added_extension("gz")).is_some();
        Some(if has_gzip { ServeFile::new(path).precompressed_gzip() } else { ServeFile::new(path) })
    }

    /// Where a file really is. Not even a link may lead out of the folder.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let path = path.canonicalize().ok()?;
        let is_secret = self.secrets.iter().any(|secret| path.starts_with(secret));
        (path.starts_with(&self.root) && path.is_file() && !is_secret).then_some(path)
    }
}
