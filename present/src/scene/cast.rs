//! The names that one scene uses, and the pairs that it films.

use std::collections::HashMap;

use super::shot::Role;
use crate::camera::action::Side;
use crate::read::{Names, Place, Table, Value};

/// Two who share a line of action. One who is filmed alone is paired with themself.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub(crate) roles: [Role; 2],
    /// The first side that the author gave it.
    pub(crate) side: Option<Side>,
}

pub(super) struct Cast<'a> {
    known: Option<&'a Names>,
    /// The map's regions, and the scripts that are named, each with its place.
    regions: Option<Table<'a>>,
    pub(super) scripts: Vec<(String, Place)>,
    pub(super) used: Names,
    pub(super) pairs: Vec<Pair>,
    pair_indices: HashMap<[Role; 2], usize>,
}

impl<'a> Cast<'a> {
    pub(super) fn new(known: Option<&'a Names>, regions: Option<Table<'a>>) -> Self {
        Self {
            known,
            regions,
            scripts: Vec::new(),
            used: Names::new(),
            pairs: Vec::new(),
            pair_indices: HashMap::new(),
        }
    }

    /// Without a list of the stage's names, the shots' spellings are taken for them, whatever the lines write.
    pub(super) fn adopt_spellings(&mut self, shots: &[Value<'_>]) {
        let shots = shots.iter().filter(|shot| self.known.is_none() && shot.is_table()).filter_map(Value::table);
        let values = shots.flat_map(|shot| ["between", "subjects", "subject"].map(|key| shot.get(key))).flatten();
        let names =
            values.flat_map(|value| if value.is_list() { value.list().unwrap_or_default() } else { vec![value] });
        for name in names.filter(Value::is_text).filter_map(|name| name.text()).collect::<Vec<_>>() {
            self.used.insert(&name);
        }
    }

    pub(super) fn name_of(&self, role: Role) -> &str {
        &self.used.spellings()[role.0]
    }

    /// A name that must be on the stage.
    pub(super) fn subject(&mut self, value: Value<'_>) -> Option<Role> {
        Some(Role(match self.known {
            Some(known) => self.used.insert(&known.spellings()[value.name_in("unit or prop", known)?]),
            None => self.used.insert(&value.name()?),
        }))
    }

    /// A speaker need not be on the stage. One who is takes the stage's spelling.
    pub(super) fn speaker(&mut self, value: Value<'_>) -> Option<(String, Option<Role>)> {
        let name = value.name()?;
        let on_stage = self.known.map_or(Some(&name), |known| known.find(&name).map(|index| &known.spellings()[index]));
        let role = on_stage.map(|name| Role(self.used.insert(name)));
        Some((role.map_or(name, |role| self.name_of(role).into()), role))
    }

    /// The table of one of the map's regions.
    pub(super) fn region(&self, value: Value<'_>) -> Option<Table<'a>> {
        let regions = self.regions.as_ref().map(Table::values).unwrap_or_default();
        regions
            .get(value.name_in("region", &regions.iter().map(Value::key).collect())?)
            .filter(|it| it.is_table())?
            .table()
    }

    /// A host sends its scripts to every player, so a map must not be able to name any other file.
    pub(super) fn script(&mut self, value: Value<'_>) -> Option<String> {
        let Some(name) = super::sound::inside_folder(&value.text()?).filter(|name| name.ends_with(".rhai")) else {
            value.error("bad-value", "`script` must be a .rhai file inside the map's folder");
            return None;
        };
        self.scripts.push((name.clone(), value.place()));
        Some(name)
    }

    /// The index of a pair, in either order. `side` is for the order given here.
    pub(super) fn pair(&mut self, roles: [Role; 2], side: Option<Side>) -> usize {
        let index =
            *self.pair_indices.entry([roles[0].min(roles[1]), roles[0].max(roles[1])]).or_insert(self.pairs.len());
        if index == self.pairs.len() {
            self.pairs.push(Pair { roles, side: None });
        }
        let pair = &mut self.pairs[index];
        pair.side = pair.side.or(side.map(|side| if pair.roles == roles { side } else { side.reversed() }));
        index
    }
}
