//! `shots`: the keys that every shot has. Each kind's own are in `format::shots`.

use crate::camera::shake::Shake;
use crate::filming::shot::{FocusOn, Shot};
use crate::format::draft::Draft;
use crate::format::key::{Among, Key, Shape};
use crate::format::shots::{Coverage, KINDS, ShotKind, ShotReading, pacing};
use crate::format::table::{Kind, TableFormat, expecting};
use crate::format::timeline::{AT, Timeline};
use crate::format::track::{Extent, TextOf, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::{Finding, Table, Value};
use crate::time::Seconds;

const AMOUNT: Key = Key::new("amount", Shape::Number(0.0, 10.0), "How far it turns, in degrees.").required();
const SPEED: Key = Key::new("speed", Shape::Number(0.1, 30.0), "How many times a second it turns.").or_number(8.0);
const SEED: Key = Key::new("seed", Shape::Whole(0, 1_000_000_000), "Another seed gives another shake.").or_number(0.0);
const SHAKE_TABLE: TableFormat = TableFormat::new("shake", "a shake", &[&[AMOUNT, SPEED, SEED]]);

const KIND: Key = Key::new("kind", Shape::Kind, "The kind of shot, which gives it its other keys.").required();
const BLEND: Key =
    Key::new("blend", Shape::TIME, "The seconds over which the camera moves into it, in place of a cut.")
        .or_number(0.0);
const SHAKE: Key = Key::new(
    "shake",
    Shape::Either(&[AMOUNT.shape, Shape::Table(&SHAKE_TABLE)]),
    "The degrees by which the camera shakes, the same way on every machine.",
);
const FOCUS: Key = Key::new(
    "focus",
    Shape::Either(&[Shape::Name(Among::Subjects), Shape::Point, Shape::Number(0.1, 10_000.0), Shape::Flag]),
    "What is sharp: a name, a point or a distance. With `false`, everything is.",
)
.or_else("whoever the shot is of, and for a path everything")
.since_0_2();
const APERTURE: Key =
    Key::new("aperture", Shape::Number(0.0, 1.0), "The width of the lens's opening, in tiles. A wider one blurs more.")
        .or_number(0.03)
        .since_0_2();
const COMMON_KEYS: &[Key] = &[AT, KIND, BLEND, SHAKE, FOCUS, APERTURE];
const SHOT: TableFormat = TableFormat { kinds, ..TableFormat::new("shot", "a shot", &[COMMON_KEYS]) };

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "shots",
        Shape::List(&Shape::Table(&SHOT), 0, MAX_ENTRIES),
        "The cameras. Each shot lasts until the next, and until the first the player's own view stays.",
    ),
    extent: Extent::UntilNext,
    label,
    new_entry: |_| vec![(KIND.name, "path".into())],
    read,
};

fn kinds() -> Vec<Kind> {
    let offered =
        |kind: &ShotKind| kind.shot_keys().into_iter().filter(|key| !matches!(key.shape, Shape::Refused)).collect();
    KINDS.iter().map(|kind| Kind { name: kind.name, help: kind.help, keys: offered(kind) }).collect()
}

fn label(text_of: TextOf<'_>) -> [String; 2] {
    let of_whom = ["subject", "between", "subjects"].into_iter().map(text_of).find(|names| !names.is_empty());
    [text_of(KIND.name).trim().to_lowercase(), of_whom.unwrap_or_default()]
}

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = draft.timeline("shot");
    let entries = timeline.read(entries, |table| table);
    let mut has_errors = false;
    for (index, (at, table)) in entries.iter().enumerate() {
        let next = entries.get(index + 1);
        let until = next.map_or(draft.end, |next| next.0);
        let blend = BLEND.seconds(table);
        let pacing = pacing::TIME.get(table).and_then(pacing::read).unwrap_or_default();
        let shake = SHAKE.get(table).and_then(shake);
        let focus = FOCUS.get(table).and_then(|value| focus(value, draft)).unwrap_or(FocusOn::Subject);
        let aperture = APERTURE.number(table) as f32;
        let (Some(coverage), Some(at)) = (read_kind(table, *at, until, draft), *at) else {
            has_errors = true;
            continue;
        };
        if let Some((value, blend)) = blend {
            Timeline { entry: "blend", ..timeline.clone() }.check_span(
                value,
                at,
                at + blend,
                next.and_then(|next| next.0),
            );
        }

        let ends: Vec<_> = coverage.cameras.iter().skip(1).map(|next| next.0).chain(until).collect();
        for (number, (start, camera)) in coverage.cameras.into_iter().enumerate() {
            let length = ends.get(number).unwrap_or(&f64::INFINITY) - start;
            let blend = if start == at { blend.map_or(0.0, |blend| blend.1) } else { coverage.smooth };
            let blend = (blend.min(length) * 1000.0).round() / 1000.0;
            let last = draft.shots.last();
            let glides = camera.keeps_own_angle() && last.is_none_or(|last| last.camera.keeps_own_angle());
            let cuts = last.map_or(0, |last| last.cuts) + u32::from(start > 0.0 && blend == 0.0 && !glides);
            let place = table.place();
            draft.shots.push(Shot {
                at: start,
                blend,
                cuts,
                camera,
                length,
                pacing,
                shake,
                focus,
                aperture,
                entry: index,
                place,
            });
        }
    }
    // A conversation takes the framing of each line that it covers.
    for line in draft.lines.iter().filter(|line| !has_errors && line.framing.is_some()) {
        let message = "`framing` works only on the dialogue of someone in a `conversation` shot";
        draft.errors.push(Finding::error("conflict", message, line.place.clone()));
    }
}

fn read_kind(
    table: &Table<'_>,
    at: Option<Seconds>,
    until: Option<Seconds>,
    draft: &mut Draft<'_>,
) -> Option<Coverage> {
    let kind: &ShotKind = KIND.choice(table, &KINDS.iter().map(|kind| (kind.name, *kind)).collect::<Vec<_>>())?;
    let table = expecting(table.clone(), kind.what, COMMON_KEYS.iter().chain(&kind.shot_keys()));
    kind.read_shot(&table, &mut ShotReading { at, until, draft })
}

fn focus(value: Value<'_>, draft: &mut Draft<'_>) -> Option<FocusOn> {
    if value.is_flag() {
        Some(if value.flag()? { FocusOn::Subject } else { FocusOn::Everything })
    } else if value.is_text() || value.is_list() {
        draft.cast.anchor(value).map(FocusOn::Anchor)
    } else {
        FOCUS.number_of(value).map(|distance| FocusOn::Distance(distance as f32))
    }
}

/// Its degrees, or a table with its `amount`.
fn shake(value: Value<'_>) -> Option<Shake> {
    if !value.is_table() {
        let degrees = AMOUNT.number_of(value)? as f32;
        return Some(Shake { degrees, speed: SPEED.default_number(), seed: SEED.default_number() as u64 });
    }
    let table = SHAKE_TABLE.table(value)?;
    let (speed, seed) = (SPEED.number(&table), SEED.whole(&table));
    Some(Shake { degrees: AMOUNT.given_number(&table)? as f32, speed, seed })
}
