//! Dialogue, titles and captions.

use std::time::Duration;

use unicode_segmentation::UnicodeSegmentation;

use super::cast::Cast;
use super::shot::Role;
use super::sound::{self, Sound};
use super::timing::{self, INSTANT, Timeline};
use crate::Seconds;
use crate::camera::framing::Framing;
use crate::read::{Place, Table, Value};

/// The pace at which a line without `hold` is timed, in characters a second, and its shortest hold.
const READING_SPEED: f64 = 14.0;
const SHORTEST_HOLD: Seconds = 1.2;

const KEYS: &[&str] = &["at", "text", "hold", "speaker", "to", "look", "framing", "voice", "id"];

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// In a box, with the speaker's name.
    Dialogue,
    /// Large, in the middle of the picture.
    Title,
    /// Small, at the foot of the picture.
    Caption,
}

/// Text that is on the screen for a while.
#[derive(Clone, Debug)]
pub struct Line {
    pub(crate) at: Seconds,
    pub(crate) until: Seconds,
    pub(crate) text: String,
    pub(crate) speaker: Option<String>,
    /// The text and the speaker's name in the viewer's language, where there is a translation.
    pub(crate) translation: Option<String>,
    pub(crate) label: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) look: Look,
    id: Option<String>,
    /// The speaker and the listener, if they are on the stage.
    pub(crate) speaker_role: Option<Role>,
    pub(crate) listener_role: Option<Role>,
    /// The framing that it asks for, until a conversation has used it.
    pub(super) framing: Option<Framing>,
    pub(crate) place: Place,
}

impl Line {
    /// How long a text is held when its line has no `hold`, and nothing follows sooner.
    pub fn reading_time(text: &str) -> Duration {
        Duration::from_secs_f64(reading_time(text))
    }

    /// Whether a text is short enough for one line: two rows of 42 characters.
    pub fn fits(text: &str) -> bool {
        crate::check::fits(text)
    }

    /// When it appears, from the scene's start.
    pub fn at(&self) -> Duration {
        Duration::from_secs_f64(self.at)
    }

    /// When it goes.
    pub fn until(&self) -> Duration {
        Duration::from_secs_f64(self.until)
    }

    /// The text, in the viewer's language. It is plain: nothing in it is markup.
    pub fn text(&self) -> &str {
        self.translation.as_ref().unwrap_or(&self.text)
    }

    /// The speaker's name to show, in the viewer's language.
    pub fn speaker_label(&self) -> Option<&str> {
        self.label.as_deref().or(self.speaker())
    }

    /// Who speaks it, as the stage knows them. A conversation gives each of its lines a speaker and a listener.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// Whom it is spoken to.
    pub fn listener(&self) -> Option<&str> {
        self.to.as_deref()
    }

    /// How it is drawn.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The author's own label for it.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

fn reading_time(text: &str) -> Seconds {
    (text.graphemes(true).count() as f64 / READING_SPEED).max(SHORTEST_HOLD)
}

pub(crate) fn showing(lines: &[Line], time: Seconds) -> Option<&Line> {
    timing::current(lines, time, |line| line.at).map(|index| &lines[index]).filter(|line| time + INSTANT < line.until)
}

/// Reads a scene's lines, and adds their voices to `sounds`.
pub(super) fn read(
    entries: &[Value<'_>],
    end: Option<Seconds>,
    cast: &mut Cast<'_>,
    sounds: &mut Vec<Sound>,
) -> Vec<Line> {
    let timeline = Timeline::in_scene("line", end);
    let entries = timeline.read(entries, |table| table.expecting("a line", KEYS));
    let mut lines = Vec::new();
    for (index, (at, table)) in entries.iter().enumerate() {
        let next = entries.get(index + 1).and_then(|next| next.0);
        let voice = table.get("voice").and_then(sound::asset);
        sounds.extend(at.zip(voice).map(|(at, file)| Sound::voice(at, file)));
        lines.extend(read_one(table, *at, next, &timeline, cast));
    }
    lines
}

fn read_one(
    table: &Table<'_>,
    at: Option<Seconds>,
    next: Option<Seconds>,
    timeline: &Timeline<'_>,
    cast: &mut Cast<'_>,
) -> Option<Line> {
    let text = table.require("text").and_then(|text| text.text());
    let [(speaker, speaker_role), (to, listener_role)] =
        ["speaker", "to"].map(|key| table.get(key).and_then(|name| cast.speaker(name)).unzip());
    let looks = [("dialogue", Look::Dialogue), ("title", Look::Title), ("caption", Look::Caption)];
    let look = table.get("look").and_then(|look| look.choice(&looks)).unwrap_or(Look::Dialogue);
    let framing = table.get("framing").and_then(|framing| framing.choice(&Framing::ALL.map(|it| (it.name(), it))));
    let id = table.get("id").and_then(|id| id.name());
    let hold = table.get("hold").and_then(|hold| Some((hold, timing::duration(hold)?)));

    let (at, text) = (at?, text?);
    let until = match hold {
        Some((value, hold)) => {
            timeline.check_span(value, at, at + hold, next);
            at + hold
        }
        None => (at + reading_time(&text)).min(next.or(timeline.end).unwrap_or(f64::INFINITY)),
    };
    let (speaker_role, listener_role) = (speaker_role.flatten(), listener_role.flatten());
    Some(Line {
        at,
        until,
        text,
        translation: None,
        label: None,
        speaker,
        to,
        look,
        id,
        speaker_role,
        listener_role,
        framing,
        place: table.place(),
    })
}
