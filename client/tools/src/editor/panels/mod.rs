//! The editor's window: its layout, and the small panels.

mod arranging;
mod blocking;
mod blocks;
mod clipboard;
mod curves;
mod fields;
mod guides;
mod inspector;
mod nested;
mod story;
mod timeline;
mod tracks;
mod trial;
mod triggers;
mod viewport;
mod widgets;

use eframe::egui::{self, Button, Color32, ComboBox, Context, Id, Modal, Panel, RichText, ScrollArea, TextEdit, Ui};
use eframe::egui_wgpu::RenderState;
use intercut_present::format::{Among, scene_settings};
use intercut_present::read::{Finding, Level};

pub(super) use self::arranging::Arranging;
pub(super) use self::blocking::Tool;
pub(super) use self::story::StoryView;
pub(super) use self::timeline::Timeline;
pub(super) use self::trial::Trial;

use super::{Closing, Editor};
use crate::output::{count, plain};
use crate::overlay::GOLD;
use crate::text::ValuePath;

const ERROR: Color32 = Color32::from_rgb(0xff, 0x6a, 0x5e);
const WARNING: Color32 = Color32::from_rgb(0xff, 0xb0, 0x3a);
const MOST_FINDINGS: usize = 100;

fn colour_of(finding: &Finding) -> Color32 {
    if finding.level() == Level::Error { ERROR } else { WARNING }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(GOLD).size(16.0));
}

fn advice(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).color(Color32::from_gray(160)));
}

impl Editor {
    pub(super) fn panels(&mut self, ui: &mut Ui, gpu: Option<&RenderState>) {
        ui.visuals_mut().widgets.noninteractive.fg_stroke.color = Color32::from_gray(205);
        ui.visuals_mut().widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        Panel::top("bar").show(ui, |ui| ui.horizontal(|ui| self.bar(ui)));
        if !self.shows_story {
            Panel::bottom("timeline").resizable(false).show(ui, |ui| {
                ui.add_enabled_ui(self.has_scene(), |ui| self.timeline(ui));
            });
        }
        let column = |ui: &mut Ui, contents: &mut dyn FnMut(&mut Ui)| {
            ScrollArea::vertical().auto_shrink(false).show(ui, contents);
        };
        if !self.shows_story {
            Panel::left("scene")
                .resizable(false)
                .exact_size(290.0)
                .show(ui, |ui| column(ui, &mut |ui| self.scene_panel(ui)));
        }
        Panel::right("inspector").resizable(false).exact_size(340.0).show(ui, |ui| {
            let check = Panel::bottom("check").frame(egui::Frame::NONE).resizable(true).default_size(130.0);
            check.show(ui, |ui| column(ui, &mut |ui| self.findings(ui)));
            column(ui, &mut |ui| self.inspector(ui));
        });
        egui::CentralPanel::default()
            .show(ui, |ui| if self.shows_story { self.story_view(ui) } else { self.viewport(ui, gpu) });
    }

    fn bar(&mut self, ui: &mut Ui) {
        let is_unsaved = self.project.documents.unsaved().next().is_some();
        if ui.button("Save").on_hover_text("Ctrl+S").clicked() {
            self.save();
        }
        for (label, keys, back) in [("Undo", "Ctrl+Z", true), ("Redo", "Ctrl+Y", false)] {
            if ui.add_enabled(self.project.documents.can_go(back), Button::new(label)).on_hover_text(keys).clicked() {
                self.go(back);
            }
        }
        ui.separator();
        let label = ui.label("Scene");
        let choice = ComboBox::from_id_salt("scenes").selected_text(plain(&self.scene_id)).show_ui(ui, |ui| {
            for id in self.project.scene_ids() {
                if ui.selectable_label(id == self.scene_id, plain(&id)).clicked() {
                    self.switch_to(id);
                }
            }
        });
        choice.response.labelled_by(label.id);
        if !self.project.is_scene_file {
            let name =
                TextEdit::singleline(&mut self.new_scene_name).hint_text("a new scene's name").desired_width(130.0);
            ui.add(name).accessible_name("New scene's name");
            if ui.button("New scene").clicked() {
                self.new_scene();
            }
        }
        ui.separator();
        let hint = "The map's triggers, scenes, beats and answers, as a graph";
        if ui.toggle_value(&mut self.shows_story, "Story").on_hover_text(hint).changed() {
            self.is_playing = false;
            self.speakers.hush();
        }
        let (map, hint) = (ValuePath::top(0), "Its players, units, props, regions, portraits and translations");
        if !self.project.is_scene_file
            && ui.selectable_label(self.selected.as_ref() == Some(&map), "Map").on_hover_text(hint).clicked()
        {
            self.select(map);
        }
        ui.separator();
        if is_unsaved {
            ui.colored_label(WARNING, "Unsaved");
        }
        ui.add(egui::Label::new(plain(&self.status)).truncate());
    }

    fn scene_panel(&mut self, ui: &mut Ui) {
        if !self.has_scene() {
            let is_toml = self.project.documents.at(&ValuePath::top(self.scene().document)).exists();
            let broken = "The file is not valid TOML. Fix it in a text editor, and it loads again by itself.";
            return advice(ui, if is_toml { "This map has no scene. Press New scene, above." } else { broken });
        }
        if !self.project.is_scene_file {
            heading(ui, "Starts when");
            match self.project.triggers() {
                Some(format) => self.triggers(ui, format),
                None => advice(ui, &plain(&format!("The game calls play({:?}).", self.scene_id))),
            }
        }
        heading(ui, "Settings");
        let settings: Vec<_> =
            scene_settings().into_iter().filter(|key| !["ask", "actors"].contains(&key.name)).collect();
        self.fields(ui, &self.scene(), &settings);
        heading(ui, "Actors");
        self.actors(ui);
        heading(ui, "Conversation");
        self.conversation(ui);
        ui.add_space(12.0);
        if !self.project.is_scene_file && ui.button("Delete this scene").clicked() {
            self.delete_scene();
        }
    }

    fn conversation(&mut self, ui: &mut Ui) {
        let names = self.names(Among::Subjects);
        self.picked.retain(|name| names.contains(name));
        if self.picked.len() < 2 {
            advice(ui, "Click two names in the view, or choose them here.");
        }
        ui.horizontal(|ui| {
            let label = ui.label("Between");
            widgets::several(ui, &mut self.picked, &names, "nobody yet").0.labelled_by(label.id);
        });
        let hint = "One line to a row. They take turns,\nunless a row starts with Name:";
        let script = TextEdit::multiline(&mut self.script).hint_text(hint).desired_rows(3).desired_width(f32::INFINITY);
        ui.add(script).accessible_name("Their lines");
        let is_ready = self.picked.len() >= 2 && !self.script.trim().is_empty();
        if ui.add_enabled(is_ready, Button::new("Make the conversation")).clicked() {
            self.make_conversation();
        }
    }

    fn findings(&mut self, ui: &mut Ui) {
        heading(ui, "Check");
        let findings = self.project.findings.clone();
        let errors = findings.iter().filter(|finding| finding.level() == Level::Error).count();
        if let Some(trouble) = &self.project.trouble {
            ui.colored_label(ERROR, plain(trouble));
        }
        match (errors, self.project.is_checking()) {
            (0, true) => ui.label("Checking…"),
            (0, false) => ui.label(format!("No errors, {}", count(findings.len(), "warning"))),
            _ => ui.label(format!("{}. The view shows the last version that loaded.", count(errors, "error"))),
        };
        for finding in findings.iter().take(MOST_FINDINGS) {
            let place = finding.scene().map_or(format!("line {}", finding.line()), String::from);
            let text = RichText::new(plain(&format!("{} ({place}): {}", finding.code(), finding.message())));
            let label = egui::Label::new(text.color(colour_of(finding))).selectable(false).sense(egui::Sense::click());
            if ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                self.go_to(finding);
            }
        }
    }

    fn go_to(&mut self, finding: &Finding) {
        let project = &self.project;
        let is_its = |id: &String| finding.scene() == Some(id) || project.concerns(finding, &project.scene(id));
        if let Some(id) = project.scene_ids().into_iter().find(is_its).filter(|id| *id != self.scene_id) {
            self.switch_to(id);
        }
        let block = self.blocks().into_iter().rfind(|block| self.project.concerns(finding, &block.location));
        let time = finding.time().map(|time| time.as_secs_f64()).or(block.as_ref().map(|block| block.span[0]));
        self.playhead = time.unwrap_or(self.playhead);
        self.is_free = false;
        self.is_playing = false;
        let triggers = ValuePath::top(0).key("triggers");
        let mut triggers = (0..self.project.documents.at(&triggers).items().len()).map(|index| triggers.item(index));
        self.selected =
            block.map(|block| block.location).or_else(|| triggers.find(|it| self.project.concerns(finding, it)));
        self.also_selected.clear();
    }

    /// Nothing that is unsaved, here or on disk, goes without one of these.
    pub(super) fn questions(&mut self, context: &Context) {
        // A new map that was only looked at holds no work.
        let is_unsaved = self.project.documents.unsaved().next().is_some() && self.project.documents.revision > 0;
        if context.input(|input| input.viewport().close_requested()) && is_unsaved && self.closing != Closing::Agreed {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.closing = Closing::Asking;
        }
        let ask = |question: String, answers: &[&str]| {
            let dialog = Modal::new(Id::unique("question")).show(context, |ui| {
                ui.set_max_width(460.0);
                ui.label(RichText::new(plain(&question)).size(16.0).color(Color32::WHITE));
                ui.add_space(8.0);
                let mut button =
                    |answer: &&str| ui.button(RichText::new(*answer).size(16.0).color(Color32::WHITE)).clicked();
                answers.iter().map(&mut button).collect::<Vec<_>>().iter().position(|is_clicked| *is_clicked)
            });
            dialog.inner
        };
        if let Some((document, fault)) = self.project.documents.clash() {
            let name = self.project.documents.source(document).name();
            let answers = ["Keep mine, and replace that file when I save", "Load that file (Undo brings mine back)"];
            let answer = match fault {
                Some(fault) => ask(format!("{name} has changed on disk, and cannot be read: {fault}."), &answers[..1]),
                None => ask(format!("{name} has changed on disk, and you have unsaved changes to it."), &answers),
            };
            if let Some(answer) = answer {
                self.project.documents.settle(document, answer == 1);
            }
        } else if self.closing == Closing::Asking {
            let answers = ["Save and close", "Close without saving", "Keep editing"];
            self.closing = match ask("You have unsaved changes.".into(), &answers) {
                None => Closing::Asking,
                Some(0) if self.save() => Closing::Agreed,
                Some(1) => Closing::Agreed,
                Some(_) => Closing::No,
            };
            if self.closing == Closing::Agreed {
                context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }
}
