//! Errors and warnings, and how they are shown.

use std::fmt;
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Renderer, Snippet};

use super::Place;
use crate::Seconds;

/// An excerpt shows at most this many bytes of a line on either side of the place.
const EXCERPT_REACH: usize = 400;

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It stops the load.
    Error,
    /// The file loads, but may not play as its author meant.
    Warning,
}

impl Level {
    /// `error` or `warning`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

/// One thing that is wrong. `Display` shows it with an excerpt of the file.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) level: Level,
    pub(crate) code: &'static str,
    pub(crate) message: String,
    pub(crate) place: Place,
    /// The scene that a warning is about, and the time in it.
    pub(crate) within: Option<(String, Option<Seconds>)>,
}

impl Finding {
    /// An error at `place`.
    pub fn error(code: &'static str, message: impl Into<String>, place: Place) -> Self {
        Self { level: Level::Error, code, message: message.into(), place, within: None }
    }

    /// How serious it is.
    pub fn level(&self) -> Level {
        self.level
    }

    /// The name of its kind, such as `unknown-key`.
    pub fn code(&self) -> &'static str {
        self.code
    }

    /// The cause, and what to do about it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The id of the scene that a warning is about.
    pub fn scene(&self) -> Option<&str> {
        self.within.as_ref().map(|within| within.0.as_str())
    }

    /// When it first happens, from that scene's start.
    pub fn time(&self) -> Option<Duration> {
        self.within.as_ref()?.1.map(Duration::from_secs_f64)
    }

    /// The name of its source.
    pub fn file(&self) -> &str {
        self.place.source.name()
    }

    /// The bytes that it points at, in the [text](super::Source::text) of its source.
    pub fn span(&self) -> std::ops::Range<usize> {
        self.place.span.clone()
    }

    /// Its line, from 1.
    pub fn line(&self) -> usize {
        self.place.line().0
    }

    /// Its column in characters, from 1.
    pub fn column(&self) -> usize {
        self.place.line_and_column().1
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.place.source.text();
        let span = &self.place.span;
        let (number, line) = self.place.line();
        let start = text.ceil_char_boundary(line.start.max(span.start.saturating_sub(EXCERPT_REACH)));
        let end = text.floor_char_boundary(line.end.min(span.start + EXCERPT_REACH));
        let marked = AnnotationKind::Primary.span(span.start - start..span.end.min(end) - start);
        let excerpt = Snippet::source(&text[start..end]).line_start(number).annotation(marked);
        let level = if self.level == Level::Error {
            annotate_snippets::Level::ERROR
        } else {
            annotate_snippets::Level::WARNING
        };
        let title = level.primary_title(self.message.as_str()).id(self.code);
        let report = if start == line.start {
            title.element(excerpt.path(self.file()))
        } else {
            // The excerpt starts in mid-line, so the column cannot be worked out from it.
            let origin = annotate_snippets::Origin::path(self.file()).line(number).char_column(self.column());
            title.element(origin).element(excerpt)
        };
        f.write_str(&Renderer::plain().render(&[report]))
    }
}

/// Everything that was found, in the order of the files and of their lines.
#[derive(Clone, Debug, Default)]
pub struct Findings(Vec<Finding>);

impl Findings {
    /// The findings.
    pub fn iter(&self) -> std::slice::Iter<'_, Finding> {
        self.0.iter()
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl FromIterator<Finding> for Findings {
    fn from_iter<I: IntoIterator<Item = Finding>>(findings: I) -> Self {
        let mut findings: Vec<Finding> = findings.into_iter().collect();
        findings.sort_by(|a, b| (a.file(), a.place.span.start).cmp(&(b.file(), b.place.span.start)));
        Self(findings)
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter()
            .enumerate()
            .try_for_each(|(index, finding)| write!(f, "{}{finding}", if index > 0 { "\n\n" } else { "" }))
    }
}

impl std::error::Error for Findings {}
