//! `portraits`, at the top of a map.

use super::key::{Key, Shape};
use super::paths::inside_folder;
use crate::read::{Table, Value};
use crate::scene::Portraits;

pub const PORTRAITS: Key =
    Key::new("portraits", Shape::Named(&Shape::Text), "For each speaker, a picture in the `--assets` folder.");

/// A game made with Intercut 0.1 may have a key of this name for its own ends. So only a table of paths counts, and
/// nothing else is an error here.
pub(crate) fn read(map: &Table<'_>) -> Portraits {
    let entries = PORTRAITS.get(map).filter(Value::is_table).and_then(|it| it.table()).map(|table| table.values());
    let mut portraits = Portraits::default();
    for entry in entries.filter(|entries| entries.iter().all(Value::is_text)).unwrap_or_default() {
        let Some(file) = entry.text().as_deref().and_then(inside_folder) else { continue };
        if portraits.speakers.insert(entry.key()) == portraits.files.len() {
            portraits.files.push((file, entry.place()));
        }
    }
    portraits
}

/// For a game that has no such key of its own: it reports whatever is wrong with the map's.
pub fn check_portraits(map: &Table<'_>) {
    let Some(table) = PORTRAITS.since_0_2().get(map).and_then(|value| value.table()) else { return };
    let mut speakers = crate::read::Names::new();
    for entry in table.values() {
        super::paths::asset(entry);
        let count = speakers.spellings().len();
        if speakers.insert(entry.key()) < count {
            entry.error("duplicate", format!("there is a portrait of `{}` already", entry.key()));
        }
    }
}
