//! What the editor's buttons do to the text.

use glam::Vec3;
use intercut_present::read::Names;
use intercut_present::{Line, Pose};
use toml_edit::{Array, Value};

use super::schema::{self, Shape};
use super::text::{Node, Spot, names, number, point, quoted, table};
use super::{Editor, on_tick};
use crate::writing::{pacing, seconds};

/// Keys that mean the same in every kind of shot that has them.
const SHARED: &[&str] = &["at", "kind", "blend", "shake", "subject", "region", "from", "to", "toward", "lean", "time"];

fn pose_keys(pose: &Pose) -> Vec<(&'static str, Value)> {
    let tenths = |degrees: f32| number((f64::from(degrees) * 10.0).round() / 10.0);
    let mut keys =
        vec![("eye", point(pose.eye())), ("target", point(pose.target())), ("fov", tenths(pose.fov_degrees()))];
    keys.extend((pose.roll_degrees().abs() > 0.05).then(|| ("roll", tenths(pose.roll_degrees()))));
    keys
}

/// When a line, a fade or a sound is over.
pub(super) fn end_of(list: &Node, index: usize, scene_length: f64) -> f64 {
    let (entry, next) = (&list.items()[index], list.items().get(index + 1).map_or(scene_length, Node::at));
    let usual = entry.get("text").text().map_or(1.0, |text| Line::reading_time(text).as_secs_f64());
    let own = entry.get("hold").number().or(entry.get("length").number());
    own.map_or((entry.at() + usual).min(next).max(entry.at()), |length| entry.at() + length)
}

impl Editor {
    pub(super) fn length(&self) -> f64 {
        self.production.papers.at(&self.scene()).get("length").number().unwrap_or(1.0).clamp(0.05, 3600.0)
    }

    fn lengthen_to(&mut self, end: f64) {
        if end > self.length() {
            self.production.papers.set(&self.scene().key("length"), number((end * 10.0).ceil() / 10.0));
        }
    }

    /// The shot that is on at the playhead.
    fn current_shot(&self) -> Option<Spot> {
        let list = self.scene().key("shots");
        let shots = self.production.papers.at(&list);
        shots.items().iter().rposition(|shot| shot.at() <= on_tick(self.playhead) + 1e-6).map(|index| list.item(index))
    }

    /// Makes the camera pass through the view at the playhead. A shot that is not a path becomes one.
    pub(super) fn set_key(&mut self) {
        let kind_of = |editor: &Self, shot: &Spot| editor.production.papers.at(shot).kind();
        if self.current_shot().is_some_and(|shot| kind_of(self, &shot) == "conversation") && !self.bake() {
            return;
        }
        let shots = self.scene().key("shots");
        let shot = self.current_shot().unwrap_or_else(|| {
            self.production.papers.insert_at(&shots, 0.0, vec![("kind", "path".into()), ("keys", Array::new().into())])
        });
        let kind = kind_of(self, &shot);
        if kind != "path" {
            self.change_kind(&shot, "path");
            self.production.papers.set(&shot.key("keys"), Array::new().into());
        }
        let (list, papers) = (shot.key("keys"), &mut self.production.papers);
        let at = (on_tick(self.playhead) - papers.at(&shot).at()).max(0.0);
        let at =
            papers.at(&shot).get("period").number().filter(|period| *period > 0.0).map_or(at, |period| at % period);
        let key = match papers.at(&list).items().iter().position(|key| (key.at() - at).abs() < 0.02) {
            Some(index) => list.item(index),
            None => papers.insert_at(&list, at, pose_keys(&self.view)),
        };
        self.take_view(&key);
        self.status = match kind.as_str() {
            "path" => format!("Key set at {:.2} s. Move the playhead and the camera for the next.", self.playhead),
            _ => format!("The {kind} shot is now a path, with a key from your view. Undo brings it back."),
        };
        self.selected = Some(key);
    }

    pub(super) fn take_view(&mut self, key: &Spot) {
        self.production.papers.remove(&key.key("roll"));
        pose_keys(&self.view).into_iter().for_each(|(name, value)| self.production.papers.set(&key.key(name), value));
    }

    /// Says whether it could.
    pub(super) fn bake(&mut self) -> bool {
        self.refresh();
        let map = self.production.map.clone().filter(|_| self.production.is_sound());
        let baked = map.as_ref().and_then(|map| map.scenes().get(self.preview.scene.as_ref()?.id())?.bake());
        let Some((paper, text)) = baked.and_then(|it| Some((self.production.papers.named(it.0.name())?, it.1))) else {
            self.status = "Fix the errors first: only a scene that loads can be baked.".into();
            return false;
        };
        self.production.papers.replace(paper, &text);
        (self.selected, self.status) =
            (self.current_shot(), "Baked: each cut is now a shot that you can change.".into());
        true
    }

    /// Gives a shot or a zone another kind, and whatever that kind needs.
    pub(super) fn change_kind(&mut self, entry: &Spot, kind: &str) {
        let (old, fields) = (self.production.papers.at(entry), schema::entry(entry.name(), kind));
        let known = ["subject", "between", "subjects"].into_iter().flat_map(|key| old.get(key).texts());
        let people = self.people(known);
        let takes = |key: &str| fields.iter().any(|field| field.key == key);
        let is_pair = old.get("between").items().len() == 2;
        for (key, _) in old.entries() {
            if !(takes(key) && (SHARED.contains(&key.as_str()) || (is_pair && (key == "between" || key == "side")))) {
                self.production.papers.remove(&entry.key(key));
            }
        }
        self.production.papers.set(&entry.key("kind"), kind.into());
        for field in fields.iter().filter(|field| field.is_needed) {
            let (spot, [first, second]) = (entry.key(field.key), people.clone());
            let value = match (field.key, field.shape) {
                _ if self.production.papers.at(&spot).exists() => continue,
                ("subject", _) => quoted(&first),
                ("anchor", _) => quoted(&second),
                ("subjects" | "levels", _) if kind != "group" => names(&[second]),
                (_, Shape::Names(_)) => names(&[first, second]),
                (_, Shape::Points) => {
                    let (eye, target) = (Vec3::from(self.view.eye()), Vec3::from(self.view.target()));
                    let along = (target - eye).cross(Vec3::Y).normalize_or(Vec3::X) * 6.0;
                    [eye - along, eye, eye + along].map(|at| point(at.to_array())).into_iter().collect()
                }
                _ => {
                    self.add_entry(&spot);
                    continue;
                }
            };
            self.production.papers.set(&spot, value);
        }
    }

    /// Two to film: those already named, or else those picked, or else the first of the cast.
    fn people(&self, known: impl Iterator<Item = String>) -> [String; 2] {
        let all: Names = known.chain(self.picked.clone()).chain(self.production.cast.spellings().to_vec()).collect();
        [0, 1].map(|index| all.spellings().get(index).cloned().unwrap_or_default())
    }

    /// Adds a key or a zone to its list.
    pub(super) fn add_entry(&mut self, list: &Spot) {
        let papers = &mut self.production.papers;
        let (owner, entries) = (papers.at(&list.parent()), papers.at(list));
        let mut at = (on_tick(self.playhead) - owner.at()).max(0.0);
        while entries.items().iter().any(|key| (key.at() - at).abs() < 0.02) {
            at += 0.5;
        }
        let [x, _, z] = self.view.target();
        let along = entries.items().last().and_then(|key| key.get("along").number()).map_or(0.0, |it| (it + 1.0) / 2.0);
        match (list.name(), owner.kind().as_str()) {
            ("zones", _) if entries.items().is_empty() => papers.push(list, table([("kind", "chase".into())])),
            ("zones", _) => {
                let corners = [("from", point([x - 4.0, z - 4.0])), ("to", point([x + 4.0, z + 4.0]))];
                papers.push(list, table([("kind", "overhead".into())].into_iter().chain(corners)))
            }
            (_, "path") => papers.insert_at(list, at, pose_keys(&self.view)),
            (_, "rail") => papers.push(list, table([("along", number(along))])),
            _ => papers.insert_at(list, at, Vec::new()),
        };
    }

    /// Adds a shot, a line, a sound or a fade at the playhead, or as soon after it as there is room.
    pub(super) fn add(&mut self, track: &str) {
        let (list, length) = (self.scene().key(track), self.length());
        let (entries, mut at) = (self.production.papers.at(&list), on_tick(self.playhead));
        for (index, other) in entries.items().iter().enumerate().filter(|_| track != "sounds") {
            let end = if track == "shots" { other.at() + 0.5 } else { end_of(&entries, index, length) };
            if other.at() < at + 0.5 && at < end {
                at = on_tick(end + 0.025);
            }
        }
        let covers = entries.items().iter().rfind(|fade| fade.at() < at).map_or(at > 0.0, |last| last.kind() == "in");
        let keys = match track {
            "shots" => vec![("kind", "path".into())],
            "lines" => {
                let speaker = self.picked.last().map(|name| ("speaker", quoted(name)));
                speaker.into_iter().chain([("text", "New line".into())]).collect()
            }
            "sounds" => vec![("cue", "horn".into())],
            _ => vec![("kind", if covers { "out" } else { "in" }.into())],
        };
        self.lengthen_to(at + if at + 0.5 > length { 2.0 } else { 0.0 });
        let entry = self.production.papers.insert_at(&list, at, keys);
        self.playhead = at;
        if track == "shots" {
            self.add_entry(&entry.key("keys"));
        }
        (self.selected, self.wants_text) = (Some(entry), track == "lines");
    }

    /// Each row of the script is a line. The picked take turns, unless a row starts with one's name and a colon.
    pub(super) fn make_conversation(&mut self) {
        let (scene, length, members) = (self.scene(), self.length(), self.picked.iter().collect::<Names>());
        let (mut cues, mut turn) = (Vec::new(), 0);
        for row in self.script.lines().filter(|row| !row.trim().is_empty()) {
            let named = row.split_once(':').and_then(|(name, said)| Some((members.find(name)?, said)));
            let (speaker, said) = named.unwrap_or((turn, row));
            pacing::add(&mut cues, &self.picked[speaker], said);
            turn = (speaker + 1) % self.picked.len();
        }
        let papers = &mut self.production.papers;
        let (shots, lines) = (papers.at(&scene.key("shots")), papers.at(&scene.key("lines")));
        let is_empty =
            ["shots", "lines", "sounds", "fades"].iter().all(|it| papers.at(&scene.key(it)).items().is_empty());
        let spoken = lines.items().len().checked_sub(1).map(|last| end_of(&lines, last, length));
        let filmed =
            shots.items().last().map(|last| last.at() + last.get("keys").items().last().map_or(0.0, Node::at).max(1.0));
        let start = [spoken, filmed].into_iter().flatten().fold(if is_empty { 0.0 } else { self.playhead }, f64::max);
        let start = (start * 20.0 - 1e-6).ceil() / 20.0;
        let keys = vec![("kind", "conversation".into()), ("between", names(&self.picked))];
        self.selected = Some(papers.insert_at(&scene.key("shots"), start, keys));
        for cue in &cues {
            let speaker = ("speaker", quoted(cue.speaker.as_deref().unwrap_or_default()));
            let keys = vec![("hold", number(seconds(cue.until - cue.at))), speaker, ("text", quoted(&cue.text))];
            papers.insert_at(&scene.key("lines"), start + seconds(cue.at), keys);
        }
        let end = start + cues.last().map_or(2.0, |last| seconds(last.until)) + 0.5;
        papers.set(&scene.key("length"), number(if is_empty { end } else { end.max(length) }));
        (self.playhead, self.is_free, self.script) = (start, false, String::new());
        self.status = "The cuts follow the lines. Press Play, or bake the conversation to change them.".into();
    }

    pub(super) fn delete_selected(&mut self) {
        let Some(mut entry) = self.selected.take() else { return };
        // A path cannot do without keys.
        let owner = entry.parent().parent();
        if self.production.papers.at(&entry.parent()).items().len() == 1
            && self.production.papers.at(&owner).kind() == "path"
        {
            entry = owner;
        }
        self.production.papers.remove(&entry);
    }

    /// A name that is not among `taken`: the stem, or else the stem and a number.
    pub(super) fn fresh_name(stem: &str, taken: &Names) -> String {
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        [stem.to_owned()].into_iter().chain(numbered).find(|name| taken.find(name).is_none()).unwrap_or_default()
    }

    pub(super) fn new_scene(&mut self) {
        let wanted = std::mem::take(&mut self.new_scene_name);
        let stem = Some(wanted.trim()).filter(|name| !name.is_empty()).unwrap_or("scene");
        let id = Self::fresh_name(stem, &self.production.scene_ids().iter().collect());
        self.production.papers.set(&Spot::top(0).key("scenes").key(&id), table([("length", number(10.0))]));
        self.switch_to(id);
    }
}
