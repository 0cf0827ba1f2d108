//! One value, and the ways to read it. Each gives `None` only after reporting why.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use toml::Spanned;
use toml::de::{DeString, DeValue};
use unicode_normalization::UnicodeNormalization;

use super::document::{DECIMAL_COMMA, Reporter};
use super::{Names, Place, Table, names};
use crate::limits::MAX_COORDINATE;

/// A value in a [`Document`](super::Document). A method that gives `None` has reported an error.
#[derive(Clone, Copy)]
pub struct Value<'d> {
    reporter: &'d Reporter,
    key: &'d Spanned<DeString<'d>>,
    value: &'d Spanned<DeValue<'d>>,
}

impl<'d> Value<'d> {
    pub(super) fn new(reporter: &'d Reporter, key: &'d Spanned<DeString<'d>>, value: &'d Spanned<DeValue<'d>>) -> Self {
        Self { reporter, key, value }
    }

    /// Its key, or that of the list that it is in.
    pub fn key(&self) -> &'d str {
        self.key.get_ref()
    }

    /// Where it is.
    pub fn place(&self) -> Place {
        self.reporter.source.place(self.value.span())
    }

    /// Reports an error at this value.
    pub fn error(&self, code: &'static str, message: impl Into<String>) {
        self.reporter.error(code, self.value.span(), || message.into());
    }

    pub(crate) fn note_new_key(&self) {
        self.reporter.has_new_keys.set(true);
    }

    /// Whether it is text, for a key that takes text or something else.
    pub fn is_text(&self) -> bool {
        self.value.get_ref().is_str()
    }

    /// Whether it is `true` or `false`, for a key that takes that or something else.
    pub fn is_flag(&self) -> bool {
        self.value.get_ref().is_bool()
    }

    /// Whether it is a list, for a key that takes a list or something else.
    pub fn is_list(&self) -> bool {
        self.value.get_ref().is_array()
    }

    /// Whether it is a table, for a key that takes a table or something else.
    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.value.get_ref().is_integer()
    }

    pub(crate) fn finite_number(&self) -> Option<f64> {
        let number = self.as_number().filter(|number| number.is_finite());
        number.or_else(|| self.wrong("text, a finite number, a flag, a list or a table"))
    }

    /// A finite number within `range`. A whole number is as good as a decimal.
    pub fn number_in(&self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.as_number().or_else(|| self.wrong("a number"))?;
        let within = Some(number).filter(|number| range.contains(number));
        within.or_else(|| self.wrong(&format!("a number from {} to {}", range.start(), range.end())))
    }

    /// A whole number within `range`.
    pub fn whole_in(&self, range: RangeInclusive<u64>) -> Option<u64> {
        let whole = match self.value.get_ref() {
            DeValue::Integer(integer) => u64::from_str_radix(integer.as_str(), integer.radix()).ok(),
            _ => self
                .as_number()
                .filter(|number| number.fract() == 0.0 && (0.0..=9e15).contains(number))
                .map(|it| it as u64),
        };
        let within = whole.filter(|whole| range.contains(whole));
        within.or_else(|| self.wrong(&format!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// A whole number within `range`, which may reach below 0.
    pub fn integer_in(&self, range: RangeInclusive<i64>) -> Option<i64> {
        let whole = match self.value.get_ref() {
            DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix()).ok(),
            _ => self.as_number().filter(|number| number.fract() == 0.0 && number.abs() <= 9e15).map(|it| it as i64),
        };
        let within = whole.filter(|whole| range.contains(whole));
        let bounds = if *range.end() == i64::MAX {
            String::new()
        } else {
            format!(" from {} to {}", range.start(), range.end())
        };
        within.or_else(|| self.wrong(&format!("a whole number{bounds}")))
    }

    /// A time of up to `most`, written in seconds and rounded to the millisecond.
    pub fn seconds(&self, most: Duration) -> Option<Duration> {
        self.number_in(0.0..=most.as_secs_f64()).map(|seconds| Duration::from_millis((seconds * 1000.0).round() as u64))
    }

    /// `true` or `false`.
    pub fn flag(&self) -> Option<bool> {
        self.value.get_ref().as_bool().or_else(|| self.wrong("true or false"))
    }

    /// Text, with its accents composed.
    pub fn text(&self) -> Option<String> {
        self.value.get_ref().as_str().map(|text| text.nfc().collect()).or_else(|| self.wrong("text in quotes"))
    }

    /// Text that is fit to be a name: not empty, short, and on one line.
    pub fn name(&self) -> Option<String> {
        self.fit_name(&self.text()?)
    }

    /// The same for its key, in a table whose keys are the author's own names.
    pub fn key_name(&self) -> Option<String> {
        self.fit_name(&self.key().nfc().collect::<String>())
    }

    /// The index of the name that it gives. `what` says what is named, as in "player".
    pub fn name_in(&self, what: &str, names: &Names) -> Option<usize> {
        self.find(&self.text()?, self.value.span(), what, names)
    }

    /// The same for its key, in a table whose keys are names.
    pub fn key_in(&self, what: &str, names: &Names) -> Option<usize> {
        self.find(self.key(), self.key.span(), what, names)
    }

    fn find(&self, name: &str, span: Range<usize>, what: &str, names: &Names) -> Option<usize> {
        let index = names.find(name);
        if index.is_none() {
            self.reporter
                .error("unknown-name", span, || format!("no {what} is named `{name}`. {}", names.advice(name)));
        }
        index
    }

    /// One of a fixed set of words, in any case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Option<T> {
        let word = self.text()?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.trim())).map(|choice| choice.1);
        if chosen.is_none() {
            let words: Vec<&str> = choices.iter().map(|choice| choice.0).collect();
            self.error(
                "unknown-kind",
                format!("`{word}` is not a known `{}`. {}", self.key(), names::advice(&word, &words)),
            );
        }
        chosen
    }

    /// The items of a list.
    pub fn list(&self) -> Option<Vec<Value<'d>>> {
        let items = self.value.get_ref().as_array().or_else(|| self.wrong("a list in square brackets"))?;
        Some(items.iter().map(|value| Self { value, ..*self }).collect())
    }

    /// A place `[x, z]` or a point `[x, y, z]`.
    pub fn coordinates<const N: usize>(&self) -> Option<[f64; N]> {
        let shape = if N == 2 { "two numbers, [x, z]" } else { "three numbers, [x, y, z]" };
        let items = self.value.get_ref().as_array().filter(|items| items.len() == N).or_else(|| self.wrong(shape))?;
        let numbers = items.iter().map(|value| Self { value, ..*self }.number_in(-MAX_COORDINATE..=MAX_COORDINATE));
        numbers.collect::<Vec<_>>().into_iter().flatten().collect::<Vec<_>>().try_into().ok()
    }

    /// A table whose keys are not checked yet. See [`Table::expecting`].
    pub fn table(&self) -> Option<Table<'d>> {
        let table = self.value.get_ref().as_table().or_else(|| self.wrong("a table in braces"))?;
        Some(Table::new(self.reporter, table, self.value.span()))
    }

    fn as_number(&self) -> Option<f64> {
        match self.value.get_ref() {
            DeValue::Integer(integer) => {
                i128::from_str_radix(integer.as_str(), integer.radix()).ok().map(|it| it as f64)
            }
            DeValue::Float(float) => float.as_str().parse().ok(),
            _ => None,
        }
    }

    fn fit_name(&self, name: &str) -> Option<String> {
        use intercut_sim::limits::MAX_NAME_BYTES;
        let name = name.trim();
        let fits = (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.contains(char::is_control);
        if !fits {
            self.error("bad-value", format!("a name must be one line of 1 to {MAX_NAME_BYTES} bytes"));
        }
        fits.then(|| name.into())
    }

    fn wrong<T>(&self, expected: &str) -> Option<T> {
        self.reporter.error("bad-value", self.value.span(), || {
            let written = self.reporter.source.text().get(self.value.span()).unwrap_or_default();
            let is_short = written.len() <= 60 && !written.contains('\n');
            let found = if is_short { written.to_owned() } else { format!("this {}", self.value.get_ref().type_str()) };
            let has_comma = written
                .as_bytes()
                .windows(3)
                .any(|it| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit());
            let hint = if has_comma && is_short && expected.contains("number") {
                format!(". {DECIMAL_COMMA}")
            } else {
                String::new()
            };
            format!("`{}` must be {expected}, not {found}{hint}", self.key())
        });
        None
    }
}
