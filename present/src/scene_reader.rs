//! Reads the scenes of a file.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::format::cast::Cast;
use crate::format::paths::inside_folder;
use crate::format::portraits;
use crate::format::scene::{self, FILE, LANGUAGE, SCENE_IN_FILE, TRANSLATIONS, scene_keys};
use crate::format::table::expecting;
use crate::language::{needs_0_2, tidy};
use crate::read::{Document, Finding, Findings, Names, Place, Source, Table, Value};
use crate::scene::Catalogue;
use crate::{Scene, Scenes};

type Open<'a> = Box<dyn FnMut(&str) -> io::Result<Source> + 'a>;

/// Reads the `[scenes.ID]` tables, the `language`, the `translations` and the `portraits` of a file, and the files that they name.
pub struct SceneReader<'a> {
    cast: Option<Names>,
    actor_kinds: Option<Names>,
    open: Open<'a>,
    opened: Vec<(String, Source)>,
}

impl Default for SceneReader<'_> {
    fn default() -> Self {
        Self {
            cast: None,
            actor_kinds: None,
            opened: Vec::new(),
            open: Box::new(|_| Err(io::Error::other("these scenes were not read from a folder"))),
        }
    }
}

impl<'a> SceneReader<'a> {
    /// A reader that takes any name for a subject, and opens no file.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives every name that the game's [`Stage`](crate::Stage) knows. Any other subject is then an error, and
    /// the stage is asked for each in this spelling, however the scene spells it.
    #[must_use]
    pub fn with_cast(self, cast: Names) -> Self {
        Self { cast: Some(cast), ..self }
    }

    /// Gives every `kind` that the game can draw an actor as. Any other is then an error.
    #[must_use]
    pub fn with_actor_kinds(self, kinds: Names) -> Self {
        Self { actor_kinds: Some(kinds), ..self }
    }

    /// Says how to get a file that a scene names. It is usually beside the file that names it.
    #[must_use]
    pub fn with_files(self, open: impl FnMut(&str) -> io::Result<Source> + 'a) -> Self {
        Self { open: Box::new(open), ..self }
    }

    /// Reads the scenes of a file, and passes over its other keys.
    pub fn parse(self, source: &Source) -> Result<Scenes, Findings> {
        let document = Document::parse(source);
        let scenes = self.read(&document);
        let findings = document.finish();
        if findings.is_empty() { Ok(scenes) } else { Err(findings) }
    }

    /// Reads the scenes among the files that a host sent, and opens no other. An error spoils only the show, so the
    /// scenes are given too, as far as they go.
    pub fn read_sent<'f>(self, files: impl IntoIterator<Item = (&'f str, &'f str)>) -> (Scenes, Findings) {
        let mut files = files.into_iter();
        let (name, text) = files.next().unwrap_or_default();
        let named = files.collect::<BTreeMap<_, _>>();
        let sent = |name: &str| Ok(Source::new(name, named.get(name).ok_or(io::ErrorKind::NotFound)?));
        let main = Source::new(name, text);
        let reader = SceneReader { cast: self.cast, actor_kinds: self.actor_kinds, ..SceneReader::new() };
        let document = Document::parse(&main);
        (reader.with_files(sent).read(&document), document.finish())
    }

    /// Reads a scene file, which has one scene's keys at its top.
    pub fn parse_one(mut self, id: &str, source: &Source) -> Result<Scenes, Findings> {
        let document = Document::parse(source);
        let scene = self.read_scene(id.into(), &top(&document), &document, &document);
        let has_new_keys = document.has_new_keys();
        let findings = document.finish();
        if findings.is_empty() {
            Ok(Scenes { is_scene_file: true, has_new_keys, ..Scenes::of(scene) })
        } else {
            Err(findings)
        }
    }

    /// Reads the scenes of a document whose other keys the caller reads. Errors go to the document. A scene
    /// that has some is still given, as far as it goes, so that what names it raises no more.
    pub fn read(mut self, document: &Document<'_>) -> Scenes {
        let mut all = Scenes::default();
        let mut ids = Names::new();
        for entry in document.root().get("scenes").and_then(|scenes| scenes.table()).iter().flat_map(Table::values) {
            let (Some(id), Some(table)) = (entry.key_name(), entry.table()) else { continue };
            if ids.insert(&id) < all.scenes.len() {
                entry.error(
                    "duplicate",
                    format!("there is a scene named `{id}` already: case does not tell names apart"),
                );
            } else if table.get(FILE.name).is_some() {
                all.scenes.push(self.read_file(id, &SCENE_IN_FILE.check(table), document));
            } else {
                let table = expecting(table, "a scene", scene_keys().iter().chain([&FILE]));
                all.scenes.push(self.read_scene(id, &table, document, document));
            }
        }
        all.language = LANGUAGE.get(&document.root()).and_then(|language| language.name());
        let portraits = Arc::new(portraits::read(&document.root()));
        for scene in &mut all.scenes {
            scene.language = all.language.as_deref().map(Arc::from);
            scene.portraits = portraits.clone();
            for line in &mut scene.lines {
                portraits.apply(line.speaker.as_deref().unwrap_or_default(), &mut line.portrait);
            }
        }
        all.catalogues = self.read_translations(document);
        // Intercut 0.1 takes `sr` and `sr@latin` for one language.
        let stems: Names = all.catalogues.iter().filter_map(|it| it.language.split('@').next()).map(tidy).collect();
        all.has_new_keys = document.has_new_keys()
            || stems.spellings().len() < all.catalogues.len()
            || all.catalogues.iter().any(|it| needs_0_2(it.source.text()));
        // Other players have no use for the folder that the host keeps it in.
        let name = Path::new(document.source().name()).file_name().unwrap_or_default().to_string_lossy();
        all.files = [(name.into(), document.source().clone())].into_iter().chain(self.opened).collect();
        all.by_id = (0..all.scenes.len()).collect();
        all.by_id.sort_by_key(|index| all.scenes[*index].id());
        all
    }

    fn read_translations(&mut self, map: &Document<'_>) -> Vec<Catalogue> {
        let mut catalogues: Vec<Catalogue> = Vec::new();
        for entry in TRANSLATIONS.get(&map.root()).and_then(|table| table.table()).iter().flat_map(Table::values) {
            let (Some(language), Some(name)) = (entry.key_name(), entry.text()) else { continue };
            // A host sends these to every player, so a map must not be able to name any other file.
            let name = inside_folder(&name).filter(|name| name.to_ascii_lowercase().ends_with(".po"));
            if catalogues.iter().any(|other| tidy(&other.language) == tidy(&language)) {
                entry.error("duplicate", format!("there is a translation into `{language}` already"));
            } else if name.is_none() {
                entry.error("bad-value", "a translation must be a .po file inside the map's folder");
            } else if let Some(source) = name.and_then(|name| self.open(&name, entry.place(), map)) {
                let (catalogue, errors) = Catalogue::read(language, source);
                for error in errors {
                    map.report(error);
                }
                catalogues.push(catalogue);
            }
        }
        catalogues
    }

    fn read_file(&mut self, id: String, table: &Table<'_>, map: &Document<'_>) -> Scene {
        let Some(source) = FILE.get(table).and_then(|name| self.open(&name.text()?, name.place(), map)) else {
            return scene::empty(id, table.place());
        };
        let document = Document::parse(&source);
        let scene = self.read_scene(id, &top(&document), &document, map);
        if document.has_new_keys() {
            map.root().note_new_key();
        }
        for finding in document.finish() {
            map.report(finding);
        }
        scene
    }

    fn open(&mut self, name: &str, named_at: Place, document: &Document<'_>) -> Option<Source> {
        if let Some((_, source)) = self.opened.iter().find(|file| file.0 == name) {
            return Some(source.clone());
        }
        let unreadable =
            |error| document.report(Finding::error("unreadable", format!("cannot read `{name}`: {error}"), named_at));
        let source = (self.open)(name).map_err(unreadable).ok()?;
        self.opened.push((name.into(), source.clone()));
        Some(source)
    }

    /// Errors go to `document`, and regions come from `map`.
    fn read_scene(&mut self, id: String, table: &Table<'_>, document: &Document<'_>, map: &Document<'_>) -> Scene {
        let regions = map.root().get("regions").filter(Value::is_table).and_then(|regions| regions.table());
        let (mut scene, scripts) =
            scene::read(id, table, Cast::new(self.cast.as_ref(), self.actor_kinds.as_ref(), regions), document);
        for (name, place) in scripts {
            if let Some(source) = self.open(&name, place, document) {
                scene.scripts.push((name, source));
            }
        }
        scene
    }
}

/// The top of a scene file.
fn top<'d>(document: &'d Document<'_>) -> Table<'d> {
    expecting(document.root(), "a scene", &scene_keys())
}

impl Scenes {
    /// Reads the `[scenes.ID]` tables of a TOML text, and passes over its other keys. For scenes in files of
    /// their own, or to have the names of subjects checked, use a [`SceneReader`].
    pub fn parse(text: &str) -> Result<Self, Findings> {
        SceneReader::new().parse(&Source::new("scenes", text))
    }

    /// Reads the scenes among the files that a host sent, which are what [`files`](Self::files) gave there.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self, Findings> {
        let (scenes, errors) = SceneReader::new().read_sent(files);
        if errors.is_empty() { Ok(scenes) } else { Err(errors) }
    }
}
