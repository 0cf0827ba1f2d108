//! `lines`: dialogue, titles, captions and pages.

use std::rc::Rc;

use crate::camera::framing::Framing;
use crate::format::draft::Draft;
use crate::format::key::{Among, Key, Shape, words};
use crate::format::parts::{CONDITIONS, COUNT, FILL, PLURAL};
use crate::format::paths::asset;
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, Timeline};
use crate::format::track::{Extent, NewEntry, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::{Table, Value};
use crate::scene::reading::reading_time;
use crate::scene::{PortraitChoice, Wording};
use crate::time::{LONGEST, Seconds, shown, whole_millis};
use crate::{Line, Look};

const LOOKS: &[(&str, Look)] =
    &[("dialogue", Look::Dialogue), ("title", Look::Title), ("caption", Look::Caption), ("page", Look::Page)];

const TEXT: Key = Key::new("text", Shape::Prose, "The words. They are plain: nothing in them is markup.").required();
const STARTS_AT: Key = AT.suggested().or_else("the end of the line before");
const HOLD: Key = Key::new("hold", Shape::DURATION, "How long it shows, in seconds.")
    .or_else("14 characters a second and at least 1.2 s, up to the next line")
    .with_example(2.0);
const SPEAKER: Key = Key::new(
    "speaker",
    Shape::Name(Among::Speakers),
    "Who speaks. They need not be a unit. One who is turns to the listener and gestures.",
);
const TO: Key = Key::new("to", Shape::Name(Among::Subjects), "Who listens.");
const LOOK: Key = Key::new(
    "look",
    Shape::Word(|| words(LOOKS)),
    "How it is drawn. A `page` has paragraphs of any length, which scroll.",
)
.or_word("dialogue");
const TITLE: Key = Key::new("title", Shape::Text, "A page's heading.").since_0_2();
const FRAMING: Key = Key::new(
    "framing",
    Shape::Word(|| Framing::ALL.map(Framing::name).into()),
    "In a conversation, the shot for this line. `point_of_view` is through the listener's eyes.",
);
const VOICE: Key = Key::new("voice", Shape::Text, "A sound file in the `--assets` folder that starts with the line.");
const GESTURE: Key =
    Key::new("gesture", Shape::Text, "A clip for the speaker as the line starts, in the game's own word.").since_0_2();
const MOOD: Key = Key::new("mood", Shape::Text, "A word for the game's faces, such as `angry`.").since_0_2();
const PORTRAIT: Key = Key::new(
    "portrait",
    Shape::Either(&[Shape::Text, Shape::Flag]),
    "A picture in the `--assets` folder, `true` for a close-up of the speaker from a second camera, or `false` for none.",
)
.or_else("the speaker's in `portraits`, or else `true` in a transmission or a reader's scene")
.since_0_2();
const ID: Key = Key::new(
    "id",
    Shape::Text,
    "Your own label. Any time can name it, and it tells two equal lines apart for a translator.",
);
const LINE: TableFormat = TableFormat::new(
    "line",
    "a line",
    &[
        &[TEXT, STARTS_AT, HOLD, SPEAKER, TO, LOOK, TITLE, FRAMING, VOICE, GESTURE, MOOD, PORTRAIT, ID],
        &[FILL, PLURAL, COUNT],
        CONDITIONS,
    ],
);

pub(super) const TRACK: Track = Track {
    key: Key::new("lines", Shape::List(&Shape::Table(&LINE), 0, MAX_ENTRIES), "Dialogue, titles, captions and pages."),
    extent: Extent::Own {
        key: HOLD.name,
        usual: |text_of| reading_time(&[TITLE.name, TEXT.name].map(text_of).concat()),
    },
    label: |text_of| [[SPEAKER.name, TITLE.name].map(text_of).concat(), text_of(TEXT.name)],
    new_entry,
    read,
};

fn new_entry(new: &NewEntry<'_>) -> Vec<(&'static str, String)> {
    let speaker = new.picked.map(|name| (SPEAKER.name, name.into()));
    speaker.into_iter().chain([(TEXT.name, "New line".into())]).collect()
}

/// A line whose end may still be brought forward by the next.
struct Timed<'d> {
    line: Line,
    table: Table<'d>,
    hold: Option<Value<'d>>,
}

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let mut timed: Vec<Timed<'_>> = Vec::new();
    // The indices of the lines that nothing has followed yet. There are several only where they exclude each other.
    let mut open: Vec<usize> = Vec::new();
    let mut last_start = None;
    let tables = draft.timeline("line").tables(entries, |table| LINE.check(table));
    for table in tables {
        let follows_at = open.iter().map(|index| whole_millis(timed[*index].line.until)).fold(0.0, f64::max);
        let at = start(&table, follows_at, &mut last_start, draft);
        let id = ID.get(&table).and_then(|id| id.name());
        if let Some(id) = &id {
            Rc::make_mut(&mut draft.line_starts).add(id, at);
        }
        let Some(next) = read_one(table, at, id, draft) else { continue };
        for index in open
            .extract_if(.., |index| !timed[*index].line.conditions.exclude(next.line.conditions))
            .collect::<Vec<_>>()
        {
            timed[index].give_way_to(&next, &draft.timeline("line"));
        }
        open.push(timed.len());
        timed.push(next);
    }
    for index in open {
        timed[index].close(None, &draft.timeline("line"));
    }
    draft.lines = timed.into_iter().map(|timed| timed.line).collect();
}

fn start(table: &Table<'_>, follows_at: Seconds, last: &mut Option<Seconds>, draft: &Draft<'_>) -> Option<Seconds> {
    if let Some(at) = STARTS_AT.get(table) {
        return Timeline { may_coincide: true, ..draft.timeline("line") }.time(at, last);
    }
    table.note_new_key();
    let end = draft.end.unwrap_or(LONGEST);
    if follows_at >= end {
        let (at, end) = (shown(follows_at), shown(end));
        table.error("past-end", format!("this line follows the one before at {at}, but the scene ends at {end}"));
        return None;
    }
    Some(*last.insert(follows_at))
}

impl Timed<'_> {
    fn give_way_to(&mut self, next: &Self, timeline: &Timeline<'_>) {
        match STARTS_AT.get(&next.table) {
            Some(value) if next.line.at == self.line.at => {
                value.error("overlap", format!("two lines are at {}. Move one", shown(self.line.at)));
            }
            Some(_) => self.close(Some(next.line.at), timeline),
            // It leaves no gap, not even of part of a millisecond.
            None => self.line.until = whole_millis(self.line.until),
        }
    }

    fn close(&mut self, next: Option<Seconds>, timeline: &Timeline<'_>) {
        let Line { at, until, .. } = &mut self.line;
        match (self.hold, next.or(timeline.end)) {
            (Some(hold), _) => timeline.check_span(hold, *at, *until, next),
            (None, Some(limit)) => *until = until.min(limit),
            (None, None) => *until = whole_millis(*until),
        }
    }
}

fn read_one<'d>(table: Table<'d>, at: Option<Seconds>, id: Option<String>, draft: &mut Draft<'_>) -> Option<Timed<'d>> {
    // Every key is read before any failure returns, so that all errors are reported at once.
    let (wording, plural) = (draft.parts.wording(&TEXT, &table), draft.parts.plural(&table));
    let conditions = draft.parts.conditions(&table);
    let (speaker, speaker_id) = SPEAKER.get(&table).and_then(|name| draft.cast.speaker(name)).unzip();
    let (to, listener_id) = TO.get(&table).and_then(|name| draft.cast.speaker(name)).unzip();
    let look = LOOK.choice(&table, LOOKS);
    let framing = FRAMING.choice(&table, &Framing::ALL.map(|framing| (framing.name(), framing)));
    let voice = VOICE.get(&table).and_then(asset);
    let [gesture, mood] = [GESTURE, MOOD].map(|key| key.get(&table)?.name());
    let portrait = PORTRAIT.get(&table).and_then(portrait).unwrap_or(PortraitChoice::Usual);
    let hold = HOLD.seconds(&table);
    let title = TITLE.text(&table);
    match (look, TITLE.get(&table)) {
        (Some(Look::Page), _) => table.note_new_key(),
        (Some(_), Some(title)) => title.error("conflict", "only a page has a `title`. Add look = \"page\""),
        _ => {}
    }

    let (at, wording) = (at?, wording?.with_plural(plural));
    let usual = || reading_time(&[title.as_deref().unwrap_or_default(), &wording.source].concat());
    let line = Line {
        at,
        until: at + hold.map_or_else(usual, |hold| hold.1),
        title: title.map(|title| Wording::new(title).with_fills(wording.fills.clone())),
        wording,
        conditions,
        label: None,
        speaker,
        to,
        look: look.unwrap_or(Look::Dialogue),
        id,
        speaker_id: speaker_id.flatten(),
        listener_id: listener_id.flatten(),
        framing,
        voice,
        gesture,
        mood,
        portrait,
        place: table.place(),
    };
    Some(Timed { line, table, hold: hold.map(|hold| hold.0) })
}

fn portrait(value: Value<'_>) -> Option<PortraitChoice> {
    if !value.is_flag() {
        return asset(value).map(PortraitChoice::File);
    }
    Some(if value.flag()? { PortraitChoice::Camera } else { PortraitChoice::None })
}
