//! What is on a map from the start: hills, props, regions and units.

use intercut_present::format::{Among, Key, Shape, TableFormat};
use intercut_present::read::{Table, Value};
use intercut_sim::FxVec2;
use intercut_sim::skirmish::{
    Hill, MAX_HILLS, MAX_MAP_SIDE, MAX_PROP_SIZE, MAX_PROPS, MAX_UNITS, Name, Prop, PropKind, Region, Squad, UnitKind,
};

use super::models::MODEL;
use super::reader::{AT, HEADING, Reader, fixed, heading, tables};
use crate::reference::world::float;

const UNIT_KIND: Key =
    Key::new("kind", Shape::Word(|| UnitKind::ALL.map(UnitKind::name).into()), "What it is.").required();
const OWNER: Key = Key::new("owner", Shape::Name(Among::Players), "Whose it is.").required();
pub(super) const UNIT_NAME: Key =
    Key::new("name", Shape::Text, "What scenes and triggers call it. Units that share a name are a group.");
const COUNT: Key =
    Key::new("count", Shape::Whole(1, MAX_UNITS as u64), "How many there are, in a block round `at`.").or_number(1.0);
pub(super) const UNIT: TableFormat =
    TableFormat::new("unit", "a unit", &[&[UNIT_KIND, OWNER, AT, UNIT_NAME, HEADING, COUNT, MODEL]]);
pub(super) const UNITS: Key =
    Key::new("units", Shape::List(&Shape::Table(&UNIT), 0, MAX_UNITS), "The units that are there from the start.");

const PROP_KIND: Key =
    Key::new("kind", Shape::Word(|| PropKind::ALL.map(PropKind::name).into()), "What it is.").required();
const PROP_NAME: Key = Key::new("name", Shape::Text, "What scenes call it.");
const SIZE: Key =
    Key::new("size", Shape::Number(0.1, MAX_PROP_SIZE.floor() as f64), "A scale, a rock's radius or a wall's length.")
        .or_else("1, or 4 for a wall");
const PROP: TableFormat = TableFormat::new("prop", "a prop", &[&[PROP_KIND, AT, PROP_NAME, HEADING, SIZE, MODEL]]);
pub(super) const PROPS: Key =
    Key::new("props", Shape::List(&Shape::Table(&PROP), 0, MAX_PROPS), "What stands on the ground.");

const RADIUS: Key =
    Key::new("radius", Shape::Number(0.5, MAX_MAP_SIDE as f64), "The tiles from its top to its foot.").required();
const HEIGHT: Key =
    Key::new("height", Shape::Number(-100.0, 100.0), "Its height. A negative one makes a hollow.").required();
const FLAT: Key = Key::new(
    "flat",
    Shape::Number(0.0, MAX_MAP_SIDE as f64),
    "The radius of a level top, up to half a tile less than `radius`. If it is nearly all, the side is a cliff.",
)
.or_number(0.0);
const HILL: TableFormat = TableFormat::new("hill", "a hill", &[&[AT, RADIUS, HEIGHT, FLAT]]);
pub(super) const HILLS: Key =
    Key::new("hills", Shape::List(&Shape::Table(&HILL), 0, MAX_HILLS), "Hills, whose heights add up where they meet.");

const FROM: Key = Key::new("from", Shape::Place, "A corner of the region.").required();
const TO: Key = Key::new("to", Shape::Place, "The opposite corner.").required();
pub(super) const REGION: TableFormat = TableFormat::new("region", "a region", &[&[FROM, TO]]);
pub(super) const REGIONS: Key =
    Key::new("regions", Shape::Named(&Shape::Table(&REGION)), "Rectangles that triggers and zones name.");

impl Reader {
    pub(super) fn read_land(&mut self, root: &Table<'_>) {
        let hills = tables(root, &HILLS);
        self.map.hills = hills.iter().filter_map(|hill| self.hill(hill)).collect();
        let props = tables(root, &PROPS);
        self.map.props = props.iter().filter_map(|prop| self.prop(prop)).collect();
        for region in REGIONS.get(root).and_then(|regions| regions.table()).iter().flat_map(Table::values) {
            self.region(region);
        }
        let mut total = 0;
        for unit in tables(root, &UNITS) {
            if let Some(name) = UNIT_NAME.get(&unit) {
                self.declare(name);
            }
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
    pub(super) fn declared(&self, table: &Table<'_>, key: &Key) -> Option<Name> {
        Some(Name(self.units.find(&key.get(table).filter(Value::is_text)?.text()?)? as u32))
    }

    pub(super) fn squad(&self, unit: &Table<'_>) -> Option<Squad> {
        let kind = UNIT_KIND.choice(unit, &UnitKind::ALL.map(|kind| (kind.name(), kind)));
        let owner = OWNER.get(unit).and_then(|owner| self.player(owner));
        let at = AT.get(unit).and_then(|at| self.place(at));
        let count = COUNT.whole(unit) as u32;
        Some(Squad {
            heading: heading(unit),
            kind: kind?,
            owner: owner?,
            at: at?,
            count,
            name: self.declared(unit, &UNIT_NAME),
        })
    }

    fn hill(&self, hill: &Table<'_>) -> Option<Hill> {
        let at = AT.get(hill).and_then(|at| self.place(at));
        let radius = RADIUS.given_number(hill).map(fixed);
        let height = HEIGHT.given_number(hill).map(fixed);
        // The author's decimals are compared, and not what fixed point makes of them.
        let widest = radius.map_or(MAX_MAP_SIDE.into(), |radius| f64::from(float(radius)) - 0.5);
        let flat = FLAT.get(hill).and_then(|flat| flat.number_in(0.0..=widest.max((widest * 1e4).round() / 1e4)));
        let flat = fixed(flat.unwrap_or_default().min(widest));
        Some(Hill { at: at?, radius: radius?, flat, height: height? })
    }

    fn prop(&mut self, prop: &Table<'_>) -> Option<Prop> {
        let kind = PROP_KIND.choice(prop, &PropKind::ALL.map(|kind| (kind.name(), kind)));
        let at = AT.get(prop).and_then(|at| self.place(at));
        let size = SIZE.given_number(prop).map(fixed);
        let name = PROP_NAME.get(prop).and_then(|name| name.name()).map(|name| self.props.insert(&name));
        let name = name.map(|index| self.props.spellings()[index].clone());
        Some(Prop { heading: heading(prop), kind: kind?, at: at?, size: size.unwrap_or(kind?.default_size()), name })
    }

    fn region(&mut self, value: Value<'_>) {
        let Some(name) = value.key_name() else { return };
        let bounds = REGION.table(value).and_then(|table| {
            let [a, b] = [FROM, TO].map(|corner| self.place(corner.get(&table)?));
            let (a, b) = (a?, b?);
            Some(Region { from: FxVec2::new(a.x.min(b.x), a.z.min(b.z)), to: FxVec2::new(a.x.max(b.x), a.z.max(b.z)) })
        });
        if self.regions.insert(&name) < self.region_bounds.len() {
            return value.error("duplicate", format!("there is a region named `{name}` already"));
        }
        self.region_bounds.push(bounds);
    }
}
