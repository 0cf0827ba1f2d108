//! The timeline's frame: its buttons, its ruler, its zoom and its playhead.

use eframe::egui::{
    Align2, Button, Color32, FontId, Painter, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::blocks::{Block, Grip};
use super::colour_of;
use super::curves::Curves;
use crate::editor::{Editor, on_tick};
use crate::output::plain;
use crate::overlay::GOLD;

/// In points.
pub(super) const ROW: f32 = 21.0;
const MARGIN: f32 = 92.0;
const SNAP_REACH: f64 = 7.0;

#[derive(Default)]
pub(crate) struct Timeline {
    /// The time at the left edge, and how many times the scene is wider than the panel, as a power of e.
    scroll: f64,
    zoom: f64,
    /// The seconds that fill the panel when it is not zoomed.
    span: Option<f64>,
    /// What part of the selection is held, and how long after that part the pointer is.
    pub(super) held: Option<(Grip, f64)>,
    /// The corner from which a box is being drawn round entries.
    pub(super) box_from: Option<Pos2>,
    /// What the curve view shows, while it is in the tracks' place.
    pub(super) curves: Option<Curves>,
}

/// Turns times into places and back.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    left: f32,
    start: f64,
    pub(super) points_a_second: f64,
}

impl Scale {
    pub(super) fn x(self, time: f64) -> f32 {
        self.left + ((time - self.start) * self.points_a_second) as f32
    }

    pub(super) fn time(self, x: f32) -> f64 {
        self.start + f64::from(x - self.left) / self.points_a_second
    }
}

impl Editor {
    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        ui.add_space(2.0);
        ui.horizontal(|ui| self.timeline_buttons(ui));
        let room = ui.available_rect_before_wrap();
        let across = room.left() + MARGIN..=room.right() - 10.0;
        let scale =
            self.scale(ui, Rect::from_x_y_ranges(across.clone(), room.top()..=ui.ctx().content_rect().bottom()));
        let blocks = self.blocks();
        let lanes = self.lanes(&blocks, scale);
        let (whole, _) = ui.allocate_exact_size(vec2(room.width(), ROW + lanes.height() + 4.0), Sense::hover());
        let area = Rect::from_x_y_ranges(across, whole.y_range());
        // The ruler is above the rows.
        let (top, rows) = area.split_top_bottom_at_y(area.top() + ROW);
        let play = Button::new(if self.is_playing { "Pause" } else { "Play" });
        if ui.place(beside(top), play).on_hover_text("Space").clicked() {
            self.toggle_play();
        }

        let scrub = ui.interact(area.expand2(vec2(8.0, 0.0)), ui.scope_id().with("scrub"), Sense::CLICK | Sense::DRAG);
        scrub.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
        let (pointer, adds) = ui.input(|it| {
            (it.pointer.latest_pos().filter(|_| it.pointer.primary_down()), it.modifiers.shift || it.modifiers.command)
        });
        match scrub.interact_pointer_pos() {
            Some(at) if adds || self.timeline.box_from.is_some() => _ = self.timeline.box_from.get_or_insert(at),
            Some(at) => {
                self.playhead = on_tick(scale.time(at.x)).clamp(0.0, self.horizon());
                self.is_playing = false;
            }
            None => self.timeline.box_from = None,
        }
        let painter = ui.painter_at(area.expand2(vec2(9.0, 2.0)));
        ruler(&painter, top, scale, self.horizon());
        if self.timeline.curves.is_some() {
            self.curves(ui, &painter, rows, scale);
        } else {
            self.tracks(ui, &painter, (&blocks, &lanes), rows, scale);
        }
        painter.rect_filled(rows.with_min_x(scale.x(self.length())), 0.0, Color32::from_black_alpha(120));
        self.mark_findings(ui, &painter, &blocks, top, scale);
        self.draw_playhead(&painter, area, scale);

        self.timeline.held = self.timeline.held.filter(|_| pointer.is_some());
        if let Some(((grip, offset), at)) = self.timeline.held.zip(pointer) {
            self.arrange(&blocks, grip, scale.time(at.x) - offset, SNAP_REACH / scale.points_a_second);
            if let Some(time) = self.arranging.snapped {
                painter.vline(scale.x(time), rows.y_range(), Stroke::new(1.0, Color32::WHITE));
            }
        }
    }

    fn timeline_buttons(&mut self, ui: &mut Ui) {
        let has_curves = self.timeline.curves.is_some();
        if ui.selectable_label(!has_curves, "Tracks").clicked() {
            self.timeline.curves = None;
        }
        if ui
            .selectable_label(has_curves, "Curves")
            .on_hover_text("The path under the playhead, and its easing")
            .clicked()
        {
            self.timeline.curves = Some(Curves::default());
        }
        ui.separator();
        if has_curves {
            return self.curve_buttons(ui);
        }
        ui.checkbox(&mut self.arranging.snaps, "Snap").on_hover_text("To other entries, and to the playhead");
        let hint = "Dragging an entry, or the end of a line or a shot, moves all that comes later, and the scene's end";
        ui.checkbox(&mut self.arranging.ripples, "Move what follows").on_hover_text(hint);
        let hint = "Ctrl+C. Shift-click or Shift-drag selects several, and Ctrl+A all";
        if ui.add_enabled(self.selected.is_some(), Button::new("Copy")).on_hover_text(hint).clicked() {
            self.copy(ui.ctx());
        }
        if ui
            .add_enabled(!self.arranging.copied.is_empty(), Button::new("Paste"))
            .on_hover_text("Ctrl+V, at the playhead")
            .clicked()
        {
            self.paste(&self.arranging.copied.clone());
        }
        let fit = ui.add_enabled(self.project.assets.is_given(), Button::new("Fit to voices"));
        let fit = fit.on_hover_text("Give each line the time of its longest recording, and move all else along");
        if fit.on_disabled_hover_text("Start the editor with --assets").clicked() {
            self.fit_to_voices();
        }
    }

    fn draw_playhead(&self, painter: &Painter, area: Rect, scale: Scale) {
        let x = scale.x(self.playhead);
        painter.vline(x, area.y_range(), Stroke::new(2.0, GOLD));
        let text =
            painter.layout_no_wrap(format!("{:.2} s", self.playhead), FontId::proportional(12.0), Color32::BLACK);
        let flag =
            Rect::from_min_size(pos2(x.min(area.right() - text.size().x), area.top()), text.size() + vec2(6.0, 0.0));
        painter.rect_filled(flag, 2.0, GOLD);
        painter.galley(flag.min + vec2(3.0, 0.0), text, Color32::BLACK);
    }

    /// The wheel scrolls, and with Ctrl it zooms round the pointer.
    fn scale(&mut self, ui: &Ui, area: Rect) -> Scale {
        // A drag that moves the scene's end must not move the ground under the pointer.
        let length = self.timeline.span.filter(|_| self.timeline.held.is_some()).unwrap_or(self.horizon());
        self.timeline.span = Some(length);
        let playhead = self.playhead;
        let view = &mut self.timeline;
        let scale = |view: &Timeline| Scale {
            left: area.left(),
            start: view.scroll,
            points_a_second: f64::from(area.width().max(1.0)) / length * view.zoom.exp(),
        };
        let (pointer, zoom, wheel) = ui.input(|it| (it.pointer.hover_pos(), it.zoom_delta(), it.smooth_scroll_delta));
        if let Some(at) = pointer.filter(|at| area.contains(*at)) {
            let time = scale(view).time(at.x);
            view.zoom = (view.zoom + f64::from(zoom).ln()).min(length.ln()).max(0.0);
            view.scroll += time - scale(view).time(at.x + wheel.x + wheel.y);
        }
        let shown = length / view.zoom.exp();
        if self.is_playing && !(view.scroll..view.scroll + shown).contains(&playhead) {
            view.scroll = playhead;
        }
        view.scroll = view.scroll.min(length - shown).max(0.0);
        scale(view)
    }

    fn mark_findings(&mut self, ui: &Ui, painter: &Painter, blocks: &[Block], ruler: Rect, scale: Scale) {
        let findings = self.project.findings.clone();
        let scene = self.preview.scene().map(|it| it.id().to_owned());
        for (index, finding) in findings.iter().take(super::MOST_FINDINGS).enumerate() {
            let time = match finding.scene() {
                Some(id) => {
                    Some(finding.time().unwrap_or_default().as_secs_f64()).filter(|_| Some(id) == scene.as_deref())
                }
                None => {
                    blocks.iter().rfind(|it| self.project.concerns(finding, &it.location)).map(|block| block.span[0])
                }
            };
            let Some(tip) = time.map(|time| pos2(scale.x(time.min(self.length())), ruler.bottom())) else { continue };
            let corners = vec![tip, tip + vec2(-7.0, -11.0), tip + vec2(7.0, -11.0)];
            painter.add(Shape::convex_polygon(corners, colour_of(finding), Stroke::new(1.0, Color32::BLACK)));
            let area = Align2::CENTER_BOTTOM.anchor_size(tip, vec2(14.0, 11.0));
            let response = ui.interact(area, ui.scope_id().with(("finding", index)), Sense::CLICK);
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Mark: {}", finding.code())));
            if response.on_hover_text(plain(finding.message())).clicked() {
                self.go_to(finding);
            }
        }
    }
}

/// Where a row's button goes.
pub(super) fn beside(row: Rect) -> Rect {
    Rect::from_min_size(pos2(row.left() - MARGIN, row.top()), vec2(MARGIN - 14.0, ROW - 3.0))
}

fn ruler(painter: &Painter, row: Rect, scale: Scale, length: f64) {
    let steps = [0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0];
    let step = steps.into_iter().find(|step| step * scale.points_a_second >= 60.0).unwrap_or(600.0);
    let times = ((scale.start / step).ceil() as u32..).map(|index| on_tick(f64::from(index) * step));
    for time in times.take_while(|time| *time <= length && scale.x(*time) <= row.right() + 1.0) {
        let at = pos2(scale.x(time), row.bottom());
        painter.vline(at.x, at.y - 7.0..=at.y, Stroke::new(1.0, Color32::GRAY));
        painter.text(
            at - vec2(0.0, 8.0),
            Align2::CENTER_BOTTOM,
            time.to_string(),
            FontId::proportional(11.0),
            Color32::LIGHT_GRAY,
        );
    }
}
