//! One language's translations, as data.

use std::collections::HashMap;
use std::sync::Arc;

use super::PluralRule;
use crate::read::{Place, Source};

/// One language's finished translations.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub(crate) language: String,
    pub(crate) source: Source,
    pub(crate) plural_rule: Arc<PluralRule>,
    /// By context and source text.
    pub(crate) texts: HashMap<(Option<String>, String), Translated>,
}

#[derive(Clone, Debug)]
pub(crate) struct Translated {
    pub(crate) forms: Vec<String>,
    /// Whether those are the forms of a plural.
    pub(crate) is_plural: bool,
    pub(crate) place: Place,
}
