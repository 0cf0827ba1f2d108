//! A scene's roles and values, and the keys that use them: `fill`, `plural`, `if`, `unless` and `preview`.

use intercut_sim::Condition;
use intercut_sim::limits::{MAX_ROLES, MAX_VALUES};

use super::cast::Cast;
use super::key::{Among, Key, Shape};
use crate::read::{Names, Table, Value};
use crate::scene::{Conditions, Fill, Preview, Wording};

/// In `fill`, this is the viewer's seat.
const PLAYER: &str = "player";

pub(super) const ROLES: Key = Key::new(
    "roles",
    Shape::List(&Shape::Text, 0, MAX_ROLES),
    "Names that each playing casts. A role stands wherever a unit's name may.",
)
.since_0_2();
pub(super) const VALUES: Key = Key::new(
    "values",
    Shape::List(&Shape::Text, 0, MAX_VALUES),
    "Whole numbers that each playing gives. One that is not given is 0.",
)
.since_0_2();
pub(super) const PREVIEW: Key = Key::new(
    "preview",
    Shape::Named(&Shape::Either(&[Shape::Name(Among::Subjects), Shape::VALUE])),
    "For the tools: who takes each role, and what each value is, where no trigger says.",
)
.since_0_2();

pub(super) const FILL: Key = Key::new(
    "fill",
    Shape::List(&Shape::Text, 0, MAX_ROLES + MAX_VALUES + 1),
    "The values and roles whose names in braces are filled in. `player` is the viewer's seat.",
)
.since_0_2();
pub(super) const PLURAL: Key = Key::new("plural", Shape::Prose, "The text for a `count` other than 1.").since_0_2();
pub(super) const COUNT: Key =
    Key::new("count", Shape::Text, "The value that chooses between `text` and `plural`.").since_0_2();
const IF: Key =
    Key::new("if", Shape::Text, "It is left out unless this value is not 0, or this role was cast.").since_0_2();
const UNLESS: Key =
    Key::new("unless", Shape::Text, "It is left out if this value is not 0, or this role was cast.").since_0_2();
pub(super) const CONDITIONS: &[Key] = &[IF, UNLESS];

#[derive(Default)]
pub(super) struct Parts {
    pub(super) roles: Names,
    pub(super) values: Names,
    /// The roles, and then the values.
    all: Names,
}

impl Parts {
    pub(super) fn read(scene: &Table<'_>, known: Option<&Names>) -> Self {
        let mut parts = Self::default();
        for key in [&ROLES, &VALUES] {
            for value in key.limited_list(scene) {
                let Some(name) = value.name() else { continue };
                let is_role = key.name == ROLES.name;
                if name.eq_ignore_ascii_case(PLAYER) {
                    value.error("conflict", "`player` is the viewer's seat in `fill`. Choose another name");
                } else if parts.all.find(&name).is_some() {
                    value.error("duplicate", format!("this scene has a role or a value named `{name}` already"));
                } else {
                    if is_role && known.is_some_and(|known| known.find(&name).is_some()) {
                        value.error("duplicate", format!("a unit or a prop is named `{name}`, so no role can be"));
                    }
                    parts.all.insert(&name);
                    if is_role { &mut parts.roles } else { &mut parts.values }.insert(&name);
                }
            }
        }
        parts
    }

    pub(super) fn conditions(&self, table: &Table<'_>) -> Conditions {
        let [only_if, unless] = [IF, UNLESS].map(|key| self.condition(key.get(table)?));
        if let Some(value) = UNLESS.get(table).filter(|_| only_if.is_some() && only_if == unless) {
            value.error("conflict", "`if` and `unless` name the same thing, so this is always left out");
        }
        Conditions { only_if, unless }
    }

    /// The names of a table's `fill`.
    pub(super) fn fills(&self, table: &Table<'_>) -> Vec<(String, Fill)> {
        let fill = |value: Value<'_>| {
            let name = value.name()?;
            let fill = if name.eq_ignore_ascii_case(PLAYER) { Fill::Player } else { self.part(value)? };
            Some((name, fill))
        };
        FILL.limited_list(table).into_iter().filter_map(fill).collect()
    }

    /// A text with its table's `fill`.
    pub(super) fn wording(&self, key: &Key, table: &Table<'_>) -> Option<Wording> {
        let fills = self.fills(table);
        Some(Wording::new(key.text(table)?).with_fills(fills))
    }

    pub(super) fn plural(&self, table: &Table<'_>) -> Option<(String, usize)> {
        match (PLURAL.get(table), COUNT.get(table)) {
            (Some(plural), Some(count)) => plural.text().zip(count.name_in("value", &self.values)),
            (Some(alone), None) | (None, Some(alone)) => {
                alone.error("missing-key", "`plural` and `count` go together: `count` names the value that chooses");
                None
            }
            (None, None) => None,
        }
    }

    pub(super) fn preview(&self, scene: &Table<'_>, cast: &Cast<'_>) -> Preview {
        let counts = [&self.roles, &self.values].map(|names| names.spellings().len());
        let mut preview = Preview { cast: vec![None; counts[0]], values: vec![None; counts[1]] };
        for entry in PREVIEW.get(scene).and_then(|table| table.table()).iter().flat_map(Table::values) {
            match entry.key_in("role or value", &self.all) {
                Some(role) if role < counts[0] => preview.cast[role] = cast.real_name(entry),
                Some(value) => preview.values[value - counts[0]] = entry.integer_in(i64::MIN..=i64::MAX),
                None => {}
            }
        }
        preview
    }

    fn part(&self, value: Value<'_>) -> Option<Fill> {
        let index = value.name_in("role or value of this scene", &self.all)?;
        Some(index.checked_sub(self.roles.spellings().len()).map_or(Fill::Role(index), Fill::Value))
    }

    fn condition(&self, value: Value<'_>) -> Option<Condition> {
        match self.part(value)? {
            Fill::Role(index) => Some(Condition::Role(index as u8)),
            Fill::Value(index) => Some(Condition::Value(index as u8)),
            Fill::Player => None,
        }
    }
}
