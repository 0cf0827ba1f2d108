//! A map's hints for the follow camera. They are presentation, so the simulation never sees them.

use intercut_present::format::{Key, Shape, TableFormat};
use intercut_present::read::Table;
use intercut_present::{Heading, Hint};
use intercut_sim::skirmish::{Map, Terrain};

use super::reader::{AT, place, tables};
use crate::reference::world::{floats, on_ground};

const MAX_HINTS: usize = 1024;

const RANGE: Key =
    Key::new("range", Shape::Number(0.0, 2000.0), "How far off it starts to count, in tiles.").or_number(20.0);
const HEIGHT: Key =
    Key::new("height", Shape::Number(-100.0, 1000.0), "How high above the ground it is.").or_number(1.0);
const AXIS: Key =
    Key::new("axis", Shape::ANGLE, "A heading to line up with, as in a corridor. Without it, the hint is a goal.");
const HINT: TableFormat = TableFormat::new("hint", "a hint", &[&[AT, RANGE, HEIGHT, AXIS]]);
pub(super) const HINTS: Key =
    Key::new("hints", Shape::List(&Shape::Table(&HINT), 0, MAX_HINTS), "Hints for the follow camera.");

/// The hints, and after them each named prop as a landmark.
pub(crate) fn read(root: &Table<'_>, map: &Map) -> Vec<Hint> {
    let terrain = Terrain::new(map);
    let point = |at, height: f32| [floats(at).x, on_ground(at, &terrain).y + height, floats(at).y];
    let hints = tables(root, &HINTS);
    let hints = hints.iter().filter_map(|hint| {
        let range = RANGE.number(hint) as f32;
        let axis = AXIS.given_number(hint).map(|axis| axis as f32);
        let height = HEIGHT.number(hint) as f32;
        let at = point(place(AT.get(hint)?, map)?, height);
        Some(axis.map_or(Hint::goal(at, range), |axis| Hint::axis(at, range, Heading::from_degrees(axis))))
    });
    let named = map.props.iter().filter(|prop| prop.name.is_some()).take(MAX_HINTS);
    hints.chain(named.map(|prop| Hint::landmark(point(prop.at, 2.0)))).collect()
}
