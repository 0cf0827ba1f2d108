//! Which of the map's triggers start the scene.

use eframe::egui::{self, Button, Ui};
use intercut_present::format::{Among, Key, Shape};
use intercut_present::read::Names;

use super::advice;
use crate::editor::Editor;
use crate::editor::text::{Node, ValuePath, number, point, quoted, table};
use crate::game::{Condition, TriggerFormat};
use crate::output::plain;

/// A new region reaches this many tiles from the middle of the view.
const REGION_REACH: f32 = 3.0;

/// The key that gives a condition its kind.
fn lead(condition: &Condition) -> &'static Key {
    &condition.format.keys[0][0]
}

fn condition_of(when: &Node, format: &'static TriggerFormat) -> Option<&'static Condition> {
    format.conditions.iter().find(|condition| when.get(lead(condition).name).exists())
}

fn describe(trigger: &Node, format: &'static TriggerFormat) -> String {
    let when = trigger.get("when");
    let words = condition_of(when, format).map_or("a trigger with no `when`".into(), |condition| {
        let value = when.get(lead(condition).name);
        let value = value.number().map_or(value.texts().concat(), |number| number.to_string());
        condition.summary.replace("{}", &value)
    });
    plain(&trigger.get("name").text().map_or(words.clone(), |name| format!("{name}: {words}")))
}

impl Editor {
    /// Whether a value names the scene being edited.
    fn is_this_scene(&self, value: &Node) -> bool {
        value.text().is_some_and(|id| [&self.scene_id].into_iter().collect::<Names>().find(id).is_some())
    }

    pub(super) fn triggers(&mut self, ui: &mut Ui, format: &'static TriggerFormat) {
        let list = ValuePath::top(0).key("triggers");
        let triggers = self.project.documents.at(&list);
        let mut is_started = false;
        for (index, trigger) in triggers.items().iter().enumerate() {
            let (location, actions) = (list.item(index), trigger.get("do").items());
            let play = actions.iter().position(|action| self.is_this_scene(action.get("play")));
            is_started |= play.is_some();
            let tick = ui.checkbox(&mut play.is_some(), describe(trigger, format)).changed();
            match play {
                Some(_) if tick && actions.len() == 1 => return self.project.documents.remove(&location),
                Some(play) if tick => self.project.documents.remove(&location.key("do").item(play)),
                None if tick => {
                    _ = self.project.documents.push(&location.key("do"), table([("play", quoted(&self.scene_id))]))
                }
                Some(play) => _ = ui.indent(index, |ui| self.trigger(ui, &location, play, format)),
                None => {}
            }
        }
        if !is_started {
            let ticking = if triggers.items().is_empty() { "Add a trigger" } else { "Tick a trigger, or add one" };
            advice(ui, &format!("Nothing starts this scene yet. {ticking}."));
        }
        egui::containers::menu::MenuButton::new("New trigger").ui(ui, |ui| {
            for condition in format.conditions {
                let key = lead(condition);
                let name = if let Shape::Name(among) = key.shape { self.likeliest(among) } else { None };
                let needs_name = matches!(key.shape, Shape::Name(among) if among != Among::Regions);
                if ui.add_enabled(name.is_some() || !needs_name, Button::new(condition.title)).clicked() {
                    let value = match key.shape {
                        Shape::Name(Among::Regions) => quoted(&self.new_region()),
                        Shape::Name(_) => quoted(&name.unwrap_or_default()),
                        _ => number(key.default_number()),
                    };
                    let play = [table([("play", quoted(&self.scene_id))])].into_iter().collect();
                    self.project.documents.push(&list, table([("when", table([(key.name, value)])), ("do", play)]));
                }
            }
        });
    }

    /// The name that a new trigger starts with: one that was picked, or else the first that is not this scene's.
    fn likeliest(&self, among: Among) -> Option<String> {
        let mut names = self.names(among);
        names.retain(|name| among != Among::Scenes || *name != self.scene_id);
        self.picked.iter().find(|name| names.contains(name)).or(names.first()).cloned()
    }

    fn trigger(&mut self, ui: &mut Ui, trigger: &ValuePath, play: usize, format: &'static TriggerFormat) {
        let when = self.project.documents.at(&trigger.key("when"));
        if let Some(condition) = condition_of(&when, format) {
            self.fields(ui, &trigger.key("when"), &condition.format.common_keys());
        }
        let region = ValuePath::top(0).key("regions").key(when.get("enters").text().unwrap_or_default());
        if self.project.documents.at(&region).exists() {
            self.fields(ui, &region, &format.region.common_keys());
        }
        let action = trigger.key("do").item(play);
        let (rarer, usual): (Vec<Key>, Vec<Key>) = format.play.iter().partition(|key| key.is_new);
        self.fields(ui, &action, &usual);
        let has_any = rarer.iter().any(|key| self.project.documents.at(&action.key(key.name)).exists());
        egui::CollapsingHeader::new("Waiting, cast and values")
            .default_open(has_any)
            .show(ui, |ui| self.fields(ui, &action, &rarer));
    }

    /// Adds a region round what the camera looks at, and gives its name.
    fn new_region(&mut self) -> String {
        let name = Self::fresh_name("region", &self.names(Among::Regions).iter().collect());
        let [width, depth] = self.project.documents.at(&ValuePath::top(0).key("size")).point().unwrap_or([1.0; 2]);
        let [x, _, z] = self.view.target().map(f32::round);
        let corner = |by: f32| point([(x + by).min(width).max(0.0), (z + by).min(depth).max(0.0)]);
        let corners = table([("from", corner(-REGION_REACH)), ("to", corner(REGION_REACH))]);
        self.project.documents.set(&ValuePath::top(0).key("regions").key(&name), corners);
        name
    }

    /// Also takes out the actions that play or stop it, and the triggers that did nothing else.
    pub(super) fn delete_scene(&mut self) {
        let list = ValuePath::top(0).key("triggers");
        for (index, trigger) in self.project.documents.at(&list).items().iter().enumerate().rev() {
            let actions = trigger.get("do").items();
            let is_its = |at: &usize| ["play", "stop"].iter().any(|key| self.is_this_scene(actions[*at].get(key)));
            let doomed: Vec<_> = (0..actions.len()).rev().filter(is_its).collect();
            if !doomed.is_empty() && doomed.len() == actions.len() {
                self.project.documents.remove(&list.item(index));
            } else {
                for at in doomed {
                    self.project.documents.remove(&list.item(index).key("do").item(at));
                }
            }
        }
        self.project.documents.remove(&ValuePath::top(0).key("scenes").key(&self.scene_id));
        self.status = format!("Deleted scene {}. Undo brings it back.", self.scene_id);
        self.switch_to(self.project.scene_ids().into_iter().next().unwrap_or_default());
    }
}
