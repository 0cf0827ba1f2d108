//! Which of the map's triggers start the scene.

use eframe::egui::{self, Button, Ui};
use intercut_present::format::{Among, Key, Shape};
use toml_edit::Value;

use super::advice;
use crate::editor::Editor;
use crate::game::{Condition, TriggerFormat};
use crate::output::plain;
use crate::story::{condition_of, describe};
use crate::text::{Node, ValuePath, number, quoted, table};

/// With more triggers than this, those that do not start the scene would push its settings out of sight.
const MOST_UNFOLDED: usize = 4;

/// The key that gives a condition its kind.
fn lead(condition: &Condition) -> &'static Key {
    &condition.format.keys[0][0]
}

impl Editor {
    /// Whether a value names the scene being edited.
    fn is_this_scene(&self, value: &Node) -> bool {
        value.is_name(&self.scene_id)
    }

    pub(super) fn triggers(&mut self, ui: &mut Ui, format: &'static TriggerFormat) {
        let list = ValuePath::top(0).key("triggers");
        let triggers = self.project.documents.at(&list);
        let plays = |trigger: &Node| trigger.get("do").items().iter().position(|it| self.is_this_scene(it.get("play")));
        let plays: Vec<_> = triggers.items().iter().map(plays).collect();
        let is_started = plays.iter().any(Option::is_some);
        let is_folded = is_started && plays.len() > MOST_UNFOLDED;
        let mut rows = |ui: &mut Ui, is_listed: &dyn Fn(Option<usize>) -> bool| {
            for (index, (trigger, play)) in triggers.items().iter().zip(plays.iter().copied()).enumerate() {
                if !is_listed(play) {
                    continue;
                }
                let location = list.item(index);
                let tick = ui.checkbox(&mut play.is_some(), plain(&describe(trigger, format))).changed();
                let documents = &mut self.project.documents;
                match play {
                    Some(_) if tick && trigger.get("do").items().len() == 1 => return documents.remove(&location),
                    Some(play) if tick => documents.remove(&location.key("do").item(play)),
                    None if tick => _ = documents.push(&location.key("do"), table([("play", quoted(&self.scene_id))])),
                    Some(play) => _ = ui.indent(index, |ui| self.trigger(ui, &location, play, format)),
                    None => {}
                }
            }
        };
        rows(ui, &|play| play.is_some() || !is_folded);
        if is_folded {
            ui.collapsing("The map's other triggers", |ui| rows(ui, &|play| play.is_none()));
        }
        if !is_started {
            let ticking = if triggers.items().is_empty() { "Add a trigger" } else { "Tick a trigger, or add one" };
            advice(ui, &format!("Nothing starts this scene yet. {ticking}."));
        }
        self.new_trigger_menu(ui, format, Some(self.scene_id.clone()));
    }

    /// One that plays no scene is selected, so that it can be given its actions.
    pub(super) fn new_trigger_menu(&mut self, ui: &mut Ui, format: &'static TriggerFormat, plays: Option<String>) {
        egui::containers::menu::MenuButton::new("New trigger").ui(ui, |ui| {
            for condition in format.conditions {
                let key = lead(condition);
                let name = if let Shape::Name(among) = key.shape { self.likeliest(self.names(among)) } else { None };
                let name = name
                    .filter(|name| !matches!(key.shape, Shape::Name(Among::Scenes)) || Some(name) != plays.as_ref());
                let needs_name = matches!(key.shape, Shape::Name(among) if among != Among::Regions);
                if ui.add_enabled(name.is_some() || !needs_name, Button::new(condition.title)).clicked() {
                    let value = match key.shape {
                        Shape::Name(Among::Regions) => quoted(&self.new_region()),
                        Shape::Name(_) => quoted(&name.unwrap_or_default()),
                        _ => number(key.default_number()),
                    };
                    self.add_trigger(table([(key.name, value)]), plays.as_deref());
                }
            }
        });
    }

    fn add_trigger(&mut self, when: Value, plays: Option<&str>) {
        let actions = plays.map(|scene| table([("play", quoted(scene))])).into_iter().collect();
        let trigger =
            self.project.documents.push(&ValuePath::top(0).key("triggers"), table([("when", when), ("do", actions)]));
        if plays.is_none() {
            self.select(trigger);
        }
    }

    /// For a beat or a question, a button for each trigger that could hear it.
    pub(super) fn offer_triggers(&mut self, ui: &mut Ui, entry: &ValuePath) {
        let node = self.project.documents.at(entry);
        let answer = |option: &Node| {
            let id = option.text_of("id");
            (table([("answered", quoted(&self.scene_id)), ("option", quoted(&id))]), id)
        };
        let heard: Vec<_> = match entry.name() {
            _ if self.project.triggers().is_none() => Vec::new(),
            "beats" => vec![(table([("beat", quoted(&node.text_of("name")))]), node.text_of("name"))],
            "ask" => node.get("options").items().iter().map(answer).collect(),
            _ => Vec::new(),
        };
        for (when, name) in heard {
            if ui.button(plain(&format!("New trigger for {name}"))).clicked() {
                self.add_trigger(when, None);
            }
        }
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
        let has_parts =
            ["cast", "values"].iter().any(|key| self.parts_for(&action.key(key)).is_some_and(|it| !it.is_empty()));
        let has_any = rarer.iter().any(|key| self.project.documents.at(&action.key(key.name)).exists());
        egui::CollapsingHeader::new("Waiting, cast and values")
            .default_open(has_any)
            .open(has_parts.then_some(true))
            .show(ui, |ui| self.fields(ui, &action, &rarer));
        if ui.button("All of this trigger").on_hover_text("Its other actions, its name and its delay").clicked() {
            self.select(trigger.clone());
        }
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
