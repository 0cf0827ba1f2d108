//! Which of the map's triggers start the scene.

use eframe::egui::{self, Button, Ui};
use intercut_present::read::Names;

use super::advice;
use crate::editor::Editor;
use crate::editor::schema::{self, Among};
use crate::editor::text::{Node, Spot, number, point, quoted, table};
use crate::report::plain;

/// Each kind's key, and the words for a new one.
const KINDS: [(&str, &str); 4] = [
    ("time", "At a time"),
    ("enters", "When a unit enters a region"),
    ("dies", "When a unit dies"),
    ("scene_ended", "When another scene ends"),
];
/// A new region reaches this many tiles from the middle of the view.
const REGION_REACH: f32 = 3.0;

fn kind_of(when: &Node) -> &'static str {
    KINDS.into_iter().map(|kind| kind.0).find(|key| when.get(key).exists()).unwrap_or("time")
}

fn describe(trigger: &Node) -> String {
    let (when, kind) = (trigger.get("when"), kind_of(trigger.get("when")));
    let what = when.get(kind).text().unwrap_or_default();
    let words = match kind {
        "time" => format!("at {} s", when.get(kind).number().unwrap_or_default()),
        "enters" => format!("a unit enters {what}"),
        "dies" => format!("{what} dies"),
        _ => format!("scene {what} ends"),
    };
    plain(&trigger.get("name").text().map_or(words.clone(), |name| format!("{name}: {words}")))
}

impl Editor {
    /// Whether a value names the scene being edited.
    fn is_this_scene(&self, value: &Node) -> bool {
        value.text().is_some_and(|id| [&self.scene_id].into_iter().collect::<Names>().find(id).is_some())
    }

    pub(super) fn triggers(&mut self, ui: &mut Ui) {
        let list = Spot::top(0).key("triggers");
        let (triggers, mut is_started) = (self.production.papers.at(&list), false);
        for (index, trigger) in triggers.items().iter().enumerate() {
            let (spot, actions) = (list.item(index), trigger.get("do").items());
            let play = actions.iter().position(|action| self.is_this_scene(action.get("play")));
            is_started |= play.is_some();
            let tick = ui.checkbox(&mut play.is_some(), describe(trigger)).changed();
            match play {
                Some(_) if tick && actions.len() == 1 => return self.production.papers.remove(&spot),
                Some(play) if tick => self.production.papers.remove(&spot.key("do").item(play)),
                None if tick => {
                    _ = self.production.papers.push(&spot.key("do"), table([("play", quoted(&self.scene_id))]))
                }
                Some(play) => _ = ui.indent(index, |ui| self.trigger(ui, &spot, play)),
                None => {}
            }
        }
        if !is_started {
            let ticking = if triggers.items().is_empty() { "Add a trigger" } else { "Tick a trigger, or add one" };
            advice(ui, &format!("Nothing starts this scene yet. {ticking}."));
        }
        egui::containers::menu::MenuButton::new("New trigger").ui(ui, |ui| {
            for (kind, words) in KINDS {
                let other = self.names(Among::Scenes).into_iter().find(|id| *id != self.scene_id);
                let unit = self
                    .picked
                    .iter()
                    .chain(&self.names(Among::Units))
                    .find(|it| self.names(Among::Units).contains(it))
                    .cloned();
                let name = if kind == "dies" { unit } else { other };
                if ui.add_enabled(name.is_some() || kind == "time" || kind == "enters", Button::new(words)).clicked() {
                    let value = match kind {
                        "time" => number(1.0),
                        "enters" => quoted(&self.new_region()),
                        _ => quoted(&name.unwrap_or_default()),
                    };
                    let play = [table([("play", quoted(&self.scene_id))])].into_iter().collect();
                    self.production.papers.push(&list, table([("when", table([(kind, value)])), ("do", play)]));
                }
            }
        });
    }

    fn trigger(&mut self, ui: &mut Ui, trigger: &Spot, play: usize) {
        let when = self.production.papers.at(&trigger.key("when"));
        self.fields(ui, &trigger.key("when"), &schema::when(kind_of(&when)));
        let region = Spot::top(0).key("regions").key(when.get("enters").text().unwrap_or_default());
        if self.production.papers.at(&region).exists() {
            self.fields(ui, &region, &schema::region());
        }
        self.fields(ui, &trigger.key("do").item(play), &schema::play());
    }

    /// Adds a region round what the camera looks at, and gives its name.
    fn new_region(&mut self) -> String {
        let name = Self::fresh_name("region", &self.names(Among::Regions).iter().collect());
        let [width, depth] = self.production.papers.at(&Spot::top(0).key("size")).point().unwrap_or([1.0; 2]);
        let [x, _, z] = self.view.target().map(f32::round);
        let corner = |by: f32| point([(x + by).min(width).max(0.0), (z + by).min(depth).max(0.0)]);
        let corners = table([("from", corner(-REGION_REACH)), ("to", corner(REGION_REACH))]);
        self.production.papers.set(&Spot::top(0).key("regions").key(&name), corners);
        name
    }

    /// Also takes out the actions that play or stop it, and the triggers that did nothing else.
    pub(super) fn delete_scene(&mut self) {
        let list = Spot::top(0).key("triggers");
        for (index, trigger) in self.production.papers.at(&list).items().iter().enumerate().rev() {
            let actions = trigger.get("do").items();
            let is_its = |at: &usize| ["play", "stop"].iter().any(|key| self.is_this_scene(actions[*at].get(key)));
            let doomed: Vec<_> = (0..actions.len()).rev().filter(is_its).collect();
            if !doomed.is_empty() && doomed.len() == actions.len() {
                self.production.papers.remove(&list.item(index));
            } else {
                doomed.into_iter().for_each(|at| self.production.papers.remove(&list.item(index).key("do").item(at)));
            }
        }
        self.production.papers.remove(&Spot::top(0).key("scenes").key(&self.scene_id));
        self.status = format!("Deleted scene {}. Undo brings it back.", self.scene_id);
        self.switch_to(self.production.scene_ids().into_iter().next().unwrap_or_default());
    }
}
