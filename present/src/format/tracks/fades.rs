//! `fades`: to and from a colour.

use std::sync::Arc;

use crate::camera::curve::smooth;
use crate::format::draft::Draft;
use crate::format::key::{Key, Shape, words};
use crate::format::table::TableFormat;
use crate::format::timeline::AT;
use crate::format::track::{Extent, NewEntry, Track};
use crate::limits::MAX_ENTRIES;
use crate::read::Value;
use crate::scene::{Effect, Fade, Visuals};
use crate::time::{self, Seconds};

/// Whether each kind covers the picture.
const KINDS: &[(&str, bool)] = &[("in", false), ("out", true)];

const KIND: Key = Key::new(
    "kind",
    Shape::Word(|| words(KINDS)),
    "`out` covers the picture until the next `in`. A first `in` starts covered.",
)
.required();
const LENGTH: Key = Key::new("length", Shape::DURATION, "How long it takes, in seconds.").or_number(1.0);
const COLOUR: Key = Key::new("colour", Shape::Text, "`black`, `white` or `#rrggbb`.").or_word("black");
const FADE: TableFormat = TableFormat::new("fade", "a fade", &[&[AT, KIND, LENGTH, COLOUR]]);

pub(super) const TRACK: Track = Track {
    key: Key::new("fades", Shape::List(&Shape::Table(&FADE), 0, MAX_ENTRIES), "Fades to and from a colour."),
    extent: Extent::Own { key: LENGTH.name, usual: |_| LENGTH.default_number() },
    label: |text_of| [format!("fade {}", text_of(KIND.name).trim().to_lowercase()), String::new()],
    new_entry,
    read,
};

#[derive(Debug)]
struct Fades(Vec<Step>);

#[derive(Clone, Copy, Debug)]
struct Step {
    at: Seconds,
    length: Seconds,
    covers: bool,
    colour: [u8; 3],
}

impl Effect for Fades {
    /// The picture stays covered after a fade out, and before a first fade in.
    fn apply(&self, time: Seconds, visuals: &mut Visuals) {
        let step = &self.0[time::current(&self.0, time, |step| step.at).unwrap_or(0)];
        let progress = smooth(((time - step.at) / step.length) as f32);
        let opacity = if step.covers { progress } else { 1.0 - progress };
        if opacity > 0.0 {
            visuals.fade = Some(Fade { colour: step.colour, opacity });
        }
    }

    fn flashes(&self) -> Vec<Seconds> {
        self.0.iter().map(|step| step.at).collect()
    }
}

fn new_entry(new: &NewEntry<'_>) -> Vec<(&'static str, String)> {
    let covers = new.before.map_or(new.at > 0.0, |before| before(KIND.name).trim().eq_ignore_ascii_case("in"));
    vec![(KIND.name, if covers { "out" } else { "in" }.into())]
}

fn read(entries: &[Value<'_>], draft: &mut Draft<'_>) {
    let timeline = draft.timeline("fade");
    let entries = timeline.read(entries, |table| FADE.check(table));
    let mut steps: Vec<Step> = Vec::new();
    for (index, (at, table)) in entries.iter().enumerate() {
        let next = entries.get(index + 1).and_then(|next| next.0);
        let covers = KIND.choice(table, KINDS);
        let length = LENGTH.seconds(table);
        let colour = COLOUR.get(table).and_then(colour);
        let (Some(at), Some(covers)) = (*at, covers) else { continue };
        let length = match length {
            Some((value, length)) => {
                timeline.check_span(value, at, at + length, next);
                length
            }
            None => (next.or(draft.end).unwrap_or(f64::INFINITY) - at).min(LENGTH.default_number()),
        };
        // A fade in lifts the colour that covered the picture.
        let covered_by = steps.last().filter(|last| last.covers && !covers).map(|last| last.colour);
        steps.push(Step { at, length, covers, colour: colour.or(covered_by).unwrap_or([0; 3]) });
    }
    if !steps.is_empty() {
        draft.effects.push(Arc::new(Fades(steps)));
    }
}

fn colour(value: Value<'_>) -> Option<[u8; 3]> {
    let text = value.text()?.to_ascii_lowercase();
    let digits = match text.trim() {
        "black" => Some("000000"),
        "white" => Some("ffffff"),
        other => other
            .strip_prefix('#')
            .filter(|digits| digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())),
    };
    let Some([_, red, green, blue]) =
        digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map(u32::to_be_bytes)
    else {
        value.error("bad-value", "`colour` must be \"black\", \"white\", or six hex digits as in \"#402010\"");
        return None;
    };
    Some([red, green, blue])
}
