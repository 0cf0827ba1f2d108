//! `acts`: who walks, who looks where, and which clip plays.

use glam::DVec2;

use crate::format::cast::{ANCHOR, Cast};
use crate::format::draft::Draft;
use crate::format::key::{Among, Key, Shape};
use crate::format::parts::CONDITIONS;
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, Timeline, UNTIL};
use crate::format::track::{Extent, NewEntry, TextOf, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::{Table, Value};
use crate::scene::{Act, Part, Route};
use crate::time::{INSTANT, shown};

const WHO: Key = Key::new("who", Shape::Name(Among::Subjects), "An actor, a role, a unit or a group.").required();
const WALK: Key = Key::new(
    "walk",
    Shape::List(&Shape::Place, 1, MAX_ENTRIES),
    "The places that an actor walks through, at a steady speed. It arrives at `until`.",
);
const LOOK: Key = Key::new("look", ANCHOR, "Whom or what they look at.");
const PLAY: Key = Key::new("play", Shape::Text, "The name of a clip, in the game's own word.");
const LASTS_UNTIL: Key = UNTIL.or_else("the next of its kind");
const ACT: TableFormat = TableFormat::new("act", "an act", &[&[AT, WHO, WALK, LOOK, PLAY, LASTS_UNTIL], CONDITIONS]);

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "acts",
        Shape::List(&Shape::Table(&ACT), 0, MAX_ENTRIES),
        "What actors and units do on the screen. An act needs `walk`, `look` or `play`.",
    )
    .since_0_2(),
    extent: Extent::Until,
    label,
    new_entry,
    read,
};

fn label(text_of: TextOf<'_>) -> [String; 2] {
    let (clip, gaze) = (text_of(PLAY.name), text_of(LOOK.name));
    let what = match (clip.is_empty(), gaze.is_empty()) {
        (false, _) => clip,
        (true, false) => format!("looks at {gaze}"),
        (true, true) => String::new(),
    };
    [text_of(WHO.name), what]
}

fn new_entry(new: &NewEntry<'_>) -> Vec<(&'static str, String)> {
    let who = new.picked.map(String::from).or(new.before.map(|before| before(WHO.name)));
    who.map(|who| (WHO.name, who)).into_iter().chain([(PLAY.name, "nod".into())]).collect()
}

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = Timeline { may_coincide: true, ..draft.timeline("act") };
    for (at, table) in timeline.read(entries, |table| ACT.check(table)) {
        let who = WHO.get(&table).and_then(|who| draft.cast.subject(who));
        let until = if WALK.get(&table).is_some() { UNTIL.required() } else { UNTIL }.get(&table);
        let until = until.zip(at).and_then(|(until, at)| timeline.until(until, at));
        let route = route(&table);
        let gaze = LOOK.get(&table).and_then(|look| draft.cast.anchor(look));
        let clip = PLAY.get(&table).and_then(|clip| clip.name());
        let conditions = draft.parts.conditions(&table);
        if [WALK, LOOK, PLAY].iter().all(|key| key.get(&table).is_none()) {
            table.one_of(&[WALK.name, LOOK.name, PLAY.name]);
        }

        let (Some(at), Some(who)) = (at, who) else { continue };
        let part = draft.troupe.part(who);
        part.looks.extend(gaze.map(|what| Act { at, until, conditions, what }));
        part.clips.extend(clip.map(|what| Act { at, until, conditions, what }));
        if let Some((what, value)) = route.zip(WALK.get(&table)) {
            add_walk(part, Act { at, until, conditions, what }, value, &draft.cast);
        }
    }
}

fn route(act: &Table<'_>) -> Option<Route> {
    let places: Vec<_> = WALK.limited_list(act).iter().map(Value::coordinates::<2>).collect();
    let places: Vec<_> = places.into_iter().collect::<Option<_>>()?;
    (!places.is_empty()).then(|| Route::through(places.into_iter().map(|place| DVec2::from(place).as_vec2())))
}

fn add_walk(part: &mut Part, walk: Act<Route>, value: Value<'_>, cast: &Cast<'_>) {
    let name = cast.name_of(part.name);
    let last = part.walks.iter().rfind(|last| !last.conditions.exclude(walk.conditions));
    if part.actor.is_none() {
        value.error(
            "conflict",
            format!(
                "only an actor can walk, since a scene cannot move `{name}` in the game. \
                 Give them a double: add {{ name = \"{name}\", double = true }} to `actors`"
            ),
        );
    } else if let Some(until) = last.and_then(|last| last.until).filter(|until| *until > walk.at + INSTANT) {
        let (at, until) = (shown(walk.at), shown(until));
        value.error("overlap", format!("this walk starts at {at}, but `{name}` is still walking until {until}"));
    } else if walk.until.is_some() {
        part.walks.push(walk);
    }
}
