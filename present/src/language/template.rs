//! The PO file that a translator works in.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::po::{self, Entry};
use super::{Kind, Message, SPEAKERS, messages, plural_forms};
use crate::read::{Findings, Source};
use crate::time::shown;
use crate::{Look, Scene, Scenes};

impl Scenes {
    /// A gettext PO file of every text that a player reads in the scenes that `picks` picks, with notes for the
    /// translator. `language` is the one to translate into.
    ///
    /// All the work in an `earlier` file is kept. Entries that no scene has any more go to the end, commented out.
    pub fn to_po(
        &self,
        picks: impl Fn(&Scene) -> bool,
        language: Option<&str>,
        earlier: Option<&Source>,
    ) -> Result<String, Findings> {
        let (earlier, errors) = earlier.map(po::parse).unwrap_or_default();
        if !errors.is_empty() {
            return Err(errors.into_iter().collect());
        }
        let key = |entry: &Entry| (entry.context.clone(), entry.source.clone());
        let mut by_key: Vec<_> = earlier.iter().collect();
        by_key.sort_by_key(|entry| !entry.is_obsolete);
        let by_key: HashMap<_, _> = by_key.into_iter().map(|entry| (key(entry), entry)).collect();

        let mut entries = vec![by_key.get(&(None, String::new())).map_or_else(|| header(language), |it| (*it).clone())];
        declare_utf8(&mut entries[0]);
        let mut texts = HashSet::new();
        let mut written = HashSet::from([key(&entries[0])]);
        let has_plurals = self.iter().flat_map(|scene| &scene.lines).any(|line| line.wording.plural.is_some());
        let forms = if has_plurals { plural_forms::declare(&mut entries[0]) } else { 1 };
        for scene in self.iter() {
            let mut last_line = None;
            for message in messages(scene, self) {
                let mut entry = fresh(scene, &message, last_line, forms);
                last_line = if let Kind::Line(_) = message.kind { Some(message.text) } else { last_line };
                let old = by_key.get(&key(&entry));
                let for_all = by_key.get(&(None, entry.source.clone()));
                texts.insert(message.text);
                // An entry of its own would stand in the way of the one that serves wherever this text appears.
                if old.is_none() && for_all.is_some_and(|it| it.is_finished() && it.plural == entry.plural) {
                    continue;
                }
                if let Some(old) = old.or(for_all) {
                    let (own, flags): (Vec<_>, Vec<_>) = old
                        .comments
                        .iter()
                        .filter(|comment| !comment.starts_with("#.") && !comment.starts_with("#:"))
                        .cloned()
                        .partition(|comment| !comment.starts_with("#,"));
                    entry.comments = [own, entry.comments, flags].concat();
                    entry.take_forms_from(old);
                }
                if (picks(scene) || old.is_some()) && written.insert(key(&entry)) {
                    entries.push(entry);
                }
            }
        }
        let unused = earlier.iter().filter(|entry| !entry.forms.concat().is_empty() && written.insert(key(entry)));
        // Any name may be the label of someone who is cast.
        let has_roles = self.iter().any(|scene| !scene.rule.roles().is_empty());
        let is_in_use = |entry: &Entry| match entry.context.as_deref() {
            None => has_roles || texts.contains(entry.source.as_str()),
            Some(context) => has_roles && context == SPEAKERS,
        };
        entries.extend(unused.map(|it| Entry { is_obsolete: it.is_obsolete || !is_in_use(it), ..it.clone() }));
        entries.sort_by_key(|entry| entry.is_obsolete);
        let mut text = String::new();
        for entry in &entries {
            entry.write(&mut text);
        }
        text.pop();
        Ok(text)
    }
}

fn header(language: Option<&str>) -> Entry {
    let translation = format!(
        "Project-Id-Version: \nPO-Revision-Date: \nLast-Translator: \nLanguage-Team: \nLanguage: {}\nMIME-Version: 1.0\n\
         Content-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n",
        language.unwrap_or_default().replace('-', "_")
    );
    Entry { forms: vec![translation], ..Entry::default() }
}

/// Whatever the file was in before, it is written in UTF-8.
fn declare_utf8(header: &mut Entry) {
    const FIELD: &str = "Content-Type: text/plain; charset=UTF-8";
    let text = header.forms.concat();
    let is_it = |row: &str| row.trim().to_lowercase().starts_with("content-type");
    let rows = text.lines().map(|row| if is_it(row) { FIELD } else { row });
    let added = (!text.lines().any(is_it)).then_some(FIELD);
    header.forms = vec![rows.chain(added).flat_map(|row| [row, "\n"]).collect()];
}

impl Entry {
    /// A text that has gained or lost its plural keeps what there was, for the translator to look over.
    fn take_forms_from(&mut self, old: &Self) {
        if self.plural == old.plural {
            return self.forms.clone_from(&old.forms);
        }
        for (form, old) in self.forms.iter_mut().zip(&old.forms) {
            form.clone_from(old);
        }
        if old.is_finished() {
            self.comments.push("#, fuzzy".into());
        }
    }
}

fn fresh(scene: &Scene, message: &Message<'_>, last_line: Option<&str>, forms: usize) -> Entry {
    let mut notes = vec![match message.kind {
        Kind::Speaker => "A speaker's name, shown above their lines".into(),
        Kind::Caption => format!("A sound in scene {}, for those who cannot hear it", scene.id()),
        Kind::Title => format!("The heading of a page, in scene {}", scene.id()),
        Kind::Question => format!("A question that the players vote on, in scene {}", scene.id()),
        Kind::Option => format!("An answer to: {}", scene.ask.as_ref().map_or("", |ask| &ask.wording.source)),
        Kind::Summary => format!("What is shown to whoever skips scene {}", scene.id()),
        Kind::Line(line) if line.look() == Look::Page => {
            format!("A page in scene {}. It may have any length", scene.id())
        }
        Kind::Line(line) => {
            let who = match (line.look(), line.speaker(), line.listener()) {
                (Look::Title, ..) => "A title".into(),
                (Look::Caption, ..) => "A caption".into(),
                (_, Some(speaker), Some(listener)) => format!("{speaker} to {listener}"),
                (_, speaker, _) => speaker.unwrap_or("A voice").into(),
            };
            let (hold, most) = (line.until - line.at, crate::scene::reading::most_characters(line));
            match scene.rule.reader_limit() {
                Some(_) => format!("{who}, in scene {}. It shows until the player goes on", scene.id()),
                None => {
                    format!("{who}, in scene {}. It shows for {}: {most} characters at most", scene.id(), shown(hold))
                }
            }
        }
    }];
    notes.extend(last_line.filter(|_| matches!(message.kind, Kind::Line(_))).map(|text| format!("It follows: {text}")));
    let fills = message.wording.iter().flat_map(|wording| &wording.fills);
    notes.extend(fills.map(|(name, _)| format!("{{{name}}} is filled in: keep it as it is")));
    let file = Path::new(message.place.source().name()).file_name().unwrap_or_default().to_string_lossy();
    let comments = notes.iter().map(|note| format!("#. {note}")).chain([format!("#: {file}:{}", message.place.row())]);
    Entry {
        comments: comments.map(|comment| comment.replace(char::is_control, " ")).collect(),
        context: Some(message.context.clone()),
        source: message.text.into(),
        plural: message.plural().map(String::from),
        forms: vec![String::new(); message.plural().map_or(1, |_| forms)],
        ..Entry::default()
    }
}
