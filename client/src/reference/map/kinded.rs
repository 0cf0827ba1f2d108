//! A table that one of its keys gives a kind to, such as `{ play = "x" }`.

use intercut_present::format::{Shape, TableFormat};
use intercut_present::read::{Table, Value};

pub(super) struct Kinded<'d> {
    /// That key, and its value.
    pub(super) kind: &'static str,
    pub(super) value: Value<'d>,
    pub(super) table: Table<'d>,
}

impl<'d> Kinded<'d> {
    /// `kinds` are tables, each of which is told by its first key. `what` names one of any kind in errors.
    pub(super) fn read(value: Value<'d>, what: &'static str, kinds: &[Shape]) -> Option<Self> {
        let table = value.table()?;
        let formats: Vec<&TableFormat> = kinds
            .iter()
            .filter_map(|kind| if let Shape::Table(format) = kind { Some(*format) } else { None })
            .collect();
        let lead = |format: &TableFormat| format.keys[0][0].name;
        let table = match formats.iter().filter(|format| table.get(lead(format)).is_some()).collect::<Vec<_>>()[..] {
            [format] => format.check(table),
            _ => {
                let keys: Vec<_> = formats.iter().flat_map(|format| format.common_keys()).map(|key| key.name).collect();
                table.expecting(what, &keys)
            }
        };
        let (kind, value) = table.one_of(&formats.into_iter().map(lead).collect::<Vec<_>>())?;
        Some(Self { kind, value, table })
    }
}
