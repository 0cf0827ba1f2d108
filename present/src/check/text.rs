//! Warnings that the lines show by themselves.

use unicode_segmentation::UnicodeSegmentation;

use super::Warning;
use crate::read::{Finding, Names};
use crate::scene::timing::{INSTANT, shown};
use crate::{Line, Scene, Seconds};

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
        [hard_to_read(line).and_then(|why| warn(Warning::ReadingSpeed, why)), misspelt].into_iter().flatten()
    })
}

fn hard_to_read(line: &Line) -> Option<String> {
    let (characters, hold) = (line.text.graphemes(true).filter(|it| *it != "\n").count() as f64, line.until - line.at);
    let needed = (characters / FASTEST_READING).max(SHORTEST_LINE);
    let rows: usize = line.text.lines().map(rows).sum();
    if hold + INSTANT < needed {
        let (speed, remedy) = (characters / hold, shown((needed * 100.0).ceil() / 100.0));
        Some(format!("is up for {}, at {speed:.1} characters a second. Hold it for {remedy} or more", shown(hold)))
    } else {
        (rows > MOST_ROWS).then(|| {
            format!("takes {rows} rows of {ROW_LENGTH} characters. Split it, so that no line has more than {MOST_ROWS}")
        })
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
