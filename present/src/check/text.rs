//! Warnings that lines and scripts show by themselves.

use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;

use super::Warning;
use crate::director::script::unknown_fields;
use crate::language::{Kind, messages};
use crate::read::{Finding, Names};
use crate::scene::reading::{FASTEST_READING, MOST_ROWS, ROW_LENGTH, SHORTEST_LINE, most_characters, rows};
use crate::scene::{Translated, Wording};
use crate::time::{INSTANT, seconds, shown};
use crate::{Line, Look, Scene, Scenes};

pub(super) fn check(scene: &Scene) -> impl Iterator<Item = Finding> {
    let on_stage: Names =
        scene.subjects().chain(scene.actors()).chain(scene.rule.roles().iter().map(String::as_str)).collect();
    scene
        .lines
        .iter()
        .flat_map(move |line| {
            let warn = |warning: Warning, message: String| {
                warning.at(scene, &line.place, Some(line.at), format!("the line at {} {message}", shown(line.at)))
            };
            let misspelt = line.speaker.as_ref().filter(|_| line.speaker_id.is_none()).and_then(|name| {
            let meant = on_stage.nearest(name)?;
            warn(
                Warning::UnknownSpeaker,
                format!(
                    "is spoken by `{name}`, who is not on the map, so no camera goes to them. Did you mean `{meant}`?"
                ),
            )
        });
            [hard_in_the_source(scene, line).and_then(|why| warn(Warning::ReadingSpeed, why)), misspelt]
                .into_iter()
                .flatten()
        })
        .chain(too_tight(scene))
        .chain(
            scene
                .scripts
                .iter()
                .flat_map(|script| unknown_fields(&script.1))
                .filter_map(|fault| Warning::Script.at(scene, &fault.place, None, fault.message)),
        )
}

fn too_tight(scene: &Scene) -> Option<Finding> {
    let limit = seconds(scene.rule.reader_limit()?);
    let needed = scene.asked_at.unwrap_or(scene.length);
    let message = format!(
        "the scene takes {} at reading speed, and runs out after {}. Raise its `limit`",
        shown(needed),
        shown(limit)
    );
    (limit < needed).then(|| Warning::ReadingSpeed.at(scene, &scene.place, None, message))?
}

fn hard_in_the_source(scene: &Scene, line: &Line) -> Option<String> {
    let mut texts = [&line.wording.source].into_iter().chain(line.wording.plural.as_ref().map(|plural| &plural.0));
    texts.find_map(|text| hard_to_read(scene, line, text, true))
}

/// A name in braces that the source has and no form of a translation does.
fn lost_fill<'a>(wording: &'a Wording, forms: &[String]) -> Option<&'a str> {
    let source = wording.plural.as_ref().map_or(&wording.source, |plural| &plural.0);
    let mut names = wording.fills.iter().map(|fill| fill.0.as_str());
    names.find(|name| {
        let braced = format!("{{{name}}}");
        source.contains(&braced) && !forms.iter().any(|form| form.contains(&braced))
    })
}

/// Texts that a language lacks, and translations that cannot be read in their line's time.
pub(super) fn check_translations(scenes: &Scenes) -> Vec<Finding> {
    let mut findings = Vec::new();
    for catalogue in &scenes.catalogues {
        let language = &catalogue.language;
        let file = catalogue.source.name();
        let mut speakers = HashSet::new();
        for (scene, message) in scenes.iter().flat_map(|scene| messages(scene, scenes).map(move |it| (scene, it))) {
            let (what, time) = match message.kind {
                Kind::Line(line) => (format!("the line at {}", shown(line.at)), Some(line.at)),
                Kind::Speaker if !speakers.insert(message.text) => continue,
                Kind::Speaker => (format!("the name `{}`", message.text), None),
                Kind::Caption => (format!("the caption `{}`", message.text), None),
                Kind::Title => (format!("the title `{}`", message.text), None),
                Kind::Question => ("the question".into(), scene.asked_at),
                Kind::Option => (format!("the option `{}`", message.text), scene.asked_at),
                Kind::Summary => ("the summary".into(), None),
            };
            let translation = catalogue.translation(&message);
            if let Some((name, found)) = translation.and_then(|it| Some((lost_fill(message.wording?, &it.forms)?, it)))
            {
                let text = format!(
                    "in `{language}`, {what} lacks `{{{name}}}`, so nothing is filled in. Keep it as it is spelt"
                );
                findings.extend(Warning::Untranslated.at(scene, &found.place, time, text));
            }
            findings.extend(match (translation, message.kind) {
                (None, _) => {
                    let text =
                        format!("{what} has no finished translation in {file}, so `{language}` shows the source");
                    Warning::Untranslated.at(scene, message.place, time, text)
                }
                // What is too fast in the source has been told of already.
                (Some(Translated { forms, place, .. }), Kind::Line(line))
                    if hard_in_the_source(scene, line).is_none() =>
                {
                    let why = forms.iter().find_map(|text| hard_to_read(scene, line, text, false));
                    why.and_then(|why| {
                        Warning::ReadingSpeed.at(scene, place, time, format!("in `{language}`, {what} {why}"))
                    })
                }
                _ => None,
            });
        }
    }
    findings
}

/// Only the author can change a line's time. A reader is never hurried, and a page scrolls.
fn hard_to_read(scene: &Scene, line: &Line, text: &str, is_authors: bool) -> Option<String> {
    let characters = text.graphemes(true).filter(|it| *it != "\n").count() as f64;
    let hold = line.until - line.at;
    let needed = (characters / FASTEST_READING).max(SHORTEST_LINE);
    let rows: usize = text.lines().map(rows).sum();
    let shorten = || format!("Shorten it to {} characters", most_characters(line));
    if hold + INSTANT < needed && scene.rule.reader_limit().is_none() {
        let longer = format!("Hold it for {} or more", shown((needed * 100.0).ceil() / 100.0));
        let speed = characters / hold;
        let remedy = if is_authors { longer } else { shorten() };
        Some(format!("is up for {}, at {speed:.1} characters a second. {remedy}", shown(hold)))
    } else {
        let split = format!("Split it, so that no line has more than {MOST_ROWS}");
        let remedy = if is_authors { split } else { format!("Shorten it to {MOST_ROWS} rows") };
        (rows > MOST_ROWS && line.look != Look::Page)
            .then(|| format!("takes {rows} rows of {ROW_LENGTH} characters. {remedy}"))
    }
}
