//! A line's `id` as a time: the moment when that line starts.

use std::time::Duration;

use crate::read::{Names, Value};
use crate::time::{LONGEST, Seconds};

#[derive(Clone, Default)]
pub(super) struct LineStarts {
    ids: Names,
    starts: Vec<Start>,
}

#[derive(Clone, Copy, PartialEq)]
enum Start {
    At(Seconds),
    /// The line's own time has an error.
    Unknown,
    /// Lines at different times have this id.
    Ambiguous,
}

impl LineStarts {
    pub(super) fn add(&mut self, id: &str, at: Option<Seconds>) {
        let start = at.map_or(Start::Unknown, Start::At);
        let index = self.ids.insert(id);
        match self.starts.get_mut(index) {
            Some(earlier) if *earlier != start => *earlier = Start::Ambiguous,
            Some(_) => {}
            None => self.starts.push(start),
        }
    }

    /// A time from the scene's start: seconds, or the id of a line.
    pub(super) fn time(&self, value: Value<'_>) -> Option<Seconds> {
        self.time_since(0.0, value)
    }

    /// The same from the start of a shot. Seconds are written from there already.
    pub(super) fn time_since(&self, origin: Seconds, value: Value<'_>) -> Option<Seconds> {
        // A number in quotes is a slip, unless a line has that very id.
        let is_id =
            |text: &String| self.ids.find(text).is_some() || text.trim().replace(',', ".").parse::<f64>().is_err();
        let Some(id) = value.is_text().then(|| value.text()).flatten().filter(is_id) else {
            return value.seconds(Duration::from_secs_f64(LONGEST)).map(|time| time.as_secs_f64());
        };
        value.note_new_key();
        let Some(index) = self.ids.find(&id) else {
            let (key, advice) = (value.key(), self.ids.advice(&id));
            value.error("unknown-name", format!("`{key}` must be seconds or the `id` of a line, and no line that it can name has the id `{id}`. {advice}"));
            return None;
        };
        match self.starts[index] {
            Start::At(at) if at >= origin => return Some(((at - origin) * 1000.0).round() / 1000.0),
            Start::At(_) => value.error("out-of-order", format!("the line `{id}` starts before this shot does")),
            Start::Ambiguous => {
                value.error("duplicate", format!("several lines have the id `{id}`, so it is no one time"))
            }
            Start::Unknown => {}
        }
        None
    }
}
