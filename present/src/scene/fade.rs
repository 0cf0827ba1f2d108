//! Fades to and from a colour.

use super::timing::{self, Timeline};
use crate::Seconds;
use crate::camera::curve::smooth;
use crate::read::Value;

const KEYS: &[&str] = &["at", "kind", "length", "colour"];
const DEFAULT_LENGTH: Seconds = 1.0;

/// A colour to lay over the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    colour: [u8; 3],
    opacity: f32,
}

impl Fade {
    /// Red, green and blue, in sRGB.
    pub fn colour(&self) -> [u8; 3] {
        self.colour
    }

    /// Above 0, and 1 where it hides the picture.
    pub fn opacity(&self) -> f32 {
        self.opacity
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Fades(pub(crate) Vec<Step>);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) at: Seconds,
    length: Seconds,
    covers: bool,
    colour: [u8; 3],
}

impl Fades {
    /// The picture stays covered after a fade out, and before a first fade in.
    pub(crate) fn at(&self, time: Seconds) -> Option<Fade> {
        let step = self.0.get(timing::current(&self.0, time, |step| step.at).unwrap_or(0))?;
        let progress = smooth(((time - step.at) / step.length) as f32);
        let opacity = if step.covers { progress } else { 1.0 - progress };
        (opacity > 0.0).then_some(Fade { colour: step.colour, opacity })
    }

    pub(super) fn read(entries: &[Value<'_>], end: Option<Seconds>) -> Self {
        let timeline = Timeline::in_scene("fade", end);
        let entries = timeline.read(entries, |table| table.expecting("a fade", KEYS));
        let mut steps: Vec<Step> = Vec::new();
        for (index, (at, table)) in entries.iter().enumerate() {
            let next = entries.get(index + 1).and_then(|next| next.0);
            let covers = table.require("kind").and_then(|kind| kind.choice(&[("in", false), ("out", true)]));
            let length = table.get("length").and_then(|length| Some((length, timing::duration(length)?)));
            let colour = table.get("colour").and_then(colour);
            let (Some(at), Some(covers)) = (*at, covers) else { continue };
            let length = length.map_or_else(
                || next.or(end).map_or(DEFAULT_LENGTH, |limit| (limit - at).min(DEFAULT_LENGTH)),
                |(value, length)| {
                    timeline.check_span(value, at, at + length, next);
                    length
                },
            );
            let covered_by = steps.last().filter(|last| last.covers && !covers).map(|last| last.colour);
            steps.push(Step { at, length, covers, colour: colour.or(covered_by).unwrap_or([0; 3]) });
        }
        Self(steps)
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
