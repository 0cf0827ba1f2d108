//! The names and the words that the editor can offer for a key, and what goes along when one is changed.

use intercut_present::format::{Among, Shape};
use intercut_present::read::Names;

use super::Editor;
use super::formats::forms;
use crate::text::{Data, Node, ValuePath, names, quoted};

const SOUNDS: &[&str] = &["wav", "flac", "mp3", "ogg", "oga", "opus"];
const PICTURES: &[&str] = &["png", "jpg", "jpeg", "mp4", "webm", "mkv", "mov"];

/// Where the choices for a text come from.
pub(super) enum Offer {
    Words(Vec<String>),
    /// Those in the assets folder that end so.
    Files(&'static [&'static str]),
}

fn texts_in(list: &Node, key: &str) -> Vec<String> {
    list.items().iter().flat_map(|entry| entry.get(key).texts()).collect()
}

/// Each place under a value where this name stands.
fn mentions(node: &Node, location: &ValuePath, name: &str, out: &mut Vec<ValuePath>) {
    match &node.data {
        Data::List(items) => {
            for (index, item) in items.iter().enumerate() {
                mentions(item, &location.item(index), name, out);
            }
        }
        Data::Table(entries) => {
            for (key, value) in entries {
                mentions(value, &location.key(key), name, out);
            }
        }
        _ => out.extend(node.is_name(name).then(|| location.clone())),
    }
}

impl Editor {
    pub(super) fn names(&self, among: Among) -> Vec<String> {
        let map = self.project.documents.at(&ValuePath::top(0));
        let rules = || self.project.map.iter().flat_map(|map| map.setup().scenario().scenes());
        match among {
            Among::Subjects | Among::Speakers => {
                let scene = self.project.documents.at(&self.scene());
                let own = scene.get("roles").texts().into_iter().chain(texts_in(scene.get("actors"), "name"));
                own.chain(self.project.cast.spellings().to_vec()).collect::<Names>().spellings().to_vec()
            }
            Among::Units => self.project.map.iter().flat_map(|map| map.units.clone()).collect(),
            Among::Players => texts_in(map.get("players"), "name"),
            Among::Regions => map.get("regions").entries().iter().map(|entry| entry.0.clone()).collect(),
            Among::Scenes => self.project.scene_ids(),
            Among::Questions => rules().filter(|rule| rule.question().is_some()).map(|rule| rule.id().into()).collect(),
            Among::Beats => {
                let names: Names = rules().flat_map(|rule| rule.beats()).map(|beat| beat.name()).collect();
                names.spellings().to_vec()
            }
        }
    }

    /// The names for a place. A trigger and a `preview` know nothing of a scene's own roles and actors.
    pub(super) fn names_at(&self, location: &ValuePath, among: Among) -> Vec<String> {
        let is_outside = !location.is_within(&self.scene()) || location.parent().name() == "preview";
        if is_outside && among == Among::Subjects { self.project.cast.spellings().to_vec() } else { self.names(among) }
    }

    /// The name that a new value starts with: one that was picked, or else the first that is not this scene's.
    pub(super) fn likeliest(&self, mut names: Vec<String>) -> Option<String> {
        names.sort_by_key(|name| *name == self.scene_id);
        self.picked.iter().find(|name| names.contains(name)).or(names.first()).cloned()
    }

    /// The scene that a trigger's value names.
    fn scene_named(&self, id: &Node) -> ValuePath {
        self.project.scene(&self.project.scene_ids().into_iter().find(|it| id.is_name(it)).unwrap_or_default())
    }

    pub(super) fn offer(&self, location: &ValuePath) -> Offer {
        let (documents, owner) = (&self.project.documents, location.parent());
        let scene = documents.at(&self.scene());
        let known = |what: &str| self.project.game.words(what).iter().map(|word| String::from(*word)).collect();
        let parts = || [scene.get("roles").texts(), scene.get("values").texts()].concat();
        Offer::Words(match (owner.name(), location.name()) {
            ("portraits" | "pictures", "file") | ("portraits", _) | (_, "portrait") => return Offer::Files(PICTURES),
            (_, "voice") | ("sounds", "file") => return Offer::Files(SOUNDS),
            (_, "model") => return Offer::Files(&["glb", "gltf"]),
            (_, "at" | "until" | "release") => texts_in(scene.get("lines"), "id"),
            (_, "if" | "unless") => parts(),
            (_, "fill") => [parts(), vec!["player".into()]].concat(),
            (_, "count") => scene.get("values").texts(),
            (_, "default") => texts_in(documents.at(&owner).get("options"), "id"),
            ("when", "option") => texts_in(
                documents.at(&self.scene_named(documents.at(&owner).get("answered"))).get("ask").get("options"),
                "id",
            ),
            (_, "gesture") | ("acts", "play") => known("clip"),
            (_, "mood") => known("mood"),
            ("signals", "name") => known("signal"),
            ("actors", "kind") => known("kind"),
            _ => Vec::new(),
        })
    }

    /// For a table whose keys are a scene's roles or values, each of those and whether it is a role.
    pub(super) fn parts_for(&self, table: &ValuePath) -> Option<Vec<(String, bool)>> {
        let documents = &self.project.documents;
        let played = || documents.at(&self.scene_named(documents.at(&table.parent()).get("play")));
        let (scene, lists): (_, &[&str]) = match table.name() {
            "preview" => (documents.at(&table.parent()), &["roles", "values"]),
            "cast" => (played(), &["roles"]),
            "values" => (played(), &["values"]),
            _ => return None,
        };
        Some(
            lists
                .iter()
                .flat_map(|list| scene.get(list).texts().into_iter().map(|name| (name, *list == "roles")))
                .collect(),
        )
    }

    /// Lists in `fill` each role or value that a text has in braces.
    pub(super) fn fill_in(&mut self, table: &ValuePath, text: &str) {
        let fill = table.key("fill");
        let (Some(_), Offer::Words(known)) = (self.shape_of(&fill), self.offer(&fill)) else { return };
        let listed = self.project.documents.at(&fill).texts();
        let new: Vec<_> =
            known.into_iter().filter(|it| text.contains(&format!("{{{it}}}")) && !listed.contains(it)).collect();
        if !new.is_empty() {
            self.project.documents.set(&fill, names(&[listed, new].concat()));
        }
    }

    /// Gives a new name to an actor, a unit, a line, a beat or an option, and to all that names it. It waits while the
    /// name is empty or another's, as it may be in mid-word. It says whether the place is that of such a name.
    pub(super) fn rename(&mut self, location: &ValuePath, new: &str) -> bool {
        let (entry, key, scene, map) = (location.parent(), location.name(), self.scene(), ValuePath::top(0));
        let (list, old) = (self.project.documents.at(&entry.parent()), self.project.documents.at(location));
        let is_in = |names: Vec<String>| names.iter().collect::<Names>().find(new).is_some() && !old.is_name(new);
        let is_double = self.project.documents.at(&entry).get("double").exists();
        let Some(old_name) = old.text().filter(|_| !is_double) else { return false };
        let (within, is_taken) = match (entry.name(), key) {
            ("actors", "name") => (vec![scene.clone()], is_in(self.names(Among::Subjects))),
            ("units" | "props", "name") => (self.project.documents.tops(), is_in(self.names(Among::Subjects))),
            ("lines", "id") if !new.is_empty() => (vec![scene.clone()], is_in(texts_in(&list, key))),
            ("options", "id") => (vec![entry.parent().parent(), map.key("triggers")], is_in(texts_in(&list, key))),
            ("beats", "name") => (vec![map.key("triggers")], false),
            _ => return false,
        };
        if new.trim().is_empty() || is_taken {
            self.status = if is_taken { format!("`{new}` is taken.") } else { String::new() };
            return true;
        }
        // What names a group or a shared beat still has something to name.
        let rules = self.project.map.iter().flat_map(|map| map.setup().scenario().scenes());
        let sharers = match entry.name() {
            "beats" => rules.flat_map(|rule| rule.beats()).filter(|beat| old.is_name(beat.name())).count(),
            _ => list.items().iter().filter(|other| other.get(key).is_name(old_name)).count(),
        };
        for top in within.into_iter().filter(|_| sharers <= 1) {
            let mut found = Vec::new();
            mentions(&self.project.documents.at(&top), &top, old_name, &mut found);
            found.retain(|mention| match entry.name() {
                "lines" => ["at", "until", "release"].contains(&mention.name()),
                "beats" => mention.name() == "beat",
                "options" if mention.name() == "option" => {
                    self.scene_named(self.project.documents.at(&mention.parent()).get("answered")) == scene
                }
                "options" => mention.name() == "default",
                _ => self.shape_of(mention).is_some_and(|shape| forms(&shape).iter().any(is_of_subjects)),
            });
            self.project.documents.set_all(found.into_iter().map(|mention| (mention, quoted(new))).collect());
        }
        for picked in self.picked.iter_mut().filter(|picked| old.is_name(picked)) {
            *picked = new.into();
        }
        self.project.documents.set(location, quoted(new));
        true
    }
}

fn is_of_subjects(shape: &Shape) -> bool {
    matches!(shape, Shape::Name(among) | Shape::Names(among, ..) if [Among::Subjects, Among::Speakers, Among::Units].contains(among))
}
