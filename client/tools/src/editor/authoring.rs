//! What the editor's buttons do to the text.

use intercut_present::Pose;
use intercut_present::format::{Extent, NewEntry, Shape, TRACKS, Track};
use intercut_present::read::Names;
use toml_edit::{Array, Value};

use super::formats::end_of;
use super::{Editor, on_tick};
use crate::text::{Node, ValuePath, names, number, point, quoted, table};
use crate::writing::{pacing, seconds};

/// Keys that mean the same in every kind of shot that has them.
const SHARED: &[&str] = &["subject", "time"];

pub(super) fn pose_keys(pose: &Pose) -> Vec<(&'static str, Value)> {
    let tenths = |degrees: f32| number((f64::from(degrees) * 10.0).round() / 10.0);
    let mut keys =
        vec![("eye", point(pose.eye())), ("target", point(pose.target())), ("fov", tenths(pose.fov_degrees()))];
    keys.extend((pose.roll_degrees().abs() > 0.05).then(|| ("roll", tenths(pose.roll_degrees()))));
    keys
}

impl Editor {
    pub(super) fn length(&self) -> f64 {
        let scene = self.project.documents.at(&self.scene());
        scene.get("length").number().or(scene.implied).unwrap_or(1.0).clamp(0.05, 3600.0)
    }

    pub(super) fn lengthen_to(&mut self, end: f64) {
        if end > self.length() {
            self.project.documents.set(&self.scene().key("length"), number((end * 10.0).ceil() / 10.0));
        }
    }

    /// The shot that is on at the playhead.
    pub(super) fn current_shot(&self) -> Option<ValuePath> {
        let list = self.scene().key("shots");
        let shots = self.project.documents.at(&list);
        shots.items().iter().rposition(|shot| shot.at() <= on_tick(self.playhead) + 1e-6).map(|index| list.item(index))
    }

    /// Makes the camera pass through the view at the playhead. A shot that is not a path becomes one.
    pub(super) fn set_key(&mut self) {
        let kind_of = |editor: &Self, shot: &ValuePath| editor.project.documents.at(shot).kind();
        if self.current_shot().is_some_and(|shot| kind_of(self, &shot) == "conversation") && !self.bake() {
            return;
        }
        let shots = self.scene().key("shots");
        let shot = self.current_shot().unwrap_or_else(|| {
            self.project.documents.insert_at(&shots, 0.0, vec![("kind", "path".into()), ("keys", Array::new().into())])
        });
        let kind = kind_of(self, &shot);
        if kind != "path" {
            self.change_kind(&shot, "path");
            self.project.documents.set(&shot.key("keys"), Array::new().into());
        }
        let (list, documents) = (shot.key("keys"), &mut self.project.documents);
        let at = (on_tick(self.playhead) - documents.at(&shot).at()).max(0.0);
        let at =
            documents.at(&shot).get("period").number().filter(|period| *period > 0.0).map_or(at, |period| at % period);
        let key = match documents.at(&list).items().iter().position(|key| (key.at() - at).abs() < 0.02) {
            Some(index) => list.item(index),
            None => documents.insert_at(&list, at, pose_keys(&self.view)),
        };
        self.take_view(&key);
        self.status = match kind.as_str() {
            "path" => format!("Key set at {:.2} s. Move the playhead and the camera for the next.", self.playhead),
            _ => format!("The {kind} shot is now a path, with a key from your view. Undo brings it back."),
        };
        self.select(key);
    }

    pub(super) fn take_view(&mut self, key: &ValuePath) {
        self.project.documents.remove(&key.key("roll"));
        for (name, value) in pose_keys(&self.view) {
            self.project.documents.set(&key.key(name), value);
        }
    }

    /// Says whether it could.
    pub(super) fn bake(&mut self) -> bool {
        self.refresh();
        let map = self.project.map.clone().filter(|_| self.project.is_sound());
        let baked = map.as_ref().and_then(|map| map.scenes().get(self.preview.scene()?.id())?.bake());
        let Some((document, text)) = baked.and_then(|it| Some((self.project.documents.named(it.0.name())?, it.1)))
        else {
            self.status = "Fix the errors first: only a scene that loads can be baked.".into();
            return false;
        };
        self.project.documents.rewrite(document, text);
        self.selected = self.current_shot();
        self.also_selected.clear();
        self.status = "Baked: each cut is now a shot that you can change.".into();
        true
    }

    /// Gives a shot or a zone another kind, and whatever that kind needs.
    pub(super) fn change_kind(&mut self, entry: &ValuePath, kind: &str) {
        let Some(format) = self.format_of(entry) else { return };
        let old = self.project.documents.at(entry);
        let keys = format.keys_of(kind);
        let people = self.people(["subject", "between", "subjects"].into_iter().flat_map(|key| old.get(key).texts()));
        let is_pair = old.get("between").items().len() == 2;
        for (name, _) in old.entries() {
            let is_shared = format.common_keys().iter().any(|key| key.name == name) || SHARED.contains(&name.as_str());
            let stays = is_shared || (is_pair && (name == "between" || name == "side"));
            if !(stays && keys.iter().any(|key| key.name == name)) {
                self.project.documents.remove(&entry.key(name));
            }
        }
        self.project.documents.set(&entry.key("kind"), kind.into());
        self.complete(entry, &people);
    }

    /// Adds an entry to a track at the playhead, or as soon after it as there is room.
    pub(super) fn add(&mut self, track: &Track) {
        let (list, length) = (self.scene().key(track.key.name), self.length());
        let entries = self.project.documents.at(&list);
        let mut at = on_tick(self.playhead);
        for (index, other) in entries.items().iter().enumerate() {
            let end = match track.extent {
                Extent::Moment | Extent::Until => continue,
                Extent::UntilNext => other.at() + 0.5,
                Extent::Own { .. } => end_of(track, &entries, index, length),
            };
            if other.at() < at + 0.5 && at < end {
                at = on_tick(end + 0.025);
            }
        }
        let before = entries.items().iter().rfind(|other| other.at() < at).map(|other| |key: &str| other.text_of(key));
        let new =
            NewEntry { at, before: before.as_ref().map(|it| it as _), picked: self.picked.last().map(String::as_str) };
        let keys = (track.new_entry)(&new).into_iter().map(|(key, text)| (key, quoted(&text))).collect();
        // A scene with no `length` grows with its lines and its beats.
        if self.project.documents.at(&self.scene()).get("length").exists()
            || !["lines", "beats"].contains(&track.key.name)
        {
            self.lengthen_to(at + if at + 0.5 > length { 2.0 } else { 0.0 });
        }
        let entry = self.project.documents.insert_at(&list, at, keys);
        self.playhead = at;
        self.complete(&entry, &self.people(std::iter::empty()));
        self.wants_text =
            list.name() == "beats" || self.keys_of(&entry).iter().any(|key| matches!(key.shape, Shape::Prose));
        self.select(entry);
    }

    /// Each row of the script is a line. The picked take turns, unless a row starts with one's name and a colon.
    pub(super) fn make_conversation(&mut self) {
        let scene = self.scene();
        let length = self.length();
        let members = self.picked.iter().collect::<Names>();
        let (mut cues, mut turn) = (Vec::new(), 0);
        for row in self.script.lines().filter(|row| !row.trim().is_empty()) {
            let named = row.split_once(':').and_then(|(name, said)| Some((members.find(name)?, said)));
            let (speaker, said) = named.unwrap_or((turn, row));
            pacing::add(&mut cues, &self.picked[speaker], said);
            turn = (speaker + 1) % self.picked.len();
        }
        let documents = &mut self.project.documents;
        let shots = documents.at(&scene.key("shots"));
        let lines = documents.at(&scene.key("lines"));
        let is_empty = TRACKS.iter().all(|track| documents.at(&scene.key(track.key.name)).items().is_empty());
        let track = TRACKS.iter().find(|track| track.key.name == "lines");
        let spoken =
            track.zip(lines.items().len().checked_sub(1)).map(|(track, last)| end_of(track, &lines, last, length));
        let filmed =
            shots.items().last().map(|last| last.at() + last.get("keys").items().last().map_or(0.0, Node::at).max(1.0));
        let start = [spoken, filmed].into_iter().flatten().fold(if is_empty { 0.0 } else { self.playhead }, f64::max);
        let start = (start * 20.0 - 1e-6).ceil() / 20.0;
        let keys = vec![("kind", "conversation".into()), ("between", names(&self.picked))];
        self.selected = Some(documents.insert_at(&scene.key("shots"), start, keys));
        for cue in &cues {
            let speaker = ("speaker", quoted(cue.speaker.as_deref().unwrap_or_default()));
            let keys = vec![("hold", number(seconds(cue.until - cue.at))), speaker, ("text", quoted(&cue.text))];
            documents.insert_at(&scene.key("lines"), start + seconds(cue.at), keys);
        }
        let end = start + cues.last().map_or(2.0, |last| seconds(last.until)) + 0.5;
        documents.set(&scene.key("length"), number(if is_empty { end } else { end.max(length) }));
        self.playhead = start;
        self.is_free = false;
        self.script = String::new();
        self.status = "The cuts follow the lines. Press Play, or bake the conversation to change them.".into();
    }

    pub(super) fn delete_selected(&mut self) {
        let mut doomed = self.selection();
        self.selected = None;
        self.also_selected.clear();
        // Keys go before their shots, whose indices then still hold.
        while let Some(entry) = doomed.iter().find(|it| it.name() == "keys").or(doomed.first()).cloned() {
            let list = entry.parent();
            let indices: Vec<_> = doomed.extract_if(.., |it| it.parent() == list).filter_map(|it| it.index()).collect();
            let documents = &mut self.project.documents;
            if entry == list {
                continue;
            } else if entry.index().is_none() {
                documents.remove(&entry);
            } else if indices.len() == documents.at(&list).items().len()
                && documents.at(&list.parent()).kind() == "path"
            {
                // A path cannot do without keys.
                doomed.retain(|it| *it != list.parent());
                doomed.push(list.parent());
            } else {
                documents.remove_items(&list, indices);
            }
        }
    }

    /// A name that is not among `taken`: the stem, or else the stem and a number.
    pub(super) fn fresh_name(stem: &str, taken: &Names) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.to_owned()].into_iter().chain(numbered).find(|name| taken.find(name).is_none()).unwrap_or_default()
    }

    pub(super) fn new_scene(&mut self) {
        let wanted = std::mem::take(&mut self.new_scene_name);
        let stem = Some(wanted.trim()).filter(|name| !name.is_empty()).unwrap_or("scene");
        let id = Self::fresh_name(stem, &self.project.scene_ids().iter().collect());
        self.project.documents.set(&ValuePath::top(0).key("scenes").key(&id), table([("length", number(10.0))]));
        self.switch_to(id);
        self.shows_story = false;
    }
}
