//! Translations. They change what lines say and never when they show, so every language gets the same cuts.

mod locale;
mod plural_forms;
mod po;
mod template;

use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use self::locale::tidy;
pub(crate) use self::po::needs_0_2;
use crate::read::{Finding, Place, Source};
use crate::scene::{Catalogue, Translated, Translation, Wording};
use crate::{Line, Scene, Scenes};

const SPEAKERS: &str = "speaker";

/// A text that a player reads.
pub(crate) struct Message<'a> {
    context: String,
    pub(crate) text: &'a str,
    /// The same with its plural and its fills, if it can have any.
    pub(crate) wording: Option<&'a Wording>,
    pub(crate) kind: Kind<'a>,
    pub(crate) place: &'a Place,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Line(&'a Line),
    Title,
    Speaker,
    Caption,
    Question,
    Option,
    Summary,
}

impl Message<'_> {
    fn plural(&self) -> Option<&str> {
        Some(&self.wording?.plural.as_ref()?.0)
    }
}

impl Catalogue {
    pub(crate) fn read(language: String, source: Source) -> (Self, Vec<Finding>) {
        let (entries, mut errors) = po::parse(&source);
        let plural_rule = Arc::new(plural_forms::of_file(&entries, &mut errors));
        let translated = |it: po::Entry| {
            Some((
                (it.context, it.source),
                Translated { forms: it.forms, is_plural: it.plural.is_some(), place: it.place? },
            ))
        };
        let texts = entries.into_iter().filter(po::Entry::is_finished).filter_map(translated).collect();
        (Self { language, source, plural_rule, texts }, errors)
    }

    /// An entry with no context serves for all. One with a single form does not serve for a plural.
    fn find(&self, context: String, text: &str, is_plural: bool) -> Option<&Translated> {
        let found = [Some(context), None].into_iter().find_map(|context| self.texts.get(&(context, text.into())));
        found.filter(|found| !text.is_empty() && (found.is_plural || !is_plural))
    }

    pub(crate) fn translation(&self, message: &Message<'_>) -> Option<&Translated> {
        self.find(message.context.clone(), message.text, message.plural().is_some())
    }

    /// What it may call a speaker.
    fn labels(&self) -> HashMap<String, String> {
        let sources = self.texts.keys().map(|key| &key.1);
        sources
            .filter_map(|text| Some((text.clone(), self.find(SPEAKERS.into(), text, false)?.forms[0].clone())))
            .collect()
    }

    fn translate(&self, scene: &mut Scene, labels: &Arc<HashMap<String, String>>) {
        let id = scene.id().to_owned();
        let translate = |context: String, wording: &mut Wording| {
            let found = self.find(context, &wording.source, wording.plural.is_some());
            wording.translation =
                found.map(|it| Translation { forms: it.forms.clone(), rule: self.plural_rule.clone() });
        };
        for line in &mut scene.lines {
            translate(line_context(&id, line), &mut line.wording);
            if let Some(title) = &mut line.title {
                translate(context(&id, "title"), title);
            }
            line.label = line.speaker.as_ref().and_then(|name| labels.get(name).cloned());
        }
        for caption in scene.sounds.iter_mut().filter_map(|sound| sound.caption.as_mut()) {
            if let Some(found) = self.find(context(&id, "sound"), caption, false) {
                caption.clone_from(&found.forms[0]);
            }
        }
        if let Some(ask) = &mut scene.ask {
            translate(context(&id, "question"), &mut ask.wording);
            for option in &mut ask.options {
                translate(context(&id, "option"), &mut option.wording);
            }
        }
        if let Some(summary) = &mut scene.summary {
            translate(context(&id, "summary"), summary);
        }
        scene.labels = labels.clone();
        scene.language = Some(self.language.as_str().into());
    }
}

/// The same words from another speaker may need another translation. An `id` tells any two lines apart.
fn line_context(scene: &str, line: &Line) -> String {
    match (line.id(), line.speaker()) {
        (Some(id), _) => format!("{scene}#{id}"),
        (None, speaker) => format!("{scene}/{}", speaker.unwrap_or_default()),
    }
}

fn context(scene: &str, what: &str) -> String {
    format!("{scene} ({what})")
}

/// Every text of a scene: each line after its speaker's name and its title, and then the question, the summary and the
/// captions. A scene with roles has the labels that the game may give them too.
pub(crate) fn messages<'a>(scene: &'a Scene, scenes: &'a Scenes) -> impl Iterator<Item = Message<'a>> {
    let name = |text, place| Message { context: SPEAKERS.into(), text, wording: None, kind: Kind::Speaker, place };
    let worded = |context, wording: &'a Wording, kind, place| Message {
        context,
        text: &wording.source,
        wording: Some(wording),
        kind,
        place,
    };
    let (id, roles) = (scene.id(), scene.rule.roles());
    let mut all = Vec::new();
    for line in &scene.lines {
        all.extend(
            line.speaker
                .as_ref()
                .filter(|speaker| !roles.contains(speaker))
                .map(|speaker| name(speaker.as_str(), &line.place)),
        );
        all.extend(line.title.as_ref().map(|title| worded(context(id, "title"), title, Kind::Title, &line.place)));
        all.push(worded(line_context(id, line), &line.wording, Kind::Line(line), &line.place));
    }
    if let Some(ask) = &scene.ask {
        all.push(worded(context(id, "question"), &ask.wording, Kind::Question, &ask.place));
        all.extend(ask.options.iter().map(|it| worded(context(id, "option"), &it.wording, Kind::Option, &it.place)));
    }
    all.extend(
        scene.summary.as_ref().map(|summary| worded(context(id, "summary"), summary, Kind::Summary, &scene.place)),
    );
    let captions = scene.sounds.iter().filter_map(|sound| sound.caption());
    all.extend(captions.map(|text| Message {
        context: context(id, "sound"),
        kind: Kind::Caption,
        ..name(text, &scene.place)
    }));
    all.extend(scenes.role_labels.iter().filter(|_| !roles.is_empty()).map(|label| name(label, &scene.place)));
    all.into_iter().filter(|message| !message.text.trim().is_empty())
}

impl Scenes {
    /// The language that they are written in, if the file names it, and then those of their translations.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.language.iter().chain(self.catalogues.iter().map(|it| &it.language)).map(String::as_str)
    }

    /// The same scenes for a reader of `language`, such as `de` or `pt-BR`. Failing that very one, another form of the
    /// same language serves, in the same script if there is one. A text with no translation stays as it is, and no time or cut changes.
    ///
    /// It gives none if they are neither written in that language nor translated into it.
    pub fn translated(&self, language: &str) -> Option<Self> {
        let best = locale::best_for(language, self.languages())?;
        let mut scenes = self.clone();
        if let Some(catalogue) = self.catalogues.iter().find(|it| it.language == best) {
            let labels = Arc::new(catalogue.labels());
            for scene in &mut scenes.scenes {
                catalogue.translate(scene, &labels);
            }
        }
        Some(scenes)
    }

    /// Lists the [labels](crate::Stage::label) of those whom the game may cast, so that translators are given them and
    /// `check` misses them.
    #[must_use]
    pub fn with_role_labels(self, labels: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { role_labels: labels.into_iter().map(Into::into).collect(), ..self }
    }

    /// The file that holds the translation into exactly this language.
    pub fn translation_file(&self, language: &str) -> Option<&Source> {
        self.catalogues.iter().find(|it| tidy(&it.language) == tidy(language)).map(|it| &it.source)
    }
}
