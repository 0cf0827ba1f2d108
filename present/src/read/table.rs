//! A table of keys.

use std::ops::Range;

use toml::de::DeTable;

use super::document::Reporter;
use super::{Place, Value, names};

/// A table in a [`Document`](super::Document).
#[derive(Clone)]
pub struct Table<'d> {
    reporter: &'d Reporter,
    table: &'d DeTable<'d>,
    span: Range<usize>,
    what: &'d str,
    /// Keys that are there but misspelt, which need no second error for being missing.
    misspelt: Vec<String>,
}

impl<'d> Table<'d> {
    pub(super) fn new(reporter: &'d Reporter, table: &'d DeTable<'d>, span: Range<usize>) -> Self {
        Self { reporter, table, span, what: "this", misspelt: Vec::new() }
    }

    /// Reports every key that is not among `keys`. `what` names the table in errors, as in "a unit".
    #[must_use]
    pub fn expecting(mut self, what: &'d str, keys: &[&str]) -> Self {
        self.what = what;
        for key in self.table.keys().filter(|key| !keys.contains(&key.get_ref().as_ref())) {
            let name = key.get_ref();
            self.reporter.error("unknown-key", key.span(), || {
                format!("{what} has no key `{name}`. {}", names::advice(name, keys))
            });
            if self.misspelt.len() < keys.len() {
                self.misspelt.extend(names::nearest(name, keys).map(String::from));
            }
        }
        self
    }

    /// The value of a key that may be left out.
    pub fn get(&self, key: &str) -> Option<Value<'d>> {
        self.table.get_key_value(key).map(|(key, value)| Value::new(self.reporter, key, value))
    }

    /// The value of a key that must be there.
    pub fn require(&self, key: &str) -> Option<Value<'d>> {
        self.one_of(&[key]).map(|(_, value)| value)
    }

    /// The one of `keys` that is there, and its value. To have none or several is an error.
    pub fn one_of<'k>(&self, keys: &[&'k str]) -> Option<(&'k str, Value<'d>)> {
        let choices = || keys.iter().map(|key| format!("`{key}`")).collect::<Vec<_>>().join(" or ");
        let mut present = keys.iter().filter_map(|key| Some((*key, self.get(key)?)));
        let first = present.next();
        if let (Some((first, _)), Some((second, value))) = (&first, present.next()) {
            value.error("conflict", format!("{} takes `{first}` or `{second}`, not both", self.what));
        } else if first.is_none() && !self.misspelt.iter().any(|meant| keys.contains(&meant.as_str())) {
            self.reporter.error("missing-key", self.span.clone(), || format!("{} needs {}", self.what, choices()));
        }
        first
    }

    /// The items of a list that may be left out.
    pub fn list(&self, key: &str) -> Vec<Value<'d>> {
        self.get(key).and_then(|value| value.list()).unwrap_or_default()
    }

    /// Every value, in the file's order, for tables whose keys are the author's own names.
    pub fn values(&self) -> Vec<Value<'d>> {
        self.table.iter().map(|(key, value)| Value::new(self.reporter, key, value)).collect()
    }

    /// Reports an error at the table.
    pub fn error(&self, code: &'static str, message: impl Into<String>) {
        self.reporter.error(code, self.span.clone(), || message.into());
    }

    pub(crate) fn note_new_key(&self) {
        self.reporter.has_new_keys.set(true);
    }

    /// Where it is.
    pub fn place(&self) -> Place {
        self.reporter.source.place(self.span.clone())
    }
}
