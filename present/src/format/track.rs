//! What defines a track: a list in a scene whose entries each have a time.

use super::draft::Draft;
use super::key::{Key, Shape};
use super::table::TableFormat;
use crate::read::Value;
use crate::time::Seconds;

/// Gives the text under a key of an entry, with commas between the names of a list. It is empty if there is none.
pub type TextOf<'a> = &'a dyn Fn(&str) -> String;

/// A track, with all that the reader and the editor need to know of it.
pub struct Track {
    /// Its key in a scene, which is a list of tables.
    pub key: Key,
    pub extent: Extent,
    /// The two halves of an entry's label on a timeline.
    pub label: fn(TextOf<'_>) -> [String; 2],
    /// The text keys that a new entry starts with.
    pub new_entry: fn(&NewEntry<'_>) -> Vec<(&'static str, String)>,
    pub(super) read: fn(&[Value<'_>], &mut Draft<'_>),
}

/// How long an entry lasts.
#[derive(Clone, Copy)]
pub enum Extent {
    /// No time, and several may coincide.
    Moment,
    /// Until the next one starts.
    UntilNext,
    /// To the time of its `until`. Without one it is drawn as a moment. Several may overlap.
    Until,
    /// For as long as its key says. Without that key it takes its usual time, or lasts until the next.
    Own { key: &'static str, usual: fn(TextOf<'_>) -> Seconds },
}

/// Where an author adds an entry.
pub struct NewEntry<'a> {
    pub at: Seconds,
    /// The entry before it on its track.
    pub before: Option<TextOf<'a>>,
    /// The name that was picked last.
    pub picked: Option<&'a str>,
}

impl Track {
    /// The format of its entries.
    pub fn format(&self) -> &'static TableFormat {
        let Shape::List(Shape::Table(format), ..) = self.key.shape else {
            panic!("`{}` is no list of tables", self.key.name)
        };
        format
    }
}
