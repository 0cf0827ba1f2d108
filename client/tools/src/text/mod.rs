//! The author's files. Their text is the only truth: every edit changes it, and all else is read from it again.

pub(crate) mod comments;
mod documents;
mod encoding;
mod node;
mod rewrite;
mod rows;
mod times;

pub(crate) use documents::Documents;
pub(crate) use node::{Data, Node, ValuePath};
use toml_edit::Value;

pub(crate) use crate::writing::quoted;

/// A number as an author would write it, to three places.
pub(crate) fn number(number: f64) -> Value {
    let rounded = (number * 1000.0).round() / 1000.0;
    if rounded.fract() == 0.0 { Value::from(rounded as i64) } else { rounded.into() }
}

/// A place or a point, to two places.
pub(crate) fn point(parts: impl IntoIterator<Item = f32>) -> Value {
    parts.into_iter().map(|part| number((f64::from(part) * 100.0).round() / 100.0)).collect()
}

pub(crate) fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect()
}

pub(crate) fn names(names: &[String]) -> Value {
    names.iter().map(|name| quoted(name)).collect()
}
