//! A map's hints for the follow camera. They are presentation, so the simulation never sees them.

use intercut_present::read::Table;
use intercut_present::{Heading, Hint};
use intercut_sim::skirmish::{Map, Terrain};

use super::reader::{place, tables};
use crate::world::{floats, on_ground};

const MAX_HINTS: usize = 1024;

/// The hints, and after them each named prop as a landmark.
pub(crate) fn read(root: &Table<'_>, map: &Map) -> Vec<Hint> {
    let terrain = Terrain::new(map);
    let point = |at, height: f32| [floats(at).x, on_ground(at, &terrain).y + height, floats(at).y];
    let hints = tables(&root.list("hints"), MAX_HINTS, "a hint", &["at", "range", "height", "axis"]);
    let hints = hints.iter().filter_map(|hint| {
        let number = |key, range| hint.get(key)?.number_in(range).map(|number| number as f32);
        let (range, axis) = (number("range", 0.0..=2000.0).unwrap_or(20.0), number("axis", -3600.0..=3600.0));
        let height = number("height", -100.0..=1000.0).unwrap_or(1.0);
        let at = point(place(hint.require("at")?, map)?, height);
        Some(axis.map_or(Hint::goal(at, range), |axis| Hint::axis(at, range, Heading::from_degrees(axis))))
    });
    let named = map.props.iter().filter(|prop| prop.name.is_some()).take(MAX_HINTS);
    hints.chain(named.map(|prop| Hint::landmark(point(prop.at, 2.0)))).collect()
}
