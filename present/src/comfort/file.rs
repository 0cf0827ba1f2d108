//! Comfort settings on disk.

use std::io;
use std::path::{Path, PathBuf};

use toml_edit::{DocumentMut, Value};

use super::{Comfort, Dial, Switch};
use crate::read::{Document, Source};
use crate::save::save_file;

const FORMAT: u64 = 1;

/// A player's settings, and the TOML file that keeps them.
///
/// A file that is damaged, or from a newer version, gives the defaults and a notice, and is never written over.
#[derive(Clone, Debug)]
pub struct ComfortFile {
    path: PathBuf,
    comfort: Comfort,
    notice: Option<String>,
}

impl ComfortFile {
    /// Reads the file. One that is not there yet gives the defaults.
    pub fn open(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        match read(&path) {
            Ok((comfort, _)) => Self { path, comfort, notice: None },
            Err(why) => {
                let notice = format!("{why}. The default settings are used, and changes to them are not saved");
                Self { path, comfort: Comfort::new(), notice: Some(notice) }
            }
        }
    }

    /// The settings.
    pub fn comfort(&self) -> Comfort {
        self.comfort
    }

    /// What is wrong with the file, in words for the player.
    pub fn notice(&self) -> Option<&str> {
        self.notice.as_deref()
    }

    /// Changes the settings, and writes those that differ. The rest of the file stays as it is, with its comments. If
    /// that fails, they hold all the same, and the [`notice`](Self::notice) says why.
    pub fn set(&mut self, comfort: Comfort) {
        let before = std::mem::replace(&mut self.comfort, comfort);
        self.notice = self.save(&before).err().map(|why| format!("{why}. Changes to the settings are not saved"));
    }

    fn save(&self, before: &Comfort) -> Result<(), String> {
        let cannot_write = |why: &dyn std::fmt::Display| format!("cannot write {}: {why}", self.path.display());
        let mut document: DocumentMut = read(&self.path)?.1.parse().map_err(|error| cannot_write(&error))?;
        let values = |comfort: &Comfort| {
            let dials = Dial::ALL.iter().map(|dial| (dial.key(), thousandths(comfort.dial(*dial).into()).into()));
            let switches = Switch::ALL.iter().map(|switch| (switch.key(), comfort.is_on(*switch).into()));
            [("format", (FORMAT as i64).into())].into_iter().chain(dials).chain(switches).collect::<Vec<(_, Value)>>()
        };
        for ((key, mut value), (_, was)) in values(&self.comfort).into_iter().zip(values(before)) {
            match document.get_mut(key).and_then(|item| item.as_value_mut()) {
                // Another window may have changed it since.
                Some(_) if value.to_string() == was.to_string() => {}
                Some(old) => {
                    *value.decor_mut() = old.decor().clone();
                    *old = value;
                }
                None => _ = document.insert(key, value.into()),
            }
        }
        if let Some(folder) = self.path.parent() {
            std::fs::create_dir_all(folder).map_err(|error| cannot_write(&error))?;
        }
        save_file(&self.path, document.to_string().as_bytes()).map_err(|error| cannot_write(&error))
    }
}

fn thousandths(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

/// The settings in a file, and its text.
fn read(path: &Path) -> Result<(Comfort, String), String> {
    let source = match Source::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((Comfort::new(), String::new())),
        source => source.map_err(|error| format!("cannot read {}: {error}", path.display()))?,
    };
    let document = Document::parse(&source);
    let mut comfort = Comfort::new();
    let root = document.root();
    if let Some(format) = root.get("format").and_then(|it| it.whole_in(1..=u64::MAX)).filter(|it| *it > FORMAT) {
        return Err(format!("{} has settings of format {format}, from a newer version", path.display()));
    }
    let keys = Dial::ALL.iter().map(|dial| dial.key()).chain(Switch::ALL.iter().map(|switch| switch.key()));
    let root = root.expecting("the settings", &keys.chain(["format"]).collect::<Vec<_>>());
    for dial in Dial::ALL {
        let range = f64::from(*dial.range().start())..=f64::from(*dial.range().end());
        let value = root.get(dial.key()).and_then(|value| value.number_in(range));
        comfort = value.map_or(comfort, |value| comfort.with_dial(*dial, value as f32));
    }
    for switch in Switch::ALL {
        comfort = comfort.with_switch(*switch, root.get(switch.key()).and_then(|it| it.flag()).unwrap_or(false));
    }
    match document.finish().iter().next() {
        Some(error) => Err(format!("{}:{}:{}: {}", error.file(), error.line(), error.column(), error.message())),
        None => Ok((comfort, source.text().into())),
    }
}
