//! Reads the lists whose entries have an `at`: they must be in order, and inside their scene or shot.

use std::time::Duration;

use crate::Seconds;
use crate::limits::MAX_ENTRIES;
use crate::read::{Table, Value};

/// No time in a scene is longer than the longest scene.
const LONGEST: Duration = Duration::from_secs(3600);

/// Times are whole milliseconds, so two that are closer than this are equal.
pub(crate) const INSTANT: Seconds = 1e-6;

pub(crate) fn seconds(value: Value<'_>) -> Option<Seconds> {
    value.seconds(LONGEST).map(|time| time.as_secs_f64())
}

/// A time that must be more than 0.
pub(crate) fn duration(value: Value<'_>) -> Option<Seconds> {
    let seconds = seconds(value)?;
    if seconds == 0.0 {
        value.error("bad-value", format!("`{}` must be at least 0.001 seconds", value.key()));
    }
    (seconds > 0.0).then_some(seconds)
}

/// A time as an author would write it.
pub(crate) fn shown(time: Seconds) -> String {
    format!("{} s", (time * 1000.0).round() / 1000.0)
}

/// Where the entries of a list may lie.
#[derive(Clone, Copy)]
pub(super) struct Timeline<'a> {
    /// What an entry is and what it is in, as in "line" and "scene".
    pub(super) entry: &'a str,
    pub(super) within: &'a str,
    /// Unknown after an error in the length.
    pub(super) end: Option<Seconds>,
    pub(super) may_touch_end: bool,
    pub(super) may_coincide: bool,
}

impl<'a> Timeline<'a> {
    pub(super) fn in_scene(entry: &'a str, end: Option<Seconds>) -> Self {
        Self { entry, within: "scene", end, may_touch_end: false, may_coincide: false }
    }

    /// The entries, each with its time if that is good. `check` checks an entry's keys.
    pub(super) fn read<'d>(
        &self,
        entries: &[Value<'d>],
        check: impl Fn(Table<'d>) -> Table<'d>,
    ) -> Vec<(Option<Seconds>, Table<'d>)> {
        if let Some(extra) = entries.get(MAX_ENTRIES) {
            extra.error("limit", format!("a scene has at most {MAX_ENTRIES} {}s", self.entry));
        }
        let mut last = None;
        let tables = entries.iter().take(MAX_ENTRIES).filter_map(Value::table).map(check);
        tables.map(|table| (table.require("at").and_then(|at| self.time(at, &mut last)), table)).collect()
    }

    /// Checks that an entry which lasts a while is over by the end, and by the start of the next.
    pub(super) fn check_span(&self, length: Value<'_>, at: Seconds, until: Seconds, next: Option<Seconds>) {
        let (entry, from, to) = (self.entry, shown(at), shown(until));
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

    fn time(&self, value: Value<'_>, last: &mut Option<Seconds>) -> Option<Seconds> {
        let (at, entry) = (seconds(value)?, self.entry);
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

/// The index of the last entry that has started by `time`.
pub(crate) fn current<T>(entries: &[T], time: Seconds, start: impl Fn(&T) -> Seconds) -> Option<usize> {
    entries.partition_point(|entry| start(entry) <= time + INSTANT).checked_sub(1)
}
