//! Names that match whatever their case, and whichever way their accents are encoded.

use std::collections::HashMap;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;

/// Past this many names, an error lists none of them; past the second, it looks for no near match either.
const MOST_LISTED: usize = 24;
const MOST_SEARCHED: usize = 5000;

fn fold(name: &str) -> String {
    name.trim().nfd().default_case_fold().nfd().collect()
}

/// A list of names, each with its first spelling and its index.
#[derive(Clone, Debug, Default)]
pub struct Names {
    spellings: Vec<String>,
    indices: HashMap<String, usize>,
}

impl Names {
    /// No names.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a name unless it is there, and gives its index.
    pub fn insert(&mut self, name: &str) -> usize {
        *self.indices.entry(fold(name)).or_insert_with(|| {
            self.spellings.push(name.trim().into());
            self.spellings.len() - 1
        })
    }

    /// The index of a name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.indices.get(&fold(name)).copied()
    }

    /// The names, by index.
    pub fn spellings(&self) -> &[String] {
        &self.spellings
    }

    pub(crate) fn nearest(&self, unknown: &str) -> Option<&str> {
        nearest(unknown, &self.spellings)
    }

    /// The end of a message about a name that is not in the list: the nearest match, or else the choices.
    pub fn advice(&self, unknown: &str) -> String {
        advice(unknown, &self.spellings)
    }
}

impl<S: AsRef<str>> FromIterator<S> for Names {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        let mut list = Self::new();
        for name in names {
            list.insert(name.as_ref());
        }
        list
    }
}

pub(super) fn nearest<'a>(unknown: &str, known: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let unknown: String = fold(unknown).chars().take(64).collect();
    let likeness = |name: &'a str| {
        let folded: String = fold(name).chars().take(64).collect();
        let shares_a_start =
            folded.len().min(unknown.len()) > 2 && (folded.starts_with(&unknown) || unknown.starts_with(&folded));
        (strsim::normalized_damerau_levenshtein(&unknown, &folded).max(if shares_a_start { 0.5 } else { 0.0 }), name)
    };
    let candidates =
        known.iter().take(MOST_SEARCHED).map(|name| likeness(name.as_ref())).filter(|(score, _)| *score >= 0.5);
    candidates.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

pub(super) fn advice(unknown: &str, known: &[impl AsRef<str>]) -> String {
    match nearest(unknown, known) {
        Some(name) => format!("Did you mean `{name}`?"),
        None if known.is_empty() => "There are none".into(),
        None if known.len() > MOST_LISTED => "None is like it".into(),
        None => format!(
            "Choose from {}",
            known.iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
        ),
    }
}
