//! Dialogue, titles, captions and pages.

use std::time::Duration;

use super::reading::{self, reading_time};
use super::{Conditions, PortraitChoice, Wording};
use crate::Seconds;
use crate::camera::framing::Framing;
use crate::read::Place;
use crate::subject_names::NameId;
use crate::time::{self, INSTANT};

/// How a line is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Look {
    /// In a box, with the speaker's name.
    Dialogue,
    /// Large, in the middle of the picture.
    Title,
    /// Small, at the foot of the picture.
    Caption,
    /// Paragraphs of any length under a [title](Line::title), which scroll.
    Page,
}

/// Text that is on the screen for a while.
#[derive(Clone, Debug)]
pub struct Line {
    pub(crate) at: Seconds,
    pub(crate) until: Seconds,
    pub(crate) wording: Wording,
    pub(crate) title: Option<Wording>,
    pub(crate) conditions: Conditions,
    pub(crate) speaker: Option<String>,
    /// What to call the speaker, where that is a translation or a role's label.
    pub(crate) label: Option<String>,
    pub(crate) to: Option<String>,
    pub(crate) look: Look,
    pub(crate) id: Option<String>,
    /// The speaker and the listener, if they are on the stage.
    pub(crate) speaker_id: Option<NameId>,
    pub(crate) listener_id: Option<NameId>,
    /// The framing that it asks for, until a conversation has used it.
    pub(crate) framing: Option<Framing>,
    pub(crate) voice: Option<String>,
    pub(crate) gesture: Option<String>,
    pub(crate) mood: Option<String>,
    pub(crate) portrait: PortraitChoice,
    pub(crate) place: Place,
}

impl Line {
    /// How long a text is held when its line has no `hold`, and nothing follows sooner.
    pub fn reading_time(text: &str) -> Duration {
        Duration::from_secs_f64(reading_time(text))
    }

    /// Whether a text is short enough for one line: two rows of 42 characters.
    pub fn fits(text: &str) -> bool {
        reading::fits(text)
    }

    /// When it appears, from the scene's start.
    pub fn at(&self) -> Duration {
        Duration::from_secs_f64(self.at)
    }

    /// When it goes.
    pub fn until(&self) -> Duration {
        Duration::from_secs_f64(self.until)
    }

    /// The text, in the viewer's language. It is plain: nothing in it is markup. In a frame, its names in braces are
    /// filled in.
    pub fn text(&self) -> &str {
        self.wording.text()
    }

    /// A page's heading, likewise.
    pub fn title(&self) -> Option<&str> {
        self.title.as_ref().map(Wording::text)
    }

    /// The speaker's name to show, in the viewer's language.
    pub fn speaker_label(&self) -> Option<&str> {
        self.label.as_deref().or(self.speaker())
    }

    /// Who speaks it, as the [frame's stage](crate::Frame::stage) knows them. A conversation gives each of its lines a speaker and a listener.
    pub fn speaker(&self) -> Option<&str> {
        self.speaker.as_deref()
    }

    /// Whom it is spoken to.
    pub fn listener(&self) -> Option<&str> {
        self.to.as_deref()
    }

    /// How it is drawn.
    pub fn look(&self) -> Look {
        self.look
    }

    /// The author's word for how it is said, for the game's faces.
    pub fn mood(&self) -> Option<&str> {
        self.mood.as_deref()
    }

    /// Its recording's name in the assets folder.
    #[doc(hidden)]
    pub fn voice(&self) -> Option<&str> {
        self.voice.as_deref()
    }

    /// The least time in which each form of its text can be read.
    #[doc(hidden)]
    pub fn least_hold(&self) -> Duration {
        let Wording { source, plural, translation, .. } = &self.wording;
        let forms = plural.iter().map(|it| &it.0).chain(translation.iter().flat_map(|it| &it.forms)).chain([source]);
        Duration::from_secs_f64(forms.map(|text| reading::least_time(text)).fold(0.0, f64::max))
    }

    /// The author's own label for it.
    pub fn id(&self) -> Option<&str> {
        self.id.as_deref()
    }
}

pub(crate) fn showing(lines: &[Line], time: Seconds) -> Option<&Line> {
    showing_index(lines, time).map(|index| &lines[index])
}

pub(crate) fn showing_index(lines: &[Line], time: Seconds) -> Option<usize> {
    time::current(lines, time, |line| line.at).filter(|index| time + INSTANT < lines[*index].until)
}
