//! Reads a scene's shots.

use super::cast::Cast;
use super::coverage::Conversation;
use super::shot::{Framed, Group, Kind, Role, Shot};
use super::timing::{self, Timeline};
use super::{Line, rig_reader};
use crate::camera::action::Side;
use crate::camera::framing::{Framing, Tweak};
use crate::camera::group::Style;
use crate::camera::path::Path;
use crate::camera::shake::Shake;
use crate::read::{Finding, Table, Value};
use crate::{Pacing, Pose, Seconds, TimeCurve};

pub(super) const COMMON_KEYS: [&str; 4] = ["at", "kind", "blend", "shake"];
/// The seconds that a move takes for `smooth = true`.
const SMOOTH: Seconds = 0.9;

enum Entry {
    Shot(Kind),
    Conversation(Conversation),
}

/// A conversation's shots are made from `lines`. Errors that lie in those go to `errors`.
pub(super) fn read(
    entries: &[Value<'_>],
    end: Option<Seconds>,
    lines: &mut [Line],
    cast: &mut Cast<'_>,
    errors: &mut Vec<Finding>,
) -> Vec<Shot> {
    let timeline = Timeline::in_scene("shot", end);
    let entries = timeline.read(entries, |table| table);
    let mut shots: Vec<Shot> = Vec::new();
    let mut is_sound = true;
    for (index, (at, table)) in entries.iter().enumerate() {
        let until = entries.get(index + 1).map_or(end, |next| next.0);
        let blend = table.get("blend").and_then(|value| Some((value, timing::seconds(value)?)));
        let (pacing, shake) =
            (table.get("time").and_then(pacing).unwrap_or_default(), table.get("shake").and_then(shake));
        let (Some(entry), Some(at)) = (read_entry(table, until.zip(*at).map(|(until, at)| until - at), cast), *at)
        else {
            is_sound = false;
            continue;
        };
        blend.inspect(|(value, blend)| {
            Timeline { entry: "blend", ..timeline }.check_span(
                *value,
                at,
                at + blend,
                until.filter(|_| index + 1 < entries.len()),
            )
        });
        let until = until.unwrap_or(f64::INFINITY);
        let (kinds, smooth) = match entry {
            Entry::Shot(kind) => (vec![(at, kind)], 0.0),
            Entry::Conversation(conversation) => {
                (conversation.cover([at, until], lines, cast, errors), conversation.smooth)
            }
        };
        let ends: Vec<_> = kinds.iter().skip(1).map(|next| next.0).chain([until]).collect();
        for ((start, kind), until) in kinds.into_iter().zip(ends) {
            let blend = if start == at { blend.map_or(0.0, |blend| blend.1) } else { smooth };
            let blend = (blend.min(until - start) * 1000.0).round() / 1000.0;
            let cuts = shots.last().map_or(0, |last| last.cuts) + u32::from(start > 0.0 && blend == 0.0);
            shots.push(Shot {
                at: start,
                blend,
                cuts,
                kind,
                length: until - start,
                pacing,
                shake,
                entry: index,
                place: table.place(),
            });
        }
    }
    let unused = lines.iter().filter(|line| is_sound && line.framing.is_some());
    errors.extend(unused.map(|line| {
        Finding::error(
            "conflict",
            "`framing` works only on the dialogue of someone in a `conversation` shot",
            line.place.clone(),
        )
    }));
    shots
}

fn read_entry(table: &Table<'_>, length: Option<Seconds>, cast: &mut Cast<'_>) -> Option<Entry> {
    let names = ["path", "conversation", "group"]
        .into_iter()
        .chain(Framing::ALL.map(Framing::name))
        .chain(rig_reader::kinds())
        .chain(["zones", "director"]);
    let kind = table.require("kind")?.choice(&names.map(|name| (name, name)).collect::<Vec<_>>())?;
    let expecting = |what, keys: &[&str]| table.clone().expecting(what, &[&COMMON_KEYS, keys].concat());
    Some(match (kind, Framing::ALL.into_iter().find(|framing| framing.name() == kind)) {
        ("path", _) => Entry::Shot(Kind::Path(read_path(&expecting("a path", &["keys", "period", "time"]), length)?)),
        ("conversation", _) => {
            let table = expecting("a conversation", &["between", "side", "smooth"]);
            let smooth = table
                .get("smooth")
                .and_then(|it| if it.is_flag() { it.flag()?.then_some(SMOOTH) } else { timing::seconds(it) });
            let side = side(&table);
            Entry::Conversation(Conversation {
                members: roles(table.require("between")?, 2..=256, cast)?,
                side,
                smooth: smooth.unwrap_or(0.0),
            })
        }
        ("group", _) => Entry::Shot(Kind::Group(read_group(
            &expecting("a group shot", &["subjects", "size", "side", "fov"]),
            cast,
        )?)),
        (_, Some(framing)) => Entry::Shot(Kind::Framed(read_framed(
            framing,
            &expecting("this shot", &["subject", "between", "side", "fov", "rise"]),
            cast,
        )?)),
        ("director", _) => Entry::Shot(Kind::Directed(rig_reader::read_directed(table, cast)?)),
        _ => Entry::Shot(Kind::Followed(rig_reader::read_followed(kind, table, length, cast)?)),
    })
}

fn side(table: &Table<'_>) -> Option<Side> {
    let value = table.get("side")?;
    match value.number_in(-1e9..=1e9)? {
        1.0 => Some(Side::FirstOnLeft),
        -1.0 => Some(Side::FirstOnRight),
        _ => {
            value.error("bad-value", "`side` must be 1 or -1");
            None
        }
    }
}

fn fov(table: &Table<'_>) -> Option<f32> {
    table.get("fov")?.number_in(1.0..=150.0).map(|fov| fov as f32)
}

/// A list of different names, or one name alone.
pub(super) fn roles(list: Value<'_>, count: std::ops::RangeInclusive<usize>, cast: &mut Cast<'_>) -> Option<Vec<Role>> {
    let names = if list.is_text() { vec![list] } else { list.list()? };
    if !count.contains(&names.len()) {
        let wanted = if count.start() == count.end() {
            count.start().to_string()
        } else {
            format!("from {} to {}", count.start(), count.end())
        };
        list.error("bad-value", format!("`{}` must have {wanted} names here, and has {}", list.key(), names.len()));
        return None;
    }
    let roles: Vec<_> = names.iter().map(|name| cast.subject(*name)).collect();
    if let Some(twice) =
        (0..roles.len()).find(|index| roles[*index].is_some() && roles[..*index].contains(&roles[*index]))
    {
        names[twice].error("duplicate", format!("this name is in `{}` twice", list.key()));
        return None;
    }
    roles.into_iter().collect()
}

fn read_group(table: &Table<'_>, cast: &mut Cast<'_>) -> Option<Group> {
    let size =
        table.get("size").and_then(|size| size.number_in(0.05..=1.0)).map_or(Style::default().size, |size| size as f32);
    let style = Style { size, fov_degrees: fov(table).unwrap_or(Style::default().fov_degrees) };
    Some(Group { side: side(table), style, roles: roles(table.require("subjects")?, 1..=256, cast)? })
}

fn read_framed(framing: Framing, table: &Table<'_>, cast: &mut Cast<'_>) -> Option<Framed> {
    let rise = table.get("rise").and_then(|rise| rise.number_in(-30.0..=60.0)).unwrap_or(0.0) as f32;
    let (side, tweak) = (side(table), Tweak { rise, fov_degrees: fov(table), ..Tweak::default() });
    if let (Framing::PointOfView, Some(rise)) = (framing, table.get("rise")) {
        rise.error("conflict", "a `point_of_view` is at its subject's eyes, so it has no `rise`");
    }
    let can_be_alone = matches!(framing, Framing::Single | Framing::CloseUp | Framing::Wide);
    let between = if can_be_alone { table.get("between") } else { Some(table.require("between")?) };
    let subject =
        if framing.shows_both() && between.is_some() { table.get("subject") } else { Some(table.require("subject")?) };
    let (role, between) = (subject.map(|name| cast.subject(name)), between.map(|list| roles(list, 2..=2, cast)));
    let between = match between {
        Some(roles) => roles?.try_into().ok()?,
        None => [role??; 2],
    };
    let role = role.unwrap_or(Some(between[0]))?;
    let Some(index) = between.iter().position(|member| *member == role) else {
        subject?.error("conflict", "`subject` must be one of the two in `between`");
        return None;
    };
    // A point of view is named for whose eyes it looks through, and shows the other.
    let shown = if framing == Framing::PointOfView { between[1 - index] } else { role };
    Some(Framed { tweak, ..Framed::new(framing, between, shown, side, cast) })
}

fn read_path(table: &Table<'_>, length: Option<Seconds>) -> Option<Path> {
    let period = table.get("period").and_then(timing::duration);
    let timeline = match period {
        Some(_) => Timeline { within: "loop", ..Timeline::in_scene("key", period) },
        None => Timeline { within: "shot", may_touch_end: true, ..Timeline::in_scene("key", length) },
    };
    let list = table.require("keys")?;
    let entries = timeline.read(&list.list()?, |key| key.expecting("a key", &["at", "eye", "target", "fov", "roll"]));
    if entries.is_empty() {
        list.error("bad-value", "a path needs at least one key");
    }
    let mut fov_degrees = 45.0;
    let keys = entries.iter().filter_map(|(at, key)| {
        let [eye, target] =
            ["eye", "target"].map(|name| Some(key.require(name)?.coordinates::<3>()?.map(|part| part as f32)));
        fov_degrees = fov(key).unwrap_or(fov_degrees);
        let roll = key.get("roll").and_then(|roll| roll.number_in(-3600.0..=3600.0)).unwrap_or(0.0);
        if eye.is_some() && eye == target {
            key.error("bad-value", "this key's eye is on its target, so it looks nowhere");
        }
        Some(((*at)?, Pose::new(eye?, target?, fov_degrees).with_roll(roll as f32)))
    });
    let keys: Vec<_> = keys.collect();
    (!keys.is_empty()).then(|| Path::new(&keys, period))
}

/// A curve's name, or a table with its `kind`.
fn pacing(value: Value<'_>) -> Option<TimeCurve> {
    if value.is_text() {
        return TimeCurve::new(value.choice(Pacing::NAMED)?, TimeCurve::USUAL_AMOUNT);
    }
    let table = value.table()?.expecting("a time curve", &["kind", "amount", "step"]);
    let amount = table.get("amount").and_then(|amount| amount.number_in(0.0..=TimeCurve::MAX_AMOUNT));
    let step = table.get("step").and_then(timing::duration).map(std::time::Duration::from_secs_f64);
    let curve =
        TimeCurve::new(table.require("kind")?.choice(Pacing::NAMED)?, amount.unwrap_or(TimeCurve::USUAL_AMOUNT))?;
    Some(step.map_or(curve, |step| curve.with_step(step)))
}

/// Its degrees, or a table with its `amount`.
fn shake(value: Value<'_>) -> Option<Shake> {
    let table = value
        .is_table()
        .then(|| value.table())
        .flatten()
        .map(|it| it.expecting("a shake", &["amount", "speed", "seed"]));
    let get = |key| table.as_ref()?.get(key);
    let speed = get("speed").and_then(|speed| speed.number_in(0.1..=30.0)).unwrap_or(8.0);
    let seed = get("seed").and_then(|seed| seed.whole_in(0..=1_000_000_000)).unwrap_or(0);
    let degrees = table.as_ref().map_or(Some(value), |table| table.require("amount"))?.number_in(0.0..=10.0)? as f32;
    Some(Shake { degrees, speed, seed })
}
