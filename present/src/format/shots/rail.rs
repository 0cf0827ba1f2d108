//! `rail`: a curve that carries the camera along beside its subject.

use glam::DVec3;

use super::common::FOV;
use super::rigs::{self, AS_BEFORE, HEIGHT};
use super::{Reader, ShotKind, ShotReading};
use crate::camera::nurbs::{MAX_DEGREE, Nurbs};
use crate::format::key::{Key, Shape};
use crate::format::table::TableFormat;
use crate::limits::MAX_ENTRIES;
use crate::read::Table;
use crate::rig::Rig;
use crate::rig::rail::Rail;

const POINTS: Key = Key::new(
    "points",
    Shape::List(&Shape::Point, 2, MAX_ENTRIES),
    "The control points. A curve that ends where it starts is a loop.",
)
.required();
const DEGREE: Key = Key::new("degree", Shape::Whole(1, MAX_DEGREE as u64), "1 goes straight from point to point.")
    .or_else("3, or less with under four points")
    .with_example(3.0);
const WEIGHTS: Key =
    Key::new("weights", Shape::List(&Shape::Number(0.001, 1000.0), 2, MAX_ENTRIES), "One weight for each point.")
        .or_else("1 each");
const KNOTS: Key = Key::new("knots", Shape::List(&Shape::Number(-1e6, 1e6), 0, usize::MAX), "The knot vector.")
    .or_else("even, with the curve ending on its outer points");
const CURVE_KEYS: &[Key] = &[POINTS, DEGREE, WEIGHTS, KNOTS];
const DRIVE_CURVE: TableFormat = TableFormat::new("drive curve", "a drive curve", &[CURVE_KEYS]);
const DRIVE: Key = Key::new(
    "drive",
    Shape::Table(&DRIVE_CURVE),
    "A second curve. The subject's nearest point is taken on it, and the camera goes as far along the rail.",
);

const AVOID: Key = Key::new(
    "avoid",
    Shape::Flag,
    "Whether the camera leaves the rail to come in front of props, and to look over hills.",
)
.or_flag(false)
.since_0_2();

const NUMBERS: [Key; 3] = [
    HEIGHT.with_help("How high the camera is above the rail, in tiles.").or_number(0.0),
    Key::new("boom", Shape::Number(-5.0, 0.95), "The share of the way from there to the subject.").or_number(0.0),
    FOV.or_number(45.0),
];
const ALONG: Key = Key::new("along", Shape::Number(0.0, 1.0), "How far along the rail it is.").required();
const KEY: TableFormat = TableFormat::new(
    "rail key",
    "a key",
    &[&[ALONG, NUMBERS[0].or_else(AS_BEFORE), NUMBERS[1].or_else(AS_BEFORE), NUMBERS[2].or_else(AS_BEFORE)]],
);
const KEYS: Key = Key::new(
    "keys",
    Shape::List(&Shape::Table(&KEY), 0, MAX_ENTRIES),
    "Changes to `height`, `boom` and `fov` along the rail.",
);

pub(super) const KIND: ShotKind = ShotKind {
    name: "rail",
    what: "this shot",
    help: "A NURBS curve carries the camera, which eases toward the point nearest the subject.",
    keys: &[CURVE_KEYS, &[DRIVE, AVOID], &NUMBERS, &[KEYS]],
    read: Reader::Rig(read),
};

fn read(table: &Table<'_>, _: &mut ShotReading<'_, '_>) -> Option<Rig> {
    let drive = DRIVE.get(table).and_then(|drive| curve(&DRIVE_CURVE.table(drive)?));
    let curve = curve(table);
    let is_loop = curve.as_ref().is_some_and(|curve| curve.is_closed);
    let numbers = rigs::keyed(&NUMBERS, table, &keys(table, is_loop), is_loop.then_some(1.0));
    Some(Rig::Rail(Box::new(Rail { curve: curve?, drive, numbers, avoids: AVOID.flag(table) })))
}

/// Each key, with its place if that is good.
fn keys<'d>(table: &Table<'d>, is_loop: bool) -> Vec<(Option<f64>, Table<'d>)> {
    let mut keys = Vec::new();
    let mut before = -1.0;
    for key in KEYS.list(table).into_iter().take(MAX_ENTRIES).filter_map(|key| KEY.table(key)) {
        let along = ALONG.get(&key).and_then(|value| {
            // The end of a loop is its start.
            let along = if is_loop { value.number_in(0.0..=0.999) } else { ALONG.number_of(value) }?;
            if along <= std::mem::replace(&mut before, along) {
                value.error("out-of-order", "each key must be further `along` than the one above it");
                return None;
            }
            Some(along)
        });
        keys.push((along, key));
    }
    keys
}

fn curve(table: &Table<'_>) -> Option<Nurbs> {
    // Each of these three is `Some(None)` after an error.
    let [weights, knots] = [WEIGHTS, KNOTS].map(|key| {
        key.get(table).map(|list| list.list()?.iter().map(|item| key.number_of(*item)).collect::<Option<Vec<_>>>())
    });
    let degree = DEGREE.get(table).map(|degree| DEGREE.whole_of(degree).map(|degree| degree as usize));
    let value = POINTS.get(table)?;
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
