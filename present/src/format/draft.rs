//! A scene while its tracks are being read.

use std::rc::Rc;
use std::sync::Arc;

use super::cast::Cast;
use super::line_starts::LineStarts;
use super::parts::Parts;
use super::timeline::Timeline;
use crate::filming::shot::Shot;
use crate::read::Finding;
use crate::scene::{Beat, Effect, SignalEntry, SlideEntry, Troupe};
use crate::time::{Seconds, whole_millis};
use crate::{Line, Sound};

/// What the tracks have read so far.
pub(crate) struct Draft<'a> {
    /// The scene's length. It is unknown after an error in it, and until the lines have given it.
    pub(super) end: Option<Seconds>,
    pub(super) cast: Cast<'a>,
    pub(super) parts: Parts,
    pub(super) line_starts: Rc<LineStarts>,
    pub(super) shots: Vec<Shot>,
    pub(super) lines: Vec<Line>,
    pub(super) beats: Vec<Beat>,
    pub(super) sounds: Vec<Sound>,
    pub(super) signals: Vec<Arc<SignalEntry>>,
    pub(super) slides: Vec<SlideEntry>,
    pub(super) troupe: Troupe,
    pub(super) effects: Vec<Arc<dyn Effect>>,
    /// Errors that lie in an entry which was read earlier.
    pub(super) errors: Vec<Finding>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(end: Option<Seconds>, cast: Cast<'a>, parts: Parts, troupe: Troupe) -> Self {
        Self {
            end,
            cast,
            parts,
            line_starts: Rc::default(),
            shots: Vec::new(),
            lines: Vec::new(),
            beats: Vec::new(),
            sounds: Vec::new(),
            signals: Vec::new(),
            slides: Vec::new(),
            troupe,
            effects: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// Where the entries of a track may lie. `entry` says what one is, as in "line".
    pub(super) fn timeline<'e>(&self, entry: &'e str) -> Timeline<'e> {
        let line_starts = self.line_starts.clone();
        Timeline {
            entry,
            within: "scene",
            origin: 0.0,
            end: self.end,
            may_touch_end: false,
            may_coincide: false,
            line_starts,
        }
    }

    pub(super) fn last_line_end(&self) -> Seconds {
        self.lines.iter().map(|line| whole_millis(line.until)).fold(0.0, f64::max)
    }
}
