//! The author's files. Their text is the only truth: every edit changes it, and all else is read from it again.

mod documents;
mod encoding;
mod node;
mod rewrite;
mod rows;
mod times;

pub(super) use documents::Documents;
pub(super) use node::{Data, Node, ValuePath};
use toml_edit::Value;

pub(super) use crate::writing::quoted;

/// A number as an author would write it, to three places.
pub(super) fn number(number: f64) -> Value {
    let rounded = (number * 1000.0).round() / 1000.0;
    if rounded.fract() == 0.0 { Value::from(rounded as i64) } else { rounded.into() }
}

/// A place or a point, to two places.
pub(super) fn point(parts: impl IntoIterator<Item = f32>) -> Value {
    parts.into_iter().map(|part| number((f64::from(part) * 100.0).round() / 100.0)).collect()
}

pub(super) fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect()
}

pub(super) fn names(names: &[String]) -> Value {
    names.iter().map(|name| quoted(name)).collect()
}
