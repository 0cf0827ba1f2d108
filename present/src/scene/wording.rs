//! A text that a player reads, with its plural, its translation and what is filled into it.

use std::sync::Arc;

use super::PluralRule;

/// What goes in place of a name in braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fill {
    /// The scene's value or role with this index.
    Value(usize),
    Role(usize),
    Player,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Wording {
    pub(crate) source: String,
    /// The text for a count other than 1, and the index of the value that is the count.
    pub(crate) plural: Option<(String, usize)>,
    /// Each name as it stands between the braces.
    pub(crate) fills: Vec<(String, Fill)>,
    pub(crate) translation: Option<Translation>,
    /// The text of one playing, for one viewer.
    filled: Option<String>,
}

/// A text in another language: one form, or as many as that language has for counts.
#[derive(Clone, Debug)]
pub(crate) struct Translation {
    pub(crate) forms: Vec<String>,
    pub(crate) rule: Arc<PluralRule>,
}

/// What one playing gives its texts.
pub(crate) struct Filling<'a> {
    pub(crate) values: &'a [i64],
    pub(crate) labels: &'a [String],
    pub(crate) player: &'a str,
}

impl Wording {
    pub(crate) fn new(source: String) -> Self {
        Self { source, ..Self::default() }
    }

    pub(crate) fn with_fills(self, fills: Vec<(String, Fill)>) -> Self {
        Self { fills, ..self }
    }

    pub(crate) fn with_plural(self, plural: Option<(String, usize)>) -> Self {
        Self { plural, ..self }
    }

    pub(crate) fn text(&self) -> &str {
        self.filled.as_ref().or(self.translation.as_ref().and_then(|it| it.forms.first())).unwrap_or(&self.source)
    }

    pub(crate) fn varies(&self) -> bool {
        self.plural.is_some() || !self.fills.is_empty()
    }

    /// It goes through the text once, so braces in what is filled in stay as they are.
    pub(crate) fn fill(&mut self, filling: &Filling<'_>) {
        let value = |index: usize| filling.values.get(index).copied().unwrap_or(0);
        let mut rest = match (&self.translation, &self.plural) {
            (Some(Translation { forms, rule }), Some((_, count))) => {
                forms.get(rule.form(value(*count).unsigned_abs())).or(forms.last()).unwrap_or(&self.source)
            }
            (Some(translation), None) => translation.forms.first().unwrap_or(&self.source),
            (None, Some((plural, count))) if value(*count) != 1 => plural,
            (None, _) => &self.source,
        }
        .as_str();
        let mut filled = String::new();
        while let Some((before, after)) = rest.split_once('{') {
            filled += before;
            let listed =
                self.fills.iter().find_map(|(name, fill)| Some((after.strip_prefix(name)?.strip_prefix('}')?, fill)));
            rest = listed.map_or(after, |listed| listed.0);
            match listed.map(|listed| *listed.1) {
                Some(Fill::Value(index)) => filled += &value(index).to_string(),
                Some(Fill::Role(index)) => filled += filling.labels.get(index).map_or("", String::as_str),
                Some(Fill::Player) => filled += filling.player,
                None => filled.push('{'),
            }
        }
        self.filled = Some(filled + rest);
    }
}
