//! A parsed file, and the errors found in it so far.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::ops::Range;

use toml::de::DeTable;

use super::{Finding, Findings, Source, Table};
use crate::limits::MAX_FINDINGS;

pub(super) const DECIMAL_COMMA: &str = "Write decimals with a point, as in 1.5: a comma separates values";

/// A TOML file that is being read. Its [`Table`]s and [`Value`](super::Value)s report their errors to it.
pub struct Document<'s> {
    root: DeTable<'s>,
    reporter: Reporter,
}

pub(super) struct Reporter {
    pub(super) source: Source,
    findings: RefCell<Vec<Finding>>,
    /// The lines that are not TOML.
    broken_lines: BTreeSet<usize>,
    pub(super) has_new_keys: Cell<bool>,
}

impl<'s> Document<'s> {
    /// Parses as much of `source` as is TOML, and notes an error for each line that is not.
    pub fn parse(source: &'s Source) -> Self {
        let (root, mut errors) = DeTable::parse_recoverable(source.text());
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        let mut reporter = Reporter {
            source: source.clone(),
            findings: RefCell::default(),
            broken_lines: BTreeSet::new(),
            has_new_keys: Cell::new(false),
        };
        for error in errors {
            let place = source.place(error.span().unwrap_or(0..0));
            let (number, line) = place.line();
            if reporter.broken_lines.insert(number) {
                let message = explain(error.message(), &source.text()[line.clone()], place.span.start - line.start);
                reporter.push(Finding::error("syntax", message, place));
            }
        }
        Self { root: root.into_inner(), reporter }
    }

    /// The top of the file.
    pub fn root(&self) -> Table<'_> {
        Table::new(&self.reporter, &self.root, 0..0)
    }

    pub(crate) fn source(&self) -> &Source {
        &self.reporter.source
    }

    /// Whether anything that has been read of it is unknown to Intercut 0.1.
    #[doc(hidden)]
    pub fn has_new_keys(&self) -> bool {
        self.reporter.has_new_keys.get()
    }

    /// Adds a finding, such as one from a file that this one names.
    pub fn report(&self, finding: Finding) {
        self.reporter.push(finding);
    }

    /// Everything that was found.
    pub fn finish(self) -> Findings {
        self.reporter.findings.take().into_iter().collect()
    }
}

impl Reporter {
    /// After a syntax error parts of the file are missing, so only what a value shows by itself is reported.
    pub(super) fn error(&self, code: &'static str, span: Range<usize>, message: impl FnOnce() -> String) {
        let place = self.source.place(span);
        let stands_alone = || {
            matches!(code, "unknown-key" | "unknown-kind" | "bad-value") && !self.broken_lines.contains(&place.line().0)
        };
        if (self.broken_lines.is_empty() || stands_alone()) && self.findings.borrow().len() <= MAX_FINDINGS {
            self.push(Finding::error(code, message(), place));
        }
    }

    fn push(&self, finding: Finding) {
        let mut findings = self.findings.borrow_mut();
        if findings.len() < MAX_FINDINGS {
            findings.push(finding);
        } else if findings.len() == MAX_FINDINGS {
            let message = format!("there are more errors than the limit of {MAX_FINDINGS}. Fix these first");
            findings.push(Finding::error("limit", message, finding.place));
        }
    }
}

/// The parser's message, or a better one for the slips that people really make.
fn explain(message: &str, line: &str, at: usize) -> String {
    let near = &line.as_bytes()[at.saturating_sub(12)..(at + 3).min(line.len())];
    if near.windows(3).any(|three| three[0].is_ascii_digit() && three[1] == b',' && three[2].is_ascii_digit()) {
        format!("this number has a decimal comma. {DECIMAL_COMMA}")
    } else if line[at..].starts_with(['“', '”', '„', '‘', '’']) {
        "this text is in curly quotes. Put it in straight ones, as in \"text\"".into()
    } else if line[at..].starts_with('\u{a0}') || line[..at].contains('\u{a0}') && !line.contains('"') {
        "this line has a no-break space. Replace it with a plain one".into()
    } else {
        format!("this is not valid TOML: {message}")
    }
}
