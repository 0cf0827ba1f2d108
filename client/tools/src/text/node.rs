//! A file's values, each with the bytes that it is written in.

use std::ops::Range;

use intercut_present::format::{Shape, TableFormat};
use intercut_present::read::Names;
use toml_edit::{Document, Item, Value};

/// Where a value is, or could be: a file, and the way down to it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ValuePath {
    pub(crate) document: usize,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

impl ValuePath {
    /// The top of a file. The map is the first.
    pub(crate) fn top(document: usize) -> Self {
        Self { document, steps: Vec::new() }
    }

    pub(crate) fn key(&self, key: &str) -> Self {
        self.then(Step::Key(key.into()))
    }

    pub(crate) fn item(&self, index: usize) -> Self {
        self.then(Step::Index(index))
    }

    pub(crate) fn parent(&self) -> Self {
        Self { document: self.document, steps: self.steps[..self.steps.len().saturating_sub(1)].to_vec() }
    }

    /// The key that it is under, or that its list is.
    pub(crate) fn name(&self) -> &str {
        let mut keys = self.steps.iter().filter_map(|step| if let Step::Key(key) = step { Some(key) } else { None });
        keys.next_back().map_or("", String::as_str)
    }

    pub(crate) fn index(&self) -> Option<usize> {
        if let Some(Step::Index(index)) = self.steps.last() { Some(*index) } else { None }
    }

    /// Whether it is `other`, or lies inside that.
    pub(crate) fn is_within(&self, other: &Self) -> bool {
        self.document == other.document && self.steps.starts_with(&other.steps)
    }

    fn then(&self, step: Step) -> Self {
        Self { document: self.document, steps: [&self.steps[..], &[step]].concat() }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) data: Data,
    pub(crate) span: Range<usize>,
    /// Whether the span is one value, that another can be written over. A table under a header is not.
    pub(crate) is_inline: bool,
    /// An entry's time or a scene's length, where that is not written as a number.
    pub(crate) implied: Option<f64>,
}

#[derive(Debug, Default)]
pub(crate) enum Data {
    #[default]
    Missing,
    Number(f64),
    Text(String),
    Flag(bool),
    Date,
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

static MISSING: Node = Node { data: Data::Missing, span: 0..0, is_inline: false, implied: None };

impl Node {
    /// Missing, if the text is not TOML.
    pub(crate) fn parse(text: &str) -> Self {
        let mut top = Document::parse(text).map(|document| Self::of_item(document.as_item())).unwrap_or_default();
        super::times::imply(&mut top);
        top
    }

    fn of_item(item: &Item) -> Self {
        let of_table = |table: &toml_edit::Table| {
            Self::around(
                table.span(),
                Data::Table(table.iter().map(|(key, it)| (key.into(), Self::of_item(it))).collect()),
            )
        };
        match item {
            Item::None => Self::default(),
            Item::Value(value) => Self::of_value(value),
            Item::Table(table) => of_table(table),
            Item::ArrayOfTables(tables) => Self::around(None, Data::List(tables.iter().map(of_table).collect())),
        }
    }

    fn of_value(value: &Value) -> Self {
        let data = match value {
            Value::String(text) => Data::Text(text.value().clone()),
            Value::Integer(number) => Data::Number(*number.value() as f64),
            Value::Float(number) => Data::Number(*number.value()),
            Value::Boolean(flag) => Data::Flag(*flag.value()),
            Value::Datetime(_) => Data::Date,
            Value::Array(items) => Data::List(items.iter().map(Self::of_value).collect()),
            Value::InlineTable(table) => {
                Data::Table(table.iter().map(|(key, value)| (key.into(), Self::of_value(value))).collect())
            }
        };
        match value.span().filter(|_| !value.as_inline_table().is_some_and(|table| table.is_dotted())) {
            Some(span) => Self { data, span, is_inline: true, implied: None },
            None => Self::around(None, data),
        }
    }

    fn around(header: Option<Range<usize>>, data: Data) -> Self {
        let node = Self { data, ..Self::default() };
        let parts = node.items().iter().chain(node.entries().iter().map(|entry| &entry.1)).map(|it| it.span.clone());
        let span = parts.chain(header).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        Self { span: span.unwrap_or_default(), ..node }
    }

    pub(super) fn down(&self, steps: &[Step]) -> &Self {
        steps.iter().fold(self, |node, step| match step {
            Step::Key(key) => node.get(key),
            Step::Index(index) => node.items().get(*index).unwrap_or(&MISSING),
        })
    }

    pub(crate) fn get(&self, key: &str) -> &Self {
        self.entries().iter().find(|entry| entry.0 == key).map_or(&MISSING, |entry| &entry.1)
    }

    pub(crate) fn exists(&self) -> bool {
        !matches!(self.data, Data::Missing)
    }

    pub(crate) fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    pub(crate) fn entries(&self) -> &[(String, Self)] {
        if let Data::Table(entries) = &self.data { entries } else { &[] }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if let Data::Number(number) = self.data { Some(number).filter(|it| it.is_finite()) } else { None }
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Data::Text(text) = &self.data { Some(text) } else { None }
    }

    /// Whether it is this name, in any case.
    pub(crate) fn is_name(&self, name: &str) -> bool {
        match self.text() {
            Some(text) if text.is_ascii() && name.is_ascii() => text.trim().eq_ignore_ascii_case(name.trim()),
            text => text.is_some_and(|text| Names::from_iter([name]).find(text).is_some()),
        }
    }

    /// One text, or a list of them.
    pub(crate) fn texts(&self) -> Vec<String> {
        self.text().into_iter().chain(self.items().iter().filter_map(Self::text)).map(String::from).collect()
    }

    /// The text or the names under a key, on one row.
    pub(crate) fn text_of(&self, key: &str) -> String {
        self.get(key).texts().join(", ")
    }

    pub(crate) fn point<const N: usize>(&self) -> Option<[f32; N]> {
        let parts = self.items().iter().map(|part| part.number().map(|it| it as f32));
        parts.collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The same value, on one row and without comments.
    pub(crate) fn to_value(&self) -> Value {
        match &self.data {
            Data::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (*number as i64).into(),
            Data::Number(number) => (*number).into(),
            Data::Text(text) => super::quoted(text),
            Data::Flag(flag) => (*flag).into(),
            Data::Missing | Data::Date => "".into(),
            Data::List(items) => items.iter().map(Self::to_value).collect(),
            Data::Table(entries) => entries.iter().map(|(key, value)| (key, value.to_value())).collect(),
        }
    }

    /// An entry's time.
    pub(crate) fn at(&self) -> f64 {
        self.get("at").number().or(self.implied).unwrap_or(0.0)
    }

    /// The first of these tables whose first key it has.
    pub(crate) fn format_among(&self, shapes: &'static [Shape]) -> Option<&'static TableFormat> {
        let mut formats =
            shapes.iter().filter_map(|shape| if let Shape::Table(format) = shape { Some(*format) } else { None });
        formats.find(|format| self.get(format.keys[0][0].name).exists())
    }

    /// An entry's kind, in lower case.
    pub(crate) fn kind(&self) -> String {
        self.get("kind").text().unwrap_or_default().trim().to_lowercase()
    }
}
