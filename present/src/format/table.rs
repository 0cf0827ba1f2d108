//! The keys of one sort of table.

use super::key::{Key, Shape};
use crate::read::{Table, Value};

/// A sort of table, such as a line or a path's key.
#[derive(Debug)]
pub struct TableFormat {
    /// What the schema and the docs call it.
    pub name: &'static str,
    /// What errors call it, as in "a line".
    pub what: &'static str,
    /// In groups, so that tables can share some.
    pub keys: &'static [&'static [Key]],
    /// For a table whose `kind` gives it more keys.
    pub kinds: fn() -> Vec<Kind>,
}

/// One value of a table's `kind`, and the keys that it adds.
#[derive(Clone, Debug)]
pub struct Kind {
    pub name: &'static str,
    pub help: &'static str,
    pub keys: Vec<Key>,
}

impl TableFormat {
    /// A table with no kinds.
    pub const fn new(name: &'static str, what: &'static str, keys: &'static [&'static [Key]]) -> Self {
        Self { name, what, keys, kinds: Vec::new }
    }

    /// The keys that it has whatever its kind.
    pub fn common_keys(&self) -> Vec<Key> {
        self.keys.concat()
    }

    /// Every key of a table of this kind. The kind's own follow the key that names it.
    pub fn keys_of(&self, kind: &str) -> Vec<Key> {
        let mut keys = self.common_keys();
        if let Some(kind) = (self.kinds)().into_iter().find(|other| other.name == kind) {
            let after = keys.iter().position(|key| key.name == "kind").map_or(0, |index| index + 1);
            keys.splice(after..after, kind.keys);
        }
        keys
    }

    /// Reports every key of a table that is not one of these.
    pub fn check<'d>(&self, table: Table<'d>) -> Table<'d> {
        expecting(table, self.what, self.keys.iter().copied().flatten())
    }

    /// The same for a value that must be a table.
    pub fn table<'d>(&self, value: Value<'d>) -> Option<Table<'d>> {
        Some(self.check(value.table()?))
    }
}

/// Reports every key of a table that is not one of these.
pub(crate) fn expecting<'d, 'k>(table: Table<'d>, what: &'d str, keys: impl IntoIterator<Item = &'k Key>) -> Table<'d> {
    let mut names = Vec::new();
    for key in keys {
        if let (Shape::Refused, Some(value)) = (key.shape, table.get(key.name)) {
            value.error("conflict", key.help);
        }
        names.push(key.name);
    }
    table.expecting(what, &names)
}
