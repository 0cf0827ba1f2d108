//! One key of a table: what it takes, what it is when left out, and what it is for.

use std::time::Duration;

use super::table::TableFormat;
use crate::read::{Table, Value};
use crate::time::{LONGEST, Seconds};

/// A key. Readers take its range and its default from here, so those are written nowhere else.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// One or two sentences, for the editor, the schema and the docs.
    pub help: &'static str,
    pub is_required: bool,
    /// Whether an editor gives it to a new table, though that can do without.
    pub is_suggested: bool,
    pub default: DefaultValue,
    /// Where an editor starts a number that has no fixed default.
    pub example: Option<f64>,
    /// Values for an editor to offer: each one's label, and its TOML.
    pub presets: &'static [(&'static str, &'static str)],
    /// A key that cannot stand beside this one.
    pub excludes: Option<&'static str>,
    /// Whether Intercut 0.1 lacks it, so that a map which has it needs protocol 2.
    pub is_new: bool,
}

/// What a value looks like. Every range includes both of its ends.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Number(f64, f64),
    Whole(u64, u64),
    /// A whole number that may be below 0.
    Integer(i64, i64),
    /// 1 or -1.
    Sign,
    Flag,
    /// One of these words, in any case.
    Word(fn() -> Vec<&'static str>),
    /// The word that says which of its table's [kinds](TableFormat::kinds) this is.
    Kind,
    Name(Among),
    /// So many different names, or one name alone.
    Names(Among, usize, usize),
    /// Text on one line.
    Text,
    /// Text that a player reads.
    Prose,
    /// `[x, z]`.
    Place,
    /// `[x, y, z]`.
    Point,
    /// So many of these.
    List(&'static Shape, usize, usize),
    Table(&'static TableFormat),
    /// A table whose keys are the author's own names.
    Named(&'static Shape),
    /// A table with anything in it.
    Data,
    /// Any of these. An editor offers the first.
    Either(&'static [Shape]),
    /// Nothing will do: the key belongs to similar tables, and its help says why this one has none.
    Refused,
}

/// Whose names a key takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Among {
    /// Whoever can be filmed.
    Subjects,
    /// Those, or any other name.
    Speakers,
    Units,
    Players,
    Regions,
    Scenes,
    /// The scenes that have one.
    Questions,
    Beats,
}

/// What a key is when it is left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefaultValue {
    None,
    Number(f64),
    Flag(bool),
    Word(&'static str),
    /// It depends on other things, as these words say.
    Derived(&'static str),
}

/// The words of a list of choices, for [`Shape::Word`].
pub fn words<T>(choices: &[(&'static str, T)]) -> Vec<&'static str> {
    choices.iter().map(|choice| choice.0).collect()
}

impl Shape {
    /// A time within a scene.
    pub const TIME: Self = Self::Number(0.0, LONGEST);
    /// A time that must be more than 0.
    pub const DURATION: Self = Self::Number(0.001, LONGEST);
    /// One of a scene's values.
    pub const VALUE: Self = Self::Integer(i64::MIN, i64::MAX);
    /// An angle in degrees.
    pub const ANGLE: Self = Self::Number(-3600.0, 3600.0);
    /// A picture's vertical angle, in degrees.
    pub const FOV: Self = Self::Number(1.0, 150.0);

    /// The shape itself, or the first of several.
    pub const fn first(&self) -> &Self {
        if let Self::Either([first, ..]) = self { first } else { self }
    }
}

impl Key {
    /// A key that may be left out.
    pub const fn new(name: &'static str, shape: Shape, help: &'static str) -> Self {
        let default = DefaultValue::None;
        Self {
            name,
            shape,
            help,
            is_required: false,
            is_suggested: false,
            default,
            example: None,
            presets: &[],
            excludes: None,
            is_new: false,
        }
    }

    pub const fn required(self) -> Self {
        Self { is_required: true, ..self }
    }

    pub const fn since_0_2(self) -> Self {
        Self { is_new: true, ..self }
    }

    pub const fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub const fn suggested(self) -> Self {
        Self { is_required: false, is_suggested: true, ..self }
    }

    pub const fn or_number(self, number: f64) -> Self {
        Self { default: DefaultValue::Number(number), ..self }
    }

    pub const fn or_flag(self, flag: bool) -> Self {
        Self { default: DefaultValue::Flag(flag), ..self }
    }

    pub const fn or_word(self, word: &'static str) -> Self {
        Self { default: DefaultValue::Word(word), ..self }
    }

    pub const fn or_else(self, words: &'static str) -> Self {
        Self { default: DefaultValue::Derived(words), ..self }
    }

    pub const fn with_example(self, example: f64) -> Self {
        Self { example: Some(example), ..self }
    }

    pub const fn with_presets(self, presets: &'static [(&'static str, &'static str)]) -> Self {
        Self { presets, ..self }
    }

    pub const fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn excluding(self, other: &'static str) -> Self {
        Self { excludes: Some(other), ..self }
    }

    /// The default, or else the example.
    pub fn default_number(&self) -> f64 {
        if let DefaultValue::Number(number) = self.default { number } else { self.example.unwrap_or(0.0) }
    }

    /// Its value in a table. To lack a required key is an error.
    pub fn get<'d>(&self, table: &Table<'d>) -> Option<Value<'d>> {
        let value = if self.is_required { table.require(self.name) } else { table.get(self.name) }?;
        if self.is_new {
            value.note_new_key();
        }
        Some(value)
    }

    /// Checks a value, or an item of its list, against the range.
    pub fn number_of(&self, value: Value<'_>) -> Option<f64> {
        let (least, most) = self.range();
        value.number_in(least..=most)
    }

    /// The number that is written, if there is a good one.
    pub fn given_number(&self, table: &Table<'_>) -> Option<f64> {
        self.number_of(self.get(table)?)
    }

    /// The number that is written, or else the default.
    pub fn number(&self, table: &Table<'_>) -> f64 {
        self.given_number(table).unwrap_or(self.default_number())
    }

    /// Checks a value, or an item of its list, against the range.
    pub fn whole_of(&self, value: Value<'_>) -> Option<u64> {
        let (least, most) = self.range();
        value.whole_in(least as u64..=most as u64)
    }

    /// The whole number that is written, if there is a good one.
    pub fn given_whole(&self, table: &Table<'_>) -> Option<u64> {
        self.whole_of(self.get(table)?)
    }

    /// The whole number that is written, or else the default.
    pub fn whole(&self, table: &Table<'_>) -> u64 {
        self.given_whole(table).unwrap_or(self.default_number() as u64)
    }

    /// A time, rounded to the millisecond and then checked against the range.
    pub fn seconds_of(&self, value: Value<'_>) -> Option<Seconds> {
        let (least, most) = self.range();
        let seconds = value.seconds(Duration::from_secs_f64(most))?.as_secs_f64();
        if seconds < least {
            value.error("bad-value", format!("`{}` must be at least {least} seconds", value.key()));
            return None;
        }
        Some(seconds)
    }

    /// The time that is written, if there is a good one, and where it is.
    pub fn seconds<'d>(&self, table: &Table<'d>) -> Option<(Value<'d>, Seconds)> {
        let value = self.get(table)?;
        Some((value, self.seconds_of(value)?))
    }

    /// The flag that is written, or else the default.
    pub fn flag(&self, table: &Table<'_>) -> bool {
        self.get(table).and_then(|value| value.flag()).unwrap_or(self.default == DefaultValue::Flag(true))
    }

    /// The choice that is written, or with none the default.
    pub fn choice<T: Copy>(&self, table: &Table<'_>, choices: &[(&str, T)]) -> Option<T> {
        match (self.get(table), self.default) {
            (Some(value), _) => value.choice(choices),
            (None, DefaultValue::Word(word)) => choices.iter().find(|choice| choice.0 == word).map(|choice| choice.1),
            (None, _) => None,
        }
    }

    /// The text that is written, if there is any.
    pub fn text(&self, table: &Table<'_>) -> Option<String> {
        self.get(table)?.text()
    }

    /// The items of its list. There are none if it is left out, or is no list.
    pub fn list<'d>(&self, table: &Table<'d>) -> Vec<Value<'d>> {
        self.get(table).and_then(|value| value.list()).unwrap_or_default()
    }

    /// The same, as many as it may have. More or fewer are an error. One name alone is a list of one.
    pub fn limited_list<'d>(&self, table: &Table<'d>) -> Vec<Value<'d>> {
        let Some(list) = self.get(table) else { return Vec::new() };
        let is_one_name = list.is_text() && matches!(self.shape, Shape::List(Shape::Text, ..));
        let Some(mut items) = (if is_one_name { Some(vec![list]) } else { list.list() }) else { return Vec::new() };
        let (count, name) = (self.count(), self.name);
        if !count.contains(&items.len()) {
            let wanted = if *count.start() == 0 { "at most".into() } else { format!("from {} to", count.start()) };
            list.error("limit", format!("`{name}` takes {wanted} {} entries, and has {}", count.end(), items.len()));
        }
        items.truncate(*count.end());
        items
    }

    /// How many items its list may have.
    pub fn count(&self) -> std::ops::RangeInclusive<usize> {
        match *self.shape.first() {
            Shape::List(_, least, most) | Shape::Names(_, least, most) => least..=most,
            _ => panic!("`{}` is read as a list, and is not defined as one", self.name),
        }
    }

    fn range(&self) -> (f64, f64) {
        fn of(shape: &Shape) -> Option<(f64, f64)> {
            match *shape {
                Shape::Number(least, most) => Some((least, most)),
                Shape::Whole(least, most) => Some((least as f64, most as f64)),
                Shape::List(item, ..) | Shape::Named(item) => of(item),
                Shape::Either(shapes) => shapes.iter().find_map(of),
                _ => None,
            }
        }
        of(&self.shape).unwrap_or_else(|| panic!("`{}` is read as a number, and is not defined as one", self.name))
    }
}
