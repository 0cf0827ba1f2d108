//! `sounds`, and the captions that describe them.

use crate::format::cast::ANCHOR;
use crate::format::draft::Draft;
use crate::format::key::{Key, Shape, words};
use crate::format::parts::CONDITIONS;
use crate::format::paths::asset;
use crate::format::table::TableFormat;
use crate::format::timeline::{AT, Timeline, UNTIL};
use crate::format::track::{Extent, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::{Table, Value};
use crate::time::Seconds;
use crate::{Bus, Cue, Sound, SoundSource};

const CUES: &[(&str, Cue)] =
    &[(Cue::Horn.name(), Cue::Horn), (Cue::Drum.name(), Cue::Drum), (Cue::Chime.name(), Cue::Chime)];
const BUSES: &[(&str, Bus)] =
    &[(Bus::Effects.name(), Bus::Effects), (Bus::Music.name(), Bus::Music), (Bus::Ambience.name(), Bus::Ambience)];

const CUE: Key =
    Key::new("cue", Shape::Word(|| words(CUES)), "A built-in sound. A sound needs this or `file`.").excluding("file");
const FILE: Key =
    Key::new("file", Shape::Text, "A WAV, FLAC, MP3, Vorbis or Opus file inside each player's `--assets` folder.")
        .excluding("cue");
const VOLUME: Key = Key::new("volume", Shape::Number(0.0, 2.0), "The gain, where 1 plays it as it is.").or_number(1.0);
const BUS: Key = Key::new(
    "bus",
    Shape::Word(|| words(BUSES)),
    "Which of the player's volumes it has. A voice lowers `music` and `ambience` by 8 dB.",
)
.or_word("effects")
.since_0_2();
const LOOP: Key = Key::new("loop", Shape::Flag, "Whether it starts again at its end.").or_flag(false).since_0_2();
const SOUNDS_UNTIL: Key = UNTIL
    .with_help("When it stops. That may be past the scene's end if it outlasts the scene.")
    .or_else("the scene's end")
    .since_0_2();
const FADE_IN: Key = Key::new("fade_in", Shape::TIME, "The seconds over which it swells.").or_number(0.0).since_0_2();
const FADE_OUT: Key = Key::new("fade_out", Shape::TIME, "The seconds over which it dies away before it stops.")
    .or_number(0.0)
    .since_0_2();
const ON: Key = Key::new("on", ANCHOR, "Where it comes from, for panning and distance.").since_0_2();
const CAPTION: Key = Key::new("caption", Shape::Text, "Words for those who cannot hear it. They show for 2 s.");
const OUTLAST: Key =
    Key::new("outlast", Shape::Flag, "Whether it plays on when the scene ends. A skip stops it all the same.")
        .or_flag(false);
const SOUND: TableFormat = TableFormat::new(
    "sound",
    "a sound",
    &[&[AT, CUE, FILE, VOLUME, BUS, LOOP, SOUNDS_UNTIL, FADE_IN, FADE_OUT, ON, CAPTION, OUTLAST], CONDITIONS],
);

pub(super) const TRACK: Track = Track {
    key: Key::new(
        "sounds",
        Shape::List(&Shape::Table(&SOUND), 0, MAX_ENTRIES),
        "Sounds, other than the voices of lines.",
    ),
    extent: Extent::Until,
    label: |text_of| [[CUE.name, FILE.name].map(text_of).concat(), String::new()],
    new_entry: |_| vec![(CUE.name, "horn".into())],
    read,
};

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = Timeline { may_coincide: true, ..draft.timeline("sound") };
    for (at, table) in timeline.read(entries, |table| SOUND.check(table)) {
        let sound = read_one(&table, at, &timeline, draft);
        draft.sounds.extend(sound);
    }
}

fn read_one(table: &Table<'_>, at: Option<Seconds>, timeline: &Timeline<'_>, draft: &mut Draft<'_>) -> Option<Sound> {
    // Every key is read before any failure returns, so that all errors are reported at once.
    let source = match table.one_of(&[CUE.name, FILE.name]) {
        Some((key, value)) if key == CUE.name => value.choice(CUES).map(SoundSource::Cue),
        Some((_, value)) => asset(value).map(SoundSource::File),
        None => None,
    };
    let volume = VOLUME.number(table) as f32;
    let bus = BUS.choice(table, BUSES).unwrap_or(Bus::Effects);
    let (loops, outlasts) = (LOOP.flag(table), OUTLAST.flag(table));
    let timeline = Timeline { end: timeline.end.filter(|_| !outlasts), ..timeline.clone() };
    let until = SOUNDS_UNTIL.get(table).zip(at).and_then(|(until, at)| timeline.until(until, at));
    let [fade_in, fade_out] = [FADE_IN, FADE_OUT].map(|key| key.seconds(table).map_or(0.0, |fade| fade.1));
    let on = ON.get(table).and_then(|on| draft.cast.anchor(on));
    let caption = CAPTION.text(table);
    let conditions = draft.parts.conditions(table);
    if outlasts && SOUNDS_UNTIL.get(table).is_none() {
        if let Some(value) = LOOP.get(table).filter(|_| loops) {
            value.error("missing-key", "a loop that outlasts its scene needs `until`, or it would never stop");
        } else if let Some(value) = FADE_OUT.get(table).filter(|_| fade_out > 0.0) {
            value.error("missing-key", "a sound that outlasts its scene needs `until` to fade out to");
        }
    }
    let plain = Sound::new(at?, source?, bus, table.place());
    Some(Sound { until, volume, loops, fade_in, fade_out, on, caption, outlasts, conditions, ..plain })
}
