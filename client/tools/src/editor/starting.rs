//! What a new table, or a key that is first given a value, starts as.

use glam::Vec3;
use intercut_present::format::{Among, Key, Shape, TableFormat, VOTING_TIME};
use intercut_present::read::Names;
use toml_edit::{Array, Value};

use super::authoring::pose_keys;
use super::vocabulary::Offer;
use super::{Editor, on_tick};
use crate::text::{Node, ValuePath, names, number, point, quoted, table};

impl Editor {
    /// Gives a table a value for each key that it needs and lacks.
    pub(super) fn complete(&mut self, entry: &ValuePath, people: &[String; 2]) {
        let keys = self.keys_of(entry);
        let has_subject = keys.iter().any(|key| key.name == "subject");
        for key in keys.iter().filter(|key| key.is_required || key.is_suggested) {
            // The first is the subject, so the second is whoever else a kind wants.
            let is_of_both = matches!(key.shape, Shape::Names(_, 2.., _));
            let mut people = people.clone();
            people.rotate_left(usize::from(has_subject && key.name != "subject" && !is_of_both));
            let most = if has_subject && !is_of_both { 1 } else { 2 };
            if !self.project.documents.at(&entry.key(key.name)).exists() {
                self.start(&entry.key(key.name), &Key { shape: *key.shape.first(), ..*key }, &people[..most]);
            }
        }
    }

    /// Gives a place a value of the key's shape.
    pub(super) fn start(&mut self, location: &ValuePath, key: &Key, people: &[String]) {
        let (eye, target) = (Vec3::from(self.view.eye()), Vec3::from(self.view.target()));
        let value = match key.shape {
            Shape::Name(Among::Subjects | Among::Speakers) if location.is_within(&self.scene()) => quoted(&people[0]),
            Shape::Name(Among::Regions) if self.names(Among::Regions).is_empty() => quoted(&self.new_region()),
            Shape::Name(among) => quoted(&self.likeliest(self.names_at(location, among)).unwrap_or_default()),
            Shape::Names(..) | Shape::List(Shape::Names(..), ..) => names(people),
            Shape::List(Shape::Point, ..) => {
                let along = (target - eye).cross(Vec3::Y).normalize_or(Vec3::X) * 6.0;
                [eye - along, eye, eye + along].map(|at| point(at.to_array())).into_iter().collect()
            }
            Shape::List(Shape::Table(_), ..) => return self.add_entry(location, None),
            Shape::List(..) => Array::new().into(),
            Shape::Table(format) => return self.start_table(location, format),
            Shape::Point => point(target.to_array()),
            Shape::Place => point([target.x, target.z]),
            Shape::Number(..) if key.name == "at" => number(self.project.documents.at(&location.parent()).at()),
            Shape::Number(least, most) => number(key.default_number().clamp(least, most)),
            Shape::Whole(..) if key.name == "win" => 1.into(),
            Shape::Whole(least, most) => number(key.default_number().clamp(least as f64, most as f64)),
            Shape::Integer(..) => number(key.default_number()),
            Shape::Flag => true.into(),
            Shape::Word(words) => words()[0].into(),
            Shape::Text | Shape::Prose => match self.offer(location) {
                Offer::Words(words) => quoted(words.first().map_or(key.name, String::as_str)),
                Offer::Files(ends) => quoted(self.project.assets.list(ends).first().map_or(key.name, String::as_str)),
            },
            // The reader's error then says what it takes.
            _ => return,
        };
        self.project.documents.set(location, value);
    }

    fn start_table(&mut self, location: &ValuePath, format: &'static TableFormat) {
        let (lead, people) = (format.keys[0][0], self.people(std::iter::empty()));
        // Where several tables may stand, the first key says which this is.
        self.project.documents.set(location, table([(lead.name, "".into())]));
        self.start(&location.key(lead.name), &Key { shape: *lead.shape.first(), ..lead }, &people);
        self.complete(location, &people);
    }

    /// Two to film: those already named, or else those picked, or else the first of the cast.
    pub(super) fn people(&self, known: impl Iterator<Item = String>) -> [String; 2] {
        let all: Names = known.chain(self.picked.clone()).chain(self.project.cast.spellings().to_vec()).collect();
        [0, 1].map(|index| all.spellings().get(index).cloned().unwrap_or_default())
    }

    /// Gives the scene a question, which has its 30 s after the last line.
    pub(super) fn add_question(&mut self) {
        let ask = self.scene().key("ask");
        if !self.project.documents.at(&ask).exists() {
            let option = |id: &str, text: &str| table([("id", quoted(id)), ("text", quoted(text))]);
            let options = [option("yes", "Yes."), option("no", "No.")].into_iter().collect();
            let keys = [("text", quoted("Shall we?")), ("options", options), ("default", quoted("no"))];
            self.project.documents.set(&ask, table(keys));
            self.lengthen_to(self.project.documents.at(&ask).at() + VOTING_TIME / 3.0);
        }
        self.playhead = self.project.documents.at(&ask).at();
        self.wants_text = true;
        self.select(ask);
    }

    /// Gives the scene an actor who faces the camera.
    pub(super) fn add_actor(&mut self, [x, z]: [f32; 2]) {
        let name = Self::fresh_name("actor", &self.names(Among::Subjects).iter().collect());
        let kind = self.project.game.words("kind").first().unwrap_or(&"figure");
        let heading = intercut_present::Heading::of((Vec3::from(self.view.eye()) - Vec3::new(x, 0.0, z)).into());
        let place = [("at", point([x, z])), ("heading", number(heading.degrees().round().into()))];
        let keys = [("name", quoted(&name)), ("kind", quoted(kind))].into_iter().chain(place);
        let actor = self.project.documents.push(&self.scene().key("actors"), table(keys));
        self.picked = vec![name];
        self.select(actor);
    }

    /// Adds a table to its list. `format` says which, where the list takes several sorts.
    pub(super) fn add_entry(&mut self, list: &ValuePath, format: Option<&'static TableFormat>) {
        let documents = &mut self.project.documents;
        let (owner, entries) = (documents.at(&list.parent()), documents.at(list));
        let mut at = (on_tick(self.playhead) - owner.at()).max(0.0);
        while entries.items().iter().any(|key| (key.at() - at).abs() < 0.02) {
            at += 0.5;
        }
        let [x, _, z] = self.view.target();
        let along = entries.items().last().and_then(|key| key.get("along").number()).map_or(0.0, |it| (it + 1.0) / 2.0);
        let fresh = |stem: &str, key: &str| {
            quoted(&Self::fresh_name(stem, &entries.items().iter().flat_map(|it: &Node| it.get(key).texts()).collect()))
        };
        let entry: Value = match (list.name(), owner.kind().as_str()) {
            ("actors", _) => return self.add_actor([x, z]),
            ("options", _) => table([("id", fresh("option", "id")), ("text", quoted("New option"))]),
            ("players", _) => table([("name", fresh("Blue", "name")), ("team", 1.into())]),
            ("zones", _) if entries.items().is_empty() => table([("kind", "chase".into())]),
            ("zones", _) => table([
                ("kind", "overhead".into()),
                ("from", point([x - 4.0, z - 4.0])),
                ("to", point([x + 4.0, z + 4.0])),
            ]),
            ("keys", "rail") => table([("along", number(along))]),
            ("keys", kind) => {
                documents.insert_at(list, at, if kind == "path" { pose_keys(&self.view) } else { Vec::new() });
                return;
            }
            _ => table([("at", point([x, z]))].into_iter().filter(|_| format.is_none())),
        };
        let entry = documents.push(list, entry);
        match format {
            Some(format) => self.start_table(&entry, format),
            None => self.complete(&entry, &self.people(std::iter::empty())),
        }
    }

    /// Adds a region round what the camera looks at, and gives its name.
    pub(super) fn new_region(&mut self) -> String {
        let name = Self::fresh_name("region", &self.names(Among::Regions).iter().collect());
        self.add_region(&name);
        name
    }

    pub(super) fn add_region(&mut self, name: &str) {
        const REACH: f32 = 3.0;
        let [width, depth] = self.project.documents.at(&ValuePath::top(0).key("size")).point().unwrap_or([1.0; 2]);
        let [x, _, z] = self.view.target().map(f32::round);
        let corner = |by: f32| point([(x + by).min(width).max(0.0), (z + by).min(depth).max(0.0)]);
        let corners = table([("from", corner(-REACH)), ("to", corner(REACH))]);
        self.project.documents.set(&ValuePath::top(0).key("regions").key(name), corners);
    }
}
