//! Warnings that the lines show by themselves.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;

use super::Warning;
use crate::language::{Kind, messages};
use crate::read::{Finding, Names};
use crate::scene::timing::{INSTANT, shown};
use crate::{Line, Scene, Scenes, Seconds};

const FASTEST_READING: f64 = 17.0;
const SHORTEST_LINE: Seconds = 5.0 / 6.0;
const ROW_LENGTH: usize = 42;
const MOST_ROWS: usize = 2;

pub(super) fn check(scene: &Scene) -> impl Iterator<Item = Finding> {
    let on_stage: Names = scene.subjects().collect();
    scene.lines.iter().flat_map(move |line| {
        let warn = |warning: Warning, message: String| {
            warning.at(scene, &line.place, Some(line.at), format!("the line at {} {message}", shown(line.at)))
        };
        let misspelt = line.speaker.as_ref().filter(|_| line.speaker_role.is_none()).and_then(|name| {
            let meant = on_stage.nearest(name)?;
            warn(
                Warning::UnknownSpeaker,
                format!(
                    "is spoken by `{name}`, who is not on the map, so no camera goes to them. Did you mean `{meant}`?"
                ),
            )
        });
        [hard_to_read(line, &line.text, true).and_then(|why| warn(Warning::ReadingSpeed, why)), misspelt]
            .into_iter()
            .flatten()
    })
}

/// Texts that a language lacks, and translations that cannot be read in their line's time.
pub(super) fn check_translations(scenes: &Scenes) -> Vec<Finding> {
    let mut findings = Vec::new();
    for catalogue in &scenes.catalogues {
        let (language, file, mut speakers) = (&catalogue.language, catalogue.source.name(), HashSet::new());
        for (scene, message) in scenes.iter().flat_map(|scene| messages(scene).map(move |it| (scene, it))) {
            let (what, time) = match message.kind {
                Kind::Line(line) => (format!("the line at {}", shown(line.at)), Some(line.at)),
                Kind::Speaker if !speakers.insert(message.text) => continue,
                Kind::Speaker => (format!("the name `{}`", message.text), None),
                Kind::Caption => (format!("the caption `{}`", message.text), None),
            };
            findings.extend(match (catalogue.translation(&message), message.kind) {
                (None, _) => {
                    let text =
                        format!("{what} has no finished translation in {file}, so `{language}` shows the source");
                    Warning::Untranslated.at(scene, message.place, time, text)
                }
                // What is too fast in the source has been told of already.
                (Some((text, place)), Kind::Line(line)) if hard_to_read(line, &line.text, true).is_none() => {
                    let why = hard_to_read(line, text, false);
                    why.and_then(|why| {
                        Warning::ReadingSpeed.at(scene, place, time, format!("in `{language}`, {what} {why}"))
                    })
                }
                _ => None,
            });
        }
    }
    findings
}

/// How long a line's text can be, for its time.
pub(crate) fn most_characters(line: &Line) -> usize {
    (((line.until - line.at + INSTANT) * FASTEST_READING) as usize).min(ROW_LENGTH * MOST_ROWS)
}

pub(crate) fn fits(text: &str) -> bool {
    text.lines().map(rows).sum::<usize>() <= MOST_ROWS
}

/// Only the author can change a line's time.
fn hard_to_read(line: &Line, text: &str, is_authors: bool) -> Option<String> {
    let (characters, hold) = (text.graphemes(true).filter(|it| *it != "\n").count() as f64, line.until - line.at);
    let needed = (characters / FASTEST_READING).max(SHORTEST_LINE);
    let rows: usize = text.lines().map(rows).sum();
    let shorten = || format!("Shorten it to {} characters", most_characters(line));
    if hold + INSTANT < needed {
        let longer = format!("Hold it for {} or more", shown((needed * 100.0).ceil() / 100.0));
        let (speed, remedy) = (characters / hold, if is_authors { longer } else { shorten() });
        Some(format!("is up for {}, at {speed:.1} characters a second. {remedy}", shown(hold)))
    } else {
        let split = format!("Split it, so that no line has more than {MOST_ROWS}");
        let remedy = if is_authors { split } else { format!("Shorten it to {MOST_ROWS} rows") };
        (rows > MOST_ROWS).then(|| format!("takes {rows} rows of {ROW_LENGTH} characters. {remedy}"))
    }
}

/// The rows that a paragraph wraps to. A word that is longer than a row, as in a script without spaces, is broken.
fn rows(paragraph: &str) -> usize {
    let end = paragraph.split_whitespace().map(|word| word.graphemes(true).count()).fold(0, |end: usize, length| {
        let fits = end.is_multiple_of(ROW_LENGTH) || end % ROW_LENGTH + 1 + length <= ROW_LENGTH;
        length + if fits && !end.is_multiple_of(ROW_LENGTH) { end + 1 } else { end.next_multiple_of(ROW_LENGTH) }
    });
    end.div_ceil(ROW_LENGTH).max(1)
}
