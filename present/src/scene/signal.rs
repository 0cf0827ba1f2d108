//! What a scene tells the game's own effects, HUD and music.

use serde::{Serialize, Serializer};

use super::Conditions;
use crate::subject_names::Anchor;
use crate::time::Seconds;

/// One entry of a scene's `signals`.
#[derive(Debug)]
pub(crate) struct SignalEntry {
    /// Its index among the scene's, whatever a playing leaves out.
    pub(crate) index: usize,
    pub(crate) at: Seconds,
    /// A moment has none.
    pub(crate) until: Option<Seconds>,
    pub(crate) name: String,
    pub(crate) on: Option<Anchor>,
    /// The name in `on`, as the stage spells it.
    pub(crate) subject: Option<String>,
    pub(crate) data: SignalData,
    pub(crate) conditions: Conditions,
}

/// A signal's `data`, or a part of it. It serialises as its author wrote it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SignalData {
    /// `true` or `false`.
    Flag(bool),
    /// A number without a point.
    Integer(i64),
    /// Any other number. It is finite.
    Number(f64),
    /// Text.
    Text(String),
    /// A list.
    List(Vec<SignalData>),
    /// A table, in the file's order.
    Table(Vec<(String, SignalData)>),
}

impl SignalData {
    /// What a table has under a key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Table(entries) = self else { return None };
        entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// Its value if it is a number, with or without a point.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(*integer as f64),
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

impl Serialize for SignalData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Flag(flag) => serializer.serialize_bool(*flag),
            Self::Integer(integer) => serializer.serialize_i64(*integer),
            Self::Number(number) => serializer.serialize_f64(*number),
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}
