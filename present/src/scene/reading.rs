//! How fast people read, and how much fits in a line.

use unicode_segmentation::UnicodeSegmentation;

use super::{Line, Look};
use crate::time::{INSTANT, Seconds};

/// The pace at which a line without `hold` is timed, in characters a second, and its shortest hold.
const READING_SPEED: f64 = 14.0;
const SHORTEST_HOLD: Seconds = 1.2;
/// Past these, a line is hard to read.
pub(crate) const FASTEST_READING: f64 = 17.0;
pub(crate) const SHORTEST_LINE: Seconds = 5.0 / 6.0;
pub(crate) const ROW_LENGTH: usize = 42;
pub(crate) const MOST_ROWS: usize = 2;

pub(crate) fn reading_time(text: &str) -> Seconds {
    (text.graphemes(true).count() as f64 / READING_SPEED).max(SHORTEST_HOLD)
}

pub(crate) fn least_time(text: &str) -> Seconds {
    (text.graphemes(true).count() as f64 / FASTEST_READING).max(SHORTEST_HOLD)
}

/// How long a line's text can be, for its time.
pub(crate) fn most_characters(line: &Line) -> usize {
    let room = if line.look == Look::Page { usize::MAX } else { ROW_LENGTH * MOST_ROWS };
    (((line.until - line.at + INSTANT) * FASTEST_READING) as usize).min(room)
}

pub(crate) fn fits(text: &str) -> bool {
    text.lines().map(rows).sum::<usize>() <= MOST_ROWS
}

/// The rows that a paragraph wraps to. A word that is longer than a row, as in a script without spaces, is broken.
pub(crate) fn rows(paragraph: &str) -> usize {
    let end = paragraph.split_whitespace().map(|word| word.graphemes(true).count()).fold(0, |end: usize, length| {
        let fits = end.is_multiple_of(ROW_LENGTH) || end % ROW_LENGTH + 1 + length <= ROW_LENGTH;
        length + if fits && !end.is_multiple_of(ROW_LENGTH) { end + 1 } else { end.next_multiple_of(ROW_LENGTH) }
    });
    end.div_ceil(ROW_LENGTH).max(1)
}
