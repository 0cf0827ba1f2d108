//! Reads the lists whose entries have an `at`: they must be in order, and inside their scene or shot.

use std::rc::Rc;

use super::key::{Key, Shape};
use super::line_starts::LineStarts;
use crate::limits::MAX_ENTRIES;
use crate::read::{Table, Value};
use crate::time::{INSTANT, Seconds, shown};

pub(super) const AT: Key = Key::new(
    "at",
    Shape::Either(&[Shape::TIME, Shape::Text]),
    "When it starts, in seconds from the scene's start, or a line's `id`.",
)
.required();
pub(super) const AT_IN_SHOT: Key = AT.with_help("Its time, in seconds from the shot's start, or a line's `id`.");
pub(super) const UNTIL: Key =
    Key::new("until", AT.shape, "When it ends, in seconds from the scene's start, or a line's `id`.");

/// Where the entries of a list may lie.
#[derive(Clone)]
pub(super) struct Timeline<'a> {
    /// What an entry is and what it is in, as in "line" and "scene".
    pub(super) entry: &'a str,
    pub(super) within: &'a str,
    /// The time in the scene that its own times count from.
    pub(super) origin: Seconds,
    /// Unknown after an error in the length.
    pub(super) end: Option<Seconds>,
    pub(super) may_touch_end: bool,
    pub(super) may_coincide: bool,
    pub(super) line_starts: Rc<LineStarts>,
}

impl Timeline<'_> {
    /// The entries, each with its time if that is good. `check` checks an entry's keys.
    pub(super) fn read<'d>(
        &self,
        entries: &[Value<'d>],
        check: impl Fn(Table<'d>) -> Table<'d>,
    ) -> Vec<(Option<Seconds>, Table<'d>)> {
        let mut last = None;
        let tables = self.tables(entries, check).into_iter();
        tables.map(|table| (AT.get(&table).and_then(|at| self.time(at, &mut last)), table)).collect()
    }

    pub(super) fn tables<'d>(&self, entries: &[Value<'d>], check: impl Fn(Table<'d>) -> Table<'d>) -> Vec<Table<'d>> {
        if let Some(extra) = entries.get(MAX_ENTRIES) {
            extra.error("limit", format!("a scene has at most {MAX_ENTRIES} {}s", self.entry));
        }
        entries.iter().take(MAX_ENTRIES).filter_map(Value::table).map(check).collect()
    }

    /// Checks that an entry which lasts a while is over by the end, and by the start of the next.
    pub(super) fn check_span(&self, length: Value<'_>, at: Seconds, until: Seconds, next: Option<Seconds>) {
        let entry = self.entry;
        let from = shown(at);
        let to = shown(until);
        if let Some(next) = next.filter(|next| until > next + INSTANT) {
            let (next, key) = (shown(next), length.key());
            length.error(
                "overlap",
                format!(
                    "this {entry} runs from {from} to {to}, but the next starts at {next}. Shorten `{key}`, or move one"
                ),
            );
        } else if let Some(end) = self.end.filter(|end| until > end + INSTANT) {
            length.error(
                "past-end",
                format!("this {entry} runs from {from} to {to}, past the {}'s end at {}", self.within, shown(end)),
            );
        }
    }

    /// The `until` of an entry that starts at `at`.
    pub(super) fn until(&self, value: Value<'_>, at: Seconds) -> Option<Seconds> {
        let until = self.line_starts.time(value)?;
        if until < at + INSTANT {
            let (entry, at, until) = (self.entry, shown(at), shown(until));
            value.error("out-of-order", format!("this {entry} starts at {at}, so it cannot end at {until}"));
            return None;
        }
        self.check_span(value, at, until, None);
        Some(until).filter(|until| self.end.is_none_or(|end| *until <= end + INSTANT))
    }

    /// The time of an entry that follows one at `last`.
    pub(super) fn time(&self, value: Value<'_>, last: &mut Option<Seconds>) -> Option<Seconds> {
        let (at, entry) = (self.line_starts.time_since(self.origin, value)?, self.entry);
        let error = match (*last, self.end) {
            (_, Some(end)) if at > end + INSTANT || (at > end - INSTANT && !self.may_touch_end) => (
                "past-end",
                format!("this {entry} is at {}, but the {} ends at {}", shown(at), self.within, shown(end)),
            ),
            (Some(last), _) if at < last => (
                "out-of-order",
                format!(
                    "this {entry} is at {}, before the one above it at {}. Put them in order",
                    shown(at),
                    shown(last)
                ),
            ),
            (Some(last), _) if at == last && !self.may_coincide => {
                ("overlap", format!("two {entry}s are at {}. Move one", shown(at)))
            }
            _ => return Some(*last.insert(at)),
        };
        value.error(error.0, error.1);
        None
    }
}
