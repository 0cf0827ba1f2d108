//! The files that writers use: screenplays, subtitles and recording scripts.
//!
//! They are read here because the crates for them lose text from real files: cues with short timestamps, and
//! backslashes in dialogue.

mod asides;
mod emphasis;
pub(crate) mod fountain;
mod manner;
mod markup;
pub(crate) mod pacing;
pub(crate) mod recording;
pub(crate) mod subtitles;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::time::Duration;

use intercut_present::Look;
use toml_edit::Value;

use self::manner::Manner;

/// A line of a scene, outside any scene.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cue {
    pub(crate) at: Duration,
    pub(crate) until: Duration,
    pub(crate) speaker: Option<String>,
    pub(crate) text: String,
    pub(crate) look: Look,
    pub(crate) id: Option<String>,
    pub(crate) manner: Manner,
}

impl Cue {
    /// Dialogue that nobody speaks.
    pub(crate) fn new([at, until]: [Duration; 2], text: String) -> Self {
        Self { at, until, speaker: None, text, look: Look::Dialogue, id: None, manner: Manner::default() }
    }
}

/// What was read from a file.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) cues: Vec<Cue>,
    /// Who is to be filmed.
    pub(crate) cast: Vec<String>,
    /// How long the scene goes on after its last line.
    tail: Duration,
    /// How many there were of each kind of thing that a scene has no place for.
    pub(crate) left_out: BTreeMap<&'static str, usize>,
    pub(crate) warnings: Vec<Remark>,
}

/// Something about one line of a file, counted from 1.
#[derive(Clone)]
pub(crate) struct Remark {
    pub(crate) line: usize,
    pub(crate) message: String,
}

impl Draft {
    fn leave_out(&mut self, what: &'static str) {
        *self.left_out.entry(what).or_default() += 1;
    }

    fn warn(&mut self, line: usize, message: impl Into<String>) {
        self.warnings.push(Remark { line, message: message.into() });
    }

    pub(crate) fn length(&self) -> Duration {
        self.cues.last().map_or(Duration::ZERO, |last| last.until) + self.tail
    }

    /// The text of a scene file.
    pub(crate) fn to_scene(&self) -> String {
        let mut out = format!("length = {}\n", seconds(self.length()));
        let cast: Vec<_> = self.cast.iter().map(|name| quoted(name).to_string()).collect();
        let _ = match &cast[..] {
            [] => Ok(()),
            [one] => writeln!(out, "shots = [{{ at = 0, kind = \"single\", subject = {one} }}]"),
            _ => writeln!(out, "shots = [{{ at = 0, kind = \"conversation\", between = [{}] }}]", cast.join(", ")),
        };
        out += "lines = [\n";
        for cue in &self.cues {
            let _ = write!(out, "  {{ at = {}, hold = {}", seconds(cue.at), seconds(cue.until - cue.at));
            let texts = [("id", cue.id.as_deref()), ("speaker", cue.speaker.as_deref()), ("look", look_name(cue.look))];
            let manner = [("mood", cue.manner.mood.as_deref()), ("gesture", cue.manner.gesture)];
            for (key, text) in texts.into_iter().chain(manner).chain([("text", Some(cue.text.as_str()))]) {
                if let Some(text) = text {
                    let _ = write!(out, ", {key} = {}", quoted(text));
                }
            }
            out += " },\n";
        }
        out + "]\n"
    }
}

/// Dialogue needs none.
fn look_name(look: Look) -> Option<&'static str> {
    match look {
        Look::Title => Some("title"),
        Look::Caption => Some("caption"),
        _ => None,
    }
}

pub(crate) fn seconds(time: Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// A TOML string that stays on one line.
pub(crate) fn quoted(text: &str) -> Value {
    // JSON's escapes are all TOML's too, but it leaves this one character bare.
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f").parse().unwrap_or_else(|_| text.into())
}
