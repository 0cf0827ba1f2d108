//! Reads the shots that follow a subject.

use std::ops::RangeInclusive;

use glam::{DVec3, Vec2, Vec3};

use super::cast::Cast;
use super::shot::{Directed, Followed, Role, Zone};
use super::shot_reader::{COMMON_KEYS, roles};
use super::timing::Timeline;
use crate::camera::curve::Curve;
use crate::camera::nurbs::{MAX_DEGREE, Nurbs};
use crate::limits::{MAX_ENTRIES, MAX_ZONES};
use crate::read::{Table, Value};
use crate::rig::fight::Fight;
use crate::rig::rail::Rail;
use crate::rig::subject::{ORBIT_RATE, SubjectRig};
use crate::rig::{Anchor, Numbers, Rig};
use crate::{Bearing, FollowView, Seconds, SubjectShot};

/// A rig's three numbers: each one's key, and its range.
type Three = [(&'static str, RangeInclusive<f64>); 3];
const BOOM: Three = [("distance", 0.1..=1000.0), ("height", -100.0..=1000.0), ("fov", 1.0..=150.0)];
const RAIL: Three = [("height", -100.0..=1000.0), ("boom", -5.0..=0.95), ("fov", 1.0..=150.0)];
const CURVE_KEYS: [&str; 4] = ["points", "weights", "degree", "knots"];
const ZONE_KEYS: [&str; 6] = ["kind", "region", "from", "to", "toward", "lean"];

pub(super) fn kinds() -> impl Iterator<Item = &'static str> {
    SubjectShot::ALL.map(SubjectShot::name).into_iter().chain(["rail", "weighted", "priority", "follow"])
}

fn number(table: &Table<'_>, key: &str, range: RangeInclusive<f64>, usual: f32) -> f32 {
    table.get(key).and_then(|value| value.number_in(range)).map_or(usual, |number| number as f32)
}

/// A shot of one rig, or of `zones`.
pub(super) fn read_followed(
    kind: &str,
    table: &Table<'_>,
    length: Option<Seconds>,
    cast: &mut Cast<'_>,
) -> Option<Followed> {
    let own_keys = [&COMMON_KEYS[..], &["subject", "time", "snap"]].concat();
    let snaps = table.get("snap").and_then(|snap| snap.flag()).unwrap_or(false);
    let (zones, margin, table) = if kind == "zones" {
        let table = table.clone().expecting("a shot of zones", &[&own_keys[..], &["zones", "margin"]].concat());
        (
            table.require("zones").and_then(|list| read_zones(list, length, cast)),
            number(&table, "margin", 0.1..=100.0, 4.0),
            table,
        )
    } else {
        let table = table.clone().expecting("this shot", &[own_keys, rig_keys(kind)].concat());
        (read_rig(kind, &table, length, cast).map(|rig| vec![Zone { rig, region: None, lean: None }]), 1.0, table)
    };
    Some(Followed { subject: cast.subject(table.require("subject")?)?, zones: zones?, margin, snaps })
}

pub(super) fn read_directed(table: &Table<'_>, cast: &mut Cast<'_>) -> Option<Directed> {
    let table =
        table.clone().expecting("a director", &[&COMMON_KEYS[..], &["subject", "landmarks", "script"]].concat());
    let landmarks = table.get("landmarks").and_then(|list| roles(list, 0..=256, cast)).unwrap_or_default();
    let script = table.get("script").and_then(|name| cast.script(name));
    Some(Directed { subject: cast.subject(table.require("subject")?)?, landmarks, script })
}

fn rig_keys(kind: &str) -> Vec<&'static str> {
    let own: &[&str] = match kind {
        "rail" => return [&CURVE_KEYS[..], &RAIL.map(|it| it.0), &["drive", "keys"]].concat(),
        "follow" => return vec!["view"],
        "orbit" => &["rate", "bearing"],
        "look_at" => &["anchor"],
        "weighted" => &["subjects", "weights", "bearing", "range"],
        "priority" => &["levels", "max_distance", "bearing", "range"],
        _ => &[],
    };
    [own, &BOOM.map(|it| it.0), &["keys"]].concat()
}

fn read_rig(kind: &str, table: &Table<'_>, length: Option<Seconds>, cast: &mut Cast<'_>) -> Option<Rig> {
    let bearing = Bearing::from_degrees(number(table, "bearing", -3600.0..=3600.0, 0.0));
    let in_time = Timeline { within: "shot", may_touch_end: true, ..Timeline::in_scene("key", length) };
    if let Some(shot) = SubjectShot::ALL.into_iter().find(|shot| shot.name() == kind) {
        let (numbers, orbit) = (
            numbers(table, BOOM, shot.numbers(), Some(in_time), None),
            (bearing, number(table, "rate", -720.0..=720.0, ORBIT_RATE)),
        );
        let anchor = if shot == SubjectShot::LookAt { Some(anchor(table.require("anchor")?, cast)?) } else { None };
        return Some(Rig::Subject(SubjectRig { shot, numbers, orbit, anchor }));
    }
    if kind == "follow" {
        let views = [("behind", FollowView::Behind), ("eyes", FollowView::Eyes)];
        return Some(Rig::Follow(table.get("view").map_or(Some(FollowView::Behind), |view| view.choice(&views))?));
    }
    if kind == "rail" {
        let drive = table.get("drive").and_then(|drive| curve(&drive.table()?.expecting("a drive curve", &CURVE_KEYS)));
        let curve = curve(table);
        let numbers = numbers(
            table,
            RAIL,
            Vec3::new(0.0, 0.0, 45.0),
            None,
            curve.as_ref().is_some_and(|it| it.is_closed).then_some(1.0),
        );
        return Some(Rig::Rail(Box::new(Rail { curve: curve?, drive, numbers })));
    }
    let numbers = numbers(table, BOOM, Vec3::new(7.0, 4.0, 45.0), Some(in_time), None);
    let max_distance =
        (kind == "priority").then(|| number(table, "max_distance", 0.1..=1000.0, 2.0 * numbers.at(0.0)[0]));
    let others = if max_distance.is_some() { levels(table, cast) } else { weights(table, cast) };
    Some(Rig::Fight(Fight {
        numbers,
        bearing,
        range: number(table, "range", 0.5..=1000.0, 14.0),
        others: others?,
        max_distance,
    }))
}

/// The three numbers, and their keys: in time, or else along a rail. A key keeps what it leaves out from the one before.
fn numbers(
    table: &Table<'_>,
    three: Three,
    usual: Vec3,
    timeline: Option<Timeline<'_>>,
    period: Option<f64>,
) -> Numbers {
    let read = |table: &Table<'_>, before: Vec3| {
        Vec3::from_array(std::array::from_fn(|index| {
            number(table, three[index].0, three[index].1.clone(), before[index])
        }))
    };
    let (mut last, place) = (read(table, usual), if timeline.is_some() { "at" } else { "along" });
    let names = [place, three[0].0, three[1].0, three[2].0];
    let entries = match timeline {
        Some(timeline) => timeline.read(&table.list("keys"), |key| key.expecting("a key", &names)),
        None => {
            let (mut before, most) = (-1.0, if period.is_some() { 0.999 } else { 1.0 });
            let keys = table
                .list("keys")
                .into_iter()
                .take(MAX_ENTRIES)
                .filter_map(|key| key.table())
                .map(|key| key.expecting("a key", &names));
            let mut along = |value: Value<'_>| {
                let along = value.number_in(0.0..=most)?;
                if along <= std::mem::replace(&mut before, along) {
                    value.error("out-of-order", "each key must be further `along` than the one above it");
                    return None;
                }
                Some(along)
            };
            keys.map(|key| (key.require(place).and_then(&mut along), key)).collect()
        }
    };
    let keys = entries.iter().filter_map(|(at, key)| {
        last = read(key, last);
        Some(((*at)?, last))
    });
    let mut keys: Vec<_> = keys.collect();
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    if keys.is_empty() { Numbers::Fixed(last) } else { Numbers::Keyed(Curve::new(&keys, period)) }
}

fn anchor(value: Value<'_>, cast: &mut Cast<'_>) -> Option<Anchor> {
    if value.is_text() {
        cast.subject(value).map(Anchor::Role)
    } else {
        value.coordinates::<3>().map(|point| Anchor::Point(DVec3::from(point).as_vec3()))
    }
}

fn curve(table: &Table<'_>) -> Option<Nurbs> {
    let list = |key, range: RangeInclusive<f64>| {
        table.get(key).map(|list| list.list()?.iter().map(|it| it.number_in(range.clone())).collect::<Option<Vec<_>>>())
    };
    let (weights, knots) = (list("weights", 0.001..=1000.0), list("knots", -1e6..=1e6));
    let degree = table.get("degree").map(|degree| degree.whole_in(1..=MAX_DEGREE as u64).map(|degree| degree as usize));
    let value = table.require("points")?;
    let points: Vec<_> = value.list()?.iter().map(|point| point.coordinates::<3>().map(DVec3::from)).collect();
    let points: Vec<_> = points.into_iter().collect::<Option<_>>()?;
    if [&weights, &knots].contains(&&Some(None)) || degree == Some(None) {
        return None;
    }
    let curve = if points.len() > MAX_ENTRIES {
        Err(format!("a curve has at most {MAX_ENTRIES} points"))
    } else {
        Nurbs::new(&points, weights.flatten(), degree.flatten(), knots.flatten())
    };
    curve.map_err(|why| value.error("bad-rail", why)).ok()
}

fn weights(table: &Table<'_>, cast: &mut Cast<'_>) -> Option<Vec<(Role, f32)>> {
    let (others, weights) = (roles(table.require("subjects")?, 1..=256, cast)?, table.list("weights"));
    if let Some(list) = table.get("weights").filter(|list| list.is_list() && weights.len() != others.len()) {
        list.error("bad-value", format!("`weights` needs one number for each of the {} in `subjects`", others.len()));
    }
    let weights =
        weights.iter().map(|weight| weight.number_in(0.0..=1.0).unwrap_or(0.0) as f32).chain(std::iter::repeat(0.5));
    Some(others.into_iter().zip(weights).collect())
}

fn levels(table: &Table<'_>, cast: &mut Cast<'_>) -> Option<Vec<(Role, f32)>> {
    let list = table.require("levels")?;
    let levels: Vec<_> = list.list()?.into_iter().map(|level| roles(level, 1..=256, cast)).collect();
    if !(1..=16).contains(&levels.len()) {
        list.error("bad-value", "`levels` must have from 1 to 16 entries, the most important first");
    }
    Some(
        levels
            .into_iter()
            .zip(0u8..16)
            .flat_map(|(roles, level)| roles.into_iter().flatten().map(move |role| (role, level.into())))
            .collect(),
    )
}

fn read_zones(list: Value<'_>, length: Option<Seconds>, cast: &mut Cast<'_>) -> Option<Vec<Zone>> {
    let entries = list.list()?;
    if !(1..=MAX_ZONES).contains(&entries.len()) {
        list.error("limit", format!("a shot has from 1 to {MAX_ZONES} zones"));
        return None;
    }
    let read = |(index, entry): (usize, &Value<'_>)| {
        let table = entry.table()?;
        let kind = table.require("kind")?.choice(&kinds().map(|kind| (kind, kind)).collect::<Vec<_>>())?;
        let table = table.expecting("this zone", &[&ZONE_KEYS[..], &rig_keys(kind)].concat());
        let (rig, toward) =
            (read_rig(kind, &table, length, cast), table.get("toward").and_then(|value| anchor(value, cast)));
        table
            .get("lean")
            .filter(|_| table.get("toward").is_none())
            .inspect(|lean| lean.error("missing-key", "`lean` needs `toward`: a name or a point"));
        let lean = toward.map(|toward| (toward, number(&table, "lean", 0.0..=1.0, 0.3)));
        let region = match ["region", "from", "to"].into_iter().find_map(|key| table.get(key)).filter(|_| index == 0) {
            Some(place) => {
                place.error("conflict", "the first zone is the camera for everywhere else, so it has no region");
                return None;
            }
            None if index == 0 => None,
            None => Some(match table.one_of(&["region", "from"])? {
                ("region", name) => corners(&cast.region(name)?)?,
                _ => corners(&table)?,
            }),
        };
        Some(Zone { rig: rig?, region, lean })
    };
    entries.iter().enumerate().map(read).collect::<Vec<_>>().into_iter().collect()
}

fn corners(table: &Table<'_>) -> Option<[Vec2; 2]> {
    let [a, b] =
        ["from", "to"].map(|key| table.require(key)?.coordinates::<2>().map(|[x, z]| Vec2::new(x as f32, z as f32)));
    Some([a?.min(b?), a?.max(b?)])
}
