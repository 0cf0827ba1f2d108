//! Which keys a table in the text takes. The formats themselves are `intercut_present`'s.

use intercut_present::format::{DefaultValue, Extent, Key, Shape, TableFormat, Track, scene_keys};

use super::Editor;
use super::text::{Node, ValuePath};

/// The format of a list's entries, if those are tables.
pub(super) fn entry_format(key: &Key) -> Option<&'static TableFormat> {
    if let Shape::List(Shape::Table(format), ..) = key.shape { Some(format) } else { None }
}

/// When an entry of a track is over.
pub(super) fn end_of(track: &Track, list: &Node, index: usize, scene_length: f64) -> f64 {
    let entry = &list.items()[index];
    // Lines that exclude each other may start together.
    let next = list.items()[index..].iter().map(Node::at).find(|at| *at > entry.at()).unwrap_or(scene_length);
    match track.extent {
        Extent::Moment => entry.at(),
        Extent::Until => entry.until().unwrap_or(0.0).max(entry.at()),
        Extent::UntilNext => next.max(entry.at()),
        Extent::Own { key, usual } => match entry.get(key).number() {
            Some(length) => entry.at() + length,
            None => (entry.at() + usual(&|key| entry.text_of(key))).min(next).max(entry.at()),
        },
    }
}

impl Editor {
    /// The format of a table in the scene, however deep.
    pub(super) fn format_of(&self, entry: &ValuePath) -> Option<&'static TableFormat> {
        if entry.index().is_none() {
            let key = self.keys_of(&entry.parent()).into_iter().find(|key| key.name == entry.name())?;
            return if let Shape::Table(format) = key.shape { Some(format) } else { None };
        }
        entry_format(self.keys_of(&entry.parent().parent()).iter().find(|key| key.name == entry.name())?)
    }

    /// The keys of the scene, or of an entry in it.
    pub(super) fn keys_of(&self, table: &ValuePath) -> Vec<Key> {
        if *table == self.scene() {
            return scene_keys();
        }
        let Some(format) = (*table != table.parent()).then(|| self.format_of(table)).flatten() else {
            return Vec::new();
        };
        let mut keys = format.keys_of(&self.project.documents.at(table).kind());
        // A camera's key changes that camera's own numbers, so it starts from their defaults.
        let owners = self.keys_of(&table.parent().parent());
        for key in keys.iter_mut().filter(|key| matches!(key.default, DefaultValue::Derived(_))) {
            key.example = key.example.or(owners.iter().find(|owner| owner.name == key.name).map(Key::default_number));
        }
        keys
    }
}
