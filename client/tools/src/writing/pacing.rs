//! Turns speeches into lines that are short enough, and up long enough, to read.

use std::time::Duration;

use intercut_present::{Line, Look};
use unicode_segmentation::UnicodeSegmentation;

use super::Cue;

/// With this before the first line, a conversation's first cuts are never under a second apart.
const LEAD_IN: Duration = Duration::from_millis(1100);
const BREATH: Duration = Duration::from_millis(200);

/// Adds a speech after the cues so far. An empty row in it ends a line.
pub(crate) fn add(cues: &mut Vec<Cue>, speaker: &str, speech: &str) {
    for paragraph in speech.split("\n\n") {
        let mut texts = Vec::new();
        // The writer's rows are kept if they fit. Otherwise they would break a sentence between two lines.
        split(
            &if Line::fits(paragraph.trim()) { paragraph.into() } else { paragraph.replace('\n', " ") },
            0,
            &mut texts,
        );
        for text in texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let at = cues.last().map_or(LEAD_IN, |last| last.until + BREATH);
            let hold = Duration::from_millis((Line::reading_time(text).as_millis() as u64).next_multiple_of(100));
            let (speaker, text) = (Some(speaker.into()), text.into());
            cues.push(Cue { at, until: at + hold, speaker, text, look: Look::Dialogue, id: None });
        }
    }
}

/// Breaks between sentences where it can, and else after a comma, between words, or anywhere.
fn split(text: &str, depth: usize, out: &mut Vec<String>) {
    let parts: Vec<&str> = match depth {
        0 => text.split_sentence_bounds().collect(),
        1 => text.split_inclusive(", ").collect(),
        2 => text.split_inclusive(' ').collect(),
        _ => text.graphemes(true).collect(),
    };
    let mut open = String::new();
    for part in parts {
        if Line::fits(format!("{open}{part}").trim()) {
            open += part;
            continue;
        }
        out.push(std::mem::take(&mut open));
        if Line::fits(part.trim()) || depth > 2 {
            open += part;
        } else {
            split(part, depth + 1, out);
        }
    }
    out.push(open);
}
