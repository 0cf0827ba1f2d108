//! The host's director scripts, which reload as they are saved.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use intercut_present::Scene;
use intercut_present::read::Source;
use intercut_tools::output::Report;
use intercut_tools::screen::ScreenPresenter;

#[derive(Default)]
pub(super) struct WatchedScripts(Vec<Watched>);

struct Watched {
    name: String,
    path: PathBuf,
    /// Its text as it was last read, or why it could not be.
    last: Result<String, String>,
}

impl WatchedScripts {
    /// Those beside the map that the match was hosted from. A built-in map has none.
    pub(super) fn beside(map: &Path, presenter: &ScreenPresenter) -> Self {
        let names: BTreeSet<_> = presenter.scenes().iter().flat_map(Scene::scripts).filter(|_| map.is_file()).collect();
        let watch = |name: &str| {
            let path = map.with_file_name(name);
            let last = Source::open(&path).map(|source| source.text().into()).map_err(|error| error.to_string());
            Watched { name: name.into(), path, last }
        };
        Self(names.into_iter().map(watch).collect())
    }

    pub(super) fn reload(&mut self, presenter: &mut ScreenPresenter, report: &Report) {
        for Watched { name, path, last } in &mut self.0 {
            match Source::open(&path) {
                // An editor may leave the file missing or empty for a moment as it saves.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Ok(source) if source.text().is_empty() || last.as_deref() == Ok(source.text()) => {}
                Ok(source) => {
                    presenter.reload_script(name, &source);
                    *last = Ok(source.text().into());
                }
                Err(error) => {
                    if std::mem::replace(last, Err(error.to_string())).is_ok() {
                        report
                            .notice(&format!("cannot read {}: {error}. The last good script goes on", path.display()));
                    }
                }
            }
        }
    }
}
