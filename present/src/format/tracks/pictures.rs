//! `pictures`: stills and videos over the world.

use crate::format::draft::Draft;
use crate::format::key::{Key, Shape};
use crate::format::paths::asset;
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, UNTIL};
use crate::format::track::{Extent, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::Value;
use crate::scene::SlideEntry;

const FILE: Key = Key::new("file", Shape::Text, "A still or a video in each player's `--assets` folder.").required();
const SHOWS_UNTIL: Key = UNTIL.or_else("the next picture, or the scene's end");
const PICTURE: TableFormat = TableFormat::new("picture", "a picture", &[&[AT, SHOWS_UNTIL, FILE]]);

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "pictures",
        Shape::List(&Shape::Table(&PICTURE), 0, MAX_ENTRIES),
        "Stills and videos that are laid over the world, one at a time.",
    )
    .since_0_2(),
    extent: Extent::Until,
    label: |text_of| [text_of(FILE.name), String::new()],
    new_entry: |_| vec![(FILE.name, "picture.png".into())],
    read,
};

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = draft.timeline("picture");
    let entries = timeline.read(entries, |table| PICTURE.check(table));
    for (index, (at, table)) in entries.iter().enumerate() {
        let next = entries.get(index + 1).and_then(|next| next.0);
        let file = FILE.get(table).and_then(asset);
        let Some(at) = *at else { continue };
        let until = UNTIL.get(table).and_then(|value| {
            let until = timeline.until(value, at)?;
            timeline.check_span(value, at, until, next);
            Some(until)
        });
        let until = until.or(next).unwrap_or(f64::INFINITY);
        draft.slides.extend(file.map(|file| SlideEntry { at, until, file, place: table.place() }));
    }
}
