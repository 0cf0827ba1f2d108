//! `signals`: what a scene tells the game's own effects, HUD and music.

use std::sync::Arc;

use crate::SignalData;
use crate::format::cast::ANCHOR;
use crate::format::draft::Draft;
use crate::format::key::{Key, Shape};
use crate::format::parts::CONDITIONS;
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, Timeline, UNTIL};
use crate::format::track::{Extent, Track};
use crate::limits::{MAX_ENTRIES, MAX_SIGNAL_BYTES};
use crate::read::Value;
use crate::scene::SignalEntry;

const NAME: Key = Key::new("name", Shape::Text, "What it tells the game, in the game's own word.").required();
const LASTS_UNTIL: Key = UNTIL.with_help("When it ends. With this it is a span, and without it a moment.");
const ON: Key = Key::new("on", ANCHOR, "Whom or where it is about.");
const DATA: Key = Key::new("data", Shape::Data, "Any small table, for the game to read.");
const SIGNAL: TableFormat = TableFormat::new("signal", "a signal", &[&[AT, NAME, LASTS_UNTIL, ON, DATA], CONDITIONS]);

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "signals",
        Shape::List(&Shape::Table(&SIGNAL), 0, MAX_ENTRIES),
        "What the scene tells the game's own effects, HUD and music, on the screens that are watching.",
    )
    .since_0_2(),
    extent: Extent::Until,
    label: |text_of| [NAME.name, ON.name].map(text_of),
    new_entry: |_| vec![(NAME.name, "ping".into())],
    read,
};

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = Timeline { may_coincide: true, may_touch_end: true, ..draft.timeline("signal") };
    for (index, (at, table)) in timeline.read(entries, |table| SIGNAL.check(table)).into_iter().enumerate() {
        let name = NAME.get(&table).and_then(|name| name.name());
        let until = UNTIL.get(&table).zip(at).and_then(|(until, at)| timeline.until(until, at));
        let on = ON.get(&table).and_then(|on| draft.cast.anchor(on));
        let subject = on.and_then(|on| on.name()).map(|name| draft.cast.name_of(name).into());
        let data = DATA.get(&table).and_then(whole_data).unwrap_or(SignalData::Table(Vec::new()));
        let conditions = draft.parts.conditions(&table);
        if let (Some(at), Some(name)) = (at, name) {
            draft.signals.push(Arc::new(SignalEntry { index, at, until, name, on, subject, data, conditions }));
        }
    }
}

fn whole_data(value: Value<'_>) -> Option<SignalData> {
    value.table()?;
    let data = data(value)?;
    let size = size(&data);
    if size > MAX_SIGNAL_BYTES {
        value.error("limit", format!("this `data` takes {size} bytes, over the limit of {MAX_SIGNAL_BYTES}"));
    }
    Some(data)
}

fn data(value: Value<'_>) -> Option<SignalData> {
    Some(if value.is_table() {
        let entries = value.table()?.values().into_iter();
        SignalData::Table(entries.filter_map(|entry| Some((entry.key().into(), data(entry)?))).collect())
    } else if value.is_list() {
        SignalData::List(value.list()?.into_iter().filter_map(data).collect())
    } else if value.is_text() {
        SignalData::Text(value.text()?)
    } else if value.is_flag() {
        SignalData::Flag(value.flag()?)
    } else if value.is_integer() {
        SignalData::Integer(value.integer_in(i64::MIN..=i64::MAX)?)
    } else {
        SignalData::Number(value.finite_number()?)
    })
}

/// The bytes of its keys and its values as they would be written, and one for each to part it from the next.
fn size(data: &SignalData) -> usize {
    1 + match data {
        SignalData::Flag(flag) => flag.to_string().len(),
        SignalData::Integer(integer) => integer.to_string().len(),
        SignalData::Number(number) => format!("{number:?}").len(),
        SignalData::Text(text) => text.len(),
        SignalData::List(items) => items.iter().map(size).sum(),
        SignalData::Table(entries) => entries.iter().map(|(key, value)| key.len() + size(value)).sum(),
    }
}
