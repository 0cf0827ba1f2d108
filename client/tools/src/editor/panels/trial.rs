//! As whom the author sees the scene: the player, the language, the cast, the values, the answers, and a skip.

use std::collections::BTreeMap;

use eframe::egui::{DragValue, Ui};
use intercut_present::Variation;

use super::widgets::choose;
use crate::editor::Editor;
use crate::output::plain;

/// What the game itself would give.
const USUAL: &str = "(as played)";
const NOBODY: &str = "(nobody)";

/// None of it is saved.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Trial {
    pub(in crate::editor) language: Option<String>,
    variation: Variation,
    /// By the scene that asks.
    answers: BTreeMap<String, String>,
}

impl Trial {
    /// The answers on the way to a scene, and how it is played.
    pub(in crate::editor) fn of(&self, scene: &str) -> (Vec<String>, Variation) {
        let others = self.answers.iter().filter(|(id, _)| *id != scene).map(|(_, option)| option.clone());
        (others.collect(), Variation { answer: self.answers.get(scene).cloned(), ..self.variation.clone() })
    }

    pub(in crate::editor) fn leave_scene(&mut self) {
        self.variation = Variation { seat: self.variation.seat, ..Variation::default() };
    }
}

/// A list under a label. It gives what was chosen, which is none for the usual.
fn pick(ui: &mut Ui, label: &str, current: Option<&str>, choices: Vec<String>) -> Option<Option<String>> {
    let row = |ui: &mut Ui| {
        let text = ui.label(plain(label));
        let (list, chosen) = choose(ui, current.unwrap_or(USUAL), 88.0, || [vec![USUAL.into()], choices].concat());
        list.labelled_by(text.id);
        chosen.map(|chosen| Some(chosen).filter(|chosen| chosen != USUAL))
    };
    // A row that wraps cannot know how wide a group is before it is drawn.
    if ui.available_size_before_wrap().x < 110.0 + 7.0 * label.len() as f32 {
        ui.end_row();
    }
    ui.push_id(label, |ui| ui.horizontal(row).inner).inner
}

impl Editor {
    pub(super) fn trial_bar(&mut self, ui: &mut Ui) {
        let Some(setting) = self.preview.setting.clone() else { return };
        let (scenario, rule, before) = (setting.map.setup().scenario(), setting.scene.rule(), self.trial.clone());
        let Trial { language, variation, answers } = &mut self.trial;

        let mut is_skipping = variation.skips_at.is_some();
        let label = variation.skips_at.map_or("Skip here".into(), |at| format!("Skipped at {at:.2} s"));
        let skip = ui.add_enabled_ui(rule.skippable(), |ui| ui.toggle_value(&mut is_skipping, label)).inner;
        if skip.on_hover_text("See what someone gets who skips at the playhead, while the others watch on").changed() {
            variation.skips_at = is_skipping.then_some(self.playhead);
            self.is_free = false;
        }
        let seats = scenario.humans().iter().map(|seat| scenario.seat_name(seat).into()).collect();
        if let Some(name) = pick(ui, "Seen by", variation.seat.map(|seat| scenario.seat_name(seat)), seats) {
            variation.seat = scenario.humans().iter().find(|seat| Some(scenario.seat_name(*seat)) == name.as_deref());
        }
        let languages: Vec<_> = setting.scenes.languages().map(String::from).collect();
        if let Some(chosen) =
            (!languages.is_empty()).then(|| pick(ui, "Read in", language.as_deref(), languages)).flatten()
        {
            *language = chosen;
        }
        for role in rule.roles() {
            let current = variation.cast.iter().find(|cast| cast.0 == *role).map(|cast| cast.1.as_str());
            let names = [self.project.cast.spellings(), &[NOBODY.into()]].concat();
            if let Some(name) = pick(ui, &format!("{role} is"), current, names) {
                variation.cast.retain(|cast| cast.0 != *role);
                variation.cast.extend(name.map(|name| (role.clone(), name)));
            }
        }
        for name in rule.values() {
            let mut value = variation.values.iter().find(|value| value.0 == *name).map(|value| value.1);
            let mut is_tried = value.is_some();
            ui.checkbox(&mut is_tried, plain(&format!("Try {name}")));
            value = is_tried.then(|| value.unwrap_or(0));
            if let Some(value) = &mut value {
                ui.add(DragValue::new(value).speed(0.1)).accessible_name(format!("{name} is"));
            }
            variation.values.retain(|value| value.0 != *name);
            variation.values.extend(value.map(|value| (name.clone(), value)));
        }
        for (id, question) in scenario.scenes().iter().filter_map(|rule| Some((rule.id(), rule.question()?))).take(8) {
            let options = question.options().iter().map(|option| option.id().into()).collect();
            match pick(ui, &format!("Answer to {id}"), answers.get(id).map(String::as_str), options) {
                Some(Some(option)) => _ = answers.insert(id.into(), option),
                Some(None) => _ = answers.remove(id),
                None => {}
            }
        }
        if self.trial != before {
            self.update_preview();
        }
    }
}
