//! Widgets for the lists and the tables inside a table.

use eframe::egui::containers::menu::MenuButton;
use eframe::egui::{CollapsingHeader, TextEdit, Ui};
use intercut_present::format::{Among, Key, Shape};
use intercut_present::read::Names;

use super::advice;
use super::widgets::Change;
use crate::editor::Editor;
use crate::editor::formats::forms;
use crate::output::plain;
use crate::text::{ValuePath, point};

/// The rest of a longer list is for a text editor.
const MOST_SHOWN: usize = 200;

impl Editor {
    pub(super) fn nested(&mut self, ui: &mut Ui, location: &ValuePath, key: &Key) {
        match key.shape {
            Shape::List(item @ (Shape::Point | Shape::Place), ..) => self.points(ui, location, *item),
            Shape::List(item, ..) => self.entries(ui, location, item),
            Shape::Named(_) | Shape::Data => self.named(ui, location, key),
            _ if self.project.documents.at(location).exists() => _ = self.fields(ui, location, &self.keys_of(location)),
            _ if ui.button(format!("Add {}", key.name)).clicked() => self.start(location, key, &[]),
            _ => {}
        }
    }

    fn points(&mut self, ui: &mut Ui, list: &ValuePath, shape: Shape) {
        let (items, key) = (self.project.documents.at(list), Key::new("", shape, "").required());
        for (index, item) in items.items().iter().enumerate().take(MOST_SHOWN) {
            let row = |ui: &mut Ui| {
                if let (_, Some(Change::Set(value))) = self.widget(ui, &list.item(index), &key, item, "") {
                    self.project.documents.set(&list.item(index), value);
                }
                if ui.small_button("×").accessible_name(format!("Remove point {}", index + 1)).clicked() {
                    self.project.documents.remove(&list.item(index));
                }
            };
            ui.push_id(index, |ui| ui.horizontal(row));
        }
        let [x, _, z] = self.view.target();
        let (label, value) = match shape {
            Shape::Point => ("Add a point where the camera is", point(self.view.eye())),
            _ => ("Add a point where the camera looks", point([x, z])),
        };
        if ui.button(label).clicked() {
            self.project.documents.push(list, value);
        }
    }

    /// A shot's keys or zones, a question's options, a trigger's actions, or a map's units.
    fn entries(&mut self, ui: &mut Ui, list: &ValuePath, shape: &'static Shape) {
        let items = self.project.documents.at(list);
        let is_of_a_path = self.project.documents.at(&list.parent()).kind() == "path";
        let noun = if list.name() == "do" { "action" } else { list.name().trim_end_matches('s') };
        let mut doomed = None;
        for (index, item) in items.items().iter().enumerate().take(MOST_SHOWN) {
            let (location, number) = (list.item(index), index + 1);
            let own = ["name", "id", "kind"].map(|key| item.text_of(key)).into_iter().find(|it| !it.is_empty());
            let own = item
                .format_among(forms(shape))
                .filter(|_| list.name() == "do")
                .map(|it| it.keys[0][0].name.into())
                .or(own);
            let title = own.map_or(format!("{noun} {number}"), |own| plain(&format!("{noun} {number}: {own}")));
            let remove =
                |ui: &mut Ui| ui.small_button("×").accessible_name(format!("Remove {noun} {number}")).clicked();
            let is_doomed = ui.push_id(index, |ui| {
                if is_of_a_path {
                    let (is_chosen, is_doomed) = ui
                        .horizontal(|ui| (ui.button(format!("Key {number} at {} s", item.at())).clicked(), remove(ui)))
                        .inner;
                    if is_chosen {
                        self.select_key(&location);
                    }
                    return is_doomed;
                }
                let header = CollapsingHeader::new(title)
                    .id_salt("entry")
                    .default_open(["do", "options"].contains(&list.name()));
                let shown = header.show(ui, |ui| {
                    self.fields(ui, &location, &self.keys_of(&location));
                    ui.small_button(format!("Remove {noun} {number}")).clicked()
                });
                shown.body_returned == Some(true)
            });
            doomed = doomed.or(is_doomed.inner.then_some(location));
        }
        if let Some(location) = doomed {
            self.project.documents.remove(&location);
        }
        if items.items().len() > MOST_SHOWN {
            advice(ui, &format!("The other {} are in the file.", items.items().len() - MOST_SHOWN));
        }
        if let Shape::Either(sorts) = shape {
            MenuButton::new(format!("New {noun}")).ui(ui, |ui| {
                for format in
                    sorts.iter().filter_map(|sort| if let Shape::Table(format) = sort { Some(*format) } else { None })
                {
                    if ui.button(format.keys[0][0].name).on_hover_text(format.keys[0][0].help).clicked() {
                        self.add_entry(list, Some(format));
                    }
                }
            });
        } else if ui.button(format!("New {noun}")).clicked() {
            self.add_entry(list, None);
        }
    }

    /// A table whose keys are a scene's roles and values, or the author's own names.
    fn named(&mut self, ui: &mut Ui, table: &ValuePath, key: &Key) {
        let (node, parts) = (self.project.documents.at(table), self.parts_for(table));
        let own = parts.iter().flatten().map(|part| &part.0);
        let names: Names = node.entries().iter().map(|entry| &entry.0).chain(own).collect();
        let item = Key::new("", self.shape_of(&table.key("")).unwrap_or(Shape::Data), key.help);
        for name in names.spellings().iter().take(MOST_SHOWN) {
            let shape = match parts.iter().flatten().find(|part| part.0 == *name) {
                Some((_, true)) => Shape::Name(Among::Subjects),
                Some(_) if table.name() == "preview" => Shape::VALUE,
                _ => item.shape,
            };
            ui.push_id(name, |ui| self.field(ui, &table.key(name), name, &Key { shape, ..item }));
        }
        if parts.is_some() {
            return;
        }
        let memory = ui.scope_id().with("new name");
        let mut name: String = ui.data(|data| data.get_temp(memory)).unwrap_or_default();
        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut name).hint_text("a name").desired_width(110.0);
            let is_entered = ui.add(edit).accessible_name(format!("New name in {}", key.name)).lost_focus()
                && ui.input(|input| input.key_pressed(eframe::egui::Key::Enter));
            let is_clicked = ui.small_button("Add").accessible_name(format!("Add to {}", key.name)).clicked();
            if (is_entered || is_clicked) && !name.trim().is_empty() && names.find(&name).is_none() {
                let new = std::mem::take(&mut name);
                match table.name() {
                    "regions" => self.add_region(new.trim()),
                    _ => self.start(&table.key(new.trim()), &Key { shape: *item.shape.first(), ..item }, &[]),
                }
            }
        });
        ui.data_mut(|data| data.insert_temp(memory, name));
    }
}
