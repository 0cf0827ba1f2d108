//! The scene's tracks on the screen, and the pointer on them.

use eframe::egui::{
    Align2, Button, Color32, CursorIcon, FontId, Painter, Rect, Role, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};

use super::blocks::{Block, Grip, Row};
use super::colour_of;
use crate::editor::{Editor, on_tick};
use crate::output::plain;
use crate::overlay::GOLD;

/// In points.
const ROW: f32 = 21.0;
const MARGIN: f32 = 92.0;
const GRIP: f32 = 7.0;

#[derive(Default)]
pub(crate) struct Timeline {
    /// The time at the left edge, and how many times the scene is wider than the panel, as a power of e.
    scroll: f64,
    zoom: f64,
    /// What part of the selection is held, and how long after that part the pointer is.
    held: Option<(Grip, f64)>,
}

/// Turns times into places and back.
#[derive(Clone, Copy)]
struct Scale {
    left: f32,
    start: f64,
    points_a_second: f64,
}

impl Scale {
    fn x(self, time: f64) -> f32 {
        self.left + ((time - self.start) * self.points_a_second) as f32
    }

    fn time(self, x: f32) -> f64 {
        self.start + f64::from(x - self.left) / self.points_a_second
    }
}

impl Editor {
    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        // The ruler is above the rows.
        let rows = Row::all().len();
        let (whole, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW * (rows + 1) as f32 + 8.0), Sense::hover());
        let area = whole.with_min_x(whole.left() + MARGIN).with_max_x(whole.right() - 10.0);
        let length = self.length();
        let row = |index: usize| Rect::from_min_size(area.min + vec2(0.0, ROW * index as f32), vec2(area.width(), ROW));
        self.track_buttons(ui, |index| {
            Rect::from_min_size(pos2(whole.left(), row(index).top()), vec2(MARGIN - 14.0, ROW - 3.0))
        });

        let scrub = ui.interact(area.expand2(vec2(8.0, 0.0)), ui.scope_id().with("scrub"), Sense::CLICK | Sense::DRAG);
        scrub.widget_info(|| WidgetInfo::labeled(Role::Slider, true, "Timeline"));
        let scale = self.scale(ui, area);
        if let Some(at) = scrub.interact_pointer_pos() {
            self.playhead = on_tick(scale.time(at.x)).clamp(0.0, length);
            self.is_playing = false;
        }
        let painter = ui.painter_at(area.expand2(vec2(9.0, 2.0)));
        for index in 1..=rows {
            painter.rect_filled(row(index).shrink2(vec2(0.0, 1.0)), 2.0, Color32::from_gray(38));
        }
        ruler(&painter, row(0), scale, length);

        let (blocks, mut counts) = (self.blocks(), vec![0; rows]);
        for block in &blocks {
            counts[block.row_index] += 1;
            if scale.x(block.span[1]) > area.left() - 60.0 && scale.x(block.span[0]) < area.right() + 8.0 {
                self.block(ui, &painter, block, counts[block.row_index], row(block.row_index + 1), scale);
            }
        }
        let cuts = self.preview.scene.iter().flat_map(|scene| scene.shot_starts()).filter(|_| self.project.is_sound());
        for x in cuts.map(|cut| scale.x(cut.as_secs_f64())) {
            painter.vline(
                x,
                row(1).bottom() - 9.0..=row(1).bottom() - 2.0,
                Stroke::new(2.0, Color32::from_white_alpha(200)),
            );
        }
        self.mark_findings(ui, &painter, &blocks, row(0), scale);
        let x = scale.x(self.playhead);
        painter.vline(x, area.y_range(), Stroke::new(2.0, GOLD));
        let text =
            painter.layout_no_wrap(format!("{:.2} s", self.playhead), FontId::proportional(12.0), Color32::BLACK);
        let flag =
            Rect::from_min_size(pos2(x.min(area.right() - text.size().x), area.top()), text.size() + vec2(6.0, 0.0));
        painter.rect_filled(flag, 2.0, GOLD);
        painter.galley(flag.min + vec2(3.0, 0.0), text, Color32::BLACK);

        let pointer = ui.input(|input| input.pointer.latest_pos().filter(|_| input.pointer.primary_down()));
        self.timeline.held = self.timeline.held.filter(|_| pointer.is_some());
        if let Some(((grip, offset), at)) = self.timeline.held.zip(pointer) {
            self.drag(&blocks, grip, on_tick(scale.time(at.x) - offset));
        }
    }

    fn track_buttons(&mut self, ui: &mut Ui, place: impl Fn(usize) -> Rect) {
        if ui
            .place(place(0), Button::new(if self.is_playing { "Pause" } else { "Play" }))
            .on_hover_text("Space")
            .clicked()
        {
            self.toggle_play();
        }
        for (index, row) in Row::all().into_iter().enumerate() {
            let noun = row.noun();
            let button =
                ui.place(place(index + 1), Button::new(format!("+ {noun}"))).accessible_name(format!("Add {noun}"));
            if button.on_hover_text("Add one at the playhead").clicked() {
                match row {
                    Row::Track(track) => self.add(track),
                    Row::Keys => self.set_key(),
                }
            }
        }
    }

    /// The wheel scrolls, and with Ctrl it zooms round the pointer.
    fn scale(&mut self, ui: &Ui, area: Rect) -> Scale {
        let length = self.length();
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

    fn block(&mut self, ui: &Ui, painter: &Painter, block: &Block, number: usize, row: Rect, scale: Scale) {
        let (noun, colour) = (block.row.noun(), block.colour());
        let [left, right] = block.span.map(|time| scale.x(time));
        let is_key = matches!(block.row, Row::Keys);
        let is_selected = self.selected.as_ref() == Some(&block.location);
        let text = painter.layout_no_wrap(block.text.clone(), FontId::proportional(13.0), Color32::WHITE);
        let across = match block.is_moment() {
            true if is_key => left - GRIP..=left + GRIP,
            true => left..=left + (text.size().x + 2.0 * GRIP).min(90.0),
            false => left..=(right - 1.0).max(left + 3.0),
        };
        let rect = Rect::from_x_y_ranges(across, row.shrink(2.0).y_range());
        let outline = Stroke::new(if is_selected { 2.0 } else { 0.0 }, GOLD);
        if is_key {
            let corners =
                [[0.0, -GRIP], [GRIP, 0.0], [0.0, GRIP], [-GRIP, 0.0]].map(|[x, y]| rect.center() + vec2(x, y));
            painter.add(Shape::convex_polygon(corners.into(), colour, outline));
        } else {
            painter.rect(rect, 3.0, colour, outline, StrokeKind::Inside);
            let corner = pos2(rect.left().max(row.left()) + GRIP, rect.center().y - text.size().y / 2.0);
            painter.with_clip_rect(rect.shrink(2.0)).galley(corner, text, Color32::WHITE);
        }
        let grip = GRIP.min(rect.width() / 3.0);
        let parts = [
            (Grip::Whole, rect, "The", CursorIcon::Grab),
            (Grip::Start, rect.with_max_x(rect.left() + grip), "Start of", CursorIcon::ResizeHorizontal),
            (Grip::End, rect.with_min_x(rect.right() - grip), "End of", CursorIcon::ResizeHorizontal),
        ];
        for (grip, area, part, cursor) in parts.into_iter().take(if block.is_moment() { 1 } else { 3 }) {
            let label = format!("{part} {noun} {number}");
            let response = ui.interact(
                area.intersect(painter.clip_rect()),
                ui.scope_id().with(&label),
                Sense::CLICK | Sense::DRAG,
            );
            response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
            let response = response.on_hover_cursor(cursor);
            if response.clicked() && is_key {
                self.select_key(&block.location);
            } else if response.clicked() || response.drag_started() {
                self.selected = Some(block.location.clone());
            }
            if response.clicked() && !(block.span[0]..block.span[1]).contains(&self.playhead) {
                self.playhead = block.span[0];
            }
            if let Some(pressed) = ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started()) {
                self.timeline.held = Some((grip, scale.time(pressed.x) - block.span[usize::from(grip == Grip::End)]));
            }
        }
    }

    fn mark_findings(&mut self, ui: &Ui, painter: &Painter, blocks: &[Block], ruler: Rect, scale: Scale) {
        let findings = self.project.findings.clone();
        let scene = self.preview.scene.as_ref().map(|it| it.id().to_owned());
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
