//! Turns speeches into lines that are short enough, and up long enough, to read.

use std::time::Duration;

use intercut_present::Line;
use unicode_segmentation::UnicodeSegmentation;

use super::Cue;

/// With this before the first line, a conversation's first cuts are never under a second apart.
const LEAD_IN: Duration = Duration::from_millis(1100);
const BREATH: Duration = Duration::from_millis(200);

/// A full stop after one of these ends no sentence.
const TITLES: [&str; 24] = [
    "mr", "mrs", "ms", "mx", "dr", "prof", "st", "mt", "sgt", "cpl", "lt", "capt", "cmdr", "col", "gen", "adm", "rev",
    "vs", "hr", "fr", "mme", "mlle", "sr", "sra",
];
/// More spaces than this in a row count as one.
const MOST_SPACES: usize = 8;
/// The search for sentences takes a time that grows with the square of the longest stretch without a letter.
const LONGEST_GAP: usize = 400;

/// Adds a speech after the cues so far. An empty row in it ends a line.
pub(crate) fn add(cues: &mut Vec<Cue>, speaker: &str, speech: &str) {
    for paragraph in speech.split("\n\n").map(without_long_spaces) {
        let mut texts = Vec::new();
        // The writer's rows are kept if they fit. Otherwise they would break a sentence between two lines.
        if Line::fits(paragraph.trim()) {
            texts.push(paragraph);
        } else {
            let has_long_gap = paragraph.split(char::is_alphabetic).any(|gap| gap.len() > LONGEST_GAP);
            split(&paragraph.replace('\n', " "), usize::from(has_long_gap), &mut texts);
        }
        for text in texts.iter().map(|text| text.trim()).filter(|text| !text.is_empty()) {
            let at = cues.last().map_or(LEAD_IN, |last| last.until + BREATH);
            let hold = Duration::from_millis((Line::reading_time(text).as_millis() as u64).next_multiple_of(100));
            cues.push(Cue { speaker: Some(speaker.into()), ..Cue::new([at, at + hold], text.into()) });
        }
    }
}

fn without_long_spaces(text: &str) -> String {
    let letters: Vec<_> = text.chars().collect();
    let runs = letters.chunk_by(|a, b| a.is_whitespace() && b.is_whitespace());
    runs.flat_map(|run| if run.len() > MOST_SPACES { &[' '] } else { run }).collect()
}

/// Whether it ends as "Mr. " or "J. " does.
fn ends_in_a_title(text: &str) -> bool {
    let word = text.trim_end().strip_suffix('.').and_then(|text| text.rsplit(|it: char| !it.is_alphabetic()).next());
    let is_initial = |word: &str| word != "I" && word.chars().count() == 1 && word.starts_with(char::is_uppercase);
    word.is_some_and(|word| is_initial(word) || TITLES.contains(&word.to_lowercase().as_str()))
}

/// Breaks between sentences where it can, and else after a comma, between words, or anywhere.
fn split(text: &str, depth: usize, out: &mut Vec<String>) {
    let parts: Vec<&str> = match depth {
        0 => text.split_sentence_bounds().collect(),
        1 => text.split_inclusive(", ").collect(),
        2 => text.split_inclusive(' ').collect(),
        _ => text.graphemes(true).collect(),
    };
    let parts = parts.chunk_by(|part, _| ends_in_a_title(part)).map(<[&str]>::concat);
    let mut open = String::new();
    for part in parts {
        if Line::fits(format!("{open}{part}").trim()) {
            open += &part;
            continue;
        }
        out.push(std::mem::take(&mut open));
        if Line::fits(part.trim()) || depth > 2 {
            open += &part;
        } else {
            split(&part, depth + 1, out);
        }
    }
    out.push(open);
}
