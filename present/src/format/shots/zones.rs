//! `zones`: a camera for each region that the subject may walk into.

use std::sync::Arc;

use glam::Vec2;

use super::common::SUBJECT;
use super::rigs::{self, FOLLOWING};
use super::{KINDS, Reader, ShotKind, ShotReading};
use crate::filming::rig_take::Zone;
use crate::filming::shot::ShotCamera;
use crate::format::cast::ANCHOR;
use crate::format::key::{Among, Key, Shape};
use crate::format::table::{Kind, TableFormat, expecting};
use crate::limits::MAX_ZONES;
use crate::read::{Table, Value};

const CAMERA: Key = Key::new(
    "kind",
    Shape::Kind,
    "The kind of camera. It takes the keys of that kind of shot, but for `subject`, `time` and `snap`.",
)
.required();
const REGION: Key =
    Key::new("region", Shape::Name(Among::Regions), "Where this camera takes over. The first zone has no region.");
const FROM: Key = Key::new("from", Shape::Place, "A corner, in place of `region`.");
const TO: Key = Key::new("to", Shape::Place, "The opposite corner.");
const TOWARD: Key = Key::new("toward", ANCHOR, "What the camera leans toward.");
const LEAN: Key = Key::new("lean", Shape::Number(0.0, 1.0), "The share of the way that it leans.").or_number(0.3);
const ZONE_KEYS: &[Key] = &[CAMERA, REGION, FROM, TO, TOWARD, LEAN];
const ZONE: TableFormat = TableFormat { kinds, ..TableFormat::new("zone", "this zone", &[ZONE_KEYS]) };

const ZONES: Key = Key::new(
    "zones",
    Shape::List(&Shape::Table(&ZONE), 1, MAX_ZONES),
    "The first is for everywhere else. Each later one is laid over those before it.",
)
.required();
const MARGIN: Key =
    Key::new("margin", Shape::Number(0.1, 100.0), "The tiles outside a zone over which the camera blends into it.")
        .or_number(4.0);

pub(super) const KIND: ShotKind = ShotKind {
    name: "zones",
    what: "a shot of zones",
    help: "The camera changes with the region that the subject is in.",
    keys: &[&[SUBJECT, ZONES, MARGIN], FOLLOWING],
    read: Reader::Camera(read),
};

fn rig_kinds() -> impl Iterator<Item = &'static ShotKind> {
    KINDS.iter().copied().filter(|kind| matches!(kind.read, Reader::Rig(_)))
}

fn kinds() -> Vec<Kind> {
    rig_kinds().map(|kind| Kind { name: kind.name, help: kind.help, keys: kind.keys.concat() }).collect()
}

fn read(table: &Table<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Arc<dyn ShotCamera>> {
    let zones = ZONES.get(table).and_then(|list| read_zones(list, reading));
    rigs::followed(zones, MARGIN.number(table) as f32, table, reading)
}

fn read_zones(list: Value<'_>, reading: &mut ShotReading<'_, '_>) -> Option<Vec<Zone>> {
    let entries = list.list()?;
    if !ZONES.count().contains(&entries.len()) {
        list.error("limit", format!("a shot has from 1 to {MAX_ZONES} zones"));
        return None;
    }
    let zones: Vec<_> =
        entries.iter().enumerate().map(|(index, entry)| read_zone(*entry, index == 0, reading)).collect();
    zones.into_iter().collect()
}

fn read_zone(entry: Value<'_>, is_first: bool, reading: &mut ShotReading<'_, '_>) -> Option<Zone> {
    let table = entry.table()?;
    let kind = CAMERA.choice(&table, &rig_kinds().map(|kind| (kind.name, kind)).collect::<Vec<_>>())?;
    let Reader::Rig(read_rig) = kind.read else { return None };
    let table = expecting(table, ZONE.what, ZONE_KEYS.iter().chain(&kind.keys.concat()));
    let rig = read_rig(&table, reading);
    let toward = TOWARD.get(&table).and_then(|value| reading.draft.cast.anchor(value));
    if let (Some(lean), None) = (LEAN.get(&table), TOWARD.get(&table)) {
        lean.error("missing-key", "`lean` needs `toward`: a name or a point");
    }
    let lean = toward.map(|toward| (toward, LEAN.number(&table) as f32));
    if is_first {
        if let Some(place) = [REGION, FROM, TO].iter().find_map(|key| key.get(&table)) {
            place.error("conflict", "the first zone is the camera for everywhere else, so it has no region");
            return None;
        }
        return Some(Zone { rig: rig?, region: None, lean });
    }
    let region = match table.one_of(&[REGION.name, FROM.name])? {
        (key, name) if key == REGION.name => corners(&reading.draft.cast.region(name)?)?,
        _ => corners(&table)?,
    };
    Some(Zone { rig: rig?, region: Some(region), lean })
}

fn corners(table: &Table<'_>) -> Option<[Vec2; 2]> {
    let [a, b] =
        [FROM, TO].map(|key| key.required().get(table)?.coordinates::<2>().map(|[x, z]| Vec2::new(x as f32, z as f32)));
    Some([a?.min(b?), a?.max(b?)])
}
