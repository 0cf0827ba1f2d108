//! The picture, through the scene's camera or the author's own.

use eframe::egui::{self, Align2, Button, Color32, DragValue, FontId, Rect, Role, Sense, Stroke, Ui, WidgetInfo, vec2};
use eframe::egui_wgpu::RenderState;
use intercut_present::format::Among;
use intercut_present::{Frame, Pose, Stage, Subjects};

use super::Tool;
use super::guides::Guides;
use crate::editor::{Editor, free_camera};
use crate::output::plain;
use crate::overlay::scene::Pictures;
use crate::overlay::{self, Canvas};
use crate::picture::{Gpu, StageRenderer};

/// The shape of the window that it stands in for.
const ASPECT: f32 = 16.0 / 9.0;
const HELP_HEIGHT: f32 = 20.0;

impl Editor {
    pub(super) fn viewport(&mut self, ui: &mut Ui, gpu: Option<&RenderState>) {
        ui.horizontal_wrapped(|ui| self.view_buttons(ui));
        ui.horizontal_wrapped(|ui| self.trial_bar(ui));
        let (names, scene, now) = (self.names(Among::Subjects), self.scene(), ui.input(|input| input.time));
        // A device takes longer to start than a snatch lasts, so a real window opens it before any is wanted.
        if let Some(setting) = self.preview.setting.as_ref().filter(|_| gpu.is_some()) {
            self.speakers.open(&setting.scenes, &self.project.assets);
        }
        let room = ui.available_rect_before_wrap();
        let room = room.with_max_y(room.bottom() - HELP_HEIGHT);
        let width = room.width().min(room.height() * ASPECT).max(16.0);
        let rect = Rect::from_center_size(room.center(), vec2(width, width / ASPECT).round());
        let help = ui.painter().layout(
            self.tool.help().unwrap_or(free_camera::HELP.into()),
            FontId::proportional(12.0),
            if self.tool == Tool::Look { Color32::from_gray(170) } else { overlay::GOLD },
            room.width(),
        );
        ui.painter().galley(rect.center_bottom() + vec2(-help.size().x / 2.0, 4.0), help, Color32::WHITE);

        let response = ui.interact(rect, ui.scope_id().with("view"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "The view"));
        if let Some(pose) = free_camera::steer(self.view, &response) {
            self.view = pose;
            self.is_free = true;
            ui.ctx().request_repaint();
        }
        let canvas = Canvas::new(ui.painter(), rect);
        let Some((filmed, world, map)) = self.preview.frame(self.playhead, canvas.pixels()) else {
            let words = match &self.preview.failure {
                _ if self.is_busy() => "Playing the map up to the scene…".into(),
                Some(failure) => plain(&format!("The map cannot be played: {failure}")),
                None => "The map does not load yet".into(),
            };
            canvas.painter.text(rect.center(), Align2::CENTER_CENTER, words, FontId::proportional(16.0), Color32::GRAY);
            return;
        };
        self.speakers.follow(&filmed, self.playhead, self.is_playing, now);
        // The picture is only paint to a screen reader.
        let described = ui.interact(rect.with_max_y(rect.top()), ui.scope_id().with("description"), Sense::hover());
        described.widget_info(|| WidgetInfo::labeled(Role::Image, true, describe(&filmed)));
        self.view = if self.is_free { self.view } else { filmed.pose() };
        let frame = if self.is_free { filmed.seen_from(self.view) } else { filmed };
        let mut inset = None;
        if let Some(state) = gpu {
            let renderer = self.renderer.get_or_insert_with(|| {
                let gpu = Gpu { device: state.device.clone(), queue: state.queue.clone() };
                StageRenderer::new(gpu, self.project.game.painter())
            });
            let frames = (&frame, frame.inset(overlay::scene::inset_side(&canvas, frame.comfort())));
            let textures = renderer.paint(map.setup().scenario(), world, frames, &mut state.renderer.write());
            canvas.image(textures.0, rect);
            inset = textures.1;
        }

        let bar = frame.picture().bar() as f32;
        let picture = rect.shrink2(vec2(0.0, bar / ui.pixels_per_point()));
        if self.is_free {
            let bars = [rect.with_max_y(picture.top()), rect.with_min_y(picture.bottom())];
            for bar in bars {
                canvas.painter.rect_filled(bar, 0.0, Color32::from_black_alpha(130));
            }
        } else {
            overlay::scene::draw(
                &canvas,
                &frame,
                bar,
                Pictures { gallery: &mut self.gallery, inset },
                &Default::default(),
            );
        }
        if self.is_playing && !self.is_free {
            return;
        }
        for third in [1.0 / 3.0, 2.0 / 3.0].into_iter().filter(|_| self.shows_thirds) {
            let at = picture.lerp_inside([third; 2]);
            let stroke = Stroke::new(1.0, Color32::from_white_alpha(90));
            canvas.painter.vline(at.x, picture.y_range(), stroke);
            canvas.painter.hline(picture.x_range(), at.y, stroke);
        }
        let stage = frame.stage(world);
        let guides = Guides {
            canvas: &canvas,
            camera: frame.camera(),
            stage: &stage,
            takes_clicks: self.tool == Tool::Look,
            documents: &self.project.documents,
            tags: Default::default(),
        };
        guides.reveals(&frame);
        if self.is_free {
            guides.regions();
        }
        let key = self.is_free.then(|| guides.cameras(ui, &filmed, &scene, self.selected.as_ref())).flatten();
        let name = guides.names(ui, &names, &self.picked);
        let nameless = self.project.triggers().and_then(|_| guides.nameless_units(ui));
        let grabbed = guides.blocking(ui, &scene, self.selected.as_ref(), self.playhead);
        let clicked =
            response.interact_pointer_pos().filter(|_| response.clicked()).and_then(|at| guides.ground_at(at));
        let mut walkers = Subjects::new();
        if let Tool::Walk(who, _) = &self.tool {
            stage.subjects(who, &mut walkers);
        }
        drop(stage);

        if let Some(grabbed) = grabbed {
            self.take_hold(grabbed);
        }
        if let Some(place) = clicked {
            self.use_tool(place, walkers.as_slice().first().map(|it| [it.feet()[0], it.feet()[2]]));
        }
        if let Some(key) = key {
            self.select_key(&key);
        }
        let name = name.or(nameless.map(|unit| {
            let name = Self::fresh_name(&self.project.documents.at(&unit).kind(), &self.project.cast);
            self.project.documents.set(&unit.key("name"), name.as_str().into());
            self.status = format!("It had no name, so it is now {name}.");
            self.refresh();
            name
        }));
        if let Some(name) = name {
            match self.picked.iter().position(|picked| *picked == name) {
                Some(index) => _ = self.picked.remove(index),
                None => self.picked.push(name),
            }
        }
    }

    fn view_buttons(&mut self, ui: &mut Ui) {
        ui.selectable_value(&mut self.is_free, false, "Scene's camera").on_hover_text("What players see. C switches");
        ui.selectable_value(&mut self.is_free, true, "Free camera")
            .on_hover_text("Shows paths, rails, keys and regions. C switches");
        ui.checkbox(&mut self.shows_thirds, "Thirds");
        let (label, mut fov) = (ui.label("Lens"), self.view.fov_degrees());
        let lens =
            DragValue::new(&mut fov).range(1.0..=150.0).clamp_existing_to_range(false).max_decimals(0).suffix("°");
        if ui.add(lens.speed(0.3)).labelled_by(label.id).changed() {
            self.view = Pose::new(self.view.eye(), self.view.target(), fov).with_roll(self.view.roll_degrees());
            self.is_free = true;
        }
        let button = Button::new(egui::RichText::new("Set key from view").color(Color32::BLACK)).fill(overlay::GOLD);
        let hint = "The scene's camera will be here at the playhead's time. K does the same";
        if ui.add_enabled(self.has_scene(), button).on_hover_text(hint).clicked() {
            self.set_key();
        }
        self.tool_buttons(ui);
    }
}

fn describe(frame: &Frame<'_>) -> String {
    let mut parts = vec![format!("Shown: {}", frame.scene().map_or("the game", |scene| scene.id()))];
    parts.extend(frame.line().map(|line| format!("{}: {}", line.speaker_label().unwrap_or_default(), line.text())));
    parts.extend(frame.summary().map(|summary| format!("Skipped: {summary}")));
    parts.extend(frame.question().map(|question| format!("Asked: {}", question.text())));
    parts.join(". ")
}
