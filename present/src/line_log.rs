//! The lines and summaries that a screen has shown, for its player to read back.

use intercut_sim::{PlayingId, Tick};

use crate::Frame;
use crate::entry_id::EntryIds;
use crate::time::Seconds;

/// Once it has this many, the older half goes.
const MAX_ENTRIES: usize = 2000;

/// One screen's log of lines. Give it every frame.
#[derive(Clone, Debug, Default)]
pub struct LineLog {
    entries: Vec<LoggedLine>,
    /// The last line by its showing and its start, and the playing of the last summary.
    last_line: Option<((EntryIds, Tick), Seconds)>,
    last_summary: Option<PlayingId>,
}

/// A line as it was shown, or the summary of a scene that was skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoggedLine {
    playing: PlayingId,
    scene: String,
    speaker: Option<String>,
    title: Option<String>,
    text: String,
    is_summary: bool,
}

impl LineLog {
    /// An empty log.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds what this frame is the first to show, and gives that.
    pub fn follow(&mut self, frame: &Frame<'_>) -> &[LoggedLine] {
        if self.entries.len() >= MAX_ENTRIES {
            self.entries.drain(..MAX_ENTRIES / 2);
        }
        let before = self.entries.len();
        if let Some(summary) = frame.summary.filter(|it| self.last_summary.replace(it.playing) != Some(it.playing)) {
            let (scene, text) = (summary.scene.clone(), summary.text.clone());
            self.entries.push(LoggedLine {
                playing: summary.playing,
                scene,
                speaker: None,
                title: None,
                text,
                is_summary: true,
            });
        }
        if let Some((show, line)) = frame.show.zip(frame.line()) {
            let key = (show.showing, line.at);
            // A rollback can show an earlier line again.
            if self.last_line.is_none_or(|last| last.0 != key.0 || last.1 < key.1) {
                self.last_line = Some(key);
                self.entries.push(LoggedLine {
                    playing: show.playing,
                    scene: show.scene.id().into(),
                    speaker: line.speaker_label().map(String::from),
                    title: line.title().map(String::from),
                    text: line.text().into(),
                    is_summary: false,
                });
            }
        }
        &self.entries[before..]
    }

    /// All that it holds, the oldest first: at least the last thousand.
    pub fn entries(&self) -> &[LoggedLine] {
        &self.entries
    }
}

impl LoggedLine {
    /// The playing that it is from.
    pub fn playing(&self) -> PlayingId {
        self.playing
    }

    /// The id of its scene.
    pub fn scene(&self) -> &str {
        &self.scene
    }

    /// The speaker's name, as it was shown.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// A page's heading.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The text, as it was shown.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it is a scene's summary.
    pub fn is_summary(&self) -> bool {
        self.is_summary
    }
}
