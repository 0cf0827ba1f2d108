//! Which of a map's languages suits a reader best, by Unicode's locale data.

use icu_locale::fallback::LocaleFallbacker;
use icu_locale::{DataLocale, LanguageIdentifier, LocaleExpander};

/// One spelling for each language: `pt_BR.UTF-8` is `pt-br`, and `sr_RS@latin` is `sr-latn-rs`.
pub(crate) fn tidy(language: &str) -> String {
    let language = language.trim().replace('_', "-").to_lowercase();
    let (name, modifier) = language.split_once('@').unwrap_or((&language, ""));
    let mut parts: Vec<_> = name.split('.').next().unwrap_or_default().split('-').collect();
    match modifier {
        "" | "euro" => {}
        "latin" => parts.insert(1, "latn"),
        "cyrillic" => parts.insert(1, "cyrl"),
        variant => parts.push(variant),
    }
    parts.join("-")
}

/// With its likeliest script and region.
fn in_full(mut language: LanguageIdentifier) -> LanguageIdentifier {
    LocaleExpander::new_common().maximize(&mut language);
    language
}

/// A language, and then those that it falls back on, as Mexican Spanish does on Latin American.
fn lineage(language: LanguageIdentifier) -> Vec<LanguageIdentifier> {
    let mut fallback = LocaleFallbacker::new().for_config(Default::default()).fallback_for(DataLocale::from(language));
    let mut lineage = Vec::new();
    while !fallback.get().is_unknown() {
        lineage.push(in_full(fallback.get().into_locale().id));
        fallback.step();
    }
    lineage
}

/// The very language; else one in the reader's script that it falls back on; else any other form of it.
pub(super) fn best_for<'a>(wanted: &str, offered: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = tidy(wanted);
    let lineage = wanted.parse().map(lineage).unwrap_or_default();
    let distance = |other: &str| {
        let other = tidy(other);
        let full = other.parse().ok().map(in_full);
        let steps = lineage.iter().position(|it| Some(it) == full.as_ref());
        let is_another_script = full.map(|it| it.script) != lineage.first().map(|it| it.script);
        let is_related = steps.is_some() || other.split('-').next() == wanted.split('-').next();
        is_related.then(|| (other != wanted, is_another_script, steps.unwrap_or(usize::MAX), other.contains('-')))
    };
    offered.filter_map(|other| Some((distance(other)?, other))).min_by_key(|it| it.0).map(|it| it.1)
}
