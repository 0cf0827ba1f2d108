//! Reads the scenes of a file.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use intercut_sim::limits::MAX_SCENE_LENGTH;
use intercut_sim::{SceneRule, TICKS_PER_SECOND, Ticks};

use super::cast::Cast;
use super::fade::Fades;
use super::{Scene, Scenes, line, shot_reader, sound, timing};
use crate::check::Warning;
use crate::language::{Catalogue, tidy};
use crate::read::{Document, Finding, Findings, Names, Place, Source, Table, Value};

const KEYS: &[&str] = &["length", "skippable", "letterbox", "lock_input", "shots", "lines", "sounds", "fades", "allow"];
const DEFAULT_LETTERBOX: f32 = 2.39;

type Open<'a> = Box<dyn FnMut(&str) -> io::Result<Source> + 'a>;

/// Reads the `[scenes.ID]` tables, the `language` and the `translations` of a file, and the files that they name.
pub struct SceneReader<'a> {
    cast: Option<Names>,
    open: Open<'a>,
    opened: Vec<(String, Source)>,
}

impl Default for SceneReader<'_> {
    fn default() -> Self {
        Self {
            cast: None,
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
        let ((name, text), named) = (files.next().unwrap_or_default(), files.collect::<BTreeMap<_, _>>());
        let sent = |name: &str| Ok(Source::new(name, named.get(name).ok_or(io::ErrorKind::NotFound)?));
        let (main, reader) = (Source::new(name, text), SceneReader { cast: self.cast, ..SceneReader::new() });
        let document = Document::parse(&main);
        (reader.with_files(sent).read(&document), document.finish())
    }

    /// Reads a scene file, which has one scene's keys at its top.
    pub fn parse_one(mut self, id: &str, source: &Source) -> Result<Scenes, Findings> {
        let document = Document::parse(source);
        let scene = self.read_scene(id.into(), Ok(&document.root().expecting("a scene", KEYS)), &document, &document);
        let findings = document.finish();
        if findings.is_empty() { Ok(Scenes { is_scene_file: true, ..Scenes::of(scene) }) } else { Err(findings) }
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
            } else if table.get("file").is_some() {
                all.scenes.push(self.read_file(id, &table.expecting("a scene that is in a file", &["file"]), document));
            } else {
                let table = table.expecting("a scene", &[KEYS, &["file"]].concat());
                all.scenes.push(self.read_scene(id, Ok(&table), document, document));
            }
        }
        all.language = document.root().get("language").and_then(|language| language.name());
        all.catalogues = self.read_translations(document);
        // Other players have no use for the folder that the host keeps it in.
        let name = Path::new(document.source().name()).file_name().unwrap_or_default().to_string_lossy();
        all.files = [(name.into(), document.source().clone())].into_iter().chain(self.opened).collect();
        all.by_id = (0..all.scenes.len()).collect();
        all.by_id.sort_by_key(|index| all.scenes[*index].id());
        all
    }

    fn read_translations(&mut self, map: &Document<'_>) -> Vec<Catalogue> {
        let mut catalogues: Vec<Catalogue> = Vec::new();
        for entry in map.root().get("translations").and_then(|table| table.table()).iter().flat_map(Table::values) {
            let (Some(language), Some(name)) = (entry.key_name(), entry.text()) else { continue };
            // A host sends these to every player, so a map must not be able to name any other file.
            let name = sound::inside_folder(&name).filter(|name| name.to_ascii_lowercase().ends_with(".po"));
            if catalogues.iter().any(|other| tidy(&other.language) == tidy(&language)) {
                entry.error("duplicate", format!("there is a translation into `{language}` already"));
            } else if name.is_none() {
                entry.error("bad-value", "a translation must be a .po file inside the map's folder");
            } else if let Some(source) = name.and_then(|name| self.open(&name, entry.place(), map)) {
                let (catalogue, errors) = Catalogue::read(language, source);
                errors.into_iter().for_each(|error| map.report(error));
                catalogues.push(catalogue);
            }
        }
        catalogues
    }

    fn read_file(&mut self, id: String, table: &Table<'_>, map: &Document<'_>) -> Scene {
        let Some(source) = table.get("file").and_then(|name| self.open(&name.text()?, name.place(), map)) else {
            return self.read_scene(id, Err(table.place()), map, map);
        };
        let document = Document::parse(&source);
        let scene = self.read_scene(id, Ok(&document.root().expecting("a scene", KEYS)), &document, map);
        document.finish().into_iter().for_each(|finding| map.report(finding));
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

    /// Without a table, it gives an empty scene at this place. Errors go to `document`, and regions come from `map`.
    fn read_scene(
        &mut self,
        id: String,
        table: Result<&Table<'_>, Place>,
        document: &Document<'_>,
        map: &Document<'_>,
    ) -> Scene {
        let (place, table) = (table.as_ref().map_or_else(Place::clone, |table| table.place()), table.ok());
        let get = |key| table.and_then(|table| table.get(key));
        let list = |key| table.map(|table| table.list(key)).unwrap_or_default();
        let flag = |key| get(key).and_then(|value| value.flag()).unwrap_or(true);
        let end = table.and_then(|table| table.require("length")).and_then(timing::duration);
        let ticks = Ticks::from_millis((end.unwrap_or(1.0) * 1000.0).round() as u64).min(MAX_SCENE_LENGTH);
        let letterbox = get("letterbox").map_or(Some(DEFAULT_LETTERBOX), |value| match value.is_flag() {
            true => value.flag()?.then_some(DEFAULT_LETTERBOX),
            false => value.number_in(0.25..=10.0).map(|aspect| aspect as f32),
        });
        let allowed = list("allow").iter().filter_map(|name| name.choice(&Warning::NAMED)).collect();

        let regions = map.root().get("regions").filter(Value::is_table).and_then(|regions| regions.table());
        let (mut cast, mut errors) = (Cast::new(self.cast.as_ref(), regions), Vec::new());
        let shots = list("shots");
        cast.adopt_spellings(&shots);
        let mut sounds = sound::read(&list("sounds"), end);
        let mut lines = line::read(&list("lines"), end, &mut cast, &mut sounds);
        let shots = shot_reader::read(&shots, end, &mut lines, &mut cast, &mut errors);
        errors.into_iter().for_each(|error| document.report(error));
        let Cast { used, pairs, scripts, .. } = cast;
        let scripts = scripts
            .into_iter()
            .filter_map(|(name, place)| self.open(&name, place, document).map(|it| (name, it)))
            .collect();
        sounds.sort_by(|a, b| a.at.total_cmp(&b.at));
        Scene {
            rule: SceneRule::new(id, ticks).with_skippable(flag("skippable")),
            length: f64::from(ticks.get()) / f64::from(TICKS_PER_SECOND),
            letterbox,
            locks_input: flag("lock_input"),
            shots,
            lines,
            sounds,
            fades: Fades::read(&list("fades"), end),
            subjects: used.spellings().to_vec(),
            pairs,
            scripts,
            allowed,
            place,
        }
    }
}
