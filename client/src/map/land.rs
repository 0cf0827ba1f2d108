//! What is on a map from the start: hills, props, regions and units.

use intercut_present::read::{Table, Value};
use intercut_sim::FxVec2;
use intercut_sim::skirmish::{
    Hill, MAX_HILLS, MAX_MAP_SIDE, MAX_PROP_SIZE, MAX_PROPS, MAX_UNITS, Name, Prop, PropKind, Region, Squad, UnitKind,
};

use super::reader::{Reader, heading, length, tables};
use crate::world::float;

pub(super) const UNIT_KEYS: &[&str] = &["kind", "owner", "at", "name", "heading", "count"];

impl Reader {
    pub(super) fn read_land(&mut self, root: &Table<'_>) {
        let hills = tables(&root.list("hills"), MAX_HILLS, "a hill", &["at", "radius", "height", "flat"]);
        self.map.hills = hills.iter().filter_map(|hill| self.hill(hill)).collect();
        let props = tables(&root.list("props"), MAX_PROPS, "a prop", &["kind", "at", "name", "heading", "size"]);
        self.map.props = props.iter().filter_map(|prop| self.prop(prop)).collect();
        for region in root.get("regions").and_then(|regions| regions.table()).iter().flat_map(Table::values) {
            self.region(region);
        }
        let mut total = 0;
        for unit in tables(&root.list("units"), MAX_UNITS, "a unit", UNIT_KEYS) {
            unit.get("name").inspect(|name| self.declare(*name));
            let Some(squad) = self.squad(&unit) else { continue };
            if total <= MAX_UNITS && total + squad.count as usize > MAX_UNITS {
                unit.error("limit", format!("with these, the map's units are over the limit of {MAX_UNITS}"));
            }
            total += squad.count as usize;
            self.map.squads.push(squad);
        }
    }

    /// Makes a unit's name known. Several units may share one, and then form a group.
    pub(super) fn declare(&mut self, value: Value<'_>) {
        let Some(name) = value.name() else { return };
        if self.props.find(&name).is_some() {
            value.error("duplicate", format!("a prop is named `{name}` already"));
        }
        self.units.insert(&name);
    }

    /// The name that a key has [declared](Self::declare).
    pub(super) fn declared(&self, table: &Table<'_>, key: &str) -> Option<Name> {
        Some(Name(self.units.find(&table.get(key).filter(Value::is_text)?.text()?)? as u32))
    }

    pub(super) fn squad(&self, unit: &Table<'_>) -> Option<Squad> {
        let kind = unit.require("kind").and_then(|kind| kind.choice(&UnitKind::ALL.map(|kind| (kind.name(), kind))));
        let owner = unit.require("owner").and_then(|owner| self.player(owner));
        let at = unit.require("at").and_then(|at| self.place(at));
        let count = unit.get("count").and_then(|count| count.whole_in(1..=MAX_UNITS as u64)).unwrap_or(1) as u32;
        Some(Squad {
            heading: heading(unit),
            kind: kind?,
            owner: owner?,
            at: at?,
            count,
            name: self.declared(unit, "name"),
        })
    }

    fn hill(&self, hill: &Table<'_>) -> Option<Hill> {
        let at = hill.require("at").and_then(|at| self.place(at));
        let radius = hill.require("radius").and_then(|radius| length(radius, 0.5..=MAX_MAP_SIDE.into()));
        let height = hill.require("height").and_then(|height| length(height, -100.0..=100.0));
        let widest = radius.map_or(MAX_MAP_SIDE.into(), |radius| f64::from(float(radius)) - 0.5);
        let flat = hill.get("flat").and_then(|flat| length(flat, 0.0..=widest)).unwrap_or_default();
        Some(Hill { at: at?, radius: radius?, flat, height: height? })
    }

    fn prop(&mut self, prop: &Table<'_>) -> Option<Prop> {
        let kind = prop.require("kind").and_then(|kind| kind.choice(&PropKind::ALL.map(|kind| (kind.name(), kind))));
        let at = prop.require("at").and_then(|at| self.place(at));
        let size = prop.get("size").and_then(|size| length(size, 0.1..=MAX_PROP_SIZE.floor() as f64));
        let name = prop.get("name").and_then(|name| name.name()).map(|name| self.props.insert(&name));
        let name = name.map(|index| self.props.spellings()[index].clone());
        Some(Prop { heading: heading(prop), kind: kind?, at: at?, size: size.unwrap_or(kind?.default_size()), name })
    }

    fn region(&mut self, value: Value<'_>) {
        let Some(name) = value.key_name() else { return };
        let bounds = value.table().and_then(|table| {
            let table = table.expecting("a region", &["from", "to"]);
            let [a, b] = ["from", "to"].map(|corner| self.place(table.require(corner)?));
            let (a, b) = (a?, b?);
            Some(Region { from: FxVec2::new(a.x.min(b.x), a.z.min(b.z)), to: FxVec2::new(a.x.max(b.x), a.z.max(b.z)) })
        });
        if self.regions.insert(&name) < self.region_bounds.len() {
            return value.error("duplicate", format!("there is a region named `{name}` already"));
        }
        self.region_bounds.push(bounds);
    }
}
