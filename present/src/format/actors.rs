//! `actors`: those who exist only on the screens that watch a scene.

use glam::DVec2;

use super::cast::Cast;
use super::key::{Key, Shape};
use super::table::TableFormat;
use crate::Heading;
use crate::limits::MAX_ACTORS;
use crate::read::{Table, Value};
use crate::scene::{Actor, Troupe};

const NAME: Key =
    Key::new("name", Shape::Text, "A name of its own, or for a double that of the unit or the role.").required();
const KIND: Key =
    Key::new("kind", Shape::Text, "What it is, in the game's own word. Only a double can do without.").suggested();
const AT: Key =
    Key::new("at", Shape::Place, "Where it stands at first.").suggested().or_else("for a double, where its unit is");
const HEADING: Key = Key::new("heading", Shape::ANGLE, "Where it faces at first: 0 is north and 90 east.")
    .or_else("0, or for a double its unit's");
const DOUBLE: Key =
    Key::new("double", Shape::Flag, "Whether it stands in for a real unit, which is hidden meanwhile.").or_flag(false);
const MODEL: Key = Key::new(
    "model",
    Shape::Text,
    "A glTF file in the `--assets` folder to draw it with, or the name of one of the map's `models`.",
);
const ACTOR: TableFormat = TableFormat::new("actor", "an actor", &[&[NAME, KIND, AT, HEADING, DOUBLE, MODEL]]);

pub(super) const ACTORS: Key = Key::new(
    "actors",
    Shape::List(&Shape::Table(&ACTOR), 0, MAX_ACTORS),
    "Figures that exist only on the screens that are watching. They are filmed like any subject.",
)
.since_0_2();

pub(super) fn read(scene: &Table<'_>, cast: &mut Cast<'_>) -> Troupe {
    let mut troupe = Troupe::default();
    for table in ACTORS.limited_list(scene).into_iter().filter_map(|actor| ACTOR.table(actor)) {
        let is_double = DOUBLE.flag(&table);
        let get = |key: &Key| if is_double { key.get(&table) } else { key.required().get(&table) };
        let actor = Actor {
            is_double,
            kind: get(&KIND).and_then(|kind| read_kind(kind, cast)),
            model: MODEL.get(&table).and_then(|model| Some((super::paths::asset(model)?, model.place()))),
            at: get(&AT).and_then(|at| at.coordinates()).map(|at| DVec2::from(at).as_vec2()),
            heading: HEADING.given_number(&table).map(|degrees| Heading::from_degrees(degrees as f32)),
        };
        let Some(value) = NAME.get(&table) else { continue };
        let Some(name) = (if is_double { cast.subject(value) } else { cast.add_actor(value) }) else { continue };
        let spelling = cast.name_of(name);
        if troupe.actors.contains_key(spelling) {
            value.error("duplicate", format!("this scene has an actor named `{spelling}` already"));
            continue;
        }
        if is_double {
            troupe.doubles.push(troupe.parts.len());
        }
        troupe.actors.insert(spelling.into(), troupe.parts.len());
        troupe.part(name).actor = Some(actor);
    }
    troupe
}

fn read_kind(value: Value<'_>, cast: &Cast<'_>) -> Option<String> {
    let Some(kinds) = cast.actor_kinds else { return value.name() };
    Some(kinds.spellings()[value.name_in("kind of actor", kinds)?].clone())
}
