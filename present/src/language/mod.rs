//! Translations. They change what lines say and never when they show, so every language gets the same cuts.

mod po;
mod template;

use std::collections::HashMap;

use crate::read::{Finding, Place, Source};
use crate::{Line, Scene, Scenes};

/// What a text is looked up by: its context, and itself.
type Key = (Option<String>, String);

const SPEAKERS: &str = "speaker";

/// One language's finished translations, each with its place.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    pub(crate) language: String,
    pub(crate) source: Source,
    texts: HashMap<Key, (String, Place)>,
}

/// A text that a player reads.
pub(crate) struct Message<'a> {
    context: String,
    pub(crate) text: &'a str,
    pub(crate) kind: Kind<'a>,
    pub(crate) place: &'a Place,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Line(&'a Line),
    Speaker,
    Caption,
}

impl Catalogue {
    pub(crate) fn read(language: String, source: Source) -> (Self, Vec<Finding>) {
        let (entries, errors) = po::parse(&source);
        let finished = entries.into_iter().filter(|it| !it.translation.is_empty() && !it.is_obsolete && !it.is_fuzzy());
        let texts = finished.filter_map(|it| Some(((it.context, it.source), (it.translation, it.place?)))).collect();
        (Self { language, source, texts }, errors)
    }

    /// An entry with no context serves for all.
    fn find(&self, context: String, text: &str) -> Option<&(String, Place)> {
        let found = [Some(context), None].into_iter().find_map(|context| self.texts.get(&(context, text.into())));
        found.filter(|_| !text.is_empty())
    }

    pub(crate) fn translation(&self, message: &Message<'_>) -> Option<&(String, Place)> {
        self.find(message.context.clone(), message.text)
    }

    fn translate(&self, scene: &mut Scene) {
        let id = scene.id().to_owned();
        let find = |context, text: &str| self.find(context, text).map(|found| found.0.clone());
        for line in &mut scene.lines {
            line.translation = find(line_context(&id, line), &line.text);
            line.label = line.speaker.as_ref().and_then(|name| find(SPEAKERS.into(), name));
        }
        for caption in scene.sounds.iter_mut().filter_map(|sound| sound.caption.as_mut()) {
            find(caption_context(&id), caption).into_iter().for_each(|text| *caption = text);
        }
    }
}

/// The same words from another speaker may need another translation. An `id` tells any two lines apart.
fn line_context(scene: &str, line: &Line) -> String {
    match (line.id(), line.speaker()) {
        (Some(id), _) => format!("{scene}#{id}"),
        (None, speaker) => format!("{scene}/{}", speaker.unwrap_or_default()),
    }
}

fn caption_context(scene: &str) -> String {
    format!("{scene} (sound)")
}

/// Every text of a scene: each line after its speaker's name, and then the captions.
pub(crate) fn messages(scene: &Scene) -> impl Iterator<Item = Message<'_>> {
    let lines = scene.lines.iter().flat_map(|line| {
        let message = |context, text, kind| Message { context, text, kind, place: &line.place };
        let speaker = line.speaker().map(|name| message(SPEAKERS.into(), name, Kind::Speaker));
        speaker.into_iter().chain([message(line_context(scene.id(), line), &line.text, Kind::Line(line))])
    });
    let captions = scene.sounds.iter().filter_map(|sound| sound.caption());
    let captions = captions.map(|text| Message {
        context: caption_context(scene.id()),
        text,
        kind: Kind::Caption,
        place: &scene.place,
    });
    lines.chain(captions).filter(|message| !message.text.trim().is_empty())
}

/// `pt_BR.UTF-8` is `pt-br`.
pub(crate) fn tidy(language: &str) -> String {
    language.trim().split(['.', '@']).next().unwrap_or_default().replace('_', "-").to_lowercase()
}

impl Scenes {
    /// The language that they are written in, if the file names it, and then those of their translations.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.language.iter().chain(self.catalogues.iter().map(|it| &it.language)).map(String::as_str)
    }

    /// The same scenes for a reader of `language`, such as `de` or `pt-BR`. Failing that very one, another form of the
    /// same language serves. A text with no translation stays as it is, and no time or cut changes.
    ///
    /// It gives none if they are neither written in that language nor translated into it.
    pub fn translated(&self, language: &str) -> Option<Self> {
        let wanted = tidy(language);
        let family = |language: &str| language.split('-').next().unwrap_or_default().to_owned();
        let likeness = |other: &str| {
            let other = tidy(other);
            [other == wanted, other == family(&wanted), family(&other) == family(&wanted)].iter().position(|it| *it)
        };
        let best = self.languages().filter_map(|other| Some((likeness(other)?, other))).min_by_key(|it| it.0)?.1;
        let mut scenes = self.clone();
        if let Some(catalogue) = self.catalogues.iter().find(|it| it.language == best) {
            scenes.scenes.iter_mut().for_each(|scene| catalogue.translate(scene));
        }
        Some(scenes)
    }

    /// The file that holds the translation into exactly this language.
    pub fn translation_file(&self, language: &str) -> Option<&Source> {
        self.catalogues.iter().find(|it| tidy(&it.language) == tidy(language)).map(|it| &it.source)
    }
}
