//! What the editor's buttons do to the text.

use glam::Vec3;
use intercut_present::Pose;
use intercut_present::format::{Extent, NewEntry, Shape, TRACKS, Track, VOTING_TIME};
use intercut_present::read::Names;
use toml_edit::{Array, Value};

use super::formats::end_of;
use super::text::{Node, ValuePath, names, number, point, quoted, table};
use super::{Editor, on_tick};
use crate::writing::{pacing, seconds};

/// Keys that mean the same in every kind of shot that has them.
const SHARED: &[&str] = &["subject", "time"];

fn pose_keys(pose: &Pose) -> Vec<(&'static str, Value)> {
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

    fn lengthen_to(&mut self, end: f64) {
        if end > self.length() {
            self.project.documents.set(&self.scene().key("length"), number((end * 10.0).ceil() / 10.0));
        }
    }

    /// The shot that is on at the playhead.
    fn current_shot(&self) -> Option<ValuePath> {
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
        self.selected = Some(key);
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
        let baked = map.as_ref().and_then(|map| map.scenes().get(self.preview.scene.as_ref()?.id())?.bake());
        let Some((document, text)) = baked.and_then(|it| Some((self.project.documents.named(it.0.name())?, it.1)))
        else {
            self.status = "Fix the errors first: only a scene that loads can be baked.".into();
            return false;
        };
        self.project.documents.replace(document, &text);
        self.selected = self.current_shot();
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

    /// Gives an entry a value for each key that it needs and lacks.
    fn complete(&mut self, entry: &ValuePath, [first, second]: &[String; 2]) {
        let keys = self.keys_of(entry);
        // The first is the subject, so the second is whoever else a kind wants.
        let has_subject = keys.iter().any(|key| key.name == "subject");
        let eye = Vec3::from(self.view.eye());
        let target = Vec3::from(self.view.target());
        for key in keys.iter().filter(|key| key.is_required || key.is_suggested) {
            let location = entry.key(key.name);
            let value = match *key.shape.first() {
                _ if self.project.documents.at(&location).exists() => continue,
                Shape::Name(_) => quoted(if has_subject && key.name != "subject" { second } else { first }),
                Shape::Names(_, least, _) if least > 1 || !has_subject => names(&[first.clone(), second.clone()]),
                Shape::Names(..) | Shape::List(Shape::Names(..), ..) => names(std::slice::from_ref(second)),
                Shape::List(Shape::Point, ..) => {
                    let along = (target - eye).cross(Vec3::Y).normalize_or(Vec3::X) * 6.0;
                    [eye - along, eye, eye + along].map(|at| point(at.to_array())).into_iter().collect()
                }
                Shape::List(Shape::Table(_), ..) => {
                    self.add_entry(&location);
                    continue;
                }
                Shape::Point => point(target.to_array()),
                Shape::Place => point([target.x, target.z]),
                Shape::Number(least, most) => number(key.default_number().clamp(least, most)),
                Shape::Whole(least, most) => number(key.default_number().clamp(least as f64, most as f64)),
                Shape::Word(words) => words()[0].into(),
                Shape::Text | Shape::Prose => quoted(key.name),
                // The reader's error then says what it takes.
                _ => continue,
            };
            self.project.documents.set(&location, value);
        }
    }

    /// Two to film: those already named, or else those picked, or else the first of the cast.
    fn people(&self, known: impl Iterator<Item = String>) -> [String; 2] {
        let all: Names = known.chain(self.picked.clone()).chain(self.project.cast.spellings().to_vec()).collect();
        [0, 1].map(|index| all.spellings().get(index).cloned().unwrap_or_default())
    }

    /// Gives the scene a question, which has its 30 s after the last line.
    pub(super) fn add_question(&mut self) {
        let option = |id: &str, text: &str| table([("id", quoted(id)), ("text", quoted(text))]);
        let options = [option("yes", "Yes."), option("no", "No.")].into_iter().collect();
        let ask = self.scene().key("ask");
        self.project
            .documents
            .set(&ask, table([("text", quoted("Shall we?")), ("options", options), ("default", quoted("no"))]));
        self.lengthen_to(self.project.documents.at(&ask).at() + VOTING_TIME - 0.1);
    }

    /// Adds a key, a zone, an actor or an option to its list.
    pub(super) fn add_entry(&mut self, list: &ValuePath) {
        let documents = &mut self.project.documents;
        let owner = documents.at(&list.parent());
        let entries = documents.at(list);
        let mut at = (on_tick(self.playhead) - owner.at()).max(0.0);
        while entries.items().iter().any(|key| (key.at() - at).abs() < 0.02) {
            at += 0.5;
        }
        let [x, _, z] = self.view.target();
        let along = entries.items().last().and_then(|key| key.get("along").number()).map_or(0.0, |it| (it + 1.0) / 2.0);
        match (list.name(), owner.kind().as_str()) {
            ("options", _) => {
                let id =
                    Self::fresh_name("option", &entries.items().iter().flat_map(|it| it.get("id").texts()).collect());
                documents.push(list, table([("id", quoted(&id)), ("text", quoted("New option"))]))
            }
            ("actors", _) => {
                let name =
                    Self::fresh_name("actor", &entries.items().iter().flat_map(|it| it.get("name").texts()).collect());
                let kind =
                    documents.at(&ValuePath::top(0)).get("units").items().first().map_or("figure".into(), Node::kind);
                documents.push(list, table([("name", quoted(&name)), ("kind", quoted(&kind)), ("at", point([x, z]))]))
            }
            ("zones", _) if entries.items().is_empty() => documents.push(list, table([("kind", "chase".into())])),
            ("zones", _) => {
                let corners = [("from", point([x - 4.0, z - 4.0])), ("to", point([x + 4.0, z + 4.0]))];
                documents.push(list, table([("kind", "overhead".into())].into_iter().chain(corners)))
            }
            (_, "path") => documents.insert_at(list, at, pose_keys(&self.view)),
            (_, "rail") => documents.push(list, table([("along", number(along))])),
            _ => documents.insert_at(list, at, Vec::new()),
        };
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
        self.wants_text = self.keys_of(&entry).iter().any(|key| matches!(key.shape, Shape::Prose));
        self.selected = Some(entry);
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
        let Some(mut entry) = self.selected.take() else { return };
        // A path cannot do without keys.
        let owner = entry.parent().parent();
        if self.project.documents.at(&entry.parent()).items().len() == 1
            && self.project.documents.at(&owner).kind() == "path"
        {
            entry = owner;
        }
        self.project.documents.remove(&entry);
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
    }
}
