//! The times that a scene's text leaves unsaid, so that the timeline can place every entry while the text has errors.

use std::collections::HashMap;

use intercut_present::Line;
use intercut_present::format::VOTING_TIME;

use super::node::{Data, Node};

/// Notes them in every scene of a map, or in the one of a scene file.
pub(super) fn imply(top: &mut Node) {
    in_scene(top);
    for (_, scene) in top.get_mut("scenes").into_iter().flat_map(Node::entries_mut) {
        in_scene(scene);
    }
}

fn in_scene(scene: &mut Node) {
    let (mut starts, mut end) = (HashMap::new(), 0.0);
    let id = |node: &Node| Some(node.text()?.trim().to_lowercase());
    for line in scene.get_mut("lines").into_iter().flat_map(Node::items_mut) {
        line.implied = id(line.get("at")).and_then(|id| starts.get(&id).copied()).or(Some(end));
        starts.extend(id(line.get("id")).map(|id| (id, line.at())));
        end = line.at() + line.get("hold").number().unwrap_or_else(|| line.reading_time());
    }
    let named = |entry: &Node| starts.get(&id(entry.get("at"))?).copied();
    for (key, track) in scene.entries_mut().iter_mut().filter(|(key, _)| key != "lines") {
        track.implied = named(track).or((key == "ask").then_some(end));
        for entry in track.items_mut() {
            entry.implied = named(entry);
            if let Some(until) = entry.get_mut("until") {
                until.implied = id(until).and_then(|id| starts.get(&id).copied());
            }
            let origin = entry.at();
            for key in entry.get_mut("keys").into_iter().flat_map(Node::items_mut) {
                key.implied = named(key).map(|at| at - origin);
            }
        }
    }
    let asked = Some(scene.get("ask")).filter(|ask| ask.exists()).map(|ask| ask.at() + VOTING_TIME);
    let last = scene.get("beats").items().iter().map(Node::at).chain(asked).fold(end, f64::max);
    scene.implied = (last > 0.0).then_some(last);
}

impl Node {
    /// How long a line shows if it has no `hold`.
    pub(crate) fn reading_time(&self) -> f64 {
        Line::reading_time(&["title", "text"].map(|key| self.text_of(key)).concat()).as_secs_f64()
    }

    /// The time of an entry's `until`, if it has one.
    pub(crate) fn until(&self) -> Option<f64> {
        self.get("until").number().or(self.get("until").implied)
    }

    fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.entries_mut().iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1)
    }

    fn entries_mut(&mut self) -> &mut [(String, Self)] {
        if let Data::Table(entries) = &mut self.data { entries } else { &mut [] }
    }

    fn items_mut(&mut self) -> &mut [Self] {
        if let Data::List(items) = &mut self.data { items } else { &mut [] }
    }
}
