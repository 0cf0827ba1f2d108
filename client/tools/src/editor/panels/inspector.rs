//! The keys of whatever is selected.

use eframe::egui::Ui;

use super::{advice, heading};
use crate::editor::Editor;
use crate::text::ValuePath;

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        let Some(entry) = self.selected.clone() else {
            heading(ui, "Nothing selected");
            return advice(
                ui,
                "Click anything on the timeline, or in the story, to change it here.\n\nTo film by hand, drag in the view until you like the \
                 picture, and press Set key from view. Then move the playhead, and set another.",
            );
        };
        let (list, is_key) = (entry.name().to_owned(), entry.name() == "keys");
        let owner = if is_key { entry.parent().parent() } else { entry.clone() };
        let kind = self.project.documents.at(&owner).kind();
        let noun = if list == "ask" { "question" } else { list.trim_end_matches('s') };
        if entry == entry.parent() {
            heading(ui, "The map");
            advice(ui, "While this is open, its units and props can be dragged in the view.");
            let keys: Vec<_> =
                self.keys_of(&entry).into_iter().filter(|key| !["format", "triggers"].contains(&key.name)).collect();
            ui.push_id("map", |ui| self.fields(ui, &entry, &keys));
            return;
        }
        heading(ui, &format!("Selected {noun}"));
        if !self.also_selected.is_empty() {
            advice(
                ui,
                &format!("With {} more, which are dragged, copied and deleted together.", self.also_selected.len()),
            );
        }
        if ["beats", "ask"].contains(&list.as_str()) {
            ui.horizontal_wrapped(|ui| self.offer_triggers(ui, &entry));
        }
        let moved = ui.push_id(&list, |ui| self.fields(ui, &entry, &self.keys_of(&entry))).inner;
        if self.selected.as_ref() == Some(&entry) {
            self.selected = Some(moved.clone());
        }
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            let hint = "Replace it with the shots that it makes, so that you can change each";
            if kind == "conversation" && ui.button("Bake into shots").on_hover_text(hint).clicked() {
                self.bake();
            }
            if is_key && kind == "path" && ui.button("Look through it").clicked() {
                self.select_key(&moved);
                self.is_free = false;
            }
            if is_key && kind == "path" && ui.button("Move it to my view").clicked() {
                self.take_view(&moved);
            }
            if ui.button(format!("Delete {noun}")).on_hover_text("Delete").clicked() {
                self.delete_selected();
            }
        });
    }

    /// Also moves the playhead to it.
    pub(super) fn select_key(&mut self, key: &ValuePath) {
        let documents = &self.project.documents;
        self.playhead = documents.at(&key.parent().parent()).at() + documents.at(key).at();
        self.is_playing = false;
        self.select(key.clone());
    }
}
