//! `beats`: moments that the game hears.

use intercut_sim::limits::MAX_BEATS;

use crate::format::draft::Draft;
use crate::format::key::{Key, Shape};
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, Timeline};
use crate::format::track::{Extent, Track};
use crate::read::Value;
use crate::scene::Beat;

const NAME: Key = Key::new("name", Shape::Text, "The name by which the game hears it.").required();
const BEAT: TableFormat = TableFormat::new(
    "beat",
    "a beat",
    &[&[AT.with_help("When it comes, in seconds from the scene's start, or a line's `id`."), NAME]],
);

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "beats",
        Shape::List(&Shape::Table(&BEAT), 0, MAX_BEATS),
        "Moments that the game hears. No skip can lose one.",
    )
    .since_0_2(),
    extent: Extent::Moment,
    label: |text_of| [text_of(NAME.name), String::new()],
    new_entry: |_| vec![(NAME.name, "new_beat".into())],
    read,
};

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    if let Some(extra) = entries.get(MAX_BEATS) {
        extra.error("limit", format!("a scene has at most {MAX_BEATS} beats"));
    }
    let timeline = Timeline { may_coincide: true, may_touch_end: true, ..draft.timeline("beat") };
    for (at, table) in timeline.read(&entries[..entries.len().min(MAX_BEATS)], |table| BEAT.check(table)) {
        if let (Some(at), Some(name)) = (at, NAME.get(&table).and_then(|name| name.name())) {
            draft.beats.push(Beat { at, name, place: table.place() });
        }
    }
}
