//! The names that one scene uses, and the pairs that it films.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::DVec3;

use super::key::{Among, Shape};
use super::paths::inside_folder;
use crate::camera::action::Side;
use crate::filming::shot::Pair;
use crate::read::{Names, Place, Table, Value};
use crate::subject_names::{Anchor, NameId};

/// A name or a point.
pub(super) const ANCHOR: Shape = Shape::Either(&[Shape::Name(Among::Subjects), Shape::Point]);

pub(crate) struct Cast<'a> {
    pub(super) known: Option<&'a Names>,
    pub(super) actor_kinds: Option<&'a Names>,
    /// The roles and the actors, which the game knows nothing of.
    own: Names,
    /// The map's regions, and the scripts that are named, each with its place.
    regions: Option<Table<'a>>,
    pub(super) scripts: Vec<(String, Place)>,
    pub(super) used: Names,
    pub(super) pairs: Vec<Pair>,
    pair_indices: HashMap<[NameId; 2], usize>,
}

impl<'a> Cast<'a> {
    pub(crate) fn new(known: Option<&'a Names>, actor_kinds: Option<&'a Names>, regions: Option<Table<'a>>) -> Self {
        Self {
            known,
            actor_kinds,
            own: Names::new(),
            regions,
            scripts: Vec::new(),
            used: Names::new(),
            pairs: Vec::new(),
            pair_indices: HashMap::new(),
        }
    }

    /// Lets these stand wherever a name on the stage may.
    pub(super) fn add_roles(&mut self, roles: &Names) {
        self.own = roles.clone();
        for role in roles.spellings() {
            self.used.insert(role);
        }
    }

    /// The same for one actor.
    pub(super) fn add_actor(&mut self, value: Value<'_>) -> Option<NameId> {
        let name = value.name()?;
        if self.own.find(&name).is_some() {
            value.error("duplicate", format!("this scene has a role or an actor named `{name}` already"));
            return None;
        }
        if self.known.is_some_and(|known| known.find(&name).is_some()) {
            let message = format!("a unit or a prop is named `{name}`. Choose another name, or add double = true");
            value.error("duplicate", message);
        }
        self.own.insert(&name);
        Some(NameId(self.used.insert(&name)))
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

    pub(super) fn name_of(&self, id: NameId) -> &str {
        &self.used.spellings()[id.0]
    }

    /// A role, an actor, or a name that must be on the stage.
    pub(super) fn subject(&mut self, value: Value<'_>) -> Option<NameId> {
        let own = value.is_text().then(|| value.text()).flatten().filter(|name| self.own.find(name).is_some());
        let name = own.or_else(|| self.real_name(value))?;
        Some(NameId(self.used.insert(&name)))
    }

    /// One of those, or a point.
    pub(super) fn anchor(&mut self, value: Value<'_>) -> Option<Anchor> {
        if value.is_text() {
            self.subject(value).map(Anchor::Subject)
        } else {
            value.coordinates::<3>().map(|point| Anchor::Point(DVec3::from(point).as_vec3()))
        }
    }

    /// A name that must be on the stage, as the stage spells it.
    pub(super) fn real_name(&self, value: Value<'_>) -> Option<String> {
        let Some(known) = self.known else { return value.name() };
        let name = value.text()?;
        if known.find(&name).is_none() && self.own.nearest(&name).is_some() {
            value.error(
                "unknown-name",
                format!("no unit, prop, role or actor is named `{name}`. {}", self.own.advice(&name)),
            );
            return None;
        }
        Some(known.spellings()[value.name_in("unit or prop", known)?].clone())
    }

    /// A list of different names, or one name alone.
    pub(super) fn subjects(&mut self, list: Value<'_>, count: RangeInclusive<usize>) -> Option<Vec<NameId>> {
        let names = if list.is_text() { vec![list] } else { list.list()? };
        if !count.contains(&names.len()) {
            let wanted = if count.start() == count.end() {
                count.start().to_string()
            } else {
                format!("from {} to {}", count.start(), count.end())
            };
            list.error("bad-value", format!("`{}` must have {wanted} names here, and has {}", list.key(), names.len()));
            return None;
        }
        let ids: Vec<_> = names.iter().map(|name| self.subject(*name)).collect();
        if let Some(twice) = (0..ids.len()).find(|index| ids[*index].is_some() && ids[..*index].contains(&ids[*index]))
        {
            names[twice].error("duplicate", format!("this name is in `{}` twice", list.key()));
            return None;
        }
        ids.into_iter().collect()
    }

    /// A speaker need not be on the stage. One who is takes the stage's spelling.
    pub(super) fn speaker(&mut self, value: Value<'_>) -> Option<(String, Option<NameId>)> {
        let name = value.name()?;
        let known = self.known.filter(|_| self.own.find(&name).is_none());
        let on_stage = known.map_or(Some(&name), |known| known.find(&name).map(|index| &known.spellings()[index]));
        let id = on_stage.map(|name| NameId(self.used.insert(name)));
        Some((id.map_or(name, |id| self.name_of(id).into()), id))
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
        let Some(name) = inside_folder(&value.text()?).filter(|name| name.ends_with(".rhai")) else {
            value.error("bad-value", "`script` must be a .rhai file inside the map's folder");
            return None;
        };
        self.scripts.push((name.clone(), value.place()));
        Some(name)
    }

    /// The index of a pair, in either order. `side` is for the order given here.
    pub(super) fn pair(&mut self, members: [NameId; 2], side: Option<Side>) -> usize {
        let index = *self
            .pair_indices
            .entry([members[0].min(members[1]), members[0].max(members[1])])
            .or_insert(self.pairs.len());
        if index == self.pairs.len() {
            self.pairs.push(Pair { members, side: None });
        }
        let pair = &mut self.pairs[index];
        pair.side = pair.side.or(side.map(|side| if pair.members == members { side } else { side.reversed() }));
        index
    }
}
